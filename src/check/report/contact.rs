//! The contact sheet: each word with the pixels that it claims, and originals beside their swaps.

use std::cmp::Reverse;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use indexmap::IndexMap;

use super::originals::{Gallery, Illustrated, Originals};
use super::samples::draw;
use crate::Result;
use crate::check::page::escaped;
use crate::data::picture::{Extras, to_png};
use crate::data::{CodeGrid, Picture, code_areas};
use crate::wording::some_of;

const SHOWN_WORDS: usize = 40;
const SHOWN_CODES: usize = 24;
const SIDE: usize = 240;

/// Gives a picture's codes.
pub(crate) type Encode<'a> = &'a dyn Fn(&Picture) -> Result<CodeGrid>;

/// Sections of the page, with up to `shown` rows of each output.
pub(super) fn sheet(
    originals: &Originals<'_>,
    encode: Encode<'_>,
    shown: usize,
    seed: u64,
) -> Result<String> {
    let Gallery { train, outputs, .. } = originals.gallery;
    let mut html = claims(originals.gallery, encode)?;
    for output in outputs.iter().filter(|_| shown > 0) {
        html += &format!("<section>\n<h2>Pictures of {}</h2>\n", escaped(output.name));
        html += "<p class=\"note\">Each new row is to the right of the training row that is most like it.</p>\n<div class=\"sheet\">\n";
        for row in draw(output.texts.len(), shown, seed) {
            html += "<div class=\"pair\">";
            if let Some(parent) = originals.of(output, row)? {
                html += &figure(&(train.read)(parent)?, &caption(train, parent));
            }
            html += &(figure(&(output.read)(row)?, &caption(output, row)) + "</div>\n");
        }
        html += "</div>\n</section>\n";
    }
    Ok(html)
}

fn claims(gallery: &Gallery<'_>, encode: Encode<'_>) -> Result<String> {
    let mut html = String::from("<section>\n<h2>What each word claims</h2>\n");
    let claims = gallery.lexicon.claims();
    html += match claims.is_empty() {
        true => "<p class=\"note\">No word claims any part of the pictures.</p>\n",
        false => {
            "<p class=\"note\">A picture with much of the word's codes, and one with a middling amount. Beside each, all other pixels are faded.</p>\n"
        }
    };
    let pictures: IndexMap<&str, usize> = gallery.codes.iter().copied().zip(0..).collect();
    for (word, codes) in claims.iter().take(SHOWN_WORDS) {
        html += &format!(
            "<h3 dir=\"auto\">{} <span class=\"note\">codes {}</span></h3>\n<div class=\"sheet\">\n",
            escaped(word),
            some_of(codes.iter(), SHOWN_CODES)
        );
        for row in typical_rows(&pictures, codes) {
            let picture = (gallery.train.read)(row)?;
            let only = claimed_pixels(&picture, &encode(&picture)?, codes);
            let (whole, part) =
                (figure(&picture, &format!("Row {}", row + 1)), figure(&only, word));
            html += &format!("<div class=\"pair\">{whole}{part}</div>\n");
        }
        html += "</div>\n";
    }
    if claims.len() > SHOWN_WORDS {
        html += &format!("<p class=\"note\">These are the first {SHOWN_WORDS} words.</p>\n");
    }
    Ok(html + "</section>\n")
}

/// The rows of the picture with most of these codes, and of the median among those with some.
fn typical_rows(pictures: &IndexMap<&str, usize>, codes: &[u32]) -> Vec<usize> {
    let area = |text: &str| {
        let own = code_areas(text)
            .into_iter()
            .filter(|(code, _)| code.parse().is_ok_and(|it| codes.contains(&it)));
        own.map(|(_, area)| area as usize).sum::<usize>()
    };
    let mut areas = Vec::from_iter(pictures.iter().map(|(text, &row)| (area(text), row)));
    areas.sort_by_key(|&(area, _)| Reverse(area));
    let count = areas.partition_point(|&(area, _)| 20 * area > areas[0].0);
    let mut rows =
        Vec::from_iter([0, count / 2].into_iter().filter(|&at| at < count).map(|at| areas[at].1));
    rows.dedup();
    rows
}

fn claimed_pixels(picture: &Picture, grid: &CodeGrid, codes: &[u32]) -> Picture {
    let size = picture.size();
    Picture::drawn(size, |x, y| match picture.pixels()[y * size.0 + x] {
        pixel if codes.contains(&grid.over(x, y, size)) => pixel,
        [_, green, _] => [215 + green / 8; 3],
    })
}

fn caption(set: &Illustrated<'_>, row: usize) -> String {
    let texts = Vec::from_iter(set.texts.at(row).texts()).join(" → ");
    format!("Row {}: {}", row + 1, String::from_iter(texts.chars().take(300)))
}

fn figure(picture: &Picture, caption: &str) -> String {
    // Writing to memory cannot fail.
    let png = to_png(&picture.shrunk(SIDE), &Extras::default()).unwrap_or_default();
    format!(
        "<figure><img alt=\"\" src=\"data:image/png;base64,{}\"><figcaption dir=\"auto\">{}</figcaption></figure>",
        STANDARD.encode(png),
        escaped(caption)
    )
}
