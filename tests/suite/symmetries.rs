//! The group search, against the paper's Algorithm 1 and against groups that are known.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::Folder;
use crate::common::structures::{Small, structures, tuples};
use lexsym::{Group, Hom, Lexicon, Symbol};
use proptest::collection::vec;
use proptest::prelude::*;

/// Algorithm 1: every function that satisfies Eq. 2.
fn homomorphisms(small: &Small) -> Vec<Vec<usize>> {
    let all: Vec<usize> = (0..small.size).collect();
    tuples(&all, small.size).filter(|map| small.preserves(map, &all)).collect()
}

fn as_table(lexicon: &Lexicon, hom: &Hom) -> Vec<usize> {
    lexicon.symbols().map(|symbol| lexicon.name(hom.apply(symbol)).parse().unwrap()).collect()
}

/// All products of the generators.
fn closure(lexicon: &Lexicon, group: &Group) -> BTreeSet<Vec<usize>> {
    let generators: Vec<Vec<usize>> =
        group.generators().iter().map(|hom| as_table(lexicon, hom)).collect();
    let (mut found, mut open) = (BTreeSet::new(), vec![Vec::from_iter(0..lexicon.len())]);
    while let Some(map) = open.pop() {
        if found.insert(map.clone()) {
            open.extend(
                generators.iter().map(|generator| map.iter().map(|&at| generator[at]).collect()),
            );
        }
    }
    found
}

fn graph(size: usize, adjacent: impl Fn(usize, usize) -> bool) -> Small {
    let pairs = tuples(&Vec::from_iter(0..size), 2)
        .filter(|pair| {
            pair[0] != pair[1] && (adjacent(pair[0], pair[1]) || adjacent(pair[1], pair[0]))
        })
        .collect();
    Small { size, relations: vec![(2, pairs)] }
}

/// The parts side by side. Their nth relations are one relation.
fn union(parts: &[&Small]) -> Small {
    let mut all = Small {
        size: 0,
        relations: parts[0].relations.iter().map(|(arity, _)| (*arity, BTreeSet::new())).collect(),
    };
    for part in parts {
        for ((_, facts), (_, more)) in all.relations.iter_mut().zip(&part.relations) {
            facts.extend(
                more.iter()
                    .map(|tuple| tuple.iter().map(|symbol| symbol + all.size).collect::<Vec<_>>()),
            );
        }
        all.size += part.size;
    }
    all
}

fn order(small: &Small) -> u128 {
    let group = Group::of(&small.lexicon());
    assert!(group.is_complete());
    group.order().decimal().unwrap().parse().unwrap()
}

fn petersen() -> Small {
    let pairs: Vec<u32> = (0..32u32).filter(|bits| bits.count_ones() == 2).collect();
    graph(10, |a, b| pairs[a] & pairs[b] == 0)
}

/// Two graphs of 16 vertices that colour refinement cannot tell apart.
fn shrikhande_and_rook() -> [Small; 2] {
    let step = |a: usize, b: usize| ((4 + a / 4 - b / 4) % 4, (4 + a % 4 - b % 4) % 4);
    [
        graph(16, |a, b| matches!(step(a, b), (0, 1) | (1, 0) | (1, 1))),
        graph(16, |a, b| matches!(step(a, b), (0, _) | (_, 0))),
    ]
}

/// The graph of the blocks that meet.
fn block_graph(blocks: &[[usize; 3]]) -> Small {
    graph(blocks.len(), |a, b| blocks[a].iter().any(|point| blocks[b].contains(point)))
}

/// Skolem's Steiner triple system on 6n + 1 points.
fn steiner_triples(n: usize) -> Vec<[usize; 3]> {
    let point = |layer: usize, x: usize| layer % 3 * 2 * n + x;
    let mut triples: Vec<_> = (0..n).map(|x| [0, 1, 2].map(|layer| point(layer, x))).collect();
    for layer in 0..3 {
        triples.extend((0..n).map(|x| [6 * n, point(layer, n + x), point(layer + 1, x)]));
        for (x, y) in (0..2 * n).flat_map(|x| (0..x).map(move |y| (x, y))) {
            let middle = (x + y) % (2 * n) / 2 + n * ((x + y) % 2);
            triples.push([point(layer, x), point(layer, y), point(layer + 1, middle)]);
        }
    }
    triples
}

/// Structures on which refinement is weak, because each relation is a union of permutations. They are
/// covers of smaller ones, so that they have symmetries, and may be undirected or complemented.
fn regular_structures() -> impl Strategy<Value = Small> {
    (1..=6usize, 1..=4usize).prop_flat_map(|(base, sheets)| {
        let size = base * sheets.min(14 / base);
        let lift = (Just(Vec::from_iter(0..base)).prop_shuffle(), vec(0..sheets, base));
        let relation = (vec(lift, 1..=2), any::<bool>(), any::<bool>()).prop_map(
            move |(lifts, is_undirected, is_complemented)| {
                let leads = |a: usize, b: usize| {
                    let image = |(to, shifts): &(Vec<usize>, Vec<usize>)| {
                        ((a / base + shifts[a % base]) * base + to[a % base]) % size
                    };
                    lifts.iter().any(|lift| image(lift) == b)
                };
                let holds = |a, b| (leads(a, b) || is_undirected && leads(b, a)) != is_complemented;
                let all = Vec::from_iter(0..size);
                (2, tuples(&all, 2).filter(|pair| holds(pair[0], pair[1])).collect())
            },
        );
        vec(relation, 1..=2).prop_map(move |relations| Small { size, relations })
    })
}

/// The order as a product of orbit sizes, by plain backtracking. The relations are binary.
fn order_by_backtracking(small: &Small) -> u128 {
    fn extends(labels: &[Vec<Vec<bool>>], map: &mut Vec<usize>, image: usize) -> bool {
        let new = map.len();
        map.push(image);
        let agrees = |old: usize| {
            labels[new][old] == labels[image][map[old]]
                && labels[old][new] == labels[map[old]][image]
        };
        let found = !map[..new].contains(&image)
            && (0..=new).all(agrees)
            && (new + 1 == labels.len()
                || (0..labels.len()).any(|next| extends(labels, map, next)));
        map.pop();
        found
    }
    let label = |a, b| small.relations.iter().map(|(_, it)| it.contains(&vec![a, b])).collect();
    let all = 0..small.size;
    let labels: Vec<Vec<_>> =
        all.clone().map(|a| all.clone().map(|b| label(a, b)).collect()).collect();
    let orbit = |fixed| {
        all.clone().filter(|&image| extends(&labels, &mut Vec::from_iter(0..fixed), image)).count()
    };
    all.clone().map(|fixed| orbit(fixed) as u128).product()
}

proptest! {
    #![proptest_config(crate::common::seeded(400))]

    #[test]
    fn the_search_agrees_with_algorithm_1(small in structures(5)) {
        let (lexicon, maps) = (small.lexicon(), homomorphisms(&small));
        let symmetries: BTreeSet<Vec<usize>> = maps.iter().filter(|map| BTreeSet::from_iter(*map).len() == small.size).cloned().collect();
        let group = Group::of(&lexicon);
        prop_assert_eq!(group.order().decimal(), Some(symmetries.len().to_string()));
        prop_assert_eq!(group.count_homomorphisms(&lexicon, Group::DEFAULT_BUDGET).unwrap().decimal(), Some(maps.len().to_string()));
        prop_assert_eq!(&closure(&lexicon, &group), &symmetries);
        let symbols: Vec<Symbol> = lexicon.symbols().collect();
        for pair in tuples(&Vec::from_iter(0..small.size), 2) {
            let (from, to, expected) = (symbols[pair[0]], symbols[pair[1]], symmetries.iter().any(|map| map[pair[0]] == pair[1]));
            prop_assert_eq!(group.orbit(from).contains(&to), expected);
            prop_assert_eq!(group.taking(&lexicon, from, to).map(|hom| hom.apply(from)), expected.then_some(to));
        }
    }

    #[test]
    fn regular_structures_agree_with_backtracking(small in regular_structures()) {
        prop_assert_eq!(order(&small), order_by_backtracking(&small));
    }

    /// Too large for Algorithm 1, but what is claimed can be checked against itself and a relabelling.
    #[test]
    fn larger_groups_are_consistent(part in structures(7), copies in 1..3usize, seed: u64) {
        let small = union(&vec![&part; copies]);
        let lexicon = small.lexicon();
        let group = Group::of(&lexicon);
        let mirrored = small.relations.iter().map(|(arity, facts)| (*arity, facts.iter().map(|tuple| tuple.iter().map(|at| small.size - 1 - at).collect()).collect()));
        prop_assert_eq!(order(&Small { size: small.size, relations: mirrored.collect() }), order(&small));
        prop_assert!(group.sample(&lexicon, seed).is_some());
        if order(&small) < 2000 {
            prop_assert_eq!(closure(&lexicon, &group).len() as u128, order(&small));
        }
        for orbit in group.orbits() {
            let (first, last) = (orbit[0], orbit[orbit.len() - 1]);
            prop_assert_eq!(group.taking(&lexicon, last, first).map(|hom| hom.apply(last)), Some(first));
        }
    }
}

#[test]
fn known_graphs_have_their_orders() {
    let [shrikhande, rook] = shrikhande_and_rook();
    assert_eq!([&petersen(), &shrikhande, &rook].map(order), [120, 192, 1152]);
    assert_eq!(order(&graph(32, |a, b| (a ^ b).is_power_of_two())), 32 * 120);
    assert_eq!(order(&graph(29, |a, b| (1..29).any(|root| (a + root * root) % 29 == b))), 29 * 14);
    let mixed = union(&[&shrikhande, &rook, &shrikhande, &rook, &rook]);
    let expected = 192u128.pow(2) * 2 * 1152u128.pow(3) * 6;
    assert_eq!(order(&mixed), expected);
    assert_eq!(order(&graph(80, |a, b| !mixed.relations[0].1.contains(&vec![a, b]))), expected);
}

#[test]
fn a_steiner_triple_graph_does_not_take_a_try_for_each_pair_of_vertices() {
    let group = Group::within(&block_graph(&steiner_triples(6)).lexicon(), 5_000_000);
    assert!(group.is_complete());
    assert_eq!(group.order().decimal().unwrap(), "3");
}

#[test]
fn lookalike_parts_that_are_tied_together_are_told_apart() {
    // Each graph has a hub, and the hubs form a ring, so nothing falls apart until one is fixed.
    let [shrikhande, rook] = shrikhande_and_rook();
    let parts = union(&[&shrikhande, &rook, &shrikhande, &rook]);
    let ring = graph(68, |a, b| {
        parts.relations[0].1.contains(&vec![a, b])
            || a < 64 && b == 64 + a / 16
            || a >= 64 && b == 64 + (a + 1) % 4
    });
    assert_eq!(order(&ring), (192u128 * 1152).pow(2) * 4);
}

#[test]
fn homomorphisms_are_counted_where_twins_break_a_symmetry() {
    // A ring of five, one of whose places has two twins. Eight rotations and reflections move that place.
    let place = |symbol: usize| symbol % 5;
    let small = graph(6, |a, b| (place(a) + 1) % 5 == place(b));
    assert_eq!(homomorphisms(&small).len(), 2 * 4 + 8 * 2);
    let lexicon = small.lexicon();
    let count = Group::of(&lexicon).count_homomorphisms(&lexicon, Group::DEFAULT_BUDGET);
    assert_eq!(count.unwrap().decimal().unwrap(), "24");
}

#[test]
fn structures_are_named() {
    let name = |small: &Small| Group::of(&small.lexicon()).structure();
    let ring = |size| graph(size, move |a, b| (a + 1) % size == b);
    let arrows =
        Small { size: 7, relations: vec![(2, (0..7).map(|at| vec![at, (at + 1) % 7]).collect())] };
    assert_eq!([&ring(7), &arrows, &petersen()].map(name), ["D7", "C7", "S5"]);
    assert_eq!(name(&union(&[&ring(3), &ring(3), &ring(5)])), "(S3 wr S2) x D5");
}

#[test]
fn samples_are_uniform() {
    let doubled_ring = graph(6, |a, b| (a % 5 + 1) % 5 == b % 5);
    for small in
        [petersen(), union(&[&graph(3, |_, _| true), &graph(3, |_, _| true)]), doubled_ring]
    {
        let (lexicon, order) = (small.lexicon(), order(&small) as usize);
        let group = Group::of(&lexicon);
        let mut counts: BTreeMap<Vec<usize>, f64> = BTreeMap::new();
        (0..100 * order as u64).for_each(|seed| {
            *counts
                .entry(as_table(&lexicon, &group.sample(&lexicon, seed).unwrap()))
                .or_default() += 1.0
        });
        let (chi_squared, freedom) = (
            counts.values().map(|count| (count - 100.0).powi(2) / 100.0).sum::<f64>(),
            (order - 1) as f64,
        );
        assert!(
            counts.len() == order && chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(),
            "{chi_squared} for order {order}"
        );
    }
}

#[test]
fn a_spent_budget_gives_what_is_known_and_exit_code_3() {
    let folder =
        Folder::with(&[("l.json", &union(&[&petersen(), &graph(3, |_, _| false)]).to_json())]);
    let partial =
        folder.run("symmetries l.json --budget 1 --json").exits(3).says("--budget").json();
    assert_eq!((&partial["complete"], &partial["order"]), (&false.into(), &"6".into()));
    let whole = folder.run("symmetries l.json --json").exits(0).json();
    assert_eq!((&whole["order"], &whole["orbit_count"]), (&"720".into(), &2.into()));
}

#[test]
fn the_picture_keeps_names_as_text() {
    let folder = Folder::with(&[(
        "l.toml",
        "types.t = ['a\"]; x\\', 'b']\nrelations.r = [['b', 'b', 'b']]",
    )]);
    folder
        .run("symmetries l.toml --dot -")
        .exits(0)
        .says("digraph")
        .says(r#"label = "a\"]; x\\\nt""#)
        .says("2 -> 1");
}
