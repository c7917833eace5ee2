//! Choosing the cell from which to fix a vertex.

use rustc_hash::FxHashMap;

use super::components::Component;
use super::edges::Joins;
use super::partition::Cell;
use super::refine::Refiner;

struct Candidate {
    cell: Cell,
    size: usize,
    /// The edges and hyperedges of one vertex that are not settled.
    degree: usize,
    /// The cells that those edges lead to, each of which fixing a vertex will split.
    reach: usize,
}

/// Among the best connected cells of a component that has its cells to itself, the one that splits
/// the most others, and then the largest. Fixing hubs first lets the rest fall apart.
pub(super) fn target_cell(component: &Component, refiner: &Refiner, joins: &mut Joins) -> Cell {
    let Refiner { edges, hyperedges, partition, .. } = refiner;
    let mut memberships: FxHashMap<Cell, usize> = FxHashMap::default();
    for &vertex in component.facts.iter().flat_map(|&fact| hyperedges.tuple(fact)) {
        *memberships.entry(partition.cell_of(vertex)).or_default() += 1;
    }
    let candidate = |(cell, _)| {
        let size = partition.size(cell);
        let mut degree = memberships.get(&cell).map_or(0, |count| count / size);
        let live = joins.of(cell, edges, partition).iter().filter(|join| !join.is_complete());
        let reach = live.map(|join| degree += join.edges as usize).count();
        Candidate { cell, size, degree, reach }
    };
    let candidates: Vec<Candidate> = component.by_cell(partition).map(candidate).collect();
    let highest = candidates.iter().map(|it| it.degree).max().unwrap_or(0);
    let best_connected = candidates.iter().filter(|it| 2 * it.degree >= highest);
    best_connected.max_by_key(|it| (it.reach, it.size, it.cell)).map_or(0, |it| it.cell)
}
