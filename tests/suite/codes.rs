//! Rows that hold a picture's codes.

use lexsym::{AugmentOptions, Augmenter, Examples, Induction};
use serde_json::{Value, json};

use crate::common::scenes::{PAINTS, Scene, json_lines, scenes};
use crate::common::{Folder, sorted};

/// The codes of each paint, which are unequally many, and spelled like the answers that count.
const CODES: [&[u32]; 5] =
    [&[1, 1, 2, 3], &[4, 4, 4, 4], &[5, 5, 5, 6], &[7, 7, 7, 7], &[0, 0, 0, 0]];

/// A code of the backdrop for each scene tells the scenes apart.
fn codes(scene: &Scene, nth: usize) -> Vec<u32> {
    let things = scene.paints.iter().flat_map(|&paint| CODES[paint]).copied();
    things.chain([0, 100 + nth as u32]).collect()
}

fn rows(spell: impl Fn(Vec<u32>) -> Value) -> Vec<Value> {
    let mut rows = Vec::new();
    for (nth, scene) in scenes(150).iter().enumerate() {
        for (question, answer) in scene.questions(nth) {
            rows.push(
                json!({"question": question, "codes": spell(codes(scene, nth)), "answer": answer}),
            );
        }
    }
    rows
}

fn spaced(codes: Vec<u32>) -> Value {
    Vec::from_iter(codes.iter().map(u32::to_string)).join(" ").into()
}

fn folder(rows: &[Value]) -> Folder {
    Folder::with(&[("train.jsonl", &String::from_iter(rows.iter().map(|row| format!("{row}\n"))))])
}

fn examples(rows: &[Value]) -> Examples {
    let fields = ["question", "codes", "answer"];
    let mut examples = Examples::new(fields);
    rows.iter().for_each(|row| examples.push(&fields.map(|it| row[it].as_str().unwrap())).unwrap());
    examples
}

#[test]
fn words_claim_their_codes_and_shapes_claim_none() {
    let induction = Induction::learn(&examples(&rows(spaced))).unwrap();
    let types = Vec::from_iter(induction.types().map(sorted));
    assert_eq!(types, [["dax", "lug", "wif", "zup"]]);
    assert_eq!(induction.meanings("dax"), ["1", "2", "3"]);
    assert_eq!(induction.meanings("lug"), ["5", "6"]);
    assert!(["ball", "box", "ash"].iter().all(|word| induction.meanings(word).is_empty()));
}

#[test]
fn every_swap_fits_its_codes_however_many_a_word_has() {
    let (folder, scenes) = (folder(&rows(|codes| json!(codes))), scenes(150));
    let made =
        json_lines(&folder.run("augment train.jsonl --all --provenance p.jsonl").exits(0).out);
    let mut pairs = std::collections::BTreeSet::new();
    for (row, origin) in made.iter().zip(json_lines(&folder.read("p.jsonl"))) {
        let parent = origin["parent"].as_u64().unwrap() as usize;
        let (old, new) = (scenes[parent / 4], scenes[parent / 4].repainted(&origin["map"], true));
        let codes = row["codes"].as_array().unwrap();
        for (thing, &paint) in new.paints.iter().enumerate() {
            let is_its = |code: &Value| CODES[paint].iter().any(|own| code == own);
            assert!(codes[4 * thing..][..4].iter().all(is_its), "{row} {origin}");
            pairs.extend((old.paints[thing] != paint).then_some((old.paints[thing], paint)));
        }
        let said =
            (row["question"].as_str().unwrap().into(), row["answer"].as_str().unwrap().into());
        assert!((0..PAINTS.len()).any(|asked| new.questions(asked).contains(&said)), "{row}");
    }
    assert_eq!(pairs.len(), 4 * 3);
}

#[test]
fn a_saved_lexicon_and_a_model_make_the_same_rows_and_provenance_replays() {
    let folder = folder(&rows(spaced));
    folder.run("augment train.jsonl --count 80 -o more.jsonl --provenance p.jsonl").exits(0);
    for name in ["l.toml", "l.json"] {
        folder.run(&format!("induce train.jsonl -o {name}")).exits(0);
        let run = folder.run(&format!("augment train.jsonl --count 80 --lexicon {name}")).exits(0);
        assert_eq!(run.out, folder.read("more.jsonl"));
    }
    folder.run("fit train.jsonl -o model.json").exits(0);
    let generated = folder.run("generate model.json --count 80").exits(0).out;
    assert_eq!(json_lines(&generated), json_lines(&folder.read("more.jsonl")));
    let replayed =
        folder.run("verify more.jsonl --against train.jsonl --provenance p.jsonl --json");
    assert_eq!(replayed.images(), folder.read("more.jsonl").lines().count());
}

#[test]
fn codes_that_have_nothing_to_do_with_the_words_are_not_claimed() {
    let mut rows = rows(spaced);
    let others = Vec::from_iter(
        rows.iter().cycle().skip(4 * 7).take(rows.len()).map(|row| row["codes"].clone()),
    );
    rows.iter_mut().zip(others).for_each(|(row, codes)| row["codes"] = codes);
    folder(&rows).run("augment train.jsonl").exits(3).says("too little evidence");
}

#[test]
fn a_synonym_is_not_left_behind_when_its_codes_move() {
    let mut rows = rows(spaced);
    for row in rows.iter_mut().step_by(10) {
        for key in ["question", "answer"] {
            row[key] = row[key].as_str().unwrap().replace("dax", "fep").into();
        }
    }
    let augmenter = Augmenter::fit(&examples(&rows), AugmentOptions::default()).unwrap();
    let images = |word: &str| {
        let row = [&format!("Is the {word} thing left of the wif thing?"), "1 2 4 0", "true"];
        let made = (0..60).filter_map(|epoch| augmenter.apply(&row, 0, epoch).unwrap());
        Vec::from_iter(made.map(|(texts, _)| texts[1].starts_with("1 2 ")))
    };
    assert!(images("dax").contains(&false));
    assert!(images("fep").contains(&true) && !images("fep").contains(&false));
}

#[test]
fn what_would_part_a_word_from_its_codes_is_refused() {
    let folder = folder(&rows(spaced));
    folder.write("l.toml", "[types]\nshape = [\"ball\", \"box\"]\n");
    folder.run("augment train.jsonl --lexicon l.toml").exits(2).says("gives `ball` no codes");
    folder.run("augment train.jsonl --method local").exits(2).says("`swap` and `substitute` can");
    folder.run("augment train.jsonl --lexicon l.toml --no-image").exits(3).says("unlike targets");
}
