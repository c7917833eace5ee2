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
use crate::lexicon::{Contrast, ExplainOptions, Explanation, Lexicon, Obstacle, Statement, Symbol};

/// An obstacle of up to so many facts is short enough for the first line.
const SHORT: usize = 4;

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
    let options = ExplainOptions { budget: arguments.budget };
    let (answer, contrast) = lexicon.explain_briefly(from, to, &options)?;
    let (from, to) = (lexicon.name(from), lexicon.name(to));
    let outcome =
        Outcome { lexicon: &lexicon, from, to, answer: &answer, contrast: contrast.as_ref() };
    print(if arguments.json { as_json(outcome) } else { as_text(outcome) })?;
    Ok(match answer {
        Explanation::Symmetry(_) => Exit::Done,
        Explanation::Unknown => {
            note("the budget ran out\n  help: raise --budget");
            Exit::Unknown
        }
        Explanation::Forbidden(obstacle) => {
            match (obstacle, require_solver()) {
                _ if contrast.is_some() => {}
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

struct Outcome<'a> {
    lexicon: &'a Lexicon,
    from: &'a str,
    to: &'a str,
    answer: &'a Explanation,
    contrast: Option<&'a Contrast>,
}

fn as_text(Outcome { lexicon, from, to, answer, contrast }: Outcome<'_>) -> String {
    let obstacle = match answer {
        Explanation::Symmetry(_) if from == to => {
            return format!("{from} can become {to}: identity");
        }
        Explanation::Symmetry(map) => {
            return format!("{from} can become {to}: {}", cycles(lexicon, map));
        }
        Explanation::Unknown => return format!("it is unknown whether {from} can become {to}"),
        Explanation::Forbidden(obstacle) => obstacle.as_ref(),
    };
    let reason = match (obstacle, contrast) {
        (None, None) => return format!("{from} cannot become {to}"),
        (None, Some(contrast)) => of_contrast(lexicon, contrast),
        (Some(obstacle), Some(contrast)) if obstacle.facts.len() > SHORT => format!(
            "{}\n{} prove it by themselves; --json lists them",
            of_contrast(lexicon, contrast),
            summary(lexicon, &obstacle.facts)
        ),
        (Some(obstacle), _) => of_obstacle(lexicon, obstacle),
    };
    format!("{from} cannot become {to}: {reason}")
}

fn of_contrast(lexicon: &Lexicon, contrast: &Contrast) -> String {
    let Contrast { symbol, replacement, fact, orbits } = contrast;
    let (symbol, replacement) = (lexicon.name(*symbol), lexicon.name(*replacement));
    let mut lines = vec![spelled(lexicon, fact), cited(lexicon, fact)];
    lines.push(format!(
        "with {replacement} in place of {symbol}, this is no fact, whatever a symmetry makes of the other symbols"
    ));
    lines.extend(orbits.iter().map(|(member, orbit)| {
        let others = Vec::from_iter(orbit.iter().filter(|&it| it != member).copied());
        match (lexicon.name(*member), names(lexicon, &others)) {
            (name, others) if others.is_empty() => format!("  {name} is fixed"),
            (name, others) => format!("  {name} can become only {}", some_of(others.iter(), 8)),
        }
    }));
    lines.join("\n")
}

/// `14 facts`, and `of the form has(p, _, -)` if they are of one relation and share a member.
fn summary(lexicon: &Lexicon, facts: &[Statement]) -> String {
    let count = counted(facts.len(), "fact");
    let is_of_one = |first: &&Statement| facts.iter().all(|fact| fact.relation == first.relation);
    let Some(first) = facts.first().filter(is_of_one) else { return count };
    let shared = |(at, &symbol): (usize, &Symbol)| {
        facts.iter().all(|fact| fact.tuple[at] == symbol).then(|| lexicon.name(symbol))
    };
    let members = Vec::from_iter(first.tuple.iter().enumerate().map(shared));
    if members.iter().all(Option::is_none) {
        return count;
    }
    let members = Vec::from_iter(members.iter().map(|name| name.unwrap_or("_")));
    format!("{count} of the form {}({})", first.relation, members.join(", "))
}

fn of_obstacle(lexicon: &Lexicon, obstacle: &Obstacle) -> String {
    const SHOWN: usize = 20;
    let Obstacle { symbol, replacement, facts, .. } = obstacle;
    let mut lines = vec![match facts.len() {
        ..=SHORT => some_of(facts.iter().map(|fact| spelled(lexicon, fact)), SHORT),
        _ => summary(lexicon, facts),
    }];
    lines.extend(facts.iter().take(SHOWN).map(|fact| cited(lexicon, fact)));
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

fn names<'a>(lexicon: &'a Lexicon, symbols: &[Symbol]) -> Vec<&'a str> {
    symbols.iter().map(|&symbol| lexicon.name(symbol)).collect()
}

fn spelled(lexicon: &Lexicon, fact: &Statement) -> String {
    format!("{}({})", fact.relation, names(lexicon, &fact.tuple).join(", "))
}

fn cited(lexicon: &Lexicon, fact: &Statement) -> String {
    match fact.file.as_ref().zip(fact.line) {
        Some((file, line)) => format!("  {file}:{line}: {}", spelled(lexicon, fact)),
        None => format!("  {}", spelled(lexicon, fact)),
    }
}

#[derive(serde::Serialize)]
struct Report<'a> {
    from: &'a str,
    to: &'a str,
    symmetric: Option<bool>,
    symmetry: Option<IndexMap<&'a str, &'a str>>,
    obstacle: Option<serde_json::Value>,
    contrast: Option<serde_json::Value>,
}

fn as_json(Outcome { lexicon, from, to, answer, contrast }: Outcome<'_>) -> String {
    let as_object = |Statement { relation, tuple, file, line }: &Statement| json!({"relation": relation, "tuple": names(lexicon, tuple), "file": file, "line": line});
    let contrast = contrast.map(|Contrast { symbol, replacement, fact, orbits }| {
        let orbits = orbits.iter().map(|(it, orbit)| (lexicon.name(*it), names(lexicon, orbit)));
        json!({
            "symbol": lexicon.name(*symbol),
            "replacement": lexicon.name(*replacement),
            "fact": as_object(fact),
            "orbits": IndexMap::<_, _>::from_iter(orbits),
        })
    });
    let mut report = Report { from, to, symmetric: None, symmetry: None, obstacle: None, contrast };
    match answer {
        Explanation::Symmetry(map) => {
            let moves = map.moves().iter().map(|&(a, b)| (lexicon.name(a), lexicon.name(b)));
            (report.symmetric, report.symmetry) = (Some(true), Some(moves.collect()));
        }
        Explanation::Forbidden(obstacle) => {
            report.symmetric = Some(false);
            report.obstacle = obstacle.as_ref().map(|obstacle| {
                json!({
                    "symbol": lexicon.name(obstacle.symbol),
                    "replacement": lexicon.name(obstacle.replacement),
                    "facts": Vec::from_iter(obstacle.facts.iter().map(as_object)),
                    "minimal": obstacle.is_minimal,
                })
            });
        }
        Explanation::Unknown => {}
    }
    to_json(&report)
}
