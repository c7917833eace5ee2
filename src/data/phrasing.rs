//! What the words around a value say of it: its unit, its article, a limit.

use super::{Split, TokenKind, fold, tokens};

/// The sign of a currency before a number, or else the word or the sign after it. It need not be
/// a unit: all that counts is whether two numbers have the same.
pub(crate) fn unit(before: &str, after: &str) -> String {
    if let Some(sign) = before.chars().next_back().filter(|c| "$€£¥₹".contains(*c)) {
        return sign.into();
    }
    let next = tokens(after.strip_prefix('-').unwrap_or(after), Split::Unspaced).next();
    let next = next.filter(|it| !after[..it.start].contains('\n'));
    let next = next.filter(|it| it.kind == TokenKind::Word || matches!(it.text, "%" | "°"));
    next.map_or_else(String::new, |it| fold(it.text).into_owned())
}

/// Whether the value is a number that may be a year.
pub(crate) fn is_year(value: &str) -> bool {
    value.parse::<u16>().is_ok_and(|it| (1001..2100).contains(&it))
}

/// Whether `value` may come after `before`, which may end in `a` or `an`.
pub(crate) fn fits_article(before: &str, value: &str) -> bool {
    let last = before.strip_suffix(' ').and_then(|it| it.rsplit([' ', '\n']).next());
    let is_an = match last {
        Some("a" | "A") => false,
        Some("an" | "An") => true,
        _ => return true,
    };
    let digits = value.bytes().take_while(u8::is_ascii_digit).count();
    let has_vowel = match value.chars().next().map(|c| c.to_ascii_lowercase()) {
        Some('a' | 'e' | 'i' | 'o' | '8') => true,
        // `an hour`, `a unit`: the spelling does not tell.
        Some('h' | 'u') => return true,
        _ => digits % 3 == 2 && (value.starts_with("11") || value.starts_with("18")),
    };
    is_an == has_vowel
}

/// Whether one number, in becoming another, passes a number of this text, which may be a limit.
pub(crate) fn passes_a_number(text: &str, old: &str, new: &str) -> bool {
    let (Ok(old), Ok(new)) = (old.parse::<f64>(), new.parse::<f64>()) else { return false };
    // The first word of a line may number it.
    let words = text.lines().flat_map(|line| line.split_whitespace().skip(1));
    let numerals = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    // `1-10` is a range, and `2024-05-01` a date.
    let ends = numerals.flat_map(|it| it.split('-').filter(move |_| it.split('-').count() <= 2));
    let mut numbers = ends.filter_map(|it| it.replace(',', "").parse::<f64>().ok());
    numbers.any(|limit| old < limit && limit < new || new < limit && limit < old)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

/// Whether the text has this numeral as a word: `four` for `4`.
pub(crate) fn spells_out(text: &str, numeral: &str) -> bool {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
        fourteen fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety hundred";
    let word = numeral.parse::<usize>().ok().and_then(|number| match number {
        ..20 => SMALL.split(' ').nth(number),
        _ => TENS.split(' ').nth(number / 10 - 2),
    });
    word.is_some_and(|word| words(text).any(|it| it == word))
}

/// Whether a new hour or time is of the same half of the day as the old, where the next words say which.
pub(crate) fn fits_time_of_day(old: &str, new: &str, after: &str) -> bool {
    const PARTS: [&str; 7] = ["am", "pm", "morning", "afternoon", "evening", "night", "tonight"];
    // As in `in the morning`.
    const REACH: usize = 3;
    let is_late = |time: &str| Some(time.split(':').next()?.parse::<u32>().ok()? > 12);
    let is_said = words(&after.chars().take(40).collect::<String>().replace(".m", "m"))
        .take(REACH)
        .any(|it| PARTS.contains(&&*it));
    !is_said || is_late(old).is_none() || is_late(old) == is_late(new)
}

/// Whether the value is a date, and the text has a day of the week, which another date would not be.
pub(crate) fn has_weekday_of(text: &str, value: &str) -> bool {
    const DAYS: [&str; 7] =
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    let is_date = value.split(['-', '/', '.']).filter(|it| it.parse::<u32>().is_ok()).count() == 3;
    is_date && words(text).any(|word| DAYS.contains(&&*word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_article_goes_by_the_first_sound() {
        for (before, value) in [("leave a ", "15"), ("an ", "18"), ("an ", "Italian"), ("la ", "e")]
        {
            assert!(fits_article(before, value), "{before}{value}");
        }
        for (before, value) in [("leave a ", "80"), ("An ", "110"), ("find a ", "Italian")] {
            assert!(!fits_article(before, value), "{before}{value}");
        }
    }

    #[test]
    fn a_limit_is_no_date_and_no_number_of_a_line() {
        assert!(passes_a_number("Book at most 6 nights.", "3", "7"));
        assert!(passes_a_number("Stars (1-5)", "4", "40"));
        assert!(!passes_a_number("4. Today is 2024-05-06", "3", "7"));
    }
}
