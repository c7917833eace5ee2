//! Choosing among more proposals than are wanted: those that add most, at the least risk.

use rustc_hash::{FxHashMap, FxHashSet};

use super::generator::Proposal;

/// What a proposal would add. Shapes and parts are hashes.
#[derive(Debug, Default)]
pub(super) struct Score {
    /// Grows with the chance that it is wrong.
    pub(super) risk: f32,
    pub(super) shape: u64,
    pub(super) parts: Vec<u64>,
}

/// How much risk is worth halving the number of earlier rows of the same shape.
const RARITY: f32 = 1.5;
/// How much risk a part is worth that no earlier row has.
const NOVELTY: f32 = 12.0;

/// The shapes and parts of the rows so far.
#[derive(Default)]
pub(super) struct Written {
    shapes: FxHashMap<u64, u32>,
    parts: FxHashSet<u64>,
}

impl Written {
    pub(super) fn add(&mut self, score: &Score) {
        *self.shapes.entry(score.shape).or_default() += 1;
        self.parts.extend(&score.parts);
    }

    /// Each is weighed as if the safer ones had been written too.
    pub(super) fn best_first(&self, mut proposals: Vec<Proposal>) -> Vec<Proposal> {
        proposals.sort_by(|a, b| a.score.risk.total_cmp(&b.score.risk));
        let mut safer = Self::default();
        let weigh = |proposal: Proposal| {
            let Score { risk, shape, parts } = &proposal.score;
            let earlier: u32 = [self, &safer].iter().filter_map(|it| it.shapes.get(shape)).sum();
            let is_new = |part| !self.parts.contains(part) && !safer.parts.contains(part);
            let cost = risk + RARITY * (earlier as f32 + 1.0).log2()
                - NOVELTY * f32::from(parts.iter().any(is_new));
            safer.add(&proposal.score);
            (cost, proposal)
        };
        let mut weighed = Vec::from_iter(proposals.into_iter().map(weigh));
        weighed.sort_by(|a, b| a.0.total_cmp(&b.0));
        weighed.into_iter().map(|(_, proposal)| proposal).collect()
    }
}
