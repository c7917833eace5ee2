//! `lexsym maps`.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;

use super::Exit;
use super::encoding::EncodingArgument;
use super::print::{counted, note, print, some_of, to_json};
use crate::error::suggest;
use crate::lexicon::maps::{DEFAULT_BUDGET, unshared_relations};
use crate::lexicon::symmetry::cycles;
use crate::lexicon::{Count, Lexicon, ListEnd, MapCount, MapList, MapOptions, Symbol};
use crate::{Error, Result};

/// List or count the maps that preserve a lexicon's relations, under constraints
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lexsym maps weekdays --injective --send Monday=Friday\n  \
    lexsym maps old.toml new.toml --one-way --count")]
pub(super) struct Arguments {
    /// A lexicon file, or the name of a bundled one
    #[arg(value_name = "L")]
    source: PathBuf,

    /// The lexicon to map into, whose relations are matched by name [default: L itself]
    #[arg(value_name = "L2")]
    target: Option<PathBuf>,

    /// Send A to B; repeat it for more pairs
    #[arg(long, value_name = "A=B")]
    send: Vec<String>,

    /// Keep these symbols as they are
    #[arg(long, value_name = "A,B,...")]
    fix: Vec<String>,

    /// Let no two symbols share an image; within one lexicon, these are its symmetries
    #[arg(long)]
    injective: bool,

    /// Keep facts true, but let falsehoods become true too
    #[arg(long)]
    one_way: bool,

    /// Take one map from each class that the target's symmetries turn into each other
    #[arg(long)]
    up_to_symmetry: bool,

    /// Print only how many there are
    #[arg(long, conflicts_with_all = ["limit", "all"])]
    count: bool,

    /// List at most this many
    #[arg(long, value_name = "N", default_value = "20")]
    limit: std::num::NonZeroUsize,

    /// List them all
    #[arg(long, conflicts_with = "limit")]
    all: bool,

    /// Print the answer as JSON
    #[arg(long)]
    json: bool,

    /// Stop after this many steps, with what is known so far
    #[arg(long, value_name = "STEPS", default_value_t = DEFAULT_BUDGET)]
    budget: u64,

    #[command(flatten)]
    encoding: EncodingArgument,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let source = &arguments.encoding.read(&arguments.source, Lexicon::parse)?;
    let other = arguments.encoding.lexicon(arguments.target.as_deref())?;
    let other = other.as_ref();
    let options = arguments.options(source, other.unwrap_or(source))?;
    if let Some(target) = other {
        note_unshared(source, target);
        if !options.one_way {
            note_unshared(target, source);
        }
    }
    let (found_any, budget_lasted) = if arguments.count {
        let count = source.count_maps(other, &options)?;
        print_count(&count, arguments.json)?;
        (count.count.is_some(), count.is_complete)
    } else {
        let list = source.maps(other, &options)?;
        print_list(&list, source, other, arguments.json)?;
        (!list.maps.is_empty(), list.end != ListEnd::Budget)
    };
    if !budget_lasted {
        note(
            "the budget ran out, and there may be more\n  help: raise --budget, or add constraints",
        );
        return Ok(Exit::Unknown);
    }
    Ok(if found_any { Exit::Done } else { Exit::Refuted })
}

impl Arguments {
    fn options(&self, source: &Lexicon, target: &Lexicon) -> Result<MapOptions> {
        let pair = |(from, to)| Ok((find_symbol(source, from)?, find_symbol(target, to)?));
        // A name may itself hold `=` or `,`.
        let sent = self.send.iter().map(|text| {
            let mut splits = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
            let known = splits.find(|(a, b)| source.symbol(a).and(target.symbol(b)).is_some());
            let wrong = || Error::Usage(format!("--send takes A=B, and `{text}` has no `=`"));
            pair(known.or(text.split_once('=')).ok_or_else(wrong)?)
        });
        let fixed = self.fix.iter().flat_map(|text| match source.symbol(text) {
            Some(_) => vec![text.as_str()],
            None => text.split(',').map(str::trim).collect(),
        });
        Ok(MapOptions {
            send: sent.chain(fixed.map(|name| pair((name, name)))).collect::<Result<_>>()?,
            injective: self.injective,
            one_way: self.one_way,
            up_to_symmetry: self.up_to_symmetry,
            limit: (!self.all).then_some(self.limit.get()),
            budget: self.budget,
        })
    }
}

pub(super) fn find_symbol(lexicon: &Lexicon, name: &str) -> Result<Symbol> {
    lexicon.symbol(name).ok_or_else(|| {
        let names = || lexicon.symbols().map(|symbol| lexicon.name(symbol));
        let is_sense = |other: &&str| other.strip_prefix(name).is_some_and(|s| s.starts_with('#'));
        let help = names().find(is_sense).map(|sense| format!("name one sense, such as `{sense}`"));
        let help = help.or_else(|| suggest(name, names()));
        Error::Usage(format!(
            "{} has no symbol `{name}`{}",
            title(lexicon),
            help.map(|help| format!("\n  help: {help}")).unwrap_or_default()
        ))
    })
}

fn title(lexicon: &Lexicon) -> &str {
    lexicon.source_name().unwrap_or("the lexicon")
}

fn note_unshared(lexicon: &Lexicon, other: &Lexicon) {
    let names = unshared_relations(lexicon, other);
    if !names.is_empty() {
        let names = some_of(names.iter(), 8);
        note(format_args!("missing from {}, and so taken as empty there: {names}", title(other)));
    }
}

fn print_count(MapCount { count, is_complete }: &MapCount, json: bool) -> Result<()> {
    if json {
        let decimal = count.as_ref().map_or(Some("0".to_owned()), Count::decimal);
        let log10 = count.as_ref().map(Count::log10);
        return print(json!({"complete": is_complete, "count": decimal, "count_log10": log10}));
    }
    let number = count.as_ref().map_or("0".to_owned(), Count::to_string);
    print(format_args!("{}{number}", if *is_complete { "" } else { "at least " }))
}

#[derive(Serialize)]
struct Listing<'a> {
    complete: bool,
    maps: Vec<IndexMap<&'a str, &'a str>>,
}

fn print_list(list: &MapList, source: &Lexicon, other: Option<&Lexicon>, json: bool) -> Result<()> {
    let target = other.unwrap_or(source);
    // Within one lexicon, what stays goes without saying.
    let moves = |images: &Vec<Symbol>| -> Vec<(Symbol, Symbol)> {
        let pairs = source.symbols().zip(images.iter().copied());
        pairs.filter(|(from, to)| other.is_some() || from != to).collect()
    };
    let named = |&(from, to): &(Symbol, Symbol)| (source.name(from), target.name(to));
    let line = |moves: Vec<(Symbol, Symbol)>| {
        let mut images: Vec<Symbol> = moves.iter().map(|&(_, to)| to).collect();
        images.sort_unstable();
        let permutes = other.is_none() && moves.iter().map(|&(from, _)| from).eq(images);
        match permutes.then(|| source.check(&moves)) {
            _ if moves.is_empty() => "identity".to_owned(),
            Some(Ok(symmetry)) => cycles(source, &symmetry),
            _ => Vec::from_iter(moves.iter().map(named).map(|(a, b)| format!("{a} -> {b}")))
                .join(", "),
        }
    };
    if json {
        let maps = list.maps.iter().map(|images| moves(images).iter().map(named).collect());
        return print(to_json(&Listing {
            complete: list.end == ListEnd::Complete,
            maps: maps.collect(),
        }));
    }
    if !list.maps.is_empty() {
        print(Vec::from_iter(list.maps.iter().map(moves).map(line)).join("\n"))?;
    }
    let maps = counted(list.maps.len(), "map");
    note(match list.end {
        ListEnd::Complete if list.maps.is_empty() => "no such map".to_owned(),
        ListEnd::Complete => maps,
        ListEnd::Limit => format!("stopped at {maps}: see --limit, --all and --count"),
        ListEnd::Budget => format!("{maps} so far"),
    });
    Ok(())
}
