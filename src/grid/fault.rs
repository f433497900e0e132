//! Why a grid cannot be made, read or written.

use std::path::Path;

use image::ImageFormat;
use serde_json::Value;
use zip::result::ZipError;

use crate::files::{FileError, FileFault};
use crate::say::Problem;

/// Why a grid cannot be made, read or written. It displays the cause and the way out.
#[derive(Debug)]
pub struct GridError(pub(crate) Problem);

impl std::error::Error for GridError {}

impl GridError {
    /// The same problem, said of the file at `path`.
    pub(super) fn in_file(self, path: &Path) -> Self {
        FileError::new(path, self.0).into()
    }
}

macro_rules! grid_errors {
    ($($kind:ty),+) => {
        $(impl From<$kind> for GridError {
            fn from(fault: $kind) -> Self {
                Self(fault.into())
            }
        })+
    };
}

grid_errors!(Problem, FileError, FileFault, CellFault, FormatFault);
grid_errors!(MetaFault, ArrayFault);

#[cfg(feature = "app")]
mod imports;
#[cfg(feature = "app")]
pub(crate) use imports::*;

#[derive(Debug)]
pub(crate) enum CellFault {
    NoCells {
        rows: u64,
        cols: u64,
    },
    TooMany {
        rows: u64,
        cols: u64,
    },
    WrongCount {
        rows: usize,
        cols: usize,
        given: usize,
    },
    BadSize(f64),
    OutOfRange,
    BadValue {
        row: usize,
        col: usize,
    },
    UnsoundFloor(usize),
    FloorOutOfOrder(usize),
    UnsoundLink(usize),
    TooManyLinks,
    BadSurface {
        index: usize,
        code: u8,
    },
    NoMemory {
        bytes: usize,
    },
}

#[derive(Debug)]
pub(crate) enum FormatFault {
    OneArray,
    Picture,
    OtherPicture(ImageFormat),
    UnknownBytes,
    UnknownText,
    Empty,
    LfsPointer,
    WebPage,
    DamagedArchive(ZipError),
    NotJson(Problem),
    UnevenRow {
        row: usize,
        length: usize,
        cols: usize,
    },
    ExtraRows {
        rows: usize,
    },
    WrongWidth {
        drawn: usize,
        cols: usize,
    },
    MissingRows {
        found: usize,
        rows: usize,
    },
    MapBeforeSides,
    BadSide(String),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FileKind {
    Grid,
    Terrain,
}

/// What stands in a field of `meta`.
#[derive(Debug)]
pub(crate) struct MetaValue(pub Value);

#[derive(Debug)]
pub(crate) enum MetaFault {
    TooLarge,
    NotOneString {
        count: u64,
        item: String,
    },
    NotUnicode,
    NotAnObject(Problem),
    WrongMagic {
        found: MetaValue,
        ours: &'static str,
        kind: FileKind,
    },
    OldVersion {
        found: MetaValue,
        readable: u32,
        kind: FileKind,
    },
    NotText {
        name: &'static str,
        found: MetaValue,
    },
    BadOrigin(MetaValue),
    BadCellSize(MetaValue),
    BadShape,
    BadMadeFrom,
}

#[derive(Debug)]
pub(crate) enum ArrayFault {
    Missing(&'static str),
    CannotOpen {
        name: &'static str,
        error: ZipError,
    },
    Pickled(&'static str),
    NotTwoSided(Vec<u64>),
    NotIntegers(String),
    CellsCutShort {
        rows: u64,
        cols: u64,
    },
    WrongVector {
        name: &'static str,
        most: usize,
        item: &'static str,
    },
    CutShort(&'static str),
    TooLong(&'static str),
    NotShapeOfMeta,
    UnevenFloors,
    UnevenLinks,
    /// Those below are its causes.
    Unreadable {
        name: &'static str,
        cause: Problem,
    },
    EndsTooSoon,
    NotNumPy,
    HeaderTooLong,
    NotPlain,
    BadShape,
}
