//! Which columns hold an example's texts.

use super::log::Log;
use super::names::{SOURCES, TARGETS, folded, is_alignment, is_id};
use super::reader::is_annotation;
use super::table::{Kind, SAMPLE, Table};
use super::{ReadOptions, picture_column};
use crate::data::{IMAGE, SOURCE, TARGET};
use crate::error::suggest;
use crate::wording::counted;
use crate::{InputError, Result};

/// The field and the column of each of an example's texts.
pub(super) fn choose(
    table: &Table,
    options: &ReadOptions,
    log: &mut Log,
) -> Result<Vec<(String, usize)>> {
    let mut chooser = Chooser { table, file: log.file(), chosen: Vec::new(), guessed: Vec::new() };
    for (field, columns) in &options.fields {
        for column in columns {
            chooser.take(field, chooser.find(column)?)?;
        }
        if columns.is_empty() && !is_usual(field) {
            chooser.take(field, chooser.find(field)?)?;
        }
    }
    if options.fields.iter().all(|(field, _)| is_usual(field)) {
        let is_image_given = options.fields.iter().any(|(field, _)| field == IMAGE);
        let picture = picture_column::find(table, |column| chooser.is_free(column));
        if let Some((field, column)) = picture.filter(|_| !is_image_given) {
            chooser.take(field, column)?;
        }
        let is_target_given = options.fields.iter().any(|(field, _)| field == TARGET);
        chooser.complete(if is_target_given { &[SOURCE] } else { &[SOURCE, TARGET] })?;
    }
    let Chooser { chosen, guessed, .. } = chooser;
    let could_be_text = |name: &&String| !is_id(name) && !is_alignment(name);
    if !guessed.is_empty() && table.names.iter().filter(could_be_text).count() > chosen.len() {
        log.note(format!("read {}; --source and --target choose others", guessed.join(" and ")));
    }
    if options.fields.is_empty() && chosen.first().is_some_and(|&(_, at)| holds_numbers(table, at))
    {
        log.note("the source column holds only numbers; --source and --target choose others");
    }
    Ok(chosen)
}

/// Whether the field is found automatically.
fn is_usual(field: &str) -> bool {
    [SOURCE, TARGET, IMAGE].contains(&field)
}

/// The column that the user means by a name or a number from 1.
pub(super) fn find(table: &Table, file: &str, given: &str) -> Result<usize> {
    Chooser { table, file, chosen: Vec::new(), guessed: Vec::new() }.find(given)
}

struct Chooser<'a> {
    table: &'a Table,
    file: &'a str,
    chosen: Vec<(String, usize)>,
    /// The choices that were made by position alone, in words.
    guessed: Vec<String>,
}

impl Chooser<'_> {
    /// Finds the `wanted` fields that have no column yet: all by name first, then by position.
    fn complete(&mut self, wanted: &[&str]) -> Result<()> {
        let names: Vec<String> = self.table.names.iter().map(|name| folded(name)).collect();
        for (&field, usual) in wanted.iter().zip([SOURCES, TARGETS]) {
            let free = |name| (0..names.len()).find(|&at| names[at] == name && self.is_free(at));
            // An empty `input` may stand beside a full `instruction`.
            let named = usual
                .split(' ')
                .filter_map(free)
                .filter(|&at| field == SOURCE || !self.is_markup(at));
            // A tree may be a copy of a text, as `sql` is of `query`, unless its name leaves no doubt.
            let is_meant = |at: usize| names[at] == TARGET && self.is_nested(at);
            let best = named.min_by_key(|&at| !self.could_hold(field, at) && !is_meant(at));
            if let Some(column) = best.filter(|_| !self.has(field)) {
                self.take(field, self.unambiguous(column)?)?;
            }
        }
        if let Some(list) = wrapped_list(self.table).filter(|_| !self.has(SOURCE)) {
            let cause = format!("the records are inside {}", self.table.label(list));
            let help = "save that list alone, as a JSON array or as JSON Lines";
            return Err(self.fault(cause, help.into()).into());
        }
        for &field in wanted {
            let fits = |&column: &usize| self.is_free(column) && self.could_hold(field, column);
            // A date that follows the source may be its answer.
            let follows_source =
                |column| self.chosen.iter().any(|it| it.0 == SOURCE && it.1 < column);
            let is_stamp = |column| !follows_source(column) && holds_dates(self.table, column);
            let mut fitting = (0..self.table.width).filter(fits);
            let first = fitting.clone().find(|&it| !is_stamp(it)).or_else(|| fitting.next());
            if let Some(column) = first.filter(|_| !self.has(field)) {
                self.guessed.push(format!("{} as the {field}", self.table.label(column)));
                self.take(field, column)?;
            }
        }
        if !self.has(SOURCE) {
            let help = match self.table.format.is_json() {
                true => "the file must be a list of records; --source names the key of their text",
                false => "--source names its column",
            };
            return Err(self.fault("found no column of text for the source", help.into()).into());
        }
        self.chosen.sort_by_key(|(field, _)| (field != SOURCE, field == TARGET));
        Ok(())
    }

    /// Whether the column is a list or an object that only marks up the texts, and so is no target.
    fn is_markup(&self, column: usize) -> bool {
        self.is_nested(column) && is_annotation(self.table, &self.chosen, column)
    }

    fn is_nested(&self, column: usize) -> bool {
        let grid = &self.table.grid;
        let mut cells = grid.records.iter().take(SAMPLE).filter_map(|row| grid.cell(row, column));
        cells.any(|cell| cell.kind == Kind::JsonNested)
    }

    fn could_hold(&self, field: &str, column: usize) -> bool {
        let Table { grid, text, names, .. } = self.table;
        let mut cells = grid.records.iter().take(SAMPLE).filter_map(|row| grid.cell(row, column));
        let name = names.get(column);
        !name.is_some_and(|name| is_id(name) || is_alignment(name))
            && cells.any(|cell| match cell.kind {
                Kind::JsonNested => false,
                Kind::JsonScalar => field == TARGET,
                _ => !cell.is_blank(text),
            })
    }

    /// The column that the user means by a name or a number from 1.
    fn find(&self, given: &str) -> Result<usize> {
        let Table { names, width, .. } = self.table;
        if let Some(column) = names.iter().position(|name| name == given) {
            return self.unambiguous(column);
        }
        if let Ok(number) = given.parse::<usize>() {
            if (1..=*width).contains(&number) {
                return Ok(number - 1);
            }
            let help = format!("the file has {}, counted from 1", counted(*width, "column"));
            return Err(self.fault(format!("there is no column {number}"), help).into());
        }
        let wanted = folded(given);
        if let Some(column) = names.iter().position(|name| folded(name) == wanted) {
            return self.unambiguous(column);
        }
        let help = if names.is_empty() {
            "the file has no header, so give the column's number, from 1".to_owned()
        } else {
            suggest(given, names.iter().map(String::as_str)).unwrap_or_else(|| {
                format!("the columns are: {}", names[..names.len().min(30)].join(", "))
            })
        };
        Err(self.fault(format!("there is no column `{given}`"), help).into())
    }

    fn unambiguous(&self, column: usize) -> Result<usize> {
        let names = &self.table.names;
        if names.iter().filter(|name| **name == names[column]).count() == 1 {
            return Ok(column);
        }
        let cause = format!("several columns are named `{}`", names[column]);
        Err(self.fault(cause, "give --source and --target as numbers, from 1".into()).into())
    }

    fn take(&mut self, field: &str, column: usize) -> Result<()> {
        if !self.is_free(column) {
            let cause = format!("{} is chosen twice", self.table.label(column));
            return Err(self.fault(cause, "give each text a column of its own".into()).into());
        }
        self.chosen.push((field.to_owned(), column));
        Ok(())
    }

    fn has(&self, field: &str) -> bool {
        self.chosen.iter().any(|(chosen, _)| chosen == field)
    }

    fn is_free(&self, column: usize) -> bool {
        self.chosen.iter().all(|&(_, chosen)| chosen != column)
    }

    fn fault(&self, cause: impl Into<String>, help: String) -> InputError {
        match &self.table.header {
            Some(header) => InputError::at_line(self.file, header.line, cause),
            None => InputError::in_file(self.file, cause),
        }
        .with_help(help)
    }
}

/// The key of the real records, if the file is one object around them: `{"data": [{…}, …]}`.
fn wrapped_list(table: &Table) -> Option<usize> {
    let [record] = &table.grid.records[..] else { return None };
    let is_records =
        |raw: &str| raw.strip_prefix('[').is_some_and(|raw| raw.trim().starts_with('{'));
    let mut lists = table.grid.cells(record).iter().filter(|cell| cell.kind == Kind::JsonNested);
    lists.find(|cell| is_records(&table.text[cell.span.clone()])).map(|cell| cell.column)
}

/// Such as `2026-03-01 09:30` or `1.3.2026`, under a header and beside other columns.
fn holds_dates(table: &Table, column: usize) -> bool {
    let is_date = |value: &str| {
        let day = value.split([' ', 'T']).next().unwrap_or_default();
        let parts = Vec::from_iter(day.split(['-', '.', '/']));
        parts.len() == 3
            && parts.iter().all(|part| part.parse::<u16>().is_ok())
            && value[day.len()..].chars().all(|c| c.is_ascii_digit() || " :.+-TZAMP".contains(c))
    };
    let mut sample = table.grid.records.iter().take(SAMPLE);
    table.width > 2 && !table.names.is_empty() && sample.all(|it| is_date(&table.value(it, column)))
}

fn holds_numbers(table: &Table, column: usize) -> bool {
    let mut sample = table.grid.records.iter().take(SAMPLE);
    table.width > 2 && sample.all(|record| table.value(record, column).parse::<u64>().is_ok())
}
