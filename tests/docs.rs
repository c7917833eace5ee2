//! The `console` blocks of the README and the manual, run as written.

#[test]
fn the_documented_commands_print_what_the_docs_say() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
