//! The kind of every column of a table, and the one way in which a new row is made of edits.

use smallvec::SmallVec;

use super::draft::Change;
use super::marks::Marks;
use super::tags::Tags;
use super::{Anchor, Annotation, Draft, Fate, KINDS, Kind, Refusal, RowMentions, Survey};
use crate::data::{Cell, Edit, Example, Examples, Shifts, edited, edits_in};
use crate::error::suggest;
use crate::wording::some_of;
use crate::{Error, Result};

#[derive(Debug)]
pub(crate) struct Schema {
    /// Each kind after the column that it was found in, in the order of their stages.
    kinds: Vec<(usize, Box<dyn Kind>)>,
    columns: Vec<Plan>,
    /// Present if the words that move are its slots, or the target is its tags.
    annotation: Option<Annotation>,
    target: Option<Target>,
}

/// A target that only marks up the source.
#[derive(Debug)]
enum Target {
    Tags(Box<Tags>),
    Marks(Marks),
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
        sight: &'a dyn Fn(Example<'a>) -> RowMentions<'a>,
    ) -> Self {
        Self::of(Survey::new(examples, sight))
    }

    /// The same where the examples may be annotated. With `moves_slots`, the words are the slots' values.
    pub(crate) fn find_annotated<'a>(
        examples: &'a Examples,
        sight: &dyn Fn(Example<'_>) -> RowMentions<'a>,
        moves_slots: bool,
    ) -> Self {
        let has_tags = |it: &Annotation| it.tags_at(Anchor::Text(1)).is_some();
        let Some(annotation) = Annotation::of(examples).filter(|it| moves_slots || has_tags(it))
        else {
            return Self::of(Survey::new(examples, &|row| sight(row)));
        };
        let schema = Self::of(Survey::annotated(examples, &|row| sight(row), &annotation));
        Self { annotation: Some(annotation), ..schema }
    }

    fn of(mut survey: Survey<'_>) -> Self {
        let (examples, mut kinds) = (survey.examples, Vec::new());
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
        kinds.sort_by_key(|(_, kind)| kind.stage());
        for (at, (column, kind)) in kinds.iter().enumerate() {
            columns[*column].kind = Some(at);
            for own in kind.other_columns().into_iter().chain([*column]) {
                columns[own].changed_by = Some(at).filter(|_| kind.fate() == Fate::Follows);
            }
        }
        let target = survey.annotation.filter(|it| it.is_in_target()).and_then(|_| {
            let tags =
                Tags::of_annotation(&survey, Anchor::Text(1)).map(Box::new).map(Target::Tags);
            tags.or_else(|| Marks::at(&survey, Anchor::Text(1)).map(Target::Marks))
        });
        Self { kinds, columns, annotation: None, target }
    }

    /// Makes the edits of a target that marks up the source from those of the source.
    pub(crate) fn mirror<'a>(
        &self,
        parent: Example<'_>,
        edits: &mut SmallVec<[Edit<'a>; 6]>,
    ) -> Result<(), Refusal> {
        let Some(target) = &self.target else { return Ok(()) };
        edits.retain(|edit| edit.text == 0);
        let mirrored = match target {
            Target::Tags(tags) => tags.mirror(parent, edits)?.ok_or("tags that are not known")?,
            Target::Marks(marks) => marks.mirror(parent, edits)?,
        };
        let word = edits.first().and_then(|edit| edit.word);
        edits.extend(mirrored.into_iter().map(|edit| Edit { text: 1, word, ..edit }));
        Ok(())
    }

    /// Whether the target is only tags or marks, which get their edits from [`Self::mirror`].
    pub(crate) fn mirrors(&self) -> bool {
        self.target.is_some()
    }

    /// Whether the new row has the parent's slots, each around the same words or their replacement.
    fn keeps_slots(&self, parent: Example<'_>, edits: &[Edit<'_>], new: Example<'_>) -> bool {
        let Some(annotation) = &self.annotation else { return true };
        let (shifts, old, new) =
            (Shifts::of(edits_in(edits, 0)), annotation.slots(parent), annotation.slots(new));
        old.len() == new.len()
            && old.iter().zip(new).all(|(old, new)| {
                old.label == new.label && shifts.range(&old.bytes) == Some(new.bytes)
            })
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
    pub(crate) fn contradicting_column(&self, row: Example<'_>) -> Option<usize> {
        let mut kinds = self.kinds_in(row).into_iter().map(|kind| &self.kinds[kind]);
        kinds.find(|(_, kind)| !kind.fits(row)).map(|&(column, _)| column)
    }

    /// The kinds of the row's own cells, since a row may have few of many columns.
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
        let row = out.len();
        match self.columns.is_empty() {
            true => out.push_edited(parent, edits),
            false => self.fill(parent, edits, out)?,
        }
        if !self.keeps_slots(parent, edits, out.at(row)) {
            out.truncate(row);
            return Err("a value that would not be read back from its slot");
        }
        Ok(())
    }

    fn fill(
        &self,
        parent: Example<'_>,
        edits: &[Edit<'_>],
        out: &mut Examples,
    ) -> Result<(), Refusal> {
        let is_rebuilt = edits.iter().any(|edit| edit.word.is_none());
        // Nothing can be derived from a column that has yet to be filled.
        let current = std::cell::Cell::new(None);
        let is_emptied = |column: usize| {
            let plan = self.columns[column];
            plan.fate == Fate::Emptied
                || is_rebuilt && !plan.survives_rebuilding
                || plan.changed_by > current.get()
        };
        let mut draft = Draft::new(parent, edits, &is_emptied);
        for kind in self.kinds_in(parent) {
            current.set(Some(kind));
            let (column, kind) = &self.kinds[kind];
            if !is_emptied(*column) {
                kind.follow(&mut draft)?;
            }
        }
        current.set(Some(usize::MAX));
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
