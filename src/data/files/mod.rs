//! Data files.
//!
//! The `reader` goes from bytes (`input`, `encoding`) through a format (`detect`) to a `table` with a `grid` of spans
//! (`lines`, `csv`, `json`, `frame`), whose `header` and `columns` say where a `dataset`'s examples are.
//! The `writer` puts new texts into the parent's own record (`splice`) or builds a record of
//! another format (`convert`), and sends it to an `output` that appears whole or not at all.
//! A table that a program holds in memory comes and goes as `records`, under its `keys`.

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
mod quoting;
mod rasa;
mod reader;
mod records;
mod row_names;
mod splice;
mod table;
mod tags;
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
pub(crate) use tags::read_tags;
pub use values::Values;
pub(crate) use values::{NamedValue, PlaceNames, shown};
pub use write_options::WriteOptions;
pub use writer::Writer;
