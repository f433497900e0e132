//! Keeps a file that the user names for a command's output from taking the place of another.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageEncoder, ImageError, ImageFormat, ImageResult, RgbImage};

use super::{Access, FileError};

/// Each kind of output shows what it is within this many bytes.
const HEAD_BYTES: u64 = 256;
/// Exif data with one entry, `Software`, which tells a picture that was drawn here from any other.
const DRAWN_HERE: &[u8] =
    b"II*\0\x08\0\0\0\x01\0\x31\x01\x02\0\x0a\0\0\0\x1a\0\0\0\0\0\0\0gridpilot\0";

/// Why a file is left as it is.
#[derive(Debug)]
pub(crate) enum NotWritten {
    Locked,
    IsAnInput,
    Occupied,
}

/// Whether both paths lead to one file that exists.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Refuses `path` if it is one of `inputs`, or holds anything but an earlier output of the same
/// kind. `is_earlier` is given the file's first bytes.
pub(crate) fn check_output<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
    is_earlier: impl FnOnce(&[u8]) -> bool,
) -> Result<(), FileError> {
    // A pipe or a device has nothing to lose.
    if !path.is_file() {
        return Ok(());
    }
    if inputs.into_iter().any(|input| is_same_file(input, path)) {
        return Err(FileError::new(path, NotWritten::IsAnInput));
    }
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    read.map_err(|error| FileError::io(path, Access::Write, error))?;
    match head.is_empty() || is_earlier(&head) {
        true => Ok(()),
        false => Err(FileError::new(path, NotWritten::Occupied)),
    }
}

/// `picture` as a JPEG if that is the `format`, or else as a PNG, which [`is_drawing`] will know.
pub(crate) fn encode_drawing(picture: &RgbImage, format: ImageFormat) -> ImageResult<Vec<u8>> {
    fn write(picture: &RgbImage, mut encoder: impl ImageEncoder) -> ImageResult<()> {
        (encoder.set_exif_metadata(DRAWN_HERE.into())).map_err(ImageError::Unsupported)?;
        picture.write_with_encoder(encoder)
    }
    let mut bytes = Vec::new();
    match format {
        ImageFormat::Jpeg => write(picture, JpegEncoder::new(&mut bytes))?,
        _ => write(picture, PngEncoder::new(&mut bytes))?,
    }
    Ok(bytes)
}

pub(crate) fn is_drawing(head: &[u8]) -> bool {
    head.windows(DRAWN_HERE.len()).any(|it| it == DRAWN_HERE)
}
