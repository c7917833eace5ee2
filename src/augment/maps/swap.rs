//! Theorem 2's swap as a local map, and the one-way substitution that it improves on.

use std::ops::ControlFlow;

use rand::RngExt;
use smallvec::SmallVec;

use super::strategy::{Change, Moves, Strategy, Suits, View, Visit};
use crate::augment::Random;
use crate::lexicon::{Reading, Readings, Symbol};

/// Turns a word of the example and another of its type into a change.
type Replace = fn(&View, &Reading, Symbol, Symbol) -> Option<Change>;

#[derive(Debug)]
pub(super) struct Swaps {
    replace: Replace,
    /// For each type, its words over its mentions. Choosing mentions in this proportion gives all
    /// words a like share of the swaps, however seldom their type is used.
    weights: Vec<f64>,
}

impl Swaps {
    pub(super) fn new(view: &View, (readings, rows): (&Readings, usize), replace: Replace) -> Self {
        const SAMPLE: usize = 2000;
        let types = view.words.types();
        let mut mentions = vec![1.0; types.len()];
        for row in (0..rows).step_by(rows.div_ceil(SAMPLE).max(1)) {
            movable(view, &readings.get(row)).for_each(|(_, index)| mentions[index] += 1.0);
        }
        Self {
            replace,
            weights: types
                .iter()
                .zip(mentions)
                .map(|(words, count)| words.len() as f64 / count)
                .collect(),
        }
    }
}

impl Strategy for Swaps {
    fn draw(
        &self,
        view: &View,
        reading: &Reading,
        _: Suits<'_>,
        random: &mut Random,
    ) -> Option<Change> {
        let choices: SmallVec<[(Symbol, usize); 8]> = movable(view, reading).collect();
        let total: f64 = choices.iter().map(|&(_, index)| self.weights[index]).sum();
        let mut left = random.random::<f64>() * total;
        let &(word, index) = choices.iter().find(|&&(_, index)| {
            left -= self.weights[index];
            left < 0.0
        })?;
        let peers = &view.words.types()[index];
        let other = peers[random.random_range(0..peers.len() as u32) as usize];
        (other != word).then(|| (self.replace)(view, reading, word, other))?
    }

    fn each(
        &self,
        view: &View,
        reading: &Reading,
        spent: &[Symbol],
        _: Suits<'_>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        for (word, index) in movable(view, reading) {
            let peers =
                if spent.contains(&word) { reading.symbols() } else { &view.words.types()[index] };
            let others =
                peers.iter().filter(|&&it| it != word && view.words.type_of(it) == Some(index));
            others
                .filter_map(|&other| (self.replace)(view, reading, word, other))
                .try_for_each(&mut *visit)?;
        }
        ControlFlow::Continue(())
    }

    fn at_most(&self, view: &View, reading: &Reading) -> u64 {
        movable(view, reading).map(|(_, index)| view.words.types()[index].len() as u64 - 1).sum()
    }

    fn caveat(&self, view: &View) -> Option<&'static str> {
        let mut words = view.words.types().iter().flatten().peekable();
        (words.peek().is_some() && !words.any(|&it| view.ties.can_move(&view.lexicon, it))).then_some(
            "no swap keeps all of the lexicon's relations; `--method local` keeps only those within a row",
        )
    }
}

/// The example's words that have peers and are not pinned, each with its type.
pub(super) fn movable<'a>(
    view: &'a View,
    reading: &'a Reading,
) -> impl Iterator<Item = (Symbol, usize)> + 'a {
    let typed =
        reading.symbols().iter().filter_map(|&word| Some((word, view.words.type_of(word)?)));
    typed.filter(|&(word, _)| !reading.pins(word))
}

/// Swaps two words and their meanings, wherever the example has them.
pub(super) fn exchange(
    view: &View,
    reading: &Reading,
    word: Symbol,
    other: Symbol,
) -> Option<Change> {
    let mut moves = Moves::new();
    send(view, reading, word, other, &mut moves)?;
    send(view, reading, other, word, &mut moves)?;
    let is_alike = || view.lexicon.inflection(word) == view.lexicon.inflection(other);
    let is_whole = view.ties.allow((&view.lexicon, &view.words), [word, other]);
    (is_whole && (!view.words.has_features() || is_alike()))
        .then(|| checked(view, reading, &moves))?
}

/// Puts `other` for `word`, and changes whatever else the lexicon's relations and features demand.
pub(super) fn with_dependants(
    view: &View,
    reading: &Reading,
    word: Symbol,
    other: Symbol,
) -> Option<Change> {
    let View { lexicon, words, ties, concord } = view;
    let (mut moves, mut pairs) = match ties.allow((lexicon, words), [word, other]) {
        true => (Moves::new(), Moves::from_slice(&[(word, other), (other, word)])),
        false => (ties.carry(lexicon, [word, other], reading.symbols())?, Moves::new()),
    };
    let is_free = |it: &Symbol| ![word, other].contains(it) && !ties.has(*it);
    let others = Vec::from_iter(reading.symbols().iter().copied().filter(is_free));
    pairs.extend(concord.follow((lexicon, words), [word, other], &others)?);
    pairs.into_iter().try_for_each(|(from, to)| send(view, reading, from, to, &mut moves))?;
    moves.sort_unstable();
    moves.dedup();
    checked(view, reading, &moves)
}

fn checked(view: &View, reading: &Reading, moves: &[(Symbol, Symbol)]) -> Option<Change> {
    // The kernel allows twins to merge, but real lexicons leave equality out. A word's codes
    // are shades of one thing, so they may.
    let merges = |(at, &(_, to)): (usize, &(Symbol, Symbol))| {
        moves[..at].iter().any(|earlier| earlier.1 == to) && !view.lexicon.is_code(to)
            || reading.holds(to) && moves.iter().all(|&(from, _)| from != to)
    };
    (!moves.iter().enumerate().any(merges)).then(|| view.check(reading, moves))?
}

/// Replaces one word and its meanings, even if the example has the other word already.
pub(super) fn substitute(
    view: &View,
    reading: &Reading,
    word: Symbol,
    other: Symbol,
) -> Option<Change> {
    let mut moves = Moves::new();
    send(view, reading, word, other, &mut moves)?;
    moves.sort_unstable();
    reading.allows(&moves).then_some(Change::Unchecked(moves))
}

/// Adds the moves that take what the example has of `word` and its meanings to `other` and its
/// meanings. `None` if `other` has too few.
fn send(
    view: &View,
    reading: &Reading,
    word: Symbol,
    other: Symbol,
    moves: &mut Moves,
) -> Option<()> {
    let (mine, theirs) = (view.words.meanings(word), view.words.meanings(other));
    if mine.is_empty() != theirs.is_empty() {
        return None;
    }
    moves.extend(reading.holds(word).then_some((word, other)));
    if !mine.is_empty() && mine.iter().chain(theirs).all(|&it| view.lexicon.is_code(it)) {
        // The nth largest code goes to the nth largest, and any that are over to the last.
        let images = theirs.iter().chain(theirs.last().into_iter().cycle());
        let pairs = mine.iter().copied().zip(images.copied());
        moves.extend(pairs.filter(|&(code, _)| reading.holds(code)));
        return (!mine.iter().any(|code| theirs.contains(code))).then_some(());
    }
    // A meaning of both words stays.
    let own = || mine.iter().filter(|meaning| !theirs.contains(meaning));
    let mut images = theirs.iter().filter(|meaning| !mine.contains(meaning));
    for &meaning in own() {
        if reading.holds(meaning) {
            moves.push((meaning, *images.next()?));
        } else if mine.len() == theirs.len() {
            // With equally many, the nth meaning goes to the nth in every example.
            images.next();
        }
    }
    Some(())
}
