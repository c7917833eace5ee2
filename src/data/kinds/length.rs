//! The length of a text, in characters or in words.

use rustc_hash::FxHashSet;

use super::{Anchor, Draft, Fate, Kind, Refusal, Survey};
use crate::data::Example;

#[derive(Debug)]
struct Length {
    column: usize,
    anchor: Anchor,
    measure: fn(&str) -> usize,
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    // Fewer different lengths could agree with some other number by chance.
    const LEAST: usize = 3;
    let numbers = survey.some_cells(column).map(|(_, cell)| cell.text.parse::<usize>().ok());
    (numbers.collect::<Option<FxHashSet<_>>>()?.len() >= LEAST).then_some(())?;
    let measures: [fn(&str) -> usize; 2] =
        [|text| text.chars().count(), |text| text.split_whitespace().count()];
    let anchors = survey.anchors(column).into_iter();
    let mut lengths =
        anchors.flat_map(|anchor| measures.map(|measure| Length { column, anchor, measure }));
    let length = lengths.find(|it| survey.cells(column).all(|(row, _)| it.fits(row.example)))?;
    Some(Box::new(length))
}

impl Kind for Length {
    fn fate(&self) -> Fate {
        Fate::Follows
    }

    fn fits(&self, row: Example<'_>) -> bool {
        let cell = row.cell(self.column).filter(|cell| !cell.is_blank());
        cell.is_none_or(|cell| cell.text.parse() == Ok((self.measure)(self.anchor.text(row))))
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        match draft.cell(self.column).and(draft.new_text(self.anchor)) {
            Some(text) => draft.replace(self.column, (self.measure)(&text).to_string()),
            None => draft.set(self.column, None),
        }
        Ok(())
    }
}
