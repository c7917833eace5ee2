//! `geca`, `subs` and `scfg`, on data small enough to list what each must make.

use crate::common::Folder;

const QUESTIONS: &str = "\
name rivers in ohio\task( river( in( state(ohio))))
name cities in new york\task( city( in( state(new york))))
count cities in states near utah\task( count( city( in( states( near( state(utah)))))))
";
/// Each word is linked to the symbol that it says.
const LINKS: &str = "0-0 1-1 2-2 3-3\n0-0 1-1 2-2 3-3 4-3\n0-1 1-2 2-3 3-4 4-5 5-6\n";

fn made(name: &str, data: &str, flags: &str) -> Vec<String> {
    let folder = Folder::with(&[(name, data), ("links", LINKS)]);
    folder.run(&format!("augment {name} {flags}")).rows()
}

#[test]
fn geca_exchanges_fragments_that_share_an_environment_wherever_they_occur() {
    let data = "walk\tWALK\njump\tJUMP\nwalk twice\tWALK WALK\n";
    let rows = made("train.tsv", data, "--method geca --all");
    assert!(rows.contains(&"jump twice\tJUMP JUMP".to_owned()), "{rows:?}");
    assert!(
        rows.iter().all(|row| !data.contains(&format!("{}\t", row.split('\t').next().unwrap())))
    );
}

#[test]
fn geca_exchanges_fragments_with_gaps_in_plain_sentences() {
    let data = "then she picks the little box up at home\n\
                then she puts the little box down at home\n\
                Pat picks cats up\n";
    let rows = made("train.txt", data, "--method geca --all");
    assert!(rows.contains(&"Pat puts cats down".to_owned()), "{rows:?}");
}

#[test]
fn geca_reads_scripts_without_spaces() {
    let data = "我喜欢红色的花\t花 红\n我喜欢蓝色的花\t花 蓝\n这辆红色的车很快\t车 红 快\n";
    let rows = made("train.tsv", data, "--method geca --all");
    assert!(rows.contains(&"这辆蓝色的车很快\t车 蓝 快".to_owned()), "{rows:?}");
}

#[test]
fn subs_exchanges_the_arguments_of_one_symbol() {
    let rows = made("train.tsv", QUESTIONS, "--method subs --links links --all");
    let deeper = "name rivers in states near utah\task( river( in( states( near( state(utah))))))";
    assert!(rows.contains(&deeper.to_owned()), "{rows:?}");
    assert!(
        rows.contains(&"count cities in ohio\task( count( city( in( state(ohio)))))".to_owned())
    );
    // `near` has only ever taken one argument.
    assert!(rows.iter().all(|row| !row.contains("near") || row.contains("near utah")));
}

#[test]
fn scfg_abstracts_entities_and_whole_phrases() {
    let data = format!("{QUESTIONS}name states near ohio\task( states( near( state(ohio))))\n");
    let links = format!("{LINKS}0-0 1-1 2-2 3-3\n");
    let folder = Folder::with(&[("train.tsv", &data), ("links", &links)]);
    let rows = folder.run("augment train.tsv --method scfg --links links --all").rows();
    for row in [
        "name states near new york\task( states( near( state(new york))))",
        "name cities in states near utah\task( city( in( states( near( state(utah))))))",
    ] {
        assert!(rows.contains(&row.to_owned()), "{rows:?}");
    }
    // No target has rivers inside `in`.
    assert!(rows.iter().all(|row| !row.contains("in rivers")));
}

#[test]
fn scfg_concatenates_when_asked() {
    let rows =
        made("train.tsv", QUESTIONS, "--method scfg --links links --concatenate 3 --count 20");
    let has_three_parts = |text: &str| text.split(" </s> ").count() == 3;
    assert!(rows.len() == 20 && rows.iter().all(|row| row.split('\t').all(has_three_parts)));
    let folder = Folder::with(&[("train.tsv", QUESTIONS)]);
    folder.run("augment train.tsv --method geca --concatenate 2").exits(2).says("scfg");
}

#[test]
fn a_baseline_that_cannot_apply_says_why() {
    let long = format!("{}\t{}\n", "a ".repeat(3000), "A ".repeat(3000));
    let folder = Folder::with(&[
        ("one.tsv", "walk\tWALK\n"),
        ("long.tsv", &long),
        ("plain.txt", "a cat\na dog\n"),
        ("variables.tsv", "a cat ran\tcat 1 run 2 1\na dog ran\tdog 1 run 2 1\n"),
    ]);
    for method in ["geca", "subs", "scfg"] {
        for file in ["one.tsv", "long.tsv"] {
            folder.run(&format!("augment {file} --method {method}")).exits(3).says("declined");
        }
    }
    folder.run("augment plain.txt --method subs").exits(2).says("one source and one target");
    folder.run("augment variables.tsv --method subs").exits(3).says("would not renumber");
}

#[test]
fn baselines_give_the_same_bytes_with_any_number_of_threads() {
    let folder = Folder::with(&[("train.tsv", include_str!("../../examples/home.tsv"))]);
    for method in ["geca", "subs", "scfg"] {
        let line =
            |threads| format!("augment train.tsv --method {method} --count 10 --threads {threads}");
        assert_eq!(folder.run(&line(1)).exits(0).says("sampled").out, folder.run(&line(3)).out);
    }
}

#[test]
fn a_name_moves_whole_although_only_its_first_word_is_linked() {
    let data = "rivers in ohio\task(river(in(stateid(ohio))))\n\
                cities in new york\task(city(in(stateid(new york))))\n\
                lakes in utah state\task(lake(in(stateid(utah))))\n";
    let spaced = data.replace('(', "( ").replace("stateid( ", "stateid(");
    let links = "0-1 1-2 2-3\n".repeat(3);
    let folder = Folder::with(&[("train.tsv", &spaced), ("links", &links)]);
    let rows = folder.run("augment train.tsv --method subs --links links --all").rows();
    assert!(rows.iter().any(|row| row.starts_with("rivers in new york\t")), "{rows:?}");
    for row in &rows {
        let (source, target) = row.split_once('\t').unwrap();
        assert_eq!(source.contains("new") || source.contains("york"), target.contains("york"));
        assert_eq!(source.contains("state"), target.contains("utah"), "{row}");
    }
}
