//! Repairing a learned lexicon: each counterexample is a context that splits a type in two.

use rustc_hash::FxHashMap;

use super::soundness::{Images, unrefuted};
use crate::Result;
use crate::augment::{AugmentOptions, Mapper};
use crate::data::{Example, Examples};
use crate::learn::Induction;
use crate::lexicon::Symbol;
use crate::semantics::{Composition, Judgement, judge_all};

/// Early faults are plentiful and show in a small sample. The last one has to come out clean.
const SAMPLES: [usize; 3] = [2_000, 10_000, 50_000];

/// What [`Induction::refine`] did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refinement {
    /// How often a type was split.
    pub splits: usize,
    /// The swaps of the last sample that were valid. With none, nothing speaks for the types.
    pub valid: usize,
    /// Those that the composition could not judge.
    pub unknown: usize,
}

impl Induction {
    /// Splits types until 50,000 swaps of the examples, or all if there are fewer, hold no counterexample.
    ///
    /// A swap counts against a type if it is invalid, or if it is unknown while its parent is valid.
    ///
    /// # Errors
    ///
    /// If the composition fails.
    pub fn refine(
        &mut self,
        examples: &Examples,
        composition: &dyn Composition,
    ) -> Result<Refinement> {
        let (parents, is_valid) = unrefuted(examples, composition)?;
        let (mut done, mut size) = (Refinement::default(), 0);
        for seed in 0.. {
            let Some(&count) = SAMPLES.get(size) else { break };
            let options = AugmentOptions {
                lexicon: Some(self.lexicon().clone()),
                seed,
                ..AugmentOptions::default()
            };
            let mapper = Mapper::fit_as_written(&parents, options)?;
            let Images { rows, origins, .. } = Images::sample(&mapper, &parents, count)?;
            let mut splitter = Splitter::new(&mapper, composition, parents.fields());
            let judgements = judge_all(composition, &rows)?;
            done.valid =
                judgements.iter().filter(|judgement| **judgement == Judgement::Valid).count();
            done.unknown = judgements.len() - done.valid;
            let judged = origins.iter().zip(judgements);
            let mut failures: Vec<_> = judged
                .filter(|((parent, _), judgement)| fails(judgement, is_valid[*parent]))
                .collect();
            // When both words are in the example, either place may be at fault, so those wait.
            failures.sort_by_key(|((_, moves), _)| splitter.words_moved(moves).count());
            for ((parent, moves), _) in failures {
                splitter.split(parents.at(*parent), is_valid[*parent], moves)?;
            }
            match splitter.splits {
                0 => size += 1,
                _ => self.split_types(|symbol| splitter.part_of.get(&symbol).copied()),
            }
            done.splits += splitter.splits;
        }
        Ok(done)
    }
}

fn fails(image: &Judgement, parent_is_valid: bool) -> bool {
    matches!(image, Judgement::Invalid(_)) || parent_is_valid && *image != Judgement::Valid
}

/// The types of one round, as they are being split.
struct Splitter<'a> {
    mapper: &'a Mapper,
    composition: &'a dyn Composition,
    fields: &'a [String],
    parts: Vec<Vec<Symbol>>,
    part_of: FxHashMap<Symbol, usize>,
    splits: usize,
}

impl<'a> Splitter<'a> {
    fn new(mapper: &'a Mapper, composition: &'a dyn Composition, fields: &'a [String]) -> Self {
        let parts: Vec<Vec<Symbol>> = mapper.types().map(<[_]>::to_vec).collect();
        let part_of = parts
            .iter()
            .enumerate()
            .flat_map(|(part, words)| words.iter().map(move |&word| (word, part)))
            .collect();
        Self { mapper, composition, fields, parts, part_of, splits: 0 }
    }

    fn words_moved<'m>(
        &'m self,
        moves: &'m [(Symbol, Symbol)],
    ) -> impl Iterator<Item = (Symbol, Symbol)> + 'm {
        moves.iter().copied().filter(|(word, _)| self.part_of.contains_key(word))
    }

    /// Tries every peer in the place of the word that was swapped, and parts those that fail from the rest.
    fn split(
        &mut self,
        parent: Example<'_>,
        parent_is_valid: bool,
        moves: &[(Symbol, Symbol)],
    ) -> Result<()> {
        let together =
            |(word, other): &(Symbol, Symbol)| self.part_of.get(word) == self.part_of.get(other);
        let Some((word, culprit)) = self.words_moved(moves).next().filter(together) else {
            return Ok(());
        };
        let (part, mut images) = (self.part_of[&word], Examples::new(self.fields));
        let tried = self.mapper.replace_into(parent, word, &self.parts[part], &mut images);
        let judged = tried.into_iter().zip(judge_all(self.composition, &images)?);
        let mut failed: Vec<Symbol> = judged
            .filter(|(_, judgement)| fails(judgement, parent_is_valid))
            .map(|(peer, _)| peer)
            .collect();
        if failed.is_empty() {
            failed.push(culprit);
        }
        for &peer in &failed {
            self.part_of.insert(peer, self.parts.len());
        }
        self.parts[part].retain(|peer| self.part_of[peer] == part);
        self.parts.push(failed);
        self.splits += 1;
        Ok(())
    }
}
