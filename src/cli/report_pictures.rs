//! `lexsym report` on rows that have pictures.

use crate::example::{CODES, IMAGE};
use crate::report::{ContactSheet, Illustrated};
use crate::{
    Album, Dataset, Error, Examples, Induction, Lexicon, Picture, Report, ReportOptions, Result,
};

/// The figures of the texts, and with `draws` the contact sheet. `train` has its codes from `album`.
pub(super) fn report(
    (train, album): (&Dataset, &Album),
    outputs: &[(&str, &Dataset)],
    options: ReportOptions<'_>,
    draws: bool,
) -> Result<Report> {
    let learned: Lexicon = Induction::unless_given(options.lexicon.cloned(), train.examples())?;
    let train_texts = train.examples().without(CODES);
    let test = options.test.map(|test| test.without(IMAGE));
    let texts = Vec::from_iter(outputs.iter().map(|(_, data)| data.examples().without(IMAGE)));
    let named = Vec::from_iter(outputs.iter().zip(&texts).map(|(&(name, _), texts)| (name, texts)));
    let of_texts = ReportOptions { test: test.as_ref(), lexicon: Some(&learned), ..options };
    let mut report = Report::new(&train_texts, &named, of_texts)?;
    report.tell_of_pictures(options.lexicon.is_none());
    if !draws {
        return Ok(report);
    }

    let at = train.examples().position_of(CODES);
    let sheet = ContactSheet {
        train: Illustrated {
            name: "train",
            texts: &train_texts,
            ids: train.ids(),
            read: Box::new(|row| album.read_row(row)),
        },
        codes: train.examples().iter().filter_map(|example| Some(example.text(at?))).collect(),
        lexicon: &learned,
        encode: &|picture: &Picture| Ok(album.encode(std::slice::from_ref(picture))?.remove(0)),
    };
    let outputs =
        outputs.iter().zip(&texts).map(|(&(name, data), texts)| illustrated(name, data, texts));
    let outputs = outputs.collect::<Result<Vec<_>>>()?;
    report.add_contact_sheet(sheet.to_html(&outputs, options.samples, options.seed)?);
    Ok(report)
}

fn illustrated<'a>(
    name: &'a str,
    data: &'a Dataset,
    texts: &'a Examples,
) -> Result<Illustrated<'a>> {
    let at = data.examples().position_of(IMAGE).ok_or_else(|| {
        Error::Usage(format!(
            "{}: no column names pictures, but the training set has one",
            data.name()
        ))
    })?;
    Ok(Illustrated {
        name,
        texts,
        ids: data.ids(),
        read: Box::new(move |row| data.picture(row, at)),
    })
}
