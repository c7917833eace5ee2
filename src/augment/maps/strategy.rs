//! What each method that maps symbols provides.

use std::fmt;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::concord::Concord;
use super::group::Symmetries;
use super::local::LocalMaps;
use super::refill::Refill;
use super::swap::{self, Swaps};
use super::ties::Ties;
use crate::augment::{Method, Random, Trust};
use crate::lexicon::{Hom, Lexicon, Reader, Reading, Readings, Symbol, Words};

pub(super) type Moves = SmallVec<[(Symbol, Symbol); 4]>;

/// A map of one example's symbols that moves at least one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Change {
    Checked(Hom),
    /// Sorted.
    Unchecked(Moves),
}

impl Change {
    pub(crate) fn moves(&self) -> &[(Symbol, Symbol)] {
        match self {
            Self::Checked(hom) => hom.moves(),
            Self::Unchecked(moves) => moves,
        }
    }

    pub(crate) fn trust(&self) -> Trust {
        match self {
            Self::Checked(_) => Trust::PreservesLexicon,
            Self::Unchecked(_) => Trust::Sampled,
        }
    }
}

/// A lexicon, with the indexes of it that the strategies need.
#[derive(Debug)]
pub(super) struct View {
    pub(super) lexicon: Lexicon,
    pub(super) words: Words,
    pub(super) ties: Ties,
    pub(super) concord: Concord,
}

impl View {
    pub(super) fn new(lexicon: Lexicon, words: Words) -> Self {
        let (ties, concord) = (Ties::of(&lexicon, &words), Concord::of(&lexicon, &words));
        Self { lexicon, words, ties, concord }
    }

    /// The moves as a change of this example, if they touch nothing pinned and the kernel agrees.
    pub(super) fn check(&self, reading: &Reading, moves: &[(Symbol, Symbol)]) -> Option<Change> {
        let hom = self.words.check_row(&self.lexicon, reading.symbols(), moves).ok()?;
        (!hom.moves().is_empty() && reading.allows(hom.moves())).then_some(Change::Checked(hom))
    }
}

pub(super) type Visit<'a> = dyn FnMut(Change) -> ControlFlow<()> + 'a;

/// Whether a word of the example may be replaced by another, whatever else changes.
pub(super) type Suits<'a> = &'a dyn Fn(Symbol, Symbol) -> bool;

pub(super) trait Strategy: fmt::Debug + Send + Sync {
    /// One try at a random change. A method that changes many words at once must ask which suit, or
    /// few tries would pass.
    fn draw(
        &self,
        view: &View,
        reading: &Reading,
        suits: Suits<'_>,
        random: &mut Random,
    ) -> Option<Change>;

    /// Visits every change, perhaps more than once. It may leave out the swaps of a `spent` word with
    /// one that the example lacks, and those that do not suit.
    fn each(
        &self,
        view: &View,
        reading: &Reading,
        spent: &[Symbol],
        suits: Suits<'_>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()>;

    /// No fewer than the changes that there are.
    fn at_most(&self, view: &View, reading: &Reading) -> u64;

    /// What the user should know of how the method applies to this lexicon.
    fn caveat(&self, _: &View) -> Option<&'static str> {
        None
    }
}

/// A bound on all maps, as one on those that are not the identity. One that overflowed stays so.
pub(super) fn without_identity(maps: u64) -> u64 {
    maps - u64::from(maps < u64::MAX)
}

pub(super) fn prepare(
    method: Method,
    view: &View,
    reader: &Reader,
    readings: (&Readings, usize),
) -> Box<dyn Strategy> {
    match method {
        Method::Group => Box::new(Symmetries::new(view, reader)),
        Method::Local => Box::new(LocalMaps::new(&view.lexicon)),
        Method::Substitute => Box::new(Swaps::new(view, readings, swap::substitute)),
        _ if view.words.has_features() || !view.ties.is_empty() => {
            Box::new(Swaps::new(view, readings, swap::with_dependants))
        }
        _ if view.lexicon.settings().annotated => Box::new(Refill),
        _ => Box::new(Swaps::new(view, readings, swap::exchange)),
    }
}
