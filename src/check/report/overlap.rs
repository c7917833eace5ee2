//! The warning for a set that holds what should be held out.

use indicatif::HumanCount;
use rustc_hash::FxHashSet;

use super::rows::RowSet;
use crate::data::overlap::HeldOut;

/// `test` has the [`RowSet::overlap_keys`] of the test rows, if they have the set's fields.
///
/// Refuted rows count here too: a model that trains on them has seen the test sentence.
pub(super) fn warning(
    name: &str,
    set: &RowSet<'_>,
    held_out: &HeldOut,
    test: Option<&FxHashSet<u64>>,
) -> Option<String> {
    let held = set.examples.iter().filter(|&example| held_out.holds(example));
    let sources = FxHashSet::from_iter(held.map(|example| example.source_fingerprint())).len();
    let number = |count: usize| HumanCount(count as u64);
    let what = match test {
        _ if sources == 0 => return None,
        None => format!("{} of the test sources", number(sources)),
        Some(test) => {
            let shared = set.overlap_keys.iter().filter(|key| test.contains(key));
            let rows = FxHashSet::from_iter(shared).len();
            let more =
                (sources > rows).then(|| format!(", and {} of their sources", number(sources)));
            format!(
                "{} of the {} test rows{}",
                number(rows),
                number(test.len()),
                more.unwrap_or_default()
            )
        }
    };
    Some(format!("{name} holds {what}: those are not held out"))
}
