//! The texts in a rule: literals with `{holes}` between them, and conditions.

use std::ops::Range;

use super::node::{Checked, Node};
use crate::InputError;
use crate::error::suggest;

/// This bounds the parser's recursion over a pattern, and the work for one use of a rule.
pub(super) const MAX_LENGTH: usize = 200;

/// A name in a rule's text, which knows where it is.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    node: Node<'a>,
    offset: usize,
}

impl<'a> Name<'a> {
    fn at(node: Node<'a>, whole: &'a str, bytes: Range<usize>) -> Self {
        let text = whole[bytes.clone()].trim_start();
        Self { text: text.trim_end(), node, offset: bytes.end - text.len() }
    }

    pub(super) fn fault(self, cause: impl Into<String>) -> InputError {
        let span = self.node.locate(self.offset)..self.node.locate(self.offset + self.text.len());
        self.node.source.fault(span, cause)
    }

    /// Its index among `known`.
    pub(super) fn choice(self, what: &str, known: &[&str]) -> Checked<usize> {
        known.iter().position(|name| *name == self.text).ok_or_else(|| {
            let listed = || format!("expected one of: {}", known.join(", "));
            let help = suggest(self.text, known.iter().copied())
                .or_else(|| (!known.is_empty()).then(listed));
            self.fault(format!("there is no {what} `{}`", self.text)).with_help(help)
        })
    }

    /// What stands before the first `sign`, and what follows it.
    pub(super) fn split(self, sign: char) -> (Self, Option<Self>) {
        let part = |bytes| {
            let name = Self::at(self.node, self.text, bytes);
            Self { offset: self.offset + name.offset, ..name }
        };
        match self.text.find(sign) {
            Some(at) => (part(0..at), Some(part(at + sign.len_utf8()..self.text.len()))),
            None => (self, None),
        }
    }
}

pub(super) enum Chunk<'a> {
    Literal(String),
    Hole(Name<'a>),
}

/// Cuts a pattern or a template. `{{` and `}}` are literal braces.
pub(super) fn chunks(node: Node<'_>) -> Checked<Vec<Chunk<'_>>> {
    let text = node.text()?;
    let (mut chunks, mut literal, mut at) = (Vec::new(), String::new(), 0);
    let end_literal = |chunks: &mut Vec<_>, literal: &mut String| {
        chunks.extend((!literal.is_empty()).then(|| Chunk::Literal(std::mem::take(literal))));
    };
    while let Some(brace) = text[at..].find(['{', '}']).map(|found| at + found) {
        literal.push_str(&text[at..brace]);
        let (sign, rest) = text[brace..].split_at(1);
        if rest.starts_with(sign) {
            literal.push_str(sign);
            at = brace + 2;
            continue;
        }
        let closing =
            rest.find(['{', '}']).filter(|&end| sign == "{" && rest[end..].starts_with('}'));
        let Some(length) = closing else {
            let error = Name::at(node, text, brace..brace + 1).fault("this brace has no partner");
            return Err(error.with_help(format!("write `{sign}{sign}` for the character itself")));
        };
        end_literal(&mut chunks, &mut literal);
        chunks.push(Chunk::Hole(Name::at(node, text, brace + 1..brace + 1 + length)));
        at = brace + length + 2;
    }
    literal.push_str(&text[at..]);
    end_literal(&mut chunks, &mut literal);
    Ok(chunks)
}

/// The relation and the variables of a condition such as `plus(a, b, c)`.
pub(super) fn fact(node: Node<'_>) -> Checked<(Name<'_>, Vec<Name<'_>>)> {
    let text = node.text()?;
    let malformed = || {
        node.fault("a condition is one relation with its variables")
            .with_help(r#"write "plus(a, b, c)", or a list of such texts"#.to_owned())
    };
    let inside = text.trim_end().strip_suffix(')').ok_or_else(malformed)?;
    let (relation, mut rest) = Name::at(node, text, 0..inside.len()).split('(');
    let mut variables = Vec::new();
    while let Some((variable, more)) = rest.map(|rest| rest.split(',')) {
        variables.push(variable);
        rest = more;
    }
    let is_name = |name: &Name<'_>| !name.text.is_empty() && !name.text.contains(['(', ')', '\'']);
    match !variables.is_empty() && variables.iter().all(is_name) {
        true => Ok((relation, variables)),
        false => Err(malformed()),
    }
}
