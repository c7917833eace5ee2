//! Values from the columns that the queries compare.
//!
//! No cell is drawn for a `LIKE` pattern with `%`, for a literal beside a function of a column, or
//! for a column of a subquery or a `WITH` clause.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Offers;
use super::places::Places;
use crate::data::tree::{AND, Syntax, placed_values};
use crate::data::{Examples, fold};
use crate::learn::lexicon::values::never_moves;
use crate::semantics::Database;
use crate::semantics::database::Store;
use crate::{InputError, Result};

/// Offers each place the cells of its column, in each database that the rows of its domain use.
pub(super) fn draw(
    database: &Database,
    examples: &Examples,
    places: &Places,
    offers: &mut Offers,
) -> Result<Vec<String>> {
    let assignment = database.assign(examples, &|_| None)?;
    let mut stores = IndexMap::<usize, Compared<'_>>::new();
    for (domain, rows) in examples.by_scope() {
        for row in rows.into_iter().map(|row| examples.at(row)) {
            let Some(store) = assignment.store(row) else { continue };
            let compared = stores.entry(store.number).or_insert_with(|| Compared::new(store));
            compared.domains.insert(domain.to_string());
            compared.note(row.text(assignment.position));
        }
    }
    let mut by_domain = FxHashMap::<_, Vec<_>>::default();
    places
        .columns()
        .for_each(|(at, domain, name)| by_domain.entry(domain).or_default().push((at, name)));
    for compared in stores.values() {
        let domains = compared.domains.iter().map(|it| Some(it.as_str())).chain([None]);
        let own = Vec::from_iter(domains.filter_map(|domain| by_domain.get(&domain)).flatten());
        let mut cells = compared.cells(own.iter().map(|it| it.1))?;
        compared.drop_homographs(&mut cells);
        for &(at, name) in own {
            let fit = cells[name].iter().filter(|it| !never_moves(it) && places.suits_cell(at, it));
            offers[at].extend(fit.cloned());
        }
    }
    Ok(assignment.notes.clone())
}

/// What the queries of one database compare.
struct Compared<'a> {
    store: &'a Store,
    domains: FxHashSet<String>,
    /// The places of each literal that has letters, in any case.
    places: FxHashMap<String, Vec<String>>,
}

impl<'a> Compared<'a> {
    fn new(store: &'a Store) -> Self {
        Self { store, domains: FxHashSet::default(), places: FxHashMap::default() }
    }

    fn note(&mut self, query: &str) {
        let parts = Syntax::Sql.parts(query);
        for (names, value) in
            placed_values(&parts).filter(|it| it.1.text.contains(char::is_alphabetic))
        {
            let known = self.places.entry(fold(&value.text).into_owned()).or_default();
            for name in names.split(AND) {
                known.extend((!known.iter().any(|it| it == name)).then(|| name.to_owned()));
            }
        }
    }

    fn cells<'n>(
        &self,
        places: impl Iterator<Item = &'n str>,
    ) -> Result<FxHashMap<&'n str, Vec<String>>> {
        let file = self.store.file().unwrap_or("".as_ref()).display();
        let read = |name| {
            let cells =
                self.store.literals(name).map_err(|cause| InputError::in_file(&file, cause))?;
            Ok((name, cells))
        };
        FxHashSet::from_iter(places).into_iter().map(read).collect()
    }

    /// A small town may have the name of a country. If the questions only ever mean the country by it,
    /// so would a new one. Two columns hold the same kind of thing if they share half of the smaller.
    fn drop_homographs(&self, cells: &mut FxHashMap<&str, Vec<String>>) {
        let folded =
            |all: &[String]| FxHashSet::from_iter(all.iter().map(|it| fold(it).into_owned()));
        let sets =
            cells.iter().filter(|it| !it.1.is_empty()).map(|(&name, all)| (name, folded(all)));
        let sets = FxHashMap::from_iter(sets);
        for (name, all) in cells.iter_mut().filter(|it| !it.1.is_empty()) {
            let (own, mut is_alike) = (&sets[name], FxHashMap::default());
            all.retain(|cell| {
                let known = self.places.get(&*fold(cell)).into_iter().flatten();
                let mut known = known.filter_map(|it| sets.get_key_value(it.as_str())).peekable();
                known.peek().is_none()
                    || known.any(|(other, theirs)| {
                        *is_alike.entry(other).or_insert_with(|| {
                            2 * own.intersection(theirs).count() >= own.len().min(theirs.len())
                        })
                    })
            });
        }
    }
}
