//! Tiny corpora for the tests of each step.
//!
//! A row is written `walk twice => WALK WALK`, with spaces between all tokens, and `$0` is a variable.
//! A word means its upper case.

use super::model::Model;
use super::pairs::{Pairs, Role};
use super::pattern::{Pattern, Token, number_of, variable};
use super::rules::UntypedRules;
use super::words::Meanings;
use crate::data::{Split, Vocabulary};

/// The rows, once with each word in place of `@`.
pub(super) fn with_each(words: &str, rows: &[&str]) -> Vec<String> {
    let fill = |row: &str, word: &str| {
        let (source, target) = row.split_once("=>").unwrap();
        [source.replace('@', word), target.replace('@', &word.to_uppercase())].join("=>")
    };
    rows.iter().flat_map(|row| words.split(' ').map(|word| fill(row, word))).collect()
}

impl Pairs {
    /// The rows as they are, with repeats and without multiwords.
    pub(super) fn tiny(rows: &[impl AsRef<str>]) -> Self {
        let mut vocabulary = Vocabulary::default();
        let distinct =
            rows.iter().map(|row| read(row.as_ref(), |it| vocabulary.intern(it))).collect();
        let roles = Role::of_each(&vocabulary);
        let (splits, pair_of) = ([Split::Words; 2], (0..rows.len()).collect());
        Self { vocabulary, roles, splits, has_capitals: false, distinct, pair_of, variables: None }
    }

    pub(super) fn rows(&self) -> Vec<&Pattern> {
        self.distinct.iter().collect()
    }

    pub(super) fn token(&self, text: &str) -> Token {
        self.vocabulary.find(text).unwrap_or_else(|| panic!("no row has {text}"))
    }

    pub(super) fn pattern(&self, text: &str) -> Pattern {
        read(text, |it| self.token(it))
    }

    pub(super) fn show(&self, Pattern { source, target }: &Pattern) -> String {
        let text = |&token: &Token| match number_of(token) {
            Some(nth) => format!("${nth}"),
            None => self.text(token).to_owned(),
        };
        [source, target].map(|side| Vec::from_iter(side.iter().map(text)).join(" ")).join(" => ")
    }

    /// Each word means the upper case of what is before its `_`, if some row has that.
    pub(super) fn meanings(&self) -> Meanings {
        let meaning = |word| {
            let lemma = self.text(word).split('_').next()?;
            self.vocabulary.find(&lemma.to_uppercase()).filter(|&meaning| meaning != word)
        };
        Meanings((0..self.vocabulary.len() as Token).map(meaning).collect())
    }

    /// The grammar of these rules that allows in each slot just what the rows have there.
    pub(super) fn observed(&self, rules: &[&str]) -> Model<'_> {
        let (meanings, rows) = (self.meanings(), self.rows());
        let rules = Vec::from_iter(rules.iter().map(|rule| self.pattern(rule)));
        let found = UntypedRules { constituents: rules.len(), rules };
        Model::observe(self, found, &meanings.templates(&rows), meanings, rows)
    }

    /// Whether the row's target is its only meaning.
    pub(super) fn is_derived(&self, model: &Model<'_>, row: &str) -> bool {
        model.readings(&self.pattern(row)) == Some((true, false))
    }
}

fn read(row: &str, mut number: impl FnMut(&str) -> Token) -> Pattern {
    let mut token = |text: &str| match text.strip_prefix('$') {
        Some(nth) => variable(nth.parse().unwrap()),
        None => number(text),
    };
    let sides: [&str; 2] = row.split_once("=>").unwrap().into();
    let [source, target] = sides.map(|side| side.split_whitespace().map(&mut token).collect());
    Pattern { source, target }
}
