//! A row in another format than the input's, built cell by cell.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::escape::{self, Obstacle};
use super::grid::{Kind, Record};
use super::splice::Fill;
use super::table::Table;
use super::{Dataset, Format};

/// The columns of the output, in order.
pub(super) struct Conversion {
    format: Format,
    /// The input's column, and its name in the output.
    columns: Vec<(usize, String)>,
}

impl Conversion {
    /// `kept` lists the input's columns that are not dropped.
    pub(super) fn new(data: &Dataset, format: Format, mut kept: Vec<usize>) -> Self {
        let position = |column| data.columns.iter().position(|&chosen| chosen == column);
        // With no header to name them, the texts are found by coming first.
        if !format.is_json() && format != Format::Csv {
            kept.sort_by_key(|&column| position(column).unwrap_or(usize::MAX));
        }
        let mut taken = FxHashSet::default();
        let named = kept.into_iter().map(|column| {
            let given = data.table.names.get(column).filter(|name| !name.is_empty());
            let field = position(column).map(|position| &data.examples().fields()[position]);
            let mut name = given.or(field).cloned().unwrap_or(format!("column_{}", column + 1));
            while !taken.insert(name.clone()) {
                name = format!("{name}_{}", column + 1);
            }
            (column, name)
        });
        Self { format, columns: named.collect() }
    }

    /// Appends the header, if the format has one.
    pub(super) fn header(&self, out: &mut String) {
        if self.format == Format::Csv {
            for (at, (_, name)) in self.columns.iter().enumerate() {
                out.push_str(if at == 0 { "" } else { "," });
                escape::push_csv(name, b',', out);
            }
        }
    }

    /// Appends the record. For parallel files, each text is a line of its own. Gives what
    /// [`splice`](super::splice::splice) does.
    pub(super) fn row<'a>(
        &self,
        table: &Table,
        record: &Record,
        fill: impl Fn(usize) -> Fill<'a>,
        out: &mut String,
    ) -> Result<usize, Obstacle> {
        let (open, separator, close) = match self.format {
            Format::Json | Format::JsonLines => ("{", ", ", "}"),
            Format::Csv => ("", ",", ""),
            Format::Plain => ("", "\n", ""),
            _ => ("", "\t", ""),
        };
        let mut padded = 0;
        out.push_str(open);
        for (at, &(column, ref name)) in self.columns.iter().enumerate() {
            let held = carried(table, record, column)
                .ok_or(Obstacle { column, what: "half of a surrogate pair" })?;
            let is_nested =
                table.grid.cell(record, column).is_some_and(|it| it.kind == Kind::JsonNested);
            let value: &str = &match fill(column) {
                Fill::Keep => Cow::from(&*held),
                Fill::Json("null") => "".into(),
                Fill::Replace(new) | Fill::Json(new) if is_nested => {
                    escape::on_one_line(new).into()
                }
                Fill::Replace(new) | Fill::Json(new) => new.into(),
            };
            out.push_str(if at == 0 { "" } else { separator });
            if self.format.is_json() {
                escape::push_json(name, out);
                out.push_str(": ");
                escape::push_json(value, out);
            } else if self.format == Format::Csv {
                if escape::becomes_formula(
                    value,
                    if is_padded(table, record, column) { "" } else { &held },
                ) {
                    escape::push_csv(&format!(" {value}"), b',', out);
                    padded += 1;
                } else {
                    escape::push_csv(value, b',', out);
                }
            } else if let Some(what) = escape::obstacle(self.format, value, "") {
                return Err(Obstacle { column, what });
            } else {
                out.push_str(value);
            }
        }
        out.push_str(close);
        Ok(padded)
    }
}

/// The parent's cell as text: empty if it has none, and `None` if it is not valid Unicode.
fn carried<'a>(table: &'a Table, record: &Record, column: usize) -> Option<Cow<'a, str>> {
    let Some(cell) = table.grid.cell(record, column) else { return Some("".into()) };
    let value = cell.value(&table.text)?;
    let is_spread = cell.kind == Kind::JsonNested && value.contains('\n');
    Some(if is_spread { escape::on_one_line(&value).into() } else { value })
}

/// Whether the cell's text has a space before it, which may be all that keeps it from being a formula.
fn is_padded(table: &Table, record: &Record, column: usize) -> bool {
    table.grid.cell(record, column).is_some_and(|cell| {
        table.text[cell.span().start..cell.content(&table.text).start]
            .ends_with(char::is_whitespace)
    })
}
