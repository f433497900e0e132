//! What the commands that run one trip share: `--record`, the summary and the exit code.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::output::lang;
use crate::config::Config;
use crate::files::FileError;
use crate::game::trial::json_name;
use crate::geo::{Point, Spot};
use crate::nav::{Outcome, Reason, Summary, SyncReason, Trip, TripResult};
use crate::store::record::{Recorder, StoredMap, create_file};
use crate::words::{self, Lang, outcomes};

#[derive(clap::Args)]
pub(super) struct RecordArg {
    /// Record the trip to this file, for `gridpilot replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl RecordArg {
    pub fn start(
        &self,
        config: &Config,
        trip: &Trip,
        map: impl FnOnce() -> StoredMap,
    ) -> Result<Option<Recorder>, FileError> {
        let file = self.record.as_deref().map(create_file).transpose()?;
        Ok(file.map(|file| Recorder::new(file, config, trip, map())))
    }

    pub fn finish(&self, recorder: Option<Recorder>) -> Result<(), FileError> {
        let Some((path, recorder)) = self.record.as_ref().zip(recorder) else {
            return Ok(());
        };
        recorder
            .finish()
            .map_err(|error| FileError::io(path, "write", &error))
    }
}

/// Success is an arrival, or a plan where only that was asked for.
pub(super) fn exit_code(outcome: Outcome) -> ExitCode {
    if outcome.result == TripResult::Arrived || outcome.reason == Reason::PlanOnly {
        ExitCode::SUCCESS
    } else {
        ExitCode::from(super::NOT_DONE)
    }
}

/// The end of a trip, as text and as JSON.
#[derive(Serialize)]
pub(super) struct Ending {
    #[serde(flatten)]
    outcome: Outcome,
    pub time_s: f64,
    pub distance_m: f64,
    final_error_m: Option<f64>,
    replans: u32,
    recoveries: u32,
    calibrations: u32,
    rides: u32,
    position: Option<Point>,
    /// On a terrain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// More on why it failed, such as the planner's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip)]
    summary: Summary,
}

impl Ending {
    pub fn new(outcome: Outcome, summary: &Summary, position: Option<Point>, goal: Point) -> Self {
        Self {
            outcome,
            time_s: summary.time_s,
            distance_m: summary.distance_m,
            final_error_m: position.map(|position| position.distance(goal)),
            replans: summary.replans,
            recoveries: summary.recoveries,
            calibrations: summary.calibrations.iter().sum(),
            rides: summary.rides,
            position,
            y: None,
            detail: None,
            summary: summary.clone(),
        }
    }

    fn write_times(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = &self.summary;
        if summary.planned_m > 0.0 {
            write!(
                f,
                "\n  planned      {:.0} m in {:.1} s",
                summary.planned_m, summary.planned_s
            )?;
        }
        let times = [
            (outcomes::WALKING, summary.walking_s),
            (outcomes::TURNING, summary.turning_s),
            (outcomes::CALIBRATING, summary.calibrating_s),
            (outcomes::STUCK, summary.stuck_s),
            (outcomes::RIDING, summary.riding_s),
            (outcomes::WAITING, summary.waiting_s),
        ];
        for (name, seconds) in times {
            let name = lang().pick(name);
            let name = format!("{name}{:1$}", "", 12_usize.saturating_sub(name.width()));
            write!(f, "\n  {name} {seconds:.1} s")?;
        }
        write!(
            f,
            "\n  replans {}, recoveries {}, rides {}, calibrations {}",
            self.replans, self.recoveries, self.rides, self.calibrations
        )?;
        let stops = SyncReason::ALL.into_iter().zip(summary.calibrations);
        for (reason, count) in stops.filter(|&(_, count)| count > 0) {
            let name = match lang() {
                Lang::En => reason.name(),
                lang => words::sync_reason(lang, reason),
            };
            write!(f, ", {count} for {name}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outcome { result, reason } = self.outcome;
        let verb = words::result(lang(), result);
        write!(
            f,
            "{verb} after {:.1} s and {:.0} m",
            self.time_s, self.distance_m
        )?;
        if let Some((position, error_m)) = self.position.zip(self.final_error_m) {
            let position = Spot::new(position, self.y);
            write!(f, ", at {position}, {error_m:.1} m from the goal")?;
        }
        write!(f, ".")?;
        if let Some(advice) = words::advice(lang(), reason) {
            let why = self
                .detail
                .as_deref()
                .unwrap_or(words::reason(lang(), reason));
            write!(
                f,
                "\n  why ({}): {why}\n  try: {advice}",
                json_name(&reason)
            )?;
        }
        self.write_times(f)
    }
}
