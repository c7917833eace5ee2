//! Names that need no declaration, but are used once and look like a typo of another.
//!
//! A word outside every type is a mistake if it stands nowhere else and is one letter away from a
//! word of a type. One that is like no word only gets a note, and only if it has a meaning of its
//! own while a word lacks one in a type whose others have them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{is_typo, line_of, suggest};
use crate::lexicon::Entries;
use crate::lexicon::spec::node::{Checked, Node};

/// The pairs of names that are compared. A spec with more was written by a program.
const MOST_PAIRS: usize = 1_000_000;

/// A note on a meaning that may be meant for a word which is spelled quite otherwise.
pub(super) fn stray_meaning(root: Node<'_>, entries: &Entries) -> Option<String> {
    let has_meaning = |word: &String| entries.meanings.contains_key(word);
    let mut mixed = entries.types.iter().filter(|it| it.words.iter().any(has_meaning));
    let (name, meaningless) =
        mixed.find_map(|it| Some((&it.name, it.words.iter().find(|it| !has_meaning(it))?)))?;
    let mut meant = FxHashMap::<&String, usize>::default();
    entries.meanings.values().flatten().for_each(|it| *meant.entry(it).or_default() += 1);
    let uses = root.uses();
    // Another form of a listed word shares its meaning.
    let is_stray = |word: &str| {
        let mut meanings = entries.meanings.get(word).into_iter().flatten();
        uses.get(word) == Some(&1) && meanings.all(|it| meant[it] == 1)
    };
    let stray = root.section("meanings").ok()?.into_iter().find(|it| is_stray(it.key.trim()))?;
    Some(format!(
        "{}: line {}: `{}` is in no type, while `{meaningless}` in `{name}` has no meaning",
        root.source.name,
        line_of(root.source.text, stray.key_span.start),
        stray.key
    ))
}

/// A word may be fixed or have a meaning without being in a type, so only a near miss is a mistake.
pub(super) fn check(root: Node<'_>, entries: &Entries) -> Checked<()> {
    let typed = || entries.types.iter().flat_map(|it| &it.words).map(String::as_str);
    let meanings = entries.meanings.values().flatten().map(String::as_str);
    let (listed, meanings) = (FxHashSet::from_iter(typed()), FxHashSet::from_iter(meanings));
    let is_unlisted = |word: &str| !listed.contains(word) && !meanings.contains(word);
    let uses = std::cell::LazyCell::new(|| root.uses());
    let is_used_once = |word: &str| uses.get(word).is_none_or(|&count| count == 1);

    let lacks_meaning = |it: &&str| !entries.meanings.contains_key(*it) && !meanings.contains(it);
    let meaningless = Vec::from_iter(typed().filter(lacks_meaning));
    let fixed = FxHashSet::from_iter(entries.fixed.iter().map(String::as_str));
    let mut keys = root.section("meanings")?;
    keys.retain(|it| is_unlisted(it.key.trim()) && !fixed.contains(it.key.trim()));
    for entry in keys.iter().take(MOST_PAIRS / meaningless.len().max(1)) {
        let word = entry.key.trim();
        // `cat` is no typo of `dog`, nor `1` from `2`.
        let near = meaningless.iter().copied().filter(|it| is_typo(word, it, 4));
        if let Some(help) = suggest(word, near).filter(|_| is_used_once(word)) {
            let cause = format!("`{word}` is in no type, and a word like it has no meaning");
            return Err(entry.fault(cause).with_help(format!("{help} If not, add it to a type")));
        }
    }

    let nodes = root.get("fixed").map(Node::one_or_more).unwrap_or_default();
    let unlisted = nodes.into_iter().zip(&entries.fixed);
    let unlisted =
        unlisted.filter(|(_, word)| is_unlisted(word) && !entries.meanings.contains_key(*word));
    for (node, word) in unlisted.take(MOST_PAIRS / listed.len().max(1)) {
        // `cats` may be fixed so as not to be taken for a misspelt `cat`.
        let is_inflected = |it: &str| word.strip_prefix(it).is_some_and(|end| !it.ends_with(end));
        let near = typed().filter(|it| !is_inflected(it) && is_typo(word, it, 4));
        if let Some(help) = suggest(word, near).filter(|_| is_used_once(word)) {
            let cause = format!("`{word}` is fixed, but stands nowhere else");
            return Err(node.fault(cause).with_help(format!("{help} If not, add it to a type")));
        }
    }
    Ok(())
}
