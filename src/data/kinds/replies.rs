//! What the others in a conversation say of a value that changes: the system prompt, the assistant
//! and the tools.

use rustc_hash::FxHashSet;

use super::Refusal;
use super::mentions::{Renaming, holds};
use crate::data::chat::{Conversation, Speaker};
use crate::data::phrasing::{fits_article, passes_a_number, spells_out};
use crate::data::token::words;
use crate::data::tree::Quoting;
use crate::data::{Edit, Replacement, Split, starts_sentence, tokens};

const MENTIONED: Refusal = "a value that the assistant, a tool or the system prompt speaks of";
const BOUNDED: Refusal =
    "a number that would pass one that the assistant or the system prompt gives";

pub(super) struct Replies<'a> {
    moved: Vec<Replacement<'a>>,
    renaming: Renaming<'a>,
    /// The user's words.
    source: &'a str,
}

impl<'a> Replies<'a> {
    pub(super) fn new(moved: impl Iterator<Item = Replacement<'a>>, source: &'a str) -> Self {
        let moved = Vec::from_iter(moved);
        Self { renaming: Renaming::of(moved.iter().copied()), moved, source }
    }

    pub(super) fn check_prompt(&self, prompt: &str) -> Result<(), Refusal> {
        self.mentions(prompt)?.is_empty().then_some(()).ok_or(MENTIONED)?;
        self.check_bounds(prompt)
    }

    /// The edits of the others' turns up to `last`, where the user's words first change in turn `asked`.
    ///
    /// The assistant follows where it only repeats a value: in a question, or as it makes the call.
    pub(super) fn follow(
        &self,
        conversation: &Conversation<'_>,
        asked: usize,
        last: usize,
    ) -> Result<Vec<Edit<'static>>, Refusal> {
        let mut edits = Vec::new();
        let turns = conversation.turns[..=last].iter().enumerate();
        for (at, turn) in turns.filter(|it| it.1.speaker != Speaker::User) {
            for excerpt in &turn.texts {
                let text = &*excerpt.text;
                match turn.speaker {
                    Speaker::System => self.check_prompt(text)?,
                    Speaker::Assistant if at > asked => {
                        (!self.adds_facts(text)).then_some(()).ok_or(MENTIONED)?;
                        for Edit { bytes, new, .. } in self.mentions(text)? {
                            let repeats = turn.has_calls() || is_question(&text[bytes.end..]);
                            let fits = repeats && fits_article(&text[..bytes.start], &new);
                            let edit = excerpt.edit(conversation.cell, bytes, &new);
                            edits.push(edit.filter(|_| fits).ok_or(MENTIONED)?);
                        }
                    }
                    // What the user answers may have set a limit.
                    Speaker::Assistant if at + 1 == asked => self.check_prompt(text)?,
                    // A result is often JSON, with escapes of its own.
                    _ if self.mentions(&Quoting::Escaped('"').read(text))?.is_empty() => {}
                    _ => return Err(MENTIONED),
                }
            }
        }
        Ok(edits)
    }

    /// The edits that rename the old values. A text that has a new one, or an old one in another
    /// form, cannot follow.
    fn mentions(&self, text: &str) -> Result<Vec<Edit<'static>>, Refusal> {
        let is_new = |word: &&Replacement<'_>| self.moved.iter().all(|it| it.old != word.new);
        let has_new = self.moved.iter().filter(is_new).any(|word| holds(text, word.new));
        let has_word = self.moved.iter().any(|word| spells_out(text, word.old));
        self.renaming.edits(text, false).filter(|_| !has_new && !has_word).ok_or(MENTIONED)
    }

    fn check_bounds(&self, text: &str) -> Result<(), Refusal> {
        let passes = self.moved.iter().any(|it| passes_a_number(text, it.old, it.new));
        if passes { Err(BOUNDED) } else { Ok(()) }
    }

    /// Whether a reply has a name or a number that the user did not give. It may be true of the old
    /// value alone, as `France` is in `Which part of France?`.
    fn adds_facts(&self, reply: &str) -> bool {
        let given = FxHashSet::from_iter(words(self.source));
        let is_numeral = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let moves_text = self.moved.iter().any(|it| !is_numeral(it.old));
        tokens(reply, Split::Unspaced).any(|token| {
            let is_name = moves_text
                && token.text.starts_with(char::is_uppercase)
                && token.text.chars().nth(1).is_some()
                && !starts_sentence(reply, token.start);
            (is_name || is_numeral(token.text)) && !given.contains(&token.text.to_lowercase())
        })
    }
}

/// Whether the sentence that goes on so is a question.
fn is_question(rest: &str) -> bool {
    let is_mark = |c: &char| matches!(c, '?' | '？' | '؟');
    let end = rest.chars().find(|c| is_mark(c) || matches!(c, '.' | '!' | '。' | '！' | '\n'));
    end.as_ref().is_some_and(is_mark)
}
