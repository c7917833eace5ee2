//! The tokens of SQL, in any common dialect.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, or a name without quotes.
    Word,
    /// A name between backticks or square brackets.
    Name,
    /// Between `'` or `"`. The second may be a name.
    Quoted(char),
    Number,
    Sign,
}

#[derive(Debug, Clone)]
pub(super) struct Lexeme<'a> {
    pub(super) kind: Kind,
    /// Without any quotes.
    pub(super) text: &'a str,
    pub(super) bytes: Range<usize>,
}

impl Lexeme<'_> {
    /// Whether it is one of these keywords or signs, which spaces part.
    pub(super) fn is(&self, choices: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Sign)
            && choices
                .as_bytes()
                .split(|&byte| byte == b' ')
                .any(|choice| choice.eq_ignore_ascii_case(self.text.as_bytes()))
    }
}

/// `None` if a quote or a comment is not closed.
pub(super) fn lex(text: &str) -> Option<Vec<Lexeme<'_>>> {
    let (mut lexemes, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let run = |test: fn(char) -> bool| rest.find(|c| !test(c)).unwrap_or(rest.len());
        let (kind, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if rest.starts_with("--") => (None, run(|c| c != '\n')),
            _ if rest.starts_with("/*") => (None, rest.find("*/")? + 2),
            '\'' | '"' => (Some(Kind::Quoted(first)), quoted_length(rest, first)?),
            '`' => (Some(Kind::Name), quoted_length(rest, first)?),
            '[' => (Some(Kind::Name), rest.find(']')? + 1),
            '<' | '>' | '=' | '!' => (Some(Kind::Sign), run(|c| "<>=!".contains(c))),
            _ if first.is_alphanumeric() || first == '_' => {
                let (word, digits) = (
                    run(|c| c.is_alphanumeric() || c == '_'),
                    run(|c| c.is_ascii_digit() || c == '.'),
                );
                match first.is_ascii_digit() && digits >= word {
                    true => (Some(Kind::Number), digits),
                    false => (Some(Kind::Word), word),
                }
            }
            _ => (Some(Kind::Sign), first.len_utf8()),
        };
        let quotes = usize::from(matches!(kind, Some(Kind::Quoted(_) | Kind::Name)));
        let bytes = at + quotes..at + length - quotes;
        lexemes.extend(kind.map(|kind| Lexeme { kind, text: &text[bytes.clone()], bytes }));
        at += length;
    }
    Some(lexemes)
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut end = 1;
    loop {
        end += text[end..].find(quote)? + 1;
        if !text[end..].starts_with(quote) {
            return Some(end);
        }
        end += 1;
    }
}
