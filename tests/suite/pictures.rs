//! Rows that name pictures.

use std::fs;

use lexsym::{Album, AugmentOptions, Augmenter, Dataset, KMeans, ReadOptions};
use serde_json::{Value, json};

use crate::common::scenes::{SIZE, json_lines, read_png, scenes, write_png};
use crate::common::{Folder, sorted};

const SCENES: usize = 120;
pub(crate) const GREY: [f32; 3] = [120.0; 3];

fn rows(key: &str, folder: &str) -> Vec<Value> {
    let mut rows = Vec::new();
    for (nth, scene) in scenes(SCENES).iter().enumerate() {
        for (question, answer) in scene.questions(nth) {
            let image = format!("{folder}{nth}.png");
            rows.push(
                json!({"id": format!("q{}", rows.len()), key: image, "question": question, "answer": answer}),
            );
        }
    }
    rows
}

fn on(backdrop: [f32; 3]) -> Folder {
    let folder = Folder::with(&[]);
    add_scenes(&folder, "data/", "in/", backdrop);
    folder
}

/// Writes `train.jsonl` at `place`, and its pictures in the folder `pictures` beside it.
pub(crate) fn add_scenes(folder: &Folder, place: &str, pictures: &str, backdrop: [f32; 3]) {
    let text = String::from_iter(rows("image", pictures).iter().map(|row| format!("{row}\n")));
    folder.write(&format!("{place}train.jsonl"), &text);
    for (nth, scene) in scenes(SCENES).iter().enumerate() {
        write_png(
            &folder.path(&format!("{place}{pictures}{nth}.png")),
            SIZE,
            &scene.pixels(backdrop),
        );
    }
}

/// The same rows as CLEVR publishes its questions.
pub(crate) fn published_questions() -> String {
    let mut rows = rows("image_filename", "");
    rows.iter_mut().for_each(|row| row["program"] = json!([{"value_inputs": [row["answer"]]}]));
    json!({"info": {"split": "train"}, "questions": rows}).to_string()
}

fn parent_of(row: &Value) -> usize {
    row["id"].as_str().unwrap()[1..].split('~').next().unwrap().parse().unwrap()
}

fn picture_of(folder: &Folder, row: &Value) -> Vec<u8> {
    read_png(&folder.path(row["image"].as_str().unwrap()))
}

/// The scene, drawn anew in the swapped colours, is what each new picture should be.
#[test]
fn new_pictures_look_as_if_drawn_in_the_new_colours() {
    for (backdrop, method) in [(GREY, "swap"), (GREY, "substitute"), ([120.0, 80.0, 130.0], "swap")]
    {
        let (folder, scenes) = (on(backdrop), scenes(SCENES));
        let line = format!(
            "augment data/train.jsonl --method {method} --count 100 -o out.jsonl --provenance p.jsonl"
        );
        folder.run(&line).exits(0).says("4 words in 1 learned type");
        let made = json_lines(&folder.read("out.jsonl"));
        assert_eq!(made.len(), 100);
        for (row, origin) in made.iter().zip(json_lines(&folder.read("p.jsonl"))) {
            assert_eq!(origin["parent"], parent_of(row));
            let old = scenes[parent_of(row) / 4];
            let new = old.repainted(&origin["map"], method == "swap");
            let (before, ideal, after) =
                (old.pixels(backdrop), new.pixels(backdrop), picture_of(&folder, row));
            for ((before, ideal), after) in
                before.chunks(3).zip(ideal.chunks(3)).zip(after.chunks(3))
            {
                let error = (0..3).map(|at| ideal[at].abs_diff(after[at])).max().unwrap();
                let allowed = if before == ideal {
                    0
                } else if backdrop == GREY {
                    30
                } else {
                    45
                };
                assert!(error <= allowed, "{before:?} became {after:?}, not {ideal:?}: {origin}");
            }
        }
    }
}

#[test]
fn threads_do_not_change_a_byte_and_a_second_run_replaces_the_first() {
    let folder = on(GREY);
    let run = |flags: &str| {
        folder.run(&format!("augment data/train.jsonl -o out.jsonl {flags}")).exits(0);
        let files = fs::read_dir(folder.path("out.images")).unwrap().map(|it| it.unwrap().path());
        let files = sorted(files.map(|path| path.display().to_string()));
        (folder.read("out.jsonl"), Vec::from_iter(files.iter().map(|it| fs::read(it).unwrap())))
    };
    assert!(run("--count 60 --threads 1") == run("--count 60 --threads 4"));
    assert_eq!(run("--count 1").1.len(), 1);
    assert_eq!(folder.names(), ["data", "out.images", "out.jsonl"]);
}

#[test]
fn a_bad_picture_names_its_row_and_nothing_is_written() {
    let folder = on(GREY);
    let path = folder.path("data/in/5.png");
    let whole = fs::read(&path).unwrap();
    let mut huge = Vec::new();
    drop(png::Encoder::new(&mut huge, 90_000, 90_000).write_header());
    for (bytes, cause) in [
        (&whole[..whole.len() / 2], "is damaged"),
        (b"\xff\xd8\xff\xe0", "is damaged"),
        (b"GIF89a", "is neither PNG nor JPEG"),
        (&huge, "has 90000 x 90000 pixels"),
    ] {
        fs::write(&path, bytes).unwrap();
        folder
            .run("augment data/train.jsonl -o out.jsonl")
            .exits(2)
            .says("train.jsonl: line 21: the image")
            .says(cause);
    }
    fs::remove_file(&path).unwrap();
    folder
        .run("augment data/train.jsonl -o out.jsonl")
        .exits(2)
        .says("line 21")
        .says("cannot be read");
    assert_eq!(folder.names(), ["data"]);

    folder.run("augment data/train.jsonl -o out.jsonl --skip-bad").exits(0).says("from 476 rows");
    // The rows after those that were skipped still have their own pictures.
    for row in json_lines(&folder.read("out.jsonl")) {
        let parent = scenes(SCENES)[parent_of(&row) / 4].pixels(GREY);
        let outline = |bytes: &[u8]| Vec::from_iter(bytes.chunks(3).map(|pixel| pixel == [120; 3]));
        assert_eq!(outline(&picture_of(&folder, &row)), outline(&parent));
    }
}

#[test]
fn no_input_and_no_other_file_is_overwritten() {
    let folder = on(GREY);
    folder.run("augment data/train.jsonl").exits(2).says("name one with -o");
    folder
        .run("augment data/train.jsonl -o data/in/0.png")
        .exits(2)
        .says("would overwrite the input");
    folder.write("mine.images/notes.txt", "keep");
    folder.run("augment data/train.jsonl -o mine.jsonl").exits(2).says("holds `notes.txt`");
    folder.run("augment data/train.jsonl -o out.jsonl").exits(0);
    folder.write("sub/rows.jsonl", &folder.read("out.jsonl"));
    folder.run("augment sub/rows.jsonl --images . -o out.jsonl").exits(2).says("holds the input");
    folder.run("augment data/train.jsonl -o out.jsonl --provenance out.images/p").exits(2);
}

#[test]
fn a_published_questions_file_loads_and_its_programs_are_emptied() {
    let folder = on(GREY);
    folder.write("q.json", &published_questions());
    folder.run("augment q.json -o out.json").exits(2).says("line 1: row 1: ").says("--images");
    folder.run("augment q.json --images data/in -o out.jsonl").exits(0).says("emptied: program");
    let row = &json_lines(&folder.read("out.jsonl"))[0];
    assert!(row["program"].is_null());
    assert!(folder.path(row["image_filename"].as_str().unwrap()).is_file());
}

#[test]
fn transparency_is_kept() {
    let folder = on(GREY);
    for (nth, scene) in scenes(SCENES).iter().enumerate() {
        let pixels = scene.pixels(GREY);
        let rgba = pixels
            .chunks(3)
            .zip(0..)
            .flat_map(|(rgb, at)| [rgb[0], rgb[1], rgb[2], (at % 255 + 1) as u8]);
        write_png(&folder.path(&format!("data/in/{nth}.png")), SIZE, &Vec::from_iter(rgba));
    }
    folder.run("augment data/train.jsonl -o out.jsonl --count 1").exits(0);
    let made = picture_of(&folder, &json_lines(&folder.read("out.jsonl"))[0]);
    assert!(made.chunks(4).zip(0..).all(|(pixel, at)| pixel[3] == (at % 255 + 1) as u8));
}

#[test]
fn the_contact_sheet_shows_claims_and_each_row_beside_its_parent() {
    let folder = on(GREY);
    folder.run("augment data/train.jsonl -o out.jsonl --count 3").exits(0);
    let figures = folder
        .run("report out.jsonl --against data/train.jsonl --html r.html --json")
        .exits(0)
        .json();
    assert_eq!(figures["outputs"][0]["novel"]["count"], 3);
    assert_eq!(figures["outputs"][0]["fields"].as_array().unwrap().len(), 2);
    let page = folder.read("r.html");
    assert_eq!(page.matches("<img ").count(), 4 * 2 * 2 + 3 * 2);
    assert!(page.contains(">dax <span") && !page.contains(">ball <span"));
    for row in json_lines(&folder.read("out.jsonl")) {
        assert!(page.contains(&format!(">Row {}: ", parent_of(&row) + 1)));
    }
    let text = folder.run("report out.jsonl --against data/train.jsonl").exits(0).out;
    for (row, new) in (1..).zip(json_lines(&folder.read("out.jsonl"))) {
        let parent = parent_of(&new) + 1;
        let caption = format!("row {row}, beside training row {parent}, which has another picture");
        assert!(text.contains(&caption), "{text}");
    }

    // Without ids, the edges lead to a scene with the same outlines.
    folder.write("bare.jsonl", &folder.read("out.jsonl").replace("\"id\"", "\"note\""));
    let bare = folder.run("report bare.jsonl --against data/train.jsonl --json").exits(0).json();
    let outline = |bytes: &[u8]| Vec::from_iter(bytes.chunks(3).map(|pixel| pixel == [120; 3]));
    for (nth, new) in json_lines(&folder.read("out.jsonl")).iter().enumerate() {
        let row = bare["outputs"][0]["samples"][nth]["nearest_row"].as_u64().unwrap() as usize - 1;
        let original = scenes(SCENES)[row / 4].pixels(GREY);
        assert_eq!(outline(&picture_of(&folder, new)), outline(&original));
    }
}

#[test]
fn what_cannot_see_pictures_refuses_them() {
    let folder = on(GREY);
    for command in ["fit", "align", "verify --against data/train.jsonl"] {
        folder
            .run(&format!("{command} data/train.jsonl"))
            .exits(2)
            .says("these rows have pictures");
    }
    folder.run("fit data/train.jsonl --no-image").exits(0);
    let grey =
        "meanings_in = 'codes'\n[fields]\ncodes.split = 'words'\n[meanings]\nash = 0\ndax = 1\n";
    folder.write("l.toml", grey);
    folder
        .run("augment data/train.jsonl --lexicon l.toml -o out.jsonl")
        .exits(2)
        .says("the code 0");
}

#[test]
fn the_library_makes_a_picture_for_one_example() {
    let folder = on(GREY);
    let mut data = Dataset::read(folder.path("data/train.jsonl"), &ReadOptions::default()).unwrap();
    assert!(Augmenter::fit(data.examples(), AugmentOptions::default()).is_err());
    let mut album = Album::quantise(&mut data, Box::new(KMeans::default())).unwrap();
    let augmenter = Augmenter::fit(data.examples(), AugmentOptions::default()).unwrap();
    let lexicon = augmenter.lexicon().unwrap();
    album.follow(lexicon).unwrap();
    let row = 4 * scenes(SCENES).iter().position(|scene| scene.paints[0] == 0).unwrap();
    let texts = Vec::from_iter(data.examples().get(row).unwrap().texts());
    let (texts, origin) = augmenter.apply(&texts, row, 0).unwrap().unwrap();
    let ideal = scenes(SCENES)[row / 4].repainted(&json!({"dax": texts[2]}), true).pixels(GREY);
    let picture = album.picture(lexicon, &origin).unwrap();
    assert!(picture.rgb().iter().zip(ideal).all(|(made, ideal)| made.abs_diff(ideal) <= 30));
}

/// A code is which channels are bright at the centre of a thing. It paints whole pictures.
const PROGRAM: &str = r#"
import base64, json, sys
for line in sys.stdin:
    request = json.loads(line)
    pictures, reply = request["pictures"], {}
    if request["job"] == "encode":
        centres = [[base64.b64decode(it["rgb"])[3 * (392 + x):][:3] for x in (0, 16, 32)] for it in pictures]
        reply["codes"] = [[[sum((level > 110) << at for at, level in enumerate(rgb)) % 7 for rgb in row] + [0]] for row in centres]
    if request["job"] == "apply":
        width = int(sys.argv[1])
        rgb = [base64.b64encode(bytes([pairs[0][1]] * 3 * 16 * width)).decode() for pairs in request["maps"]]
        reply["pictures"] = [{"width": width, "height": 16, "rgb": it} for it in rgb]
    print(json.dumps({"id": request["id"], **reply}), flush=True)
"#;

#[test]
fn a_program_is_a_quantiser_and_its_faults_leave_no_files() {
    let folder = on(GREY);
    folder.write("q.py", PROGRAM);
    let run = |program: &str| {
        let line = "augment data/train.jsonl -o out.jsonl --count 20 --provenance p.jsonl --quantiser-program";
        folder.run_with(&Vec::from_iter(line.split(' ').chain([program])))
    };
    run("python3 q.py 7").exits(2).says("made a picture of 7 x 16 from one of 48 x 16");
    assert_eq!(folder.names(), ["data", "q.py"]);
    run("python3 q.py 48").exits(0).says("4 words");
    let made = json_lines(&folder.read("out.jsonl"));
    for (row, origin) in made.iter().zip(json_lines(&folder.read("p.jsonl"))) {
        let mut moves = origin["map"].as_object().unwrap().iter();
        let first = moves.find(|(from, _)| from.parse::<u8>().is_ok());
        let expected = first.map_or(120, |(_, to)| to.as_str().unwrap().parse().unwrap());
        assert_eq!(picture_of(&folder, row)[0], expected);
    }
}
