//! Words with attributes, and rules that make them agree.
