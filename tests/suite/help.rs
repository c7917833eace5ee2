//! `--help` and shell completions.

use std::fs::File;

use crate::common::Folder;

fn subcommands(folder: &Folder) -> Vec<String> {
    let help = folder.run("--help").exits(0).out;
    let list = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

#[test]
fn every_subcommand_has_examples_that_run() {
    let rows = include_str!("../../examples/commands-train.tsv");
    let spec = include_str!("../../specs/weekdays.toml");
    let folder = Folder::with(&[("l.toml", include_str!("../../examples/counts.toml"))]);
    for name in ["train.tsv", "test.tsv", "more.tsv", "a.tsv", "b.tsv"] {
        folder.write(name, rows);
    }
    for name in ["old.toml", "new.toml", "specs/a.toml"] {
        folder.write(name, spec);
    }
    folder.write("grammar.toml", include_str!("../../specs/scan.toml"));
    folder.run("fit train.tsv -o model.json").exits(0);
    for name in subcommands(&folder) {
        let help = folder.run(&format!("{name} --help")).exits(0).out;
        let examples = help.split("\nExample").nth(1).unwrap_or_else(|| panic!("none in {name}"));
        for line in examples.lines().skip(1) {
            // Without what the shell does, and with less work.
            let line = line.split_once("lexsym ").unwrap().1.split(" > ").next().unwrap();
            let line = line.replace("15000", "15").replace("--all", "--count 15");
            assert!(line.starts_with(&name), "{line}");
            if cfg!(feature = "z3") || name != "maps" {
                let mut command = folder.command(&Vec::from_iter(line.split(' ')));
                let run = command.stdin(File::open(folder.path("old.toml")).unwrap()).output();
                let run = run.unwrap();
                assert!(matches!(run.status.code(), Some(0 | 1 | 3)), "{line}: {run:?}");
            }
        }
    }
}

#[test]
fn completions_know_the_subcommands_flags_and_methods() {
    let folder = Folder::with(&[]);
    let names = subcommands(&folder);
    assert_eq!(names.len(), 14);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.run(&format!("completions {shell}")).exits(0).says("skip-bad").out;
        assert!(names.iter().all(|name| script.contains(name)), "{shell}");
    }
    let complete = "COMP_WORDS=(lexsym augment --method gr); COMP_CWORD=3\n\
        _lexsym lexsym gr --method; echo \"${COMPREPLY[@]}\"";
    folder.write("try.bash", &(folder.run("completions bash").out + complete));
    let output = std::process::Command::new("bash").arg(folder.path("try.bash")).output();
    assert_eq!(output.unwrap().stdout, b"group grammar\n");
}
