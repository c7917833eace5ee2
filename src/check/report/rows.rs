//! A set's rows, field by field, and which of them are the same.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::data::tree::Notation;
use crate::data::{Corpus, Examples, Split, Vocabulary, mix};
use crate::lexicon::Lexicon;

/// How the training set writes one field.
pub(super) struct Layout {
    pub(super) name: String,
    /// Which of an example's texts are in this field.
    pub(super) texts: Vec<usize>,
    pub(super) split: Split,
    pub(super) notation: Notation,
}

impl Layout {
    pub(super) fn of_fields(train: &Examples, lexicon: &Lexicon) -> Vec<Self> {
        let names = train.fields();
        let layout = |name: &String| {
            let texts: Vec<usize> = (0..names.len()).filter(|&at| names[at] == *name).collect();
            let all = train.iter().flat_map(|row| texts.iter().map(move |&at| row.text(at)));
            let notation = Notation::learn(all);
            let split = lexicon.split_of(name).unwrap_or_else(|| train.split_of(name));
            Self { name: name.clone(), texts, split, notation }
        };
        let firsts = names.iter().enumerate().filter(|&(at, name)| !names[..at].contains(name));
        firsts.map(|(_, name)| layout(name)).collect()
    }
}

pub(super) struct RowSet<'a> {
    pub(super) examples: &'a Examples,
    pub(super) tokens: Corpus,
    /// The columns of `tokens` that each field has.
    fields: Vec<Range<usize>>,
    /// Equal for rows with the same tokens, so that another tool's spacing makes no row new.
    pub(super) keys: Vec<u64>,
    /// Also equal for rows whose sources differ only as a held-out one may.
    pub(super) overlap_keys: Vec<u64>,
}

impl<'a> RowSet<'a> {
    pub(super) fn new(examples: &'a Examples, layouts: &[Layout], words: &mut Vocabulary) -> Self {
        let (mut columns, mut fields) = (Vec::new(), Vec::new());
        for layout in layouts {
            fields.push(columns.len()..columns.len() + layout.texts.len());
            columns.extend(layout.texts.iter().map(|&at| (at, layout.split)));
        }
        let tokens = Corpus::of(examples, &columns, words);
        let add = |key, text: &[u32]| text.iter().fold(mix(key, u64::MAX), |key, &it| mix(key, it));
        let key =
            |row, from, seed| (from..columns.len()).map(|it| tokens.text(row, it)).fold(seed, add);
        let (rows, sources) = (0..tokens.len(), fields.first().map_or(0, Range::len));
        let keys = rows.clone().map(|row| key(row, 0, 0)).collect();
        let overlap_keys =
            rows.map(|row| key(row, sources, examples.at(row).source_fingerprint())).collect();
        Self { examples, tokens, fields, keys, overlap_keys }
    }

    /// The rows that repeat no earlier one.
    pub(super) fn distinct_rows(&self) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        (0..self.keys.len()).filter(|&row| seen.insert(self.keys[row])).collect()
    }

    pub(super) fn texts(&self, field: usize, rows: &[usize]) -> Vec<&[u32]> {
        rows.iter().map(|&row| self.field(row, field)).collect()
    }

    pub(super) fn field(&self, row: usize, field: usize) -> &[u32] {
        self.tokens.texts(row, self.fields[field].clone())
    }
}
