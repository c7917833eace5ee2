//! A stretch of a TOML string, for the small languages that are written inside strings.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::node::{Checked, Node, choices};
use crate::InputError;
use crate::error::suggest;

/// Part of a string, without the spaces around it, that can be pointed at.
#[derive(Clone, Copy)]
pub(crate) struct Excerpt<'a> {
    node: Node<'a>,
    start: usize,
    pub(crate) text: &'a str,
}

impl<'a> Excerpt<'a> {
    pub(crate) fn of(node: Node<'a>) -> Checked<Self> {
        Self::untrimmed(node).map(|whole| whole.slice(0..whole.text.len()))
    }

    pub(crate) fn untrimmed(node: Node<'a>) -> Checked<Self> {
        Ok(Self { node, start: 0, text: node.text()? })
    }

    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        let text = self.text[range.clone()].trim_start();
        Self { start: self.start + range.end - text.len(), text: text.trim_end(), ..self }
    }

    pub(crate) fn split_once(self, sign: &str) -> Option<(Self, Self)> {
        let at = self.text.find(sign)?;
        Some((self.slice(0..at), self.slice(at + sign.len()..self.text.len())))
    }

    /// What stands before the first `sign`, and what follows it if there is one.
    pub(crate) fn head(self, sign: &str) -> (Self, Option<Self>) {
        self.split_once(sign).map_or((self, None), |(head, rest)| (head, Some(rest)))
    }

    pub(crate) fn split(self, sign: &str) -> Vec<Self> {
        let (mut parts, mut rest) = (Vec::new(), self);
        while let Some((part, after)) = rest.split_once(sign) {
            parts.push(part);
            rest = after;
        }
        parts.push(rest);
        parts
    }

    pub(crate) fn strip_suffix(self, sign: &str) -> Option<Self> {
        self.text.strip_suffix(sign).map(|rest| self.slice(0..rest.len()))
    }

    pub(crate) fn fault(self, cause: impl Into<String>) -> InputError {
        let [start, end] =
            [self.start, self.start + self.text.len()].map(|at| self.node.locate(at));
        self.node.source.fault(start..end, cause)
    }

    /// Its index among `known`.
    pub(crate) fn choice(self, what: &str, known: &[&str]) -> Checked<usize> {
        known.iter().position(|name| *name == self.text).ok_or_else(|| {
            self.fault(format!("there is no {what} `{}`", self.text))
                .with_help(choices(self.text, known))
        })
    }

    /// The fault that this names no `what`, with the nearest of `known`, or else `advice`.
    pub(crate) fn unknown<'k>(
        self,
        what: &str,
        known: impl IntoIterator<Item = &'k str>,
        advice: &str,
    ) -> InputError {
        if self.text.is_empty() {
            return self.fault(format!("a {what} is missing here"));
        }
        self.fault(format!("there is no {what} `{}`", self.text))
            .with_help(suggest(self.text, known).unwrap_or_else(|| advice.to_owned()))
    }
}

/// Whether a variable or a sort may have this in its name.
pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || is_combining_mark(letter)
}
