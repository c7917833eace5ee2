//! Small scenes with questions. Each colour comes with only one of the two shapes.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use rand::{RngExt, SeedableRng};

/// The words are made up, so that nothing can know them.
pub const PAINTS: [(&str, [f32; 3]); 5] = [
    ("dax", [210.0, 40.0, 40.0]),
    ("wif", [50.0, 80.0, 220.0]),
    ("lug", [40.0, 170.0, 70.0]),
    ("zup", [230.0, 200.0, 40.0]),
    ("ash", [190.0, 190.0, 190.0]),
];
pub const SIZE: (usize, usize) = (48, 16);

/// The paint of each of three things, from left to right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scene {
    pub paints: [usize; 3],
    pub is_round: [bool; 3],
}

pub fn scenes(count: usize) -> Vec<Scene> {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let scene = |_| {
        let paints = [(); 3].map(|()| random.random_range(0..PAINTS.len()));
        Scene { paints, is_round: paints.map(|paint| paint % 2 == 0) }
    };
    (0..count).map(scene).collect()
}

impl Scene {
    pub fn questions(&self, absent_or_not: usize) -> Vec<(String, String)> {
        let shape = |at: usize| if self.is_round[at] { "ball" } else { "box" };
        let word = |at: usize| PAINTS[self.paints[at]].0;
        let asked = absent_or_not % PAINTS.len();
        let count = self.paints.iter().filter(|&&paint| paint == asked).count();
        vec![
            (format!("What colour is the left {}?", shape(0)), word(0).to_owned()),
            (format!("What shape is the {} thing in the middle?", word(1)), shape(1).to_owned()),
            (
                format!("Is the {} thing on the right a ball?", word(2)),
                self.is_round[2].to_string(),
            ),
            (format!("How many {} things are there?", PAINTS[asked].0), count.to_string()),
        ]
    }

    /// The scene with each paint that these words name replaced by the other word's.
    pub fn repainted(mut self, map: &serde_json::Value, both_ways: bool) -> Self {
        let nth = |word: &str| PAINTS.iter().position(|paint| paint.0 == word);
        let moves = map.as_object().unwrap().iter();
        let mut words = moves.filter_map(|(from, to)| nth(from).zip(nth(to.as_str()?)));
        let (a, b) = words.next().unwrap();
        for paint in &mut self.paints {
            *paint = if *paint == a {
                b
            } else if *paint == b && both_ways {
                a
            } else {
                *paint
            };
        }
        self
    }

    /// Shaded, with a highlight and soft edges.
    pub fn pixels(&self, backdrop: [f32; 3]) -> Vec<u8> {
        let pixel = |at: usize| {
            let (thing, x, y) =
                (at % SIZE.0 / 16, (at % 16) as f32 - 7.5, (at / SIZE.0) as f32 - 7.5);
            let radius = if self.is_round[thing] { x.hypot(y) } else { x.abs().max(y.abs()) };
            let (cover, shade) = ((6.0 - radius).clamp(0.0, 1.0), 0.8 - (x + y) / 60.0);
            let gloss = 0.6 * (-((x + 2.0).powi(2) + (y + 2.0).powi(2)) / 3.0).exp();
            [0, 1, 2].map(|channel| {
                let lit =
                    PAINTS[self.paints[thing]].1[channel] * shade * (1.0 - gloss) + 255.0 * gloss;
                (cover * lit + (1.0 - cover) * backdrop[channel]).round() as u8
            })
        };
        (0..SIZE.0 * SIZE.1).flat_map(pixel).collect()
    }
}

/// With three or four bytes for each pixel.
pub fn write_png(path: &Path, (width, height): (usize, usize), bytes: &[u8]) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), width as u32, height as u32);
    let has_alpha = bytes.len() == 4 * width * height;
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
}

pub fn read_png(path: &Path) -> Vec<u8> {
    let decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

pub fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
