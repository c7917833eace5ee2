//! `lexsym check-certificate`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Exit;
use super::print::{counted, print};
use crate::Result;
use crate::check::Certificate;
use crate::check::certificate::{Claim, Comparison, Replay, Role};

/// The refuted lines of one file that are shown as text.
const SHOWN: usize = 10;

/// Check the evidence that --certificate wrote, and that its files have not changed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexsym check-certificate evidence.jsonl")]
pub(super) struct Arguments {
    /// What `verify`, `augment` or `symmetries` wrote with --certificate
    #[arg(value_name = "CERTIFICATE", required = true)]
    certificates: Vec<PathBuf>,

    /// A file that it must have been made from, such as an input that has moved; may be repeated
    #[arg(long, value_name = "FILE")]
    input: Vec<PathBuf>,

    /// Only replay it, and take its grammar, lexicon and rows as they stand
    #[arg(long, conflicts_with = "input")]
    alone: bool,

    /// Print a line of JSON for each, with every refuted line
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let mut worst = Exit::Done;
    for path in &arguments.certificates {
        let certificate = Certificate::read(path)?;
        let (mut replay, mut comparison) = (certificate.replay(), Comparison::default());
        if arguments.alone {
            comparison
                .caveats
                .push("its premises and rows were not compared with any file".to_owned());
        } else if replay.refuted.is_empty() {
            comparison =
                certificate.compare(&arguments.input, path.parent().unwrap_or(Path::new("")))?;
            replay.refuted.extend(comparison.refuted.take());
        }
        let (result, exit) = match (&replay.refuted[..], &comparison.unknown) {
            ([_, ..], _) => ("refuted", Exit::Refuted),
            ([], Some(_)) => ("unknown", Exit::Unknown),
            ([], None) => ("accepted", Exit::Done),
        };
        worst = if matches!((worst, exit), (Exit::Done, _) | (_, Exit::Refuted)) {
            exit
        } else {
            worst
        };
        let name = path.display().to_string();
        print(match arguments.json {
            true => as_json(&name, result, &replay, &comparison),
            // A certificate is a stranger's text, and must not steer the terminal.
            false => as_text(&name, &replay, &comparison)
                .replace(|c: char| c.is_control() && c != '\n', " "),
        })?;
    }
    Ok(worst)
}

fn as_json(name: &str, result: &str, replay: &Replay, comparison: &Comparison) -> String {
    let refuted = replay.refuted.iter().map(|(line, cause)| json!({"line": line, "cause": cause}));
    let order = replay.order.as_ref().filter(|_| replay.refuted.is_empty());
    let report = json!({
        "file": name, "result": result, "refuted": Vec::from_iter(refuted), "unknown": comparison.unknown,
        "claims": replay.claims, "order": order.map(|it| &it.0), "exact": order.map(|it| it.1),
        "inputs": comparison.files, "caveats": comparison.caveats,
    });
    report.to_string()
}

fn as_text(name: &str, replay: &Replay, comparison: &Comparison) -> String {
    if !replay.refuted.is_empty() {
        let shown = replay.refuted.iter().take(SHOWN);
        let mut lines = Vec::from_iter(
            shown.map(|(line, cause)| format!("{name}: line {line}: refuted: {cause}")),
        );
        let more = replay.refuted.len() - lines.len();
        lines.extend((more > 0).then(|| format!("{name}: and {more} more; --json lists them all")));
        return lines.join("\n");
    }
    let mut lines = vec![match &comparison.unknown {
        None => format!("{name}: accepted"),
        Some(cause) => format!(
            "{name}: unknown: its witnesses hold, but its premises could not be confirmed\n  {cause}"
        ),
    }];
    lines.extend(replay.order.as_ref().map(|(order, is_exact)| describe_order(order, *is_exact)));
    lines.extend(replay.claims.iter().map(|(claim, &count)| {
        let shown = match claim {
            Claim::Valid => "valid, each by a witness that holds",
            Claim::Checked => "checked, each by a derivation that holds",
            Claim::PreservesLexicon => "shown to be images under maps that preserve the lexicon",
            Claim::Sampled => "sampled, with no evidence",
            Claim::Unknown => "called unknown, with no evidence",
            Claim::Invalid => "called invalid, with no evidence",
        };
        format!("{} {shown}", counted(count, "row"))
    }));
    lines.extend((lines.len() == 1).then(|| "it claims nothing".to_owned()));
    lines.extend(comparison.files.iter().map(|(role, file)| match role {
        Role::Rows => format!("rows: {file}"),
        Role::Trusted => format!("trusted rows: {file}"),
        Role::Composition => format!("composition: {file}"),
        Role::Lexicon => format!("lexicon: {file}"),
        Role::Part => format!("part of another input: {file}"),
    }));
    lines.extend(comparison.caveats.iter().map(|it| format!("note: {it}")));
    lines.join("\n  ")
}

fn describe_order(order: &str, is_exact: bool) -> String {
    let order = match order.len() {
        ..=60 => order.to_owned(),
        digits => format!("{}… ({digits} digits)", &order[..20]),
    };
    match is_exact {
        true => format!(
            "the order is exactly {order}: generators bound it from below, and refinement from above"
        ),
        false => format!(
            "the order is at least {order}: refinement does not show that there are no more symmetries"
        ),
    }
}
