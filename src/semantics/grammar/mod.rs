//! Typed grammars whose rules build a meaning. `docs/reference/compositions.md` describes them.
//!
//! Start at [`Grammar::search`]. `spec` reads each `rule`. A source is cut into the tokens of the
//! `dictionary` and parsed into a `forest`, from which each `meaning` whose `conditions` hold is
//! built. A row that passes the `limits` is unknown. A derivation counts only once the witness
//! checker has replayed it against the `premise`, which is the grammar as plain data.
//!
//! `learn` fills the open word classes from examples, `sample` generates rows, and `proof` decides
//! whether a lexicon's maps keep every valid row valid.

mod conditions;
mod dictionary;
mod forest;
mod learn;
mod limits;
mod meaning;
mod premise;
mod proof;
mod rule;
mod sample;
pub(super) mod spec;

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::data::tree::MAX_BYTES;
use crate::data::{Example, Split, composed, lower_first, tokens};
use crate::lexicon::Lexicon;
use crate::semantics::chart::Element;
use crate::semantics::witness::derivation;
use crate::semantics::{Finding, Outcome};
pub(crate) use dictionary::Dictionary;
use forest::{NEW_WORD, Sentence};
use limits::{Limit, MAX_TOKENS};
use meaning::Derived;
pub(crate) use rule::{Alternation, Category, Condition, Kind, Piece, Rule, TARGET_PART, Template};
pub(crate) use sample::{Odometer, Sampler};
pub(crate) use spec::INDUCED;

#[derive(Debug, Clone)]
pub(crate) struct Grammar {
    pub(crate) categories: Vec<Category>,
    pub(crate) start: usize,
    pub(crate) rules: Vec<Rule>,
    pub(crate) rules_by_first: FxHashMap<Element, Vec<usize>>,
    /// For each part of a meaning, what stands between its items, with a space on each side.
    pub(crate) joiners: Vec<String>,
    pub(crate) alternations: Vec<Alternation>,
    /// The words that the spec gives.
    pub(crate) listed: Dictionary,
    /// Those, and the words of the open classes.
    pub(crate) learned: Option<Dictionary>,
    /// The grammar as the witness checker takes it.
    premise: OnceLock<derivation::Grammar>,
    /// The source's and the target's field, each with the way that it is cut.
    pub(crate) fields: [(String, Split); 2],
    /// Whether sampled sources of several tokens start with a capital.
    pub(crate) capitalises: bool,
    /// Whether it was learned from examples, and so may lack what a right row needs.
    pub(crate) is_induced: bool,
}

impl Grammar {
    pub(super) fn needs_examples(&self) -> bool {
        self.learned.is_none() && self.has_open_classes()
    }

    /// The fields of the rows that it derives: the source, and the target if a sentence can have one.
    pub(crate) fn row_fields(&self) -> Vec<String> {
        let mut sentences = self.rules.iter().filter(|rule| rule.category == self.start);
        let has_target = sentences.any(|rule| rule.parts[TARGET_PART].is_some());
        self.fields.iter().take(1 + usize::from(has_target)).map(|(name, _)| name.clone()).collect()
    }

    /// Looks for a derivation of the row. `compare` looks for a way from a derived meaning to the target.
    pub(super) fn search<T>(
        &self,
        lexicon: &Lexicon,
        example: Example<'_>,
        compare: impl Fn(&str, &str) -> Outcome<T>,
    ) -> Outcome<(Vec<derivation::Node>, Option<T>)> {
        let finding = match self.derive(lexicon, example, compare) {
            Outcome::Invalid(finding) => finding,
            outcome => return outcome,
        };
        let finding = if self.is_induced {
            let cause = if finding.expected.is_some() { "another meaning" } else { &finding.cause };
            Finding { cause: format!("{cause} in an induced grammar"), ..finding }
        } else if let Some(finding) = self.in_new_classes(lexicon, example) {
            finding
        } else {
            return Outcome::Invalid(finding);
        };
        Outcome::Unknown(Finding { is_suspect: true, ..finding })
    }

    /// The outcome if the grammar and its words are all that there is.
    fn derive<T>(
        &self,
        lexicon: &Lexicon,
        example: Example<'_>,
        compare: impl Fn(&str, &str) -> Outcome<T>,
    ) -> Outcome<(Vec<derivation::Node>, Option<T>)> {
        let unknown = |cause: &str| Outcome::Unknown(Finding::new(cause));
        let mut texts = example.texts();
        let (Some(source), target, None) = (texts.next(), texts.next(), texts.next()) else {
            return unknown("a grammar judges one source and one target");
        };
        if example.texts().any(|text| text.len() > MAX_BYTES) {
            return Outcome::Unknown(Limit::Bytes.finding());
        }
        let mut derived = match self.meanings(lexicon, source) {
            Outcome::Found(derived) => derived,
            Outcome::Invalid(finding) => return Outcome::Invalid(finding),
            Outcome::Unknown(finding) => return Outcome::Unknown(finding),
        };
        let statement = derived.meanings.iter().find(|it| it.0.target().is_none()).map(|it| *it.1);
        match (target.map(|it| self.best_match(&derived, it, compare)), statement) {
            (None, Some(root)) => Outcome::Found((derived.nodes(root), None)),
            (None, None) => unknown("well formed, but the row has no target"),
            (Some(Some(Outcome::Found((root, found)))), _) => {
                Outcome::Found((derived.nodes(root), Some(found)))
            }
            (Some(Some(Outcome::Invalid(finding))), None) => Outcome::Invalid(finding),
            (Some(Some(Outcome::Unknown(finding))), None) => Outcome::Unknown(finding),
            _ => unknown("well formed, but its rule has no target"),
        }
    }

    /// One meaning or more, or else why the source has none.
    fn meanings(&self, lexicon: &Lexicon, source: &str) -> Outcome<Derived> {
        let source = composed(source);
        let (sentence, words) = match read(self.dictionary(), &source) {
            Ok(read) => read,
            Err(limit) => return Outcome::Unknown(limit.finding()),
        };
        let unknown = |word| Outcome::Unknown(Finding::new("unknown word").with_detail(word));
        if let Some(at) = sentence.tokens.iter().position(|&token| token == NEW_WORD) {
            return unknown(words[at]);
        }
        let derived = match meaning::derive(self, lexicon, self.dictionary(), &sentence) {
            Ok(derived) if !derived.meanings.is_empty() => return Outcome::Found(derived),
            Ok(derived) => derived,
            Err(limit) => return Outcome::Unknown(limit.finding()),
        };
        if let Some(&first) = words.first().filter(|first| self.may_be_a_new_name(first)) {
            return unknown(first);
        }
        Outcome::Invalid(match derived.false_condition {
            Some(fact) => {
                Finding::new("false condition").with_detail(format!("{fact} does not hold"))
            }
            None => Finding::new("no parse"),
        })
    }

    /// Whether a first word is known only as a learned word without its capital. Having seen
    /// `baker` says nothing of `Baker`.
    fn may_be_a_new_name(&self, word: &str) -> bool {
        self.dictionary().tokens.find(word).is_none()
            && lower_first(word).is_some_and(|lowered| self.listed.tokens.find(&lowered).is_none())
    }

    /// The backpointer of a meaning that is the target. It is invalid, with the nearest one expected, only if all are.
    fn best_match<T>(
        &self,
        derived: &Derived,
        target: &str,
        compare: impl Fn(&str, &str) -> Outcome<T>,
    ) -> Option<Outcome<(usize, T)>> {
        let (mut unknown, mut refuted) = (None, Vec::new());
        for (meaning, &root) in
            derived.meanings.iter().filter_map(|it| Some((it.0.target()?, it.1)))
        {
            match compare(meaning, target) {
                Outcome::Found(found) => return Some(Outcome::Found((root, found))),
                Outcome::Invalid(finding) => refuted.push((meaning, finding)),
                Outcome::Unknown(finding) => unknown = unknown.or(Some(Outcome::Unknown(finding))),
            }
        }
        if refuted.len() > 1 {
            let target: Vec<_> = self.target_tokens(target).collect();
            refuted.sort_by_cached_key(|(meaning, _)| {
                distance(&self.target_tokens(meaning).collect::<Vec<_>>(), &target)
            });
        }
        let nearest = refuted.into_iter().next();
        unknown
            .or(nearest
                .map(|(meaning, finding)| Outcome::Invalid(finding.expecting(meaning.trim()))))
    }

    fn target_tokens<'a>(&self, text: &'a str) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        tokens(text, self.fields[1].1).map(|token| composed(token.text))
    }

    fn dictionary(&self) -> &Dictionary {
        self.learned.as_ref().unwrap_or(&self.listed)
    }

    fn has_open_classes(&self) -> bool {
        self.categories.iter().any(|category| category.kind == Kind::Open)
    }

    fn rules_from(&self, first: Element) -> &[usize] {
        self.rules_by_first.get(&first).map_or(&[], Vec::as_slice)
    }
}

/// The sentence, and the text of each token. The first may owe its capital to the sentence.
fn read<'a>(dictionary: &Dictionary, source: &'a str) -> Result<(Sentence, Vec<&'a str>), Limit> {
    let words: Vec<&str> =
        tokens(source, dictionary.split).take(MAX_TOKENS + 1).map(|token| token.text).collect();
    if words.len() > MAX_TOKENS {
        return Err(Limit::Tokens);
    }
    let find = |word: &str| dictionary.tokens.find(word);
    let mut tokens: Vec<u32> = words.iter().map(|word| find(word).unwrap_or(NEW_WORD)).collect();
    let mut lowered = words.first().and_then(|word| find(&lower_first(word)?));
    if let Some(first) = tokens.first_mut().filter(|first| **first == NEW_WORD) {
        *first = lowered.take().unwrap_or(NEW_WORD);
    }
    Ok((Sentence { tokens, lowered }, words))
}

/// The tokens that are left when the common start and end are taken off, and how many of those
/// differ in place. Unlike edit distance it takes linear time.
fn distance<T: PartialEq>(one: &[T], other: &[T]) -> (usize, usize) {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[start..], &other[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    let unequal = one.iter().zip(other).filter(|(a, b)| a != b).count();
    (one.len().max(other.len()) - end, unequal)
}
