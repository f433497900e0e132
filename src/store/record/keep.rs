//! A folder of the last few trips, where those that failed outlast the rest.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::config::{Config, dirs};
use crate::nav::{Controls, Outcome, TripResult};

/// Far longer than the line of controls that ends a recording.
const TAIL_BYTES: u64 = 4096;

pub(crate) fn folder(config: &Config) -> PathBuf {
    dirs::data_dir(config).join("recordings")
}

/// The recordings in `dir`, each with its number, from the oldest.
pub(crate) fn kept_in(dir: &Path) -> io::Result<Vec<(u32, PathBuf)>> {
    let mut kept: Vec<(u32, PathBuf)> = fs::read_dir(dir)?
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter_map(|path| Some((number_of(&path)?, path)))
        .collect();
    kept.sort();
    Ok(kept)
}

/// Creates the next numbered recording in `dir`, and leaves `keep` in all.
pub(crate) fn next_file(dir: &Path, keep: usize) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(dir)?;
    let older = kept_in(dir)?;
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
    let surplus = (older.len() + 1).saturating_sub(keep);
    let those_that = |failed| {
        let paths = older.iter().map(|(_, path)| path);
        paths.filter(move |path| has_failed(outcome_of(path)) == failed)
    };
    let unwanted = those_that(false).chain(those_that(true)).take(surplus);
    for path in Vec::from_iter(unwanted) {
        // One that is open elsewhere goes the next time.
        let _ = fs::remove_file(path);
    }
    Ok(created)
}

/// How a recorded trip ended; `None` if it was cut off, or is still going.
pub(crate) fn outcome_of(path: &Path) -> Option<Outcome> {
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
    let start = file.metadata().ok()?.len().saturating_sub(TAIL_BYTES);
    file.seek(SeekFrom::Start(start)).ok()?;
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    let last = tail.trim_ascii_end().rsplit(|&byte| byte == b'\n').next()?;
    serde_json::from_slice::<Controls>(last).ok()?.outcome
}

/// A trip with no end counts, as that is what a crash leaves.
pub(crate) fn has_failed(outcome: Option<Outcome>) -> bool {
    outcome.is_none_or(|outcome| outcome.result == TripResult::Failed)
}

fn number_of(path: &Path) -> Option<u32> {
    let name = path.file_name()?.to_str()?;
    name.strip_prefix("trip-")?
        .strip_suffix(".jsonl")?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::nav::Reason;

    /// The numbers that are left after trips that end so: arrived, failed, stopped or cut off.
    fn left_after(trips: &str, keep: usize) -> Vec<u32> {
        let dir = tempfile::tempdir().unwrap();
        for trip in trips.chars() {
            let reason = match trip {
                'a' => Some(Reason::GoalReached),
                'f' => Some(Reason::Stuck),
                's' => Some(Reason::Stopped),
                _ => None,
            };
            let last = Controls {
                outcome: reason.map(Outcome::from),
                ..Controls::default()
            };
            let (_, mut file) = next_file(dir.path(), keep).unwrap();
            let last = serde_json::to_string(&last).unwrap();
            writeln!(file, "{}\n{last}", "x".repeat(5000)).unwrap();
        }
        let kept = kept_in(dir.path()).unwrap();
        kept.into_iter().map(|(number, _)| number).collect()
    }

    #[test]
    fn failed_trips_outlast_the_rest_and_the_newest_is_always_kept() {
        assert_eq!(left_after("afacsaaa", 4), [2, 4, 7, 8]);
        assert_eq!(left_after("ffffaa", 3), [3, 4, 6]);
        assert_eq!(left_after("fa", 1), [2]);
        assert_eq!(left_after("afa", 5), [1, 2, 3]);
    }
}
