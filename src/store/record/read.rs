//! Opens a recording, up to the cut if it has one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::fault::RecordingFault;
use super::format::{Asides, FORMAT, RecordingHeader, StoredMap, VERSION};
use super::lines::{Lines, check_observation, explain};
use crate::config::Config;
use crate::files::{Access, FileError, FileFault, limits, printable};
use crate::geo::is_coordinate;
use crate::grid::Grid;
use crate::nav::{Command, Controls, Observation, Trip};
use crate::plan::Map;
use crate::say::{Problem, fail};

/// The largest grid, with every row amended.
const MOST_CELLS: usize = 2 * limits::GRID_CELLS;

#[derive(Debug)]
pub(crate) struct Recording {
    pub written_by: String,
    pub config: Config,
    pub trip: Trip,
    pub map_name: String,
    pub map: Map,
    pub ticks: Vec<Tick>,
    /// Whether it stops before the trip's end.
    pub cut_off: bool,
}

#[derive(Debug)]
pub(crate) struct Tick {
    pub seen: Observation,
    pub commands: Vec<Command>,
    pub controls: Controls,
    pub(super) answered: Vec<u32>,
    pub(super) replaced_map: Option<Map>,
    pub(super) new_map: Option<Map>,
}

impl Recording {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let file = File::open(path).map_err(|error| FileError::io(path, Access::Read, error))?;
        Self::read_in(path.parent(), BufReader::new(file))
            .map_err(|problem| FileError::new(path, problem))
    }

    pub fn read(input: impl BufRead) -> Result<Self, Problem> {
        Self::read_in(None, input)
    }

    fn read_in(folder: Option<&Path>, input: impl BufRead) -> Result<Self, Problem> {
        let mut reader = RecordingReader {
            folder: folder.map(Path::to_owned),
            lines: Lines::new(input, limits::RECORDING_LINE_BYTES),
            grids: HashMap::new(),
            cells: 0,
        };
        let header = reader.header()?;
        let map = reader.unpack(&header.grid)?;
        let mut ticks: Vec<Tick> = Vec::new();
        loop {
            match reader.tick(ticks.last().map(|tick| tick.seen.t)) {
                Ok(Some(_)) if ticks.len() == limits::RECORDING_TICKS => {
                    fail!(RecordingFault::TooManyTicks);
                }
                Ok(Some(tick)) => ticks.push(tick),
                Err(problem) if !reader.lines.was_cut() => {
                    return Err(reader.lines.blame(problem));
                }
                Ok(None) | Err(_) => break,
            }
        }
        Ok(Self {
            written_by: printable(&header.written_by),
            config: header.config,
            trip: header.trip,
            map_name: printable(&header.grid.name),
            map,
            cut_off: ticks
                .last()
                .is_none_or(|tick| tick.controls.outcome.is_none()),
            ticks,
        })
    }
}

struct RecordingReader<R> {
    /// Where the recording is.
    folder: Option<PathBuf>,
    lines: Lines<R>,
    /// The grids unpacked so far, by hash, each with the last map that was made of it.
    grids: HashMap<String, (Arc<Grid>, Map)>,
    /// How many cells those and their amended rows hold.
    cells: usize,
}

impl<R: BufRead> RecordingReader<R> {
    fn header(&mut self) -> Result<RecordingHeader, Problem> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }

        let line = self.lines.next_line()?.ok_or(RecordingFault::NotOne)?;
        let label = parse(line)
            .ok()
            .filter(|label: &Label| label.format == FORMAT);
        let version = label.ok_or(RecordingFault::NotOne)?.version;
        if !(1..=VERSION).contains(&version) {
            let (found, readable) = (version.into(), VERSION.into());
            fail!(FileFault::NewerVersion { found, readable });
        }
        let mut header: RecordingHeader = parse(line).map_err(RecordingFault::InHeader)?;
        header
            .config
            .check_ranges()
            .map_err(|error| RecordingFault::InHeader(error.into()))?;
        header.trip.goal.at = header.goal;
        let mut rack_ends = header.trip.banned_links.iter().flat_map(|link| link.ends());
        if !header.trip.goal.is_valid()
            || !header.trip.start_y.is_none_or(is_coordinate)
            || !header.trip.via.iter().flatten().all(|it| it.is_valid())
            || !rack_ends.all(|end| end.is_valid())
            || !is_plausible(&header.trip)
        {
            fail!(RecordingFault::ImplausibleTrip);
        }
        Ok(header)
    }

    fn tick(&mut self, last_t: Option<f64>) -> Result<Option<Tick>, Problem> {
        let Some(line) = self.lines.next_line()? else {
            return Ok(None);
        };
        let (seen, asides): (Observation, Asides) = (parse(line)?, parse(line)?);
        check_observation(&seen, last_t)?;
        let is_nowhere = |command: &Command| command.goal().is_some_and(|goal| !goal.is_valid());
        if asides.commands.iter().any(is_nowhere) {
            fail!(RecordingFault::GoalOutOfRange);
        }
        let mut unpack = |grid: Option<StoredMap>| grid.map(|grid| self.unpack(&grid)).transpose();
        let (replaced_map, new_map) = (unpack(asides.replaced_grid)?, unpack(asides.grid)?);
        let Some(line) = self.lines.next_line()? else {
            return Ok(None);
        };
        Ok(Some(Tick {
            seen,
            commands: asides.commands,
            controls: parse(line)?,
            answered: asides.answered,
            replaced_map,
            new_map,
        }))
    }

    fn unpack(&mut self, stored: &StoredMap) -> Result<Map, Problem> {
        let (base, last) = match self.grids.entry(stored.hash.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let base = Arc::new(stored.unpack_grid(self.folder.as_deref())?);
                self.cells += base.cell_count();
                new.insert((base.clone(), Map::new(base, Vec::new())))
            }
        };
        let map = stored.unpack(base, last)?;
        let is_copied = |row: &usize| !std::ptr::eq(map.grid.row(*row), last.grid.row(*row));
        self.cells += (0..base.rows()).filter(is_copied).count() * base.cols();
        *last = map.clone();
        if self.cells > MOST_CELLS {
            fail!(RecordingFault::TooManyCells { most: MOST_CELLS });
        }
        Ok(map)
    }
}

/// Whether all that earlier trips measured is of a size that a measurement can be.
fn is_plausible(trip: &Trip) -> bool {
    let learned = serde_json::to_value(trip.learned).unwrap_or_default();
    let fields = learned
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.values());
    fields
        .filter_map(|value| value.as_f64())
        .all(|value| value.abs() <= 1000.0)
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(line).map_err(|error| explain(error, line))
}
