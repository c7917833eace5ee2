//! What a checker that has no tables of Unicode must be told of a certificate's characters.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::data::{Split, class_name, lower_first, tokens};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Tables {
    /// Those beyond ASCII that are no letters, with their classes.
    characters: BTreeSet<(char, String)>,
    /// First tokens, with and without their capitals.
    capitals: BTreeSet<(String, String)>,
}

impl Tables {
    pub(super) fn add_characters(&mut self, text: &str) {
        for c in text.chars().filter(|c| !c.is_ascii()) {
            self.characters.extend(class_name(c).map(|class| (c, class.to_owned())));
        }
    }

    pub(super) fn add_capital(&mut self, source: &str, split: Split) {
        let first = tokens(source, split).next().map(|it| it.text);
        let first = first.filter(|it| !it.is_ascii() || it.starts_with("IJ"));
        self.capitals.extend(first.and_then(|it| Some((it.to_owned(), lower_first(it)?))));
    }

    pub(super) fn are_true(&self) -> bool {
        self.characters.iter().all(|(c, class)| !c.is_ascii() && class_name(*c) == Some(class))
            && self.capitals.iter().all(|(token, small)| lower_first(token).as_ref() == Some(small))
    }
}
