//! A further text or tree that mentions the row's words: a note, a passage, choices, a second parse.

use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attributes;
use super::facts::Facts;
use super::form::{Form, place};
use super::glosses::Glosses;
use super::mentions::{self, Renaming, is_number};
use super::survey::SurveyedCell;
use super::thresholds::{MENTIONING, at_least, nearly_all, nearly_all_of};
use super::{Draft, Fate, Kind, Refusal, Stage, Survey};
use crate::data::token::words;
use crate::data::tree::json::Json;
use crate::data::tree::{Part, Quoting, Role, Syntax};
use crate::data::{Cell, Edit, edited};

#[derive(Debug)]
pub(super) struct Text {
    column: usize,
    form: Form,
    /// Whether a cell that mentions no replaced word is kept. A translation is not: it may have the word
    /// in another language.
    keeps_if_unmentioned: bool,
    mentions_words: bool,
    /// Whether it is a translation of a sentence with slots, and so must have each value that moves.
    needs_every_value: bool,
    /// Absent for a passage, which is full of names whatever is asked of it.
    glosses: Option<Glosses>,
    attributes: Option<Attributes>,
    facts: Facts,
}

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    let rows = survey.cells_beside_words(column);
    let form = Form::of(survey, column, &rows);
    let mentioning = rows.iter().filter(|seen| form.other_words(seen).1).count();
    // A count is the number in its question now and then.
    let is_numbers = rows.iter().all(|(_, cell)| is_number(cell.text));
    let mentions_words = if is_numbers {
        nearly_all(mentioning, rows.len())
    } else {
        at_least(MENTIONING, mentioning, rows.len())
    };
    let is_known = match mentions_words {
        true => !says_more(survey, column, &form, &rows),
        false => !survey.is_named_as_result(column) && is_delexicalised(&rows),
    };
    let keeps_if_unmentioned = !mentions_words || !is_numbers && is_same_language(survey, column);
    is_known.then(|| {
        let is_note = matches!(form, Form::Prose { .. }) && !is_passage(&rows);
        let glosses = is_note.then(|| Glosses::of(survey, column));
        let attributes = matches!(form, Form::Json(_)).then(|| Attributes::of(survey, column));
        let notes = rows.iter().filter(|_| is_note);
        let notes = notes.map(|seen| (seen.0, FxHashSet::from_iter(form.other_words(seen).0)));
        let facts = Facts::of(&Vec::from_iter(notes));
        let needs_every_value = !keeps_if_unmentioned && survey.annotation.is_some();
        Box::new(Text {
            column,
            needs_every_value,
            form,
            keeps_if_unmentioned,
            mentions_words,
            glosses,
            attributes,
            facts,
        }) as _
    })
}

/// Whether the column is a text that holds the answer, and much else.
fn is_passage(rows: &[SurveyedCell<'_, '_>]) -> bool {
    nearly_all_of(rows.iter().map(|(row, cell)| {
        let mut targets = row.example.texts().skip(1);
        targets.any(|it| cell.text.len() > 2 * it.len() && cell.text.contains(it))
    }))
}

/// Whether the column also says what the words stand for, as `There are 4 shops in Northby` does.
fn says_more(
    survey: &Survey<'_>,
    column: usize,
    form: &Form,
    rows: &[SurveyedCell<'_, '_>],
) -> bool {
    // For each word of the column, the words that it was first seen beside, unless also beside others.
    let mut beside: FxHashMap<String, Option<u64>> = FxHashMap::default();
    for seen in rows {
        for word in form.other_words(seen).0 {
            beside
                .entry(word)
                .and_modify(|it| *it = it.filter(|&it| it == seen.0.words))
                .or_insert(Some(seen.0.words));
        }
    }
    let is_result = survey.is_named_as_result(column);
    let differs = |pair: &&[SurveyedCell<'_, '_>; 2]| {
        let [a, b] = pair.each_ref().map(|seen| FxHashSet::from_iter(form.other_words(seen).0));
        // People word one thing in many ways, but with words that they use elsewhere too.
        let is_fact =
            |word: &String| is_number(word) || beside.get(word).is_some_and(Option::is_some);
        let [mine, theirs] = [(&a, &b), (&b, &a)].map(|(a, b)| a.difference(b).any(is_fact));
        if is_result { a != b } else { mine && theirs }
    };
    // A passage differs from row to row whatever is asked of it.
    if !is_result && is_passage(rows) {
        return false;
    }
    let pairs = survey.minimal_pairs(column);
    let agreeing = pairs.len() - pairs.iter().filter(differs).count();
    let is_bare = || {
        rows.iter().all(|seen| {
            seen.0
                .mentions
                .iter()
                .all(|it| it.word_type.is_none() || mentions::holds(seen.1.text, it.word))
                && form.other_words(seen).0.is_empty()
        })
    };
    if pairs.is_empty() { is_result && !is_bare() } else { !nearly_all(agreeing, pairs.len()) }
}

/// Whether the column is a text with placeholders for its values: `where town = value`.
fn is_delexicalised(rows: &[SurveyedCell<'_, '_>]) -> bool {
    let all: usize = rows.iter().map(|(_, cell)| words(cell.text).count()).sum();
    let (mut own, mut foreign, mut placeholders) =
        (0, 0, FxHashMap::<String, FxHashSet<u64>>::default());
    for (row, cell) in rows {
        // Cutting the rows' texts is the costly part, and a column of labels fails early.
        if all - foreign <= rows.len().max(foreign) {
            return false;
        }
        let known = FxHashSet::from_iter(row.example.texts().flat_map(words));
        for word in words(cell.text) {
            match known.contains(&word) {
                true => own += 1,
                false => {
                    foreign += 1;
                    placeholders.entry(word).or_default().insert(row.words);
                }
            }
        }
    }
    let general = placeholders.values().filter(|words| words.len() > 1).count();
    own > foreign
        && own > rows.len()
        && (placeholders.is_empty() || nearly_all(general, placeholders.len()))
}

/// Whether a third of the column's words are the texts' too, besides the words that move.
fn is_same_language(survey: &Survey<'_>, column: usize) -> bool {
    let known = FxHashSet::from_iter(
        survey.cells(column).flat_map(|(row, _)| row.example.texts().flat_map(words)),
    );
    let plain = Form::Prose { joins: false };
    let all = Vec::from_iter(survey.some_cells(column).flat_map(|seen| plain.other_words(&seen).0));
    3 * all.iter().filter(|word| known.contains(*word)).count() >= all.len()
}

impl Text {
    /// For a cell of another kind that may mention a word all the same.
    pub(super) fn prose(column: usize) -> Self {
        Self {
            column,
            form: Form::Prose { joins: false },
            keeps_if_unmentioned: true,
            mentions_words: false,
            needs_every_value: false,
            glosses: None,
            attributes: None,
            facts: Facts::default(),
        }
    }

    /// Whether the cell says something of a replaced word that may be false of the new one.
    fn is_about_old_words(&self, draft: &Draft<'_>, cell: &str) -> bool {
        let (row, moved) = (draft.parent, Vec::from_iter(draft.replacements()));
        self.glosses.as_ref().is_some_and(|it| it.bear_on(row, cell, &moved))
            || self.attributes.as_ref().is_some_and(|it| !it.suit(row, cell, &moved))
            || !self.facts.is_empty() && !self.facts.suit(&words(cell).collect(), &moved)
    }

    /// `None` if the cell cannot follow.
    fn edits(&self, cell: Cell<'_>, renaming: &Renaming<'_>) -> Option<Vec<Edit<'static>>> {
        let rewrite = |part: &Part<'_>| {
            let edits = renaming.edits(&part.text, true)?;
            let new =
                (!edits.is_empty()).then(|| part.quoting.write(edited(&part.text, &edits).into()));
            new.map_or(Some(None), |new| {
                Some(Some(Edit::new(part.bytes.clone(), new?.into_owned())))
            })
        };
        match (&self.form, Json::parse(cell.text)) {
            (Form::Json(numbers), Some(json)) => {
                let mut edits = Vec::new();
                json.each_leaf(&mut |steps, leaf| match leaf.leaf() {
                    Some((text, Quoting::Scalar)) => {
                        let new = text
                            .parse()
                            .ok()
                            .filter(|_| numbers.contains(&place(steps)))
                            .and_then(|it| renaming.of_number(it));
                        let point = |new: &str| {
                            if text.contains('.') && !new.contains('.') { ".0" } else { "" }
                        };
                        let written = new.map(|new| {
                            Quoting::Scalar.write(format!("{new}{}", point(new)).into())
                        });
                        edits.extend(written.map(|new| {
                            Some(Some(Edit::new(leaf.bytes.clone(), new?.into_owned())))
                        }));
                    }
                    Some((text, quoting)) => edits.push(rewrite(&Part {
                        role: Role::Value,
                        text: text.into(),
                        bytes: leaf.bytes.clone(),
                        quoting,
                    })),
                    None => {}
                });
                Some(edits.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
            }
            (Form::Tree(syntax), _) if *syntax == Syntax::Sql || !syntax.names_places() => {
                let parts = Some(syntax.parts(cell.text))
                    .filter(|parts| !parts.is_empty() || *syntax == Syntax::Sql)?;
                let symbols =
                    parts.iter().filter(|part| matches!(part.role, Role::Value | Role::Operator));
                Some(
                    symbols
                        .map(rewrite)
                        .collect::<Option<Vec<_>>>()?
                        .into_iter()
                        .flatten()
                        .collect(),
                )
            }
            (Form::Tree(syntax), _) => {
                // Words outside the brackets are the sentence's too, but a label is not.
                let edits = renaming.edits(cell.text, false)?;
                let is_label = |edit: &Edit<'_>| {
                    let (before, after) =
                        (&cell.text[..edit.bytes.start], &cell.text[edit.bytes.end..]);
                    before.ends_with(':')
                        || before.ends_with("](")
                        || before.ends_with('[') && after.starts_with(" : ")
                };
                let edits = Vec::from_iter(edits.into_iter().filter(|edit| !is_label(edit)));
                (syntax.parts(&edited(cell.text, &edits)).len() == syntax.parts(cell.text).len())
                    .then_some(edits)
            }
            (form, _) => {
                let mut edits = renaming.edits(cell.text, false).filter(|_| !cell.is_json)?;
                let is_joined = |edit: &&mut Edit<'_>| {
                    matches!(form, Form::Prose { joins: true })
                        && !cell.text[edit.bytes.clone()].contains(' ')
                };
                edits
                    .iter_mut()
                    .filter(is_joined)
                    .for_each(|edit| edit.new = edit.new.replace(' ', "_").into());
                Some(edits)
            }
        }
    }
}

impl Kind for Text {
    fn fate(&self) -> Fate {
        if self.mentions_words { Fate::Follows } else { Fate::Kept }
    }

    fn stage(&self) -> Stage {
        Stage::First
    }

    fn follow(&self, draft: &mut Draft<'_>) -> Result<(), Refusal> {
        let Some(cell) = draft.cell(self.column).filter(|_| !draft.edits.is_empty()) else {
            return Ok(());
        };
        let edits = self.edits(cell, &Renaming::of(draft.replacements()));
        // A small number that is there more often than in the row has some other job too.
        let is_digit =
            |edit: &&Edit<'_>| edit.bytes.len() == 1 && is_number(&cell.text[edit.bytes.clone()]);
        let is_sure = |edits: &Vec<Edit<'_>>| match edits.is_empty() {
            true => self.keeps_if_unmentioned,
            false => {
                let mut words = draft.replacements().filter(|it| it.word_type.is_some());
                self.mentions_words
                    && (!self.needs_every_value
                        || words.all(|it| mentions::holds(cell.text, it.old) || is_number(it.old)))
                    && edits.iter().filter(is_digit).count() <= draft.edits.len()
            }
        };
        draft.set(
            self.column,
            edits.filter(|it| is_sure(it) && !self.is_about_old_words(draft, cell.text)),
        );
        Ok(())
    }
}
