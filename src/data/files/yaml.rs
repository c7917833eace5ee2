//! YAML as a tree whose nodes know their lines.

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

use crate::{InputError, Result};

/// Training data is five deep.
const DEEPEST: usize = 32;

#[derive(Debug)]
pub(super) struct Node {
    pub(super) line: usize,
    pub(super) content: Content,
}

#[derive(Debug)]
pub(super) enum Content {
    Scalar(String, ScalarStyle),
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
}

impl Node {
    /// The root of each document.
    pub(super) fn parse(text: &str, file: &str) -> Result<Vec<Self>> {
        let (mut open, mut roots) = (Vec::<Self>::new(), Vec::new());
        for event in Parser::new_from_str(text) {
            let fault = |line, cause: &str| {
                InputError::at_line(file, line, format!("not valid YAML: {cause}"))
            };
            let (event, span) =
                event.map_err(|error| fault(error.marker().line(), error.info()))?;
            let node = |content| Self { line: span.start.line(), content };
            let done = match event {
                Event::Scalar(text, style, ..) => {
                    Some(node(Content::Scalar(text.into_owned(), style)))
                }
                Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == DEEPEST => {
                    return Err(InputError::at_line(
                        file,
                        span.start.line(),
                        "the YAML is nested too deeply: the limit is 32",
                    )
                    .into());
                }
                Event::SequenceStart(..) => {
                    open.push(node(Content::List(Vec::new())));
                    None
                }
                Event::MappingStart(..) => {
                    open.push(node(Content::Map(Vec::new())));
                    None
                }
                Event::SequenceEnd | Event::MappingEnd => open.pop(),
                Event::Alias(_) => {
                    let fault =
                        InputError::at_line(file, span.start.line(), "YAML's aliases are not read");
                    return Err(fault
                        .with_help("write out what the alias stands for".to_owned())
                        .into());
                }
                _ => None,
            };
            match open.last_mut().map(|it| &mut it.content) {
                Some(Content::List(items) | Content::Map(items)) => items.extend(done),
                _ => roots.extend(done),
            }
        }
        Ok(roots)
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Content::Scalar(text, _) = &self.content { Some(text) } else { None }
    }

    /// The line on which its text starts. For a block, that is the line below its `|`.
    pub(super) fn first_line(&self) -> usize {
        let is_block =
            matches!(self.content, Content::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded));
        self.line + usize::from(is_block)
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        let members = if let Content::Map(members) = &self.content { &members[..] } else { &[] };
        members.chunks_exact(2).filter_map(|pair| Some((pair[0].text()?, &pair[1])))
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.members().find(|it| it.0 == key).map(|it| it.1)
    }

    pub(super) fn to_json(&self) -> Value {
        match &self.content {
            Content::Scalar(text, ScalarStyle::Plain) => {
                serde_json::from_str(text).unwrap_or_else(|_| (**text).into())
            }
            Content::Scalar(text, _) => (**text).into(),
            Content::List(items) => items.iter().map(Self::to_json).collect(),
            Content::Map(_) => self.members().map(|(key, it)| (key, it.to_json())).collect(),
        }
    }
}
