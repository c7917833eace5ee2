//! Whether a map of one row's symbols is a part of a symmetry of the whole lexicon.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::lexicon::{Group, Hom, Lexicon, Symbol};

/// The symbols and facts that all searches together may start from, which is a few seconds' work.
const EFFORT: usize = 20_000_000;
/// The steps of each search.
const STEPS: u64 = 50_000_000;

type Moves = Vec<(Symbol, Symbol)>;

#[derive(Debug)]
pub(super) struct Extensions<'a> {
    lexicon: &'a Lexicon,
    group: OnceLock<Group>,
}

impl<'a> Extensions<'a> {
    pub(super) fn of(lexicon: &'a Lexicon) -> Self {
        Self { lexicon, group: OnceLock::new() }
    }

    /// Closes each chain `a -> b -> c` of the map into a cycle. `None` if that gives no symmetry.
    pub(super) fn close(&self, map: &Hom) -> Option<Hom> {
        let (mut moves, before) =
            (map.moves().to_vec(), FxHashMap::from_iter(map.moves().iter().map(|it| (it.1, it.0))));
        for &(_, end) in map.moves().iter().filter(|it| map.apply(it.1) == it.1) {
            let chain = std::iter::successors(Some(end), |it| before.get(it).copied());
            moves.extend(chain.take(before.len() + 1).last().map(|start| (end, start)));
        }
        (before.len() == map.moves().len()).then(|| self.lexicon.check(&moves).ok())?
    }

    /// A quick test, which passes every map that some symmetry extends.
    pub(super) fn may_extend(&self, map: &Hom) -> bool {
        let orbit =
            |from| self.group.get_or_init(|| Group::within(self.lexicon, STEPS)).orbit(from);
        self.close(map).is_some()
            || map.moves().iter().all(|(from, to)| orbit(*from).binary_search(to).is_ok())
    }

    /// Looks for a symmetry that agrees with a map on its row's symbols. The calls share one budget.
    pub(super) fn searcher(&self) -> impl FnMut(&Hom, &[Symbol]) -> Option<Hom> {
        let mut searches =
            EFFORT / (self.lexicon.len() + self.lexicon.structure().weight()).max(2000);
        let mut stabilisers = FxHashMap::default();
        move |map: &Hom, symbols: &[Symbol]| {
            self.may_extend(map).then_some(())?;
            // The inverse of the symmetry so far, which is right for the symbols before the nth.
            let mut inverse = Vec::from_iter(self.lexicon.symbols());
            for (nth, &from) in symbols.iter().enumerate() {
                let to = inverse[map.apply(from).index()];
                if to == from {
                    continue;
                }
                if !stabilisers.contains_key(&symbols[..nth]) {
                    searches = searches.checked_sub(1)?;
                    stabilisers.insert(
                        symbols[..nth].to_vec(),
                        Group::fixing(self.lexicon, &symbols[..nth], STEPS),
                    );
                }
                let back = stabilisers[&symbols[..nth]].taking(self.lexicon, to, from)?;
                inverse.iter_mut().for_each(|it| *it = back.apply(*it));
            }
            let symmetry = self
                .lexicon
                .check(&Moves::from_iter(inverse.into_iter().zip(self.lexicon.symbols())))
                .ok()?;
            symbols.iter().all(|&it| symmetry.apply(it) == map.apply(it)).then_some(symmetry)
        }
    }
}
