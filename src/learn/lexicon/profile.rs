//! The evidence on a set of words, and what it says about exchanging them with another set.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bitext::Unit;
use super::evidence::sentences_with_facts;
use super::meanings::Meaning;
use super::senses::Kinds;
use super::slots::Slots;
use super::tally::Tally;
use super::uses::Use;
use crate::data::mix;
use crate::learn::thresholds::lexicon::{
    MINIMAL_PAIRS, OPEN_CLASS, OWN_SLOT, SHARED_FRAMES, SLOT_SMOOTHING,
};

/// One word of a [`Profile`], with its own part of the evidence.
pub(super) struct Member {
    pub(super) word: Unit,
    pub(super) uses: u32,
    pub(super) frames: Tally<u64>,
    pub(super) meaning: Option<Unit>,
    pub(super) joint: Slots<u64>,
    pub(super) neighbours: Slots<(Unit, bool)>,
}

/// Senses of one kind, and their uses.
#[derive(Default)]
pub(super) struct Profile {
    pub(super) kind: usize,
    pub(super) members: Vec<Member>,
    pub(super) uses: u32,
    /// Where words are likely to be peers. A head that takes copied text counts as one frame,
    /// whatever the rest of the row.
    pub(super) frames: Tally<u64>,
    meanings: FxHashMap<Unit, Meaning>,
    /// For each source context that other words were seen in too, its target.
    outcomes: FxHashMap<u64, u64>,
    pub(super) joint: Slots<u64>,
    after: Slots<u64>,
    before: Slots<u64>,
    neighbours: Slots<(Unit, bool)>,
    /// As `after`, but for all forms of the lemmas: all words with these meanings.
    lemmas: Slots<u64>,
}

/// One profile for each sense of each word.
pub(super) fn profile_senses(
    uses: &[Use],
    meanings: &[Option<Meaning>],
    kinds: &Kinds,
) -> Vec<Profile> {
    let is_copy =
        |word_use: &Use| meanings[word_use.word as usize].is_some_and(|meaning| meaning.is_copy);
    let argument_slot = |word_use: &Use| Some(mix(mix(0, word_use.heads[0]?), word_use.closed_by?));
    let symbol = |word: Unit| meanings[word as usize].map(|meaning| meaning.symbol);
    let compare_rows = || {
        let mut contexts = Vec::from_iter(uses.iter().map(|it| it.context));
        contexts.sort_unstable();
        let shared = contexts.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
        (FxHashSet::from_iter(shared), sentences_with_facts(uses))
    };
    let mut copy_margin: FxHashMap<u64, i64> = FxHashMap::default();
    let mut by_sense: FxHashMap<(Unit, usize), Vec<&Use>> = FxHashMap::default();
    let mut after_word = vec![Slots::<u64>::default(); meanings.len()];
    let ((shared_contexts, with_facts), ()) = rayon::join(compare_rows, || {
        for word_use in uses {
            if let Some(slot) = argument_slot(word_use) {
                *copy_margin.entry(slot).or_default() += if is_copy(word_use) { 1 } else { -1 };
            }
            if let Some(slots) = &word_use.slots {
                after_word[word_use.word as usize].record([slots.after]);
            }
            if let Some(kind) = kinds.kind(word_use) {
                by_sense.entry((word_use.word, kind)).or_default().push(word_use);
            }
        }
    });
    let mut after_symbol: FxHashMap<Option<Unit>, Slots<u64>> = FxHashMap::default();
    for (word, after) in (0..).zip(&after_word).filter(|(_, after)| after.uses() > 0) {
        after_symbol.entry(symbol(word)).or_default().absorb(after);
    }

    let profile = |((word, kind), uses): ((Unit, usize), Vec<&Use>)| {
        let mut profile = Profile { kind, uses: uses.len() as u32, ..Profile::default() };
        profile.meanings.extend(meanings[word as usize].map(|meaning| (meaning.symbol, meaning)));
        let mut slots = Vec::with_capacity(uses.len());
        for word_use in uses {
            if is_copy(word_use) && with_facts.contains(&word_use.sentence) {
                profile.frames.add(word_use.sentence, 1);
                continue;
            }
            let copy_slot =
                argument_slot(word_use).filter(|slot| is_copy(word_use) && copy_margin[slot] > 0);
            profile.frames.add(copy_slot.unwrap_or(word_use.frame), 1);
            if shared_contexts.contains(&word_use.context) {
                profile.outcomes.insert(word_use.context, word_use.outcome);
            }
            slots.extend(&word_use.slots);
        }
        profile.joint = Slots::of(slots.iter().map(|it| [it.joint]));
        profile.after = Slots::of(slots.iter().map(|it| [it.after]));
        profile.before = Slots::of(slots.iter().map(|it| [it.before]));
        profile.neighbours = Slots::of(slots.iter().map(|it| it.neighbours.iter().copied()));
        profile.members.reserve_exact(1);
        profile.members.push(Member {
            word,
            uses: profile.uses,
            frames: profile.frames.clone(),
            joint: profile.joint.clone(),
            neighbours: profile.neighbours.clone(),
            meaning: symbol(word),
        });
        profile.lemmas = profile.after.clone();
        if let Some(all) = after_symbol.get(&symbol(word)) {
            profile.lemmas.absorb_without(all, &after_word[word as usize]);
        }
        profile
    };
    let mut by_sense = Vec::from_iter(by_sense);
    by_sense.sort_unstable_by_key(|it| it.0);
    by_sense.into_par_iter().map(profile).collect()
}

impl Profile {
    /// A finished type, which takes no more words.
    pub(super) fn of(kind: usize, members: Vec<Member>) -> Self {
        Self {
            kind,
            uses: members.iter().map(|member| member.uses).sum(),
            members,
            ..Self::default()
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        self.uses += other.uses;
        for (symbol, meaning) in other.meanings {
            let held = self.meanings.entry(symbol).or_insert(meaning);
            *held = if meaning.is_phrase { *held } else { meaning };
        }
        self.outcomes.extend(other.outcomes);
        other.frames.iter().for_each(|(frame, uses)| _ = self.frames.add(frame, uses));
        self.joint.absorb(&other.joint);
        self.after.absorb(&other.after);
        self.before.absorb(&other.before);
        self.neighbours.absorb(&other.neighbours);
        self.lemmas.absorb(&other.lemmas);
    }

    /// Whether this is an open class, such as the nouns, that a copied word may join on the
    /// strength of its slots, in a sentence of a shape that was never seen.
    pub(super) fn is_open(&self) -> bool {
        self.members.len() >= OPEN_CLASS
    }

    pub(super) fn is_copied(&self) -> bool {
        self.meanings.values().all(|it| it.is_copy)
    }

    fn supports(&self, candidate: &Self) -> bool {
        let shared = candidate.frames.iter().filter(|(frame, _)| self.frames.get(frame) > 0);
        SHARED_FRAMES.reached(shared.map(|(_, uses)| uses as usize).sum(), candidate.uses as usize)
            || self.is_open()
                && candidate.is_copied()
                && candidate.joint.uses() > 0
                && candidate.joint.share_beyond(&self.joint) == 0.0
    }

    /// Whether the data supports the words of the smaller `candidate` as peers of these, and
    /// nothing in it tells them apart. `background` has the joint slots of all words.
    pub(super) fn admits(&self, candidate: &Self, background: &Slots<u64>) -> bool {
        let is_external = |&(symbol, _): &(Unit, bool)| {
            !self.meanings.contains_key(&symbol) && !candidate.meanings.contains_key(&symbol)
        };
        if self.kind != candidate.kind
            || self.has_other_form_of(candidate)
            || self.after.gaps(&candidate.after, |_| true) > 0
            || self.before.gaps(&candidate.before, |_| true) > 0
            || self.lemmas.gaps(&candidate.lemmas, |_| true) > 0
            || self.neighbours.gaps(&candidate.neighbours, is_external) > 0
            || !self.supports(candidate)
            || !self.is_open()
                && candidate.neighbours.is_disjoint_from(&self.neighbours, is_external)
        {
            return false;
        }
        let (agree, disagree) = self.minimal_pairs(candidate);
        let is_exchanged = MINIMAL_PAIRS.reached(agree as usize, candidate.uses as usize);
        if disagree > agree || candidate.joint.is_narrower_than(&self.joint) && !is_exchanged {
            return false;
        }
        match self.joint.gaps(&candidate.joint, |_| true) {
            0 => true,
            // A gap on one side, which the targets do not show, between words that are exchanged
            // all over the data, is a hole in the sample: the very thing to fill. But a slot that
            // other words fill belongs to their type.
            1 => {
                let is_contested = |slot: &u64| {
                    let own = self.joint.seen(slot) + candidate.joint.seen(slot);
                    !OWN_SLOT.reached(own as usize, background.seen(slot) as usize)
                };
                is_exchanged && self.joint.gaps(&candidate.joint, is_contested) == 0
            }
            _ => false,
        }
    }

    /// Two words with one meaning (`ate`, `eaten`) divide its uses between them.
    fn has_other_form_of(&self, candidate: &Self) -> bool {
        let is_form =
            |a: &Meaning, b: &Meaning| !(a.is_copy && b.is_copy || a.is_phrase || b.is_phrase);
        candidate
            .meanings
            .iter()
            .any(|(symbol, it)| self.meanings.get(symbol).is_some_and(|own| is_form(it, own)))
    }

    /// The minimal pairs whose targets differ only in these words' meanings, and the others.
    fn minimal_pairs(&self, candidate: &Self) -> (u32, u32) {
        let verdicts = candidate
            .outcomes
            .iter()
            .filter_map(|(context, outcome)| Some(self.outcomes.get(context)? == outcome));
        verdicts.fold((0, 0), |(agree, disagree), same| {
            (agree + u32::from(same), disagree + u32::from(!same))
        })
    }

    /// The log of the unnormalised probability that `candidate` is of this type.
    ///
    /// What is counted is all uses of a meaning. So a type whose words take only a part of them
    /// (`eaten`) gains nothing by being narrow, unless the candidate has another form too.
    pub(super) fn log_odds(&self, candidate: &Self) -> f64 {
        let log_chance = |seen: u32| {
            ((f64::from(seen) + SLOT_SMOOTHING) / (f64::from(self.lemmas.uses()) + 1.0)).ln()
        };
        let by_other_forms = |profile: &Self| profile.lemmas.uses() - profile.joint.uses();
        let own: f64 = candidate
            .joint
            .sorted()
            .map(|(slot, uses)| f64::from(uses) * log_chance(self.joint.seen(&slot)))
            .sum();
        (self.members.len() as f64).ln()
            + own
            + f64::from(by_other_forms(candidate)) * log_chance(by_other_forms(self))
    }

    /// The share of these words' uses that are in slots where `other` was never seen.
    pub(super) fn share_beyond(&self, other: &Self) -> f64 {
        self.joint.share_beyond(&other.joint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::lexicon::bitext::Bitext;
    use crate::learn::lexicon::fixtures::{repeated, with_each};

    /// Whether all other words, as one type, admit `candidate`.
    fn admits(rows: &[Vec<String>], candidate: &str) -> bool {
        let corpus = Bitext::tiny(&rows.concat());
        let (mut background, mut profiles) = (Slots::default(), corpus.profiles());
        profiles.iter().for_each(|it| background.absorb(&it.joint));
        let word = corpus.source.unit(candidate);
        let candidate =
            profiles.remove(profiles.iter().position(|it| it.members[0].word == word).unwrap());
        let mut others = profiles.remove(0);
        profiles.into_iter().for_each(|it| others.absorb(it));
        others.admits(&candidate, &background)
    }

    #[test]
    fn a_third_of_a_words_uses_must_be_in_shared_frames() {
        let rows = ["@ => @", "@ now => @", "@ soon => @", "@ then => @"];
        let peer = || with_each("hop", &["@ => @", "@ again => @"]);
        assert!(admits(&[peer(), with_each("dax", &rows[..3])], "dax"));
        assert!(!admits(&[peer(), with_each("dax", &rows)], "dax"));
    }

    #[test]
    fn only_an_open_class_takes_a_copied_word_in_a_new_frame() {
        let nouns = |count| {
            let words = Vec::from_iter((0..count).map(|nth| format!("n{nth}"))).join(" ");
            [with_each(&words, &["the @ => $"]), with_each("dax", &["see the @ => $"])]
        };
        assert!(admits(&nouns(OPEN_CLASS), "dax"));
        assert!(!admits(&nouns(OPEN_CLASS - 1), "dax"));
    }

    #[test]
    fn words_with_no_neighbour_in_common_are_not_peers() {
        let is_admitted = |other: &str| {
            let corpus = Bitext::tiny(&["call ann => call(ann)", other]);
            let profiles = corpus.profiles();
            let of =
                |text| profiles.iter().find(|it| it.members[0].word == corpus.source.unit(text));
            of("ann").unwrap().admits(of("bob").unwrap(), &Slots::default())
        };
        assert!(is_admitted("call bob => call(bob)"));
        assert!(!is_admitted("visit bob => visit(bob)"));
    }

    #[test]
    fn two_forms_of_one_lemma_are_not_peers() {
        let eats = || with_each("eat_s", &["@ => EAT"]);
        assert!(admits(&[eats(), with_each("run_s", &["@ => RUN"])], "run_s"));
        assert!(!admits(&[eats(), with_each("eat_en", &["@ => EAT"])], "eat_en"));
    }

    #[test]
    fn minimal_pairs_that_disagree_keep_a_word_out() {
        let rows = |last| {
            let (same, other) =
                (["@ => @", "@ a => @ + 1", "@ b => @ + 1"], ["@ => @", "@ a => @ + 2", last]);
            [with_each("hop", &same), with_each("dax", &other)]
        };
        assert!(admits(&rows("@ b => @ + 1"), "dax"));
        assert!(!admits(&rows("@ b => @ + 2"), "dax"));
    }

    #[test]
    fn a_gap_is_forgiven_in_the_source_but_not_in_the_target() {
        let rows = |only_hop| {
            [with_each("hop dax", &["@ => @"]), with_each("hop", &[only_hop])]
                .map(|it| repeated(20, &it))
        };
        assert!(admits(&rows("do @ => @"), "dax"));
        assert!(!admits(&rows("do @ => @ !"), "dax"));
    }
}
