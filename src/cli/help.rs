//! The layout of `--help`: what a command is for, its examples, and then its flags in groups.

use clap::Command;

const TEMPLATE: &str = "{about}{after-help}\n\n{usage-heading} {usage}\n\n{all-args}";

pub(super) const WORDS: &str = "Words to exchange";
pub(super) const PAPERS_SAMPLER: &str = "Method archer, with the paper's sampler";

/// The headings in order, each with the flags that go there unless they name another.
const GROUPS: [(&str, &str); 12] = [
    (
        "Output",
        "output targets-out labels-out invariants-out valid-out rejected-out unknown-out carry json \
         show steps html junit dot provenance certificate",
    ),
    ("Constraints", "send fix injective one-way"),
    (WORDS, "keep"),
    ("Checking", "composition composition-program invariants database"),
    (
        "Reading",
        "source target no-target targets labels format header no-header scope no-scope encoding \
         skip-bad",
    ),
    ("Pictures", "image images no-image quantiser-program"),
    ("Method grammar", "max-depth"),
    ("Method archer", "spread"),
    (PAPERS_SAMPLER, "rank"),
    ("Links between words and symbols", "aligner aligner-program links"),
    ("Method scfg", "concatenate"),
    ("Limits", "budget timeout"),
];

pub(super) fn arrange(command: Command) -> Command {
    command.help_template(TEMPLATE).mut_subcommands(|it| group(it).help_template(TEMPLATE))
}

/// clap lists headings in the order of their first flags, and a changed flag moves to the end.
fn group(mut command: Command) -> Command {
    for (heading, flags) in GROUPS {
        let belongs = |flag: &&clap::Arg| match flag.get_help_heading() {
            Some(own) => own == heading,
            None => flags.split(' ').any(|name| Some(name) == flag.get_long()),
        };
        let ids =
            Vec::from_iter(command.get_arguments().filter(belongs).map(|it| it.get_id().clone()));
        for id in ids {
            command = command.mut_arg(id, |flag| flag.help_heading(heading));
        }
    }
    command
}
