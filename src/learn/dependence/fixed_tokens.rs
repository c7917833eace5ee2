//! The tokens of a frame that are in no hole, and so stay as they are in a swap.

use std::ops::Range;

use rayon::prelude::*;

use crate::data::tree::{Role, Syntax};
use crate::data::{Example, Split, TokenKind, fold, mix_bytes, tokens};
use crate::learn::frames::{Frame, Frames, Hole};
use crate::learn::thresholds::swaps::MOST_FRAMES;

pub(super) struct FixedToken<'a> {
    /// The same in any case.
    pub(super) hash: u64,
    pub(super) text: &'a str,
    /// Whether it is in a leaf of a tree.
    pub(super) is_value: bool,
    /// Whether it is an operator, a key or a subscript, which state nothing by themselves.
    pub(super) is_markup: bool,
    /// Whether the target repeats this token of the source.
    pub(super) is_copied: bool,
}

/// The fixed tokens of the source, and those of the target that are no copies of them. Each is sorted by hash.
pub(super) type Sides<'a> = [Vec<FixedToken<'a>>; 2];

pub(super) struct Reader<'a> {
    pub(super) frames: &'a Frames<'a>,
    pub(super) target: usize,
    texts: Vec<(Split, Option<Syntax>)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(frames: &'a Frames<'a>, target: usize) -> Self {
        let Frames { examples, lexicon, .. } = frames;
        let text = |field: &String| {
            (
                lexicon.split_of(field).unwrap_or_else(|| examples.split_of(field)),
                lexicon.syntax_of(field),
            )
        };
        Self { frames, target, texts: examples.fields().iter().map(text).collect() }
    }

    /// Visits each frame, by its number.
    pub(super) fn each(&self, mut visit: impl FnMut(usize, &Sides<'a>)) {
        const WAVE: usize = 1024;
        let all = self.frames.distinct.len();
        for first in (0..all).step_by(WAVE) {
            let numbers = (first..all.min(first + WAVE)).into_par_iter();
            let wave: Vec<Sides<'a>> = numbers.map(|number| self.sides(number)).collect();
            (first..).zip(&wave).for_each(|(number, sides)| visit(number, sides));
        }
    }

    pub(super) fn sides(&self, number: usize) -> Sides<'a> {
        let (row, frame) = self.frames.first(number);
        self.read(row, &frame)
    }

    /// The sides of some rows in which no word may move.
    pub(super) fn without_holes(&self) -> impl Iterator<Item = Sides<'a>> {
        self.frames.without_holes().take(MOST_FRAMES).map(|row| self.read(row, &Frame::default()))
    }

    fn read(&self, row: Example<'a>, frame: &Frame) -> Sides<'a> {
        let mut sides = Sides::default();
        for (position, (text, &(split, syntax))) in row.texts().zip(&self.texts).enumerate() {
            let side = &mut sides[usize::from(position == self.target)];
            let mut add = |bytes, role| {
                side.extend(fixed_tokens((text, split), bytes, frame.holes_in(position), role))
            };
            match syntax {
                Some(syntax) => {
                    // Where the syntax names each value's place, the rest is markup.
                    let counts = |role| {
                        role == Role::Value || role == Role::Operator && !syntax.names_places()
                    };
                    let parts = syntax.parts(text).into_iter().filter(|part| counts(part.role));
                    parts.for_each(|part| add(part.bytes, Some(part.role)));
                }
                None => add(0..text.len(), None),
            }
            side.sort_unstable_by_key(|token| (token.hash, token.is_markup));
            side.dedup_by_key(|token| token.hash);
        }
        let [source, meaning] = &mut sides;
        meaning.retain(|token| {
            let copy = source.binary_search_by_key(&token.hash, |it| it.hash);
            copy.map(|at| source[at].is_copied = true).is_err()
        });
        sides
    }
}

fn fixed_tokens<'a>(
    (text, split): (&'a str, Split),
    bytes: Range<usize>,
    holes: &[Hole],
    role: Option<Role>,
) -> impl Iterator<Item = FixedToken<'a>> {
    let offset = bytes.start;
    let is_in_hole = move |start: usize| {
        let next = holes.get(holes.partition_point(|hole| hole.bytes.end <= start));
        next.is_some_and(|hole| hole.bytes.start <= start)
    };
    let words = tokens(&text[bytes], split)
        .filter(move |it| it.kind == TokenKind::Word && !is_in_hole(offset + it.start));
    words.map(move |it| FixedToken {
        hash: mix_bytes(0, fold(it.text).as_bytes()),
        text: it.text,
        is_value: role == Some(Role::Value),
        is_markup: match role {
            Some(role) => role == Role::Operator,
            None => {
                text[..offset + it.start].trim_end_matches(' ').ends_with('_')
                    || text[offset + it.end()..]
                        .trim_start_matches(' ')
                        .starts_with(['(', '[', '{', '='])
            }
        },
        is_copied: false,
    })
}
