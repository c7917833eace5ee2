//! ARCHER on GeoQuery in English: the table of coverage in `docs/measurements/new-shapes.md`.

mod common;

use common::{cpu_seconds, data_folder, enter_scratch, lexsym, score};

fn run(corpus: &str, split: &str, flags: &[&str]) -> f64 {
    let corpus = data_folder().join(corpus).display().to_string();
    score(&["split", &corpus, split, "."]);
    let job = ["augment", "train.csv", "--method", "archer", "-o", "out.tsv"];
    cpu_seconds(lexsym().args(job).args(flags)).expect("lexsym failed")
}

fn main() {
    let _scratch = enter_scratch();
    println!(
        "| Sampler | Links | Types | Well typed % | Unseen templates % | Unseen chains % | CPU s |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (sampler, sequences) in [("phrases", "auto"), ("sequences", "mixture")] {
        for (links, aligner) in [("gold", &[][..]), ("`hmm`", &["--aligner", "hmm"])] {
            for (types, spec) in [("`funql`", &["--composition", "funql"][..]), ("learned", &[])] {
                let [length, query] = ["length", "query"].map(|split| {
                    let flags =
                        [&["--count", "15000", "--sequences", sequences], aligner, spec].concat();
                    let seconds = run("geo/EN.csv", split, &flags);
                    let score = score(&["funql", "out.tsv", "train.csv", "test.csv"]);
                    assert_eq!(score["novel"], 15000);
                    let percent = |key: &str| score[format!("{key}_percent")].as_f64().unwrap();
                    [
                        percent("typed"),
                        percent("unseen_templates"),
                        percent("unseen_chains"),
                        seconds,
                    ]
                });
                let cells = length.iter().zip(query).map(|(a, b)| format!("{a:.1}, {b:.1}"));
                println!(
                    "| {sampler} | {links} | {types} | {} |",
                    Vec::from_iter(cells).join(" | ")
                );
            }
        }
    }
}
