//! What the perceptron sees of one step of the search.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::beam::{Item, State, bits};
use super::evidence::Evidence;

/// The cost of siblings out of the sentence's order, before training. Short rows may have no siblings.
const SWAP: f32 = 10.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Weights(pub(super) FxHashMap<u64, f32>);

impl Weights {
    pub(super) fn score(
        &self,
        states: &[State],
        state: &State,
        items: &[Item<'_>],
        evidence: &Evidence,
    ) -> f32 {
        let is_swapped = state.below != 0 && state.span.0 > states[state.below as usize].span.0;
        let mut score = -SWAP * f32::from(is_swapped);
        each(states, state, items, evidence, |feature| {
            score += self.0.get(&feature).unwrap_or(&0.0)
        });
        score
    }
}

/// Visits the features of the step that made `state`.
pub(super) fn each(
    states: &[State],
    state: &State,
    items: &[Item<'_>],
    evidence: &Evidence,
    mut visit: impl FnMut(u64),
) {
    let mut emit = |kind: u64, a: u32, b: u32, c: u32| {
        visit(
            [a, b, c]
                .into_iter()
                .fold(kind, |bits, field| bits << 19 | u64::from(field & 0x7_ffff)),
        );
    };
    let at = |index: u32| (index != 0).then(|| &states[index as usize]);
    let item_of = |state: &State| &items[usize::from(state.item)];
    let key_of = |state: Option<&State>| state.map_or(0, |state| item_of(state).kind);
    let (item, key) = (item_of(state), item_of(state).kind);
    let (is_leaf, arity) = (u32::from(state.arity == 0), u32::from(state.arity));

    // In a sentence that has the target's order, each step takes the last item that is left.
    let skipped = state.unused >> state.item;
    let next_skipped =
        (skipped != 0).then(|| &items[usize::from(state.item) + skipped.trailing_zeros() as usize]);
    emit(0, item.key, arity, u32::from(state.unused == 0));
    emit(20, evidence.for_root(key), u32::from(state.unused == 0), 0);
    emit(21, evidence.for_arity(item.key, arity as usize), arity.min(2), 0);
    emit(1, skipped.count_ones().min(4), is_leaf, 0);
    emit(2, key, next_skipped.map_or(0, |next| next.kind), is_leaf);
    emit(3, item.word, next_skipped.map_or(0, |next| next.word + 1), 0);
    if let Some(below) = at(state.below) {
        emit(4, key, item_of(below).kind, u32::from(state.span.0 < below.span.0));
        emit(
            5,
            u32::from(state.span.0 < below.span.0),
            u32::from(state.span.1 < below.span.1),
            is_leaf,
        );
    }

    // Where the order of siblings is a convention, each pair of them follows it.
    let stack = || std::iter::successors(at(state.below), |tree| at(tree.below)).take(6);
    stack().for_each(|tree| emit(24, key, item_of(tree).kind, 0));
    if state.arity == 0 {
        // A leaf starts a sibling, whose operators are not placed yet but probably stand before it.
        for back in 1..=2 {
            let before = usize::from(state.item).checked_sub(back).map_or(0, |at| items[at].kind);
            stack().for_each(|tree| emit(25, before, item_of(tree).kind, back as u32));
            bits(state.unused)
                .take(16)
                .for_each(|at| emit(26, before, items[at].kind, back as u32));
        }
    }

    let Some(top) = at(state.previous) else { return };
    let (last, place) = (item_of(top), 2 * place(state, top) + is_leaf);
    emit(6, place, (i32::from(state.item) - i32::from(top.item)).clamp(-4, 4) as u32, 0);
    emit(7, place, key, 0);
    emit(8, place, item.word, key);
    emit(9, place, last.kind, 0);
    emit(10, place, last.word, last.kind);
    emit(11, place, key, last.kind);
    emit(12, place, item.lead, 0);
    emit(13, place, last.lead, 0);
    emit(14, place, item.trail.first().map_or(0, |&word| word), 0);

    let arguments = std::iter::successors(Some(top), |argument| at(argument.below));
    for (number, argument) in (1..=arity).zip(arguments) {
        let child = item_of(argument).kind;
        emit(15, key, child, 0);
        let grandchild = key_of(at(argument.previous).filter(|_| argument.arity > 0));
        emit(16, key, child, grandchild);
        let support =
            evidence.for_edge(key, number as usize - 1, (child, grandchild), argument.head);
        (1..=support).for_each(|level| emit(22, level, 0, 0));
        emit(23, support, u32::from(state.item < argument.item), 0);
        emit(17, key, u32::from(argument.arity), 0);
        if arity > 1 {
            emit(18, key, child, u32::from(number == 1) + 2 * u32::from(number == arity));
        }
        if number < arity {
            emit(19, key, child, key_of(at(argument.below)));
            emit(27, key, u32::from(child == key_of(at(argument.below))), 0);
        }
    }
}

/// Where the new item is beside the tree on top of the stack, and how many unplaced items part them.
fn place(state: &State, top: &State) -> u32 {
    let between =
        |from: u8, to: u8| (state.unused >> from & ((1 << (to - from)) - 1)).count_ones().min(2);
    match state.item {
        item if item < top.span.0 => between(item, top.span.0),
        item if item > top.span.1 => 3 + between(top.span.1, item),
        item => 6 + u32::from(item < top.item),
    }
}
