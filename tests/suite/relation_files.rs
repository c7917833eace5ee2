//! Triples, tables of features, UniMorph and DIMACS graphs, and the specs that include them.

use std::io::Write;

use lexsym::{Group, Lexicon, Spec};
use proptest::prelude::*;

use crate::common::Folder;

const TRIPLES: &str = "cat\tisa\tpet\ndog\tisa\tpet\ncat\teats\tfish\n";
const FEATURES: &str = "ipa,voi,nas\np,-,-\nb,+,-\nm,+,+\nh,-,0\n";
const UNIMORPH: &str = "go\twent\tV;PST\ngo\tgoes\tV;PRS;3;SG\n\nsee\tsaw\tV;PST\n";
const SQUARE: &str = "c a square\np edge 4 4\ne 1 2\ne 2 3\ne 3 4\ne 4 1\n";

/// Every fact, as `isa(cat pet)`.
fn facts(lexicon: &Lexicon) -> String {
    let json: serde_json::Value = serde_json::from_str(&lexicon.to_json()).unwrap();
    let mut facts = Vec::new();
    for (name, relation) in json["relations"].as_object().unwrap() {
        let tuples: Vec<Vec<String>> = serde_json::from_value(relation["tuples"].clone()).unwrap();
        facts.extend(tuples.iter().map(|tuple| format!("{name}({})", tuple.join(" "))));
    }
    facts.sort();
    facts.join(" ")
}

#[track_caller]
fn facts_of(text: &str) -> String {
    facts(&Lexicon::parse(text, "l").unwrap())
}

#[track_caller]
fn assert_fault(text: &str, parts: &[&str]) {
    let message = Lexicon::parse(text, "l").map(drop).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn each_format_is_told_by_its_content() {
    assert_eq!(facts_of(TRIPLES), "eats(cat fish) isa(cat pet) isa(dog pet)");
    assert_eq!(facts_of(FEATURES), "+nas(m) +voi(b) +voi(m) -nas(b) -nas(p) -voi(h) -voi(p)");
    assert_eq!(facts_of(UNIMORPH), "V;PRS;3;SG(go goes) V;PST(go went) V;PST(see saw)");
    assert_eq!(facts_of("p edge 3 1\nn 3 7\ne 1 2"), "colour 7(3) edge(1 2) edge(2 1)");
    assert!(Spec::parse(TRIPLES, "l").is_ok());
    assert_eq!(facts(&Lexicon::parse("types.t = ['a']", "l.tsv").unwrap()), "t(a)");
}

#[test]
fn triples_are_read_as_people_save_them() {
    for saved in [
        format!("\u{feff}{}", TRIPLES.replace('\n', "\r\n")),
        format!("# pets, mostly\n\n{}", TRIPLES.replace('\n', "\t\n\t\t\n")),
        format!("Subject\tPredicate\tObject\n{TRIPLES}Subject\tPredicate\tObject\n"),
        format!("My pets\nhead,relation,tail\n{}", TRIPLES.replace('\t', ", ")),
        TRIPLES.replace('\t', ";").replace("cat", "\"cat\""),
        ",head,tail,relation\n0,cat,pet,isa\n1,dog,pet,isa\n2,cat,fish,eats".to_owned(),
    ] {
        assert_eq!(facts_of(&saved), facts_of(TRIPLES), "{saved}");
    }
    assert_eq!(facts_of("\"a, \"\"b\"\"\",r,c"), "r(a, \"b\" c)");
    assert_eq!(facts_of("#tag\tr\tb\nb\tr\t\"a\"@en"), "r(#tag b) r(b \"a\"@en)");
}

#[test]
fn a_mistake_gets_its_line() {
    assert_fault(&format!("{TRIPLES}\ncow\tisa\n"), &["line 5", "no tail in column 3"]);
    assert_fault(&format!("{TRIPLES}a\tb\tc\td\n"), &["line 4", "has 4 columns"]);
    assert_fault(&format!("cow isa pet\n{TRIPLES}"), &["line 1", "only one column"]);
    assert_fault("a,r,b\n\"c,r,d\n", &["line 2", "does not close"]);
    assert_fault(&format!("{FEATURES}n,+,yes\n"), &["line 6", "`nas` is `yes`"]);
    assert_fault(&TRIPLES.replace("dog", "\x1b[32mdog\x1b[0m"), &["line 2", "colour code"]);
    assert_fault("p,-,-\nb,+,-\n", &["line 1", "needs their names"]);
    assert_fault("ipa,voi,voi\np,-,-\n", &["line 1", "two columns"]);
    assert_fault(&format!("{UNIMORPH}be\twas\n"), &["line 5", "no features"]);
    assert_fault(&SQUARE.replace("e 3 4", "e 3 5"), &["line 5", "from 1 to 4"]);
    assert_fault(&SQUARE.replace("e 3 4", "e 3 4 9"), &["line 5", "`e VERTEX VERTEX`"]);
    assert_fault(&SQUARE.replace("e 3 4\n", ""), &["line 2", "4 edges, but the file has 3"]);
    assert_fault(&format!("{SQUARE}n 1 1\nn 1 2"), &["line 8", "colour 1 already"]);
    assert_fault("p cnf 2 1\n1 -2 0", &["line 1", "`p edge"]);
    assert_fault("p edge 99999999999 0", &["at most 10,000,000"]);
}

#[test]
fn training_data_is_not_taken_for_relations() {
    let numbered = String::from_iter((0..30).map(|id| format!("{id}\tword{id}\tWORD{id}\n")));
    for data in [
        "walk twice\tWALK WALK\njump\tJUMP\n",
        "walk twice\njump\n",
        "id,source,target\n1,walk,WALK\n",
        "source\ttarget\tlabel\nwalk\tWALK\tgood\n",
        "a cat sat on it\tsit ( cat )\ttrain\n",
        "1\twalk twice\tWALK WALK\n2\trun twice\tRUN RUN\n",
        "q0\tfly to lima\tfly(lima)\n",
        &numbered,
    ] {
        assert_fault(data, &["line 1", "`lexsym induce"]);
    }
}

#[test]
fn colours_part_the_vertices_and_zero_is_none() {
    let order = |more: &str| {
        Group::of(&Lexicon::parse(&format!("{SQUARE}{more}"), "l").unwrap()).order().to_string()
    };
    assert_eq!(["", "n 1 0", "n 1 5", "N 1 5\nn 2 6"].map(order), ["8", "8", "2", "1"]);
}

#[test]
fn a_gzipped_file_is_a_lexicon_for_every_command() {
    let folder = Folder::with(&[("d.txt", "a cat\n"), ("new.tsv", "cat\tisa\tpet\n")]);
    let file = std::fs::File::create(folder.path("old.gz")).unwrap();
    let mut packer = flate2::write::GzEncoder::new(file, Default::default());
    packer.write_all(b"cat\tisa\tpet\ndog\tisa\tpet\n").unwrap();
    packer.finish().unwrap();
    folder.run("symmetries old.gz").exits(0).says("order: 2");
    folder.run("diff old.gz new.tsv").exits(1);
    folder.run("test old.gz").says("0 expectations");
    assert_eq!(folder.run("augment d.txt --lexicon old.gz --method group").rows(), ["a dog"]);
}

#[test]
fn a_repeated_tuple_counts_once_and_is_noted() {
    for (text, place) in [
        (format!("{TRIPLES}dog\tisa\tpet\n"), "line 4: isa(dog, pet) is on line 2"),
        (format!("{UNIMORPH}go\twent\tV;PST\n"), "line 5: V;PST(go, went) is on line 1"),
        (format!("{FEATURES}h,-,0\n"), "line 6: -voi(h) is on line 5"),
        ("p edge 2 2\ne 1 2\ne 2 1".to_owned(), "line 3: edge(1, 2) is on line 2"),
        ("types.t = ['a',\n'a']".to_owned(), "line 2: t(a) is on line 1"),
        (
            "{\"symbols\": [\"a\"], \"relations\": {\"r\": {\"tuples\": [[\"a\"],\n[\"a\"]]}}}"
                .into(),
            "line 2: r(a) is on line 1",
        ),
    ] {
        let note =
            format!("note: l: {place} already; a repeated tuple counts once (1 repeat in all)");
        Folder::with(&[("l", &text)]).run("symmetries l").exits(0).says(&note);
    }
    let once = "types.a = ['x']\ntypes.b = ['x']\nmeanings.x = 'X'";
    let syncretic = "features.number = ['sg', 'pl']\ntypes.noun.forms = \"sg pl\\nsheep sheep\"";
    for text in [once, syncretic, "p edge 1 1\ne 1 1"] {
        assert_eq!(Lexicon::parse(text, "l").unwrap().notes(), [""; 0]);
    }
}

#[test]
fn a_likely_slip_in_triples_is_noted() {
    let notes = |text: String| Lexicon::parse(&text, "l").unwrap().notes().concat();
    assert!(notes(format!("{TRIPLES}Cat\tisa\tpest")).contains("`Cat` and `cat` are read as two"));
    assert!(notes(format!("{TRIPLES}cow\tIsA\tpet")).contains("`IsA` and `isa`"));
    let relation_last = "a\tb\tnext\nb\tc\tnext\nc\td\tnext";
    assert_eq!(facts_of(relation_last), "next(a b) next(b c) next(c d)");
    assert!(notes(relation_last.to_owned()).contains("relation in the last column"));
    assert!(notes(format!("who\thow\twhat\n{TRIPLES}")).contains("line 1: read as a fact"));
}

#[test]
fn so_is_a_row_that_is_no_segment_or_no_inflection() {
    let read = |text: String| Lexicon::parse(&text, "l").unwrap();
    for total in ["Total,0,0", "TOTAL:,2,", "Sum"] {
        let table = read(format!("{FEATURES}{total}"));
        assert_eq!(table.len(), 4);
        assert_eq!(table.notes(), ["l: line 6: this row of totals is left out"]);
    }
    assert_eq!(read(format!("{FEATURES}total,+,0")).len(), 5);
    let notes = |first: &str| read(format!("{first}\n{UNIMORPH}")).notes().concat();
    assert!(notes("BE\tWAS\tv;pst").contains("`V;PST` and `v;pst` are read as two"));
    assert!(notes("WORD\tFORM\tTAGS").contains("line 1: read as a fact"));
    assert_eq!(notes("LEMMA\tFORM\tTAGS"), "");
}

fn with_spec(spec: &str) -> Folder {
    Folder::with(&[
        ("specs/main.toml", spec),
        ("specs/data/facts.tsv", TRIPLES),
        ("specs/data/more.toml", "include = 'facts.tsv'\ntypes.pet = ['cat', 'dog']"),
    ])
}

#[track_caller]
fn facts_in(spec: &str) -> String {
    facts(&Lexicon::read(with_spec(spec).path("specs/main.toml")).unwrap())
}

#[test]
fn a_spec_adds_to_what_it_includes() {
    let spec = "include = ['data/more.toml', 'data/facts.tsv']\ntypes.pet = ['cow']\n\
        [relations]\nisa = [['cow', 'pet']]\n\
        fed = { over = { a = 'pet' }, where = \"eats(a, 'fish')\" }";
    assert_eq!(
        facts_in(spec),
        "eats(cat fish) fed(cat) isa(cat pet) isa(cow pet) isa(dog pet) pet(cat) pet(cow) pet(dog)"
    );
    assert_eq!(with_spec(spec).run("symmetries specs/main.toml").exits(0).err, "");
    for name in ["alchemy", "clevr", "scan"] {
        let included = Lexicon::parse(&format!("include = '{name}'"), "l").unwrap();
        assert_eq!(included.to_json(), Lexicon::read(name).unwrap().to_json());
    }
}

#[test]
fn a_spec_takes_one_relation_of_a_file() {
    let spec = "[relations]\nisa = { file = 'data/facts.tsv' }";
    assert_eq!(facts_in(spec), "isa(cat pet) isa(dog pet)");
    let spec =
        "relations.likes = { file = 'data/facts.tsv', relation = 'eats', format = 'triples' }";
    assert_eq!(facts_in(spec), "likes(cat fish)");
}

#[test]
fn a_fault_names_the_file_that_has_it() {
    let fails = |spec: &str| with_spec(spec).run("symmetries specs/main.toml").exits(2);
    fails("\ninclude = 'facts.tsv'").says("main.toml: line 2: there is no file");
    fails("relations.eat = { file = 'data/facts.tsv' }").says("did you mean `eats`");
    fails("include = 'data/facts.tsv'\ntypes.isa = ['a']").says("`isa` has arity 2 here, and 1");
    fails("include = { file = 'data/facts.tsv', format = 'dimacs' }").says("a graph starts with");
    let folder = with_spec("include = 'data/more.toml'");
    folder.write("specs/data/facts.tsv", &format!("{TRIPLES}cow\tisa\n"));
    folder.run("test specs/main.toml").exits(2).says("facts.tsv: line 4: the row has no tail");
}

#[test]
fn a_spec_says_how_a_file_is_encoded() {
    let folder = Folder::with(&[
        ("bare.toml", "include = 'old.tsv'"),
        ("told.toml", "include = { file = 'old.tsv', encoding = 'windows-1252' }"),
    ]);
    std::fs::write(folder.path("old.tsv"), b"ros\xe9\tisa\twine\n").unwrap();
    folder.run("symmetries bare.toml").exits(2).says("old.tsv: line 1").says("encoding = ");
    folder.run("symmetries told.toml").exits(0).says("rosé");
}

#[test]
fn cycles_and_floods_of_files_are_refused() {
    let folder =
        Folder::with(&[("a.toml", "include = 'b.toml'"), ("b.toml", "\ninclude = 'a.toml'")]);
    let cycle = "b.toml: line 2: a spec cannot include itself: a.toml -> b.toml -> a.toml";
    folder.run("symmetries a.toml").exits(2).says(cycle);
    for at in 0..20 {
        folder.write(&format!("{at}.toml"), &format!("include = ['{0}.toml', '{0}.toml']", at + 1));
    }
    folder.write("20.toml", "types.t = ['a']");
    folder.run("symmetries 0.toml").exits(2).says("at most 16 deep");
    folder.run("symmetries 8.toml").exits(2).says("at most 256 other files");
    let piped = std::fs::File::open(folder.path("19.toml")).unwrap();
    let run = folder.command(&["symmetries", "-"]).stdin(piped).output().unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("cannot come through a pipe"));
}

#[test]
fn no_output_replaces_an_included_file() {
    let folder = with_spec("include = 'data/more.toml'\nmistake = 1");
    folder.write("d.tsv", "a cat\tCAT\n");
    for line in [
        "symmetries SPEC --dot",
        "test SPEC --junit",
        "augment d.tsv --lexicon SPEC -o",
        "augment d.tsv --composition SPEC --provenance",
        "fit d.tsv --lexicon SPEC -o",
        "generate SPEC -o",
        "report d.tsv --against d.tsv --invariants SPEC --html",
        "probe d.tsv --model-program none --lexicon SPEC --html",
    ] {
        let line = line.replace("SPEC", "specs/main.toml") + " specs/data/facts.tsv";
        folder.run(&line).exits(2).says("would overwrite the input");
    }
    assert_eq!(folder.read("specs/data/facts.tsv"), TRIPLES);
}

proptest! {
    #![proptest_config(crate::common::seeded(1000))]

    #[test]
    fn a_damaged_file_never_panics(
        text in prop::sample::select(vec![TRIPLES, FEATURES, UNIMORPH, SQUARE]),
        at: prop::sample::Index,
        cut in 0..12usize,
        patch in "[\t\r\n\",;# =0-9ep\u{e9}+-]{0,4}",
    ) {
        let mut letters: Vec<char> = text.chars().collect();
        let start = at.index(letters.len());
        letters.splice(start..letters.len().min(start + cut), patch.chars());
        match Lexicon::parse(&String::from_iter(letters), "damaged") {
            Ok(lexicon) => {
                lexicon.notes();
                let json = lexicon.to_json();
                prop_assert_eq!(Lexicon::parse(&json, "again").unwrap().to_json(), json)
            }
            Err(error) => prop_assert!(error.to_string().starts_with("damaged: ")),
        }
    }
}
