//! Whether a spec gives back the training targets that it was learned from as trees of `variables`.

use rustc_hash::FxHashMap;

use super::pairs::Pairs;
use super::variables::numbered;
use super::words::Meanings;
use crate::data::{Examples, Split, tokens};
use crate::learn::thresholds::grammar::{FOLLOWING, NAMED_NUMBERS};
use crate::semantics::{Composition, Judgement, Procedure};

/// How a derived target stands to the row's own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Match {
    Same,
    /// The row numbers its variables from 0 or 1, as they first appear.
    Counted,
    /// Its numbers rise with the words, as positions that are counted in another way would.
    Rising,
    Shuffled,
    Different,
}

/// For each example, whether the spec gives its target, and then whether that is only up to the
/// names of variables. It never is if the names may mean something.
pub(super) fn given_back(
    spec: &str,
    examples: &Examples,
    split: Split,
    may_shuffle: bool,
) -> Option<(Vec<bool>, bool)> {
    let judgements = Procedure::parse(spec, "the induced grammar").ok()?.judge(examples).ok()?;
    let compare = |(judgement, at): (&Judgement, usize)| match judgement.finding() {
        None => Match::Same,
        Some(finding) => (finding.expected.as_ref())
            .and_then(|derived| renaming(derived, examples.at(at).text(1), split))
            .unwrap_or(Match::Different),
    };
    let matches = Vec::from_iter(judgements.iter().zip(0..).map(compare));
    let count = |kind: Match| matches.iter().filter(|&&it| it == kind).count();
    let renamed = count(Match::Counted) + count(Match::Rising) + count(Match::Shuffled);
    let meaningful = count(Match::Rising) + if may_shuffle { 0 } else { count(Match::Shuffled) };
    let is_renamed = renamed > count(Match::Same)
        && (meaningful as f64) < FOLLOWING * renamed as f64
        && !words_name_numbers(examples);
    let is_given = |it| it == Match::Same || is_renamed && it != Match::Different;
    Some((matches.into_iter().map(is_given).collect(), is_renamed))
}

/// `None` unless the two differ just by a one-to-one change of numbers.
fn renaming(derived: &str, given: &str, split: Split) -> Option<Match> {
    let (mut numbers, mut names) = (Vec::new(), [(); 2].map(|()| FxHashMap::default()));
    let mut given = tokens(given, split);
    for one in tokens(derived, split) {
        let texts = [one.text, given.next()?.text];
        match texts.map(numbered) {
            [Some(one), Some(other)] if one.0 == other.0 => {
                match [0, 1].map(|side| names[side].insert(texts[side], texts[1 - side])) {
                    [None, None] => numbers.push((one.1, other.1)),
                    known if known == [Some(texts[1]), Some(texts[0])] => {}
                    _ => return None,
                }
            }
            _ if texts[0] == texts[1] => {}
            _ => return None,
        }
    }
    let counts_from = |first| (first..).zip(&numbers).all(|(nth, it)| it.1 == nth);
    let is_counted = counts_from(0) || counts_from(1);
    numbers.sort_unstable();
    given.next().is_none().then_some(match numbers.is_sorted_by_key(|it| it.1) {
        _ if is_counted => Match::Counted,
        true => Match::Rising,
        false => Match::Shuffled,
    })
}

/// The 3 of `room(3) & lit(3)` is no variable if `three` says it.
fn words_name_numbers(examples: &Examples) -> bool {
    let pairs = Pairs::of(examples, &[]);
    let rows = Vec::from_iter(pairs.distinct.iter().filter(|row| !row.is_long()));
    let meanings = Meanings::learn(&pairs, &rows);
    let is_number =
        |&word: &u32| meanings.of(word).is_some_and(|it| numbered(pairs.text(it)).is_some());
    rows.iter().filter(|row| row.source.iter().any(is_number)).count() * NAMED_NUMBERS > rows.len()
}
