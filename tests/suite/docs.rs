//! The `console` blocks of the README and the manual, run as written.

#[test]
fn the_documented_commands_print_what_the_docs_say() {
    let cases = trycmd::TestCases::new();
    cases.case("README.md").case("docs/*.md");
    if !cfg!(feature = "z3") {
        let pages = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
        for page in pages.chain(["README.md".into()]) {
            let text = std::fs::read_to_string(&page).unwrap_or_default();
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
fn the_tutorial_shows_the_files_that_it_runs() {
    let page = include_str!("../../docs/tutorial.md");
    let first = include_str!("../../docs/tutorial.in/paints.toml");
    assert_eq!(blocks(page, "toml").join("\n"), first);
    let side = |dropped: char| -> String {
        let lines = blocks(page, "diff")[0].lines().filter(|line| !line.starts_with(dropped));
        lines.map(|line| format!("{}\n", &line[1..])).collect()
    };
    let edited = include_str!("../../docs/tutorial.in/edited.toml");
    assert_eq!(first.replace(&side('+'), &side('-')), edited);
}

#[test]
fn the_files_in_the_reference_open_and_meet_their_expectations() {
    let page = include_str!("../../docs/specs.md");
    let files = [blocks(page, "toml"), blocks(page, "json")].concat();
    let specs = files.iter().map(|text| lexsym::Spec::parse(text, "block").unwrap());
    let outcomes = Vec::from_iter(specs.flat_map(|spec| spec.test(lexsym::Group::DEFAULT_BUDGET)));
    assert!(!outcomes.is_empty());
    assert!(
        outcomes.iter().all(|outcome| outcome.verdict == lexsym::TestVerdict::Passed),
        "{outcomes:?}"
    );
}
