//! Cutting a condition into numbers, names and signs.

use std::ops::Range;

use super::Mistake;
use crate::lexicon::spec::excerpt::is_name_letter;

/// This also bounds the depth of a formula, and so of every recursion over one.
const MAX_TOKENS: usize = 1000;

const KEYWORDS: [&str; 3] = ["and", "or", "not"];
/// Longer signs come first.
const SIGNS: [&str; 14] =
    ["==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "(", ")", ","];
/// What other languages write, and what a condition does.
const FOREIGN: [(&str, &str); 11] = [
    ("&&", "and"),
    ("&", "and"),
    ("||", "or"),
    ("|", "or"),
    ("!", "not"),
    ("=", "=="),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
    ("×", "*"),
    ("−", "-"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind<'a> {
    Number(i64),
    Name(&'a str),
    Quoted(&'a str),
    /// An operator, a bracket, a comma or a keyword.
    Sign(&'a str),
}

pub(super) struct Token<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) span: Range<usize>,
}

pub(super) fn tokenise(text: &str) -> Result<Vec<Token<'_>>, Mistake> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let token = token(first, rest, text.len() - rest.len())?;
        if tokens.len() == MAX_TOKENS {
            let cause = format!("a condition has at most {MAX_TOKENS} names, numbers and signs");
            return Err(Mistake::at(&token.span, cause).help("make a part of it a relation"));
        }
        rest = text[token.span.end..].trim_start();
        tokens.push(token);
    }
    Ok(tokens)
}

/// The token at the head of `rest`, which is at byte `start` of the condition.
fn token(first: char, rest: &str, start: usize) -> Result<Token<'_>, Mistake> {
    let span = |length: usize| start..start + length;
    if matches!(first, '\'' | '"') {
        let unclosed = || Mistake::at(&span(1), "this quote is never closed");
        let (name, _) = rest[1..].split_once(first).ok_or_else(unclosed)?;
        return Ok(Token { kind: Kind::Quoted(name), span: span(name.len() + 2) });
    }
    if is_name_letter(first) {
        let word = &rest[..rest.find(|c| !is_name_letter(c)).unwrap_or(rest.len())];
        let span = span(word.len());
        let too_large = |_| Mistake::at(&span, format!("a number is at most {}", i64::MAX));
        let kind = match word.bytes().all(|byte| byte.is_ascii_digit()) {
            true => Kind::Number(word.parse().map_err(too_large)?),
            false if KEYWORDS.contains(&word) => Kind::Sign(word),
            false => Kind::Name(word),
        };
        return Ok(Token { kind, span });
    }
    if let Some(sign) = SIGNS.into_iter().find(|sign| rest.starts_with(sign)) {
        return Ok(Token { kind: Kind::Sign(sign), span: span(sign.len()) });
    }
    let unknown = |sign: &str| {
        Mistake::at(&span(sign.len()), format!("`{sign}` means nothing in a condition"))
    };
    Err(match FOREIGN.into_iter().find(|(sign, _)| rest.starts_with(sign)) {
        Some((sign, ours)) => unknown(sign).help(format!("did you mean `{ours}`?")),
        None => unknown(&first.to_string())
            .help("numbers are whole, and a name with such a character goes in quotes"),
    })
}

pub(in crate::lexicon::spec) fn is_variable_name(name: &str) -> bool {
    matches!(tokenise(name).as_deref(), Ok([token]) if token.kind == Kind::Name(name))
}
