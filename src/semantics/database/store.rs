//! One database: its tables, and connections to it for any number of threads.

use std::collections::VecDeque;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::cells::Cells;
use super::connection::{Answer, Connection, Failure, Value, quoted};

/// Each holds a file open, and a folder may have more databases than a process may have files.
const MOST_IDLE: usize = 64;
/// The rows of a table that literals are drawn from.
const MOST_ROWS: usize = 1_000_000;

/// The connections that are not in use, oldest first, each after the number of its store.
pub(super) type Pool = Mutex<VecDeque<(usize, Connection)>>;

pub(super) enum Source {
    File(PathBuf),
    /// The statements that create empty tables.
    Schema(Vec<String>),
}

pub(crate) struct Store {
    /// Tells it from the others of its [`Database`](super::Database).
    pub(crate) number: usize,
    source: Source,
    pool: Arc<Pool>,
    /// Each table or view, with its columns.
    tables: Vec<(String, Vec<String>)>,
    /// In lower case.
    columns: FxHashSet<String>,
}

impl Store {
    pub(super) fn open(number: usize, source: Source, pool: &Arc<Pool>) -> Result<Self, String> {
        let (tables, columns) = Default::default();
        let this = Self { number, source, pool: Arc::clone(pool), tables, columns };
        let tables = this.with_connection(tables_in).map_err(|failure| failure.to_string())?;
        let names = tables.iter().flat_map(|it| &it.1).map(|name| name.to_lowercase());
        let columns = names.chain(["rowid", "oid", "_rowid_"].map(str::to_owned)).collect();
        Ok(Self { tables, columns, ..this })
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) => Some(path),
            Source::Schema(_) => None,
        }
    }

    /// Those of its tables and their columns.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.tables
            .iter()
            .flat_map(|(table, columns)| columns.iter().chain([table]))
            .map(String::as_str)
    }

    /// Whether any table has a column with this name, which is in lower case.
    pub(crate) fn has_column(&self, name: &str) -> bool {
        self.columns.contains(name)
    }

    pub(crate) fn run(&self, query: &str, keeps_rows: bool) -> Result<Answer, Failure> {
        self.with_connection(|connection| connection.run(query, keeps_rows))
    }

    /// The cells that are fit to be literals, of the column that a place such as `shop+town.name` is.
    /// It fails only if the file is damaged.
    pub(crate) fn literals(&self, place: &str) -> Result<Vec<String>, String> {
        let Some((table, column)) = self.file().and_then(|_| self.column_at(place)) else {
            return Ok(Vec::new());
        };
        let query = format!("SELECT {} FROM {} LIMIT {MOST_ROWS}", quoted(column), quoted(table));
        let mut cells = Cells::default();
        let read = self.with_connection(|connection| {
            connection.each_row(&query, |row| {
                row.get_ref(0).ok().and_then(Value::of).into_iter().for_each(|it| cells.add(it))
            })
        });
        match read {
            Err(Failure::Damaged(cause)) => Err(cause),
            // A slow view has still given some cells.
            _ => Ok(cells.clean()),
        }
    }

    fn column_at(&self, place: &str) -> Option<(&str, &str)> {
        self.tables.iter().find_map(|(table, columns)| {
            let lower = table.to_lowercase();
            let is_meant = |column: &&String| {
                let tables =
                    place.strip_suffix(&column.to_lowercase()).and_then(|it| it.strip_suffix('.'));
                tables.is_some_and(|all| all == lower || all.split('+').any(|it| it == lower))
            };
            place.contains(&lower).then(|| Some((&**table, &**columns.iter().find(is_meant)?)))?
        })
    }

    fn with_connection<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let pool = || self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = {
            let mut pool = pool();
            pool.iter().rposition(|it| it.0 == self.number).and_then(|at| pool.remove(at))
        };
        let connection = match (idle, &self.source) {
            (Some((_, connection)), _) => connection,
            (None, Source::File(path)) => Connection::to_file(path)?,
            (None, Source::Schema(statements)) => Connection::to_tables(statements)?,
        };
        let outcome = work(&connection);
        let mut pool = pool();
        pool.push_back((self.number, connection));
        if pool.len() > MOST_IDLE {
            pool.pop_front();
        }
        outcome
    }
}

/// A view that cannot be read has no columns.
fn tables_in(connection: &Connection) -> Result<Vec<(String, Vec<String>)>, Failure> {
    let mut names = Vec::new();
    connection
        .each_row("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')", |row| {
            names.extend(row.get::<_, String>(0).ok())
        })?;
    let with_columns = |name: String| {
        let columns =
            connection.each_row(&format!("SELECT * FROM {} LIMIT 0", quoted(&name)), |_| {});
        (name, columns.unwrap_or_default())
    };
    Ok(names.into_iter().map(with_columns).collect())
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("file", &self.file()).finish_non_exhaustive()
    }
}
