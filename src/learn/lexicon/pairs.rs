//! The default recipe for examples that have targets.

use std::ops::Add;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bitext::{Bitext, Unit};
use super::cluster::{Clustering, cluster};
use super::evidence::{Evidence, weigh};
use super::findings::{Findings, FoundType, Reason};
use super::meanings::{Meaning, find_meanings};
use super::multiwords::{merge_in_source, merge_multiwords};
use super::names::grow_names;
use super::profile::{Member, Profile, profile_senses};
use super::senses::Kinds;
use super::uses::{Use, find_uses};
use crate::data::Examples;

pub(super) fn learn(corpus: &mut Bitext, examples: &Examples) -> Findings {
    corpus.source.fold_sentence_capitals();
    corpus.target.fold_sentence_capitals();
    merge_multiwords(corpus, examples);
    let mut meanings = find_meanings(corpus);
    let names = grow_names(&corpus.source, &meanings);
    if !names.is_empty() {
        merge_in_source(corpus, &names, examples);
        meanings = find_meanings(corpus);
    }
    let uses = find_uses(corpus, &meanings);
    let kinds = Kinds::of(&uses);
    let phrases = operator_phrases(&meanings, &uses);
    let mut senses = profile_senses(&uses, &meanings, &kinds);
    senses.retain(|sense| !phrases.contains(&sense.members[0].word));
    let Clustering { types, ambiguous } = cluster(senses);

    let found = |profile: &Profile| {
        let mut members: Vec<&Member> = profile.members.iter().collect();
        members.sort_by_key(|member| std::cmp::Reverse(member.uses));
        FoundType {
            words: members.iter().map(|member| member.word).collect(),
            after: kinds.markers(profile.kind),
            evidence: Vec::new(),
        }
    };
    let types = Vec::from_iter(types.iter().filter(|profile| profile.members.len() > 1));
    let senses = types
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.members.iter().map(move |member| ((member.word, it.kind), at)));
    let (type_of, mut uses_of) = (FxHashMap::from_iter(senses), vec![Vec::new(); types.len()]);
    for word_use in &uses {
        let at = kinds.kind(word_use).and_then(|kind| type_of.get(&(word_use.word, kind)));
        at.inspect(|&&at| uses_of[at].push(word_use));
    }
    let test = |(profile, uses): (&Profile, Vec<&Use>)| {
        let (found, evidence) = (found(profile), weigh(&uses, corpus.target.syntax.is_some()));
        FoundType { evidence: found.words.iter().map(|word| evidence[word]).collect(), ..found }
    };
    let tested: Vec<FoundType> = types.into_par_iter().zip(uses_of).map(test).collect();
    let is_borne_out = |found: &FoundType| {
        found.evidence.iter().copied().fold(Evidence::default(), Add::add).is_enough()
    };
    let (mut types, unpredicted): (Vec<_>, Vec<_>) = tested.into_iter().partition(is_borne_out);
    let unpredicted =
        unpredicted.iter().flat_map(|found| &found.words).map(|&word| (word, Reason::Unpredicted));
    let ambiguous =
        ambiguous.iter().map(|profile| (profile.members[0].word, Reason::FitsSeveralTypes));
    let reasons = ambiguous
        .chain(unpredicted)
        .chain(phrases.iter().map(|&word| (word, Reason::Phrase)))
        .collect();

    // A sense that no head marks would otherwise swallow the other senses of its meaning.
    let symbol = |word: Unit| meanings[word as usize].map(|meaning| meaning.symbol);
    let unmarked =
        types.iter().filter(|found| found.after.is_empty()).flat_map(|found| &found.words);
    let unmarked: FxHashSet<Option<Unit>> = unmarked.map(|&word| symbol(word)).collect();
    let typed: FxHashSet<(Unit, Vec<Unit>)> = types
        .iter()
        .flat_map(|found| found.words.iter().map(|&word| (word, found.after.clone())))
        .collect();
    let senses = kinds
        .senses()
        .filter(|&(word, _)| unmarked.contains(&symbol(word)))
        .map(|(word, kind)| (word, kinds.markers(kind)));
    let others = senses.filter(|sense| !sense.1.is_empty() && !typed.contains(sense));
    types.extend(others.map(|(word, after)| FoundType {
        words: vec![word],
        after,
        evidence: Vec::new(),
    }));

    let meanings =
        corpus.source.all_units().map(|word| symbol(word).into_iter().collect()).collect();
    Findings { types, meanings, reasons, paired: true, as_written: false }
}

/// Several words for a meaning that takes arguments, as `what time is it in`, are a piece of a
/// sentence. They may hold an article, and fit no other.
fn operator_phrases(meanings: &[Option<Meaning>], uses: &[Use]) -> FxHashSet<Unit> {
    let operators = uses.iter().filter(|it| it.closed_by.is_none()).map(|it| it.word);
    let is_phrase =
        |&word: &Unit| meanings[word as usize].is_some_and(|it| it.is_phrase && !it.is_copy);
    operators.filter(is_phrase).collect()
}
