//! The user's words give the new value, all of it, and in no other role.

use super::Change;
use crate::data::chat::Call;
use crate::data::kinds::{Refusal, holds};
use crate::data::phrasing::{fits_article, unit};
use crate::data::{Split, fold, starts_sentence, tokens};

pub(super) fn check(
    change: &Change<'_>,
    all: &[Change<'_>],
    calls: &[Call],
) -> Result<(), Refusal> {
    let is_twin = |it: &&Change<'_>| it.old.value == change.old.value;
    let twins = || all.iter().filter(is_twin);
    // One mention may serve several calls, but in one call each role needs its own.
    let roles = twins().filter(|it| std::ptr::eq(it.call, change.call)).count();
    let said = change.mentions.len();
    let mut units = change.contexts().map(|(before, after)| unit(before, after));
    let first = units.next();
    let is_one_quantity = change.old.number().is_none() || units.all(|it| Some(it) == first);
    if said < roles || said > roles && !is_one_quantity {
        return Err("equal values in two roles");
    }
    if lingers(change, all, calls) {
        return Err("a value that another argument has too, or spells otherwise");
    }
    for (mention, (before, after)) in change.mentions.iter().zip(change.contexts()) {
        let value = &change.sentence[mention.clone()];
        if !fits_article(before, value) {
            return Err("a value that needs another article");
        }
        if is_part_of_name(change, [before, value, after]) {
            return Err("a name that is a part of a longer one");
        }
    }
    Ok(())
}

/// Whether an argument that stays holds the old value, as a date holds its year and a message a name.
fn lingers(change: &Change<'_>, all: &[Change<'_>], calls: &[Call]) -> bool {
    let (old, number) = (&change.old.value, change.old.number());
    let folded = fold(old);
    // An earlier call may have the same key with a value of its own.
    let others = calls.iter().flat_map(|call| {
        call.arguments.iter().filter(|it| all.iter().all(|moved| !std::ptr::eq(moved.new, *it)))
    });
    others.into_iter().any(|other| match number {
        Some(number) if other.number().is_none() => {
            other.value.split(|c: char| !c.is_ascii_digit()).any(|it| it.parse() == Ok(number))
                || holds(&other.value, old)
        }
        Some(number) => other.number() == Some(number),
        None => {
            // `Europe/New_York`, `anna@example.com`.
            let spaced = fold(&other.value).replace('_', " ");
            let is_long = folded.chars().nth(3).is_some();
            holds(&spaced, old)
                || is_long && spaced.replace(' ', "").contains(&folded.replace(' ', ""))
                || other.is_string && holds(&change.new.value, &other.value)
        }
    })
}

/// `Paris` in `Paris, France` and in `Paris Hilton`. The items of a list stand so too.
fn is_part_of_name(change: &Change<'_>, [before, value, after]: [&str; 3]) -> bool {
    // No word is longer.
    const REACH: usize = 40;
    let is_name = |word: &str| {
        let is_item = |it: &&crate::data::chat::Argument| it.keys == change.new.keys;
        word.starts_with(char::is_uppercase)
            && word.chars().nth(1).is_some()
            && !change.call.arguments.iter().filter(is_item).any(|it| holds(&it.value, word))
    };
    if !value.starts_with(char::is_uppercase) {
        return false;
    }
    let rest = after.strip_prefix(", ").or(after.strip_prefix(" (")).or(after.strip_prefix(' '));
    let next = rest.and_then(|rest| tokens(rest, Split::Words).next());
    let lead = before.strip_suffix(", ").or(before.strip_suffix(' ')).unwrap_or_default();
    let letters = lead.chars().rev().take(REACH).take_while(|c| c.is_alphanumeric());
    let start = lead.len() - letters.map(char::len_utf8).sum::<usize>();
    next.is_some_and(|it| is_name(it.text))
        || is_name(&lead[start..]) && !starts_sentence(lead, start)
}
