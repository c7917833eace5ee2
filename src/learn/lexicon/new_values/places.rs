//! The places that new values may be for: what users call them, and what each can hold.
//!
//! No place holds a value with a control character, or with no letter or digit. A number's holds no
//! word, an inline mark no square bracket, and a column that is only compared by `LIKE` no `%` or
//! `_`. Where SQL has its values in double quotes, the name of a column is no value.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Offers;
use super::spelling::Spelling;
use crate::data::Examples;
use crate::data::files::{PlaceNames, folded, shown};
use crate::data::kinds::Annotation;
use crate::data::tree::{AND, LIKE, Quoting, Syntax, columns_of, is_scalar, placed_values};
use crate::error::suggest;
use crate::lexicon::{Entries, Lexicon, name_within};
use crate::wording::some_of;

/// Under `LIKE`, a shorter value is a letter or two, and its question says so.
const SHORTEST_PATTERN: usize = 3;
const RELATED: &str = "the lexicon says more of its words, which a new one would lack";

/// A type of the lexicon, as one that new values may join.
pub(super) struct Destination {
    pub(super) domain: Option<String>,
    /// Its position among the types of its domain.
    pub(super) index: usize,
    /// How its words are spelled, or why no word can join it.
    pub(super) spelling: Result<Spelling, &'static str>,
    /// A value joins it if all places of one of these are offered that value.
    routes: Vec<Vec<usize>>,
    /// How the rows write its values, if they are in a tree that names their places.
    quotings: Vec<Quoting>,
    /// The most digits after the point, if all its values are numbers.
    decimals: Option<usize>,
    has_short_values: bool,
}

impl Destination {
    pub(super) fn is_placed(&self) -> bool {
        !self.quotings.is_empty()
    }

    pub(super) fn offered<'a>(&'a self, offers: &'a Offers) -> impl Iterator<Item = &'a String> {
        self.routes.iter().flat_map(move |route| {
            offers[route[0]]
                .iter()
                .filter(move |it| route[1..].iter().all(|&at| offers[at].contains(*it)))
        })
    }
}

#[derive(Default)]
pub(super) struct Places {
    destinations: Vec<Destination>,
    /// Each place in each domain, with the destinations that it leads to. The name of a type is one too.
    places: IndexMap<(Option<String>, String), Vec<usize>>,
    /// The places by their whole names, and by the last parts of those, as [`folded`].
    whole: FxHashMap<String, Vec<usize>>,
    partial: FxHashMap<String, Vec<usize>>,
    /// The names that are worth showing.
    shown: IndexSet<String>,
    /// The names of columns in the queries, if any has a string in double quotes.
    columns: FxHashSet<String>,
}

impl Places {
    pub(super) fn of(
        whole: &Entries,
        closed: &FxHashSet<String>,
        lexicon: &Lexicon,
        examples: &Examples,
    ) -> Self {
        let mut this = Self::default();
        let mut quotings = this.survey(lexicon, examples);
        if whole.settings.annotated && Annotation::of(examples).is_some_and(|it| it.has_marks()) {
            let labels = whole.types.iter().flat_map(|it| it.after.clone());
            quotings.extend(labels.map(|label| (label, vec![Quoting::Bracketed])));
        }
        for (domain, entries) in whole.domains() {
            for (index, word_type) in entries.types.iter().enumerate() {
                let mut routes = vec![vec![this.add(domain, &word_type.name, false)]];
                for place in &word_type.after {
                    routes
                        .push(place.split(AND).map(|name| this.add(domain, name, true)).collect());
                }
                this.shown.extend(word_type.after.is_empty().then(|| word_type.name.clone()));
                let own = word_type.after.iter().filter_map(|place| quotings.get(place));
                let quotings = Vec::from_iter(own.flatten().copied());
                let spelling = match closed.contains(&name_within(domain, &word_type.name)) {
                    true => Err(RELATED),
                    false => Spelling::of(word_type, entries, !quotings.is_empty()),
                };
                let words = || word_type.words.iter();
                this.destinations.push(Destination {
                    domain: domain.map(str::to_owned),
                    index,
                    spelling,
                    routes,
                    quotings,
                    decimals: words().try_fold(0, |most, word| Some(decimals(word)?.max(most))),
                    has_short_values: words().any(|it| it.chars().count() < SHORTEST_PATTERN),
                });
            }
        }
        this
    }

    /// How the values of each place are written.
    fn survey(
        &mut self,
        lexicon: &Lexicon,
        examples: &Examples,
    ) -> FxHashMap<String, Vec<Quoting>> {
        let mut quotings = FxHashMap::<String, Vec<Quoting>>::default();
        for (position, field) in examples.fields().iter().enumerate() {
            let Some(syntax) = lexicon.syntax_of(field).filter(|it| it.names_places()) else {
                continue;
            };
            for text in examples.iter().map(|row| row.text(position)) {
                for (place, value) in placed_values(&syntax.parts(text)) {
                    let known = quotings.entry(place.to_owned()).or_default();
                    known.extend((!known.contains(&value.quoting)).then_some(value.quoting));
                }
                if syntax == Syntax::Sql && text.contains('"') {
                    self.columns.extend(columns_of(text));
                }
            }
        }
        quotings
    }

    /// Has this place lead to the next destination, and gives its number.
    fn add(&mut self, domain: Option<&str>, name: &str, is_place: bool) -> usize {
        let entry = self.places.entry((domain.map(str::to_owned), name.to_owned()));
        let at = entry.index();
        let destinations = entry.or_default();
        destinations.push(self.destinations.len());
        // A type may have the name of its own place.
        if destinations.len() > 2 {
            return at;
        }
        let note = |names: &mut FxHashMap<String, Vec<usize>>, name: &str| {
            for name in [name.to_owned(), name_within(domain, name)] {
                let known = names.entry(folded(&name)).or_default();
                known.extend((known.last() != Some(&at)).then_some(at));
            }
        };
        let name = name.strip_suffix(LIKE).filter(|_| is_place).unwrap_or(name);
        note(&mut self.whole, name);
        if is_place {
            self.shown.insert(name.to_owned());
        }
        // What a function makes of a column is another thing than the column.
        if is_place && !name.ends_with(')') {
            for (dot, _) in name.match_indices(['.', ':']) {
                note(&mut self.partial, &name[dot + 1..]);
            }
            if let Some((tables, column)) = name.split_once('.').filter(|it| it.0.contains('+')) {
                tables.split('+').for_each(|it| note(&mut self.whole, &format!("{it}.{column}")));
            }
        }
        at
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// Those of one domain are together.
    pub(super) fn destinations(&self) -> &[Destination] {
        &self.destinations
    }

    /// The places that may be a database's columns, each with its number and domain.
    pub(super) fn columns(&self) -> impl Iterator<Item = (usize, Option<&str>, &str)> {
        let all = self.places.keys().enumerate();
        all.map(|(at, (domain, name))| (at, domain.as_deref(), name.as_str()))
            .filter(|it| self.shown.contains(it.2))
    }

    fn named(&self, name: &str) -> &[usize] {
        let name = Some(folded(name)).filter(|it| !it.is_empty());
        let places =
            name.and_then(|name| self.whole.get(&name).or_else(|| self.partial.get(&name)));
        places.map_or(&[], Vec::as_slice)
    }

    /// The places of this name that can hold the value, or else why none can.
    pub(super) fn accepting(&self, name: &str, value: &str) -> Result<Vec<usize>, String> {
        let (mut accepting, mut cause) = (Vec::new(), None);
        for &at in self.named(name) {
            match self.check(at, value) {
                Ok(()) => accepting.push(at),
                Err(fault) => cause = cause.or(Some(fault)),
            }
        }
        match cause.filter(|_| accepting.is_empty()) {
            Some(cause) => {
                Err(format!("`{}` cannot be a value of `{}`: {cause}", shown(value), shown(name)))
            }
            None => Ok(accepting),
        }
    }

    /// Nobody chose a cell, so it must also be like the values that the questions have.
    pub(super) fn suits_cell(&self, place: usize, cell: &str) -> bool {
        let is_alike = |destination: &Destination| match (destination.decimals, decimals(cell)) {
            (Some(most), Some(digits)) => digits <= most,
            (Some(_), None) => {
                !cell.starts_with('-') && !destination.quotings.contains(&Quoting::Scalar)
            }
            (None, _) => true,
        };
        self.check(place, cell).is_ok()
            && self.places[place].iter().any(|&at| is_alike(&self.destinations[at]))
    }

    fn check(&self, place: usize, value: &str) -> Result<(), &'static str> {
        if value.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
            return Err("it has a line break, a tab or another control character");
        }
        if !value.contains(char::is_alphanumeric) {
            return Err("it has no letter or digit");
        }
        let is_pattern = self.places.get_index(place).is_some_and(|it| it.0.1.ends_with(LIKE));
        let check = |destination: &Destination| {
            destination.spelling.as_ref().map_err(|cause| *cause)?.check(value)?;
            if is_pattern
                && destination.has_short_values
                && value.chars().count() >= SHORTEST_PATTERN
            {
                return Err("its queries look for a letter or two");
            }
            any(destination.quotings.iter().map(|&quoting| self.check_quoting(quoting, value)))
        };
        any(self.places[place].iter().map(|&at| check(&self.destinations[at])))
    }

    fn check_quoting(&self, quoting: Quoting, value: &str) -> Result<(), &'static str> {
        match (quoting, quoting.write(value.into())) {
            (Quoting::Scalar, _) if !is_scalar(value) => Err("a number must stand there"),
            (Quoting::Doubled('"'), _) if self.columns.contains(&value.to_lowercase()) => {
                Err("in double quotes it would be read as a column")
            }
            (_, Some(_)) => Ok(()),
            (Quoting::Bracketed, None) => Err("a bracket cannot stand inside a mark"),
            (Quoting::Pattern(_), None) => Err("under LIKE, % and _ stand for other letters"),
            (_, None) => Err("it cannot be written there"),
        }
    }
}

/// The first fault, if there are only faults.
fn any(mut checks: impl Iterator<Item = Result<(), &'static str>>) -> Result<(), &'static str> {
    let first = checks.next().unwrap_or(Ok(()));
    first.or_else(|fault| checks.find(Result::is_ok).unwrap_or(Err(fault)))
}

/// The digits after the point, if the text is a plain number with no sign.
fn decimals(text: &str) -> Option<usize> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_number =
        !whole.is_empty() && whole.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit());
    is_number.then_some(fraction.len())
}

impl PlaceNames for Places {
    fn has(&self, name: &str) -> bool {
        !self.named(name).is_empty()
    }

    fn help(&self, name: &str) -> String {
        const SHOWN: usize = 30;
        if self.shown.is_empty() {
            return "the data shows no slot, argument or column with a value that its sentence has"
                .to_owned();
        }
        let all = || self.shown.iter().map(String::as_str);
        let last_parts = all().filter_map(|it| it.rsplit(['.', ':']).next());
        let guess = suggest(name, all().chain(last_parts)).map_or(String::new(), |it| it + " ");
        format!("{guess}there are: {}", some_of(self.shown.iter().map(|it| shown(it)), SHOWN))
    }
}
