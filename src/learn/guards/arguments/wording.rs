//! The user's words give the new value, all of it and in no other role, and nothing more of the old.

use super::Change;
use crate::data::chat::{Argument, Call};
use crate::data::kinds::{Refusal, holds};
use crate::data::phrasing::{fits_article, fits_time_of_day, has_weekday_of, spells_out, unit};
use crate::data::{Split, Token, fold, starts_sentence, tokens};

/// The numbers of a sentence that are tried with each other.
const MOST_NUMBERS: usize = 32;

pub(super) fn check(
    change: &Change<'_>,
    all: &[Change<'_>],
    calls: &[Call],
) -> Result<(), Refusal> {
    if has_two_roles(change, all) {
        return Err("equal values in two roles");
    }
    if remains_in_another_argument(change, all, calls) {
        return Err("a value that another argument has too, or spells otherwise");
    }
    if is_described(change, calls) || has_derived_number(change) || is_restated(change, calls) {
        return Err("a value that the user says more about");
    }
    for (mention, (before, after)) in change.mentions.iter().zip(change.contexts()) {
        let value = &change.sentence[mention.clone()];
        if !fits_article(before, value) || !fits_count(change, before) {
            return Err("a value that needs another article or number");
        }
        if !fits_time_of_day(&change.old.value, value, after) {
            return Err("a time of another part of the day");
        }
        if is_part_of_name(change, [before, value, after]) {
            return Err("a name that is a part of a longer one");
        }
    }
    Ok(())
}

/// One mention may serve several calls, but in one call each role needs its own. A further mention
/// of a number or a letter may be of something else, unless the same word follows it.
fn has_two_roles(change: &Change<'_>, all: &[Change<'_>]) -> bool {
    let has_same_value =
        |it: &&Change<'_>| it.old.value == change.old.value && std::ptr::eq(it.call, change.call);
    let (roles, said) = (all.iter().filter(has_same_value).count(), change.mentions.len());
    let is_vague = change.old.number().is_some() || change.old.value.len() == 1;
    let mut units = change.contexts().map(|(before, after)| unit(before, after));
    let first = units.next();
    said < roles || said > roles && is_vague && units.any(|it| Some(it) != first)
}

/// Whether an argument that stays holds the old value, as a date holds its year and a message a name.
fn remains_in_another_argument(change: &Change<'_>, all: &[Change<'_>], calls: &[Call]) -> bool {
    let (old, number) = (&change.old.value, change.old.number());
    let joined = fold(old).replace(' ', "");
    let stays = |other: &&Argument| all.iter().all(|moved| !std::ptr::eq(moved.new, *other));
    calls.iter().flat_map(|call| &call.arguments).filter(stays).any(|other| match number {
        Some(number) if other.number().is_none() => {
            other.value.split(|c: char| !c.is_ascii_digit()).any(|it| it.parse() == Ok(number))
                || holds(&other.value, old)
        }
        Some(number) => other.number() == Some(number),
        None => {
            // `America/New_York`, `anna@example.com`.
            let spaced = fold(&other.value).replace('_', " ");
            holds(&spaced, old)
                || joined.chars().nth(3).is_some() && spaced.replace(' ', "").contains(&joined)
                || other.is_string && holds(&change.new.value, &other.value)
        }
    })
}

/// Whether the request tells what the value is for: `show the date with echo %date%`. It does if
/// it has one of the value's words elsewhere, and nearly always if the value is a program.
fn is_described(change: &Change<'_>, calls: &[Call]) -> bool {
    // Shorter words are mostly function words, and so many letters show one through its inflection.
    const STEM: std::ops::RangeInclusive<usize> = 4..=6;
    let stem = |word: &str| {
        let is_long = word.chars().nth(STEM.start() - 1).is_some();
        is_long.then(|| String::from_iter(fold(word).chars().take(*STEM.end())))
    };
    let stems =
        |text: &str| Vec::from_iter(text.split(|c: char| !c.is_alphabetic()).filter_map(stem));
    let mut own = stems(&change.old.value);
    for other in calls.iter().flat_map(|call| &call.arguments).filter(|it| it.is_string) {
        let given = if own.is_empty() { Vec::new() } else { stems(&other.value) };
        own.retain(|it| !given.contains(it));
    }
    let key = change.new.key().to_lowercase();
    ["command", "cmd", "script", "sql"].iter().any(|it| key.split('_').any(|word| word == *it))
        || !own.is_empty() && stems(change.sentence).iter().any(|it| own.contains(it))
}

/// Whether the sentence has a number that is no argument and follows from the old one, as `5 years`
/// does in `the 5 years from 2015 to 2020`. Both ends may count.
fn has_derived_number(change: &Change<'_>) -> bool {
    let Some(old) = change.old.number() else { return false };
    let given = change.call.arguments.iter().filter(|it| !std::ptr::eq(*it, change.new));
    let given = Vec::from_iter(given.filter_map(Argument::number).take(MOST_NUMBERS));
    let numerals = tokens(change.sentence, Split::Unspaced).filter_map(|it| it.text.parse().ok());
    let is_other = |it: &f64| *it > 1.0 && !given.contains(it) && Some(*it) != change.new.number();
    numerals.filter(is_other).take(MOST_NUMBERS).any(|stated| {
        given.iter().filter(|it| it.abs() > 1.0).any(|other| {
            let span = (old - other).abs();
            [old + other, old * other, span - 1.0, span, span + 1.0].contains(&stated)
        })
    })
}

/// Whether the user says the same in another way too: `two (2)`, `8 km (about 5 miles)`, `5: 2 adults and
/// 3 kids`, a date's day of the week, or the name that a code stands for.
fn is_restated(change: &Change<'_>, calls: &[Call]) -> bool {
    // As in `km (about 5`.
    const REACH: usize = 4;
    let (old, sentence) = (&change.old.value, change.sentence);
    let is_taken =
        |word: &str| calls.iter().flat_map(|it| &it.arguments).any(|it| holds(&it.value, word));
    let left = || tokens(sentence, Split::Unspaced).filter(|it| !is_taken(it.text));
    let Some(number) = change.old.number() else {
        let is_code = old.chars().all(|c| c.is_ascii_uppercase() || c == '.');
        let is_name = |it: Token<'_>| {
            it.text.starts_with(char::is_uppercase)
                && it.text.contains(char::is_lowercase)
                && !starts_sentence(sentence, it.start)
        };
        return has_weekday_of(sentence, old) || is_code && left().any(is_name);
    };
    let is_converted = |(_, after): (&str, &str)| {
        let next = Vec::from_iter(tokens(after, Split::Unspaced).take(REACH).map(|it| it.text));
        next.iter()
            .skip_while(|it| **it != "(")
            .any(|it| it.parse::<f64>().is_ok() && !is_taken(it))
    };
    let others =
        Vec::from_iter(left().filter_map(|it| it.text.parse::<f64>().ok()).take(MOST_NUMBERS));
    spells_out(sentence, old)
        || change.contexts().any(is_converted)
        || (0..others.len()).any(|nth| others[..nth].iter().any(|it| it + others[nth] == number))
}

/// `one burger` does not become `one chips`, nor `3 lemons` `3 rice`.
fn fits_count(change: &Change<'_>, before: &str) -> bool {
    const COUNTS: [&str; 10] =
        ["a", "an", "one", "two", "three", "four", "five", "six", "each", "many"];
    let last = before.strip_suffix(' ').and_then(|it| it.rsplit(' ').next()).unwrap_or_default();
    let is_plural = |it: &Argument| it.value.ends_with('s') && !it.value.ends_with("ss");
    is_plural(change.old) == is_plural(change.new)
        || !COUNTS.contains(&last) && last.parse::<u32>().is_err()
}

/// `Paris` in `Paris, France`, `Paris Hilton` and `the Louvre in Paris`. The items of a list stand
/// so too, and are no part of each other.
fn is_part_of_name(change: &Change<'_>, [before, value, after]: [&str; 3]) -> bool {
    // No word is longer.
    const REACH: usize = 40;
    // Chinese and Japanese put these between the parts of a foreign name.
    const DOTS: [char; 2] = ['·', '・'];
    let is_name = |word: &str| {
        let mut items = change.call.arguments.iter().filter(|it| it.keys == change.new.keys);
        word.starts_with(char::is_uppercase)
            && word.chars().nth(1).is_some()
            && !items.any(|it| holds(&it.value, word))
    };
    if !value.starts_with(char::is_uppercase) {
        return before.ends_with(DOTS) || after.starts_with(DOTS);
    }
    let rest = [", ", " (", " "].iter().find_map(|connector| after.strip_prefix(connector));
    let next = rest.and_then(|rest| tokens(rest, Split::Words).next());
    let lead = [", ", " in ", " "].iter().find_map(|connector| before.strip_suffix(connector));
    let lead = lead.unwrap_or_default();
    let letters = lead.chars().rev().take(REACH).take_while(|c| c.is_alphanumeric());
    let start = lead.len() - letters.map(char::len_utf8).sum::<usize>();
    next.is_some_and(|it| is_name(it.text))
        || is_name(&lead[start..]) && !starts_sentence(lead, start)
}
