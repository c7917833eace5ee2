//! `lexsym align`.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Exit;
use super::aligner::{AlignerArguments, skip_bad_links};
use super::data::DataArguments;
use super::print::{counted, note};
use super::program::Timeout;
use crate::data::files::{OutputFile, refuse_overwrite};
use crate::data::tree::Notation;
use crate::data::{Links, word_spans};
use crate::learn::align::{align_all, token_links};
use crate::learn::{Hmm, TokenPair};
use crate::{Error, Result};

/// Link the words of each source to the tokens of its target, as `i-j` counted from 0
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexsym align train.tsv -o train.links")]
pub(super) struct Arguments {
    /// Where to write the links [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Split terms such as `city(loc_2(…))` into symbols, and print `source ||| target ||| links`
    #[arg(long)]
    tokens: bool,

    /// The same seed gives the same links
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    aligner: AlignerArguments,

    #[command(flatten)]
    timeout: Timeout,

    #[command(flatten)]
    data: DataArguments,
}

/// How many examples are looked at for terms that the user may have meant to split.
const SAMPLE: usize = 200;

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let output = arguments.output.as_deref();
    let inputs: Vec<&Path> = arguments.data.files().chain(arguments.aligner.files()).collect();
    refuse_overwrite(&inputs, output.as_slice())?;
    let mut data = arguments.data.read(None)?;
    if arguments.aligner.names_column() {
        skip_bad_links(&mut data)?;
    }
    let texts = data.text_pairs()?;
    let mut out = OutputFile::create(output)?;

    let spans = [0, 1].map(|side| split(&texts, side, arguments.tokens));
    let [sources, targets] = [0, 1].map(|side| -> Vec<Vec<&str>> {
        let rows = texts.iter().zip(&spans[side]);
        rows.map(|(texts, spans)| spans.iter().map(|span| &texts[side][span.clone()]).collect())
            .collect()
    });
    let pairs: Vec<TokenPair<'_>> =
        sources.iter().zip(&targets).map(|(source, target)| (&source[..], &target[..])).collect();
    let links: Vec<Links> = match arguments.aligner.named_links(&data)? {
        Some(given) => (0..given.len())
            .map(|at| token_links(&given[at], &spans[0][at], &spans[1][at]))
            .collect(),
        None => {
            let named = arguments.aligner.open(arguments.seed, arguments.timeout.duration())?;
            align_all(named.as_deref().unwrap_or(&Hmm::new(arguments.seed)), &pairs)?
        }
    };

    for (pair, links) in pairs.iter().zip(&links) {
        write_line(&mut out, arguments.tokens.then_some(pair), links)
            .map_err(|error| Error::io(out.name(), error))?;
    }
    out.commit()?;
    let total: usize = links.iter().map(Vec::len).sum();
    note(format_args!("{} in {}", counted(total, "link"), counted(links.len(), "example")));
    if !arguments.tokens && has_unspaced_terms(&texts[..texts.len().min(SAMPLE)]) {
        note(
            "note: these links count tokens between spaces; --tokens first splits terms into symbols",
        );
    }
    Ok(Exit::Done)
}

/// The bytes of the tokens of each source (0) or each target (1).
fn split(texts: &[[&str; 2]], side: usize, into_symbols: bool) -> Vec<Vec<Range<usize>>> {
    let notation =
        into_symbols.then(|| Notation::of_pairs(texts.iter().map(|it| [it[1 - side], it[side]])));
    let tokens = |text: &str| {
        notation.as_ref().map_or_else(|| word_spans(text), |notation| notation.symbols(text))
    };
    texts.par_iter().map(|texts| tokens(texts[side])).collect()
}

fn has_unspaced_terms(texts: &[[&str; 2]]) -> bool {
    let [words, symbols] = [false, true]
        .map(|into_symbols| split(texts, 1, into_symbols).iter().map(Vec::len).sum::<usize>());
    4 * symbols > 5 * words
}

fn write_line(
    out: &mut impl Write,
    tokens: Option<&TokenPair<'_>>,
    links: &Links,
) -> io::Result<()> {
    for side in tokens.into_iter().flat_map(|&(source, target)| [source, target]) {
        for token in side {
            write!(out, "{} ", token.replace(char::is_whitespace, "~"))?;
        }
        out.write_all(b"||| ")?;
    }
    for (nth, (i, j)) in links.iter().enumerate() {
        write!(out, "{}{i}-{j}", if nth == 0 { "" } else { " " })?;
    }
    writeln!(out)
}
