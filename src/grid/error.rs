//! Why a grid cannot be made, read or written.

use std::fmt::Display;
use std::path::Path;

use super::terrain::MeshError;
use crate::files::{FileError, printable_lines};

/// Why a grid cannot be made, read or written. It displays the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct GridError(Kind);

#[derive(Debug, thiserror::Error)]
enum Kind {
    #[error("{}", printable_lines(.0))]
    Invalid(String),
    #[error(transparent)]
    Mesh(MeshError),
    #[error(transparent)]
    File(FileError),
}

impl From<MeshError> for GridError {
    fn from(error: MeshError) -> Self {
        Self(Kind::Mesh(error))
    }
}

impl GridError {
    pub(super) fn invalid(problem: impl Display) -> Self {
        Self(Kind::Invalid(problem.to_string()))
    }

    pub(super) fn file(error: FileError) -> Self {
        Self(Kind::File(error))
    }

    /// The same problem, said of the file at `path`.
    pub(super) fn in_file(self, path: &Path) -> Self {
        match self.0 {
            Kind::Invalid(problem) => Self::file(FileError::new(path, problem)),
            Kind::Mesh(problem) => Self::file(FileError::new(path, problem)),
            Kind::File(_) => self,
        }
    }
}

/// Returns a [`GridError`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::grid::GridError::invalid(format_args!($($message)+)))
    };
}

pub(super) use refuse;
