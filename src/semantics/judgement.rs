//! What a composition procedure says of an example.

use std::ops::Range;

use crate::data::Examples;
use crate::data::tree::{MAX_BYTES, MAX_DEPTH, TermFault};
use crate::semantics::Procedure;
use crate::{Error, Result};

/// Decides whether examples are correct.
pub trait Composition: Send + Sync {
    /// One judgement for each example, in order.
    ///
    /// # Errors
    ///
    /// If it cannot do its work. Then no judgement of this call counts.
    fn judge(&self, examples: &Examples) -> Result<Vec<Judgement>>;

    /// The spec's procedure, if that is what this is.
    fn procedure(&self) -> Option<&Procedure> {
        None
    }
}

/// [`Composition::judge`], without trusting it to have judged every example.
pub(crate) fn judge_all(
    composition: &dyn Composition,
    examples: &Examples,
) -> Result<Vec<Judgement>> {
    let judgements = composition.judge(examples)?;
    match judgements.len() {
        count if count == examples.len() => Ok(judgements),
        count => Err(Error::Usage(format!(
            "the composition gave {count} judgements for {} examples",
            examples.len()
        ))),
    }
}

/// Whether an example is correct. Unknown is neither yes nor no, and there will be no fourth case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Judgement {
    /// It is correct.
    Valid,
    /// It is wrong.
    Invalid(Finding),
    /// The procedure cannot tell: it lacks a word, its budget ran out, or it can only refute.
    Unknown(Finding),
}

impl Judgement {
    /// `valid`, `invalid` or `unknown`.
    pub fn verdict(&self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid(_) => "invalid",
            Self::Unknown(_) => "unknown",
        }
    }

    /// The reason, unless the example is valid.
    pub fn finding(&self) -> Option<&Finding> {
        match self {
            Self::Valid => None,
            Self::Invalid(finding) | Self::Unknown(finding) => Some(finding),
        }
    }

    /// Counts a suspect row as invalid. When rows are made, a wrong one costs more than a missing one.
    pub(crate) fn strictly(self) -> Self {
        match self {
            Self::Unknown(finding) if finding.is_suspect => Self::Invalid(finding),
            _ => self,
        }
    }
}

/// What a search comes to. It cannot say valid: what it finds has yet to be checked.
#[derive(Debug)]
pub(crate) enum Outcome<T> {
    Found(T),
    Invalid(Finding),
    Unknown(Finding),
}

/// Why an example is not known to be valid.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// A few words that all rows with this kind of fault share, such as `unknown word`.
    pub cause: String,
    /// What is particular to this row, such as the word.
    pub detail: Option<String>,
    /// The text that should have stood in place of one of the example's.
    pub expected: Option<String>,
    /// Which of the example's texts that is, from 0. `None` is the last.
    pub text: Option<usize>,
    /// Where the row breaks an invariant. `expected` is then in place of that text.
    pub(crate) place: Option<Box<Place>>,
    /// Whether something learned speaks against the row. That is no verdict, but no such row is made.
    pub(crate) is_suspect: bool,
}

/// Some bytes of a text or of another column.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) column: String,
    pub(crate) text: String,
    pub(crate) bytes: Range<usize>,
    /// What should stand there.
    pub(crate) replacement: Option<String>,
}

impl Finding {
    /// A finding with only a cause.
    pub fn new(cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { cause, detail: None, expected: None, text: None, place: None, is_suspect: false }
    }

    /// Adds what is particular to the row.
    #[must_use]
    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    /// Adds the text that was expected.
    #[must_use]
    pub fn expecting(self, expected: impl Into<String>) -> Self {
        Self { expected: Some(expected.into()), ..self }
    }
}

impl TermFault {
    /// A text that is no term is wrong, but one that passes a limit may be right.
    pub(crate) fn judgement(&self, text: &str, position: usize) -> Judgement {
        let finding = |cause: &str, detail: String| Finding {
            text: Some(position),
            ..Finding::new(cause).with_detail(detail)
        };
        match *self {
            Self::Syntax(at, wanted) => {
                let column = text[..at].chars().count() + 1;
                let detail = format!("expected {wanted} at character {column}");
                Judgement::Invalid(finding("not a term", detail))
            }
            Self::TooLong => {
                Judgement::Unknown(finding("too long", format!("more than {MAX_BYTES} bytes")))
            }
            Self::TooDeep => Judgement::Unknown(finding(
                "too deeply nested",
                format!("more than {MAX_DEPTH} levels"),
            )),
        }
    }
}
