//! A cell that has one item for each token: a JSON list, or words between spaces.

use std::borrow::Cow;
use std::ops::Range;

use crate::data::tree::Quoting;
use crate::data::tree::json::{Json, Value};
use crate::data::{Cell, Edit, word_spans};

pub(super) struct List<'a> {
    text: &'a str,
    pub(super) items: Vec<Cow<'a, str>>,
    /// The bytes of each item, without its quotes.
    bytes: Vec<Range<usize>>,
    quoting: Vec<Quoting>,
}

impl<'a> List<'a> {
    pub(super) fn read(cell: Cell<'a>) -> Option<Self> {
        let mut list =
            Self { text: cell.text, items: Vec::new(), bytes: Vec::new(), quoting: Vec::new() };
        match Json::parse_nested(cell.text).map(|json| json.value) {
            Some(Value::List(items)) => {
                for item in items {
                    let quoting = item.leaf()?.1;
                    list.push(item.bytes, quoting);
                }
            }
            None if !cell.is_json => {
                word_spans(cell.text).into_iter().for_each(|it| list.push(it, Quoting::Plain))
            }
            _ => return None,
        }
        Some(list)
    }

    fn push(&mut self, bytes: Range<usize>, quoting: Quoting) {
        self.items.push(quoting.read(&self.text[bytes.clone()]));
        self.bytes.push(bytes);
        self.quoting.push(quoting);
    }

    /// The bytes of some items, but for the outermost quotes.
    pub(super) fn bytes_of(&self, items: &Range<usize>) -> Range<usize> {
        self.bytes[items.start].start..self.bytes[items.end - 1].end
    }

    pub(super) fn is_words(&self) -> bool {
        self.quoting.first() == Some(&Quoting::Plain)
    }

    /// The edit of the cell that puts `new` in place of one item or more.
    pub(super) fn edit(
        &self,
        old: &Range<usize>,
        new: &[impl AsRef<str>],
    ) -> Option<Edit<'static>> {
        let with_quotes = |at: usize| {
            let quotes = usize::from(matches!(self.quoting[at], Quoting::Escaped(_)));
            self.bytes[at].start - quotes..self.bytes[at].end + quotes
        };
        let quoting =
            *self.quoting.get(old.start).filter(|_| !old.is_empty() && !new.is_empty())?;
        let separator = match self.items.len() {
            _ if self.is_words() => " ",
            1 => ", ",
            _ => &self.text[with_quotes(0).end..with_quotes(1).start],
        };
        let quote =
            if let Quoting::Escaped(quote) = quoting { quote.to_string() } else { String::new() };
        let written = new
            .iter()
            .map(|it| Some(format!("{quote}{}{quote}", quoting.write(it.as_ref().into())?)));
        let written: Vec<String> = written.collect::<Option<_>>()?;
        Some(Edit::new(
            with_quotes(old.start).start..with_quotes(old.end - 1).end,
            written.join(separator),
        ))
    }
}
