//! Checking that a row is the image of a trusted one.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Accepted, Flaw, require, same_tokens};
use crate::data::Split;
use crate::lexicon::{Hom, Lexicon, Symbol};

/// How a lexicon's symbols are written in rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spelling {
    /// Whether the user gave the lexicon. Otherwise it was learned, and may be wrong.
    pub(crate) given: bool,
    /// For each text. One that follows the edits of another has none, and is not checked.
    pub(crate) splits: Vec<Option<Split>>,
    /// For each symbol and style, the texts that stand for it.
    pub(crate) forms: Vec<Vec<Vec<String>>>,
    /// Each word that has another form before some words, and that form: `a ` and `an `.
    pub(crate) articles: Vec<[String; 2]>,
}

/// A trusted row, as the lexicon reads it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parent {
    pub(crate) index: usize,
    /// Those that it mentions or may mention, and their attributes.
    pub(crate) symbols: Vec<u32>,
    /// Those that may neither move nor come in, such as one that is only a part of a name here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pinned: Vec<u32>,
    pub(crate) texts: Vec<Vec<Piece>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) text: String,
    /// A symbol, and the style that it is written in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mention: Option<(u32, usize)>,
}

/// A text, one of its pieces, and what stands in its place.
pub(crate) type Edit = (usize, usize, String);

impl Spelling {
    /// Whether the row is the parent's image under a symmetry of a lexicon that was given.
    pub(crate) fn check_symmetry(
        &self,
        (parent, edits): (&Parent, &[Edit]),
        map: &Hom,
        texts: &[&str],
    ) -> Result<Accepted, Flaw> {
        require(self.given, "an image under a learned lexicon is not known to be valid")?;
        require(map.is_symmetry(), "the map is no symmetry")?;
        self.check_texts((parent, edits), map, texts).map(|()| Accepted(()))
    }

    /// Whether it is the image under a local map that merges nothing. That makes no row valid.
    pub(crate) fn check_local(
        &self,
        (parent, edits): (&Parent, &[Edit]),
        (lexicon, moves): (&Lexicon, &[(Symbol, Symbol)]),
        texts: &[&str],
    ) -> Result<(), Flaw> {
        let mut symbols = Vec::from_iter(parent.symbols.iter().copied().map(Symbol));
        symbols.sort_unstable();
        symbols.dedup();
        let map = lexicon.check_local(&symbols, moves).map_err(|_| "the kernel refuses the map")?;
        symbols.sort_unstable_by_key(|&it| map.apply(it));
        let merges = symbols.windows(2).any(|pair| map.apply(pair[0]) == map.apply(pair[1]));
        require(!merges, "the map merges two symbols")?;
        self.check_texts((parent, edits), &map, texts)
    }

    fn check_texts(
        &self,
        (parent, edits): (&Parent, &[Edit]),
        map: &Hom,
        texts: &[&str],
    ) -> Result<(), Flaw> {
        let count = self.splits.len();
        require([texts.len(), parent.texts.len()] == [count; 2], "a text is missing or too many")?;
        let is_free = |symbol: Symbol| !parent.pinned.contains(&symbol.0);
        let may_move = |it: Symbol| map.apply(it) == it || is_free(it) && is_free(map.apply(it));
        require(
            parent.symbols.iter().all(|&it| may_move(Symbol(it))),
            "the map moves what must stay",
        )?;
        let mut edits = SmallVec::<[&Edit; 8]>::from_iter(edits);
        edits.sort_by_key(|it| (it.0, it.1));
        for (position, split) in self.splits.iter().enumerate() {
            let Some(split) = *split else { continue };
            let mut image = String::with_capacity(texts[position].len());
            for (nth, piece) in parent.texts[position].iter().enumerate() {
                let edit = edits.get(edits.partition_point(|it| (it.0, it.1) < (position, nth)));
                let new = edit.filter(|it| (it.0, it.1) == (position, nth));
                let new = new.map_or(&piece.text, |it| &it.2);
                self.check_piece(parent, piece, map, new)?;
                image.push_str(new);
            }
            require(same_tokens(&image, texts[position], split), "the image is another row")?;
        }
        Ok(())
    }

    fn check_piece(&self, parent: &Parent, old: &Piece, map: &Hom, new: &str) -> Result<(), Flaw> {
        let Some((symbol, style)) = old.mention else {
            let changes = |[from, to]: &[String; 2]| {
                old.text.strip_suffix(from).is_some_and(|it| new.strip_suffix(to) == Some(it))
            };
            let is_allowed = old.text == new || self.articles.iter().any(changes);
            return require(is_allowed, "an edit changes what is no symbol");
        };
        require(parent.symbols.contains(&symbol), "a mention is not among the parent's symbols")?;
        let image = map.apply(Symbol(symbol));
        let forms = self.forms.get(image.index()).and_then(|styles| styles.get(style));
        let is_form = || forms.is_some_and(|forms| forms.iter().any(|it| it == new));
        require(image.0 == symbol && old.text == new || is_form(), "a mention is not its image")
    }
}
