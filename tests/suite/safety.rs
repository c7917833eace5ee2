//! A run that cannot finish leaves the old output, and nothing else.

use std::fs::File;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::common::{Folder, LEXSYM};

const HOME: &str = include_str!("../../examples/home.tsv");
const OUTPUTS: &str = "augment d.tsv -o out.tsv --provenance p.jsonl";

/// It ignores signals, and starts a child that holds its pipes and its standard error.
const STUBBORN: &str = "trap '' INT TERM HUP QUIT\nsleep 100 &\nread line\necho > asked\n";

fn folder(judge: &str) -> Folder {
    Folder::with(&[("d.tsv", HOME), ("out.tsv", "old"), ("judge.sh", judge)])
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    let mut names = folder.names();
    names.retain(|name| name != "asked");
    assert_eq!(names, ["d.tsv", "judge.sh", "out.tsv"]);
    assert_eq!(folder.read("out.tsv"), "old");
}

/// Runs `lexsym` after these commands of the shell.
fn shell(folder: &Folder, before: &str, arguments: &str) -> Child {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{before}\nexec \"$0\" {arguments}")).arg(LEXSYM);
    command.current_dir(folder.path("")).stderr(Stdio::piped()).spawn().unwrap()
}

fn judged(folder: &Folder, before: &str, flags: &str) -> Child {
    shell(folder, before, &format!("{OUTPUTS} --composition-program 'sh judge.sh' {flags}"))
}

/// The exit code and standard error, which ends only once no descendant is left to hold it open.
fn outcome(child: Child) -> (Option<i32>, String) {
    let (send, receive) = std::sync::mpsc::channel();
    std::thread::spawn(move || send.send(child.wait_with_output().unwrap()));
    let output = receive.recv_timeout(Duration::from_secs(50)).expect("a process lives on");
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn signal_once_asked(folder: &Folder, child: &mut Child, signal: &str) {
    while !folder.path("asked").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(folder.names().iter().any(|name| name.starts_with(".lexsym-")));
    send(signal, child);
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_signal_ends_the_run_and_its_programs() {
    for (signal, code) in [("INT", 130), ("QUIT", 131), ("TERM", 143)] {
        let folder = folder(&format!("{STUBBORN}wait"));
        let mut child = judged(&folder, "", "");
        signal_once_asked(&folder, &mut child, signal);
        let read = "read 20 rows of d.tsv; columns: source = 1, target = 2\n";
        assert_eq!(outcome(child), (Some(code), read.to_owned()));
        assert_untouched(&folder);
    }
}

#[cfg(feature = "z3")]
#[test]
fn ctrl_c_in_the_solver_is_no_spent_budget() {
    let clique = |size: usize| {
        let pairs = (0..size).flat_map(|a| (0..size).map(move |b| vec![a, b]));
        let apart = pairs.filter(|pair| pair[0] != pair[1]).collect();
        crate::common::structures::Small { size, relations: vec![(2, apart)] }.to_json()
    };
    let folder = Folder::with(&[("pigeons", &clique(16)), ("holes", &clique(15))]);
    // The job is all solver but for its first moments, and ends with 130 in those too.
    for wait in [500, 1500] {
        let job = "maps pigeons holes --one-way --json --budget 1000000000000 > out";
        let child = shell(&folder, "", job);
        std::thread::sleep(Duration::from_millis(wait));
        send("INT", &child);
        assert_eq!(outcome(child), (Some(130), String::new()));
        assert_eq!(folder.read("out"), "");
    }
}

#[test]
fn nohup_is_respected() {
    let folder = folder(&format!("{STUBBORN}until [ -e sent ]; do sleep 0.05; done; exit 7"));
    let mut child = judged(&folder, "trap '' HUP", "");
    signal_once_asked(&folder, &mut child, "HUP");
    folder.write("sent", "");
    let (code, message) = outcome(child);
    assert!(code == Some(2) && message.contains("exit status: 7"), "{code:?} {message}");
}

#[test]
fn a_program_that_dies_or_hangs_takes_its_children_with_it() {
    for (last, flags, cause) in
        [("kill -9 $$", "", "ended without an answer"), ("wait", "--timeout 1", "no answer within")]
    {
        let folder = folder(&format!("{STUBBORN}{last}"));
        let (code, message) = outcome(judged(&folder, "", flags));
        assert!(code == Some(2) && message.contains(cause), "{code:?} {message}");
        assert_untouched(&folder);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file() {
    for job in [OUTPUTS, "fit d.tsv -o out.tsv", "report d.tsv --against d.tsv --html out.tsv"] {
        let folder = folder("");
        // Past 512 bytes, a write fails as on a full disk.
        let (code, message) = outcome(shell(&folder, "ulimit -f 1", job));
        assert!(code == Some(2) && message.contains("out.tsv: File too large"), "{message}");
        assert_untouched(&folder);
    }
}

#[test]
fn a_file_that_is_redirected_to_standard_input_is_not_overwritten() {
    let folder = folder("");
    let mut command = folder.command(&["augment", "-", "-o", "d.tsv"]);
    let output = command.stdin(File::open(folder.path("d.tsv")).unwrap()).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("would overwrite the input"));
    assert_eq!((output.status.code(), folder.read("d.tsv")), (Some(2), HOME.to_owned()));
}

#[test]
fn a_programs_script_is_not_overwritten() {
    let folder = folder("kept");
    for (job, flag) in [
        ("augment d.tsv -o", "composition"),
        ("augment d.tsv --method archer -o", "reorderer"),
        ("align d.tsv -o", "aligner"),
        ("induce d.tsv -o", "quantiser"),
        ("verify d.tsv --valid-out", "composition"),
    ] {
        let line = format!("{job} judge.sh --{flag}-program");
        let run = folder.run_with(&Vec::from_iter(line.split(' ').chain(["sh judge.sh"])));
        run.exits(2).says("would overwrite the input judge.sh");
    }
}

#[test]
fn a_job_that_makes_nothing_prints_no_header() {
    let folder = Folder::with(&[("a.csv", "source,target\nwalk on,WALK\n")]);
    assert_eq!(folder.run("augment a.csv").exits(3).out, "");
}

#[test]
fn a_closed_pipe_does_not_change_a_verdict() {
    let folder = Folder::with(&[("a.tsv", "walk\tI_JUMP\n")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command(&["verify", "a.tsv", "--composition", "scan"]);
    let output = command.stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "read 1 row of a.tsv; columns: source = 1, target = 2\n\
         next: --rejected-out, --unknown-out and --valid-out sort the rows into files\n"
    );
}
