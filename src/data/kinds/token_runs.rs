//! Spans as the numbers of all their tokens: `{"span": [4, 5, 6], "type": "place"}`.

use std::ops::Range;

use super::annotation::Slot;
use super::thresholds::nearly_all_of;
use super::tokenisation::Tokenisation;
use super::{Anchor, Draft, Fate, Kind, Refusal, Survey};
use crate::data::tree::json::{Json, Value};
use crate::data::{Edit, Example};

#[derive(Debug)]
struct TokenRuns {
    column: usize,
    tokenisation: Tokenisation,
}

struct Run<'j, 'a> {
    tokens: Range<usize>,
    list: &'j Json<'a>,
    /// The strings beside the list.
    strings: Vec<&'j Json<'a>>,
}

/// `None` if the cell has any other number, which might point into the text too.
fn runs<'j, 'a>(json: &'j Json<'a>) -> Option<Vec<Run<'j, 'a>>> {
    let Value::List(objects) = &json.value else { return None };
    let run = |object: &'j Json<'a>| {
        let Value::Object(members) = &object.value else { return None };
        let (strings, others): (Vec<_>, Vec<_>) =
            members.iter().map(|it| &it.1).partition(|it| matches!(it.value, Value::Text(..)));
        let [list @ Json { value: Value::List(items), .. }] = others[..] else { return None };
        let numbers =
            items.iter().map(|it| it.leaf()?.0.parse::<u32>().ok()).collect::<Option<Vec<_>>>()?;
        let tokens = *numbers.first()? as usize..*numbers.last()? as usize + 1;
        tokens.clone().eq(numbers.iter().map(|&it| it as usize)).then_some(Run {
            tokens,
            list,
            strings,
        })
    };
    objects.iter().map(run).collect()
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    Some(Box::new(TokenRuns { column, tokenisation: tokenisation(survey, column)? }))
}

/// The tokens that the column counts in, if it holds such spans.
pub(super) fn tokenisation(survey: &Survey<'_>, column: usize) -> Option<Tokenisation> {
    let read = |text| {
        Some(Vec::from_iter(runs(&Json::parse_nested(text)?)?.into_iter().map(|it| it.tokens)))
    };
    nearly_all_of(survey.some_cells(column).map(|(_, cell)| read(cell.text).is_some()))
        .then_some(())?;
    let rows =
        survey.some_cells(column).filter_map(|(row, cell)| Some((row.example, read(cell.text)?)));
    let rows = Vec::from_iter(rows.filter(|it| !it.1.is_empty()));
    // Two numbers may be a start and an end.
    rows.iter().flat_map(|it| &it.1).any(|run| run.len() != 2).then_some(())?;
    let holds = |tokenisation: &Tokenisation| {
        nearly_all_of(rows.iter().map(|(row, runs)| {
            tokenisation.cut(*row).is_some_and(|cut| runs.iter().all(|run| run.end <= cut.len()))
        }))
    };
    Tokenisation::all(survey, column).into_iter().find(holds)
}

/// The row's slots. It gives `None` if they cannot be told, and an error if one is past the end.
pub(crate) fn slots_of_runs(
    column: usize,
    tokenisation: &Tokenisation,
    row: Example<'_>,
) -> Result<Option<Vec<Slot>>, String> {
    let Some(json) = Json::parse_nested(Anchor::Cell(column).text(row)) else {
        return Ok(None);
    };
    let Some((runs, cut)) = runs(&json).zip(tokenisation.cut(row)) else { return Ok(None) };
    let text = tokenisation.anchor.text(row);
    let slot = |Run { tokens, strings, .. }: Run<'_, '_>| {
        let past = || {
            format!(
                "a span has token {}, but the last is {}",
                tokens.end - 1,
                cut.len().saturating_sub(1)
            )
        };
        let bytes = cut
            .get(tokens.end - 1)
            .map(|last| cut[tokens.start].start..last.end)
            .ok_or_else(past)?;
        let mut labels = strings.iter().filter_map(|it| Some(it.leaf()?.0));
        let label = labels.find(|it| strings.len() == 1 || **it != text[bytes.clone()]);
        Ok(label.map(|label| Slot::new(bytes, label)))
    };
    runs.into_iter().map(slot).collect::<Result<Vec<_>, _>>().map(|it| it.into_iter().collect())
}

impl TokenRuns {
    fn mirror(&self, row: Example<'_>, edits: &[Edit<'_>]) -> Option<Vec<Edit<'static>>> {
        let (cell, text) = (row.cell(self.column)?.text, self.tokenisation.anchor.text(row));
        let (json, retokenised) =
            (Json::parse_nested(cell)?, self.tokenisation.retokenise(row, edits)?);
        let mut mirrored = Vec::new();
        for Run { tokens, list, strings } in runs(&json)? {
            let new = retokenised.image(&tokens)?;
            let is_spaced = cell.contains(", ");
            let numbers = Vec::from_iter(new.clone().map(|it| it.to_string())).join(if is_spaced {
                ", "
            } else {
                ","
            });
            mirrored.extend(
                (new != tokens).then(|| Edit::new(list.bytes.clone(), format!("[{numbers}]"))),
            );
            let old =
                &text[retokenised.old[tokens.start].start..retokenised.old[tokens.end - 1].end];
            let new = &retokenised.text
                [retokenised.new[new.start].start..retokenised.new[new.end - 1].end];
            // With one string, that is the label.
            for string in strings.iter().filter(|_| strings.len() > 1) {
                if let Some((_, quoting)) = string.leaf().filter(|it| it.0 == old) {
                    mirrored.push(Edit::new(
                        string.bytes.clone(),
                        quoting.write(new.into())?.into_owned(),
                    ));
                }
            }
        }
        mirrored.sort_by_key(|edit| edit.bytes.start);
        Some(mirrored)
    }
}

impl Kind for TokenRuns {
    fn fate(&self) -> Fate {
        Fate::Follows
    }

    fn has_slots(&self) -> bool {
        self.tokenisation.anchor == Anchor::Text(0)
    }

    fn slots(&self, row: Example<'_>) -> Result<Option<Vec<Slot>>, String> {
        slots_of_runs(self.column, &self.tokenisation, row)
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        if draft.cell(self.column).is_some() {
            let mirror =
                |edits| self.mirror(draft.parent, edits).ok_or("a span that does not fit its text");
            let edits = draft.edits_of(self.tokenisation.anchor).map(mirror).transpose()?;
            draft.set(self.column, edits);
        }
        Ok(())
    }
}
