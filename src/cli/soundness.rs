//! `lexsym soundness`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Exit;
use super::composition::{CompositionArguments, layout};
use super::data::DataArguments;
use super::print::{counted, print};
use crate::check::verify::{Counterexample, Soundness, findings};
use crate::learn::Induction;
use crate::lexicon::Lexicon;
use crate::{Error, Result};

/// Is a lexicon sound for a task? Prove it, or look for a smallest counterexample
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexsym soundness train.tsv --lexicon l.toml --composition scan"
)]
pub(super) struct Arguments {
    /// A lexicon file, or the name of a bundled one [default: learn one from DATA]
    #[arg(long, value_name = "L")]
    lexicon: Option<PathBuf>,

    /// How many swaps to judge, and as many other local maps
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
    let data = arguments.data.read(layout(lexicon.as_ref(), Some(&judge)))?;
    let lexicon = Induction::unless_given(lexicon, data.examples())?;
    judge.learn(data.examples())?;

    let obstacle = judge
        .procedure()
        .map_or(Some("a program's rules cannot be inspected".to_owned()), |procedure| {
            procedure.respects(&lexicon).err()
        });
    let test = |_| {
        Soundness::test(
            &lexicon,
            judge.composition(),
            data.examples(),
            arguments.count,
            arguments.seed,
        )
    };
    let found = obstacle.as_ref().map(test).transpose()?.unwrap_or_default();
    let (result, exit) = match (&obstacle, &found.counterexample) {
        (None, _) => ("proved", Exit::Done),
        (_, Some(_)) => ("refuted", Exit::Refuted),
        _ if found.valid > 0 => ("tested", Exit::Done),
        _ => ("unknown", Exit::Unknown),
    };
    if arguments.json {
        let counterexample = found.counterexample.as_ref().map(|found| {
            let map = found.map.iter().map(|&(from, to)| (lexicon.name(from), lexicon.name(to)));
            json!({"example": found.example, "map": Value::from_iter(map), "image": found.image, "cause": found.finding.cause, "expected": found.finding.expected})
        });
        print(
            json!({"result": result, "obstacle": obstacle, "counterexample": counterexample, "valid": found.valid, "unknown": found.unknown}),
        )?;
        return Ok(exit);
    }
    let account = match (&obstacle, &found.counterexample) {
        (None, _) => "the procedure uses words only through the lexicon's relations, so Theorem 1 applies to every sentence".to_owned(),
        (_, Some(counterexample)) => describe(counterexample, &lexicon),
        _ => format!(
            "no counterexample in {}{} ({} valid, {} unknown)",
            if found.exhausted { "all " } else { "a sample of " },
            counted(found.valid + found.unknown, "image"),
            found.valid,
            found.unknown
        ),
    };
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
