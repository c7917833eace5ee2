//! An argument stays where another of its call may depend on it, as a state does on its city.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Change;
use crate::data::chat::{Argument, Call};
use crate::data::kinds::{Refusal, holds};
use crate::data::phrasing::is_year;
use crate::data::{Split, TokenKind, fingerprint, fold, mix, tokens};

/// The arguments of a call that are paired with each other. More are a table of data.
const MOST_ARGUMENTS: usize = 24;
/// So many values must come again with the same sibling before that is taken for a rule.
const RECURRING: usize = 3;
/// Words of keys whose values lie within each other.
const REGIONS: [&str; 12] = [
    "address", "zip", "postal", "airport", "district", "city", "county", "state", "province",
    "region", "country", "location",
];
/// What joins two names of which one belongs to the other.
const CONNECTORS: [&str; 9] = ["", " ", ", ", " in ", " of ", " by ", "'s ", "的", "の"];
/// Words of keys whose values may be the two ends of a period.
const TIMES: [&str; 6] = ["date", "day", "time", "month", "check", "period"];

/// Words of keys whose values are in a language, and of those whose values were made in a year.
const TEXTS: [&str; 5] = ["text", "sentence", "phrase", "word", "content"];
const WORKS: [&str; 5] = ["title", "movie", "book", "album", "song"];

#[derive(Debug, Default)]
pub(super) struct Siblings {
    /// Hashes of two keys with their values, from any tool.
    together: FxHashSet<u64>,
    /// By the hash of a tool and two keys.
    relations: FxHashMap<u64, Relation>,
    values: FxHashSet<u64>,
}

/// What the values of one key say of those of another.
#[derive(Debug, Default)]
struct Relation {
    /// Each value's first sibling, and whether it came again and with another one.
    first: FxHashMap<u64, (u64, Option<bool>)>,
    recurring: usize,
    varying: usize,
    siblings: FxHashSet<u64>,
}

fn hash<const N: usize>(texts: [&str; N]) -> u64 {
    fingerprint(texts.into_iter())
}

fn pair(a: &Argument, b: &Argument) -> u64 {
    mix(hash([a.key(), &a.value]), hash([b.key(), &b.value]))
}

impl Siblings {
    pub(super) fn observe(&mut self, call: &Call) {
        self.values.extend(call.arguments.iter().map(|it| hash([&it.value])));
        let arguments = &call.arguments[..call.arguments.len().min(MOST_ARGUMENTS)];
        for a in arguments {
            // The items of a list would pass for siblings that vary.
            let is_single =
                |b: &&Argument| arguments.iter().filter(|it| it.keys == b.keys).count() == 1;
            for b in arguments.iter().filter(|b| b.keys != a.keys).filter(is_single) {
                self.together.insert(pair(a, b));
                let relation = self.relations.entry(hash([&call.name, a.key(), b.key()]));
                relation.or_default().observe(hash([&a.value]), hash([&b.value]));
            }
        }
    }

    pub(super) fn check(&self, change: &Change<'_>) -> Result<(), Refusal> {
        let is_new = |other: &Argument| !self.together.contains(&pair(change.new, other));
        if change.call.arguments.iter().any(|it| are_field_and_value(change.new, it) && is_new(it))
        {
            return Err("a value that another argument may depend on");
        }
        let mut siblings =
            change.siblings().filter(|it| !self.together.contains(&pair(change.new, it)));
        siblings.try_for_each(|sibling| {
            if may_change_order(change, sibling) {
                return Err("two dates or times whose order cannot be told");
            }
            let relation = |a: &Argument, b: &Argument| {
                self.relations.get(&hash([&change.call.name, a.key(), b.key()]))
            };
            let (forth, back) = (relation(change.new, sibling), relation(sibling, change.new));
            let are_texts = is_text(change.old) && is_text(sibling);
            let depends = match is_said(change, sibling) {
                _ if are_texts && is_language(change.old) != is_language(sibling) => {
                    // A text is in one language, but a city has its weather in any.
                    let text = if is_language(sibling) { change.old } else { sibling };
                    word_in_key(text, &TEXTS).is_some()
                        || !is_said(change, sibling) && may_follow(change, sibling)
                }
                true if are_texts => {
                    belong_together(change, sibling)
                        || [forth, back].into_iter().flatten().any(Relation::is_function)
                }
                // A work has one year.
                true => {
                    [[change.old, sibling], [sibling, change.old]].iter().any(|[work, year]| {
                        word_in_key(work, &WORKS).is_some() && is_name(work) && is_year(&year.value)
                    })
                }
                false => {
                    let is_foreign = self.values.contains(&hash([&change.new.value]));
                    // All of one tool's cities may be in one country, and another tool's not.
                    let is_fixed = forth.is_some_and(Relation::is_constant)
                        && !(is_foreign && (is_name(sibling) || region(sibling).is_some()));
                    !is_fixed
                        && !forth.is_some_and(Relation::is_free)
                        && may_follow(change, sibling)
                }
            };
            if depends { Err("a value that another argument may depend on") } else { Ok(()) }
        })
    }
}

impl Relation {
    fn observe(&mut self, value: u64, sibling: u64) {
        self.siblings.insert(sibling);
        let Some((first, varies)) = self.first.get_mut(&value) else {
            self.first.insert(value, (sibling, None));
            return;
        };
        self.recurring += usize::from(varies.is_none());
        let is_first_other = *first != sibling && *varies != Some(true);
        self.varying += usize::from(is_first_other);
        *varies = Some(is_first_other || *varies == Some(true));
    }

    fn is_constant(&self) -> bool {
        self.siblings.len() == 1 && self.first.len() > 1
    }

    fn is_function(&self) -> bool {
        self.recurring >= RECURRING && self.varying == 0 && self.siblings.len() > 1
    }

    /// A few may vary by chance: there is a Portland in two states.
    fn is_free(&self) -> bool {
        2 * self.varying > self.recurring
    }
}

/// In `{"field": "age", "value": "25"}`, one argument says what kind of value the other takes.
fn are_field_and_value(a: &Argument, b: &Argument) -> bool {
    const FIELDS: [&str; 5] = ["field", "column", "attribute", "property", "key"];
    [[a, b], [b, a]]
        .iter()
        .any(|[field, value]| FIELDS.contains(&field.key()) && value.key() == "value")
}

fn starts_with_digit(argument: &Argument) -> bool {
    argument.value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
}

fn is_text(argument: &Argument) -> bool {
    argument.is_string && argument.value.starts_with(char::is_alphabetic)
}

fn is_name(argument: &Argument) -> bool {
    is_text(argument) && !argument.value.starts_with(char::is_lowercase)
}

/// Which of the words its key holds.
fn word_in_key(argument: &Argument, words: &[&str]) -> Option<usize> {
    let key = argument.key().to_lowercase();
    words.iter().position(|word| key.contains(word))
}

fn region(argument: &Argument) -> Option<usize> {
    word_in_key(argument, &REGIONS)
}

/// Whether it names the language of a text. A language to translate into does not count.
fn is_language(argument: &Argument) -> bool {
    let key = argument.key().to_lowercase();
    let is_wanted = key.starts_with("to")
        || key.ends_with("to")
        || key.contains("target")
        || key.contains("dest");
    key.contains("lang") && !is_wanted
}

/// Whether the rest of the sentence gives the sibling, in any spelling: `5%` for 0.05, `Euros` for `EUR`.
fn is_said(change: &Change<'_>, sibling: &Argument) -> bool {
    // The letters that show a word through its inflection.
    const STEM: usize = 4;
    let is_elsewhere = |at: &usize| !change.mentions.iter().any(|it| it.contains(at));
    let words = tokens(change.sentence, Split::Unspaced).filter(|it| it.kind == TokenKind::Word);
    let words = Vec::from_iter(words.filter(|it| is_elsewhere(&it.start)).map(|it| fold(it.text)));
    let digits = |text: &str| {
        String::from_iter(text.chars().filter(char::is_ascii_digit)).trim_matches('0').to_owned()
    };
    if sibling.number().is_some() {
        let wanted = digits(&sibling.value);
        let mut chunks = change.sentence.split_whitespace().filter(|it| it.contains(','));
        return words.iter().any(|it| digits(it) == wanted)
            || chunks.any(|it| digits(it) == wanted);
    }
    let value = fold(&sibling.value).replace('_', " ");
    let mut parts = tokens(&value, Split::Unspaced).filter(|it| it.kind == TokenKind::Word);
    parts.all(|part| {
        let stem = String::from_iter(part.text.chars().take(STEM));
        let is_short = stem.chars().nth(2).is_none();
        words.iter().any(|it| if is_short { *it == stem } else { it.starts_with(&stem) })
    })
}

/// Whether a sibling that nobody said may have been worked out from the value.
fn may_follow(change: &Change<'_>, sibling: &Argument) -> bool {
    // Greater numbers are seldom spelled out, as these are in `two tickets`.
    const SPELLED_OUT: f64 = 12.0;
    let property = change.tool.map(|tool| tool.property(&sibling.keys));
    let is_default = property.is_some_and(|it| {
        let (default, text) = (&it["default"], it["description"].as_str().unwrap_or_default());
        let in_words = text.to_ascii_lowercase().find("default").map(|at| &text[at..]);
        default.as_str().map_or_else(|| default.to_string(), str::to_owned) == sibling.value
            || in_words.is_some_and(|text| holds(text, &sibling.value))
    });
    let is_flag = !sibling.is_string && sibling.number().is_none_or(|it| it == 0.0 || it == 1.0);
    if is_flag
        || is_default && region(sibling).is_none()
        || word_in_key(sibling, &["unit"]).is_some()
    {
        return false;
    }
    match (starts_with_digit(change.old), sibling.number()) {
        // An end may be worked out from a start, and a total from a price.
        (true, _) => starts_with_digit(sibling) || region(change.old).is_some(),
        (false, Some(number)) => {
            let is_count = number.fract() == 0.0 && (0.0..=SPELLED_OUT).contains(&number);
            !is_count || sibling.key().to_lowercase().ends_with("id")
        }
        // A date follows from `tomorrow`, but not from a city.
        (false, None) if starts_with_digit(sibling) => {
            word_in_key(change.old, &TIMES).is_some() || region(sibling).is_some()
        }
        (false, None) => true,
    }
}

/// Whether two names that the user gives are one place, or one thing and its owner.
fn belong_together(change: &Change<'_>, sibling: &Argument) -> bool {
    let are_regions = region(change.old).zip(region(sibling)).is_some_and(|(a, b)| a != b);
    let is_joined = |(before, after): (&str, &str)| {
        CONNECTORS.iter().any(|connector| {
            // An article may stand between them.
            let rest =
                after.strip_prefix(connector).map(|it| it.strip_prefix("the ").unwrap_or(it));
            let lead = before.strip_suffix("the ").unwrap_or(before).strip_suffix(connector);
            rest.is_some_and(|it| it.trim_start_matches(['\'', '"']).starts_with(&sibling.value))
                || lead.is_some_and(|it| it.trim_end_matches(['\'', '"']).ends_with(&sibling.value))
        })
    };
    are_regions || is_name(change.old) && is_name(sibling) && change.contexts().any(is_joined)
}

/// Numbers and dates that start with their largest part are kept in order elsewhere. `March 5`,
/// `3pm` and `05/03/2024` do not sort as they are spelled.
fn may_change_order(change: &Change<'_>, sibling: &Argument) -> bool {
    let sorts = |it: &Argument| {
        let is_plain = it.value.chars().all(|c| c.is_ascii_digit() || "-:TZ ".contains(c));
        let first = it.value.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        it.number().is_some() || is_plain && (first.len() == 4 || !it.value.contains('-'))
    };
    let shape = |it: &Argument| it.value.matches(['-', ':']).count();
    let is_time = |it: &Argument| word_in_key(it, &TIMES).filter(|_| !it.key().contains("zone"));
    let has_digit = |it: &Argument| it.number().is_none() && starts_with_digit(it);
    let are_ends = match (is_time(change.old), is_time(sibling)) {
        (Some(a), Some(b)) => a == b,
        _ => has_digit(change.old) && has_digit(sibling),
    };
    let all_sort = [change.old, change.new, sibling].into_iter().all(sorts);
    are_ends && !(all_sort && shape(change.old) == shape(change.new))
}
