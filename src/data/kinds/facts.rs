//! What a note says of one word and not of another: `Graz is in Austria`, `Bern is in Switzerland`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::Row;
use crate::data::Replacement;

/// A surveyed row, and the words of its cell but for the row's own.
pub(super) type Note<'s, 'a> = (&'s Row<'a>, FxHashSet<String>);

/// For each type and word, the tokens of the column that come and go with it, and how often each
/// was seen there.
#[derive(Debug, Default)]
pub(super) struct Facts(FxHashMap<usize, FxHashMap<String, FxHashMap<String, usize>>>);

#[derive(Default)]
struct Template<'s> {
    rows: usize,
    words: FxHashSet<&'s str>,
    tokens: FxHashMap<&'s str, usize>,
}

impl Facts {
    /// A token is a fact if it differs between rows that differ only in their words, and no word is
    /// seen both with it and without it.
    pub(super) fn of(notes: &[Note<'_, '_>]) -> Self {
        let uses = Vec::from_iter(notes.iter().flat_map(|(row, tokens)| {
            row.lone_words().into_iter().map(move |word| (word, row.template(), tokens))
        }));
        let mut templates = FxHashMap::<_, Template<'_>>::default();
        let mut beside = FxHashMap::<_, FxHashMap<&str, usize>>::default();
        for &(word, template, tokens) in &uses {
            let (template, beside) =
                (templates.entry((word.0, template)).or_default(), beside.entry(word).or_default());
            template.rows += 1;
            template.words.insert(word.1);
            for token in tokens {
                *template.tokens.entry(token).or_default() += 1;
                *beside.entry(token).or_default() += 1;
            }
        }
        let mut facts = FxHashSet::default();
        for ((word_type, _), template) in templates.iter().filter(|it| it.1.words.len() > 1) {
            let differing = template.tokens.iter().filter(|it| *it.1 < template.rows);
            facts.extend(differing.map(|(&token, _)| (*word_type, token)));
        }
        for &(word, template, tokens) in &uses {
            let template = &templates[&(word.0, template)];
            for &token in beside[&word].keys() {
                if template.tokens.contains_key(token) && !tokens.contains(token) {
                    facts.remove(&(word.0, token));
                }
            }
        }
        let mut this = Self::default();
        for ((word_type, word), tokens) in beside {
            let own = tokens.into_iter().filter(|it| facts.contains(&(word_type, it.0)));
            let own = FxHashMap::from_iter(own.map(|(token, count)| (token.to_owned(), count)));
            if !own.is_empty() {
                this.0.entry(word_type).or_default().insert(word.to_owned(), own);
            }
        }
        this
    }

    /// Whether a cell with these tokens says of each replaced word just what is said of the new one.
    pub(super) fn suit(&self, tokens: &FxHashSet<String>, moved: &[Replacement<'_>]) -> bool {
        moved.iter().all(|word| {
            let Some(words) = word.word_type.and_then(|it| self.0.get(&it)) else { return true };
            let is_said_of_new =
                |token| words.get(word.new).is_some_and(|it| it.contains_key(token));
            let mut old = words.get(word.old).into_iter().flat_map(|it| it.keys());
            // What was seen once may be one writer's wording.
            let mut new = words.get(word.new).into_iter().flatten().filter(|it| *it.1 > 1);
            old.all(|token| !tokens.contains(token) || is_said_of_new(token))
                && new.all(|(token, _)| tokens.contains(token))
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
