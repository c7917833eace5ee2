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
