//! Telling a file's format from its extension and its content.

use serde::de::IgnoredAny;

use super::conll::is_conll;
use super::grid::{Cell, Grid, Kind};
use super::lines::{BARS, IN, OUT, filled_lines};
use super::log::Log;
use super::rasa::is_rasa;
use super::table::SAMPLE;
use super::{Format, ReadOptions, csv, header, quoting};

/// What R's `write.table` may put between quoted texts, besides tabs. Its default is the space.
const QUOTED_DELIMITERS: [u8; 4] = *b" ,;|";

/// `named` is the format of the file's extension. Content overrules it where the two clearly differ.
pub(super) fn format(
    text: &str,
    named: Option<Format>,
    options: &ReadOptions,
    log: &mut Log,
) -> Format {
    match named {
        Some(Format::Csv) => return Format::Csv,
        Some(Format::Json | Format::JsonLines) => return json_kind(text),
        Some(Format::Rasa) => return Format::Rasa,
        _ if is_json(text) => {}
        _ if is_rasa(text) => return Format::Rasa,
        _ if is_conll(text, named == Some(Format::Conll)) => return Format::Conll,
        _ => {}
    }
    let sample: Vec<&str> = filled_lines(text).take(SAMPLE).map(|(_, span)| &text[span]).collect();
    let count = |test: fn(&str) -> bool| sample.iter().filter(|line| test(line)).count();
    let labelled = count(|line| line.trim_start().starts_with(IN) && line.contains(OUT));
    let barred = count(|line| line.contains(BARS));
    let tabbed = count(|line| line.trim().contains('\t'));
    let half = sample.len().div_ceil(2);
    if named == Some(Format::Tsv) && sample.iter().any(|line| line.contains('\t')) {
        Format::Tsv
    } else if is_json(text) {
        json_kind(text)
    } else if labelled >= half {
        Format::Scan
    } else if sample.first().is_some_and(|line| is_csv_header(line, options))
        || QUOTED_DELIMITERS.iter().any(|&it| Trial::new(text, it, options).is_quoted_table(text))
    {
        Format::Csv
    } else if barred >= half.max(tabbed) {
        Format::Bitext
    } else if tabbed >= half {
        Format::Tsv
    } else if is_csv(text, options, log) {
        Format::Csv
    } else {
        if labelled + barred + tabbed > 0 {
            log.note("read as plain sentences, as few lines have columns; --format says otherwise");
        } else if count(|line| [" -> ", " => ", "   "].iter().any(|gap| line.trim().contains(gap)))
            >= half
        {
            log.note("read as sentences with no targets; a tab or ` ||| ` would part a target from its source");
        }
        named.unwrap_or(Format::Plain)
    }
}

/// The delimiter that reveals a header or, failing that, cuts the most rows into equal parts.
pub(super) fn delimiter(text: &str, options: &ReadOptions) -> u8 {
    let trial = |delimiter| Trial::new(text, delimiter, options);
    if trial(b' ').is_quoted_table(text) {
        return b' ';
    }
    let rank = |trial: &Trial| (trial.has_header, trial.even);
    let is_plausible = |trial: &Trial| trial.has_header || 2 * trial.even > trial.rows;
    // The last wins a tie: text is likelier to hold commas than semicolons or tabs.
    let best = [b',', b';', b'\t'].map(trial).into_iter().filter(is_plausible).max_by_key(rank);
    // Meanings hold bars too, so a bar wins a tie only against what cuts through a text.
    let bars = trial(b'|');
    let is_beaten =
        |best: &Trial| (rank(&bars), !bars.cuts_texts(text)) > (rank(best), !best.cuts_texts(text));
    match is_plausible(&bars) && best.as_ref().is_none_or(is_beaten) {
        true => b'|',
        false => best.map_or(b',', |trial| trial.delimiter),
    }
}

/// The start of a file, parsed with one delimiter.
struct Trial {
    delimiter: u8,
    grid: Grid,
    has_header: bool,
    rows: usize,
    /// How many rows have the usual number of cells, if that is more than one.
    even: usize,
}

impl Trial {
    fn new(text: &str, delimiter: u8, options: &ReadOptions) -> Self {
        let mut log = Log::new("", true);
        let quoting = quoting::of(text, delimiter, SAMPLE);
        let grid = csv::parse(text, delimiter, quoting, SAMPLE, &mut log).unwrap_or_default();
        let rows = || grid.records.iter().map(|record| grid.cells(record));
        let width = header::usual_width(rows().map(<[Cell]>::len));
        let has_header = rows().take(header::MAX_TITLE_ROWS + 1).any(|cells| {
            let values: Vec<_> = cells.iter().filter_map(|cell| cell.value(text)).collect();
            values.len() > 1 && header::is_evident(&values, options)
        });
        let even = rows().filter(|cells| width > 1 && cells.len() == width).count();
        Self { delimiter, has_header, rows: grid.records.len() + log.skipped(), even, grid }
    }

    /// The header may lack a cell for the rows' names.
    fn is_quoted_table(&self, text: &str) -> bool {
        let header = self.grid.records.first().map_or(&[][..], |first| self.grid.cells(first));
        self.rows > 1
            && self.even + 1 >= self.rows
            && header.iter().all(Cell::is_quoted)
            && quoting::quotes_every_text(text, &self.grid)
    }

    /// Whether a delimiter stands as punctuation does: before a space, in a number or in brackets.
    fn cuts_texts(&self, text: &str) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        self.grid.cells.iter().any(|cell| {
            let before = text.get(..cell.span().start.saturating_sub(1)).unwrap_or_default();
            let raw = &text[cell.span()];
            let in_number = raw.starts_with(is_digit) && before.ends_with(is_digit);
            (cell.column() > 0 && self.delimiter != b'|' && (raw.starts_with(' ') || in_number))
                || (cell.kind == Kind::Bare && raw.matches('(').count() != raw.matches(')').count())
        })
    }
}

fn is_csv_header(line: &str, options: &ReadOptions) -> bool {
    let delimiters: &[u8] = if line.contains('|') { b"|" } else { b",;" };
    !line.contains('\t')
        && !line.contains(BARS)
        && delimiters.iter().any(|&delimiter| Trial::new(line, delimiter, options).has_header)
}

/// Sentences have commas too, so it takes a header, or delimiters that are not punctuation.
fn is_csv(text: &str, options: &ReadOptions, log: &mut Log) -> bool {
    let trial = Trial::new(text, delimiter(text, options), options);
    if trial.has_header {
        return true;
    }
    let cells = &trial.grid.cells;
    let is_table = trial.rows > 1
        && trial.even == trial.rows
        && !trial.cuts_texts(text)
        && (trial.delimiter == b'|' || !cells.iter().any(|cell| cell.is_blank(text)))
        && cells.iter().any(|cell| text[cell.span()].contains(' '));
    if is_table {
        log.note("read as CSV; --format plain reads each line as one sentence");
    }
    is_table
}

/// A sentence may start with a bracket, so it takes a whole value or the start of a record.
pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    if !text.starts_with(['{', '[']) {
        return false;
    }
    if let Some(rest) = after_first_value(text) {
        return rest.lines().next().is_none_or(|line| line.trim().is_empty());
    }
    let record = text.strip_prefix('[').unwrap_or(text).trim_start();
    let key = record.strip_prefix('{').map(str::trim_start).filter(|key| key.starts_with('"'));
    key.and_then(after_first_value).is_some_and(|rest| rest.trim_start().starts_with(':'))
}

/// Both kinds go by both extensions, and a line of JSON Lines may be an array.
fn json_kind(text: &str) -> Format {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let is_row = || after_first_value(first_line).is_some() && text.trim().len() > first_line.len();
    if first_line.starts_with('[') && !is_row() { Format::Json } else { Format::JsonLines }
}

fn after_first_value(text: &str) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    text.get(values.byte_offset()..)
}
