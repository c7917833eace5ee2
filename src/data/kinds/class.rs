//! What an annotated sentence is about: its intent or its domain. A value comes only into a class that it
//! suits, so the class is kept.

use rustc_hash::FxHashSet;

use super::{Anchor, Fate, Kind, Survey, constant, mentions};

const NAMES: [&str; 11] = [
    "intent", "domain", "scenario", "action", "label", "class", "category", "topic", "skill",
    "lang", "locale",
];
/// The most words in the name of a class.
const LONGEST: usize = 4;
/// The most columns of classes. Each is one more test of every value.
const MOST: usize = 4;

#[derive(Debug)]
struct Class;

pub(super) fn find(survey: &Survey<'_>, column: usize) -> Option<Box<dyn Kind>> {
    survey.annotation?.classes.contains(&Anchor::Cell(column)).then(|| Box::new(Class) as _)
}

impl Kind for Class {
    fn fate(&self) -> Fate {
        Fate::Kept
    }
}

/// The columns of classes. Where the file has names, those decide, since any other column may hold a
/// fact about a value.
pub(super) fn columns(survey: &Survey<'_>) -> Vec<Anchor> {
    let is_class = |&column: &usize| {
        let (name, at) = (survey.name(column), Anchor::Cell(column));
        let is_named = NAMES.iter().any(|it| name.contains(it));
        (is_named && are_names(survey, at)
            || name.parse::<usize>().is_ok() && holds_classes(survey, at))
            && !constant::is_split(survey, column)
    };
    let classes =
        (0..survey.taken.len()).filter(|&it| !survey.taken[it]).filter(is_class).take(MOST);
    classes.map(Anchor::Cell).collect()
}

pub(super) fn is_target(survey: &Survey<'_>) -> bool {
    !survey.examples.columns().is_empty() && holds_classes(survey, Anchor::Text(1))
}

fn are_names(survey: &Survey<'_>, at: Anchor) -> bool {
    survey.some_examples().map(|row| at.text(row)).all(|text| {
        !text.contains(['(', '[', '{', '=']) && text.split_whitespace().nth(LONGEST).is_none()
    })
}

/// Whether the anchor holds classes. A `yes` is none, as it may be an answer, and nor are words of the
/// sentence, which may be a value.
fn holds_classes(survey: &Survey<'_>, at: Anchor) -> bool {
    // So few rows may each have a class of their own.
    const FEW: usize = 20;
    let rows = Vec::from_iter(survey.examples().map(|row| (row.text(0), at.text(row))));
    let distinct = FxHashSet::from_iter(rows.iter().map(|it| it.1));
    let is_answer = |it: &&str| ["yes", "no", "true", "false"].contains(&&*it.to_lowercase());
    let is_word = |it: &&str| !it.contains(' ') && it.contains(char::is_alphabetic);
    let is_copy = |(sentence, class): &(&str, &str)| mentions::holds(sentence, class);
    are_names(survey, at)
        && !distinct.iter().any(is_answer)
        && (2 * distinct.len() <= rows.len() || rows.len() < FEW && distinct.iter().all(is_word))
        && !rows.iter().all(is_copy)
}
