//! Annotated sentences: only the values of slots move, and every layout is written as it was read.

mod files;
mod offsets;
mod placement;
mod tags;

use std::ops::Range;

use serde_json::Value;

use crate::common::{Folder, Run};

const TOWNS: [&str; 4] = ["Ely", "St Ives", "Åre", "Newport on Tay"];
const FRAMES: [(&str, &str); 3] = [
    ("trains to [town:{}] [day:today]", "trains"),
    ("is [town:{}] far", "distance"),
    ("show a 🗺 of [town:{}] [day:today] please", "map"),
];

/// One of the test's own, from which each layout is written.
struct Sentence {
    id: usize,
    intent: &'static str,
    /// Runs of words, with the label of each that is a slot.
    parts: Vec<(String, Option<String>)>,
}

impl Sentence {
    /// From `is [town:Ely] far`.
    fn new(id: usize, intent: &'static str, marked: &str) -> Self {
        let part = |part: &str| match part.split_once(':') {
            Some((label, words)) => (words.to_owned(), Some(label.to_owned())),
            None => (part.to_owned(), None),
        };
        let parts = marked.split(['[', ']']).map(str::trim).filter(|it| !it.is_empty());
        Self { id, intent, parts: parts.map(part).collect() }
    }

    fn marked(&self, mark: impl Fn(&str, &str) -> String) -> String {
        let part = |(words, label): &(String, Option<String>)| {
            label.as_ref().map_or(words.clone(), |label| mark(label, words))
        };
        Vec::from_iter(self.parts.iter().map(part)).join(" ")
    }

    fn text(&self) -> String {
        self.marked(|_, words| words.to_owned())
    }

    fn tokens(&self) -> Vec<&str> {
        self.parts.iter().flat_map(|it| it.0.split(' ')).collect()
    }

    /// `scheme` has the prefixes of a lone token, a first one, an inner one and a last one.
    fn tags(&self, scheme: &str) -> Vec<String> {
        let tags = |(words, label): &(String, Option<String>)| {
            let count = words.split(' ').count();
            let prefix = |at| [[2, 3], [1, 0]][usize::from(at == 0)][usize::from(at + 1 == count)];
            let tag = |at| {
                label
                    .as_ref()
                    .map_or("O".to_owned(), |it| format!("{}-{it}", &scheme[prefix(at)..][..1]))
            };
            Vec::from_iter((0..count).map(tag))
        };
        self.parts.iter().flat_map(tags).collect()
    }

    /// Each slot's range, in a unit that `length` counts and of which a space has `gap`, its label and its words.
    fn spans(&self, length: impl Fn(&str) -> usize, gap: usize) -> Vec<(Range<usize>, &str, &str)> {
        let (mut spans, mut at) = (Vec::new(), 0);
        for (words, label) in &self.parts {
            spans.extend(label.as_deref().map(|label| (at..at + length(words), label, &**words)));
            at += length(words) + gap;
        }
        spans
    }

    fn letter_spans(&self) -> Vec<(Range<usize>, &str, &str)> {
        self.spans(|words| words.chars().count(), 1)
    }

    fn token_spans(&self) -> Vec<(Range<usize>, &str, &str)> {
        self.spans(|words| words.split(' ').count(), 0)
    }
}

/// The frames with every town but one each, and then those that are missing.
fn trips() -> [Vec<Sentence>; 2] {
    let (mut given, mut missing) = (Vec::new(), Vec::new());
    for (nth, (frame, intent)) in FRAMES.into_iter().enumerate() {
        for (at, town) in TOWNS.into_iter().enumerate() {
            let (rows, first) = if at == nth + 1 { (&mut missing, 9) } else { (&mut given, 0) };
            rows.push(Sentence::new(first + rows.len(), intent, &frame.replace("{}", town)));
        }
    }
    [given, missing]
}

/// The missing rows must be made byte for byte, at once and from a model, and be traced to their parents.
#[track_caller]
fn completes(name: &str, header: &str, row: impl Fn(&Sentence) -> String) -> Run {
    let [given, missing] =
        trips().map(|rows| header.to_owned() + &String::from_iter(rows.iter().map(&row)));
    let folder = Folder::with(&[(name, &given)]);
    let run =
        folder.run(&format!("augment {name} --all -o new-{name} --provenance p.jsonl")).exits(0);
    assert_eq!(folder.read(&format!("new-{name}")), missing, "{}", run.err);
    folder.run(&format!("fit {name} -o model.json")).exits(0);
    assert_eq!(folder.run("generate model.json --all").exits(0).out, missing);
    for flags in ["", "--provenance p.jsonl"] {
        let verdicts = folder.run(&format!("verify new-{name} --against {name} --json {flags}"));
        assert_eq!(verdicts.images(), 3, "{verdicts:?}");
    }
    run
}

#[track_caller]
fn completes_json(row: impl Fn(&Sentence) -> Value) -> Run {
    completes("a.jsonl", "", |sentence| format!("{}\n", row(sentence)))
}

/// A file of marked sentences with their intents.
fn marked_file(rows: &[(&str, &str)]) -> String {
    let rows =
        rows.iter().map(|(text, intent)| format!("{}\t{intent}\n", text.replace(':', " : ")));
    "text\tintent\n".to_owned() + &String::from_iter(rows)
}
