//! The pictures that a dataset's rows name, of which only a batch is in memory at a time.

use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Dataset;
use super::picture_column::picture_fault;
use crate::data::picture::{Extras, measure, read_picture};
use crate::data::{CODES, CodeGrid, CodeMap, IMAGE, Picture, Quantiser, tally_text};
use crate::{Error, InputError, Result};

const BATCH_PIXELS: usize = 4 << 20;
const BATCH_PICTURES: usize = 256;
/// Large pictures still come several at a time, so that each thread has one.
const LARGE_BATCH_PIXELS: usize = 48 << 20;
const LARGE_BATCH_PICTURES: usize = 8;
const SAMPLE_PICTURES: usize = 8192;
/// Larger pictures are scaled down for the sample, so that it still holds many.
const SAMPLE_SIDE: usize = 512;

/// The pictures of a [`Dataset`], and the quantiser that gave their codes.
pub struct Album {
    pub(crate) quantiser: Box<dyn Quantiser>,
    /// The data file, as messages name it.
    pub(crate) name: String,
    /// Each file once.
    files: Vec<PictureFile>,
    /// The file of each row.
    pub(crate) of_row: Vec<usize>,
}

struct PictureFile {
    path: PathBuf,
    /// The first line that names it.
    line: usize,
    /// The width and the height, or zeros if it cannot be read.
    size: (usize, usize),
}

/// The text that stands for a picture's codes, or why it has none.
type Outcome = Option<Result<String, String>>;

impl Album {
    /// Fits the quantiser, and puts a field `codes` in place of the data's field `image`.
    ///
    /// It fails if there is no such field, or if a picture cannot be read and bad rows are not skipped.
    pub fn quantise(data: &mut Dataset, quantiser: Box<dyn Quantiser>) -> Result<Self> {
        let at = data.examples().position_of(IMAGE);
        let at = at.ok_or_else(|| InputError::in_file(data.name(), "no column names pictures"))?;
        let mut paths = IndexSet::new();
        let of_row =
            (0..data.examples().len()).map(|row| paths.insert_full(data.picture_path(row, at)).0);
        let of_row: Vec<usize> = of_row.collect();
        let mut files = Vec::from_iter(paths.into_iter().map(|path| PictureFile {
            path,
            line: 0,
            size: (0, 0),
        }));
        (0..of_row.len()).rev().for_each(|row| files[of_row[row]].line = data.line(row));
        let mut outcomes: Vec<Outcome> = files
            .par_iter_mut()
            .map(|file| measure(&file.path).map(|size| file.size = size).err().map(Err))
            .collect();

        let mut album = Self { quantiser, name: data.name().to_owned(), files, of_row };
        album.encode_all(&mut outcomes, data.options.skip_bad)?;
        let Self { files, of_row, .. } = &mut album;
        let codes = |row: usize| match &outcomes[of_row[row]] {
            Some(Ok(text)) => Ok(text.as_str()),
            Some(Err(cause)) => Err(picture_fault(&files[of_row[row]].path, cause)),
            // It stopped at a fault that a later row has.
            None => Ok(""),
        };
        data.replace_texts(at, CODES, codes)?;
        of_row.retain(|&file| matches!(outcomes[file], Some(Ok(_))));
        Ok(album)
    }

    pub(crate) fn read(&self, file: usize) -> Result<(Picture, Extras)> {
        let file = &self.files[file];
        let fault = |cause: String| {
            InputError::at_line(&self.name, file.line, picture_fault(&file.path, &cause))
        };
        Ok(read_picture(&file.path).map_err(fault)?)
    }

    pub(crate) fn read_row(&self, row: usize) -> Result<Picture> {
        Ok(self.read(self.of_row[row])?.0)
    }

    pub(crate) fn path_of(&self, row: usize) -> &Path {
        &self.files[self.of_row[row]].path
    }

    pub(crate) fn size_of(&self, row: usize) -> (usize, usize) {
        self.files[self.of_row[row]].size
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    pub(crate) fn encode(&self, pictures: &[Picture]) -> Result<Vec<CodeGrid>> {
        let grids = self.quantiser.encode(pictures)?;
        one_each(grids.len(), pictures.len()).map(|()| grids)
    }

    pub(crate) fn apply(&self, pictures: &[&Picture], maps: &[&CodeMap]) -> Result<Vec<Picture>> {
        let made = self.quantiser.apply(pictures, maps)?;
        one_each(made.len(), pictures.len())?;
        match made.iter().zip(pictures).find(|(new, old)| new.size() != old.size()) {
            None => Ok(made),
            Some((new, old)) => {
                let ((width, height), (old_width, old_height)) = (new.size(), old.size());
                Err(Error::Usage(format!(
                    "the quantiser made a picture of {width} x {height} from one of {old_width} x {old_height}"
                )))
            }
        }
    }

    /// Cuts a list of files, which may repeat, into runs that are small enough to hold at once.
    pub(super) fn batches(&self, files: &[usize]) -> Vec<Range<usize>> {
        let (mut batches, mut pixels) = (Vec::<Range<usize>>::new(), 0);
        for (at, &file) in files.iter().enumerate() {
            let (width, height) = self.files[file].size;
            pixels += width * height;
            let fits = |held: usize| {
                pixels <= BATCH_PIXELS && held < BATCH_PICTURES
                    || pixels <= LARGE_BATCH_PIXELS && held < LARGE_BATCH_PICTURES
            };
            match batches.last_mut() {
                Some(last) if fits(last.len()) => last.end += 1,
                _ => {
                    batches.push(at..at + 1);
                    pixels = width * height;
                }
            }
        }
        batches
    }

    /// Fills `outcomes`, but stops at a fault unless it `goes_on`.
    fn encode_all(&mut self, outcomes: &mut [Outcome], goes_on: bool) -> Result<()> {
        let must_stop =
            |outcomes: &[Outcome]| !goes_on && outcomes.iter().any(|it| matches!(it, Some(Err(_))));
        if must_stop(outcomes) {
            return Ok(());
        }
        let (sampled, sample) = self.sample(outcomes);
        if must_stop(outcomes) || sample.is_empty() {
            return Ok(());
        }
        self.quantiser.fit(&sample)?;
        // What the sample holds at full size need not be decoded again.
        let is_whole =
            |(file, picture): &(usize, Picture)| picture.size() == self.files[*file].size;
        let (whole, pictures): (Vec<usize>, Vec<Picture>) =
            sampled.into_iter().zip(sample).filter(is_whole).unzip();
        for batch in self.batches(&whole) {
            self.tally(&whole[batch.clone()], &pictures[batch], outcomes)?;
        }
        drop(pictures);
        let rest = Vec::from_iter((0..outcomes.len()).filter(|&file| outcomes[file].is_none()));
        for batch in self.batches(&rest) {
            let (files, pictures) = self.decode(&rest[batch.clone()], outcomes);
            if !goes_on && files.len() < batch.len() {
                break;
            }
            self.tally(&files, &pictures, outcomes)?;
        }
        Ok(())
    }

    /// The same files whatever the seed, so that a saved lexicon's codes keep their meaning.
    fn sample(&self, outcomes: &mut [Outcome]) -> (Vec<usize>, Vec<Picture>) {
        let mut chosen =
            Vec::from_iter((0..outcomes.len()).filter(|&file| outcomes[file].is_none()));
        chosen.shuffle(&mut rand_pcg::Pcg64Mcg::seed_from_u64(0));
        let mut pixels = 0;
        let fits = |&&file: &&usize| {
            let (width, height) = self.files[file].size;
            let (has_room, step) =
                (pixels <= self.quantiser.sample_pixels(), width.max(height).div_ceil(SAMPLE_SIDE));
            pixels += width.div_ceil(step) * height.div_ceil(step);
            has_room
        };
        let count = chosen.iter().take(SAMPLE_PICTURES).take_while(fits).count();
        let (mut files, mut sample) = (Vec::new(), Vec::new());
        for batch in self.batches(&chosen[..count]) {
            let (read, pictures) = self.decode(&chosen[batch], outcomes);
            files.extend(read);
            sample.par_extend(pictures.into_par_iter().map(|picture| match picture.size() {
                (..=SAMPLE_SIDE, ..=SAMPLE_SIDE) => picture,
                _ => picture.shrunk(SAMPLE_SIDE),
            }));
        }
        (files, sample)
    }

    /// The files that can be decoded, with their pictures.
    fn decode(&self, files: &[usize], outcomes: &mut [Outcome]) -> (Vec<usize>, Vec<Picture>) {
        let read: Vec<_> =
            files.par_iter().map(|&file| read_picture(&self.files[file].path)).collect();
        let sort = |(&file, read): (&usize, Result<(Picture, Extras), String>)| {
            read.map(|(picture, _)| (file, picture))
                .map_err(|cause| outcomes[file] = Some(Err(cause)))
                .ok()
        };
        files.iter().zip(read).filter_map(sort).unzip()
    }

    fn tally(&self, files: &[usize], pictures: &[Picture], outcomes: &mut [Outcome]) -> Result<()> {
        let grids = if files.is_empty() { Vec::new() } else { self.encode(pictures)? };
        let text = |(grid, &file): (&CodeGrid, &usize)| {
            tally_text(file, grid.areas(), self.quantiser.fixed())
        };
        let texts: Vec<String> = grids.par_iter().zip(files).map(text).collect();
        files.iter().zip(texts).for_each(|(&file, text)| outcomes[file] = Some(Ok(text)));
        Ok(())
    }
}

impl std::fmt::Debug for Album {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Album").field("name", &self.name).finish_non_exhaustive()
    }
}

fn one_each(answers: usize, pictures: usize) -> Result<()> {
    match answers == pictures {
        true => Ok(()),
        false => Err(Error::Usage(format!(
            "the quantiser gave {answers} answers for {pictures} pictures"
        ))),
    }
}
