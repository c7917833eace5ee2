//! No run changes the pictures that another's rows name.

use std::fs;

use crate::common::Folder;
use crate::pictures::{GREY, add_scenes};

fn scenes() -> Folder {
    let folder = Folder::with(&[]);
    add_scenes(&folder, "data/", "in/", GREY);
    folder
}

fn augment(folder: &Folder, output: &str, seed: usize) {
    folder.run(&format!("augment data/train.jsonl --count 3 --seed {seed} -o {output}")).exits(0);
}

/// The pictures that the file's rows name.
fn pictures(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    let text = folder.read(name);
    let paths = text.split(['"', ',', '\t', '\n']).filter(|cell| cell.ends_with(".png"));
    let pictures = Vec::from_iter(paths.map(|path| fs::read(folder.path(path)).unwrap()));
    assert_eq!(pictures.len(), 3);
    pictures
}

#[test]
fn outputs_with_one_stem_have_a_folder_each() {
    let (folder, outputs) = (scenes(), ["out.jsonl", "out.csv", "out", "out.csv.jsonl"]);
    let made = |(seed, output)| {
        augment(&folder, output, seed);
        pictures(&folder, output)
    };
    let first = Vec::from_iter(outputs.into_iter().enumerate().map(made));
    assert!(first == outputs.map(|output| pictures(&folder, output)));
    assert!(folder.read("out.csv").contains(",out.csv.images/"));
}

#[test]
fn a_folder_stays_while_another_file_points_into_it() {
    let folder = scenes();
    augment(&folder, "out.jsonl", 0);
    let first = pictures(&folder, "out.jsonl");
    fs::rename(folder.path("out.jsonl"), folder.path("first.jsonl")).unwrap();
    for seed in [1, 2] {
        augment(&folder, "out.jsonl", seed);
    }
    assert!(first == pictures(&folder, "first.jsonl") && first != pictures(&folder, "out.jsonl"));
    assert_eq!(folder.names(), ["data", "first.jsonl", "out-2.images", "out.images", "out.jsonl"]);
}
