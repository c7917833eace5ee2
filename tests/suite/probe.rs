//! Probing a model: its verdicts for each kind of answer, its blame, and the command.

use std::cell::RefCell;
use std::collections::HashSet;

use lexsym::{Examples, Lexicon, Model, Probe, ProbeOptions};

use crate::common::{COLOURS, Folder, Run};

struct Function<'a>(&'a dyn Fn(&str) -> String);

impl Model for Function<'_> {
    fn answer(&self, sources: &[String]) -> lexsym::Result<Vec<String>> {
        Ok(sources.iter().map(|source| self.0(source)).collect())
    }
}

const TOWNS: [&str; 5] = ["graz", "new york", "oslo", "rio de janeiro", "lima"];

/// Questions about towns, with the targets that `right` gives.
fn towns(right: fn(&str) -> String) -> Examples {
    let forms = ["fly to", "rain in", "hotels near", "trains from"];
    let rows = (0..20).filter(|nth| nth % 6 > 0);
    let sources = rows.map(|nth| format!("{} {} today", forms[nth % 4], TOWNS[nth % 5]));
    Examples::from_pairs(sources.map(|source| (source.clone(), right(&source))))
}

fn parts(source: &str) -> [&str; 3] {
    let parts = Vec::from_iter(source.trim_end_matches(" today").splitn(3, ' '));
    parts.try_into().unwrap()
}

fn call(source: &str) -> String {
    let [verb, _, town] = parts(source);
    format!(r#"{{"name": "{verb}", "arguments": {{"town": "{town}", "days": 1}}}}"#)
}

fn query(source: &str) -> String {
    let [verb, _, town] = parts(source);
    format!("SELECT {verb} FROM trips WHERE town = '{town}'")
}

fn tags(source: &str) -> String {
    format!("O O B-town {}O", "I-town ".repeat(source.split(' ').count() - 4))
}

fn marks(source: &str) -> String {
    let [verb, preposition, town] = parts(source);
    format!("{verb} {preposition} [town : {town}] today")
}

fn sources_of(data: &Examples) -> Examples {
    let mut sources = Examples::new(["source"]);
    data.iter().for_each(|row| sources.push(&[row.texts().next().unwrap()]).unwrap());
    sources
}

/// With gold targets, and then without.
fn probes(data: &Examples, model: &dyn Fn(&str) -> String) -> [Probe; 2] {
    let mut options = ProbeOptions::default();
    options.against = Some(data);
    [data, &sources_of(data)].map(|data| Probe::new(data, &Function(model), options).unwrap())
}

#[test]
fn each_kind_of_answer_follows_its_source() {
    for right in [call, query, tags, marks] {
        let data = towns(right);
        for probe in probes(&data, &right) {
            assert!(matches!(probe.counts(), [(20..), 0, 0]), "{}", probe.to_text(3));
        }
        for probe in probes(&data, &|it| right(&it.replace("near oslo", "near new york"))) {
            let blamed = [("oslo", probe.counts()[1])];
            assert_eq!(Vec::from_iter(probe.words()), blamed, "{}", probe.to_text(3));
        }
        for constant in [right("fly to oslo today"), "sorry".to_owned(), String::new()] {
            let [labelled, unlabelled] = probes(&data, &|_| constant.clone());
            assert_eq!(labelled.holds(), Some(false), "{constant}");
            assert!(labelled.to_text(0).contains("one answer to every source"));
            assert_ne!(unlabelled.holds(), Some(true), "{constant}");
        }
    }
}

#[test]
fn a_model_may_be_wrong_on_both_sides_alike() {
    let wrong = |source: &str| {
        let [verb, _, town] = parts(source);
        format!(r#"{{"arguments":{{"days":2,"town":"{town}"}},"name":"{verb}"}}"#)
    };
    let more_tags = |source: &str| tags(source).replacen('O', "B-verb", 1);
    for probe in [probes(&towns(call), &wrong), probes(&towns(tags), &more_tags)].concat() {
        assert!(matches!(probe.counts(), [(20..), 0, 0]), "{}", probe.to_text(3));
    }
}

#[test]
fn answers_without_the_meaning_are_not_judged() {
    let no_slots = |source: &str| "O ".repeat(source.split(' ').count());
    let other_column = |source: &str| query(source).replace("town", "country");
    for [probe, _] in [
        probes(&towns(query), &|source| {
            format!("no {}", source.len() * source.as_bytes()[10] as usize)
        }),
        probes(&towns(query), &other_column),
        probes(&towns(tags), &no_slots),
    ] {
        assert!(matches!(probe.counts(), [0, _, (10..)]), "{}", probe.to_text(3));
    }
    assert_eq!(probes(&towns(query), &other_column)[0].holds(), None);
    assert_eq!(probes(&towns(tags), &no_slots)[0].holds(), None);
}

#[test]
fn a_swap_that_a_trusted_row_contradicts_is_not_drawn() {
    let odd = |source: &str| match source {
        "rain in lima today" => "SELECT rain FROM trips WHERE province = 'lima'".to_owned(),
        _ => query(source),
    };
    for probe in probes(&towns(odd), &odd) {
        assert!(matches!(probe.counts(), [(20..), 0, 0]), "{}", probe.to_text(3));
    }
}

#[test]
fn a_word_does_not_come_where_either_of_its_senses_could_be_meant() {
    const CITIES: [&str; 3] = ["reno", "waco", "washington"];
    let right = |source: &str| {
        let (question, name) = source.rsplit_once(' ').unwrap();
        let is_city = question != "size of" && CITIES.contains(&name);
        let column = if is_city { "city" } else { "state" };
        format!("SELECT {} FROM places WHERE {column} = '{name}'", question.replace(' ', "_"))
    };
    let sources = "size of utah,size of ohio,size of washington,mayor of reno,mayor of waco,\
        mayor of washington,where is utah,where is reno";
    let data = Examples::from_pairs(sources.split(',').map(|it| (it, right(it))));
    for probe in probes(&data, &right) {
        assert_eq!(probe.counts(), [8, 0, 0], "{}", probe.to_text(3));
    }
}

#[test]
fn a_word_that_never_moves_is_blamed_for_the_answers_that_it_ruins() {
    let model = |source: &str| if source.starts_with("rain") { "?".into() } else { query(source) };
    let [probe, _] = probes(&towns(query), &model);
    assert_eq!(Vec::from_iter(probe.words()), [("rain", 10)], "{}", probe.to_text(3));
}

#[test]
fn a_class_stays_the_same() {
    let lexicon = Lexicon::parse("types.name = ['Ann', 'Bo', 'Cy']", "names.toml").unwrap();
    let data = Examples::from_pairs([("Ann is kind", "good"), ("I fear Bo", "bad")]);
    let mut options = ProbeOptions::default();
    options.lexicon = Some(&lexicon);
    let fair = |source: &str| if source.contains("kind") { "good" } else { "bad" }.to_owned();
    let biased = |source: &str| fair(if source.contains("Cy") { "" } else { source });
    let probe = |data, model| Probe::new(data, &Function(model), options).unwrap();
    let sources = sources_of(&data);
    assert_eq!([&data, &sources].map(|it| probe(it, &fair).counts()), [[4, 0, 0]; 2]);
    assert_eq!(Vec::from_iter(probe(&data, &biased).words()), [("Cy", 1)]);
    assert_eq!(probe(&sources, &biased).counts(), [3, 1, 0]);
}

#[test]
fn each_source_is_asked_once_and_in_batches() {
    struct Recorder(RefCell<Vec<Vec<String>>>);
    impl Model for Recorder {
        fn answer(&self, sources: &[String]) -> lexsym::Result<Vec<String>> {
            self.0.borrow_mut().push(sources.to_vec());
            Function(&query).answer(sources)
        }
    }
    let (data, mut options) = (towns(query), ProbeOptions::default());
    (options.batch, options.against) = (8, Some(&data));
    let model = Recorder(RefCell::default());
    Probe::new(&sources_of(&data), &model, options).unwrap();
    let batches = model.0.into_inner();
    assert_eq!(Vec::from_iter(batches.iter().map(Vec::len)), [8, 8, 4]);
    assert_eq!(HashSet::<&String>::from_iter(batches.iter().flatten()).len(), 20);
}

/// Runs the command with a program that prints this expression of Python for each request `r`.
fn run(folder: &Folder, reply: &str, line: &str) -> Run {
    let script = format!(
        "import json, sys, time\nfor r in map(json.loads, sys.stdin):\n  print({reply}, flush=True)"
    );
    folder.write("model.py", &script);
    let model = ["probe", "--model-program", "python3 model.py"];
    folder.run_with(&Vec::from_iter(model.into_iter().chain(line.split(' '))))
}

fn colours() -> Folder {
    Folder::with(&[("l.toml", COLOURS), ("text.txt", "red <b>&\nred hat\nthe red cap\n")])
}

/// It reads `blue` as red before `<`, and adds a code that would drive a terminal.
const SHOUTS: &str = r"json.dumps({'id': r['id'], 'targets': [it.replace('blue <', 'red <').upper() + '\x1b' for it in r['sources']]})";

#[test]
fn the_command_reports_in_each_format() {
    let folder = colours();
    let line = "text.txt --lexicon l.toml --html a.html --junit a.xml";
    let text = run(&folder, SHOUTS, line).exits(1).says("3 pairs: 1 broken (33.3%)").out;
    assert!(!text.contains(['\x1b']) && !text.contains("learned"), "{text}");
    for file in ["a.html", "a.xml"].map(|name| folder.read(name)) {
        assert!(file.contains("BLUE &lt;B&gt;&amp;") && !file.contains(['\x1b']), "{file}");
        assert!(!file.to_lowercase().contains("<b>"), "{file}");
    }
    assert!(folder.read("a.xml").contains(r#"tests="2" failures="2""#));
    let json = run(&folder, SHOUTS, &format!("{line} --json --max-broken 34%")).exits(0).json();
    assert_eq!(json["words"], serde_json::json!([{"word": "blue", "pairs": 3, "broken": 1}]));
    assert!(folder.read("a.xml").contains(r#"tests="1" failures="0""#));
}

#[test]
fn the_command_refuses_what_it_cannot_probe() {
    let folder = colours();
    folder.write("other.txt", "green hat\n");
    run(&folder, SHOUTS, "text.txt").exits(2).says("no targets").says("--against");
    run(&folder, SHOUTS, "other.txt --lexicon l.toml").exits(3).says("no source has a word");
    for (input, flag) in [("model.py", "--html"), ("l.toml", "--junit"), ("text.txt", "--html")] {
        run(&folder, SHOUTS, &format!("text.txt --lexicon l.toml {flag} {input}")).exits(2);
        assert!(!folder.read(input).contains("lexsym"));
    }
}

#[test]
fn a_failing_program_ends_the_run_and_leaves_no_file() {
    let folder = colours();
    for (reply, message) in [
        ("sys.exit(5)", "ended without an answer"),
        ("time.sleep(60)", "gave no answer within 1 s"),
        ("'Loading'", "which is not a reply"),
        ("json.dumps({'id': 9, 'targets': []})", "answered request 9"),
        ("json.dumps({'id': 0, 'targets': ['a']})", "gave 1 target for 3 sources"),
        ("json.dumps({'id': 0, 'targets': [1, 2, 3]})", "which is not a reply"),
    ] {
        let timeout = if reply.contains("sleep") { 1 } else { 60 };
        let line = format!("text.txt --lexicon l.toml --html a.html --timeout {timeout}");
        run(&folder, reply, &line).exits(2).says(message);
        assert_eq!(folder.names(), ["l.toml", "model.py", "text.txt"]);
    }
}
