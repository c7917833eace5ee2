//! Domains from orbits and refinement colours, for the kinds of map that preserve them.
//!
//! Symmetries are narrowed by the orbits of the group that fixes the constrained symbols. Other
//! two-way maps of one lexicon use the refinement colours of its twin classes, and isomorphisms
//! those of the two lexicons side by side.

use rustc_hash::FxHashMap;

use super::budget::{Budget, Searched, Stop};
use super::domains::Domain;
use super::problem::{Merging, Problem};
use crate::lexicon::symmetry::colours;
use crate::lexicon::{Group, Lexicon, Relation, Structure, Symbol};

/// The automorphisms that give some symbols required images: `map` after each one of `group`.
pub(super) struct Coset {
    map: Vec<Symbol>,
    pub(super) group: Group,
}

/// What the search of the group says about the automorphisms with some required images.
pub(super) enum Automorphisms {
    Are(Box<Coset>),
    None,
    Unknown,
}

pub(super) fn automorphisms(
    lexicon: &Lexicon,
    required: &[(Symbol, Symbol)],
    budget: &Budget,
) -> Automorphisms {
    let (kept, sent): (Vec<_>, Vec<_>) = required.iter().partition(|(from, to)| from == to);
    let mut fixed: Vec<Symbol> = kept.iter().map(|&(from, _)| from).collect();
    let mut map: Vec<Symbol> = lexicon.symbols().collect();
    let mut group = super::stabiliser(lexicon, fixed.clone(), budget);
    for (from, to) in sent {
        let before = lexicon.symbols().find(|symbol| map[symbol.index()] == to);
        let Some(step) = before.and_then(|before| group.taking(lexicon, from, before)) else {
            return if group.is_complete() { Automorphisms::None } else { Automorphisms::Unknown };
        };
        map = lexicon.symbols().map(|symbol| map[step.apply(symbol).index()]).collect();
        fixed.push(from);
        if group.orbit(from).len() > 1 || !group.is_complete() {
            group = super::stabiliser(lexicon, fixed.clone(), budget);
        }
    }
    match group.is_complete() {
        true => Automorphisms::Are(Box::new(Coset { map, group })),
        false => Automorphisms::Unknown,
    }
}

/// An automorphism that makes the `chosen` moves, and none of the `refused` ones of one symbol.
pub(super) fn extension(
    lexicon: &Lexicon,
    chosen: &[(Symbol, Symbol)],
    refused: &[(Symbol, Symbol)],
    budget: &mut Budget,
) -> Searched<Option<Vec<Symbol>>> {
    let searches = 1 + chosen.iter().filter(|(from, to)| from != to).count();
    budget.spend(searches * (lexicon.len() + lexicon.structure().fact_count()))?;
    let Coset { map, group } = match automorphisms(lexicon, chosen, budget) {
        Automorphisms::Are(coset) => *coset,
        Automorphisms::None => return Ok(None),
        Automorphisms::Unknown => return Err(Stop::Budget),
    };
    let Some(&(symbol, _)) = refused.first() else { return Ok(Some(map)) };
    let mut orbit = group.orbit(symbol).iter();
    let other = orbit.find(|other| !refused.contains(&(symbol, map[other.index()])));
    let step = other.and_then(|&other| group.taking(lexicon, symbol, other));
    Ok(step.map(|step| lexicon.symbols().map(|symbol| map[step.apply(symbol).index()]).collect()))
}

impl Coset {
    /// These are exact: some automorphism makes each choice.
    pub(super) fn domains(&self) -> Vec<Domain> {
        let orbit = |symbol: Symbol| self.group.orbit(symbol).first().copied();
        let symbols = || (0..self.map.len() as u32).map(Symbol);
        let images = symbols().map(|symbol| (orbit(symbol), self.map[symbol.index()]));
        by_label(symbols().map(orbit), images)
    }
}

/// Domains by colour, if every map of the problem is an isomorphism, or is one on the twin classes.
pub(super) fn by_colour(problem: &Problem) -> Option<Vec<Domain>> {
    let Problem { source, target, target_relations, required, .. } = problem;
    let mut domains = match &problem.merging {
        Merging::Never if problem.both_ways && source.size() == target.size() => {
            let colours = joint_colours(source, target, target_relations, required);
            let (own, other) = colours.split_at(source.size());
            by_label(own.iter(), other.iter().zip(target.symbols()))
        }
        // A homomorphism of one lexicon permutes its twin classes, whatever their sizes.
        Merging::Twins(classes) if problem.kernel.is_some() => {
            let class = |symbol: Symbol| Symbol(classes[symbol.index()]);
            let size = classes.iter().max().map_or(0, |&last| last as usize + 1);
            let relations = source.relations().iter().map(|relation| renamed(relation, class));
            let quotient = Structure::new(size, relations.collect());
            let required = Vec::from_iter(required.iter().map(|&(a, b)| (class(a), class(b))));
            let colours = joint_colours(&quotient, &quotient, target_relations, &required);
            let (own, other) = colours.split_at(size);
            let images = target.symbols().map(|image| (other[class(image).index()], image));
            by_label(source.symbols().map(|symbol| own[class(symbol).index()]), images)
        }
        _ => return None,
    };
    for &(from, to) in required {
        let domain = &mut domains[from.index()];
        *domain = domain.binary_search(&to).ok().map(|_| to).into_iter().collect();
    }
    Some(domains)
}

/// The colours of two structures side by side, with a mark on each required pair. An isomorphism
/// and its inverse are one automorphism of the whole, so they keep these colours.
fn joint_colours(
    source: &Structure,
    target: &Structure,
    target_relations: &[Option<u32>],
    required: &[(Symbol, Symbol)],
) -> Vec<u32> {
    let shift = |symbol: Symbol| Symbol(symbol.0 + source.size() as u32);
    let mut relations = Vec::from_iter(target.relations().iter().map(|r| renamed(r, shift)));
    for (relation, target_relation) in source.relations().iter().zip(target_relations) {
        match target_relation {
            Some(target_relation) => {
                relations[*target_relation as usize].members.extend(&relation.members)
            }
            None => relations.push(relation.clone()),
        }
    }
    relations.extend(required.iter().map(|&(from, to)| Relation {
        name: String::new(),
        arity: 1,
        members: vec![from, shift(to)],
    }));
    colours(&Structure::new(source.size() + target.size(), relations))
}

fn renamed(relation: &Relation, rename: impl Fn(Symbol) -> Symbol) -> Relation {
    let members = relation.members.iter().copied().map(rename).collect();
    Relation { name: String::new(), arity: relation.arity, members }
}

/// For each of `labels`, the images that bear it.
fn by_label<L: Eq + std::hash::Hash>(
    labels: impl Iterator<Item = L>,
    images: impl Iterator<Item = (L, Symbol)>,
) -> Vec<Domain> {
    let mut lists = FxHashMap::<L, Vec<Symbol>>::default();
    images.for_each(|(label, image)| lists.entry(label).or_default().push(image));
    lists.values_mut().for_each(|list| list.sort_unstable());
    let shared: FxHashMap<L, Domain> =
        lists.into_iter().map(|(l, list)| (l, list.into())).collect();
    labels.map(|label| shared.get(&label).cloned().unwrap_or_default()).collect()
}
