//! Writing new rows, for `augment` and `generate`.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Exit;
use super::composition::Judge;
use super::data::ReadingArguments;
use super::print::{counted, note, tell};
use crate::augment::{Amount, Augmenter, ProvenanceFile, RunOptions, Summary, Trust};
use crate::check::certificate::CertificateFile;
use crate::data::files::{OutputFile, PictureFolder, is_standard_stream, refuse_overwrite};
use crate::data::{Album, Dataset, Examples, ReadOptions, WriteOptions, Writer};
use crate::lexicon::Lexicon;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct RowArguments {
    /// Where to write; its extension may name another format [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Write the targets here, and only the sources to OUT
    #[arg(long, value_name = "FILE")]
    targets_out: Option<PathBuf>,

    /// With --targets-out: write the column besides those here, such as the intents
    #[arg(long, value_name = "FILE")]
    labels_out: Option<PathBuf>,

    /// How many examples to write [default: as many as there are training rows, or with none 1000]
    #[arg(long, value_name = "N")]
    count: Option<usize>,

    /// Write every example that the method can make
    #[arg(long, conflicts_with = "count")]
    all: bool,

    /// Write no example whose source is in any column of this file, such as a test set; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(super) exclude: Vec<PathBuf>,

    /// Keep the parent's value in this column wherever it would be emptied; may be repeated
    #[arg(long, value_name = "COLUMN")]
    pub(super) carry: Vec<String>,

    /// Write each new example's parent, map and trust label here, as JSON Lines
    #[arg(long, value_name = "FILE")]
    provenance: Option<PathBuf>,
}

impl RowArguments {
    /// `further` is an output of the command's own.
    pub(super) fn check_files<'a>(
        &'a self,
        inputs: impl Iterator<Item = &'a Path>,
        further: &Option<PathBuf>,
    ) -> Result<()> {
        let inputs: Vec<&Path> = inputs.chain(self.exclude.iter().map(PathBuf::as_path)).collect();
        let outputs =
            [&self.output, &self.targets_out, &self.labels_out, &self.provenance, further];
        let outputs: Vec<&Path> = outputs.into_iter().filter_map(Option::as_deref).collect();
        let named_streams = outputs.iter().filter(|path| is_standard_stream(path)).count();
        if usize::from(self.output.is_none()) + named_streams > 1 {
            return Err(Error::Usage("only one output can go to standard output".to_owned()));
        }
        refuse_overwrite(&inputs, &outputs)
    }

    pub(super) fn read_excluded(
        &self,
        reading: &ReadingArguments,
        columns: Option<&Lexicon>,
        data: &Examples,
    ) -> Result<Vec<Examples>> {
        let options = reading.options(columns);
        self.exclude.iter().map(|path| data.read_held_out(path, &options)).collect()
    }

    /// Fails before any picture is read, if there would be nowhere to put the new ones.
    pub(super) fn check_room_for_pictures(&self, data: &Dataset) -> Result<()> {
        let image = data.examples().position_of(crate::data::IMAGE);
        image.map_or(Ok(()), |_| PictureFolder::check_output(self.output.as_deref()).map(drop))
    }

    pub(super) fn add_pictures<'a>(&self, album: &'a Album, writer: &mut Writer<'a>) -> Result<()> {
        let folder = writer.paint_with(album, self.output.as_deref())?;
        let is_inside = |path: &Path| {
            path.ancestors()
                .any(|it| same_file::is_same_file(it, folder.path()).unwrap_or(it == folder.path()))
        };
        match self.provenance.as_deref().filter(|path| is_inside(path)) {
            Some(path) => Err(Error::Usage(format!(
                "{}: the folder of new pictures goes there",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn open<'a>(&self, data: &'a Dataset) -> Result<Writer<'a>> {
        let (path, targets_path) = (self.output.clone(), self.targets_out.clone());
        let writer = Writer::create(
            data,
            &WriteOptions { path, targets_path, labels_path: self.labels_out.clone() },
        )?;
        tell(writer.notices());
        Ok(writer)
    }

    pub(super) fn write(
        &self,
        augmenter: &Augmenter,
        data: &Dataset,
        mut writer: Writer<'_>,
        excluded: &[Examples],
        judge: Option<&Judge>,
        mut certificate: Option<CertificateFile<'_>>,
    ) -> Result<Exit> {
        let create = |path| ProvenanceFile::create(path, data, augmenter);
        let mut provenance = self.provenance.as_deref().map(create).transpose()?;
        let (amount, expected) = self.amount(augmenter)?;
        let bar = progress_bar(expected, self.output.as_deref().is_none_or(is_standard_stream));
        let exclude = Vec::from_iter(excluded);
        let composition = judge.map(Judge::composition);
        let mut rows = 0;
        let options = RunOptions { amount, exclude: &exclude, composition };
        let summary = augmenter.run(augmenter.examples(), options, |example, origin| {
            // The bar reads the clock whenever it moves.
            rows += 1;
            if rows % 1024 == 0 {
                bar.set_position(rows);
            }
            writer.write_new(origin.parent(), example)?;
            certificate.as_mut().map_or(Ok(()), |file| file.add_new(example, origin))?;
            provenance.as_mut().map_or(Ok(()), |file| file.write(origin))
        });
        bar.finish_and_clear();
        let summary = summary?;

        if summary.found_nothing() {
            note(summary.describe(augmenter));
            return Ok(Exit::Unknown);
        }
        let pictures = writer.pictures().map(|folder| (folder.len(), folder.path().to_owned()));
        let bar = pictures
            .as_ref()
            .map_or_else(ProgressBar::hidden, |(count, _)| ProgressBar::new(*count as u64));
        let bar = bar.with_finish(ProgressFinish::AndClear);
        let painted = writer.paint(move |count| bar.inc(count as u64))?;
        let about_cells = writer.summary();
        OutputFile::commit_with(
            painted,
            writer.into_files()?.into_iter().chain(provenance.map(|it| it.file)),
        )?;
        certificate.map_or(Ok(()), |it| self.certify(it, data))?;
        note(summary.describe(augmenter));
        about_cells.into_iter().for_each(note);
        if let Some((count, path)) = pictures {
            note(format_args!("wrote {} to {}", counted(count, "picture"), path.display()));
        }
        note(format_args!("next: {}", advice(augmenter, &summary)));
        Ok(Exit::Done)
    }

    /// Finishes a certificate once its rows are written, since it names their file by its hash.
    fn certify(&self, mut certificate: CertificateFile<'_>, data: &Dataset) -> Result<()> {
        let (targets, labels) = (self.targets_out.clone(), self.labels_out.clone());
        let bare = ReadOptions { targets, labels, keeps_broken: true, ..ReadOptions::default() };
        let alike = ReadOptions { like: data.text_columns(), ..bare.clone() };
        let ReadOptions { format, header, fields, .. } = data.options.clone();
        let with_columns = ReadOptions { fields, ..alike.clone() };
        let ways =
            [ReadOptions { format, header, ..with_columns.clone() }, with_columns, alike, bare];
        self.output.iter().try_for_each(|path| certificate.name_rows(path, ways.clone()))?;
        if certificate.unconfirmed > 0 {
            let rows = counted(certificate.unconfirmed, "row");
            note(format_args!(
                "note: the checker cannot confirm the image in {rows}, so the certificate says only `sampled` there"
            ));
        }
        certificate.finish()?.commit()
    }

    /// The amount, and the most rows that it can come to, if that is known.
    fn amount(&self, augmenter: &Augmenter) -> Result<(Amount, Option<u64>)> {
        const WORTH_A_WARNING: u64 = 100_000;
        if !self.all {
            let amount = self.count.map_or(Amount::AsMany, Amount::Count);
            return Ok((amount, amount.count(augmenter.examples()).map(|count| count as u64)));
        }
        let bound = augmenter.at_most(augmenter.examples())?;
        if let Some(bound) = bound.filter(|&bound| bound >= WORTH_A_WARNING) {
            let most = match bound {
                u64::MAX => "more rows than can be counted".to_owned(),
                _ => format!("up to {}, less repeats", counted(bound, "row")),
            };
            note(format_args!("note: --all may make {most}; --count N takes a sample"));
        }
        Ok((Amount::All, bound))
    }
}

/// What the trust label leaves for the user to do.
fn advice(augmenter: &Augmenter, summary: &Summary) -> &'static str {
    let is_image = augmenter.method().trust() == Trust::PreservesLexicon;
    match augmenter.induction() {
        _ if summary.was_judged && summary.unknown.is_empty() => "train on these rows and your own",
        Some(_) if is_image => {
            "the types are a guess, so read some rows; `lexsym induce` lists them"
        }
        None if is_image => "the rows are right if the lexicon is, so read some",
        _ => "nothing checked the samples, so read some; `lexsym verify` finds many wrong ones",
    }
}

/// It draws only on a terminal, and not among the rows.
fn progress_bar(rows: Option<u64>, rows_go_to_stdout: bool) -> ProgressBar {
    use std::io::IsTerminal;
    if rows_go_to_stdout && std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let (bar, template) = match rows {
        Some(rows) => (ProgressBar::new(rows), "{wide_bar} {human_pos} rows, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} rows"),
    };
    let style = ProgressStyle::with_template(template);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
