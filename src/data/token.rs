//! Splitting text into tokens that remember their bytes.

use serde::{Deserialize, Serialize};
use unicode_normalization::char::is_combining_mark;

/// How a field's text is cut into tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Split {
    /// Runs of letters, digits and `_`; every other visible character stands alone.
    #[default]
    Words,
    /// As `Words`, but characters of scripts that are written without spaces stand alone too.
    Unspaced,
    /// Every visible character stands alone.
    Characters,
    /// Only white space separates tokens.
    Spaces,
}

impl Split {
    pub(crate) const ALL: [Self; 4] = [Self::Words, Self::Unspaced, Self::Characters, Self::Spaces];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Words => "words",
            Self::Unspaced => "unspaced",
            Self::Characters => "characters",
            Self::Spaces => "spaces",
        }
    }

    /// `Unspaced` for Chinese, Japanese, Thai and the like, unless a segmenter has been at work.
    /// `None` if the texts have no such letters, so that both ways agree.
    pub(crate) fn detect<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Self> {
        const SAMPLE: usize = 2000;
        let (mut runs, mut letters, mut gaps) = (0, 0, 0);
        for text in texts.filter(|text| !text.is_ascii()).take(SAMPLE) {
            let mut previous = [false; 2];
            let mut after_space = false;
            for c in text.chars().filter(|&c| !is_combining_mark(c)) {
                let unspaced = is_unspaced(c);
                letters += usize::from(unspaced);
                runs += usize::from(unspaced && !previous[0]);
                gaps += usize::from(unspaced && after_space && previous[1]);
                (previous, after_space) = ([unspaced, previous[0]], c == ' ');
            }
        }
        // Segmented text has a space every few letters; other text has one between clauses at most.
        let segmented = gaps * 10 >= letters || (gaps == 0 && letters <= 2 * runs);
        (letters > 0).then_some(if segmented { Self::Words } else { Self::Unspaced })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Punctuation,
}

/// A token, and where it starts in its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    pub(crate) kind: TokenKind,
}

impl Token<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub(crate) fn tokens(text: &str, split: Split) -> impl Iterator<Item = Token<'_>> {
    Tokens { text, split, at: 0 }
}

/// The text's words in lower case, without its punctuation.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let words = tokens(text, Split::Unspaced).filter(|token| token.kind == TokenKind::Word);
    words.map(|token| token.text.to_lowercase())
}

struct Tokens<'a> {
    text: &'a str,
    split: Split,
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    /// Most tokens are ASCII with ASCII after them, and need no more than this.
    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        let start = self.at + usize::from(*bytes.get(self.at)? == b' ');
        let is_joining =
            |at: usize| bytes.get(at).is_some_and(|&byte| IS_JOINING[usize::from(byte)]);
        let (mut end, kind) = match bytes.get(start) {
            _ if !matches!(self.split, Split::Words | Split::Unspaced) => {
                return self.next_of_any_kind();
            }
            _ if is_joining(start) => (start + 1, TokenKind::Word),
            Some(byte) if byte.is_ascii_graphic() => (start + 1, TokenKind::Punctuation),
            _ => return self.next_of_any_kind(),
        };
        while kind == TokenKind::Word && is_joining(end) {
            end += 1;
        }
        if bytes.get(end).is_some_and(|&next| !next.is_ascii() || next == b'.') {
            return self.next_of_any_kind();
        }
        self.at = end;
        Some(Token { text: &self.text[start..end], start, kind })
    }
}

impl<'a> Tokens<'a> {
    fn next_of_any_kind(&mut self) -> Option<Token<'a>> {
        let Self { text, split, mut at } = *self;
        let (first, width) = loop {
            match class_at(text, at, split)? {
                (Class::Space, width) => at += width,
                visible => break visible,
            }
        };
        let start = at;
        at += width;
        while let Some((class, width)) = class_at(text, at, split) {
            let joins = class == Class::Mark
                || first == Class::Joining && (class == first || is_decimal_point(text, at));
            if !joins {
                break;
            }
            at += width;
        }
        let kind = match first {
            Class::Punctuation => TokenKind::Punctuation,
            _ => TokenKind::Word,
        };
        self.at = at;
        Some(Token { text: &text[start..at], start, kind })
    }
}

/// The letters and digits of ASCII, and `_`.
const IS_JOINING: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// Whether the token at byte `start` is the first word of a sentence.
pub(crate) fn starts_sentence(text: &str, start: usize) -> bool {
    // A longer run of punctuation would be read again for each of its tokens.
    const REACH: usize = 200;
    let ends_sentence = |c| matches!(c, '.' | '!' | '?' | '…' | '。' | '\n' | '¿' | '¡');
    let mut before = text[..start].chars().rev().take(REACH);
    before.find(|&c| c.is_alphanumeric() || ends_sentence(c)).is_none_or(ends_sentence)
}

/// How many tokens back the word stands that introduces a value, given the tokens before the value,
/// nearest first. It is `f` in `f(x)`, `f = x` and `"f": "x"`; after `,` or `)` there is none.
pub(crate) fn governor<'a>(before: impl Iterator<Item = (&'a str, TokenKind)>) -> Option<usize> {
    let open = before.take_while(|(text, _)| !matches!(*text, "," | ";" | ")" | "]" | "}"));
    open.zip(1..).find(|((_, kind), _)| *kind == TokenKind::Word).map(|(_, distance)| distance)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Space,
    /// A letter that forms a token with its like.
    Joining,
    /// A letter that is a token by itself.
    Lone,
    /// An accent or joiner, which belongs to the character before it.
    Mark,
    Punctuation,
}

#[inline(always)]
fn class_at(text: &str, at: usize, split: Split) -> Option<(Class, usize)> {
    let byte = *text.as_bytes().get(at)?;
    let (class, width) = match byte {
        b' ' | b'\t'..=b'\r' => return Some((Class::Space, 1)),
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => (Class::Joining, 1),
        0..=0x7f => (Class::Punctuation, 1),
        _ => wide_class(text[at..].chars().next()?, split),
    };
    let class = match (split, class) {
        (Split::Characters, Class::Joining) => Class::Lone,
        (Split::Spaces, Class::Punctuation) => Class::Joining,
        _ => class,
    };
    Some((class, width))
}

fn wide_class(c: char, split: Split) -> (Class, usize) {
    let class = if c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}') {
        Class::Space
    } else if is_combining_mark(c) || matches!(c, '\u{200c}' | '\u{200d}' | '\u{ad}') {
        Class::Mark
    } else if !c.is_alphanumeric() {
        Class::Punctuation
    } else if split == Split::Unspaced && is_unspaced(c) {
        Class::Lone
    } else {
        Class::Joining
    };
    (class, c.len_utf8())
}

/// What a character beyond ASCII is to the tokens, unless it is a letter.
pub(crate) fn class_name(c: char) -> Option<&'static str> {
    match wide_class(c, Split::Words).0 {
        Class::Space => Some("space"),
        Class::Mark if c.is_alphanumeric() => Some("letter-mark"),
        Class::Mark => Some("mark"),
        Class::Punctuation => Some("sign"),
        Class::Joining | Class::Lone => None,
    }
}

/// The 3 of 3.5 is not the word 3.
fn is_decimal_point(text: &str, at: usize) -> bool {
    matches!(text.as_bytes().get(at - 1..at + 2), Some([b'0'..=b'9', b'.', b'0'..=b'9']))
}

/// Whether the letter is of a script that is written without spaces.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3040}'..='\u{30ff}' // Kana
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' // Han
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str, split: Split) -> String {
        let pieces = tokens(text, split).map(|token| &text[token.start..token.end()]);
        pieces.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn words_part_from_punctuation() {
        let words = |text| cut(text, Split::Words);
        assert_eq!(words("loc_2(id(new york))"), "loc_2|(|id|(|new|york|)|)");
        assert_eq!(words("l'été,  3.5\u{a0}km."), "l|'|été|,|3.5|km|.");
        assert_eq!(words("cafe\u{301}! हिन्दी"), "cafe\u{301}|!|हिन्दी");
    }

    #[test]
    fn other_splits() {
        assert_eq!(cut("1:gg 2:_", Split::Characters), "1|:|g|g|2|:|_");
        assert_eq!(cut("f(x), y", Split::Spaces), "f(x),|y");
        assert_eq!(cut("红色abc的", Split::Unspaced), "红|色|abc|的");
    }

    #[test]
    fn segmented_text_keeps_its_words() {
        let detect = |text| Split::detect([text].into_iter());
        assert_eq!(detect("这 两个 国家 有 强大 的 贸易 关系"), Some(Split::Words));
        assert_eq!(detect("这两个国家有强大的贸易关系"), Some(Split::Unspaced));
        assert_eq!(detect("plain"), None);
    }

    #[test]
    fn sentences_start_after_full_stops() {
        let text = "\"Red, Red. Red";
        assert_eq!([1, 6, 11].map(|at| starts_sentence(text, at)), [true, false, true]);
    }
}
