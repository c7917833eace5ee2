//! The readings of a whole table, packed to take less memory than its texts.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Symbol;
use super::reading::{Mention, Reading};
use crate::data::tree::Quoting;
use crate::data::{Case, Casing};

const ROWS_PER_BLOCK: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Readings {
    blocks: Vec<Block>,
}

#[derive(Debug, Default)]
struct Block {
    mentions: Vec<Packed>,
    /// For each row, its pinned symbols, and then those that it holds with no mention.
    others: Vec<Symbol>,
    /// Where each row's mentions, pinned symbols and further symbols end.
    ends: Vec<[u32; 3]>,
    /// The ways in which the mentions are written.
    styles: Vec<(usize, Case, Quoting)>,
    casing: Casing,
    /// The readings that do not fit this form.
    whole: FxHashMap<usize, Reading>,
}

#[derive(Debug, Clone, Copy)]
struct Packed {
    symbol: Symbol,
    start: u32,
    length: u16,
    style: u16,
}

impl Readings {
    pub(crate) fn of(rows: usize, read: impl Fn(usize) -> Reading + Sync) -> Self {
        let block = |nth: usize| {
            let mut block = Block::default();
            (nth * ROWS_PER_BLOCK..rows).take(ROWS_PER_BLOCK).for_each(|row| block.push(read(row)));
            block.mentions.shrink_to_fit();
            block
        };
        Self { blocks: (0..rows.div_ceil(ROWS_PER_BLOCK)).into_par_iter().map(block).collect() }
    }

    pub(crate) fn get(&self, row: usize) -> Reading {
        crate::interrupt::poll();
        self.blocks[row / ROWS_PER_BLOCK].get(row % ROWS_PER_BLOCK)
    }

    /// Whether the row holds any symbol.
    pub(crate) fn has_symbols(&self, row: usize) -> bool {
        let (block, row) = (&self.blocks[row / ROWS_PER_BLOCK], row % ROWS_PER_BLOCK);
        let (starts, ends) = (block.starts(row), block.ends[row]);
        starts[0] < ends[0]
            || ends[1] < ends[2]
            || block.whole.get(&row).is_some_and(|it| !it.symbols.is_empty())
    }

    /// The word because of which each doubtful row is left alone.
    pub(crate) fn ambiguous_words(&self) -> impl Iterator<Item = &str> {
        self.blocks
            .iter()
            .flat_map(|block| block.whole.values())
            .filter_map(Reading::ambiguous_word)
    }
}

impl Block {
    fn push(&mut self, reading: Reading) {
        let (start, mut pinned) = (self.mentions.len(), self.others.len());
        if reading.ambiguous_word.is_none()
            && reading.mentions.iter().all(|it| self.pack(it).is_some())
        {
            self.casing = reading.casing;
            self.others.extend_from_slice(&reading.pinned);
            pinned = self.others.len();
            // Only a pinned symbol is there with no mention.
            self.others.extend(reading.pinned.iter().filter(|&&symbol| reading.holds(symbol)));
        } else {
            self.mentions.truncate(start);
            self.whole.insert(self.ends.len(), reading);
        }
        self.ends.push([self.mentions.len(), pinned, self.others.len()].map(|end| end as u32));
    }

    fn pack(&mut self, mention: &Mention) -> Option<()> {
        let style = (mention.text, mention.case, mention.quoting);
        let known = self.styles.iter().position(|it| *it == style);
        self.styles.extend(known.is_none().then_some(style));
        self.mentions.push(Packed {
            symbol: mention.symbol,
            start: mention.bytes.start.try_into().ok()?,
            length: mention.bytes.len().try_into().ok()?,
            style: known.unwrap_or(self.styles.len() - 1).try_into().ok()?,
        });
        Some(())
    }

    fn starts(&self, row: usize) -> [u32; 3] {
        row.checked_sub(1).map_or([0; 3], |before| self.ends[before])
    }

    fn get(&self, row: usize) -> Reading {
        if let Some(reading) = self.whole.get(&row) {
            return reading.clone();
        }
        let [first, _, others] = self.starts(row).map(|it| it as usize);
        let [last, pinned, end] = self.ends[row].map(|it| it as usize);
        let mut reading = Reading { casing: self.casing, ..Reading::default() };
        for &Packed { symbol, start, length, style } in &self.mentions[first..last] {
            let (text, case, quoting) = self.styles[usize::from(style)];
            let bytes = start as usize..start as usize + usize::from(length);
            reading.mentions.push(Mention { text, bytes, symbol, case, quoting });
            reading.symbols.push(symbol);
        }
        reading.pinned.extend_from_slice(&self.others[others..pinned]);
        reading.symbols.extend_from_slice(&self.others[pinned..end]);
        reading.symbols.sort_unstable();
        reading.symbols.dedup();
        reading
    }
}
