//! A lexicon as people think of it: words in types, with their meanings.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::name_in_field;
use super::{Builder, Lexicon, MEANS, Settings, Sign, Symbol};
use crate::data::{CODES, SOURCE, TARGET, composed};

/// Words that may replace each other.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct WordType {
    /// Not [`MEANS`].
    pub(crate) name: String,
    pub(crate) words: Vec<String>,
    /// If not empty, the type holds one *sense* of its words: the one whose meaning follows any of
    /// these words.
    pub(crate) after: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Entries {
    pub(crate) types: Vec<WordType>,
    pub(crate) meanings: IndexMap<String, Vec<String>>,
    /// Words that never move.
    pub(crate) fixed: Vec<String>,
    /// The field that words are tied to.
    pub(crate) words_in: Option<String>,
    /// The field that meanings are tied to.
    pub(crate) meanings_in: Option<String>,
    pub(crate) settings: Settings,
    /// The types, meanings and fixed words of each *domain*: the rows with one value in the scope's column.
    pub(crate) within: IndexMap<String, Entries>,
}

/// The bytes of a file at which it gives its entries, in their order. Empty if there is no file.
#[derive(Debug, Default)]
pub(crate) struct EntryOffsets {
    /// For each type, of each word.
    pub(crate) types: Vec<Vec<usize>>,
    pub(crate) meanings: Vec<usize>,
    pub(crate) fixed: Vec<usize>,
    pub(crate) within: Vec<EntryOffsets>,
}

impl Entries {
    pub(crate) fn to_lexicon(&self) -> Lexicon {
        self.to_builder(&EntryOffsets::default()).finish()
    }

    pub(crate) fn to_builder(&self, offsets: &EntryOffsets) -> Builder {
        let mut builder = Builder::default();
        builder.settings = self.settings.clone();
        let none = EntryOffsets::default();
        for (nth, (domain, entries)) in self.domains().enumerate() {
            let offsets =
                nth.checked_sub(1).map_or(offsets, |at| offsets.within.get(at).unwrap_or(&none));
            entries.compile(
                Compiler::new(self, domain, entries, &offsets.meanings, &mut builder),
                offsets,
            );
        }
        builder
    }

    /// The entries that hold everywhere, and then those of each domain.
    pub(crate) fn domains(&self) -> impl Iterator<Item = (Option<&str>, &Self)> {
        std::iter::once((None, self))
            .chain(self.within.iter().map(|(domain, it)| (Some(domain.as_str()), it)))
    }

    fn compile<'a>(&'a self, mut compiler: Compiler<'a>, offsets: &EntryOffsets) {
        let mut listed = FxHashSet::default();
        for (index, word_type) in self.types.iter().enumerate() {
            let sense = compiler.senses.insert_full(word_type.after.as_slice().into()).0;
            let members = word_type.words.iter().map(|word| compiler.member(word, sense));
            let members: Vec<Symbol> = members.collect();
            let at = offsets.types.get(index).map_or(&[][..], Vec::as_slice);
            compiler.builder.relate(
                &name_within(compiler.domain.as_deref(), &word_type.name),
                1,
                &members,
                at,
            );
            listed.extend(&word_type.words);
        }
        for (index, word) in self.fixed.iter().enumerate() {
            let symbol = compiler.member(word, PLAIN);
            let at = offsets.fixed.get(index).copied();
            compiler.builder.relate(
                &name_within(compiler.domain.as_deref(), &format!("fixed {word}")),
                1,
                &[symbol],
                at.as_slice(),
            );
        }
        for word in self.meanings.keys().filter(|word| !listed.contains(word)) {
            compiler.member(word, PLAIN);
        }
    }
}

/// The name of a symbol or a relation that may be of one domain: `zoo/otter`.
pub(crate) fn name_within(domain: Option<&str>, name: &str) -> String {
    domain.map_or_else(|| name.to_owned(), |domain| format!("{domain}/{name}"))
}

/// What tells a symbol from all others: its text, field and sense.
type Identity<'a> = (String, Option<&'a str>, usize);

/// The sense whose `after` is empty, so that it applies after any word.
const PLAIN: usize = 0;

struct Compiler<'a> {
    entries: &'a Entries,
    meaning_offsets: &'a [usize],
    words_in: Option<&'a str>,
    meanings_in: Option<&'a str>,
    all_meanings: FxHashSet<&'a str>,
    /// The `after` of each sense, which all its symbols share.
    senses: IndexSet<Arc<[String]>>,
    symbols: FxHashMap<Identity<'a>, Symbol>,
    domain: Option<Arc<str>>,
    builder: &'a mut Builder,
}

impl<'a> Compiler<'a> {
    /// `whole` says which fields the `entries` of a domain are tied to.
    fn new(
        whole: &'a Entries,
        domain: Option<&str>,
        entries: &'a Entries,
        meaning_offsets: &'a [usize],
        builder: &'a mut Builder,
    ) -> Self {
        let all_meanings: FxHashSet<&str> =
            entries.meanings.values().flatten().map(String::as_str).collect();
        // The word `eat` and the predicate `eat` must be two symbols, or no swap is a function.
        let clash = entries.meanings.keys().any(|word| all_meanings.contains(word.as_str()));
        // Words of any field may mean codes, which no word is mistaken for.
        let clash = clash && whole.meanings_in.as_deref() != Some(CODES);
        Self {
            entries,
            meaning_offsets,
            words_in: whole.words_in.as_deref().or(clash.then_some(SOURCE)),
            meanings_in: whole.meanings_in.as_deref().or(clash.then_some(TARGET)),
            all_meanings,
            senses: IndexSet::from([Arc::default()]),
            symbols: FxHashMap::default(),
            domain: domain.map(Arc::from),
            builder,
        }
    }

    /// The symbol for a text that a type lists: a word, unless it is only known as a meaning.
    fn member(&mut self, text: &'a str, sense: usize) -> Symbol {
        let Some((index, _, meanings)) =
            self.entries.meanings.get_full(text).filter(|(.., meanings)| !meanings.is_empty())
        else {
            let field =
                if self.all_meanings.contains(text) { self.meanings_in } else { self.words_in };
            return self.symbol(text, field, sense, sense);
        };
        let word = self.symbol(text, self.words_in, sense, PLAIN);
        let at = self.meaning_offsets.get(index).copied();
        for meaning in meanings {
            let meaning = self.symbol(meaning, self.meanings_in, sense, sense);
            self.builder.relate(MEANS, 2, &[word, meaning], at.as_slice());
        }
        word
    }

    fn symbol(&mut self, text: &str, field: Option<&'a str>, sense: usize, after: usize) -> Symbol {
        let (builder, senses, domain) = (&mut *self.builder, &self.senses, &self.domain);
        // A word keeps the plain name, whichever comes first.
        let yields_to_word = field != self.words_in && self.entries.meanings.contains_key(text);
        let identity = (composed(text).into_owned(), field, sense);
        *self.symbols.entry(identity).or_insert_with(|| {
            let mut name =
                senses[sense].first().map_or(text.to_owned(), |head| format!("{text}#{head}"));
            name = name_within(domain.as_deref(), &name);
            if yields_to_word {
                name = name_in_field(&name, field);
            }
            let sign = Sign {
                field: field.map(Into::into),
                after: Arc::clone(&senses[after]),
                within: domain.clone(),
                ..Sign::default()
            };
            builder.declare_unique(name, text, &sign)
        })
    }
}
