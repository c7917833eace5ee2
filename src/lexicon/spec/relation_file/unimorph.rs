//! UniMorph's paradigms: `hestur  hesta  N;GEN;PL`.

use super::rows::{Row, Rows};
use crate::data::files::folded;
use crate::lexicon::Builder;
use crate::lexicon::spec::node::Checked;

/// The schema's parts of speech, one of which is in every bundle of features.
const PARTS_OF_SPEECH: &str = "N PROPN ADJ PRO CLF ART DET V ADV AUX ADP COMP CONJ NUM PART INTJ";

pub(super) fn is_paradigms(rows: &Rows<'_>) -> bool {
    let body = &rows.sample[usize::from(has_header(rows))..];
    let is_inflection = |row: &&Row<'_>| {
        let has_part_of_speech = |bundle: &str| {
            let is_one =
                |tag: &str| PARTS_OF_SPEECH.split(' ').any(|it| it.eq_ignore_ascii_case(tag));
            bundle.contains(';') && bundle.split([';', '.', '|']).any(is_one)
        };
        row.cells.len() <= 4 && row.cells.get(2).is_some_and(|bundle| has_part_of_speech(bundle))
    };
    2 * body.iter().filter(is_inflection).count() > body.len()
}

/// Each bundle of features is a relation between lemmas and their forms.
pub(super) fn read(rows: Rows<'_>) -> Checked<Builder> {
    let has_header = has_header(&rows);
    let mut builder = rows.start(has_header)?;
    for row in rows.body(has_header) {
        let row = row?;
        // A fourth column cuts the form into morphemes, and states no other fact.
        row.refuse_wider(4)?;
        let pair = [row.require(0, "lemma")?, row.require(1, "form")?].map(|it| builder.intern(it));
        builder.relate(row.require(2, "features")?, 2, &pair, &[row.start()]);
    }
    Ok(builder)
}

fn has_header(rows: &Rows<'_>) -> bool {
    let cells = &rows.sample[0].cells;
    let is_bundle =
        |cell: &str| cell.contains([';', '.']) || PARTS_OF_SPEECH.split(' ').any(|it| it == cell);
    folded(&cells[0]) == "lemma" && !cells.get(2).is_some_and(|cell| is_bundle(cell))
}
