//! Reads the pose that the mod writes, and what all its files have in common.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{WorldFault, WorldFolder};
use crate::files::{self, FileError, FileFault, limits};
use crate::geo::{Bearing, Point3};
use crate::nav::DoorRow;

/// Version 1 always has a heading.
const VERSION: u64 = 2;
const DOOR_VERSION: u64 = 1;

/// What the mod last said.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum ModReport {
    Playing {
        x: f64,
        y: f64,
        z: f64,
        heading: Option<Bearing>,
    },
    Dead,
    /// The world is not open, or nobody has joined it yet.
    Closed,
    /// The world is on a server, where the mod stays off.
    Multiplayer,
    /// The minimap that it is to show cannot be read, by a setting of the game's.
    MinimapOff,
    MinimapRound,
}

impl ModReport {
    pub fn parse(bytes: &[u8]) -> Result<Self, WorldFault> {
        match versioned(bytes, VERSION)? {
            Self::Playing { x, y, z, .. } if !Point3::new(x, y, z).is_valid() => {
                Err(WorldFault::OutOfRange)
            }
            report => Ok(report),
        }
    }

    pub fn position(self) -> Option<Point3> {
        match self {
            Self::Playing { x, y, z, .. } => Some(Point3::new(x, y, z)),
            _ => None,
        }
    }
}

pub(super) fn versioned<T: DeserializeOwned>(bytes: &[u8], newest: u64) -> Result<T, WorldFault> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let damaged = |error| WorldFault::Unreadable(files::json::explain(error, bytes));
    let Versioned { version } = serde_json::from_slice(bytes).map_err(damaged)?;
    if !(1..=newest).contains(&version) {
        let (found, readable) = (version, newest);
        return Err(WorldFault::Unreadable(
            FileFault::NewerVersion { found, readable }.into(),
        ));
    }
    serde_json::from_slice(bytes).map_err(damaged)
}

/// `None` if there is no such file, as when the mod has just removed it. A blank one is
/// none too: the mod does not wait for the disk, so a power cut can leave one.
pub(super) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, WorldFault>,
) -> Result<Option<T>, FileError> {
    match files::read_bytes(path, limits::LINE_BYTES) {
        Ok(bytes) if bytes.iter().all(|&byte| byte == 0) => Ok(None),
        Ok(bytes) => parse(&bytes)
            .map(Some)
            .map_err(|problem| FileError::new(path, problem)),
        Err(_) if !path.exists() => Ok(None),
        Err(error) => Err(error),
    }
}

impl WorldFolder {
    pub fn pose_file(&self) -> PathBuf {
        self.0.join("gridpilot").join("pose.json")
    }

    pub fn door_file(&self) -> PathBuf {
        self.pose_file().with_file_name("door.json")
    }

    /// A file that cannot be read shows no door, and so nothing is pressed.
    pub fn door_looked_at(&self) -> Option<DoorRow> {
        #[derive(Deserialize)]
        struct DoorFile {
            door: Option<DoorRow>,
        }
        let file = read::<DoorFile>(&self.door_file(), |bytes| versioned(bytes, DOOR_VERSION));
        file.ok()??.door
    }

    pub fn reported_at(&self) -> Option<SystemTime> {
        files::changed_at(&self.pose_file())
    }

    pub fn report(&self) -> Result<ModReport, FileError> {
        Ok(read(&self.pose_file(), ModReport::parse)?.unwrap_or(ModReport::Closed))
    }
}
