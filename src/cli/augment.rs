//! `lexsym augment`.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::Exit;
use super::composition::{CompositionArguments, Judge, layout};
use super::data::DataArguments;
use super::print::{counted, note, some_of};
use crate::formats::{OutputFile, ProvenanceFile, is_standard_stream, refuse_overwrite};
use crate::{
    Amount, AugmentOptions, Augmenter, Dataset, Error, Lexicon, Method, Result, RunOptions,
    Summary, Trust, WriteOptions, Writer,
};

/// Write new examples, made from the given ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexsym augment train.tsv -o more.tsv")]
pub(super) struct Arguments {
    /// Where to write; its extension may name another format [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Write the targets here, and only the sources to OUT
    #[arg(long, value_name = "FILE")]
    targets_out: Option<PathBuf>,

    /// swap, group, local, or the baseline substitute
    #[arg(long, value_name = "M", default_value = "swap")]
    method: Method,

    /// A lexicon file, or the name of a bundled one [default: learn one from DATA]
    #[arg(long, value_name = "L")]
    lexicon: Option<PathBuf>,

    /// How many examples to write [default: as many as DATA has]
    #[arg(long, value_name = "N")]
    count: Option<usize>,

    /// Write every example that the method can make
    #[arg(long, conflicts_with = "count")]
    all: bool,

    /// The same seed gives the same output
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Write no example whose source is in this file, such as a test set; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,

    /// A word or phrase that must never change; may be repeated
    #[arg(long, value_name = "TEXT")]
    keep: Vec<String>,

    /// Write each new example's parent, map and trust label here, as JSON Lines
    #[arg(long, value_name = "FILE")]
    provenance: Option<PathBuf>,

    #[command(flatten)]
    composition: CompositionArguments,

    #[command(flatten)]
    data: DataArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    arguments.check_files()?;
    let lexicon = arguments.lexicon.as_ref().map(Lexicon::read).transpose()?;
    let mut judge = arguments.composition.open()?;
    let columns = layout(lexicon.as_ref(), judge.as_ref());
    let data = arguments.data.read(columns)?;
    let excluded = arguments.exclude.iter().map(|path| arguments.data.read_other(path, columns));
    let excluded: Vec<Dataset> = excluded.collect::<Result<_>>()?;
    judge.iter_mut().try_for_each(|judge| judge.learn(data.examples()))?;
    let mut writer = Writer::create(
        &data,
        &WriteOptions {
            path: arguments.output.clone(),
            targets_path: arguments.targets_out.clone(),
        },
    )?;
    writer.notices().iter().for_each(|notice| note(format_args!("note: {notice}")));

    let options = AugmentOptions {
        method: arguments.method,
        lexicon,
        seed: arguments.seed,
        keep: arguments.keep.clone(),
    };
    let augmenter = Augmenter::fit(data.examples(), options)?;
    augmenter.caveat().inspect(|caveat| note(format_args!("note: {caveat}")));
    let mut provenance = arguments
        .provenance
        .as_deref()
        .map(|path| ProvenanceFile::create(path, &data, &augmenter))
        .transpose()?;
    let (amount, expected) = arguments.amount(&augmenter, &data)?;
    let bar = progress_bar(expected, arguments.writes_to_stdout());
    let mut rows = 0;
    let exclude: Vec<_> = excluded.iter().map(Dataset::examples).collect();
    let summary = augmenter.run(
        data.examples(),
        RunOptions {
            amount,
            exclude: &exclude,
            composition: judge.as_ref().map(Judge::composition),
        },
        |example, origin| {
            // The bar reads the clock whenever it moves.
            rows += 1;
            if rows % 1024 == 0 {
                bar.set_position(rows);
            }
            writer.write(origin.parent(), example)?;
            provenance.as_mut().map_or(Ok(()), |file| file.write(origin))
        },
    );
    bar.finish_and_clear();
    let summary = summary?;

    tell_doubts(&summary);
    tell_judgements(&summary);
    if summary.made == 0 && amount != Amount::Count(0) {
        note(format_args!("no new examples: {}", why_none(arguments, &augmenter, &summary)));
        return Ok(Exit::Unknown);
    }
    OutputFile::commit_all(
        writer.into_files()?.into_iter().chain(provenance.map(|provenance| provenance.file)),
    )?;
    report(&augmenter, &data, amount, judge.is_some(), &summary);
    Ok(Exit::Done)
}

impl Arguments {
    fn writes_to_stdout(&self) -> bool {
        self.output.as_deref().is_none_or(is_standard_stream)
    }

    fn check_files(&self) -> Result<()> {
        let others = self
            .lexicon
            .iter()
            .chain(&self.exclude)
            .chain(&self.composition.composition)
            .map(PathBuf::as_path);
        let inputs: Vec<&Path> = self.data.files().chain(others).collect();
        let outputs: Vec<&Path> = [&self.output, &self.targets_out, &self.provenance]
            .into_iter()
            .filter_map(Option::as_deref)
            .collect();
        if usize::from(self.output.is_none())
            + outputs.iter().filter(|path| is_standard_stream(path)).count()
            > 1
        {
            return Err(Error::Usage("only one output can go to standard output".to_owned()));
        }
        refuse_overwrite(&inputs, &outputs)
    }

    /// The amount, and the most rows that it can come to.
    fn amount(&self, augmenter: &Augmenter, data: &Dataset) -> Result<(Amount, u64)> {
        const WORTH_A_WARNING: u64 = 100_000;
        if !self.all {
            let amount = self.count.map_or(Amount::AsMany, Amount::Count);
            return Ok((amount, self.count.unwrap_or(data.examples().len()) as u64));
        }
        let bound = augmenter.at_most(data.examples())?;
        if bound >= WORTH_A_WARNING {
            note(format_args!(
                "--all: up to {} are coming, less repeats; --count N takes a sample",
                counted(bound, "row")
            ));
        }
        Ok((Amount::All, bound))
    }
}

/// It draws only on a terminal, and not among the rows.
fn progress_bar(rows: u64, rows_go_to_stdout: bool) -> ProgressBar {
    use std::io::IsTerminal;
    if rows_go_to_stdout && std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} rows, {eta} left");
    ProgressBar::new(rows).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn tell_doubts(summary: &Summary) {
    let mut words: Vec<(&String, &usize)> = summary.doubtful_words.iter().collect();
    words.sort_by_key(|&(_, &rows)| std::cmp::Reverse(rows));
    if !words.is_empty() {
        note(format_args!(
            "note: left {} alone for a word that is ambiguous, or looks like a listed one: {}",
            counted(summary.doubtful_words.values().sum::<usize>(), "row"),
            some_of(words.iter().map(|(word, _)| word), 8)
        ));
    }
}

fn tell_judgements(summary: &Summary) {
    for (causes, what) in
        [(&summary.refuted, "refuted and left out"), (&summary.unknown, "written unchecked")]
    {
        let counts = causes.iter().map(|(cause, count)| format!("{cause} ({count})"));
        if !causes.is_empty() {
            note(format_args!(
                "note: {} {what}: {}",
                counted(causes.values().sum::<usize>(), "row"),
                some_of(counts, 8)
            ));
        }
    }
}

fn report(
    augmenter: &Augmenter,
    data: &Dataset,
    amount: Amount,
    was_judged: bool,
    summary: &Summary,
) {
    let (unknown, label) = (summary.unknown.values().sum::<usize>(), augmenter.method().trust());
    let trust = match (was_judged, summary.made - unknown) {
        (false, _) | (true, 0) => label.to_string(),
        (true, _) if unknown == 0 => Trust::Checked.to_string(),
        (true, checked) => format!("{checked} {}, {unknown} {label}", Trust::Checked),
    };
    let words: usize = augmenter.types().map(<[_]>::len).sum();
    let types = counted(
        augmenter.types().len(),
        if augmenter.induction().is_some() { "learned type" } else { "type" },
    );
    note(format_args!(
        "made {} from {}, with {}{}; trust: {}",
        counted(summary.made, "new example"),
        counted(data.examples().len(), "row"),
        match augmenter.method() {
            Method::Group | Method::Local => format!(
                "{} maps of {}",
                augmenter.method().name(),
                counted(augmenter.lexicon().len(), "symbol")
            ),
            _ => format!("{} in {types}", counted(words, "word")),
        },
        if summary.excluded > 0 {
            format!(", and excluded {}", counted(summary.excluded, "other"))
        } else {
            String::new()
        },
        trust,
    ));
    let has_targets = data.examples().fields().windows(2).any(|pair| pair[0] != pair[1]);
    if summary.with_lone_words > 0 && has_targets {
        note(format_args!(
            "note: in {} a word is there without its meaning, and moves alone; `paired = true` in the lexicon stops that",
            counted(summary.with_lone_words, "row")
        ));
    }
    let asked = if let Amount::Count(count) = amount { count } else { data.examples().len() };
    if !summary.exhausted && summary.made < asked {
        note(
            "that is fewer than asked for: the composition refutes nearly all; `lexsym induce --composition` repairs a lexicon",
        );
    }
    if summary.exhausted && amount != Amount::All {
        note(
            "that is fewer than asked for: this lexicon and method make no others (`lexsym induce DATA` says which words are left alone)",
        );
    }
}

fn why_none(arguments: &Arguments, augmenter: &Augmenter, summary: &Summary) -> &'static str {
    match (augmenter.types().len(), augmenter.induction()) {
        _ if !summary.refuted.is_empty() => {
            "the composition refutes all that were tried\n  help: `lexsym soundness` gives a smallest counterexample"
        }
        _ if summary.excluded > 0 => "all that can be made are in the --exclude file",
        _ if summary.repeats > 0 => {
            "everything that this lexicon can make is in the data already\n  help: add words to the lexicon (`lexsym induce DATA -o FILE` saves the learned one)"
        }
        (0, Some(_)) => {
            "there is too little evidence that any two words are interchangeable\n  help: `lexsym induce DATA` gives the reason for each word; add examples, or write the types yourself and pass --lexicon"
        }
        _ if summary.with_symbols == 0 && !summary.doubtful_words.is_empty() => {
            "every example was left alone"
        }
        _ if summary.with_symbols > 0
            && matches!(arguments.method, Method::Group | Method::Local) =>
        {
            "no map of this kind moves a symbol of these examples\n  help: `lexsym explain L A B` says what keeps two words apart"
        }
        (0, None) if matches!(arguments.method, Method::Swap | Method::Substitute) => {
            "the lexicon has no two words of one type\n  help: list interchangeable words together under [types]"
        }
        _ if summary.with_symbols == 0 => {
            "no example holds a word of the lexicon\n  help: check its spellings, and that --source and --target name the right columns"
        }
        _ if !arguments.keep.is_empty() => {
            "every swap would change text that --keep protects, or break the lexicon"
        }
        _ => {
            "in every example, a change would break a relation, part a word from its meaning, or miss a word that is also there in capitals\n  help: give each word its entry under [meanings]; `lexsym explain L A B` says what keeps two words apart"
        }
    }
}
