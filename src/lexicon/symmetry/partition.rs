//! An ordered partition of the vertices into cells, whose splits can be undone.
//!
//! Cells are numbered in an order that depends only on the splits, so two states that an
//! isomorphism relates have the same numbers.

use std::ops::Range;

use super::sorter::Sorter;
use crate::lexicon::Symbol;

pub(super) type Cell = u32;

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

struct Split {
    cell: Cell,
    was: Span,
    first_new: usize,
}

pub(super) struct Partition {
    /// The vertices, cell by cell.
    order: Vec<Symbol>,
    place: Vec<u32>,
    cell_of: Vec<Cell>,
    cells: Vec<Span>,
    trail: Vec<Split>,
    sorter: Sorter,
}

impl Partition {
    pub(super) fn by_colour(colours: &[u32]) -> Self {
        let mut sorted: Vec<(u32, Symbol)> =
            colours.iter().copied().zip((0..).map(Symbol)).collect();
        sorted.sort_unstable();
        let (mut place, mut cell_of, mut cells) =
            (vec![0; sorted.len()], vec![0; sorted.len()], Vec::new());
        let mut start = 0;
        for alike in sorted.chunk_by(|a, b| a.0 == b.0) {
            for (at, &(_, vertex)) in (start..).zip(alike) {
                (place[vertex.index()], cell_of[vertex.index()]) = (at, cells.len() as Cell);
            }
            cells.push(Span { start, len: alike.len() as u32 });
            start += alike.len() as u32;
        }
        Self {
            order: sorted.into_iter().map(|(_, vertex)| vertex).collect(),
            place,
            cell_of,
            cells,
            trail: Vec::new(),
            sorter: Sorter::default(),
        }
    }

    /// The number of vertices.
    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    /// The number of cells, which is also the next new one.
    pub(super) fn cells(&self) -> Cell {
        self.cells.len() as Cell
    }

    pub(super) fn cell_of(&self, vertex: Symbol) -> Cell {
        self.cell_of[vertex.index()]
    }

    pub(super) fn size(&self, cell: Cell) -> usize {
        self.cells[cell as usize].len as usize
    }

    pub(super) fn members(&self, cell: Cell) -> &[Symbol] {
        self.at(self.places(cell))
    }

    /// Where a cell's vertices are. They stay there when it splits.
    pub(super) fn places(&self, cell: Cell) -> Range<usize> {
        self.cells[cell as usize].range()
    }

    pub(super) fn at(&self, places: Range<usize>) -> &[Symbol] {
        &self.order[places]
    }

    pub(super) fn is_fixed(&self, vertex: Symbol) -> bool {
        self.size(self.cell_of(vertex)) == 1
    }

    /// A state for [`Self::undo`] to return to.
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        for Split { cell, was, first_new } in self.trail.drain(mark..).rev() {
            for span in self.cells.drain(first_new..) {
                self.order[span.range()]
                    .iter()
                    .for_each(|vertex| self.cell_of[vertex.index()] = cell);
            }
            self.cells[cell as usize] = was;
        }
    }

    /// Gives some of a cell's vertices a new cell, unless they are all of it.
    pub(super) fn detach(&mut self, cell: Cell, vertices: impl ExactSizeIterator<Item = Symbol>) {
        let (all, count) = (self.size(cell), vertices.len());
        if count < all {
            (0..).zip(vertices).for_each(|(behind, vertex)| self.move_back(vertex, behind));
            self.cut(cell, &[(all - count) as u32, count as u32], 0);
        }
    }

    /// Moves a vertex to the place in its cell that has so many others behind it.
    #[inline(always)]
    pub(super) fn move_back(&mut self, vertex: Symbol, behind: u32) {
        let Span { start, len } = self.cells[self.cell_of(vertex) as usize];
        let (from, to) = (self.place[vertex.index()], start + len - 1 - behind);
        let displaced = std::mem::replace(&mut self.order[to as usize], vertex);
        self.order[from as usize] = displaced;
        self.place[displaced.index()] = from;
        self.place[vertex.index()] = to;
    }

    /// Splits a cell by the keys of its `last` vertices, and from its other vertices. Lists the pieces'
    /// sizes. The largest keeps the cell's number, so that a vertex is seldom renumbered.
    pub(super) fn split(
        &mut self,
        cell: Cell,
        last: usize,
        key: impl Fn(Symbol) -> u32,
        sizes: &mut Vec<u32>,
    ) {
        let places = self.places(cell);
        let first = places.end - last;
        let keyed = &mut self.order[first..places.end];
        sizes.clear();
        if first > places.start {
            sizes.push((first - places.start) as u32);
        }
        if keyed[1..].iter().all(|&vertex| key(vertex) == key(keyed[0])) {
            sizes.push(last as u32);
        } else {
            self.sorter.sort(keyed, key, sizes);
            (first as u32..).zip(&*keyed).for_each(|(at, vertex)| self.place[vertex.index()] = at);
        }
        if sizes.len() > 1 {
            let largest = (0..sizes.len()).rev().max_by_key(|&piece| sizes[piece]).unwrap_or(0);
            self.cut(cell, sizes, largest);
        }
    }

    fn cut(&mut self, cell: Cell, sizes: &[u32], kept: usize) {
        let was = self.cells[cell as usize];
        self.trail.push(Split { cell, was, first_new: self.cells.len() });
        let mut start = was.start;
        for (piece, &len) in sizes.iter().enumerate() {
            let span = Span { start, len };
            start += len;
            if piece == kept {
                self.cells[cell as usize] = span;
            } else {
                let new = self.cells.len() as Cell;
                self.order[span.range()]
                    .iter()
                    .for_each(|vertex| self.cell_of[vertex.index()] = new);
                self.cells.push(span);
            }
        }
    }
}
