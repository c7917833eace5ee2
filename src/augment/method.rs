//! What every method of augmentation provides.

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::group::Symmetries;
use super::local::LocalMaps;
use super::swap::Swaps;
use crate::Error;
use crate::example::Examples;
use crate::lexicon::{Hom, Lexicon, Reader, Reading, Symbol, Words};

/// A way to make new examples.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Method {
    /// Exchanges two words of one type, and their meanings, where the kernel allows it.
    #[default]
    Swap,
    /// Applies uniformly random symmetries of the whole lexicon.
    Group,
    /// Applies any injective map that preserves the relations among one example's symbols.
    Local,
    /// A baseline: replaces a word and its meaning one way, and checks nothing.
    Substitute,
}

impl Method {
    const ALL: [Self; 4] = [Self::Swap, Self::Group, Self::Local, Self::Substitute];

    /// The name that the command line and provenance files use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Swap => "swap",
            Self::Group => "group",
            Self::Local => "local",
            Self::Substitute => "substitute",
        }
    }

    /// The label of what this method makes.
    pub fn trust(self) -> Trust {
        match self {
            Self::Swap | Self::Group | Self::Local => Trust::PreservesLexicon,
            Self::Substitute => Trust::Sampled,
        }
    }

    pub(super) fn prepare(
        self,
        view: &View,
        reader: &Reader,
        examples: &Examples,
    ) -> Box<dyn Strategy> {
        match self {
            Self::Group => Box::new(Symmetries::new(view, reader)),
            Self::Local => Box::new(LocalMaps::new(&view.lexicon)),
            Self::Swap => Box::new(Swaps::new(view, reader, examples, super::swap::exchange)),
            Self::Substitute => {
                Box::new(Swaps::new(view, reader, examples, super::swap::substitute))
            }
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|method| method.name() == name).ok_or_else(|| {
            Error::Usage(format!(
                "no method is named `{name}`; there are: {}",
                Self::ALL.map(Self::name).join(", ")
            ))
        })
    }
}

/// What is known of a new example.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Trust {
    /// A composition procedure accepted it.
    Checked,
    /// It is the image of a given example under a map that the kernel checked.
    PreservesLexicon,
    /// A model or a baseline proposed it, and nothing checked it.
    Sampled,
}

impl fmt::Display for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checked => "checked",
            Self::PreservesLexicon => "preserves-lexicon",
            Self::Sampled => "sampled",
        })
    }
}

pub(super) type Random = rand_pcg::Pcg64Mcg;
pub(super) type Moves = SmallVec<[(Symbol, Symbol); 4]>;

/// A map of one example's symbols that moves at least one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Change {
    Checked(Hom),
    /// Sorted.
    Unchecked(Moves),
}

impl Change {
    pub(super) fn moves(&self) -> &[(Symbol, Symbol)] {
        match self {
            Self::Checked(hom) => hom.moves(),
            Self::Unchecked(moves) => moves,
        }
    }

    pub(super) fn trust(&self) -> Trust {
        match self {
            Self::Checked(_) => Trust::PreservesLexicon,
            Self::Unchecked(_) => Trust::Sampled,
        }
    }
}

/// A lexicon, with its words.
#[derive(Debug)]
pub(super) struct View {
    pub(super) lexicon: Lexicon,
    pub(super) words: Words,
}

impl View {
    /// The moves as a change of this example, if they touch nothing pinned and the kernel agrees.
    pub(super) fn check(&self, reading: &Reading, moves: &[(Symbol, Symbol)]) -> Option<Change> {
        let hom = self.lexicon.check_local(reading.symbols(), moves).ok()?;
        (!hom.moves().is_empty() && reading.allows(hom.moves())).then_some(Change::Checked(hom))
    }
}

pub(super) type Visit<'a> = dyn FnMut(Change) -> ControlFlow<()> + 'a;

pub(super) trait Strategy: fmt::Debug + Send + Sync {
    /// One try at a random change.
    fn draw(&self, view: &View, reading: &Reading, random: &mut Random) -> Option<Change>;

    /// Visits every change, perhaps more than once.
    fn each(&self, view: &View, reading: &Reading, visit: &mut Visit<'_>) -> ControlFlow<()>;

    /// No fewer than the changes that there are.
    fn at_most(&self, view: &View, reading: &Reading) -> u64;

    fn caveat(&self) -> Option<&'static str> {
        None
    }
}
