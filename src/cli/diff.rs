//! `lexsym diff`.

use std::path::PathBuf;

use serde::Serialize;

use super::Exit;
use super::encoding::EncodingArgument;
use super::print::{note, print, to_json};
use crate::Result;
use crate::check::{Change, GroupDiff};
use crate::lexicon::{Group, Lexicon};

/// Name the symmetries that an edit gained or lost, and the tuple that did it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym diff old.toml new.toml\n  git show HEAD:lexicon.toml | lexsym diff - lexicon.toml"
)]
pub(super) struct Arguments {
    /// The old lexicon: a file, or the name of a bundled one
    #[arg(value_name = "L1")]
    old: PathBuf,

    /// The new lexicon
    #[arg(value_name = "L2")]
    new: PathBuf,

    /// Print everything, unabridged, as JSON
    #[arg(long)]
    json: bool,

    /// The steps that the search for each group may take
    #[arg(long, value_name = "STEPS", default_value_t = Group::DEFAULT_BUDGET)]
    budget: u64,

    #[command(flatten)]
    encoding: EncodingArgument,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let (old, new) = (
        arguments.encoding.read(&arguments.old, Lexicon::parse)?,
        arguments.encoding.read(&arguments.new, Lexicon::parse)?,
    );
    let diff = GroupDiff::between(&old, &new, arguments.budget);
    print(if arguments.json { as_json(&diff) } else { as_text(&diff) })?;
    if !diff.is_complete {
        note("the budget ran out: there may be changes that are not shown\n  help: raise --budget");
    }
    Ok(match (diff.has_changes(), diff.is_complete) {
        (true, _) => Exit::Refuted,
        (false, true) => Exit::Done,
        (false, false) => Exit::Unknown,
    })
}

fn as_text(diff: &GroupDiff) -> String {
    const SHOWN: usize = 12;
    let GroupDiff { old_order, new_order, .. } = diff;
    if diff.is_complete && !diff.has_changes() {
        return format!("the symmetries are the same (order {new_order})");
    }
    let at_least = if diff.is_complete { "" } else { "at least " };
    let mut lines = vec![format!("order: {at_least}{old_order} -> {at_least}{new_order}")];
    for (verb, changes) in [("lost", &diff.lost), ("gained", &diff.gained)] {
        let describe =
            |Change { cycles, cause, .. }: &Change| format!("{verb} {cycles}\n  because {cause}");
        lines.extend(changes.iter().take(SHOWN).map(describe));
        if changes.len() > SHOWN {
            lines.push(format!("and {} more {verb}; --json lists all", changes.len() - SHOWN));
        }
    }
    lines.join("\n")
}

#[derive(Serialize)]
struct Report<'a> {
    changed: bool,
    complete: bool,
    old_order: Option<String>,
    new_order: Option<String>,
    lost: &'a [Change],
    gained: &'a [Change],
}

fn as_json(diff: &GroupDiff) -> String {
    let report = Report {
        changed: diff.has_changes(),
        complete: diff.is_complete,
        old_order: diff.old_order.decimal(),
        new_order: diff.new_order.decimal(),
        lost: &diff.lost,
        gained: &diff.gained,
    };
    to_json(&report)
}
