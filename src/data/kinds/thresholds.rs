//! How much evidence it takes to know a column's kind.

/// The rows that are surveyed, spread over the file. Pairs of like rows must be among them.
pub(super) const SURVEYED: usize = 2000;
/// The cells that a structure is tried on. It shows in every one.
pub(super) const TRIED: usize = 200;
/// A column that has a structure has it in this share of its rows. Public data has wrong rows.
const NEARLY_ALL: f64 = 0.9;
/// A coincidence that is rarer than this is taken for a rule.
pub(super) const CHANCE: f64 = 0.05;
/// Notes mention a value in this share of their rows or more. A query's result does so now and then.
pub(super) const MENTIONING: f64 = 0.25;
/// In this share of its rows, a category has a value that it also has beside other words.
pub(super) const GENERAL: f64 = 2.0 / 3.0;
/// Results agree by chance beside a few words, as counts of 1 do. Beside so many, they do not.
pub(super) const AGREEING_RESULTS: usize = 8;
/// This share of a domain's names are in no other. Schemas share a few, such as `country`.
pub(super) const CONFINED: f64 = 0.8;

pub(super) fn nearly_all(part: usize, whole: usize) -> bool {
    at_least(NEARLY_ALL, part, whole)
}

/// Whether `part` is at least this share of `whole`. A part of 0 never is.
pub(super) fn at_least(share: f64, part: usize, whole: usize) -> bool {
    part > 0 && part as f64 >= share * whole as f64
}

/// Whether there are tests, and nearly all pass. It stops as soon as too many of `most` have failed.
pub(super) fn nearly_all_of(tests: impl ExactSizeIterator<Item = bool>) -> bool {
    let (most, mut failed) = (tests.len(), 0);
    for passed in tests {
        failed += usize::from(!passed);
        if !nearly_all(most - failed, most) {
            return false;
        }
    }
    most > 0
}
