//! Lexicons: finite relational structures whose symbols are pieces of text.

mod builder;
mod entries;
mod extend;
mod kernel;
pub(crate) mod maps;
mod matrix;
mod near;
mod places;
mod reader;
mod reading;
mod readings;
pub(crate) mod spec;
mod structure;
pub(crate) mod symmetry;
mod words;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

pub(crate) use builder::{Builder, Sign};
pub(crate) use entries::{Entries, EntryOffsets, WordType, name_within};
pub use kernel::{Hom, Violation};
pub use maps::{
    Contrast, ExplainOptions, Explanation, ListEnd, MapCount, MapList, MapOptions, Obstacle,
    Statement,
};
pub use near::{BrokenFact, NearOptions, NearSwap, NearSwaps};
pub(crate) use places::{Lines, Stated};
pub(crate) use reader::Reader;
pub(crate) use reading::{Reading, Style};
pub(crate) use readings::Readings;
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
    places: places::Places,
    notes: Vec<String>,
}

/// How a lexicon applies to text. None of this bears on its symmetries.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Settings {
    pub(crate) fields: Vec<(String, Field)>,
    /// A word moves only in examples that hold its meaning too.
    pub(crate) paired: bool,
    /// A word is found only where it is the whole value of a slot. A sense's `after` has the slots' labels.
    pub(crate) annotated: bool,
    /// Its swaps are not tested on the data for agreement and dependence.
    pub(crate) as_written: bool,
    /// Phrases that may stand for several symbols. An example that has one is left alone.
    pub(crate) ambiguous: Vec<String>,
    /// The column that says which world a row is of.
    pub(crate) scope: Option<String>,
}

impl Settings {
    /// Takes on those of an included lexicon. A field that both describe stays as it is here.
    fn include(&mut self, other: &Self) -> Result<(), String> {
        if let (Some(here), Some(there)) = (&self.scope, &other.scope)
            && here != there
        {
            return Err(format!("the scope is `{there}` here, and `{here}` already"));
        }
        let own = IndexSet::<String>::from_iter(self.fields.iter().map(|(name, _)| name.clone()));
        self.fields.extend(other.fields.iter().filter(|(name, _)| !own.contains(name)).cloned());
        self.paired |= other.paired;
        self.annotated |= other.annotated;
        self.as_written |= other.as_written;
        self.ambiguous.extend_from_slice(&other.ambiguous);
        self.scope = self.scope.take().or_else(|| other.scope.clone());
        Ok(())
    }
}

/// Where a field is in a data file, and how it is cut into tokens.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Field {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) columns: Vec<Column>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) split: Option<Split>,
    /// If given, its texts are read as trees: markup is no symbol, and a value has a place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) syntax: Option<Syntax>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a column's name, or its number from 1")]
pub(crate) enum Column {
    Number(usize),
    Name(String),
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
        IndexSet::<&str>::from_iter(self.places.file_names().skip(1)).into_iter().collect()
    }

    /// What is odd in its files without being a mistake, such as a tuple that is stated twice.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.notes.iter().cloned().chain(self.note_on_repeats());
        IndexSet::<String>::from_iter(notes).into_iter().collect()
    }

    fn note_on_repeats(&self) -> Option<String> {
        let mut repeats = Vec::new();
        for (nth, relation) in self.structure.relations().iter().enumerate() {
            let found = self.places.repeats(nth, relation.tuples().len()).into_iter();
            repeats.extend(found.map(|(tuple, [first, again])| (again, first, relation, tuple)));
        }
        // One edge of a graph is two tuples, and one repeat.
        repeats.sort_by_key(|&(again, ..)| again);
        repeats.dedup_by_key(|&mut (again, ..)| again);
        let &(again, first, relation, tuple) = repeats.first()?;
        let ((file, line), (_, earlier)) = (self.places.locate(again)?, self.places.locate(first)?);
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
    pub(crate) fn place_of(&self, relation: u32, tuple: &[Symbol]) -> Option<(&str, usize)> {
        let arity = self.structure.relations().get(relation as usize)?.arity;
        let is_fact = arity == tuple.len() && self.structure.holds(relation, tuple);
        is_fact.then(|| self.places.of(relation as usize, tuple))?
    }

    /// The file that the lexicon was read from, as the user named it.
    pub(crate) fn source_name(&self) -> Option<&str> {
        self.places.file_names().next()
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
