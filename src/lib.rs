//! New, correct training examples for language tasks, from the symmetries of a lexicon.
//!
//! An [`Augmenter`] learns which words are interchangeable, and swaps them together with their
//! meanings. The kernel ([`Lexicon::check_local`]) approves every swap.
//!
//! ```
//! use lexsym::{AugmentOptions, Augmenter, Examples};
//!
//! let examples = Examples::from_pairs([
//!     ("walk", "WALK"),
//!     ("jump", "JUMP"),
//!     ("walk twice", "WALK WALK"),
//! ]);
//! let augmenter = Augmenter::fit(&examples, AugmentOptions::default())?;
//!
//! // In a training loop: the same (seed, index, epoch) gives the same result in any process.
//! let (index, epoch) = (2, 0);
//! if let Some((texts, _origin)) = augmenter.apply(&["walk twice", "WALK WALK"], index, epoch)? {
//!     assert_eq!(texts, ["jump twice", "JUMP JUMP"]);
//! }
//! # assert!(augmenter.apply(&["walk twice", "WALK WALK"], index, epoch)?.is_some());
//! # Ok::<(), lexsym::Error>(())
//! ```
//!
//! [`Dataset`] and [`Writer`] read and write data files, and [`Augmenter::run`] does a whole one.

// This file lists the whole public API. `docs/how/architecture.md` is a map of the folders.

// A library's users should be able to print whatever it gives them.
#![warn(missing_debug_implementations)]

mod augment;
mod check;
mod cli;
mod data;
mod error;
mod interrupt;
mod learn;
mod lexicon;
mod plugin;
mod semantics;
mod wording;

pub use augment::{Amount, AugmentOptions, Augmenter, Method, Origin, RunOptions, Summary, Trust};
pub use augment::{ArcherOptions, SequenceKind, Setting};
pub use augment::{BiSymbol, Lengthening, Prefix, Reorderer, SequenceModel, TreeSearch};
pub use check::{Certificate, Refinement, Report, ReportOptions, Verdicts, VerifyOptions};
pub use check::{Change, Edit, GroupDiff, NamedFact, Spec, TestOutcome, TestVerdict};
pub use check::{Model, Probe, ProbeOptions};
pub use cli::run_command;
pub use data::{Album, CodeGrid, CodeMap, KMeans, Picture, Quantiser};
pub use data::{Dataset, Example, Examples, Format, Links, ReadOptions, SpanLinks};
pub use data::{Encoding, ScopeChoice, Values, WriteOptions, Writer};
pub use error::{Error, InputError, Result};
pub use interrupt::Interrupt;
pub use learn::{Aligner, Hmm, Ibm1, Ibm2, SimpleAligner, TokenPair};
pub use learn::{Evidence, InducedGrammar, Induction, Invariants, PaperRecipe, Reason};
pub use lexicon::{BrokenFact, NearOptions, NearSwap, NearSwaps};
pub use lexicon::{Contrast, ExplainOptions, Explanation, Obstacle, Statement};
pub use lexicon::{Count, Group, Hom, Lexicon, Symbol, Violation};
pub use lexicon::{ListEnd, MapCount, MapList, MapOptions};
pub use plugin::Program;
pub use semantics::{Composition, Database, Finding, Judgement, Procedure};

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/rust.md")]
struct TheManualsExamplesRun;
