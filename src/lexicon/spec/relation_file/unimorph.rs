//! UniMorph's paradigms: `hestur  hesta  N;GEN;PL`.

use super::near_duplicates;
use super::rows::{Row, Rows};
use crate::data::files::folded;
use crate::lexicon::Builder;
use crate::lexicon::spec::node::Checked;

/// The schema's parts of speech, one of which is in every bundle of features.
const PARTS_OF_SPEECH: &str = "N PROPN ADJ PRO CLF ART DET V ADV AUX ADP COMP CONJ NUM PART INTJ";

pub(super) fn is_paradigms(rows: &Rows<'_>) -> bool {
    let body = &rows.sample[usize::from(has_header(rows))..];
    let is_inflection = |row: &&Row<'_>| {
        row.cells.len() <= 4
            && row.cells.get(2).is_some_and(|it| it.contains(';') && has_part_of_speech(it))
    };
    2 * body.iter().filter(is_inflection).count() > body.len()
}

/// Each bundle of features is a relation between lemmas and their forms.
pub(super) fn read(rows: Rows<'_>) -> Checked<Builder> {
    let (file, has_header) = (rows.file(), has_header(&rows));
    let mut builder = rows.builder(has_header)?;
    let first = &rows.sample[0];
    if !has_header && first.cells.get(2).is_some_and(|it| !has_part_of_speech(it)) {
        builder.notes.push(first.note("read as a fact; a header would start with `lemma`"));
    }
    for row in rows.body(has_header) {
        let row = row?;
        // A fourth column cuts the form into morphemes, and states no other fact.
        row.refuse_wider(4)?;
        let pair = [row.require(0, "lemma")?, row.require(1, "form")?].map(|it| builder.intern(it));
        let bundle = row.require(2, "features")?;
        if !is_bundle(bundle) {
            return Err(row.fault(format!("`{bundle}` is no bundle of features, such as `N;PL`")));
        }
        builder.relate(bundle, 2, &pair, &[row.start()]);
    }
    near_duplicates::note(&mut builder, file);
    Ok(builder)
}

fn has_header(rows: &Rows<'_>) -> bool {
    let cells = &rows.sample[0].cells;
    folded(&cells[0]) == "lemma" && !cells.get(2).is_some_and(|cell| has_part_of_speech(cell))
}

fn is_bundle(text: &str) -> bool {
    text.contains(';') || has_part_of_speech(text) || !text.contains(char::is_lowercase)
}

fn has_part_of_speech(bundle: &str) -> bool {
    let is_one = |tag: &str| PARTS_OF_SPEECH.split(' ').any(|it| it.eq_ignore_ascii_case(tag));
    bundle.split([';', '.', '|']).any(is_one)
}
