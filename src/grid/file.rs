//! Loads a grid in whichever format its bytes turn out to be, and saves one.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor};
use std::path::Path;

use image::ImageFormat;

use super::error::{GridError, refuse};
use super::{Grid, json, moving_ai, npz};
use crate::files::{self, limits};

const ZIP_MAGIC: &[u8] = b"PK";

impl Grid {
    /// Reads a `.grid.npz`, a Moving AI `.map` or a JSON grid. The contents say which it is.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, GridError> {
        let path = path.as_ref();
        let grid = match open_archive(path) {
            Some((archive, size)) => npz::read(archive, size),
            None => {
                let bytes = files::read_bytes(path, limits::GRID_FILE_BYTES);
                Self::from_bytes(&bytes.map_err(GridError::file)?)
            }
        };
        grid.map_err(|error| error.in_file(path))
    }

    /// Like [`Self::load`], for a file that is in memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, GridError> {
        if bytes.starts_with(ZIP_MAGIC) {
            return npz::read(Cursor::new(bytes), bytes.len() as u64);
        }
        if bytes.starts_with(b"\x93NUMPY") {
            refuse!("it is one NumPy array; a grid is numpy.savez(file, cells=..., meta=...)");
        }
        match image::guess_format(bytes)
            .ok()
            .filter(|_| !bytes.is_ascii() || bytes.contains(&0))
        {
            Some(ImageFormat::Png | ImageFormat::Jpeg) => {
                refuse!("it is a picture; make a grid of it with `gridpilot grid import`")
            }
            Some(format) => refuse!(
                "it is a {} picture; save it as PNG, and make a grid of that with \
                 `gridpilot grid import`",
                format!("{format:?}").to_uppercase()
            ),
            None => {}
        }
        let Ok(text) = files::decode(bytes) else {
            refuse!("it is not a .grid.npz, a .map or a JSON grid; download or save it again");
        };
        match text.trim_start() {
            "" => refuse!("it is empty; download or save it again"),
            start if start.starts_with("version https://git-lfs") => refuse!(
                "it is a Git LFS pointer, not the grid itself, as happens when a repository is \
                 downloaded as a zip; run `git lfs pull` in a clone, or download this file alone"
            ),
            start if start.starts_with('<') => {
                refuse!("it is a web page, not a grid; download the raw file")
            }
            start if start.starts_with('{') || start.trim_end().ends_with("]}") => {
                json::read(&text)
            }
            _ => moving_ai::read(&text),
        }
    }

    /// Writes a `.grid.npz`. If that fails, any old file at `path` is intact.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), GridError> {
        files::write_atomic(path.as_ref(), self.to_npz()).map_err(GridError::file)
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
