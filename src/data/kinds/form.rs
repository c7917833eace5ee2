//! How a further text is written: as prose, as a tree or as JSON.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::mentions::{self, is_number};
use super::survey::SurveyedCell;
use super::thresholds::{nearly_all, nearly_all_of};
use crate::data::token::words;
use crate::data::tree::json::{Json, Step};
use crate::data::tree::{Quoting, Syntax};
use crate::data::{Split, tokens};

#[derive(Debug)]
pub(super) enum Form {
    /// If it joins the words of a name with `_`.
    Prose {
        joins: bool,
    },
    Tree(Syntax),
    /// With the places whose numbers are the row's own. Others may be positions in a schema.
    Json(FxHashSet<String>),
}

/// Where a number is in JSON: under which key, and at which positions in the items of its list.
pub(super) fn place(steps: &[Step<'_>]) -> String {
    let from = steps.iter().rposition(|step| matches!(step, Step::Key(_)));
    let key = if let Some(Step::Key(key)) = from.map(|at| steps[at]) { key } else { "" };
    let positions = steps[from.map_or(0, |at| at + 1)..].iter().skip(1);
    positions.fold(key.to_owned(), |place, step| {
        if let Step::Item(at, _) = step { format!("{place}#{at}") } else { place }
    })
}

impl Form {
    pub(super) fn of(survey: &Survey<'_>, column: usize, rows: &[SurveyedCell<'_, '_>]) -> Self {
        let pairs = Vec::from_iter(
            survey.some_cells(column).map(|(row, cell)| [row.example.text(0), cell.text]),
        );
        if survey.some_cells(column).any(|(_, cell)| cell.is_json)
            || nearly_all_of(pairs.iter().map(|it| Json::parse_nested(it[1]).is_some()))
        {
            return Self::Json(own_numbers(survey, column));
        }
        let is_joined = |(row, cell): &SurveyedCell<'_, '_>| {
            row.mentions
                .iter()
                .any(|it| it.word.contains(' ') && cell.text.contains(&it.word.replace(' ', "_")))
        };
        match Syntax::detect(&pairs) {
            Some(syntax) if !rows.iter().any(is_joined) => Self::Tree(syntax),
            _ => Self::Prose { joins: rows.iter().any(is_joined) },
        }
    }

    /// The words of a cell but for the row's own, and whether it has any of those.
    pub(super) fn other_words(&self, (row, cell): &SurveyedCell<'_, '_>) -> (Vec<String>, bool) {
        let own = Vec::from_iter(row.mentions.iter().map(|mention| mention.word));
        let (mut other_words, mut mentions_any) = (Vec::new(), false);
        let mut read = |text: &str, may_mention: bool| {
            let cut = Vec::from_iter(tokens(text, Split::Unspaced));
            let is_own_number =
                |word: &&str| is_number(word) && word.parse::<f64>().ok() == text.parse().ok();
            let mut places = Vec::from_iter(
                own.iter()
                    .filter(|_| may_mention)
                    .flat_map(|word| mentions::occurrences(&cut, word)),
            );
            places.extend((may_mention && own.iter().any(is_own_number)).then_some(0..text.len()));
            mentions_any |= !places.is_empty();
            let mut is_own = vec![false; text.len()];
            places.into_iter().for_each(|place| is_own[place].fill(true));
            let outside = cut.iter().filter(|token| !is_own[token.start]);
            other_words.extend(outside.flat_map(|token| words(token.text)));
        };
        match (self, Json::parse(cell.text)) {
            (Self::Json(numbers), Some(json)) => json.each_leaf(&mut |steps, leaf| {
                leaf.leaf().inspect(|(text, quoting)| {
                    read(text, *quoting != Quoting::Scalar || numbers.contains(&place(steps)))
                });
            }),
            _ => read(cell.text, true),
        }
        (other_words, mentions_any)
    }
}

/// The places of a JSON column that nearly always hold a number that the row's texts have.
fn own_numbers(survey: &Survey<'_>, column: usize) -> FxHashSet<String> {
    let mut counts = FxHashMap::<String, (usize, usize)>::default();
    for (row, cell) in survey.cells(column) {
        let own = Vec::from_iter(
            row.example.texts().flat_map(words).filter_map(|word| word.parse::<f64>().ok()),
        );
        Json::parse(cell.text).inspect(|json| {
            json.each_leaf(&mut |steps, leaf| {
                if let Some(number) = leaf
                    .leaf()
                    .filter(|it| it.1 == Quoting::Scalar)
                    .and_then(|it| it.0.parse().ok())
                {
                    let (said, all) = counts.entry(place(steps)).or_default();
                    (*said, *all) = (*said + usize::from(own.contains(&number)), *all + 1);
                }
            })
        });
    }
    counts
        .into_iter()
        .filter(|(_, (said, all))| nearly_all(*said, *all))
        .map(|(place, _)| place)
        .collect()
}
