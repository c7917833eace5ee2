//! `lexsym induce`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::json;

use super::Exit;
use super::composition::{CompositionArguments, lexicon_with_columns};
use super::data::DataArguments;
use super::pictures::PictureArguments;
use super::print::{counted, note, print, tell};
use super::values::{ValueArguments, check_databases};
use crate::check::Refinement;
use crate::data::Examples;
use crate::data::files::{OutputFile, is_standard_stream, read_tags, refuse_overwrite};
use crate::learn::{Aligner, Ibm2, Induction, Invariants, PaperRecipe, SimpleAligner};
use crate::{Error, Result};

/// Show which words can take each other's place, what they mean, and the rules that the rows obey
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexsym induce train.tsv -o lexicon.toml")]
pub(super) struct Arguments {
    /// Save the lexicon: as JSON if the name ends in .json, and otherwise as TOML
    #[arg(short, long, value_name = "LEXICON")]
    output: Option<PathBuf>,

    /// Save the invariants as a spec, for `verify --invariants`
    #[arg(long, value_name = "FILE")]
    invariants_out: Option<PathBuf>,

    /// Print the types, their evidence, the meanings, the words left alone and the invariants as JSON
    #[arg(long)]
    json: bool,

    /// How to learn: default, or paper for the baseline in Appendix D of the LexSym paper
    #[arg(long, value_enum, default_value_t = Recipe::Default, hide_possible_values = true)]
    recipe: Recipe,

    #[command(flatten)]
    values: ValueArguments,

    /// The aligner that finds the meanings [default: ibm2]
    #[arg(long, value_enum, help_heading = "The paper's recipe")]
    aligner: Option<AlignerName>,

    /// Tokens on each side that make a word's context [default: 1]
    #[arg(long, value_name = "W", help_heading = "The paper's recipe")]
    window: Option<usize>,

    /// Parts of speech: a word and its tag on each line
    #[arg(long, value_name = "FILE", help_heading = "The paper's recipe")]
    tags: Option<PathBuf>,

    #[command(flatten)]
    composition: CompositionArguments,

    #[command(flatten)]
    pictures: PictureArguments,

    #[command(flatten)]
    data: DataArguments,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Recipe {
    Default,
    /// Appendix D of the LexSym paper, as a baseline
    Paper,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AlignerName {
    Ibm2,
    Simple,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let output = arguments.output.as_deref();
    let inputs: Vec<&Path> = arguments
        .data
        .files()
        .chain(arguments.tags.as_deref())
        .chain(arguments.values.files())
        .chain(arguments.composition.files())
        .chain(arguments.pictures.files())
        .collect();
    let outputs = Vec::from_iter(output.into_iter().chain(arguments.invariants_out.as_deref()));
    refuse_overwrite(&inputs, &outputs)?;
    let on_stdout = outputs.iter().filter(|path| is_standard_stream(path)).count();
    if on_stdout + usize::from(arguments.json) > 1 {
        return Err(Error::Usage("only one output can go to standard output".to_owned()));
    }

    let judge = arguments.composition.open(arguments.data.reading.encoding)?;
    let mut data = arguments.data.read_for_learning(lexicon_with_columns(None, judge.as_ref()))?;
    let timeout = arguments.composition.timeout.duration();
    if let Some(album) = arguments.pictures.quantise(&mut data, judge.is_some(), timeout)? {
        refuse_overwrite(&Vec::from_iter(album.paths()), &outputs)?;
    }
    let (values, database) = arguments.values.open(&arguments.data.reading)?;
    let databases = check_databases(database.as_ref(), &data)?;
    refuse_overwrite(&Vec::from_iter(databases.iter().map(AsRef::as_ref)), &outputs)?;
    let mut induction = arguments.learn(data.examples())?;
    tell(&induction.add_values(data.examples(), &values, database.as_ref())?);
    tell(&induction.notes());
    if let Some(mut judge) = judge {
        judge.prepare(Some(data.examples()))?;
        let Refinement { splits, valid, unknown } =
            induction.refine(data.examples(), judge.composition())?;
        note(format_args!(
            "after {} of types, the last sample of swaps has {valid} valid, 0 invalid and {unknown} unknown",
            counted(splits, "split")
        ));
        if valid == 0 {
            note(
                "note: the composition confirmed no swap; `lexsym verify` shows what it makes of the data",
            );
        }
    }
    if let Some(path) = output {
        induction.save(path)?;
    }
    let mut invariants = Invariants::learn_with(data.examples(), database.as_ref());
    invariants.columns = data.text_columns();
    if let Some(path) = &arguments.invariants_out {
        OutputFile::write_whole(Some(path), &invariants.to_toml())?;
    }
    let text = if invariants.is_empty() {
        induction.to_string()
    } else {
        format!("{induction}\n{invariants}")
    };
    match arguments.json {
        true => print(as_json(&induction, &invariants))?,
        false if on_stdout > 0 => note(text),
        false => print(text)?,
    }
    let saves_invariants =
        output.is_none() && arguments.invariants_out.is_some() && !invariants.is_empty();
    if induction.types().next().is_none() && !saves_invariants {
        note(
            "too little evidence that any two words are interchangeable: add examples, or write the types yourself",
        );
        return Ok(Exit::Unknown);
    }
    if outputs.is_empty() && !arguments.json {
        note(
            "next: to correct the types, save them with -o FILE, edit that, and pass it to `lexsym augment --lexicon`",
        );
    }
    Ok(Exit::Done)
}

impl Arguments {
    fn learn(&self, examples: &Examples) -> Result<Induction> {
        if self.recipe == Recipe::Default {
            if self.aligner.is_some() || self.window.is_some() || self.tags.is_some() {
                return Err(Error::Usage(
                    "--aligner, --window and --tags go with --recipe paper".to_owned(),
                ));
            }
            return Induction::learn(examples);
        }
        let aligner: &dyn Aligner = match self.aligner {
            Some(AlignerName::Ibm2) | None => &Ibm2,
            Some(AlignerName::Simple) => &SimpleAligner,
        };
        let tags: HashMap<String, String> = self
            .tags
            .as_deref()
            .map(|path| read_tags(path, self.data.reading.encoding.get()))
            .transpose()?
            .unwrap_or_default();
        Induction::by_paper_recipe(
            examples,
            &PaperRecipe { aligner, window: self.window.unwrap_or(1), tags },
        )
    }
}

fn as_json(induction: &Induction, invariants: &Invariants) -> serde_json::Value {
    let words = induction
        .types()
        .flatten()
        .map(String::as_str)
        .chain(induction.left_alone().map(|(word, _)| word));
    let meanings: IndexMap<&str, &[String]> = words
        .map(|word| (word, induction.meanings(word)))
        .filter(|(_, symbols)| !symbols.is_empty())
        .collect();
    let left_alone: Vec<_> = induction
        .left_alone()
        .map(|(word, reason)| json!({"word": word, "reason": reason}))
        .collect();
    json!({"types": induction.types().collect::<Vec<_>>(), "evidence": induction.evidence().collect::<Vec<_>>(), "meanings": meanings, "left_alone": left_alone, "invariants": invariants.to_json()})
}
