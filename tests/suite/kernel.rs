//! The kernel against Eq. 2, evaluated by brute force.

use crate::common::structures::{Small, structures, tuples};
use lexsym::{Lexicon, Symbol, Violation};
use proptest::prelude::*;

proptest! {
    #![proptest_config(crate::common::seeded(200))]

    #[test]
    fn every_map_gets_the_verdict_of_brute_force(small in structures(4), subset in 0..16usize) {
        let lexicon = small.lexicon();
        let symbols: Vec<Symbol> = lexicon.symbols().collect();
        let all: Vec<usize> = (0..small.size).collect();
        let some: Vec<usize> = all.iter().copied().filter(|at| subset >> at & 1 == 1).rev().collect();
        let domain: Vec<Symbol> = some.iter().map(|&at| symbols[at]).collect();
        for map in tuples(&all, small.size) {
            let moves: Vec<_> = all.iter().map(|&at| (symbols[at], symbols[map[at]])).collect();
            for (verdict, domain) in [(lexicon.check(&moves), &all), (lexicon.check_local(&domain, &moves), &some)] {
                prop_assert_eq!(verdict.is_ok(), small.preserves(&map, domain), "{:?} on {:?}", map, domain);
                let (relation, tuple, image, held) = match verdict {
                    Ok(hom) => {
                        prop_assert!(domain.iter().all(|&at| hom.apply(symbols[at]) == symbols[map[at]]));
                        continue;
                    }
                    Err(Violation::Lost { relation, tuple, image, .. }) => (relation, tuple, image, true),
                    Err(Violation::Gained { relation, tuple, image, .. }) => (relation, tuple, image, false),
                    Err(other) => panic!("{other}"),
                };
                let numbers = |names: Vec<String>| names.iter().map(|name| name.parse().unwrap()).collect::<Vec<usize>>();
                let (facts, tuple, image) = (&small.relations[relation[1..].parse::<usize>().unwrap()].1, numbers(tuple), numbers(image));
                prop_assert!(tuple.iter().zip(&image).all(|(from, to)| domain.contains(from) && map[*from] == *to));
                prop_assert_eq!((facts.contains(&tuple), facts.contains(&image)), (held, !held));
            }
        }
    }
}

/// Such a relation is checked as a matrix of bits, which ends before the last symbols.
#[test]
fn a_dense_relation_on_many_symbols_keeps_only_its_symmetries() {
    let pairs = (0..100).flat_map(|a| (1..5).map(move |step| vec![a, (a + step) % 100]));
    let lexicon = Small { size: 200, relations: vec![(2, pairs.collect())] }.lexicon();
    let symbols = Vec::from_iter(lexicon.symbols());
    let holds = |map: fn(usize) -> usize| {
        lexicon.check(&Vec::from_iter((0..200).map(|at| (symbols[at], symbols[map(at)])))).is_ok()
    };
    assert!(holds(|at| at / 100 * 100 + (at + 37) % 100));
    assert!(!holds(|at| at / 100 * 100 + 99 - at % 100));
    assert!(!holds(|at| (at + 1) % 200));
    assert!(!holds(|at| (at + 100) % 200));
    assert!(!holds(|at| if (80..96).contains(&at) { at ^ 1 } else { at }));
}

#[test]
fn a_failure_names_its_tuple() {
    let lexicon = Lexicon::parse(crate::common::COLOURS, "colours").unwrap();
    let [red, blue] = ["red", "blue"].map(|name| lexicon.symbol(name).unwrap());
    let words_alone = lexicon.check(&[(red, blue), (blue, red)]).unwrap_err();
    assert_eq!(words_alone.to_string(), "means(red, RED) holds, but means(blue, RED) does not");
    assert_eq!(lexicon.check(&[(red, blue), (red, red)]), Err(Violation::TwoImages("red".into())));
}

#[test]
fn a_symbol_of_another_lexicon_is_refused() {
    let foreign =
        Lexicon::parse(crate::common::COLOURS, "colours").unwrap().symbols().last().unwrap();
    let tiny = Lexicon::parse(r#"{"symbols": ["a"]}"#, "tiny").unwrap();
    assert_eq!(tiny.check(&[(foreign, foreign)]), Err(Violation::ForeignSymbol));
}
