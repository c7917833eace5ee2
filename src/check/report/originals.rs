//! Rows that have pictures, and the training row that each new one was made from.

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::Result;
use crate::data::{Examples, Picture};
use crate::lexicon::{Lexicon, Reader, Words};

/// The pictures that are compared with a new one.
const CANDIDATES: usize = 400;
/// The pixels that are decoded at once, however many threads there are.
const BATCH_PIXELS: usize = 16 << 20;
/// A greater difference, in levels, makes an edge.
const VISIBLE: u8 = 8;

/// Rows that have pictures.
pub(crate) struct Illustrated<'a> {
    pub(crate) name: &'a str,
    /// Without the pictures.
    pub(crate) texts: &'a Examples,
    /// Each column that numbers the rows, by name. A new row carries its parent's.
    pub(crate) ids: IndexMap<String, Vec<String>>,
    pub(crate) read: Box<dyn Fn(usize) -> Result<Picture> + Sync + 'a>,
}

/// A training set with pictures, and the outputs that were made from it.
pub(crate) struct Gallery<'a> {
    pub(crate) train: Illustrated<'a>,
    /// The codes of each training row.
    pub(crate) codes: Vec<&'a str>,
    /// The size of each training row's picture.
    pub(crate) sizes: Vec<(usize, usize)>,
    pub(crate) lexicon: &'a Lexicon,
    pub(crate) outputs: Vec<Illustrated<'a>>,
}

pub(super) struct Originals<'a> {
    pub(super) gallery: &'a Gallery<'a>,
    reader: Reader,
    words: Words,
    /// Of each training row: its texts without the lexicon's words.
    frames: Vec<u64>,
}

impl<'a> Originals<'a> {
    pub(super) fn new(gallery: &'a Gallery<'a>) -> Self {
        let (lexicon, train) = (gallery.lexicon, gallery.train.texts);
        let (reader, words) = (Reader::new(lexicon, train, &[]), Words::of(lexicon));
        let mut originals = Self { gallery, reader, words, frames: Vec::new() };
        originals.frames = (0..train.len()).map(|row| originals.frame(train, row)).collect();
        originals
    }

    /// Of the training rows that differ from this one only in the lexicon's words, the one with the
    /// same ids and most of the same edges.
    pub(super) fn of(&self, output: &Illustrated<'_>, row: usize) -> Result<Option<usize>> {
        let mut alike = self.with_like_texts(output, row);
        if alike.len() < 2 {
            return Ok(alike.pop());
        }
        let (new, first) = ((output.read)(row)?, alike[0]);
        alike.retain(|&parent| self.gallery.sizes[parent] == new.size());
        alike.truncate(CANDIDATES);
        let (read, mut distances) = (&self.gallery.train.read, Vec::new());
        for batch in alike.chunks((BATCH_PIXELS / new.pixels().len()).max(1)) {
            distances.par_extend(batch.par_iter().map(|&at| Ok((distance(&read(at)?, &new), at))));
        }
        let nearest = distances.into_iter().collect::<Result<Vec<_>>>()?.into_iter().min();
        Ok(Some(nearest.map_or(first, |(_, parent)| parent)))
    }

    /// The first row of each picture, among those with this one's frame and most of its ids.
    fn with_like_texts(&self, output: &Illustrated<'_>, row: usize) -> Vec<usize> {
        let wanted = self.frame(output.texts, row);
        let alike = || (0..self.frames.len()).filter(|&at| self.frames[at] == wanted);
        let shared_ids = |parent: usize| {
            let is_same = |(name, ids): &(&String, &Vec<String>)| {
                self.gallery.train.ids.get(*name).is_some_and(|own| own[parent] == ids[row])
            };
            output.ids.iter().filter(is_same).count()
        };
        let (most, mut by_picture) = (alike().map(shared_ids).max(), IndexMap::new());
        for parent in alike().filter(|&parent| Some(shared_ids(parent)) == most) {
            by_picture.entry(self.gallery.codes[parent]).or_insert(parent);
        }
        by_picture.into_values().collect()
    }

    fn frame(&self, texts: &Examples, row: usize) -> u64 {
        self.reader
            .read(self.gallery.lexicon, &self.words, texts.at(row))
            .frame(texts.at(row), |_, text| text)
            .0
    }
}

/// How many pixels are on an edge in one picture alone. Recolouring keeps the edges, where it may
/// change more pixels than tell two scenes apart.
fn distance(a: &Picture, b: &Picture) -> usize {
    let is_edge = |pair: &[[u8; 3]]| (0..3).any(|at| pair[0][at].abs_diff(pair[1][at]) > VISIBLE);
    let pairs = a.pixels().windows(2).zip(b.pixels().windows(2));
    pairs.filter(|&(a, b)| is_edge(a) != is_edge(b)).count()
}
