//! A text inside a cell, through any number of JSON strings.

use std::borrow::Cow;
use std::ops::Range;

use crate::data::Edit;
use crate::data::tree::Quoting;
use crate::data::tree::json::{Json, Value};

/// The bytes of the outer text, and how they spell the inner one.
type Layer = (Range<usize>, Quoting);

#[derive(Debug, Clone)]
pub(in crate::data) struct Excerpt<'a> {
    pub(in crate::data) text: Cow<'a, str>,
    /// From the cell inwards.
    layers: Vec<Layer>,
}

impl<'a> Excerpt<'a> {
    pub(super) fn whole(cell: &'a str) -> Self {
        Self { text: cell.into(), layers: Vec::new() }
    }

    /// A value of the JSON that this text is: what a string holds, and anything else as it is written.
    pub(super) fn value(&self, json: &Json<'_>) -> Self {
        match &json.value {
            Value::Text(text, quote) => {
                self.inside(text, (json.bytes.clone(), Quoting::Escaped(*quote)))
            }
            _ => self.slice(json.bytes.clone()),
        }
    }

    /// These bytes, without the spaces around them.
    pub(super) fn slice(&self, bytes: Range<usize>) -> Self {
        let rest = self.text[bytes.clone()].trim_start();
        let (start, text) = (bytes.end - rest.len(), rest.trim_end());
        self.inside(text, (start..start + text.len(), Quoting::Plain))
    }

    pub(super) fn trimmed(self) -> Self {
        if self.text.trim() == self.text { self } else { self.slice(0..self.text.len()) }
    }

    fn inside(&self, text: &str, layer: Layer) -> Self {
        let layers = self.layers.iter().cloned().chain([layer]).collect();
        Self { text: text.to_owned().into(), layers }
    }

    /// The edit of the cell that puts `new` at these bytes of the excerpt.
    pub(in crate::data) fn edit(
        &self,
        cell: &str,
        bytes: Range<usize>,
        new: &str,
    ) -> Option<Edit<'static>> {
        let mut outwards = self.layers.iter().rev();
        let new = outwards.try_fold(Cow::from(new), |new, (_, quoting)| quoting.write(new))?;
        Some(Edit::new(locate(cell, &self.layers, bytes), new.into_owned()))
    }
}

fn locate(outer: &str, layers: &[Layer], bytes: Range<usize>) -> Range<usize> {
    let Some(((own, quoting), deeper)) = layers.split_first() else { return bytes };
    let written = &outer[own.clone()];
    let inner = locate(&quoting.read(written), deeper, bytes);
    own.start + quoting.locate(written, inner.start)..own.start + quoting.locate(written, inner.end)
}
