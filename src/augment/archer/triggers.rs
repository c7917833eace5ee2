//! Triggers: words that call for a certain end to a sentence, as `does` and `through which` do
//! for a verb.
//!
//! A model of a few symbols at a time forgets them, and writes `the states through which the ohio`.
//! Most sentences end in a leaf of the tree; any other last unit is a *closer*.

use rustc_hash::{FxHashMap, FxHashSet};

/// A unit, or two in a row.
type Cue = (u32, u32);

/// How seldom chance alone may make a cue look like a trigger.
const CHANCE: f32 = 0.05;

pub(super) struct Triggers {
    is_leaf: Vec<bool>,
    /// Punctuation, which closes nothing.
    is_mark: Vec<bool>,
    /// The cues that were always followed by a closer.
    triggers: FxHashSet<Cue>,
    /// For each closer that was always triggered, by what.
    triggers_of: FxHashMap<u32, FxHashSet<Cue>>,
}

impl Triggers {
    pub(super) fn new(sequences: &[Vec<u32>], is_leaf: Vec<bool>, is_mark: Vec<bool>) -> Self {
        let distinct = FxHashSet::from_iter(sequences.iter().map(Vec::as_slice));
        let mut learned = Self {
            is_leaf,
            is_mark,
            triggers: FxHashSet::default(),
            triggers_of: FxHashMap::default(),
        };
        let mut counts: FxHashMap<Cue, Option<i32>> = FxHashMap::default();
        let mut closed = Vec::new();
        for sequence in &distinct {
            let closer = learned.closer(sequence);
            closed.extend(closer.map(|closer| (closer, sequence)));
            for cue in cues(sequence) {
                let count = counts.entry(cue).or_insert(Some(0));
                *count = closer.and(*count).map(|count| count + 1);
            }
        }
        let share = closed.len() as f32 / distinct.len() as f32;
        let is_trigger =
            |count: &Option<i32>| count.is_some_and(|count| share.powi(count) < CHANCE);
        learned.triggers = counts.iter().filter(|it| is_trigger(it.1)).map(|it| *it.0).collect();
        let mut untriggered = FxHashSet::default();
        for (closer, sequence) in closed {
            let mut triggers =
                cues(sequence).filter(|cue| learned.triggers.contains(cue)).peekable();
            untriggered.extend(triggers.peek().is_none().then_some(closer));
            learned.triggers_of.entry(closer).or_default().extend(triggers);
        }
        learned.triggers_of.retain(|closer, _| !untriggered.contains(closer));
        learned
    }

    /// Whether a trigger has its closer, and a closer its trigger if it always has had one.
    pub(super) fn allow(&self, sequence: &[u32]) -> bool {
        match self.closer(sequence).map(|closer| self.triggers_of.get(&closer)) {
            None => !cues(sequence).any(|cue| self.triggers.contains(&cue)),
            Some(None) => true,
            Some(Some(triggers)) => cues(sequence).any(|cue| triggers.contains(&cue)),
        }
    }

    fn closer(&self, sequence: &[u32]) -> Option<u32> {
        let last = sequence.iter().copied().rfind(|&unit| !self.is_mark[unit as usize]);
        last.filter(|&last| !self.is_leaf[last as usize])
    }
}

/// Those before the last two units, which the sequence model sees by itself.
fn cues(sequence: &[u32]) -> impl Iterator<Item = Cue> {
    let start = &sequence[..sequence.len().saturating_sub(2)];
    start.iter().map(|&unit| (0, unit)).chain(start.windows(2).map(|pair| (pair[0], pair[1])))
}
