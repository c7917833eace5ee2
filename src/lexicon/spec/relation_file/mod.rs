//! The files in which relations are published. `docs/reference/relation-files.md` describes them.
//!
//! Start at [`read`]. A graph is in `dimacs`. The others are cut into `rows`, whose first few show
//! whether they are a `feature_table`, `unimorph`, `triples`, or training data that was given by
//! mistake. `near_duplicates` notes names that differ only in such things as case.
//!
//! The format is chosen once, so a later row that does not fit it is an error.

pub(super) mod dimacs;
mod feature_table;
mod near_duplicates;
mod rows;
mod triples;
mod unimorph;

use super::Source;
use super::node::Checked;
use crate::InputError;
use crate::lexicon::Builder;
use rows::Rows;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Format {
    Triples,
    Features,
    UniMorph,
    Dimacs,
}

impl Format {
    pub(super) const ALL: [Self; 4] = [Self::Triples, Self::Features, Self::UniMorph, Self::Dimacs];
    pub(super) const NAMES: [&str; 4] = ["triples", "features", "unimorph", "dimacs"];
}

/// Reads a file in the format that is given, or else in the one that its content shows.
pub(super) fn read(source: Source<'_>, given: Option<Format>) -> Checked<Builder> {
    let builder = match given {
        Some(Format::Dimacs) => dimacs::read(source),
        Some(Format::Features) => feature_table::read(Rows::of(source)?),
        Some(Format::UniMorph) => unimorph::read(Rows::of(source)?),
        Some(Format::Triples) => triples::read(Rows::of(source)?, triples::USUAL),
        None if dimacs::is_graph(source) => dimacs::read(source),
        None => match Rows::of(source)? {
            rows if feature_table::is_table(&rows) => feature_table::read(rows),
            rows if unimorph::is_paradigms(&rows) => unimorph::read(rows),
            rows => triples::recognise(&rows).and_then(|order| triples::read(rows, order)),
        },
    };
    Ok(builder?.stated_in(source.name, source.text))
}

/// For a file that is in none of the formats, which most often is training data.
fn not_a_lexicon(fault: InputError) -> InputError {
    let help = "a lexicon is wanted here: a spec, JSON, triples (head, relation and tail, between \
        tabs or commas), a table of features, UniMorph or DIMACS. `lexsym induce DATA -o FILE` \
        learns one from data";
    fault.with_help(help.to_owned())
}
