//! Swaps in annotated sentences: every slot of a row gets another value at once.
//!
//! Values are drawn evenly, however often each was seen, since a tagger has most to learn of the rare ones.

use std::ops::ControlFlow;

use rand::RngExt;

use super::strategy::{Change, Moves, Strategy, Suits, View, Visit, without_identity};
use super::swap::movable;
use crate::augment::Random;
use crate::lexicon::{Reading, Symbol};

/// The values that are tried for a slot before it keeps its own.
const TRIES: usize = 32;

#[derive(Debug)]
pub(super) struct Refill;

impl Strategy for Refill {
    fn draw(
        &self,
        view: &View,
        reading: &Reading,
        suits: Suits<'_>,
        random: &mut Random,
    ) -> Option<Change> {
        let mut moves = Moves::new();
        for (word, index) in movable(view, reading) {
            let peers = &view.words.types()[index];
            let mut drawn =
                (0..TRIES).map(|_| peers[random.random_range(0..peers.len() as u32) as usize]);
            let is_free =
                |other: Symbol| !reading.pins(other) && moves.iter().all(|it| it.1 != other);
            let other =
                drawn.find(|&other| is_free(other) && (other == word || suits(word, other)));
            moves.push((word, other.unwrap_or(word)));
        }
        change(view, reading, &moves)
    }

    fn each(
        &self,
        view: &View,
        reading: &Reading,
        spent: &[Symbol],
        suits: Suits<'_>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let slots = Vec::from_iter(movable(view, reading));
        if let [(word, _)] = slots[..]
            && spent.contains(&word)
        {
            return ControlFlow::Continue(());
        }
        let choices = |&(word, index): &(Symbol, usize)| {
            let peers = view.words.types()[index].iter().copied();
            let others =
                peers.filter(|&other| other != word && !reading.pins(other) && suits(word, other));
            (word, Vec::from_iter(others.chain([word])))
        };
        let choices = Vec::from_iter(slots.iter().map(choices));
        fill(&choices, &mut Moves::new(), &mut |moves| {
            change(view, reading, moves).map_or(ControlFlow::Continue(()), &mut *visit)
        })
    }

    fn at_most(&self, view: &View, reading: &Reading) -> u64 {
        let sizes = movable(view, reading).map(|(_, index)| view.words.types()[index].len() as u64);
        without_identity(sizes.fold(1, u64::saturating_mul))
    }
}

/// Visits each way to give the remaining slots different values.
fn fill(
    choices: &[(Symbol, Vec<Symbol>)],
    moves: &mut Moves,
    visit: &mut dyn FnMut(&Moves) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // Values of the row's own may leave a later slot with none, in very many ways.
    const CONTESTED_SLOTS: usize = 6;
    let Some(((word, others), rest)) = choices.split_first() else { return visit(moves) };
    for &other in others {
        let is_contested = rest.len() >= CONTESTED_SLOTS && rest.iter().any(|it| it.0 == other);
        if !is_contested && moves.iter().all(|it| it.1 != other) {
            moves.push((*word, other));
            fill(rest, moves, visit)?;
            moves.pop();
        }
    }
    ControlFlow::Continue(())
}

/// The kernel lets values of one type merge, but two slots that had different ones must still.
fn change(view: &View, reading: &Reading, moves: &Moves) -> Option<Change> {
    let merges =
        |(at, it): (usize, &(Symbol, Symbol))| moves[..at].iter().any(|earlier| earlier.1 == it.1);
    let moving = Moves::from_iter(moves.iter().copied().filter(|it| it.0 != it.1));
    (!moves.iter().enumerate().any(merges)).then(|| view.check(reading, &moving))?
}
