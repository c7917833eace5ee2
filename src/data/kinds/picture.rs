//! A row's picture, which a lexicon reads as codes, and the columns that describe it.

use super::{Fate, Kind, Survey};
use crate::data::{CodeMap, code_areas};

/// The map that makes the picture with the `new` codes of that with the `old` ones.
pub(in crate::data) fn code_map(old: &str, new: &str) -> CodeMap {
    let pairs =
        code_areas(old).into_iter().zip(code_areas(new)).filter(|(old, new)| old.0 != new.0);
    pairs.filter_map(|(old, new)| old.0.parse().ok().zip(new.0.parse().ok())).collect()
}

/// A scene graph or a program. It may name colours that moved in the picture and are in no text.
#[derive(Debug)]
struct Description;

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let describes = survey.examples.codes_position().is_some()
        && survey.cells(column).any(|(_, cell)| cell.text.contains([' ', '{', '[']));
    describes.then(|| Box::new(Description) as _)
}

impl Kind for Description {
    fn fate(&self) -> Fate {
        Fate::Emptied
    }
}
