//! The figures of `docs/measurements/new-shapes.md`.

use lexsym::{Dataset, ReadOptions};

use super::{Bench, Test, at_least};

pub(super) const TESTS: &[Test] = &[
    ("links_on_geo_in_english", |bench| found(bench, "geo/EN.csv", 92.0)),
    ("links_on_geo_in_italian", |bench| found(bench, "geo/IT.csv", 82.0)),
    ("links_on_geo_in_german", |bench| found(bench, "geo/DE.csv", 90.0)),
    ("links_on_atis", |bench| found(bench, "atis/EN.csv", 84.5)),
    ("links_of_the_published_columns_are_read_whole", published),
    ("links_between_english_and_chinese_words", translations),
];

fn bitext(bench: &Bench, file: &str) -> String {
    bench.judge("score.py", &format!("bitext data/{file}"))
}

fn found(bench: &Bench, file: &str, floor: f64) {
    bench.folder.write("bitext.txt", &bitext(bench, file));
    bench.run("align bitext.txt -o found.links").exits(0);
    at_least(&bench.score(&format!("links data/{file} found.links")), "f1", floor);
}

/// The column's spans are turned into positions among the judge's own tokens.
fn published(bench: &Bench) {
    for file in ["geo/EN.csv", "geo/IT.csv", "geo/DE.csv", "atis/EN.csv"] {
        let data = Dataset::read(bench.data.join(file), &ReadOptions::default()).unwrap();
        let (all, tokens) = (data.links().unwrap().unwrap(), bitext(bench, file));
        let mut pharaoh = String::new();
        for ((example, links), line) in data.examples().iter().zip(all).zip(tokens.lines()) {
            let sides = example.texts().zip(line.split(" ||| "));
            let ends: Vec<_> = sides.map(|(text, tokens)| token_ends(text, tokens)).collect();
            for (source, target) in links {
                let position = |side: usize, start| ends[side].partition_point(|&end| end <= start);
                pharaoh += &format!("{}-{} ", position(0, source.start), position(1, target.start));
            }
            pharaoh.push('\n');
        }
        bench.folder.write("given.links", &pharaoh);
        at_least(&bench.score(&format!("links data/{file} given.links")), "f1", 99.9);
    }
}

fn token_ends(text: &str, tokens: &str) -> Vec<usize> {
    let advance = |end: &mut usize, token: &str| {
        *end += text[*end..].find(&token.replace('~', " ")).unwrap() + token.len();
        Some(*end)
    };
    tokens.split(' ').scan(0, advance).collect()
}

/// There are no gold links, but a dictionary says where these words belong.
fn translations(bench: &Bench) {
    let (data, links) =
        (bench.read("en-zh/train.tsv"), bench.run("align data/en-zh/train.tsv").exits(0).out);
    let known = [
        ("I", "我"),
        ("you", "你"),
        ("he", "他"),
        ("she", "她"),
        ("dog", "狗"),
        ("yesterday", "昨天"),
        ("buy", "买"),
        ("not", "不"),
    ];
    let (mut met, mut linked) = (0, 0);
    for (row, links) in data.lines().zip(links.lines()) {
        let (source, target) = row.split_once('\t').unwrap();
        let place =
            |text: &str, word: &str| text.split_whitespace().position(|token| token == word);
        for (i, j) in known.iter().filter_map(|(en, zh)| place(source, en).zip(place(target, zh))) {
            met += 1;
            linked += usize::from(links.split(' ').any(|link| link == format!("{i}-{j}")));
        }
    }
    println!("{linked} of {met} dictionary pairs are linked");
    assert!(met > 5000 && 100 * linked >= 93 * met, "{linked} of {met}");
}
