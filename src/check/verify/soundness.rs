//! Is a lexicon sound for a task? Looking for a valid example with an invalid image.

use std::ops::{ControlFlow, Range};

use crate::Result;
use crate::augment::{Amount, AugmentOptions, Mapper, Method, RunOptions, random};
use crate::data::Examples;
use crate::lexicon::{Lexicon, Symbol, Words};
use crate::semantics::grammar::Sampler;
use crate::semantics::{Composition, Finding, Judgement, judge_all};

/// The counterexamples that are shrunk, of which the smallest is kept.
const SHRUNK: usize = 8;
/// Shrinking tries every run of words, so it starts only from sentences of up to these.
const MOST_WORDS: usize = 60;
/// The grammar's own sentences that are tried.
const SENTENCES: usize = 1000;

/// A correct example, and a map that the kernel accepts, which turns it into a wrong one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Counterexample {
    /// The texts of the example, which the composition does not refute.
    pub(crate) example: Vec<String>,
    /// Each symbol that moves, and its image.
    pub(crate) map: Vec<(Symbol, Symbol)>,
    /// The texts of its image.
    pub(crate) image: Vec<String>,
    /// Why the image is invalid.
    pub(crate) finding: Finding,
}

/// What a search for a counterexample found. With none, the lexicon is tested, not proved.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Soundness {
    /// The smallest one that was found.
    pub(crate) counterexample: Option<Counterexample>,
    /// The images that were found valid.
    pub(crate) valid: usize,
    /// The images that the composition could not judge.
    pub(crate) unknown: usize,
    /// Whether those are all the new images of the examples.
    pub(crate) exhausted: bool,
}

impl Soundness {
    /// Judges up to `count` swaps of the examples that are not invalid, and as many other maps: local
    /// ones, unless `is_whole` and the lexicon has relations. Then the same for a grammar's own sentences.
    pub(crate) fn test(
        (lexicon, is_whole): (&Lexicon, bool),
        composition: &dyn Composition,
        examples: &Examples,
        count: usize,
        seed: u64,
    ) -> Result<Self> {
        let words = Words::of(lexicon);
        let is_whole = is_whole && lexicon.symbols().any(|it| words.is_related(it));
        let methods = [Method::Swap, if is_whole { Method::Group } else { Method::Local }];
        let mut result = Self { exhausted: true, ..Self::default() };
        result.try_rows(lexicon, composition, examples, methods, count, seed)?;
        if result.counterexample.is_none() {
            let sentences = sentences(composition, examples, seed)?;
            result.try_rows(lexicon, composition, &sentences, methods, count, seed)?;
        }
        Ok(result)
    }

    fn try_rows(
        &mut self,
        lexicon: &Lexicon,
        composition: &dyn Composition,
        examples: &Examples,
        methods: [Method; 2],
        count: usize,
        seed: u64,
    ) -> Result<()> {
        let (parents, _) = unrefuted(examples, composition)?;
        for method in methods.into_iter().filter(|_| !parents.is_empty()) {
            let options = AugmentOptions {
                method,
                lexicon: Some(lexicon.clone()),
                seed,
                ..AugmentOptions::default()
            };
            let mapper = Mapper::fit_as_written(&parents, options)?;
            let Images { rows, origins, exhausted } = Images::sample(&mapper, &parents, count)?;
            let judgements = judge_all(composition, &rows)?;
            self.exhausted &= exhausted;
            self.valid +=
                judgements.iter().filter(|judgement| **judgement == Judgement::Valid).count();
            self.unknown += judgements
                .iter()
                .filter(|judgement| matches!(judgement, Judgement::Unknown(_)))
                .count();

            let failures = rows.iter().zip(&origins).zip(judgements).filter_map(
                |((image, (parent, map)), judgement)| {
                    let Judgement::Invalid(finding) = judgement else { return None };
                    let example = parents.at(*parent).texts().map(str::to_owned).collect();
                    Some(Counterexample {
                        example,
                        map: map.clone(),
                        image: image.texts().map(str::to_owned).collect(),
                        finding,
                    })
                },
            );
            let mut failures: Vec<Counterexample> = failures.collect();
            failures.sort_by_cached_key(Counterexample::size);
            let shrinker = Shrinker { mapper: &mapper, composition, fields: parents.fields() };
            let shrunk: Vec<Counterexample> = failures
                .into_iter()
                .take(SHRUNK)
                .map(|found| shrinker.shrink(found))
                .collect::<Result<_>>()?;
            self.counterexample = shrunk.into_iter().min_by_key(Counterexample::size);
            if self.counterexample.is_some() {
                break;
            }
        }
        Ok(())
    }
}

/// Rows that the composition's grammar derives, if it has one that can be sampled: all, if they are few.
fn sentences(composition: &dyn Composition, like: &Examples, seed: u64) -> Result<Examples> {
    let (mut rows, mut drawn) = (Examples::new(like.fields()), Vec::new());
    let sampler = composition.procedure().and_then(|it| {
        Sampler::new(it.grammar.as_ref()?, &it.lexicon, &Examples::new(like.fields()), None).ok()
    });
    match sampler {
        Some(all) if all.derivations().is_some_and(|it| it <= SENTENCES as f64) => {
            let _ = all.each(&mut |texts| {
                drawn.push(texts);
                ControlFlow::Continue(())
            });
        }
        Some(some) => {
            drawn.extend((0..SENTENCES as u64).flat_map(|nth| some.draw(&mut random(seed, 0, nth))))
        }
        None => {}
    }
    drawn.iter().try_for_each(|texts| rows.push(texts))?;
    Ok(rows)
}

impl Counterexample {
    fn size(&self) -> (usize, usize, usize) {
        let words = |text: &String| text.split_whitespace().count();
        (
            self.example.first().map_or(0, words),
            self.map.len(),
            self.example.iter().map(words).sum(),
        )
    }
}

/// The examples that are not invalid, and whether each is valid.
pub(super) fn unrefuted(
    examples: &Examples,
    composition: &dyn Composition,
) -> Result<(Examples, Vec<bool>)> {
    let (mut kept, mut is_valid) = (examples.like(), Vec::new());
    for (example, judgement) in examples.iter().zip(judge_all(composition, examples)?) {
        if !matches!(judgement, Judgement::Invalid(_)) {
            kept.push_example(example);
            is_valid.push(judgement == Judgement::Valid);
        }
    }
    Ok((kept, is_valid))
}

/// New examples, held in memory.
pub(super) struct Images {
    pub(super) rows: Examples,
    /// For each row, its parent and the map.
    pub(super) origins: Vec<(usize, Vec<(Symbol, Symbol)>)>,
    pub(super) exhausted: bool,
}

impl Images {
    pub(super) fn sample(mapper: &Mapper, parents: &Examples, count: usize) -> Result<Self> {
        let (mut rows, mut origins) = (Examples::new(parents.fields()), Vec::new());
        let summary = mapper.run(
            parents,
            RunOptions { amount: Amount::Count(count), ..RunOptions::default() },
            |example, origin| {
                rows.push_example(example);
                origins.extend(origin.parent().zip(origin.moves().map(<[_]>::to_vec)));
                Ok(())
            },
        )?;
        Ok(Self { rows, origins, exhausted: summary.exhausted })
    }
}

struct Shrinker<'a> {
    mapper: &'a Mapper,
    composition: &'a dyn Composition,
    fields: &'a [String],
}

impl Shrinker<'_> {
    /// Leaves out runs of words for as long as a counterexample remains.
    fn shrink(&self, mut found: Counterexample) -> Result<Counterexample> {
        while let Some(smaller) =
            self.smallest_of(&found, &self.shorter_examples(&found.example)?)?
        {
            found = smaller;
        }
        Ok(found)
    }

    /// The valid examples whose source lacks one run of words. The composition says what each one means.
    fn shorter_examples(&self, example: &[String]) -> Result<Examples> {
        let words: Vec<&str> =
            example.first().map(|source| source.split_whitespace().collect()).unwrap_or_default();
        let count = if words.len() <= MOST_WORDS { words.len() } else { 0 };
        let runs = (0..count)
            .flat_map(|start| (start + 1..=count).map(move |end| start..end))
            .filter(|run| run.len() < count);
        let without =
            |run: Range<usize>| [&words[..run.start], &words[run.end..]].concat().join(" ");
        let (mut trials, mut mended, mut valid) =
            (Examples::new(self.fields), Examples::new(self.fields), Examples::new(self.fields));
        for source in runs.map(without) {
            trials.push(&[&[source], &example[1..]].concat())?;
        }
        for (trial, judgement) in trials.iter().zip(judge_all(self.composition, &trials)?) {
            let mut texts: Vec<&str> = trial.texts().collect();
            match judgement.finding() {
                None => {}
                Some(Finding { expected: Some(expected), text, .. }) => {
                    match texts.get_mut(text.unwrap_or(self.fields.len() - 1)) {
                        Some(text) => *text = expected,
                        None => continue,
                    }
                }
                Some(_) => continue,
            }
            mended.push(&texts)?;
        }
        let judged = mended.iter().zip(judge_all(self.composition, &mended)?);
        judged
            .filter(|(_, judgement)| *judgement == Judgement::Valid)
            .for_each(|(example, _)| valid.push_example(example));
        Ok(valid)
    }

    fn smallest_of(
        &self,
        found: &Counterexample,
        examples: &Examples,
    ) -> Result<Option<Counterexample>> {
        let mut images = Examples::new(self.fields);
        let mapped: Vec<_> = examples
            .iter()
            .filter_map(|example| {
                Some((example, self.mapper.map_into(example, &found.map, &mut images)?))
            })
            .collect();
        let judged =
            mapped.into_iter().zip(images.iter()).zip(judge_all(self.composition, &images)?);
        let failures = judged.filter_map(|(((example, map), image), judgement)| {
            let Judgement::Invalid(finding) = judgement else { return None };
            Some(Counterexample {
                example: example.texts().map(str::to_owned).collect(),
                map,
                image: image.texts().map(str::to_owned).collect(),
                finding,
            })
        });
        Ok(failures
            .filter(|smaller| smaller.size() < found.size())
            .min_by_key(Counterexample::size))
    }
}
