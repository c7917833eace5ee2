//! The calls that a data loader makes, and what else the library offers to other languages.

use std::collections::BTreeSet;

use lexsym::{AugmentOptions, Augmenter, Composition, Dataset, Error, Examples, Finding};
use lexsym::{Judgement, Method, Procedure, ReadOptions, RunOptions, Trust};

use crate::common::Folder;

fn atlas() -> Examples {
    Dataset::read("examples/atlas.tsv", &ReadOptions::default()).unwrap().examples().clone()
}

fn fitted(examples: &Examples, method: Method, leave: f64) -> lexsym::Result<Augmenter> {
    let mut options = AugmentOptions::default();
    (options.method, options.leave) = (method, leave);
    Augmenter::fit(examples, options)
}

/// Refutes the rows whose source holds a word.
struct Without(&'static str);

impl Composition for Without {
    fn judge(&self, examples: &Examples) -> lexsym::Result<Vec<Judgement>> {
        let judge = |source: &str| match source.contains(self.0) {
            true => Judgement::Invalid(Finding::new("forbidden")),
            false => Judgement::Valid,
        };
        Ok(examples.iter().filter_map(|row| row.texts().next()).map(judge).collect())
    }
}

#[test]
fn a_batch_is_the_single_calls_with_every_method() {
    let verbs = ["walk", "run", "jump", "look", "hop", "sit", "nod", "wave"];
    let commands = Examples::from_pairs([("", 1), (" twice", 2), (" thrice", 3)].iter().flat_map(
        |&(often, times)| {
            verbs.map(|it| (format!("{it}{often}"), vec![it.to_uppercase(); times].join(" ")))
        },
    ));
    let indices = Vec::from_iter(100..124);
    for name in ["swap", "local", "substitute", "archer", "grammar", "geca", "subs", "scfg"] {
        let examples = if name == "grammar" { commands.clone() } else { atlas() };
        let augmenter = fitted(&examples, name.parse().unwrap(), 0.3).unwrap();
        let singly = examples
            .iter()
            .zip(&indices)
            .map(|(row, &index)| augmenter.apply(&Vec::from_iter(row.texts()), index, 2).unwrap());
        let batch = augmenter.apply_each(&examples, &indices, 2, None).unwrap();
        assert_eq!(batch, Vec::from_iter(singly), "{name}");
        assert!(batch.iter().any(Option::is_some) && batch.contains(&None), "{name}");
    }
}

#[test]
fn a_share_of_the_examples_is_left() {
    let examples = atlas();
    let texts = Vec::from_iter(examples.get(0).unwrap().texts());
    let [never, sometimes] = [0.0, 0.25].map(|leave| {
        let augmenter = fitted(&examples, Method::Swap, leave).unwrap();
        Vec::from_iter((0..4000).map(|index| augmenter.apply(&texts, index, 0).unwrap()))
    });
    assert!(never.iter().all(Option::is_some));
    assert!((900..1100).contains(&sometimes.iter().filter(|made| made.is_none()).count()));
    for leave in [-0.1, 1.5, f64::NAN] {
        assert!(matches!(fitted(&examples, Method::Swap, leave), Err(Error::Usage(_))));
    }
}

#[test]
fn what_a_composition_refutes_is_drawn_again() {
    let (examples, indices) = (atlas(), Vec::from_iter(0..24));
    let augmenter = fitted(&examples, Method::Swap, 0.0).unwrap();
    let each = |judge| augmenter.apply_each(&examples, &indices, 0, judge).unwrap();
    let (free, checked) = (each(None), each(Some(&Without("nepal"))));
    let mut redrawn = 0;
    for (free, checked) in free.iter().flatten().zip(checked.iter().flatten()) {
        assert!(!checked.0[0].contains("nepal") && checked.1.trust() == Trust::Checked);
        redrawn += usize::from(free.0 != checked.0);
    }
    assert!(redrawn > 0);
    assert!(each(Some(&Without(""))).iter().all(Option::is_none));
    assert!(augmenter.apply_each(&examples, &[0], 0, None).is_err());
}

#[test]
fn a_grammar_does_not_check_its_own_samples() {
    let (scan, examples) =
        (Procedure::read("scan").unwrap(), Examples::from_pairs([("run", "I_RUN")]));
    let mut options = AugmentOptions::default();
    (options.method, options.procedure) = (Method::Grammar, Some(scan.clone()));
    let augmenter = Augmenter::fit(&examples, options).unwrap();
    let (mut run, mut labels) = (RunOptions::default(), Vec::new());
    run.composition = Some(&scan);
    let label = |_: lexsym::Example<'_>, origin: &lexsym::Origin| {
        labels.push(origin.trust());
        Ok(())
    };
    augmenter.run(&examples, run, label).unwrap();
    let each = augmenter.apply_each(&examples, &[0], 0, Some(&scan)).unwrap();
    labels.extend(each.iter().flatten().map(|(_, origin)| origin.trust()));
    assert_eq!(labels, [Trust::Sampled; 2]);
}

#[test]
fn a_grammar_is_another_once_a_file_that_it_includes_has_changed() {
    let spec = "include = 'words.toml'\ngrammar.rules.s = { source = '{v} now', target = '{v}' }";
    let folder = Folder::with(&[("g.toml", spec)]);
    let with_words = |words: &str| {
        folder.write("words.toml", &format!("types.v = [{words}]"));
        Procedure::read(folder.path("g.toml")).unwrap()
    };
    let examples = Examples::from_pairs([("run now", "run")]);
    let mut options = AugmentOptions::default();
    (options.method, options.procedure) = (Method::Grammar, Some(with_words("'run', 'hop'")));
    let augmenter = Augmenter::fit(&examples, options).unwrap();
    let trust = |words| {
        let each = augmenter.apply_each(&examples, &[0], 0, Some(&with_words(words))).unwrap();
        each.iter().flatten().next().unwrap().1.trust()
    };
    assert_eq!(
        ["'run', 'hop'", "'run', 'hop', 'dig'"].map(trust),
        [Trust::Sampled, Trust::Checked]
    );
}

#[test]
fn saved_examples_read_back_in_each_format() {
    let folder = Folder::with(&[]);
    let examples = Examples::from_pairs([("say \"hi\", twice", "HI HI"), ("走", "WALK")]);
    for name in ["a.tsv", "a.csv", "a.jsonl.gz", "a.json"] {
        examples.save(folder.path(name)).unwrap();
        let read = Dataset::read(folder.path(name), &ReadOptions::default()).unwrap();
        assert_eq!(read.examples(), &examples, "{name}");
    }
}

#[test]
fn a_row_gets_each_of_its_new_swaps_in_turn() {
    let examples = atlas();
    let texts = Vec::from_iter(examples.get(0).unwrap().texts());
    let is_old = |made: &&Vec<String>| examples.iter().any(|row| row.texts().eq(*made));
    for (leave, old_in_a_round) in [(0.0, 1), (0.5, 0)] {
        let augmenter = fitted(&examples, Method::Swap, leave).unwrap();
        for index in 0..20 {
            let made = (0..80).filter_map(|epoch| augmenter.apply(&texts, index, epoch).unwrap());
            let made = Vec::from_iter(made.map(|it| it.0));
            assert_eq!(made.len() as f64, 80.0 * (1.0 - leave));
            let new = BTreeSet::from_iter(made.iter().filter(|it| !is_old(it)));
            assert!(new.len() > 2);
            for round in made.chunks_exact(new.len() + old_in_a_round) {
                assert_eq!(BTreeSet::from_iter(round.iter().filter(|it| !is_old(it))), new);
            }
        }
    }
}
