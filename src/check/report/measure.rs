//! From examples to figures.

use std::collections::BTreeMap;

use super::bleu::Index;
use super::breaches::Breaches;
use super::figures::{Category, Cause, Correctness, Distribution, Diversity, Field, Figures};
use super::figures::{Set, Share, Types, VERSION, rounded};
use super::inventory::Inventory;
use super::originals::Originals;
use super::rows::{Layout, RowSet};
use super::shapes::Shaper;
use super::{ReportOptions, overlap, samples, types};
use crate::Result;
use crate::data::overlap::HeldOut;
use crate::data::{Examples, Vocabulary};
use crate::learn::{Induction, Invariants};
use crate::lexicon::{Builder, Words};
use crate::semantics::{Judgement, judge_all};

/// For each row that diversity may sample, so that very long rows make the sample smaller.
const TOKENS_PER_ROW: usize = 200;

pub(super) fn all(
    train: &Examples,
    outputs: &[(&str, &Examples)],
    options: &ReportOptions<'_>,
    originals: Option<&Originals<'_>>,
) -> Result<Figures> {
    let mut warnings = Vec::new();
    let induced;
    let lexicon = match options.lexicon {
        Some(given) => given,
        None => {
            induced = Induction::given_or_learned(None, train).unwrap_or_else(|error| {
                warnings.push(format!("templates use no word types, because {error}"));
                Builder::default().finish()
            });
            &induced
        }
    };
    let (layouts, words) = (Layout::of_fields(train, lexicon), Words::of(lexicon));
    let shaper = Shaper::new(train, &layouts, lexicon, &words);
    let has_texts = originals.is_none();
    let learned = (has_texts && options.invariants.is_none())
        .then(|| Invariants::learn_with(train, options.database));
    let mut vocabulary = Vocabulary::default();
    let train = RowSet::new(train, &layouts, &mut vocabulary);
    let train_rows = train.distinct_rows();
    let known = Inventory::new(&train, &train_rows, &shaper, None);
    let test = options.test.map(|test| {
        TestSet::new(&RowSet::new(test, &layouts, &mut vocabulary), options.categories, &shaper)
    });
    let reference = Reference { options, shaper, train, train_rows, known, test };

    if options.test.is_none() && options.held_out.is_some() {
        warnings
            .push("coverage is not measured: the test set lacks the training set's fields".into());
    }
    let held_out = HeldOut::new(options.held_out.or(options.test).as_slice());
    let test_rows = reference.test.as_ref().map(|test| &test.whole.overlap_keys);
    let overlap = |name: &str, set: &RowSet<'_>| overlap::warning(name, set, &held_out, test_rows);
    warnings.extend(overlap("the training set", &reference.train));
    let mut sets = Vec::new();
    for (nth, &(name, examples)) in outputs.iter().enumerate() {
        let set = RowSet::new(examples, &layouts, &mut vocabulary);
        warnings.extend(overlap(name, &set));
        // The figures need none of an output's pictures, so one that is missing is no fault here.
        let original = |row| originals.and_then(|it| it.of(&it.gallery.outputs[nth], row).ok()?);
        let lines = options.lines.get(nth).map_or(&[][..], Vec::as_slice);
        let invariants = options.invariants.or(learned.as_ref());
        let invariants =
            invariants.map(|it| Breaches::of(examples, lines, it, options)).transpose()?;
        sets.push(Set {
            invariants: invariants.flatten(),
            ..reference.output(name, &set, original)?
        });
    }
    Ok(Figures {
        version: VERSION,
        seed: options.seed,
        warnings,
        train: reference.set("train", &reference.train, &reference.train_rows, None),
        outputs: sets,
        contact_sheet: String::new(),
        lexicon: Types {
            induced: options.lexicon.is_none(),
            types: types::listed(lexicon, &words),
        },
    })
}

struct TestSet {
    whole: Inventory,
    categories: Vec<(String, Inventory)>,
}

impl TestSet {
    fn new(set: &RowSet<'_>, categories: Option<&[String]>, shaper: &Shaper<'_>) -> Self {
        let mut rows_of: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
        for (row, name) in categories.into_iter().flatten().enumerate() {
            rows_of.entry(name).or_default().push(row);
        }
        let inventory = |rows: &[usize]| Inventory::new(set, rows, shaper, None);
        Self {
            whole: inventory(&set.distinct_rows()),
            categories: rows_of
                .iter()
                .map(|(&name, rows)| (name.clone(), inventory(rows)))
                .collect(),
        }
    }
}

/// What every output is measured against.
struct Reference<'a> {
    options: &'a ReportOptions<'a>,
    shaper: Shaper<'a>,
    train: RowSet<'a>,
    train_rows: Vec<usize>,
    known: Inventory,
    test: Option<TestSet>,
}

impl Reference<'_> {
    fn output(
        &self,
        name: &str,
        set: &RowSet<'_>,
        original: impl Fn(usize) -> Option<usize>,
    ) -> Result<Set> {
        let (rows, mut novel) = (set.keys.len(), set.distinct_rows());
        let distinct = novel.len();
        novel.retain(|&row| !self.known.rows.contains(&set.keys[row]));
        let judgements = self.judge(set, &novel)?;
        let judgement = |nth: usize| Some(&judgements.as_ref()?[nth]);
        let is_unrefuted = |&nth: &usize| !matches!(judgement(nth), Some(Judgement::Invalid(_)));
        let measured: Vec<usize> =
            (0..novel.len()).filter(is_unrefuted).map(|nth| novel[nth]).collect();

        let mut shown = samples::draw(novel.len(), self.options.samples, self.options.seed);
        shown.sort_unstable();
        let shown_rows: Vec<usize> = shown.iter().map(|&nth| novel[nth]).collect();
        let mut samples =
            samples::compare(set, &shown_rows, &self.train, self.shaper.layouts, original);
        for (sample, nth) in samples.iter_mut().zip(shown) {
            sample.verdict = judgement(nth).map(Judgement::verdict);
            sample.cause = judgement(nth).and_then(Judgement::finding).map(|it| it.cause.clone());
        }
        let made = Inventory::new(set, &measured, &self.shaper, Some(&self.known));
        Ok(Set {
            duplicates: Share::new(rows - distinct, rows),
            in_training: Some(Share::new(distinct - novel.len(), rows)),
            novel: Some(Share::new(novel.len(), rows)),
            correctness: judgements.as_deref().map(correctness),
            samples,
            ..self.set(name, set, &measured, Some(&made))
        })
    }

    fn judge(&self, set: &RowSet<'_>, rows: &[usize]) -> Result<Option<Vec<Judgement>>> {
        let Some(composition) = self.options.composition else { return Ok(None) };
        let mut examples = Examples::new(set.examples.fields());
        rows.iter().for_each(|&row| examples.push_example(set.examples.at(row)));
        judge_all(composition, &examples).map(Some)
    }

    /// The figures that the training set has too. It is the set with no inventory of its own.
    fn set(&self, name: &str, set: &RowSet<'_>, rows: &[usize], own: Option<&Inventory>) -> Set {
        let made = own.unwrap_or(&self.known);
        let field = |(at, layout): (usize, &Layout)| {
            let (made, known) = (&made.fields[at], own.map(|_| &self.known.fields[at]));
            let count = rows.len();
            let train = own.map(|_| self.train.texts(at, &self.train_rows));
            Field {
                name: layout.name.clone(),
                length: Distribution::new(&made.lengths, known.map(|it| &it.lengths)),
                depth: Distribution::new(&made.depths, known.map(|it| &it.depths)),
                not_trees: (!layout.notation.is_flat()).then(|| Share::new(made.not_trees, count)),
                tokens: made.tokens.variety(count, known.map(|it| &it.tokens)),
                words_in_slots: made
                    .words_in_slots
                    .variety(count, known.map(|it| &it.words_in_slots)),
                templates: made.templates.variety(count, known.map(|it| &it.templates)),
                chains: made.chains.variety(count, known.map(|it| &it.chains)),
                diversity: self.diversity(&set.texts(at, rows), train.as_deref()),
            }
        };
        let category = |(name, test): &(String, Inventory)| Category {
            name: name.clone(),
            coverage: made.coverage(test, &self.known),
        };
        Set {
            name: name.to_owned(),
            rows: set.keys.len(),
            duplicates: Share::new(set.keys.len() - rows.len(), set.keys.len()),
            in_training: None,
            novel: None,
            correctness: None,
            invariants: None,
            measured: rows.len(),
            fields: self.shaper.layouts.iter().enumerate().map(field).collect(),
            coverage: self.test.as_ref().map(|test| made.coverage(&test.whole, &self.known)),
            categories: self.test.iter().flat_map(|test| &test.categories).map(category).collect(),
            samples: Vec::new(),
        }
    }

    fn diversity(&self, texts: &[&[u32]], train: Option<&[&[u32]]>) -> Diversity {
        let most = self.options.diversity_rows;
        let mut drawn = samples::draw(texts.len(), most, self.options.seed);
        let mut left = most.saturating_mul(TOKENS_PER_ROW);
        drawn.retain(|&at| {
            let has_room = left > 0;
            left = left.saturating_sub(texts[at].len());
            has_room
        });
        let sample: Vec<&[u32]> = drawn.iter().map(|&at| texts[at]).collect();
        let index = Index::new(&sample);
        let distance = |references: &[&[u32]], own: &[usize]| {
            (!sample.is_empty() && references.len() > usize::from(!own.is_empty())).then(|| {
                let sum: f64 = index.nearest(references, own).iter().map(|it| it.bleu).sum();
                rounded(1.0 - sum / sample.len() as f64)
            })
        };
        Diversity {
            inter: train.and_then(|train| distance(train, &[])),
            intra: distance(texts, &drawn),
            rows: sample.len(),
        }
    }
}

fn correctness(judgements: &[Judgement]) -> Correctness {
    let share = |name| {
        Share::new(judgements.iter().filter(|it| it.verdict() == name).count(), judgements.len())
    };
    let mut counts: BTreeMap<(&str, &String), usize> = BTreeMap::new();
    for key in judgements.iter().filter_map(|it| Some((it.verdict(), &it.finding()?.cause))) {
        *counts.entry(key).or_default() += 1;
    }
    let mut causes = Vec::from_iter(counts.into_iter().map(|((verdict, cause), rows)| Cause {
        verdict,
        cause: cause.clone(),
        rows,
    }));
    causes.sort_by_key(|cause| (cause.verdict, std::cmp::Reverse(cause.rows)));
    Correctness {
        valid: share("valid"),
        invalid: share("invalid"),
        unknown: share("unknown"),
        causes,
    }
}
