//! Columns that no word bears on: those with one value in the file or in each scope, and splits.

use rustc_hash::FxHashMap;

use super::mentions::holds;
use super::{Draft, Fate, Kind, Refusal, Survey};
use crate::data::files::folded;

#[derive(Debug)]
struct Constant {
    is_split: bool,
    /// Whether it has several splits, so that a row which is built from many is in none.
    is_mixed: bool,
    /// The column, if no row had a value there. Nothing is known of one that a later row has.
    blank: Option<usize>,
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let is_scope = survey.examples.scope() == Some(column);
    let is_split = is_split(survey, column);
    (is_scope || is_split || is_constant(survey, column)).then_some(())?;
    let mut splits = survey.examples.iter().filter_map(|row| row.cell(column));
    let is_mixed =
        is_split && !is_scope && splits.next().is_some_and(|first| splits.any(|it| it != first));
    let blank = (!is_scope && survey.is_blank(column)).then_some(column);
    Some(Box::new(Constant { is_split, is_mixed, blank }))
}

/// Whether the column says `train`, `dev` or the like. Only its values tell it from a result.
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
    let mut domains = FxHashMap::default();
    let is_even = survey.cells(column).all(|(row, cell)| {
        let domain = scope.and_then(|scope| row.example.cell(scope));
        let (value, texts, is_repeated) =
            domains.entry(domain).or_insert((cell, row.example.fingerprint(), false));
        *is_repeated |= *texts != row.example.fingerprint();
        *value == cell
    });
    let repeated = domains.values().filter(|(.., is_repeated)| *is_repeated).count();
    let is_shown = (2 * repeated >= domains.len() || survey.examples.len() == 1)
        && !survey.may_be_result(column);
    if domains.is_empty() {
        survey.is_blank(column)
    } else {
        is_even && is_shown && !is_about_words(survey, column)
    }
}

/// Whether in most scopes all rows that have the value share a word, which it names or which the
/// rows without it may lack.
fn is_about_words(survey: &Survey<'_>, column: usize) -> bool {
    let mut shared = FxHashMap::<_, (&str, Vec<&str>)>::default();
    for (row, cell) in survey.cells_beside_words(column) {
        let own = || row.mentions.iter().map(|mention| mention.word);
        let domain = survey.examples.scope().and_then(|scope| row.example.cell(scope));
        let (_, words) = shared.entry(domain).or_insert_with(|| (cell.text, own().collect()));
        words.retain(|word| own().any(|it| it == *word));
    }
    let is_about = |(value, words): &&(&str, Vec<&str>)| {
        words.iter().any(|word| survey.is_sparse(column) || holds(value, word))
    };
    2 * shared.values().filter(is_about).count() > shared.len()
}

impl Kind for Constant {
    fn fate(&self) -> Fate {
        Fate::Kept
    }

    fn is_split(&self) -> bool {
        self.is_split
    }

    fn survives_rebuilding(&self) -> bool {
        !self.is_mixed
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        if let Some(column) =
            self.blank.filter(|&it| draft.parent.cell(it).is_some_and(|it| !it.is_blank()))
        {
            draft.set(column, None);
        }
        Ok(())
    }
}
