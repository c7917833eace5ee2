//! The ways in which a column marks the slots of the source.

use serde::{Deserialize, Serialize};

use super::kind::Invariant;
use super::spans::{Runs, Spans};
use super::table::{Cut, Evidence, Table, Unbound};
use crate::data::kinds::{Anchor, Marks, Slot, chunks_of, slots_of_runs};
use crate::data::{Example, SOURCE};

/// Gives a row's slots in their order, unless they cannot be told.
pub(super) type Slots = Box<dyn Fn(Example<'_>) -> Option<Vec<Slot>> + Send + Sync>;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Markup {
    Marks(String),
    Tags(String, Cut),
    Spans(Box<Spans>),
    TokenSpans(Runs),
}

impl Markup {
    pub(super) fn all(evidence: &Evidence<'_>) -> Vec<Self> {
        let layers = evidence.layers();
        let marks =
            layers.marks.iter().filter(|it| it.1).map(|it| Self::Marks(evidence.name(it.0)));
        let tags = layers
            .lists
            .iter()
            .filter(|it| it.are_chunks && it.tokenisation.anchor == Anchor::Text(0));
        let tags = tags.map(|it| {
            Self::Tags(
                evidence.name_inside(it.at, it.key.as_deref()),
                Cut::new(evidence, &it.tokenisation),
            )
        });
        let spans = Spans::find(evidence).into_iter().filter(|it| it.is_into(SOURCE));
        let runs = Runs::find(evidence).into_iter().filter(|it| it.tokens.of == SOURCE);
        let spans = spans.map(|it| Self::Spans(Box::new(it)));
        marks.chain(tags).chain(spans).chain(runs.map(Self::TokenSpans)).collect()
    }

    /// The column, and the key in it.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Marks(name) | Self::Tags(name, _) => name,
            Self::Spans(spans) => &spans.start,
            Self::TokenSpans(runs) => &runs.spans,
        }
    }

    pub(super) fn reader(&self, table: &Table<'_>) -> Result<Slots, Unbound> {
        let (at, key) = table.inside(self.name())?;
        let read: Slots = match self {
            Self::Marks(_) => {
                let marks = Marks::whole(at);
                Box::new(move |row| marks.slots(row))
            }
            Self::Tags(_, tokens) => {
                let tokenisation = tokens.tokenisation(table)?;
                Box::new(move |row| {
                    let tags = at.items(key.as_deref(), row)?;
                    let cut = tokenisation.cut(row).filter(|it| it.len() == tags.len())?;
                    let slots = chunks_of(&tags)?.into_iter();
                    Some(
                        slots
                            .map(|(run, label)| {
                                Slot::new(cut[run.start].start..cut[run.end - 1].end, label)
                            })
                            .collect(),
                    )
                })
            }
            Self::Spans(spans) => {
                let reader = spans.reader(table)?;
                Box::new(move |row| reader.slots(row)?.ok())
            }
            Self::TokenSpans(runs) => {
                let (column, tokenisation) =
                    (table.path(&runs.spans)?.0, runs.tokens.tokenisation(table)?);
                Box::new(move |row| slots_of_runs(column, &tokenisation, row).ok()?)
            }
        };
        Ok(Box::new(move |row| {
            let mut slots = at.cell(row).and_then(|_| read(row))?;
            slots.sort_by_key(|slot| (slot.bytes.start, slot.bytes.end));
            Some(slots)
        }))
    }
}
