//! What can be wrong with a file of any kind.

use std::io;
use std::path::{Path, PathBuf};

use crate::say::Problem;

/// What is wrong with a file, and which file it is.
#[derive(Debug)]
pub struct FileError {
    path: PathBuf,
    pub(crate) problem: Problem,
}

impl FileError {
    pub(crate) fn new(path: &Path, problem: impl Into<Problem>) -> Self {
        Self {
            path: path.to_owned(),
            problem: problem.into(),
        }
    }

    pub(crate) fn io(path: &Path, access: Access, error: io::Error) -> Self {
        Self::new(path, FileFault::Cannot { access, error })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl std::error::Error for FileError {}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Access {
    Read,
    Write,
    #[cfg(feature = "app")]
    WriteIn,
    #[cfg(feature = "app")]
    Remove,
}

#[derive(Debug)]
pub(crate) enum FileFault {
    Cannot {
        access: Access,
        error: io::Error,
    },
    IsFolder,
    TooLarge {
        limit: usize,
    },
    IsArchive,
    NotText,
    NewerVersion {
        found: u64,
        readable: u64,
    },
    AtLine {
        line: usize,
        problem: Problem,
    },
    /// `corrected` is the line with the path in single quotes.
    BackslashInPath {
        corrected: String,
    },
    Toml {
        cause: ParserMessage,
        text: String,
        slip: Option<TomlSlip>,
    },
    NotInJson {
        cause: Problem,
        word: &'static str,
    },
    /// A code page can only be guessed, so the user is shown what came of it.
    NotUnicode {
        encoding: &'static str,
        example: String,
    },
}

/// What serde or a parser says, which is in English only.
#[derive(Debug)]
pub(crate) struct ParserMessage(pub String);

/// What people most often get wrong on a line of TOML.
#[derive(Debug)]
pub(crate) enum TomlSlip {
    WidePunctuation,
    DecimalComma,
    Backslash,
}

pub(crate) fn at_line(line: usize, problem: impl Into<Problem>) -> Problem {
    let problem = problem.into();
    FileFault::AtLine { line, problem }.into()
}
