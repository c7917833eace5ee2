//! PNG and JPEG files. A fault is told as the rest of a sentence about the file.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Picture;

/// A small file can claim more pixels than the machine's memory holds.
const MOST_PIXELS: usize = 50_000_000;

/// What a file holds beside its colours, which a changed copy keeps.
#[derive(Debug, Default)]
pub(crate) struct Extras {
    alpha: Option<Vec<u8>>,
    /// It says which way is up.
    exif: Option<Vec<u8>>,
}

enum Decoder {
    Png(Box<png::Reader<BufReader<File>>>),
    Jpeg(Box<JpegDecoder<BufReader<File>>>),
}

/// The width and the height, from the header alone.
pub(crate) fn measure(path: &Path) -> Result<(usize, usize), String> {
    open(path).map(|(_, size)| size)
}

pub(crate) fn read_picture(path: &Path) -> Result<(Picture, Extras), String> {
    let (decoder, (width, height)) = open(path)?;
    let (rgb, extras) = match decoder {
        Decoder::Jpeg(mut jpeg) => {
            (jpeg.decode().map_err(damaged)?, Extras { alpha: None, exif: jpeg.exif().cloned() })
        }
        Decoder::Png(mut png) => {
            let mut bytes = vec![0; png.output_buffer_size().unwrap_or(0)];
            let channels = png.next_frame(&mut bytes).map_err(damaged)?.color_type.samples();
            let (rgb, alpha) = split_channels(bytes, channels);
            (rgb, Extras { alpha, exif: png.info().exif_metadata.as_deref().map(<[u8]>::to_vec) })
        }
    };
    Ok((Picture::new(width, height, rgb).map_err(damaged)?, extras))
}

fn open(path: &Path) -> Result<(Decoder, (usize, usize)), String> {
    let unreadable = |error| format!("cannot be read: {error}");
    // Opening a pipe could block.
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err("is not a file".to_owned());
    }
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let (decoder, (width, height)) = match file.fill_buf().map_err(unreadable)? {
        [0x89, b'P', b'N', b'G', ..] => {
            let mut png = png::Decoder::new(file);
            png.set_transformations(png::Transformations::normalize_to_color8());
            let (width, height) = png.read_header_info().map_err(damaged)?.size();
            let size = bounded(width as usize, height as usize)?;
            (Decoder::Png(Box::new(png.read_info().map_err(damaged)?)), size)
        }
        [0xff, 0xd8, ..] => {
            let options = DecoderOptions::default()
                .set_strict_mode(false)
                .set_max_width(usize::MAX)
                .set_max_height(usize::MAX)
                .jpeg_set_out_colorspace(ColorSpace::RGB);
            let mut jpeg = JpegDecoder::new_with_options(file, options);
            jpeg.decode_headers().map_err(damaged)?;
            // Stray bytes in a header are harmless. But unless it is strict from here on, it paints
            // the rest of a file that is cut short grey.
            jpeg.set_options(options.set_strict_mode(true));
            let size = jpeg.dimensions().unwrap_or_default();
            (Decoder::Jpeg(Box::new(jpeg)), size)
        }
        _ => return Err("is neither PNG nor JPEG".to_owned()),
    };
    Ok((decoder, bounded(width, height)?))
}

fn bounded(width: usize, height: usize) -> Result<(usize, usize), String> {
    match width.saturating_mul(height) {
        0 => Err("has no pixels".to_owned()),
        1..=MOST_PIXELS => Ok((width, height)),
        _ => Err(format!(
            "has {width} x {height} pixels, and the limit is {} million",
            MOST_PIXELS / 1_000_000
        )),
    }
}

fn damaged(error: impl Display) -> String {
    format!("is damaged: {}", error.to_string().trim().trim_matches('"'))
}

fn split_channels(bytes: Vec<u8>, channels: usize) -> (Vec<u8>, Option<Vec<u8>>) {
    if channels == 3 {
        return (bytes, None);
    }
    let colour = |pixel: &[u8]| match *pixel {
        // No word can mean a colour that nobody sees.
        [_, 0] | [_, _, _, 0] => [0; 3],
        [red, green, blue, _] => [red, green, blue],
        _ => [pixel[0]; 3],
    };
    let pixels = || bytes.chunks_exact(channels);
    let alpha = (channels > 1).then(|| pixels().map(|pixel| pixel[channels - 1]).collect());
    (pixels().flat_map(colour).collect(), alpha)
}

/// `extras` are those of a picture of the same size.
pub(crate) fn to_png(picture: &Picture, extras: &Extras) -> std::io::Result<Vec<u8>> {
    let (width, height) = picture.size();
    let mut info = png::Info::with_size(width as u32, height as u32);
    info.exif_metadata = extras.exif.as_deref().map(Into::into);
    info.color_type =
        if extras.alpha.is_some() { png::ColorType::Rgba } else { png::ColorType::Rgb };
    let with_alpha = extras.alpha.as_ref().map(|alpha| {
        let pixels = picture.pixels().iter().zip(alpha);
        Vec::from_iter(pixels.flat_map(|(&[red, green, blue], &alpha)| [red, green, blue, alpha]))
    });
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::with_info(&mut bytes, info)?;
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(with_alpha.as_deref().unwrap_or(picture.rgb()))?;
    writer.finish()?;
    Ok(bytes)
}
