//! `--database`.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Folder, sorted};

const TABLES: &str = include_str!("../../examples/library.sql");
const QUESTIONS: &str = include_str!("../../examples/library.jsonl");

fn create(folder: &Folder, name: &str, statements: &str) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    rusqlite::Connection::open(folder.path(name)).unwrap().execute_batch(statements).unwrap();
}

fn library() -> Folder {
    let folder = Folder::with(&[("train.jsonl", QUESTIONS)]);
    create(&folder, "l.sqlite", TABLES);
    folder
}

fn column(rows: &[String], key: &str) -> Vec<String> {
    let value = |row: &String| serde_json::from_str::<Value>(row).unwrap()[key].clone();
    sorted(rows.iter().map(value).map(|it| it.as_str().map_or(it.to_string(), str::to_owned)))
}

fn shops_in(id: &str, town: &str) -> String {
    let query = format!("SELECT name FROM shop WHERE town = '{town}'");
    format!("{}\n", json!({"db_id": id, "question": format!("shops in {town}"), "query": query}))
}

fn shops(towns: [&str; 2]) -> String {
    let [a, b] = towns;
    format!("CREATE TABLE shop (name, town); INSERT INTO shop VALUES ('x', '{a}'), ('y', '{b}');")
}

#[test]
fn literals_come_from_their_column_and_results_are_worked_out() {
    let folder = library();
    let run = folder.run("augment train.jsonl --database l.sqlite --all");
    let rows = run.says("a query that returns nothing (1)").says("follows: result").rows();
    let queries = [
        "SELECT count(*) FROM book WHERE branch = 'Harbour' AND on_loan = 1",
        "SELECT title FROM book WHERE author = 'Ines Varga'",
        "SELECT title FROM book WHERE author = 'Tom O''Dowd'",
    ];
    assert_eq!(column(&rows, "query"), queries);
    assert_eq!(
        column(&rows, "result"),
        [r#"["A Map of Moss","Paper Birds"]"#, r#"["Winter Bees"]"#, "[1]"]
    );
}

#[test]
fn the_example_database_is_what_its_source_makes() {
    let folder = library();
    fs::copy("examples/library.sqlite", folder.path("shipped.sqlite")).unwrap();
    let rows = |name| folder.run(&format!("augment train.jsonl --database {name} --all")).rows();
    assert_eq!(rows("shipped.sqlite"), rows("l.sqlite"));
}

#[test]
fn a_column_that_does_not_agree_with_the_database_is_emptied() {
    let folder = library();
    folder.write("train.jsonl", &QUESTIONS.replace("[2]", "[7]"));
    let run = folder.run("augment train.jsonl --database l.sqlite --all").says("emptied: result");
    assert_eq!(column(&run.rows(), "result"), ["null"; 3]);
    let table = "question,sql,answer\nloans of Northgate,SELECT count(*) FROM book WHERE branch = 'Northgate' AND on_loan = 1,\"[(2,)]\"\n";
    folder.write("train.csv", table);
    folder
        .run("augment train.csv --target sql --database l.sqlite")
        .exits(0)
        .says("'Harbour' AND on_loan = 1,\"[(1,)]\"");
}

#[test]
fn a_folder_has_a_database_for_each_id() {
    let data =
        [("alps", "Graz"), ("coast", "Cork"), ("isles", "Hull")].map(|it| shops_in(it.0, it.1));
    let folder = Folder::with(&[("train.jsonl", &data.concat())]);
    create(&folder, "all/alps/alps.sqlite", &shops(["Graz", "Linz"]));
    create(&folder, "all/coast.db", &shops(["Cork", "Brest"]));
    let line = "augment train.jsonl --database all --all";
    folder
        .run(line)
        .exits(2)
        .says("train.jsonl: line 3: all has no database `isles`")
        .says("--skip-bad");
    folder.write("all/isles.sqlite", "not a database, whatever its name says");
    folder.run(line).exits(2).says("isles.sqlite: this is no SQLite database");
    let run = folder.run(&format!("{line} --skip-bad")).says("(skipped 1 row)");
    let expected = [shops_in("alps", "Linz"), shops_in("coast", "Brest")];
    assert_eq!(run.rows(), expected.map(|it| it.trim().to_owned()));
    folder.run(&format!("{line} --skip-bad -o all/coast.db")).exits(2).says("would overwrite");
}

#[test]
fn an_id_does_not_lead_out_of_the_folder() {
    let folder = Folder::with(&[("all/readme.txt", "")]);
    create(&folder, "outside.sqlite", &shops(["Graz", "Linz"]));
    create(&folder, "...sqlite", &shops(["Graz", "Linz"]));
    for id in ["../outside", folder.path("outside").to_str().unwrap(), "..", ""] {
        folder.write("train.jsonl", &shops_in(id, "Graz"));
        folder.run("augment train.jsonl --database all").exits(2).says("has no database");
    }
}

#[test]
fn with_schemas_alone_a_query_must_prepare() {
    let schemas = json!([{"db_id": "alps", "table_names_original": ["shop", "sqlite_sequence"],
        "column_names_original": [[-1, "*"], [0, "name"], [0, "Name"], [0, "town"], [0, "a`b"], [1, "seq"]]}]);
    let broken = shops_in("alps", "Wels").replace("name", "owner").replace("shops in", "owners in");
    let data = [shops_in("alps", "Graz"), shops_in("alps", "Linz"), broken].concat();
    let folder = Folder::with(&[("train.jsonl", &data), ("tables.json", &schemas.to_string())]);
    let run = folder.run("augment train.jsonl --database tables.json --all");
    let run =
        run.says("1 of 3 queries").says("no such column: owner").says("a parent whose query fails");
    assert_eq!(column(&run.rows(), "question"), ["shops in Wels"]);
}

#[test]
fn a_database_that_is_none_is_an_error() {
    let folder = library();
    let whole = fs::read(folder.path("l.sqlite")).unwrap();
    fs::write(folder.path("cut.sqlite"), &whole[..600]).unwrap();
    fs::write(folder.path("noise.db"), [0xff, 0, 0x81, 7]).unwrap();
    folder.write("empty.db", "");
    folder.write("tables.json", "[\n{\"db_id\": 3}]");
    folder.write("words.tsv", "walk\tWALK\njump\tJUMP");
    create(&folder, "other.sqlite", &shops(["Graz", "Linz"]));
    for (name, cause) in [
        ("cut.sqlite", "cut short"),
        ("noise.db", "this is no SQLite database"),
        ("empty.db", "this is no SQLite database"),
        ("tables.json", "line 2: this is no list of schemas"),
        ("other.sqlite", "no such table: book"),
        (".", "no column says which database"),
        ("absent.sqlite", "absent.sqlite"),
    ] {
        folder
            .run(&format!("augment train.jsonl --database {name}"))
            .exits(2)
            .says(name)
            .says(cause);
    }
    assert!(!folder.path("absent.sqlite").exists());
    folder.run("augment words.tsv --database l.sqlite").exits(2).says("for targets in SQL");
    folder.run("augment train.jsonl --database l.sqlite --method geca").exits(2).says("no effect");
}

#[test]
fn nothing_is_written_to_a_database_or_beside_it() {
    let writing = [
        ("drop Old Mill", "DELETE FROM book WHERE branch = 'Old Mill'"),
        (
            "list and drop Harbour",
            "SELECT title FROM book WHERE branch = 'Harbour'; DROP TABLE book",
        ),
    ];
    let rows = writing
        .map(|(question, query)| format!("{}\n", json!({"question": question, "query": query})));
    let folder = Folder::with(&[("train.jsonl", &(QUESTIONS.to_owned() + &rows.concat()))]);
    let name = "a?b#%20.sqlite";
    create(&folder, name, &format!("{TABLES} PRAGMA journal_mode = WAL;"));
    let before = (folder.names(), fs::read(folder.path(name)).unwrap());
    let rows = folder.run(&format!("augment train.jsonl --database {name} --all")).rows();
    let authors = ["Ines Varga", "Tom O'Dowd"].map(|it| format!("Which books did {it} write?"));
    assert_eq!(column(&rows, "question"), authors);
    assert_eq!((folder.names(), fs::read(folder.path(name)).unwrap()), before);
}

#[test]
fn no_literal_is_the_name_of_a_column_or_of_another_kind_of_thing() {
    let data = "shops in Graz\tSELECT name FROM shop WHERE town = \"Graz\"\n\
        shops in Malta\tSELECT name FROM shop WHERE land = \"Malta\"";
    let folder = Folder::with(&[("train.tsv", data)]);
    let tables = "CREATE TABLE shop (name, town, land, mall); INSERT INTO shop VALUES ('a', 'Graz', 'Austria', 'Graz'),
        ('b', 'Malta', 'Austria', ''), ('c', 'Mall', 'Belgium', ''), ('d', 'Mosta', 'Malta', '');";
    create(&folder, "s.db", tables);
    let rows =
        folder.run("augment train.tsv --database s.db --all").says("name of a column").rows();
    let questions = Vec::from_iter(rows.iter().map(|row| row.split('\t').next().unwrap()));
    assert_eq!(questions, ["shops in Austria", "shops in Belgium", "shops in Mosta"]);
}

#[test]
fn a_model_keeps_the_values_and_opens_no_database_by_itself() {
    let folder = library();
    let made =
        folder.run("augment train.jsonl --database l.sqlite --count 3 --threads 1").exits(0).out;
    folder.run("fit train.jsonl --database l.sqlite -o model.json").exits(0);
    assert_eq!(
        folder.run("generate model.json --database l.sqlite --count 3 --threads 4").out,
        made
    );
    assert!(!folder.read("model.json").contains("l.sqlite"));
    let run = folder.run("generate model.json --all").says("no query is run without --database");
    assert_eq!(column(&run.says("'Old Mill'").rows(), "result"), ["null"; 4]);
}

#[test]
fn the_lexicon_that_induce_saves_replays_the_provenance() {
    let folder = Folder::with(&[("train.jsonl", &shops_in("alps", "Graz"))]);
    create(&folder, "alps.db", &shops(["Graz", "Linz"]));
    folder.run("augment train.jsonl --database . -o more.jsonl --provenance p.jsonl").exits(0);
    folder.run("induce train.jsonl --database . -o l.toml").exits(0).says("Graz, Linz");
    folder
        .run("verify more.jsonl --against train.jsonl --provenance p.jsonl --lexicon l.toml")
        .exits(0);
    folder.run("report more.jsonl --against train.jsonl").exits(0);
}

#[test]
fn a_result_that_few_rows_agree_in_is_not_kept() {
    let row = |question: &str, town: &str| {
        let query = format!("SELECT count(*) FROM shop WHERE town = '{town}'");
        format!(
            "{}\n",
            json!({"question": question.replace('@', town), "query": query, "answer": "1 shop"})
        )
    };
    for towns in [["Graz", "Graz"], ["Graz", "Bern"]] {
        let given = row("shops in @", towns[0])
            + &row("shops in @", towns[1])
            + &row("count those of @", "Graz");
        let folder = Folder::with(&[("a.jsonl", &given), ("town.txt", "Linz\n")]);
        let rows = folder.run("augment a.jsonl --values town.txt --all").rows();
        assert!(!rows.is_empty() && column(&rows, "answer").concat().is_empty(), "{rows:?}");
    }
}

#[test]
fn a_town_stays_beside_its_country() {
    let given =
        shops_in("a", "Graz").replace("in Graz", "in Graz, Austria") + &shops_in("a", "Bern");
    let rows = Folder::with(&[("a.jsonl", &given)]).run("augment a.jsonl --all").rows();
    assert_eq!(column(&rows, "question"), ["shops in Graz"]);
}
