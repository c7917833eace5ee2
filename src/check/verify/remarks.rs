//! What is worth saying of rows, whatever their verdicts are.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::data::overlap::HeldOut;
use crate::data::{Example, Examples, TARGET, fingerprint};

/// The row that one is compared with.
#[derive(Debug, Clone, Copy)]
pub(super) enum Other {
    Own(usize),
    Trusted(usize),
    HeldOut,
}

/// One kind of remark, with the rows that it applies to.
#[derive(Debug)]
pub(super) struct Remark {
    /// Its key in JSON.
    pub(super) name: &'static str,
    pub(super) heading: &'static str,
    pub(super) rows: Vec<(usize, Other)>,
}

/// For each row, a hash without its target and one with it. Both take in the scope, since one
/// question may have another answer in another database.
fn fingerprints(examples: &Examples, scope: Option<&str>) -> Vec<[u64; 2]> {
    let target = examples.position_of(TARGET);
    let of_row = |row: Example<'_>| {
        let sources = row.texts().enumerate().filter(|it| Some(it.0) != target).map(|it| it.1);
        let asked = sources.chain(scope.and_then(|it| row.column(it)));
        let answer = target.map(|at| row.text(at));
        [None, answer].map(|answer| fingerprint(asked.clone().chain(answer)))
    };
    (0..examples.len()).into_par_iter().map(|row| of_row(examples.at(row))).collect()
}

pub(super) fn of(
    rows: &Examples,
    trusted: Option<&Examples>,
    test: Option<&Examples>,
) -> Vec<Remark> {
    let scope = trusted.unwrap_or(rows);
    let scope = scope.scope().map(|at| &*scope.columns()[at].name);
    let scope = scope.filter(|name| rows.columns().iter().any(|it| it.name == *name));
    let (mut asked, mut known) = (FxHashMap::default(), FxHashMap::default());
    for (row, [source, whole]) in trusted.iter().flat_map(|it| fingerprints(it, scope)).enumerate()
    {
        asked.entry(source).or_insert(Other::Trusted(row));
        known.entry(whole).or_insert(Other::Trusted(row));
    }
    let [mut repeats, mut copies, mut conflicts] = [(); 3].map(|()| Vec::new());
    for (row, [source, whole]) in fingerprints(rows, scope).into_iter().enumerate() {
        match (known.get(&whole), asked.get(&source)) {
            (Some(&other @ Other::Own(_)), _) => repeats.push((row, other)),
            (Some(&other), _) => copies.push((row, other)),
            (None, Some(&other)) => conflicts.push((row, other)),
            (None, None) => _ = asked.insert(source, Other::Own(row)),
        }
        known.entry(whole).or_insert(Other::Own(row));
    }
    let held_out = HeldOut::new(test.as_slice());
    let leaks =
        rows.iter().filter(|&row| held_out.holds(row)).map(|row| (row.index(), Other::HeldOut));
    let all = [
        ("in_test", "has the source of a test row", leaks.collect()),
        ("conflicts", "gives one source a second target", conflicts),
        ("copies", "is a copy of a trusted row", copies),
        ("repeats", "repeats an earlier row", repeats),
    ];
    all.into_iter().map(|(name, heading, rows)| Remark { name, heading, rows }).collect()
}
