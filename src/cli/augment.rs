//! `lexsym augment`.

use super::Exit;
use super::composition::{CompositionArguments, layout};
use super::data::DataArguments;
use super::fitting::FittingArguments;
use super::pictures::PictureArguments;
use super::rows::RowArguments;
use super::sampling::SamplingArguments;
use super::values::check_databases;
use crate::Result;

/// Write new examples, made from the given ones
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexsym augment train.tsv -o more.tsv\n  lexsym augment train.tsv --method archer --count 15000 -o more.tsv"
)]
pub(super) struct Arguments {
    #[command(flatten)]
    rows: RowArguments,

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
    let Arguments { rows, fitting, sampling, composition, pictures, data } = arguments;
    let inputs = data.files().chain(fitting.files()).chain(sampling.files());
    rows.check_files(inputs.chain(composition.files()).chain(pictures.files()))?;
    let timeout = composition.timeout.duration();
    let mut options = fitting.options(data.reading.encoding, timeout)?;
    options.carry = rows.carry.clone();
    sampling.check(options.method)?;
    let mut judge = composition.open(data.reading.encoding)?;
    let columns = layout(options.lexicon.as_ref(), judge.as_ref());
    let mut dataset = data.read_with_pictures(columns)?;
    fitting.skip_bad_links(&mut dataset)?;
    rows.check_room_for_pictures(&dataset)?;
    let mut album = pictures.quantise(&mut dataset, judge.is_some(), timeout)?;
    let excluded = rows.read_excluded(&data.reading, columns, dataset.examples())?;
    fitting.values.fill(&mut options, &data.reading)?;
    let databases = check_databases(options.database.as_ref(), &dataset)?;
    rows.check_files(databases.iter().map(AsRef::as_ref))?;
    judge.iter_mut().try_for_each(|judge| judge.learn(dataset.examples()))?;
    album.iter().try_for_each(|album| rows.check_files(album.paths()))?;
    let mut writer = rows.open(&dataset)?;
    sampling.fill(&mut options, judge.as_ref(), timeout)?;
    let augmenter = fitting.fit(&dataset, options)?;
    if let Some((album, lexicon)) = album.as_mut().zip(augmenter.lexicon()) {
        album.follow(lexicon)?;
    }
    album.iter().try_for_each(|album| rows.add_pictures(album, &mut writer))?;
    rows.write(&augmenter, &dataset, writer, &excluded, judge.as_ref())
}
