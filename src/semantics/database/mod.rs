//! The databases that queries are run in. Start at [`Database::assign`].
//!
//! A [`Database`] is what the user names: a file, a folder, or the `tables` of a `tables.json`. It has
//! a `store` for each `db_id`. A column's `cells` give literals, and `spelling` writes a query's
//! result as the data does. Every query goes through a `connection`, which can only read and has a
//! budget of steps.

mod cells;
mod connection;
mod spelling;
mod store;
mod tables;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, fs};

use indexmap::IndexMap;

pub(crate) use connection::{Answer, Failure, check_syntax};
pub(crate) use spelling::Spelling;
pub(crate) use store::Store;

use crate::data::files::{folded, shown};
use crate::data::tree::{Syntax, is_query};
use crate::data::{Example, Examples, ReadOptions, TARGET};
use crate::wording::counted;
use crate::{Error, InputError, Result};
use store::{Pool, Source};

const EXTENSIONS: [&str; 3] = ["sqlite", "db", "sqlite3"];
/// The names of a column that says which database a row is of, best first.
const ID_NAMES: [&str; 6] = ["dbid", "databaseid", "db", "dbname", "database", "databasename"];

/// A SQLite file, a folder of them by `db_id`, or the schemas of a `tables.json`. It is only read.
#[derive(Clone)]
pub struct Database(Arc<Shared>);

struct Shared {
    path: PathBuf,
    kind: Kind,
    skip_bad: bool,
    pool: Arc<Pool>,
    /// Those that were asked for, or why they cannot be had.
    stores: Mutex<BTreeMap<String, Result<Arc<Store>, String>>>,
}

enum Kind {
    File(Arc<Store>),
    Folder,
    /// The statements that create each database's tables.
    Schemas(IndexMap<String, Vec<String>>),
}

/// Where the queries of some examples are, and the database of each.
#[derive(Debug)]
pub(crate) struct Assignment {
    /// Of the query among a row's texts.
    pub(crate) position: usize,
    /// The column of ids, unless one database is for all.
    pub(crate) column: Option<usize>,
    stores: IndexMap<String, Arc<Store>>,
    /// What the user should know of the rows that have none.
    pub(crate) notes: Vec<String>,
}

impl Assignment {
    pub(crate) fn store(&self, row: Example<'_>) -> Option<&Store> {
        let store = match self.column.and_then(|column| row.cell(column)) {
            Some(id) => self.stores.get(id.text),
            None if self.stores.len() == 1 && self.notes.is_empty() => self.stores.values().next(),
            None => None,
        };
        store.map(Arc::as_ref)
    }
}

impl Database {
    /// Opens it. With `skip_bad`, a row whose own database is missing gives no new rows, and is no
    /// error. `encoding` is that of a `tables.json`. No other option applies.
    ///
    /// # Errors
    ///
    /// If the path cannot be read, or is none of the three.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let (path, pool) = (path.as_ref(), Arc::default());
        let io = |error| Error::io(path.display(), error);
        let about = fs::metadata(path).map_err(io)?;
        let mut start = Vec::new();
        if about.is_file() {
            fs::File::open(path).and_then(|it| it.take(16).read_to_end(&mut start)).map_err(io)?;
        }
        let kind = if about.is_dir() {
            Kind::Folder
        } else if start == connection::MAGIC {
            let store = Store::open(0, Source::File(path.to_owned()), &pool);
            Kind::File(Arc::new(store.map_err(|cause| InputError::in_file(path.display(), cause))?))
        } else {
            Kind::Schemas(tables::read(path, options.encoding)?)
        };
        let (path, skip_bad) = (path.to_owned(), options.skip_bad);
        Ok(Self(Arc::new(Shared { path, kind, skip_bad, pool, stores: Mutex::default() })))
    }

    pub(crate) fn name(&self) -> String {
        self.0.path.display().to_string()
    }

    /// The files of a folder that have been opened.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.stores()
            .values()
            .flatten()
            .filter_map(|store| store.file().map(Path::to_owned))
            .collect()
    }

    /// Finds the database of each row. `line` gives a row's file and line, if it has them.
    pub(crate) fn assign<'a>(
        &self,
        examples: &Examples,
        line: &dyn Fn(usize) -> Option<(&'a str, usize)>,
    ) -> Result<Assignment> {
        let usage = |cause: &str| Error::Usage(format!("{}: {cause}", self.name()));
        let position = (0..examples.fields().len())
            .rfind(|&at| examples.syntax_of(at) == Some(Syntax::Sql))
            // Of rows that are to be judged, most may be broken.
            .or(examples.position_of(TARGET).filter(|&at| examples.iter().any(|it| is_query(it.text(at)))))
            .ok_or_else(|| usage("a database is for targets in SQL, and these are not\n  help: --target names the column of queries"))?;
        let named = |name| examples.columns().iter().position(|it| folded(&it.name) == name);
        let column = ID_NAMES.into_iter().find_map(named).or(examples.scope());
        let for_all = |store| {
            let stores = IndexMap::from([(String::new(), store)]);
            Ok(Assignment { position, column: None, stores, notes: Vec::new() })
        };
        let column = match (&self.0.kind, column) {
            (Kind::File(store), _) => return for_all(Arc::clone(store)),
            (_, Some(column)) => column,
            (Kind::Schemas(all), None) if all.len() == 1 => {
                let id = all.keys().next().map_or("", String::as_str);
                return for_all(self.store(id).map_err(|cause| usage(&cause))?);
            }
            _ => {
                return Err(usage(
                    "no column says which database a row is of\n  help: name it with --scope, or give one SQLite file",
                ));
            }
        };
        // The first row of each id, and how many it has.
        let mut ids = IndexMap::<&str, (usize, usize)>::new();
        for (at, row) in examples.iter().enumerate() {
            ids.entry(row.cell(column).map_or("", |it| it.text)).or_insert((at, 0)).1 += 1;
        }
        let (mut stores, mut faults) = (IndexMap::new(), Vec::new());
        for (id, (first, rows)) in ids {
            match self.store(id) {
                Ok(store) => _ = stores.insert(id.to_owned(), store),
                Err(cause) => faults.push((first, rows, cause)),
            }
        }
        let Some((first, _, cause)) = faults.first() else {
            return Ok(Assignment { position, column: Some(column), stores, notes: Vec::new() });
        };
        if !self.0.skip_bad || stores.is_empty() {
            let fault = match line(*first) {
                Some((file, line)) => InputError::at_line(file, line, cause),
                None => InputError::in_file(format_args!("example {}", first + 1), cause),
            };
            let help =
                (!stores.is_empty()).then(|| "--skip-bad goes on without such rows".to_owned());
            return Err(fault.with_help(help).into());
        }
        const LISTED: usize = 5;
        let note = |(_, rows, cause): &(_, usize, _)| {
            format!("{cause} (skipped {})", counted(*rows, "row"))
        };
        let mut notes = Vec::from_iter(faults.iter().take(LISTED).map(note));
        if faults.len() > LISTED {
            let rows = counted(faults.iter().map(|it| it.1).sum::<usize>(), "row");
            notes.push(format!("skipped {rows} in all for want of a database"));
        }
        Ok(Assignment { position, column: Some(column), stores, notes })
    }

    fn stores(&self) -> MutexGuard<'_, BTreeMap<String, Result<Arc<Store>, String>>> {
        self.0.stores.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn store(&self, id: &str) -> Result<Arc<Store>, String> {
        let mut stores = self.stores();
        let number = stores.len();
        let open = || {
            let missing = || format!("{} has no database `{}`", self.name(), shown(id));
            let (name, source) = match &self.0.kind {
                Kind::Schemas(all) => {
                    let statements = all.get(id).ok_or_else(missing)?.clone();
                    (format!("{}: `{}`", self.name(), shown(id)), Source::Schema(statements))
                }
                _ => {
                    let path = file_in(&self.0.path, id).ok_or_else(missing)?;
                    (path.display().to_string(), Source::File(path))
                }
            };
            let store = Store::open(number, source, &self.0.pool);
            store.map(Arc::new).map_err(|cause| format!("{name}: {cause}"))
        };
        stores.entry(id.to_owned()).or_insert_with(open).clone()
    }
}

/// An id is a user's text, so only one that is a plain name is looked for.
fn file_in(folder: &Path, id: &str) -> Option<PathBuf> {
    let is_plain = !id.contains(['/', '\\', ':'])
        && matches!(Path::new(id).components().next(), Some(Component::Normal(_)));
    let names = EXTENSIONS.map(|extension| format!("{id}.{extension}"));
    let folders = is_plain.then(|| [folder.join(id), folder.to_owned()])?;
    folders.iter().flat_map(|it| names.iter().map(|name| it.join(name))).find(|it| it.is_file())
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Database").field(&self.0.path).finish()
    }
}
