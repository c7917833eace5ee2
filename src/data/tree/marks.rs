//! Slots that are marked inside a sentence: `[room : hall]`, `[SL:room hall ]`, `[hall](room)` and
//! `[hall]{"entity": "room"}`. Any other bracket is the sentence's own.

use std::ops::Range;

use super::json::{Json, Value};

/// Parts a label from the value that its words are a synonym of.
pub(crate) const SYNONYM: char = '=';

#[derive(Debug)]
pub(crate) struct Marked<'a> {
    text: &'a str,
    /// The innermost ones, in their order.
    pub(crate) marks: Vec<Mark<'a>>,
    /// The labels of the other brackets.
    outer: Vec<&'a str>,
    /// The bytes that are not the sentence's, in their order.
    markup: Vec<Range<usize>>,
}

#[derive(Debug)]
pub(crate) struct Mark<'a> {
    pub(crate) value: Range<usize>,
    pub(crate) label: String,
    /// The label of the bracket around it.
    pub(crate) intent: &'a str,
}

/// A bracket that has not been closed yet.
struct Open<'a> {
    at: usize,
    /// Its label, and where its words start.
    head: Option<(&'a str, usize)>,
    has_marks: bool,
}

impl<'a> Marked<'a> {
    /// `None` if a labelled bracket is not closed.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (mut marks, mut outer, mut markup) = (Vec::new(), Vec::new(), Vec::new());
        let (mut open, mut read) = (Vec::<Open<'_>>::new(), 0);
        while let Some(at) = text[read..].find(['[', ']']).map(|length| read + length) {
            read = at + 1;
            if text[at..].starts_with('[') {
                let head = head(&text[read..]).map(|(label, length)| (label, read + length));
                open.push(Open { at, head, has_marks: false });
                continue;
            }
            let Some(bracket) = open.pop() else { continue };
            let (label, start) = match (tail(&text[read..]), bracket.head) {
                (Some((label, length)), head) if head.is_none() || open.is_empty() => {
                    read += length;
                    (label, bracket.at + 1)
                }
                (_, Some((label, start))) => (label.to_owned(), start.min(at)),
                (_, None) => continue,
            };
            markup.extend([bracket.at..start, at..read]);
            let words = text[start..at].trim_start();
            let value = at - words.len()..at - words.len() + words.trim_end().len();
            let intent = open.last().and_then(|it| it.head).map_or("", |it| it.0);
            // TOP's brackets are of intents too, whose words are no value.
            let is_intent = label.get(..3).is_some_and(|it| it.eq_ignore_ascii_case("in:"));
            if !bracket.has_marks && !is_intent && !value.is_empty() {
                marks.push(Mark { value, label, intent });
            } else {
                outer.extend(bracket.head.map(|it| it.0));
            }
            open.iter_mut().rev().take_while(|it| !it.has_marks).for_each(|it| it.has_marks = true);
        }
        markup.sort_unstable_by_key(|bytes| bytes.start);
        open.iter().all(|it| it.head.is_none()).then_some(Self { text, marks, outer, markup })
    }

    /// The label of every bracket, with no synonyms.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        let inner = self.marks.iter().flat_map(|it| it.label.split(" + "));
        inner.filter_map(|it| it.split(SYNONYM).next()).chain(self.outer.iter().copied())
    }

    /// The sentence's letters, each with its byte.
    pub(crate) fn letters(&self) -> impl Iterator<Item = (usize, char)> {
        let mut markup = self.markup.iter().peekable();
        self.text.char_indices().filter(move |&(at, _)| {
            while markup.next_if(|it| it.end <= at).is_some() {}
            markup.peek().is_none_or(|it| at < it.start)
        })
    }

    /// The sentence without its marks.
    pub(crate) fn sentence(&self) -> String {
        let letters = String::from_iter(self.letters().map(|it| it.1));
        Vec::from_iter(letters.split_whitespace()).join(" ")
    }

    /// Whether these bytes are all the sentence's.
    pub(crate) fn is_unbroken(&self, bytes: &Range<usize>) -> bool {
        let next = self.markup.partition_point(|it| it.end <= bytes.start);
        self.markup.get(next).is_none_or(|it| bytes.end <= it.start)
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || "_-./ ".contains(c))
}

/// The label that follows an opening bracket, and the bytes up to the words.
fn head(inside: &str) -> Option<(&str, usize)> {
    let inside = &inside[..inside.find(['[', ']']).unwrap_or(inside.len())];
    let (before, after) = inside.split_once(':').filter(|it| is_name(it.0))?;
    if after.starts_with(' ') {
        return Some((before.trim_end(), before.len() + 2));
    }
    let (label, _) = inside.split_once(char::is_whitespace).filter(|_| !before.contains(' '))?;
    Some((label, label.len())).filter(|_| after.starts_with(char::is_alphabetic))
}

/// The label that follows a closing bracket, as Rasa writes it, and its bytes.
fn tail(after: &str) -> Option<(String, usize)> {
    // An attribute is a word or two.
    const LONGEST: usize = 1000;
    let end = |sign| after.bytes().take(LONGEST).position(|it| it == sign).map(|at| at + 1);
    let label = |entity: &str, synonym: Option<&str>| {
        synonym.map_or(entity.to_owned(), |synonym| format!("{entity}{SYNONYM}{synonym}"))
    };
    if after.starts_with('(') {
        let inside = &after[1..end(b')')? - 1];
        let (entity, synonym) =
            inside.split_once(':').map_or((inside, None), |it| (it.0, Some(it.1)));
        // A link of Markdown looks the same.
        let is_entity = is_name(entity) && !inside.contains('/');
        return is_entity.then(|| (label(entity, synonym), inside.len() + 2));
    }
    let length = end(if after.starts_with("[{") { b']' } else { b'}' })?;
    let json = Json::parse_nested(&after[..length])?;
    let objects =
        if let Value::List(items) = &json.value { items } else { std::slice::from_ref(&json) };
    let of_object = |object: &Json<'_>| {
        let member = |key| Some(object.get(key)?.leaf()?.0);
        Some(label(member("entity")?, member("value")))
    };
    Some((objects.iter().map(of_object).collect::<Option<Vec<_>>>()?.join(" + "), length))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (String, String) {
        let marked = Marked::parse(text).unwrap();
        let marks = marked.marks.iter();
        let marks =
            marks.map(|it| format!("{}/{}/{}", it.intent, it.label, &text[it.value.clone()]));
        (marked.sentence(), Vec::from_iter(marks).join(" "))
    }

    #[test]
    fn each_notation_gives_its_sentence_and_its_slots() {
        for (text, sentence, slots) in [
            ("wake me at [time : 9 : 30] [sic]", "wake me at 9 : 30 [sic]", "/time/9 : 30"),
            (
                "[IN:GO to [SL:TO [IN:HOME home ] ] [SL:AT 9 : 30 ] ]",
                "to home 9 : 30",
                "IN:GO/SL:AT/9 : 30",
            ),
            (
                "to [NYC](city:New York), [see](http://a.b)",
                "to NYC, [see](http://a.b)",
                "/city=New York/NYC",
            ),
            (r#"[LA]{"entity": "city", "role": "to"}!"#, "LA!", "/city/LA"),
            (r#"[LA][{"entity": "a"}, {"entity": "b", "value": "L"}]"#, "LA", "/a + b=L/LA"),
            ("在[地点 : 北京]吗", "在北京吗", "/地点/北京"),
        ] {
            assert_eq!(read(text), (sentence.to_owned(), slots.to_owned()));
        }
        assert!(Marked::parse("[IN:GO to [SL:TO home ]").is_none());
    }
}
