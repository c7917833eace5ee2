//! The kind of every column of a table, and the one way in which a new row is made of edits.

use smallvec::SmallVec;

use super::draft::Change;
use super::{Draft, Fate, KINDS, Kind, Refusal, Sighting, Survey};
use crate::data::{Cell, Edit, Example, Examples, edited};
use crate::error::suggest;
use crate::wording::some_of;
use crate::{Error, Result};

#[derive(Debug)]
pub(crate) struct Schema {
    /// In their turns.
    kinds: Vec<(usize, Box<dyn Kind>)>,
    columns: Vec<Plan>,
}

#[derive(Debug, Clone, Copy)]
struct Plan {
    /// The kind that was found in this column.
    kind: Option<usize>,
    /// The kind that changes it, if it follows.
    changed_by: Option<usize>,
    fate: Fate,
    survives_rebuilding: bool,
    /// The user wants the parent's cell wherever it would be emptied.
    is_carried: bool,
}

impl Schema {
    /// `sight` gives the words of a row that may move.
    pub(crate) fn find<'a>(
        examples: &'a Examples,
        sight: &'a dyn Fn(Example<'a>) -> Sighting<'a>,
    ) -> Self {
        let (mut survey, mut kinds) = (Survey::new(examples, sight), Vec::new());
        let unknown = Plan {
            kind: None,
            changed_by: None,
            fate: Fate::Emptied,
            survives_rebuilding: false,
            is_carried: false,
        };
        let mut columns = vec![unknown; examples.columns().len()];
        for find in KINDS {
            for column in 0..columns.len() {
                let Some(kind) = (!survey.taken[column]).then(|| find(&survey, column)).flatten()
                else {
                    continue;
                };
                for taken in kind.other_columns().into_iter().chain([column]) {
                    survey.taken[taken] = true;
                    columns[taken] = Plan {
                        fate: kind.fate(),
                        survives_rebuilding: kind.survives_rebuilding(),
                        ..unknown
                    };
                }
                kinds.push((column, kind));
            }
        }
        kinds.sort_by_key(|(_, kind)| kind.turn());
        for (at, (column, kind)) in kinds.iter().enumerate() {
            columns[*column].kind = Some(at);
            for own in kind.other_columns().into_iter().chain([*column]) {
                columns[own].changed_by = Some(at).filter(|_| kind.fate() == Fate::Follows);
            }
        }
        Self { kinds, columns }
    }

    /// Has these columns copied wherever they would be emptied.
    pub(crate) fn carry(&mut self, examples: &Examples, names: &[String]) -> Result<()> {
        let all = examples.columns();
        for name in names {
            let named =
                self.columns.iter_mut().zip(all).filter(|(_, column)| column.answers_to(name));
            if named.map(|(plan, _)| plan.is_carried = true).count() == 0 {
                let help = suggest(name, all.iter().map(|column| column.name.as_str()))
                    .unwrap_or_else(|| match all {
                        [] => "the rows have no columns but their texts".to_owned(),
                        _ => format!(
                            "besides the texts there are: {}",
                            some_of(all.iter().map(|it| it.label()), 30)
                        ),
                    });
                return Err(Error::Usage(format!(
                    "--carry: there is no column `{name}` to carry\n  help: {help}"
                )));
            }
        }
        Ok(())
    }

    /// The fate of a column in rows that are images of their parents, or else in rows that are rebuilt.
    pub(crate) fn fate(&self, column: usize, is_rebuilt: bool) -> Fate {
        let Plan { fate, survives_rebuilding, is_carried, .. } = self.columns[column];
        match fate == Fate::Emptied || is_rebuilt && !survives_rebuilding {
            true if is_carried => Fate::Kept,
            true => Fate::Emptied,
            false => fate,
        }
    }

    /// Whether the column only says which part of a data set a row is in.
    pub(crate) fn is_split(&self, column: usize) -> bool {
        self.columns[column].kind.is_some_and(|kind| self.kinds[kind].1.is_split())
    }

    /// Whether a column marks parts of the text at this position, as an answer does in a passage.
    pub(crate) fn points_into(&self, position: usize) -> bool {
        self.kinds.iter().any(|(_, kind)| kind.points_into(position))
    }

    /// A column that contradicts the rest of this row.
    pub(crate) fn misfit(&self, row: Example<'_>) -> Option<usize> {
        let mut kinds = self.kinds_in(row).into_iter().map(|kind| &self.kinds[kind]);
        kinds.find(|(_, kind)| !kind.fits(row)).map(|&(column, _)| column)
    }

    /// A row may have few of many columns.
    fn kinds_in(&self, row: Example<'_>) -> SmallVec<[usize; 8]> {
        let mut kinds =
            SmallVec::from_iter(row.cells().filter_map(|(column, _)| self.columns[column].kind));
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    /// Adds the row that these edits make of `parent` to `out`. Its ids are still the parent's.
    pub(crate) fn follow(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        out: &mut Examples,
    ) -> Result<(), Refusal> {
        if self.columns.is_empty() {
            out.push_edited(parent, edits);
            return Ok(());
        }
        let is_rebuilt = edits.iter().any(|edit| edit.word.is_none());
        // Nothing can be derived from a column whose turn is still to come.
        let turn = std::cell::Cell::new(None);
        let is_lost = |column: usize| {
            let plan = self.columns[column];
            plan.fate == Fate::Emptied
                || is_rebuilt && !plan.survives_rebuilding
                || plan.changed_by > turn.get()
        };
        let mut draft = Draft::new(parent, edits, &is_lost);
        for kind in self.kinds_in(parent) {
            turn.set(Some(kind));
            let (column, kind) = &self.kinds[kind];
            if !is_lost(*column) {
                kind.follow(&mut draft)?;
            }
        }
        turn.set(Some(usize::MAX));
        match draft.texts.len() == parent.texts().len() {
            true => draft.texts.iter().for_each(|text| out.push_text(text)),
            false => out.push_edited(parent, edits),
        }
        for (column, cell) in parent.cells() {
            match draft.change(column) {
                Some(Change::Edited(edits)) => {
                    out.push_cell(column, Cell { text: &edited(cell.text, edits), ..cell })
                }
                Some(Change::Emptied) if !self.columns[column].is_carried => {
                    out.push_cell(column, cell.emptied())
                }
                _ => out.push_cell(column, cell),
            }
        }
        Ok(())
    }
}
