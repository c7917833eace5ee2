//! Offsets into a text, with the values and labels beside them: in a list of objects or tuples, in
//! parallel lists, or in columns of their own.
//!
//! Start at `search`, which finds spans among the `leaves` of a row's columns by trying each unit that an
//! `offset` may count in. This file then moves the spans with the edits to their text. Each span ends up
//! around the same words or their replacement, and otherwise the row is refused.

mod leaves;
mod offset;
mod search;

use std::mem::discriminant;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Slot;
use super::labels::Labels;
use super::{Anchor, Draft, Fate, Kind, Refusal, Stage};
use crate::data::{Edit, Example, Shifts};
pub(crate) use leaves::{Leaf, Leaves, Path};
pub(crate) use offset::{Side, Unit};
pub(crate) use search::is_words;
pub(super) use search::{find, offsets_in};

const MISMATCH: Refusal = "a span that does not fit its text";

#[derive(Debug)]
struct Spans {
    columns: Vec<usize>,
    groups: Vec<SpanGroup>,
    /// Whether the spans have further numbers, which may count tokens that are cut in some other way.
    has_unknown_numbers: bool,
    /// Whether the words that move are slots, whose types say which labels they may have.
    moves_slots: bool,
}

/// Spans that are written alike. Each path has one leaf for each span.
#[derive(Debug)]
struct SpanGroup {
    anchor: Anchor,
    start: Path,
    unit: Unit,
    extent: Extent,
    /// Everything that is said of a span, its start and extent too.
    parts: Vec<(Path, Role)>,
}

/// A [`SpanGroup`] with no more than it takes to check one.
pub(crate) struct Offsets {
    pub(crate) text: Anchor,
    pub(crate) start: Path,
    pub(crate) unit: Unit,
    pub(crate) value: Option<Path>,
    /// What says where a span ends, if no value does.
    pub(crate) end: Option<(Path, Side)>,
    /// Any further numbers.
    pub(crate) others: Vec<(Path, Unit, Side)>,
    pub(crate) label: Option<Path>,
}

/// What says where a span ends.
#[derive(Debug, Clone)]
enum Extent {
    Value(Path),
    Offset(Path, Side),
}

#[derive(Debug)]
enum Role {
    /// The span's text.
    Value,
    Offset(Unit, Side),
    /// With the labels that several words have.
    Label(Labels, FxHashSet<String>),
    /// The label that says which slot it is.
    Slot(Labels, FxHashSet<String>),
    /// The span's text, or else what that is a synonym of.
    Normalised(Labels),
}

impl SpanGroup {
    /// The bytes of each span, unless one does not fit.
    fn spans(&self, row: Example<'_>, leaves: &Leaves<'_>) -> Option<Vec<Range<usize>>> {
        let (text, starts) = (self.anchor.text(row), leaves.at(&self.start));
        let (Extent::Value(path) | Extent::Offset(path, _)) = &self.extent;
        let ruler = self.unit.ruler(text, |tokenisation| tokenisation.cut(row))?;
        let span = |(start, other): (&Leaf<'_>, &Leaf<'_>)| {
            let first = ruler.start(start.number()?)?;
            Some(match self.extent {
                Extent::Value(_) => (!other.text.is_empty()
                    && text[first..].starts_with(&*other.text))
                .then(|| first..first + other.text.len())?,
                Extent::Offset(_, side) => {
                    first..ruler.end(start.number()?, side, other.number()?)?
                }
            })
        };
        (starts.len() == leaves.at(path).len())
            .then(|| starts.iter().zip(leaves.at(path)).map(span).collect())?
    }

    fn offsets(&self) -> Offsets {
        let (value, end) = match self.extent.clone() {
            Extent::Value(path) => (Some(path), None),
            Extent::Offset(path, side) => (None, Some((path, side))),
        };
        let is_other =
            |path: &Path| *path != self.start && end.as_ref().is_none_or(|it| it.0 != *path);
        let others = self.parts.iter().filter_map(|(path, role)| match role {
            Role::Offset(unit, side) if is_other(path) => Some((path.clone(), unit.clone(), *side)),
            _ => None,
        });
        let (start, unit, label) =
            (self.start.clone(), self.unit.clone(), self.label_path().cloned());
        Offsets { text: self.anchor, start, unit, value, others: others.collect(), end, label }
    }

    fn label_path(&self) -> Option<&Path> {
        self.parts.iter().find(|it| matches!(it.1, Role::Slot(..))).map(|it| &it.0)
    }

    fn slots(&self, row: Example<'_>, leaves: &Leaves<'_>) -> Result<Option<Vec<Slot>>, String> {
        let starts = leaves.at(&self.start);
        let Some(ruler) = self.unit.ruler(row.text(0), |tokenisation| tokenisation.cut(row)) else {
            return Ok(None);
        };
        let offsets = self.parts.iter().filter(|(_, role)| {
            matches!(role, Role::Offset(unit, _) if discriminant(unit) == discriminant(&self.unit))
        });
        let numbers = offsets.flat_map(|it| leaves.at(&it.0));
        if let Some(leaf) = numbers.clone().find(|leaf| leaf.text.starts_with('-')) {
            return Err(format!(
                "a span has the offset {}, before the start of its text",
                leaf.text
            ));
        }
        if let Extent::Offset(ends, Side::End | Side::Last) = &self.extent
            && starts.iter().zip(leaves.at(ends)).any(|(start, end)| start.number() > end.number())
        {
            return Err("a span ends before it starts".to_owned());
        }
        if let Some(last) =
            numbers.filter_map(Leaf::number).max().filter(|&last| last > ruler.len())
        {
            return Err(format!(
                "a span goes to {last}, past the end of its text at {}",
                ruler.len()
            ));
        }
        let Some(spans) = self.spans(row, leaves) else { return Ok(None) };
        let key = || format!("{} {}", row.columns()[self.start.0].name, self.start.1);
        let labels = match self.label_path() {
            Some(path) => Vec::from_iter(leaves.at(path).iter().map(|it| it.text.to_string())),
            None => vec![leaves::name_above(&key()).to_owned(); starts.len()],
        };
        let slots = spans.into_iter().zip(&labels).map(|(bytes, label)| Slot::new(bytes, label));
        Ok((labels.len() == starts.len()).then(|| slots.collect()))
    }

    /// The edits of each path's column.
    fn follow(
        &self,
        draft: &Draft<'_>,
        leaves: &Leaves<'_>,
        moves_slots: bool,
    ) -> Result<Vec<(usize, Edit<'static>)>, Refusal> {
        let (old_text, old) =
            (self.anchor.text(draft.parent), self.spans(draft.parent, leaves).ok_or(MISMATCH)?);
        let (text, edits) =
            draft.new_text(self.anchor).zip(draft.edits_of(self.anchor)).ok_or(MISMATCH)?;
        // In a spreadsheet's file such a text gets a space before it, which no offset counts.
        if !draft.parent.table.has_typed_cells()
            && text != old_text
            && text.starts_with(['=', '+', '-', '@'])
        {
            return Err("offsets into a text that a spreadsheet would run as a formula");
        }
        let shifts = Shifts::of(edits);
        let new: Vec<_> = old
            .iter()
            .map(|span| shifts.range(span))
            .collect::<Option<_>>()
            .ok_or("a word that lies across the end of a span")?;
        // Spans that are all the tokens would have to be cut anew.
        let letters = |text: &str| text.chars().filter(|it| !it.is_whitespace()).count();
        let are_tokens = self.label_path().is_none()
            && old.len() >= old_text.split_whitespace().count().max(2)
            && old.iter().map(|it| letters(&old_text[it.clone()])).sum::<usize>()
                == letters(old_text);
        if are_tokens && edits.iter().any(|edit| edit.new.contains(' ')) {
            return Err("tokens that cannot follow their text");
        }
        let mut changes = Vec::new();
        for (path, role) in &self.parts {
            // Nothing shows which of the spans have it.
            if ![0, old.len()].contains(&leaves.at(path).len()) {
                return Err("a key that only some of a row's spans have");
            }
            let ruler = match role {
                Role::Offset(unit, _) => Some(
                    unit.ruler(&text, |tokenisation| Some(tokenisation.retokenise_in(draft)?.new))
                        .ok_or(MISMATCH)?,
                ),
                _ => None,
            };
            for (leaf, (old, new)) in leaves.at(path).iter().zip(old.iter().zip(&new)) {
                let (words, is_same) =
                    (&text[new.clone()], text[new.clone()] == old_text[old.clone()]);
                let written = match (role, &ruler) {
                    (Role::Offset(_, side), Some(ruler)) => {
                        format!(
                            "{}{}",
                            ruler.measure(new, *side),
                            if leaf.text.ends_with(".0") { ".0" } else { "" }
                        )
                    }
                    _ if is_same => continue,
                    (Role::Slot(..), _) if moves_slots => continue,
                    (Role::Label(labels, general) | Role::Slot(labels, general), _)
                        if general.contains(&*leaf.text) && labels.allows(words, &leaf.text) =>
                    {
                        continue;
                    }
                    (Role::Label(labels, _) | Role::Slot(labels, _), _) => {
                        let own = labels.only_one(words).filter(|_| moves_slots);
                        let own = own.and_then(|it| leaf.quoting.write(it.into()));
                        own.ok_or("a span's label that does not suit the new word")?.into_owned()
                    }
                    (Role::Normalised(labels), _) => {
                        let own = labels
                            .only_one(words)
                            .filter(|it| it.to_lowercase() != words.to_lowercase());
                        leaf.quoting
                            .write(own.unwrap_or(words).into())
                            .ok_or(MISMATCH)?
                            .into_owned()
                    }
                    _ => leaf.quoting.write(words.into()).ok_or(MISMATCH)?.into_owned(),
                };
                changes.push((path.0, Edit::new(leaf.bytes.clone(), written)));
            }
        }
        Ok(changes)
    }
}

impl Role {
    /// Whether these leaves say what this role would of the spans.
    fn holds(
        &self,
        anchor: Anchor,
        row: Example<'_>,
        spans: &[Range<usize>],
        leaves: &[Leaf<'_>],
    ) -> bool {
        let (text, mut pairs) = (anchor.text(row), leaves.iter().zip(spans));
        match self {
            Self::Label(..) | Self::Slot(..) | Self::Normalised(_) => true,
            _ if leaves.len() != spans.len() => false,
            Self::Value => pairs.all(|(leaf, span)| leaf.text == text[span.clone()]),
            Self::Offset(unit, side) => {
                unit.ruler(text, |tokenisation| tokenisation.cut(row)).is_some_and(|ruler| {
                    pairs.all(|(leaf, span)| leaf.number() == Some(ruler.measure(span, *side)))
                })
            }
        }
    }
}

impl Kind for Spans {
    fn points_into(&self, position: usize) -> bool {
        self.groups.iter().any(|group| group.anchor == Anchor::Text(position))
    }

    fn has_slots(&self) -> bool {
        self.points_into(0)
    }

    fn has_labels(&self) -> bool {
        self.groups.iter().any(|group| group.label_path().is_some())
    }

    fn slots(&self, row: Example<'_>) -> Result<Option<Vec<Slot>>, String> {
        let leaves = Leaves::of(row, &self.columns);
        let is_slots = |it: &&SpanGroup| {
            it.anchor == Anchor::Text(0) && (it.label_path().is_some() || !self.has_labels())
        };
        let groups = self.groups.iter().filter(is_slots);
        let all = groups.map(|group| group.slots(row, &leaves)).collect::<Result<Vec<_>, _>>()?;
        Ok(all.into_iter().collect::<Option<Vec<_>>>().map(|it| it.concat()))
    }

    fn other_columns(&self) -> Vec<usize> {
        self.columns.clone()
    }

    fn fate(&self) -> Fate {
        Fate::Follows
    }

    fn stage(&self) -> Stage {
        Stage::Second
    }

    fn fits(&self, row: Example<'_>) -> bool {
        let leaves = Leaves::of(row, &self.columns);
        self.groups.iter().all(|group| {
            let holds = |spans: Vec<_>| {
                group
                    .parts
                    .iter()
                    .all(|(path, role)| role.holds(group.anchor, row, &spans, leaves.at(path)))
            };
            leaves.at(&group.start).is_empty() || group.spans(row, &leaves).is_some_and(holds)
        })
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        if self.groups.iter().any(|group| draft.edits_of(group.anchor).is_none()) {
            self.columns.iter().for_each(|&column| draft.set(column, None));
            return Ok(());
        }
        let keeps_words = |it: crate::data::Replacement<'_>| {
            it.old.split_whitespace().count() == it.new.split_whitespace().count()
        };
        if !self.fits(draft.parent)
            || self.has_unknown_numbers && !draft.replacements().all(keeps_words)
        {
            return Err(MISMATCH);
        }
        let (leaves, mut changes) = (Leaves::of(draft.parent, &self.columns), Vec::new());
        for group in self.groups.iter().filter(|group| !leaves.at(&group.start).is_empty()) {
            changes.extend(group.follow(draft, &leaves, self.moves_slots)?);
        }
        changes.sort_by_key(|(column, edit)| (*column, edit.bytes.start));
        // A value that is a key stands once for all of its spans.
        changes.dedup();
        if changes.windows(2).any(|it| it[0].0 == it[1].0 && it[0].1.bytes == it[1].1.bytes) {
            return Err(MISMATCH);
        }
        for of_column in changes.chunk_by(|a, b| a.0 == b.0) {
            draft.set(of_column[0].0, Some(of_column.iter().map(|it| it.1.clone()).collect()));
        }
        Ok(())
    }
}
