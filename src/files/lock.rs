//! Keeps two programs from changing one file at once.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use super::write::make_folder_for;
use super::{Access, FileError, NotWritten};

const LOCK_PATIENCE: Duration = Duration::from_secs(30);

/// The sole right to change a file, until it is dropped or the process ends.
#[must_use]
pub(crate) struct Lock {
    _file: File,
}

/// Waits for the right to change `path`. Hold it from before the read until after the write.
///
/// Readers need none, since a write is atomic.
pub(crate) fn lock(path: &Path) -> Result<Lock, FileError> {
    let failed = |error| FileError::io(path, Access::Write, error);
    // The file itself is replaced by each write, so it cannot carry the lock.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let folder = make_folder_for(path).map_err(failed)?;
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(folder.join(format!(".{name}.lock")))
        .map_err(failed)?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Lock { _file: file }),
            Err(TryLockError::Error(error)) => return Err(failed(error)),
            Err(TryLockError::WouldBlock) if start.elapsed() > LOCK_PATIENCE => {
                return Err(FileError::new(path, NotWritten::Locked));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}
