//! `--method archer`, and the models that `fit` writes.

use std::collections::BTreeSet;

use lexsym::{AugmentOptions, Augmenter, BiSymbol, Examples, Method, Reorderer, TreeSearch, Trust};

use crate::common::{Folder, Run};

const ATLAS: &str = include_str!("../../examples/atlas.tsv");
const PROGRAM: &str =
    concat!("python3 '", env!("CARGO_MANIFEST_DIR"), "/examples/sequence_programs.py'");

const SEQUENCES: &str = "archer --sequences mixture";

fn atlas() -> Folder {
    Folder::with(&[("d.tsv", ATLAS)])
}

/// What a sentence of the atlas means.
fn meaning(sentence: &str) -> Option<String> {
    let phrases = [
        ("name ", "list("),
        ("count ", "count("),
        ("the longest river in ", "longest(river(in("),
        ("the rivers in ", "river(in("),
        ("the cities in ", "city(in("),
        ("the countries beside ", "nation(beside("),
        ("the capital of ", "capital("),
    ];
    match phrases.iter().find_map(|(words, open)| Some((sentence.strip_prefix(words)?, open))) {
        Some((rest, open)) => {
            Some(format!("{open}{}{}", meaning(rest)?, ")".repeat(open.matches('(').count())))
        }
        None => ATLAS.contains(&format!("({sentence})")).then(|| format!("country({sentence})")),
    }
}

pub(crate) fn pairs(run: Run) -> Vec<(String, String)> {
    let pair = |row: &String| row.split_once('\t').map(|(a, b)| (a.to_owned(), b.to_owned()));
    run.rows().iter().map(|row| pair(row).unwrap()).collect()
}

#[track_caller]
pub(crate) fn assert_right(pairs: &[(String, String)]) {
    pairs.iter().for_each(|(source, target)| {
        assert_eq!(meaning(source).as_ref(), Some(target), "{source}")
    });
}

#[test]
fn samples_are_new_right_and_longer_than_any_training_row() {
    for (flags, note) in
        [("", "3 of those rightly (100%)"), ("--sequences mixture", "nothing measures")]
    {
        let run = atlas().run(&format!("augment d.tsv --method archer --count 100 {flags}"));
        let made = pairs(run.says("trust: sampled").says(note));
        assert_eq!(BTreeSet::from_iter(&made).len(), 100);
        assert!(made.iter().all(|(source, _)| !ATLAS.contains(&format!("{source}\t"))));
        assert_right(&made);
        assert!(made.iter().any(|(source, _)| source.matches("beside").count() > 2));
    }
}

/// Questions in which `lands touch X` is a clause, and `the lands that touch X` a noun phrase.
fn clauses() -> String {
    let mut rows = String::new();
    for name in ["peru", "laos", "chad", "mali"] {
        let around = (format!("the lands that touch {name}"), format!("land(by(id({name})))"));
        for (words, place) in [(name.to_owned(), format!("id({name})")), around] {
            rows += &format!("size of {words}\tsize({place})\n");
            for (noun, verb, relation) in [("land", "touch", "by"), ("road", "cross", "over")] {
                let all = format!("{noun}({relation}({place}))");
                rows += &format!("which {noun}s {verb} {words}\tlist({all})\n");
                rows += &format!("how many {noun}s {verb} {words}\tcount({all})\n");
                rows += &format!("show the {noun}s that {verb} {words}\tlist({all})\n");
                rows += &format!("show the {noun}s\tlist({noun}(all))\n");
            }
        }
    }
    rows
}

#[test]
fn a_clause_and_a_noun_phrase_of_one_meaning_keep_their_places() {
    let made = pairs(
        Folder::with(&[("d.tsv", &clauses())]).run("augment d.tsv --method archer --count 60"),
    );
    assert_eq!(made.len(), 60);
    for (source, target) in &made {
        let clauses = usize::from(!source.starts_with('s'));
        let nouns = target.matches("land(").count() + target.matches("road(").count();
        assert_eq!(source.matches("that").count() + clauses, nouns, "{source}");
        assert!(!target.contains("(by(road") && !target.contains("(over(road"), "{target}");
    }
}

#[test]
fn it_declines_where_held_out_rows_get_wrong_targets() {
    // The same words mean something else in a nested row, which no rule can know.
    let twisted = ATLAS.replace("list(capital(nation(beside", "list(capital(nation(near");
    let folder = Folder::with(&[("d.tsv", &twisted)]);
    for job in ["augment d.tsv --method archer", "fit d.tsv --method archer -o m.json"] {
        folder.run(job).exits(3).says("2 of those rightly (66%)").says("--method auto");
    }
    assert_eq!(folder.run("augment d.tsv --method archer --count 5 --top-k 50").rows().len(), 5);
}

#[test]
fn every_model_and_way_of_lengthening_keeps_to_the_lengths() {
    for model in ["automaton", "ngram", "mixture"] {
        for way in ["steer", "reject", "suppress"] {
            let flags =
                format!("--sequences {model} --lengthen {way} --min-length 8 --max-length 9");
            let made =
                pairs(atlas().run(&format!("augment d.tsv --method archer --count 20 {flags}")));
            let words = |source: &str| source.replace("new zealand", "nz").split(' ').count();
            assert!(
                made.len() == 20 && made.iter().all(|(it, _)| (8..=9).contains(&words(it))),
                "{made:?}"
            );
        }
    }
}

#[test]
fn the_summary_names_what_each_filter_removed() {
    let filters =
        "--drop-joint 0.2 --drop-sentence 0.4 --drop-meaning 0.6 --window 1 --lengthen reject";
    let run = atlas().run(&format!("augment d.tsv --method archer --count 20 {filters}")).exits(0);
    for filter in
        ["joint probability (", "sentence probability (", "meaning probability (", "too short ("]
    {
        assert!(run.err.contains(filter), "{}", run.err);
    }
}

#[test]
fn declared_types_hold_in_every_sample() {
    let spec = "[signatures]\nsorts = [\"land\", \"thing\", \"name\", \"top\"]\nnames = \"name\"\nroot = \"top\"\n\
        [signatures.operators]\ncountry = \"name -> land\"\n\"nation, beside\" = \"land -> land\"\n\
        \"in, capital\" = \"land -> thing\"\n\"river, city, longest\" = \"thing -> thing\"\nlist = \"thing -> top\"\n";
    let folder = Folder::with(&[("d.tsv", ATLAS), ("t.toml", spec)]);
    for flags in ["", "--sequences mixture"] {
        let run = folder
            .run(&format!("augment d.tsv --method archer --count 50 --composition t.toml {flags}"));
        assert!(
            !run.err.contains("refuted"),
            "the search should have kept to the types: {}",
            run.err
        );
        let made = pairs(run);
        assert!(
            made.len() == 50
                && made
                    .iter()
                    .all(|(_, it)| it.starts_with("list(") && !it.starts_with("list(nation"))
        );
    }
}

#[test]
fn a_model_gives_the_rows_that_augment_does_with_any_threads() {
    let folder = atlas();
    for method in ["archer", "swap", "geca", "subs", "scfg"] {
        let direct =
            folder.run(&format!("augment d.tsv --method {method} --count 40 --threads 1")).exits(0);
        folder.run(&format!("fit d.tsv --method {method} -o m.json")).exits(0);
        assert_eq!(folder.run("generate m.json --count 40 --threads 3").exits(0).out, direct.out);
        assert_ne!(folder.run("generate m.json --count 40 --seed 1").exits(0).out, direct.out);
    }
}

#[test]
fn rows_with_no_parent_keep_the_layout_and_only_columns_that_never_vary() {
    let rows =
        ATLAS.lines().zip(0..).map(|(row, id)| format!("{id},{},en\n", row.replace('\t', ",")));
    let folder =
        Folder::with(&[("d.csv", &format!("id,NL,MR,language\n{}", String::from_iter(rows)))]);
    let run = folder.run("augment d.csv --method archer --count 1 --provenance p.jsonl").exits(0);
    assert!(
        run.out.starts_with("id,NL,MR,language\n24,") && run.out.ends_with("),en\n"),
        "{}",
        run.out
    );
    assert!(folder.read("p.jsonl").contains(
        r#""parent":null,"parent_line":null,"method":"archer","map":null,"trust":"sampled""#
    ));
    folder.run("fit d.csv --method archer -o m.json").exits(0);
    assert!(folder.run("generate m.json --count 1").out.starts_with("id,NL,MR,language\n24,"));
    folder.run("generate m.json --count 1 -o o.jsonl").exits(0);
    assert!(folder.read("o.jsonl").starts_with("{\"id\": \"24\", \"NL\": "));
}

#[test]
fn programs_can_be_the_model_and_the_reorderer() {
    let flags = ["--sequences-program", PROGRAM, "--reorderer-program", PROGRAM];
    let made = pairs(
        atlas().run_with(&[&["augment", "d.tsv", "--method", "archer"], &flags[..]].concat()),
    );
    assert_eq!(made.len(), ATLAS.lines().count());
    assert_right(&made);
}

#[test]
fn a_reorderer_that_changes_the_symbols_is_filtered_by_its_deviation() {
    let fixed = "import json, sys\nfor line in sys.stdin:\n    ask = json.loads(line)\n    \
        targets = ['list(capital(country(peru)))'] * len(ask['rows'])\n    \
        print(json.dumps({'id': ask['id'], 'targets': targets}), flush=True)\n";
    let folder = Folder::with(&[("d.tsv", ATLAS), ("fixed.py", fixed)]);
    let run = |most| {
        let flags = ["--reorderer-program", "python3 fixed.py", "--max-deviation", most];
        folder.run_with(
            &[
                &["augment", "d.tsv", "--method", "archer", "--count", "3", "--min-length", "8"],
                &flags[..],
            ]
            .concat(),
        )
    };
    run("0").exits(3).says("deviation (");
    assert_eq!(run("9").rows().len(), 3);
}

#[test]
fn what_cannot_work_is_said() {
    let long = format!("{}\tf(a)\n", "word ".repeat(3000));
    let bad_link =
        "source,target,alignment\npaint it red,paint RED,0-0 2-1\nlift  blue,lift BLUE,0-0 5-1\n";
    let folder = Folder::with(&[
        ("d.tsv", ATLAS),
        ("long.tsv", &long),
        ("s.txt", "a b\n"),
        ("one.tsv", "a\tb\n"),
        ("l.csv", bad_link),
    ]);
    folder.run("augment l.csv --method archer").exits(2).says("l.csv: line 3");
    folder.run("augment s.txt --method archer").exits(2).says("one source and one target");
    folder.run("augment long.tsv --method archer").exits(3).says("over 200 words");
    folder.run("augment one.tsv --method archer").exits(3).says("parse 0 of 1");
    folder.run("augment d.tsv --method archer --all").exits(2).says("--count");
    folder.run("augment d.tsv --method archer --drop-joint 1").exits(2).says("below 1");
    folder.run("augment d.tsv --top-k 5").exits(2).says("--method archer");
    folder.run("augment d.tsv --method archer --keep peru").exits(2).says("no effect");
}

fn bisymbols(text: &str) -> Vec<BiSymbol> {
    let split = |pair: &str| pair.split_once('/').map(|(a, b)| (a.to_owned(), b.to_owned()));
    text.split(' ').map(|pair| split(pair).unwrap()).collect()
}

fn reordered(rows: &[(&str, &str)], new: &str) -> String {
    let rows =
        Vec::from_iter(rows.iter().map(|(row, target)| (bisymbols(row), target.to_string())));
    let mut search = TreeSearch::default();
    search.fit(&rows).unwrap();
    search.reorder(&[bisymbols(new)]).unwrap().remove(0).unwrap()
}

#[test]
fn the_search_restores_trees_in_their_notation_and_permutes_other_targets() {
    let rows = [
        "al/a 's/ son/son",
        "bo/b 's/ boss/boss",
        "al/a 's/ boss/boss 's/ son/son",
        "al/a and/both bo/b",
    ];
    let new = "bo/b 's/ son/son 's/ boss/boss";
    let trees = |targets: [&'static str; 4]| Vec::from_iter(rows.into_iter().zip(targets));
    assert_eq!(
        reordered(&trees(["son ( a )", "boss ( b )", "son ( boss ( a ) )", "both ( a , b )"]), new),
        "boss ( son ( b ) )"
    );
    assert_eq!(
        reordered(&trees(["(son a)", "(boss b)", "(son (boss a))", "(both a b)"]), new),
        "(boss (son b))"
    );
    let flat = [("red/R car/C", "C R"), ("big/B bus/U", "U B"), ("big/B red/R bus/U", "U R B")];
    assert_eq!(reordered(&flat, "big/B red/R car/C"), "C R B");
}

#[test]
fn one_sample_depends_on_its_index_and_survives_saving() {
    let examples = Examples::from_pairs(ATLAS.lines().map(|row| row.split_once('\t').unwrap()));
    let mut options = AugmentOptions::default();
    options.method = Method::Archer;
    let fitted = Augmenter::fit(&examples, options).unwrap();
    let reopened = Augmenter::parse(&fitted.to_json(), "model", AugmentOptions::default()).unwrap();
    let draws = |augmenter: &Augmenter| {
        Vec::from_iter((0..20).map(|at| augmenter.apply(&["a", "b"], at, 0).unwrap().unwrap()))
    };
    assert_eq!(draws(&fitted), draws(&reopened));
    assert!(BTreeSet::from_iter(draws(&fitted).into_iter().map(|it| it.0)).len() > 10);
    assert_eq!(draws(&fitted)[0].1.trust(), Trust::Sampled);
}

/// `push the red ball near the box`, with its tree spelled by `call`.
fn blocks(call: impl Fn(&str, &[String]) -> String) -> Vec<(String, String)> {
    let mut things = Vec::new();
    for shape in ["ball", "box", "cone"] {
        things.push((format!("the {shape}"), shape.to_owned()));
        for colour in ["red", "blue", "green", "pink"] {
            things.push((format!("the {colour} {shape}"), call(colour, &[shape.to_owned()])));
        }
    }
    let near = |a: &(String, String), b: &(String, String)| {
        (format!("{} near {}", a.0, b.0), call("near", &[a.1.clone(), b.1.clone()]))
    };
    let pairs = Vec::from_iter(things.iter().flat_map(|a| things.iter().map(|b| near(a, b))));
    let row = |verb, it: &(String, String)| {
        (format!("{verb} {}", it.0), call(verb, std::slice::from_ref(&it.1)))
    };
    things.iter().chain(&pairs).flat_map(|it| ["push", "lift"].map(|verb| row(verb, it))).collect()
}

#[test]
fn operators_with_words_and_keyword_arguments_keep_their_scope() {
    let plain = blocks(|name, all| format!("{name}({})", all.join(", ")));
    let keyed = blocks(|name, all| {
        let keyed = ["obj", "ref"].iter().zip(all).map(|(key, value)| format!("{key}={value}"));
        format!("{name}({})", Vec::from_iter(keyed).join(", "))
    });
    for (method, language) in
        [("subs", &plain), ("archer", &plain), (SEQUENCES, &plain), (SEQUENCES, &keyed)]
    {
        let some = language.iter().enumerate().filter(|(at, _)| *at < 30 || at % 7 < 2);
        let rows =
            String::from_iter(some.map(|(_, (source, target))| format!("{source}\t{target}\n")));
        let made = pairs(
            Folder::with(&[("d.tsv", &rows)])
                .run(&format!("augment d.tsv --method {method} --count 100")),
        );
        let right = made.iter().filter(|pair| language.contains(pair)).count();
        assert!(right >= 90, "{method}: {right} of {made:?}");
    }
}

#[test]
fn unsuitable_targets_and_links_are_refused_with_advice() {
    let copies = "walk\tW\nwalk thrice\tW W W W W W\nrun thrice\tR R R R R R\n";
    let object = "{\"input\": \"push it\", \"output\": {\"op\": \"push\", \"what\": \"it\"}}\n";
    let failing = "import json, sys\nfor line in sys.stdin:\n    ask = json.loads(line)\n    \
        print(json.dumps({'id': ask['id'], 'error': 'no memory' if 'prefixes' in ask else None}), flush=True)\n";
    let folder = Folder::with(&[
        ("d.tsv", ATLAS),
        ("c.tsv", copies),
        ("o.jsonl", object),
        ("f.py", failing),
    ]);
    for method in ["archer", SEQUENCES] {
        folder
            .run(&format!("augment c.tsv --method {method}"))
            .exits(3)
            .says(if method == "archer" { "--method auto" } else { "--method grammar" });
    }
    folder.run(&format!("augment o.jsonl --method {SEQUENCES}")).exits(3).says("no new examples");
    folder.run("align d.tsv -o words.links").exits(0);
    folder.run("augment d.tsv --method archer --links words.links").exits(2).says("align --tokens");
    folder.run("align d.tsv --tokens -o symbols.links").exits(0);
    assert_right(&pairs(folder.run("augment d.tsv --method archer --links symbols.links")));
    folder.run("fit d.tsv -o m.json").exits(0);
    folder.run("verify d.tsv --composition m.json").exits(2).says("this is a model");
    let flags = ["--sequences-program", "python3 f.py", "--threads", "4"];
    folder
        .run_with(&[&["augment", "d.tsv", "--method", "archer"], &flags[..]].concat())
        .exits(2)
        .says("no memory");
}

#[test]
fn no_sample_gives_a_training_source_another_target() {
    let train = "tea\tTEA\nmilk\tMILK\njam\tJAM\ntea twice\tTEA TEA\nmilk twice\tMILK MILK\n\
        tea after milk\tMILK TEA\njam after tea\tTEA JAM\nmilk after jam twice\tJAM JAM MILK\n\
        tea twice after jam\tJAM TEA TEA\n";
    let folder = Folder::with(&[("d.tsv", train)]);
    let run = folder.run("augment d.tsv --method archer --count 30 --any-word-order");
    let source = |row: &str| row.split('\t').next().unwrap().to_owned();
    let known = Vec::from_iter(train.lines().map(source));
    let rows = run.says("contradiction (").rows();
    assert!(rows.iter().all(|row| !known.contains(&source(row))), "{rows:?}");
}
