//! Reading data files into examples, and writing new rows in the same layout.
//!
//! Start at `dataset`. Its `reader` goes from bytes (`input`, `encoding`) through a format (`detect`)
//! to a `table` with a `grid` of spans (`lines`, `csv`, `json`, `frame`). CoNLL and Rasa's YAML first
//! become records of JSON (`document`). The `header` and the `columns` then say where the examples are.
//! The `writer` puts new texts into the parent's own record (`splice`), or builds a record of another
//! format (`convert`). A table that a program holds in memory comes and goes as `records`, under its
//! `keys`, and a model remembers its file as a `layout`. An `album` reads the pictures that rows name,
//! and `links`, `values`, `pos_tags` and `held_out` read the files that go with the data.
//!
//! A row in the input's format is its parent's bytes, but for the cells that changed. An `output`
//! appears whole or not at all.

mod album;
mod categories;
mod changes;
mod columns;
mod conll;
mod content;
mod convert;
mod csv;
mod dataset;
mod derived;
mod detect;
mod document;
mod encoding;
mod escape;
mod folder_name;
mod format;
mod frame;
mod grid;
mod header;
mod held_out;
mod input;
mod json;
mod keys;
mod layout;
mod limits;
mod lines;
mod links;
mod log;
mod memory;
mod names;
mod non_finite;
mod objects;
mod output;
mod overwrite;
mod padding;
mod parallel;
mod picture_column;
mod picture_folder;
mod pos_tags;
mod quoting;
mod rasa;
mod reader;
mod records;
mod row_names;
mod splice;
mod table;
mod values;
mod write_options;
mod writer;
mod yaml;

pub use album::Album;
pub use dataset::{Dataset, ReadOptions, ScopeChoice};
pub use encoding::Encoding;
pub use format::Format;
pub(crate) use format::{is_named_json, is_standard_stream};
pub(crate) use input::{input_name, read_text};
pub(crate) use keys::Keys;
pub(crate) use layout::Layout;
pub(crate) use memory::Size;
pub(crate) use names::folded;
pub(super) use names::{is_alignment, is_id};
pub(crate) use output::{OutputFile, discard_unfinished};
pub(crate) use overwrite::refuse_overwrite;
pub(crate) use picture_folder::PictureFolder;
pub(crate) use pos_tags::read_tags;
pub use values::Values;
pub(crate) use values::{NamedValue, PlaceNames, shown};
pub use write_options::WriteOptions;
pub use writer::Writer;
