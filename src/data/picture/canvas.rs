//! Which paint each pixel of a picture has.

use std::collections::VecDeque;

use super::Picture;
use super::paint::{Chroma, Colour, NOISE, Paint, chroma, dot, length, minus};

/// The label of a pixel that has no paint.
const UNPAINTED: u8 = u8::MAX;
/// The cosine of the widest angle between a paint's hue and that of a pixel that it spreads to.
const LIKE_HUE: f32 = 0.87;
/// A speck is at most one part in this many of its picture.
const SPECK: usize = 2000;

/// What a pixel's code says of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It has the nth paint.
    Painted(u8),
    /// It has a colour that no word claims, which may be a shade of a neighbour's.
    Free,
    /// It is all but grey.
    Neutral,
    Backdrop,
}

pub(super) struct Canvas<'a> {
    pixels: &'a [[u8; 3]],
    pub(super) width: usize,
    pub(super) height: usize,
    paints: &'a [Paint],
    /// Each pixel's paint.
    pub(super) labels: Vec<u8>,
    /// The colour of the light, which is no part of any paint.
    tint: Chroma,
}

impl<'a> Canvas<'a> {
    /// `roles` has one for each pixel.
    pub(super) fn new(picture: &'a Picture, roles: &[Role], paints: &'a [Paint]) -> Self {
        let label = |role: &Role| if let Role::Painted(paint) = *role { paint } else { UNPAINTED };
        let (labels, (width, height)) = (roles.iter().map(label).collect(), picture.size());
        let mut canvas =
            Self { pixels: picture.pixels(), width, height, paints, labels, tint: [0.0; 2] };
        canvas.tint = canvas.mean_tint(roles);
        canvas.absorb_specks();
        canvas.spread(roles);
        canvas
    }

    #[inline]
    pub(super) fn colour(&self, at: usize) -> Colour {
        let [red, green, blue] = self.pixels[at];
        [red.into(), green.into(), blue.into()]
    }

    #[inline]
    pub(super) fn chroma(&self, at: usize) -> Chroma {
        minus(chroma(self.colour(at)), self.tint)
    }

    /// What the pixel's own paint adds to it.
    #[inline]
    pub(super) fn change(&self, at: usize) -> Colour {
        let paint = self.paints.get(usize::from(self.labels[at]));
        paint.map_or([0.0; 3], |paint| paint.change(self.chroma(at)))
    }

    /// A highlight that the camera clipped has shifted its hue, perhaps to another word's. So a speck
    /// takes the paint that is all around it.
    fn absorb_specks(&mut self) {
        let (most, mut seen) = (self.labels.len() / SPECK, vec![false; self.labels.len()]);
        let (mut region, mut around) = (Vec::new(), Vec::new());
        for start in 0..self.labels.len() {
            let label = self.labels[start];
            if label == UNPAINTED || std::mem::replace(&mut seen[start], true) {
                continue;
            }
            region.clear();
            around.clear();
            region.push(start);
            let mut done = 0;
            while let Some(&at) = region.get(done) {
                for next in self.neighbours(at) {
                    if self.labels[next] != label {
                        around.push(self.labels[next]);
                    } else if !std::mem::replace(&mut seen[next], true) {
                        region.push(next);
                    }
                }
                done += 1;
            }
            if region.len() <= most && !around.is_empty() {
                around.sort_unstable();
                let (surrounding, hue) =
                    (around[around.len() / 2], self.paints[usize::from(label)].hue);
                let has_like_hue = self
                    .paints
                    .get(usize::from(surrounding))
                    .is_some_and(|it| dot(it.hue, hue) > 0.5);
                if has_like_hue
                    && 2 * around.iter().filter(|&&it| it == surrounding).count() > around.len()
                {
                    region.iter().for_each(|&at| self.labels[at] = surrounding);
                }
            }
        }
    }

    /// The four neighbours. At a border, the pixel itself stands in for a missing one.
    fn neighbours(&self, at: usize) -> [usize; 4] {
        let (x, below) = (at % self.width, at + self.width);
        [
            if x > 0 { at - 1 } else { at },
            if x + 1 < self.width { at + 1 } else { at },
            at.checked_sub(self.width).unwrap_or(at),
            if below < self.labels.len() { below } else { at },
        ]
    }

    /// Gives a paint to the pixels of its hue that adjoin it: deep shade, pale highlights, and the
    /// colour that a lens or JPEG has smeared.
    fn spread(&mut self, roles: &[Role]) {
        let reach = (self.width.min(self.height) / 64).max(2);
        let is_unpainted = |at: usize| self.labels[at] == UNPAINTED;
        let rim = (0..roles.len())
            .filter(|&at| !is_unpainted(at) && self.neighbours(at).into_iter().any(is_unpainted));
        let mut queue: VecDeque<(usize, usize)> = rim.map(|at| (at, 0)).collect();
        while let Some((at, grey_steps)) = queue.pop_front() {
            let label = self.labels[at];
            for next in self.neighbours(at) {
                if self.labels[next] != UNPAINTED {
                    continue;
                }
                let grey_steps = match roles[next] {
                    Role::Free => grey_steps,
                    Role::Neutral if grey_steps < reach => grey_steps + 1,
                    _ => continue,
                };
                let seen = self.chroma(next);
                if dot(seen, self.paints[usize::from(label)].hue)
                    >= NOISE.max(LIKE_HUE * length(seen))
                {
                    self.labels[next] = label;
                    queue.push_back((next, grey_steps));
                }
            }
        }
    }

    /// The chroma that this picture's greys have on average.
    fn mean_tint(&self, roles: &[Role]) -> Chroma {
        let some = (0..roles.len()).step_by(roles.len() / 2048 + 1);
        let (mut sum, mut count) = ([0.0; 2], 0.0f32);
        for [u, v] in some.filter(|&at| roles[at] == Role::Neutral).map(|at| self.chroma(at)) {
            (sum, count) = ([sum[0] + u, sum[1] + v], count + 1.0);
        }
        sum.map(|sum| sum / count.max(1.0))
    }

    /// Whether each pixel has a neighbour with another label.
    pub(super) fn edges(&self) -> Vec<bool> {
        let mut edges = vec![false; self.labels.len()];
        for step in [1, self.width] {
            for (at, (a, b)) in self.labels.iter().zip(&self.labels[step..]).enumerate() {
                if a != b && (step == self.width || (at + 1) % self.width != 0) {
                    (edges[at], edges[at + step]) = (true, true);
                }
            }
        }
        edges
    }
}
