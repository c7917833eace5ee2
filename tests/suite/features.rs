//! Words with attributes, and rules that make them agree.

use crate::common::Folder;
use crate::written_lexicons::{refuses, swaps};

const ITALIAN: &str = r#"
features = { gender = ["m", "f"], number = ["sg", "pl"] }
types.article.forms = """
  m.sg  f.sg  m.pl  f.pl
  il    la    i     le
"""
types.noun.forms = """
  gender  sg     pl
  m       libro  libri
  m       muro   muri
  f       casa   case
"""
types.adjective.forms = """
  m.sg   f.sg   m.pl   f.pl
  rosso  rossa  rossi  rosse
  verde  verde  verdi  verdi
"""
grammar.rules.s = [
  { source = "{article} {noun}", where = "agree(article, noun)" },
  { source = "{article} {noun} {adjective}", where = "agree(article, noun, adjective)" },
]
"#;

#[test]
fn a_noun_takes_its_article_and_adjective_along() {
    assert_eq!(
        swaps(ITALIAN, "il libro rosso\n"),
        ["il libro verde", "il muro rosso", "la casa rossa"]
    );
    assert_eq!(swaps(ITALIAN, "le case verdi\n"), ["i libri verdi", "i muri verdi"]);
}

#[test]
fn no_gender_changes_beside_a_word_that_is_not_listed() {
    assert_eq!(swaps(ITALIAN, "il libro nuovo\n"), ["il muro nuovo"]);
    assert_eq!(
        swaps(&format!("fixed = ['ecco']{ITALIAN}"), "ecco la casa\n"),
        ["ecco il libro", "ecco il muro"]
    );
}

#[test]
fn every_method_that_keeps_the_lexicon_keeps_agreement() {
    let folder =
        Folder::with(&[("l.toml", ITALIAN), ("d.txt", "il libro rosso\nle case\ni muri verdi\n")]);
    for method in ["swap", "group", "local"] {
        let line = format!(
            "augment d.txt --lexicon l.toml --method {method} --all -o new.txt --provenance p.jsonl"
        );
        folder.run(&line).exits(0);
        folder.run("verify new.txt --composition l.toml").exits(0);
        folder.run("verify new.txt --lexicon l.toml --against d.txt --provenance p.jsonl --allow-unknown").exits(0);
    }
    folder
        .run("soundness d.txt --lexicon l.toml --composition l.toml --local")
        .exits(0)
        .says("proved");
    folder.write("bad.txt", "la libro\nil libri\n");
    folder
        .run("verify bad.txt --composition l.toml")
        .exits(1)
        .says("0 valid, 2 invalid")
        .says("gender(libro, f)");
    folder.run("verify bad.txt --lexicon l.toml --against d.txt").exits(3).says("0 valid");
}

#[test]
fn a_model_keeps_its_features() {
    let folder = Folder::with(&[("l.toml", ITALIAN), ("d.txt", "la casa\n")]);
    folder.run("fit d.txt --lexicon l.toml --method swap -o m.json").exits(0);
    assert!(folder.run("generate m.json --all").exits(0).out.contains("il muro\n"));
}

#[test]
fn a_form_has_only_the_combinations_of_its_cells() {
    let german = r#"
        features = { gender = ["m", "f"], case = ["nom", "dat"] }
        types.article.forms = """
          | m.nom | m.dat | f.nom | f.dat |
          |-------|-------|-------|-------|
          | der   | dem   | die   | der   |
        """
        types.noun.forms = "gender nom dat\n m Bär Bären\n f Kuh Kuh"
        types.verb.forms = "case | word\n nom | schläft ein\n dat | hilft man"
        grammar.rules.s = { source = "{article} {noun} {verb}", where = "agree(article, noun, verb)" }"#;
    let folder = Folder::with(&[("l.toml", german)]);
    let mut all =
        Vec::from_iter(folder.run("generate l.toml --all").exits(0).out.lines().map(str::to_owned));
    all.sort();
    assert_eq!(
        all,
        ["dem Bären hilft man", "der Bär schläft ein", "der Kuh hilft man", "die Kuh schläft ein"]
    );
}

#[test]
fn the_bundled_spanish_gives_only_sentences_that_agree() {
    let spec = include_str!("../../specs/spanish.toml");
    let rows = "el gato negro ve la casa\tSEE(THE(BLACK(CAT)), THE(HOUSE))\nunas vacas son grises\tGREY(SOME(COW))\n";
    let folder = Folder::with(&[("l.toml", spec), ("d.tsv", rows)]);
    folder.run("augment d.tsv --lexicon l.toml --all -o new.tsv").exits(0);
    assert!(folder.read("new.tsv").contains("unos perros son grises\tGREY(SOME(DOG))\n"));
    folder.run("verify new.tsv --composition l.toml").exits(0);
    folder.run("soundness d.tsv --lexicon l.toml --composition l.toml").exits(0).says("proved");
    // By endings, and not by the spec: each article has the gender and number of its noun.
    for row in folder.run("generate l.toml --count 300").exits(0).out.lines() {
        let words = Vec::from_iter(row.split(['\t', ' ']));
        for pair in words.windows(2) {
            let articles = ["el", "un", "los", "unos", "la", "una", "las", "unas"];
            let Some(nth) = articles.iter().position(|it| *it == pair[0]) else { continue };
            let is_feminine =
                pair[1].trim_end_matches('s').ends_with('a') || pair[1].starts_with("flor");
            assert_eq!((nth >= 4, nth % 4 >= 2), (is_feminine, pair[1].ends_with('s')), "{row}");
        }
    }
}

#[test]
fn a_mistake_in_a_paradigm_is_named_with_its_line() {
    for (old, new, message) in [
        ("gender  sg ", "gendre  sg ", "did you mean `gender`?"),
        ("m       muro   muri", "m muro", "l.toml: line 10"),
        ("f       casa", "sg casa", "there is no gender `sg`"),
        ("m.sg  f.sg  m.pl", "m.f  f.sg  m.pl", "two values of `gender`"),
        ("m.sg  f.sg  m.pl", "m.sg  f.sg  sg.m", "an earlier column is `sg.m` too"),
        ("m.sg  f.sg  m.pl", "m.sg  f  m.pl", "the same features"),
        (r#"["sg", "pl"]"#, r#"["sg", "m"]"#, "already names a value"),
        ("agree(article, noun)", "agree(article, nuon)", "did you mean `noun`?"),
        ("agree(article, noun)", "agree(article)", "shares no feature"),
    ] {
        refuses(&ITALIAN.replace(old, new), message);
    }
}

#[test]
fn homographs_keep_their_own_values_and_meanings() {
    let spec = r#"
        features.gender = ["m", "f"]
        types.article.forms = "m f\n der die"
        types.noun.forms = "gender word means\n m See LAKE\n f See SEA\n f Kuh COW"
        grammar.rules.s = { source = "{article} {noun}", target = "{noun}", where = "agree(article, noun)" }"#;
    assert_eq!(swaps(spec, "die Kuh\tCOW\n"), ["der See\tLAKE", "die See\tSEA"]);
    let folder = Folder::with(&[("l.toml", spec), ("d.tsv", "der See\tSEA\ndie See\tSEA\n")]);
    folder.run("verify d.tsv --composition l.toml").says("1 valid, 1 invalid");

    let spec = r#"
        features.number = ["sg", "pl"]
        types.noun.forms = "sg pl\n cook cooks"
        types.verb.forms = "sg pl\n cooks cook"
        grammar.rules.s = { source = "{noun} {verb}", where = "agree(noun, verb)" }"#;
    let run = Folder::with(&[("l.toml", spec)]).run("generate l.toml --all");
    assert_eq!(run.rows(), ["cook cooks", "cooks cook"]);
}

#[test]
fn a_relation_of_one_form_or_of_the_lemma_holds_all_forms() {
    for prefix in ["", "lemma:"] {
        let spec = r#"
            features.number = ["sg", "pl"]
            types.noun.forms = "sg pl\n tree trees\n oak oaks\n elm elms\n plant plants"
            relations.isa = [["@oak", "@tree"], ["@elm", "@tree"], ["@tree", "@plant"]]"#;
        assert_eq!(swaps(&spec.replace('@', prefix), "oaks are plants\n"), ["elms are plants"]);
    }
}

#[test]
fn a_word_has_one_value_in_all_of_a_rule() {
    let spec = r#"
        features.number = ["sg", "pl"]
        types = { det.forms = "sg pl\n this these", noun.forms = "sg pl\n sheep sheep", verb.forms = "sg pl\n eats eat" }
        grammar.rules.s = { source = "{det} {noun} {verb}", where = ["agree(det, noun)", "agree(noun, verb)"] }"#;
    let run = Folder::with(&[("l.toml", spec)]).run("generate l.toml --all");
    assert_eq!(run.rows(), ["these sheep eat", "this sheep eats"]);
}

#[test]
fn a_new_article_is_not_put_where_the_data_elides_it() {
    let spec = r#"
        fixed = ["voici"]
        features.gender = ["m", "f"]
        types.article.forms = "m f\n le la"
        types.noun.forms = "gender word\n m chat\n m ours\n f vache\n f oie\n f poule""#;
    let rows = swaps(spec, "voici le chat\nvoici la vache\nvoici l'ours\nvoici l'oie\n");
    assert_eq!(rows, ["voici la poule"]);
}
