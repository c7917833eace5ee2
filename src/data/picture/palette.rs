//! Clustering colours in Oklab (Ottosson 2020), where distance is close to how different they look.

use rayon::prelude::*;

use super::Picture;

/// The code of white, black and every grey. Shadows, highlights and most backdrops have those
/// colours too, so the colour alone cannot tell which such pixels a word means.
pub(super) const NEUTRAL: u8 = 0;
const CLUSTERS: usize = 31;
const ROUNDS: usize = 40;
/// Colours are binned by the top six bits of each channel.
const BINS: usize = 1 << 18;
/// Less chroma than this is neutral. So is less spread between the channels, as in dark noise.
const LEAST_CHROMA: f32 = 0.025;
const LEAST_SPREAD: u8 = 12;

type Point = [f32; 3];

/// The code of every colour.
#[derive(Debug, Clone, Default)]
pub(super) struct Palette {
    /// By bin. Empty until it is learned.
    codes: Vec<u8>,
}

impl Palette {
    pub(super) const CODES: usize = CLUSTERS + 1;

    pub(super) fn learn(sample: &[Picture]) -> Self {
        let mut counts = vec![0u32; BINS];
        for picture in sample {
            for &pixel in picture.pixels() {
                let count = &mut counts[bin(pixel)];
                *count = count.saturating_add(1);
            }
        }
        let points: Vec<Option<Point>> = (0..BINS).into_par_iter().map(point).collect();
        // Counts weigh by their square root, so that a backdrop cannot take all the codes.
        let seen = points.iter().zip(counts).filter(|&(_, count)| count > 0);
        let seen = seen.filter_map(|(point, count)| Some(((*point)?, (count as f32).sqrt())));
        let centres = cluster(&Vec::from_iter(seen));
        let code = |point: &Option<Point>| {
            point.and_then(|point| nearest(&centres, point)).map_or(NEUTRAL, |(at, _)| at as u8 + 1)
        };
        Self { codes: points.par_iter().map(code).collect() }
    }

    #[inline]
    pub(super) fn code(&self, pixel: [u8; 3]) -> u8 {
        self.codes.get(bin(pixel)).copied().unwrap_or(NEUTRAL)
    }
}

#[inline]
fn bin([red, green, blue]: [u8; 3]) -> usize {
    (red as usize >> 2) << 12 | (green as usize >> 2) << 6 | blue as usize >> 2
}

/// Where a bin's colour lies, unless it is neutral. Shading changes lightness and chroma but not
/// hue, so those two count for less.
fn point(bin: usize) -> Option<Point> {
    let rgb = [bin >> 12, bin >> 6 & 63, bin & 63].map(|level| (level * 4 + 2) as u8);
    let spread = rgb.iter().max()? - rgb.iter().min()?;
    let [lightness, a, b] = oklab(rgb);
    let chroma = a.hypot(b);
    let scale = (0.15 / chroma).sqrt();
    (spread >= LEAST_SPREAD && chroma >= LEAST_CHROMA).then_some([
        lightness / 8.0,
        a * scale,
        b * scale,
    ])
}

fn oklab(rgb: [u8; 3]) -> Point {
    const TO_CONES: [Point; 3] = [
        [0.412_221, 0.536_333, 0.051_446],
        [0.211_903, 0.680_7, 0.107_397],
        [0.088_302, 0.281_719, 0.629_979],
    ];
    const TO_LAB: [Point; 3] = [
        [0.210_454, 0.793_618, -0.004_072],
        [1.977_998, -2.428_592, 0.450_594],
        [0.025_904, 0.782_772, -0.808_676],
    ];
    let times =
        |matrix: [Point; 3], [x, y, z]: Point| matrix.map(|[a, b, c]| a * x + b * y + c * z);
    let linear = rgb.map(|level| match f32::from(level) / 255.0 {
        dark if dark <= 0.04045 => dark / 12.92,
        level => ((level + 0.055) / 1.055).powf(2.4),
    });
    times(TO_LAB, times(TO_CONES, linear).map(f32::cbrt))
}

/// Weighted k-means. Each first centre is the point that costs most so far, so no seed is needed.
fn cluster(points: &[(Point, f32)]) -> Vec<Point> {
    let mut centres: Vec<Point> = Vec::new();
    while centres.len() < CLUSTERS.min(points.len()) {
        let cost = |&(point, weight): &(Point, f32)| {
            (weight * nearest(&centres, point).map_or(1.0, |(_, distance)| distance), point)
        };
        let costs: Vec<(f32, Point)> = points.par_iter().map(cost).collect();
        centres.extend(costs.iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|&(_, point)| point));
    }
    for _ in 0..ROUNDS {
        let assignments: Vec<_> =
            points.par_iter().map(|&(point, _)| nearest(&centres, point)).collect();
        let mut sums = vec![([0.0; 3], 0.0); centres.len()];
        for ((centre, _), &(point, weight)) in assignments.into_iter().flatten().zip(points) {
            (0..3).for_each(|axis| sums[centre].0[axis] += weight * point[axis]);
            sums[centre].1 += weight;
        }
        let filled = sums.into_iter().filter(|&(_, weight)| weight > 0.0);
        let moved = Vec::from_iter(filled.map(|(sum, weight)| sum.map(|sum: f32| sum / weight)));
        if std::mem::replace(&mut centres, moved) == centres {
            break;
        }
    }
    centres.sort_by(|a, b| a[2].atan2(a[1]).total_cmp(&b[2].atan2(b[1])));
    centres
}

/// The nearest centre, and the square of its distance.
fn nearest(centres: &[Point], [x, y, z]: Point) -> Option<(usize, f32)> {
    let mut best = (0, f32::INFINITY);
    for (at, [a, b, c]) in centres.iter().enumerate() {
        let distance = (a - x) * (a - x) + (b - y) * (b - y) + (c - z) * (c - z);
        if distance < best.1 {
            best = (at, distance);
        }
    }
    (!centres.is_empty()).then_some(best)
}
