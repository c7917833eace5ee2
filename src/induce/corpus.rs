//! Examples as interned units: tokens at first, and phrases once those are known.

use rustc_hash::FxHashSet;

use crate::example::{
    Examples, Split, TokenKind, Vocabulary, composed, fingerprint, lower_first, starts_sentence,
    tokens,
};

/// A token or phrase of one [`Side`].
pub(super) type Unit = u32;

/// The distinct examples, with the first field as the source and all others as the target.
pub(super) struct Corpus {
    pub(super) source: Side,
    pub(super) target: Side,
    /// The index in the input of each row.
    pub(super) origins: Vec<usize>,
}

impl Corpus {
    pub(super) fn of(examples: &Examples) -> Self {
        let mut seen = FxHashSet::default();
        let origins: Vec<usize> = (0..examples.len())
            .filter(|&at| seen.insert(fingerprint(examples.at(at).texts())))
            .collect();
        let fields = examples.fields();
        let (sources, targets): (Vec<usize>, Vec<usize>) =
            (0..fields.len()).partition(|&at| fields[at] == fields[0]);
        let (source, target) = rayon::join(
            || Side::of(examples, &origins, &sources),
            || Side::of(examples, &origins, &targets),
        );
        Self { source, target, origins }
    }

    pub(super) fn len(&self) -> usize {
        self.origins.len()
    }
}

#[derive(Default)]
pub(super) struct Side {
    pub(super) split: Split,
    vocabulary: Vocabulary,
    kinds: Vec<TokenKind>,
    /// Whether each unit was seen anywhere but at the start of a sentence.
    seen_inside: Vec<bool>,
    units: Vec<Unit>,
    starts: Vec<usize>,
}

impl Side {
    fn of(examples: &Examples, rows: &[usize], positions: &[usize]) -> Self {
        let texts =
            |row: usize| positions.iter().map(move |&position| examples.at(row).text(position));
        let split = positions
            .first()
            .map(|&at| examples.split_of(&examples.fields()[at]))
            .unwrap_or_default();
        let mut side = Self { split, starts: vec![0], ..Self::default() };
        // Most tokens of a logical form are one byte long.
        let mut single_bytes = [None; 256];
        for &row in rows {
            for (nth, text) in texts(row).enumerate() {
                if nth > 0 {
                    let boundary = side.intern(";", TokenKind::Punctuation);
                    side.units.push(boundary);
                }
                for token in tokens(text, split) {
                    let unit = match *token.text.as_bytes() {
                        [byte] => *single_bytes[usize::from(byte)]
                            .get_or_insert_with(|| side.intern(token.text, token.kind)),
                        _ => side.intern(&composed(token.text), token.kind),
                    };
                    let inside = &mut side.seen_inside[unit as usize];
                    *inside = *inside || !starts_sentence(text, token.start);
                    side.units.push(unit);
                }
            }
            side.starts.push(side.units.len());
        }
        side
    }

    /// Reads `The` as `the`, where the data has both and the capital only ever starts a sentence.
    pub(super) fn fold_sentence_capitals(&mut self) {
        let fold = |unit: Unit| {
            let lower = lower_first(self.text(unit)).filter(|_| !self.is_seen_inside(unit));
            lower.and_then(|text| self.vocabulary.find(&text)).unwrap_or(unit)
        };
        let folded: Vec<Unit> = self.all_units().map(fold).collect();
        self.units.iter_mut().for_each(|unit| *unit = folded[*unit as usize]);
    }

    pub(super) fn intern(&mut self, text: &str, kind: TokenKind) -> Unit {
        let unit = self.vocabulary.intern(text);
        if unit as usize == self.kinds.len() {
            self.kinds.push(kind);
            self.seen_inside.push(false);
        }
        unit
    }

    /// Replaces runs of units: `phrase_at` gives the length and the unit of a phrase that starts a slice.
    pub(super) fn merge(&mut self, phrase_at: impl Fn(&[Unit]) -> Option<(usize, Unit)>) {
        let (mut read, mut written) = (0, 0);
        for row in 1..self.starts.len() {
            let end = self.starts[row];
            while read < end {
                let first = self.units[read];
                let (length, unit) = phrase_at(&self.units[read..end]).unwrap_or((1, first));
                self.seen_inside[unit as usize] |= self.seen_inside[first as usize];
                self.units[written] = unit;
                (read, written) = (read + length, written + 1);
            }
            self.starts[row] = written;
        }
        self.units.truncate(written);
    }

    pub(super) fn row(&self, row: usize) -> &[Unit] {
        &self.units[self.starts[row]..self.starts[row + 1]]
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Unit]> {
        self.starts.windows(2).map(|bounds| &self.units[bounds[0]..bounds[1]])
    }

    /// The number of distinct units.
    pub(super) fn size(&self) -> usize {
        self.kinds.len()
    }

    pub(super) fn all_units(&self) -> std::ops::Range<Unit> {
        0..self.size() as Unit
    }

    pub(super) fn find(&self, text: &str) -> Option<Unit> {
        self.vocabulary.find(text)
    }

    pub(super) fn text(&self, unit: Unit) -> &str {
        self.vocabulary.text(unit)
    }

    pub(super) fn kind(&self, unit: Unit) -> TokenKind {
        self.kinds[unit as usize]
    }

    pub(super) fn is_word(&self, unit: Unit) -> bool {
        self.kind(unit) == TokenKind::Word
    }

    pub(super) fn is_seen_inside(&self, unit: Unit) -> bool {
        self.seen_inside[unit as usize]
    }

    /// For each word, the rows that hold it, in order.
    pub(super) fn postings(&self) -> Vec<Vec<u32>> {
        let mut postings = vec![Vec::new(); self.size()];
        for (row, units) in (0..).zip(self.rows()) {
            for &unit in units.iter().filter(|&&unit| self.is_word(unit)) {
                let rows: &mut Vec<u32> = &mut postings[unit as usize];
                if rows.last() != Some(&row) {
                    rows.push(row);
                }
            }
        }
        postings
    }
}

/// What is left of a text that is copied with changes of case and punctuation: `St. Paul`, `st_paul`.
pub(super) fn skeleton(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
