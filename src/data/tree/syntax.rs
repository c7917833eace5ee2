//! One reading of trees, however they are written.
//!
//! Each syntax turns a text into the parts of the same tree in call notation, `f(key = x, y)`. So
//! what is learned from a tree does not depend on its punctuation, and markup is never a word.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Quoting, brackets, calls, lists, objects, sql};
use crate::data::{Split, Token, TokenKind, tokens};

/// How the trees of a field are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Syntax {
    /// `f(a, key=b)`.
    Calls,
    /// `(f a (:key b))`.
    Lists,
    /// A sentence with labelled brackets: `[IN:dim dim the [SL:room hall ] ]`, `dim the [room : hall]`.
    Brackets,
    /// Objects and lists, such as a tool call. Functions' names and keys are markup.
    Json,
    /// Terms as nested objects, each of which names its operator.
    JsonTerms,
    Sql,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Brackets, commas and `=`.
    Sign,
    /// Markup that says what the next value is: a key, a label, a function or a column.
    Place,
    /// A symbol that has arguments.
    Operator,
    Value,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Part<'a> {
    pub(crate) role: Role,
    /// With its escapes undone.
    pub(crate) text: Cow<'a, str>,
    /// Where an operator or a value is written.
    pub(crate) bytes: Range<usize>,
    pub(crate) quoting: Quoting,
}

/// The share of a field's texts that must be written in one syntax. The rest may be broken.
const MOST: f64 = 0.8;

impl Syntax {
    pub(crate) const ALL: [Self; 6] =
        [Self::Calls, Self::Lists, Self::Brackets, Self::Json, Self::JsonTerms, Self::Sql];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Calls => "calls",
            Self::Lists => "lists",
            Self::Brackets => "brackets",
            Self::Json => "json",
            Self::JsonTerms => "json-terms",
            Self::Sql => "sql",
        }
    }

    /// The syntax of some texts, each of which comes after its sentence.
    pub(crate) fn detect(pairs: &[[&str; 2]]) -> Option<Self> {
        // A single word is a tree in any syntax.
        let texts = pairs.iter().map(|&[_, text]| text);
        let texts = Vec::from_iter(texts.filter(|it| tokens(it, Split::Words).nth(1).is_some()));
        let mostly = |test: fn(&str) -> bool| {
            let count = texts.iter().filter(|text| test(text)).count();
            count > 0 && count as f64 >= MOST * texts.len() as f64
        };
        // The items of a tokenised formula are not values of one kind, so it is read as words.
        if 3 * texts.iter().filter(|text| objects::is_token_list(text)).count() > texts.len() {
            None
        } else if mostly(objects::is_json) {
            Some(if objects::are_terms(&texts) { Self::JsonTerms } else { Self::Json })
        } else if mostly(sql::is_query) {
            Some(Self::Sql)
        } else if brackets::mark_sentences(pairs) {
            Some(Self::Brackets)
        } else if mostly(lists::is_list) {
            Some(Self::Lists)
        } else {
            mostly(calls::is_call).then_some(Self::Calls)
        }
    }

    /// The parts of a text. One that is broken has none, unless it can still be read as words.
    pub(crate) fn parts(self, text: &str) -> Vec<Part<'_>> {
        let as_words = || vec![Part::value(text, 0..text.len(), Quoting::Plain)];
        match self {
            Self::Calls => calls::parts(text).unwrap_or_else(as_words),
            Self::Lists => lists::parts(text).unwrap_or_else(as_words),
            Self::Brackets => join_places(brackets::parts(text).unwrap_or_default()),
            Self::Json => join_places(objects::parts(text, false).unwrap_or_default()),
            Self::JsonTerms => objects::parts(text, true).unwrap_or_default(),
            Self::Sql => join_places(sql::parts(text).unwrap_or_default()),
        }
    }

    /// Whether the syntax itself says what each value is, so that no statistics are needed.
    pub(crate) fn names_places(self) -> bool {
        matches!(self, Self::Brackets | Self::Json | Self::Sql)
    }

    /// Whether a value is one thing, with no words or structure inside it.
    pub(crate) fn has_atomic_values(self) -> bool {
        matches!(self, Self::Brackets | Self::Sql)
    }
}

impl<'a> Part<'a> {
    pub(super) fn sign(text: &'a str) -> Self {
        Self { role: Role::Sign, ..Self::place(text) }
    }

    pub(super) fn place(text: impl Into<Cow<'a, str>>) -> Self {
        Self { role: Role::Place, text: text.into(), bytes: 0..0, quoting: Quoting::Plain }
    }

    /// The value that is written at these bytes of `text`.
    pub(super) fn value(text: &'a str, bytes: Range<usize>, quoting: Quoting) -> Self {
        Self { role: Role::Value, text: quoting.read(&text[bytes.clone()]), bytes, quoting }
    }

    pub(super) fn operator(text: &'a str, bytes: Range<usize>, quoting: Quoting) -> Self {
        Self { role: Role::Operator, ..Self::value(text, bytes, quoting) }
    }

    /// `place = value ,`
    pub(super) fn placed(place: impl Into<Cow<'a, str>>, value: Self) -> [Self; 4] {
        [Self::place(place), Self::sign("="), value, Self::sign(",")]
    }

    /// A place is one token. Offsets count in [`Self::text`].
    pub(crate) fn tokens(&self, split: Split) -> impl Iterator<Item = Token<'_>> {
        let is_whole = self.role == Role::Place;
        let whole = is_whole.then_some(Token { text: &self.text, start: 0, kind: TokenKind::Word });
        whole.into_iter().chain(tokens(if is_whole { "" } else { &self.text }, split))
    }

    /// Where some bytes of [`Self::text`] are in `tree`, the text that this is a part of.
    pub(crate) fn locate(&self, tree: &str, bytes: Range<usize>) -> Range<usize> {
        let written = &tree[self.bytes.clone()];
        let locate = |offset| match written.len() == self.text.len() {
            true => self.bytes.start + offset,
            false => self.bytes.start + self.quoting.locate(written, offset),
        };
        locate(bytes.start)..locate(bytes.end)
    }
}

/// The place of a value that is no argument of anything known, and must not move.
pub(crate) const NOWHERE: &str = "?";
/// Parts the places of a value that has several in one tree.
pub(crate) const AND: &str = " & ";

/// Each value that has a place of its own, after that place.
pub(crate) fn placed_values<'p, 'a>(
    parts: &'p [Part<'a>],
) -> impl Iterator<Item = (&'p str, &'p Part<'a>)> {
    let placed =
        parts.windows(3).filter(|it| it[0].role == Role::Place && it[2].role == Role::Value);
    placed.map(|it| (&*it[0].text, &it[2]))
}

/// A value that is in several places is one thing, which must suit them all. One that is spelled like
/// a label, as `track` is beside `[SL:track`, may be what chose that label, and must not move.
fn join_places(mut parts: Vec<Part<'_>>) -> Vec<Part<'_>> {
    // A list of more is data, and each of its values would get a very long name.
    const MOST_PLACES: usize = 8;
    let labels = parts.iter().filter(|part| part.role == Role::Place);
    let labels = FxHashSet::from_iter(
        labels.filter_map(|it| it.text.rsplit([':', '.']).next()).map(str::to_lowercase),
    );
    let mut places: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (place, value) in placed_values(&parts) {
        places.entry(&value.text).or_default().push(place);
    }
    let joined = places.into_iter().filter_map(|(value, mut places)| {
        places.sort_unstable();
        places.dedup();
        let is_immovable = places.contains(&NOWHERE)
            || places.len() > MOST_PLACES
            || labels.contains(&value.to_lowercase());
        let place = || if is_immovable { NOWHERE.into() } else { places.join(AND) };
        (is_immovable || places.len() > 1).then(|| (value.to_owned(), place()))
    });
    let joined = FxHashMap::<String, String>::from_iter(joined);
    for at in 2..parts.len() {
        if let Some(place) = joined.get(&*parts[at].text)
            && (parts[at - 2].role, parts[at].role) == (Role::Place, Role::Value)
        {
            parts[at - 2].text = place.clone().into();
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(sentence: &str, texts: &[&str]) -> (Syntax, String) {
        let syntax =
            Syntax::detect(&Vec::from_iter(texts.iter().map(|it| [sentence, it]))).unwrap();
        let parts = syntax.parts(texts[0]);
        let all = parts.iter().flat_map(|part| part.tokens(Split::Words));
        (syntax, Vec::from_iter(all.map(|token| token.text)).join(" "))
    }

    #[test]
    fn one_tree_reads_alike_in_each_syntax() {
        let tree = "eat ( agent = cat , theme = cake ( on = bed ) )";
        let json = r#"{"name": "eat", "agent": {"name": "cat"}, "theme": {"name": "cake", "on": {"name": "bed"}}}"#;
        let calls = r#"{"name": "eat", "arguments": {"agent": {"name": "cat", "arguments": {}},
            "theme": {"name": "cake", "arguments": {"on": {"name": "bed"}}}}}"#;
        for (syntax, text) in [
            (Syntax::Calls, "eat(agent=cat, theme=cake(on=bed))"),
            (Syntax::Lists, "(eat (:agent cat) (:theme (cake (:on bed))))"),
            (Syntax::Lists, "(eat :agent cat :theme (cake :on bed))"),
            (Syntax::JsonTerms, json),
            (Syntax::JsonTerms, calls),
        ] {
            assert_eq!(read("", &[text]), (syntax, tree.to_owned()));
        }
    }

    #[test]
    fn markup_is_never_a_value() {
        let values = |sentence, text| {
            let parts = read(sentence, &[text]).0.parts(text);
            Vec::from_iter(placed_values(&parts).map(|(place, it)| format!("{place}: {}", it.text)))
        };
        let top = "[IN:play play the [SL:kind track ] [SL:track blue moss ] ]";
        assert_eq!(values("play the track blue moss", top), ["?: track", "SL:track: blue moss"]);
        assert_eq!(values("dim the hall", "dim the [room name : hall]"), ["room name: hall"]);
        assert_eq!(values("dim the red hall", "dim the [red hall](room)"), ["room: red hall"]);
        let call = r#"{"name": "dim", "arguments": {"name": "a\"b", "to": [3, 4]}}"#;
        assert_eq!(values("", call), ["dim.name: a\"b", "dim.to: 3", "dim.to: 4"]);
        let nested = r#"{"function": {"name": "dim", "arguments": "{\"room\": \"hall\"}"}}"#;
        assert_eq!(values("", nested), ["dim.room: hall"]);
        assert_eq!(values("", "{'name': 'Ann', 'kin': 'Ann'}"), ["kin & name: Ann"; 2]);
    }

    #[test]
    fn sentences_and_other_languages_are_no_trees() {
        for text in [
            "select a seat from the list",
            "[A-Z]+ ( dog ) x",
            "SELECT ?x FROM <g> WHERE { ?x a ?y }",
        ] {
            assert_eq!(Syntax::detect(&[["words", text]]), None, "{text}");
        }
    }
}
