//! Terms such as `f(a, g(new york))`, stored flat so that nothing recurses on a row's depth.

use std::ops::Range;
use std::sync::Arc;

use crate::data::{Split, composed, tokens};

pub(crate) const MAX_DEPTH: usize = 200;
/// The most bytes in a text that is judged, or in a derived meaning, which copying can double with
/// each word. A longer one makes its row unknown.
pub(crate) const MAX_BYTES: usize = 100_000;

/// A term's nodes, each after its arguments. The last is the root.
#[derive(Debug)]
pub(crate) struct Term<'a> {
    nodes: Vec<TermNode<'a>>,
}

/// An operator, or a leaf. `now()` is a leaf whose name has the brackets.
#[derive(Debug)]
pub(crate) struct TermNode<'a> {
    pub(crate) name: &'a str,
    /// Where the name starts in the text.
    pub(crate) start: usize,
    pub(crate) arity: usize,
}

impl TermNode<'_> {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.start + self.name.len()
    }
}

/// An operator or a constant.
pub(crate) type Name = Arc<str>;

/// The name's tokens, with a space between two words only, so that spacing makes no difference.
pub(crate) fn name_of(text: &str) -> Name {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut name = String::new();
    for token in tokens(&composed(text), Split::Words) {
        if name.ends_with(is_word) && token.text.starts_with(is_word) {
            name.push(' ');
        }
        name.push_str(token.text);
    }
    name.into()
}

/// Why a text was not read as a term.
#[derive(Debug, PartialEq)]
pub(crate) enum TermFault {
    /// A byte offset, and what should have stood there.
    Syntax(usize, &'static str),
    TooLong,
    TooDeep,
}

impl<'a> Term<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, TermFault> {
        if text.len() > MAX_BYTES {
            return Err(TermFault::TooLong);
        }
        let mut cursor = Cursor { text, at: 0 };
        let mut nodes = Vec::new();
        let mut open: Vec<TermNode<'a>> = Vec::new();
        loop {
            let mut node = cursor.name()?;
            if cursor.eat('(') {
                if !cursor.eat(')') {
                    if open.len() == MAX_DEPTH {
                        return Err(TermFault::TooDeep);
                    }
                    open.push(node);
                    continue;
                }
                node.name = text[node.start..cursor.at].trim_end();
            }
            // A finished node finishes its parent too, unless a comma follows.
            loop {
                nodes.push(node);
                let Some(mut parent) = open.pop() else {
                    return if cursor.at == text.len() {
                        Ok(Self { nodes })
                    } else {
                        Err(TermFault::Syntax(cursor.at, "the end"))
                    };
                };
                parent.arity += 1;
                if cursor.eat(',') {
                    open.push(parent);
                    break;
                }
                if !cursor.eat(')') {
                    return Err(TermFault::Syntax(cursor.at, "`,` or `)`"));
                }
                node = parent;
            }
        }
    }

    pub(crate) fn nodes(&self) -> &[TermNode<'a>] {
        &self.nodes
    }

    /// Gives each node the values of its arguments, and returns the root's value.
    pub(crate) fn fold<T, E>(
        &self,
        mut value: impl FnMut(&TermNode<'a>, Vec<T>) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        let mut stack = Vec::new();
        for node in &self.nodes {
            let arguments = stack.split_off(stack.len() - node.arity);
            stack.push(value(node, arguments)?);
        }
        Ok(stack.pop())
    }
}

/// A place in a text. It rests on a visible character or at the end, after the first name.
struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.text[self.at..].trim_start().len();
    }

    fn eat(&mut self, sign: char) -> bool {
        let found = self.text[self.at..].starts_with(sign);
        if found {
            self.at += sign.len_utf8();
            self.skip_spaces();
        }
        found
    }

    fn name(&mut self) -> Result<TermNode<'a>, TermFault> {
        self.skip_spaces();
        let (start, rest) = (self.at, &self.text[self.at..]);
        // Only a quote that opens the name hides signs, so `o'hare` needs no escape.
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''));
        let quoted = quote.and_then(|quote| rest[1..].find(quote)).map_or(0, |end| end + 2);
        let end = rest[quoted..].find(['(', ')', ',']).map_or(rest.len(), |end| quoted + end);
        self.at += end;
        match rest[..end].trim_end() {
            "" => Err(TermFault::Syntax(start, "a name")),
            name => Ok(TermNode { name, start, arity: 0 }),
        }
    }
}
