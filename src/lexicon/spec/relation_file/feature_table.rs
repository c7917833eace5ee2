//! Tables of distinctive features, such as panphon's: a segment in each row, and `+`, `-` or `0`
//! under each feature.

use rustc_hash::FxHashSet;

use super::rows::{Row, Rows};
use crate::data::files::folded;
use crate::lexicon::Builder;
use crate::lexicon::spec::node::Checked;
use crate::wording::some_of;

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Plus,
    Minus,
    Unspecified,
}

impl Value {
    fn of(cell: &str) -> Option<Self> {
        match cell {
            "+" => Some(Self::Plus),
            // Word processors turn a hyphen into a minus sign or a dash.
            "-" | "−" | "–" => Some(Self::Minus),
            "0" | "" => Some(Self::Unspecified),
            // Spreadsheets write `0.0`.
            _ => (cell.parse() == Ok(0.0)).then_some(Self::Unspecified),
        }
    }
}

pub(super) fn is_table(rows: &Rows<'_>) -> bool {
    let is_signed = |row: &&Row<'_>| {
        let values = || row.cells[1..].iter().filter_map(|cell| Value::of(cell));
        2 * values().count() >= row.cells.len() && values().any(|it| it != Value::Unspecified)
    };
    let body = &rows.sample[1..];
    !body.is_empty() && 2 * body.iter().filter(is_signed).count() >= body.len()
}

/// The feature `voi` gives two types, `+voi` and `-voi`.
pub(super) fn read(rows: Rows<'_>) -> Checked<Builder> {
    let features = features(&rows.sample[0])?;
    let types =
        Vec::from_iter(features.iter().map(|name| [format!("+{name}"), format!("-{name}")]));
    let mut builder = rows.builder(true)?;
    // A type that is empty can still be named.
    types.iter().flatten().for_each(|name| builder.relate(name, 1, &[], &[]));
    let (mut segments, mut repeated) = (FxHashSet::default(), Vec::new());
    for row in rows.body(true) {
        let row = row?;
        if is_total(&row) {
            builder.notes.push(row.note("this row of totals is left out"));
            continue;
        }
        row.refuse_wider(1 + features.len())?;
        if row.cells.len() == 1 {
            return Err(row.fault("the row has no values"));
        }
        let segment = builder.intern(row.require(0, "name")?);
        for ((cell, feature), [plus, minus]) in row.cells[1..].iter().zip(&features).zip(&types) {
            let cause = || format!("`{feature}` is `{cell}` here, but a value is `+`, `-` or `0`");
            match Value::of(cell).ok_or_else(|| row.fault(cause()))? {
                Value::Plus => builder.relate(plus, 1, &[segment], &[row.start()]),
                Value::Minus => builder.relate(minus, 1, &[segment], &[row.start()]),
                Value::Unspecified => {}
            }
        }
        if !segments.insert(segment) {
            repeated.push(row);
        }
    }
    if let Some(first) = repeated.first() {
        let names = some_of(repeated.iter().map(|row| format!("`{}`", row.cells[0])), 5);
        let remark = format!("a name with several rows has the values of all of them: {names}");
        builder.notes.push(first.note(&remark));
    }
    Ok(builder)
}

/// A spreadsheet's sums of signs are all 0, which would read as one more segment.
fn is_total(row: &Row<'_>) -> bool {
    let mut values = row.cells[1..].iter().filter_map(|cell| Value::of(cell));
    values.all(|value| value == Value::Unspecified)
        && ["total", "totals", "grandtotal", "sum"].contains(&&*folded(&row.cells[0]))
}

fn features(header: &Row<'_>) -> Checked<Vec<String>> {
    if header.cells[1..].iter().all(|cell| Value::of(cell).is_some()) {
        return Err(header.fault("a table of features needs their names in its first row"));
    }
    let mut seen = FxHashSet::default();
    let feature = |column| match header.require(column, "feature's name")? {
        name if seen.insert(name) => Ok(name.to_owned()),
        name => Err(header.fault(format!("two columns are named `{name}`"))),
    };
    (1..header.cells.len()).map(feature).collect()
}
