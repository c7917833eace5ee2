//! The derivations of the training rows.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::forest::{self, Derivation, Item, NEW_WORD};
use super::super::limits::Budget;
use super::super::read;
use super::language::Language;
use super::odometer::Odometer;
use super::tree::{Label, Tree};
use crate::data::tree::MAX_BYTES;
use crate::data::{Example, Examples, composed, fingerprint, tokens};

/// About this many distinct rows are parsed, evenly spread.
const ROWS: usize = 30_000;
/// So is any other row with a token that the rows before it showed less often than this.
const SIGHTINGS: usize = 5;
/// This many derivations of an ambiguous source are compared with its target.
const DERIVATIONS: usize = 64;

/// The number of rows that were read, and each that has a derivation, by its index.
pub(super) fn parse(language: &Language, examples: &Examples) -> (usize, Vec<(usize, Tree)>) {
    let rows = choose(language, examples);
    let trees = rows.par_iter().filter_map(|&row| Some((row, derive(language, examples.at(row))?)));
    (rows.len(), trees.collect())
}

fn choose(language: &Language, examples: &Examples) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let mut rows: Vec<usize> = (0..examples.len()).collect();
    rows.retain(|&row| seen.insert(fingerprint(examples.at(row).texts())));
    let stride = rows.len().div_ceil(ROWS);
    if stride < 2 {
        return rows;
    }
    let mut sightings = FxHashMap::<&str, usize>::default();
    let is_needed = |&(nth, row): &(usize, usize)| {
        let words = tokens(examples.at(row).text(0), language.grammar.fields[0].1);
        words.fold(nth % stride == 0, |is_needed, word| {
            let count = sightings.entry(word.text).or_default();
            *count += 1;
            is_needed || *count <= SIGHTINGS
        })
    };
    rows.into_iter().enumerate().filter(is_needed).map(|(_, row)| row).collect()
}

/// The source's only derivation, or one that gives the target. Even under a wrong target, the only
/// derivation shows how sentences are made.
fn derive(language: &Language, example: Example<'_>) -> Option<Tree> {
    let (grammar, dictionary) = (&language.grammar, language.grammar.dictionary());
    let source = composed(Some(example.text(0)).filter(|text| text.len() <= MAX_BYTES)?);
    let (sentence, _) = read(dictionary, &source).ok()?;
    if sentence.tokens.contains(&NEW_WORD) {
        return None;
    }
    let items = forest::parse(grammar, dictionary, &sentence, &mut Budget::for_one_row()).ok()?;
    let root = forest::root(grammar, &sentence, &items)?;
    let mut odometer = Odometer::default();
    let first = unpack(language, &items, root, &mut odometer)?;
    if !odometer.advance() {
        return Some(first);
    }
    let (mut odometer, target) = (Odometer::default(), example.texts().nth(1));
    for _ in 0..DERIVATIONS {
        let tree = unpack(language, &items, root, &mut odometer)?;
        let meaning = tree.meaning(language, &mut |options| odometer.pick(options));
        let is_right = meaning.is_ok_and(|meaning| match (meaning.target(), target) {
            (Some(derived), Some(target)) => {
                grammar.as_premise(&language.lexicon).is_same(derived, target)
            }
            (_, target) => target.is_none(),
        });
        if is_right {
            return Some(tree);
        }
        if !odometer.advance() {
            break;
        }
    }
    None
}

fn unpack(
    language: &Language,
    items: &[Item],
    root: usize,
    choices: &mut Odometer,
) -> Option<Tree> {
    let (mut tree, mut pending) = (Tree::default(), vec![(None, root)]);
    while let Some((place, item)) = pending.pop() {
        let derivations = &items[item].derivations;
        let (label, children) = match &derivations[choices.pick(derivations.len())] {
            Derivation::Word(entry) => (Label::Word(*entry), &[][..]),
            Derivation::Rule(rule, children) => (Label::Rule(*rule), &children[..]),
            Derivation::NewWord => return None,
        };
        let node = tree.add(language, place, label).ok()?;
        pending
            .extend(children.iter().enumerate().map(|(hole, &child)| (Some((node, hole)), child)));
    }
    Some(tree)
}
