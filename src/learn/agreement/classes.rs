//! Which words take the same forms, as the nouns of one gender do.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::alternations::{self, Form, Usage};
use super::contexts::{Item, Place, Sentences, Slot, each_context};
use super::sandhi::Sandhi;
use crate::data::{Split, TARGET, Vocabulary};
use crate::learn::frames::{Frame, Frames};
use crate::learn::thresholds::swaps::{
    INFLECTING, MOST_FRAMES, RARE_FORM, SECOND_CLASS, USES_TO_DOUBT_A_LETTER, nearly_all,
};
use crate::lexicon::Symbol;

/// A token, by its number, in a slot.
type Context = (Slot, u32);

#[derive(Debug, Default)]
pub(super) struct Classes {
    tokens: Vocabulary,
    /// The contexts that suit only some words, with their numbers in `bound`.
    numbers: FxHashMap<Context, usize>,
    bound: Vec<Bound>,
    /// The bound contexts that each word was seen in, in order.
    seen_in: FxHashMap<Symbol, Vec<usize>>,
    /// The tokens that were seen near words of several classes, each after the family.
    neutral: FxHashSet<(usize, u32)>,
    /// The families that have a bound context, and whether they inflect.
    families: FxHashMap<usize, bool>,
}

#[derive(Debug, Default)]
struct Bound {
    /// The contexts that other words have in its place.
    rivals: Vec<usize>,
    /// Whether it suits only the words that it was seen with.
    is_lexical: bool,
    /// Whether it suits no word that is not known to be of its class.
    is_strict: bool,
    /// Whether its words are all of one class. Those of `dem` are not.
    is_pure: bool,
}

/// The forms of one slot, with their tokens' numbers, and the family whose slot it is.
struct Filled<'a> {
    slot: Slot,
    family: usize,
    tokens: Vec<u32>,
    forms: Vec<Form<'a>>,
}

impl Classes {
    pub(super) fn learn(frames: &Frames<'_>, text: &Sentences, sandhi: &Sandhi) -> Self {
        let step = frames.seen.len().div_ceil(MOST_FRAMES).max(1);
        let (mut tokens, mut sightings) = (Vocabulary::default(), Vec::new());
        let mut usage = vec![Usage::default(); frames.words.types().len()];
        for number in (0..frames.seen.len()).step_by(step) {
            each_sighting(frames, number, text, |slot, token, variable| {
                sightings.push((slot, tokens.intern(token), number as u32, variable as u32));
            });
            for &word in frames.fillers(number).iter().flatten() {
                let usage = &mut usage[text.family(frames.words, word)];
                *usage.of_word.entry(word).or_default() += 1;
                usage.all += 1;
            }
        }
        sightings.sort_unstable();
        sightings.dedup();
        let fill = |of_slot: &[(Slot, u32, u32, u32)]| {
            let form = |seen: &[(Slot, u32, u32, u32)]| {
                let fillers =
                    seen.iter().flat_map(|it| &frames.fillers(it.2 as usize)[it.3 as usize]);
                let mut words = Vec::from_iter(fillers.copied());
                let uses = words.len();
                words.sort_unstable();
                words.dedup();
                (seen[0].1, Form { token: tokens.text(seen[0].1), words, uses })
            };
            let mut forms = Vec::from_iter(of_slot.chunk_by(|a, b| a.1 == b.1).map(form));
            forms.sort_by_key(|(_, form)| form.token);
            let family = text.family(frames.words, forms[0].1.words[0]);
            let (tokens, forms) = forms.into_iter().unzip();
            Filled { slot: of_slot[0].0, family, tokens, forms }
        };
        let says_nothing = |of_slot: &&[(Slot, u32, u32, u32)]| {
            matches!(of_slot[0].0.place, Place::BeforeAfterToken | Place::Between | Place::InFrame)
                && of_slot[0].1 == of_slot[of_slot.len() - 1].1
        };
        let slots = sightings.chunk_by(|a, b| a.0 == b.0).filter(|it| !says_nothing(it));
        let slots = Vec::from_iter(slots.map(fill));

        text.merged().for_each(|family| usage[family].has_several_types = true);
        let (near, others): (Vec<_>, Vec<_>) =
            slots.iter().partition(|it| it.slot.place == Place::Near);
        for Filled { family, forms, .. } in &near {
            usage[*family].near.extend(forms.iter().map(|form| (form.token, &form.words[..])));
        }

        let mut this = Self::default();
        let has_formulas =
            frames.examples.position_of(TARGET).is_some_and(|it| frames.examples.has_formulas(it));
        let mut alternating = vec![0; usage.len()];
        for filled in &slots {
            let uses = this.bind(filled, &usage[filled.family], sandhi, text, has_formulas);
            let most = &mut alternating[filled.family];
            *most +=
                if matches!(filled.slot.place, Place::Before | Place::After) { uses } else { 0 };
        }
        for (&family, inflects) in &mut this.families {
            *inflects = INFLECTING.reached(alternating[family], usage[family].all);
        }
        let mut seen_in = FxHashMap::<Symbol, Vec<usize>>::default();
        for number in (0..frames.seen.len()).filter(|_| !this.bound.is_empty()) {
            each_sighting(frames, number, text, |slot, token, variable| {
                if let Some(&bound) =
                    tokens.find(token).and_then(|it| this.numbers.get(&(slot, it)))
                {
                    let fillers = frames.fillers(number)[variable].iter();
                    fillers.for_each(|&word| seen_in.entry(word).or_default().push(bound));
                }
            });
        }
        for bound in seen_in.values_mut() {
            bound.sort_unstable();
            bound.dedup();
        }
        this.seen_in = seen_in;
        near.into_iter().chain(others).for_each(|filled| this.mark_mixed(filled));
        drop(usage);
        drop(slots);
        Self { tokens, ..this }
    }

    /// Records the forms of a slot that suit only some words, and gives the uses of those that alternate.
    fn bind(
        &mut self,
        filled: &Filled<'_>,
        usage: &Usage<'_>,
        sandhi: &Sandhi,
        text: &Sentences,
        has_formulas: bool,
    ) -> usize {
        let Filled { slot, forms, .. } = filled;
        let all: usize = forms.iter().map(|form| form.words.len()).sum();
        for (at, form) in forms.iter().enumerate() {
            let is_lexical = match slot.place {
                // A suffix that is the only one, as `'s` is, suits all words.
                Place::Suffix => form.words.len() == 1 || !nearly_all(form.words.len(), all),
                // A formula would have the longer word's meaning, and not this one's.
                Place::InName if text.split == Split::Unspaced => {
                    form.words.len() == 1 && !has_formulas && usage.all >= USES_TO_DOUBT_A_LETTER
                }
                Place::InName => form.words.len() == 1,
                place => usage.is_companion(form, place),
            };
            if is_lexical {
                let number = self.number(filled, at);
                self.bound[number].is_lexical = true;
            }
        }
        let mut alternating = FxHashSet::default();
        for (a, b, is_sure) in alternations::find(forms, slot.place, usage, sandhi) {
            // Where each letter is a token, all are short and spelling suggests nothing.
            if text.split == Split::Unspaced && !is_sure && slot.place != Place::InFrame {
                continue;
            }
            let numbers = [a, b].map(|at| self.number(filled, at));
            for (own, other, [mine, theirs]) in [(a, b, numbers), (b, a, [numbers[1], numbers[0]])]
            {
                let is_strict =
                    is_sure || RARE_FORM.reached(forms[other].words.len(), forms[own].words.len());
                self.bound[mine].rivals.push(theirs);
                self.bound[mine].is_strict |= is_strict;
                let are_common = forms[a].words.len().min(forms[b].words.len()) > 1;
                alternating.extend((is_strict && are_common).then_some(own));
            }
        }
        alternating.iter().map(|&at| forms[at].uses).sum()
    }

    fn number(&mut self, filled: &Filled<'_>, at: usize) -> usize {
        self.families.insert(filled.family, false);
        *self.numbers.entry((filled.slot, filled.tokens[at])).or_insert_with(|| {
            self.bound.push(Bound::default());
            self.bound.len() - 1
        })
    }

    fn mark_mixed(&mut self, Filled { slot, family, tokens, forms }: &Filled<'_>) {
        for (&token, form) in
            tokens.iter().zip(forms).filter(|_| self.families.contains_key(family))
        {
            let number = self.numbers.get(&(*slot, token)).copied();
            if number.is_none() && slot.place != Place::Near {
                continue;
            }
            let mut counts = FxHashMap::<usize, usize>::default();
            let contexts = form.words.iter().flat_map(|&word| self.seen_in(word));
            contexts.for_each(|&bound| *counts.entry(bound).or_default() += 1);
            counts.retain(|_, count| SECOND_CLASS.reached(*count, form.words.len()));
            let has_rival =
                |&bound: &usize| self.bound[bound].rivals.iter().any(|it| counts.contains_key(it));
            let is_mixed = counts.keys().any(has_rival);
            self.neutral
                .extend((is_mixed && slot.place == Place::Near).then_some((*family, token)));
            // One frame has few words, which may be of one class by chance.
            let is_mixed = is_mixed
                || slot.place == Place::InFrame && self.neutral.contains(&(*family, token));
            if let Some(number) = number {
                self.bound[number].is_pure = !is_mixed && !self.bound[number].rivals.is_empty();
            }
        }
    }

    fn seen_in(&self, word: Symbol) -> &[usize] {
        self.seen_in.get(&word).map_or(&[], Vec::as_slice)
    }

    /// Whether any context suits only some words of this family.
    pub(super) fn bear_on(&self, family: usize) -> bool {
        self.families.contains_key(&family)
    }

    /// Whether `other` may take the place of `word`, which is at this item.
    pub(super) fn allow(
        &self,
        text: (&str, usize),
        at: (&[Item<'_>], usize),
        frame: &Frame,
        family: usize,
        [word, other]: [Symbol; 2],
    ) -> bool {
        let (mut here, mut is_neutral) = (SmallVec::<[usize; 8]>::new(), true);
        each_context(text, at, frame, |slot, token| {
            let context = self.tokens.find(token).map(|token| (slot, token));
            here.extend(context.and_then(|it| self.numbers.get(&it).copied()));
            is_neutral &= slot.place != Place::Near
                || context.is_some_and(|it| self.neutral.contains(&(family, it.1)));
        });
        let has = |bound: &usize| self.seen_in(other).binary_search(bound).is_ok();
        let has_rival = |&bound: &usize| self.bound[bound].rivals.iter().any(has);
        if here.iter().any(|it| !has(it) && (self.bound[*it].is_lexical || has_rival(it))) {
            return false;
        }
        let is_free = !here.iter().any(|&it| self.bound[it].is_strict)
            && (is_neutral || !self.families[&family]);
        is_free || self.are_alike([word, other])
    }

    /// Whether two words share a form that only one class has, and no form tells them apart.
    pub(super) fn are_alike(&self, [word, other]: [Symbol; 2]) -> bool {
        let has = |bound: &usize| self.seen_in(other).binary_search(bound).is_ok();
        let own = || self.seen_in(word).iter();
        own().any(|it| self.bound[*it].is_pure && has(it))
            && own().all(|it| has(it) || !self.bound[*it].rivals.iter().any(has))
    }
}

/// Visits each context of each hole of a frame, with the hole's variable.
fn each_sighting(
    frames: &Frames<'_>,
    number: usize,
    sentences: &Sentences,
    mut visit: impl FnMut(Slot, &str, usize),
) {
    let (row, frame) = frames.first(number);
    let (text, position) = (row.text(sentences.position), sentences.position);
    let items = sentences.items(row, &frame, frames.words);
    for (at, variable) in items.iter().enumerate().filter_map(|(at, it)| Some((at, it.variable?))) {
        each_context((text, position), (&items, at), &frame, |slot, token| {
            visit(slot, token, variable)
        });
    }
}
