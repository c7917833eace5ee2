//! The search over trees.
//!
//! A tree is built from its last symbol to its first on a stack, so each step sees whole arguments
//! and can refuse what is ill typed. A state is the top of its own stack.

use smallvec::SmallVec;

use super::constraints::Constraints;
use super::evidence::Evidence;
use super::features::Weights;
use super::types::Typer;

pub(crate) const MOST_SYMBOLS: usize = 64;
const WIDTH: usize = 16;
/// Constraints and types leave few rivals.
const STRICT_WIDTH: usize = 4;

/// A symbol of the sentence. Its key and words are numbered by `Inventory`.
#[derive(Debug)]
pub(super) struct Item<'a> {
    pub(super) symbol: &'a str,
    pub(super) key: u32,
    pub(super) kind: u32,
    pub(super) word: u32,
    /// The word before it, if that has no symbol.
    pub(super) lead: u32,
    /// The words up to the next symbol.
    pub(super) trail: SmallVec<[u32; 4]>,
    /// A bit for each number of arguments that it may take.
    pub(super) arities: u64,
}

/// Items with their arities, each before its arguments.
pub(super) type Tree = Vec<(usize, usize)>;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct State {
    /// The state that this one extends, which is also its first argument if it has any. 0 is the start.
    pub(super) previous: u32,
    /// The next tree down the stack, or 0.
    pub(super) below: u32,
    pub(super) item: u8,
    pub(super) arity: u8,
    /// The first and the last item of its tree.
    pub(super) span: (u8, u8),
    depth: u8,
    /// A bit for each item that is not placed yet.
    pub(super) unused: u64,
    sort: u32,
    pub(super) head: u32,
    pub(super) score: f32,
}

/// What scores a step, and which steps there are.
#[derive(Clone, Copy)]
pub(super) struct Guide<'a> {
    pub(super) weights: &'a Weights,
    pub(super) evidence: &'a Evidence,
    pub(super) constraints: Option<&'a Constraints>,
}

#[derive(Default)]
pub(super) struct Search {
    pub(super) states: Vec<State>,
    /// The best state of each step.
    pub(super) leaders: Vec<u32>,
    candidates: Vec<State>,
}

impl Search {
    pub(super) fn result(&self, items: &[Item<'_>]) -> Option<Tree> {
        let last = self.leaders.get(items.len().checked_sub(1)?)?;
        Some(self.path(*last).map(|state| (state.item.into(), state.arity.into())).collect())
    }

    /// The state and those that led to it, which is the order of the text.
    pub(super) fn path(&self, last: u32) -> impl Iterator<Item = &State> {
        let path = std::iter::successors(Some(last), |&at| Some(self.states[at as usize].previous));
        path.take_while(|&at| at != 0).map(|at| &self.states[at as usize])
    }

    /// `bonus` is given how many items are left, an item and an arity, and may forbid that step.
    /// If no tree is found, there are fewer leaders than items.
    pub(super) fn run(
        &mut self,
        items: &[Item<'_>],
        guide: Guide<'_>,
        typer: &mut Typer<'_>,
        bonus: impl Fn(usize, &Item<'_>, usize) -> Option<f32>,
    ) {
        crate::interrupt::poll();
        self.leaders.clear();
        self.states.clear();
        if !(1..=MOST_SYMBOLS).contains(&items.len()) {
            return;
        }
        self.states.push(State { unused: u64::MAX >> (64 - items.len()), ..State::default() });
        let (mut beam, width) =
            (0..1, if guide.constraints.is_some() { STRICT_WIDTH } else { WIDTH });
        for left in (0..items.len()).rev() {
            self.candidates.clear();
            for from in beam {
                self.extend(from, items, guide, typer, |item, arity| bonus(left, item, arity));
            }
            if self.candidates.is_empty() {
                return;
            }
            self.candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
            let first = self.states.len() as u32;
            self.states.extend(self.candidates.iter().take(width));
            self.leaders.push(first);
            beam = first..self.states.len() as u32;
        }
    }

    fn extend(
        &mut self,
        from: u32,
        items: &[Item<'_>],
        guide: Guide<'_>,
        typer: &mut Typer<'_>,
        bonus: impl Fn(&Item<'_>, usize) -> Option<f32>,
    ) {
        let top = self.states[from as usize];
        // The least and the most that an item can take off the stack, less the tree that it adds.
        let takes = |item: &Item<'_>| {
            (item.arities.trailing_zeros() as i32 - 1, 62 - item.arities.leading_zeros() as i32)
        };
        let all = bits(top.unused).map(|at| takes(&items[at]));
        let (least, most) = all.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        let mut sorts: SmallVec<[u32; 4]> = SmallVec::new();
        for at in bits(top.unused) {
            let (item, unused) = (&items[at], top.unused & !(1 << at));
            let (own_least, own_most) = takes(item);
            let (mut below, mut span) = (from, (at as u8, at as u8));
            sorts.clear();
            for arity in 0..=top.depth.min((own_most + 1) as u8) {
                if arity > 0 {
                    let argument = &self.states[below as usize];
                    if guide
                        .constraints
                        .is_some_and(|it| !it.allow_edge(items, at, argument.item.into()))
                    {
                        break;
                    }
                    span = (span.0.min(argument.span.0), span.1.max(argument.span.1));
                    sorts.push(argument.sort);
                    below = argument.below;
                }
                let depth = top.depth - arity + 1;
                let can_finish =
                    (least - own_least..=most - own_most).contains(&(i32::from(depth) - 1));
                if item.arities >> arity & 1 == 0 || !can_finish {
                    continue;
                }
                let Some(bonus) = bonus(item, arity.into()) else { continue };
                let Some(sort) = typer.apply(item, &sorts, unused == 0) else { continue };
                let head = guide.evidence.slots.head(item.key, (arity > 0).then_some(top.head));
                let item = at as u8;
                let mut state = State {
                    previous: from,
                    below,
                    item,
                    arity,
                    span,
                    depth,
                    unused,
                    sort,
                    head,
                    ..top
                };
                state.score +=
                    bonus + guide.weights.score(&self.states, &state, items, guide.evidence);
                self.candidates.push(state);
            }
        }
    }
}

/// The places of the bits that are set, from the highest.
pub(super) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = set.checked_ilog2()?;
        set ^= 1 << at;
        Some(at as usize)
    })
}
