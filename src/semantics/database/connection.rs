//! A connection to SQLite that can only read, and runs one statement within a budget of steps.
//!
//! A query also fails if it uses `random()` or the current time, so that each run gives the same
//! output.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fmt, fs};

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{ErrorCode, OpenFlags, Row};

use crate::data::files::shown;
use crate::data::tree::is_one_statement;

/// How every SQLite file starts.
pub(super) const MAGIC: &[u8] = b"SQLite format 3\0";
/// The steps of SQLite's machine that any query may take: a few tenths of a second.
const STEPS: u64 = 10_000_000;
/// More for each byte of the file. Reading all of it takes about one.
const STEPS_PER_BYTE: u64 = 4;
/// The steps between two looks at the budget.
const STRIDE: u16 = 1000;
/// The bytes of one value or one query.
const LONGEST: i32 = 4 << 20;
/// A result of more bytes is no cell of a training row.
const KEPT_BYTES: usize = 1 << 16;
/// Functions that reach outside the database, or give another result on each run.
const DENIED: [&str; 7] = [
    "load_extension",
    "fts3_tokenizer",
    "random",
    "randomblob",
    "current_date",
    "current_time",
    "current_timestamp",
];

/// Functions that the SQLite of Python or of the shell has, and this one lacks.
const OPTIONAL: &str = "acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp \
    floor ln log log10 log2 mod pi pow power radians regexp sin sinh sqrt tan tanh trunc";

/// One cell of a result.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub(crate) enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Value {
    /// `None` for what no text can stand for.
    pub(super) fn of(cell: ValueRef<'_>) -> Option<Self> {
        match cell {
            ValueRef::Null => Some(Self::Null),
            ValueRef::Integer(number) => Some(Self::Integer(number)),
            ValueRef::Real(number) => number.is_finite().then_some(Self::Real(number)),
            ValueRef::Text(bytes) => str::from_utf8(bytes).ok().map(|it| Self::Text(it.to_owned())),
            ValueRef::Blob(_) => None,
        }
    }
}

/// What a query returns.
#[derive(Debug)]
pub(crate) struct Answer {
    /// Whether it has no rows, or only the NULL or 0 that an aggregate gives for none.
    pub(crate) is_empty: bool,
    pub(crate) names: Vec<String>,
    /// Absent if they were not asked for, are too many, or hold a blob.
    pub(crate) rows: Option<Vec<Vec<Value>>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Failure {
    OutOfSteps,
    /// The file is at fault, and not the query.
    Damaged(String),
    /// The query is at fault, at this byte if SQLite says where.
    Wrong(String, Option<usize>),
    /// It may be right, but is not run.
    Refused(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfSteps => f.write_str("the budget of steps runs out"),
            Self::Damaged(cause) | Self::Wrong(cause, _) | Self::Refused(cause) => {
                f.write_str(cause)
            }
        }
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        let (said, code, offset) = match &error {
            rusqlite::Error::SqlInputError { error, msg, offset, .. } => {
                (shown(msg), Some(error.code), usize::try_from(*offset).ok())
            }
            _ => (shown(&error.to_string()), error.sqlite_error_code(), None),
        };
        let cause = format!("SQLite says: {said}");
        // These have the code of any other error, and come of the limits that are set here.
        let is_limit = ["not authorized", "too large", "too complex", "too many", "overflow"];
        let is_optional = |name: &str| OPTIONAL.split(' ').any(|it| it.eq_ignore_ascii_case(name));
        match code {
            _ if said.strip_prefix("no such function: ").is_some_and(is_optional) => {
                Self::Refused(format!("{cause}, which other builds of it have"))
            }
            Some(ErrorCode::OperationInterrupted) => Self::OutOfSteps,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(cause),
            Some(ErrorCode::Unknown)
                if said.starts_with("no such ") || !is_limit.iter().any(|it| said.contains(it)) =>
            {
                Self::Wrong(cause, offset)
            }
            _ => Self::Refused(cause),
        }
    }
}

pub(super) struct Connection {
    sqlite: rusqlite::Connection,
    /// Those that the running statement has taken.
    steps: Arc<AtomicU64>,
}

impl Connection {
    pub(super) fn to_file(path: &Path) -> Result<Self, Failure> {
        let io = |error: std::io::Error| Failure::Damaged(error.to_string());
        let (mut file, mut header) = (fs::File::open(path).map_err(io)?, [0; 20]);
        if file.read_exact(&mut header).is_err() || !header.starts_with(MAGIC) {
            return Err(Failure::Damaged("this is no SQLite database".to_owned()));
        }
        let bytes = file.metadata().map_err(io)?.len();
        // SQLite would read the rest of a last page as zeros. The smallest page has 512 bytes.
        if bytes % 512 != 0 {
            return Err(Failure::Damaged("the database is cut short".to_owned()));
        }
        let real = fs::canonicalize(path).map_err(io)?;
        let beside = |ending: &str| {
            let mut name = real.clone().into_os_string();
            name.push(ending);
            fs::metadata(name).ok().map(|it| it.len())
        };
        // Even a reader of a database with a write-ahead log would create the log and its index.
        let options = match (header[19] == 2, beside("-wal"), beside("-shm")) {
            (false, ..) | (true, Some(_), Some(_)) => "",
            (true, None | Some(0), _) => "&immutable=1",
            (true, Some(_), None) => {
                let cause = "some of its rows are still in its -wal file; opening it once with sqlite3 moves them";
                return Err(Failure::Damaged(cause.to_owned()));
            }
        };
        let path = std::path::absolute(path).map_err(io)?;
        let escaped = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}"));
        let address = format!("file:{}?mode=ro{options}", String::from_iter(escaped));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_URI
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let sqlite = rusqlite::Connection::open_with_flags(address, flags)?;
        Self::confine(sqlite, STEPS.saturating_add(bytes.saturating_mul(STEPS_PER_BYTE)))
    }

    /// To the empty tables that these statements create in memory.
    pub(super) fn to_tables(statements: &[String]) -> Result<Self, Failure> {
        let sqlite = rusqlite::Connection::open_in_memory()?;
        statements.iter().try_for_each(|it| sqlite.execute(it, []).map(drop))?;
        Self::confine(sqlite, STEPS)
    }

    fn confine(sqlite: rusqlite::Connection, budget: u64) -> Result<Self, Failure> {
        for (option, is_on) in [
            (DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true),
            (DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false),
            // Much training data has strings in double quotes, which a build of SQLite may refuse.
            (DbConfig::SQLITE_DBCONFIG_DQS_DML, true),
            (DbConfig::SQLITE_DBCONFIG_DQS_DDL, true),
        ] {
            sqlite.set_db_config(option, is_on)?;
        }
        for (limit, most) in [
            (Limit::SQLITE_LIMIT_LENGTH, LONGEST),
            (Limit::SQLITE_LIMIT_SQL_LENGTH, LONGEST),
            (Limit::SQLITE_LIMIT_ATTACHED, 0),
            (Limit::SQLITE_LIMIT_WORKER_THREADS, 0),
            // SQLite's advice for queries from elsewhere is less, but data has long chains of AND.
            (Limit::SQLITE_LIMIT_EXPR_DEPTH, 500),
            (Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 1000),
        ] {
            sqlite.set_limit(limit, most)?;
        }
        let this = Self { sqlite, steps: Arc::default() };
        // This loads the schema, which would otherwise count against the first query's budget.
        // rusqlite panics at a name that is not UTF-8.
        let mut is_text = true;
        this.each_row("SELECT sql FROM sqlite_master", |row| {
            is_text &= row.get_ref(0).ok().and_then(Value::of).is_some();
        })?;
        if !is_text {
            return Err(Failure::Damaged("its schema is not valid UTF-8".to_owned()));
        }
        this.sqlite.authorizer(Some(authorise))?;
        let steps = Arc::clone(&this.steps);
        let is_spent = move || steps.fetch_add(STRIDE.into(), Ordering::Relaxed) >= budget;
        this.sqlite.progress_handler(STRIDE.into(), Some(is_spent))?;
        Ok(this)
    }

    /// Visits each row of the result, and gives the names of its columns.
    pub(super) fn each_row(
        &self,
        query: &str,
        mut visit: impl FnMut(&Row<'_>),
    ) -> Result<Vec<String>, Failure> {
        let refused = |cause: &str| Err(Failure::Refused(cause.to_owned()));
        if query.contains('\0') || !is_one_statement(query) {
            return refused("it is not one statement");
        }
        self.steps.store(0, Ordering::Relaxed);
        let mut statement = self.sqlite.prepare(query)?;
        if statement.column_count() == 0 || !statement.readonly() {
            return refused("it does more than read");
        }
        let names = statement.column_names().into_iter().map(str::to_owned).collect();
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            visit(row);
        }
        Ok(names)
    }

    pub(super) fn run(&self, query: &str, keeps_rows: bool) -> Result<Answer, Failure> {
        if reads_clock(query) {
            return Err(Failure::Refused("its result depends on the clock".to_owned()));
        }
        let (mut is_empty, mut rows, mut bytes) = (true, keeps_rows.then(Vec::new), 0);
        let names = self.each_row(query, |row| {
            let cells = || (0..row.as_ref().column_count()).filter_map(|at| row.get_ref(at).ok());
            is_empty = is_empty
                && cells().all(|it| {
                    matches!(it, ValueRef::Null | ValueRef::Integer(0) | ValueRef::Real(0.0))
                });
            rows = rows.take().and_then(|mut rows| {
                bytes +=
                    cells().map(|it| it.as_bytes().map_or(8, |it| it.len() + 1)).sum::<usize>();
                (bytes <= KEPT_BYTES).then_some(())?;
                rows.push(cells().map(Value::of).collect::<Option<_>>()?);
                Some(rows)
            });
        })?;
        Ok(Answer { is_empty, names: if keeps_rows { names } else { Vec::new() }, rows })
    }
}

/// Fails if SQLite cannot parse the first statement of a text. No names are looked up, and nothing is run.
pub(crate) fn check_syntax(query: &str) -> Result<(), (String, Option<usize>)> {
    const FAULTS: [&str; 3] = ["syntax error", "incomplete input", "unrecognized token"];
    thread_local!(static EMPTY: Option<Connection> = Connection::to_tables(&[]).ok());
    let failure =
        EMPTY.with(|empty| empty.as_ref()?.sqlite.prepare(query).err().map(Failure::from));
    match failure {
        Some(Failure::Wrong(cause, at)) if FAULTS.iter().any(|it| cause.contains(it)) => {
            Err((cause, at))
        }
        _ => Ok(()),
    }
}

fn authorise(context: AuthContext<'_>) -> Authorization {
    match context.action {
        AuthAction::Function { function_name }
            if DENIED.iter().any(|it| it.eq_ignore_ascii_case(function_name)) =>
        {
            Authorization::Deny
        }
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Recursive
        | AuthAction::Function { .. } => Authorization::Allow,
        _ => Authorization::Deny,
    }
}

/// The authoriser does not see a function's arguments.
fn reads_clock(query: &str) -> bool {
    let bare = query.to_ascii_lowercase().replace(char::is_whitespace, "").replace('"', "'");
    let calls = || ["date(", "time(", "julianday(", "unixepoch(", "timediff("].into_iter();
    let has_now = ["('now'", ",'now')", ",'now',"].iter().any(|it| bare.contains(it));
    calls().any(|call| bare.contains(&format!("{call})")) || has_now && bare.contains(call))
}

/// A name as SQL spells it. Unlike double quotes, these never make a string of it.
pub(super) fn quoted(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(query: &str) -> Result<Answer, Failure> {
        let tables =
            ["CREATE TABLE t (a, b)".to_owned(), "INSERT INTO t VALUES ('b', 2)".to_owned()];
        Connection::to_tables(&tables).unwrap().run(query, true)
    }

    #[test]
    fn a_name_or_a_literal_is_not_taken_for_a_limit_or_the_clock() {
        assert!(matches!(run("SELECT overflow FROM t"), Err(Failure::Wrong(..))));
        assert!(run("SELECT a FROM t WHERE a IN ('now', 'b')").is_ok());
    }

    #[test]
    fn only_one_statement_that_reads_is_run() {
        assert!(!run("SELECT a FROM t WHERE a != ';' ; -- done").unwrap().is_empty);
        for query in [
            "DELETE FROM t RETURNING a",
            "UPDATE t SET a = 1",
            "SELECT a FROM t; SELECT b FROM t",
            "ATTACH ':memory:' AS other",
            "PRAGMA user_version",
            "SELECT * FROM pragma_table_info('t')",
            "VACUUM",
            "SELECT load_extension('none')",
            "SELECT random()",
            "SELECT date( 'now' )",
            "SELECT CURRENT_DATE",
            "SELECT zeroblob(1e9)",
            "-- nothing",
        ] {
            assert!(matches!(run(query), Err(Failure::Refused(_))), "{query}");
        }
    }

    #[test]
    fn double_quotes_make_a_string_only_of_what_is_no_column() {
        let rows = run("SELECT \"b\", \"c\" FROM t").unwrap().rows.unwrap();
        assert_eq!(rows, [[Value::Integer(2), Value::Text("c".to_owned())]]);
    }

    #[test]
    fn an_aggregate_of_no_rows_is_empty_and_an_endless_query_stops() {
        assert!(run("SELECT count(*), max(b), total(b) FROM t WHERE a = 'x'").unwrap().is_empty);
        let endless =
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
        assert_eq!(run(endless).unwrap_err(), Failure::OutOfSteps);
    }
}
