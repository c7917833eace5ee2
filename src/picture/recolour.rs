//! Changing a colour, and nothing else.
//!
//! A pixel of a painted thing is some amount of the paint plus some grey: shade is less paint, and
//! a highlight is more grey. Only the paint is replaced. A pixel on an edge is a blend of its two
//! sides, and changes by the same blend of their changes.

use std::collections::VecDeque;

use super::Picture;

type Colour = [f32; 3];
type Chroma = [f32; 2];

/// The label of a pixel that has no paint.
const BARE: u8 = u8::MAX;
/// The cosine of the widest angle between a paint's hue and that of a pixel that it spreads to.
const LIKE_HUE: f32 = 0.87;
/// Less chroma than this, in levels, is noise.
const NOISE: f32 = 2.5;
/// How far from an edge its two sides are looked for.
const WINDOW: usize = 3;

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

/// A word's colour, and what that becomes.
pub(super) struct Paint {
    old: Colour,
    new: Option<Colour>,
    hue: Chroma,
    vividness: f32,
}

impl Paint {
    pub(super) fn new(old: Colour, new: Option<Colour>) -> Self {
        let vividness = length(chroma(old)).max(1.0);
        Self { old, new, hue: chroma(old).map(|axis| axis / vividness), vividness }
    }

    fn change(&self, pixel: Colour) -> Colour {
        let Some(new) = self.new else { return [0.0; 3] };
        let seen = chroma(pixel);
        let amount = (dot(seen, self.hue) / self.vividness).max(0.0);
        // What strays from the old hue would tilt the new one, where there is much paint.
        let stray = (seen[1] * self.hue[0] - seen[0] * self.hue[1]) * amount.min(1.0);
        let stray = colour_of([-self.hue[1] * stray, self.hue[0] * stray]);
        [0, 1, 2].map(|at| amount * (new[at] - self.old[at]) - stray[at])
    }
}

/// The part of a colour that is not grey, in a plane.
#[inline]
pub(super) fn chroma([red, green, blue]: Colour) -> Chroma {
    [(2.0 * red - green - blue) / 6f32.sqrt(), (green - blue) / 2f32.sqrt()]
}

fn colour_of([u, v]: Chroma) -> Colour {
    let (u, v) = (u / 6f32.sqrt(), v / 2f32.sqrt());
    [2.0 * u, v - u, -v - u]
}

#[inline]
fn dot(a: Chroma, b: Chroma) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

fn length(a: Chroma) -> f32 {
    dot(a, a).sqrt()
}

fn minus(a: Chroma, b: Chroma) -> Chroma {
    [a[0] - b[0], a[1] - b[1]]
}

/// `roles` has one for each pixel.
pub(super) fn recolour(picture: &Picture, roles: &[Role], paints: &[Paint]) -> Picture {
    let label = |role: &Role| if let Role::Painted(paint) = *role { paint } else { BARE };
    let (labels, (width, height)) = (roles.iter().map(label).collect(), picture.size());
    let mut canvas = Canvas { pixels: picture.pixels(), width, height, paints, labels };
    canvas.spread(roles);
    let (edges, mut result) = (canvas.edges(), picture.clone());
    for (at, pixel) in result.rgb.as_chunks_mut().0.iter_mut().enumerate() {
        let change = match edges[at] {
            true => canvas.blended_change(at, &edges),
            false if canvas.labels[at] == BARE => continue,
            false => canvas.change(at),
        };
        if change != [0.0; 3] {
            *pixel =
                displayable([0, 1, 2].map(|channel| f32::from(pixel[channel]) + change[channel]));
        }
    }
    result
}

/// The nearest pixel of the same hue. Clipping each channel would make a bright orange yellow.
fn displayable(colour: Colour) -> [u8; 3] {
    let lift = -colour.into_iter().fold(0.0, f32::min);
    let scale = 255.0 / (colour.into_iter().fold(0.0, f32::max) + lift).max(255.0);
    colour.map(|level| ((level + lift) * scale + 0.5) as u8)
}

struct Canvas<'a> {
    pixels: &'a [[u8; 3]],
    width: usize,
    height: usize,
    paints: &'a [Paint],
    /// Each pixel's paint.
    labels: Vec<u8>,
}

impl Canvas<'_> {
    fn chroma(&self, at: usize) -> Chroma {
        let [red, green, blue] = self.pixels[at];
        chroma([red.into(), green.into(), blue.into()])
    }

    fn change(&self, at: usize) -> Colour {
        let paint = self.paints.get(usize::from(self.labels[at]));
        paint.map_or([0.0; 3], |paint| paint.change(self.pixels[at].map(f32::from)))
    }

    /// Gives a paint to the pixels of its hue that adjoin it: deep shade, pale highlights, and the
    /// colour that a lens or JPEG has smeared.
    fn spread(&mut self, roles: &[Role]) {
        let (width, tint) = (self.width, self.tint(roles));
        let reach = (width.min(self.height) / 64).max(2);
        let painted = (0..roles.len()).filter(|&at| self.labels[at] != BARE);
        let mut queue: VecDeque<(usize, usize)> = painted.map(|at| (at, 0)).collect();
        while let Some((at, grey_steps)) = queue.pop_front() {
            let (label, x) = (self.labels[at], at % width);
            let left = if x > 0 { at - 1 } else { at };
            let right = if x + 1 < width { at + 1 } else { at };
            for next in [left, right, at.wrapping_sub(width), at + width] {
                if self.labels.get(next) != Some(&BARE) {
                    continue;
                }
                let grey_steps = match roles[next] {
                    Role::Free => grey_steps,
                    Role::Neutral if grey_steps < reach => grey_steps + 1,
                    _ => continue,
                };
                let seen = minus(self.chroma(next), tint);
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
    fn tint(&self, roles: &[Role]) -> Chroma {
        let some = (0..roles.len()).step_by(roles.len() / 2048 + 1);
        let (mut sum, mut count) = ([0.0; 2], 0.0f32);
        for [u, v] in some.filter(|&at| roles[at] == Role::Neutral).map(|at| self.chroma(at)) {
            (sum, count) = ([sum[0] + u, sum[1] + v], count + 1.0);
        }
        sum.map(|sum| sum / count.max(1.0))
    }

    /// Whether each pixel has a neighbour with another label.
    fn edges(&self) -> Vec<bool> {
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
