//! From a row to the symbols that may move in it, and from their moves to edits.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::ambiguity::Ambiguity;
use crate::Result;
use crate::augment::Pipeline;
use crate::data::kinds::{Fate, Refusal};
use crate::data::{Edit, Example, Examples};
use crate::learn::{Agreement, Dependence, Frame, Frames};
use crate::lexicon::{Lexicon, Reader, Reading, Symbol, Words};

/// Making rows and tracing them both go through this, so they agree on what an image is.
#[derive(Debug)]
pub(crate) struct Rewriter {
    pub(super) reader: Reader,
    ambiguity: Ambiguity,
    dependence: Dependence,
    pub(crate) agreement: Agreement,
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
        }
    }

    /// Learns from the examples where the lexicon's words cannot move alone.
    pub(crate) fn test_on(&mut self, lexicon: &Lexicon, words: &Words, examples: &Examples) {
        if examples.codes_position().is_some() || words.types().is_empty() {
            return;
        }
        let rows = (0..examples.len()).into_par_iter();
        let readings: Vec<Reading> =
            rows.map(|row| self.read(lexicon, words, examples.at(row))).collect();
        let read = |row: usize| readings[row].clone();
        let frames = Frames::of(examples, (lexicon, words), &read);
        (self.dependence, self.agreement) =
            rayon::join(|| Dependence::learn(&frames), || Agreement::learn(&frames));
    }

    pub(crate) fn pipeline(
        &self,
        lexicon: &Lexicon,
        words: &Words,
        examples: &Examples,
        carry: &[String],
    ) -> Result<Pipeline> {
        Pipeline::for_maps(examples, lexicon, words, &self.reader, carry)
    }

    pub(crate) fn read(&self, lexicon: &Lexicon, words: &Words, example: Example<'_>) -> Reading {
        let mut reading = self.reader.read(lexicon, words, example);
        if !self.dependence.is_empty() {
            let frame = Frame::of(example, &reading, words);
            self.dependence
                .staying(&frame, words)
                .for_each(|(word, cause)| reading.withhold(word, cause));
        }
        self.ambiguity.find(example, &reading).map_or(reading, Reading::doubtful)
    }

    /// The edits that give the image of `parent` under these sorted moves.
    pub(crate) fn edits<'a>(
        &'a self,
        (lexicon, words): (&'a Lexicon, &Words),
        pipeline: &Pipeline,
        (parent, reading): (Example<'_>, &Reading),
        moves: &[(Symbol, Symbol)],
    ) -> Result<SmallVec<[Edit<'a>; 6]>, Refusal> {
        let mut edits = reading
            .edits(lexicon, words, moves)
            .ok_or("a value that cannot be written in its place")?;
        // A column that follows the texts would take a repair for a word that moved.
        let may_repair =
            parent.cells().all(|(column, _)| pipeline.schema.fate(column, false) != Fate::Follows);
        self.agreement.apply((lexicon, words), (parent, reading), moves, &mut edits, may_repair)?;
        Ok(edits)
    }
}
