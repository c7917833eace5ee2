//! `lexsym augment`.

use std::path::PathBuf;

use super::Exit;
use super::composition::{CompositionArguments, Judge, lexicon_with_columns};
use super::data::DataArguments;
use super::fitting::FittingArguments;
use super::pictures::PictureArguments;
use super::rows::RowArguments;
use super::sampling::SamplingArguments;
use super::values::check_databases;
use crate::check::certificate::{CertificateFile, Inputs, Role};
use crate::data::{Dataset, IMAGE};
use crate::{Error, Result};

/// Write new examples, made from the given ones
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym augment train.tsv -o more.tsv\n  lexsym augment train.tsv --method archer --count 15000 -o more.tsv"
)]
pub(super) struct Arguments {
    #[command(flatten)]
    rows: RowArguments,

    /// Write each new example's trust label here, with its witness, for `check-certificate`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,

    #[command(flatten)]
    fitting: FittingArguments,

    #[command(flatten)]
    sampling: SamplingArguments,

    #[command(flatten)]
    composition: CompositionArguments,

    #[command(flatten)]
    pictures: PictureArguments,

    #[command(flatten)]
    data: DataArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let Arguments { rows, certificate, fitting, sampling, composition, pictures, data } = arguments;
    let inputs = data.files().chain(fitting.files()).chain(sampling.files());
    rows.check_files(inputs.chain(composition.files()).chain(pictures.files()), certificate)?;
    let timeout = composition.timeout.duration();
    let mut options = fitting.options(data.reading.encoding, timeout)?;
    options.carry = rows.carry.clone();
    sampling.check(options.method)?;
    let mut judge = composition.open(data.reading.encoding)?;
    let columns = lexicon_with_columns(options.lexicon.as_ref(), judge.as_ref());
    let mut dataset = data.read_for_learning(columns)?;
    let inputs = certificate.as_ref().map(|_| arguments.inputs(&dataset)).transpose()?;
    fitting.skip_bad_links(&mut dataset)?;
    rows.check_room_for_pictures(&dataset)?;
    let mut album = pictures.quantise(&mut dataset, judge.is_some(), timeout)?;
    let excluded = rows.read_excluded(&data.reading, columns, dataset.examples())?;
    fitting.values.fill(&mut options, &data.reading)?;
    let databases = check_databases(options.database.as_ref(), &dataset)?;
    rows.check_files(databases.iter().map(AsRef::as_ref), certificate)?;
    judge.iter_mut().try_for_each(|judge| judge.prepare(Some(dataset.examples())))?;
    album.iter().try_for_each(|album| rows.check_files(album.paths(), certificate))?;
    let mut writer = rows.open(&dataset)?;
    sampling.fill(&mut options, judge.as_ref(), timeout)?;
    let augmenter = fitting.fit(&dataset, options)?;
    if let Some((album, lexicon)) = album.as_mut().zip(augmenter.lexicon()) {
        album.follow(lexicon)?;
    }
    album.iter().try_for_each(|album| rows.add_pictures(album, &mut writer))?;
    let mapper = augmenter.mapper().filter(|_| certificate.is_some());
    let witnessing = mapper.map(|it| it.witnessing(fitting.whole_lexicon().is_some()));
    let procedure = judge.as_ref().and_then(Judge::procedure);
    let create =
        |(path, inputs)| CertificateFile::create(path, inputs, procedure, witnessing.as_ref());
    let certificate = certificate.as_deref().zip(inputs).map(create).transpose()?;
    rows.write(&augmenter, &dataset, writer, &excluded, judge.as_ref(), certificate)
}

impl Arguments {
    /// The files that a certificate names, but for that of the new rows.
    fn inputs(&self, dataset: &Dataset) -> Result<Inputs> {
        let examples = dataset.examples();
        if examples.position_of(IMAGE).or(examples.codes_position()).is_some() {
            return Err(Error::Usage(
                "a certificate is of texts, and these rows have pictures".to_owned(),
            ));
        }
        let (mut inputs, encoding) = (Inputs::default(), self.data.reading.encoding);
        self.composition.name_in(&mut inputs, encoding)?;
        self.fitting
            .whole_lexicon()
            .into_iter()
            .try_for_each(|it| inputs.add_spec(Role::Lexicon, it, encoding.get()))?;
        inputs.add_data(Role::Trusted, self.data.path(), &dataset.options)?;
        Ok(inputs)
    }
}
