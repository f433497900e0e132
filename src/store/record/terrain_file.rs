//! A terrain that is too large to pack, which a recording names by its file's path and hash.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::files::printable;
use crate::grid::Grid;

/// Packing more columns and floors than this would hold up the start, and swell every recording.
const MOST_PACKED: usize = 1 << 20;

/// The whole path and the hash of the file that `grid` came from, if it is to be named so.
pub(super) fn name(grid: &Grid, path: &Path) -> Option<(String, String)> {
    if grid.cell_count() + grid.floors()?.all().len() <= MOST_PACKED {
        return None;
    }
    let path = std::path::absolute(path).ok()?;
    Some((path.to_str()?.to_owned(), hash_of(&path)?))
}

#[derive(Debug, thiserror::Error)]
#[error(
    "it was recorded on the terrain {}, which {fate}; put that file back as it was, there or beside the recording",
    printable(path)
)]
pub(crate) struct LostTerrain {
    pub(super) path: String,
    pub(super) fate: Fate,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fate {
    #[error("is gone or cannot be read")]
    Gone,
    #[error("has changed since")]
    Changed,
}

/// The end of `path`, which may be from another system.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The file at `path`, or else the one of that name in `folder`, whichever has this `hash`.
pub(super) fn find(path: &str, hash: &str, folder: Option<&Path>) -> Result<PathBuf, LostTerrain> {
    let beside = folder.map(|folder| folder.join(file_name(path)));
    let mut fate = Fate::Gone;
    for file in [PathBuf::from(path)].into_iter().chain(beside) {
        match hash_of(&file) {
            Some(found) if found == hash => return Ok(file),
            Some(_) => fate = Fate::Changed,
            None => {}
        }
    }
    Err(LostTerrain {
        path: path.to_owned(),
        fate,
    })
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
