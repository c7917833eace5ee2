//! The built-in quantiser: each pixel's code is the cluster of its colour.

use rayon::prelude::*;

use super::canvas::Role;
use super::paint::{Paint, chroma};
use super::palette::{NEUTRAL, Palette};
use super::recolour::recolour;
use super::{CodeGrid, CodeMap, Picture, Quantiser};
use crate::{Error, Result};

/// A code is part of the backdrop if, in this share of the pictures, it has a hundredth of the area.
const EVERYWHERE: f32 = 0.9;

/// k-means over the colours of pixels, with 32 codes. It needs no model and no seed.
///
/// Code 0 holds white, black and the greys, and no map moves it.
#[derive(Debug, Clone, Default)]
pub struct KMeans {
    palette: Palette,
    /// By code.
    tallies: Vec<Tally>,
    /// The codes of each word.
    groups: Vec<Vec<u32>>,
}

/// What the sample shows of a code.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    /// Vivid pixels weigh most, since they are the least mixed with others.
    weight: f64,
    weighted_colour: [f64; 3],
    share_of_pictures: f32,
}

impl KMeans {
    fn tally(&self, code: u32) -> Option<&Tally> {
        self.tallies.get(code as usize).filter(|tally| tally.weight > 0.0)
    }

    /// The typical colour of these codes.
    fn colour(&self, codes: &[u32]) -> Option<[f32; 3]> {
        let tallies = || codes.iter().filter_map(|&code| self.tally(code));
        let weight: f64 = tallies().map(|tally| tally.weight).sum();
        let mean = |at| tallies().map(|tally| tally.weighted_colour[at]).sum::<f64>() / weight;
        (weight > 0.0).then(|| [0, 1, 2].map(|at| mean(at) as f32))
    }

    /// A word's codes change as one, so that no seam shows between them.
    fn apply_one(&self, picture: &Picture, map: &CodeMap) -> Picture {
        let is_loose = |code: &&u32| !self.groups.iter().any(|group| group.contains(code));
        let loose = map.keys().filter(is_loose).map(std::slice::from_ref);
        let mut roles = [Role::Free; Palette::CODES];
        for (role, tally) in roles.iter_mut().zip(&self.tallies) {
            if tally.share_of_pictures >= EVERYWHERE {
                *role = Role::Backdrop;
            }
        }
        let mut paints = Vec::new();
        for group in self.groups.iter().map(Vec::as_slice).chain(loose) {
            let Some(old) = self.colour(group).filter(|_| paints.len() < 2 * Palette::CODES) else {
                continue;
            };
            let image =
                group.iter().find_map(|code| map.get(code).filter(|to| !group.contains(to)));
            let new = image.and_then(|image| {
                let peers = self.groups.iter().find(|peers| peers.contains(image));
                self.colour(peers.map_or(std::slice::from_ref(image), Vec::as_slice))
            });
            for &code in group.iter().filter(|&&code| (code as usize) < Palette::CODES) {
                roles[code as usize] = Role::Painted(paints.len() as u8);
            }
            paints.push(Paint::new(old, new));
        }
        roles[usize::from(NEUTRAL)] = Role::Neutral;
        let role = |&pixel: &[u8; 3]| roles[usize::from(self.palette.code(pixel))];
        recolour(picture, &Vec::from_iter(picture.pixels().iter().map(role)), &paints)
    }
}

impl Quantiser for KMeans {
    fn sample_pixels(&self) -> usize {
        12 << 20
    }

    fn fit(&mut self, sample: &[Picture]) -> Result<()> {
        let (palette, mut tallies) =
            (Palette::learn(sample), vec![Tally::default(); Palette::CODES]);
        for picture in sample {
            let mut areas = [0; Palette::CODES];
            for &pixel in picture.pixels() {
                let code = palette.code(pixel);
                if code != NEUTRAL {
                    let (tally, [u, v]) =
                        (&mut tallies[usize::from(code)], chroma(pixel.map(f32::from)));
                    let weight = f64::from(u * u + v * v);
                    tally.weight += weight;
                    (0..3)
                        .for_each(|at| tally.weighted_colour[at] += weight * f64::from(pixel[at]));
                    areas[usize::from(code)] += 1;
                }
            }
            for (tally, area) in tallies.iter_mut().zip(areas) {
                let is_wide = 100 * area >= picture.pixels().len();
                tally.share_of_pictures += f32::from(is_wide) / sample.len() as f32;
            }
        }
        *self = Self { palette, tallies, groups: Vec::new() };
        Ok(())
    }

    fn encode(&self, pictures: &[Picture]) -> Result<Vec<CodeGrid>> {
        let encode = |picture: &Picture| CodeGrid {
            width: picture.width,
            codes: picture.pixels().iter().map(|&pixel| self.palette.code(pixel).into()).collect(),
        };
        Ok(pictures.par_iter().map(encode).collect())
    }

    fn fixed(&self) -> &[u32] {
        &[NEUTRAL as u32]
    }

    fn group(&mut self, claims: &[Vec<u32>]) -> Result<()> {
        if let Some(code) = claims.iter().flatten().find(|&&code| self.tally(code).is_none()) {
            return Err(Error::Usage(format!(
                "the lexicon has the code {code}, which is no colour of these pictures\n  help: codes hold only for the pictures and the quantiser that they were learned with"
            )));
        }
        self.groups = claims.to_vec();
        Ok(())
    }

    fn apply(&self, pictures: &[&Picture], maps: &[&CodeMap]) -> Result<Vec<Picture>> {
        Ok(pictures
            .par_iter()
            .zip(maps)
            .map(|(picture, map)| self.apply_one(picture, map))
            .collect())
    }
}
