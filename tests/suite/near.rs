//! Near symmetries, and the page that draws them.

use std::cmp::Reverse;

use lexsym::{Lexicon, NearOptions};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use serde_json::json;

use crate::common::Folder;
use crate::common::structures::{Small, structures};

const PETS: &str = "cat\tisa\tpet\ndog\tisa\tpet\nrat\tisa\tpet\ncat\thas\tfur\nrat\thas\tfur\n";

fn options(most_broken: usize, most_listed: usize) -> NearOptions {
    let mut options = NearOptions::default();
    (options.most_broken, options.most_listed) = (most_broken, most_listed);
    options
}

/// The numbers of broken and kept facts, the two symbols, and the broken facts.
type Swap = (usize, Reverse<usize>, [usize; 2], Vec<String>);

fn every_swap(small: &Small) -> Vec<Swap> {
    let pairs = (0..small.size).flat_map(|b| (0..b).map(move |a| [a, b]));
    let try_swap = |[a, b]: [usize; 2]| {
        let (mut broken, mut kept) = (Vec::new(), 0);
        for (nth, (_, facts)) in small.relations.iter().enumerate() {
            for fact in facts.iter().filter(|fact| fact.contains(&a) || fact.contains(&b)) {
                let image = fact.iter().map(|&it| if it == a || it == b { a + b - it } else { it });
                match facts.contains(&Vec::from_iter(image)) {
                    true => kept += 1,
                    false => broken.push(format!("r{nth}{fact:?}")),
                }
            }
        }
        broken.sort();
        (broken.len(), Reverse(kept), [a, b], broken)
    };
    let mut swaps = Vec::from_iter(pairs.map(try_swap));
    swaps.sort();
    swaps
}

fn found(lexicon: &Lexicon, options: &NearOptions) -> (Vec<u64>, Vec<Swap>) {
    let near = lexicon.near_swaps(options);
    let swaps = near.listed.iter().map(|swap| {
        let facts = swap.broken_facts(lexicon).into_iter();
        let facts = facts.map(|fact| format!("{}[{}]", fact.relation, fact.tuple.join(", ")));
        let symbols = swap.symbols.map(|symbol| lexicon.name(symbol).parse().unwrap());
        (swap.broken, Reverse(swap.kept), symbols, crate::common::sorted(facts))
    });
    (near.counts.clone(), swaps.collect())
}

/// Relations that are fuller than those of [`structures`], so that symbols share many contexts.
fn crowded() -> impl Strategy<Value = Small> {
    (2..=9usize).prop_flat_map(|size| {
        let relation = (1..=3usize).prop_flat_map(move |arity| {
            (Just(arity), btree_set(vec(0..size, arity), 0..=size.pow(arity as u32).min(30)))
        });
        vec(relation, 1..=3).prop_map(move |relations| Small { size, relations })
    })
}

proptest! {
    #![proptest_config(crate::common::seeded(600))]

    #[test]
    fn the_search_agrees_with_trying_every_pair(
        small in prop_oneof![structures(12), crowded()],
        most in 0..9usize,
        room in 0..6usize,
    ) {
        let (lexicon, mut expected) = (small.lexicon(), every_swap(&small));
        let (counts, swaps) = found(&lexicon, &options(most, usize::MAX));
        for broken in 0..=most {
            let count = expected.iter().filter(|swap| swap.0 == broken).count();
            prop_assert_eq!(counts.get(broken).copied().unwrap_or(0), count as u64);
        }
        expected.retain(|swap| (1..=most).contains(&swap.0));
        prop_assert_eq!(&swaps, &expected);

        let (same_counts, best) = found(&lexicon, &options(most, room));
        prop_assert_eq!(same_counts, counts);
        prop_assert!(best.iter().all(|swap| expected.contains(swap)));
        let rank = |swap: &Swap| (swap.0, swap.1);
        prop_assert!(best.iter().map(rank).eq(expected.iter().take(room).map(rank)));
    }
}

#[test]
fn pairs_are_counted_without_being_tried() {
    let words = String::from_iter((0..5000).map(|at| format!("w{at}\tmeans\tM{at}\n")));
    let mut options = options(2, 3);
    options.budget = 20_000;
    let near = Lexicon::parse(&words, "l").unwrap().near_swaps(&options);
    assert!(near.is_complete);
    assert_eq!((near.counts, near.listed.len()), (vec![0, 5000, 10_000 * 9999 / 2 - 5000], 3));
}

#[test]
fn the_command_gives_each_broken_fact_with_its_own_file() {
    let folder = Folder::with(&[("pets.tsv", PETS), ("spec.toml", "include = 'pets.tsv'")]);
    let report = folder.run("symmetries spec.toml --near 1 --json").exits(0).json();
    let fact = json!({
        "relation": "has", "tuple": ["cat", "fur"], "image": ["dog", "fur"], "file": "pets.tsv", "line": 4
    });
    assert_eq!(report["near"][0], json!({"swap": ["cat", "dog"], "broken": [fact], "kept": 2}));
    assert_eq!((&report["swap_counts"], &report["near_count"]), (&json!([1, 2]), &json!(2)));
    assert!(folder.run("symmetries pets.tsv --json").json().get("near").is_none());

    let run = folder.run("symmetries pets.tsv --near 1 --show 1").exits(0);
    run.says("pets.tsv:4: has(cat, fur), but not has(dog, fur)").says("1 of 2 near swaps");
    folder.run("symmetries pets.tsv --near 1 --budget 1").exits(3).says("swaps so far");
    folder.run("symmetries pets.tsv --near 0").exits(2);
}

#[test]
fn the_page_keeps_names_as_text() {
    let odd = "<b x='1'>&";
    let triples = ["cat", "pet", "has"]
        .iter()
        .fold(PETS.to_owned(), |text, name| text.replace(name, &format!("{odd}{name}")));
    let spec = format!(
        "include = 'pets.tsv'\ntypes.\"{odd}\" = ['dog']\nrelations.\"{odd}3\" = [['fur', 'fur', 'fur']]"
    );
    let folder = Folder::with(&[("pets.tsv", &triples), ("spec.toml", &spec)]);
    folder.run("symmetries spec.toml --html page.html").exits(0).says("order: 2");
    let page = folder.read("page.html");
    assert!(
        ["Orbits", "Near misses", "Types", "Relations"].iter().all(|title| page.contains(title))
    );
    assert!(page.contains("&lt;b x=&#39;1&#39;&gt;&amp;cat") && !page.contains("<b "), "{page}");
    folder.run("symmetries spec.toml --html pets.tsv").exits(2).says("overwrite");
    folder.run("symmetries spec.toml --html - --dot -").exits(2).says("standard output");
}

#[test]
fn the_page_of_a_large_lexicon_is_small() {
    let triples = (0..3000).map(|at| format!("a{at}\tr{}\tb{}\n", at % 100, at % 700));
    let folder = Folder::with(&[("large.tsv", &String::from_iter(triples))]);
    let page = folder.run("symmetries large.tsv --html -").exits(0).out;
    assert!(page.ends_with("</html>\n") && page.len() < 300_000, "{}", page.len());
}
