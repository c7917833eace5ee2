//! Which words take the same forms, as the nouns of one gender do.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::alternations;
use super::contexts::{Place, Slot, each_context};
use super::pronouns::{FamilyEvidence, Pronouns, is_reflexive};
use super::sandhi::Sandhi;
use super::sentences::{Families, Sample, Sentence};
use super::slots::{FilledSlot, Form, Occurrences, Usage};
use crate::data::{Split, TARGET, Vocabulary};
use crate::learn::frames::Frames;
use crate::learn::thresholds::swaps::{
    CONFIRMING_ROWS, FUNCTION_WORD, INFLECTING, RARE_FORM, SECOND_CLASS, USES_TO_DOUBT_A_LETTER,
    nearly_all,
};
use crate::lexicon::{Symbol, Words};

/// A token, by its number, in a slot.
type Context = (Slot, u32);

#[derive(Debug, Default)]
pub(super) struct Classes {
    families: Families,
    tokens: Vocabulary,
    /// The contexts that suit only some words, with their numbers in `restrictions`.
    numbers: FxHashMap<Context, usize>,
    restrictions: Vec<Restriction>,
    /// The restricted contexts that each word was seen in, in order.
    seen_in: FxHashMap<Symbol, Vec<usize>>,
    /// The tokens that were seen near words of several classes, each after the family.
    neutral: FxHashSet<(usize, u32)>,
    /// The words that were only ever seen after an article.
    after_articles: FxHashSet<Symbol>,
    /// The families that have a restricted context, and whether they inflect.
    inflects: FxHashMap<usize, bool>,
    pronouns: Pronouns,
}

/// What is known of a context that suits only some words.
#[derive(Debug, Default)]
struct Restriction {
    /// The contexts that other words have in its place.
    rivals: Vec<usize>,
    /// Whether it suits only the words that it was seen with.
    is_lexical: bool,
    /// Whether it suits no word that is not known to be of its class.
    is_strict: bool,
    /// Whether it is an article, which suits the words that it was seen with, and those like them.
    is_article: bool,
    /// Whether its words are all of one class. Those of `dem` are not.
    is_pure: bool,
    /// Whether it stands just before its words.
    is_before: bool,
}

impl Classes {
    pub(super) fn learn(sample: &Sample<'_>, sandhi: &Sandhi) -> Self {
        let (frames, families) = (sample.frames, Families::find(sample));
        let (tokens, occurrences) = Occurrences::of(sample, &families);
        let slots = occurrences.slots(frames, &tokens);
        let usage = Usage::of(sample, &families, &slots);
        let has_formulas =
            frames.examples.position_of(TARGET).is_some_and(|it| frames.examples.has_formulas(it));

        let mut this = Self { families, ..Self::default() };
        let mut alternating = vec![0; usage.len()];
        for filled in &slots {
            let family = filled.slot.family as usize;
            let uses = this.restrict(filled, &usage[family], sandhi, sample.text.1, has_formulas);
            if matches!(filled.slot.place, Place::Before | Place::After) {
                alternating[family] += uses;
            }
        }
        this.restrict_pronouns(&slots, &usage);
        if sample.text.1 != Split::Unspaced {
            this.restrict_articles(sample, &slots);
        }
        for (&family, inflects) in &mut this.inflects {
            *inflects = INFLECTING.reached(alternating[family], usage[family].all);
        }
        if !this.restrictions.is_empty() {
            sample.sentences.iter().for_each(|it| this.note_words(frames, &tokens, it));
            sample.rest().for_each(|it| this.note_words(frames, &tokens, &it));
        }
        for contexts in this.seen_in.values_mut() {
            contexts.sort_unstable();
            contexts.dedup();
        }
        let (near, others): (Vec<_>, Vec<_>) =
            slots.iter().partition(|it| it.slot.place == Place::Near);
        near.iter().chain(&others).for_each(|filled| this.mark_mixed(filled));
        for filled in near.into_iter().filter(|_| sample.text.1 != Split::Unspaced) {
            let family = filled.slot.family as usize;
            let suffixes = Slot { place: Place::Suffix, ..filled.slot };
            let known = FamilyEvidence {
                family,
                usage: &usage[family],
                forms: &filled.forms,
                has_suffixes: (slots.binary_search_by_key(&suffixes, |it| it.slot))
                    .is_ok_and(|at| slots[at].forms.len() > 1),
                of_one_class: this.of_one_class(filled),
            };
            this.pronouns.learn((sample, &this.families), sandhi, known);
        }
        Self { tokens: tokens.clone(), ..this }
    }

    /// Tokens that alternate in one frame, and that no word has both of, do so wherever they stand.
    fn restrict_pronouns(&mut self, slots: &[FilledSlot<'_>], usage: &[Usage<'_>]) {
        let in_place = |place| slots.iter().filter(move |it| it.slot.place == place);
        let near = FxHashMap::from_iter(in_place(Place::Near).map(|it| (it.slot.family, it)));
        for FilledSlot { slot, tokens, forms } in in_place(Place::InFrame) {
            let Some(near) = near.get(&slot.family) else { continue };
            // Each restricted form's number, and its token's place among the near ones.
            let find = |(form, &token): (&Form<'_>, &u32)| {
                let at = near.forms.binary_search_by_key(&form.token, |it| it.token).ok()?;
                Some((*self.numbers.get(&(*slot, token))?, at))
            };
            let restricted = Vec::from_iter(forms.iter().zip(tokens).filter_map(find));
            for &(in_frame, own) in &restricted {
                for &(rival, other) in &restricted {
                    let [a, b] = [&near.forms[own], &near.forms[other]];
                    if self.restrictions[in_frame].rivals.contains(&rival)
                        && usage[slot.family as usize].are_apart(a.token, b.token)
                    {
                        let is_strict = self.restrictions[in_frame].is_strict
                            && RARE_FORM.reached(b.words.len(), a.words.len());
                        self.add_rival(near, [own, other], is_strict);
                    }
                }
            }
        }
    }

    fn restrict_articles(
        &mut self,
        Sample { frames, sentences, .. }: &Sample<'_>,
        slots: &[FilledSlot<'_>],
    ) {
        let articles = alternations::articles(slots);
        for filled in slots.iter().filter(|it| it.slot.place == Place::Before) {
            for at in
                (0..filled.forms.len()).filter(|&at| articles.contains(filled.forms[at].token))
            {
                let number = self.number(filled, at);
                self.restrictions[number].is_article = true;
                self.after_articles.extend(&filled.forms[at].words);
            }
        }
        for (number, sentence) in sentences.iter().filter(|_| !articles.is_empty()) {
            let has_article =
                |at: usize| at > 0 && articles.contains(&*sentence.items[at - 1].lower);
            for (_, variable, _) in sentence.holes().filter(|it| !has_article(it.0)) {
                frames.fillers(*number)[variable]
                    .iter()
                    .for_each(|it| _ = self.after_articles.remove(it));
            }
        }
    }

    /// Records that the second of two forms of a slot is a rival of the first.
    fn add_rival(&mut self, filled: &FilledSlot<'_>, forms: [usize; 2], is_strict: bool) {
        let [own, other] = forms.map(|at| self.number(filled, at));
        let restriction = &mut self.restrictions[own];
        restriction.rivals.extend((!restriction.rivals.contains(&other)).then_some(other));
        restriction.is_strict |= is_strict;
    }

    /// Notes which words a frame shows in restricted contexts.
    fn note_words(
        &mut self,
        frames: &Frames<'_>,
        tokens: &Vocabulary,
        (number, sentence): &(usize, Sentence<'_>),
    ) {
        for (at, variable, word) in sentence.holes() {
            let family = self.families.of(frames.words, word);
            if !self.inflects.contains_key(&family) {
                continue;
            }
            each_context(sentence, at, family, |slot, token| {
                if let Some(&restriction) =
                    tokens.find(token).and_then(|it| self.numbers.get(&(slot, it)))
                {
                    let fillers = frames.fillers(*number)[variable].iter();
                    fillers
                        .for_each(|&word| self.seen_in.entry(word).or_default().push(restriction));
                }
            });
        }
    }

    /// Records the forms of a slot that suit only some words, and gives the uses of those that alternate.
    fn restrict(
        &mut self,
        filled: &FilledSlot<'_>,
        usage: &Usage<'_>,
        sandhi: &Sandhi,
        split: Split,
        has_formulas: bool,
    ) -> usize {
        let FilledSlot { slot, forms, .. } = filled;
        let all: usize = forms.iter().map(|form| form.words.len()).sum();
        for (at, form) in forms.iter().enumerate() {
            let is_lexical = match slot.place {
                // A suffix that is the only one, as `'s` is, suits all words.
                Place::Suffix => form.words.len() == 1 || !nearly_all(form.words.len(), all),
                // A formula would have the longer word's meaning, and not this one's.
                Place::InName if split == Split::Unspaced => {
                    form.words.len() == 1 && !has_formulas && usage.all >= USES_TO_DOUBT_A_LETTER
                }
                Place::InName => form.words.len() == 1,
                place => usage.is_collocate(form, place),
            };
            if is_lexical {
                let number = self.number(filled, at);
                self.restrictions[number].is_lexical = true;
            }
        }
        let mut alternating = FxHashSet::default();
        for (a, b, is_sure) in alternations::find(forms, slot.place, usage, sandhi) {
            // Where each letter is a token, all are short and spelling suggests nothing.
            if split == Split::Unspaced && !is_sure && slot.place != Place::InFrame {
                continue;
            }
            for [own, other] in [[a, b], [b, a]] {
                let is_strict =
                    is_sure || RARE_FORM.reached(forms[other].words.len(), forms[own].words.len());
                self.add_rival(filled, [own, other], is_strict);
                let are_common = forms[a].words.len().min(forms[b].words.len()) > 1;
                alternating.extend((is_strict && are_common).then_some(own));
            }
        }
        alternating.iter().map(|&at| forms[at].uses).sum()
    }

    /// The number of a form's restriction, which is added if it is new.
    fn number(&mut self, filled: &FilledSlot<'_>, at: usize) -> usize {
        self.inflects.insert(filled.slot.family as usize, false);
        *self.numbers.entry((filled.slot, filled.tokens[at])).or_insert_with(|| {
            let is_before = filled.slot.place == Place::Before;
            self.restrictions.push(Restriction { is_before, ..Restriction::default() });
            self.restrictions.len() - 1
        })
    }

    /// Finds which forms of a slot are seen with words of several classes.
    fn mark_mixed(&mut self, FilledSlot { slot, tokens, forms }: &FilledSlot<'_>) {
        let family = &(slot.family as usize);
        for (&token, form) in
            tokens.iter().zip(forms).filter(|_| self.inflects.contains_key(family))
        {
            let number = self.numbers.get(&(*slot, token)).copied();
            if number.is_none() && slot.place != Place::Near {
                continue;
            }
            let mut counts = FxHashMap::<usize, usize>::default();
            let contexts = form.words.iter().flat_map(|&word| self.seen_in(word));
            contexts.for_each(|&restriction| *counts.entry(restriction).or_default() += 1);
            counts.retain(|_, count| SECOND_CLASS.reached(*count, form.words.len()));
            let has_rival = |&restriction: &usize| {
                self.restrictions[restriction].rivals.iter().any(|it| counts.contains_key(it))
            };
            let is_mixed = counts.keys().any(has_rival);
            self.neutral
                .extend((is_mixed && slot.place == Place::Near).then_some((*family, token)));
            // One frame has few words, which may be of one class by chance.
            let is_mixed = is_mixed
                || slot.place == Place::InFrame && self.neutral.contains(&(*family, token));
            if let Some(number) = number {
                self.restrictions[number].is_pure =
                    !is_mixed && !self.restrictions[number].rivals.is_empty();
            }
        }
    }

    /// If some of the tokens near a family's words are rivals, whether each other may suit one class only.
    fn of_one_class(
        &self,
        FilledSlot { slot, tokens, forms }: &FilledSlot<'_>,
    ) -> Option<Vec<bool>> {
        let has_rivals = |&restriction: &usize| !self.restrictions[restriction].rivals.is_empty();
        let is_rival = |&token: &u32| self.numbers.get(&(*slot, token)).is_some_and(has_rivals);
        let may_be = |(token, form): (&u32, &Form<'_>)| {
            let mut words = form.words.iter();
            !is_rival(token)
                && !self.neutral.contains(&(slot.family as usize, *token))
                && (words.len() < CONFIRMING_ROWS
                    || words.all(|&word| self.seen_in(word).iter().any(has_rivals)))
        };
        tokens.iter().any(is_rival).then(|| tokens.iter().zip(forms).map(may_be).collect())
    }

    fn seen_in(&self, word: Symbol) -> &[usize] {
        self.seen_in.get(&word).map_or(&[], Vec::as_slice)
    }

    /// Whether any context suits only some of this word's peers.
    pub(super) fn constrain(&self, words: &Words, word: Symbol) -> bool {
        let family = self.families.of(words, word);
        self.inflects.contains_key(&family) || self.pronouns.constrain(family)
    }

    /// Whether `other` may take the place of `word`, which is at this item.
    pub(super) fn allow(
        &self,
        words: &Words,
        (sentence, at): (&Sentence<'_>, usize),
        [word, other]: [Symbol; 2],
    ) -> bool {
        let family = self.families.of(words, word);
        if !self.pronouns.allow(family, (sentence, at), other, |_| true)
            && !self.are_alike([word, other])
            || self.may_need_other_article(family, (sentence, at), [word, other])
        {
            return false;
        }
        let Some(&inflects) = self.inflects.get(&family) else { return true };
        let (mut here, mut is_neutral) = (SmallVec::<[usize; 8]>::new(), true);
        each_context(sentence, at, family, |slot, token| {
            let context = self.tokens.find(token).map(|token| (slot, token));
            here.extend(context.and_then(|it| self.numbers.get(&it).copied()));
            is_neutral &= slot.place != Place::Near
                || context.is_some_and(|it| self.neutral.contains(&(family, it.1)));
        });
        let has = |restriction: &usize| self.seen_in(other).binary_search(restriction).is_ok();
        let has_rival =
            |&restriction: &usize| self.restrictions[restriction].rivals.iter().any(has);
        if here.iter().any(|it| !has(it) && (self.restrictions[*it].is_lexical || has_rival(it))) {
            return false;
        }
        let lacks_article = match here.iter().find(|&&it| self.restrictions[it].is_article) {
            Some(article) => !has(article),
            None => self.after_articles.contains(&other),
        };
        let is_free = !lacks_article
            && !here.iter().any(|&it| self.restrictions[it].is_strict)
            && (is_neutral || !inflects);
        is_free || self.are_alike([word, other])
    }

    /// The same for a slot's value, by the tokens next to it alone. Free wording has many others that
    /// keep to a few values by chance.
    pub(super) fn allow_beside(
        &self,
        words: &Words,
        (sentence, at): (&Sentence<'_>, usize),
        [word, other]: [Symbol; 2],
    ) -> bool {
        let (family, mut is_allowed, mut has_article) =
            (self.families.of(words, word), true, false);
        let has = |restriction: &usize| self.seen_in(other).binary_search(restriction).is_ok();
        each_context(sentence, at, family, |slot, token| {
            let is_beside = matches!(slot.place, Place::Before | Place::After | Place::Suffix);
            let context = self.tokens.find(token).filter(|_| is_beside).map(|token| (slot, token));
            if let Some(&here) = context.and_then(|it| self.numbers.get(&it)) {
                let Restriction { rivals, is_article, is_strict, .. } = &self.restrictions[here];
                is_allowed &= has(&here) || !is_article && !is_strict && !rivals.iter().any(has);
                has_article |= is_article;
            }
        });
        is_allowed
            && (has_article || !self.after_articles.contains(&other))
            && self.pronouns.allow(family, (sentence, at), other, is_reflexive)
            && !self.may_need_other_article(family, (sentence, at), [word, other])
    }

    /// Whether two words take unlike articles elsewhere, as in `eine Oper` and `ein Lied`, and here a
    /// short token comes first that is not known to suit both, as `die` is not.
    fn may_need_other_article(
        &self,
        family: usize,
        (sentence, at): (&Sentence<'_>, usize),
        [word, other]: [Symbol; 2],
    ) -> bool {
        let has = |restriction: &usize| self.seen_in(other).binary_search(restriction).is_ok();
        let differs = |own: &usize| {
            let Restriction { rivals, is_before, .. } = &self.restrictions[*own];
            *is_before && !has(own) && rivals.iter().any(has)
        };
        let before = sentence.items[..at].last().filter(|it| it.is_word && it.hole.is_none());
        before.is_some_and(|item| {
            let is_neutral = |token| self.neutral.contains(&(family, token));
            self.seen_in(word).iter().any(differs)
                && alternations::is_short(&item.lower, FUNCTION_WORD - 1)
                && !self.tokens.find(&item.lower).is_some_and(is_neutral)
        })
    }

    /// Whether two words share a form that only one class has, and no form tells them apart.
    pub(super) fn are_alike(&self, [word, other]: [Symbol; 2]) -> bool {
        let has = |restriction: &usize| self.seen_in(other).binary_search(restriction).is_ok();
        let own = || self.seen_in(word).iter();
        own().any(|it| self.restrictions[*it].is_pure && has(it))
            && own().all(|it| has(it) || !self.restrictions[*it].rivals.iter().any(has))
    }
}
