//! Small random structures, and Eq. 2 by brute force.

use std::collections::BTreeSet;

use lexsym::Lexicon;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use serde_json::json;

/// Symbols are the numbers below `size`.
#[derive(Debug, Clone)]
pub struct Small {
    pub size: usize,
    pub relations: Vec<(usize, BTreeSet<Vec<usize>>)>,
}

/// Relations that are closed under one random permutation, so that symmetries are common.
pub fn structures(most_symbols: usize) -> impl Strategy<Value = Small> {
    (1..=most_symbols).prop_flat_map(|size| {
        let relation = (1..=3usize).prop_flat_map(move |arity| {
            (Just(arity), btree_set(vec(0..size, arity), 0..=size.min(3)))
        });
        let symmetry = Just(Vec::from_iter(0..size)).prop_shuffle();
        (vec(relation, 0..=3), symmetry, any::<bool>()).prop_map(
            move |(mut relations, symmetry, close)| {
                for (_, tuples) in relations.iter_mut().filter(|_| close) {
                    for mut tuple in tuples.clone() {
                        while {
                            tuple.iter_mut().for_each(|symbol| *symbol = symmetry[*symbol]);
                            tuples.insert(tuple.clone())
                        } {}
                    }
                }
                Small { size, relations }
            },
        )
    })
}

impl Small {
    pub fn to_json(&self) -> String {
        let names = |tuple: &Vec<usize>| tuple.iter().map(usize::to_string).collect::<Vec<_>>();
        let relations = self.relations.iter().enumerate().map(|(index, (arity, tuples))| {
            (
                format!("r{index}"),
                json!({"arity": arity, "tuples": tuples.iter().map(names).collect::<Vec<_>>()}),
            )
        });
        json!({"version": 1, "symbols": names(&(0..self.size).collect()), "relations": serde_json::Map::from_iter(relations)}).to_string()
    }

    pub fn lexicon(&self) -> Lexicon {
        Lexicon::parse(&self.to_json(), "small.json").unwrap()
    }

    /// Eq. 2, for all tuples over `domain`.
    pub fn preserves(&self, map: &[usize], domain: &[usize]) -> bool {
        self.relations.iter().all(|(arity, facts)| {
            tuples(domain, *arity).all(|tuple| {
                facts.contains(&tuple)
                    == facts.contains(&tuple.iter().map(|&symbol| map[symbol]).collect::<Vec<_>>())
            })
        })
    }
}

/// All sequences of `length` items.
pub fn tuples(items: &[usize], length: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..items.len().pow(length as u32)).map(move |code| {
        (0..length as u32).map(|at| items[code / items.len().pow(at) % items.len()]).collect()
    })
}
