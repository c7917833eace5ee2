//! Whether a spec reproduces the training targets that it was learned from as trees of `variables`,
//! and what its samples need where it names those variables in its own way.
//!
//! If the data numbers variables as they first appear, samples are renumbered in that way. With any
//! other names, samples keep the positions, and none repeats a training sentence.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::Pairs;
use super::variables::numbered;
use super::words::Meanings;
use crate::data::{Examples, Split, fingerprint, tokens};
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
pub(super) fn reproduced(
    spec: &str,
    examples: &Examples,
    split: Split,
    may_shuffle: bool,
) -> Option<(Vec<bool>, bool)> {
    let matches = matches(&Procedure::parse(spec, "the induced grammar").ok()?, examples, split)?;
    let count = |kind: Match| matches.iter().filter(|&&it| it == kind).count();
    let renamed = count(Match::Counted) + count(Match::Rising) + count(Match::Shuffled);
    let meaningful = count(Match::Rising) + if may_shuffle { 0 } else { count(Match::Shuffled) };
    let is_renamed = renamed > count(Match::Same)
        && (meaningful as f64) < FOLLOWING * renamed as f64
        && !words_name_numbers(examples);
    let is_reproduced = |it| it == Match::Same || is_renamed && it != Match::Different;
    Some((matches.into_iter().map(is_reproduced).collect(), is_renamed))
}

fn matches(procedure: &Procedure, examples: &Examples, split: Split) -> Option<Vec<Match>> {
    let judgements = procedure.judge(examples).ok()?;
    let compare = |(judgement, at): (&Judgement, usize)| match judgement.finding() {
        None => Match::Same,
        Some(finding) => (finding.expected.as_ref())
            .and_then(|derived| renaming(derived, examples.at(at).text(1), split))
            .unwrap_or(Match::Different),
    };
    Some(judgements.iter().zip(0..).map(compare).collect())
}

/// How some rows name their variables, where an induced grammar names them otherwise. A model that is
/// scored by exact match must not see one sentence with two targets.
pub(crate) enum Naming {
    /// From this number, as they first appear.
    Counted(usize, Split),
    /// In no way that is known. These are the fingerprints of the rows' sources.
    Unknown(FxHashSet<u64>),
}

impl Naming {
    pub(crate) fn of(procedure: &Procedure, examples: &Examples) -> Option<Self> {
        const SAMPLE: usize = 100;
        let [_, field] = examples.fields() else { return None };
        let (split, mut some) = (examples.split_of(field), examples.like());
        examples.sample(SAMPLE).for_each(|row| some.push_example(row));
        let matches = matches(procedure, &some, split)?;
        let count = |kind: Match| matches.iter().filter(|&&it| it == kind).count();
        (matches.len() - count(Match::Different) > 2 * count(Match::Same)).then_some(())?;
        // In all rows, since a number that is a constant must not be changed.
        let counts_from = |&first: &usize| {
            examples.iter().all(|row| counted(row.text(1), first, split) == row.text(1))
        };
        let sources = || examples.iter().map(|row| fingerprint(row.texts().take(1))).collect();
        let first = [0, 1].into_iter().find(counts_from);
        Some(first.map_or_else(|| Self::Unknown(sources()), |it| Self::Counted(it, split)))
    }

    /// Gives a sample the rows' names, and tells whether it may stand beside those rows.
    pub(crate) fn adapt(&self, texts: &mut [String]) -> bool {
        match (self, texts) {
            (&Self::Counted(first, split), [_, target]) => {
                *target = counted(target, first, split);
                true
            }
            (Self::Unknown(sources), [source, _]) => {
                !sources.contains(&fingerprint([source.as_str()].into_iter()))
            }
            _ => true,
        }
    }
}

/// The target with its variables numbered as they first appear.
fn counted(target: &str, first: usize, split: Split) -> String {
    let (mut names, mut out, mut copied) = (IndexSet::new(), String::new(), 0);
    for token in tokens(target, split) {
        if let Some((letters, _)) = numbered(token.text) {
            let number = first + names.insert_full(token.text).0;
            out.extend([&target[copied..token.start], letters, &number.to_string()]);
            copied = token.end();
        }
    }
    out + &target[copied..]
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
