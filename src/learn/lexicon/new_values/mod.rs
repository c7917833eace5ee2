//! Adds values that no row has to a lexicon, from a user's files or from the `cells` of a database.
//!
//! Start at `add`. Each value is offered to the `places` of its name that can hold it, unless `overlaps`
//! finds that it would hide an old one. It then joins the types of those places, with the `spelling`
//! that their words have. No word that the lexicon already has gets another meaning.

mod cells;
mod overlaps;
mod places;
mod spelling;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Induction;
use super::values::never_moves;
use crate::Result;
use crate::data::files::{NamedValue, shown};
use crate::data::{Examples, Values, composed};
use crate::lexicon::{Entries, Lexicon};
use crate::semantics::Database;
use crate::wording::{counted, some_of};
use places::Places;

/// The values for each of the [`Places`].
type Offers = Vec<IndexSet<String>>;

#[derive(Default)]
pub(crate) struct Added {
    /// The words that joined a type.
    pub(crate) count: usize,
    pub(crate) notes: Vec<String>,
}

impl Induction {
    /// Adds values to the types of their slots, arguments and columns: those of some files, and the
    /// cells of the columns that the queries of `examples` compare. Gives what the user should know.
    ///
    /// # Errors
    ///
    /// [`Error::Input`](crate::Error::Input) if a name is that of no place, a value cannot be written
    /// in its place, or a row has no database. [`Error::Usage`](crate::Error::Usage) if there is a
    /// database and the targets are not SQL.
    pub fn add_values(
        &mut self,
        examples: &Examples,
        values: &[Values],
        database: Option<&Database>,
    ) -> Result<Vec<String>> {
        Ok(self.add(examples, values, database)?.notes)
    }

    /// The lexicon that an augmenter has with these values, and what the user should know. Unless one
    /// is `given`, it is learned from the examples.
    ///
    /// # Errors
    ///
    /// Those of [`Self::learn`] and [`Self::add_values`].
    pub fn with_values(
        given: Option<Lexicon>,
        examples: &Examples,
        values: &[Values],
    ) -> Result<(Lexicon, Vec<String>)> {
        if let Some(mut lexicon) = given {
            let notes = Self::add_to_written(&mut lexicon, examples, values, None)?.notes;
            return Ok((lexicon, notes));
        }
        let mut induction = Self::learn(examples)?;
        let notes = induction.add_values(examples, values, None)?;
        Ok((induction.lexicon().clone(), notes))
    }

    pub(crate) fn add(
        &mut self,
        examples: &Examples,
        values: &[Values],
        database: Option<&Database>,
    ) -> Result<Added> {
        if values.is_empty() && database.is_none() {
            return Ok(Added::default());
        }
        let mut entries = self.entries.clone();
        entries.within.extend(self.unused_scopes.clone());
        let lexicon = entries.to_lexicon();
        let added =
            add(&mut entries, (&lexicon, &FxHashSet::default()), examples, values, database)?;
        let is_unused = |it: &(String, Entries)| it.1.types.iter().all(|it| it.words.len() < 2);
        (self.unused_scopes, entries.within) =
            std::mem::take(&mut entries.within).into_iter().partition(is_unused);
        (self.lexicon, self.entries) = (entries.to_lexicon(), entries);
        let exchanged = FxHashSet::from_iter(self.types().flatten().cloned());
        self.left_alone.retain(|(word, _)| !exchanged.contains(word));
        Ok(added)
    }

    /// As [`Self::add`], for a lexicon that was read from a file.
    pub(crate) fn add_to_written(
        lexicon: &mut Lexicon,
        examples: &Examples,
        values: &[Values],
        database: Option<&Database>,
    ) -> Result<Added> {
        let (mut entries, closed) = lexicon.to_entries();
        let added = add(&mut entries, (lexicon, &closed), examples, values, database)?;
        if added.count > 0 {
            *lexicon = lexicon.extended(&entries);
        }
        Ok(added)
    }
}

/// `lexicon` is what the entries compile to, and `closed` names its types that no word can join.
fn add(
    entries: &mut Entries,
    (lexicon, closed): (&Lexicon, &FxHashSet<String>),
    examples: &Examples,
    values: &[Values],
    database: Option<&Database>,
) -> Result<Added> {
    let places = Places::of(entries, closed, lexicon, examples);
    let (mut offers, mut notes) = (vec![IndexSet::new(); places.len()], Vec::new());
    let mut fixed = IndexSet::new();
    for file in values {
        notes.extend(file.offer(&places, |NamedValue { name, value, .. }| {
            let accepting = places.accepting(name, value)?;
            match never_moves(value) {
                true => _ = fixed.insert(value.clone()),
                false => accepting.into_iter().for_each(|at| _ = offers[at].insert(value.clone())),
            }
            Ok(())
        })?);
    }
    let given = FxHashSet::from_iter(offers.iter().flatten().cloned());
    if let Some(database) = database {
        notes.extend(cells::draw(database, examples, &places, &mut offers)?);
    }
    let mut overlapping = overlaps::find(offers.iter().flatten(), lexicon, examples);
    offers.iter_mut().for_each(|values| values.retain(|it| !overlapping.contains(it)));
    overlapping.retain(|it| given.contains(it));
    let Joined { count, types, mut taken } = join(entries, &places, &offers);
    taken.retain(|it| given.contains(it));
    for (values, cause) in [
        (fixed, "a flag or the number one never moves"),
        (overlapping, "a training sentence has such words across one of its own values"),
        (taken, "the lexicon has another use for such a word"),
    ] {
        let (count, some) = (values.len(), some_of(values.iter().map(|it| shown(it)), 8));
        notes.extend(
            (count > 0)
                .then(|| format!("left out {}, since {cause}: {some}", counted(count, "value"))),
        );
    }
    if count > 0 {
        notes.push(format!("added {} to {}", counted(count, "value"), counted(types, "type")));
    }
    Ok(Added { count, notes })
}

#[derive(Default)]
struct Joined {
    count: usize,
    /// How many types grew.
    types: usize,
    /// The values whose word is fixed, or has another meaning or type.
    taken: IndexSet<String>,
}

fn join(whole: &mut Entries, places: &Places, offers: &Offers) -> Joined {
    let mut joined = Joined::default();
    for destinations in places.destinations().chunk_by(|a, b| a.domain == b.domain) {
        let Entries { types, meanings, fixed, .. } = match &destinations[0].domain {
            Some(domain) => &mut whole.within[domain],
            None => &mut *whole,
        };
        let mut word_for = FxHashMap::default();
        for (word, meanings) in meanings.iter().filter(|it| it.1.len() == 1) {
            word_for.entry(meanings[0].clone()).or_insert(word.clone());
        }
        let listed = FxHashSet::from_iter(types.iter().flat_map(|it| it.words.clone()));
        let fixed = FxHashSet::from_iter(fixed.iter());
        // The types that ask for the same place share their symbols, so a word can be in only one.
        let mut senses = FxHashMap::<Vec<String>, FxHashMap<String, usize>>::default();
        for (at, it) in types.iter().enumerate() {
            senses
                .entry(it.after.clone())
                .or_default()
                .extend(it.words.iter().map(|word| (word.clone(), at)));
        }
        for destination in destinations {
            let Ok(spelling) = &destination.spelling else { continue };
            let word_type = &mut types[destination.index];
            let (before, sense) =
                (word_type.words.len(), senses.entry(word_type.after.clone()).or_default());
            for value in destination.offered(offers) {
                let (word, meaning) = spelling.write(&composed(value));
                let known = meaning
                    .as_ref()
                    .and_then(|it| word_for.get(it))
                    .filter(|_| destination.is_placed());
                let is_free = |word: &&String| {
                    let means_it = match meanings.get(*word).filter(|it| !it.is_empty()) {
                        Some(own) => own[..] == *meaning.as_slice(),
                        None => meaning.is_none() || !listed.contains(*word),
                    };
                    means_it && !fixed.contains(word)
                };
                let as_meant = meaning.as_ref().filter(|_| destination.is_placed());
                let word = known.into_iter().chain([&word]).chain(as_meant).find(is_free).cloned();
                match word.map(|word| (sense.get(&word).copied(), word)) {
                    Some((Some(at), _)) if at == destination.index => {}
                    Some((None, word)) => {
                        if let Some(meaning) = meaning {
                            word_for.entry(meaning.clone()).or_insert(word.clone());
                            meanings.insert(word.clone(), vec![meaning]);
                        }
                        sense.insert(word.clone(), destination.index);
                        word_type.words.push(word);
                    }
                    _ => _ = joined.taken.insert(value.clone()),
                }
            }
            joined.count += word_type.words.len() - before;
            joined.types += usize::from(word_type.words.len() > before);
        }
    }
    joined
}
