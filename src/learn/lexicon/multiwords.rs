//! Runs of tokens that act as one word, such as `new york`.
//!
//! A run is one word if the target copies it, or if its parts never occur apart.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bitext::{Bitext, Side, Unit};
use super::copies::copied_multiwords;
use crate::data::{Examples, Split, TokenKind, composed, tokens, word_breaks};
use crate::learn::thresholds::lexicon::{INSEPARABLE_USES, LONGEST_MULTIWORD};

/// Multiwords, each with a row that holds it.
pub(super) type Multiwords = IndexMap<Vec<Unit>, usize>;

/// Makes one unit of each multiword that is copied to the target, or whose words never part.
pub(super) fn merge_multiwords(corpus: &mut Bitext, examples: &Examples) {
    let ((mut in_source, mut in_target), [of_source, of_target]) = rayon::join(
        || copied_multiwords(corpus),
        || [&corpus.source, &corpus.target].map(inseparable),
    );
    add_joined_names(corpus, &mut in_source);
    add_dictionary_words(corpus, examples, &mut in_source);
    of_source.iter().for_each(|(units, &row)| record(&mut in_source, units, row));
    of_target.iter().for_each(|(units, &row)| record(&mut in_target, units, row));
    merge_in_source(corpus, &in_source, examples);
    merge(&mut corpus.target, &in_target, |row| {
        examples.at(corpus.origins[row]).texts().rev().collect()
    });
}

pub(super) fn merge_in_source(corpus: &mut Bitext, multiwords: &Multiwords, examples: &Examples) {
    merge(&mut corpus.source, multiwords, |row| examples.at(corpus.origins[row]).texts().collect());
}

pub(super) fn record(multiwords: &mut Multiwords, units: &[Unit], row: usize) {
    if !multiwords.contains_key(units) {
        multiwords.insert(units.to_vec(), row);
    }
}

/// Source multiwords that the target joins into one token: `st. paul` for `st_paul`.
fn add_joined_names(corpus: &Bitext, multiwords: &mut Multiwords) {
    let Bitext { source, target, .. } = corpus;
    let lower: Vec<String> =
        source.all_units().map(|unit| source.text(unit).to_lowercase()).collect();
    let known: FxHashSet<&str> = lower.iter().map(String::as_str).collect();
    let parts_of = |unit: Unit| {
        let parts: Vec<String> = target.text(unit).split('_').map(str::to_lowercase).collect();
        (parts.len() > 1 && parts.iter().all(|part| known.contains(part.as_str()))).then_some(parts)
    };
    let parts: Vec<Option<Vec<String>>> = target.all_units().map(parts_of).collect();
    if parts.iter().all(Option::is_none) {
        return;
    }
    for (row, (sentence, meaning)) in source.rows().zip(target.rows()).enumerate() {
        let words: Vec<usize> =
            (0..sentence.len()).filter(|&at| source.is_word(sentence[at])).collect();
        for parts in meaning.iter().filter_map(|&unit| parts[unit as usize].as_ref()) {
            let spells =
                |run: &&[usize]| run.iter().map(|&at| &lower[sentence[at] as usize]).eq(parts);
            if let Some(run) = words.windows(parts.len()).find(spells) {
                record(multiwords, &sentence[run[0]..=run[run.len() - 1]], row);
            }
        }
    }
}

/// In a script without spaces, a token is a letter.
pub(super) fn add_dictionary_words(
    corpus: &Bitext,
    examples: &Examples,
    multiwords: &mut Multiwords,
) {
    let source = &corpus.source;
    for (row, &origin) in
        corpus.origins.iter().enumerate().filter(|_| source.split == Split::Unspaced)
    {
        let text = examples.at(origin).text(0);
        for word in word_breaks(text).windows(2).map(|at| &text[at[0]..at[1]]) {
            let units = tokens(word, source.split).map(|token| source.find(&composed(token.text)));
            let units = units.collect::<Option<Vec<Unit>>>().filter(|it| it.len() > 1);
            units.inspect(|units| record(multiwords, units, row));
        }
    }
}

/// Words that were seen more than once, and never without each other.
fn inseparable(side: &Side) -> Multiwords {
    #[derive(Clone, Copy, Default)]
    struct Use {
        count: usize,
        first_row: usize,
        /// The unit that has followed it every time.
        next: Option<Unit>,
    }
    let mut uses = vec![Use::default(); side.size()];
    for (row, units) in side.rows().enumerate() {
        for (at, &unit) in units.iter().enumerate() {
            let (seen, next) = (&mut uses[unit as usize], units.get(at + 1).copied());
            if seen.count == 0 {
                (seen.first_row, seen.next) = (row, next);
            } else if seen.next != next {
                seen.next = None;
            }
            seen.count += 1;
        }
    }
    let bound_next = |&unit: &Unit| {
        let Use { count, next, .. } = uses[unit as usize];
        next.filter(|&next| {
            count >= INSEPARABLE_USES
                && uses[next as usize].count == count
                && side.is_word(unit)
                && side.is_word(next)
        })
    };
    let followers: FxHashSet<Unit> =
        side.all_units().filter_map(|unit| bound_next(&unit)).collect();
    let mut multiwords = Multiwords::new();
    for first in
        side.all_units().filter(|unit| bound_next(unit).is_some() && !followers.contains(unit))
    {
        let chain: Vec<Unit> =
            std::iter::successors(Some(first), bound_next).take(LONGEST_MULTIWORD + 1).collect();
        if chain.len() <= LONGEST_MULTIWORD {
            record(&mut multiwords, &chain, uses[first as usize].first_row);
        }
    }
    multiwords
}

fn merge<'a>(side: &mut Side, multiwords: &Multiwords, texts_of: impl Fn(usize) -> Vec<&'a str>) {
    let mut units: FxHashMap<&[Unit], Unit> = FxHashMap::default();
    let mut longest_from = vec![0; side.size()];
    for (multiword, &row) in multiwords {
        if let Some(text) =
            texts_of(row).into_iter().find_map(|text| spelling(side, multiword, text))
        {
            units.insert(multiword, side.intern(&text, TokenKind::Word));
            let longest = &mut longest_from[multiword[0] as usize];
            *longest = multiword.len().max(*longest);
        }
    }
    if !units.is_empty() {
        side.merge(|rest| {
            let mut lengths = (2..rest.len().min(longest_from[rest[0] as usize]) + 1).rev();
            lengths.find_map(|length| Some((length, *units.get(&rest[..length])?)))
        });
    }
}

/// The multiword with spaces where `text` has them.
fn spelling(side: &Side, multiword: &[Unit], text: &str) -> Option<String> {
    let cut: Vec<_> = tokens(text, side.split).collect();
    let same = |a: &str, b: &str| a == b || composed(a).to_lowercase() == b.to_lowercase();
    // The multiword's units may be multiwords themselves.
    let parts: Vec<_> =
        multiword.iter().flat_map(|&unit| tokens(side.text(unit), side.split)).collect();
    let run = cut
        .windows(parts.len().max(1))
        .find(|run| run.iter().zip(&parts).all(|(a, b)| same(a.text, b.text)))?;
    let mut spelled = parts.first()?.text.to_owned();
    for (pair, token) in run.windows(2).zip(&parts[1..]) {
        spelled.extend((pair[0].end() < pair[1].start).then_some(' '));
        spelled.push_str(token.text);
    }
    Some(spelled)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::lexicon::fixtures::examples;

    fn sources(rows: &[&str]) -> Vec<String> {
        let examples = examples(rows);
        let mut corpus = Bitext::of_all(&examples);
        merge_multiwords(&mut corpus, &examples);
        corpus.source.rows().map(|row| corpus.source.spelled(row, "|")).collect()
    }

    #[test]
    fn a_copied_run_is_one_word_however_the_target_joins_it() {
        let rows = ["to new york => go(new york)", "to st. paul => go(st_paul)", "a new town => X"];
        assert_eq!(sources(&rows), ["to|new york", "to|st. paul", "a|new|town"]);
    }

    #[test]
    fn words_that_never_part_are_one_unless_seen_once() {
        let rows = ["hong kong now => X", "see hong kong => Y", "only once => Z"];
        assert_eq!(sources(&rows), ["hong kong|now", "see|hong kong", "only|once"]);
    }

    #[test]
    fn runs_that_recombine_are_taken_apart_unless_most_are_names() {
        let runs = ["red cube", "red ball", "blue cube", "blue ball", "a b", "c d", "e f", "g h"];
        let rows = runs.map(|run| format!("{run} => lift({run})"));
        let rows = rows.each_ref().map(String::as_str);
        assert_eq!(sources(&rows[..7])[0], "red|cube");
        assert_eq!(sources(&rows[..7])[6], "e f");
        assert_eq!(sources(&rows)[0], "red cube");
    }
}
