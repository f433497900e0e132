//! A terrain that is too large to pack, which a recording names by its file's path and hash.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::fault::RecordingFault;
use crate::files::printable;
use crate::grid::Grid;

/// Packing more columns and floors than this would hold up the start, and swell every recording.
const MOST_PACKED: usize = 1 << 20;

/// The whole path and the hash of the file that `grid` came from, if it is to be named so.
pub(super) fn name(grid: &Grid, path: &Path) -> Option<(String, String)> {
    if grid.cell_count() + grid.floors()?.count() <= MOST_PACKED {
        return None;
    }
    let path = std::path::absolute(path).ok()?;
    Some((path.to_str()?.to_owned(), hash_of(&path)?))
}

/// The end of `path`, which may be from another system.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file at `path`, or else the one of that name in `folder`, whichever has this `hash`.
/// A fault calls it `shown_as`.
pub(super) fn find(
    path: &str,
    hash: &str,
    folder: Option<&Path>,
    shown_as: &str,
) -> Result<PathBuf, RecordingFault> {
    let beside = folder.map(|folder| folder.join(file_name(path)));
    let mut fault = RecordingFault::TerrainGone(printable(shown_as));
    for file in [PathBuf::from(path)].into_iter().chain(beside) {
        match hash_of(&file) {
            Some(found) if found == hash => return Ok(file),
            Some(_) => fault = RecordingFault::TerrainChanged(printable(shown_as)),
            None => {}
        }
    }
    Err(fault)
}

/// Only of a plain file, since a pipe or a device may never end.
fn hash_of(path: &Path) -> Option<String> {
    let size = path.metadata().ok().filter(|it| it.is_file())?.len();
    let mut file = BufReader::with_capacity(1 << 20, File::open(path).ok()?.take(size));
    let mut hash = Sha256::new();
    while let bytes @ [_, ..] = file.fill_buf().ok()? {
        hash.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Some(hex::encode(hash.finalize()))
}
