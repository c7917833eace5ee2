//! Single swaps of rows, and what they make of an answer that may be wrong. This is what a probe needs.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::strategy::{Change, Moves, View};
use super::{Mapper, swap};
use crate::Result;
use crate::augment::AugmentOptions;
use crate::data::kinds::holds;
use crate::data::{Edit, Example, Examples, edited, edits_in};
use crate::lexicon::{Lexicon, Reader, Reading, Symbol};

/// A row that refuses so many swaps in turn is taken to have no more.
const MOST_REFUSED: usize = 200;

/// For rows whose last text is the target, or a model's answer in its place.
pub(crate) struct Swapper {
    mapper: Mapper,
    /// The position of the target.
    target: usize,
    /// Reads the sources alone.
    bare: Reader,
    /// The words that cannot move in some trusted row, where they may do another job.
    ambiguous: FxHashSet<Symbol>,
    /// The types of each spelling.
    senses: FxHashMap<String, Vec<usize>>,
}

pub(crate) struct Swap<'a> {
    /// They include the moves back, for an answer that has the incoming meaning.
    moves: Moves,
    pub(crate) edits: SmallVec<[Edit<'a>; 6]>,
    /// The whole new row, if the invariants allow it.
    pub(crate) image: Option<Examples>,
}

impl Swapper {
    pub(crate) fn fit(trusted: &Examples, lexicon: Option<&Lexicon>, seed: u64) -> Result<Self> {
        let mut this = Self::new(Mapper::fit(trusted, options(lexicon, seed))?);
        for reading in (0..trusted.len()).map(|row| this.mapper.table.readings.get(row)) {
            this.ambiguous.extend(reading.symbols().iter().filter(|&&it| reading.pins(it)));
        }
        Ok(this)
    }

    /// Only the `sources` are learned from. A model's faults would pass for words that cannot move.
    pub(crate) fn fit_to_answers(
        answered: &Examples,
        sources: &Examples,
        lexicon: Option<&Lexicon>,
        seed: u64,
    ) -> Result<Self> {
        let options = || options(lexicon, seed);
        if lexicon.is_some_and(|it| it.settings().annotated) {
            return Mapper::fit(answered, options()).map(Self::new);
        }
        let (mut mapper, bare) =
            (Mapper::fit_as_written(answered, options())?, Mapper::fit(sources, options())?);
        (mapper.view, mapper.rewriter.agreement) = (bare.view, bare.rewriter.agreement);
        Ok(Self::new(mapper))
    }

    fn new(mut mapper: Mapper) -> Self {
        // New values in all slots at once would not show which of them is at fault.
        let readings = (&mapper.table.readings, mapper.examples.len());
        mapper.strategy = Box::new(swap::Swaps::new(&mapper.view, readings, swap::exchange));
        let sources = mapper.examples.without(mapper.examples.fields().last().map_or("", |it| it));
        let (target, bare) = (sources.fields().len(), Reader::new(mapper.lexicon(), &sources, &[]));
        let mut senses = FxHashMap::<_, Vec<_>>::default();
        for (at, words) in mapper.types().enumerate() {
            let texts = words.iter().map(|&word| mapper.lexicon().text(word).to_owned());
            texts.for_each(|text| senses.entry(text).or_default().push(at));
        }
        Self { mapper, target, bare, ambiguous: FxHashSet::default(), senses }
    }

    pub(crate) fn mapper(&self) -> &Mapper {
        &self.mapper
    }

    /// These rows with the columns that it was fitted on, as far as they have them or show them.
    pub(crate) fn adopt(&self, rows: &Examples) -> Examples {
        let Mapper { examples, pipeline, .. } = &self.mapper;
        let own = |name: &str| examples.columns().iter().position(|it| it.name == name);
        let columns = Vec::from_iter(rows.columns().iter().map(|it| own(&it.name)));
        if examples.scope().is_some() && !columns.contains(&examples.scope()) {
            return pipeline.complete(examples, rows);
        }
        let mut adopted = examples.like();
        for row in rows.iter() {
            row.texts().for_each(|text| adopted.push_text(text));
            let cells = row.cells().filter_map(|(column, cell)| Some((columns[column]?, cell)));
            cells.for_each(|(column, cell)| adopted.push_cell(column, cell));
        }
        adopted
    }

    /// A table of one row: this one, with the edits of its sources and with another target.
    pub(crate) fn answered(&self, row: Example<'_>, edits: &[Edit<'_>], answer: &str) -> Examples {
        let mut table = self.mapper.examples.like();
        (0..self.target).for_each(|at| table.push_text(&edited(row.text(at), edits_in(edits, at))));
        table.push_text(answer);
        row.cells().for_each(|(column, cell)| table.push_cell(column, cell));
        table
    }

    /// A random swap of the row that `accept` takes. If `is_blind`, it is of a word whose meaning
    /// the target lacks, and so edits the sources alone.
    pub(crate) fn draw(
        &self,
        row: Example<'_>,
        round: u64,
        is_blind: bool,
        accept: &mut dyn FnMut(&Swap<'_>) -> bool,
    ) -> Option<Swap<'_>> {
        let reading = if is_blind { self.read_unanswered(row) } else { self.mapper.read(row) };
        let mut found = None;
        self.mapper.draw((row, &reading), row.index(), round, MOST_REFUSED, |change| {
            found = self.swap(row, &reading, change).filter(|swap| accept(swap));
            found.is_some()
        });
        found
    }

    fn swap(&self, row: Example<'_>, reading: &Reading, change: &Change) -> Option<Swap<'_>> {
        let Mapper { view: View { lexicon, words, .. }, rewriter, pipeline, .. } = &self.mapper;
        let edits = rewriter.edits((lexicon, words), pipeline, (row, reading), change.moves());
        let (edits, mut moves) = (edits.ok()?, Moves::from(change.moves()));
        moves.extend(change.moves().iter().map(|&(from, to)| (to, from)));
        moves.sort_by_key(|it| it.0);
        moves.dedup_by_key(|it| it.0);
        let mut image = self.mapper.examples.like();
        let image = pipeline.make(row, &edits, &mut image).is_ok().then_some(image);
        Some(Swap { moves, edits, image })
    }

    /// The words that are of a type with another sense of this edit's new word, and not with this one.
    pub(crate) fn peers_of_homographs(&self, edit: &Edit<'_>) -> impl Iterator<Item = &str> {
        let View { lexicon, words, .. } = &self.mapper.view;
        let types = |text: &str| self.senses.get(text).map_or(&[][..], Vec::as_slice);
        let (own, all) = edit.word.map_or((None, &[][..]), |it| (it.word_type, types(it.new)));
        let others = all.iter().filter(move |&&it| own.is_some_and(|own| own != it));
        let peers = others.flat_map(|&it| &words.types()[it]).map(|&it| lexicon.text(it));
        peers.filter(move |peer| own.is_some_and(|own| !types(peer).contains(&own)))
    }

    /// Whether the row itself breaks an invariant, so that its images may too.
    pub(crate) fn refuses(&self, row: Example<'_>) -> bool {
        self.mapper.pipeline.make(row, &[], &mut self.mapper.examples.like()).is_err()
    }

    fn read_unanswered(&self, row: Example<'_>) -> Reading {
        let View { lexicon, words, .. } = &self.mapper.view;
        let (mut reading, answer) = (self.bare.read(lexicon, words, row), row.text(self.target));
        let is_doubtful = self.mapper.read(row).ambiguous_word().is_some();
        for word in reading.symbols().to_vec() {
            let is_missed = self.lacks(answer, word) == Some(true)
                && !holds(answer, lexicon.text(word))
                && !self.ambiguous.contains(&word);
            if is_doubtful || !is_missed {
                reading.withhold(word, "the answer has its meaning");
            }
        }
        reading
    }

    /// Whether the answer spells none of the word's meanings, if that has any.
    pub(crate) fn lacks(&self, answer: &str, word: Symbol) -> Option<bool> {
        let View { lexicon, words, .. } = &self.mapper.view;
        let meanings = Some(words.meanings(word)).filter(|it| !it.is_empty())?;
        Some(!meanings.iter().any(|&it| holds(answer, lexicon.text(it))))
    }

    pub(crate) fn read(&self, row: Example<'_>) -> Reading {
        self.mapper.read(row)
    }

    /// Whether targets are the tags or the marked text of their sources.
    pub(crate) fn marks_up(&self) -> bool {
        self.mapper.rewriter.reader.annotation().is_some_and(|it| it.is_in_target())
    }

    /// The target that comes of swapping back, if the row that the swap made allows that.
    pub(crate) fn undo(&self, image: Example<'_>, swap: &Swap<'_>) -> Option<String> {
        let (reading, view) = (self.mapper.read(image), &self.mapper.view);
        let &(word, other) = swap
            .moves
            .iter()
            .find(|it| reading.holds(it.0) && view.words.type_of(it.0).is_some())?;
        let back = self.swap(image, &reading, &swap::exchange(view, &reading, word, other)?)?;
        Some(edited(image.text(self.target), edits_in(&back.edits, self.target)))
    }

    /// What the swap makes of the answer in a row of either side, and whether that has anything
    /// that moves. `None` if it cannot be told.
    pub(crate) fn apply(&self, row: Example<'_>, swap: &Swap<'_>) -> Option<(String, bool)> {
        let Mapper { view: View { lexicon, words, .. }, rewriter, pipeline, .. } = &self.mapper;
        let answer = row.text(self.target);
        if let Some(annotation) = rewriter.reader.annotation() {
            let mut edits =
                SmallVec::<[Edit<'_>; 6]>::from_iter(edits_in(&swap.edits, 0).iter().cloned());
            let slots = annotation.slots(row);
            let is_marked = edits.iter().any(|edit| slots.iter().any(|it| it.bytes == edit.bytes));
            pipeline.schema.mirror(row, &mut edits).ok()?;
            return Some((edited(answer, edits_in(&edits, self.target)), is_marked));
        }
        let reading = self.mapper.read(row);
        let mut edits =
            rewriter.agreeing((lexicon, words), (row, &reading), &swap.moves, true).ok()?;
        pipeline.schema.mirror(row, &mut edits).ok()?;
        let edits = edits_in(&edits, self.target);
        // Where it is spelled but not read, as in the wrong column, it may or may not move.
        let cuts = Vec::from_iter(edits.iter().map(|it| Edit::new(it.bytes.clone(), "\0")));
        let rest = edited(answer, &cuts);
        let is_sure = !swap.moves.iter().any(|it| holds(&rest, lexicon.text(it.0)));
        is_sure.then(|| (edited(answer, edits), !edits.is_empty()))
    }
}

fn options(lexicon: Option<&Lexicon>, seed: u64) -> AugmentOptions {
    AugmentOptions { lexicon: lexicon.cloned(), seed, ..AugmentOptions::default() }
}
