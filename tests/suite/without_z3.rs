//! What a build without the solver answers, and what it declines.

use crate::common::{COLOURS, Folder};

#[test]
fn the_group_still_answers() {
    let folder = Folder::with(&[("l.toml", COLOURS)]);
    assert_eq!(folder.run("maps l.toml --count").exits(0).out, "2\n");
    assert_eq!(folder.run("maps l.toml --count --injective --send red=blue").exits(0).out, "1\n");
    folder.run("explain l.toml red blue").exits(0).says("(red blue)(RED BLUE)");
    folder.run("explain l.toml red RED").exits(1).says("red cannot become RED: means(red, RED)");
}

#[test]
fn other_queries_say_how_to_get_the_solver() {
    let folder = Folder::with(&[("l.toml", COLOURS)]);
    folder.run("maps l.toml").exits(2).says("needs z3").says("./x install");
    folder.run("maps l.toml --count --one-way").exits(2).says("needs z3");
}
