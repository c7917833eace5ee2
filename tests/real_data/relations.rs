//! Published relations: knowledge graphs, a table of features, paradigms and a graph.

use serde_json::json;

use super::{Bench, Test};

pub(super) const TESTS: &[Test] = &[
    ("umls_has_its_near_swaps", umls_has_its_near_swaps),
    ("wordnet_has_millions_of_near_swaps", wordnet_has_millions_of_near_swaps),
    ("each_format_opens", each_format_opens),
];

fn umls_has_its_near_swaps(bench: &Bench) {
    let report = bench.run("symmetries data/relations/umls.tsv --near 2 --json").exits(0).json();
    assert_eq!(report["swap_counts"], json!([2, 14, 12]));
    let near = report["near"].as_array().unwrap().iter();
    let broken = Vec::from_iter(near.map(|swap| swap["broken"].as_array().unwrap().len()));
    assert_eq!(broken, [&[1; 14][..], &[2; 12]].concat());
}

fn wordnet_has_millions_of_near_swaps(bench: &Bench) {
    let line = "symmetries data/relations/wn18rr_train.tsv.gz --near 2 --show 0 --json";
    assert_eq!(bench.run(line).exits(0).json()["swap_counts"], json!([31_467, 78_471, 22_708_761]));
}

fn each_format_opens(bench: &Bench) {
    for (file, symbols) in [
        ("relations/panphon_ipa_bases.csv", 147),
        ("relations/unimorph_isl.tsv.gz", 52_233),
        ("graphs/cfi-50.dimacs.gz", 500),
    ] {
        assert_eq!(lexsym::Lexicon::read(bench.data.join(file)).unwrap().len(), symbols, "{file}");
    }
}
