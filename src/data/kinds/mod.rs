//! The kinds of column, and what becomes of each when a row's texts are edited.
//!
//! Start at `schema`, which gives each column a kind and makes a new row from its parent and some edits.
//! A kind is one file, listed in [`KINDS`]. Its `find` recognises a column by what it holds in a `survey`
//! of the rows, and its [`Kind`] fills that column in the `draft` of a new row. The other files are
//! shared: `tokenisation` cuts a text into a column's tokens, `chunks` reads tags, `mentions` finds a row's words
//! in another text, and `thresholds` says how much evidence is enough. `annotation` gives a sentence's
//! slots, and `layers` lists its annotation for the invariants.
//!
//! A cell is copied only if its kind shows that what moved has no bearing on it, or if the user asks.
//! A column that no kind takes is emptied.

mod annotation;
mod attributes;
mod category;
mod chunks;
mod class;
mod constant;
mod conversation;
mod declaration;
mod draft;
mod facts;
mod form;
mod glosses;
mod id;
mod labels;
mod layers;
mod length;
pub(super) mod links;
mod list;
mod marks;
mod mentions;
pub(super) mod picture;
mod replies;
mod schema;
pub(super) mod scope;
mod spans;
mod survey;
mod tags;
mod text;
mod thresholds;
mod token_attribute;
mod token_objects;
mod token_runs;
mod tokenisation;
mod tokens;

use std::fmt;

use super::Example;
pub(crate) use annotation::{Annotation, Slot};
pub(crate) use chunks::{chunks_of, is_chunk_tag, prefixed};
pub(crate) use draft::Anchor;
use draft::Draft;
pub(crate) use id::Ids;
pub(crate) use layers::{Layers, Position};
pub(crate) use marks::Marks;
pub(crate) use mentions::holds;
pub(crate) use schema::Schema;
pub(crate) use spans::{Leaf, Leaves, Offsets, Path, Side, Unit, is_words};
use survey::Survey;
pub(crate) use survey::{Mention, RowMentions};
pub(crate) use token_runs::slots_of_runs;
pub(crate) use tokenisation::Tokenisation;

/// What becomes of a column in a new row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    /// It is derived from a text, or mentions what moved.
    Follows,
    /// Nothing that moved bears on it.
    Kept,
    /// It is an id.
    Renewed,
    /// It may depend on what moved, and cannot be worked out.
    Emptied,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Follows => "follows",
            Self::Kept => "kept",
            Self::Renewed => "renewed",
            Self::Emptied => "emptied",
        })
    }
}

/// Why a row cannot be made, in a few words that all such rows share.
pub(crate) type Refusal = &'static str;

/// When a kind fills its columns. One that is derived from another column comes after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// It needs only the edits to the row's own texts.
    First,
    /// It may hold a text too, as a span's value does.
    Second,
    Last,
}

trait Kind: fmt::Debug + Send + Sync {
    /// Its columns, if there are more than the one that it was found in.
    fn other_columns(&self) -> Vec<usize> {
        Vec::new()
    }

    /// The fate of its columns when words are replaced.
    fn fate(&self) -> Fate;

    /// Whether its columns are of use in a row that is built anew. Otherwise they are emptied there.
    fn survives_rebuilding(&self) -> bool {
        false
    }

    /// Whether any value is as right as any other, whatever the row says.
    fn is_split(&self) -> bool {
        false
    }

    /// Whether it marks parts of the text at this position.
    fn points_into(&self, _position: usize) -> bool {
        false
    }

    /// Whether it marks slots of the source.
    fn has_slots(&self) -> bool {
        false
    }

    /// Whether each of those has a label beside it, and not only a key above it.
    fn has_labels(&self) -> bool {
        true
    }

    /// The row's slots. It gives `None` if they cannot be told, and an error if one is past the end.
    fn slots(&self, _row: Example<'_>) -> Result<Option<Vec<Slot>>, String> {
        Ok(None)
    }

    fn stage(&self) -> Stage {
        Stage::Last
    }

    /// Whether its columns agree with the rest of this row, as far as that can be told.
    fn fits(&self, _row: Example<'_>) -> bool {
        true
    }

    /// Changes or empties its cells. Those that it leaves are kept.
    fn follow(&self, _draft: &mut Draft<'_>) -> Result<(), Refusal> {
        Ok(())
    }
}

type Find = fn(&Survey<'_>, usize) -> Option<Box<dyn Kind>>;

/// A column gets the first kind that recognises it, so the kinds with the strictest tests come first.
const KINDS: [Find; 18] = [
    conversation::find,
    declaration::find_tools,
    links::find,
    tokens::find,
    token_objects::find,
    tags::find_positions,
    token_runs::find,
    spans::find,
    tags::find,
    marks::find,
    class::find,
    id::find,
    constant::find,
    length::find,
    picture::find,
    declaration::find,
    text::find,
    category::find,
];

/// Whether a column of this name, beside these sources, only marks up their text.
pub(super) fn is_annotation(examples: &super::Examples, column: usize) -> bool {
    let survey = Survey::without_lexicon(examples, false);
    let finds = [tokens::find, token_objects::find, token_runs::find, spans::find];
    finds.iter().any(|find| find(&survey, column).is_some())
        || tags::marks_chunks(&survey, Anchor::Cell(column))
}
