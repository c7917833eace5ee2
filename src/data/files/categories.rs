//! The column that sorts a file's rows into categories.

use rustc_hash::FxHashSet;

use super::names::folded;
use super::{Dataset, columns};
use crate::Result;

const USUAL_NAMES: [&str; 5] = ["category", "type", "class", "kind", "case"];
/// A column with more values is taken for free text, unless its name says otherwise.
const MOST_VALUES: usize = 100;
const SEARCHED_COLUMNS: usize = 50;

impl Dataset {
    /// Each example's category, from the column with this name or number. Without one, from a spare
    /// column with a usual name, or else the first that repeats a few values that are not numbers.
    pub fn categories(&self, given: Option<&str>) -> Result<Option<Vec<String>>> {
        let table = &self.table;
        let values = |column| table.grid.records.iter().map(move |row| table.value(row, column));
        let is_named = |&column: &usize| {
            table.names.get(column).is_some_and(|name| USUAL_NAMES.contains(&&*folded(name)))
        };
        let repeats = |&column: &usize| {
            let (mut seen, most) = (FxHashSet::default(), table.grid.records.len() / 2);
            let is_few = values(column).all(|value| {
                seen.insert(value);
                seen.len() <= most.min(MOST_VALUES)
            });
            let is_word = |value: &str| !value.is_empty() && value.parse::<f64>().is_err();
            is_few && seen.len() > 1 && seen.iter().any(|value| is_word(value))
        };
        let spare = || (0..table.width).filter(|column| !self.columns.contains(column));
        let column = match given {
            Some(given) => Some(columns::find(table, self.name(), given)?),
            None => spare().find(is_named).or_else(|| spare().take(SEARCHED_COLUMNS).find(repeats)),
        };
        let name = |value: &str| if value.is_empty() { "(none)" } else { value }.to_owned();
        Ok(column.map(|column| values(column).map(|value| name(&value)).collect()))
    }
}
