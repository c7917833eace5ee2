//! Pictures, and the quantisers that turn them into codes.
//!
//! Start at [`Quantiser`], which encodes pictures and applies maps of codes to them. The built-in one is
//! `kmeans`, which clusters colours into a `palette`. To apply a map, `canvas` finds the word's colour
//! that each pixel has, `paint` replaces that colour but keeps the shading, and `recolour` blends the
//! edges. `codec` reads PNG and JPEG, and writes PNG.
//!
//! A new picture has the size, the transparency and the orientation of its parent.

mod canvas;
mod codec;
mod kmeans;
mod paint;
mod palette;
mod recolour;

use std::collections::BTreeMap;

pub(crate) use codec::{Extras, measure, read_picture, to_png};
pub use kmeans::KMeans;

use crate::{Error, Result};

/// Each code that is to change, and what it becomes.
pub type CodeMap = BTreeMap<u32, u32>;

/// Turns pictures into codes, and applies maps of codes to them.
pub trait Quantiser: Send + Sync {
    /// How many pixels the sample for [`Self::fit`] may have in all.
    fn sample_pixels(&self) -> usize {
        48 << 20
    }

    /// Learns the codes from a sample of the pictures, of which large ones are scaled down.
    ///
    /// # Errors
    ///
    /// If it cannot. That ends the job.
    fn fit(&mut self, sample: &[Picture]) -> Result<()>;

    /// The codes of each picture.
    ///
    /// # Errors
    ///
    /// If it cannot give them all. That ends the job.
    fn encode(&self, pictures: &[Picture]) -> Result<Vec<CodeGrid>>;

    /// The codes that it cannot change or make, which no word may claim.
    fn fixed(&self) -> &[u32] {
        &[]
    }

    /// Is told which codes each word claims, before any map is applied.
    ///
    /// # Errors
    ///
    /// If a code is none that it can move.
    fn group(&mut self, _claims: &[Vec<u32>]) -> Result<()> {
        Ok(())
    }

    /// Each picture with its map applied, at its own size.
    ///
    /// # Errors
    ///
    /// If it cannot make them all. That ends the job.
    fn apply(&self, pictures: &[&Picture], maps: &[&CodeMap]) -> Result<Vec<Picture>>;
}

/// Pixels, row by row from the top left.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    rgb: Vec<u8>,
}

impl Picture {
    /// A picture of these bytes of sRGB.
    ///
    /// # Errors
    ///
    /// Unless there are pixels, and three bytes for each.
    pub fn new(width: usize, height: usize, rgb: Vec<u8>) -> Result<Self> {
        if rgb.is_empty() || width.saturating_mul(height).saturating_mul(3) != rgb.len() {
            let bytes = rgb.len();
            return Err(Error::Usage(format!(
                "{bytes} bytes are no picture of {width} x {height}"
            )));
        }
        Ok(Self { width, rgb })
    }

    /// The width and the height.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.rgb.len() / 3 / self.width)
    }

    /// Red, green and blue for each pixel.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    pub(crate) fn pixels(&self) -> &[[u8; 3]] {
        self.rgb.as_chunks().0
    }

    /// The picture whose pixel at each column and row is `pixel`'s. Neither side is 0.
    pub(crate) fn drawn(
        (width, height): (usize, usize),
        pixel: impl Fn(usize, usize) -> [u8; 3],
    ) -> Self {
        Self {
            width,
            rgb: (0..width * height).flat_map(|at| pixel(at % width, at / width)).collect(),
        }
    }

    /// Scaled down by a whole factor, so that neither side is longer than `side`.
    pub(crate) fn shrunk(&self, side: usize) -> Self {
        let ((width, height), pixels) = (self.size(), self.pixels());
        let step = width.max(height).div_ceil(side);
        Self::drawn((width.div_ceil(step), height.div_ceil(step)), |x, y| {
            let (mut sum, mut count) = ([0; 3], 0);
            for row in y * step..height.min((y + 1) * step) {
                for pixel in &pixels[row * width..][x * step..width.min((x + 1) * step)] {
                    (0..3).for_each(|channel| sum[channel] += usize::from(pixel[channel]));
                    count += 1;
                }
            }
            sum.map(|sum| ((sum + count / 2) / count) as u8)
        })
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Picture").field(&self.size()).finish()
    }
}

/// Codes that cover a picture evenly, row by row. A cell may be a pixel or a patch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CodeGrid {
    width: usize,
    codes: Vec<u32>,
}

impl CodeGrid {
    /// A grid with this many codes in each row.
    ///
    /// # Errors
    ///
    /// Unless there are codes, and they fill whole rows.
    pub fn new(width: usize, codes: Vec<u32>) -> Result<Self> {
        if codes.is_empty() || codes.len().checked_rem(width) != Some(0) {
            return Err(Error::Usage(format!("{} codes are no rows of {width}", codes.len())));
        }
        Ok(Self { width, codes })
    }

    /// The code over this pixel of a picture of this size.
    pub(crate) fn over(&self, x: usize, y: usize, (width, height): (usize, usize)) -> u32 {
        let rows = self.codes.len() / self.width;
        self.codes[y * rows / height * self.width + x * self.width / width]
    }

    /// How many cells each code has.
    pub fn areas(&self) -> BTreeMap<u32, usize> {
        let mut areas = BTreeMap::new();
        for run in self.codes.chunk_by(|a, b| a == b) {
            *areas.entry(run[0]).or_default() += run.len();
        }
        areas
    }
}
