//! Probes of a perfect model of SCAN, and of models that misread one word in one context.

use std::collections::HashMap;

use lexsym::{Dataset, Examples, Lexicon, Model, Probe, ProbeOptions, ReadOptions};

use super::{Bench, Test};

pub(super) const TESTS: &[Test] = &[
    ("probe::a_perfect_model_breaks_no_pair", perfect),
    ("probe::a_misread_word_is_listed_first", misread),
];

/// It looks each command up in the whole language, after one phrase has become another.
struct Lookup<'a>(&'a HashMap<String, String>, [&'a str; 2]);

impl Model for Lookup<'_> {
    fn answer(&self, sources: &[String]) -> lexsym::Result<Vec<String>> {
        let Self(language, [phrase, misread]) = self;
        Ok(sources.iter().map(|it| language[&it.replace(phrase, misread)].clone()).collect())
    }
}

/// Calls `check` with a way to probe a misreading: with gold targets, and with none in two ways.
fn in_each_setting(bench: &Bench, count: usize, check: impl Fn(&dyn Fn([&str; 2]) -> Probe)) {
    let read = |part| {
        let path = bench.data.join(format!("scan/length-{part}.txt"));
        Dataset::read(path, &ReadOptions::default()).unwrap().examples().clone()
    };
    let (train, test, mut sources) = (read("train"), read("test"), Examples::new(["source"]));
    let mut language = HashMap::new();
    for row in train.iter().chain(test.iter()) {
        let texts = Vec::from_iter(row.texts().map(str::to_owned));
        language.insert(texts[0].clone(), texts[1].clone());
    }
    let some = Examples::from_pairs(train.iter().step_by(11).map(|row| {
        let source = row.texts().next().unwrap();
        (source, &language[source])
    }));
    test.iter().step_by(5).for_each(|row| sources.push(&[row.texts().next().unwrap()]).unwrap());
    let lexicon = Lexicon::read("scan").unwrap();
    for (data, against, lexicon) in
        [(&some, None, None), (&sources, Some(&some), None), (&sources, None, Some(&lexicon))]
    {
        let mut options = ProbeOptions::default();
        (options.count, options.against, options.lexicon) = (count, against, lexicon);
        check(&|fault| Probe::new(data, &Lookup(&language, fault), options).unwrap());
    }
}

fn perfect(bench: &Bench) {
    in_each_setting(bench, 2000, |probe| assert_eq!(probe(["", ""]).counts(), [2000, 0, 0]));
}

fn misread(bench: &Bench) {
    in_each_setting(bench, 500, |probe| {
        for (word, fault) in [
            ("jump", ["jump twice", "walk twice"]),
            ("look", ["after look", "after run"]),
            ("right", ["around right", "around left"]),
            ("left", ["walk left", "walk right"]),
            ("walk", ["walk left", "run left"]),
            ("twice", ["left twice", "left thrice"]),
            ("around", ["around right", "opposite right"]),
            ("and", ["and run", "after run"]),
        ] {
            let probe = probe(fault);
            let (first, explained) = probe.words().next().unwrap();
            println!("{fault:?}: {first} explains {explained} of {:?}", probe.counts());
            assert_eq!((first, explained), (word, probe.counts()[1]), "{}", probe.to_text(3));
        }
    });
}
