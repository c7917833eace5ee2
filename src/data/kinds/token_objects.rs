//! A list with one object or tuple for each token: `{"text": "hall", "start": 8, "id": 2, "pos": "NN"}`.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexSet;

use super::token_attribute::{Attribute, New};
use super::tokenisation::Tokenisation;
use super::{Anchor, Draft, Fate, Kind, Refusal, Survey};
use crate::data::tree::Quoting;
use crate::data::tree::json::{Json, Value};
use crate::data::{Cell, Edit, Example, edited};

/// An object with more keys is no token.
const MOST_KEYS: usize = 32;

#[derive(Debug)]
struct TokenObjects {
    column: usize,
    tokenisation: Tokenisation,
    /// For each key but that of the token's own text.
    attributes: Vec<(String, Attribute)>,
}

/// The objects of one cell.
pub(super) struct Objects<'a> {
    text: &'a str,
    items: Vec<Json<'a>>,
}

/// A tuple's keys are its positions.
fn members<'j, 'a>(object: &'j Json<'a>) -> Vec<(Cow<'j, str>, &'j Json<'a>)> {
    match &object.value {
        Value::Object(members) => members.iter().map(|(key, it)| (Cow::from(&**key), it)).collect(),
        Value::List(items) => {
            (0..).zip(items).map(|(at, it)| (format!("{at}").into(), it)).collect()
        }
        _ => Vec::new(),
    }
}

impl<'a> Objects<'a> {
    pub(super) fn read(cell: Cell<'a>) -> Option<Self> {
        let inside = cell.text.strip_prefix('[')?.trim_start();
        let json = inside.starts_with(['{', '[', '(']).then(|| Json::parse(cell.text))??;
        let Value::List(items) = json.value else { return None };
        Some(Self { text: cell.text, items })
    }

    pub(super) fn keys(&self) -> Vec<String> {
        let first = self.items.first().map(members).unwrap_or_default();
        first.into_iter().take(MOST_KEYS).map(|it| it.0.into_owned()).collect()
    }

    /// What each object has under the key. A list or an object is given as it is written.
    pub(super) fn values(&self, key: &str) -> Vec<Cow<'a, str>> {
        let value = |object| match members(object).into_iter().find(|it| it.0 == key) {
            Some((_, Json { value: Value::Text(text, _), .. })) => text.clone(),
            Some((_, json)) => self.text[json.bytes.clone()].into(),
            None => "".into(),
        };
        self.items.iter().map(value).collect()
    }

    pub(super) fn bytes_of(&self, key: &str, nth: usize) -> Option<Range<usize>> {
        Some(members(self.items.get(nth)?).into_iter().find(|it| it.0 == key)?.1.bytes.clone())
    }

    /// The object at this position with other values. `None` stands for one that is not known.
    fn rewritten<'v>(&self, at: usize, value: impl Fn(&str) -> Option<&'v str>) -> Option<String> {
        let object = &self.items[at];
        let edit = |(key, json): (Cow<'_, str>, &Json<'_>)| {
            let quoting = json.leaf().map(|it| it.1).filter(|it| *it != Quoting::Scalar);
            let bytes = json.bytes.start - object.bytes.start..json.bytes.end - object.bytes.start;
            let quotes = usize::from(quoting.is_some());
            Some(match (value(&key), quoting) {
                (Some(new), _) if json.leaf().is_some_and(|it| it.0 == new) => {
                    Edit::new(bytes.start..bytes.start, "")
                }
                (Some(new), Some(quoting)) => {
                    Edit::new(bytes, quoting.write(new.into())?.into_owned())
                }
                (Some(new), None) if Json::parse(new).is_some() => Edit::new(bytes, new.to_owned()),
                (Some(new), None) => Edit::new(bytes, serde_json::to_string(new).ok()?),
                (None, _) => Edit::new(bytes.start - quotes..bytes.end + quotes, "null"),
            })
        };
        let edits = members(object).into_iter().map(edit).collect::<Option<Vec<_>>>()?;
        Some(edited(&self.text[object.bytes.clone()], &edits))
    }
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let (mut keys, mut counts) = (IndexSet::new(), Vec::new());
    for (row, cell) in survey.some_cells(column) {
        let objects = Objects::read(cell)?;
        keys.extend(objects.items.iter().flat_map(members).map(|it| it.0.into_owned()));
        counts.push((row.example, objects.items.len()));
    }
    (keys.len() <= MOST_KEYS && counts.iter().any(|it| it.1 > 1)).then_some(())?;
    let tokenisation = Tokenisation::listed_in(survey, column)
        .or_else(|| Tokenisation::counting(survey, column, &counts))?;
    keys.retain(|key| tokenisation.key_in(column) != Some(key));
    let attribute = |key: String| {
        let values: super::token_attribute::Values<'_> =
            &|row: Example<'_>| Some(Objects::read(row.cell(column)?)?.values(&key));
        let chunks = survey.annotation.and_then(|it| it.tags_under(column, &key));
        let attribute = Attribute::of_position(survey, &tokenisation, values)
            .unwrap_or_else(|| Attribute::of_words(survey, &tokenisation, (&key, values), chunks));
        (key, attribute)
    };
    let attributes = keys.into_iter().map(attribute).collect();
    Some(Box::new(TokenObjects { column, tokenisation, attributes }))
}

impl TokenObjects {
    fn mirror(&self, row: Example<'_>, edits: &[Edit<'_>]) -> Option<Vec<Edit<'static>>> {
        let (objects, retokenised) =
            (Objects::read(row.cell(self.column)?)?, self.tokenisation.retokenise(row, edits)?);
        (objects.items.len() == retokenised.old.len()).then_some(())?;
        let follow = |(key, attribute): &(String, Attribute)| {
            attribute.follow(
                (self.tokenisation.anchor.text(row), &objects.values(key)),
                &retokenised,
                edits,
            )
        };
        let new: Vec<_> = self.attributes.iter().map(follow).collect::<Option<_>>()?;
        let own = self.tokenisation.key_in(self.column).map(|key| (key, objects.values(key)));
        let separator = match &objects.items[..] {
            [first, second, ..] => &objects.text[first.bytes.end..second.bytes.start],
            _ => ", ",
        };
        let piece = |(nth, ([old, tokens], is_run)): (usize, ([Range<usize>; 2], bool))| {
            let object = |at: usize| {
                let spelled =
                    self.tokenisation.spell(&retokenised.text[retokenised.new[at].clone()]);
                objects.rewritten(old.start, |key| match &own {
                    Some((own, texts)) if *own == key => {
                        Some(if is_run { &spelled } else { &texts[old.start] })
                    }
                    _ => match &new[self.attributes.iter().position(|it| it.0 == key)?][nth] {
                        New::Values(values) => Some(&values[at - tokens.start]),
                        New::Unknown => None,
                    },
                })
            };
            let written: Vec<String> = tokens.clone().map(object).collect::<Option<_>>()?;
            let bytes = objects.items[old.start].bytes.start..objects.items[old.end - 1].bytes.end;
            Some(Edit::new(bytes, written.join(separator)))
        };
        objects.items.iter().all(|it| it.leaf().is_none()).then_some(())?;
        retokenised.pieces().enumerate().map(piece).collect()
    }
}

impl Kind for TokenObjects {
    fn fate(&self) -> Fate {
        Fate::Follows
    }

    fn fits(&self, row: Example<'_>) -> bool {
        Anchor::Cell(self.column).cell(row).is_none() || self.tokenisation.cut(row).is_some()
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        if draft.cell(self.column).is_some() {
            let mirror = |edits| {
                self.mirror(draft.parent, edits).ok_or("tokens that cannot follow their text")
            };
            let edits = draft.edits_of(self.tokenisation.anchor).map(mirror).transpose()?;
            draft.set(self.column, edits);
        }
        Ok(())
    }
}
