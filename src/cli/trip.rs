//! What the commands that run one trip share: `--record`, the summary and the exit code.

use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::config::Config;
use crate::files::{Access, FileError};
use crate::game::trial::json_name;
use crate::geo::{Point, Spot};
use crate::nav::{Gathering, Items, Outcome, Reason, Summary, SyncReason, Trip, TripResult};
use crate::say::{Lang, Problem};
use crate::store::record::{Recorder, StoredMap, create_file};
use crate::store::tidy_name;
use crate::words::command_help as help;
use crate::words::{self, one_trip, outcomes};

#[derive(clap::Args)]
pub(super) struct RecordArg {
    #[arg(long, value_name = "FILE", help = help::RECORD)]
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
            .map_err(|error| FileError::io(path, Access::Write, error))
    }
}

#[derive(clap::Args)]
pub(super) struct GatherArg {
    #[arg(long, value_name = "ITEM", value_parser = item, help = help::GATHER_AT_GOAL)]
    gather: Option<String>,
}

impl GatherArg {
    pub fn gathering(&self, config: &Config) -> Result<Option<Gathering>, FileError> {
        let of = |item: &String| Ok(Items::known(config)?.gathering(item));
        self.gather.as_ref().map(of).transpose()
    }
}

pub(super) fn item(text: &str) -> Result<String, Problem> {
    let name = Some(tidy_name(text)).filter(|name| !name.is_empty());
    name.ok_or(words::store_commands::NOT_AN_ITEM.into())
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
    pub detail: Option<Problem>,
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

    pub fn text(&self) -> String {
        let (lang, summary) = (Lang::spoken(), &self.summary);
        let Outcome { result, reason } = self.outcome;
        let verb = words::result(lang, result);
        let place = (self.position.zip(self.final_error_m))
            .map(|(at, error_m)| one_trip::ended_at(lang, Spot::new(at, self.y), error_m));
        let mut lines = vec![one_trip::ended(
            lang,
            verb,
            self.time_s,
            self.distance_m,
            place,
        )];
        if let Some(advice) = words::advice(lang, reason) {
            let detail = self.detail.as_ref().map(|detail| detail.say(lang));
            let why = detail.as_deref().unwrap_or(words::reason(lang, reason));
            lines.push(one_trip::why(lang, &json_name(&reason), why));
            lines.push(one_trip::advice(lang, advice));
        }
        lines.extend(
            reason
                .is_find()
                .then(|| words::reason(lang, reason).to_owned()),
        );
        if summary.planned_m > 0.0 {
            lines.push(one_trip::planned(
                lang,
                summary.planned_m,
                summary.planned_s,
            ));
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
            let name = lang.pick(name);
            let name = format!("{name}{:1$}", "", 12_usize.saturating_sub(name.width()));
            lines.push(one_trip::time_spent(lang, &name, seconds));
        }
        lines.push(one_trip::counts(
            lang,
            self.replans,
            self.recoveries,
            self.rides,
            self.calibrations,
        ));
        let mut text = lines.join("\n  ");
        let stops = SyncReason::ALL.into_iter().zip(summary.calibrations);
        for (reason, count) in stops.filter(|&(_, count)| count > 0) {
            let name = match lang {
                Lang::En => reason.name(),
                Lang::Zh => words::sync_reason(lang, reason),
            };
            text += &one_trip::calibrations_for(lang, count, name);
        }
        text
    }
}
