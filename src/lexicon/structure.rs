//! Relations over numbered symbols, indexed by the symbols that each tuple holds.

use std::cmp::Ordering;
use std::sync::OnceLock;

use super::matrix::Matrix;

/// One symbol of a [`Lexicon`](super::Lexicon).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(crate) u32);

impl Symbol {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A named set of tuples, stored end to end.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Relation {
    pub(crate) name: String,
    /// At least 1.
    pub(crate) arity: usize,
    pub(crate) members: Vec<Symbol>,
}

impl Relation {
    pub(crate) fn tuples(&self) -> std::slice::ChunksExact<'_, Symbol> {
        self.members.chunks_exact(self.arity)
    }
}

/// Sorts tuples that are stored end to end, and drops repeats. Gives their matrix, if they have one.
pub(super) fn sort_tuples(members: &mut Vec<Symbol>, arity: usize) -> Option<Matrix> {
    let matrix = Matrix::of(members, arity);
    if !members.chunks_exact(arity).is_sorted_by(|a, b| a < b) {
        match &matrix {
            Some(matrix) => matrix.list(members),
            None => sort_sparse(members, arity),
        }
    }
    matrix
}

fn sort_sparse(members: &mut Vec<Symbol>, arity: usize) {
    let width = (members.iter().fold(1, |all, symbol| all | symbol.0).ilog2() + 1) as usize;
    if arity * width > 64 {
        let mut tuples: Vec<&[Symbol]> = members.chunks_exact(arity).collect();
        tuples.sort_unstable();
        tuples.dedup();
        *members = tuples.concat();
        return;
    }
    // Short tuples sort several times faster as numbers than by reference.
    let pack = |tuple: &[Symbol]| tuple.iter().fold(0, |bits, it| bits << width | u64::from(it.0));
    let mut numbers: Vec<u64> = members.chunks_exact(arity).map(pack).collect();
    numbers.sort_unstable();
    numbers.dedup();
    members.truncate(numbers.len() * arity);
    for (tuple, mut bits) in members.chunks_exact_mut(arity).zip(numbers) {
        for symbol in tuple.iter_mut().rev() {
            (*symbol, bits) = (Symbol((bits & ((1 << width) - 1)) as u32), bits >> width);
        }
    }
}

/// One tuple of one relation. Facts sort as their (relation, tuple) pairs do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Fact {
    pub(crate) relation: u32,
    row: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct Structure {
    relations: Vec<Relation>,
    /// Where each symbol's facts start in `incidence`.
    starts: Vec<usize>,
    /// The facts of each symbol. It is made on first use, since a dense graph's group is found without it.
    incidence: OnceLock<Vec<Fact>>,
    matrices: Vec<Option<Matrix>>,
}

impl Structure {
    /// All members of `relations` are below `size`.
    pub(crate) fn new(size: usize, mut relations: Vec<Relation>) -> Self {
        let matrices =
            relations.iter_mut().map(|it| sort_tuples(&mut it.members, it.arity)).collect();
        let mut starts = vec![0; size + 1];
        for_each_member(&relations, |symbol, _| starts[symbol.index() + 1] += 1);
        for symbol in 0..size {
            starts[symbol + 1] += starts[symbol];
        }
        Self { relations, starts, incidence: OnceLock::new(), matrices }
    }

    fn index(&self) -> Vec<Fact> {
        let mut next = self.starts.clone();
        let mut incidence = vec![Fact { relation: 0, row: 0 }; self.starts[self.size()]];
        for_each_member(&self.relations, |symbol, fact| {
            incidence[next[symbol.index()]] = fact;
            next[symbol.index()] += 1;
        });
        incidence
    }

    pub(crate) fn size(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.size() as u32).map(Symbol)
    }

    pub(super) fn fact_count(&self) -> usize {
        self.relations.iter().map(|relation| relation.tuples().len()).sum()
    }

    /// The number of symbols plus the number of facts that each is in.
    pub(crate) fn weight(&self) -> usize {
        self.size() + self.starts[self.size()]
    }

    pub(crate) fn facts(&self) -> impl Iterator<Item = Fact> {
        let rows = (0..).zip(self.relations.iter().map(|relation| relation.tuples().len() as u32));
        rows.flat_map(|(relation, rows)| (0..rows).map(move |row| Fact { relation, row }))
    }

    pub(crate) fn relations(&self) -> &[Relation] {
        &self.relations
    }

    /// The relations of arity 1.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Relation> {
        self.relations.iter().filter(|relation| relation.arity == 1)
    }

    pub(crate) fn relation(&self, fact: Fact) -> &Relation {
        &self.relations[fact.relation as usize]
    }

    pub(crate) fn tuple(&self, fact: Fact) -> &[Symbol] {
        let relation = self.relation(fact);
        &relation.members[fact.row as usize * relation.arity..][..relation.arity]
    }

    /// The facts that hold `symbol`, each once, in order.
    pub(crate) fn facts_of(&self, symbol: Symbol) -> &[Fact] {
        let incidence = self.incidence.get_or_init(|| self.index());
        &incidence[self.starts[symbol.index()]..self.starts[symbol.index() + 1]]
    }

    /// The length of [`Self::facts_of`], without making the index.
    pub(super) fn count_facts_of(&self, symbol: Symbol) -> usize {
        self.starts[symbol.index() + 1] - self.starts[symbol.index()]
    }

    /// The facts of one relation that hold `symbol`.
    pub(crate) fn facts_in(&self, relation: u32, symbol: Symbol) -> &[Fact] {
        let facts = self.facts_of(symbol);
        let facts = &facts[facts.partition_point(|fact| fact.relation < relation)..];
        &facts[..facts.partition_point(|fact| fact.relation == relation)]
    }

    /// A symbol's types, each as (relation, 0). If it has none, these are the (relation, column) pairs
    /// in which it stands, so that a meaning and a word never have the same roles.
    pub(crate) fn roles(&self, symbol: Symbol) -> Vec<(u32, usize)> {
        let places = |&fact: &Fact| {
            self.tuple(fact)
                .iter()
                .zip(0..)
                .filter(|&(&member, _)| member == symbol)
                .map(move |(_, at)| (fact.relation, at))
        };
        let mut roles: Vec<(u32, usize)> = self.facts_of(symbol).iter().flat_map(places).collect();
        let is_type =
            |&(relation, _): &(u32, usize)| self.relations()[relation as usize].arity == 1;
        if roles.iter().any(is_type) {
            roles.retain(is_type);
        }
        roles.sort_unstable();
        roles.dedup();
        roles
    }

    pub(super) fn matrix(&self, relation: u32) -> Option<&Matrix> {
        self.matrices.get(relation as usize)?.as_ref()
    }

    /// `tuple` has the relation's arity.
    pub(crate) fn holds(&self, relation: u32, tuple: &[Symbol]) -> bool {
        if let (Some(matrix), &[a, b]) = (self.matrix(relation), tuple) {
            return matrix.has(a, b);
        }
        // Any member's facts would do. A short list is not worth the cache misses of finding a shorter.
        let lists = || tuple.iter().map(|&symbol| self.facts_of(symbol));
        let facts = lists()
            .find(|facts| facts.len() <= 16)
            .or_else(|| lists().min_by_key(|facts| facts.len()));
        let compare = |&fact: &Fact| match fact.relation.cmp(&relation) {
            Ordering::Equal if tuple.len() > 1 => self.tuple(fact).cmp(tuple),
            decided => decided,
        };
        facts.unwrap_or_default().binary_search_by(compare).is_ok()
    }
}

fn for_each_member(relations: &[Relation], mut visit: impl FnMut(Symbol, Fact)) {
    for (relation, tuples) in (0..).zip(relations.iter().map(Relation::tuples)) {
        for (row, tuple) in (0..).zip(tuples) {
            // Most tuples are pairs, which need no loop.
            if let &[a, b] = tuple
                && a != b
            {
                visit(a, Fact { relation, row });
                visit(b, Fact { relation, row });
                continue;
            }
            for (position, symbol) in tuple.iter().enumerate() {
                if !tuple[..position].contains(symbol) {
                    visit(*symbol, Fact { relation, row });
                }
            }
        }
    }
}
