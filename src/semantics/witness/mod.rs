//! The witness checker: the only maker of a valid verdict from a spec or a lexicon.
//!
//! Searches propose a witness: a `derivation`, with steps of `rewriting` if it needs them, or an
//! `image` of a trusted row. The checker only replays it, on premises that are plain data, and uses
//! nothing of the chart parser, of egg or of the searches. `proofs/` has a model of it, with theorems.
//!
//! If it refuses a derivation that the parser found, that is an internal error. An image that it
//! cannot confirm is unknown to `verify`, and only `sampled` in the certificate of `augment`.

pub(crate) mod derivation;
pub(crate) mod image;
mod respellings;
pub(crate) mod rewriting;

use super::Judgement;
use crate::data::{Split, composed, tokens};

/// Proof that a witness holds. Nothing outside this folder can make one.
#[derive(Debug)]
pub(crate) struct Accepted(());

impl From<Accepted> for Judgement {
    fn from(_: Accepted) -> Self {
        Self::Valid
    }
}

/// Why a witness does not hold.
pub(crate) type Flaw = &'static str;

/// The flaw of a witness that passes the checker's limits, and may yet be right.
pub(crate) const TOO_LARGE: Flaw = "the witness is too large";

fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

fn cut(text: &str, split: Split) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    tokens(text, split).map(|token| composed(token.text))
}

fn same_tokens(one: &str, other: &str, split: Split) -> bool {
    one.trim() == other.trim() || cut(one, split).eq(cut(other, split))
}
