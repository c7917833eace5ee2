//! What a row may use: the schemas of its tools, or of its tables. Values do not change those.

use super::thresholds::nearly_all_of;
use super::{Draft, Fate, Kind, Refusal, Survey};
use crate::data::tree::json::{Json, Step};

#[derive(Debug)]
struct Declaration(usize);

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let name = &survey.examples.columns()[column].name;
    let is_part =
        name.split('.').any(|key| matches!(key, "parameters" | "properties" | "input_schema"))
            && name.ends_with(".type");
    let declares = |text: &str| {
        let has_key = |key: &str| {
            ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{key}{quote}")))
        };
        creates_table(text)
            || (has_key("properties") || has_key("parameters"))
                && (has_key("type") || has_key("description"))
    };
    let is_whole = nearly_all_of(survey.some_cells(column).map(|(_, cell)| declares(cell.text)));
    (is_part || is_whole).then(|| Box::new(Declaration(column)) as _)
}

pub(super) fn creates_table(text: &str) -> bool {
    text.trim_start().get(..12).is_some_and(|start| start.eq_ignore_ascii_case("create table"))
}

impl Kind for Declaration {
    fn fate(&self) -> Fate {
        Fate::Kept
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        let cell = draft.cell(self.0).filter(|cell| cell.text.contains("enum"));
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
