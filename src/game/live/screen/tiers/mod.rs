//! Tiers: the caves and storeys of a map, each of which has a picture of its own.

mod choice;
mod maaend;
mod picture;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(super) use choice::best_fit;
pub(super) use picture::{Drawn, TierPicture};

use super::ScreenFault;
use crate::files::{FileError, file_stem_for, limits};
use crate::geo::{Point, is_coordinate};
use crate::say::Problem;
use crate::store::{Document, Stored};

/// No tier is narrower or wider, in metres.
const SIDE_M: std::ops::RangeInclusive<f64> = 1.0..=4096.0;

/// Where a tier's picture is kept, and where it lies in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tier {
    pub name: String,
    pub picture: PathBuf,
    /// A picture of another size has been redrawn since it was placed.
    pub size_px: [u32; 2],
    pub north_west: Point,
    pub south_east: Point,
    /// Its usual height.
    pub floor_y: Option<f64>,
}

impl Tier {
    fn is_placed(&self) -> bool {
        let span = self.south_east - self.north_west;
        self.north_west.is_valid()
            && SIDE_M.contains(&span.x)
            && SIDE_M.contains(&-span.z)
            && self.floor_y.is_none_or(is_coordinate)
    }
}

/// The tiers of one map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tiers {
    pub tiers: Vec<Tier>,
}

impl Document for Tiers {
    const VERSION: u64 = 1;
    const MAX_BYTES: usize = limits::CONFIG_BYTES;
    const IS_INDENTED: bool = true;

    fn validate(&mut self) -> Result<(), Problem> {
        match self.tiers.iter().position(|tier| !tier.is_placed()) {
            Some(index) => Err(ScreenFault::BadTier { number: index + 1 }.into()),
            None => Ok(()),
        }
    }

    fn damaged(cause: Problem) -> Problem {
        ScreenFault::DamagedTiers(cause).into()
    }
}

impl Tiers {
    pub fn path(data_dir: impl AsRef<Path>, map_id: &str) -> PathBuf {
        let name = file_stem_for(&map_id.to_lowercase()) + ".json";
        data_dir.as_ref().join("tiers").join(name)
    }

    /// Reads the file; with no file, there are none.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Stored::at(path.into()).load()
    }

    pub fn save(self, path: &Path) -> Result<(), Problem> {
        Stored::at(path.into()).change(|stored: &mut Self| *stored = self)
    }
}
