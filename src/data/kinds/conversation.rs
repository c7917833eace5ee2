//! The conversation that a row's texts were read out of. It follows them, and ends at its first
//! changed call, since a tool's result cannot be known for new arguments.

use rustc_hash::FxHashSet;

use super::replies::Replies;
use super::{Draft, Fate, Kind, Refusal, Stage, Survey};
use crate::data::chat::{Conversation, Speaker};
use crate::data::{edited, edits_in, fingerprint};

const OUTSIDE: Refusal = "a change outside the user's words and the arguments";
const ONE_SIDED: Refusal = "a value that changes in the words or in the calls alone";

#[derive(Debug)]
struct ConversationColumn {
    column: usize,
    /// The column of a system prompt that is outside the conversation.
    prompt: Option<usize>,
    /// The fingerprints of the conversations as far as each of their earlier calls.
    prefixes: FxHashSet<u64>,
}

/// A system prompt in a column of its own. The conversation's kind checks that it still applies.
#[derive(Debug)]
struct Prompt;

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let is_prompt = |&at: &usize| matches!(&*survey.name(at), "system" | "systemprompt");
    let is_candidate = is_prompt(&column) || survey.examples.get(0)?.conversation(column).is_some();
    if is_candidate.then(|| survey.examples.conversation_column())?? != column {
        return is_prompt(&column).then(|| Box::new(Prompt) as _);
    }
    let mut prefixes = FxHashSet::default();
    for whole in survey.examples.iter().filter_map(|row| row.conversation(column)) {
        let early = whole.early_ends().filter(|&end| end < whole.last());
        prefixes.extend(early.map(|end| fingerprint_of(&whole.texts_until(end))));
    }
    let prompt = (0..survey.taken.len()).find(is_prompt);
    Some(Box::new(ConversationColumn { column, prompt, prefixes }))
}

fn fingerprint_of(texts: &[String]) -> u64 {
    fingerprint(texts.iter().map(String::as_str))
}

impl Kind for Prompt {
    fn fate(&self) -> Fate {
        Fate::Kept
    }
}

impl Kind for ConversationColumn {
    fn fate(&self) -> Fate {
        Fate::Follows
    }

    /// A row without it would have no texts, so one that is built anew is refused.
    fn survives_rebuilding(&self) -> bool {
        true
    }

    fn stage(&self) -> Stage {
        Stage::First
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        if draft.edits.is_empty() {
            return Ok(());
        }
        if draft.edits.iter().any(|edit| edit.word.is_none()) {
            return Err("a conversation, in which only values can be exchanged");
        }
        let old = draft.parent.conversation(self.column).ok_or(OUTSIDE)?;
        let (words, calls) = (old.words_until(old.last()), old.calls_until(old.last()));
        // With no calls it is only a prompt, and the target is another column.
        let excerpts = if old.has_calls() { &[words, calls][..] } else { &[words] };
        let mut traced = Vec::new();
        for (position, joined) in excerpts.iter().enumerate() {
            (draft.parent.texts().nth(position) == Some(&joined.text))
                .then_some(())
                .ok_or(OUTSIDE)?;
            for edit in edits_in(draft.edits, position) {
                let (turn, in_cell) = joined.trace(old.cell, edit).ok_or(OUTSIDE)?;
                traced.push((position, turn, edit.word, in_cell));
            }
        }
        let first_in = |position| traced.iter().find(|it| it.0 == position).map(|it| it.1);
        let asked = first_in(0).ok_or(ONE_SIDED)?;
        let last = match first_in(1) {
            Some(called) if called > asked => old.end_of_calls(called),
            None if !old.has_calls()
                && old.turns[asked..].iter().all(|it| it.speaker == Speaker::User) =>
            {
                old.last()
            }
            _ => return Err(ONE_SIDED),
        };
        traced.retain(|it| it.1 <= last);
        // Of two values that change places, one may be in a call that is cut off.
        let moved = |position| {
            let here = traced.iter().filter(|it| it.0 == position).filter_map(|it| it.2);
            FxHashSet::from_iter(here.map(|word| word.old)).len()
        };
        if old.has_calls() && moved(0) != moved(1) {
            return Err(ONE_SIDED);
        }

        let replies = Replies::new(traced.iter().filter_map(|it| it.2), draft.parent.text(0));
        if let Some(prompt) = self.prompt.and_then(|column| draft.cell(column)) {
            replies.check_prompt(prompt.text)?;
        }
        let mut edits = replies.follow(&old, asked, last)?;
        edits.extend(traced.into_iter().map(|it| it.3).chain([old.cut_after(last)]));
        edits.sort_by_key(|edit| edit.bytes.start);
        if last < old.last() {
            let cell = edited(old.cell, &edits);
            let new = Conversation::parse(&cell).map_err(|_| OUTSIDE)?;
            draft.texts = vec![new.source(), new.target()];
        }
        let texts =
            |at| draft.texts.get(at).cloned().or_else(|| draft.new_text(super::Anchor::Text(at)));
        if self
            .prefixes
            .contains(&fingerprint_of(&Vec::from_iter((0..excerpts.len()).filter_map(texts))))
        {
            return Err("the beginning of a given conversation");
        }
        draft.set(self.column, Some(edits));
        Ok(())
    }
}
