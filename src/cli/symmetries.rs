//! `lexsym symmetries`.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::Exit;
use super::encoding::EncodingArgument;
use super::print::{note, print, to_json};
use super::spec_path::SpecPath;
use crate::Result;
use crate::data::files::{OutputFile, is_standard_stream, refuse_overwrite};
use crate::lexicon::{Count, Group, Hom, Lexicon};

/// Find a lexicon's group of symmetries: its exact order, structure, generators and orbits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexsym symmetries weekdays")]
pub(super) struct Arguments {
    /// A lexicon file, or the name of a bundled one
    #[arg(value_name = "L")]
    lexicon: SpecPath,

    /// Print everything, unabridged, as JSON
    #[arg(long)]
    json: bool,

    /// Write a picture for Graphviz, with a colour for each orbit; `-` prints it alone
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,

    /// Stop after this many steps, with what is known so far
    #[arg(long, value_name = "STEPS", default_value_t = Group::DEFAULT_BUDGET)]
    budget: u64,

    #[command(flatten)]
    encoding: EncodingArgument,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let dot = arguments.dot.as_deref();
    if dot.is_some() {
        refuse_overwrite(&Vec::from_iter(arguments.lexicon.files()), dot.as_slice())?;
    }
    let lexicon = arguments.encoding.read(&arguments.lexicon, Lexicon::parse)?;
    let group = Group::within(&lexicon, arguments.budget);
    if let Some(path) = dot {
        OutputFile::write_whole(Some(path), &group.to_dot(&lexicon))?;
    }
    if !dot.is_some_and(is_standard_stream) {
        let homomorphisms = group.count_homomorphisms(&lexicon, arguments.budget);
        let report = if arguments.json { as_json } else { Group::to_text };
        print(report(&group, &lexicon, homomorphisms.as_ref()))?;
    }
    if group.is_complete() {
        return Ok(Exit::Done);
    }
    note(
        "the budget ran out: these are some of the symmetries, and there may be more\n  help: raise --budget",
    );
    Ok(Exit::Unknown)
}

/// A map as an object from name to name.
struct Named<'a>(&'a Lexicon, &'a Hom);

impl Serialize for Named<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(
            self.1.moves().iter().map(|&(from, to)| (self.0.name(from), self.0.name(to))),
        )
    }
}

#[derive(Serialize)]
struct Report<'a> {
    complete: bool,
    order: Option<String>,
    order_log10: f64,
    orbit_count: usize,
    structure: String,
    homomorphisms: Option<String>,
    homomorphisms_log10: Option<f64>,
    fixed: Vec<&'a str>,
    orbits: Vec<Vec<&'a str>>,
    generators: Vec<Named<'a>>,
}

fn as_json(group: &Group, lexicon: &Lexicon, homomorphisms: Option<&Count>) -> String {
    let report = Report {
        complete: group.is_complete(),
        order: group.order().decimal(),
        order_log10: group.order().log10(),
        orbit_count: group.orbits().len(),
        structure: group.structure(),
        homomorphisms: homomorphisms.and_then(Count::decimal),
        homomorphisms_log10: homomorphisms.map(Count::log10),
        fixed: group.fixed().map(|symbol| lexicon.name(symbol)).collect(),
        orbits: group
            .orbits()
            .iter()
            .map(|orbit| orbit.iter().map(|&symbol| lexicon.name(symbol)).collect())
            .collect(),
        generators: group.generators().iter().map(|generator| Named(lexicon, generator)).collect(),
    };
    to_json(&report)
}
