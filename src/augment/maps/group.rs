//! Images under the lexicon's whole automorphism group.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::strategy::{Change, Moves, Strategy, Suits, View, Visit, without_identity};
use crate::augment::Random;
use crate::lexicon::{Group, Reader, Reading, Symbol};

#[derive(Debug)]
pub(super) struct Symmetries {
    group: Group,
    /// The generators that move each symbol.
    movers: FxHashMap<Symbol, Vec<usize>>,
}

impl Symmetries {
    pub(super) fn new(view: &View, reader: &Reader) -> Self {
        let group = Group::fixing(&view.lexicon, reader.kept(), Group::DEFAULT_BUDGET);
        let mut movers: FxHashMap<Symbol, Vec<usize>> = FxHashMap::default();
        for (index, generator) in group.generators().iter().enumerate() {
            generator
                .moves()
                .iter()
                .for_each(|&(moved, _)| movers.entry(moved).or_default().push(index));
        }
        Self { group, movers }
    }

    fn can_move(&self, reading: &Reading) -> bool {
        reading
            .symbols()
            .iter()
            .any(|&symbol| !reading.pins(symbol) && self.group.orbit(symbol).len() > 1)
    }
}

impl Strategy for Symmetries {
    fn draw(
        &self,
        view: &View,
        reading: &Reading,
        _: Suits<'_>,
        random: &mut Random,
    ) -> Option<Change> {
        self.can_move(reading)
            .then(|| view.check(reading, &self.group.sample_on(reading.symbols(), random)))?
    }

    /// The example's orbit, breadth first.
    fn each(
        &self,
        view: &View,
        reading: &Reading,
        _: &[Symbol],
        _: Suits<'_>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        // Images that move a pinned symbol are passed through, and may be nearly all of a vast orbit.
        const MOST_IN_VAIN: usize = 100_000;
        // A long row's image is kept too, so it counts as several.
        const SYMBOLS_PER_IMAGE: usize = 32;
        let symbols = reading.symbols();
        let mut orbit: IndexSet<SmallVec<[Symbol; 6]>, FxBuildHasher> = IndexSet::default();
        orbit.extend(self.can_move(reading).then(|| symbols.into()));
        let (mut next, mut in_vain) = (0, 0);
        while let Some(images) = orbit.get_index(next).filter(|_| in_vain < MOST_IN_VAIN).cloned() {
            let mut movers: Vec<usize> = images
                .iter()
                .filter_map(|image| self.movers.get(image))
                .flatten()
                .copied()
                .collect();
            movers.sort_unstable();
            movers.dedup();
            for generator in movers.into_iter().map(|index| &self.group.generators()[index]) {
                if let (at, true) =
                    orbit.insert_full(images.iter().map(|&image| generator.apply(image)).collect())
                {
                    let moves: Moves =
                        symbols.iter().copied().zip(orbit[at].iter().copied()).collect();
                    match view.check(reading, &moves) {
                        Some(change) => visit(change)?,
                        None => in_vain += symbols.len().div_ceil(SYMBOLS_PER_IMAGE),
                    }
                }
            }
            next += 1;
        }
        ControlFlow::Continue(())
    }

    fn at_most(&self, _: &View, reading: &Reading) -> u64 {
        let choices = reading.symbols().iter().map(|&symbol| self.group.orbit(symbol).len() as u64);
        let images = choices.fold(1, u64::saturating_mul);
        without_identity(images.min(self.group.order().to_u64().unwrap_or(u64::MAX)))
    }

    fn caveat(&self, _: &View) -> Option<&'static str> {
        match (self.group.is_complete(), self.group.generators().is_empty()) {
            (false, _) => {
                Some("the search for the group ran out of steps, so only a subgroup is used")
            }
            (true, true) => Some("the lexicon has no symmetry; `--method local` needs none"),
            (true, false) => None,
        }
    }
}
