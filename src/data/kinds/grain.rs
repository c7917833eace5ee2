//! The tokens that a column counts in, and where they are after an edit.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::list::List;
use super::thresholds::nearly_all_of;
use super::{Anchor, Draft, Survey};
use crate::data::{Edit, Example, Shifts, is_unspaced, word_spans};

/// How a text is cut.
#[derive(Debug, Clone)]
pub(super) struct Grain {
    pub(super) anchor: Anchor,
    /// The column that lists the tokens. Without one, spaces part them.
    column: Option<usize>,
    /// How much more often than not the file's tokeniser cuts between two classes of letter.
    cuts: FxHashMap<[char; 2], i32>,
    /// Whether it keeps a value whole, spaces and all, as a lexer of SQL does.
    keeps_values: bool,
}

/// A text's tokens before and after its edits.
pub(super) struct Recut {
    pub(super) text: String,
    pub(super) old: Vec<Range<usize>>,
    pub(super) new: Vec<Range<usize>>,
    /// Each run of old tokens that changed, and the run of new ones in its place.
    pub(super) runs: Vec<[Range<usize>; 2]>,
}

impl Grain {
    pub(super) fn spaces(anchor: Anchor) -> Self {
        Self { anchor, column: None, cuts: FxHashMap::default(), keeps_values: false }
    }

    /// The grain of a column that lists the tokens of some text.
    pub(super) fn listed_in(survey: &Survey<'_>, column: usize) -> Option<Self> {
        let is_long = |(_, cell)| List::read(cell).is_some_and(|list| list.items.len() > 1);
        survey.some_cells(column).any(is_long).then_some(())?;
        let grains = survey
            .anchors(column)
            .into_iter()
            .map(|it| Self { column: Some(column), ..Self::spaces(it) });
        let rows = survey.some_cells(column).map(|(row, _)| row.example);
        let mut grain = { grains }
            .find(|grain| nearly_all_of(rows.clone().map(|row| grain.cut(row).is_some())))?;
        let mut whole = 0;
        for (row, _) in survey.cells(column) {
            let text = grain.anchor.text(row.example);
            let starts = Vec::from_iter(
                grain.cut(row.example).into_iter().flatten().map(|token| token.start),
            );
            let values = row.mentions.iter().filter(|it| Anchor::Text(it.text) == grain.anchor);
            for value in values.filter(|it| !starts.is_empty() && it.word.contains(' ')) {
                let is_cut =
                    starts.iter().any(|&at| value.bytes.start < at && at < value.bytes.end);
                whole += if is_cut { -1 } else { 1 };
            }
            for (at, classes) in joints(text).filter(|_| !starts.is_empty()) {
                *grain.cuts.entry(classes).or_default() +=
                    if starts.binary_search(&at).is_ok() { 1 } else { -1 };
            }
        }
        Some(Self { keeps_values: whole > 0, ..grain })
    }

    /// Those that a column may count in: of each column of tokens, and then of each text.
    pub(super) fn all(survey: &Survey<'_>, of: usize) -> Vec<Self> {
        let listed = survey.token_grains().iter().cloned();
        listed.chain(survey.anchors(of).into_iter().map(Self::spaces)).collect()
    }

    /// The bytes of each token, unless the row's list does not spell its text.
    pub(super) fn cut(&self, row: Example<'_>) -> Option<Vec<Range<usize>>> {
        let text = self.anchor.text(row);
        let Some(column) = self.column else { return Some(word_spans(text)) };
        let mut rest = text;
        let mut locate = |token: &str| {
            let start = text.len() - rest.trim_start().len();
            rest = after(token, &text[start..])?;
            Some(start..text.len() - rest.len())
        };
        let tokens = List::read(row.cell(column)?)?.items.iter().map(|it| locate(it)).collect();
        if rest.trim_start().is_empty() { tokens } else { None }
    }

    /// `None` if the text was emptied, or its tokens did not spell it.
    pub(super) fn recut(&self, draft: &Draft<'_>) -> Option<Recut> {
        let (edits, text) = (draft.edits_of(self.anchor)?, draft.new_text(self.anchor)?);
        let (old, shifts) = (self.cut(draft.parent)?, Shifts::of(edits));
        let (mut new, mut runs, mut done) = (Vec::new(), Vec::new(), 0);
        let touched = |edit: &Edit<'_>| {
            old.partition_point(|it| it.end <= edit.bytes.start)
                ..old.partition_point(|it| it.start < edit.bytes.end)
        };
        for together in edits.chunk_by(|a, b| touched(b).start < touched(a).end) {
            let run = touched(&together[0]).start..touched(together.last()?).end;
            for token in old.get(done..run.start).filter(|_| !run.is_empty())? {
                new.push(shifts.range(token)?);
            }
            let (bytes, first) =
                (shifts.range(&(old[run.start].start..old[run.end - 1].end))?, new.len());
            let written: Vec<_> =
                together.iter().map(|it| shifts.range(&it.bytes)).collect::<Option<_>>()?;
            // What stood in one token with the old words stands in one with the new.
            let is_new = |at: usize| written.iter().any(|it| it.start < at && at < it.end);
            match self.keeps_values && run.len() == 1 {
                true => new.push(bytes),
                false => new.extend(self.split(&text, bytes, is_new)),
            }
            done = run.end;
            runs.push([run, first..new.len()]);
        }
        for token in &old[done..] {
            new.push(shifts.range(token)?);
        }
        Some(Recut { text, old, new, runs })
    }

    /// Cuts some bytes at spaces, and where it `may_cut` also as the file's tokeniser does.
    pub(super) fn split(
        &self,
        text: &str,
        bytes: Range<usize>,
        may_cut: impl Fn(usize) -> bool,
    ) -> Vec<Range<usize>> {
        let mut tokens = Vec::new();
        for word in word_spans(&text[bytes.clone()]) {
            let (first, end) = (bytes.start + word.start, bytes.start + word.end);
            let mut start = first;
            for (at, classes) in joints(&text[first..end]) {
                if may_cut(first + at) && self.cuts.get(&classes).is_some_and(|&margin| margin > 0)
                {
                    tokens.push(std::mem::replace(&mut start, first + at)..first + at);
                }
            }
            tokens.push(start..end);
        }
        tokens
    }
}

/// Each place between two visible letters, with their classes.
fn joints(text: &str) -> impl Iterator<Item = (usize, [char; 2])> {
    let class = |letter: char| match letter {
        _ if is_unspaced(letter) => '字',
        _ if letter.is_alphabetic() => 'a',
        _ if letter.is_numeric() => '0',
        _ => letter,
    };
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let visible =
        pairs.filter(|(before, (_, after))| !before.is_whitespace() && !after.is_whitespace());
    visible.map(move |(before, (at, after))| (at, [class(before), class(after)]))
}

/// What follows the token, if the text starts with it in any case. Treebank tokenisers respell quotes.
fn after<'a>(token: &str, text: &'a str) -> Option<&'a str> {
    let mut letters = text.chars();
    let is_same = |a: char, b: char| a == b || a.to_lowercase().eq(b.to_lowercase());
    match !token.is_empty()
        && token.chars().all(|wanted| letters.next().is_some_and(|it| is_same(it, wanted)))
    {
        true => Some(letters.as_str()),
        false => text.strip_prefix(['"', '“', '”']).filter(|_| matches!(token, "``" | "''")),
    }
}
