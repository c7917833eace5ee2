//! Drawing the pairs: a source, and its image under one swap.
//!
//! Only one slot of a sentence changes at a time. No pair is drawn if the labelled rows give either
//! source another target. Without gold targets, the model's answer takes their place. If that lacks
//! a word's meaning, the word is swapped in the source alone and the pair is judged from its other
//! side, unless the trusted rows have the word without its meaning too.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ProbeOptions;
use super::answers::{Answers, canonical};
use crate::augment::{Swap, Swapper};
use crate::data::{Edit, Example, Examples, TARGET, edited, edits_in};
use crate::lexicon::{Lexicon, Reader, Words};
use crate::{Error, Result};

/// The rows from which pairs are drawn.
pub(super) struct Plan {
    pub(super) swapper: Swapper,
    /// In the order in which they are drawn. Without gold targets, they have the model's answers.
    pub(super) rows: Examples,
    /// The place of each in the data.
    pub(super) origins: Vec<usize>,
    pub(super) is_labelled: bool,
    /// The target of each source that has been seen, unless it has several.
    targets: FxHashMap<String, Option<String>>,
    /// Whether those are gold targets, and not the model's answers.
    is_trusted: bool,
}

pub(super) struct Pair<'a> {
    pub(super) row: usize,
    pub(super) swap: Swap<'a>,
    /// Whether only the source is swapped, since the target lacks the meaning that would move.
    pub(super) is_source_only: bool,
    pub(super) sources: [String; 2],
}

impl Plan {
    pub(super) fn new(
        data: &Examples,
        options: &ProbeOptions<'_>,
        answers: &mut Answers<'_>,
    ) -> Result<Self> {
        let &ProbeOptions { against, lexicon, count, seed, .. } = options;
        let (width, is_labelled) = layout(data)?;
        let trusted = against.or(is_labelled.then_some(data));
        let mut fields = data.fields()[..width].to_vec();
        let sources = select(data, &fields, &Vec::from_iter(0..data.len()), None);
        fields.push(trusted.and_then(|it| it.fields().last()).map_or(TARGET, |it| it).to_owned());
        if let Some(trusted) = against {
            if !layout(trusted)?.1 {
                return Err(unlabelled("the training examples have no targets"));
            }
            let own = if is_labelled { data.fields() } else { &fields };
            Examples::new(own).check_fields(trusted.fields())?;
        }
        let fitted = trusted.map(|it| Swapper::fit(it, lexicon, seed)).transpose()?;
        let Some(lexicon) = fitted.as_ref().map(|it| it.mapper().lexicon()).or(lexicon) else {
            return Err(unlabelled("the examples have no targets to learn a lexicon from"));
        };

        let mut origins = Vec::from_iter(0..data.len());
        origins.shuffle(&mut rand_pcg::Pcg64Mcg::seed_from_u64(seed));
        let mut seen = FxHashSet::default();
        origins.retain(|&row| seen.insert(sources.at(row).fingerprint()));
        let rows = if is_labelled {
            select(data, &fields, &origins, None)
        } else {
            origins = with_swappable_words(&sources, lexicon, origins, count);
            let asked = Vec::from_iter(origins.iter().map(|&row| source(data.at(row), width, &[])));
            answers.ask(asked.iter())?;
            select(data, &fields, &origins, Some(answers))
        };
        let swapper = match fitted {
            Some(swapper) => swapper,
            None => Swapper::fit_to_answers(&rows, &sources, options.lexicon, seed)?,
        };

        let mut targets = FxHashMap::default();
        let tables = [trusted.or(Some(&rows)), against.and(is_labelled.then_some(data))];
        for row in tables.into_iter().flatten().flat_map(Examples::iter) {
            let target = row.text(width);
            let first = targets.entry(source(row, width, &[])).or_insert(Some(target.to_owned()));
            first.take_if(|first| first != target && canonical(first) != canonical(target));
        }
        let is_trusted = trusted.is_some();
        Ok(Self { rows: swapper.adopt(&rows), swapper, origins, is_labelled, targets, is_trusted })
    }

    /// The position of the target.
    pub(super) fn width(&self) -> usize {
        self.rows.fields().len() - 1
    }

    /// Each row gives one pair before any gives two.
    pub(super) fn draw(&self, count: usize) -> Vec<Pair<'_>> {
        let (mut pairs, mut seen) = (Vec::new(), FxHashSet::default());
        let mut open = Vec::new();
        for row in 0..self.rows.len() {
            open.extend((!self.is_labelled).then_some((row, true)));
            open.push((row, false));
        }
        let mut round = 0;
        while !open.is_empty() {
            open.retain(|&(row, is_source_only)| {
                let (parent, mut sources) = (self.rows.at(row), Default::default());
                let mut accept = |swap: &Swap<'_>| {
                    sources = [&[][..], &swap.edits].map(|it| source(parent, self.width(), it));
                    let mut key = sources.clone();
                    key.sort_unstable();
                    key[0] != key[1]
                        && self.is_fair(parent, swap, is_source_only, &sources)
                        && seen.insert(key)
                };
                let draw = || self.swapper.draw(parent, round, is_source_only, &mut accept);
                let swap = (pairs.len() < count).then(draw).flatten();
                swap.map(|swap| pairs.push(Pair { row, swap, is_source_only, sources })).is_some()
            });
            round += 1;
        }
        pairs
    }

    /// Whether a right model would keep to this swap, as far as the rows show.
    fn is_fair(
        &self,
        row: Example<'_>,
        swap: &Swap<'_>,
        is_source_only: bool,
        sources: &[String; 2],
    ) -> bool {
        let [old, new] = sources.each_ref().map(|it| self.targets.get(it));
        let agrees = |known: Option<&Option<String>>, target: &str| {
            known.is_none_or(|it| it.as_ref().is_some_and(|it| canonical(it) == canonical(target)))
        };
        match (old, new) {
            (Some(None), _) | (_, Some(None)) => false,
            (_, None) if self.is_ambiguous(row, swap) => false,
            _ if self.is_labelled => {
                swap.image.as_ref().is_some_and(|it| agrees(new, it.at(0).text(self.width())))
            }
            // The trusted row knows better than the answer does whether it is an image.
            (_, Some(Some(target))) if self.is_trusted => {
                let image = self.swapper.answered(row, &swap.edits, target);
                self.swapper.undo(image.at(0), swap).is_some_and(|it| agrees(old, &it))
            }
            // A wrong answer breaks invariants too, and must not hide its pairs by that.
            _ => {
                swap.image.is_some()
                    || new.is_some()
                    || !is_source_only && self.swapper.refuses(row)
            }
        }
    }

    /// Whether the new word has another sense that suits its place too: `where is washington` may be
    /// the image of a question about a state, or of one about a city.
    fn is_ambiguous(&self, row: Example<'_>, swap: &Swap<'_>) -> bool {
        edits_in(&swap.edits, 0).iter().enumerate().any(|(at, edit)| {
            self.swapper.peers_of_homographs(edit).any(|peer| {
                let mut edits = swap.edits.to_vec();
                edits[at].new = peer.into();
                self.targets.contains_key(&source(row, self.width(), &edits))
            })
        })
    }
}

/// The number of texts in a source, and whether there are targets.
fn layout(examples: &Examples) -> Result<(usize, bool)> {
    examples.refuse_pictures("a probe")?;
    let (fields, last) = (examples.fields(), examples.fields().last());
    let width = fields.iter().take_while(|&it| Some(it) != last).count();
    if fields.is_empty()
        || width > 0 && width + 1 < fields.len()
        || examples.codes_position().is_some()
    {
        let fields = fields.join(", ");
        return Err(Error::Usage(format!(
            "a model gives one text for the texts of a source, but the fields are: {fields}"
        )));
    }
    Ok(match width {
        0 => (fields.len(), false),
        _ => (width, examples.iter().any(|row| !row.text(width).trim().is_empty())),
    })
}

fn unlabelled(fault: &str) -> Error {
    Error::Usage(format!(
        "{fault}\n  help: give labelled examples with --against, or a --lexicon; if a column such as `tags` holds what the model predicts, name it with --target"
    ))
}

/// What the model is asked of a row with these edits.
fn source(row: Example<'_>, width: usize, edits: &[Edit<'_>]) -> String {
    Vec::from_iter((0..width).map(|at| edited(row.text(at), edits_in(edits, at)))).join("\t")
}

/// Some rows with their columns, and with these fields. The last may hold the `answers`.
fn select(
    data: &Examples,
    fields: &[String],
    rows: &[usize],
    answers: Option<&Answers<'_>>,
) -> Examples {
    let mut table = Examples::new(fields).with_cells_of(&data.like());
    let width = fields.len() - usize::from(answers.is_some());
    for row in rows.iter().map(|&row| data.at(row)) {
        row.texts().take(width).for_each(|text| table.push_text(text));
        answers.inspect(|it| table.push_text(it.to(&source(row, width, &[]))));
        row.cells().for_each(|(column, cell)| table.push_cell(column, cell));
    }
    table
}

/// The first rows that may have a word to swap, since each costs a call to the model.
fn with_swappable_words(
    sources: &Examples,
    lexicon: &Lexicon,
    rows: Vec<usize>,
    count: usize,
) -> Vec<usize> {
    let (reader, words) = (Reader::new(lexicon, sources, &[]), Words::of(lexicon));
    // Only the answer shows the slots, or the scope.
    let needs_answer = lexicon.settings().annotated || lexicon.settings().scope.is_some();
    let has_word = |row: usize| {
        let reading = reader.read(lexicon, &words, sources.at(row));
        reading.symbols().iter().any(|&it| words.type_of(it).is_some())
    };
    rows.into_iter().filter(|&row| needs_answer || has_word(row)).take(count).collect()
}
