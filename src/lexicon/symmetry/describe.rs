//! Groups and maps in words.
//!
//! Start at [`structure`], which reads direct and wreath products off the group's tree. `recognise`
//! names the connected parts, with `abelian` and `permutation` for the arithmetic. A name is given
//! only if it is proved, so one may be missed, but none is wrong.

mod abelian;
mod permutation;
mod recognise;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::count::Count;
use super::tree::{Branch, Family, Product, Tree};
use super::twins::Classes;
use crate::lexicon::{Hom, Lexicon, Symbol};
use crate::wording::counted;

/// Past this, a description is cut short.
const MOST_LETTERS: usize = 200;

/// The distinct factors of a direct product, each with its order's logarithm and how often it occurs.
type Factors = IndexMap<String, (f64, usize)>;

/// `(red blue)(RED BLUE)`, for a map that permutes what it moves.
pub(crate) fn cycles(lexicon: &Lexicon, hom: &Hom) -> String {
    let spell = |symbol: Symbol| match lexicon.name(symbol) {
        name if name.contains(|c: char| c.is_control() || " ()\"".contains(c)) => {
            format!("{name:?}")
        }
        name => name.to_owned(),
    };
    let (mut seen, mut text) = (FxHashSet::default(), String::new());
    for &(first, _) in hom.moves() {
        let cycle = std::iter::successors(Some(first), |&symbol| Some(hom.apply(symbol)))
            .take_while(|&symbol| seen.insert(symbol));
        let names: Vec<String> = cycle.map(spell).collect();
        if !names.is_empty() {
            text += &format!("({})", names.join(" "));
        }
    }
    if text.is_empty() { "()".to_owned() } else { text }
}

/// The same, cut short if it is long.
pub(crate) fn short_cycles(lexicon: &Lexicon, hom: &Hom) -> String {
    let text = cycles(lexicon, hom);
    match text.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => {
            format!("{} … (moves {})", &text[..end], counted(hom.moves().len(), "symbol"))
        }
        None => text,
    }
}

pub(super) fn structure(product: &Product, twins: &Classes) -> String {
    let factors = Namer { twins }.factors(product);
    if factors.is_empty() { "trivial".to_owned() } else { join(factors) }
}

struct Namer<'a> {
    twins: &'a Classes,
}

impl Namer<'_> {
    fn factors(&self, product: &Product) -> Factors {
        let mut factors = Factors::new();
        self.add_twins(product.fixed.iter().map(|&(class, _)| class), &mut factors);
        product.families.iter().for_each(|family| self.add_family(family, &mut factors));
        factors
    }

    fn add_twins(&self, classes: impl Iterator<Item = Symbol>, factors: &mut Factors) {
        let sizes = classes.map(|class| self.twins.members(class.0).len());
        sizes
            .filter(|&size| size > 1)
            .for_each(|size| add(factors, format!("S{size}"), Count::factorial(size).log10(), 1));
    }

    fn add_family(&self, family: &Family, factors: &mut Factors) {
        let inner = match &family.tree {
            Tree::Product(product) => self.factors(product),
            Tree::Branch(branch) => self.branch(branch, &family.layout[..family.size as usize]),
        };
        let copies = family.copies() as usize;
        if copies == 1 {
            return inner
                .into_iter()
                .for_each(|(name, (log10, times))| add(factors, name, log10, times));
        }
        let log10 = total_log10(&inner) * copies as f64 + Count::factorial(copies).log10();
        let name = if inner.is_empty() {
            format!("S{copies}")
        } else {
            format!("{} wr S{copies}", bracketed(join(inner)))
        };
        add(factors, name, log10, 1);
    }

    fn branch(&self, branch: &Branch, layout: &[Symbol]) -> Factors {
        if branch.orbit_size == 1 {
            return self.factors(&branch.stabiliser);
        }
        let (order, mut among_twins) = (branch.order(), Factors::new());
        self.add_twins(layout.iter().copied(), &mut among_twins);
        let name = well_known(branch, &order).unwrap_or_else(|| format!("[order {order}]"));
        let log10 = order.log10() + total_log10(&among_twins);
        let name = if among_twins.is_empty() {
            name
        } else {
            format!("{} : {name}", bracketed(join(among_twins)))
        };
        Factors::from([(name, (log10, 1))])
    }
}

/// The name of the group, where that can be proved cheaply.
fn well_known(branch: &Branch, order: &Count) -> Option<String> {
    let points = branch.orbit_size;
    // If each stabiliser moves all the remaining points of the first orbit, it has all their permutations.
    if order.decimal().is_some_and(|order| Some(order) == Count::factorial(points).decimal())
        && is_fully_transitive(branch)
    {
        return Some(format!("S{points}"));
    }
    let (order, mut generators) = (order.to_u64()?, Vec::new());
    branch.all_generators(0, &mut generators);
    recognise::name(&generators, order)
}

/// Whether the group acts on the base's orbit as all of its permutations.
fn is_fully_transitive(branch: &Branch) -> bool {
    let in_orbit = |position: u32| {
        branch.orbits[position as usize] == branch.orbits[branch.base_position as usize]
    };
    let (mut product, mut offset, mut left) = (&branch.stabiliser, 0, branch.orbit_size - 1);
    while left > 1 {
        let covers = |&(start, family): &(u32, &Family)| {
            (0..family.size).any(|at| in_orbit(offset + start + at))
        };
        let Some((start, family)) = product.placed().find(covers) else { return false };
        match &family.tree {
            _ if family.copies() > 1 => return family.copies() as usize == left,
            Tree::Branch(next)
                if next.orbit_size == left && in_orbit(offset + start + next.base_position) =>
            {
                (product, offset, left) = (&next.stabiliser, offset + start, left - 1);
            }
            _ => return false,
        }
    }
    true
}

fn add(factors: &mut Factors, name: String, log10: f64, times: usize) {
    factors.entry(name).or_insert((log10, 0)).1 += times;
}

fn total_log10(factors: &Factors) -> f64 {
    factors.values().map(|&(log10, times)| log10 * times as f64).sum()
}

/// The largest factors first.
fn join(mut factors: Factors) -> String {
    factors.sort_by(|a, (x, _), b, (y, _)| y.total_cmp(x).then(a.cmp(b)));
    let is_alone = factors.len() == 1;
    let mut text = String::new();
    for (nth, (name, &(_, times))) in factors.iter().enumerate() {
        if text.len() > MOST_LETTERS {
            return format!("{text} x ({} more)", factors.len() - nth);
        }
        text += if nth > 0 { " x " } else { "" };
        text += &match times {
            1 if is_alone => name.clone(),
            1 => bracketed(name.clone()),
            _ => format!("{}^{times}", bracketed(name.clone())),
        };
    }
    text
}

fn bracketed(name: String) -> String {
    let is_atom = !name.contains([' ', '^'])
        || name.starts_with('[') && name.find(']') == Some(name.len() - 1);
    if is_atom { name } else { format!("({name})") }
}
