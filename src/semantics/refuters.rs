//! The sections of a spec that can show a row to be wrong, but never that it is right.

use super::{Finding, Judgement, Signatures, Transitions};
use crate::data::Example;

#[derive(Debug, Clone)]
pub(crate) struct Refuters {
    pub(crate) signatures: Option<Signatures>,
    pub(crate) transitions: Option<Transitions>,
}

impl Refuters {
    /// The judgement on a row that does not pass them all.
    pub(crate) fn objection(&self, fields: &[String], example: Example<'_>) -> Option<Judgement> {
        let of_terms = self.signatures.as_ref().and_then(|s| s.check(fields, example).err());
        let of_states = self.transitions.as_ref().and_then(|t| t.check(fields, example).err());
        // A refutation by one stands even if the other could not tell.
        let objections = of_terms.into_iter().chain(of_states);
        objections.min_by_key(|judgement| !matches!(judgement, Judgement::Invalid(_)))
    }

    /// The judgement on a row that passes them, when there is no grammar to confirm it.
    pub(super) fn passed(&self) -> Judgement {
        let cause = if self.signatures.is_some() { "well typed" } else { "legal steps" };
        Judgement::Unknown(Finding::new(cause))
    }

    /// The name of a section that is present.
    pub(crate) fn section(&self) -> Option<&'static str> {
        let signatures = self.signatures.as_ref().map(|_| "signatures");
        signatures.or(self.transitions.as_ref().map(|_| "transitions"))
    }
}
