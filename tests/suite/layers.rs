//! Imports point one way: down the table in `docs/how/architecture.md`, and name their folder.

use std::fs;
use std::path::{Path, PathBuf};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// The names that follow `crate::`, alone or in braces, outside comments.
fn imports(code: &str) -> Vec<String> {
    let code = String::from_iter(code.lines().filter(|line| !line.trim().starts_with("//")));
    let names = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => Vec::from_iter(words(list.split('}').next().unwrap())),
        None => Vec::from_iter(words(rest).next()),
    });
    names.map(str::to_owned).collect()
}

#[test]
fn a_folder_imports_only_those_after_it() {
    let page = include_str!("../../docs/how/architecture.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| `cli/`"));
    let cells = rows.map_while(|line| line.split('|').nth(1));
    let order = Vec::from_iter(cells.flat_map(words));
    assert_eq!(order.len(), 8);
    let rank = |name: &str| order.iter().position(|&folder| folder == name);
    // What every folder may use without naming one.
    let shared = ["Error", "InputError", "Result", "error", "interrupt", "wording"];
    let mut checked = 0;
    for file in files_in(Path::new("src")).iter().filter(|file| file.iter().count() > 2) {
        let folder = file.iter().nth(1).unwrap().to_str().unwrap();
        let own = rank(folder).unwrap_or_else(|| panic!("the table lacks {folder}/"));
        for name in imports(&fs::read_to_string(file).unwrap()) {
            if !shared.contains(&name.as_str()) {
                let other = rank(&name).unwrap_or_else(|| panic!("{file:?}: {name} is no folder"));
                assert!(other >= own, "{file:?} imports {name}");
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn the_witness_checker_uses_no_search_and_alone_says_valid() {
    let checker = Path::new("src/semantics/witness");
    for file in files_in(Path::new("src")) {
        let text = fs::read_to_string(&file).unwrap();
        let code = Vec::from_iter(text.lines().filter(|line| !line.trim().starts_with("//")));
        if file.starts_with(checker) {
            let code = code.join("\n");
            assert!(imports(&code).iter().all(|it| it == "data" || it == "lexicon"), "{file:?}");
            assert!(
                !code.contains("super::super")
                    && !words(&code).any(|it| it == "egg" || it == "Group"),
                "{file:?}"
            );
        } else if !file.starts_with("src/plugin") {
            // Elsewhere the verdict is only compared, or matched in a pattern.
            let makes = |line: &&&str| {
                line.split_once("Judgement::Valid").is_some_and(|(before, after)| {
                    !before.ends_with("== ")
                        && !before.ends_with("!= ")
                        && !after.contains("=>")
                        && !before.contains("matches!")
                })
            };
            assert_eq!(code.iter().find(makes), None, "{file:?}");
        }
    }
}
