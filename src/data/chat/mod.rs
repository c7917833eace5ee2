//! Conversations with tool calls, and the schemas of their tools.
//!
//! Start at `conversation`, which parses a cell into its `turn`s and derives a row's texts from them:
//! the user's words are the source, and the calls are the target. `call` reads the calls in a target.
//! `tools` finds the schemas that a row declares, and `validator` checks arguments against them.
//!
//! Each piece of a derived text is an `excerpt`, which knows its bytes in the cell through any number
//! of JSON strings. So an edit of the source or the target can be made in the cell too.

mod call;
mod conversation;
mod excerpt;
mod tools;
mod turn;
mod validator;

pub(crate) use call::{Argument, Call};
pub(super) use conversation::Conversation;
pub(super) use excerpt::Excerpt;
pub(crate) use tools::{Tool, Toolbox, Tools};
pub(super) use tools::{declares_tools, is_named_as_tools};
pub(super) use turn::{Speaker, Turn};

use super::{Cell, Example, Examples};

/// Whether a cell is meant as a conversation.
pub(crate) fn is_conversation(cell: &str) -> bool {
    Conversation::is_one(cell)
}

/// What the assistant says in a conversation, or what that is instead of one.
pub(crate) fn replies(cell: &str) -> Result<Vec<String>, String> {
    let turns = Conversation::parse(cell)?.turns;
    let replies = turns.iter().filter(|it| it.speaker == Speaker::Assistant);
    Ok(replies.flat_map(|it| &it.texts).map(|it| it.text.to_string()).collect())
}

impl Examples {
    /// The column of conversations that the sources were read out of.
    pub(crate) fn conversation_column(&self) -> Option<usize> {
        // Rows that are to be judged may be broken.
        const TRIED: usize = 8;
        self.iter().take(TRIED).find_map(|row| {
            let gives_source = |cell: Cell<'_>| {
                Conversation::parse(cell.text).is_ok_and(|it| it.source() == row.text(0))
            };
            row.cells().find(|&(_, cell)| gives_source(cell)).map(|(column, _)| column)
        })
    }

    /// These examples, and after them each conversation as far as one of its calls, which is as
    /// right as the whole. With them comes the row that each is from.
    pub(crate) fn with_prefixes(&self) -> (Self, Vec<usize>) {
        let (mut all, mut origins) = (self.clone(), Vec::from_iter(0..self.len()));
        let Some(column) = self.conversation_column() else { return (all, origins) };
        for row in self.iter() {
            let Some(whole) = row.conversation(column) else { continue };
            for last in whole.early_ends() {
                let (texts, cell) = (whole.texts_until(last), whole.cell_until(last));
                let texts = texts.iter().map(String::as_str).chain(row.texts().skip(2));
                texts.take(self.fields().len()).for_each(|text| all.push_text(text));
                for (at, old) in row.cells() {
                    all.push_cell(at, if at == column { Cell { text: &cell, ..old } } else { old });
                }
                origins.push(row.index());
            }
        }
        (all, origins)
    }

    /// Where a row and its beginnings are, given the origins that [`Self::with_prefixes`] gave.
    pub(crate) fn rows_of(
        &self,
        row: usize,
        origins: &[usize],
    ) -> impl Iterator<Item = usize> + use<> {
        let after = |last: bool| {
            self.len() + origins[self.len()..].partition_point(|&it| it < row || last && it == row)
        };
        (row < self.len()).then_some(row).into_iter().chain(after(false)..after(true))
    }
}

impl<'a> Example<'a> {
    pub(super) fn conversation(self, column: usize) -> Option<Conversation<'a>> {
        Conversation::parse(self.cell(column)?.text).ok()
    }
}
