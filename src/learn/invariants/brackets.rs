//! A tree can be read: its brackets balance, or it is JSON.

use serde::{Deserialize, Serialize};

use super::kind::{Basis, Breach, Invariant, Test, outcome_of};
use super::table::{Evidence, Table, Unbound, display_name};
use crate::data::kinds::Anchor;
use crate::data::tree::{Syntax, json};
use crate::learn::thresholds::invariants::is_rare;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Balanced {
    column: String,
    /// Whether only square brackets count, since the others are a sentence's own.
    #[serde(default)]
    square: bool,
    /// Whether the text is in no known notation, so that it may be prose, maths or a program.
    #[serde(default)]
    loose: bool,
}

/// Whether the bracket at this byte may be right as it is: in a comment, in maths, or as in `a)`.
fn may_stand_alone(text: &str, at: usize, loose: bool) -> bool {
    let word = text[..at].rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_item = text[at..].starts_with(") ") && word.len() == 1 && !word.contains(['(', ')']);
    let inside = &text[text[..at].rfind(['(', '[']).map_or(at, |it| it + 1)..at];
    let is_interval = inside.matches(',').count() == 1 && !inside.contains([')', ']']);
    text.contains("--")
        || text.contains("/*")
        || loose && (is_item || is_interval || text.contains(['\n', '\\', '#']))
}

/// The byte of a bracket that has no partner. Those between `quotes` are passed over.
fn unmatched_bracket(text: &str, square: bool, quotes: &[u8]) -> Option<usize> {
    let (mut open, mut bytes) =
        (smallvec::SmallVec::<[usize; 32]>::new(), text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'(' | b')' | b'{' | b'}' if square => {}
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => match open.pop().map(|at| (text.as_bytes()[at], byte)) {
                Some((b'(', b')') | (b'[', b']') | (b'{', b'}')) => {}
                _ => return Some(at),
            },
            b'\\' if !quotes.is_empty() => _ = bytes.next(),
            b'"' | b'\'' if quotes.contains(&byte) => _ = bytes.find(|it| it.1 == byte),
            _ => {}
        }
    }
    open.pop()
}

impl Invariant for Balanced {
    const NAME: &str = "balanced";
    const FAULT: &str = "brackets that do not balance";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        // Prose has brackets in few rows, and may close one after `1`.
        const BRACKETED: f64 = 0.8;
        let mut marked = Vec::from_iter(evidence.layers().marks.iter().map(|it| it.0));
        let target = evidence.target().filter(|it| !marked.contains(it));
        let has_brackets = |at: &Anchor| match evidence.syntax() {
            Some(syntax) => matches!(syntax, Syntax::Calls | Syntax::Lists | Syntax::Sql),
            None => {
                evidence.holds_in_share(BRACKETED, &|row| at.text(row).contains(['(', '[', '{']))
            }
        };
        marked.extend(target.filter(|_| evidence.syntax() == Some(Syntax::Brackets)));
        let all = marked
            .into_iter()
            .map(|at| (at, true))
            .chain(target.filter(has_brackets).map(|at| (at, false)));
        let is_loose = |square: bool| !square && evidence.syntax().is_none();
        all.map(|(at, square)| Self { column: evidence.name(at), square, loose: is_loose(square) })
            .collect()
    }

    fn statement(&self) -> String {
        format!("the brackets of {} balance", display_name(&self.column))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let (at, square, loose) = (table.anchor(&self.column)?, self.square, self.loose);
        Ok(Box::new(move |row| {
            let text = at.cell(row)?.text;
            let Some(first) = unmatched_bracket(text, square, b"") else { return Some(Ok(())) };
            let is_quoted =
                [&b"\""[..], b"\"'"].iter().any(|it| unmatched_bracket(text, square, it).is_none());
            // A smiley may be copied. A marked text that cannot be read stands for its own source.
            let is_copied =
                row.text(0) != text && unmatched_bracket(row.text(0), square, b"").is_some();
            outcome_of((square || !is_quoted).then(|| {
                let detail = format!("this `{}` has no partner", &text[first..=first]);
                Breach::new(at, row, first..first + 1, detail)
                    .certain_if(!is_copied && (square || !may_stand_alone(text, first, loose)))
            }))
        }))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Json {
    column: String,
    /// Otherwise a text that does not start as JSON may be an answer in words.
    #[serde(default)]
    always: bool,
}

impl Invariant for Json {
    const NAME: &str = "json";
    const FAULT: &str = "a target that is no JSON";
    const BASIS: Basis = Basis::Layout;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let is_json = matches!(evidence.syntax(), Some(Syntax::Json | Syntax::JsonTerms));
        let target = evidence
            .target()
            .filter(|_| is_json && evidence.examples.conversation_column().is_none());
        Vec::from_iter(target.map(|at| {
            let others = evidence
                .examples
                .iter()
                .filter(|row| !at.text(*row).starts_with(['[', '{']))
                .count();
            let always = evidence.is_trusted && others == 0 && is_rare(0, evidence.examples.len());
            Self { column: evidence.name(at), always }
        }))
    }

    fn statement(&self) -> String {
        format!("{} is JSON", display_name(&self.column))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let (at, always) = (table.anchor(&self.column)?, self.always);
        Ok(Box::new(move |row| {
            let text = at.cell(row)?.text;
            if json::Json::parse(text).is_some() {
                return Some(Ok(()));
            }
            // That reader is the more lenient one, but for depth.
            let fault = serde_json::from_str::<serde::de::IgnoredAny>(text).err()?;
            let line: usize =
                text.split_inclusive('\n').take(fault.line().saturating_sub(1)).map(str::len).sum();
            let byte = line + fault.column().saturating_sub(1);
            let breach = Breach::new(at, row, byte..byte + 1, fault.to_string());
            Some(Err(breach.certain_if(always || text.starts_with(['[', '{']))))
        }))
    }
}
