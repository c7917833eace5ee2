//! Links between the positions of tokens, and their conversion to links between bytes.

use std::ops::Range;

use super::locate;
use crate::data::kinds::links as cells;
use crate::data::{Links, SOURCE, SpanLinks, TARGET, word_spans};
use crate::wording::counted;

pub(super) const SIDES: [&str; 2] = [SOURCE, TARGET];

/// Links with the tokens that they count.
pub(super) struct Tokenised<'a> {
    pub(super) tokens: [Vec<&'a str>; 2],
    pub(super) links: Links,
}

impl Tokenised<'_> {
    pub(super) fn reversed(self) -> Self {
        let [sources, targets] = self.tokens;
        Self {
            tokens: [targets, sources],
            links: self.links.iter().map(|&(i, j)| (j, i)).collect(),
        }
    }

    /// The bytes of the tokens in the texts, or what the text does instead of having them.
    pub(super) fn locate(&self, texts: [&str; 2]) -> Result<[Vec<Range<usize>>; 2], String> {
        let side = |side: usize| {
            locate::in_order(&self.tokens[side], texts[side], self.tokens[1 - side].len())
                .map_err(|cause| format!("its {} {cause}", SIDES[side]))
        };
        Ok([side(0)?, side(1)?])
    }
}

/// `0-0 2-1`. A possible link, `2?1` or `2p1`, counts as a link.
pub(super) fn pharaoh(text: &str) -> Result<Links, String> {
    let link = |(word, link): (&str, Option<cells::Link>)| {
        let start: String = word.chars().take(40).collect();
        link.map(|link| (link.source, link.target))
            .ok_or_else(|| format!("`{start}` is not a link such as `2-1`"))
    };
    text.split_whitespace().zip(cells::parse(text)).map(link).collect()
}

/// `(0, 0), (2, 1)` or `[[0, 0], [2, 1]]`.
pub(super) fn number_pairs(text: &str) -> Result<Links, String> {
    let pairs = text
        .split(['(', ')', '[', ']', '"', '\''])
        .filter(|pair| pair.contains(|c: char| c != ',' && !c.is_whitespace()));
    let link = |pair: &str| {
        let (i, j) = pair.split_once([',', '-'])?;
        Some((i.trim().parse().ok()?, j.trim().parse().ok()?))
    };
    pairs
        .map(|pair| link(pair).ok_or_else(|| format!("`{pair}` is not a pair of positions")))
        .collect()
}

pub(super) fn between_words(links: &Links, texts: [&str; 2]) -> Result<SpanLinks, String> {
    between(links, &texts.map(word_spans))
}

pub(super) fn between(links: &Links, tokens: &[Vec<Range<usize>>; 2]) -> Result<SpanLinks, String> {
    let spans = |&(i, j): &(usize, usize)| {
        let span = |side: usize, at: usize| {
            tokens[side].get(at).cloned().ok_or_else(|| {
                let size = counted(tokens[side].len(), "token");
                format!(
                    "the link {i}-{j} is out of range: the {} has {size}, counted from 0",
                    SIDES[side]
                )
            })
        };
        Ok((span(0, i)?, span(1, j)?))
    };
    links.iter().map(spans).collect()
}
