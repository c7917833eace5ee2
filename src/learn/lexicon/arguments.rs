//! Which arguments of different tools take the same things, although no value shows it.
//!
//! Many files call each tool once. Two arguments are then pooled if they have the same key, and
//! their values look alike and are introduced alike: `location`, a name, after `in`.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::data::phrasing::unit;
use crate::data::{Split, TokenKind, fold, tokens};

/// Keys whose numbers mean another thing in each tool.
const VAGUE: [&str; 8] = ["value", "number", "size", "data", "input", "id", "code", "target"];
/// Words of keys whose names suit any tool. A team, an artist or an event belongs to its own.
const UNIVERSAL: [&str; 8] =
    ["location", "city", "town", "country", "origin", "destination", "company", "recipient"];

/// What a mention of an argument has in common with those that it may replace.
pub(super) fn context(place: &str, sentence: &str, bytes: &Range<usize>) -> Option<String> {
    // No cue is longer.
    const REACH: usize = 30;
    let key = place.rsplit_once('.')?.1.to_lowercase();
    let (before, value) = (&sentence[..bytes.start], &sentence[bytes.clone()]);
    if value.starts_with(|c: char| c.is_ascii_digit()) && value.parse::<f64>().is_ok() {
        // As many digits, so that no year becomes a count.
        let digits = value.bytes().take_while(u8::is_ascii_digit).count();
        let is_vague = key.chars().nth(1).is_none() || VAGUE.contains(&&*key);
        return (!is_vague)
            .then(|| format!("{key} {digits} {}", unit(before, &sentence[bytes.end..])));
    }
    let is_name = UNIVERSAL.iter().any(|it| key.contains(it))
        && value.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
        && !value.contains(|c: char| c.is_numeric());
    let near = before.char_indices().rev().take(REACH).last().map_or("", |(at, _)| &before[at..]);
    let cue = tokens(near, Split::Unspaced).last().filter(|it| it.kind == TokenKind::Word)?;
    // `Oslo`, `Oslo, Norway` and `Oslo fjord` are three shapes.
    let ends_low = value.rsplit(' ').next().is_some_and(|it| it.starts_with(char::is_lowercase));
    is_name.then(|| format!("{key} {} {} {ends_low}", fold(cue.text), value.contains(',')))
}

type Type = (Vec<String>, IndexSet<String>);

/// Joins the types whose places have a context in common.
pub(super) fn pool<'a>(
    types: Vec<Type>,
    contexts_of: impl Fn(&str) -> Option<&'a IndexSet<String>>,
) -> Vec<Type> {
    let (mut pools, mut first) = (UnionFind::new(types.len()), FxHashMap::default());
    for (at, (places, _)) in types.iter().enumerate() {
        for context in places.iter().filter_map(|place| contexts_of(place)).flatten() {
            pools.union(*first.entry(context).or_insert(at), at);
        }
    }
    let mut pooled = IndexMap::<usize, Type>::new();
    for (at, (places, values)) in types.into_iter().enumerate() {
        let pool = pooled.entry(pools.find(at)).or_default();
        pool.0.extend(places);
        pool.1.extend(values);
    }
    pooled.into_values().collect()
}
