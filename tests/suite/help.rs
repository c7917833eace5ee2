//! `--help` and shell completions.

use crate::common::Folder;
use crate::docs::{assert_runs, with_usual_files};

fn subcommands(folder: &Folder) -> Vec<String> {
    let help = folder.run("--help").exits(0).out;
    let list = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

#[test]
fn each_help_starts_with_examples_that_run() {
    let folder = with_usual_files();
    #[cfg(unix)]
    {
        let model = std::path::absolute("examples/home_model.py").unwrap();
        std::os::unix::fs::symlink(model, folder.path("model.py")).unwrap();
    }
    for name in subcommands(&folder) {
        let help = folder.run(&format!("{name} --help")).exits(0).out;
        assert!(help.contains("\nArguments:\n"), "{help}");
        let examples =
            help.split("\n\n").nth(1).filter(|it| it.starts_with("Example")).expect(&help);
        for line in examples.lines().skip(1) {
            assert!(line.contains(&format!("lexsym {name} ")), "{line}");
            assert_runs(&folder, line);
        }
    }
}

#[test]
fn completions_know_the_subcommands_flags_and_methods() {
    let folder = Folder::with(&[]);
    let names = subcommands(&folder);
    assert_eq!(names.len(), 16);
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

#[test]
fn the_flags_of_one_method_stand_apart_and_last() {
    let help = Folder::with(&[]).run("augment --help").exits(0).out;
    let at = |text: &str| help.find(text).expect(text);
    let order =
        ["--method <", "Output:", "--source <", "Method grammar:", "--max-depth", "--top-k"];
    assert!(order.map(at).is_sorted(), "{help}");
}
