//! Reading what people hand us, and writing so that nothing is lost.

mod encoding;
mod folder;
pub(crate) mod json;
pub(crate) mod limits;
mod names;
mod output;
pub(crate) mod point;
pub(crate) mod queries;
mod read;
pub(crate) mod table;
mod toml_text;
mod write;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use folder::entries;
pub(crate) use names::{
    did_you_mean, file_stem_as_typed, file_stem_for, from_csv_text, name_for_stem, printable,
    printable_lines, quoted, to_csv_cell,
};
pub(crate) use output::{check_output, encode_drawing, is_drawing};
pub(crate) use read::{decode, line_of, read_bytes, read_text};
pub(crate) use toml_text::{from_toml, in_plain_words};
pub(crate) use write::{is_same_file, lock, write_atomic};

/// What is wrong with a file, and which file it is.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", printable(&path.to_string_lossy()), printable_lines(problem))]
pub struct FileError {
    path: PathBuf,
    problem: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, problem: impl Display) -> Self {
        Self {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }

    /// `action` is a verb, as in "cannot read it".
    pub(crate) fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        let advice = match error.kind() {
            io::ErrorKind::NotFound => "; check the path",
            io::ErrorKind::StorageFull => "; free some space and try again",
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                "; check its permissions and its folder's, and that no other program has it open"
            }
            _ => "",
        };
        Self::new(path, format!("cannot {action} it: {error}{advice}"))
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}
