//! Content of a target that the source does not account for, and that too few words are seen with.
//!
//! `Fe` beside `iron` may be a fact about it, and `euro` beside `france` and `spain` one that they share.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fixed_tokens::{FixedToken, Reader};
use super::ties::{have_one_stem, is_number, passages};
use crate::data::fold;
use crate::learn::thresholds::swaps::{CONFIRMING_ROWS, MOST_COMPARISONS, MOST_TRIED};
use crate::lexicon::Symbol;

/// The types that are in all of a token's rows, each with its words there, while those are too few.
type Support = SmallVec<[(usize, SmallVec<[Symbol; CONFIRMING_ROWS]>); 2]>;

/// A type of a frame that some content of its target may be about.
struct PossibleFact {
    word_type: usize,
    /// How many of its words are seen with that content.
    words: usize,
    /// Whether the target is a sentence that mostly repeats the source, so that the rest is no translation of it.
    is_added: bool,
}

pub(super) struct FactFinder {
    /// The support of each token of the targets, by its hash.
    supports: FxHashMap<u64, Support>,
    /// For a token with too little, the tokens of some sources that give it with no word of a type.
    causes: FxHashMap<u64, Vec<Vec<u64>>>,
    /// Whether the targets are no formulas.
    is_prose: bool,
}

impl FactFinder {
    pub(super) fn new(reader: &Reader<'_>) -> Self {
        let is_prose = !reader.frames.examples.has_formulas(reader.target);
        Self { supports: FxHashMap::default(), causes: FxHashMap::default(), is_prose }
    }

    /// Notes the tokens of a frame's target.
    pub(super) fn observe(
        &mut self,
        reader: &Reader<'_>,
        number: usize,
        meaning: &[FixedToken<'_>],
    ) {
        let (frames, fillers) = (reader.frames, reader.frames.fillers(number));
        for token in meaning.iter().filter(|it| !it.is_markup) {
            let support = self.supports.entry(token.hash).or_insert_with(|| {
                let types = fillers.iter().map(|it| (frames.type_of(it[0]), SmallVec::new()));
                types.collect()
            });
            support.retain(|(word_type, words)| {
                // A row with several words of a type is still one occurrence.
                let Some(first) = fillers.iter().find(|it| frames.type_of(it[0]) == *word_type)
                else {
                    return false;
                };
                for word in first.iter().take(CONFIRMING_ROWS) {
                    words.extend((!words.contains(word)).then_some(*word));
                }
                words.len() < CONFIRMING_ROWS.min(frames.words.types()[*word_type].len())
            });
        }
    }

    /// Each frame and variable that its target may state a fact about.
    pub(super) fn find(mut self, reader: &Reader<'_>) -> Vec<(usize, usize)> {
        self.supports.retain(|_, support| !support.is_empty());
        let (frames, mut suspected) = (reader.frames, Vec::new());
        if !self.supports.is_empty() {
            for [source, meaning] in reader.without_holes() {
                for token in meaning.iter().filter(|it| self.supports.contains_key(&it.hash)) {
                    let causes = self.causes.entry(token.hash).or_default();
                    let cause = || Vec::from_iter(source.iter().map(|it| it.hash));
                    causes.extend((causes.len() < MOST_TRIED).then(cause));
                }
            }
            reader.each(|number, [source, meaning]| {
                let possible_facts = self.possible_facts(reader, number, source, meaning);
                suspected.extend((!possible_facts.is_empty()).then_some((number, possible_facts)));
            });
        }
        // In a translation or in a small table most tokens are seen with few words, and that says nothing.
        let all: usize = frames.distinct.iter().map(|it| it.rows).sum();
        let is_rare = |words: usize| {
            let as_weak = suspected.iter().filter(|it| it.1.iter().any(|it| it.words <= words));
            2 * as_weak.map(|it| frames.distinct[it.0].rows).sum::<usize>() < all
        };
        let most_words = (1..CONFIRMING_ROWS).rev().find(|&words| is_rare(words)).unwrap_or(0);
        let mut held = Vec::new();
        for (number, possible_facts) in suspected {
            for (variable, words) in frames.fillers(number).iter().enumerate() {
                let mut own =
                    possible_facts.iter().filter(|it| it.word_type == frames.type_of(words[0]));
                held.extend(
                    own.any(|it| it.words <= most_words || it.is_added)
                        .then_some((number, variable)),
                );
            }
        }
        held
    }

    fn possible_facts(
        &self,
        reader: &Reader<'_>,
        number: usize,
        source: &[FixedToken<'_>],
        meaning: &[FixedToken<'_>],
    ) -> Vec<PossibleFact> {
        let has_little_support =
            |it: &&FixedToken<'_>| !it.is_markup && self.supports.contains_key(&it.hash);
        let mut unsupported = Vec::from_iter(meaning.iter().filter(has_little_support));
        if unsupported.is_empty() {
            return Vec::new();
        }
        if source.len() * unsupported.len() <= MOST_COMPARISONS {
            let row = reader.frames.first(number).0;
            let quoted = Vec::from_iter(passages(row, reader.target).map(fold));
            let meant = reader.frames.meant(number, reader.target);
            unsupported.retain(|token| {
                let accounts = |other: &FixedToken<'_>| {
                    have_one_stem(other.text, token.text)
                        || is_number(other.text) && is_number(token.text)
                };
                let is_here = |hash: &u64| source.binary_search_by_key(hash, |it| it.hash).is_ok();
                let mut causes = self.causes.get(&token.hash).into_iter().flatten();
                !source.iter().any(accounts)
                    && !causes.any(|cause| cause.iter().all(is_here))
                    && !meant.iter().any(|it| it.contains(token.text))
                    && !quoted.iter().any(|it| it.contains(&*fold(token.text)))
            });
        }
        let copied = source.iter().filter(|it| it.is_copied).count();
        let is_added = self.is_prose && copied > meaning.len();
        let supports = unsupported.iter().flat_map(|token| &self.supports[&token.hash]);
        supports.map(|it| PossibleFact { word_type: it.0, words: it.1.len(), is_added }).collect()
    }
}
