//! A training source has its own target, and no other.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Guard;
use crate::data::kinds::Refusal;
use crate::data::{Edit, Example, Examples, TARGET, fingerprint};
use crate::lexicon::Lexicon;

#[derive(Debug)]
struct OneTarget {
    /// The position of the target.
    at: usize,
    scope: Option<usize>,
    /// From the hash of each source to that of its target.
    targets: FxHashMap<u64, u64>,
}

/// Only with a lexicon that is paired, as a learned one is. A written one may list several meanings.
pub(super) fn learn(examples: &Examples, lexicon: &Lexicon) -> Option<Box<dyn Guard>> {
    let at = examples.position_of(TARGET).filter(|_| lexicon.settings().paired)?;
    let mut this = OneTarget { at, scope: examples.scope(), targets: FxHashMap::default() };
    let mut ambiguous = FxHashSet::default();
    this.targets.reserve(examples.len());
    let rows = (0..examples.len()).into_par_iter().map(|row| examples.at(row));
    let hashes: Vec<_> = rows.map(|row| (this.source(row), this.target(row))).collect();
    for (source, target) in hashes {
        ambiguous
            .extend((*this.targets.entry(source).or_insert(target) != target).then_some(source));
    }
    // One question may be asked of many passages.
    (10 * ambiguous.len() <= this.targets.len()).then(|| Box::new(this) as _)
}

impl OneTarget {
    fn source(&self, row: Example<'_>) -> u64 {
        let texts = row.texts().enumerate().filter(|&(at, _)| at != self.at).map(|(_, text)| text);
        fingerprint(texts.chain(self.scope.and_then(|scope| Some(row.cell(scope)?.text))))
    }

    fn target(&self, row: Example<'_>) -> u64 {
        fingerprint(std::iter::once(row.text(self.at)))
    }
}

impl Guard for OneTarget {
    fn check(&self, _: Example<'_>, _: &[Edit<'_>], new: Example<'_>) -> Result<(), Refusal> {
        match self.targets.get(&self.source(new)) {
            Some(&target) if target != self.target(new) => {
                Err("a training source with another target")
            }
            _ => Ok(()),
        }
    }
}
