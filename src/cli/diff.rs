//! `lexsym diff`.

use std::path::PathBuf;

use serde::Serialize;

use super::Exit;
use super::encoding::EncodingArgument;
use super::print::{counted, note, print, to_json};
use crate::Result;
use crate::check::{Change, GroupDiff, NamedFact};
use crate::lexicon::{Group, Lexicon};

/// The most changes of each kind that the text shows.
const SHOWN: usize = 12;

/// Show the facts that an edit changed, and the symmetries that it gained or lost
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

    /// Exit with 1 if any fact changed, even if the symmetries are the same
    #[arg(long)]
    fail_on_facts: bool,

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
    diff.fault.clone().map_or(Ok(()), |fault| Err(crate::Error::Internal(fault)))?;
    let facts = Facts {
        removed_facts: NamedFact::only_in(&old, &new),
        added_facts: NamedFact::only_in(&new, &old),
    };
    print(match arguments.json {
        true => as_json(&diff, &facts),
        false => format!("{}\n{}", as_text(&diff), facts.as_text()),
    })?;
    if !diff.is_complete {
        note("the budget ran out: there may be changes that are not shown\n  help: raise --budget");
    }
    let fails = diff.has_changes() || arguments.fail_on_facts && facts.have_changed();
    Ok(match (fails, diff.is_complete) {
        (true, _) => Exit::Refuted,
        (false, true) => Exit::Done,
        (false, false) => Exit::Unknown,
    })
}

fn as_text(diff: &GroupDiff) -> String {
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
struct Facts {
    removed_facts: Vec<NamedFact>,
    added_facts: Vec<NamedFact>,
}

impl Facts {
    fn have_changed(&self) -> bool {
        !self.removed_facts.is_empty() || !self.added_facts.is_empty()
    }

    fn as_text(&self) -> String {
        if !self.have_changed() {
            return "the facts are the same".to_owned();
        }
        let mut lines = Vec::new();
        let kinds = [('-', "removed", &self.removed_facts), ('+', "added", &self.added_facts)];
        for (sign, verb, facts) in kinds.into_iter().filter(|kind| !kind.2.is_empty()) {
            lines.push(format!("{verb} {}", counted(facts.len(), "fact")));
            lines.extend(facts.iter().take(SHOWN).map(|fact| format!("  {sign} {fact}")));
            if facts.len() > SHOWN {
                lines.push(format!(
                    "  and {}; --json lists all",
                    counted(facts.len() - SHOWN, "other")
                ));
            }
        }
        lines.join("\n")
    }
}

#[derive(Serialize)]
struct Report<'a> {
    changed: bool,
    complete: bool,
    old_order: Option<String>,
    new_order: Option<String>,
    lost: &'a [Change],
    gained: &'a [Change],
    facts_changed: bool,
    #[serde(flatten)]
    facts: &'a Facts,
}

fn as_json(diff: &GroupDiff, facts: &Facts) -> String {
    let report = Report {
        changed: diff.has_changes(),
        complete: diff.is_complete,
        old_order: diff.old_order.decimal(),
        new_order: diff.new_order.decimal(),
        lost: &diff.lost,
        gained: &diff.gained,
        facts_changed: facts.have_changed(),
        facts,
    };
    to_json(&report)
}
