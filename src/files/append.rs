//! Adding to a file that is too long to write anew each time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::write::make_folder_for;
use super::{Access, FileError};

/// Adds `line` in one write, so that two programs may do so at once. It begins a line of its own
/// even if the last write was cut short.
pub(crate) fn append_line(path: &Path, line: &str) -> Result<(), FileError> {
    let append = || -> io::Result<()> {
        make_folder_for(path)?;
        let mut file = (File::options().read(true).append(true).create(true)).open(path)?;
        let mut last = [b'\n'];
        if file.metadata()?.len() > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        let before = if last == [b'\n'] { "" } else { "\n" };
        file.write_all(format!("{before}{line}\n").as_bytes())?;
        file.sync_data()
    };
    append().map_err(|error| FileError::io(path, Access::Write, error))
}
