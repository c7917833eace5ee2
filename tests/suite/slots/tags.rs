//! Tags, in CoNLL files, columns, lists and parallel files.

use serde_json::json;

use super::{Sentence, completes, completes_json, trips};
use crate::common::Folder;

const IOB2: &str = "BBII";

fn lines(it: &Sentence, scheme: &str, line: impl Fn(usize, &str, &str) -> String) -> String {
    let tags = it.tags(scheme);
    String::from_iter(
        it.tokens().iter().enumerate().map(|(at, token)| line(at, token, &tags[at]) + "\n"),
    )
}

fn conll(it: &Sentence) -> String {
    lines(it, IOB2, |_, token, tag| format!("{token}\t{tag}")) + "\n"
}

fn part_of_speech(token: &str) -> &'static str {
    if token.starts_with(char::is_uppercase) {
        "NNP"
    } else if token == "on" {
        "IN"
    } else {
        "X"
    }
}

#[test]
fn each_scheme_of_tags_is_kept() {
    for scheme in [IOB2, "IIII", "UBIL", "SBIE", "SBME"] {
        completes("a.conll", "", |it| {
            lines(it, scheme, |_, token, tag| format!("{token}\t{tag}")) + "\n"
        });
    }
}

#[test]
fn a_conll_file_is_known_by_what_it_holds() {
    completes("a.txt", "-DOCSTART- -X- O\n\n", |it| {
        lines(it, IOB2, |_, token, tag| format!("{token} {} {tag}", part_of_speech(token))) + "\n"
    });
    completes("a.tsv", "token\ttag\n", |it| conll(it).replace("\n\n", "\n\t\n"));
}

#[test]
fn comments_and_other_columns_follow() {
    let run = completes("a.conll", "", |it| {
        let spans = it
            .letter_spans()
            .into_iter()
            .map(|(at, label, _)| format!("{}:{}:x/{label}", at.start, at.end));
        let (slots, text) = (Vec::from_iter(spans).join(","), it.text());
        let tokens =
            lines(it, IOB2, |at, token, tag| format!("{}\t{token}\t{}\t{tag}", at + 1, it.intent));
        format!(
            "# id = {}\n#text: {text}\n# intent = {}\n# slots: {slots}\n{tokens}\n",
            it.id, it.intent
        )
    });
    run.says("kept: intent").says("renewed: id");
}

#[test]
fn a_hashtag_is_a_token_and_a_translation_is_emptied() {
    let text = "# text-fr = il pleut ici\n#rain\tO\nin\tO\nEly\tB-town\n\n# text-fr = beau temps\nsun\tO\nin\tO\nRye\tB-town\n";
    let run = Folder::with(&[("a.conll", text)]).run("augment a.conll --all").exits(0);
    assert_eq!(
        run.out,
        "# text-fr = \n#rain\tO\nin\tO\nRye\tB-town\n\n# text-fr = \nsun\tO\nin\tO\nEly\tB-town\n\n"
    );
}

#[test]
fn tags_may_be_a_target_or_a_column() {
    completes("a.tsv", "", |it| format!("{}\t{}\n", it.text(), it.tags(IOB2).join(" ")));
    completes("a.csv", "intent,text,slots\n", |it| {
        format!("{},{},{}\n", it.intent, it.text(), it.tags("UBIL").join(" "))
    });
    let unprefixed = |it: &Sentence| it.tags("IIII").join(" ").replace("I-", "");
    completes("a.tsv", "", |it| format!("{}\t{}\n", it.text(), unprefixed(it)));
}

#[test]
fn lists_of_tokens_need_no_text_and_their_tags_may_be_numbers() {
    completes_json(|it| json!({"id": it.id, "tokens": it.tokens(), "ner_tags": it.tags(IOB2)}));
    for names in [["O", "B-town", "I-town", "B-day"], ["B-day", "B-town", "I-town", "O"]] {
        completes_json(|it| {
            let numbers =
                it.tags(IOB2).into_iter().map(|tag| names.iter().position(|it| *it == tag));
            let speech = it
                .tokens()
                .into_iter()
                .map(|token| part_of_speech(token).len() + token.len() % 2 * 7);
            json!({"tokens": it.tokens(), "ner_tags": Vec::from_iter(numbers), "pos_tags": Vec::from_iter(speech)})
        });
    }
    let listed = |items: &[&str]| format!("\"['{}']\"", items.join("', '"));
    completes("a.csv", "words,labels\n", |it| {
        let tags = it.tags(IOB2);
        format!(
            "{},{}\n",
            listed(&it.tokens()),
            listed(&Vec::from_iter(tags.iter().map(String::as_str)))
        )
    });
}

#[test]
fn parallel_files_are_found_and_written_by_their_names() {
    let files = |rows: &[Sentence]| {
        let file = |line: fn(&Sentence) -> String| {
            String::from_iter(rows.iter().map(|it| line(it) + "\n"))
        };
        [file(Sentence::text), file(|it| it.tags(IOB2).join(" ")), file(|it| it.intent.to_owned())]
    };
    let [given, missing] = trips().map(|rows| files(&rows));
    let folder =
        Folder::with(&[("a.seq.in", &given[0]), ("a.seq.out", &given[1]), ("a.label", &given[2])]);
    folder.run("augment a.seq.in --all -o b.seq.in").exits(0);
    assert_eq!(["b.seq.in", "b.seq.out", "b.label"].map(|it| folder.read(it)), missing);
    folder.run("augment a.seq.in --targets a.seq.out --labels a.label --all -o x --targets-out y --labels-out z").exits(0);
    assert_eq!(["x", "y", "z"].map(|it| folder.read(it)), missing);
    folder.run("fit a.seq.in -o model.json").exits(0);
    folder.run("generate model.json --all -o c.seq.in").exits(0);
    assert_eq!(["c.seq.in", "c.seq.out", "c.label"].map(|it| folder.read(it)), missing);
    folder.run("augment a.seq.in -o q --targets-out a.label").exits(2);
    assert_eq!(folder.read("a.label"), given[2]);
}

#[test]
fn a_script_without_spaces_is_cut_as_the_file_cuts_it() {
    let words = "# text = 去北京大学吧\n去\tO\n北京\tB-loc\n大学\tI-loc\n吧\tO\n\n# text = 在上海住\n在\tO\n上海\tB-loc\n住\tO\n";
    let made = Folder::with(&[("a.conll", words)]).run("augment a.conll --all").exits(0).out;
    assert_eq!(
        made,
        "# text = 去上海吧\n去\tO\n上海\tB-loc\n吧\tO\n\n# text = 在北京大学住\n在\tO\n北京\tB-loc\n大学\tI-loc\n住\tO\n\n"
    );
    let letters = "去北京市吧\tO B-loc I-loc I-loc O\n在上海住\tO B-loc I-loc O\n";
    let made = Folder::with(&[("a.tsv", letters)]).run("augment a.tsv --all").rows();
    assert_eq!(made, ["去上海吧\tO B-loc I-loc O", "在北京市住\tO B-loc I-loc I-loc O"]);
}

#[test]
fn a_tag_too_few_is_a_bad_row() {
    let [given, missing] = trips();
    let tsv = |it: &Sentence| format!("{}\t{}\n", it.text(), it.tags(IOB2).join(" "));
    let folder = Folder::with(&[
        ("a.tsv", &(String::from_iter(given.iter().map(tsv)) + "go to Rye\tO B-town\n")),
        ("a.conll", &("go\tO\nRye\n\n".to_owned() + &String::from_iter(given.iter().map(conll)))),
    ]);
    folder.run("augment a.tsv").exits(2).says("a.tsv: line 10: the row has 3 tokens, but 2 tags");
    assert_eq!(
        folder.run("augment a.tsv --all --skip-bad").says("(skipped)").out,
        String::from_iter(missing.iter().map(tsv))
    );
    folder
        .run("augment a.conll")
        .exits(2)
        .says("a.conll: line 2: the line has 1 column, but most have 2");
    assert_eq!(
        folder.run("augment a.conll --all --skip-bad").out,
        String::from_iter(missing.iter().map(conll))
    );
}

#[test]
fn a_new_value_has_no_part_of_speech() {
    let text = "go VB O\nto TO O\nEly NNP B-town\n\nsee VB O\nRye NNP B-town\n";
    let folder = Folder::with(&[("a.conll", text), ("town.txt", "Bad Ischl\n")]);
    let made = folder.run("augment a.conll --values town.txt --all").exits(0).out;
    assert!(made.contains("go _ O\nto _ O\nBad _ B-town\nIschl _ I-town\n\n"), "{made}");
    assert!(made.contains("go VB O\nto TO O\nRye NNP B-town\n\n"), "{made}");
}

#[test]
fn a_held_out_sentence_is_found_in_any_layout() {
    let [given, missing] = trips();
    let folder = Folder::with(&[
        ("a.conll", &String::from_iter(given.iter().map(conll))),
        ("one.conll", &conll(&missing[0])),
        ("two.jsonl", &json!({"tokens": missing[1].tokens()}).to_string()),
    ]);
    let run = folder.run("augment a.conll --all --exclude one.conll --exclude two.jsonl");
    assert_eq!(run.exits(0).out, conll(&missing[2]));
}

#[test]
fn conll_can_become_json_but_nothing_becomes_conll() {
    let [given, missing] = trips();
    let folder = Folder::with(&[("a.conll", &String::from_iter(given.iter().map(conll)))]);
    folder.run("augment a.conll --all -o b.jsonl").exits(0);
    let first: serde_json::Value = folder.read("b.jsonl").lines().next().unwrap().parse().unwrap();
    assert_eq!(
        first,
        json!({"text": missing[0].text(), "tokens": missing[0].tokens(), "tags": missing[0].tags(IOB2)})
    );
    folder
        .run("augment b.jsonl -o c.conll")
        .exits(2)
        .says("CoNLL is written only from a file in that format");
}

#[test]
fn of_several_columns_of_tags_the_outer_entities_move() {
    completes("a.conll", "", |it| {
        lines(it, IOB2, |_, token, tag| {
            let phrase = if tag == "O" { "B-VP".to_owned() } else { format!("{}-NP", &tag[..1]) };
            format!("{token}\t{phrase}\t{tag}\t{}", if token == "Tay" { "B-river" } else { "O" })
        }) + "\n"
    });
    completes("a.txt", "", |it| {
        lines(it, "IIII", |_, token, tag| format!("{token} {}", tag.replace("I-", ""))) + "\n"
    });
}

#[test]
fn a_dependency_tree_stays_as_it_is() {
    let sentence = |words: [&str; 3], name: usize| {
        let line = |at: usize| {
            let (head, relation) = [(2, "nsubj"), (0, "root"), (2, "obj")][at];
            let tag = if at == name { "B-PER" } else { "O" };
            format!(
                "{}\t{}\t_\t_\t_\t_\t{head}\t{relation}\t{head}:{relation}\t{tag}\n",
                at + 1,
                words[at]
            )
        };
        String::from_iter((0..3).map(line)) + "\n"
    };
    let given = sentence(["Ann", "sells", "fish"], 0) + &sentence(["We", "like", "Omar"], 2);
    let made = Folder::with(&[("a.conllu", &given)]).run("augment a.conllu --all").exits(0).out;
    assert_eq!(made, sentence(["Omar", "sells", "fish"], 0) + &sentence(["We", "like", "Ann"], 2));
}

#[test]
fn an_id_may_have_more_on_its_line() {
    completes("a.conll", "", |it| format!("# id {}\tdomain=en\n{}", it.id, conll(it)));
}

#[test]
fn a_method_that_builds_sentences_declines_their_tags() {
    let folder = Folder::with(&[("a.conll", &String::from_iter(trips()[0].iter().map(conll)))]);
    assert_eq!(
        folder.run("augment a.conll --method geca").exits(3).says("where their slots are").out,
        ""
    );
}
