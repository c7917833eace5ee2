//! Swaps of words that have features: the new word keeps the old one's inflection, and the row's
//! other words are inflected to agree with it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::strategy::Moves;
use crate::lexicon::{Lexicon, Symbol, Words};

type Inflection = SmallVec<[Symbol; 4]>;

/// The words of each type that have each inflection.
#[derive(Debug, Default)]
pub(super) struct Concord(FxHashMap<(usize, Inflection), Vec<Symbol>>);

impl Concord {
    pub(super) fn of(lexicon: &Lexicon, words: &Words) -> Self {
        let mut concord = Self::default();
        for (index, members) in words.types().iter().enumerate().filter(|_| words.has_features()) {
            for &word in members {
                concord.0.entry((index, lexicon.inflection(word))).or_default().push(word);
            }
        }
        concord
    }

    /// What those of the `others` become that cannot stay when `word` and `other` change places.
    pub(super) fn follow(
        &self,
        (lexicon, words): (&Lexicon, &Words),
        [word, other]: [Symbol; 2],
        others: &[Symbol],
    ) -> Option<Moves> {
        let mut exchanged = Moves::new();
        for feature in lexicon.features_of(word) {
            let [old, new] = [word, other].map(|it| lexicon.values(feature, it));
            // `verde` can stand wherever `rosso` does.
            if !old.iter().all(|it| new.contains(it)) {
                // A noun brings its gender along, but `cat` does not become `dogs`.
                let ([old], [new]) = (&old[..], &new[..]) else { return None };
                [word, other].iter().all(|&it| is_inherent(lexicon, feature, it)).then_some(())?;
                exchanged.extend([(*old, *new), (*new, *old)]);
            }
        }
        let image =
            |it: Symbol, map: &Moves| map.iter().find(|pair| pair.0 == it).map_or(it, |it| it.1);
        let mut taken = Vec::from_iter(
            others.iter().chain([&word, &other]).filter_map(|&it| lemma(lexicon, it)),
        );
        let mut moves = Moves::new();
        for &old in others {
            let Some(own @ (feature, old_lemma)) = lemma(lexicon, old) else { continue };
            let had = lexicon.inflection(old);
            let mut wanted = Inflection::from_iter(had.iter().map(|&it| image(it, &exchanged)));
            wanted.sort_unstable();
            let new_lemma = image(old_lemma, &exchanged);
            if wanted == had && new_lemma == old_lemma {
                continue;
            }
            let index = words.type_of(old)?;
            let fits = |it: &Symbol| {
                words.type_of(*it) == Some(index) && lexicon.inflection(*it) == wanted
            };
            let new = lexicon.values(feature, new_lemma).into_iter().find(fits).or_else(|| {
                // Another noun of the old gender has no form in the new one, and so is replaced.
                let alike = self.0.get(&(index, wanted.clone())).filter(|_| new_lemma == own.1)?;
                let (before, after) = alike.split_at((old.index() + other.index()) % alike.len());
                let mut free =
                    after.iter().chain(before).filter_map(|&it| Some((it, lemma(lexicon, it)?)));
                let (new, new_lemma) = free.find(|it| !taken.contains(&it.1))?;
                taken.push(new_lemma);
                exchanged.push((old_lemma, new_lemma.1));
                Some(new)
            })?;
            moves.push((old, new));
        }
        Some(moves)
    }
}

/// The relation that gives the word its lemma, and that lemma.
fn lemma(lexicon: &Lexicon, word: Symbol) -> Option<(u32, Symbol)> {
    let feature = lexicon.features_of(word).into_iter().find(|&it| lexicon.is_lemma(it))?;
    Some((feature, *lexicon.values(feature, word).first()?))
}

/// Whether all forms of the word's lemma have its values of this feature.
fn is_inherent(lexicon: &Lexicon, feature: u32, word: Symbol) -> bool {
    let forms = lemma(lexicon, word).map(|(lemmas, it)| lexicon.values(lemmas, it));
    let own = lexicon.values(feature, word);
    lexicon.is_lemma(feature)
        || forms.iter().flatten().all(|&it| lexicon.values(feature, it) == own)
}
