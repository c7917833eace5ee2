//! Where each token of a text went when some of its words were replaced.

use std::ops::Range;

// Replacing one span by a longer one is cheaper than an insertion. Otherwise two phrases that
// trade places would be read as one phrase that stayed while the words between them moved.
const REPLACE: u32 = 2;
const EXTEND: u32 = 1;
const INSERT: u32 = 4;

/// Bounds the table of costs. Changed stretches of 4,000 tokens on both sides fit.
const MAX_TABLE: usize = 16_000_000;

/// For each token of `old`, the tokens of `new` that stand in its place.
pub(super) fn images(old: &[&str], new: &[&str]) -> Vec<Range<usize>> {
    let in_place = |at: usize| at..at + 1;
    // A shift makes neighbours differ too, so lone differences are replacements in place.
    let differs = |at: usize| old[at] != new[at];
    if old.len() == new.len() && !(1..old.len()).any(|at| differs(at - 1) && differs(at)) {
        return (0..old.len()).map(in_place).collect();
    }
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let backwards = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = backwards.take_while(|(a, b)| a == b).count();
    let middle = changed_images(&old[head..old.len() - tail], &new[head..new.len() - tail]);
    (0..head)
        .map(in_place)
        .chain(middle.into_iter().map(|span| head + span.start..head + span.end))
        .chain((new.len() - tail..new.len()).map(in_place))
        .collect()
}

fn changed_images(old: &[&str], new: &[&str]) -> Vec<Range<usize>> {
    let mut images = vec![0..0; old.len()];
    if old.len().saturating_mul(new.len()) > MAX_TABLE {
        // No links are better than wrong ones.
        return images;
    }
    let costs = Costs::new(old, new);
    let (mut i, mut j) = (0, 0);
    while i < old.len() && j < new.len() {
        let cost = costs.outside(i, j);
        if old[i] == new[j] && cost == costs.outside(i + 1, j + 1) {
            images[i] = j..j + 1;
            (i, j) = (i + 1, j + 1);
        } else if cost == REPLACE + costs.inside(i + 1, j + 1) {
            let (end_i, end_j) = costs.end_of_span(i + 1, j + 1);
            for (offset, image) in images[i..end_i].iter_mut().enumerate() {
                let is_even = end_i - i == end_j - j;
                *image = if is_even { j + offset..j + offset + 1 } else { j..end_j };
            }
            (i, j) = (end_i, end_j);
        } else if cost == INSERT + costs.outside(i + 1, j) {
            i += 1;
        } else {
            j += 1;
        }
    }
    images
}

/// The cost of turning `old[i..]` into `new[j..]`, from outside and from inside a replaced span.
struct Costs {
    table: Vec<[u32; 2]>,
    stride: usize,
}

impl Costs {
    fn new(old: &[&str], new: &[&str]) -> Self {
        // One more row and column of dead ends spare the bounds checks.
        let stride = new.len() + 2;
        let mut costs = Self { table: vec![[u32::MAX / 2; 2]; (old.len() + 2) * stride], stride };
        for i in (0..=old.len()).rev() {
            for j in (0..=new.len()).rev() {
                let mut outside = (REPLACE + costs.inside(i + 1, j + 1))
                    .min(INSERT + costs.outside(i + 1, j).min(costs.outside(i, j + 1)));
                match (old.get(i), new.get(j)) {
                    (None, None) => outside = 0,
                    (a, b) if a == b => outside = outside.min(costs.outside(i + 1, j + 1)),
                    _ => {}
                }
                let extended = EXTEND + costs.inside(i + 1, j).min(costs.inside(i, j + 1));
                costs.table[i * stride + j] = [outside, outside.min(extended)];
            }
        }
        costs
    }

    fn outside(&self, i: usize, j: usize) -> u32 {
        self.table[i * self.stride + j][0]
    }

    fn inside(&self, i: usize, j: usize) -> u32 {
        self.table[i * self.stride + j][1]
    }

    /// Follows a replaced span for as long as that is cheapest. On a tie it goes on, since
    /// nothing tells where one of two adjacent replacements ends and the other begins.
    fn end_of_span(&self, mut i: usize, mut j: usize) -> (usize, usize) {
        loop {
            if self.inside(i, j) == EXTEND + self.inside(i + 1, j) {
                i += 1;
            } else if self.inside(i, j) == EXTEND + self.inside(i, j + 1) {
                j += 1;
            } else {
                return (i, j);
            }
        }
    }
}
