//! Changing a picture's colours, with no fringe.
//!
//! A pixel on an edge is a blend of its two sides, and changes by the same blend of their changes.

use super::Picture;
use super::canvas::{Canvas, Role};
use super::paint::{Colour, NOISE, Paint, displayable, dot, length, luma, minus};

/// How far from an edge its two sides are looked for.
const WINDOW: usize = 3;
/// Differences, in levels, within which two pixels look alike.
const LIKE_LUMA: f32 = 12.0;
const LIKE_CHROMA: f32 = 50.0;

/// `roles` has one for each pixel.
pub(super) fn recolour(picture: &Picture, roles: &[Role], paints: &[Paint]) -> Picture {
    let canvas = Canvas::new(picture, roles, paints);
    let edges = canvas.edges();
    let change = |at: usize| match edges[at] {
        true => canvas.blended_change(at, &edges),
        false => canvas.change(at),
    };
    let (changes, mut result) = (Vec::from_iter((0..edges.len()).map(change)), picture.clone());
    for (at, pixel) in result.rgb.as_chunks_mut().0.iter_mut().enumerate() {
        if changes[at] != [0.0; 3] {
            let lift = canvas.smoothed_lift(at, &changes, &edges) - luma(changes[at]);
            *pixel =
                displayable([0, 1, 2].map(|nth| f32::from(pixel[nth]) + changes[at][nth] + lift));
        }
    }
    result
}

impl Canvas<'_> {
    /// How much lighter a pixel gets, as the pixels near it that look like it do. JPEG keeps
    /// lightness sharper than colour, and a lift by the amount of colour alone would fray the edges.
    fn smoothed_lift(&self, at: usize, changes: &[Colour], edges: &[bool]) -> f32 {
        let (x, y) = (at % self.width, at / self.width);
        let look = |at: usize| (luma(self.colour(at)), self.chroma(at));
        let (own, mut sum, mut weights) = (look(at), 0.0, 0.0);
        for row in y.saturating_sub(2)..self.height.min(y + 3) {
            for other in
                (x.saturating_sub(2)..self.width.min(x + 3)).map(|it| row * self.width + it)
            {
                let (light, colour) = look(other);
                let (lighter, apart) = ((light - own.0) / LIKE_LUMA, minus(colour, own.1));
                let unlike =
                    1.0 + lighter * lighter + dot(apart, apart) / (LIKE_CHROMA * LIKE_CHROMA);
                let weight = if edges[other] { 0.25 } else { 1.0 } / (unlike * unlike * unlike);
                (sum, weights) = (sum + weight * luma(changes[other]), weights + weight);
            }
        }
        sum / weights
    }

    fn blended_change(&self, at: usize, edges: &[bool]) -> Colour {
        let (x, y) = (at % self.width, at / self.width);
        // The nearest pixel that is on no edge, and the nearest such with another label.
        let mut sides = [(usize::MAX, at); 2];
        for row in y.saturating_sub(WINDOW)..self.height.min(y + WINDOW + 1) {
            for column in x.saturating_sub(WINDOW)..self.width.min(x + WINDOW + 1) {
                let other = row * self.width + column;
                if edges[other] {
                    continue;
                }
                let found = (row.abs_diff(y).pow(2) + column.abs_diff(x).pow(2), other);
                let is_alike = self.labels[other] == self.labels[sides[0].1];
                if found < sides[0] {
                    sides = [found, if is_alike { sides[1] } else { sides[0] }];
                } else if !is_alike && found < sides[1] {
                    sides[1] = found;
                }
            }
        }
        let [near, far] = sides.map(|(_, side)| side);
        let span = minus(self.chroma(near), self.chroma(far));
        // A thing that is too thin to have an inside keeps its own paint.
        let is_thin = [near, far].iter().all(|&side| self.labels[side] != self.labels[at])
            && !self.is_between(at, near, far);
        if sides[1].0 == usize::MAX || length(span) < NOISE || is_thin {
            return self.change(at);
        }
        let share = dot(minus(self.chroma(at), self.chroma(far)), span) / dot(span, span);
        let (share, near, far) = (share.clamp(0.0, 1.0), self.change(near), self.change(far));
        [0, 1, 2].map(|channel| share * near[channel] + (1.0 - share) * far[channel])
    }

    fn is_between(&self, at: usize, near: usize, far: usize) -> bool {
        let apart = |a, b| length(minus(self.chroma(a), self.chroma(b)));
        apart(near, at) + apart(at, far) <= 1.5 * apart(near, far) + 2.0 * NOISE
    }
}
