//! The contact sheet: each word with the pixels that it claims, and originals beside their swaps.

use std::cmp::Reverse;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::html::escaped;
use super::samples::draw;
use crate::example::code_areas;
use crate::lexicon::{Reader, Words};
use crate::picture::{Extras, to_png};
use crate::wording::some_of;
use crate::{CodeGrid, Example, Examples, Lexicon, Picture, Result};

const SHOWN_WORDS: usize = 40;
const SIDE: usize = 240;
/// The pictures that are compared with a new one, to find its original.
const CANDIDATES: usize = 400;

/// Rows that have pictures.
pub(crate) struct Illustrated<'a> {
    pub(crate) name: &'a str,
    /// Without the pictures.
    pub(crate) texts: &'a Examples,
    /// Each column that numbers the rows, by name. A new row carries its parent's.
    pub(crate) ids: IndexMap<String, Vec<String>>,
    pub(crate) read: Box<dyn Fn(usize) -> Result<Picture> + Sync + 'a>,
}

pub(crate) struct ContactSheet<'a> {
    pub(crate) train: Illustrated<'a>,
    /// The codes of each training row.
    pub(crate) codes: Vec<&'a str>,
    pub(crate) lexicon: &'a Lexicon,
    pub(crate) encode: &'a dyn Fn(&Picture) -> Result<CodeGrid>,
}

impl ContactSheet<'_> {
    /// Sections of the page, with up to `shown` rows of each output.
    pub(crate) fn to_html(
        &self,
        outputs: &[Illustrated<'_>],
        shown: usize,
        seed: u64,
    ) -> Result<String> {
        let mut html = self.claims()?;
        let (reader, words) =
            (Reader::new(self.lexicon, self.train.texts, &[]), Words::of(self.lexicon));
        let frame = |texts: Example<'_>| reader.read(self.lexicon, &words, texts).frame(texts).0;
        let frames = Vec::from_iter(self.train.texts.iter().map(frame));
        for output in outputs.iter().filter(|_| shown > 0) {
            html += &format!("<section>\n<h2>Pictures of {}</h2>\n", escaped(output.name));
            html += "<p class=\"note\">Each new row is to the right of the training row that is most like it.</p>\n<div class=\"sheet\">\n";
            for row in draw(output.texts.len(), shown, seed) {
                let (wanted, new) = (frame(output.texts.at(row)), (output.read)(row)?);
                let alike = (0..frames.len()).filter(|&at| frames[at] == wanted);
                html += "<div class=\"pair\">";
                if let Some(parent) = self.original(output, row, &new, alike.collect())? {
                    html += &figure(&(self.train.read)(parent)?, &caption(&self.train, parent));
                }
                html += &(figure(&new, &caption(output, row)) + "</div>\n");
            }
            html += "</div>\n</section>\n";
        }
        Ok(html)
    }

    fn claims(&self) -> Result<String> {
        let mut html = String::from("<section>\n<h2>What each word claims</h2>\n");
        let claims = self.lexicon.claims();
        html += match claims.is_empty() {
            true => "<p class=\"note\">No word claims any part of the pictures.</p>\n",
            false => {
                "<p class=\"note\">A picture with much of the word's codes, and one with a middling amount. Beside each, all other pixels are faded.</p>\n"
            }
        };
        let pictures: IndexMap<&str, usize> = self.codes.iter().copied().zip(0..).collect();
        for (word, codes) in claims.iter().take(SHOWN_WORDS) {
            let listed = some_of(Vec::from_iter(codes.iter().map(u32::to_string)).iter(), 24);
            html += &format!(
                "<h3 dir=\"auto\">{} <span class=\"note\">codes {listed}</span></h3>\n<div class=\"sheet\">\n",
                escaped(word)
            );
            for row in telling_rows(&pictures, codes) {
                let picture = (self.train.read)(row)?;
                let only = claimed_pixels(&picture, &(self.encode)(&picture)?, codes);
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

    /// Of the rows that differ only in the lexicon's words, the one with the same ids and most of
    /// the same pixels.
    fn original(
        &self,
        output: &Illustrated<'_>,
        row: usize,
        new: &Picture,
        mut alike: Vec<usize>,
    ) -> Result<Option<usize>> {
        let shared_ids = |&parent: &usize| {
            let is_same = |(name, ids): &(&String, &Vec<String>)| {
                self.train.ids.get(*name).is_some_and(|own| own[parent] == ids[row])
            };
            output.ids.iter().filter(is_same).count()
        };
        let most = alike.iter().map(shared_ids).max();
        alike.retain(|parent| Some(shared_ids(parent)) == most);
        let mut by_picture: IndexMap<&str, usize> = IndexMap::new();
        alike
            .into_iter()
            .for_each(|parent| _ = by_picture.entry(self.codes[parent]).or_insert(parent));
        let read = &self.train.read;
        let distances = Vec::from_iter(by_picture.into_values().take(CANDIDATES));
        let distances: Vec<Result<_>> = distances
            .into_par_iter()
            .map(|parent| Ok((distance(&read(parent)?, new), parent)))
            .collect();
        Ok(distances
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .min()
            .map(|(_, parent)| parent))
    }
}

/// The rows of the picture with most of these codes, and of the median among those with some.
fn telling_rows(pictures: &IndexMap<&str, usize>, codes: &[u32]) -> Vec<usize> {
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

/// How many pixels differ visibly.
fn distance(a: &Picture, b: &Picture) -> usize {
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|at| a[at].abs_diff(b[at]) > 8);
    if a.size() == b.size() {
        a.pixels().iter().zip(b.pixels()).filter(differs).count()
    } else {
        usize::MAX
    }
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
