//! Reads what the mod writes: the pose, and a file for each tile of the survey.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::WorldFolder;
use crate::files::{self, FileError, limits};
use crate::geo::{Bearing, Point3, is_coordinate};
use crate::grid::survey::{Floor, FloorKind, Survey};

const VERSION: u64 = 1;
const WAY_OUT: &str = "run `gridpilot setup --luanti` on this world, and open it again";

/// What the mod last said.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum ModReport {
    Playing {
        x: f64,
        y: f64,
        z: f64,
        heading: Bearing,
    },
    Dead,
    /// The world is not open, or nobody has joined it yet.
    Closed,
    /// The world is on a server, where the mod stays off.
    Multiplayer,
}

impl ModReport {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        match versioned(bytes)? {
            Self::Playing { x, y, z, .. } if !Point3::new(x, y, z).is_valid() => {
                Err(format!("its position is beyond any world; {WAY_OUT}"))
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

#[derive(Deserialize)]
struct SurveyTile {
    x: i32,
    z: i32,
    side: u8,
    /// Row by row from the south-west: each floor's height, headroom, depth of water and kind.
    columns: Vec<Vec<(f64, f64, f64, u8)>>,
}

/// Adds the columns of one tile's file to `survey`.
pub(crate) fn read_tile(bytes: &[u8], survey: &mut Survey) -> Result<(), String> {
    let SurveyTile {
        x,
        z,
        side,
        columns,
    } = versioned(bytes)?;
    let heights = columns.iter().flatten().map(|floor| floor.0);
    if columns.len() != usize::from(side).pow(2)
        || !heights.chain([x.into(), z.into()]).all(is_coordinate)
    {
        return Err(format!("it is not a whole tile of a world; {WAY_OUT}"));
    }
    for (index, floors) in (0..).zip(columns) {
        let floors = floors
            .into_iter()
            .map(|(height_m, headroom_m, water_m, kind)| Floor {
                height_m,
                headroom_m,
                water_m,
                kind: match kind {
                    0 => FloorKind::Ground,
                    1 => FloorKind::Foliage,
                    _ => FloorKind::Harmful,
                },
            });
        survey.insert(
            [x + index % i32::from(side), z + index / i32::from(side)],
            floors.collect(),
        );
    }
    Ok(())
}

fn versioned<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let damaged =
        |error: serde_json::Error| format!("{}; {WAY_OUT}", files::json::explain(&error, bytes));
    match serde_json::from_slice(bytes).map_err(damaged)? {
        Versioned { version: VERSION } => serde_json::from_slice(bytes).map_err(damaged),
        Versioned { version } => Err(format!(
            "it is of version {version}, and this gridpilot reads version {VERSION}; {WAY_OUT}"
        )),
    }
}

/// `None` if there is no such file, as when the mod has just removed it.
fn read<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, String>,
) -> Result<Option<T>, FileError> {
    match files::read_bytes(path, limits::LINE_BYTES) {
        Ok(bytes) => parse(&bytes)
            .map(Some)
            .map_err(|problem| FileError::new(path, problem)),
        Err(_) if !path.exists() => Ok(None),
        Err(error) => Err(error),
    }
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl WorldFolder {
    pub fn pose_file(&self) -> PathBuf {
        self.0.join("gridpilot").join("pose.json")
    }

    fn survey_folder(&self) -> PathBuf {
        self.0.join("gridpilot").join("survey")
    }

    pub fn reported_at(&self) -> Option<SystemTime> {
        changed_at(&self.pose_file())
    }

    /// Each tile is renamed into place, which changes its folder.
    pub fn surveyed_at(&self) -> Option<SystemTime> {
        changed_at(&self.survey_folder())
    }

    pub fn report(&self) -> Result<ModReport, FileError> {
        Ok(read(&self.pose_file(), ModReport::parse)?.unwrap_or(ModReport::Closed))
    }

    pub fn survey(&self) -> Result<Survey, FileError> {
        let entries = std::fs::read_dir(self.survey_folder())
            .into_iter()
            .flatten()
            .flatten();
        let is_tile = |path: &PathBuf| path.extension().is_some_and(|it| it == "json");
        let mut survey = Survey::new();
        for path in entries.map(|entry| entry.path()).filter(is_tile) {
            read(&path, |bytes| read_tile(bytes, &mut survey))?;
            if survey.len() > limits::SURVEY_COLUMNS {
                let problem = format!(
                    "it holds over {} columns; {WAY_OUT}",
                    limits::SURVEY_COLUMNS
                );
                return Err(FileError::new(&self.survey_folder(), problem));
            }
        }
        Ok(survey)
    }
}
