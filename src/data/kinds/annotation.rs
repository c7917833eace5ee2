//! The slots of a table's sentences, whether tags, offsets or marks give them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::chunks::Chunks;
use super::list::List;
use super::marks::Marks;
use super::tags::marks_chunks;
use super::thresholds::{nearly_all, nearly_all_of};
use super::token_attribute::are_chunks;
use super::token_objects::Objects;
use super::tokenisation::Tokenisation;
use super::{Anchor, Kind, Survey, class, spans, token_runs};
use crate::data::{Example, Examples, SOURCE, TARGET};
use crate::wording::counted;

/// The columns that are looked at. Each is tried in several ways.
const SEARCHED: usize = 200;
const TARGET_TEXT: Anchor = Anchor::Text(1);

/// A labelled part of a sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) bytes: Range<usize>,
    pub(crate) label: String,
    /// The label of the bracket that it is in, or nothing.
    pub(crate) intent: String,
    /// The bytes of the tags or the marked text that stand for it.
    pub(crate) markup_bytes: Range<usize>,
}

impl Slot {
    pub(crate) fn new(bytes: Range<usize>, label: &str) -> Self {
        Self { bytes, label: label.to_owned(), intent: String::new(), markup_bytes: 0..0 }
    }
}

#[derive(Debug)]
pub(crate) struct Annotation {
    markup: Markup,
    /// Others that mark the same words in nearly all rows.
    secondary: Vec<Markup>,
    /// Where a row says what it is about: its intent, its domain.
    pub(super) classes: Vec<Anchor>,
}

#[derive(Debug)]
enum Markup {
    /// In a list, or under a key of its objects.
    Tags {
        at: Anchor,
        key: Option<String>,
        tokenisation: Box<Tokenisation>,
        chunks: Chunks,
    },
    Marks(Anchor, Marks),
    Spans(Vec<Box<dyn Kind>>),
}

type Slots = Vec<(Range<usize>, String)>;

impl Examples {
    /// The bytes and the label of each slot in each source, if tags, offsets or marks give them. A row
    /// has none if they overlap, or its columns disagree on them.
    pub fn slots(&self) -> Option<Vec<Slots>> {
        let annotation = Annotation::of(self)?;
        let of_row =
            |row| annotation.slots(row).into_iter().map(|it| (it.bytes, it.label)).collect();
        Some(self.iter().map(of_row).collect())
    }
}

impl Annotation {
    /// The annotation of the sources. There is none if a target is anything but their markup or a class.
    pub(crate) fn of(examples: &Examples) -> Option<Self> {
        let has_target = match examples.fields() {
            [source] if source == SOURCE => false,
            [source, target] if source == SOURCE && target == TARGET => true,
            _ => return None,
        };
        let mut survey = Survey::without_lexicon(examples, has_target);
        let columns = 0..examples.columns().len().min(SEARCHED);
        let lists = Vec::from_iter(
            columns.clone().filter(|&it| Tokenisation::listed_in(&survey, it).is_some()),
        );
        lists.into_iter().for_each(|column| survey.taken[column] = true);
        let in_target = has_target.then(|| Markup::in_target(&survey)).flatten();
        if has_target && in_target.is_none() && !class::is_target(&survey) {
            return None;
        }
        let mut tags = Vec::from_iter(columns.clone().flat_map(|it| Markup::tags_in(&survey, it)));
        // Entities come before phrases, and the outer of nested ones before the inner.
        tags.sort_by_cached_key(|markup| {
            let slots = survey.some_examples().flat_map(|row| markup.slots(row).ok().flatten());
            let slots = Vec::from_iter(slots.flatten());
            let is_chunks = matches!(markup.anchor(), Some(Anchor::Cell(at)) if survey.name(at).contains("chunk"));
            let are_phrases = is_chunks || slots.iter().any(|it| it.label == "NP");
            (slots.is_empty(), are_phrases, Reverse(slots.iter().map(|it| it.bytes.len()).sum::<usize>()))
        });
        let marks = columns.clone().map(Anchor::Cell);
        let marks = marks.filter_map(|at| Some(Markup::Marks(at, Marks::at(&survey, at)?)));
        let mut all = Vec::from_iter(in_target.into_iter().chain(tags).chain(marks));
        all.extend(Markup::spans_in(&mut survey, columns));
        let mut all = all.into_iter();
        let markup = all.next()?;
        let agrees = |other: &Markup| {
            nearly_all_of(
                Vec::from_iter(survey.some_examples().map(|row| other.agrees(&markup, row)))
                    .into_iter(),
            )
        };
        let secondary = all.filter(agrees).collect();
        let mut classes = class::columns(&survey);
        classes.extend((has_target && markup.anchor() != Some(TARGET_TEXT)).then_some(TARGET_TEXT));
        Some(Self { markup, secondary, classes })
    }

    /// A row's slots in their order. It has none if they overlap, or its columns disagree on them.
    pub(crate) fn slots(&self, row: Example<'_>) -> Vec<Slot> {
        let mut slots = self.markup.slots(row).ok().flatten().unwrap_or_default();
        slots.sort_by_key(|slot| (slot.bytes.start, slot.bytes.end));
        let is_sure = slots.windows(2).all(|it| it[0].bytes.end <= it[1].bytes.start)
            && slots.iter().all(|slot| !slot.bytes.is_empty())
            && (slots.is_empty()
                || self.secondary.iter().all(|other| other.extents(row) == extents(&slots)));
        if is_sure { slots } else { Vec::new() }
    }

    /// Why the row cannot be an annotated sentence at all.
    pub(crate) fn fault(&self, row: Example<'_>) -> Option<String> {
        std::iter::once(&self.markup).chain(&self.secondary).find_map(|it| it.slots(row).err())
    }

    /// Whether the target is the tags or the marked text, and so has each slot's [`Slot::markup_bytes`].
    pub(crate) fn is_in_target(&self) -> bool {
        self.markup.anchor() == Some(TARGET_TEXT)
    }

    /// Whether a value is written between brackets somewhere.
    pub(crate) fn has_marks(&self) -> bool {
        std::iter::once(&self.markup)
            .chain(&self.secondary)
            .any(|it| matches!(it, Markup::Marks(..)))
    }

    pub(crate) fn classes<'a>(&self, row: Example<'a>) -> impl Iterator<Item = &'a str> {
        self.classes.iter().map(move |class| class.text(row))
    }

    pub(super) fn tags_at(&self, wanted: Anchor) -> Option<(&Tokenisation, &Chunks)> {
        match &self.markup {
            Markup::Tags { at, key: None, tokenisation, chunks } if *at == wanted => {
                Some((tokenisation, chunks))
            }
            _ => None,
        }
    }

    pub(super) fn tags_under(&self, column: usize, wanted: &str) -> Option<&Chunks> {
        match &self.markup {
            Markup::Tags { at, key: Some(key), chunks, .. }
                if (*at, &**key) == (Anchor::Cell(column), wanted) =>
            {
                Some(chunks)
            }
            _ => None,
        }
    }
}

fn extents(slots: &[Slot]) -> Vec<(usize, usize)> {
    let mut extents = Vec::from_iter(slots.iter().map(|it| (it.bytes.start, it.bytes.end)));
    extents.sort_unstable();
    extents
}

pub(super) fn is_named_as_tags(name: &str) -> bool {
    ["tag", "label", "ner", "slot", "entit", "bio", "iob"].iter().any(|it| name.contains(it))
        && !name.contains("pos")
}

impl Markup {
    fn in_target(survey: &Survey<'_>) -> Option<Self> {
        Self::tags(survey, TARGET_TEXT, None, true)
            .or_else(|| Some(Self::Marks(TARGET_TEXT, Marks::at(survey, TARGET_TEXT)?)))
    }

    fn tags_in(survey: &Survey<'_>, column: usize) -> Vec<Self> {
        let (at, first) = (Anchor::Cell(column), survey.cells(column).next());
        let keys = first.and_then(|(_, cell)| Objects::read(cell)).map(|it| it.keys());
        let Some(keys) = keys else {
            return Vec::from_iter(Self::tags(
                survey,
                at,
                None,
                is_named_as_tags(&survey.name(column)),
            ));
        };
        keys.iter()
            .filter_map(|key| Self::tags(survey, at, Some(key), is_named_as_tags(key)))
            .collect()
    }

    /// The tags at an anchor. Numbers count as tags only if the column's name says so, since they are as
    /// often some other attribute of the tokens.
    fn tags(survey: &Survey<'_>, at: Anchor, key: Option<&str>, is_named: bool) -> Option<Self> {
        let read = |row| Some((row, at.items(key, row)?));
        let (rows, lists): (Vec<_>, Vec<_>) = survey.some_examples().filter_map(read).unzip();
        let is_prefixed = if key.is_none() { marks_chunks(survey, at) } else { are_chunks(&lists) };
        let is_background = |tag: &Cow<'_, str>| tag.eq_ignore_ascii_case("o");
        // Lists of one length say which classes a row is in.
        let are_numbers = is_named
            && lists.iter().flatten().all(|it| it.parse::<u16>().is_ok())
            && lists.iter().any(|it| it.len() != lists[0].len());
        (is_prefixed || are_numbers || lists.iter().flatten().any(is_background)).then_some(())?;
        let tokenisations = Tokenisation::all(survey, usize::MAX)
            .into_iter()
            .filter(|it| it.anchor == Anchor::Text(0));
        let fitting = |tokenisation: &Tokenisation| {
            let counts =
                rows.iter().zip(&lists).map(|(&row, tags)| (tokenisation.cut(row), tags.len()));
            counts.filter(|(cut, tags)| cut.as_ref().is_some_and(|it| it.len() == *tags)).count()
        };
        let tokenisation =
            tokenisations.min_by_key(|tokenisation| rows.len() - fitting(tokenisation))?;
        let is_counted = match is_prefixed {
            true => 2 * fitting(&tokenisation) >= rows.len(),
            false => {
                nearly_all(fitting(&tokenisation), rows.len())
                    && lists.iter().any(|it| it.len() > 2)
            }
        };
        is_counted.then_some(())?;
        let all = survey.examples.iter().filter_map(|row| at.items(key, row));
        let chunks = match is_prefixed {
            true => Chunks::prefixed(all),
            false => Chunks::infer(&Vec::from_iter(all))
                .filter(|it| are_numbers || is_background(&it.outside().into()))?,
        };
        Some(Self::Tags {
            at,
            key: key.map(str::to_owned),
            tokenisation: Box::new(tokenisation),
            chunks,
        })
    }

    fn spans_in(survey: &mut Survey<'_>, columns: Range<usize>) -> Option<Self> {
        let mut kinds = Vec::new();
        for column in columns {
            let found = [token_runs::find, spans::find]
                .iter()
                .find_map(|find| (!survey.taken[column]).then(|| find(survey, column)).flatten());
            let Some(kind) = found else { continue };
            kind.other_columns().into_iter().for_each(|it| survey.taken[it] = true);
            kinds.extend(kind.has_slots().then_some(kind));
        }
        let is_keyed = kinds.iter().all(|it| !it.has_labels());
        // Beside entities, spans with no label are sentences or the like.
        kinds.retain(|it| is_keyed || it.has_labels());
        let markup = Self::Spans(kinds);
        // One span with no label is an answer, and several under their own keys are slots.
        let slots = survey.examples().flat_map(|row| markup.slots(row).ok().flatten()).flatten();
        (FxHashSet::from_iter(slots.map(|it| it.label)).len() > usize::from(is_keyed))
            .then_some(markup)
    }

    fn anchor(&self) -> Option<Anchor> {
        match self {
            Self::Tags { at, .. } | Self::Marks(at, _) => Some(*at),
            Self::Spans(_) => None,
        }
    }

    fn extents(&self, row: Example<'_>) -> Vec<(usize, usize)> {
        extents(&self.slots(row).ok().flatten().unwrap_or_default())
    }

    fn agrees(&self, other: &Self, row: Example<'_>) -> bool {
        self.extents(row) == other.extents(row)
    }

    /// `None` if they cannot be told, and an error if the row is broken.
    fn slots(&self, row: Example<'_>) -> Result<Option<Vec<Slot>>, String> {
        match self {
            Self::Marks(_, marks) => Ok(marks.slots(row)),
            Self::Spans(kinds) => {
                let all =
                    kinds.iter().map(|kind| kind.slots(row)).collect::<Result<Vec<_>, _>>()?;
                Ok(all.into_iter().collect::<Option<Vec<_>>>().map(|it| it.concat()))
            }
            Self::Tags { at, key, tokenisation, chunks } => {
                let Some((tags, cut)) = at.items(key.as_deref(), row).zip(tokenisation.cut(row))
                else {
                    return Ok(None);
                };
                if tags.len() != cut.len() {
                    let (tokens, tags) = (counted(cut.len(), "token"), counted(tags.len(), "tag"));
                    return Err(format!("the row has {tokens}, but {tags}"));
                }
                let list = (*at == TARGET_TEXT).then(|| List::read(at.cell(row)?)).flatten();
                let slot = |(run, label): (Range<usize>, &str)| Slot {
                    markup_bytes: list.as_ref().map_or(0..0, |list| list.bytes_of(&run)),
                    ..Slot::new(
                        cut[run.start].start..cut[run.end - 1].end,
                        if label.is_empty() { "span" } else { label },
                    )
                };
                Ok(chunks.read(&tags).map(|it| it.into_iter().map(slot).collect()))
            }
        }
    }
}
