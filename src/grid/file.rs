//! Loads a grid in whichever format its bytes turn out to be, and saves one.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor};
use std::path::Path;

use image::ImageFormat;

use super::fault::{FormatFault, GridError};
use super::{Grid, json, moving_ai, npz};
use crate::files::{self, limits};
use crate::say::fail;

const ZIP_MAGIC: &[u8] = b"PK";

impl Grid {
    /// Reads a `.grid.npz`, a Moving AI `.map` or a JSON grid. The contents say which it is.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, GridError> {
        let path = path.as_ref();
        let grid = match open_archive(path) {
            Some((archive, size)) => npz::read(archive, size),
            None => Self::from_bytes(&files::read_bytes(path, limits::GRID_FILE_BYTES)?),
        };
        grid.map_err(|error| error.in_file(path))
    }

    /// Like [`Self::load`], for a file that is in memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, GridError> {
        if bytes.starts_with(ZIP_MAGIC) {
            return npz::read(Cursor::new(bytes), bytes.len() as u64);
        }
        if bytes.starts_with(b"\x93NUMPY") {
            fail!(FormatFault::OneArray);
        }
        match image::guess_format(bytes)
            .ok()
            .filter(|_| !bytes.is_ascii() || bytes.contains(&0))
        {
            Some(ImageFormat::Png | ImageFormat::Jpeg) => {
                fail!(FormatFault::Picture)
            }
            Some(format) => fail!(FormatFault::OtherPicture(format)),
            None => {}
        }
        let Ok(text) = files::decode(bytes) else {
            fail!(FormatFault::UnknownBytes);
        };
        match text.trim_start() {
            "" => fail!(FormatFault::Empty),
            start if start.starts_with("version https://git-lfs") => fail!(FormatFault::LfsPointer),
            start if start.starts_with('<') => {
                fail!(FormatFault::WebPage)
            }
            start if start.starts_with('{') || start.trim_end().ends_with("]}") => {
                json::read(&text)
            }
            _ => moving_ai::read(&text),
        }
    }

    /// Writes a `.grid.npz`. If that fails, any old file at `path` is intact.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), GridError> {
        Ok(files::write_atomic(path.as_ref(), self.to_npz())?)
    }
}

/// The file and its size, if it is an archive, which need not be held in memory to be read.
fn open_archive(path: &Path) -> Option<(BufReader<File>, u64)> {
    let size = path
        .metadata()
        .ok()
        .filter(std::fs::Metadata::is_file)?
        .len();
    let mut file = BufReader::new(File::open(path).ok()?);
    file.fill_buf()
        .ok()?
        .starts_with(ZIP_MAGIC)
        .then_some((file, size))
}
