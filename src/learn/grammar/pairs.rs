//! The training pairs as numbered tokens, each distinct pair once.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::compounds;
use super::pattern::{Pattern, Token};
use crate::data::{Corpus, Examples, Split, Vocabulary, lower_first};

/// What a target token does to the nesting of a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Opens,
    Closes,
    Separates,
    Plain,
}

pub(super) struct Pairs {
    pub(super) vocabulary: Vocabulary,
    /// The role of each token of the vocabulary.
    pub(super) roles: Vec<Role>,
    pub(super) splits: [Split; 2],
    /// Whether sentences start with a capital.
    pub(super) has_capitals: bool,
    /// A pair that is repeated is no more evidence for a rule than one that is not.
    pub(super) distinct: Vec<Pattern>,
    /// For each example, its place in `distinct`.
    pair_of: Vec<usize>,
}

impl Pairs {
    /// The examples have two texts each.
    pub(super) fn of(examples: &Examples) -> Self {
        let splits = [0, 1].map(|side| examples.split_of(&examples.fields()[side]));
        let mut vocabulary = Vocabulary::default();
        let cut = Corpus::of(examples, &[(0, splits[0]), (1, splits[1])], &mut vocabulary);
        let pair =
            |row| Pattern { source: cut.text(row, 0).into(), target: cut.text(row, 1).into() };
        let mut rows = Vec::from_iter((0..cut.len()).map(pair));
        let has_capitals = fold_capitals(&mut rows, &vocabulary);
        let mut pairs = IndexSet::<_, FxBuildHasher>::default();
        let pair_of = rows.into_iter().map(|row| pairs.insert_full(row).0).collect();
        let mut pairs: Vec<Pattern> = pairs.into_iter().collect();
        compounds::join(&mut pairs, &mut vocabulary, splits);
        let role = |token| match vocabulary.text(token) {
            "(" | "[" | "{" => Role::Opens,
            ")" | "]" | "}" => Role::Closes,
            "," | ";" => Role::Separates,
            _ => Role::Plain,
        };
        let roles = (0..vocabulary.len() as Token).map(role).collect();
        Self { vocabulary, roles, splits, has_capitals, distinct: pairs, pair_of }
    }

    pub(super) fn of_example(&self, at: usize) -> &Pattern {
        &self.distinct[self.pair_of[at]]
    }

    pub(super) fn text(&self, token: Token) -> &str {
        self.vocabulary.text(token)
    }
}

/// A first word owes its capital to the sentence if, further in, it is only seen without one.
/// Gives whether more sentences have such a capital than start with a small letter.
fn fold_capitals(rows: &mut [Pattern], vocabulary: &Vocabulary) -> bool {
    let (mut folded, mut small) = (0, 0);
    let inner: FxHashSet<Token> =
        rows.iter().flat_map(|row| row.source.iter().skip(1).copied()).collect();
    for Pattern { source, target } in rows {
        let is_small = |first: &Token| vocabulary.text(*first).starts_with(char::is_lowercase);
        small += usize::from(source.len() > 1 && source.first().is_some_and(is_small));
        let first = source.first_mut().filter(|it| !inner.contains(it) && !target.contains(it));
        if let Some(first) = first {
            let lowered = lower_first(vocabulary.text(*first)).and_then(|it| vocabulary.find(&it));
            let lowered = lowered.filter(|lowered| inner.contains(lowered));
            folded += usize::from(lowered.is_some());
            *first = lowered.unwrap_or(*first);
        }
    }
    folded > small
}
