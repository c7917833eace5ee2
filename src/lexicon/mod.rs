//! Lexicons: finite relational structures whose symbols are pieces of text.
//!
//! Start at `structure`, which holds the relations, and `kernel`, which checks a map against them.
//! `spec` reads a file into a `builder`, and `locations` remembers the line of each fact. `entries`
//! compiles types and meanings into relations, `words` reads them back, and `extend` adds to them.
//! `reader` finds a lexicon's symbols in a row, by its `settings`. That gives a `reading`, and
//! `readings` packs those of a whole table. Three searches work on the relations alone: `symmetry`
//! finds the group, `maps` lists and explains maps, and `near` finds the swaps that break only a
//! few facts.
//!
//! Searches propose and the kernel decides: no other file makes a [`Hom`].

mod builder;
mod entries;
mod extend;
mod kernel;
mod locations;
pub(crate) mod maps;
mod matrix;
mod near;
mod reader;
mod reading;
mod readings;
mod settings;
pub(crate) mod spec;
mod structure;
pub(crate) mod symmetry;
mod words;

use indexmap::IndexSet;

pub(crate) use builder::{Builder, Sign};
pub(crate) use entries::{Entries, EntryOffsets, WordType, name_within};
pub use kernel::{Hom, Violation};
pub(crate) use locations::{Lines, Stated};
pub use maps::{
    Contrast, ExplainOptions, Explanation, ListEnd, MapCount, MapList, MapOptions, Obstacle,
    Statement,
};
pub use near::{BrokenFact, NearOptions, NearSwap, NearSwaps};
pub(crate) use reader::Reader;
pub(crate) use reading::{Reading, Style};
pub(crate) use readings::Readings;
pub(crate) use settings::{Column, Field, Settings};
pub use structure::Symbol;
pub(crate) use structure::{Fact, Relation, Structure};
pub use symmetry::{Count, Group};
pub(crate) use words::Words;

use crate::data::tree::Syntax;
use crate::data::{CODES, Split, Vocabulary};
use crate::wording::counted;

/// The relation between a word and its meanings.
pub(crate) const MEANS: &str = "means";

/// Symbols, and relations of any arity between them.
///
/// Tokens that a lexicon does not list are fixed by all of its maps.
#[derive(Debug, Clone)]
pub struct Lexicon {
    names: Vocabulary,
    signs: Vec<Sign>,
    structure: Structure,
    settings: Settings,
    locations: locations::Locations,
    notes: Vec<String>,
}

impl Lexicon {
    /// The number of symbols.
    pub fn len(&self) -> usize {
        self.signs.len()
    }

    /// Whether there are no symbols.
    pub fn is_empty(&self) -> bool {
        self.signs.is_empty()
    }

    /// The symbols, in the order of their declaration.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.len() as u32).map(Symbol)
    }

    /// The symbol with this name.
    ///
    /// A name is the symbol's text. In a spec, a meaning that is spelled like a word is named
    /// `text@field`, and a sense `text#head`.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.names.find(&crate::data::composed(name)).map(Symbol)
    }

    /// The name of one of this lexicon's symbols.
    ///
    /// # Panics
    ///
    /// It may, on a symbol of another lexicon.
    pub fn name(&self, symbol: Symbol) -> &str {
        self.names.text(symbol.0)
    }

    /// The columns of a data file that this lexicon expects in each field, if it says.
    pub fn columns(&self) -> Vec<(String, Vec<String>)> {
        let spell = |column: &Column| match column {
            Column::Number(number) => number.to_string(),
            Column::Name(name) => name.clone(),
        };
        let placed = self.settings.fields.iter().filter(|(_, field)| !field.columns.is_empty());
        placed
            .map(|(name, field)| (name.clone(), field.columns.iter().map(spell).collect()))
            .collect()
    }

    /// The files that its spec includes or takes relations from, at any depth.
    pub fn included_files(&self) -> Vec<&str> {
        IndexSet::<&str>::from_iter(self.locations.file_names().skip(1)).into_iter().collect()
    }

    /// What is odd in its files without being a mistake, such as a tuple that is stated twice.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.notes.iter().cloned().chain(self.note_on_repeats());
        IndexSet::<String>::from_iter(notes).into_iter().collect()
    }

    fn note_on_repeats(&self) -> Option<String> {
        let mut repeats = Vec::new();
        for (nth, relation) in self.structure.relations().iter().enumerate() {
            let found = self.locations.repeats(nth, relation.tuples().len()).into_iter();
            repeats.extend(found.map(|(tuple, [first, again])| (again, first, relation, tuple)));
        }
        // One edge of a graph is two tuples, and one repeat.
        repeats.sort_by_key(|&(again, ..)| again);
        repeats.dedup_by_key(|&mut (again, ..)| again);
        let &(again, first, relation, tuple) = repeats.first()?;
        let ((file, line), (_, earlier)) =
            (self.locations.locate(again)?, self.locations.locate(first)?);
        let members = Vec::from_iter(tuple.iter().map(|&symbol| self.name(symbol))).join(", ");
        Some(format!(
            "{file}: line {line}: {}({members}) is on line {earlier} already; a repeated tuple \
            counts once ({} in all)",
            relation.name,
            counted(repeats.len(), "repeat")
        ))
    }

    pub(crate) fn sign(&self, symbol: Symbol) -> &Sign {
        &self.signs[symbol.index()]
    }

    /// What stands for the symbol in an example.
    pub(crate) fn text(&self, symbol: Symbol) -> &str {
        self.sign(symbol).text.as_deref().unwrap_or_else(|| self.name(symbol))
    }

    /// Whether the symbol is one of a picture's codes.
    pub(crate) fn is_code(&self, symbol: Symbol) -> bool {
        self.sign(symbol).field.as_deref() == Some(CODES)
    }

    /// The number by which a quantiser knows the symbol, if it is a code.
    pub(crate) fn code(&self, symbol: Symbol) -> Option<u32> {
        self.is_code(symbol).then(|| self.text(symbol).parse().ok())?
    }

    /// Each word that has codes, with those.
    pub(crate) fn claims(&self) -> Vec<(&str, Vec<u32>)> {
        let words = Words::of(self);
        let codes = |word| words.meanings(word).iter().filter_map(|&it| self.code(it)).collect();
        let claims = self.symbols().map(|word| (self.text(word), codes(word)));
        claims.filter(|(_, codes): &(_, Vec<u32>)| !codes.is_empty()).collect()
    }

    pub(crate) fn structure(&self) -> &Structure {
        &self.structure
    }

    /// The file and the line that state this fact, if it is one and there is a file.
    pub(crate) fn location_of(&self, relation: u32, tuple: &[Symbol]) -> Option<(&str, usize)> {
        let arity = self.structure.relations().get(relation as usize)?.arity;
        let is_fact = arity == tuple.len() && self.structure.holds(relation, tuple);
        is_fact.then(|| self.locations.of(relation as usize, tuple))?
    }

    /// The file that the lexicon was read from, as the user named it.
    pub(crate) fn source_name(&self) -> Option<&str> {
        self.locations.file_names().next()
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn syntax_of(&self, field: &str) -> Option<Syntax> {
        self.settings.fields.iter().find(|(name, _)| name == field)?.1.syntax
    }

    pub(crate) fn split_of(&self, field: &str) -> Option<Split> {
        self.settings.fields.iter().find(|(name, _)| name == field)?.1.split
    }
}
