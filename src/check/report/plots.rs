//! Plots as inline SVG. Their colours come from the page's style, so they follow its theme.

use super::figures::{Distribution, Figures};
use super::html::colour;
use super::tables::{BY_CATEGORY, DISTRIBUTIONS, human, percent};
use crate::check::page::escaped;

const MOST_BINS: usize = 40;
/// With more, the table is easier to read.
const MOST_CATEGORIES: usize = 60;

/// The lengths of one field, and its depths if it has any.
pub(super) fn distributions(figures: &Figures, field: usize) -> Vec<String> {
    let plots = DISTRIBUTIONS.into_iter().filter_map(|(name, part)| {
        let sets = figures.sets().enumerate();
        let series = sets.filter_map(|(nth, set)| Some((nth, part(&set.fields[field]).as_ref()?)));
        histogram(name, &series.collect::<Vec<_>>())
    });
    plots.collect()
}

/// An outline for each set, in per cent of its rows.
fn histogram(name: &str, series: &[(usize, &Distribution)]) -> Option<String> {
    let (left, right, top, bottom) = (44.0, 428.0, 12.0, 180.0);
    let greatest = series.iter().map(|(_, distribution)| distribution.max).max()?;
    let width = (greatest + 1).div_ceil(MOST_BINS);
    let bins = greatest / width + 1;
    let shares = Vec::from_iter(series.iter().map(|(_, it)| binned(it, width, bins)));
    let highest = shares.iter().flatten().fold(1.0, |highest, &share| share.max(highest));
    let step = round_step(highest.ceil() as usize, 5);
    let ceiling = (highest.ceil() as usize).next_multiple_of(step);
    let x = |value: f64| left + (right - left) * value / (bins * width) as f64;
    let y = |share: f64| bottom - (bottom - top) * share / ceiling as f64;

    let mut svg = String::new();
    for tick in (0..=ceiling).step_by(step) {
        let y = y(tick as f64);
        svg += &format!("<path class=\"grid\" d=\"M{left} {y:.1}H{right}\"/>");
        svg += &label(left - 6.0, y + 4.0, "end", &format!("{tick}%"));
    }
    for tick in (0..=greatest).step_by(round_step(greatest, 8)) {
        svg += &label(x(tick as f64 + 0.5), bottom + 16.0, "middle", &human(tick));
    }
    for ((nth, _), shares) in series.iter().zip(&shares) {
        let steps = shares
            .iter()
            .zip(1..)
            .map(|(&share, end)| format!("V{:.1}H{:.1}", y(share), x((end * width) as f64)));
        let (class, steps) = (colour(*nth), steps.collect::<String>());
        svg += &format!("<path class=\"outline {class}\" d=\"M{left} {bottom}{steps}V{bottom}\"/>");
    }
    let binning = if width > 1 { format!(", in steps of {}", human(width)) } else { String::new() };
    Some(figure(&format!("Rows by {name}{binning}"), "half", [440.0, 204.0], &svg))
}

fn binned(distribution: &Distribution, width: usize, bins: usize) -> Vec<f64> {
    let mut rows = vec![0; bins];
    distribution.counts.iter().for_each(|&(value, count)| rows[value / width] += count);
    let all: usize = rows.iter().sum();
    rows.into_iter().map(|rows| 100.0 * rows as f64 / all as f64).collect()
}

/// The least of 1, 2, 5, 10, 20… that spans `range` in `ticks` steps.
fn round_step(range: usize, ticks: usize) -> usize {
    let mut steps =
        (0..usize::MAX.ilog10()).flat_map(|power| [1, 2, 5].map(|it| it * 10usize.pow(power)));
    steps.find(|&step| step >= range.div_ceil(ticks)).unwrap_or(range)
}

/// For each category, a bar for each output, in a panel for each thing that is covered.
pub(super) fn categories(figures: &Figures) -> Vec<String> {
    const LONGEST_NAME: usize = 44;
    let (categories, outputs) = (&figures.train.categories, &figures.outputs);
    if categories.len() > MOST_CATEGORIES || outputs.is_empty() {
        return Vec::new();
    }
    let (left, panel, gap, top, bar) = (300.0, 170.0, 30.0, 40.0, 8.0);
    let row = bar * outputs.len() as f64 + 10.0;
    let bottom = top + row * categories.len() as f64;
    let panel_left = |nth: usize| left + (panel + gap) * nth as f64;
    let mut svg = String::new();
    for (nth, (name, _)) in BY_CATEGORY.into_iter().enumerate() {
        svg += &label(panel_left(nth) + panel / 2.0, 14.0, "middle", name);
        for (tick, anchor) in [(0.0, "start"), (50.0, "middle"), (100.0, "end")] {
            let x = panel_left(nth) + panel * tick / 100.0;
            svg += &label(x, top - 6.0, anchor, &format!("{tick}%"));
        }
    }
    for (at, category) in categories.iter().enumerate() {
        let y = top + row * at as f64;
        svg += &label(
            left - 10.0,
            y + row / 2.0 + 4.0,
            "end",
            &shortened(&category.name, LONGEST_NAME),
        );
        for (nth, (_, part)) in BY_CATEGORY.into_iter().enumerate() {
            for (place, set) in outputs.iter().enumerate() {
                let Some(share) = part(&set.categories[at].coverage) else { continue };
                let (Some(covered), Some(text)) = (share.percent, percent(share)) else { continue };
                let (x, y) = (panel_left(nth), y + 5.0 + bar * place as f64);
                let corner = format!("x=\"{x}\" y=\"{y}\" height=\"{}\"", bar - 1.0);
                svg += &format!(
                    "<g><title>{}: {}</title><rect class=\"track\" {corner} width=\"{panel}\"/>\
                    <rect class=\"{}\" {corner} width=\"{:.1}\"/></g>",
                    escaped(&set.name),
                    escaped(&text),
                    colour(place + 1),
                    panel * covered / 100.0
                );
            }
        }
    }
    let caption = "Share covered. A gap is a category with nothing unseen.";
    vec![figure(caption, "whole", [panel_left(BY_CATEGORY.len()) - gap + 4.0, bottom], &svg)]
}

/// Keeps both ends, since names often differ only in their last words.
fn shortened(name: &str, most: usize) -> String {
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= most {
        return name.to_owned();
    }
    letters[..most / 2].iter().chain(&['…']).chain(&letters[letters.len() - most / 2..]).collect()
}

fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>", escaped(text))
}

fn figure(caption: &str, class: &str, [width, height]: [f64; 2], svg: &str) -> String {
    format!(
        "<figure class=\"{class}\"><figcaption>{caption}</figcaption>\
        <svg role=\"img\" aria-label=\"{caption}\" viewBox=\"0 0 {width} {height}\">{svg}</svg></figure>\n"
    )
}
