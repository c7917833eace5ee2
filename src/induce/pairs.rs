//! The default recipe for examples that have targets.

use rustc_hash::FxHashSet;

use super::cluster::{Clustering, cluster};
use super::corpus::{Corpus, Unit};
use super::findings::{Findings, FoundType, Reason};
use super::meanings::find_meanings;
use super::phrases::merge_phrases;
use super::profile::{Member, Profile, profile_senses};
use super::senses::Kinds;
use super::uses::find_uses;
use crate::example::Examples;

pub(super) fn learn(corpus: &mut Corpus, examples: &Examples) -> Findings {
    corpus.source.fold_sentence_capitals();
    corpus.target.fold_sentence_capitals();
    merge_phrases(corpus, examples);
    let meanings = find_meanings(corpus);
    let uses = find_uses(corpus, &meanings);
    let kinds = Kinds::of(&uses);
    let Clustering { types, doubtful } = cluster(profile_senses(&uses, &meanings, &kinds));

    let found = |profile: &Profile| {
        let mut members: Vec<&Member> = profile.members.iter().collect();
        members.sort_by_key(|member| std::cmp::Reverse(member.uses));
        FoundType {
            words: members.iter().map(|member| member.word).collect(),
            after: kinds.markers(profile.kind),
        }
    };
    let (mut types, lone): (Vec<FoundType>, Vec<FoundType>) =
        types.iter().map(found).partition(|found| found.words.len() > 1);
    let doubtful: Vec<FoundType> = doubtful.iter().map(found).collect();
    let reasons = doubtful.iter().map(|found| (found.words[0], Reason::FitsSeveralTypes)).collect();

    // A sense that no head marks would otherwise swallow the other senses of its meaning.
    let symbol = |word: Unit| meanings[word as usize].map(|meaning| meaning.symbol);
    let unmarked =
        types.iter().filter(|found| found.after.is_empty()).flat_map(|found| &found.words);
    let unmarked: FxHashSet<Option<Unit>> = unmarked.map(|&word| symbol(word)).collect();
    let is_other_sense =
        |found: &FoundType| !found.after.is_empty() && unmarked.contains(&symbol(found.words[0]));
    types.extend(lone.into_iter().chain(doubtful).filter(is_other_sense));

    let meanings =
        corpus.source.all_units().map(|word| symbol(word).into_iter().collect()).collect();
    Findings { types, meanings, reasons, paired: true }
}
