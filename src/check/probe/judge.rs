//! Whether the answers to one pair keep to its swap.
//!
//! With gold targets, the sides whose answers are wrong are suspected. Without them, the side whose
//! answer lacks more of its words' meanings is, or else both are. Tags and marks follow the new
//! value's length, and a class stays as it is.

use serde::Serialize;

use super::answers::{Answers, canonical};
use super::blame::Word;
use super::pairs::{Pair, Plan};
use crate::data::{Example, Split, edited, edits_in, fold, tokens};

/// A pair that could be judged.
pub(super) struct Outcome {
    pub(super) sides: [Vec<Word>; 2],
    /// For each side of a broken pair, whether the fault may be there.
    pub(super) suspects: [bool; 2],
    pub(super) failure: Option<Failure>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Failure {
    pub(super) line: usize,
    /// The row's own source, and its image.
    pub(super) sides: [Side; 2],
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Side {
    pub(super) source: String,
    pub(super) answer: String,
    /// What the other side's answer calls for. Neither has it if the answers should differ, and do not.
    pub(super) expected: Option<String>,
}

impl Failure {
    pub(super) fn length(&self) -> usize {
        self.sides.iter().map(|it| it.source.chars().count()).sum()
    }
}

/// `None` if it cannot be judged.
pub(super) fn judge(
    plan: &Plan,
    pair: &Pair<'_>,
    answers: &Answers<'_>,
    line: usize,
) -> Option<Outcome> {
    let (Plan { swapper, is_labelled, .. }, Pair { swap, sources, .. }) = (plan, pair);
    let (row, at) = (plan.rows.at(pair.row), plan.width());
    let answers = sources.each_ref().map(|source| answers.to(source));
    let targets = [row.text(at).to_owned(), edited(row.text(at), edits_in(&swap.edits, at))];
    let (given, wanted) = (answers.map(canonical), targets.each_ref().map(|it| canonical(it)));
    let is_right = [0, 1].map(|side| given[side] == wanted[side]);
    let table = |side: usize, target| swapper.answered(row, [&[][..], &swap.edits][side], target);

    // A side, and the answer that it must have.
    let expected = match is_right {
        _ if pair.is_source_only => {
            let back = swapper.undo(table(1, answers[1]).at(0), swap);
            Some((0, back.filter(|it| it != answers[1])?))
        }
        [true, _] => Some((1, targets[1].clone())),
        [_, true] => Some((0, targets[0].clone())),
        _ => {
            // An answer without the meaning that moves is its own image, which proves nothing.
            let must_move = wanted[0] != wanted[1] || swapper.marks_up();
            let mut sides = (0..2).take(if swapper.marks_up() { 1 } else { 2 });
            let found = sides.find_map(|side| {
                let (image, moves) = swapper.apply(table(side, answers[side]).at(0), swap)?;
                (moves || !must_move).then_some((1 - side, image))
            });
            let is_unchanged = wanted[0] != wanted[1] && given[0] == given[1];
            if is_unchanged {
                found.filter(|it| canonical(&it.1) != given[it.0])
            } else {
                Some(found?)
            }
        }
    };
    let holds = expected.as_ref().is_some_and(|(side, answer)| canonical(answer) == given[*side]);

    // With the row's own cells, the image could not be read where those hold its slots.
    let image = swap.image.clone().unwrap_or_else(|| table(1, &targets[1]));
    let sides = [words(plan, row, answers[0]), words(plan, image.at(0), answers[1])];
    let lost =
        sides.each_ref().map(|side| side.iter().filter(|it| it.is_lost == Some(true)).count());
    let suspects = match is_labelled {
        true => is_right.map(|it| !it),
        false => [lost[0] >= lost[1], lost[1] >= lost[0]],
    };
    let side = |side: usize| Side {
        source: sources[side].clone(),
        answer: answers[side].to_owned(),
        expected: expected.clone().filter(|it| it.0 == side).map(|it| it.1),
    };
    let failure = (!holds).then(|| Failure { line, sides: [0, 1].map(side) });
    Some(Outcome { sides, suspects, failure })
}

/// The tokens of a row's sources, with each word of the lexicon as one.
fn words(plan: &Plan, row: Example<'_>, answer: &str) -> Vec<Word> {
    let (reading, mut words) = (plan.swapper.read(row), Vec::new());
    let plain = |text| {
        let word = |text| Word { text: fold(text).into_owned(), is_lost: None };
        tokens(text, Split::Unspaced).map(move |token| word(token.text))
    };
    for (position, text) in row.texts().enumerate().take(plan.width()) {
        let mut read = 0;
        for (bytes, symbol) in reading.mentions_in(position) {
            words.extend(plain(text.get(read..bytes.start).unwrap_or_default()));
            let text = plan.swapper.mapper().lexicon().text(symbol).to_owned();
            words.push(Word { text, is_lost: plan.swapper.lacks(answer, symbol) });
            read = bytes.end;
        }
        words.extend(plain(&text[read..]));
    }
    words
}
