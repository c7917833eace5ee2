//! `--values`.

use std::collections::HashSet;

use lexsym::{AugmentOptions, Augmenter, Examples, Values};

use crate::common::{COLOURS, Folder};

const ORDERS: &str = include_str!("../../examples/orders.tsv");
const KETTLE: &str = "put the kettle in my basket\tput the [product : kettle] in my basket";
const WOK: &str = "put the wok in my basket\tput the [product : wok] in my basket";
const LINZ: &str = "send my parcel to Linz\tsend my parcel to [town : Linz]";

fn with_values(data: &str, name: &str, values: &str) -> crate::common::Run {
    let folder = Folder::with(&[("train", data), (name, values)]);
    folder.run(&format!("augment train --values {name} --all"))
}

fn without_header(run: crate::common::Run) -> Vec<String> {
    Vec::from_iter(run.rows().into_iter().filter(|row| !row.starts_with("utterance")))
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    for (name, text) in [
        ("v.csv", "product,town\nkettle,Linz\nwok,\n"),
        ("v.csv", "\u{feff}Our list\r\n\r\nProduct;TOWN\r\nkettle;Linz\r\n\r\n wok ;\r\n"),
        ("v.csv", ",product,town\n0,kettle,Linz\n1,wok,\n"),
        ("v.tsv", "id\tproduct\ttown\n1\tkettle\tLinz\n2\twok\tGraz\n"),
        ("v.tsv", "product\tkettle\nproduct\twok\ntown\tLinz\n"),
        ("v.csv", "kettle,product\nwok,product\nLinz,town\n"),
        ("v.csv", "value,note,slot\nkettle,,product\nwok,new,product\nLinz,,town\n"),
        ("v.csv", ",0,1\n0,product,kettle\n1,product,wok\n2,town,Linz\n"),
        ("v.json", r#"{"product": ["kettle", "wok", null], "town": ["Linz"]}"#),
        ("v.json", r#"{"product": {"0": "kettle", "1": "wok"}, "town": {"0": "Linz", "1": null}}"#),
        ("v.json", r#"[["product", "kettle"], ["product", "wok"], ["town", "Linz"]]"#),
        ("v.jsonl", "{\"product\": \"kettle\"}\n{\"product\": \"wok\", \"town\": \"Linz\"}"),
        (
            "v.json",
            r#"[{"name": "product", "values": ["kettle", "wok"]}, {"name": "town", "values": ["Linz"]}]"#,
        ),
    ] {
        assert_eq!(without_header(with_values(ORDERS, name, text)), [KETTLE, WOK, LINZ], "{text}");
    }
    for (name, text) in [
        ("list.txt", "product\nkettle\nwok\n"),
        ("product.txt", "kettle\nwok"),
        ("Product.csv", "value\nkettle\nwok"),
        ("product.csv", ",0\n0,kettle\n1,wok"),
        ("product.json", r#"["kettle", "wok"]"#),
    ] {
        assert_eq!(without_header(with_values(ORDERS, name, text)), [KETTLE, WOK], "{text}");
    }
}

#[test]
fn files_may_be_repeated_and_in_another_encoding() {
    let folder = Folder::with(&[("train.tsv", ORDERS), ("product.txt", "wok")]);
    std::fs::write(folder.path("town.txt"), b"W\xf6rgl").unwrap();
    let line = "augment train.tsv --values product.txt --values town.txt --all";
    folder.run(line).exits(2).says("town.txt");
    folder
        .run(&format!("{line} --encoding windows-1252"))
        .exits(0)
        .says(WOK)
        .says("[town : Wörgl]");
    folder.run(&format!("{line} -o town.txt")).exits(2).says("would overwrite");
    folder.run("augment train.tsv --values product.txt --method geca").exits(2).says("no effect");
}

#[test]
fn a_name_that_matches_nothing_gets_a_suggestion_and_the_places() {
    with_values(ORDERS, "v.csv", "product,twon\nwok,Linz\n")
        .exits(2)
        .says("v.csv: line 1: no slot, argument or column is named `twon`")
        .says("did you mean `town`? there are: product, town");
    with_values(ORDERS, "v.csv", "product,wok\ntown,Linz\ncolour,red\n").exits(2).says("line 3");
    with_values(ORDERS, "products.txt", "wok\n").exits(2).says("did you mean `product`?");
    with_values(ORDERS, "list.txt", "wok\nkettle\ntown\npan").exits(2).says("neither `wok`");
    with_values(ORDERS, "v.csv", "product\n").exits(2).says("there are no values");
    with_values(ORDERS, "v.csv", "product\nwok\npan, large\n").exits(2).says("line 3");
}

#[test]
fn a_name_matches_by_its_last_part_and_quotes_are_escaped() {
    let top = "dim the hall\t[IN:DIM dim the [SL:ROOM hall ] ]";
    let rows = with_values(top, "room.txt", "attic").rows();
    assert_eq!(rows, ["dim the attic\t[IN:DIM dim the [SL:ROOM attic ] ]"]);

    let call = "dim the hall to 40\t{\"name\": \"dim\", \"arguments\": {\"room\": \"hall\", \"level\": 40}}";
    with_values(call, "v.tsv", "dim.room\tsea \"view\" a\\b\nlevel\t25")
        .exits(0)
        .says(r#""room": "sea \"view\" a\\b", "level": 40"#)
        .says(r#""room": "hall", "level": 25"#);
    with_values(call, "v.tsv", "level\t25\nlevel\tlow")
        .exits(2)
        .says("v.tsv: line 2: `low` cannot be a value of `level`: a number must stand there");

    let sql = "shops in Graz\tSELECT name FROM shop WHERE town = 'Graz'\n\
        towns that contain Bad\tSELECT name FROM shop WHERE town LIKE '%Bad%'";
    let rows = with_values(sql, "v.tsv", "shop.town\nL'Aquila\nWien_22").rows();
    let expected = [
        "shops in L'Aquila\tSELECT name FROM shop WHERE town = 'L''Aquila'",
        "shops in Wien_22\tSELECT name FROM shop WHERE town = 'Wien_22'",
        "towns that contain L'Aquila\tSELECT name FROM shop WHERE town LIKE '%L''Aquila%'",
    ];
    assert_eq!(rows, expected);
    with_values(&sql.replace('\'', "\""), "town.txt", "Linz\nName").exits(0).says("= \"Linz\"");
    let double = sql.lines().next().unwrap().replace('\'', "\"");
    with_values(&double, "town.txt", "Linz\nName").exits(2).says("would be read as a column");
}

#[test]
fn a_value_that_the_layout_cannot_hold_is_refused_with_its_line() {
    let folder = Folder::with(&[
        ("train.tsv", ORDERS),
        ("v.csv", "product\nwok\npan [large]\n\"two\nlines\"\n"),
        ("v.json", "{\"product\": [\n\"wok\",\n\"a\\tb\"]}"),
    ]);
    let run = |flags: &str| folder.run(&format!("augment train.tsv --all --values {flags}"));
    run("v.csv").exits(2).says("v.csv: line 3: `pan [large]`").says("a bracket");
    run("v.json").exits(2).says("v.json: line 3").says("a tab");
    assert_eq!(without_header(run("v.csv --skip-bad").says("line 4").says("(skipped)")), [WOK]);
}

#[test]
fn no_value_hides_an_old_one_or_repeats_its_neighbour() {
    let data =
        "buy the red lamp\tbuy the [colour : red] lamp\nbuy the wok\tbuy the [product : wok]";
    let run = with_values(data, "v.tsv", "product\tred lamp\nproduct\tThe Rack\ncolour\tblue");
    let run = run.says("across one of its own values: red lamp").says("repeats the word beside it");
    assert_eq!(run.rows(), ["buy the blue lamp\tbuy the [colour : blue] lamp"]);
}

#[test]
fn each_of_thousands_of_values_gets_a_row() {
    let sentence = |verb| format!("{verb} desk lamp now\t{verb} [product : desk lamp] now\n");
    let verbs = ["buy", "order", "find", "show", "return", "ship", "wrap", "rate", "sell", "hold"];
    let names = String::from_iter((0..5000).map(|number| format!("Widget M{number}\n")));
    let folder =
        Folder::with(&[("train.tsv", &verbs.map(sentence).concat()), ("product.txt", &names)]);
    let rows = folder.run("augment train.tsv --values product.txt --count 5000").rows();
    let values = rows.iter().map(|row| row.split_once(" : ").unwrap().1);
    assert_eq!(HashSet::<&str>::from_iter(values).len(), 5000);
    for verb in verbs {
        assert_eq!(rows.iter().filter(|row| row.starts_with(verb)).count(), 500);
    }
}

#[test]
fn a_world_whose_places_have_one_value_each_takes_new_ones() {
    let data = "db_id\tquestion\tquery\nalps\tshops in Graz\tSELECT a FROM shop WHERE town = 'Graz'\n\
        coast\tshops in Cork\tSELECT a FROM shop WHERE town = 'Cork'";
    let run = with_values(data, "v.csv", "alps/shop.town\nLinz").exits(0);
    assert!(
        run.out.ends_with("query\nalps\tshops in Linz\tSELECT a FROM shop WHERE town = 'Linz'\n")
    );
}

#[test]
fn a_written_type_takes_values_if_their_meanings_are_known() {
    let folder = Folder::with(&[
        ("train.tsv", "paint it red\tPAINT RED"),
        ("l.toml", COLOURS),
        ("own.toml", &COLOURS.replace("BLUE", "AZURE")),
        ("related.toml", &format!("{COLOURS}[relations]\ndarker = [['blue', 'red']]")),
        ("colour.txt", "green"),
    ]);
    let run = |spec: &str| {
        folder.run(&format!("augment train.tsv --lexicon {spec} --values colour.txt --all"))
    };
    assert_eq!(run("l.toml").rows(), ["paint it blue\tPAINT BLUE", "paint it green\tPAINT GREEN"]);
    run("own.toml").exits(2).says("a new one's is not known");
    run("related.toml").exits(2).says("which a new one would lack");
}

#[test]
fn models_lexicons_reports_and_provenance_know_the_values() {
    let values = include_str!("../../examples/orders-values.csv");
    let folder = Folder::with(&[("train.tsv", ORDERS), ("v.csv", values)]);
    folder.run("augment train.tsv --values v.csv --count 3 -o a.tsv --provenance p.jsonl").exits(0);
    folder.run("fit train.tsv --values v.csv -o model.json").exits(0);
    let generated = folder.run("generate model.json --count 3").exits(0).out;
    assert_eq!(generated, folder.read("a.tsv").split_once('\n').unwrap().1);
    folder.run("fit train.tsv -o bare.json").exits(0);
    folder.run("generate bare.json --values v.csv --all -o g.tsv --provenance g.jsonl").exits(0);
    folder.run("induce train.tsv --values v.csv -o l.toml").exits(0).says("desk lamp, kettle");
    for rows in ["a.tsv --provenance p.jsonl", "g.tsv --provenance g.jsonl", "a.tsv"] {
        let verify =
            |flags| folder.run(&format!("verify {rows} --against train.tsv --json {flags}"));
        assert_eq!(verify("--values v.csv").images(), 3);
        assert_eq!(verify("--lexicon l.toml").json()["valid"], 3);
        assert_eq!(verify("").images(), 0);
    }
    folder.run("report a.tsv --against train.tsv --values v.csv --json").exits(0).says("Bad Ischl");
}

#[test]
fn the_library_takes_pairs() {
    let examples = Examples::from_pairs([("dim the hall", "dim the [room : hall]")]);
    let mut options = AugmentOptions::default();
    options.values.push(Values::from_pairs([("room", "attic")]));
    let augmenter = Augmenter::fit(&examples, options).unwrap();
    let (texts, _) =
        augmenter.apply(&["dim the hall", "dim the [room : hall]"], 0, 0).unwrap().unwrap();
    assert_eq!(texts, ["dim the attic", "dim the [room : attic]"]);
}
