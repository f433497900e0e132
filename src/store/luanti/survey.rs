//! The survey's files, one for each tile.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use serde::Deserialize;

use super::reports::{read, versioned};
use super::{ModReport, WorldFault, WorldFolder};
use crate::config::BodyConfig;
use crate::files::{FileError, changed_at, entries, limits};
use crate::geo::is_coordinate;
use crate::grid::Grid;
use crate::grid::survey::{self, Door, Floor, FloorKind, Ladder, SurveyTile};

/// Version 1 has no stairs, and 2 no doors, ladders or pools.
const VERSION: u64 = 3;

/// The tiles as they were last read, each with when its file was written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey(BTreeMap<PathBuf, (Option<SystemTime>, Arc<SurveyTile>)>);

impl Survey {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Deserialize)]
struct TileFile {
    x: i32,
    z: i32,
    side: u8,
    /// Row by row from the south-west.
    columns: Vec<Vec<FloorEntry>>,
    /// Each one's x, z and sill.
    #[serde(default)]
    doors: Vec<(i32, i32, f64)>,
    /// Each one's x, z, foot and top.
    #[serde(default)]
    ladders: Vec<(i32, i32, f64, f64)>,
}

/// Height, headroom, depth of water, kind, and the way up if it is a stair.
#[derive(Deserialize)]
struct FloorEntry(f64, f64, f64, u8, #[serde(default)] Option<u8>);

impl From<FloorEntry> for Floor {
    fn from(FloorEntry(height_m, headroom_m, water_m, kind, stair_way): FloorEntry) -> Self {
        Self {
            height_m,
            headroom_m,
            water_m,
            stair_way,
            kind: match kind {
                0 => FloorKind::Ground,
                1 => FloorKind::Foliage,
                3 => FloorKind::PoolBed,
                _ => FloorKind::Harmful,
            },
        }
    }
}

pub(crate) fn read_tile(bytes: &[u8]) -> Result<SurveyTile, WorldFault> {
    let file: TileFile = versioned(bytes, VERSION)?;
    let heights = file.columns.iter().flatten().map(|floor| floor.0);
    if file.columns.len() != usize::from(file.side).pow(2)
        || !(heights.chain([file.x.into(), file.z.into()])).all(is_coordinate)
    {
        return Err(WorldFault::PartialTile);
    }
    // Compared as a terrain will hold them.
    let is_sound = |floors: &Vec<FloorEntry>| {
        floors.is_sorted_by(|a, b| (a.0 as f32) < b.0 as f32)
            && floors.iter().all(|it| (it.0 as f32) < (it.0 + it.1) as f32)
    };
    if !file.columns.iter().all(is_sound) {
        return Err(WorldFault::UnsoundFloors);
    }
    let floors = |entries: Vec<FloorEntry>| entries.into_iter().map(Floor::from).collect();
    Ok(SurveyTile {
        corner: [file.x, file.z],
        width: file.side.into(),
        columns: file.columns.into_iter().map(floors).collect(),
        doors: Vec::from_iter(file.doors.into_iter().map(|(x, z, sill_m)| Door {
            column: [x, z],
            sill_m,
        })),
        ladders: Vec::from_iter(file.ladders.into_iter().map(|(x, z, low, high)| Ladder {
            column: [x, z],
            span_m: [low, high],
        })),
    })
}

impl WorldFolder {
    fn survey_folder(&self) -> PathBuf {
        self.0.join("gridpilot").join("survey")
    }

    /// Each tile is renamed into place, which changes its folder.
    pub fn surveyed_at(&self) -> Option<SystemTime> {
        changed_at(&self.survey_folder())
    }

    /// Only the files that have changed since the `last` reading are read.
    pub fn survey(&self, last: &Survey) -> Result<Survey, FileError> {
        let paths = entries(self.survey_folder()).into_iter();
        let is_tile = |path: &PathBuf| path.extension().is_some_and(|it| it == "json");
        let (mut survey, mut columns) = (Survey::default(), 0);
        for path in paths.filter(is_tile) {
            let written = changed_at(&path);
            let tile = match last.0.get(&path) {
                Some((then @ Some(_), tile)) if *then == written => Some(Arc::clone(tile)),
                _ => read(&path, read_tile)?.map(Arc::new),
            };
            let Some(tile) = tile else { continue };
            columns += tile.columns.len();
            if columns > limits::SURVEY_COLUMNS {
                return Err(FileError::new(
                    &self.survey_folder(),
                    WorldFault::TooManyColumns,
                ));
            }
            survey.0.insert(path, (written, tile));
        }
        Ok(survey)
    }

    /// The terrain that `survey` shows round the player.
    pub fn terrain(&self, survey: &Survey, body: &BodyConfig) -> Result<Grid, FileError> {
        // What is wrong with the pose is for the game's side to say.
        let from = self.report().ok().and_then(ModReport::position);
        let tiles = Vec::from_iter(survey.0.values().map(|(_, tile)| &**tile));
        survey::terrain(&tiles, from, body, &self.map_id())
            .map_err(|error| FileError::new(&self.survey_folder(), error))
    }
}
