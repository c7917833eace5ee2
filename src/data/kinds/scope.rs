//! The column that parts a table into domains with their own names, as `db_id` does.

use rustc_hash::{FxHashMap, FxHashSet};

use super::thresholds::{CONFINED, at_least, nearly_all_of};
use super::{Annotation, Survey, constant, declaration, mentions};
use crate::data::Examples;
use crate::data::token::words;
use crate::data::tree::{Role, Syntax, tables_of};

/// Names that settle it where the rows are too few to show it.
const NAMES: [&str; 8] =
    ["dbid", "db", "dbname", "database", "databaseid", "databasename", "tableid", "scope"];

/// Beside SQL, these do too.
const NAMES_BESIDE_SQL: [&str; 7] =
    ["schema", "schemaid", "schemaname", "domain", "dataset", "table", "tablename"];

/// The names in each surveyed target.
type Names<'a> = FxHashMap<&'a str, FxHashSet<String>>;

pub(in crate::data) fn find(examples: &Examples) -> Option<usize> {
    let survey = Survey::without_lexicon(examples, false);
    let domains = |column: usize| {
        let mut sizes = FxHashMap::<&str, usize>::default();
        survey.cells(column).for_each(|(_, cell)| *sizes.entry(cell.text).or_default() += 1);
        sizes
    };
    let is_named =
        |&column: &usize| NAMES.contains(&&*survey.name(column)) && domains(column).len() > 1;
    let all = 0..examples.columns().len();
    all.clone().find(is_named).or_else(|| {
        let syntax = (!all.is_empty()).then(|| examples.syntax_of(examples.fields().len() - 1))?;
        let is_schema = |&column: &usize| {
            let creates =
                survey.some_cells(column).map(|(_, cell)| declaration::creates_table(cell.text));
            (NAMES_BESIDE_SQL.contains(&&*survey.name(column)) || nearly_all_of(creates))
                && domains(column).len() > 1
        };
        let schema = all.clone().filter(|_| syntax == Some(Syntax::Sql)).find(is_schema);
        // One value in nearly all rows confines every name.
        let parts_rows = |&column: &usize| {
            let (sizes, rows) = (domains(column), survey.cells(column).len());
            (2..=rows / 2).contains(&sizes.len())
                && 2 * rows > examples.len().min(super::thresholds::SURVEYED)
                && sizes.values().all(|&size| !at_least(CONFINED, size, rows))
                && !constant::is_split(&survey, column)
                && !survey.is_named_as_result(column)
        };
        let candidates = Vec::from_iter(all.filter(parts_rows));
        // Values keep to an intent as far as the data shows them to, and no further.
        if candidates.is_empty() || Annotation::of(examples).is_some() {
            return schema;
        }
        let targets = || survey.targets();
        let tables = |text| if syntax == Some(Syntax::Sql) { tables_of(text) } else { Vec::new() };
        let tables = Names::from_iter(targets().map(|it| (it, FxHashSet::from_iter(tables(it)))));
        let values =
            Names::from_iter(targets().map(|it| (it, FxHashSet::from_iter(values(syntax, it)))));
        let confines = |&column: &usize| {
            confines(&survey, column, &tables, 1) || confines(&survey, column, &values, 2)
        };
        // The finest, and of those a short name rather than the text of a schema.
        let length = |column| domains(column).keys().map(|value| value.len()).sum::<usize>();
        candidates
            .into_iter()
            .filter(confines)
            .min_by_key(|&column| (std::cmp::Reverse(domains(column).len()), length(column)))
            .or(schema)
    })
}

/// The names in a target: its values, or its words if it is no tree.
fn values(syntax: Option<Syntax>, target: &str) -> Vec<String> {
    let mut names: Vec<String> = match syntax {
        Some(syntax) => syntax
            .parts(target)
            .iter()
            .filter(|it| it.role == Role::Value)
            .map(|it| it.text.to_lowercase())
            .collect(),
        None => words(target).collect(),
    };
    names.retain(|name| !mentions::is_number(name));
    names
}

/// Whether nearly every name that is in several targets keeps to one domain, and domains have `least` such.
fn confines(survey: &Survey<'_>, column: usize, names: &Names<'_>, least: usize) -> bool {
    let (mut uses, mut distinct) =
        (FxHashMap::<&str, (usize, FxHashSet<&str>)>::default(), FxHashSet::default());
    for (row, cell) in survey.cells(column) {
        let target = row.example.texts().next_back().unwrap_or_default();
        if !distinct.insert((target, cell.text)) {
            continue;
        }
        for name in &names[target] {
            let (count, domains) = uses.entry(name).or_default();
            *count += 1;
            domains.insert(cell.text);
        }
    }
    uses.retain(|_, (count, _)| *count > 1);
    let confined = Vec::from_iter(uses.values().filter(|it| it.1.len() == 1).flat_map(|it| &it.1));
    let domains = FxHashSet::from_iter(&confined).len();
    domains > 1
        && confined.len() >= least * domains
        && at_least(CONFINED, confined.len(), uses.len())
}
