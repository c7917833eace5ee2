//! JSON with the bytes of each value. Python's spelling of the same is read too, since that is how
//! pandas puts a list or a dictionary into a CSV cell.

use std::borrow::Cow;
use std::ops::Range;

use super::{MAX_DEPTH, Quoting, is_scalar};

#[derive(Debug)]
pub(crate) struct Json<'a> {
    /// Where the value is written. A string's quotes are left out.
    pub(crate) bytes: Range<usize>,
    pub(crate) value: Value<'a>,
}

#[derive(Debug)]
pub(crate) enum Value<'a> {
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
    List(Vec<Json<'a>>),
    /// With its escapes undone, and its quote.
    Text(Cow<'a, str>, char),
    /// A number, a truth value or null.
    Scalar(&'a str),
}

/// One step from a value to one inside it.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Step<'a> {
    Key(&'a str),
    /// A position, and the list.
    Item(usize, &'a [Json<'a>]),
}

impl<'a> Json<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let mut parser = Parser { text, at: 0 };
        parser.value(0).filter(|_| text[parser.at..].trim_start().is_empty())
    }

    /// The value that the text starts with.
    pub(crate) fn parse_start(text: &'a str) -> Option<Self> {
        Parser { text, at: 0 }.value(0)
    }

    /// As [`Self::parse`], for a list or an object.
    pub(crate) fn parse_nested(text: &'a str) -> Option<Self> {
        text.starts_with(['[', '{']).then(|| Self::parse(text))?
    }

    /// The text of a leaf, and how it is written.
    pub(crate) fn leaf(&self) -> Option<(&str, Quoting)> {
        match &self.value {
            Value::Text(text, quote) => Some((text, Quoting::Escaped(*quote))),
            Value::Scalar(text) => Some((text, Quoting::Scalar)),
            _ => None,
        }
    }

    /// The member of an object.
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Value::Object(members) = &self.value else { return None };
        members.iter().find(|it| it.0 == key).map(|it| &it.1)
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Value::Text(text, _) = &self.value { Some(text) } else { None }
    }

    pub(crate) fn to_value(&self) -> serde_json::Value {
        match &self.value {
            Value::Object(members) => members.iter().map(|it| (&*it.0, it.1.to_value())).collect(),
            Value::List(items) => items.iter().map(Self::to_value).collect(),
            Value::Text(text, _) => (**text).into(),
            Value::Scalar(text) => serde_json::from_str(&text.to_lowercase()).unwrap_or_default(),
        }
    }

    /// Visits the leaves in order, each with the way to it.
    pub(crate) fn each_leaf<'s>(&'s self, visit: &mut dyn FnMut(&[Step<'s>], &'s Json<'s>)) {
        self.walk(&mut Vec::new(), visit);
    }

    fn walk<'s>(
        &'s self,
        path: &mut Vec<Step<'s>>,
        visit: &mut dyn FnMut(&[Step<'s>], &'s Json<'s>),
    ) {
        let inside: Vec<(Step<'s>, &Json<'s>)> = match &self.value {
            Value::Object(members) => {
                members.iter().map(|(key, it)| (Step::Key(key), it)).collect()
            }
            Value::List(items) => {
                (0..).zip(items).map(|(at, it)| (Step::Item(at, items), it)).collect()
            }
            _ => return visit(path, self),
        };
        for (step, value) in inside {
            path.push(step);
            value.walk(path, visit);
            path.pop();
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Option<Json<'a>> {
        let first = self.peek().filter(|_| depth < MAX_DEPTH)?;
        let start = self.at;
        let value = match first {
            '"' | '\'' => return self.string(first),
            '[' => Value::List(self.items(']', |parser| parser.value(depth + 1))?),
            '(' => Value::List(self.items(')', |parser| parser.value(depth + 1))?),
            '{' => Value::Object(self.items('}', |parser| {
                let Value::Text(key, _) = parser.value(depth + 1)?.value else { return None };
                parser.eat(':').then_some(())?;
                Some((key, parser.value(depth + 1)?))
            })?),
            _ => {
                let rest = &self.text[start..];
                let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
                let word = &rest[..end.unwrap_or(rest.len())];
                self.at += word.len();
                let is_known =
                    is_scalar(word) || matches!(word, "null" | "None" | "True" | "False");
                is_known.then_some(Value::Scalar(word))?
            }
        };
        Some(Json { bytes: start..self.at, value })
    }

    fn items<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            (items.is_empty() || self.eat(',')).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    fn string(&mut self, quote: char) -> Option<Json<'a>> {
        let (start, bytes) = (self.at + 1, self.text.as_bytes());
        let mut end = start;
        loop {
            end += memchr::memchr2(quote as u8, b'\\', bytes.get(end..)?)?;
            if bytes[end] != b'\\' {
                break;
            }
            end += 2;
        }
        self.at = end + 1;
        let text = Quoting::Escaped(quote).read(&self.text[start..end]);
        Some(Json { bytes: start..end, value: Value::Text(text, quote) })
    }

    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_next = self.peek() == Some(sign);
        self.at += usize::from(is_next);
        is_next
    }
}
