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

// A library's users should be able to print whatever it gives them.
#![warn(missing_debug_implementations)]

mod align;
mod augment;
mod automaton;
mod cli;
mod compose;
mod error;
mod example;
mod formats;
mod induce;
mod lexicon;
mod maps;
mod model;
mod picture;
mod plugin;
mod regress;
mod reorder;
mod report;
mod spec;
mod symmetry;
mod verify;
mod wording;

pub use align::{Aligner, Hmm, Ibm1, Ibm2, Links, SimpleAligner, SpanLinks, TokenPair};
pub use augment::{Amount, AugmentOptions, Augmenter, Method, Origin, RunOptions, Summary, Trust};
pub use augment::{ArcherOptions, SequenceKind, Setting};
pub use automaton::{Lengthening, Prefix, SequenceModel};
pub use cli::run_command;
pub use compose::{Composition, Finding, Judgement, Procedure};
pub use error::{Error, InputError, Result};
pub use example::{Example, Examples};
pub use formats::{Album, Dataset, Format, ReadOptions, WriteOptions, Writer};
pub use induce::{InducedGrammar, Induction, PaperRecipe, Reason};
pub use lexicon::{Hom, Lexicon, Symbol, Violation};
pub use maps::{ExplainOptions, Explanation, Obstacle, Statement};
pub use maps::{ListEnd, MapCount, MapList, MapOptions};
pub use picture::{CodeGrid, CodeMap, KMeans, Picture, Quantiser};
pub use plugin::Program;
pub use regress::{Change, Edit, GroupDiff, NamedFact, TestOutcome, TestVerdict};
pub use reorder::{BiSymbol, Reorderer, TreeSearch};
pub use report::{Report, ReportOptions};
pub use spec::Spec;
pub use symmetry::{Count, Group};
pub use verify::{Refinement, Verdicts, VerifyOptions};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct TheManualsExamplesRun;
