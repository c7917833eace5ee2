//! The kernel against its Lean model, which is proved to decide Eq. 2. `proofs/check` runs this.

mod certificates;
mod soundness;

use std::collections::BTreeSet;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use crate::common::structures::Small;
use lexsym::{Symbol, Violation};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::json;

const CASES: u64 = 5000;
const MOST_SYMBOLS: usize = 60;

#[derive(Debug)]
struct Case {
    structure: Small,
    /// `None` is the whole lexicon.
    domain: Option<Vec<usize>>,
    moves: Vec<(usize, usize)>,
}

impl Case {
    /// A structure built around a homomorphism, and then often spoiled by one small change: near
    /// misses test a checker as random maps do not.
    fn generate(seed: u64) -> Self {
        let random = &mut Pcg64::seed_from_u64(seed);
        let large = random.random_bool(0.5);
        let size = random.random_range(if large { 30..=MOST_SYMBOLS } else { 3..=7 });
        let map = random_map(size, random);
        let mut moves = Vec::from_iter((0..size).zip(map.clone()).filter(|(from, to)| from != to));
        let moved = Vec::from_iter(moves.iter().map(|&(from, _)| from));

        let mut relations = Vec::new();
        for _ in 0..random.random_range(1..=3) {
            // Five is past the arities that the kernel packs into numbers.
            let arity = *[1, 2, 2, 2, 3, 3, 4, 5].choose(random).unwrap();
            let count = random.random_range(0..=if large { size } else { 3 });
            let seeds = (0..count).map(|_| random_tuple(size, arity, random)).collect();
            relations.push((arity, close(seeds, &map)));
        }

        let mut domain = random.random_bool(0.5).then(|| {
            let mut symbols = random_tuple(size, random.random_range(0..=size), random);
            symbols.extend(moved.iter().filter(|_| random.random_bool(0.6)));
            symbols
        });
        let (arity, facts) = &mut relations[0];
        let mut tuple = random_tuple(size, *arity, random);
        tuple[random.random_range(0..*arity)] = *moved.choose(random).unwrap_or(&0);
        match random.random_range(0..100) {
            0..20 => {}
            // A tuple's images all become true, whether or not it is.
            20..52 => {
                domain.iter_mut().for_each(|symbols| symbols.extend(&tuple));
                while {
                    tuple.iter_mut().for_each(|symbol| *symbol = map[*symbol]);
                    facts.insert(tuple.clone())
                } {}
            }
            52..80 => {
                domain.iter_mut().for_each(|symbols| symbols.extend(&tuple));
                if !facts.remove(&tuple) {
                    facts.insert(tuple);
                }
            }
            80..94 => {
                moves.retain(|&(from, _)| from != tuple[0]);
                moves.push((tuple[0], random.random_range(0..size)));
            }
            94..98 => moves.push((tuple[0], random.random_range(0..size))),
            _ => moves.push(*[(tuple[0], size), (size, tuple[0])].choose(random).unwrap()),
        }
        // A repeated move, or a fixed point spelled out, changes nothing.
        let spare = random.random_range(0..size);
        moves.push(moves.iter().copied().find(|pair| pair.0 == spare).unwrap_or((spare, spare)));
        moves.shuffle(random);
        Self { structure: Small { size, relations }, domain, moves }
    }

    fn to_json(&self) -> String {
        let Self { structure: Small { size, relations }, domain, moves } = self;
        let relations = Vec::from_iter(relations.iter().map(|(_, facts)| facts));
        json!({"size": size, "relations": relations, "domain": domain, "moves": moves}).to_string()
    }

    /// `spare` holds the symbols of a larger lexicon.
    fn verdict(&self, spare: &[Symbol]) -> &'static str {
        let lexicon = self.structure.lexicon();
        let symbol = |&at: &usize| lexicon.symbol(&at.to_string()).unwrap_or(spare[at]);
        let moves = Vec::from_iter(self.moves.iter().map(|(from, to)| (symbol(from), symbol(to))));
        let verdict = match &self.domain {
            None => lexicon.check(&moves),
            Some(domain) => lexicon.check_local(&Vec::from_iter(domain.iter().map(symbol)), &moves),
        };
        match verdict {
            Ok(_) => "hom",
            Err(Violation::Lost { .. }) => "lost",
            Err(Violation::Gained { .. }) => "gained",
            Err(Violation::TwoImages(_)) => "two images",
            Err(Violation::ForeignSymbol) => "foreign symbol",
            Err(other) => panic!("the model has no verdict for: {other}"),
        }
    }

    /// Each symbol of the domain, and its image.
    fn images(&self) -> Vec<(usize, usize)> {
        let inside = |at: &usize| self.domain.as_ref().is_none_or(|domain| domain.contains(at));
        let image = |at| self.moves.iter().copied().find(|pair| pair.0 == at).unwrap_or((at, at));
        (0..self.structure.size).filter(inside).map(image).collect()
    }

    fn moves_something(&self) -> bool {
        self.images().iter().any(|(from, to)| from != to)
    }

    fn merges(&self) -> bool {
        let images = self.images();
        BTreeSet::from_iter(images.iter().map(|&(_, to)| to)).len() < images.len()
    }
}

fn random_tuple(size: usize, length: usize, random: &mut Pcg64) -> Vec<usize> {
    (0..length).map(|_| random.random_range(0..size)).collect()
}

/// Short cycles on a few symbols or on many, and sometimes one symbol sent elsewhere.
fn random_map(size: usize, random: &mut Pcg64) -> Vec<usize> {
    let mut map = Vec::from_iter(0..size);
    let mut symbols = map.clone();
    symbols.shuffle(random);
    let most = if random.random_bool(0.7) { 3 } else { size };
    symbols.truncate(random.random_range(2..=most));
    for cycle in symbols.chunks(random.random_range(2..=4)) {
        cycle.iter().zip(cycle.iter().cycle().skip(1)).for_each(|(&from, &to)| map[from] = to);
    }
    if random.random_bool(0.4) {
        map[symbols[0]] = random.random_range(0..size);
    }
    map
}

/// The least relation that holds these tuples and that `map` preserves both ways.
fn close(mut pending: Vec<Vec<usize>>, map: &[usize]) -> BTreeSet<Vec<usize>> {
    let mut facts = BTreeSet::new();
    while let Some(tuple) = pending.pop() {
        if !facts.insert(tuple.clone()) {
            continue;
        }
        pending.push(tuple.iter().map(|&symbol| map[symbol]).collect());
        pending.extend(tuple.iter().fold(vec![Vec::new()], |starts, &symbol| {
            let preimages = (0..map.len()).filter(|&from| map[from] == symbol);
            preimages
                .flat_map(|from| starts.iter().map(move |start| [start, &[from][..]].concat()))
                .collect()
        }));
    }
    facts
}

fn lean_verdicts(cases: &[Case]) -> Vec<String> {
    let mut input = tempfile::tempfile().unwrap();
    cases.iter().for_each(|case| writeln!(input, "{}", case.to_json()).unwrap());
    input.rewind().unwrap();
    let output = Command::new("lake")
        .args(["env", "lean", "--run", "Tools/Verdicts.lean"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/proofs"))
        .stdin(input)
        .stderr(Stdio::inherit())
        .output()
        .expect("cannot start `lake`: run this test through proofs/check");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "the Lean checker failed:\n{text}");
    text.lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs Lean: run proofs/check"]
fn the_kernel_and_its_lean_model_give_the_same_verdicts() {
    let cases = Vec::from_iter((0..CASES).map(Case::generate));
    let verdicts = lean_verdicts(&cases);
    assert_eq!(verdicts.len(), cases.len());
    let spare =
        Vec::from_iter(Small { size: MOST_SYMBOLS + 1, relations: vec![] }.lexicon().symbols());
    for (case, verdict) in cases.iter().zip(&verdicts) {
        // The route is not visible from outside the kernel.
        let expected = verdict.trim_end_matches(" by shortcut");
        assert_eq!(case.verdict(&spare), expected, "{}", case.to_json());
    }

    // Agreement means little unless the corpus reaches every route and verdict.
    let count = |name: &str, test: &dyn Fn(&Case, &str) -> bool| {
        let found = cases.iter().zip(&verdicts).filter(|(case, said)| test(case, said)).count();
        println!("{found:5} {name}");
        assert!(found >= 50, "too few cases: {name}");
        found
    };
    let homs = count("homomorphisms", &|_, said| said.starts_with("hom"));
    assert!((45..=55).contains(&(100 * homs / cases.len())), "{homs} of {CASES} are homomorphisms");
    for verdict in ["hom by shortcut", "two images", "foreign symbol"] {
        count(verdict, &|_, said| said == verdict);
    }
    for verdict in ["hom", "lost", "gained"] {
        for (scope, local) in [("global", false), ("local", true)] {
            for (kind, merges) in [("injective", false), ("merging", true)] {
                // A permutation that loses no fact has no room to gain one.
                if (verdict, local, merges) == ("gained", false, false) {
                    continue;
                }
                count(&format!("{verdict}: {scope}, {kind}"), &|case, said| {
                    said == verdict
                        && case.moves_something()
                        && (case.domain.is_some(), case.merges()) == (local, merges)
                });
            }
        }
    }
}
