//! `lexsym augment`, as a user runs it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{COLOURS, Folder, Run};
use lexsym::{AugmentOptions, Augmenter, Examples, Trust};

const HOME: &str = include_str!("../../examples/home.tsv");

fn all(lexicon: &str, data: &str, flags: &str) -> Run {
    Folder::with(&[("l.toml", lexicon), ("d.txt", data)])
        .run(&format!("augment d.txt --lexicon l.toml --all {flags}"))
}

/// Sentences that have 200 times 200 images.
fn many() -> Folder {
    let rows: String = (0..200).map(|n| format!("{n} then w{}\tseq({n})\n", n)).collect();
    Folder::with(&[("d.tsv", &rows), ("l.toml", "types.number = { from = 0, to = 999 }")])
}

#[test]
fn text_that_is_not_swapped_keeps_its_bytes() {
    let made = all(COLOURS, "Red,  d'accord:\u{a0}(red) reddish\tf(RED,'a  b')\n", "");
    assert_eq!(made.rows(), ["Blue,  d'accord:\u{a0}(blue) reddish\tf(BLUE,'a  b')"]);
}

#[test]
fn a_swap_goes_both_ways_but_substitution_merges() {
    let data = "red not blue\tRED - BLUE\n";
    assert_eq!(all(COLOURS, data, "").rows(), ["blue not red\tBLUE - RED"]);
    assert_eq!(
        all(COLOURS, data, "--method substitute").says("sampled").rows(),
        ["blue not blue\tBLUE - BLUE", "red not red\tRED - RED"]
    );
}

#[test]
fn a_word_and_a_predicate_with_one_spelling_are_two_symbols() {
    let lexicon = "types.verb = ['eat', 'baked']\n[meanings]\neat = 'eat'\nbaked = 'bake'";
    assert_eq!(all(lexicon, "they eat\teat(they)\n", "").rows(), ["they baked\tbake(they)"]);
}

#[test]
fn a_third_word_that_shares_a_meaning_blocks_the_swap() {
    let lexicon = "fixed = ['eaten']\ntypes.past = ['ate', 'saw']\n[meanings]\nate = 'EAT'\neaten = 'EAT'\nsaw = 'SEE'";
    let data = "I ate\tEAT\nI ate the eaten\tEAT EAT\nI saw the eaten\tSEE EAT\n";
    assert_eq!(all(lexicon, data, "").rows(), ["I saw\tSEE"]);
}

#[test]
fn words_with_unequally_many_meanings_never_merge_them() {
    let lexicon = "types.hue = ['red', 'pink']\n[meanings]\nred = '1'\npink = ['2', '3']";
    assert_eq!(
        all(lexicon, "a pink\t3\nb pink\t2 3\nc red\t1\n", "").rows(),
        ["a red\t1", "c pink\t2"]
    );
}

#[test]
fn phrases_spellings_accents_and_unspaced_scripts_are_found() {
    let lexicon = "types.city = ['new york', 'k\u{f6}ln']\nspellings.'new york' = ['NYC']";
    let made = all(lexicon, "to NYC\tgo(new  york)\nat ko\u{308}ln\tbe(k\u{f6}ln)\n", "");
    assert_eq!(made.rows(), ["at new york\tbe(new york)", "to k\u{f6}ln\tgo(k\u{f6}ln)"]);
    let lexicon = "types.hue = ['红色', '蓝色']\n[meanings]\n'红色' = 'RED'\n'蓝色' = 'BLUE'";
    assert_eq!(
        all(lexicon, "把方块涂成红色\tpaint(RED)\n", "").rows(),
        ["把方块涂成蓝色\tpaint(BLUE)"]
    );
}

#[test]
fn senses_are_swapped_within_their_own_type() {
    let lexicon = "paired = true
        types.state = { after = 'state', words = ['ohio', 'utah'] }
        types.river = { after = 'river', words = ['ohio', 'nile'] }
        meanings = { ohio = 'ohio', utah = 'utah', nile = 'nile' }";
    let data = "in ohio\tin(state(ohio))\non ohio\ton(river(ohio))\nohio by ohio\tby(river(ohio),state(ohio))\nof ohio\tof(oh)\n";
    assert_eq!(
        all(lexicon, data, "").rows(),
        ["in utah\tin(state(utah))", "on nile\ton(river(nile))"]
    );
}

#[test]
fn a_word_does_not_move_without_its_meaning() {
    all(COLOURS, "a red\t#f00\n", "").exits(3).says("part a word from its meaning");
}

#[test]
fn a_word_with_capitals_of_its_own_keeps_them() {
    assert_eq!(all("types.firm = ['Acme', 'eBay']", "Acme sells\n", "").rows(), ["eBay sells"]);
}

#[test]
fn three_texts_move_together() {
    let folder =
        Folder::with(&[("l.toml", COLOURS), ("d.csv", "p,h,y,note\nred car,it is red,RED,red\n")]);
    let made = folder.run("augment d.csv --lexicon l.toml --source p,h --target y").exits(0);
    assert_eq!(made.out, "p,h,y,note\nblue car,it is blue,BLUE,blue\n");
}

#[test]
fn kept_text_and_excluded_sources_stay_out() {
    let data = "red tape\tRED T\nred van\tRED V\nred bus\tRED B\n";
    let folder = Folder::with(&[("l.toml", COLOURS), ("d.tsv", data), ("test.txt", "blue  van\n")]);
    let made = folder.run_with(&[
        "augment",
        "d.tsv",
        "--lexicon",
        "l.toml",
        "--keep",
        "red tape",
        "--exclude",
        "test.txt",
    ]);
    assert_eq!(made.says("excluded 1").says("fewer than asked").rows(), ["blue bus\tBLUE B"]);
    folder.run("augment d.tsv --lexicon l.toml --keep Blue").exits(3).says("--keep");
}

#[test]
fn provenance_gives_parent_map_and_trust() {
    let folder =
        Folder::with(&[("l.toml", COLOURS), ("d.tsv", "source\ttarget\nno\tNO\na red\tRED\n")]);
    folder.run("augment d.tsv --lexicon l.toml --provenance p.jsonl").exits(0);
    assert_eq!(folder.read("p.jsonl"), include_str!("../stored/provenance-1.jsonl"));
}

#[test]
fn the_seed_decides_the_bytes_and_threads_do_not() {
    let folder = many();
    let run = |flags: &str| {
        folder.run(&format!("augment d.tsv --lexicon l.toml --count 5000 {flags}")).exits(0).out
    };
    let first = run("--threads 1");
    assert_eq!(first, run("--threads 5"));
    assert_ne!(first, run("--seed 1"));
    assert_eq!(first.lines().collect::<std::collections::HashSet<_>>().len(), 5000);
}

#[test]
fn a_count_beyond_what_exists_gives_all_that_exists() {
    let folder = Folder::with(&[("d.tsv", HOME)]);
    assert_eq!(
        folder.run("augment d.tsv --count 9999").says("fewer than asked").rows(),
        folder.run("augment d.tsv --all").rows()
    );
}

#[test]
fn a_small_count_draws_on_the_whole_file() {
    let made = many().run("augment d.tsv --lexicon l.toml --count 20").rows();
    let parents =
        made.iter().map(|row| row.split(['w', '\t']).nth(1).unwrap().parse::<u32>().unwrap());
    assert!(parents.filter(|&parent| parent >= 100).count() >= 4);
}

#[test]
fn all_announces_its_size_and_a_closed_pipe_ends_it_quietly() {
    let folder = many();
    let mut child = folder
        .command(&["augment", "d.tsv", "--lexicon", "l.toml", "--all"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && said.contains("199,800 rows") && said.lines().count() == 2,
        "{said}"
    );
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_old_output_and_nothing_else() {
    let rows: String = (0..20_000).map(|n| format!("w{n} 1\tf(1)\n")).collect();
    let folder = Folder::with(&[
        ("d.tsv", &rows),
        ("l.toml", "as_written = true\ntypes.n = { from = 0, to = 9999 }"),
        ("o.tsv", "old"),
    ]);
    let arguments = ["augment", "d.tsv", "--lexicon", "l.toml", "--all", "-o", "o.tsv"];
    let mut child = folder.command(&arguments).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    std::process::Command::new("sh")
        .arg("-c")
        .arg(format!("kill -INT {}", child.id()))
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        (folder.names().join(" "), folder.read("o.tsv")),
        ("d.tsv l.toml o.tsv".into(), "old".into())
    );
}

#[test]
fn when_nothing_can_be_made_it_says_why_and_writes_nothing() {
    let folder = Folder::with(&[
        ("l.toml", COLOURS),
        ("none.tsv", "a b\tC\n"),
        ("both.tsv", "red\tRED\nblue\tBLUE\n"),
    ]);
    folder.run("augment none.tsv -o o.tsv").exits(3).says("too little evidence");
    folder
        .run("augment none.tsv --lexicon l.toml -o o.tsv")
        .exits(3)
        .says("no example holds a word");
    folder.run("augment both.tsv --lexicon l.toml -o o.tsv").exits(3).says("in the data already");
    assert_eq!(folder.names(), ["both.tsv", "l.toml", "none.tsv"]);
}

#[test]
fn bad_input_is_named_and_no_file_is_touched() {
    let folder = Folder::with(&[("l.toml", COLOURS), ("d.tsv", "red\tRED\n\tBLUE\n")]);
    folder
        .run("augment d.tsv --lexicon l.toml -o o.tsv --provenance p")
        .exits(2)
        .says("d.tsv: line 2");
    folder.run("augment d.tsv --lexicon l.toml --skip-bad -o l.toml").exits(2).says("overwrite");
    assert_eq!(folder.names(), ["d.tsv", "l.toml"]);
    assert_eq!(
        folder.run("augment d.tsv --lexicon l.toml --skip-bad").says("line 2").rows(),
        ["blue\tBLUE"]
    );
}

#[test]
fn the_library_augments_one_example_at_a_time() {
    let examples = Examples::from_pairs(HOME.lines().map(|line| line.split_once('\t').unwrap()));
    let augmenter = Augmenter::fit(&examples, AugmentOptions::default()).unwrap();
    let apply = |epoch| {
        augmenter.apply(&["Is the attic warm?", "warm(room=attic)"], 3, epoch).unwrap().unwrap()
    };
    assert_eq!(apply(0), apply(0));
    assert_eq!((apply(0).1.parent(), apply(0).1.trust()), (Some(3), Trust::PreservesLexicon));
    let targets: std::collections::BTreeSet<String> =
        (0..50).map(|epoch| apply(epoch).0.remove(1)).collect();
    assert_eq!(
        Vec::from_iter(targets),
        ["warm(room=bedroom)", "warm(room=kitchen)", "warm(room=living room)"]
    );
    assert_eq!(augmenter.apply(&["Hello.", "greet()"], 0, 0).unwrap(), None);
    assert!(augmenter.apply(&["no target"], 0, 0).is_err());
}

#[test]
fn a_word_is_tried_with_its_peers_once_for_each_context() {
    let rows =
        (0..300).flat_map(|n| ["ring", "find"].map(|verb| format!("{verb} n{n}\t{verb}(n{n})\n")));
    let examples = Examples::from_pairs(
        String::from_iter(rows).lines().map(|it| it.split_once('\t').unwrap()),
    );
    let augmenter = Augmenter::fit(&examples, AugmentOptions::default()).unwrap();
    let mut options = lexsym::RunOptions::default();
    options.amount = lexsym::Amount::All;
    let summary = augmenter.run(&examples, options, |_, _| Ok(())).unwrap();
    assert_eq!(summary.made, 0);
    assert!((600..3000).contains(&summary.repeats), "{}", summary.repeats);
}
