//! ARCHER (Cazzaro, Locatelli and Quattoni 2024): new rows from aligned words and symbols.
//! `docs/how/new-shapes.md` says where it departs from the paper. Start at [`fit`].
//!
//! `bisymbols` and `units` turn each aligned row into one sequence, for two samplers. The default is
//! `phrases`, which tests itself on held-out rows. The paper's is `sequences`: it draws from the
//! `automaton`, widened by `analogies`, and `reorder` makes a tree of the symbols. `filters` and
//! `triggers` drop samples, and `penalty` and `context` rank the rest.
//!
//! Neither sampler gives a training source a target that it does not have in training.

mod analogies;
pub(super) mod automaton;
mod bisymbols;
mod context;
mod filters;
mod options;
mod penalty;
mod phrases;
pub(super) mod reorder;
mod sequences;
mod triggers;
mod units;

pub use options::{ArcherOptions, SequenceKind};
pub(crate) use sequences::Fitted;

use super::generator::Generator;
use super::limits::Limits;
use super::linked::link;
use super::{AugmentOptions, Learned};
use crate::data::Examples;
use crate::{Error, Result};
use phrases::{MOST_ROWS, Phrases};
use sequences::Sequences;

const LIMITS: Limits = Limits { words: 200, symbols: reorder::MOST_SYMBOLS };

pub(super) fn fit(
    examples: &Examples,
    learned: &mut Learned,
    options: AugmentOptions,
) -> Result<Box<dyn Generator>> {
    options.archer.check()?;
    let must_align =
        learned.links.is_none() && options.links.is_none() && options.aligner.is_none();
    if must_align && examples.len() > MOST_ROWS && !options.archer.asks_for_sequences() {
        // Aligning much data takes longer than declining should, so a part of it is tried first.
        let (mut some, step) = (examples.like(), examples.len().div_ceil(MOST_ROWS));
        examples.iter().step_by(step).for_each(|example| some.push_example(example));
        let (notation, rows) = link(&some, &mut Learned::default(), &options, LIMITS)?;
        Phrases::new(&some, notation, rows, &options)?;
    }
    let (notation, rows) = link(examples, learned, &options, LIMITS)?;
    if rows.is_empty() {
        return Err(Error::Declined("`archer` has no row to learn from".to_owned()));
    }
    Ok(match options.archer.asks_for_sequences() {
        true => Box::new(Sequences::new(examples, notation, &rows, learned, options)?),
        false => Box::new(Phrases::new(examples, notation, rows, &options)?),
    })
}
