//! The filters that drop improbable samples, those that a reorderer altered, and those that contradict
//! training.

use rustc_hash::FxHashSet;

use super::ArcherOptions;
use super::units::Units;
use crate::augment::BiSymbol;
use crate::augment::archer::automaton::{NGram, Walk};
use crate::data::{Examples, Vocabulary, fingerprint};

/// Scores are for each symbol, so that a long sample is not unlikely for its length alone.
pub(super) struct Probabilities {
    /// Models of the words alone, and of the symbols alone, with each unit's number in them.
    sides: [(NGram, Vec<Option<u32>>); 2],
    /// The lowest joint, sentence and meaning scores that pass.
    floors: [f32; 3],
}

const NAMES: [&str; 3] = ["joint probability", "sentence probability", "meaning probability"];

impl Probabilities {
    /// The floors are set so that the wanted shares of the `trial` fall below them.
    pub(super) fn new(units: &Units, options: &ArcherOptions, trial: &[Walk]) -> Self {
        let side = |is_words: bool| {
            let mut texts = Vocabulary::default();
            let numbered = units.samples().map(|(words, symbol)| {
                let text = if is_words { words } else { symbol };
                (!text.is_empty()).then(|| texts.intern(text) + 1)
            });
            let numbers: Vec<Option<u32>> = numbered.collect();
            let projected = units.sequences.iter().map(|sequence| project(sequence, &numbers));
            let symbols = numbers.iter().flatten().max().map_or(1, |&last| last as usize + 1);
            (NGram::new(3, symbols, &Vec::from_iter(projected)), numbers)
        };
        let mut filters = Self { sides: [side(true), side(false)], floors: [f32::NEG_INFINITY; 3] };
        let shares = [options.drop_joint, options.drop_sentence, options.drop_meaning];
        for (filter, share) in shares.into_iter().enumerate().filter(|(_, share)| *share > 0.0) {
            let mut scores = Vec::from_iter(trial.iter().map(|walk| filters.score(filter, walk)));
            scores.sort_by(f32::total_cmp);
            let floor = scores.get((share * scores.len() as f32) as usize);
            filters.floors[filter] = floor.copied().unwrap_or(f32::NEG_INFINITY);
        }
        filters
    }

    pub(super) fn check(&self, walk: Walk) -> Result<Walk, &'static str> {
        let floors = self.floors.into_iter().enumerate().filter(|(_, floor)| floor.is_finite());
        let failed = floors.into_iter().find(|&(filter, floor)| self.score(filter, &walk) < floor);
        failed.map_or(Ok(walk), |(filter, _)| Err(NAMES[filter]))
    }

    fn score(&self, filter: usize, walk: &Walk) -> f32 {
        let side = filter.checked_sub(1).map(|side| &self.sides[side]);
        side.map_or(walk.score, |(model, numbers)| model.score(&project(&walk.symbols, numbers)))
    }
}

fn project(sequence: &[u32], numbers: &[Option<u32>]) -> Vec<u32> {
    sequence.iter().filter_map(|&unit| numbers[unit as usize]).collect()
}

/// How many of the row's symbols the target lacks, or how many it adds, whichever is more.
pub(super) fn deviation(row: &[BiSymbol], mut in_target: Vec<&str>) -> usize {
    let symbols = row.iter().map(|(_, symbol)| symbol).filter(|symbol| !symbol.is_empty());
    let is_lost = |symbol: &&String| {
        in_target
            .iter()
            .position(|other| other == symbol)
            .map(|at| in_target.swap_remove(at))
            .is_none()
    };
    symbols.filter(is_lost).count().max(in_target.len())
}

/// The training rows, by their fingerprints.
pub(super) struct TrainingPairs {
    sources: FxHashSet<u64>,
    pairs: FxHashSet<u64>,
}

impl TrainingPairs {
    pub(super) fn of(examples: &Examples) -> Self {
        let hashes =
            |texts| examples.iter().map(|it| fingerprint(it.texts().take(texts))).collect();
        Self { sources: hashes(1), pairs: hashes(2) }
    }

    /// Whether training has this source, but only with other targets.
    pub(super) fn contradict(&self, source: &str, target: &str) -> bool {
        self.sources.contains(&fingerprint([source].into_iter()))
            && !self.pairs.contains(&fingerprint([source, target].into_iter()))
    }
}
