//! The tokens that a column counts in, and where they are after an edit.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::thresholds::nearly_all_of;
use super::token_objects::Objects;
use super::{Anchor, Draft, Survey};
use crate::data::{Edit, Example, Shifts, edited, is_unspaced, word_spans};

/// How a text is cut.
#[derive(Debug, Clone)]
pub(crate) struct Tokenisation {
    pub(crate) anchor: Anchor,
    /// The column that lists the tokens. Without one, spaces part them.
    pub(crate) column: Option<usize>,
    /// The key of a token's text, if that list is of objects.
    pub(crate) key: Option<String>,
    /// Whether each letter is a token, as is usual where a script has no spaces.
    pub(crate) is_by_letter: bool,
    /// Gives a token the case that all of the file's have.
    recase: fn(&str) -> String,
    /// The tokens of each value that the rules would cut otherwise.
    seen: FxHashMap<String, Vec<Range<usize>>>,
    /// How much more often than not the file's tokeniser cuts between two classes of letter.
    cuts: FxHashMap<[char; 2], i32>,
    /// Whether it keeps a value whole, spaces and all, as a lexer of SQL does.
    keeps_values: bool,
}

/// A text's tokens before and after its edits.
pub(super) struct Retokenised {
    pub(super) text: String,
    pub(super) old: Vec<Range<usize>>,
    pub(super) new: Vec<Range<usize>>,
    /// Each run of old tokens that changed, and the run of new ones in its place.
    pub(super) runs: Vec<[Range<usize>; 2]>,
}

impl Retokenised {
    /// Each token that stays and each run that changed, before and after, and whether it is a run.
    pub(super) fn pieces(&self) -> impl Iterator<Item = ([Range<usize>; 2], bool)> {
        let (mut runs, mut old, mut new) = (self.runs.iter().peekable(), 0, 0);
        std::iter::from_fn(move || {
            let run = runs.next_if(|run| run[0].start == old);
            let piece = run.cloned().unwrap_or([old..old + 1, new..new + 1]);
            (old, new) = (piece[0].end, piece[1].end);
            (old <= self.old.len()).then_some((piece, run.is_some()))
        })
    }

    /// Where some tokens are now, unless a run that changed lies across an end of them.
    pub(super) fn image(&self, tokens: &Range<usize>) -> Option<Range<usize>> {
        let start = self.pieces().find(|it| it.0[0].start == tokens.start)?.0[1].start;
        Some(start..self.pieces().find(|it| it.0[0].end == tokens.end)?.0[1].end)
            .filter(|it| !it.is_empty())
    }
}

impl Tokenisation {
    pub(crate) fn spaces(anchor: Anchor) -> Self {
        Self {
            anchor,
            column: None,
            key: None,
            is_by_letter: false,
            recase: str::to_owned,
            seen: FxHashMap::default(),
            cuts: FxHashMap::default(),
            keeps_values: false,
        }
    }

    /// The tokenisation of a column that lists the tokens of some text.
    pub(super) fn listed_in(survey: &Survey<'_>, column: usize) -> Option<Self> {
        let first = Objects::read(survey.cells(column).next()?.1);
        let keys = first.map_or(vec![None], |it| it.keys().into_iter().map(Some).collect());
        let rows = survey.some_cells(column).map(|(row, _)| row.example);
        let mut tokenisations = survey.anchors(column).into_iter().flat_map(|anchor| {
            keys.iter().map(move |key| Self {
                column: Some(column),
                key: key.clone(),
                ..Self::spaces(anchor)
            })
        });
        let mut tokenisation = tokenisations.find(|tokenisation| {
            nearly_all_of(rows.clone().map(|row| tokenisation.cut(row).is_some()))
                && rows.clone().any(|row| tokenisation.cut(row).is_some_and(|it| it.len() > 1))
        })?;
        let loses = |case: fn(char) -> bool| {
            let rows = || survey.cells(column).map(|(row, _)| row.example);
            rows().any(|row| tokenisation.anchor.text(row).contains(case))
                && !rows()
                    .filter_map(|row| tokenisation.listed(row))
                    .flatten()
                    .any(|it| it.contains(case))
        };
        tokenisation.recase = match (loses(char::is_uppercase), loses(char::is_lowercase)) {
            (true, _) => str::to_lowercase,
            (_, true) => str::to_uppercase,
            _ => str::to_owned,
        };
        let mut whole = 0;
        for (row, _) in survey.cells(column) {
            let text = tokenisation.anchor.text(row.example);
            let starts = Vec::from_iter(
                tokenisation.cut(row.example).into_iter().flatten().map(|token| token.start),
            );
            let values =
                row.mentions.iter().filter(|it| Anchor::Text(it.text) == tokenisation.anchor);
            for value in values.filter(|it| !starts.is_empty() && it.word.contains(' ')) {
                let is_cut =
                    starts.iter().any(|&at| value.bytes.start < at && at < value.bytes.end);
                whole += if is_cut { -1 } else { 1 };
            }
            for (at, classes) in letter_boundaries(text).filter(|_| !starts.is_empty()) {
                *tokenisation.cuts.entry(classes).or_default() +=
                    if starts.binary_search(&at).is_ok() { 1 } else { -1 };
            }
        }
        Some(Self { keeps_values: whole > 0, ..tokenisation }.with_seen_values(survey))
    }

    /// Records how each annotated value was cut, so that it is cut alike in a new row.
    pub(super) fn with_seen_values(mut self, survey: &Survey<'_>) -> Self {
        let is_asked = survey.annotation.is_some() && self.column.is_some();
        for (row, sighting) in survey.all_rows().take_while(|_| is_asked) {
            let values = Vec::from_iter(
                sighting.mentions.iter().filter(|it| Anchor::Text(it.text) == self.anchor),
            );
            let Some(cut) = (!values.is_empty()).then(|| self.cut(row)).flatten() else { continue };
            for Range { start, end } in values.into_iter().map(|it| it.bytes.clone()) {
                let inside = cut[cut.partition_point(|it| it.start < start)..].iter();
                let inside = inside
                    .take_while(|it| it.end <= end)
                    .map(|it| it.start - start..it.end - start);
                let (value, tokens) = (&self.anchor.text(row)[start..end], Vec::from_iter(inside));
                let is_whole = tokens.first().is_some_and(|it| it.start == 0)
                    && tokens.last().is_some_and(|it| it.end == value.len());
                if is_whole
                    && (self.keeps_values || tokens != self.split(value, 0..value.len(), |_| true))
                {
                    self.seen.insert(value.to_owned(), tokens);
                }
            }
        }
        self
    }

    /// The key of the tokens' texts, if they are in the objects of this column.
    pub(super) fn key_in(&self, column: usize) -> Option<&str> {
        self.key.as_deref().filter(|_| self.column == Some(column))
    }

    /// A token as the list would have it.
    pub(super) fn spell(&self, token: &str) -> String {
        (self.recase)(token)
    }

    pub(crate) fn listed<'a>(&self, row: Example<'a>) -> Option<Vec<Cow<'a, str>>> {
        Anchor::Cell(self.column?).items(self.key.as_deref(), row)
    }

    /// The number of tokens, whether or not they spell the text.
    pub(crate) fn count(&self, row: Example<'_>) -> Option<usize> {
        match self.column {
            Some(_) => Some(self.listed(row)?.len()),
            None => Some(self.cut(row)?.len()),
        }
    }

    /// The tokenisations that a column may count in: of each column of tokens, and then of each text.
    pub(super) fn all(survey: &Survey<'_>, of: usize) -> Vec<Self> {
        let listed = survey.tokenisations().iter().cloned();
        let has_unspaced = survey.some_examples().any(|row| row.text(0).contains(is_unspaced));
        let letters =
            has_unspaced.then(|| Self { is_by_letter: true, ..Self::spaces(Anchor::Text(0)) });
        listed.chain(survey.anchors(of).into_iter().map(Self::spaces)).chain(letters).collect()
    }

    /// The bytes of each token, unless the row's list does not spell its text.
    pub(crate) fn cut(&self, row: Example<'_>) -> Option<Vec<Range<usize>>> {
        let text = self.anchor.text(row);
        match self.column {
            Some(_) => Self::spell_out(text, &self.listed(row)?).ok(),
            None => Some(self.split(text, 0..text.len(), |_| false)),
        }
    }

    /// The bytes of each token. If they do not spell the text, it gives how many do, and what is left.
    pub(crate) fn spell_out<'t>(
        text: &'t str,
        tokens: &[Cow<'_, str>],
    ) -> Result<Vec<Range<usize>>, (usize, &'t str)> {
        let (mut rest, mut cut) = (text, Vec::with_capacity(tokens.len()));
        for token in tokens {
            let start = text.len() - rest.trim_start().len();
            let fault = (cut.len(), &text[start..]);
            // spaCy makes a token of any gap but one space. The text lacks those at its end.
            if !token.is_empty() && token.trim().is_empty() {
                let length = if rest.is_empty() { 0 } else { token.len() };
                if !text[text.len() - rest.len()..start].ends_with(&token[..length]) {
                    return Err(fault);
                }
                rest = &text[start..];
                cut.push(start - length..start);
            } else {
                rest = after(token, &text[start..]).ok_or(fault)?;
                cut.push(start..text.len() - rest.len());
            }
        }
        match rest.trim_start() {
            "" => Ok(cut),
            rest => Err((cut.len(), rest)),
        }
    }

    /// As [`Self::retokenise`]. `None` also if the text was emptied.
    pub(super) fn retokenise_in(&self, draft: &Draft<'_>) -> Option<Retokenised> {
        self.retokenise(draft.parent, draft.edits_of(self.anchor)?)
    }

    /// The tokens before and after these edits of the text. `None` if the row's did not spell it.
    pub(super) fn retokenise(&self, row: Example<'_>, edits: &[Edit<'_>]) -> Option<Retokenised> {
        let text = edited(self.anchor.text(row), edits);
        let (old, shifts) = (self.cut(row)?, Shifts::of(edits));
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
            match self.seen.get(&text[bytes.clone()]) {
                Some(seen) => {
                    new.extend(seen.iter().map(|it| bytes.start + it.start..bytes.start + it.end))
                }
                None if self.keeps_values && run.len() == 1 => new.push(bytes),
                None => new.extend(self.split(&text, bytes, is_new)),
            }
            done = run.end;
            runs.push([run, first..new.len()]);
        }
        for token in &old[done..] {
            new.push(shifts.range(token)?);
        }
        Some(Retokenised { text, old, new, runs })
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
            let has_cuts = self.is_by_letter || !self.cuts.is_empty();
            for (at, classes) in letter_boundaries(&text[first..end]).take_while(|_| has_cuts) {
                let is_cut = || self.cuts.get(&classes).is_some_and(|&margin| margin > 0);
                if self.is_by_letter || may_cut(first + at) && is_cut() {
                    tokens.push(std::mem::replace(&mut start, first + at)..first + at);
                }
            }
            tokens.push(start..end);
        }
        tokens
    }
}

/// Each place between two visible letters, with their classes.
fn letter_boundaries(text: &str) -> impl Iterator<Item = (usize, [char; 2])> {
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
