//! `lexsym report` on rows that have pictures.

use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use crate::check::report::{Encode, Gallery, Illustrated, PICTURE_FILE};
use crate::check::{Report, ReportOptions};
use crate::data::{Album, CODES, Dataset, Examples, IMAGE};
use crate::learn::Induction;
use crate::lexicon::Lexicon;
use crate::{Error, Result};

/// The figures, and with `draws` the contact sheet. `train` has its codes from `album`.
pub(super) fn report(
    (train, album): (&Dataset, &Album),
    outputs: &[(&str, &Dataset)],
    test: Option<&Dataset>,
    options: ReportOptions<'_>,
    draws: bool,
) -> Result<Report> {
    let learned: Lexicon = Induction::given_or_learned(options.lexicon.cloned(), train.examples())?;
    let train_texts = train.examples().without(CODES);
    let texts = Vec::from_iter(outputs.iter().map(|(_, data)| data.examples().without(IMAGE)));
    let rows_of = |data: &Dataset| {
        let at = image_position(data)?;
        with_files(&data.examples().without(IMAGE), |row| data.picture_path(row, at))
    };
    let test = test.map(rows_of).transpose()?;
    let rows = outputs.iter().map(|(_, data)| rows_of(data)).collect::<Result<Vec<_>>>()?;
    let named = Vec::from_iter(outputs.iter().map(|&(name, _)| name).zip(&rows));
    let train_rows = with_files(&train_texts, |row| album.path_of(row).to_owned())?;

    let at = train.examples().position_of(CODES);
    let outputs =
        outputs.iter().zip(&texts).map(|(&(name, data), texts)| illustrated(name, data, texts));
    let gallery = Gallery {
        train: Illustrated {
            name: "train",
            texts: &train_texts,
            ids: train.ids(),
            read: Box::new(|row| album.read_row(row)),
        },
        codes: train.examples().iter().filter_map(|example| Some(example.text(at?))).collect(),
        sizes: (0..train_texts.len()).map(|row| album.size_of(row)).collect(),
        lexicon: &learned,
        outputs: outputs.collect::<Result<_>>()?,
    };
    let encode: Encode<'_> = &|picture| Ok(album.encode(std::slice::from_ref(picture))?.remove(0));
    let options = ReportOptions { test: test.as_ref(), ..options };
    Report::of_pictures(&train_rows, &named, options, &gallery, draws.then_some(encode))
}

fn illustrated<'a>(
    name: &'a str,
    data: &'a Dataset,
    texts: &'a Examples,
) -> Result<Illustrated<'a>> {
    let at = image_position(data)?;
    Ok(Illustrated {
        name,
        texts,
        ids: data.ids(),
        read: Box::new(move |row| data.picture(row, at)),
    })
}

fn image_position(data: &Dataset) -> Result<usize> {
    data.examples().position_of(IMAGE).ok_or_else(|| {
        Error::Usage(format!(
            "{}: no column names pictures, but the training set has one",
            data.name()
        ))
    })
}

fn with_files(texts: &Examples, path_of: impl Fn(usize) -> PathBuf) -> Result<Examples> {
    let mut rows = Examples::new(texts.fields().iter().map(String::as_str).chain([PICTURE_FILE]));
    for (row, example) in texts.iter().enumerate() {
        let path = std::path::absolute(path_of(row)).unwrap_or_else(|_| path_of(row));
        let file = format!("file{:x}", xxh3_64(path.as_os_str().as_encoded_bytes()));
        rows.push(&Vec::from_iter(example.texts().chain([file.as_str()])))?;
    }
    Ok(rows)
}
