//! Examples as numbered tokens, field by field.

use rustc_hash::FxHashSet;

use crate::data::tree::Notation;
use crate::data::{Examples, Split, Vocabulary, composed, mix, tokens};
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

pub(super) struct Corpus<'a> {
    pub(super) examples: &'a Examples,
    /// For each field, each row's tokens.
    pub(super) fields: Vec<Vec<Box<[u32]>>>,
    /// Equal for rows with the same tokens, so that another tool's spacing makes no row new.
    pub(super) keys: Vec<u64>,
    /// The same for the first field alone.
    pub(super) source_keys: Vec<u64>,
}

impl<'a> Corpus<'a> {
    pub(super) fn new(examples: &'a Examples, layouts: &[Layout], words: &mut Vocabulary) -> Self {
        let mut fields = vec![Vec::with_capacity(examples.len()); layouts.len()];
        let (mut keys, mut source_keys, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for example in examples.iter() {
            let mut key = 0;
            for (nth, layout) in layouts.iter().enumerate() {
                ids.clear();
                for &at in &layout.texts {
                    let start = ids.len();
                    let cut = tokens(example.text(at), layout.split);
                    ids.extend(cut.map(|token| words.intern(&composed(token.text))));
                    key = ids[start..].iter().fold(mix(key, u64::MAX), |key, &id| mix(key, id));
                }
                fields[nth].push(ids.as_slice().into());
                source_keys.extend((nth == 0).then_some(key));
            }
            keys.push(key);
        }
        Self { examples, fields, keys, source_keys }
    }

    /// The rows that repeat no earlier one.
    pub(super) fn distinct_rows(&self) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        (0..self.keys.len()).filter(|&row| seen.insert(self.keys[row])).collect()
    }

    pub(super) fn texts(&self, field: usize, rows: &[usize]) -> Vec<&[u32]> {
        rows.iter().map(|&row| &*self.fields[field][row]).collect()
    }

    /// The tokens of all fields, end to end.
    pub(super) fn whole(&self, row: usize) -> Vec<u32> {
        self.fields.iter().flat_map(|rows| rows[row].iter().copied()).collect()
    }
}
