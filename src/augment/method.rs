//! The methods by name, and how far their results can be trusted.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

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
    /// Samples sequences of aligned words and symbols, and searches for the tree of the symbols.
    Archer,
    /// Samples from a synchronous grammar, which is induced unless one is given.
    Grammar,
    /// A baseline: exchanges fragments that were seen in one environment (Andreas 2020).
    Geca,
    /// A baseline: exchanges subtrees (Yang et al. 2022).
    Subs,
    /// A baseline: samples from a grammar of abstracted examples (Jia and Liang 2016).
    Scfg,
    /// Mixes `swap` with `grammar` or `archer`, as far as each passes its own test on the data.
    Auto,
}

impl Method {
    pub(crate) const ALL: [Self; 10] = [
        Self::Auto,
        Self::Swap,
        Self::Group,
        Self::Local,
        Self::Archer,
        Self::Grammar,
        Self::Substitute,
        Self::Geca,
        Self::Subs,
        Self::Scfg,
    ];

    /// The name that the command line and provenance files use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Swap => "swap",
            Self::Group => "group",
            Self::Local => "local",
            Self::Substitute => "substitute",
            Self::Archer => "archer",
            Self::Grammar => "grammar",
            Self::Geca => "geca",
            Self::Subs => "subs",
            Self::Scfg => "scfg",
            Self::Auto => "auto",
        }
    }

    /// The label of what this method makes. That of `auto` is the weaker of its two.
    pub fn trust(self) -> Trust {
        match self {
            Self::Swap | Self::Group | Self::Local => Trust::PreservesLexicon,
            _ => Trust::Sampled,
        }
    }
}

/// Options that only some methods heed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// A lexicon, and the text to keep.
    Lexicon,
    /// Links, and what finds them.
    Links,
    /// Any of [`ArcherOptions`](super::ArcherOptions).
    Archer,
    /// The greatest depth of a sample.
    MaxDepth,
    /// How many rows are joined.
    Concatenate,
}

impl Setting {
    /// The methods that heed it.
    pub fn methods(self) -> &'static [Method] {
        match self {
            Self::Lexicon => &[Method::Swap, Method::Group, Method::Local, Method::Substitute],
            Self::Links => &[Method::Archer, Method::Subs, Method::Scfg],
            Self::Archer => &[Method::Archer],
            Self::MaxDepth => &[Method::Grammar],
            Self::Concatenate => &[Method::Scfg],
        }
    }

    /// Checks that `method` heeds this setting, which the user gave as `name`.
    ///
    /// # Errors
    ///
    /// [`Error::Usage`] if it would be ignored.
    pub fn check(self, name: &str, method: Method) -> Result<()> {
        if self.methods().contains(&method) {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "{name} has no effect on `{}`; it is for --method {}",
            method.name(),
            Vec::from_iter(self.methods().iter().map(|method| method.name())).join(", ")
        )))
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
