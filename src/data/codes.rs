//! The fields that stand for a picture.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Split, TokenKind, tokens};
use crate::data::Examples;
use crate::{Error, Result};

/// The field that holds the path of a picture.
pub(crate) const IMAGE: &str = "image";
/// The field that holds a picture's codes.
pub(crate) const CODES: &str = "codes";

/// Starts codes that are listed once each, with their areas.
const TALLY: &str = "@picture";
/// Starts a code that the quantiser cannot change. No word claims it, and no map holds it.
pub(crate) const FIXED: &str = "fixed";

/// Stands for the codes of the nth picture, which may be millions: `@picture7 fixed0 x950 3 x74`.
pub(crate) fn tally_text(picture: usize, areas: BTreeMap<u32, usize>, fixed: &[u32]) -> String {
    let mut text = format!("{TALLY}{picture}");
    for (code, area) in areas {
        let mark = if fixed.contains(&code) { FIXED } else { "" };
        let _ = write!(text, " {mark}{code} x{area}");
    }
    text
}

/// The codes of a text, each with an area. One code may come several times.
pub(crate) fn code_areas(text: &str) -> Vec<(&str, f32)> {
    if !text.starts_with(TALLY) {
        let codes = tokens(text, Split::Words).filter(|token| token.kind == TokenKind::Word);
        return codes.map(|token| (token.text, 1.0)).collect();
    }
    let parts: Vec<&str> = text.split(' ').skip(1).collect();
    let pairs = parts.as_chunks().0.iter();
    pairs.filter_map(|&[code, area]| Some((code, area.strip_prefix('x')?.parse().ok()?))).collect()
}

impl Examples {
    /// The position of the first text in this field.
    pub(crate) fn position_of(&self, field: &str) -> Option<usize> {
        self.fields().iter().position(|name| name == field)
    }

    /// The position of a picture's codes. As the first of two fields they are a source like any other.
    pub(crate) fn codes_position(&self) -> Option<usize> {
        self.position_of(CODES).filter(|&at| at > 0 || self.fields().len() > 2)
    }

    /// The examples without the texts of this field.
    pub(crate) fn without(&self, field: &str) -> Self {
        let mut rest = Self::new(self.fields().iter().filter(|name| *name != field));
        let texts = self.iter().flat_map(|example| example.texts().zip(self.fields()));
        texts.filter(|(_, name)| *name != field).for_each(|(text, _)| rest.push_text(text));
        rest.with_cells_of(self)
    }

    /// Fails if the examples name pictures, of which `job` would see only the paths.
    pub(crate) fn refuse_pictures(&self, job: &str) -> Result<()> {
        self.position_of(IMAGE).map_or(Ok(()), |_| {
            Err(Error::Usage(format!(
                "these rows have pictures, which {job} cannot see\n  help: the commands `lexsym augment`, `lexsym induce` and `lexsym report` read pictures; anything else needs their codes, in a field `codes`"
            )))
        })
    }
}
