//! Replacing the paint of one pixel.
//!
//! A pixel of a painted thing is some amount of the paint plus some grey: shade is less paint, and
//! a highlight is more grey. Only the paint is replaced.

pub(super) type Colour = [f32; 3];
pub(super) type Chroma = [f32; 2];

/// Less chroma than this, in levels, is noise.
pub(super) const NOISE: f32 = 2.5;
const TRACE: f32 = 2.0 * NOISE;

/// A word's colour, and what that becomes.
pub(super) struct Paint {
    old: Colour,
    new: Option<Colour>,
    pub(super) hue: Chroma,
    vividness: f32,
}

impl Paint {
    pub(super) fn new(old: Colour, new: Option<Colour>) -> Self {
        let vividness = length(chroma(old)).max(1.0);
        Self { old, new, hue: chroma(old).map(|axis| axis / vividness), vividness }
    }

    /// What to add to a pixel that has this paint, and whose chroma is `seen`.
    pub(super) fn change(&self, seen: Chroma) -> Colour {
        let Some(new) = self.new else { return [0.0; 3] };
        // A trace of the colour changes less, so that the paint fades out with no visible border.
        let along = dot(seen, self.hue).max(0.0);
        let amount = along.powi(3) / (along * along + TRACE * TRACE) / self.vividness;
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

#[inline]
pub(super) fn luma([red, green, blue]: Colour) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

fn colour_of([u, v]: Chroma) -> Colour {
    let (u, v) = (u / 6f32.sqrt(), v / 2f32.sqrt());
    [2.0 * u, v - u, -v - u]
}

#[inline]
pub(super) fn dot(a: Chroma, b: Chroma) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

pub(super) fn length(a: Chroma) -> f32 {
    dot(a, a).sqrt()
}

pub(super) fn minus(a: Chroma, b: Chroma) -> Chroma {
    [a[0] - b[0], a[1] - b[1]]
}

/// The nearest pixel of the same hue. Clipping each channel would make a bright orange yellow.
pub(super) fn displayable(colour: Colour) -> [u8; 3] {
    let lift = -colour.into_iter().fold(0.0, f32::min);
    let scale = 255.0 / (colour.into_iter().fold(0.0, f32::max) + lift).max(255.0);
    colour.map(|level| ((level + lift) * scale + 0.5) as u8)
}
