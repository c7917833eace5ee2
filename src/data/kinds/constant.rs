//! Columns that no word bears on: those with one value in the file or in each scope, and splits.

use rustc_hash::FxHashMap;

use super::{Fate, Kind, Survey};
use crate::data::files::folded;

#[derive(Debug)]
struct Constant {
    is_split: bool,
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let is_scope = survey.examples.scope() == Some(column);
    let is_split = is_split(survey, column);
    (is_scope || is_split || is_constant(survey, column))
        .then(|| Box::new(Constant { is_split }) as _)
}

/// A random split looks like a result that cannot be worked out, but for its values.
pub(super) fn is_split(survey: &Survey<'_>, column: usize) -> bool {
    const SPLITS: &str =
        "train training dev devel development val valid validation test testing eval";
    let mut cells = survey.cells(column);
    cells.len() > 0
        && cells.all(|(_, cell)| {
            cell.text.len() < 20 && SPLITS.split(' ').any(|it| it == folded(cell.text))
        })
}

fn is_constant(survey: &Survey<'_>, column: usize) -> bool {
    let scope = survey.examples.scope();
    // For each scope: its value, the words of its first row, and whether another has others.
    let mut worlds = FxHashMap::default();
    let is_even = survey.cells(column).all(|(row, cell)| {
        let world = scope.and_then(|scope| row.example.cell(scope));
        let (value, texts, is_repeated) =
            worlds.entry(world).or_insert((cell, row.example.fingerprint(), false));
        *is_repeated |= *texts != row.example.fingerprint();
        *value == cell
    });
    let repeated = worlds.values().filter(|(.., is_repeated)| *is_repeated).count();
    let is_alone = survey.examples.len() == 1 && !survey.is_named_as_result(column);
    let is_shown = 2 * repeated >= worlds.len() || is_alone;
    // A value that names the only words that it is seen beside may well be about those.
    let is_about_word = || {
        let rows = survey.cells_beside_words(column);
        !rows.is_empty()
            && rows.iter().all(|(row, _)| row.words == rows[0].0.words)
            && rows[0].0.mentions.iter().any(|it| super::mentions::holds(rows[0].1.text, it.word))
    };
    if worlds.is_empty() {
        survey.is_blank(column)
    } else {
        is_even && is_shown && !is_about_word()
    }
}

impl Kind for Constant {
    fn fate(&self) -> Fate {
        Fate::Kept
    }

    fn is_split(&self) -> bool {
        self.is_split
    }

    fn survives_rebuilding(&self) -> bool {
        true
    }
}
