//! The default recipe for examples that have targets.

use rustc_hash::FxHashSet;

use super::bitext::{Bitext, Unit};
use super::cluster::{Clustering, cluster};
use super::findings::{Findings, FoundType, Reason};
use super::meanings::find_meanings;
use super::multiwords::{merge_in_source, merge_multiwords};
use super::names::grow_names;
use super::profile::{Member, Profile, profile_senses};
use super::senses::Kinds;
use super::uses::find_uses;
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
    let Clustering { types, ambiguous } = cluster(profile_senses(&uses, &meanings, &kinds));

    let found = |profile: &Profile| {
        let mut members: Vec<&Member> = profile.members.iter().collect();
        members.sort_by_key(|member| std::cmp::Reverse(member.uses));
        FoundType {
            words: members.iter().map(|member| member.word).collect(),
            after: kinds.markers(profile.kind),
        }
    };
    let mut types: Vec<FoundType> =
        types.iter().filter(|profile| profile.members.len() > 1).map(found).collect();
    let reasons = ambiguous
        .iter()
        .map(|profile| (profile.members[0].word, Reason::FitsSeveralTypes))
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
    types.extend(others.map(|(word, after)| FoundType { words: vec![word], after }));

    let meanings =
        corpus.source.all_units().map(|word| symbol(word).into_iter().collect()).collect();
    Findings { types, meanings, reasons, paired: true }
}
