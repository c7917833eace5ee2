//! Columns that tell rows apart. A text gets `~1`, `~2`, …; a number goes on after the largest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::thresholds::nearly_all;
use super::{Fate, Kind, Schema, Survey};
use crate::data::files::is_id;
use crate::data::{Cell, Example, Examples};

/// pandas may write a whole number with this.
const POINT: &str = ".0";

#[derive(Debug)]
struct Id;

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    // By chance, this many numbers are in order once in 40,000 times.
    const RISING: usize = 8;
    let values = Vec::from_iter(survey.cells(column).map(|(_, cell)| cell.text));
    values.iter().all(|value| value.len() <= 200 && !value.starts_with(['[', '{'])).then_some(())?;
    let is_unique = nearly_all(FxHashSet::from_iter(&values).len(), values.len());
    let (name, full_name) = (survey.name(column), &survey.examples.columns()[column].name);
    let is_named = is_id(full_name) || is_id(&name) || name.ends_with("index");
    // Rows share a picture, and the new row's is a new one.
    let numbers_pictures = survey.examples.codes_position().is_some() && name.starts_with("im");
    let is_serial = || {
        let Some(parts) = values.iter().map(|it| serial(it)).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let steps = || {
            parts.windows(2).map(|it| it[1].1.checked_sub(it[0].1).filter(|_| it[0].0 == it[1].0))
        };
        // `train-A17` and `train-9`. Numbers alone could be anything, unless they rise.
        let has_prefix =
            parts.iter().all(|it| it.0.get(..1).is_some_and(|first| parts[0].0.starts_with(first)));
        let is_first = survey.examples.columns()[column].number == 1;
        parts.len() > 2 && steps().all(|step| step == Some(1))
            || has_prefix && (parts.len() >= RISING || is_first && parts.len() > 1)
            || parts.len() >= RISING && steps().all(|step| step.is_some())
    };
    let is_hash = |value: &&str| {
        value.len() >= 16
            && !value.chars().all(|c| c.is_ascii_digit())
            && value.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
    };
    let is_own = match is_named {
        true => {
            is_unique && !values.iter().any(|it| it.contains(' '))
                || name == "id"
                // The row names of pandas and R.
                || full_name.is_empty() && survey.examples.columns()[column].number == 1
                || numbers_pictures
        }
        false => {
            is_unique
                && !survey.is_named_as_result(column)
                && !["hash", "md5", "sha1", "sha256", "digest", "checksum"]
                    .iter()
                    .any(|it| name.contains(it))
                && (is_serial() || values.iter().all(is_hash))
        }
    };
    (is_own && survey.examples.scope() != Some(column)).then(|| Box::new(Id) as _)
}

/// `train-17` as its two parts.
fn serial(value: &str) -> Option<(&str, u128)> {
    let prefix = value.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((prefix, value[prefix.len()..].parse().ok()?)).filter(|_| !prefix.contains([' ', '.']))
}

impl Kind for Id {
    fn fate(&self) -> Fate {
        Fate::Renewed
    }

    fn survives_rebuilding(&self) -> bool {
        true
    }
}

/// Gives out ids, in the order in which rows are written.
pub(crate) struct Ids {
    columns: Vec<(usize, Next)>,
    row: Examples,
}

enum Next {
    Number(i128),
    /// For each text, the last number that it has had after a `~`.
    Suffix(FxHashMap<String, u64>),
}

impl Ids {
    pub(crate) fn after(examples: &Examples, schema: &Schema) -> Self {
        let next = |column: usize| {
            let cells = || {
                examples.iter().filter_map(move |row| row.cell(column)).filter(|it| !it.is_blank())
            };
            let number = |cell: Cell<'_>| {
                let is_text = !cell.is_json && examples.has_typed_cells()
                    || cell.text.trim_end_matches(POINT).len() > 1 && cell.text.starts_with('0');
                cell.text
                    .trim_end_matches(POINT)
                    .parse::<i128>()
                    .ok()
                    .filter(|&it| !is_text && it < i128::MAX / 2)
            };
            if let Some(largest) =
                cells().try_fold(i128::MIN, |largest, cell| Some(largest.max(number(cell)?)))
            {
                return Next::Number(largest + 1);
            }
            let mut last = FxHashMap::default();
            for (stem, nth) in cells().filter_map(|cell| cell.text.rsplit_once('~')) {
                let seen: &mut u64 = last.entry(stem.to_owned()).or_default();
                *seen = nth.parse::<u32>().map_or(0, u64::from).max(*seen);
            }
            Next::Suffix(last)
        };
        let renewed =
            (0..examples.columns().len()).filter(|&it| schema.fate(it, false) == Fate::Renewed);
        Self {
            columns: renewed.map(|column| (column, next(column))).collect(),
            row: examples.like(),
        }
    }

    /// The row with new ids in place of its parent's.
    pub(crate) fn renew<'a>(&'a mut self, row: Example<'a>) -> Example<'a> {
        if self.columns.is_empty() {
            return row;
        }
        self.row.clear();
        row.texts().for_each(|text| self.row.push_text(text));
        for (column, cell) in row.cells() {
            match self.columns.iter_mut().find(|it| it.0 == column && !cell.is_blank()) {
                Some((_, Next::Number(next))) => {
                    let point = if cell.text.ends_with(POINT) { POINT } else { "" };
                    self.row.push_cell(column, Cell { text: &format!("{next}{point}"), ..cell });
                    *next += 1;
                }
                Some((_, Next::Suffix(last))) => {
                    let nth =
                        last.entry(cell.text.to_owned()).and_modify(|nth| *nth += 1).or_insert(1);
                    self.row.push_cell(
                        column,
                        Cell { text: &format!("{}~{nth}", cell.text), is_json: false },
                    );
                }
                None => self.row.push_cell(column, cell),
            }
        }
        self.row.at(0)
    }
}
