//! The numbers that learning depends on, each with its reason.
//!
//! `lexicon`, `grammar` and `invariants` serve the folders of those names, `swaps` serves `dependence`
//! and `agreement`, and `slots` serves annotated sentences. Within a file, the numbers are grouped by
//! the module that uses them. One set serves all data: no number is chosen by the name of a data set.

pub(super) mod grammar;
pub(super) mod invariants;
pub(super) mod lexicon;
pub(super) mod slots;
pub(super) mod swaps;

/// A fraction. It is compared in whole numbers, so that 9 of 10 is never a little under 90%.
#[derive(Clone, Copy)]
pub(crate) struct Share(u64, u64);

impl Share {
    /// Whether `part` is this share of `whole`, or more.
    pub(crate) fn reached(self, part: usize, whole: usize) -> bool {
        self.1 * part as u64 >= self.0 * whole as u64
    }

    /// Whether `part` is more than this share of `whole`.
    pub(crate) fn exceeded(self, part: usize, whole: usize) -> bool {
        self.1 * part as u64 > self.0 * whole as u64
    }
}
