//! A word moves only if all that depends on it moves too, and a type only if the data bears it out.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::{NONE, beside, lexicon, made, ordinary, run};
use crate::common::Folder;

const FRAMES: [&str; 4] = [
    "draw @ => draw($)",
    "buy some @ => buy($)",
    "is @ rare => rare($)",
    "define @ please => define($)",
];
const METALS: [&str; 4] = ["iron", "gold", "lead", "zinc"];

#[test]
fn a_fact_keeps_its_word() {
    let facts = [
        "symbol of iron => is(iron, Fe)",
        "symbol of gold => is(gold, Au)",
        "symbol of lead => is(lead, Pb)",
    ];
    assert_eq!(beside(&FRAMES, &METALS, &facts), NONE);
    // Two words may share a fact.
    let colours = [
        "hue of iron => is(iron, grey)",
        "hue of lead => is(lead, grey)",
        "hue of gold => is(gold, yellow)",
    ];
    assert_eq!(beside(&FRAMES, &METALS, &colours), NONE);
    // No other sentence is like these, and the fact is all that they share.
    let scattered = ["melt iron => heat(iron, 1538)", "now pour iron => cast(iron, 1538)"];
    assert_eq!(beside(&FRAMES, &METALS, &scattered), NONE);
}

#[test]
fn a_value_that_goes_with_another_keeps_it() {
    let rows = [
        "hotels in Porto => SELECT name FROM inn WHERE town = 'Porto' AND land = 'PT'",
        "count inns of Turku => SELECT count(*) FROM inn WHERE town = 'Turku'",
    ];
    assert_eq!(
        made(&rows, None),
        ["count inns of Porto => SELECT count(*) FROM inn WHERE town = 'Porto'"]
    );
}

#[test]
fn half_of_a_meaning_does_not_move() {
    let lexicon = lexicon(&[("oldest", "OLDEST"), ("newest", "NEWEST")]);
    let things = ["tree", "car", "bridge"];
    let mut rows = things.map(|it| format!("the oldest {it} => pick(OLDEST, {it})")).to_vec();
    rows.extend(
        ["the oldest of all => pick(OLDEST, old)", "any oldest one => pick(OLDEST, top(age))"]
            .map(String::from),
    );
    let expected =
        ["bridge", "car", "tree"].map(|it| format!("the newest {it} => pick(NEWEST, {it})"));
    assert_eq!(made(&rows, Some(&lexicon)), expected);
}

#[test]
fn a_number_that_a_result_depends_on_stays() {
    let sum = |thing: &str, price: u32, count: u32| {
        let total = price * count;
        format!(
            "One {thing} is {price} euros. And {count}? => {count} x {price} = {total}, so {total} euros"
        )
    };
    let rows = [("pen", 15, 6), ("cap", 40, 6), ("pen", 40, 7), ("cap", 15, 7), ("mug", 15, 6)]
        .map(|(a, b, c)| sum(a, b, c));
    assert_eq!(made(&rows, Some("types.number = ['15', '40', '6', '7']")), NONE);
    let things = made(&rows, Some("types.thing = ['pen', 'cap', 'mug']"));
    assert_eq!(things, [sum("cap", 15, 6)]);
    // Each thing is seen once, and so seems to mean its total.
    let rows = [("pen", 15), ("cap", 40), ("mug", 22)].map(|(thing, price)| {
        format!("A {thing} is {price}. And 3? => thrice {price} is {}", 3 * price)
    });
    assert_eq!(made(&rows, None), NONE);

    let rows = [(18, 5), (31, 5), (18, 9)].map(|(a, b)| {
        json!({"question": format!("{a} birds and {b} more"), "equation": format!("({a} + {b}) / 1"), "result": a + b}).to_string()
    });
    let folder =
        Folder::with(&[("d.jsonl", &rows.join("\n")), ("l.toml", "types.number = ['18', '31']")]);
    folder
        .run("augment d.jsonl --all --lexicon l.toml --target equation")
        .exits(3)
        .says("worked out");
}

#[test]
fn a_fraction_does_not_take_the_place_of_a_count() {
    let frames = [
        "take @ pills => take($)",
        "walk @ miles => walk($)",
        "gate @ now => gate($)",
        "add @ cups => add($)",
    ];
    assert_eq!(beside(&frames, &["3", "5", "8", "12"], &["walk 2.5 miles => walk(2.5)"]), NONE);
}

/// Applies the operators that open a source, last first, to the tokens after them.
fn interpret(source: &str) -> String {
    let (operators, mut items): (Vec<_>, Vec<_>) = source.split(' ').partition(|it| it.len() > 3);
    for operator in operators.iter().rev() {
        match *operator {
            "mirror" => items.reverse(),
            "shift" => items.rotate_right(1),
            "trade" => items.swap(0, 1),
            "order" => items.sort_unstable(),
            _ => {}
        }
    }
    items.join(" ")
}

fn list_task(operators: &[&str], tokens: usize, rows: usize) -> Vec<String> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(tokens as u64);
    let token = |nth: usize| {
        String::from_iter([nth / 100, nth / 10 % 10, nth % 10].map(|it| (b'a' + it as u8) as char))
    };
    let mut row = || {
        let mut words = Vec::from_iter(
            (0..random.random_range(1..3))
                .map(|_| operators.choose(&mut random).unwrap().to_string()),
        );
        words.extend((0..random.random_range(2..6)).map(|_| token(random.random_range(0..tokens))));
        let source = words.join(" ");
        format!("{source}\t{}\n", interpret(&source))
    };
    (0..rows).map(|_| row()).collect()
}

#[test]
fn a_run_that_happens_to_be_copied_is_no_name() {
    let all = ["mirror", "shift", "trade", "echo"];
    for (operators, tokens, rows) in
        [(&all[..], 40, 2000), (&all, 900, 500), (&["shift", "echo"], 60, 500)]
    {
        let folder = Folder::with(&[("d.tsv", &list_task(operators, tokens, rows).concat())]);
        let made = folder.run("augment d.tsv --count 2000").rows();
        assert_eq!(made.len(), 2000);
        for (source, target) in made.iter().map(|row| row.split_once('\t').unwrap()) {
            assert_eq!(interpret(source), target, "{source}");
        }
    }
}

#[test]
fn a_task_that_looks_at_the_tokens_gets_no_wrong_swaps_and_says_why() {
    let folder =
        Folder::with(&[("d.tsv", &list_task(&["order", "mirror", "echo"], 30, 600).concat())]);
    let made = folder.run("augment d.tsv --count 2000").says("unlike targets").rows();
    assert_eq!(made.len(), 2000);
    for (source, target) in made.iter().map(|row| row.split_once('\t').unwrap()) {
        assert_eq!(interpret(source), target, "{source}");
    }
    let rows = ["x is big => yes(x)", "y is big => no(y)"];
    run(&rows, Some("types.thing = ['x', 'y', 'z']")).exits(3).says("unlike targets");
}

#[test]
fn words_that_only_share_a_neighbour_in_free_text_are_no_type() {
    // The rest of each answer is its own, and says nothing that a question predicts.
    let fillers = ["well", "so", "then", "maybe", "surely", "indeed"];
    let row = |(nth, thing): (usize, &str)| {
        let (opening, end) =
            ([nth, nth + 2].map(|it| fillers[it % 6]).join(" "), " really".repeat(nth));
        format!(
            "{}why {thing}{}\t{opening} our {thing} was lost{end}\n",
            "oh ".repeat(nth),
            " eh".repeat(nth % 2)
        )
    };
    let data = String::from_iter(
        ["kite", "storm", "budget", "ferry", "song", "idea"].into_iter().enumerate().map(row),
    );
    let found = Folder::with(&[("d.tsv", &data)]).run("induce d.tsv --json").exits(3).json();
    let reason = json!({"word": "ferry", "reason": "unpredicted"});
    assert!(found["left_alone"].as_array().unwrap().contains(&reason), "{found}");
}

#[test]
fn induce_shows_the_evidence_for_each_type() {
    let facts =
        ["symbol of iron => is(iron, Fe)".to_owned(), "symbol of gold => is(gold, Au)".to_owned()];
    let data =
        [ordinary(&FRAMES, &METALS).0, facts.to_vec()].concat().join("\n").replace(" => ", "\t");
    let folder = Folder::with(&[("d.tsv", &data)]);
    let found = folder.run("induce d.tsv --json").json();
    let at = found["types"]
        .as_array()
        .unwrap()
        .iter()
        .position(|it| it.to_string().contains("zinc"))
        .unwrap();
    assert_eq!(found["evidence"][at], json!({"uses": 14, "predicted": 12, "contradicted": 2}));
    folder.run("induce d.tsv").says("14 uses: other rows predict 12, and contradict 2");
}

#[test]
fn a_passage_with_a_marked_answer_is_no_fact_about_the_question() {
    let row = |(who, place): (&str, &str)| {
        let context = format!("{who} hid the key in {place}.");
        let answers = json!({"text": [place], "answer_start": [context.find(place)]});
        json!({"question": format!("Where did {who} hide it?"), "context": context, "answers": answers}).to_string()
    };
    let rows = [("Ida", "a vase"), ("Joachim", "a boot"), ("Lou", "a sock")].map(row).join("\n");
    let folder = Folder::with(&[("d.jsonl", &rows), ("l.toml", "types.name = ['Ida', 'Mo']")]);
    let made = folder.run("augment d.jsonl --all --lexicon l.toml --target context").rows();
    assert_eq!(made, [row(("Mo", "a vase"))]);
}

#[test]
fn content_that_few_words_are_seen_with_may_be_a_fact() {
    let once = ["how dense is lead => lead : heavy", "melt zinc => heat(zinc, 420)"];
    let shared =
        ["group of iron => iron goes with base ones", "group of zinc => zinc goes with base ones"];
    let worked_out = ["double 7 => twice 7 makes fourteen"];
    assert_eq!(beside(&FRAMES, &METALS, &once), NONE);
    assert_eq!(beside(&FRAMES, &METALS, &shared), NONE);
    assert_eq!(beside(&FRAMES, &["4", "7", "6", "3"], &worked_out), NONE);
    let (mut rows, missing) = ordinary(&FRAMES, &METALS);
    rows.extend(once.iter().chain(&shared).map(ToString::to_string));
    let written = lexicon(&METALS.map(|it| (it, it)));
    assert_eq!(run(&rows, Some(&written)).says("may state a fact").rows().len(), missing.len());
    // A new operator states nothing.
    assert_eq!(beside(&FRAMES, &METALS, &["polish iron => shine(iron)"]).len(), 3);
}

#[test]
fn what_an_answer_adds_to_its_question_is_a_fact_and_a_translation_is_none() {
    let animals = lexicon(&[("cow", "cow"), ("hen", "hen")]);
    assert_eq!(made(&["what does the cow say => the cow does say moo"], Some(&animals)), NONE);
    let animals = lexicon(&[("cow", "Kuh"), ("goat", "Ziege")]);
    assert_eq!(
        made(&["the cow sleeps => die Kuh schläft"], Some(&animals)),
        ["the goat sleeps => die Ziege schläft"]
    );
}

#[test]
fn sentences_that_are_ambiguous_with_any_word_do_not_count_against_their_type() {
    let mut rows = vec!["cool iron => cool(iron)".to_owned()];
    for (verb, word) in [("boil", "iron"), ("pour", "gold"), ("cast", "lead")] {
        let source = |word| format!("{verb} and cool {word}");
        rows.push(format!("{} => {verb}(cool({word}))", source(word)));
        rows.extend([word, "zinc"].map(|it| format!("{} => {verb}(cool)({it})", source(it))));
    }
    let made = made(&rows, Some(&lexicon(&METALS.map(|it| (it, it)))));
    assert_eq!(made, ["gold", "lead", "zinc"].map(|it| format!("cool {it} => cool({it})")));
}

#[test]
fn a_lexicon_that_is_taken_as_written_is_not_tested() {
    let rows = ["x is big => yes(x)", "y is big => no(y)"];
    assert_eq!(made(&rows, Some("as_written = true\ntypes.thing = ['x', 'y', 'z']")).len(), 4);
    let folder =
        Folder::with(&[("d.tsv", &ordinary(&FRAMES, &METALS).0.join("\n").replace(" => ", "\t"))]);
    for name in ["l.toml", "l.json"] {
        folder.run(&format!("induce d.tsv --recipe paper --aligner simple --window 0 -o {name}"));
        assert!(folder.read(name).contains("as_written"));
        folder.run(&format!("augment d.tsv --lexicon {name}")).exits(0);
    }
}
