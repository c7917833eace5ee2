//! From a row to the symbols that may move in it, and from their moves to edits.
//!
//! A word never moves without its meaning, nor a meaning without its word. The exceptions are a
//! meaning that is a part of the input, as a world's state is, a symbol that a written lexicon has
//! other relations for, and the codes of a picture. In the first two cases, a meaning stays if a
//! longer unit, such as a compound, holds its word. A target has marks of its own, as in
//! `eat.agent`, so there a compound or a placeholder is a unit only if the source has it too.
//!
//! A word stays if the sentence also has it with up to three more letters, as with a clitic, or in
//! small letters, or without its accents. A swap is refused if its new word would make a longer one
//! with a neighbour. Away from the start of a sentence, `Red` or `RED` may be a name or a keyword:
//! with a `paired` lexicon that word stays, and with any other it is swapped in the source.

use smallvec::SmallVec;

use super::ambiguity::Ambiguity;
use crate::augment::Pipeline;
use crate::data::kinds::{Fate, Refusal, Schema};
use crate::data::{Edit, Example, Examples};
use crate::learn::{Agreement, Dependence, Frame, Frames, Placement};
use crate::lexicon::{Lexicon, Reader, Reading, Readings, Symbol, Words};

/// Making rows and tracing them both go through this, so they agree on what an image is.
#[derive(Debug)]
pub(crate) struct Rewriter {
    pub(super) reader: Reader,
    ambiguity: Ambiguity,
    dependence: Dependence,
    pub(crate) agreement: Agreement,
    placement: Option<Placement>,
}

/// The symbols that were found in each of some examples.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) readings: Readings,
    /// For each row, whether some word of it may have to be withheld.
    pub(super) is_constrained: Vec<bool>,
}

impl Rewriter {
    /// One that takes the lexicon at its word. With `misspellings`, a word that looks like a listed
    /// one raises doubt.
    pub(crate) fn new(
        lexicon: &Lexicon,
        examples: &Examples,
        keep: &[String],
        misspellings: bool,
    ) -> Self {
        Self {
            reader: Reader::new(lexicon, examples, keep),
            ambiguity: Ambiguity::new(lexicon, examples, misspellings),
            dependence: Dependence::default(),
            agreement: Agreement::default(),
            placement: None,
        }
    }

    /// Learns from the examples where the lexicon's words cannot move alone.
    pub(crate) fn test_on(
        &mut self,
        lexicon: &Lexicon,
        words: &Words,
        examples: &Examples,
        schema: &Schema,
        table: &mut Table,
    ) {
        if examples.codes_position().is_none() && !words.types().is_empty() {
            let frames = Frames::of(examples, (lexicon, words), &table.readings);
            // An annotation says all that its target has.
            if let Some(annotation) = self.reader.annotation() {
                let place = || {
                    Some(Placement::learn(examples, annotation, (lexicon, words), &table.readings))
                };
                (self.placement, self.agreement) = rayon::join(place, || Agreement::learn(&frames));
                return;
            }
            (self.dependence, self.agreement) =
                rayon::join(|| Dependence::learn(&frames, schema), || Agreement::learn(&frames));
            table.is_constrained = self.dependence.constrained_rows(&frames);
        }
    }

    pub(crate) fn read_all(&self, lexicon: &Lexicon, words: &Words, examples: &Examples) -> Table {
        let read = |row| self.find_symbols(lexicon, words, examples.at(row));
        Table {
            readings: Readings::of(examples.len(), read),
            is_constrained: vec![!self.dependence.is_empty(); examples.len()],
        }
    }

    /// What [`Self::read`] gives for a row of the examples that the `table` is of.
    pub(crate) fn look_up(
        &self,
        table: &Table,
        words: &Words,
        examples: &Examples,
        row: usize,
    ) -> Reading {
        let mut reading = table.readings.get(row);
        if table.is_constrained[row] {
            self.withhold(words, examples.at(row), &mut reading);
        }
        reading
    }

    pub(crate) fn read(&self, lexicon: &Lexicon, words: &Words, example: Example<'_>) -> Reading {
        let mut reading = self.find_symbols(lexicon, words, example);
        if !self.dependence.is_empty() {
            self.withhold(words, example, &mut reading);
        }
        reading
    }

    pub(super) fn find_symbols(
        &self,
        lexicon: &Lexicon,
        words: &Words,
        example: Example<'_>,
    ) -> Reading {
        let reading = self.reader.read(lexicon, words, example);
        self.ambiguity.find(example, &reading).map_or(reading, Reading::ambiguous)
    }

    fn withhold(&self, words: &Words, example: Example<'_>, reading: &mut Reading) {
        let frame = Frame::of(example, reading, words);
        self.dependence
            .staying(&frame, words)
            .for_each(|(word, cause)| reading.withhold(word, cause));
    }

    /// Whether one value of an annotated row may be replaced by another, whatever else changes.
    pub(super) fn suits(
        &self,
        known: (&Lexicon, &Words),
        (row, reading): (Example<'_>, &Reading),
    ) -> impl Fn(Symbol, Symbol) -> bool {
        let places = self.placement.as_ref().map(|it| (it, it.places(row, reading, known.1)));
        move |word, other| {
            places.as_ref().is_none_or(|(placement, places)| {
                placement.suits((row.text(0), places), word, other)
            }) && self.agreeing(known, (row, reading), &[(word, other)], false).is_ok()
        }
    }

    /// The edits that give the image of `parent` under these sorted moves.
    pub(crate) fn edits<'a>(
        &'a self,
        known: (&'a Lexicon, &Words),
        pipeline: &Pipeline,
        (parent, reading): (Example<'_>, &Reading),
        moves: &[(Symbol, Symbol)],
    ) -> Result<SmallVec<[Edit<'a>; 6]>, Refusal> {
        self.placement.iter().try_for_each(|it| it.check(known, (parent, reading), moves))?;
        if known.1.has_features() {
            check_all_are_listed(known.0, (parent, reading), moves)?;
        }
        // A column that follows the texts would take a repair for a word that moved.
        let may_repair = self.placement.is_none()
            && parent
                .cells()
                .all(|(column, _)| pipeline.schema.fate(column, false) != Fate::Follows);
        let mut edits = self.agreeing(known, (parent, reading), moves, may_repair)?;
        pipeline.schema.mirror(parent, &mut edits)?;
        Ok(edits)
    }

    pub(super) fn agreeing<'a>(
        &'a self,
        (lexicon, words): (&'a Lexicon, &Words),
        (parent, reading): (Example<'_>, &Reading),
        moves: &[(Symbol, Symbol)],
        may_repair: bool,
    ) -> Result<SmallVec<[Edit<'a>; 6]>, Refusal> {
        let mut edits = reading
            .edits(lexicon, words, moves)
            .ok_or("a value that cannot be written in its place")?;
        // Tags and marks are no sentence, and get their edits afterwards.
        edits.retain(|edit| edit.text == 0 || self.placement.is_none());
        self.agreement.apply((lexicon, words), (parent, reading), moves, &mut edits, may_repair)?;
        Ok(edits)
    }
}

/// A word that the lexicon does not list may agree with one whose inflection changes.
fn check_all_are_listed(
    lexicon: &Lexicon,
    (row, reading): (Example<'_>, &Reading),
    moves: &[(Symbol, Symbol)],
) -> Result<(), Refusal> {
    let inflects = |word: Symbol| {
        moves
            .iter()
            .any(|&(old, new)| old == word && lexicon.inflection(old) != lexicon.inflection(new))
    };
    let is_at_risk = |(position, text): (usize, &str)| {
        reading.mentions_in(position).any(|it| inflects(it.1))
            && text.char_indices().any(|(at, c)| c.is_alphabetic() && !reading.covers(position, at))
    };
    match row.texts().enumerate().any(is_at_risk) {
        true => Err("a word that is not listed, and may have to agree"),
        false => Ok(()),
    }
}
