//! The LexSym authors' files: `{"walk": {"I_WALK": 5943}}`, alone or under `"lexicon"` beside
//! `"swapables"`, which lists for each word those that may replace it.

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use serde::Deserialize;

use crate::data::{SOURCE, TARGET};
use crate::lexicon::{Builder, Entries, EntryOffsets, Settings, WordType};

type Counts = IndexMap<String, IndexMap<String, f64>>;

#[derive(Deserialize)]
struct WithSwapables {
    lexicon: Counts,
    #[serde(default)]
    swapables: IndexMap<String, Vec<String>>,
}

pub(super) fn read(text: &str) -> serde_json::Result<Builder> {
    let keys: IndexMap<String, serde::de::IgnoredAny> = serde_json::from_str(text)?;
    let is_wrapped =
        keys.contains_key("lexicon") && (keys.len() == 1 || keys.contains_key("swapables"));
    let file = match is_wrapped {
        true => serde_json::from_str(text)?,
        false => WithSwapables { lexicon: serde_json::from_str(text)?, swapables: IndexMap::new() },
    };
    let seen = |counts: IndexMap<String, f64>| {
        counts.into_iter().filter(|(_, count)| *count > 0.0).map(|(symbol, _)| symbol).collect()
    };
    let mut meanings: IndexMap<String, Vec<String>> =
        file.lexicon.into_iter().map(|(word, counts)| (word, seen(counts))).collect();
    meanings.retain(|_, symbols| !symbols.is_empty());

    let mut components = UnionFind::new(meanings.len());
    for (word, peers) in &file.swapables {
        let mut members =
            std::iter::once(word).chain(peers).filter_map(|word| meanings.get_index_of(word));
        if let Some(first) = members.next() {
            members.for_each(|other| _ = components.union(first, other));
        }
    }
    let mut types: IndexMap<usize, WordType> = IndexMap::new();
    for (word, component) in
        meanings.keys().zip(components.into_labeling()).filter(|_| !file.swapables.is_empty())
    {
        let named = || WordType { name: format!("like_{word}"), ..WordType::default() };
        types.entry(component).or_insert_with(named).words.push(word.clone());
    }
    let (words_in, meanings_in) = (Some(SOURCE.to_owned()), Some(TARGET.to_owned()));
    // These dictionaries are learned, so a word need not always have its meaning.
    let settings = Settings { paired: true, ..Settings::default() };
    Ok(Entries {
        settings,
        types: types.into_values().collect(),
        meanings,
        words_in,
        meanings_in,
        ..Entries::default()
    }
    .to_builder(&EntryOffsets::default()))
}
