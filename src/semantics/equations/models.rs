//! Proving that two terms differ: some small algebra obeys every equation, and gives them two values.
//!
//! A rule that is applied one way only may hide a proof of equality, so that a search which ends
//! without one shows nothing. An algebra does, whichever way its equations are read.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::hash::BuildHasher;

use super::{Equations, Law, Laws, Name, Pattern, name_of};
use crate::data::mix;
use crate::data::tree::Term;

const SIZES: [u8; 3] = [2, 3, 4];
/// The searches for an algebra of each size, and the equations that each may evaluate.
const SEARCHES: u64 = 48;
const STEPS: usize = 4_000;
/// The ways in which an algebra is completed for each pair of terms.
const COMPLETIONS: u64 = 24;

type Values = SmallVec<[u8; 4]>;
/// An operator, by the hash of its name, with its arguments.
type Cell = (u64, Values);

/// The cells of the operators' tables that the equations need. Any values will do for the others.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Model {
    size: u8,
    cells: FxHashMap<Cell, u8>,
}

/// Some algebras of the equations, the same ones in every run.
pub(super) fn find(equations: &Equations) -> Vec<Model> {
    let mut sides =
        Vec::from_iter(equations.rules.iter().map(|it| [it.from.clone(), it.to.clone()]));
    for (name, _) in equations.laws.0.iter().filter(|it| *it.1 == Law::AssociativeCommutative) {
        let join = |a, b| Pattern::Apply(name.clone(), vec![a, b]);
        let [a, b, c] = [0, 1, 2].map(|it| move || Pattern::Variable(it));
        sides.push([join(join(a(), b()), c()), join(a(), join(b(), c()))]);
    }
    let mut models = Vec::new();
    for size in SIZES {
        let Some(instances) = instances(&sides, size) else { break };
        for seed in 0..SEARCHES {
            let found = search(&instances, &equations.laws, size, seed);
            models.extend(found.filter(|it| !models.contains(it)));
        }
    }
    models
}

/// Each equation with each choice of values for its variables, unless there are too many.
fn instances(sides: &[[Pattern; 2]], size: u8) -> Option<Vec<(&[Pattern; 2], Values)>> {
    let (mut instances, size) = (Vec::new(), usize::from(size));
    for pair in sides {
        let variables = pair.iter().map(variables).max()?;
        let choices = size.checked_pow(variables).filter(|it| instances.len() + it < STEPS)?;
        let values = |nth: usize| (0..variables).map(move |at| (nth / size.pow(at) % size) as u8);
        instances.extend((0..choices).map(|nth| (pair, Values::from_iter(values(nth)))));
    }
    // The tables fill up from their corner, so that a bad choice shows soon.
    instances.sort_by_key(|it| it.1.iter().max().copied());
    Some(instances)
}

fn variables(pattern: &Pattern) -> u32 {
    match pattern {
        Pattern::Variable(number) => *number as u32 + 1,
        Pattern::Apply(_, arguments) => arguments.iter().map(variables).max().unwrap_or(0),
    }
}

/// Fills the cells that each instance needs, and backtracks where its sides differ.
fn search(
    instances: &[(&[Pattern; 2], Values)],
    laws: &Laws,
    size: u8,
    seed: u64,
) -> Option<Model> {
    let mut cells = FxHashMap::<Cell, u8>::default();
    // Each choice: its cell, the instance that needed it, and the values that are left to try.
    let (mut choices, mut at) = (Vec::<(Cell, usize, u8)>::new(), 0);
    for _ in 0..STEPS {
        let Some((sides, values)) = instances.get(at) else { return Some(Model { size, cells }) };
        let look_up = |cell: Cell| cells.get(&cell).copied().ok_or(cell);
        match sides.each_ref().map(|side| evaluate(side, values, laws, &look_up)) {
            [Err(cell), _] | [_, Err(cell)] => {
                cells.insert(cell.clone(), (cell_hash(&cell, seed) % u64::from(size)) as u8);
                choices.push((cell, at, size - 1));
            }
            [left, right] if left == right => at += 1,
            _ => loop {
                let (cell, instance, left) = choices.pop()?;
                let value = cells.remove(&cell)?;
                if left > 0 {
                    cells.insert(cell.clone(), (value + 1) % size);
                    choices.push((cell, instance, left - 1));
                    at = instance;
                    break;
                }
            },
        }
    }
    None
}

fn evaluate(
    pattern: &Pattern,
    values: &[u8],
    laws: &Laws,
    look_up: &impl Fn(Cell) -> Result<u8, Cell>,
) -> Result<u8, Cell> {
    match pattern {
        Pattern::Variable(number) => Ok(values[*number]),
        Pattern::Apply(name, patterns) => {
            let arguments = patterns.iter().map(|it| evaluate(it, values, laws, look_up));
            apply(name, arguments.collect::<Result<_, _>>()?, laws, look_up)
        }
    }
}

/// A commutative operator has one cell for all orders of its arguments, and an associative one is binary.
fn apply<E>(
    name: &Name,
    mut arguments: Values,
    laws: &Laws,
    look_up: &impl Fn(Cell) -> Result<u8, E>,
) -> Result<u8, E> {
    let (operator, law) = (FxBuildHasher.hash_one(name), laws.of(name, arguments.len()));
    if law == Law::AssociativeCommutative {
        let join = |a: u8, &b: &u8| look_up((operator, [a.min(b), a.max(b)][..].into()));
        return arguments[1..].iter().try_fold(arguments[0], join);
    }
    if law == Law::Commutative {
        arguments.sort_unstable();
    }
    look_up((operator, arguments))
}

fn cell_hash((operator, arguments): &Cell, seed: u64) -> u64 {
    let hash = arguments.iter().fold(mix(*operator, seed), |hash, &it| mix(hash, it));
    xxhash_rust::xxh3::xxh3_64(&hash.to_le_bytes())
}

impl Model {
    /// Whether the terms have two values, for some meanings of the names that no equation has.
    pub(super) fn separates(&self, terms: [&Term<'_>; 2], laws: &Laws) -> bool {
        let size = u64::from(self.size);
        (0..COMPLETIONS).any(|seed| {
            // One conjunct of many shows only if nearly all of the others are true.
            let (usual, rarity) = (seed % size, seed / size % 6);
            let look_up = |cell: Cell| {
                let chance = cell_hash(&cell, seed);
                let is_usual = cell.1.is_empty() && !(chance >> 32).is_multiple_of(1 << rarity);
                let any = if is_usual { usual } else { chance % size };
                Ok::<_, ()>(self.cells.get(&cell).copied().unwrap_or(any as u8))
            };
            let [one, other] = terms.map(|term| {
                term.fold(|node, values| apply(&name_of(node.name), values.into(), laws, &look_up))
            });
            one != other
        })
    }
}
