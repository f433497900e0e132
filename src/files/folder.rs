//! Looks through folders.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What is in `folder`, in order of name. One that cannot be read holds nothing.
pub(crate) fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let listed = folder.as_ref().read_dir().into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(listed.map(|entry| entry.path()));
    paths.sort();
    paths
}

pub(crate) fn changed_at(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}
