//! Multiwords: words and meanings of several tokens, such as `abu dhabi`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{Pattern, Token};
use crate::data::{Split, Vocabulary, would_fuse};
use crate::learn::thresholds::grammar::{MULTIWORD_SHARE, RARE};

/// Makes one token of each run of words that are not seen apart.
pub(super) fn join(pairs: &mut [Pattern], vocabulary: &mut Vocabulary, splits: [Split; 2]) {
    let is_word: Vec<bool> = (0..vocabulary.len() as Token)
        .map(|token| vocabulary.text(token).starts_with(char::is_alphanumeric))
        .collect();
    let short = || pairs.iter().filter(|pair| !pair.is_long());
    let word_counts = counts(short().map(|pair| &pair.source[..]), is_word.len());
    let token_counts = counts(short().map(|pair| &pair.target[..]), is_word.len());
    // Rare tokens meet by chance, unless there is just one rare word to account for them.
    let has_one_rare_word = |pair: &Pattern| {
        pair.source.iter().filter(|&&word| word_counts[word as usize] <= RARE).count() == 1
    };
    let words = collocations(short().map(|it| (&it.source[..], false)), &word_counts, &is_word);
    let meanings = collocations(
        short().map(|it| (&it.target[..], has_one_rare_word(it))),
        &token_counts,
        &is_word,
    );
    for pair in pairs {
        for (text, collocations, split) in
            [(&mut pair.source, &words, splits[0]), (&mut pair.target, &meanings, splits[1])]
        {
            if !collocations.is_empty() {
                let runs = text.chunk_by(|&a, &b| collocations.contains(&[a, b]));
                *text = runs.map(|run| multiword(run, vocabulary, split)).collect();
            }
        }
    }
}

fn counts<'a>(texts: impl Iterator<Item = &'a [Token]>, size: usize) -> Vec<usize> {
    let mut counts = vec![0; size];
    texts.flatten().for_each(|&token| counts[token as usize] += 1);
    counts
}

/// The neighbours that belong together. With each text comes whether its rare tokens may.
fn collocations<'a>(
    texts: impl Iterator<Item = (&'a [Token], bool)>,
    counts: &[usize],
    is_word: &[bool],
) -> FxHashSet<[Token; 2]> {
    let count = |token: Token| counts[token as usize];
    let mut together = FxHashMap::<[Token; 2], usize>::default();
    for (text, rare_too) in texts {
        for (&a, &b) in text.iter().zip(text.iter().skip(1)) {
            if a != b && is_word[a as usize] && is_word[b as usize] && (rare_too || count(a) > RARE)
            {
                *together.entry([a, b]).or_default() += 1;
            }
        }
    }
    let is_bound = |&([a, b], both): &([Token; 2], usize)| {
        both as f64 >= MULTIWORD_SHARE * count(a).max(count(b)) as f64
    };
    together.into_iter().filter(is_bound).map(|(pair, _)| pair).collect()
}

fn multiword(run: &[Token], vocabulary: &mut Vocabulary, split: Split) -> Token {
    if let [only] = *run {
        return only;
    }
    let texts: Vec<&str> = run.iter().map(|&token| vocabulary.text(token)).collect();
    let needs_spaces = texts.windows(2).any(|pair| would_fuse(pair[0], pair[1], split));
    let text = texts.join(if needs_spaces { " " } else { "" });
    vocabulary.intern(&text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::fixtures::with_each;
    use crate::learn::grammar::pairs::Pairs;

    fn joined(rows: &[String]) -> Pairs {
        let mut pairs = Pairs::tiny(rows);
        join(&mut pairs.distinct, &mut pairs.vocabulary, pairs.splits);
        pairs
    }

    #[test]
    fn words_that_are_never_apart_become_one() {
        let pairs = joined(&with_each(
            "to from in near",
            &["@ abu dhabi => @", "@ new york => @", "@ new delhi => @"],
        ));
        assert_eq!(pairs.distinct[0].source, [pairs.token("to"), pairs.token("abu dhabi")]);
        assert_eq!(pairs.vocabulary.find("new york"), None);
    }

    #[test]
    fn one_wrong_row_does_not_part_them() {
        let mut rows = with_each("a b c d e f g h i j", &["@ abu dhabi => @"]);
        rows.push("a abu => A".to_owned());
        assert!(joined(&rows).vocabulary.find("abu dhabi").is_some());
    }

    #[test]
    fn rare_tokens_are_joined_only_as_the_meaning_of_one_rare_word() {
        let pairs = joined(&["spin => TURN ABOUT", "hop away => JUMP OFF"].map(str::to_owned));
        let is_token = |text| pairs.vocabulary.find(text).is_some();
        assert_eq!(["TURN ABOUT", "JUMP OFF", "hop away"].map(is_token), [true, false, false]);
    }
}
