//! Things that happen on a trip, for the log and the screen.

use std::fmt;

use serde::Serialize;

use super::SyncReason;
use crate::geo::{Point, Point3};
use crate::grid::Cell;
use crate::plan::{Link, NoRoute};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum Event {
    Planned {
        length_m: f64,
        eta_s: f64,
        waypoints: usize,
        rides: usize,
        goal_snap_m: f64,
    },
    NoRoute {
        failure: NoRoute,
    },
    /// The cheapest route rides, but saves too little time; less than 0 is a loss.
    RideDeclined {
        saving_s: f64,
    },
    Replanning {
        cause: ReplanCause,
    },
    Backtracking {
        to: Point,
    },
    Calibrating {
        reason: SyncReason,
    },
    Calibrated {
        reason: SyncReason,
        end: CalibrationEnd,
        took_s: f64,
    },
    Recovering {
        step: RecoveryStep,
        attempt: u32,
        of: u32,
    },
    /// The character was stopped by `cells`, which the grid does not show as blocked.
    ObstacleMet {
        at: Point,
        cells: Vec<Cell>,
    },
    Boarding {
        rack: Point3,
        result: Boarding,
        retry: bool,
    },
    /// The rack is not boarded again on this trip.
    RackGivenUp {
        rack: Point3,
    },
    Ride {
        from: Point3,
        to: Point3,
        result: RideResult,
    },
    LinkBanned {
        link: Link,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReplanCause {
    OffRoute,
    Obstacle,
    MapChanged,
    ZipLine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CalibrationEnd {
    Synced,
    AlreadyAligned,
    TimedOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RecoveryStep {
    Back,
    Sidestep,
    Jump,
}

/// How one try at boarding ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Boarding {
    Boarded,
    ButtonMissing,
    Unconfirmed,
    NotBoarded,
}

/// How one hop ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum RideResult {
    Arrived,
    NotTriggered,
    WrongRack,
    TimedOut,
}

/// The step that boarding or riding is at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum ZipPhase {
    Approaching,
    Searching,
    Boarding,
    BackingOff,
    Aiming,
    Moving,
    WaitingTemplate,
    Dismounting,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Planned {
                length_m,
                eta_s,
                waypoints,
                rides,
                goal_snap_m,
            } => {
                write!(
                    f,
                    "Planned {length_m:.0} m in {waypoints} waypoints, about {eta_s:.0} s"
                )?;
                if *rides > 0 {
                    write!(f, ", by zip line")?;
                }
                if *goal_snap_m > 0.0 {
                    write!(f, "; the goal moved {goal_snap_m:.1} m to passable ground")?;
                }
                Ok(())
            }
            Self::NoRoute { failure } => write!(f, "No route: {failure}"),
            Self::RideDeclined { saving_s } if *saving_s < 0.0 => write!(
                f,
                "Walking: the zip line would take {:.0} s longer",
                -saving_s
            ),
            Self::RideDeclined { saving_s } => {
                write!(f, "Walking: the zip line would save only {saving_s:.1} s")
            }
            Self::Replanning { cause } => f.write_str(match cause {
                ReplanCause::OffRoute => "Off the route; planning again",
                ReplanCause::Obstacle => "Planning round an obstacle",
                ReplanCause::MapChanged => "The map has changed; planning again",
                ReplanCause::ZipLine => "The zip line did not go as planned; planning again",
            }),
            Self::Backtracking { to } => write!(f, "Going back to known ground at {to}"),
            Self::Calibrating { reason } => write!(f, "Stopping to calibrate: {}", reason.name()),
            Self::Calibrated {
                reason,
                end,
                took_s,
            } => {
                let end = match end {
                    CalibrationEnd::Synced => "synced",
                    CalibrationEnd::AlreadyAligned => "already aligned",
                    CalibrationEnd::TimedOut => "timed out",
                };
                write!(
                    f,
                    "Calibration for {} {end} after {took_s:.1} s",
                    reason.name()
                )
            }
            Self::Recovering { step, attempt, of } => {
                let step = match step {
                    RecoveryStep::Back => "backing up",
                    RecoveryStep::Sidestep => "stepping aside",
                    RecoveryStep::Jump => "jumping",
                };
                write!(f, "Stuck; {step} ({attempt} of {of})")
            }
            Self::ObstacleMet { at, .. } => write!(f, "Met an unmapped obstacle at {at}"),
            Self::Boarding {
                rack,
                result,
                retry,
            } => {
                let result = match result {
                    Boarding::Boarded => "Boarded",
                    Boarding::ButtonMissing => "Found no prompt to board",
                    Boarding::Unconfirmed => "Could not confirm boarding",
                    Boarding::NotBoarded => "Still on the ground by",
                };
                let retry = if *retry { ", on the retry" } else { "" };
                write!(f, "{result} the rack at {rack}{retry}")
            }
            Self::RackGivenUp { rack } => write!(f, "Giving up on boarding the rack at {rack}"),
            Self::Ride { from, to, result } => match result {
                RideResult::Arrived => write!(f, "Rode to the rack at {to}"),
                RideResult::NotTriggered => write!(f, "No ride started from {from}"),
                RideResult::WrongRack => write!(f, "The ride to {to} ended on another rack"),
                RideResult::TimedOut => write!(f, "The ride to {to} did not end in time"),
            },
            Self::LinkBanned { link } => {
                let [a, b] = link.ends();
                write!(f, "Banned the line between {a} and {b}")
            }
        }
    }
}
