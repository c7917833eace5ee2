//! `lexsym symmetries`.

use std::io::Write;
use std::path::PathBuf;

use indicatif::HumanCount;
use serde::{Serialize, Serializer};

use super::Exit;
use super::encoding::EncodingArgument;
use super::print::{note, print, print_with};
use super::spec_path::SpecPath;
use crate::check::certificate::{Inputs, Role, write_group};
use crate::data::files::{OutputFile, is_standard_stream, refuse_overwrite};
use crate::lexicon::{BrokenFact, Count, Group, Hom, Lexicon, NearOptions, NearSwap, NearSwaps};
use crate::{Error, Result};

/// Find a lexicon's group of symmetries: its exact order, structure, generators and orbits
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym symmetries weekdays\n  lexsym symmetries scan --near 2 --html scan.html"
)]
pub(super) struct Arguments {
    /// A spec, JSON, triples, a table of features, UniMorph, a DIMACS graph, or the name of a bundled spec
    #[arg(value_name = "L")]
    lexicon: SpecPath,

    /// Print everything, unabridged, as JSON
    #[arg(long)]
    json: bool,

    /// List the swaps of two symbols that break from 1 to K facts, with those facts
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..))]
    near: Option<u16>,

    /// List at most N of those swaps; all are counted [default: 20, or with --json 100000]
    #[arg(long, value_name = "N", requires = "near", value_parser = clap::value_parser!(u32).range(..=100_000_000))]
    show: Option<u32>,

    /// Write a page that draws the orbits, the relations and the near misses; `-` prints it alone
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write a picture for Graphviz, with a colour for each orbit; `-` prints it alone
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,

    /// Write generators and a base that bear out the order, for `check-certificate`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,

    /// Stop after this many steps, with what is known so far
    #[arg(long, value_name = "STEPS", default_value_t = Group::DEFAULT_BUDGET)]
    budget: u64,

    #[command(flatten)]
    encoding: EncodingArgument,
}

/// The swaps that are listed as text, and drawn, unless `--show` says otherwise.
const SHOWN_SWAPS: usize = 20;
/// The page looks for near misses even without `--near`.
const BROKEN_ON_PAGE: usize = 2;

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { dot, html, budget, .. } = arguments;
    let is_printed = arguments.check_files()?;
    let lexicon = &arguments.encoding.read(&arguments.lexicon, Lexicon::parse)?;
    let group = Group::within(lexicon, *budget);
    group.confirm()?;
    if let Some(path) = &arguments.certificate {
        let mut inputs = Inputs::default();
        inputs.add_spec(Role::Lexicon, &arguments.lexicon, arguments.encoding.get())?;
        note(match write_group(path, inputs, lexicon, &group)? {
            true => "the certificate shows that the order is exact",
            false => {
                "the certificate bears out the order from below only: refinement does not show that there are no more symmetries"
            }
        });
    }
    let near = arguments.near_options().map(|options| lexicon.near_swaps(&options));
    if let Some(path) = dot {
        OutputFile::write_whole(Some(path), &group.to_dot(lexicon))?;
    }
    if let Some((path, near)) = html.as_ref().zip(near.as_ref()) {
        OutputFile::write_whole(Some(path), &group.to_html(lexicon, near))?;
    }
    let near = near.as_ref().filter(|_| arguments.near.is_some());
    if is_printed {
        let homomorphisms = group.count_homomorphisms(lexicon, *budget);
        if arguments.json {
            print_json(&Report::of(&group, lexicon, homomorphisms.as_ref(), near))?;
        } else {
            print(group.to_text(lexicon, homomorphisms.as_ref()))?;
            near.map_or(Ok(()), |near| print(near.to_text(lexicon)))?;
        }
        if let Some(near) = near.filter(|near| near.count() > near.listed.len() as u64) {
            let (listed, all) = (HumanCount(near.listed.len() as u64), HumanCount(near.count()));
            note(format_args!(
                "note: {listed} of {all} near swaps are listed; --show N lists more"
            ));
        }
    }
    let unfinished = match (group.is_complete(), near.is_none_or(|near| near.is_complete)) {
        (true, true) => return Ok(Exit::Done),
        (true, false) => "near swaps",
        (false, _) => "symmetries",
    };
    note(format_args!(
        "the budget ran out: these are some of the {unfinished}, and there may be more\n  help: raise --budget"
    ));
    Ok(Exit::Unknown)
}

impl Arguments {
    /// Whether standard output is left for the report.
    fn check_files(&self) -> Result<bool> {
        let outputs = Vec::from_iter(
            self.dot.iter().chain(&self.html).chain(&self.certificate).map(PathBuf::as_path),
        );
        if !outputs.is_empty() {
            refuse_overwrite(&Vec::from_iter(self.lexicon.files()), &outputs)?;
        }
        match outputs.iter().filter(|path| is_standard_stream(path)).count() {
            0 => Ok(true),
            1 => Ok(false),
            _ => Err(Error::Usage("only one output can go to standard output".to_owned())),
        }
    }

    fn near_options(&self) -> Option<NearOptions> {
        let on_page = self.html.is_some().then_some(BROKEN_ON_PAGE);
        let usual = if self.json { NearOptions::default().most_listed } else { SHOWN_SWAPS };
        Some(NearOptions {
            most_broken: self.near.map(usize::from).or(on_page)?,
            most_listed: self.show.map_or(usual, |count| count as usize),
            budget: self.budget,
        })
    }
}

/// Writes as it goes, since millions of swaps may be listed.
fn print_json(report: &Report<'_>) -> Result<()> {
    print_with(|out| {
        serde_json::to_writer(&mut *out, report)?;
        writeln!(out)
    })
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
    #[serde(flatten)]
    near: Option<NearReport<'a>>,
}

#[derive(Serialize)]
struct NearReport<'a> {
    swap_counts: &'a [u64],
    near_count: u64,
    near: Swaps<'a>,
}

struct Swaps<'a>(&'a Lexicon, &'a [NearSwap]);

#[derive(Serialize)]
struct Swap<'a> {
    swap: [&'a str; 2],
    broken: Vec<BrokenFact<'a>>,
    kept: usize,
}

impl Serialize for Swaps<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.1.iter().map(|swap| Swap {
            swap: swap.symbols.map(|symbol| self.0.name(symbol)),
            broken: swap.broken_facts(self.0),
            kept: swap.kept,
        }))
    }
}

impl<'a> Report<'a> {
    fn of(
        group: &'a Group,
        lexicon: &'a Lexicon,
        homomorphisms: Option<&Count>,
        near: Option<&'a NearSwaps>,
    ) -> Self {
        Self {
            complete: group.is_complete() && near.is_none_or(|near| near.is_complete),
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
            generators: group
                .generators()
                .iter()
                .map(|generator| Named(lexicon, generator))
                .collect(),
            near: near.map(|near| NearReport {
                swap_counts: &near.counts,
                near_count: near.count(),
                near: Swaps(lexicon, &near.listed),
            }),
        }
    }
}
