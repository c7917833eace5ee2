//! The bundled procedures that only refute: `funql` and `alchemy`.

use std::fs::File;
use std::process::Command;

use lexsym::{Composition, Dataset, Examples, Judgement, Procedure, ReadOptions};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Bench, Test};

pub(super) const TESTS: &[Test] = &[
    ("funql_agrees_with_its_judge_on_geo", funql_on_geo),
    ("funql_agrees_with_its_judge_on_recombinations", funql_on_recombinations),
    ("alchemy_refutes_no_real_row", alchemy_on_real_rows),
    ("alchemy_refutes_an_added_unit", alchemy_on_added_units),
];

fn geo_meanings(bench: &Bench, language: &str) -> Vec<String> {
    let path = bench.data.join(format!("geo/{language}.csv"));
    let data = Dataset::read(path, &ReadOptions::default()).unwrap();
    data.examples().iter().map(|row| row.texts().last().unwrap().to_owned()).collect()
}

/// How many of the meanings are well typed, once the judge has agreed on each.
fn well_typed(bench: &Bench, meanings: &[String]) -> usize {
    bench.folder.write("meanings.txt", &(meanings.join("\n") + "\n"));
    let mut python = Command::new("python3");
    python.arg("-B").arg(bench.data.join("../judges/funql.py"));
    let output = python.stdin(File::open(bench.folder.path("meanings.txt")).unwrap()).output();
    let verdicts = String::from_utf8(output.unwrap().stdout).unwrap();
    assert_eq!(verdicts.lines().count(), meanings.len());
    let examples = Examples::from_pairs(meanings.iter().map(|meaning| ("", meaning)));
    let judgements = Procedure::read("funql").unwrap().judge(&examples).unwrap();
    for ((meaning, verdict), judgement) in meanings.iter().zip(verdicts.lines()).zip(judgements) {
        match (verdict, &judgement) {
            ("ok", Judgement::Unknown(finding)) if finding.cause == "well typed" => {}
            ("wrong", Judgement::Invalid(_)) => {}
            _ => panic!("{meaning} is {verdict}, but: {judgement:?}"),
        }
    }
    let count = verdicts.lines().filter(|verdict| *verdict == "ok").count();
    println!("funql: the same verdict on all {}, of which {count} are well typed", meanings.len());
    count
}

fn funql_on_geo(bench: &Bench) {
    let meanings = ["EN", "IT", "DE"].map(|language| geo_meanings(bench, language)).concat();
    assert_eq!(meanings.len(), 3 * 880);
    assert!(well_typed(bench, &meanings) >= 3 * 870);
}

/// A random subterm: where it starts, where its name ends, and where it ends.
fn subterm(term: &str, random: &mut Pcg64) -> [usize; 3] {
    let inner = term.match_indices(['(', ',']).map(|(at, _)| at + 1);
    let start = *Vec::from_iter(inner.chain([0])).choose(random).unwrap();
    let rest = &term[start..];
    let mut depth = 0;
    let end = rest.find(|sign| {
        let ends = depth == 0 && matches!(sign, ',' | ')');
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        ends
    });
    let name = rest.find(['(', ',', ')']);
    [Some(0), name, end].map(|at| start + at.unwrap_or(rest.len()))
}

fn recombine(term: &str, donor: &str, random: &mut Pcg64) -> String {
    let ([start, name, end], [from, donor_name, to]) =
        (subterm(term, random), subterm(donor, random));
    let (own, graft, operator) = (&term[start..end], &donor[from..to], &donor[from..donor_name]);
    let new = match random.random_range(0..6) {
        0 | 1 => graft.to_owned(),
        2 => format!("{operator}{}", &term[name..end]),
        3 => format!("{operator}({own})"),
        4 => format!("{}({own}, {graft})", ["exclude", "intersection"].choose(random).unwrap()),
        _ => term.get(name + 1..end.saturating_sub(1)).unwrap_or(own).to_owned(),
    };
    format!("{}{new}{}", &term[..start], &term[end..])
}

fn funql_on_recombinations(bench: &Bench) {
    let (gold, mut random) = (geo_meanings(bench, "EN"), Pcg64::seed_from_u64(1));
    let mut meanings = std::collections::BTreeSet::new();
    while meanings.len() < 100_000 {
        let mut term = gold.choose(&mut random).unwrap().clone();
        for _ in 0..random.random_range(1..=2) {
            term = recombine(&term, gold.choose(&mut random).unwrap(), &mut random);
        }
        meanings.insert(term);
    }
    let count = well_typed(bench, &Vec::from_iter(meanings));
    assert!((5_000..95_000).contains(&count), "both verdicts must be common");
}

fn alchemy_rows(bench: &Bench, part: &str) -> (Procedure, Examples) {
    let procedure = Procedure::read("alchemy").unwrap();
    let mut options = ReadOptions::default();
    options.fields = procedure.lexicon().columns();
    let data = Dataset::read(bench.data.join(format!("alchemy/{part}.tsv")), &options).unwrap();
    (procedure, data.examples().clone())
}

fn alchemy_on_real_rows(bench: &Bench) {
    for (part, count) in [("train", 3657), ("dev", 245), ("test", 899)] {
        let (procedure, rows) = alchemy_rows(bench, part);
        let judgements = procedure.judge(&rows).unwrap();
        let causes = judgements.iter().map(|judgement| &judgement.finding().unwrap().cause);
        assert_eq!(causes.filter(|cause| *cause == "legal steps").count(), count, "{part}");
    }
}

fn beakers(state: &str) -> Vec<String> {
    state.split(' ').map(|beaker| beaker[2..].replace('_', "")).collect()
}

/// The game's rules, written without patterns.
fn is_legal(before: &str, after: &str) -> bool {
    let changes = beakers(before).into_iter().zip(beakers(after)).filter(|(old, new)| old != new);
    let mut changes: Vec<(String, String)> = changes.collect();
    changes.sort_by_key(|(_, new)| new.len());
    match &changes[..] {
        [(old, new)] => {
            let is_mixture = old.chars().any(|unit| !old.starts_with(unit));
            old.starts_with(new) || is_mixture && *new == "b".repeat(old.len())
        }
        [(poured, left), (old, new)] => {
            let result = String::from_iter(old.chars().chain(poured.chars().rev()));
            left.is_empty() && !old.is_empty() && *new == result && new.len() <= 4
        }
        _ => false,
    }
}

/// A unit that is put back where some were drained can leave a legal game, with a smaller drain.
/// Only the instruction tells those apart. All other rows must be refuted, at the right state.
fn alchemy_on_added_units(bench: &Bench) {
    let (mut refuted, mut total, mut random) = (0, 0, Pcg64::seed_from_u64(1));
    for part in ["train", "dev", "test"] {
        let (procedure, rows) = alchemy_rows(bench, part);
        let states = Vec::from_iter((0..11).filter(|&at| rows.fields()[at] == "state"));
        let (mut altered, mut faults) = (Examples::new(rows.fields()), Vec::new());
        for (row, &at) in rows.iter().flat_map(|row| states[1..].iter().map(move |at| (row, at))) {
            let mut texts: Vec<String> = row.texts().map(str::to_owned).collect();
            let mut parts: Vec<String> = texts[at].split(' ').map(str::to_owned).collect();
            let beaker = &mut parts[random.random_range(0..7)];
            *beaker = beaker.replace('_', "")
                + ["g", "o", "p", "r", "y", "b"].choose(&mut random).unwrap();
            texts[at] = parts.join(" ");
            let illegal =
                states.windows(2).find(|step| !is_legal(&texts[step[0]], &texts[step[1]]));
            faults.push(illegal.map(|step| step[1]));
            altered.push(&texts).unwrap();
        }
        for (judgement, fault) in procedure.judge(&altered).unwrap().iter().zip(faults) {
            assert_eq!(matches!(judgement, Judgement::Invalid(_)), fault.is_some());
            assert_eq!(judgement.finding().unwrap().text, fault);
            refuted += usize::from(fault.is_some());
            total += 1;
        }
    }
    println!("alchemy: {refuted} of {total} refuted; the others are legal games");
    assert!(100 * refuted >= 99 * total);
}
