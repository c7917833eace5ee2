//! The arguments of the commands that look at pictures.

use std::path::Path;
use std::time::Duration;

use super::print::tell;
use super::program::CommandLine;
use crate::data::{Album, Dataset, IMAGE, KMeans, Quantiser};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct PictureArguments {
    /// A program that turns pictures into codes, and applies maps of codes [default: k-means over colours]
    #[arg(long, value_name = "COMMAND")]
    quantiser_program: Option<CommandLine>,
}

impl PictureArguments {
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.quantiser_program.iter().flat_map(CommandLine::files)
    }

    /// If the rows name pictures, puts their codes in their place.
    pub(super) fn quantise(
        &self,
        data: &mut Dataset,
        is_judged: bool,
        timeout: Duration,
    ) -> Result<Option<Album>> {
        if data.examples().position_of(IMAGE).is_none() {
            return self.quantiser_program.as_ref().map_or(Ok(None), |_| {
                Err(Error::Usage(format!(
                    "--quantiser-program has no effect, since no column of {} names pictures\n  help: --image names the column",
                    data.name()
                )))
            });
        }
        if is_judged {
            data.examples().refuse_pictures("a composition")?;
        }
        let quantiser: Box<dyn Quantiser> = match &self.quantiser_program {
            Some(line) => Box::new(line.start(timeout)?),
            None => Box::new(KMeans::default()),
        };
        let told = data.notices().len();
        let album = Album::quantise(data, quantiser)?;
        tell(&data.notices()[told..]);
        Ok(Some(album))
    }
}
