//! What a row may use: the schemas of its tools, or of its tables. Values do not change those.

use super::thresholds::nearly_all_of;
use super::{Draft, Fate, Kind, Refusal, Survey};
use crate::data::chat::{Call, declares_tools, is_named_as_tools};
use crate::data::tree::json::{Json, Step};

#[derive(Debug)]
struct Declaration(usize);

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let name = &survey.examples.columns()[column].name;
    let is_part =
        name.split('.').any(|key| matches!(key, "parameters" | "properties" | "input_schema"))
            && name.ends_with(".type");
    // A row may have no tools.
    let cells = survey.some_cells(column).filter(|(_, cell)| cell.text != "[]");
    let declares = cells.map(|(_, it)| creates_table(it.text) || declares_tools(it.text));
    let is_whole = nearly_all_of(Vec::from_iter(declares).into_iter())
        || is_named_as_tools(name) && survey.examples.conversation_column().is_some();
    (is_part || is_whole).then(|| Box::new(Declaration(column)) as _)
}

/// Tools are known before other kinds are tried, since the numbers of a schema may pass for offsets.
pub(super) fn find_tools(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let is_json = survey.some_cells(column).all(|(_, cell)| cell.text.starts_with(['[', '{']));
    let tools = is_json.then(|| find(survey, column))??;
    // A constant is kept in rows that are built anew too.
    super::constant::find(survey, column).or(Some(tools))
}

pub(super) fn creates_table(text: &str) -> bool {
    text.trim_start().get(..12).is_some_and(|start| start.eq_ignore_ascii_case("create table"))
}

impl Kind for Declaration {
    fn fate(&self) -> Fate {
        Fate::Kept
    }

    /// Calls in JSON are validated in full, by an invariant. Of other targets only the choices are known.
    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        let has_calls = || draft.parent.texts().any(|text| !Call::all_in(text).is_empty());
        let cell = draft.cell(self.0).filter(|cell| cell.text.contains("enum") && !has_calls());
        let Some(schema) = cell.and_then(|cell| Json::parse_nested(cell.text)) else {
            return Ok(());
        };
        let mut is_allowed = true;
        schema.each_leaf(&mut |path, leaf| {
            if let ([.., Step::Key("enum"), Step::Item(_, choices)], Some((text, _))) =
                (path, leaf.leaf())
            {
                let is_choice =
                    |new| choices.iter().any(|it| it.leaf().is_some_and(|it| it.0 == new));
                let mut meanings = draft.replacements().filter(|it| it.word_type.is_none());
                is_allowed &= meanings.all(|it| it.old != text || is_choice(it.new));
            }
        });
        if is_allowed { Ok(()) } else { Err("a value that its schema does not list") }
    }
}
