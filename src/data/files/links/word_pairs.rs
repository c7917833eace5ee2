//! Links as Python prints pairs of a word and a symbol: `('give', 'answer'), ('me', 'ε')`.
//!
//! A symbol's k-th use is its k-th whole occurrence. A token that the text lacks gives no link, and
//! it is an error if most are lacking.

use std::borrow::Cow;

use super::locate;
use super::positions::SIDES;
use crate::data::SpanLinks;

/// The partner of a token that has none.
const NOTHING: &str = "ε";

/// Links made by hand have slips, so a pair that is not in the texts gives no link. If most are not,
/// they belong to another example.
pub(super) fn read(cell: &str, texts: [&str; 2]) -> Result<SpanLinks, String> {
    let pairs = parse(cell)?;
    let [sources, targets] = [0, 1].map(|side| {
        let tokens = pairs.iter().map(|pair| closed(&pair[side], texts[side])).collect::<Vec<_>>();
        locate::in_any_order(&tokens.iter().map(|token| &**token).collect::<Vec<_>>(), texts[side])
    });
    let (mut links, mut strays) = (SpanLinks::new(), Vec::new());
    for (pair, spans) in pairs.iter().zip(sources.into_iter().zip(targets)) {
        match spans {
            _ if pair.iter().any(|token| token == NOTHING || token.trim().is_empty()) => {}
            (Some(source), Some(target)) => links.push((source, target)),
            (None, _) => strays.push((&pair[0], SIDES[0])),
            (_, None) => strays.push((&pair[1], SIDES[1])),
        }
    }
    match strays.first().filter(|_| strays.len() > links.len()) {
        Some((token, side)) => {
            Err(format!("most links do not fit: `{token}` is not in the {side}"))
        }
        None => Ok(links),
    }
}

/// A symbol such as `state(all` with the bracket that it lacks, if the text has it so.
fn closed<'a>(token: &'a str, text: &str) -> Cow<'a, str> {
    let open = token.matches('(').count().saturating_sub(token.matches(')').count());
    if open == 0 || token.ends_with('(') {
        return token.into();
    }
    let closed = token.to_owned() + &")".repeat(open);
    if text.contains(&closed) { closed.into() } else { token.into() }
}

fn parse(cell: &str) -> Result<Vec<[String; 2]>, String> {
    let (mut pairs, mut open) = (Vec::new(), Vec::new());
    let mut letters = cell.chars();
    while let Some(c) = letters.next() {
        match c {
            '\'' | '"' => {
                open.push(string(&mut letters, c).ok_or("a quote in the links is not closed")?)
            }
            ')' | ']' if !open.is_empty() => {
                let pair = std::mem::take(&mut open).try_into();
                pairs.push(pair.map_err(|_| {
                    format!("pair {} of the links does not have two tokens", pairs.len() + 1)
                })?);
            }
            '(' | ')' | '[' | ']' | ',' => {}
            _ if c.is_whitespace() => {}
            _ => return Err(format!("the links have `{c}` where a quoted token should be")),
        }
    }
    if open.is_empty() { Ok(pairs) } else { Err("the last pair of the links is not closed".into()) }
}

/// Reads on to the closing quote.
fn string(letters: &mut std::str::Chars<'_>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match letters.next()? {
            c if c == quote => return Some(text),
            '\\' => match letters.next()? {
                'u' => {
                    let digits: String = letters.take(4).collect();
                    u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)?
                }
                escaped => escaped,
            },
            c => c,
        });
    }
}
