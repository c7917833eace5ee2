//! Runs of tokens that are one thing, such as a URL or a date, so that no word is found inside them.
//!
//! No word is found inside an address, a placeholder, a tag, a compound, a path, a time, a date, an
//! amount or an emoji.

use std::cell::OnceCell;
use std::ops::Range;

use icu_segmenter::{GraphemeClusterSegmenter, WordSegmenter};
use linkify::LinkFinder;

use super::{Split, is_unspaced};

/// How far a unit is followed, so that a long run of marks is not read again for each of its tokens.
const REACH: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    /// A grapheme cluster, or a word of a script without spaces.
    Word,
    /// A time, a date or an amount.
    Number,
    /// A URL or an e-mail address.
    Address,
    /// `{file}`, `%(file)s`, `$file`, `<file>`, and also `@anna`, `#red` and `/red`.
    Placeholder,
    /// `[file]`, which may also be a word that is marked.
    Bracketed,
    /// `red-eye`, `red.png`, `/srv/red`.
    Compound,
}

/// The units of one text. Most are told from a word's neighbours, and the rest are found on demand.
pub(crate) struct Units<'a> {
    text: &'a str,
    split: Split,
    has_braces: bool,
    addresses: OnceCell<Vec<Range<usize>>>,
    graphemes: OnceCell<Vec<usize>>,
    words: OnceCell<Vec<usize>>,
}

impl<'a> Units<'a> {
    pub(crate) fn of(text: &'a str, split: Split) -> Self {
        let (addresses, graphemes, words) = Default::default();
        Self {
            text,
            split,
            has_braces: memchr::memchr2(b'{', b'<', text.as_bytes()).is_some(),
            addresses,
            graphemes,
            words,
        }
    }

    /// The unit that these bytes are only a part of, and enough of its text to know it elsewhere.
    #[inline]
    pub(crate) fn around(&self, bytes: &Range<usize>) -> Option<(Unit, &'a str)> {
        let all = self.text.as_bytes();
        let is_apart = (bytes.start == 0 || all[bytes.start - 1] == b' ')
            && all.get(bytes.end).is_none_or(|&next| next == b' ');
        let may_span_spaces = all[bytes.start].is_ascii_digit() || self.has_braces;
        if is_apart && !may_span_spaces { None } else { self.search(bytes) }
    }

    fn search(&self, bytes: &Range<usize>) -> Option<(Unit, &'a str)> {
        let word = &self.text[bytes.clone()];
        if self.cuts_word(bytes.start) || self.cuts_word(bytes.end) {
            return Some((Unit::Word, word));
        }
        if !matches!(self.split, Split::Words | Split::Unspaced) {
            return None;
        }
        let (before, after) = (&self.text[..bytes.start], &self.text[bytes.end..]);
        if let Some(address) = self.address(bytes) {
            return Some((Unit::Address, address));
        }
        if self.cuts_number(bytes) {
            return Some((Unit::Number, word));
        }
        let (unit, (left, right)) = placeholder(before, word, after)
            .or_else(|| Some((Unit::Compound, qualified_name(before, after)?)))
            .or_else(|| Some((Unit::Compound, compound(before, word, after)?)))
            .or_else(|| {
                Some((Unit::Placeholder, self.has_braces.then(|| enclosure(before, after))??))
            })?;
        Some((unit, &self.text[bytes.start - left..bytes.end + right]))
    }

    fn cuts_word(&self, at: usize) -> bool {
        let (before, after) = self.text.split_at(at);
        let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else {
            return false;
        };
        let breaks = match self.split == Split::Unspaced && is_unspaced(last) && is_unspaced(next) {
            true => self.words.get_or_init(|| word_breaks(self.text)),
            false if next.is_ascii() => return false,
            false => self
                .graphemes
                .get_or_init(|| GraphemeClusterSegmenter::new().segment_str(self.text).collect()),
        };
        breaks.binary_search(&at).is_err()
    }

    fn address(&self, bytes: &Range<usize>) -> Option<&'a str> {
        let all = self.addresses.get_or_init(|| {
            let links = LinkFinder::new().links(self.text);
            // Where no space ends an address, the first letter of such a script does.
            let own = |link: &str| match self.split {
                Split::Unspaced => link.find(is_unspaced).unwrap_or(link.len()),
                _ => link.len(),
            };
            links.map(|link| link.start()..link.start() + own(link.as_str())).collect()
        });
        let address = all.get(all.partition_point(|it| it.end <= bytes.start))?;
        let is_cut =
            address.start < bytes.end && (address.start < bytes.start || bytes.end < address.end);
        is_cut.then(|| &self.text[address.clone()])
    }

    fn cuts_number(&self, bytes: &Range<usize>) -> bool {
        let (before, after) = (&self.text[..bytes.start], &self.text[bytes.end..]);
        let word = &self.text[bytes.clone()];
        let is_near = |c: &char| !c.is_whitespace();
        let chunk = || {
            let left = before.chars().rev().take(REACH).take_while(is_near);
            left.chain(after.chars().take(REACH).take_while(is_near))
        };
        let joins = |left: &str, rest: &str| {
            let mut rest = rest.chars();
            let (Some(joint), digits) =
                (rest.next(), rest.take(4).take_while(|c| c.is_numeric()).count())
            else {
                return false;
            };
            let ahead = left.chars().rev().take(4).take_while(|c| c.is_numeric()).count();
            let is_thousands = digits == 3 && ahead <= 3;
            ahead > 0
                && digits > 0
                && match joint {
                    ':' | '.' | '：' | '٫' | '٬' | '\'' | '’' => true,
                    ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}' => is_thousands,
                    // `3,7` is a number, and `3,7,9` a list.
                    ',' => is_thousands || chunk().filter(|&c| c == ',').count() == 1,
                    // `8/2` is a date or a fraction, and `8/2=4` a sum.
                    '/' | '-' | '–' => !chunk().any(|c| matches!(c, '=' | '*')),
                    _ => false,
                }
        };
        let joint = before.char_indices().next_back().map(|(at, _)| self.text.split_at(at));
        // A tokeniser may have put spaces in a time.
        let is_time = |hours: &str, minutes: &str| {
            let ahead = hours.bytes().rev().take(3).take_while(u8::is_ascii_digit).count();
            (1..=2).contains(&ahead)
                && minutes.bytes().take(3).take_while(u8::is_ascii_digit).count() == 2
        };
        after.strip_prefix(" : ").is_some_and(|rest| is_time(word, rest))
            || before.strip_suffix(" : ").is_some_and(|rest| is_time(rest, word))
            || joins(word, after)
            || joint.is_some_and(|(left, rest)| joins(left, rest))
    }
}

/// Where the words of a text start and end. In scripts without spaces, a dictionary tells.
pub(crate) fn word_breaks(text: &str) -> Vec<usize> {
    WordSegmenter::new_dictionary(Default::default()).segment_str(text).collect()
}

/// The bytes that a placeholder has on each side of its name.
fn placeholder(before: &str, name: &str, after: &str) -> Option<(Unit, (usize, usize))> {
    const PAIRS: [(&str, &str); 5] =
        [("%(", ")"), ("%", "%"), ("$(", ")"), ("&", ";"), ("*|", "|*")];
    let pair =
        PAIRS.iter().find(|(open, close)| before.ends_with(open) && after.starts_with(close));
    if let Some((open, close)) = pair {
        return Some((Unit::Placeholder, (open.len(), close.len())));
    }
    // A format may follow the name, and a file may be hidden.
    if before.ends_with('{') && after.starts_with([':', '!', ',']) || before.ends_with(" .") {
        return Some((Unit::Placeholder, (1, 0)));
    }
    if before.ends_with('[') && after.starts_with(']') && !after[1..].starts_with(['(', '{']) {
        return Some((Unit::Bracketed, (1, 1)));
    }
    // `$5` is an amount, and `%1` an argument.
    let sigils: &[&str] = if name.starts_with(char::is_alphabetic) {
        &["$", "@", "#", ":", "--", "%", "/", "\\"]
    } else {
        &["%"]
    };
    let sigil = sigils.iter().find(|sigil| {
        before.strip_suffix(**sigil).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
    })?;
    Some((Unit::Placeholder, (sigil.len(), 0)))
}

/// The bytes up to the braces or the tag that are close around a word.
fn enclosure(before: &str, after: &str) -> Option<(usize, usize)> {
    const NEAR: usize = 40;
    let is_mark = |c: &char| matches!(c, '{' | '}' | '<' | '>');
    let (start, open) = before.char_indices().rev().take(NEAR).find(|it| is_mark(&it.1))?;
    let (end, close) = after.char_indices().take(NEAR).find(|it| is_mark(&it.1))?;
    // `a < b` opens no tag.
    let is_tag = (open, close) == ('<', '>') && !before[start + 1..].starts_with(' ');
    (is_tag || (open, close) == ('{', '}')).then_some((before.len() - start, end + 1))
}

/// The bytes on each side of a word in a name of three parts or more, as `urn:color:red` is. Two may be a key and its value.
fn qualified_name(before: &str, after: &str) -> Option<(usize, usize)> {
    fn parts(outside: impl Iterator<Item = char>) -> (usize, usize) {
        let is_inside = |c: &char| *c == ':' || c.is_alphanumeric() && !is_unspaced(*c);
        let (mut count, mut bytes, mut last) = (0, 0, ' ');
        for c in outside.take(REACH).take_while(is_inside) {
            count += usize::from(last == ':' && c != ':');
            (bytes, last) = (bytes + c.len_utf8(), c);
        }
        (count, if count == 0 { 0 } else { bytes })
    }
    let (left, right) = (parts(before.chars().rev()), parts(after.chars()));
    (left.0 + right.0 >= 2).then_some((left.1, right.1))
}

/// The bytes of the parts that are joined to a word, on each side.
fn compound(before: &str, word: &str, after: &str) -> Option<(usize, usize)> {
    fn joined(edge: Option<char>, mut outside: impl Iterator<Item = char>) -> usize {
        let is_letter = |c: &char| c.is_alphanumeric() && !is_unspaced(*c);
        let is_joint = |c: &char| {
            matches!(c, '-' | '‐' | '‑' | '–' | '־' | '·' | '.' | '/' | '\\' | '&' | '@')
        };
        let (Some(edge), Some(joint)) = (edge.filter(is_letter), outside.next().filter(is_joint))
        else {
            return 0;
        };
        let mut part = outside.take(REACH).take_while(is_letter).peekable();
        match part.peek().is_some_and(|next| !(next.is_numeric() && edge.is_numeric())) {
            true => joint.len_utf8() + part.map(char::len_utf8).sum::<usize>(),
            false => 0,
        }
    }
    let left = joined(word.chars().next(), before.chars().rev());
    let right = joined(word.chars().next_back(), after.chars());
    // `green- and hothouses`, `green/`, `green:8080`.
    let is_open = match after.as_bytes() {
        [b'-' | b'/'] | [b'-' | b'/', b' ', ..] => true,
        [b':', next, ..] => next.is_ascii_digit() && word.ends_with(char::is_alphabetic),
        _ => false,
    };
    let right = right.max(usize::from(is_open));
    (left + right > 0).then_some((left, right))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The unit around the part of the text that is between bars.
    fn around(marked: &str, split: Split) -> Option<Unit> {
        let (start, end) = (marked.find('|').unwrap(), marked.rfind('|').unwrap() - 1);
        Units::of(&marked.replace('|', ""), split).around(&(start..end)).map(|it| it.0)
    }

    #[test]
    fn a_part_of_a_unit_is_told_from_a_word() {
        let cases: [(Option<Unit>, &[&str]); 7] = [
            (Some(Unit::Address), &["see https://x.org/?q=|tea|", "to |tea|+1@x.org"]),
            (
                Some(Unit::Placeholder),
                &[
                    "{|tea|}",
                    "{{ |tea| }}",
                    "%(|tea|)s",
                    "a $|tea|",
                    "<|tea|>",
                    "{|0|}",
                    "{|tea|:>9}",
                    "{% if |tea| %}",
                    "<a id=\"|tea|\">",
                ],
            ),
            (Some(Unit::Bracketed), &["[|tea|] now"]),
            (
                Some(Unit::Compound),
                &[
                    "|tea|-time",
                    "|tea|.png",
                    "docs\\|tea|",
                    "a |9|-day trip",
                    "urn:x:|tea|",
                    "a:|tea|:b",
                ],
            ),
            (
                Some(Unit::Number),
                &[
                    "|9|:15",
                    "1/|9|",
                    "|9|,000",
                    "|9| 000 km",
                    "|9|,5",
                    "1.2.|9|",
                    "2031-|9|-1",
                    "|9| : 15",
                    "9 : |15|",
                ],
            ),
            (Some(Unit::Word), &["|👋|🏿", "|🇳|🇴"]),
            (
                None,
                &[
                    "(|tea|)",
                    "'|tea|',",
                    "|tea|.",
                    "|tea| - now",
                    "a < |tea| > b",
                    "$|9|",
                    "1,|9|,3",
                    "|9|-2=7",
                    "|9| 15",
                    "|9| : true",
                    "drink:|tea|",
                    "[|tea|](drink)",
                ],
            ),
        ];
        for (unit, texts) in cases {
            texts.iter().for_each(|text| assert_eq!(around(text, Split::Words), unit, "{text}"));
        }
    }

    #[test]
    fn a_dictionary_finds_the_words_of_unspaced_text() {
        assert_eq!(around("|加拿|大很远", Split::Unspaced), Some(Unit::Word));
        assert_eq!(around("我想去:|北京|看看", Split::Unspaced), None);
    }
}
