//! Writing each trip's recording, and its copy.

use std::io::Write;
use std::path::PathBuf;

use super::{Chore, FileReply, FileWorker};
use crate::files::{Access, FileError};
use crate::store::record;

impl FileWorker {
    pub(super) fn open_recording(&mut self, trip: u64, copy: Option<PathBuf>) {
        // The last trip was recorded to its end, so the next failure is news.
        if !std::mem::take(&mut self.recordings).is_empty() && copy.is_none() {
            self.failing.remove(&Chore::Recording);
        }
        let folder = record::folder(&self.config);
        let kept = record::next_file(&folder, self.config.recordings.keep);
        let kept = kept.map_err(|error| FileError::io(&folder, Access::WriteIn, error));
        let copy = copy.map(|path| numbered(path, trip));
        let copy = copy.map(|path| record::create_file(&path).map(|file| (path, file)));
        for opened in [kept].into_iter().chain(copy) {
            match opened {
                Ok(recording) => self.recordings.push(recording),
                Err(error) => self.after_chore(Chore::Recording, Err(error)),
            }
        }
        if let Some((path, _)) = self.recordings.last() {
            self.reply(FileReply::Recording {
                trip,
                path: path.clone(),
            });
        }
    }

    pub(super) fn record(&mut self, bytes: &[u8]) {
        let mut failure = None;
        self.recordings.retain_mut(|(path, file)| {
            let written = file.write_all(bytes);
            written
                .map_err(|error| failure = Some(FileError::io(path, Access::Write, error)))
                .is_ok()
        });
        if let Some(failure) = failure {
            self.after_chore(Chore::Recording, Err(failure));
        }
    }
}

/// The first trip goes to the file that was named, and later ones beside it. A pipe takes them all.
fn numbered(path: PathBuf, trip: u64) -> PathBuf {
    if trip == 1 || path.metadata().is_ok_and(|file| !file.is_file()) {
        return path;
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{trip}"));
    if let Some(extension) = path.extension() {
        name.extend([".".as_ref(), extension]);
    }
    path.with_file_name(name)
}
