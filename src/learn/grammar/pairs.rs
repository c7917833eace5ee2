//! The training pairs as numbered tokens, each distinct pair once.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::multiwords;
use super::pattern::{Pattern, Token};
use super::variables::{self, Coding, Mark, Variables};
use crate::data::{Corpus, Examples, Split, Vocabulary, lower_first};

/// What a target token does to the nesting of a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Opens,
    Closes,
    Separates,
    Plain,
    /// It opens a node of a list of conjuncts. Where there are such, nothing else is a constituent.
    OpensPhrase,
    /// It belongs to the node that is so many nodes further out.
    Mentions(usize),
    OpensNode,
    ClosesNode,
}

impl Role {
    /// What it adds to the depth.
    pub(super) fn step(self) -> i32 {
        match self {
            Self::Opens | Self::OpensPhrase | Self::OpensNode => 1,
            Self::Closes | Self::ClosesNode => -1,
            _ => 0,
        }
    }

    pub(super) fn of_each(vocabulary: &Vocabulary) -> Vec<Self> {
        let role = |token| match vocabulary.text(token) {
            "(" | "[" | "{" => Self::Opens,
            ")" | "]" | "}" => Self::Closes,
            "," | ";" => Self::Separates,
            _ => Self::Plain,
        };
        (0..vocabulary.len() as Token).map(role).collect()
    }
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
    pub(super) pair_of: Vec<usize>,
    /// How the targets were recoded, if they were.
    pub(super) variables: Option<Variables>,
}

impl Pairs {
    /// The examples have two texts each. The first coding that suits them is used.
    pub(super) fn of(examples: &Examples, codings: &[Coding]) -> Self {
        let splits = [0, 1].map(|side| examples.split_of(&examples.fields()[side]));
        let mut vocabulary = Vocabulary::default();
        let cut = Corpus::of(examples, &[(0, splits[0]), (1, splits[1])], &mut vocabulary);
        let pair =
            |row| Pattern { source: cut.text(row, 0).into(), target: cut.text(row, 1).into() };
        let mut rows = Vec::from_iter((0..cut.len()).map(pair));
        let has_capitals = fold_capitals(&mut rows, &vocabulary);
        let mut variables =
            codings.iter().find_map(|&it| variables::recode(&mut rows, &mut vocabulary, it));
        let mut pairs = IndexSet::<_, FxBuildHasher>::default();
        let pair_of = rows.into_iter().map(|row| pairs.insert_full(row).0).collect();
        let mut pairs: Vec<Pattern> = pairs.into_iter().collect();
        multiwords::join(&mut pairs, &mut vocabulary, splits);
        if let Some(Variables { numbered, .. }) = &mut variables {
            // A multiword has the position of its first word.
            let first = |token| vocabulary.find(vocabulary.text(token).split(' ').next()?);
            let is_numbered =
                |&token: &Token| first(token).is_some_and(|it| numbered.contains(&it));
            *numbered = (0..vocabulary.len() as Token).filter(is_numbered).collect();
        }
        let mut roles = Role::of_each(&vocabulary);
        if let Some(sign) = vocabulary.find("=").filter(|&it| names_arguments(it, &pairs, &roles)) {
            roles[sign as usize] = Role::Separates;
        }
        for (&token, mark) in variables.iter().flat_map(|it| &it.marks) {
            roles[token as usize] = match *mark {
                Mark::Open { is_phrase: true, .. } => Role::OpensPhrase,
                Mark::Open { .. } => Role::OpensNode,
                Mark::Close => Role::ClosesNode,
                Mark::Mention(up) => Role::Mentions(up),
                Mark::End(_) => Role::Mentions(0),
            };
        }
        Self { vocabulary, roles, splits, has_capitals, distinct: pairs, pair_of, variables }
    }

    pub(super) fn of_example(&self, at: usize) -> &Pattern {
        &self.distinct[self.pair_of[at]]
    }

    pub(super) fn text(&self, token: Token) -> &str {
        self.vocabulary.text(token)
    }
}

/// Whether most targets have the sign once for each argument, as `f(a = b, c = d)` has. An argument's
/// name belongs to the term around it: a rule that took it along would stand wherever any name may.
fn names_arguments(sign: Token, rows: &[Pattern], roles: &[Role]) -> bool {
    let starts = |token: &&Token| matches!(roles[**token as usize], Role::Opens | Role::Separates);
    let names_all = |Pattern { target, .. }: &&Pattern| {
        let signs = target.iter().filter(|&&it| it == sign).count();
        signs > 1 && signs == target.iter().filter(starts).count()
    };
    rows.iter().filter(names_all).count() * 2 > rows.len()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(rows: &[(&str, &str)]) -> (Vec<String>, bool) {
        let pairs = Pairs::of(&Examples::from_pairs(rows.iter().copied()), &[]);
        (pairs.distinct.iter().map(|it| pairs.show(it)).collect(), pairs.has_capitals)
    }

    #[test]
    fn a_repeated_pair_counts_once_however_it_is_spaced() {
        let (pairs, has_capitals) =
            shown(&[("go on", "f(a)"), ("go  on", "f ( a )"), ("go on", "g")]);
        assert_eq!(pairs, ["go on => f ( a )", "go on => g"]);
        assert!(!has_capitals);
    }

    #[test]
    fn a_capital_goes_unless_the_word_has_it_inside_a_sentence_or_in_the_target() {
        let (pairs, has_capitals) = shown(&[
            ("The cat", "x"),
            ("Bill saw the bill", "y"),
            ("Rose saw Bill", "Rose"),
            ("The rose", "z"),
        ]);
        assert_eq!(
            pairs,
            ["the cat => x", "Bill saw the bill => y", "Rose saw Bill => Rose", "the rose => z"]
        );
        assert!(has_capitals);
    }
}
