//! The report for a terminal.

use super::figures::{Figures, Piece, Set};
use super::tables::{self, Line, Table};
use crate::wording::some_of;

const SHOWN_TYPES: usize = 12;
const SHOWN_WORDS: usize = 6;

pub(super) fn write(figures: &Figures) -> String {
    let mut blocks: Vec<Vec<String>> =
        vec![figures.warnings.iter().map(|warning| format!("warning: {warning}")).collect()];
    let mut all =
        vec![tables::rows(figures), tables::correctness(figures), tables::invariants(figures)];
    all.extend((0..figures.train.fields.len()).map(|at| tables::field(figures, at)));
    all.extend([tables::coverage(figures), tables::categories(figures)]);
    all.retain(|table| !table.lines.is_empty());
    blocks.extend(aligned(all.iter().map(|table| grid(figures, table)).collect()));
    blocks.push(types(figures));
    blocks.extend(figures.outputs.iter().filter(|set| !set.samples.is_empty()).map(samples));
    blocks.retain(|block| !block.is_empty());
    // A row's control characters must not reach the terminal.
    let block = |lines: &Vec<String>| {
        Vec::from_iter(lines.iter().map(|line| line.replace(char::is_control, " "))).join("\n")
    };
    blocks.iter().map(block).collect::<Vec<_>>().join("\n\n")
}

type Grid = Vec<Vec<String>>;

fn grid(figures: &Figures, table: &Table) -> Grid {
    let names = figures.sets().map(|set| set.name.clone());
    let heading = [table.title.clone()].into_iter().chain(names).collect();
    let row = |line: &Line| {
        let label = format!("{}{}", if line.is_detail { "    " } else { "  " }, line.label);
        let cells = line.cells.iter().map(|cell| cell.as_ref().map_or("-", |cell| &cell.text));
        [label].into_iter().chain(cells.map(str::to_owned)).collect()
    };
    [heading].into_iter().chain(table.lines.iter().map(row)).collect()
}

/// All tables share their columns.
fn aligned(grids: Vec<Grid>) -> Vec<Vec<String>> {
    // A longer label or name pushes its own line out, and no other.
    const WIDEST: usize = 72;
    let mut widths = Vec::new();
    for row in grids.iter().flatten() {
        widths.resize(row.len(), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().min(WIDEST).max(*width);
        }
    }
    let line = |row: Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(at, (cell, &width))| match at {
            0 => format!("{cell:width$}"),
            _ => format!("  {cell:>width$}"),
        });
        cells.collect()
    };
    grids.into_iter().map(|grid| grid.into_iter().map(line).collect()).collect()
}

fn types(figures: &Figures) -> Vec<String> {
    let types = &figures.lexicon.types;
    let mut lines = vec![tables::types_title(&figures.lexicon)];
    for word_type in types.iter().take(SHOWN_TYPES) {
        let words = some_of(word_type.words.iter(), SHOWN_WORDS);
        lines.push(format!("  {}: {words}", word_type.name));
    }
    if types.len() > SHOWN_TYPES {
        lines.push(format!("  and {} more", tables::human(types.len() - SHOWN_TYPES)));
    }
    lines
}

fn samples(set: &Set) -> Vec<String> {
    let marked = |pieces: &[Piece]| -> String {
        let mark = |piece: &Piece| match piece.changed {
            true => format!("[[{}]]", piece.text),
            false => piece.text.clone(),
        };
        pieces.iter().map(mark).collect()
    };
    let mut lines = vec![format!("Samples of {}", set.name)];
    for sample in &set.samples {
        lines.push(format!("  {}", sample.caption()));
        for text in &sample.texts {
            lines.push(format!("    - {}", marked(&text.nearest)));
            lines.push(format!("    + {}", marked(&text.new)));
        }
    }
    lines
}
