//! Which words each token is seen with, in each slot.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::contexts::{Place, Slot, each_context};
use super::sentences::{Families, Sample, lowercase};
use crate::data::Vocabulary;
use crate::learn::frames::Frames;
use crate::lexicon::Symbol;

/// A token in one slot.
pub(super) struct Form<'a> {
    pub(super) token: &'a str,
    /// Sorted.
    pub(super) words: Vec<Symbol>,
    /// The pairs of a frame and a word that show it.
    pub(super) uses: usize,
    /// How often the frames have the token here, and anywhere.
    pub(super) frames: usize,
    pub(super) frames_anywhere: usize,
}

/// How often the words of one family are used, in the same measure.
#[derive(Default, Clone)]
pub(super) struct Usage<'a> {
    pub(super) of_word: FxHashMap<Symbol, usize>,
    pub(super) all: usize,
    pub(super) has_several_types: bool,
    /// The words that each token is seen near, in order.
    pub(super) near: FxHashMap<&'a str, &'a [Symbol]>,
}

/// The forms of one slot, sorted by token, and their tokens' numbers.
pub(super) struct FilledSlot<'a> {
    pub(super) slot: Slot,
    pub(super) tokens: Vec<u32>,
    pub(super) forms: Vec<Form<'a>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence {
    slot: Slot,
    token: u32,
    frame: u32,
    variable: u32,
}

pub(super) struct Occurrences {
    /// Sorted.
    all: Vec<Occurrence>,
    /// How often the frames have each token, by its number.
    counts: Vec<usize>,
}

impl Occurrences {
    /// The vocabulary of the tokens near words, and their occurrences.
    pub(super) fn of(sample: &Sample<'_>, families: &Families) -> (Vocabulary, Self) {
        let (mut tokens, mut all) = (Vocabulary::default(), Vec::new());
        // A word of a type is no article, also where it may not move.
        let Frames { lexicon, words, .. } = sample.frames;
        let spellings = words.types().iter().flatten().map(|&word| lowercase(lexicon.text(word)));
        let spellings = FxHashSet::from_iter(spellings);
        let mut typed = Vec::new();
        for (number, sentence) in &sample.sentences {
            for (at, variable, word) in sentence.holes() {
                let (frame, variable) = (*number as u32, variable as u32);
                each_context(
                    sentence,
                    at,
                    families.of(sample.frames.words, word),
                    |slot, token| {
                        let number = tokens.intern(token);
                        if number as usize == typed.len() {
                            typed.push(spellings.contains(token));
                        }
                        if !typed[number as usize] || slot.place == Place::InName {
                            all.push(Occurrence { slot, token: number, frame, variable });
                        }
                    },
                );
            }
        }
        all.par_sort_unstable();
        all.dedup();
        let mut counts = vec![0; tokens.len()];
        let items = sample.sentences.iter().flat_map(|(_, sentence)| &sentence.items);
        items.filter_map(|item| tokens.find(&item.lower)).for_each(|it| counts[it as usize] += 1);
        (tokens, Self { all, counts })
    }

    /// The slots with their forms. A narrow slot that has one token shows nothing, and is left out.
    pub(super) fn slots<'a>(
        &self,
        frames: &Frames<'_>,
        tokens: &'a Vocabulary,
    ) -> Vec<FilledSlot<'a>> {
        let form = |seen: &[Occurrence]| {
            let fillers =
                seen.iter().flat_map(|it| &frames.fillers(it.frame as usize)[it.variable as usize]);
            let mut words = Vec::from_iter(fillers.copied());
            let uses = words.len();
            words.sort_unstable();
            words.dedup();
            (
                seen[0].token,
                Form {
                    token: tokens.text(seen[0].token),
                    words,
                    uses,
                    frames: seen.len(),
                    frames_anywhere: self.counts[seen[0].token as usize],
                },
            )
        };
        let fill = |of_slot: &[Occurrence]| {
            let mut forms = Vec::from_iter(of_slot.chunk_by(|a, b| a.token == b.token).map(form));
            forms.sort_by_key(|(_, form)| form.token);
            let (tokens, forms) = forms.into_iter().unzip();
            FilledSlot { slot: of_slot[0].slot, tokens, forms }
        };
        let may_show = |of_slot: &&[Occurrence]| {
            !matches!(
                of_slot[0].slot.place,
                Place::BeforeAfterToken | Place::Between | Place::InFrame
            ) || of_slot[0].token != of_slot[of_slot.len() - 1].token
        };
        self.all.par_chunk_by(|a, b| a.slot == b.slot).filter(may_show).map(fill).collect()
    }
}

impl<'a> Usage<'a> {
    /// The usage of each family, by its number.
    pub(super) fn of(
        sample: &Sample<'_>,
        families: &Families,
        slots: &'a [FilledSlot<'a>],
    ) -> Vec<Self> {
        let frames = sample.frames;
        let mut all = vec![Self::default(); frames.words.types().len()];
        for &word in
            sample.sentences.iter().flat_map(|(number, _)| frames.fillers(*number)).flatten()
        {
            let usage = &mut all[families.of(frames.words, word)];
            *usage.of_word.entry(word).or_default() += 1;
            usage.all += 1;
        }
        families.merged().for_each(|family| all[family].has_several_types = true);
        for FilledSlot { slot, forms, .. } in slots.iter().filter(|it| it.slot.place == Place::Near)
        {
            all[slot.family as usize].near.extend(forms.iter().map(|it| (it.token, &it.words[..])));
        }
        all
    }
}
