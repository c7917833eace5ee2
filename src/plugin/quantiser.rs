//! A program as a quantiser.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::Program;
use crate::Result;
use crate::data::{CodeGrid, CodeMap, Picture, Quantiser};

/// A reply about this many pixels fits in a line.
const REQUEST_PIXELS: usize = 12 << 20;

#[derive(Serialize, Deserialize)]
struct Sent {
    width: usize,
    height: usize,
    /// In base64.
    rgb: String,
}

#[derive(Serialize)]
struct Request {
    pictures: Vec<Sent>,
    /// As pairs, since JSON's keys cannot be numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    maps: Option<Vec<Vec<(u32, u32)>>>,
}

impl Request {
    fn of<'a>(pictures: impl IntoIterator<Item = &'a Picture>) -> Self {
        let sent = |picture: &Picture| {
            let (width, height) = picture.size();
            Sent { width, height, rgb: STANDARD.encode(picture.rgb()) }
        };
        Self { pictures: pictures.into_iter().map(sent).collect(), maps: None }
    }
}

/// How many of these pictures go in one request.
fn batch_size<'a>(pictures: impl IntoIterator<Item = &'a Picture>) -> usize {
    let largest = pictures.into_iter().map(|picture| picture.pixels().len()).max();
    (REQUEST_PIXELS / largest.unwrap_or(1)).max(1)
}

impl Quantiser for Program {
    fn fit(&mut self, sample: &[Picture]) -> Result<()> {
        self.ask::<IgnoredAny>("fit-quantiser", Request::of(sample)).map(drop)
    }

    fn encode(&self, pictures: &[Picture]) -> Result<Vec<CodeGrid>> {
        #[derive(Deserialize)]
        struct Reply {
            codes: Vec<Vec<Vec<u32>>>,
        }
        let grid = |rows: Vec<Vec<u32>>| {
            let width = rows.first().map_or(0, Vec::len);
            let is_even = rows.iter().all(|row| row.len() == width);
            let grid = CodeGrid::new(width, rows.concat()).ok().filter(|_| is_even);
            grid.ok_or_else(|| {
                self.fault("gave a grid of codes that is empty, or has rows of unequal length")
            })
        };
        let mut codes = Vec::new();
        for some in pictures.chunks(batch_size(pictures)) {
            codes.extend(self.ask::<Reply>("encode", Request::of(some))?.codes);
        }
        codes.into_iter().map(grid).collect()
    }

    fn apply(&self, pictures: &[&Picture], maps: &[&CodeMap]) -> Result<Vec<Picture>> {
        #[derive(Deserialize)]
        struct Reply {
            pictures: Vec<Sent>,
        }
        let (count, mut made) = (batch_size(pictures.iter().copied()), Vec::new());
        for (some, maps) in pictures.chunks(count).zip(maps.chunks(count)) {
            let pairs = maps.iter().map(|map| map.iter().map(|(&from, &to)| (from, to)).collect());
            let request =
                Request { maps: Some(pairs.collect()), ..Request::of(some.iter().copied()) };
            made.extend(self.ask::<Reply>("apply", request)?.pictures);
        }
        let received = |Sent { width, height, rgb }| {
            let rgb = STANDARD
                .decode(rgb)
                .map_err(|error| self.fault(format!("gave pixels that are not base64: {error}")))?;
            Picture::new(width, height, rgb)
                .map_err(|error| self.fault(format!("gave a wrong picture: {error}")))
        };
        made.into_iter().map(received).collect()
    }
}
