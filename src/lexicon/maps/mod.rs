//! Listing and counting the maps that meet constraints, and explaining why a symmetry is missing.
//!
//! Start at `query`. It states a `problem`, and narrows each symbol's images to its `orbits` or
//! else to arc-consistent `domains`. The `walk` extends a `partial` map in a canonical order. Where
//! a greedy guess fails it asks the `solver`, for which `encode` writes the problem as `cnf`.
//! `explain` uses the same parts, and all of them draw on one `budget`.
//!
//! Every map is checked before it is given out, and the order of maps does not depend on the
//! solver.

mod budget;
mod cnf;
mod domains;
mod encode;
mod explain;
mod orbits;
mod partial;
mod problem;
mod query;
mod solver;
mod walk;

pub use explain::{Contrast, ExplainOptions, Explanation, Obstacle, Statement};
pub(crate) use query::unshared_relations;
pub(crate) use solver::require as require_solver;

use crate::Result;
use crate::lexicon::{Count, Group, Lexicon, Symbol};
use budget::Budget;
use query::Query;

/// About ten seconds.
pub(crate) const DEFAULT_BUDGET: u64 = 100_000_000;

/// Which maps are wanted. By default, all that preserve every relation both ways.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MapOptions {
    /// Symbols of the source, with the images that they must have. To fix one, send it to itself.
    pub send: Vec<(Symbol, Symbol)>,
    /// No two symbols may share an image.
    pub injective: bool,
    /// Facts must stay true, but falsehoods need not stay false.
    pub one_way: bool,
    /// Of the maps that a symmetry of the target turns into each other, take only the first.
    pub up_to_symmetry: bool,
    /// The most maps to list. Counting ignores it.
    pub limit: Option<usize>,
    /// The steps that the search and the solver may take.
    pub budget: u64,
}

impl Default for MapOptions {
    fn default() -> Self {
        Self {
            send: Vec::new(),
            injective: false,
            one_way: false,
            up_to_symmetry: false,
            limit: None,
            budget: DEFAULT_BUDGET,
        }
    }
}

/// Why a listing of maps ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ListEnd {
    /// There are no more.
    Complete,
    /// It reached [`MapOptions::limit`].
    Limit,
    /// The budget ran out.
    Budget,
}

/// The first maps in the canonical order, each of them checked.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MapList {
    /// For each map, the image of each of the source's [`Lexicon::symbols`].
    pub maps: Vec<Vec<Symbol>>,
    /// Whether those are all.
    pub end: ListEnd,
}

/// A number of maps.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MapCount {
    /// `None` stands for zero.
    pub count: Option<Count>,
    /// If not, the budget ran out, and the count is a lower bound.
    pub is_complete: bool,
}

impl Lexicon {
    /// Lists the maps from this lexicon to `target`, or to itself. Relations are matched by name,
    /// and one that a lexicon lacks is empty there.
    ///
    /// Maps are sorted by the image of the first symbol, then of the second, and so on. A symbol's
    /// namesake comes first, and other images in the target's order.
    ///
    /// ```
    /// # #[cfg(feature = "z3")] {
    /// use lexsym::{Lexicon, MapOptions};
    ///
    /// let lexicon = Lexicon::parse("[types]\ncolour = ['red', 'green', 'blue']", "colours")?;
    /// let mut options = MapOptions::default();
    /// options.injective = true;
    /// options.send.extend(lexicon.symbol("red").zip(lexicon.symbol("blue")));
    ///
    /// let list = lexicon.maps(None, &options)?;
    /// let first: Vec<&str> = list.maps[0].iter().map(|&image| lexicon.name(image)).collect();
    /// assert_eq!((list.maps.len(), first), (2, vec!["blue", "green", "red"]));
    /// # }
    /// # Ok::<(), lexsym::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Without the feature `z3`; if the query is too large to encode; if a relation has two arities;
    /// or if `options` holds a symbol of another lexicon.
    pub fn maps(&self, target: Option<&Lexicon>, options: &MapOptions) -> Result<MapList> {
        Query::new(self, target, options)?.list()
    }

    /// Counts what [`Self::maps`] would list, mostly without visiting each. The counts that the
    /// group gives need no solver.
    ///
    /// # Errors
    ///
    /// As for [`Self::maps`].
    pub fn count_maps(&self, target: Option<&Lexicon>, options: &MapOptions) -> Result<MapCount> {
        Query::new(self, target, options)?.count()
    }
}

/// The group search's steps are far cheaper than the solver's: the default budgets correspond.
fn group_steps(budget: &Budget) -> u64 {
    budget.left().saturating_mul(Group::DEFAULT_BUDGET / DEFAULT_BUDGET)
}

fn stabiliser(lexicon: &Lexicon, mut fixed: Vec<Symbol>, budget: &Budget) -> Group {
    fixed.sort_unstable();
    fixed.dedup();
    Group::fixing(lexicon, &fixed, group_steps(budget))
}
