//! Learning lexicons from small languages whose true types are known.

use crate::common::{Folder, sorted};
use lexsym::{AugmentOptions, Augmenter, Examples, Induction, RunOptions};
use proptest::prelude::*;

/// Each template with `@` replaced by each word, which is in capitals in the target.
fn fill(templates: &[&str], words: &str) -> Vec<(String, String)> {
    let row = |template: &str, word: &str| {
        let (source, target) = template.split_once(" => ").unwrap();
        (source.replace('@', word), target.replace('@', &word.to_uppercase()).replace('$', word))
    };
    templates
        .iter()
        .flat_map(|template| words.split(", ").map(move |word| row(template, word)))
        .collect()
}

fn types(parts: &[Vec<(String, String)>]) -> Vec<String> {
    let learned = Induction::learn(&Examples::from_pairs(parts.concat())).unwrap();
    sorted(learned.types().map(|words| sorted(words).join(", ")))
}

const MOVES: [&str; 4] = ["@ => @", "@ twice => @ @", "@ thrice => @ @ @", "do not @ => NOT @"];

#[test]
fn a_word_seen_once_joins_its_peers_in_any_script() {
    assert_eq!(types(&[fill(&MOVES, "hop, run"), fill(&MOVES[..1], "dax")]), ["dax, hop, run"]);
    assert_eq!(types(&[fill(&MOVES, "беги, иди"), fill(&MOVES[..1], "πήδα")]), ["πήδα, беги, иди"]);
}

#[test]
fn words_that_make_different_targets_stay_apart() {
    let agents = ["Ann @ => @ agent ann", "Bob @ => @ agent bob", "Cy @ => @ agent cy"];
    let themes = ["Ann @ => @ theme ann", "Bob @ => @ theme bob", "Cy @ => @ theme cy"];
    assert_eq!(
        types(&[fill(&agents, "ran, slept"), fill(&themes, "broke, froze")]),
        ["Ann, Bob, Cy", "broke, froze", "ran, slept"]
    );
}

#[test]
fn copied_phrases_get_one_sense_for_each_kind_of_thing() {
    let states = ["how big is @ => size(state($))", "who lives in @ => people(state($))"];
    let rivers = ["how long is the @ => length(river($))", "where is the @ => place(river($))"];
    let found = types(&[
        fill(&states, "ohio, utah, new york, iowa"),
        fill(&rivers, "ohio, nile, rio grande"),
    ]);
    assert_eq!(found, ["iowa, new york, ohio, utah", "nile, ohio, rio grande"]);
}

#[test]
fn a_name_that_the_target_joins_is_one_word() {
    let rows = [
        ("to st. paul", "go(st_paul)"),
        ("to kansas city", "go(kansas_city)"),
        ("to reno", "go(reno)"),
        ("a city", "city"),
    ];
    assert_eq!(
        types(&[rows.map(|(s, t)| (s.to_owned(), t.to_owned())).to_vec()]),
        ["kansas city, reno, st. paul"]
    );
}

#[test]
fn names_that_share_a_part_are_learned_whole() {
    let cities = [
        ("New York", "NYC"),
        ("New Orleans", "MSY"),
        ("San Diego", "SAN"),
        ("San Jose", "SJC"),
        ("Reno", "RNO"),
    ];
    let rows = |(name, code): (&str, &str)| {
        ["fly to", "weather in", "leave"]
            .map(|verb| (format!("{verb} {name}"), format!("f{}({code})", verb.len())))
    };
    let found = types(&[cities.map(rows).concat()]);
    assert!(
        found.contains(&"New Orleans, New York, Reno, San Diego, San Jose".to_owned()),
        "{found:?}"
    );
}

#[test]
fn a_particle_between_two_names_is_neither_lost_nor_doubled() {
    let rooms = [
        ("客厅", "living"),
        ("餐厅", "dining"),
        ("卧室", "bedroom"),
        ("厨房", "kitchen"),
        ("书房", "study"),
    ];
    let devices = [("电灯", "light"), ("电视", "tv"), ("空调", "ac"), ("电扇", "fan")];
    let mut rows = Vec::new();
    for ((room, place), (device, thing)) in
        rooms.into_iter().flat_map(|room| devices.map(|device| (room, device)))
    {
        rows.push(format!("把{room}的{device}打开\ton({place},{thing})"));
        rows.push(format!("关掉{room}的{device}\toff({place},{thing})"));
    }
    let given: Vec<&str> = rows
        .iter()
        .enumerate()
        .filter(|(nth, _)| nth % 5 != 0)
        .map(|(_, row)| row.as_str())
        .collect();
    let made = Folder::with(&[("d.tsv", &given.join("\n"))]).run("augment d.tsv --all").rows();
    assert!(made.iter().all(|row| rows.contains(row)), "{made:?}");
}

#[test]
fn words_that_never_share_a_neighbour_stay_apart() {
    let people = fill(&["call @ => call($)", "meet @ => meet($)"], "ann, bob");
    let places = fill(&["visit @ => visit($)", "leave @ => leave($)"], "rome, oslo");
    assert_eq!(types(&[people, places]), ["ann, bob", "call, meet", "leave, visit", "oslo, rome"]);
}

#[test]
fn a_word_with_two_jobs_does_not_join_two_types() {
    let people = ["call @ => f($)", "meet @ => g($)", "thank @ => h($)"];
    let places = ["visit @ => i($)", "leave @ => j($)", "map @ => k($)"];
    let with_times = |templates: [&str; 3], words| {
        let timed = |day| {
            fill(&templates, words)
                .into_iter()
                .map(move |(source, target)| (format!("{source} {day}"), target))
        };
        ["now", "soon", "later", "today", "again", "first", "last", "too"]
            .into_iter()
            .flat_map(timed)
            .collect()
    };
    let found = types(&[
        with_times(people, "victoria, ann, bob"),
        with_times(places, "victoria, rome, oslo"),
    ]);
    assert!(
        found.contains(&"ann, bob".to_owned()) && found.contains(&"oslo, rome".to_owned()),
        "{found:?}"
    );
}

#[test]
fn a_word_that_is_also_a_constant_or_is_said_twice_stays() {
    let rows = fill(
        &["wait @ => wait($)", "snooze @ => snooze($)", "top for @ => best($) limit 1"],
        "1, 2, 3",
    );
    let mut data: String =
        rows.iter().map(|(source, target)| format!("{source}\t{target}\n")).collect();
    data += "at 2 pm wait 2\tat(14, wait(2))\nnap 1\tnap(1) limit 1\ndoze 2\tdoze(2)\n";
    let made = Folder::with(&[("d.tsv", &data)]).run("augment d.tsv --all").rows();
    assert!(made.contains(&"doze 3\tdoze(3)".to_owned()), "{made:?}");
    assert!(!made.iter().any(|row| row.contains("3 pm") || row.ends_with("limit 3")), "{made:?}");
}

#[test]
fn words_that_recombine_are_not_a_phrase() {
    let lift = |colour: &str| {
        fill(&[&format!("lift the {colour} @ => lift({colour} $)")], "cube, ball, cone")
    };
    assert_eq!(types(&[lift("red"), lift("blue")]), ["ball, cone, cube", "blue, red"]);
}

#[test]
fn a_word_stays_where_it_is_not_copied() {
    let data = "call ann\tcall(ann)\ncall bob\tcall(bob)\nping bob\tping(bob)\nann is here\tstatus()\ntell ann of bob\ttell(ann)\n";
    assert_eq!(
        Folder::with(&[("d.tsv", data)]).run("augment d.tsv --all").rows(),
        ["ping ann\tping(ann)"]
    );
}

#[test]
fn a_word_seen_only_with_the_sentences_capital_loses_it() {
    let rows = [
        fill(&["Now @ => NOW @", "Please @ => @"], "hop, run"),
        fill(&["@ => @"], "Hop, Run, Skip"),
    ];
    assert_eq!(types(&rows), ["hop, run, skip"]);
}

#[test]
fn sentences_alone_give_types_by_minimal_pairs() {
    let folder = Folder::with(&[("d.txt", "a tall tree\na tall man\na short tree\nit rains\n")]);
    assert_eq!(folder.run("augment d.txt --all").rows(), ["a short man"]);
}

#[test]
fn a_saved_lexicon_gives_the_same_bytes() {
    let folder = Folder::with(&[("d.tsv", include_str!("../../examples/home.tsv"))]);
    let learned = folder.run("augment d.tsv --provenance learned").exits(0).out;
    for name in ["l.toml", "l.json"] {
        folder
            .run(&format!("induce d.tsv -o {name}"))
            .exits(0)
            .says("living room")
            .says("left alone");
        assert_eq!(
            folder.run(&format!("augment d.tsv --lexicon {name} --provenance given")).out,
            learned
        );
        assert_eq!(folder.read("given"), folder.read("learned"));
    }
}

#[test]
fn the_papers_recipe_links_words_by_context_and_tag() {
    let rows = [
        fill(&["now @ => @", "now @ twice => @ @"], "hop, run"),
        fill(&["now @ => @", "go @ => GO @"], "up, down"),
    ];
    let data: String =
        rows.concat().iter().map(|(source, target)| format!("{source}\t{target}\n")).collect();
    let folder = Folder::with(&[("d.tsv", &data), ("tags", "hop V\nrun V\nup ADV\ndown ADV\n")]);
    for aligner in ["simple", "ibm2"] {
        let learn = |flags: &str| {
            folder
                .run(&format!("induce d.tsv --json --recipe paper --aligner {aligner} {flags}"))
                .json()
        };
        assert_eq!(learn("")["meanings"]["hop"], serde_json::json!(["HOP"]), "{aligner}");
        assert_eq!(
            learn("")["types"],
            serde_json::json!([["hop", "run", "up", "down"]]),
            "{aligner}"
        );
        assert_eq!(
            learn("--tags tags")["types"],
            serde_json::json!([["hop", "run"], ["up", "down"]]),
            "{aligner}"
        );
    }
    folder.write("tags", ",word,tag\n0, hop, V,\n1,run,V\n,,\n2,up,ADV\n3,down,ADV\n");
    folder.run("induce d.tsv --json --recipe paper --tags tags").says(r#"["hop","run"]"#);
    folder.write("tags", "V hop\n");
    folder.run("induce d.tsv --recipe paper --tags tags").exits(2).says("no tagged word");
    folder.run("induce d.tsv --window 2").exits(2).says("--recipe paper");
}

proptest! {
    #![proptest_config(crate::common::seeded(300))]

    #[test]
    fn any_text_is_learned_saved_and_augmented_alike(rows in prop::collection::vec(("[abAB\u{e9}红 _.,()#@\"]{0,9}", "[abB\u{301}红1 _.,()=]{0,9}"), 0..14)) {
        let examples = Examples::from_pairs(rows);
        let made = |lexicon| {
            let (mut options, mut made) = (AugmentOptions::default(), Vec::new());
            options.lexicon = lexicon;
            let keep = |example: lexsym::Example<'_>, _: &_| {
                made.push(format!("{example:?}"));
                Ok(())
            };
            Augmenter::fit(&examples, options).unwrap().run(&examples, RunOptions::default(), keep).unwrap();
            made
        };
        let learned = Induction::learn(&examples).unwrap();
        for text in [learned.to_toml(), learned.lexicon().to_json()] {
            prop_assert_eq!(made(Some(lexsym::Lexicon::parse(&text, "saved").unwrap())), made(None));
        }
    }
}

#[test]
fn a_name_whose_apostrophe_is_escaped_in_the_target_moves_whole() {
    for escaped in ["O''Fallon", "O\\'Fallon"] {
        let cities = [("Rome", "Rome"), ("Paris", "Paris"), ("O'Fallon", escaped)];
        let row = |(column, (said, meant))| format!("{column} of {said}\tget {column} '{meant}'");
        let all = ["area", "mayor", "size"].map(|column| cities.map(|city| row((column, city))));
        let (new, given) = all.as_flattened().split_last().unwrap();
        let folder = Folder::with(&[("d.tsv", &given.join("\n"))]);
        assert_eq!(folder.run("augment d.tsv --all").rows(), [new.as_str()]);
    }
}
