//! What a recording holds besides the bridge's own lines.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::fault::RecordingFault;
use super::terrain_file;
use crate::config::{Config, keep_harmless};
use crate::files::{limits, printable};
use crate::geo::{Point, Spot, is_coordinate};
use crate::grid::{Cell, Grid};
use crate::nav::{Command, Trip};
use crate::plan::{AmendedRun, Amendment, Amendments, Map, Rack, Teleport};
use crate::say::{Problem, fail};

pub(super) const FORMAT: &str = "gridpilot-recording";
pub(super) const VERSION: u32 = 3;
/// The settings that decide a trip.
const SECTIONS: [&str; 12] = [
    "game",
    "body",
    "planner",
    "zip",
    "teleport",
    "nav",
    "movement",
    "turn",
    "calibration",
    "stuck",
    "ride",
    "gather",
];

#[derive(Serialize, Deserialize)]
pub(super) struct RecordingHeader {
    pub format: String,
    pub version: u32,
    /// The version of gridpilot that wrote it.
    pub written_by: String,
    #[serde(serialize_with = "deciding_sections")]
    pub config: Config,
    /// The goal, where a reader looks for it; `trip` has it too.
    pub goal: Point,
    pub trip: Trip,
    pub grid: StoredMap,
}

fn deciding_sections<S: serde::Serializer>(
    config: &Config,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut value = serde_json::to_value(config).map_err(serde::ser::Error::custom)?;
    if let Some(sections) = value.as_object_mut() {
        sections.retain(|name, _| SECTIONS.contains(&name.as_str()));
    }
    keep_harmless(&mut value);
    value.serialize(serializer)
}

/// What else reached the navigator on a tick. It goes in the observation's line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Asides {
    /// The operator's commands since the tick before.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
    /// The map that was put in place of the navigator's since the tick before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced_grid: Option<StoredMap>,
    /// Which of this tick's looks for a route, counted from 0, found one waiting.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answered: Vec<u32>,
    /// The map that the navigator was given on asking for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<StoredMap>,
}

/// A map packed for a recording. Packing takes a moment; cloning does not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredMap {
    pub(super) name: String,
    /// Of the packed grid's contents, or with none, of the file at `path`.
    pub(super) hash: String,
    path: Option<String>,
    racks: Arc<[Rack]>,
    /// Rows and their spans of columns, to be laid over the packed grid. Version 1 has none.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    amendments: Arc<[(i32, i32, i32, Amendment)]>,
    #[serde(default, skip_serializing_if = "<[Spot]>::is_empty")]
    hazards: Arc<[Spot]>,
    /// The amendments that hold only at some heights.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    closures: Arc<[AmendedRun]>,
    #[serde(default, skip_serializing_if = "<[Teleport]>::is_empty")]
    teleports: Arc<[Teleport]>,
    /// A large terrain is left in its file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    npz_base64: Option<Arc<str>>,
}

fn whole_cells(map: &Map) -> Arc<[(i32, i32, i32, Amendment)]> {
    let runs = map.amendments.iter().filter(|it| it.heights.is_none());
    (runs.map(|it| (it.row, it.cols.start, it.cols.end, it.kind))).collect()
}

fn single_floors(map: &Map) -> Arc<[AmendedRun]> {
    let runs = map.amendments.iter().filter(|it| it.heights.is_some());
    runs.cloned().collect()
}

impl StoredMap {
    pub fn new(name: &str, path: Option<&Path>, map: &Map) -> Self {
        let (path, hash, npz_base64) =
            match path.and_then(|path| terrain_file::name(&map.base, path)) {
                Some((path, hash)) => (Some(path), hash, None),
                None => (
                    path.map(|path| path.to_string_lossy().into_owned()),
                    map.base.content_hash(),
                    Some(BASE64_STANDARD.encode(map.base.to_npz()).into()),
                ),
            };
        Self {
            name: name.to_owned(),
            hash,
            path,
            racks: map.racks.clone(),
            amendments: whole_cells(map),
            hazards: map.hazards.clone(),
            closures: single_floors(map),
            teleports: map.teleports.clone(),
            npz_base64,
        }
    }

    /// For a `map` that is the packed grid with other amendments.
    pub fn amended_to(&self, map: &Map) -> Self {
        Self {
            amendments: whole_cells(map),
            hazards: map.hazards.clone(),
            closures: single_floors(map),
            teleports: map.teleports.clone(),
            ..self.clone()
        }
    }

    /// `base` is the packed grid, and `last` the map that was last made of it.
    pub(super) fn unpack(&self, base: &Arc<Grid>, last: &Map) -> Result<Map, Problem> {
        let is_sound = |rack: &Rack| rack.position.is_valid() && is_coordinate(rack.reach_m);
        if self.racks.len() > limits::RACKS || !self.racks.iter().all(is_sound) {
            fail!(RecordingFault::BadRacks);
        }
        let is_sound = |it: &Teleport| it.position.is_valid() && printable(&it.name) == it.name;
        if self.teleports.len() > limits::TELEPORTS || !self.teleports.iter().all(is_sound) {
            fail!(RecordingFault::BadTeleports);
        }
        let whole = (self.amendments.iter()).map(|&(row, first, end, kind)| AmendedRun {
            row,
            cols: first..end,
            heights: None,
            kind,
        });
        let amendments = Amendments::from_iter(whole.chain(self.closures.iter().cloned()));
        let fits = |it: &AmendedRun| {
            let is_inside = |col| base.terrain(Cell::new(it.row, col)).is_some();
            [it.cols.start, it.cols.end - 1].into_iter().all(is_inside)
                && it.heights.into_iter().flatten().all(is_coordinate)
        };
        if !amendments.iter().all(fits) || !self.hazards.iter().all(|at| at.is_valid()) {
            fail!(RecordingFault::BadLearnedCells);
        }
        Ok(Map {
            grid: amendments.lay_over(base, Some((&last.amendments, &last.grid))),
            base: base.clone(),
            racks: self.racks.clone(),
            amendments,
            hazards: self.hazards.clone(),
            teleports: self.teleports.clone(),
        })
    }

    /// `folder` is the recording's own.
    pub(super) fn unpack_grid(&self, folder: Option<&Path>) -> Result<Grid, Problem> {
        let damaged = |cause: Problem| {
            let name = printable(&self.name);
            RecordingFault::DamagedGrid { name, cause }
        };
        let packed = match (&self.npz_base64, &self.path) {
            (Some(packed), _) => packed,
            (None, Some(path)) => {
                let file = terrain_file::find(path, &self.hash, folder, path)?;
                return Ok(Grid::load(&file)?);
            }
            (None, None) => fail!(damaged(RecordingFault::NoGrid.into())),
        };
        let bytes = BASE64_STANDARD
            .decode(&**packed)
            .map_err(|error| damaged(error.into()))?;
        let grid = Grid::from_bytes(&bytes).map_err(|error| damaged(error.into()))?;
        if grid.content_hash() != self.hash {
            fail!(damaged(RecordingFault::WrongHash.into()));
        }
        Ok(grid)
    }
}
