//! `lexsym explain`.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde_json::json;

use super::Exit;
use super::encoding::EncodingArgument;
use super::maps::find_symbol;
use super::print::{counted, note, print, some_of, to_json};
use crate::Result;
use crate::lexicon::maps::{DEFAULT_BUDGET, require_solver};
use crate::lexicon::symmetry::cycles;
use crate::lexicon::{ExplainOptions, Explanation, Lexicon, Obstacle, Statement};

/// Show a symmetry that takes one symbol to another, or the facts that forbid one
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  lexsym explain weekdays Monday Friday"
)]
pub(super) struct Arguments {
    /// A lexicon file, or the name of a bundled one
    #[arg(value_name = "L")]
    lexicon: PathBuf,

    /// The symbol to move
    #[arg(value_name = "A")]
    from: String,

    /// What it should become
    #[arg(value_name = "B")]
    to: String,

    /// Print the answer, unabridged, as JSON
    #[arg(long)]
    json: bool,

    /// Stop after this many steps, with what is known so far
    #[arg(long, value_name = "STEPS", default_value_t = DEFAULT_BUDGET)]
    budget: u64,

    #[command(flatten)]
    encoding: EncodingArgument,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let lexicon = arguments.encoding.read(&arguments.lexicon, Lexicon::parse)?;
    let (from, to) =
        (find_symbol(&lexicon, &arguments.from)?, find_symbol(&lexicon, &arguments.to)?);
    let answer = lexicon.explain(from, to, &ExplainOptions { budget: arguments.budget })?;
    let report = if arguments.json { as_json } else { as_text };
    print(report(&lexicon, lexicon.name(from), lexicon.name(to), &answer))?;
    Ok(match answer {
        Explanation::Symmetry(_) => Exit::Done,
        Explanation::Unknown => {
            note("the budget ran out\n  help: raise --budget");
            Exit::Unknown
        }
        Explanation::Forbidden(obstacle) => {
            match (obstacle, require_solver()) {
                (Some(obstacle), _) if obstacle.is_minimal => {}
                (Some(_), _) => note("fewer facts may be enough: a larger --budget may find them"),
                (None, Ok(())) => {
                    note("no small set of facts shows why: a larger --budget may find one")
                }
                (None, Err(error)) => note(format_args!("cannot say why: {error}")),
            }
            Exit::Refuted
        }
    })
}

fn as_text(lexicon: &Lexicon, from: &str, to: &str, answer: &Explanation) -> String {
    match answer {
        Explanation::Symmetry(_) if from == to => format!("{from} can become {to}: identity"),
        Explanation::Symmetry(map) => format!("{from} can become {to}: {}", cycles(lexicon, map)),
        Explanation::Forbidden(None) => format!("{from} cannot become {to}"),
        Explanation::Forbidden(Some(obstacle)) => {
            format!("{from} cannot become {to}: {}", reason(lexicon, obstacle))
        }
        Explanation::Unknown => format!("it is unknown whether {from} can become {to}"),
    }
}

fn reason(lexicon: &Lexicon, obstacle: &Obstacle) -> String {
    const IN_HEADLINE: usize = 4;
    const SHOWN: usize = 20;
    let Obstacle { symbol, replacement, facts, .. } = obstacle;
    let spelled =
        |fact: &Statement| format!("{}({})", fact.relation, names(lexicon, fact).join(", "));
    let mut lines = vec![some_of(facts.iter().map(spelled), IN_HEADLINE)];
    lines.extend(facts.iter().take(SHOWN).map(|fact| match lexicon.source_name().zip(fact.line) {
        Some((file, line)) => format!("  {file}:{line}: {}", spelled(fact)),
        None => format!("  {}", spelled(fact)),
    }));
    if facts.len() > SHOWN {
        lines.push(format!("  and {}; --json lists all", counted(facts.len() - SHOWN, "other")));
    }
    let mut members = facts.iter().flat_map(|fact| &fact.tuple);
    let verdict = match (members.all(|member| member == symbol), facts.len()) {
        (true, _) => "this is false",
        (false, 1) => "no choice of distinct symbols for the rest makes this true",
        (false, _) => "no choice of distinct symbols for the rest makes these all true",
    };
    let (symbol, replacement) = (lexicon.name(*symbol), lexicon.name(*replacement));
    lines.push(format!("with {replacement} in place of {symbol}, {verdict}"));
    lines.join("\n")
}

fn names<'a>(lexicon: &'a Lexicon, fact: &Statement) -> Vec<&'a str> {
    fact.tuple.iter().map(|&symbol| lexicon.name(symbol)).collect()
}

#[derive(serde::Serialize)]
struct Report<'a> {
    from: &'a str,
    to: &'a str,
    symmetric: Option<bool>,
    symmetry: Option<IndexMap<&'a str, &'a str>>,
    obstacle: Option<serde_json::Value>,
}

fn as_json(lexicon: &Lexicon, from: &str, to: &str, answer: &Explanation) -> String {
    let mut report = Report { from, to, symmetric: None, symmetry: None, obstacle: None };
    match answer {
        Explanation::Symmetry(map) => {
            let moves = map.moves().iter().map(|&(a, b)| (lexicon.name(a), lexicon.name(b)));
            (report.symmetric, report.symmetry) = (Some(true), Some(moves.collect()));
        }
        Explanation::Forbidden(obstacle) => {
            report.symmetric = Some(false);
            report.obstacle = obstacle.as_ref().map(|obstacle| {
                let facts = obstacle.facts.iter().map(|fact| {
                    json!({"relation": fact.relation, "tuple": names(lexicon, fact), "line": fact.line})
                });
                json!({
                    "symbol": lexicon.name(obstacle.symbol),
                    "replacement": lexicon.name(obstacle.replacement),
                    "facts": Vec::from_iter(facts),
                    "minimal": obstacle.is_minimal,
                })
            });
        }
        Explanation::Unknown => {}
    }
    to_json(&report)
}
