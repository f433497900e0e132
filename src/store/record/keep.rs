//! A folder of the last few trips.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Creates the next numbered recording in `dir`, and removes all but the last `keep`.
pub(crate) fn next_file(dir: &Path, keep: usize) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(dir)?;
    let mut older: Vec<(u32, PathBuf)> = fs::read_dir(dir)?
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter_map(|path| Some((number_of(&path)?, path)))
        .collect();
    older.sort();
    let mut number = older.last().map_or(0, |&(number, _)| u64::from(number));
    let created = loop {
        number += 1;
        let path = dir.join(format!("trip-{number:05}.jsonl"));
        match File::create_new(&path) {
            Ok(file) => break (path, file),
            // Another console took this number just now.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    };
    for (_, path) in older.iter().rev().skip(keep.saturating_sub(1)) {
        // One that is open elsewhere goes the next time.
        let _ = fs::remove_file(path);
    }
    Ok(created)
}

fn number_of(path: &Path) -> Option<u32> {
    let name = path.file_name()?.to_str()?;
    name.strip_prefix("trip-")?
        .strip_suffix(".jsonl")?
        .parse()
        .ok()
}
