//! Finds where more of a target depends on a word than its meaning. There the word must stay.
//!
//! Start at `Dependence::learn`. It first compares the rows whose sources differ only in their words,
//! but for those that `ambiguity` excuses. Then `fixed_tokens` reads the rest of each frame, `ties`
//! finds the target tokens that are seen with one word only, and `facts` those that may state a fact
//! about a word. This only ever forbids a swap, and never changes a row.
//!
//! `soundness` and `induce --composition` skip these tests, since they test the lexicon itself.

mod ambiguity;
mod facts;
mod fixed_tokens;
mod ties;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::frames::{DistinctFrame, Frame, Frames};
use super::thresholds::swaps::{CONFIRMING_ROWS, SUSPECT_TOKEN, SUSPECT_TYPE, nearly_all};
use crate::data::TARGET;
use crate::data::kinds::{Refusal, Schema};
use crate::lexicon::{Symbol, Words};
use facts::FactFinder;
use fixed_tokens::Reader;
use ties::TieFinder;

const CONTRADICTED: Refusal = "rows that differ only in such words have unlike targets";
const UNCONFIRMED: Refusal = "its type fails in other rows, and too few bear it out in this one";
const TIED: Refusal = "more of the target comes and goes with it";
const UNEXPLAINED: Refusal = "the target may state a fact about it";

#[derive(Debug, Default)]
pub(crate) struct Dependence {
    /// By a frame's key, the variables that must stay, and why.
    staying: FxHashMap<u64, SmallVec<[(usize, Refusal); 1]>>,
    /// The types that are often contradicted.
    suspect: FxHashSet<usize>,
    /// The variables, by their frames' keys, in which such a type is believed all the same.
    confirmed: FxHashSet<(u64, usize)>,
}

impl Dependence {
    pub(crate) fn learn(frames: &Frames<'_>, schema: &Schema) -> Self {
        let mut this = Self::default();
        if frames.lexicon.settings().as_written {
            return this;
        }
        // A passage that an answer is marked in is given, and does not follow from the question.
        if let Some(target) =
            frames.examples.position_of(TARGET).filter(|&it| !schema.points_into(it))
        {
            let reader = Reader::new(frames, target);
            let outcomes = this.compare_targets(frames, target);
            this.blame_tokens(&reader, &outcomes);
            let (mut tied, mut facts) = (TieFinder::default(), FactFinder::new(&reader));
            reader.each(|number, [_, meaning]| {
                tied.observe(&reader, number, meaning);
                facts.observe(&reader, number, meaning);
            });
            for (cause, held) in [(TIED, tied.find(&reader)), (UNEXPLAINED, facts.find(&reader))] {
                held.into_iter()
                    .for_each(|it| this.keep_in_place(frames.distinct[it.0].key, it.1, cause));
            }
        }
        this
    }

    /// Where one source is the image of another, so must its target be. For each frame that this
    /// tests, it gives whether that is contradicted.
    fn compare_targets(&mut self, frames: &Frames<'_>, target: usize) -> Vec<Option<bool>> {
        // For each source: its rows, and its first frame if they all have the same words.
        let mut with_source = FxHashMap::<u64, (usize, Option<usize>)>::default();
        for (number, seen) in frames.distinct.iter().enumerate() {
            let (rows, first) = with_source.entry(seen.source).or_insert((0, Some(number)));
            *rows += seen.rows;
            *first =
                first.filter(|&it| seen.rows == 1 && frames.fillers(it) == frames.fillers(number));
        }
        // A target that is quoted from a passage depends on that, and not on the source alone.
        let is_quoted = |number| {
            let row = frames.first(number).0;
            ties::passages(row, target).any(|passage| passage.contains(row.text(target)))
        };
        let ambiguous = ambiguity::find(frames, target);
        let mut outcomes = Vec::with_capacity(frames.distinct.len());
        // For each type: the rows that could contradict it, and those that do.
        let mut tally = vec![(0, 0); frames.words.types().len()];
        for (number, seen) in frames.distinct.iter().enumerate() {
            // One sentence with several targets is ambiguous, and tests no type.
            let (all, sole) = with_source[&seen.source];
            let is_contradicted = !nearly_all(seen.rows, all) && !is_quoted(number);
            let is_test = sole.is_none() && !(is_contradicted && ambiguous[number]);
            outcomes.push(is_test.then_some(is_contradicted));
            for (variable, fillers) in frames.fillers(number).iter().enumerate().filter(|_| all > 1)
            {
                let (tested, failed) = &mut tally[frames.type_of(fillers[0])];
                *tested += if is_test { seen.rows } else { 0 };
                if is_contradicted {
                    *failed += if is_test { seen.rows } else { 0 };
                    self.keep_in_place(seen.key, variable, CONTRADICTED);
                }
            }
        }
        let is_suspect = |&at: &usize| {
            tally[at].1 >= CONFIRMING_ROWS && SUSPECT_TYPE.exceeded(tally[at].1, tally[at].0)
        };
        self.suspect = (0..tally.len()).filter(is_suspect).collect();
        for (number, seen) in frames.distinct.iter().enumerate() {
            for (variable, fillers) in frames.fillers(number).iter().enumerate() {
                if fillers.len() >= CONFIRMING_ROWS
                    && self.suspect.contains(&frames.type_of(fillers[0]))
                {
                    self.confirmed.insert((seen.key, variable));
                }
            }
        }
        outcomes
    }

    /// A token such as `sort` makes the target depend on the words, also where no row shows that.
    fn blame_tokens(&mut self, reader: &Reader<'_>, outcomes: &[Option<bool>]) {
        if !outcomes.contains(&Some(true)) {
            return;
        }
        let (frames, mut tally) = (reader.frames, FxHashMap::<u64, (usize, usize)>::default());
        reader.each(|number, [source, _]| {
            for token in source.iter().filter(|_| outcomes[number].is_some()) {
                let ((tested, failed), rows) =
                    (tally.entry(token.hash).or_default(), frames.distinct[number].rows);
                *tested += rows;
                *failed += if outcomes[number] == Some(true) { rows } else { 0 };
            }
        });
        tally.retain(|_, &mut (tested, failed)| {
            failed >= CONFIRMING_ROWS && SUSPECT_TOKEN.reached(failed, tested)
        });
        if !tally.is_empty() {
            reader.each(|number, [source, _]| {
                let (seen, fillers) = (&frames.distinct[number], frames.fillers(number));
                // A fact may be asked in words that other sentences have too.
                let is_confirmed = matches!(fillers, [words] if words.len() >= CONFIRMING_ROWS);
                if !is_confirmed && source.iter().any(|token| tally.contains_key(&token.hash)) {
                    (0..fillers.len())
                        .for_each(|variable| self.keep_in_place(seen.key, variable, CONTRADICTED));
                }
            });
        }
    }

    fn keep_in_place(&mut self, key: u64, variable: usize, cause: Refusal) {
        self.staying.entry(key).or_default().push((variable, cause));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.staying.is_empty()
    }

    /// For each row of the table that it was learned on, whether a word may have to stay there.
    pub(crate) fn constrained_rows(&self, frames: &Frames<'_>) -> Vec<bool> {
        let is_doubted = |(number, seen): (usize, &DistinctFrame)| {
            let mut fillers = frames.fillers(number).iter();
            self.staying.contains_key(&seen.key)
                || fillers.any(|it| self.suspect.contains(&frames.type_of(it[0])))
        };
        let doubted = Vec::from_iter(frames.distinct.iter().enumerate().map(is_doubted));
        frames.of_rows.iter().map(|&number| doubted.get(number as usize) == Some(&true)).collect()
    }

    /// The words of a row that must stay, each with the cause.
    pub(crate) fn staying<'a>(
        &'a self,
        frame: &'a Frame,
        words: &'a Words,
    ) -> impl Iterator<Item = (Symbol, Refusal)> {
        let held = self.staying.get(&frame.key).map_or(&[][..], |it| it);
        let free = frame.words.iter().enumerate().filter(|&(_, &word)| !words.is_related(word));
        free.filter_map(move |(variable, &word)| {
            let is_suspect = words.type_of(word).is_some_and(|it| self.suspect.contains(&it));
            let unconfirmed = is_suspect && !self.confirmed.contains(&(frame.key, variable));
            let cause = held.iter().find(|it| it.0 == variable).map(|it| it.1);
            Some((word, cause.or(unconfirmed.then_some(UNCONFIRMED))?))
        })
    }
}
