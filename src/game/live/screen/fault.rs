//! What can be wrong with the pictures and files that the screen is read by.

use std::path::PathBuf;

use crate::files::FileError;
use crate::say::Problem;

#[derive(Debug)]
pub(crate) enum ScreenFault {
    NotAPicture(image::ImageError),
    PictureSize { width: u32, height: u32 },
    TooMuchGround,
    PictureUnused(FileError),
    Unplaced(PathBuf),
    UselessPlane { zone: String },
    TiersUnused(FileError),
    TierUnused(FileError),
    BadTier { number: usize },
    TierResized,
    DamagedTiers(Problem),
    DamagedCues(Problem),
    TemplateSize,
    RaggedTemplate,
    TemplateNotHex,
    NoSearch(std::io::Error),
    NoTextModel,
    NotATextModel(String),
    ModelMisreads,
    TextUnread(Problem),
    IconUnused(FileError),
    FrameNotKept(FileError),
}

/// What is wrong with the `.json` beside a map picture. Sizes are in pixels.
#[derive(Debug)]
pub(crate) enum PlacingFault {
    Unusable {
        cause: Problem,
        example: &'static str,
    },
    Missing,
    BadScale,
    BadOrigin,
    OtherSize {
        placed: [u32; 2],
        size: [u32; 2],
    },
    /// It has the origin of MaaEnd's earlier picture. `later` is the origin of the later one.
    Outdated {
        placed: [u32; 2],
        size: [u32; 2],
        map_id: &'static str,
        later: Option<[f64; 2]>,
    },
    /// It has the origin of MaaEnd's later picture. `origin` is the right one.
    TooNew {
        size: [u32; 2],
        map_id: &'static str,
        origin: [f64; 2],
    },
}
