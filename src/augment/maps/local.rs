//! Any injective local map of an example's symbols, found by backtracking.
//!
//! A symbol keeps to its field and types, or without a type, to its places in the relations. The
//! draws are not uniform.

use std::borrow::Cow;
use std::ops::ControlFlow;

use indexmap::IndexMap;
use rand::RngExt;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::strategy::{Change, Moves, Strategy, Suits, View, Visit, without_identity};
use crate::augment::Random;
use crate::lexicon::{Fact, Lexicon, Reading, Symbol};

/// Candidates that are tried without finding a map before the search gives up on an example.
const PATIENCE: usize = 200_000;
/// The same for one random draw, of which there are several.
const PATIENCE_OF_A_DRAW: usize = 2_000;

#[derive(Debug)]
pub(super) struct LocalMaps {
    /// Symbols that may stand for each other when nothing else is in the example.
    peers: Vec<Vec<Symbol>>,
    peers_of: Vec<u32>,
    /// For each relation, the most facts that one symbol has in it.
    fan_out: Vec<usize>,
}

impl LocalMaps {
    pub(super) fn new(lexicon: &Lexicon) -> Self {
        let structure = lexicon.structure();
        let mut peers: IndexMap<_, Vec<Symbol>> = IndexMap::new();
        let (mut peers_of, mut fan_out) = (Vec::new(), vec![0; structure.relations().len()]);
        for symbol in lexicon.symbols() {
            for facts in structure.facts_of(symbol).chunk_by(|a, b| a.relation == b.relation) {
                let most = &mut fan_out[facts[0].relation as usize];
                *most = facts.len().max(*most);
            }
            let sign = lexicon.sign(symbol);
            let entry = peers.entry((&sign.field, &sign.after, structure.roles(symbol)));
            peers_of.push(entry.index() as u32);
            entry.or_default().push(symbol);
        }
        Self { peers: peers.into_values().collect(), peers_of, fan_out }
    }

    fn peers(&self, symbol: Symbol) -> &[Symbol] {
        &self.peers[self.peers_of[symbol.index()] as usize]
    }

    /// Whether each symbol is plainly stuck: it is pinned, has no peer, or is in the only fact that
    /// such a symbol has in some relation. A search would go through all the facts of a common meaning.
    fn is_stuck(&self, lexicon: &Lexicon, reading: &Reading) -> bool {
        const FEW_FACTS: usize = 8;
        let structure = lexicon.structure();
        let is_lone = |&&symbol: &&Symbol| reading.pins(symbol) || self.peers(symbol).len() == 1;
        let mut stuck: SmallVec<[Symbol; 16]> = SmallVec::new();
        for &symbol in reading.symbols().iter().filter(is_lone) {
            stuck.push(symbol);
            let facts = Some(structure.facts_of(symbol)).filter(|facts| facts.len() <= FEW_FACTS);
            for facts in facts.unwrap_or_default().chunk_by(|a, b| a.relation == b.relation) {
                let tuple = structure.tuple(facts[0]);
                if facts.len() == 1 && tuple.iter().all(|&member| reading.holds(member)) {
                    stuck.extend_from_slice(tuple);
                }
            }
        }
        stuck.sort_unstable();
        stuck.dedup();
        stuck.len() == reading.symbols().len()
    }

    /// What a step's symbol may become, given the images so far. Some may fail the check.
    fn candidates(
        &self,
        view: &View,
        reading: &Reading,
        step: &Step,
        map: &Partial,
    ) -> Untried<'_> {
        let structure = view.lexicon.structure();
        if reading.pins(step.symbol) {
            return Untried::new(vec![step.symbol]);
        }
        let Some((fact, earlier)) = step.tie else { return Untried::new(self.peers(step.symbol)) };
        let (pattern, (anchor, anchor_image)) = (structure.tuple(fact), map.moves[earlier]);
        let fits = |tuple: &&[Symbol]| {
            let mut pairs = pattern.iter().zip(*tuple);
            pairs.all(|(member, found)| map.images.get(member).is_none_or(|image| image == found))
        };
        let hole = pattern
            .iter()
            .position(|&member| member == step.symbol && member != anchor)
            .unwrap_or(0);
        let alike =
            structure.facts_of(anchor_image).iter().filter(|other| other.relation == fact.relation);
        let mut found: Vec<Symbol> = alike
            .map(|&other| structure.tuple(other))
            .filter(fits)
            .map(|tuple| tuple[hole])
            .collect();
        found.retain(|image| self.peers_of[image.index()] == self.peers_of[step.symbol.index()]);
        found.sort_unstable();
        found.dedup();
        Untried::new(found)
    }

    /// Visits the maps, trying next the candidate whose index `pick` gives, out of so many.
    fn search(
        &self,
        (view, reading): (&View, &Reading),
        patience: usize,
        mut pick: impl FnMut(usize) -> usize,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        if self.is_stuck(&view.lexicon, reading) {
            return ControlFlow::Continue(());
        }
        let steps = plan(&view.lexicon, reading);
        let (mut map, mut in_vain) = (Partial::default(), 0);
        let mut untried =
            Vec::from_iter(steps.first().map(|step| self.candidates(view, reading, step, &map)));
        while let Some(depth) = untried.len().checked_sub(1).filter(|_| in_vain < patience) {
            map.truncate(depth);
            let Some(image) = untried[depth].take(&mut pick) else {
                untried.pop();
                continue;
            };
            in_vain += 1;
            let symbol = steps[depth].symbol;
            if image != symbol && reading.pins(image) || !map.extend(&view.lexicon, symbol, image) {
                continue;
            }
            if let Some(step) = steps.get(depth + 1) {
                untried.push(self.candidates(view, reading, step, &map));
            } else if let Some(change) = view.check(reading, &map.moves) {
                in_vain = 0;
                visit(change)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl Strategy for LocalMaps {
    fn draw(
        &self,
        view: &View,
        reading: &Reading,
        _: Suits<'_>,
        random: &mut Random,
    ) -> Option<Change> {
        let (mut drawn, pick) =
            (None, |count: usize| random.random_range(0..count as u32) as usize);
        let _ = self.search(
            (view, reading),
            PATIENCE_OF_A_DRAW.max(4 * reading.symbols().len()),
            pick,
            &mut |change| {
                drawn = Some(change);
                ControlFlow::Break(())
            },
        );
        drawn
    }

    fn each(
        &self,
        view: &View,
        reading: &Reading,
        _: &[Symbol],
        _: Suits<'_>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        self.search((view, reading), PATIENCE, |count| count - 1, visit)
    }

    fn at_most(&self, view: &View, reading: &Reading) -> u64 {
        let choices = |step: Step| match step.tie {
            _ if reading.pins(step.symbol) => 1,
            Some((fact, _)) => {
                self.peers(step.symbol).len().min(self.fan_out[fact.relation as usize])
            }
            None => self.peers(step.symbol).len(),
        };
        let steps = plan(&view.lexicon, reading).into_iter();
        without_identity(steps.map(|step| choices(step) as u64).fold(1, u64::saturating_mul))
    }
}

/// An injective map of the first steps' symbols.
#[derive(Default)]
struct Partial {
    moves: Moves,
    images: FxHashMap<Symbol, Symbol>,
    preimages: FxHashMap<Symbol, Symbol>,
}

impl Partial {
    /// Whether it is still injective and preserves the relations. Only the new move's facts are looked
    /// at, since the kernel would check the whole map again at each step. It does so at the last.
    fn extend(&mut self, lexicon: &Lexicon, symbol: Symbol, image: Symbol) -> bool {
        if self.preimages.contains_key(&image) {
            return false;
        }
        self.moves.push((symbol, image));
        self.images.insert(symbol, image);
        self.preimages.insert(image, symbol);
        let structure = lexicon.structure();
        [(symbol, &self.images), (image, &self.preimages)].into_iter().all(|(new, map)| {
            structure.facts_of(new).iter().all(|&fact| {
                let mapped: Option<SmallVec<[Symbol; 4]>> =
                    structure.tuple(fact).iter().map(|member| map.get(member).copied()).collect();
                mapped.is_none_or(|tuple| structure.holds(fact.relation, &tuple))
            })
        })
    }

    fn truncate(&mut self, length: usize) {
        for (symbol, image) in self.moves.drain(length..) {
            self.images.remove(&symbol);
            self.preimages.remove(&image);
        }
    }
}

/// Candidates that are taken as by `swap_remove`, without copying what may be the whole vocabulary.
struct Untried<'a> {
    all: Cow<'a, [Symbol]>,
    left: usize,
    replaced: FxHashMap<usize, Symbol>,
}

impl<'a> Untried<'a> {
    fn new(all: impl Into<Cow<'a, [Symbol]>>) -> Self {
        let all = all.into();
        Self { left: all.len(), all, replaced: FxHashMap::default() }
    }

    fn take(&mut self, pick: impl FnOnce(usize) -> usize) -> Option<Symbol> {
        self.left = self.left.checked_sub(1)?;
        let at = pick(self.left + 1);
        let last = self.replaced.remove(&self.left).unwrap_or(self.all[self.left]);
        Some(match at == self.left {
            true => last,
            false => self.replaced.insert(at, last).unwrap_or(self.all[at]),
        })
    }
}

/// A symbol to be given an image, and a fact of the example that ties it to an earlier step.
struct Step {
    symbol: Symbol,
    tie: Option<(Fact, usize)>,
}

/// The example's symbols, each as soon as a fact ties it to one before. Pinned ones have no choice, and lead.
fn plan(lexicon: &Lexicon, reading: &Reading) -> Vec<Step> {
    let structure = lexicon.structure();
    let mut steps: IndexMap<Symbol, Option<(Fact, usize)>> = reading
        .symbols()
        .iter()
        .filter(|&&symbol| reading.pins(symbol))
        .map(|&symbol| (symbol, None))
        .collect();
    let mut waiting = reading.symbols().iter();
    for earlier in 0..reading.symbols().len() {
        if earlier == steps.len() {
            steps.extend(
                waiting.find(|symbol| !steps.contains_key(*symbol)).map(|&symbol| (symbol, None)),
            );
        }
        let facts =
            steps.get_index(earlier).map_or(&[][..], |(&symbol, _)| structure.facts_of(symbol));
        for &fact in facts
            .iter()
            .filter(|&&fact| structure.tuple(fact).iter().all(|&member| reading.holds(member)))
        {
            structure
                .tuple(fact)
                .iter()
                .for_each(|&member| _ = steps.entry(member).or_insert(Some((fact, earlier))));
        }
    }
    steps.into_iter().map(|(symbol, tie)| Step { symbol, tie }).collect()
}
