//! The tokens of a text, as a list or between spaces.

use super::list::List;
use super::tokenisation::Tokenisation;
use super::{Draft, Fate, Kind, Refusal, Survey};
use crate::data::Example;

#[derive(Debug)]
struct Tokens {
    column: usize,
    tokenisation: Tokenisation,
    /// Whether the tokenisation's rules alone give every surveyed list, and so may cut a new text.
    is_predictable: bool,
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let tokenisation =
        Tokenisation::listed_in(survey, column).filter(|it| it.key_in(column).is_none())?;
    let rows =
        || survey.cells(column).map(|(row, cell)| (tokenisation.anchor.text(row.example), cell));
    let mut tokens = Tokens { column, tokenisation: tokenisation.clone(), is_predictable: false };
    tokens.is_predictable = rows().all(|(text, cell)| {
        List::read(cell).is_some_and(|list| {
            tokens.spell(text, &tokenisation.split(text, 0..text.len(), |_| true)) == list.items
        })
    });
    Some(Box::new(tokens))
}

impl Tokens {
    fn spell(&self, text: &str, tokens: &[std::ops::Range<usize>]) -> Vec<String> {
        tokens.iter().map(|token| self.tokenisation.spell(&text[token.clone()])).collect()
    }
}

impl Kind for Tokens {
    fn fate(&self) -> Fate {
        Fate::Follows
    }

    fn survives_rebuilding(&self) -> bool {
        self.is_predictable
    }

    fn fits(&self, row: Example<'_>) -> bool {
        row.cell(self.column).is_none_or(|cell| cell.is_blank())
            || self.tokenisation.cut(row).is_some()
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        const MISMATCH: Refusal = "tokens that do not spell their text";
        let Some(cell) = draft.cell(self.column) else { return Ok(()) };
        if draft.edits_of(self.tokenisation.anchor).is_none() {
            draft.set(self.column, None);
            return Ok(());
        }
        let (list, retokenised) =
            List::read(cell).zip(self.tokenisation.retokenise_in(draft)).ok_or(MISMATCH)?;
        let edits = retokenised.runs.iter().map(|[old, new]| {
            list.edit(old, &self.spell(&retokenised.text, &retokenised.new[new.clone()]))
        });
        draft.set(self.column, Some(edits.collect::<Option<_>>().ok_or(MISMATCH)?));
        Ok(())
    }
}
