//! Swaps on CLEVR's pictures, judged by its scene graphs.

use serde_json::{Value, json};

use super::common::scenes::{json_lines, read_png};
use super::common::sorted;
use super::{Bench, Test};

pub(super) const TESTS: &[Test] = &[("clevr_objects_take_the_swapped_colours", recoloured)];

/// In degrees.
const HUES: [(&str, f32); 7] = [
    ("blue", 229.0),
    ("brown", 28.0),
    ("cyan", 180.0),
    ("green", 114.0),
    ("purple", 275.0),
    ("red", 0.0),
    ("yellow", 55.0),
];

/// The colour around an object's centre, in a picture that is 480 pixels wide.
fn colour(rgb: &[u8], object: &Value) -> &'static str {
    let [x, y] = [0, 1].map(|at| object["pixel_coords"][at].as_u64().unwrap() as usize);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let at = |nth: usize| {
            3 * ((y + nth / 5).saturating_sub(2) * 480 + (x + nth % 5).saturating_sub(2))
        };
        (0..25).filter_map(|nth| rgb.get(at(nth) + channel)).map(|&it| f32::from(it)).sum::<f32>()
    });
    if red.min(green).min(blue) > 0.8 * red.max(green).max(blue) {
        return "gray";
    }
    let hue = (3f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue);
    let likeness = |degrees: f32| (hue - degrees.to_radians()).cos();
    HUES.iter().max_by(|a, b| likeness(a.1).total_cmp(&likeness(b.1))).unwrap().0
}

fn recoloured(bench: &Bench) {
    let graphs: Value =
        serde_json::from_str(&bench.read("clevr/scenes/CLEVR_train_scenes_1000.json")).unwrap();
    let path = |scene: &Value| {
        bench
            .data
            .join("clevr/images")
            .join(scene["image_filename"].as_str().unwrap())
            .with_extension("jpg")
    };
    let scenes =
        Vec::from_iter(graphs["scenes"].as_array().unwrap().iter().filter(|it| path(it).exists()));
    let (mut rows, mut parents) = (String::new(), Vec::new());
    for (nth, scene) in scenes.iter().enumerate() {
        for object in scene["objects"].as_array().unwrap() {
            let [size, material, shape] =
                ["size", "material", "shape"].map(|it| object[it].as_str().unwrap());
            let question = format!("What color is a {size} {material} {shape}?");
            let answer = &object["color"];
            parents.push((nth, answer));
            rows += &format!(
                "{}\n",
                json!({"image": path(scene), "question": question, "answer": answer})
            );
        }
    }
    bench.folder.write("train.jsonl", &rows);
    bench
        .run("augment train.jsonl --count 150 -o out.jsonl --provenance p.jsonl")
        .exits(0)
        .says("7 words in 1");

    // For objects that are to stay, and those that are to change: how many are wrong, and right.
    let (mut tally, mut moved) = ([[0.0; 2]; 2], std::collections::BTreeSet::new());
    let origins = json_lines(&bench.folder.read("p.jsonl"));
    for (row, origin) in json_lines(&bench.folder.read("out.jsonl")).into_iter().zip(origins) {
        let (scene, old) = parents[origin["parent"].as_u64().unwrap() as usize];
        let (scene, pair) = (scenes[scene], [old, &row["answer"]]);
        moved.extend(pair.map(|word| word.as_str().unwrap().to_owned()));
        let jpeg = std::io::Cursor::new(std::fs::read(path(scene)).unwrap());
        let before = zune_jpeg::JpegDecoder::new(jpeg).decode().unwrap();
        let after = read_png(&bench.folder.path(row["image"].as_str().unwrap()));
        let objects = scene["objects"].as_array().unwrap().iter();
        for object in objects.filter(|it| it["color"] == colour(&before, it)) {
            let at = pair.iter().position(|&word| *word == object["color"]);
            let wanted = at.map_or(&object["color"], |at| pair[1 - at]);
            tally[usize::from(at.is_some())][usize::from(*wanted == colour(&after, object))] += 1.0;
        }
    }
    let [untouched, recoloured] = tally.map(|[wrong, right]| 100.0 * right / (wrong + right));
    println!("recoloured {recoloured:.2}%, untouched {untouched:.2}%");
    assert_eq!(sorted(moved), HUES.map(|(name, _)| name));
    assert!(recoloured >= 98.0 && untouched >= 99.0);
}
