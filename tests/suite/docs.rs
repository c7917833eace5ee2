//! The README and the manual: their commands run, and their links lead somewhere.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::common::Folder;
use crate::pictures::{GREY, add_scenes, published_questions};

fn pages() -> Vec<PathBuf> {
    let inside =
        |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    let paths = inside("docs".into()).flat_map(inside).filter(|path| path.is_file());
    paths.chain(["README.md", "docs/README.md"].map(PathBuf::from)).collect()
}

/// A folder with the files that commands in the docs and in `--help` name.
pub(crate) fn with_usual_files() -> Folder {
    let folder = Folder::with(&[
        ("l.toml", include_str!("../../examples/counts.toml")),
        ("train.json", include_str!("../../examples/shops.jsonl")),
        ("train.conll", include_str!("../../examples/travel.conll")),
        ("chats.jsonl", include_str!("../../examples/chats.jsonl")),
        ("facts.tsv", include_str!("../../examples/birds.tsv")),
        ("towns.csv", "town\nLinz\n"),
        ("questions.jsonl", include_str!("../../examples/library.jsonl")),
        ("g.toml", include_str!("../../specs/scan.toml")),
        ("grammar.toml", include_str!("../../specs/scan.toml")),
    ]);
    for name in ["train.tsv", "test.tsv", "more.tsv", "a.tsv", "b.tsv"] {
        folder.write(name, include_str!("../../examples/commands-train.tsv"));
    }
    for name in ["old.toml", "new.toml", "lexicon.toml", "specs/a.toml"] {
        folder.write(name, include_str!("../../specs/weekdays.toml"));
    }
    fs::copy("examples/library.sqlite", folder.path("library.sqlite")).unwrap();
    folder.run("fit train.tsv -o model.json").exits(0);
    folder.run("symmetries scan --certificate evidence.jsonl").exits(0);
    folder
}

/// Runs a line without the shell's part of it, and with less work. Any verdict will do.
#[track_caller]
pub(crate) fn assert_runs(folder: &Folder, line: &str) {
    let line = line.split_once("lexsym ").unwrap().1.split(['>', '#']).next().unwrap();
    let line = format!("{line} ").replace("000", "").replace("--all ", "--count 15 ");
    if cfg!(feature = "z3") || !line.starts_with("maps") {
        let mut command = folder.command(&Vec::from_iter(line.split_whitespace()));
        let run = command.stdin(File::open(folder.path("old.toml")).unwrap()).output().unwrap();
        assert!(matches!(run.status.code(), Some(0 | 1 | 3)), "{line}: {run:?}");
    }
}

#[test]
fn the_commands_that_show_no_output_run() {
    let (folder, mut count) = (with_usual_files(), 0);
    add_scenes(&folder, "", "images/train/", GREY);
    folder.write("questions/CLEVR_train_questions.json", &published_questions());
    let is_placeholder = |word: &str| word.starts_with(char::is_uppercase);
    for page in pages().iter().map(|path| fs::read_to_string(path).unwrap()) {
        let prose = page.split("```").step_by(2);
        let inline = prose.flat_map(|text| text.split('`').skip(1).step_by(2));
        for line in inline.chain(blocks(&page, "sh").into_iter().flat_map(str::lines)) {
            let line = line.rsplit("| ").next().unwrap();
            // Python's tests have the neural quantiser.
            let is_whole = line.split(' ').count() > 2
                && !line.split(' ').any(is_placeholder)
                && !line.contains("lexsym.neural");
            if line.starts_with("lexsym ") && is_whole {
                assert_runs(&folder, line);
                count += 1;
            }
        }
    }
    assert!(count >= 18, "{count}");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        kept.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages().into_iter().chain(["CHANGELOG.md".into()]) {
        let index = fs::read_to_string(page.with_file_name("README.md")).unwrap();
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || index.contains(&format!("({name})")), "{page:?}");
        let text = String::from_iter(fs::read_to_string(&page).unwrap().split("```").step_by(2));
        // Rasa's marks look like links, and stand in code.
        let text = String::from_iter(text.split('`').step_by(2));
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&file).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(file.exists() && (heading.is_empty() || has_heading()), "{page:?}: {link}");
        }
    }
}

#[test]
fn the_documented_commands_print_what_the_docs_say() {
    let cases = trycmd::TestCases::new();
    cases.case("README.md").case("docs/*/*.md");
    if !cfg!(feature = "z3") {
        for page in pages() {
            let text = fs::read_to_string(&page).unwrap();
            if text.contains("$ lexsym maps") || text.contains("$ lexsym explain") {
                cases.skip(page);
            }
        }
    }
}

/// The fenced blocks of one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_guides_show_the_files_that_they_run() {
    let file = |name: &str| fs::read_to_string(format!("docs/guides/{name}")).unwrap();
    let (lexicons, regression) = (file("lexicons.md"), file("regression.md"));
    assert_eq!(blocks(&lexicons, "tsv"), [file("lexicons.in/paints.tsv")]);
    assert_eq!(blocks(&lexicons, "toml"), [file("lexicons.in/paints.toml")]);
    assert_eq!(blocks(&regression, "toml"), [file("regression.in/animals.toml")]);
    assert!(file("regression.in/animals.tsv").contains(blocks(&regression, "tsv")[0]));
}

#[test]
fn the_files_in_the_reference_open_and_meet_their_expectations() {
    let page = include_str!("../../docs/reference/specs.md");
    let files = [blocks(page, "toml"), blocks(page, "json")].concat();
    let specs = files.iter().map(|text| lexsym::Spec::parse(text, "block").unwrap());
    let outcomes = Vec::from_iter(specs.flat_map(|spec| spec.test(lexsym::Group::DEFAULT_BUDGET)));
    assert!(!outcomes.is_empty());
    assert!(
        outcomes.iter().all(|outcome| outcome.verdict == lexsym::TestVerdict::Passed),
        "{outcomes:?}"
    );
}
