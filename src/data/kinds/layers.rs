//! The layers of annotation on a table's texts, as its rows show them with no lexicon.

use rustc_hash::FxHashSet;

use super::annotation::is_named_as_tags;
use super::marks::Marks;
use super::spans::{Offsets, Side, Unit, offsets_in};
use super::thresholds::nearly_all;
use super::token_attribute::{Attribute, are_chunks};
use super::token_objects::Objects;
use super::tokenisation::Tokenisation;
use super::{Anchor, Survey, token_runs};
use crate::data::{Examples, TARGET};

/// The columns that are looked at. Each is tried in several ways.
const SEARCHED: usize = 200;

#[derive(Default)]
pub(crate) struct Layers {
    /// One for each list of a text's tokens.
    pub(crate) tokens: Vec<Tokenisation>,
    pub(crate) lists: Vec<PerToken>,
    pub(crate) spans: Vec<Offsets>,
    /// The columns of spans that list their tokens' numbers.
    pub(crate) runs: Vec<(usize, Tokenisation)>,
    /// The texts that have marks, and whether each has all of its sentence's words.
    pub(crate) marks: Vec<(Anchor, bool)>,
}

/// A list with an item for each token, which may be under a key of its objects.
pub(crate) struct PerToken {
    pub(crate) at: Anchor,
    pub(crate) key: Option<String>,
    pub(crate) tokenisation: Tokenisation,
    /// Whether the items are tags such as `B-room`.
    pub(crate) are_chunks: bool,
    /// Whether they are those, or other labels of a closed set.
    pub(crate) are_labels: bool,
    pub(crate) position: Option<Position>,
}

/// What an item says of where its token is.
pub(crate) enum Position {
    /// The tokens count up from this.
    Number(usize),
    Offset(Unit, Side),
}

impl Layers {
    pub(crate) fn of(examples: &Examples) -> Self {
        let (mut survey, mut layers) = (Survey::without_lexicon(examples, true), Self::default());
        let columns = 0..examples.columns().len().min(SEARCHED);
        for column in columns.clone() {
            let tokenisation = Tokenisation::listed_in(&survey, column);
            survey.taken[column] = tokenisation.is_some();
            layers.tokens.extend(tokenisation);
        }
        let target = examples.position_of(TARGET).map(Anchor::Text);
        for at in target.into_iter().chain(columns.clone().map(Anchor::Cell)) {
            let first = survey.examples().find_map(|row| at.cell(row).filter(|it| it.text != "[]"));
            let keys = first.and_then(Objects::read).map(|it| it.keys().into_iter().map(Some));
            let is_tokens = |key: &Option<String>| {
                layers
                    .tokens
                    .iter()
                    .any(|it| it.column.map(Anchor::Cell) == Some(at) && it.key == *key)
            };
            let keys =
                keys.map_or(vec![None], Vec::from_iter).into_iter().filter(|it| !is_tokens(it));
            let lists = Vec::from_iter(keys.filter_map(|key| PerToken::at(&survey, at, key)));
            if let (Anchor::Cell(column), false) = (at, lists.is_empty()) {
                survey.taken[column] = true;
            }
            layers.lists.extend(lists);
            layers.marks.extend(Marks::at(&survey, at).map(|it| (at, it.is_whole)));
        }
        for column in columns {
            if survey.taken[column] {
                continue;
            }
            if let Some(tokenisation) = token_runs::tokenisation(&survey, column) {
                layers.runs.push((column, tokenisation));
            } else if let Some((spans, taken)) = offsets_in(&survey, column) {
                taken.into_iter().for_each(|it| survey.taken[it] = true);
                layers.spans.extend(spans);
            }
        }
        layers
    }
}

impl PerToken {
    fn at(survey: &Survey<'_>, at: Anchor, key: Option<String>) -> Option<Self> {
        // Unless they are tags, lists must have so many lengths to show that those are the text's.
        const LENGTHS: usize = 3;
        // Two sentences have equally many words by chance more often than two lists have.
        const ROWS_OF_WORDS: usize = 20;
        let read = |row| Some((row, at.items(key.as_deref(), row)?));
        let (rows, lists): (Vec<_>, Vec<_>) = survey.some_examples().filter_map(read).unzip();
        let (is_list, are_chunks) = (at.text(*rows.first()?).starts_with('['), are_chunks(&lists));
        let (column, name) = match at {
            Anchor::Cell(column) => (column, key.clone().unwrap_or_else(|| survey.name(column))),
            Anchor::Text(_) => (usize::MAX, String::new()),
        };
        let lengths = FxHashSet::from_iter(lists.iter().map(Vec::len)).len();
        (are_chunks || lengths >= LENGTHS && (is_list || rows.len() >= ROWS_OF_WORDS))
            .then_some(())?;
        let fitting = |tokenisation: &Tokenisation| {
            rows.iter()
                .zip(&lists)
                .filter(|(row, list)| tokenisation.count(**row) == Some(list.len()))
                .count()
        };
        let tokenisations =
            Tokenisation::all(survey, column).into_iter().filter(|it| it.anchor != at);
        let tokenisation =
            tokenisations.min_by_key(|tokenisation| rows.len() - fitting(tokenisation))?;
        // Tags are of the listed tokens, however many rows are wrong.
        let is_counted = match are_chunks {
            true => tokenisation.column.is_some() || 2 * fitting(&tokenisation) >= rows.len(),
            false if is_list => nearly_all(fitting(&tokenisation), rows.len()),
            false => {
                fitting(&tokenisation) == rows.len()
                    && rows.iter().all(|&it| !at.text(it).contains('['))
            }
        };
        let is_numbers = lists.iter().flatten().all(|it| it.parse::<usize>().is_ok());
        let position = (is_counted && is_numbers).then(|| {
            Attribute::of_position(survey, &tokenisation, &|row| at.items(key.as_deref(), row))
        });
        let position = match position.flatten() {
            Some(Attribute::Number(first)) => Some(Position::Number(first)),
            Some(Attribute::Offset(unit, side)) => Some(Position::Offset(unit, side)),
            _ => None,
        };
        let are_labels = are_chunks || position.is_none() && is_named_as_tags(&name);
        is_counted.then_some(Self { at, key, tokenisation, are_chunks, are_labels, position })
    }
}
