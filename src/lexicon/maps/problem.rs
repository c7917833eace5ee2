//! What a map between two structures must satisfy, and the check of a finished one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::lexicon::{Lexicon, Structure, Symbol};

pub(super) type Tuple = SmallVec<[Symbol; 4]>;

pub(super) struct Problem<'a> {
    pub(super) source: &'a Structure,
    pub(super) target: &'a Structure,
    /// For each relation of the source, the target's of that name. A missing one is empty.
    pub(super) target_relations: Vec<Option<u32>>,
    /// Falsehoods must stay false, as facts must stay true.
    pub(super) both_ways: bool,
    pub(super) merging: Merging,
    /// Symbols with the images that they must have.
    pub(super) required: Vec<(Symbol, Symbol)>,
    /// The lexicon, when the maps are its homomorphisms, which its kernel can check.
    pub(super) kernel: Option<&'a Lexicon>,
}

/// Which symbols may share an image.
pub(super) enum Merging {
    Never,
    /// Those with the same class number.
    Twins(Vec<u32>),
    Freely,
}

impl Merging {
    /// Symbols of different kinds have different images.
    pub(super) fn kind(&self, symbol: Symbol) -> u32 {
        match self {
            Self::Never => symbol.0,
            Self::Twins(classes) => classes[symbol.index()],
            Self::Freely => 0,
        }
    }
}

impl Problem<'_> {
    pub(super) fn is_injective(&self) -> bool {
        matches!(self.merging, Merging::Never)
    }

    /// Whether the target has the fact that `image` makes of one of the source's `relation`.
    pub(super) fn holds(&self, relation: u32, image: &[Symbol]) -> bool {
        self.target_relations[relation as usize]
            .is_some_and(|target_relation| self.target.holds(target_relation, image))
    }

    /// Checks a map, given as the image of each symbol. It relies on no twins, orbits or colours.
    pub(super) fn accepts(&self, images: &[Symbol]) -> bool {
        let mut preimages = FxHashMap::<Symbol, u64>::default();
        images.iter().for_each(|&image| *preimages.entry(image).or_default() += 1);
        if self.is_injective() && preimages.len() < images.len()
            || self.required.iter().any(|&(from, to)| images[from.index()] != to)
        {
            return false;
        }
        match self.kernel {
            Some(lexicon) => lexicon
                .check(&Vec::from_iter(lexicon.symbols().zip(images.iter().copied())))
                .is_ok(),
            None => self.keeps_facts(images) && (!self.both_ways || self.gains_none(&preimages)),
        }
    }

    fn keeps_facts(&self, images: &[Symbol]) -> bool {
        facts(self.source).all(|(relation, tuple)| {
            self.holds(relation, &tuple.iter().map(|s| images[s.index()]).collect::<Tuple>())
        })
    }

    /// Every fact lands on a fact. So no falsehood does, if only that many tuples do.
    fn gains_none(&self, preimages: &FxHashMap<Symbol, u64>) -> bool {
        let landing = facts(self.target).map(|(_, tuple)| {
            let counts = tuple.iter().map(|symbol| preimages.get(symbol).copied().unwrap_or(0));
            counts.fold(1, u64::saturating_mul)
        });
        landing.fold(0, u64::saturating_add) == self.source.fact_count() as u64
    }
}

/// Each tuple, with the number of its relation.
pub(super) fn facts(structure: &Structure) -> impl Iterator<Item = (u32, &[Symbol])> {
    let relations = (0..).zip(structure.relations());
    relations.flat_map(|(number, relation)| relation.tuples().map(move |tuple| (number, tuple)))
}
