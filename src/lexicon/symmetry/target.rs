//! Choosing the cell from which to fix a vertex. Each vertex that need not be fixed may halve the search.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::components::Component;
use super::edges::Joins;
use super::partition::Cell;
use super::refine::Refiner;

/// With fewer cells than this to choose from, refinements are too large to be tried out.
const WORTH_TRYING: usize = 8;
/// Trying cells out costs about as much as taking the component apart did.
const STEPS_FOR_EACH_VERTEX: u64 = 4;

struct Candidate {
    cell: Cell,
    size: usize,
    /// The edges and hyperedges of one vertex that are not settled.
    degree: usize,
    /// The cells that those edges lead to, each of which fixing a vertex will split.
    reach: usize,
}

/// The cell that splits the most others, in a component that has its cells to itself.
pub(super) fn target_cell(component: &Component, refiner: &mut Refiner, joins: &mut Joins) -> Cell {
    let candidates = candidates(component, refiner, joins);
    let mut best = (0, candidates[0].cell);
    if candidates.len() >= WORTH_TRYING {
        let limit = refiner.steps + STEPS_FOR_EACH_VERTEX * component.vertices.len() as u64;
        for Candidate { cell, .. } in candidates {
            let mark = refiner.partition.mark();
            refiner.individualise(refiner.partition.members(cell)[0]);
            if refiner.partition.cells() > best.0 {
                best = (refiner.partition.cells(), cell);
            }
            refiner.partition.undo(mark);
            if refiner.steps > limit {
                break;
            }
        }
    }
    best.1
}

/// The best connected cells, the likeliest first. Fixing hubs first lets the rest fall apart.
fn candidates(component: &Component, refiner: &Refiner, joins: &mut Joins) -> Vec<Candidate> {
    let Refiner { edges, hyperedges, partition, .. } = refiner;
    let mut memberships: FxHashMap<Cell, usize> = FxHashMap::default();
    for &vertex in component.facts.iter().flat_map(|&fact| hyperedges.tuple(fact)) {
        *memberships.entry(partition.cell_of(vertex)).or_default() += 1;
    }
    let candidate = |(cell, _)| {
        let size = partition.size(cell);
        let degree = memberships.get(&cell).map_or(0, |count| count / size);
        let mut candidate = Candidate { cell, size, degree, reach: 0 };
        for join in joins.of(cell, edges, partition).iter().filter(|join| !join.is_complete()) {
            candidate.degree += join.edges as usize;
            candidate.reach += 1;
        }
        candidate
    };
    let mut candidates: Vec<Candidate> = component.by_cell(partition).map(candidate).collect();
    let highest = candidates.iter().map(|it| it.degree).max().unwrap_or(0);
    candidates.retain(|it| 2 * it.degree >= highest);
    candidates.sort_unstable_by_key(|it| Reverse((it.reach, it.size, it.cell)));
    candidates
}
