//! Expectations about the relations themselves, and about rows.
