//! The recipe for examples with a picture's codes: words in all texts, and meanings in the codes.
//!
//! A less common synonym, such as `crimson`, shares the codes of the usual word. The kernel then
//! refuses to move those codes in the rows that hold it. If both are common, neither claims any.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::claims::{Claim, Correlations, Series};
use super::findings::{Learned, Reason};
use crate::data::{
    CODES, Examples, FIXED, Split, TokenKind, Vocabulary, code_areas, composed, tokens,
};
use crate::learn::thresholds::lexicon::{
    CONTEXT_OVERLAP, LEAST_PICTURES, MOST_WORDS, ORDER_RATIO, ORDER_SLACK,
};
use crate::lexicon::{Entries, Field, WordType};

/// The neighbour of a word that starts or ends its text.
const END: u32 = u32::MAX;

/// Where a word was seen: in which text, whether before or after, and beside which token.
type Contexts = BTreeMap<(usize, bool, u32), f64>;

#[derive(Default)]
struct Word {
    id: u32,
    /// In lower case, if it was ever seen so.
    spelling: String,
    shares: Series,
    contexts: Contexts,
}

/// `at` is the position of the codes among an example's texts.
pub(super) fn learn(examples: &Examples, at: usize) -> Learned {
    let mut pictures: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (row, example) in examples.iter().enumerate() {
        pictures.entry(example.text(at)).or_default().push(row);
    }
    let (codes, areas) = read_codes(pictures.keys().copied());
    let mut words = read_words(examples, at, pictures.values());
    words.sort_by_key(|word| std::cmp::Reverse(word.shares.0.len()));
    let common = words.partition_point(|word| word.shares.0.len() >= LEAST_PICTURES);
    let shares =
        words[..common.min(MOST_WORDS)].iter_mut().map(|it| std::mem::take(&mut it.shares));
    let correlations = Correlations::new(pictures.len(), shares.collect(), areas);
    let claims = correlations.claims(|code| codes.text(code as u32).starts_with(FIXED));

    let mut types: Vec<Vec<&Claim>> = Vec::new();
    for claim in &claims {
        let fits = |peer: &&Claim| words[claim.word].is_like(&words[peer.word]);
        match types.iter_mut().find(|peers| peers.iter().all(fits)) {
            Some(peers) => peers.push(claim),
            None => types.push(vec![claim]),
        }
    }
    types.retain(|peers| peers.len() > 1);

    let mut entries = Entries { meanings_in: Some(CODES.to_owned()), ..Entries::default() };
    entries
        .settings
        .fields
        .push((CODES.to_owned(), Field { split: Some(Split::Words), ..Field::default() }));
    let spelled = |claim: &Claim| {
        Vec::from_iter(claim.codes.iter().map(|&code| codes.text(code as u32).to_owned()))
    };
    for peers in &types {
        let members = Vec::from_iter(peers.iter().map(|claim| words[claim.word].spelling.clone()));
        entries
            .meanings
            .extend(members.iter().cloned().zip(peers.iter().map(|claim| spelled(claim))));
        entries.types.push(WordType {
            name: format!("like_{}", members[0]),
            words: members,
            after: Vec::new(),
        });
    }
    let mut left_alone = Vec::new();
    for (nth, word) in words.iter().enumerate() {
        if entries.meanings.contains_key(&word.spelling) {
            continue;
        }
        // The kernel must know of a synonym, which would be left behind when its codes move.
        let is_shared = |claim: &&Claim| {
            nth < common.min(MOST_WORDS)
                && correlations.shares(nth, claim)
                && word.is_like(&words[claim.word])
        };
        let meant = claims.iter().filter(|claim| claim.word == nth || is_shared(claim));
        let meanings = Vec::from_iter(meant.flat_map(spelled));
        let reason = if meanings.is_empty() { Reason::NoCodes } else { Reason::NoPeer };
        left_alone.push((word.spelling.clone(), reason));
        if !meanings.is_empty() {
            entries.fixed.push(word.spelling.clone());
            entries.meanings.insert(word.spelling.clone(), meanings);
        }
    }
    Learned { entries, left_alone, ..Learned::default() }
}

/// The codes, and the area of each in each picture.
fn read_codes<'a>(pictures: impl Iterator<Item = &'a str>) -> (Vocabulary, Vec<Series>) {
    let (mut codes, mut areas) = (Vocabulary::default(), Vec::<Series>::new());
    for (picture, text) in (0..).zip(pictures) {
        for (code, area) in code_areas(text) {
            let code = codes.intern(code) as usize;
            areas.resize_with(codes.len(), Series::default);
            add(&mut areas[code], picture, area);
        }
    }
    (codes, areas)
}

fn read_words<'a>(
    examples: &Examples,
    codes_at: usize,
    pictures: impl Iterator<Item = &'a Vec<usize>>,
) -> Vec<Word> {
    let fields = examples.fields().iter().enumerate().filter(|&(at, _)| at != codes_at);
    let splits = Vec::from_iter(fields.map(|(at, field)| (at, examples.split_of(field))));
    let (mut known, mut words) = (Vocabulary::default(), FxHashMap::<u32, Word>::default());
    for (picture, rows) in (0..).zip(pictures) {
        for &row in rows {
            let mut said = Vec::new();
            for &(at, split) in &splits {
                let cut = Vec::from_iter(tokens(examples.at(row).text(at), split));
                let ids = Vec::from_iter(
                    cut.iter().map(|it| known.intern(&composed(it.text).to_lowercase())),
                );
                for (nth, token) in
                    cut.iter().enumerate().filter(|(_, it)| it.kind == TokenKind::Word)
                {
                    let (id, word) = (ids[nth], words.entry(ids[nth]).or_default());
                    if word.spelling.is_empty()
                        || word.spelling != token.text && token.text == known.text(id)
                    {
                        (word.id, word.spelling) = (id, token.text.to_owned());
                    }
                    for (is_after, beside) in [(false, nth.wrapping_sub(1)), (true, nth + 1)] {
                        let beside = ids.get(beside).copied().unwrap_or(END);
                        *word.contexts.entry((at, is_after, beside)).or_default() += 1.0;
                    }
                    said.push(id);
                }
            }
            said.sort_unstable();
            said.dedup();
            for id in said {
                add(&mut words.entry(id).or_default().shares, picture, 1.0 / rows.len() as f32);
            }
        }
    }
    let mut words = Vec::from_iter(words.into_values());
    words.sort_by_key(|word| word.id);
    words
}

fn add(series: &mut Series, picture: u32, value: f32) {
    match series.0.last_mut() {
        Some((last, sum)) if *last == picture => *sum += value,
        _ => series.0.push((picture, value)),
    }
}

impl Word {
    /// Whether the two have the same neighbours, and no fixed order as `red` and `metal` have.
    fn is_like(&self, other: &Self) -> bool {
        let [mine, theirs] = [self, other].map(|word| word.contexts.values().sum::<f64>());
        let both =
            |(context, count): (_, &f64)| Some((count * other.contexts.get(context)?).sqrt());
        let common = self.contexts.iter().filter_map(both).sum::<f64>() / (mine * theirs).sqrt();
        let [before, after] = [false, true].map(|side| {
            let beside = self.contexts.iter().filter(|(it, _)| (it.1, it.2) == (side, other.id));
            beside.map(|(_, count)| count).sum::<f64>()
        });
        let is_ordered = before.max(after) > ORDER_RATIO * before.min(after) + ORDER_SLACK;
        common >= CONTEXT_OVERLAP && !is_ordered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `red` is like `big`, where it stands so many times before that and so many after.
    fn are_alike(with_big: &str, before: usize, after: usize) -> bool {
        let questions = [
            ("a red cube", 20),
            (with_big, 20),
            ("a red big cube", before),
            ("a big red cube", after),
        ];
        let rows = questions.into_iter().flat_map(|(question, times)| vec![(question, ""); times]);
        let examples = Examples::from_pairs(rows);
        let words = read_words(&examples, 1, [Vec::from_iter(0..examples.len())].iter());
        let word = |text| words.iter().find(|word| word.spelling == text).unwrap();
        word("red").is_like(word("big"))
    }

    #[test]
    fn words_are_alike_if_their_contexts_are() {
        assert!(are_alike("a big cube", 0, 0));
        assert!(!are_alike("is it big ?", 0, 0));
    }

    #[test]
    fn words_that_keep_an_order_are_unlike() {
        assert!(!are_alike("a big cube", 0, 8));
        assert!(are_alike("a big cube", 0, 1) && are_alike("a big cube", 3, 8));
    }
}
