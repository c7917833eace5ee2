//! Swaps that break only a few facts, and the page that draws them.
