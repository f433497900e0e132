//! What came of every stop: a file of JSON Lines for each month, which is only ever added to.

mod export;
mod last_runs;
#[cfg(test)]
mod tests;
mod totals;

use std::path::{Path, PathBuf};

use jiff::{Span, Timestamp, Zoned};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use export::to_csv;
pub(crate) use last_runs::{LastRun, LastRuns};
pub(crate) use totals::{DayTotals, FailingSpot, Tally, Totals};

use super::document::check_version;
use super::{Stored, tidy_name};
use crate::files::{self, FileError, limits};
use crate::geo::{Point, Spot};
use crate::nav::Reason;
use crate::say;

/// Each line has it, so that none has to be read before one is added.
const VERSION: u64 = 1;
const EXTENSION: &str = "jsonl";
/// The most days that can be asked for by their number.
pub(crate) const MOST_DAYS: u32 = 36_500;

/// The local midnight with which the last so many `days` began, today being one of them.
pub(crate) fn start_of_last(days: u32) -> Option<Timestamp> {
    let first = Zoned::now().checked_sub(Span::new().try_days(days.saturating_sub(1)).ok()?);
    Some(first.ok()?.start_of_day().ok()?.timestamp())
}

/// One stop, reached or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub time: Timestamp,
    pub round: String,
    pub map: String,
    pub item: Option<String>,
    pub x: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    pub z: f64,
    /// `None` at a stop where nothing is gathered, and at one that was skipped.
    pub found: Option<Reason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Reason>,
    /// Since the stop before, without pauses.
    pub time_s: f64,
}

impl Visit {
    pub(crate) fn spot(&self) -> Spot {
        Spot::new(Point::new(self.x, self.z), self.y)
    }
}

#[derive(Serialize)]
struct Line<'a> {
    version: u64,
    #[serde(flatten)]
    visit: &'a Visit,
}

#[derive(Deserialize)]
struct Version {
    version: u64,
}

/// Lines that were cut short, as by a power cut, or edited wrongly.
#[derive(Debug)]
pub(crate) struct DamagedLines {
    pub count: usize,
    pub first: usize,
}

/// The history of the game, or of the simulator.
#[derive(Clone, Debug)]
pub(crate) struct History {
    pub(super) dir: PathBuf,
}

impl History {
    pub(crate) fn add(&self, visit: &Visit) -> Result<(), FileError> {
        let (path, version) = (self.file_for(visit.time), VERSION);
        let line = serde_json::to_string(&Line { version, visit });
        files::append_line(&path, &line.map_err(|error| FileError::new(&path, error))?)
    }

    /// The visits from `start` on, oldest first. Earlier months are not read.
    pub(crate) fn since(&self, start: Option<Timestamp>) -> Result<Vec<Visit>, FileError> {
        let first = start.map(|time| self.file_for(time));
        let mut months = files::entries(&self.dir);
        months
            .retain(|it| it.extension() == Some(EXTENSION.as_ref()) && Some(it) >= first.as_ref());
        let months: Result<Vec<_>, _> = months.par_iter().map(|it| read(it)).collect();
        let mut visits = Vec::from_iter(months?.into_iter().flatten());
        visits.retain(|visit| Some(visit.time) >= start);
        visits.sort_by_key(|visit| visit.time);
        Ok(visits)
    }

    pub(crate) fn last_runs(&self) -> Stored<LastRuns> {
        Stored::at(self.dir.join("last-runs.json"))
    }

    fn file_for(&self, time: Timestamp) -> PathBuf {
        (self.dir).join(format!("{}.{EXTENSION}", time.strftime("%Y-%m")))
    }
}

/// As bytes, since a line that was cut in mid-character must not spoil the others.
fn read(path: &Path) -> Result<Vec<Visit>, FileError> {
    let bytes = files::read_bytes(path, limits::HISTORY_BYTES)?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let (mut visits, mut damaged) = (Vec::new(), Vec::new());
    let as_written = format!(r#"{{"version":{VERSION},"#);
    for (number, line) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
        if !line.starts_with(as_written.as_bytes())
            && let Ok(Version { version }) = serde_json::from_slice(line)
        {
            check_version(version, VERSION).map_err(|it| FileError::new(path, it))?;
        }
        match serde_json::from_slice::<Visit>(line) {
            Ok(visit) if visit.spot().is_valid() => visits.push(Visit {
                round: tidy_name(&visit.round),
                map: tidy_name(&visit.map),
                item: visit.item.as_deref().map(tidy_name),
                ..visit
            }),
            _ if line.trim_ascii().is_empty() => {}
            _ => damaged.push(number),
        }
    }
    if let Some(&first) = damaged.first() {
        let count = damaged.len();
        say::warn(FileError::new(path, DamagedLines { count, first }));
    }
    Ok(visits)
}
