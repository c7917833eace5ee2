//! The attributes of words: their values of features such as gender, and their lemmas.
//!
//! An attribute is a symbol that no text spells. It counts as a part of every row that has its word.
//!
//! So every map keeps agreement. A swapped word keeps its inflection. If the new word brings
//! another value that all its forms have, such as a gender, the two values change places in the
//! whole row. A form with several values is replaced only by one that has them all. A word that
//! another relation ties, by a form, its lemma or a value, moves only by a symmetry of the whole
//! lexicon.

use smallvec::SmallVec;

use super::Words;
use crate::lexicon::{Hom, Lexicon, Relation, Symbol, Violation};

type Symbols = SmallVec<[Symbol; 4]>;

impl Words {
    /// The field that attributes are tied to. No example has it.
    pub(crate) const FEATURES: &str = "features";
    /// The feature that the forms in one row of a paradigm share.
    pub(crate) const LEMMA: &str = "lemma";

    /// The kernel's check of a map of one row's symbols, with the moves of attributes that it implies.
    pub(crate) fn check_row(
        &self,
        lexicon: &Lexicon,
        symbols: &[Symbol],
        moves: &[(Symbol, Symbol)],
    ) -> Result<Hom, Violation> {
        if !self.has_features() {
            return lexicon.check_local(symbols, moves);
        }
        let (mut domain, mut implied) = (symbols.to_vec(), Vec::new());
        for &word in symbols {
            let image = moves.iter().find(|it| it.0 == word).map_or(word, |it| it.1);
            for feature in lexicon.features_of(word) {
                let [old, new] = [word, image].map(|it| lexicon.values(feature, it));
                if let ([old], [new]) = (&old[..], &new[..]) {
                    implied.push((*old, *new));
                }
                domain.extend(old);
            }
        }
        domain.sort_unstable();
        domain.dedup();
        // A word of both genders has the one that comes in, which takes the place of the one that goes.
        for (old, new) in implied.clone() {
            implied.extend(implied.iter().all(|it| it.0 != new).then_some((new, old)));
        }
        implied.extend(moves);
        let hom = lexicon.check_local(&domain, &implied)?;
        let mut attributes = Vec::from_iter(domain.iter().filter(|&&it| lexicon.is_attribute(it)));
        attributes.sort_unstable_by_key(|&&it| hom.apply(it));
        match attributes.windows(2).find(|it| hom.apply(*it[0]) == hom.apply(*it[1])) {
            // Words that do not agree would come to agree.
            Some(merged) => Err(Violation::TwoImages(lexicon.name(*merged[0]).to_owned())),
            None => Ok(hom),
        }
    }
}

impl Lexicon {
    pub(crate) fn is_attribute(&self, symbol: Symbol) -> bool {
        self.sign(symbol).field.as_deref() == Some(Words::FEATURES)
    }

    /// Whether the relation gives words their attributes: those of one feature, or of several together.
    pub(crate) fn is_feature(&self, relation: &Relation) -> bool {
        let gives = |tuple: &[Symbol]| {
            !self.is_attribute(tuple[0]) && tuple[1..].iter().all(|&it| self.is_attribute(it))
        };
        relation.arity > 1 && !relation.members.is_empty() && relation.tuples().all(gives)
    }

    /// The positions of the binary relations that give this word an attribute.
    pub(crate) fn features_of(&self, word: Symbol) -> SmallVec<[u32; 4]> {
        let structure = self.structure();
        let facts = if self.is_attribute(word) { &[] } else { structure.facts_of(word) };
        let own = facts.iter().filter(|&&fact| {
            matches!(*structure.tuple(fact), [first, value] if first == word && self.is_attribute(value))
        });
        let mut features = SmallVec::from_iter(own.map(|fact| fact.relation));
        features.dedup();
        features
    }

    /// A word's values of a feature, or a lemma's forms.
    pub(crate) fn values(&self, feature: u32, symbol: Symbol) -> Symbols {
        let pairs = self.structure().facts_in(feature, symbol).iter();
        let members = pairs.flat_map(|&fact| self.structure().tuple(fact));
        members.copied().filter(|&it| it != symbol).collect()
    }

    pub(crate) fn is_lemma(&self, feature: u32) -> bool {
        self.structure().relations()[feature as usize].name == Words::LEMMA
    }

    /// The word's attributes but for its lemma, sorted.
    pub(crate) fn inflection(&self, word: Symbol) -> Symbols {
        let features = self.features_of(word).into_iter().filter(|&it| !self.is_lemma(it));
        let mut values = Symbols::from_iter(features.flat_map(|it| self.values(it, word)));
        values.sort_unstable();
        values
    }
}
