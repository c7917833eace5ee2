//! The tests that need no data sets. They are one program, so that they are linked once.

#[path = "../common/mod.rs"]
mod common;

mod align;
mod archer;
mod assertions;
mod augment;
mod auto;
mod baselines;
mod certificates;
mod codes;
mod conditions;
mod data_limits;
mod database;
mod diff;
mod docs;
mod encodings;
mod equations;
mod expectations;
#[cfg(feature = "z3")]
mod explain;
mod features;
mod formats;
mod fuzzed;
mod grammar;
mod grammar_induction;
mod held_out;
mod help;
mod induce;
mod kernel;
mod layers;
#[cfg(target_os = "linux")]
mod layout_limits;
mod lean;
mod lexicon_files;
mod long_rows;
#[cfg(feature = "z3")]
mod maps;
mod methods;
mod models;
mod near;
mod online;
mod picture_folders;
mod pictures;
mod probe;
mod records;
mod relation_files;
mod report;
#[cfg(unix)]
mod safety;
mod sampling;
mod saved_tables;
mod slots;
mod spec_limits;
mod spec_text;
mod stored_specs;
mod symmetries;
mod terms;
mod tool_calls;
mod trees;
mod untidy;
mod values;
mod verify;
#[cfg(not(feature = "z3"))]
mod without_z3;
mod words;
mod written_lexicons;
