//! Which labels a word may take over from the one that it replaces.

use rustc_hash::{FxHashMap, FxHashSet};

/// The labels that words have had, in tags or in spans.
#[derive(Debug, Default)]
pub(super) struct Labels {
    /// By the word in lower case.
    seen: FxHashMap<String, Vec<String>>,
    /// Labels that one word has had, as `from` and `to` are: roles of one kind of thing.
    interchangeable: FxHashSet<[String; 2]>,
}

impl Labels {
    pub(super) fn record(&mut self, word: &str, label: &str) {
        // A word with more has no label of its own.
        const MOST: usize = 32;
        let labels = self.seen.entry(word.to_lowercase()).or_default();
        if labels.len() < MOST && !labels.iter().any(|it| it == label) {
            for other in labels.iter() {
                self.interchangeable
                    .extend([[other.clone(), label.to_owned()], [label.to_owned(), other.clone()]]);
            }
            labels.push(label.to_owned());
        }
    }

    /// The word's label, if it has had no other.
    pub(super) fn only_one(&self, word: &str) -> Option<&str> {
        self.seen.get(&word.to_lowercase()).filter(|it| it.len() == 1).map(|it| &*it[0])
    }

    /// False for `Peru` and `city`, if `Peru` was a `country` and no word has been both.
    pub(super) fn allows(&self, word: &str, label: &str) -> bool {
        let is_interchangeable = |seen: &String| {
            seen == label || self.interchangeable.contains(&[seen.clone(), label.to_owned()])
        };
        self.seen
            .get(&word.to_lowercase())
            .is_none_or(|labels| labels.iter().any(is_interchangeable))
    }
}
