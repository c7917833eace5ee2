//! A shortest cycle of a directed graph.
//!
//! A breadth-first search finds the shortest cycle through one vertex, which is then removed, with
//! all that then lie between no cycles. The searches start from the vertices of some cycle. So a
//! hierarchy with one wrong edge takes few of them, and one with none takes linear time.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::lexicon::Symbol;

const FORWARD: usize = 0;
const BACKWARD: usize = 1;
/// What it costs to follow an edge, as that takes a look-up in a hash table.
const STEPS_FOR_EACH_EDGE: u64 = 10;

pub(super) struct Cycle {
    /// Each has an edge to the next, and the last to the first.
    pub(super) symbols: Vec<Symbol>,
    /// If not, the budget ran out.
    pub(super) is_shortest: bool,
}

/// The budget bears on the cycle's length, and never on whether one is found.
pub(super) fn shortest_cycle(size: usize, edges: &[[Symbol; 2]], budget: u64) -> Option<Cycle> {
    if let Some(&[symbol, _]) = edges.iter().find(|[from, to]| from == to) {
        return Some(Cycle { symbols: vec![symbol], is_shortest: true });
    }
    let mut graph = Graph::new(size, edges);
    let mut best: Option<Vec<Symbol>> = None;
    for start in (0..size as u32).map(Symbol) {
        while let Some(cycle) = graph.cycle_beyond(start) {
            let best = best.get_or_insert_with(|| cycle.clone());
            for vertex in cycle {
                if best.len() == 2 || graph.steps > budget {
                    return Some(Cycle { symbols: best.clone(), is_shortest: best.len() == 2 });
                }
                if let Some(shorter) = graph.cycle_through(vertex, best.len() - 1) {
                    *best = shorter;
                }
                graph.remove(vec![vertex]);
            }
        }
    }
    best.map(|symbols| Cycle { symbols, is_shortest: true })
}

/// Each vertex that is left has an edge from one that is left, and an edge to one.
struct Graph {
    /// In each direction, the neighbours of each vertex, and how many of them are left.
    neighbours: [Vec<Vec<Symbol>>; 2],
    degrees: [Vec<usize>; 2],
    is_left: Vec<bool>,
    steps: u64,
}

impl Graph {
    fn new(size: usize, edges: &[[Symbol; 2]]) -> Self {
        let mut neighbours = [(); 2].map(|()| vec![Vec::new(); size]);
        for &[from, to] in edges {
            neighbours[FORWARD][from.index()].push(to);
            neighbours[BACKWARD][to.index()].push(from);
        }
        let degrees = neighbours.each_ref().map(|all| Vec::from_iter(all.iter().map(Vec::len)));
        let is_end = |vertex: &Symbol| degrees.iter().any(|of| of[vertex.index()] == 0);
        let ends = (0..size as u32).map(Symbol).filter(is_end).collect();
        let mut graph = Self { neighbours, degrees, is_left: vec![true; size], steps: 0 };
        graph.remove(ends);
        graph
    }

    fn remove(&mut self, mut vertices: Vec<Symbol>) {
        while let Some(vertex) = vertices.pop() {
            if !std::mem::take(&mut self.is_left[vertex.index()]) {
                continue;
            }
            for (way, opposite) in [(FORWARD, BACKWARD), (BACKWARD, FORWARD)] {
                for &other in &self.neighbours[way][vertex.index()] {
                    let degree = &mut self.degrees[opposite][other.index()];
                    *degree -= 1;
                    vertices.extend((*degree == 0).then_some(other));
                }
            }
        }
    }

    fn successors(&mut self, vertex: Symbol) -> impl Iterator<Item = Symbol> {
        let Self { neighbours, is_left, steps, .. } = self;
        let all = neighbours[FORWARD][vertex.index()].iter().copied();
        all.inspect(|_| *steps += STEPS_FOR_EACH_EDGE).filter(|other| is_left[other.index()])
    }

    /// The cycle that a walk from `start` runs into, if that vertex is left.
    fn cycle_beyond(&mut self, start: Symbol) -> Option<Vec<Symbol>> {
        let mut walk = IndexSet::<_, FxBuildHasher>::default();
        let mut vertex = self.is_left[start.index()].then_some(start)?;
        loop {
            if let (again, false) = walk.insert_full(vertex) {
                return Some(walk.into_iter().skip(again).collect());
            }
            vertex = self.successors(vertex).next()?;
        }
    }

    /// The shortest cycle through `start`, if it has at most so many edges.
    fn cycle_through(&mut self, start: Symbol, most: usize) -> Option<Vec<Symbol>> {
        // Each vertex that was reached, with its distance and the place here of the one before it.
        let mut reached = IndexMap::<_, (usize, Option<usize>), FxBuildHasher>::default();
        reached.extend(self.is_left[start.index()].then_some((start, (0, None))));
        let mut place = 0;
        loop {
            let (&vertex, &(distance, _)) = reached.get_index(place).filter(|it| it.1.0 < most)?;
            for next in self.successors(vertex) {
                if next == start {
                    let path = std::iter::successors(Some(place), |&at| reached[at].1);
                    let path = path.filter_map(|at| Some(*reached.get_index(at)?.0));
                    return Some(Vec::from_iter(path).into_iter().rev().collect());
                }
                reached.entry(next).or_insert((distance + 1, Some(place)));
            }
            place += 1;
        }
    }
}
