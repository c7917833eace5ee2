//! The witness checker against its Lean model, on certificates and on seeded changes to them.

use crate::certificates::{CYCLES, of_each_kind};
use crate::common::certificates::{Lines, refuted_by_both, said_by_lean};

const CHANGED_ROWS: usize = 700;
const CHANGED_PREMISES: u64 = 60;

#[test]
#[ignore = "needs Lean: run proofs/check"]
fn both_checkers_refute_the_same_lines() {
    let (folder, names) = of_each_kind();
    for name in names.into_iter().chain(["group"]) {
        let (lines, mut files) = (Lines::of(&folder.read(name)), vec![name.to_owned()]);
        let mut add = |changed: Lines| {
            files.push(format!("{name}-{}", files.len()));
            folder.write(files.last().unwrap(), &changed.text());
        };
        (0..CHANGED_PREMISES).for_each(|seed| add(lines.with_changed_premise(seed)));
        if name != "group" {
            add(lines.with_changed_rows(CHANGED_ROWS, 1));
        }
        let refuted = refuted_by_both(&folder, &files);
        let premises =
            refuted[1..=CHANGED_PREMISES as usize].iter().filter(|it| !it.is_empty()).count();
        let rows = refuted.get(CHANGED_PREMISES as usize + 1).map(|it| it.len());
        println!("{name}: {premises} changed premises and {rows:?} changed rows are refuted");
        // Agreement means little unless both verdicts are there.
        assert!(refuted[0].is_empty() && premises > 0);
        assert!(rows.is_none_or(|it| (CHANGED_ROWS / 2..CHANGED_ROWS - 10).contains(&it)));
    }
}

#[test]
#[ignore = "needs Lean: run proofs/check"]
fn both_checkers_call_the_same_orders_exact() {
    let folder = crate::common::Folder::with(&[("cycles.dimacs", CYCLES)]);
    let lexicons =
        ["cycles.dimacs", "scan", "kinship", "weekdays", "arithmetic", "alchemy", "spanish"];
    for lexicon in lexicons {
        folder.run(&format!("symmetries {lexicon} --certificate c")).exits(0);
        let report = folder.run("check-certificate c --json").exits(0).json();
        let bound = if report["exact"] == true { "exactly" } else { "at least" };
        let expected =
            format!("c: accepted: {bound} {} symmetries", report["order"].as_str().unwrap());
        assert_eq!(said_by_lean(&folder, &["c".to_owned()]).trim(), expected);
    }
}
