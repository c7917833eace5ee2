//! What a lexicon would make of a grammar's texts, and which of its symbols can move.

use rustc_hash::FxHashMap;

use super::Proved;
use crate::data::{Split, composed, lower_first, tokens};
use crate::lexicon::{Lexicon, Symbol};

/// The symbols that each may become. A local map needs to preserve no more than the facts that hold
/// of one symbol alone, so this is far more than its orbit.
pub(super) struct Peers {
    group_of: Vec<usize>,
    groups: Vec<Vec<Symbol>>,
}

impl Peers {
    pub(super) fn of(lexicon: &Lexicon) -> Self {
        let structure = lexicon.structure();
        let mut numbers = FxHashMap::<Vec<u32>, usize>::default();
        let mut peers = Self { group_of: Vec::new(), groups: Vec::new() };
        for symbol in lexicon.symbols() {
            let facts = structure.facts_of(symbol).iter();
            let own = facts.filter(|&&fact| structure.tuple(fact).iter().all(|&it| it == symbol));
            let relations = own.map(|fact| fact.relation).collect();
            let group = *numbers.entry(relations).or_insert(peers.groups.len());
            peers.groups.resize_with(numbers.len(), Vec::new);
            peers.groups[group].push(symbol);
            peers.group_of.push(group);
        }
        peers
    }

    pub(super) fn group(&self, symbol: Symbol) -> usize {
        self.group_of[symbol.index()]
    }

    /// `symbol` is among them.
    pub(super) fn all(&self, symbol: Symbol) -> &[Symbol] {
        &self.groups[self.group(symbol)]
    }

    fn can_move(&self, symbol: Symbol) -> bool {
        self.all(symbol).len() > 1
    }
}

/// One spelling of a symbol.
struct Phrase {
    symbol: Symbol,
    tokens: Vec<String>,
}

/// A lexicon's phrases in one field.
pub(super) struct FieldReader<'a> {
    lexicon: &'a Lexicon,
    peers: &'a Peers,
    split: Split,
    /// By first token, in lower case: a lexicon reads `Red` and `RED` as `red`.
    phrases: FxHashMap<String, Vec<Phrase>>,
    /// The ways in which the lexicon may cut the field.
    splits: Vec<Split>,
}

impl<'a> FieldReader<'a> {
    pub(super) fn new(
        lexicon: &'a Lexicon,
        peers: &'a Peers,
        field: &str,
        split: Split,
    ) -> Proved<Self> {
        // Where the lexicon does not say, the data decides.
        let splits =
            lexicon.split_of(field).map_or(vec![Split::Words, Split::Unspaced], |it| vec![it]);
        if !splits.contains(&split) {
            return Err(format!("the lexicon and the grammar cut `{field}` into different tokens"));
        }
        let mut reader = Self { lexicon, peers, split, phrases: FxHashMap::default(), splits };
        for symbol in lexicon.symbols() {
            let sign = lexicon.sign(symbol);
            if sign.field.as_deref().is_some_and(|tied| tied != field) {
                continue;
            }
            for text in sign.spellings.iter().map(String::as_str).chain([lexicon.text(symbol)]) {
                let tokens =
                    reader.cut(text).map_err(|fault| format!("the lexicon has {fault}"))?;
                if let Some(first) = tokens.first() {
                    reader
                        .phrases
                        .entry(folded(first))
                        .or_default()
                        .push(Phrase { symbol, tokens });
                }
            }
        }
        Ok(reader)
    }

    /// The symbol that this text stands for in every row, or `None` if it is never rewritten.
    pub(super) fn read(&self, text: &str) -> Proved<Option<Symbol>> {
        let tokens = self.cut(text)?;
        let Some(first) = tokens.first() else { return Ok(None) };
        let mut rivals = self.starting_like(first).iter().filter(|phrase| {
            let mut pairs = phrase.tokens.iter().zip(&tokens);
            let is_shorter = phrase.tokens.len() < tokens.len() && phrase.tokens[0] == *first;
            !is_shorter
                && may_be_read_as(first, &phrase.tokens[0])
                && pairs.all(|(one, other)| folded(one) == folded(other))
        });
        if let (Some(only), None) = (rivals.next(), rivals.next())
            && only.tokens == tokens
            && self.lexicon.sign(only.symbol).after.is_empty()
        {
            return Ok(Some(only.symbol));
        }
        let touching = (tokens.iter().flat_map(|token| self.starting_like(token)))
            .filter(|phrase| phrase.tokens.len() > 1 || self.peers.can_move(phrase.symbol));
        // The text's own symbol is the least telling one to name.
        let Some(rival) = touching.min_by_key(|phrase| phrase.tokens == tokens) else {
            return Ok(None);
        };
        let name = self.lexicon.name(rival.symbol);
        let is_untied = self.lexicon.sign(rival.symbol).field.is_none();
        let remedy = match is_untied && name != text && folded(name) == folded(text) {
            true => "; if one is the other's meaning, `words_in` and `meanings_in` keep them apart",
            false => "",
        };
        Err(format!("`{text}`, which the lexicon may or may not read as `{name}`{remedy}"))
    }

    /// The same, unless that symbol cannot move.
    pub(super) fn read_movable(&self, text: &str) -> Proved<Option<Symbol>> {
        Ok(self.read(text)?.filter(|&symbol| self.peers.can_move(symbol)))
    }

    /// Checks that no map changes any token of a rule's literal text.
    pub(super) fn check_fixed(&self, text: &str) -> Proved {
        let names = |fault| format!("names {fault}");
        for token in self.cut(text).map_err(names)? {
            if self.read_movable(&token).map_err(names)?.is_some() {
                return Err(format!("names `{token}`, which the lexicon can move"));
            }
        }
        Ok(())
    }

    fn starting_like(&self, token: &str) -> &[Phrase] {
        self.phrases.get(&folded(token)).map_or(&[], Vec::as_slice)
    }

    fn cut(&self, text: &str) -> Proved<Vec<String>> {
        let text = composed(text);
        let cut = |split| tokens(&text, split).map(|token| token.text);
        match self.splits.iter().all(|&split| cut(split).eq(cut(self.split))) {
            true => Ok(cut(self.split).map(str::to_owned).collect()),
            false => Err(format!(
                "`{text}`, whose tokens depend on the data unless [fields] has a `split`"
            )),
        }
    }
}

/// Whether a token that the lexicon lists may yet be read as another. An exact spelling comes first,
/// so that takes the capital that a grammar allows its first word: `walk` is never read as `WALK`.
fn may_be_read_as(token: &str, other: &str) -> bool {
    let is_other_case =
        || other == token.to_lowercase() || lower_first(other).is_some_and(|it| it == token);
    other == token || token.starts_with(char::is_lowercase) && is_other_case()
}

fn folded(token: &str) -> String {
    token.to_lowercase().replace('ς', "σ")
}
