//! Which columns hold an example's texts.
//!
//! A column with no usual name is taken by position. Empty columns, ids, alignments and columns of
//! one word are passed over, as are leading columns of dates or of words that bear on no text.

use super::content::{self, holds_dates, holds_ids, holds_numbers, holds_tags, is_like_id};
use super::derived::Derivation;
use super::document::TEXT;
use super::grid::Kind;
use super::log::Log;
use super::names::{SOURCES, TARGETS, TOKENS, folded, is_alignment, is_among, is_id};
use super::reader::{first_rows, is_annotation};
use super::table::{SAMPLE, Table};
use super::{ReadOptions, picture_column};
use crate::data::kinds::Annotation;
use crate::data::{Examples, IMAGE, SOURCE, TARGET};
use crate::error::suggest;
use crate::wording::counted;
use crate::{InputError, Result};

/// The columns whose content is weighed against a name.
const SEARCHED: usize = 50;

/// The field and the column of each of an example's texts.
pub(super) fn choose(
    table: &Table,
    options: &ReadOptions,
    log: &mut Log,
) -> Result<Vec<(String, usize)>> {
    if let Some(chosen) = super::derived::conversation(table, options) {
        return Ok(chosen);
    }
    let same = |(field, name): &(String, String)| {
        Some((field.clone(), table.names.iter().position(|it| it == name && !it.is_empty())?))
    };
    let like = options.like.iter().map(same).collect::<Option<Vec<_>>>();
    if let Some(chosen) = like.filter(|it| !it.is_empty() && options.fields.is_empty()) {
        return Ok(chosen);
    }
    let mut chooser = Chooser::new(table, log.file());
    for (field, columns) in &options.fields {
        for column in columns {
            chooser.take(field, chooser.find(column)?)?;
        }
        if columns.is_empty() && !is_usual(field) {
            chooser.take(field, chooser.find(field)?)?;
        }
    }
    if let Some(document) = table.document.as_ref().filter(|_| options.fields.is_empty()) {
        chooser.take(SOURCE, chooser.find(TEXT)?)?;
        if let Some(target) = document.sentences.target() {
            chooser.take(TARGET, chooser.find(target)?)?;
        }
    } else if options.fields.iter().all(|(field, _)| is_usual(field)) {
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
    let skips_first = table.names.is_empty() && chosen.iter().all(|&(_, column)| column > 0);
    let has_choice = skips_first || table.names.iter().filter(could_be_text).count() > chosen.len();
    if !guessed.is_empty() && has_choice {
        log.note(format!("read {}; --source and --target choose others", guessed.join(" and ")));
    }
    if options.fields.is_empty() && chosen.first().is_some_and(|&(_, at)| holds_numbers(table, at))
    {
        log.note("the source column holds only numbers; --source and --target choose others");
    }
    let is_named = |at: usize, list| table.names.get(at).is_some_and(|it| is_among(list, it));
    if options.fields.is_empty()
        && chosen.iter().any(|(field, at)| field == TARGET && is_named(*at, "label"))
        && (0..table.width).any(|at| is_named(at, "start begin"))
    {
        log.note("the label is read as the target; if it is that of a span, give --no-target");
    }
    Ok(chosen)
}

/// Whether the field is found automatically.
fn is_usual(field: &str) -> bool {
    [SOURCE, TARGET, IMAGE].contains(&field)
}

/// The column that the user means by a name or a number from 1.
pub(super) fn find(table: &Table, file: &str, given: &str) -> Result<usize> {
    Chooser::new(table, file).find(given)
}

struct Chooser<'a> {
    table: &'a Table,
    file: &'a str,
    chosen: Vec<(String, usize)>,
    /// The choices that were made by position or by content, in words.
    guessed: Vec<String>,
    /// A column named `source` that says where the rows came from.
    origin: Option<usize>,
}

impl<'a> Chooser<'a> {
    fn new(table: &'a Table, file: &'a str) -> Self {
        Self { table, file, chosen: Vec::new(), guessed: Vec::new(), origin: None }
    }

    /// Finds the `wanted` fields that have no column yet: all by name first, then by position.
    fn complete(&mut self, wanted: &[&str]) -> Result<()> {
        let names: Vec<String> = self.table.names.iter().map(|name| folded(name)).collect();
        self.origin = self.origin_among(&names);
        for (&field, usual) in wanted.iter().zip([SOURCES, TARGETS]) {
            let is_open = |at: usize| self.is_free(at) && self.origin != Some(at);
            let free = |name| (0..names.len()).find(|&at| names[at] == name && is_open(at));
            // An empty `input` may stand beside a full `instruction`.
            let named = usual
                .split(' ')
                .filter_map(free)
                .filter(|&at| field == SOURCE || !self.is_markup(at));
            // A tree may be a copy of a text, as `sql` is of `query`, unless its name leaves no doubt.
            let is_meant = |at: usize| names[at] == TARGET && self.is_nested(at);
            // Beside a query, an answer is its result.
            let has_query = || named.clone().any(|at| content::holds_queries(self.table, at));
            let is_result = |at: usize| field == TARGET && names[at] == "answer" && has_query();
            let best = named
                .clone()
                .min_by_key(|&at| !self.could_hold(field, at) && !is_meant(at) || is_result(at));
            if let Some(column) = best.filter(|_| !self.has(field)) {
                let parse = self.parse_beside(column).filter(|_| names[column] != field);
                let column = parse.unwrap_or(column);
                if parse.is_some() || field == SOURCE && self.origin.is_some() {
                    self.guessed.push(format!("{} as the {field}", self.table.label(column)));
                }
                self.take(field, self.unambiguous(column)?)?;
            }
        }
        let lists_tokens = |&at: &usize| {
            is_among(TOKENS, &names[at])
                && self.is_free(at)
                && Derivation::of(self.table, at) == Some(Derivation::Tokens)
        };
        if let Some(column) = (0..names.len()).find(lists_tokens).filter(|_| !self.has(SOURCE)) {
            self.take(SOURCE, column)?;
        }
        if let Some(list) = wrapped_list(self.table).filter(|_| !self.has(SOURCE)) {
            let cause = format!("the records are inside {}", self.table.label(list));
            let help = "save that list alone, as a JSON array or as JSON Lines";
            return Err(self.fault(cause, help.into()).into());
        }
        for &field in wanted {
            if self.has(field) {
                continue;
            }
            let fits = |&column: &usize| {
                self.is_free(column)
                    && self.could_hold(field, column)
                    && (field == SOURCE || !self.is_markup(column))
            };
            // A date that follows the source may be its answer.
            let follows_source =
                |column| self.chosen.iter().any(|it| it.0 == SOURCE && it.1 < column);
            let is_metadata = |column| {
                content::holds_one_word(self.table, column)
                    || content::holds_offsets(self.table, column)
                    || !follows_source(column)
                        && [holds_dates, holds_ids, holds_tags]
                            .iter()
                            .any(|it| it(self.table, column))
            };
            let mut fitting = (0..self.table.width).filter(fits);
            let first = fitting.clone().find(|&it| !is_metadata(it)).or_else(|| fitting.next());
            let first = first.map(|column| self.parse_beside(column).unwrap_or(column));
            if let Some(column) = first.filter(|&it| !self.is_beside_annotation(it)) {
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

    /// `source` is also the usual name of a column that says `wiki` beside the sentence.
    fn origin_among(&self, names: &[String]) -> Option<usize> {
        let column = names.iter().position(|name| is_among("source src", name))?;
        let is_target = |at: usize| is_among(TARGETS, &names[at]);
        let targets = (0..names.len()).filter(|&at| is_target(at)).count();
        let is_rival = |&at: &usize| {
            let is_named = is_among(SOURCES, &names[at]);
            // Beside `source` alone, any other text is its target.
            let could_be_source = match is_named {
                true => !is_target(at) || targets > 1,
                false => !is_target(at) && names.len() > 2,
            };
            at != column
                && could_be_source
                && self.could_hold(SOURCE, at)
                && content::holds_origins(self.table, column, at, is_named)
        };
        let has_rival = !self.has(SOURCE) && (0..names.len().min(SEARCHED)).any(|at| is_rival(&at));
        has_rival.then_some(column)
    }

    /// A column that marks up the source says more than the class in this one, which can be kept.
    fn parse_beside(&self, column: usize) -> Option<usize> {
        let &(_, source) = self.chosen.iter().find(|(field, _)| field == SOURCE)?;
        let is_parse = |&at: &usize| {
            self.is_free(at)
                && self.could_hold(TARGET, at)
                && content::marks_up(self.table, at, source)
        };
        let is_class = content::holds_classes(self.table, column);
        (0..self.table.width.min(SEARCHED)).filter(|_| is_class).find(is_parse)
    }

    /// Whether the column is a list or an object that only marks up the texts, and so is no target.
    fn is_markup(&self, column: usize) -> bool {
        let mut rows = self.table.grid.records.iter().take(SAMPLE);
        rows.any(|row| self.table.value(row, column).starts_with(['[', '{']))
            && is_annotation(self.table, &self.chosen, column)
    }

    /// Whether the sources are annotated, and this column is neither that, nor a class, nor a formula.
    fn is_beside_annotation(&self, column: usize) -> bool {
        let with_target = [&self.chosen[..], &[(TARGET.to_owned(), column)]].concat();
        let has_formulas = |examples: Examples| {
            examples.has_formulas(1) && !examples.iter().all(|it| is_like_id(it.text(1)))
        };
        self.table.width > self.chosen.len() + 1
            && matches!(&self.chosen[..], [(field, _)] if field == SOURCE)
            && Annotation::of(&first_rows(self.table, &self.chosen).0).is_some()
            && (holds_numbers(self.table, column)
                || Annotation::of(&first_rows(self.table, &with_target).0).is_none())
            && !has_formulas(first_rows(self.table, &with_target).0)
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
        self.origin != Some(column)
            && !name.is_some_and(|name| is_id(name) || is_alignment(name))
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
            Some(header) => InputError::at_line(self.file, header.line(), cause),
            None => InputError::in_file(self.file, cause),
        }
        .with_help(help)
    }
}

/// The key of the real records, if the file is one object around them: `{"data": [{…}, …]}`.
fn wrapped_list(table: &Table) -> Option<usize> {
    let [record] = &table.grid.records[..] else { return None };
    let is_records =
        |raw: &str| raw.split('[').skip(1).any(|list| list.trim_start().starts_with('{'));
    let lists = table.grid.cells(record).iter().filter(|cell| cell.kind == Kind::JsonNested);
    let lists = lists.filter(|cell| is_records(&table.text[cell.span()]));
    lists.max_by_key(|cell| cell.span().len()).map(|cell| cell.column())
}
