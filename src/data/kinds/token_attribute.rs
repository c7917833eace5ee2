//! One thing that is said of each token: a chunk tag, a number, an offset, a lemma, a part of speech.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::chunks::{Chunks, Tags, is_chunk_tag};
use super::labels::Labels;
use super::spans::{Side, Unit};
use super::thresholds::{TRIED, at_least, nearly_all, nearly_all_of};
use super::tokenisation::{Retokenised, Tokenisation};
use super::{Anchor, Survey};
use crate::data::{Edit, Example};

/// Gives a row's value for each token.
pub(super) type Values<'v> = &'v dyn for<'a> Fn(Example<'a>) -> Option<Vec<Cow<'a, str>>>;

/// The values that each word has had.
type ValuesByWord = FxHashMap<String, Vec<Vec<String>>>;

#[derive(Debug)]
pub(super) enum Attribute {
    /// The tokens count up from this.
    Number(usize),
    Offset(Unit, Side),
    /// What is said of a token that a space follows, and of another.
    Spacing([String; 2]),
    /// It is of the row, and every token has it.
    Repeated,
    /// It is of the token's place in a dependency tree, as the number of its head is.
    Head,
    /// With the labels that words have had, unless the lexicon's types are these labels.
    Chunks(Chunks, Option<Labels>, ValuesByWord),
    /// It depends on the word, so a new word gets the values that it was seen with.
    PerWord(ValuesByWord, Fallback),
}

/// Which of a word's values it may get, if none are those of the word that it replaces.
#[derive(Debug, Clone, Copy)]
pub(super) enum Fallback {
    None,
    /// Those that start as the old ones do.
    Alike,
    /// Those, or its only ones.
    Own,
    /// Those, or else its first.
    Any,
}

/// What an attribute is in a new row, for some of its tokens.
pub(super) enum New {
    Values(Vec<String>),
    /// The word was never seen with any.
    Unknown,
}

impl Attribute {
    /// The attribute, if the values follow from where the tokens are.
    pub(super) fn of_position(
        survey: &Survey<'_>,
        tokenisation: &Tokenisation,
        values: Values<'_>,
    ) -> Option<Self> {
        let rows =
            survey.examples().filter_map(|row| Some((row, tokenisation.cut(row)?, values(row)?)));
        let rows = Vec::from_iter(rows.filter(|it| it.1.len() == it.2.len()));
        let sides = [Side::Start, Side::End, Side::Last, Side::Length];
        let offsets = [Unit::Characters, Unit::Utf16, Unit::Bytes]
            .into_iter()
            .flat_map(|unit| sides.map(|side| Self::Offset(unit.clone(), side)));
        let spacings = [["true", "false"], ["True", "False"], [" ", ""], ["_", "SpaceAfter=No"]];
        let spacings = spacings.map(|it| Self::Spacing(it.map(str::to_owned)));
        let all = [Self::Number(0), Self::Number(1)].into_iter().chain(offsets).chain(spacings);
        let fitting = |attribute: &Self| {
            rows.iter()
                .filter(|(row, cut, values)| {
                    attribute.is_positional(tokenisation.anchor.text(*row), cut, values)
                })
                .count()
        };
        // Only a few rows may tell one unit from another.
        let some = rows.iter().step_by(rows.len().div_ceil(TRIED).max(1));
        let likely = all.filter(|it| {
            nearly_all_of(some.clone().map(|(row, cut, values)| {
                it.is_positional(tokenisation.anchor.text(*row), cut, values)
            }))
        });
        likely
            .min_by_key(|it| rows.len() - fitting(it))
            .filter(|_| rows.iter().any(|it| it.1.len() > 1))
    }

    /// Whether the values are those of the tokens' places.
    fn is_positional(&self, text: &str, tokens: &[Range<usize>], values: &Tags<'_>) -> bool {
        // What follows the last token is not in the text.
        let count = tokens.len().saturating_sub(usize::from(matches!(self, Self::Spacing(_))));
        self.positional(text, tokens)
            .is_some_and(|positional| positional[..count] == values[..count])
    }

    /// The value of each token, if that depends on its place alone.
    pub(super) fn positional(&self, text: &str, tokens: &[Range<usize>]) -> Option<Vec<String>> {
        Some(match self {
            Self::Number(first) => {
                (*first..first + tokens.len()).map(|it| it.to_string()).collect()
            }
            Self::Offset(unit, side) => {
                let ruler = unit.ruler(text, |_| None)?;
                tokens.iter().map(|it| ruler.measure(it, *side).to_string()).collect()
            }
            Self::Spacing(names) => {
                let name = |it: &Range<usize>| {
                    usize::from(!text[it.end..].starts_with(char::is_whitespace))
                };
                tokens.iter().map(|it| names[name(it)].clone()).collect()
            }
            _ => return None,
        })
    }

    /// The attribute for any other values. The annotation's own tags come with their `chunks`.
    pub(super) fn of_words(
        survey: &Survey<'_>,
        tokenisation: &Tokenisation,
        (name, values): (&str, Values<'_>),
        chunks: Option<&Chunks>,
    ) -> Self {
        let lists = Vec::from_iter(survey.examples().filter_map(values));
        let seen = || seen_with_words(survey, tokenisation, values);
        if let Some(chunks) = chunks {
            let is_named = matches!(chunks, Chunks::Prefixed { .. });
            return Self::Chunks(
                chunks.clone(),
                None,
                if is_named { ValuesByWord::default() } else { seen() },
            );
        }
        if are_chunks(&lists) {
            let (chunks, mut labels) = (Chunks::prefixed(lists.into_iter()), Labels::default());
            let seen = seen();
            for (word, all) in &seen {
                all.iter()
                    .for_each(|tags| labels.record(word, tags[0].get(2..).unwrap_or_default()));
            }
            return Self::Chunks(
                chunks,
                Some(labels),
                if survey.annotation.is_some() { seen } else { ValuesByWord::default() },
            );
        }
        if lists.iter().all(|list| list.iter().all(|it| *it == list[0])) {
            return Self::Repeated;
        }
        if name.contains("dep") || nearly_all_of(lists.iter().map(|list| is_tree(list))) {
            return Self::Head;
        }
        let fallback = match (is_by_word(survey, tokenisation, values), survey.annotation.is_some())
        {
            _ if survey.annotation.is_some() && has_continuing_tag(&lists) => Fallback::Alike,
            (_, true) => Fallback::Any,
            (true, _) => Fallback::Own,
            _ if Chunks::infer(&lists).is_some() => Fallback::Alike,
            _ => Fallback::None,
        };
        Self::PerWord(seen(), fallback)
    }

    /// The values of `count` tokens that spell `word` in place of those that had the `old` ones.
    pub(super) fn of_run(&self, old: &Tags<'_>, word: &str, count: usize) -> Option<New> {
        let known = |seen: &'_ ValuesByWord| -> Vec<Vec<String>> {
            seen.get(word).into_iter().flatten().filter(|it| it.len() == count).cloned().collect()
        };
        let alike = |all: &[Vec<String>]| all.iter().find(|it| it[0] == old[0]).cloned();
        let values = match self {
            Self::Head => (old.len() == 1 && count == 1).then(|| vec![old[0].to_string()]),
            Self::Chunks(chunks, labels, seen) => {
                let own = known(seen);
                let is_regular =
                    |it: &Vec<String>| chunks.is_regular(&Vec::from_iter(it.iter().map(Cow::from)));
                let label = old[0].get(2..).unwrap_or_default();
                let may_resize = own.iter().all(is_regular)
                    && labels.as_ref().is_none_or(|it| it.allows(word, label));
                // An entity inside the value comes with it.
                let opens = |tag: &str| tag.starts_with(['O', 'B', 'U', 'S']);
                let inner = || {
                    own.iter()
                        .find(|it| labels.is_some() && opens(&it[0]) && opens(&old[0]))
                        .cloned()
                };
                alike(&own)
                    .or_else(inner)
                    .or_else(|| chunks.resize(old, count).filter(|_| may_resize))
            }
            Self::PerWord(seen, fallback) => {
                let own = known(seen);
                let same = own.iter().find(|it| *it == old).cloned();
                let first = || own.first().cloned();
                match fallback {
                    Fallback::Any if own.is_empty() => return Some(New::Unknown),
                    Fallback::Alike if !seen.contains_key(word) => return Some(New::Unknown),
                    Fallback::None => same,
                    Fallback::Alike => same.or_else(|| alike(&own)),
                    Fallback::Own => same
                        .or_else(|| alike(&own))
                        .or_else(|| first().filter(|_| seen[word].len() == 1)),
                    Fallback::Any => same.or_else(|| alike(&own)).or_else(first),
                }
            }
            _ => Some(vec![old[0].to_string(); count]),
        };
        values.map(New::Values)
    }

    /// The new values for each piece of [`Retokenised::pieces`].
    pub(super) fn follow(
        &self,
        (text, old): (&str, &Tags<'_>),
        retokenised: &Retokenised,
        edits: &[Edit<'_>],
    ) -> Option<Vec<New>> {
        let mut positional = self.positional(&retokenised.text, &retokenised.new);
        (old.len() == retokenised.old.len()).then_some(())?;
        (positional.is_none() || self.is_positional(text, &retokenised.old, old)).then_some(())?;
        if let (Self::Spacing(_), Some(last)) =
            (self, positional.as_mut().and_then(|it| it.last_mut()))
        {
            *last = old.last()?.to_string();
        }
        let piece = |([from, to], is_run): ([Range<usize>; 2], bool)| match &positional {
            Some(positional) => Some(New::Values(positional[to].to_vec())),
            None if !is_run => Some(New::Values(vec![old[from.start].to_string()])),
            None => {
                let edit = &edits
                    [edits.partition_point(|it| it.bytes.end <= retokenised.old[from.start].start)];
                self.of_run(&old[from], edit.word.map_or(&*edit.new, |word| word.new), to.len())
            }
        };
        retokenised.pieces().map(piece).collect()
    }
}

pub(super) fn are_chunks(lists: &[Vec<Cow<'_, str>>]) -> bool {
    nearly_all_of(lists.iter().map(|list| list.iter().all(|tag| is_chunk_tag(tag))))
        && lists.iter().any(|list| list.len() > 1)
        // The names of actions may start with `I_`.
        && ["O", "B-"].iter().any(|it| lists.iter().flatten().any(|tag| tag.starts_with(it)))
}

/// Whether each token names another by its number from 1, but for one that is the root.
fn is_tree(list: &Tags<'_>) -> bool {
    list.iter().all(|it| it.parse().is_ok_and(|head: usize| head <= list.len()))
        && list.iter().filter(|it| *it == "0").count() == 1
}

/// Whether a common tag only ever follows itself or one other, as `I-NP` does under any name.
fn has_continuing_tag(lists: &[Vec<Cow<'_, str>>]) -> bool {
    const COMMON: f64 = 0.05;
    let mut before = FxHashMap::<&str, (usize, Vec<Option<&str>>)>::default();
    for list in lists {
        for (at, tag) in list.iter().enumerate() {
            let (count, others) = before.entry(tag).or_default();
            let other = at.checked_sub(1).map(|at| &*list[at]);
            *count += 1;
            others.extend(
                Some(other)
                    .filter(|it| *it != Some(tag) && others.len() < 2 && !others.contains(it)),
            );
        }
    }
    let all = before.values().map(|it| it.0).sum();
    before.values().any(|(count, others)| {
        matches!(others[..], [Some(_)]) && at_least(COMMON, *count, all) && *count > 20
    })
}

/// Whether a token nearly always has the same value.
fn is_by_word(survey: &Survey<'_>, tokenisation: &Tokenisation, values: Values<'_>) -> bool {
    let (mut last, mut repeats, mut agreeing) = (FxHashMap::default(), 0, 0);
    for row in survey.examples() {
        let tokens = tokenisation.cut(row).unwrap_or_default();
        for (value, token) in values(row).unwrap_or_default().into_iter().zip(tokens) {
            if let Some(before) = last.insert(&tokenisation.anchor.text(row)[token], value.clone())
            {
                (repeats, agreeing) = (repeats + 1, agreeing + usize::from(before == value));
            }
        }
    }
    nearly_all(agreeing, repeats)
}

/// The values of each word that may move, in every row.
fn seen_with_words(
    survey: &Survey<'_>,
    tokenisation: &Tokenisation,
    values: Values<'_>,
) -> ValuesByWord {
    const MOST: usize = 16;
    let mut seen = ValuesByWord::default();
    for (row, sighting) in survey.all_rows().filter(|it| !it.1.mentions.is_empty()) {
        let Some((values, tokens)) = values(row).zip(tokenisation.cut(row)) else { continue };
        for mention in
            sighting.mentions.iter().filter(|it| Anchor::Text(it.text) == tokenisation.anchor)
        {
            let first = tokens.partition_point(|it| it.end <= mention.bytes.start);
            let run = first..tokens.partition_point(|it| it.start < mention.bytes.end);
            let Some(own) = values.get(run).filter(|it| !it.is_empty()) else { continue };
            let known = seen.entry(mention.word.to_owned()).or_default();
            if known.len() < MOST && !known.iter().any(|it| it == own) {
                known.push(own.iter().map(|it| it.to_string()).collect());
            }
        }
    }
    seen
}
