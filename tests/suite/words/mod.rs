//! Words that must not move, or not alone.

mod agreement;
mod dependence;
mod languages;
mod units;

use crate::common::{Folder, Run};

/// `augment --all` on these rows, in which ` => ` parts a source from its target.
fn run(rows: &[impl AsRef<str>], lexicon: Option<&str>) -> Run {
    let data = String::from_iter(rows.iter().map(|row| row.as_ref().replace(" => ", "\t") + "\n"));
    let name = if data.contains('\t') { "d.tsv" } else { "d.txt" };
    let flag = lexicon.map_or("", |_| " --lexicon l.toml");
    Folder::with(&[(name, &data), ("l.toml", lexicon.unwrap_or(""))])
        .run(&format!("augment {name} --all{flag}"))
}

/// The new rows, sorted, and written as the given ones are.
fn made(rows: &[impl AsRef<str>], lexicon: Option<&str>) -> Vec<String> {
    let run = run(rows, lexicon);
    if run.code == 3 {
        Vec::new()
    } else {
        run.rows().iter().map(|row| row.replace('\t', " => ")).collect()
    }
}

/// A lexicon of one type, from each word and its meaning.
fn lexicon(pairs: &[(&str, &str)]) -> String {
    let words = Vec::from_iter(pairs.iter().map(|(word, _)| format!("'{word}'")));
    let meanings =
        String::from_iter(pairs.iter().map(|(word, meaning)| format!("'{word}' = '{meaning}'\n")));
    format!("types.word = [{}]\n[meanings]\n{meanings}", words.join(", "))
}

/// Rows from which the words are learned as one type: each frame with all words but one. In a frame,
/// `@` is the word and `$` its meaning. A word is `spelling=MEANING`, or is copied.
fn ordinary(frames: &[&str], words: &[&str]) -> (Vec<String>, Vec<String>) {
    let (mut given, mut missing) = (Vec::new(), Vec::new());
    for (nth, frame) in frames.iter().enumerate() {
        for (at, word) in words.iter().enumerate() {
            let (word, meaning) = word.split_once('=').unwrap_or((word, word));
            let rows = if at == nth % words.len() { &mut missing } else { &mut given };
            rows.push(frame.replace('@', word).replace('$', meaning));
        }
    }
    (given, missing)
}

/// The rows that some `special` parents give beside ordinary ones, which must give all of theirs.
fn beside(frames: &[&str], words: &[&str], special: &[&str]) -> Vec<String> {
    let (mut rows, missing) = ordinary(frames, words);
    rows.extend(special.iter().map(ToString::to_string));
    let (expected, others): (Vec<_>, Vec<_>) =
        made(&rows, None).into_iter().partition(|it| missing.contains(it));
    assert_eq!(expected.len(), missing.len(), "{expected:?}");
    others
}

const NONE: [&str; 0] = [];
