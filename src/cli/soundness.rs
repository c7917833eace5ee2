//! `lexsym soundness`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Exit;
use super::composition::{CompositionArguments, lexicon_with_columns};
use super::data::DataArguments;
use super::print::{counted, print};
use crate::check::verify::{Counterexample, Soundness, findings};
use crate::learn::Induction;
use crate::lexicon::Lexicon;
use crate::semantics::judge_all;
use crate::{Error, Result};

/// Prove that a lexicon's swaps keep rows right, or look for a smallest row where one does not
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexsym soundness train.tsv --lexicon l.toml --composition scan"
)]
pub(super) struct Arguments {
    /// A lexicon file, or the name of a bundled one [default: learn one from DATA]
    #[arg(long, value_name = "L")]
    lexicon: Option<PathBuf>,

    /// Ask about the maps of `--method local` too, which keep relations only within a row
    #[arg(long)]
    local: bool,

    /// How many swaps to judge, and as many other maps
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    count: usize,

    /// The same seed tries the same maps
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    composition: CompositionArguments,

    #[command(flatten)]
    data: DataArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let mut judge =
        arguments.composition.open(arguments.data.reading.encoding)?.ok_or_else(|| {
            Error::Usage("name the task with --composition or --composition-program".to_owned())
        })?;
    let lexicon = arguments.data.reading.encoding.lexicon(arguments.lexicon.as_deref())?;
    let data = arguments.data.read(lexicon_with_columns(lexicon.as_ref(), Some(&judge)))?;
    let lexicon = Induction::given_or_learned(lexicon, data.examples())?;
    judge.prepare(Some(data.examples()))?;

    let obstacle = judge
        .procedure()
        .map_or(Some("a program's rules cannot be inspected".to_owned()), |procedure| {
            procedure.respects(&lexicon, !arguments.local).err()
        });
    let test = |_| {
        Soundness::test(
            (&lexicon, !arguments.local),
            judge.composition(),
            data.examples(),
            arguments.count,
            arguments.seed,
        )
    };
    let found = obstacle
        .as_ref()
        .filter(|_| arguments.count > 0)
        .map(test)
        .transpose()?
        .unwrap_or_default();
    let judgements = judge_all(judge.composition(), data.examples())?;
    let refused = judgements.iter().enumerate().filter_map(|(row, it)| Some((row, it.finding()?)));
    let refused = Vec::from_iter(refused);
    let (result, exit) = match (&obstacle, &found.counterexample) {
        (_, Some(_)) => ("refuted", Exit::Refuted),
        // Nothing is known of the images of a row that is not valid itself.
        _ if !refused.is_empty() => ("unknown", Exit::Unknown),
        (None, _) => ("proved", Exit::Done),
        _ if found.valid > 0 => ("tested", Exit::Done),
        _ => ("unknown", Exit::Unknown),
    };
    if arguments.json {
        let counterexample = found.counterexample.as_ref().map(|found| {
            let map = found.map.iter().map(|&(from, to)| (lexicon.name(from), lexicon.name(to)));
            json!({"example": found.example, "map": Value::from_iter(map), "image": found.image, "cause": found.finding.cause, "expected": found.finding.expected})
        });
        print(
            json!({"result": result, "obstacle": obstacle, "counterexample": counterexample, "valid": found.valid, "unknown": found.unknown, "not_accepted": refused.len()}),
        )?;
        return Ok(exit);
    }
    let mut account = match (&obstacle, &found.counterexample) {
        (None, _) => "the grammar uses words only through the lexicon's relations, so by the theorem `image_derivable` the lexicon's maps keep each of its sentences valid".to_owned(),
        (_, Some(counterexample)) => describe(counterexample, &lexicon),
        _ => format!(
            "no counterexample in {}{} ({} valid, {} unknown)",
            if found.exhausted { "all " } else { "a sample of " },
            counted(found.valid + found.unknown, "image"),
            found.valid,
            found.unknown
        ),
    };
    if let Some((row, finding)) = refused.first().filter(|_| found.counterexample.is_none()) {
        let rows = counted(judgements.len(), "row");
        let what = match refused.len() {
            all if all == judgements.len() => format!("accepts none of the {rows}"),
            some => format!("does not accept {some} of the {rows}"),
        };
        let (line, cause) = (data.line(*row), &finding.cause);
        account =
            format!("the composition {what} (line {line}: {cause})\nfor valid rows: {account}");
    }
    print(format_args!(
        "{result}: {account}{}",
        obstacle.map_or(String::new(), |rule| format!("\nno proof: {rule}"))
    ))?;
    Ok(exit)
}

fn describe(
    Counterexample { example, map, image, finding }: &Counterexample,
    lexicon: &Lexicon,
) -> String {
    let moves: Vec<String> = map
        .iter()
        .map(|&(from, to)| format!("{} -> {}", lexicon.name(from), lexicon.name(to)))
        .collect();
    let mut lines = vec![
        format!("a map of the lexicon gives an invalid example ({})", finding.cause),
        format!("example:  {}", findings::abridged(&example.join(" => "))),
        format!("map:      {}", moves.join(", ")),
        format!("image:    {}", findings::abridged(&image.join(" => "))),
    ];
    lines.extend(findings::lines(finding, &image.iter().map(String::as_str).collect::<Vec<_>>()));
    lines.join("\n  ")
}
