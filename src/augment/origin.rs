//! Where a new example came from.

use super::maps::Change;
use super::{Method, Trust};
use crate::lexicon::Symbol;

/// Where a new example came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    parent: Option<usize>,
    change: Option<Change>,
    /// The method that built it, unless it is an image.
    pub(super) sampler: Option<Method>,
    pub(super) is_checked: bool,
}

impl Origin {
    pub(super) fn image(parent: usize, change: Change) -> Self {
        Self { parent: Some(parent), change: Some(change), sampler: None, is_checked: false }
    }

    pub(super) fn sample(method: Method, parent: Option<usize>) -> Self {
        Self { parent, change: None, sampler: Some(method), is_checked: false }
    }

    pub(super) fn change(&self) -> Option<&Change> {
        self.change.as_ref()
    }

    /// The index of the example that was changed, unless the new one was built from nothing.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// Each symbol of the parent that was replaced, and its replacement, if the method maps symbols.
    pub fn moves(&self) -> Option<&[(Symbol, Symbol)]> {
        self.change.as_ref().map(Change::moves)
    }

    /// How far the new example can be trusted.
    pub fn trust(&self) -> Trust {
        match &self.change {
            _ if self.is_checked => Trust::Checked,
            Some(change) => change.trust(),
            None => Trust::Sampled,
        }
    }
}
