//! Events in English, for the commands that have no console.

use std::fmt::{self, Display, Formatter};

use super::{Event, Obstruction, Offer, PauseCause, Refusal, RoundReport, TripReport};
use crate::files::quoted;

impl Display for Event {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::TripStarted { goal } => write!(f, "Going to {goal}"),
            Self::Retargeted { goal } => write!(f, "Going to {goal} instead"),
            Self::Paused { cause } => f.write_str(match cause {
                PauseCause::Operator => "Paused",
                PauseCause::FocusLost => {
                    "Paused, as the game lost the focus; the pause hotkey resumes"
                }
                PauseCause::WaitingForGame => {
                    "Waiting for the game to be in front, with no menu open"
                }
            }),
            Self::Resumed => f.write_str("Resumed"),
            Self::PathAhead { points } => {
                f.write_str("Next:")?;
                points.iter().try_for_each(|point| write!(f, " ({point})"))
            }
            Self::TripEnded(report) => report.fmt(f),
            Self::Offer(offer) => offer.fmt(f),
            Self::MapSwitched { map_id } => write!(f, "Now on the map {map_id}"),
            Self::MapEdited => f.write_str("The map was edited"),
            Self::MapLearned { free, blocked } => {
                write!(f, "Learned {free} free and {blocked} blocked cells")
            }
            Self::RoundStarted {
                name,
                stops,
                first_stop: 0,
            } => {
                write!(f, "Starting the round {}, of {stops} stops", quoted(name))
            }
            Self::RoundStarted {
                name,
                stops,
                first_stop,
            } => {
                write!(
                    f,
                    "Resuming the round {} at stop {} of {stops}",
                    quoted(name),
                    first_stop + 1
                )
            }
            Self::StopVisited { index, name } => write!(f, "Stop {}, {name}: visited", index + 1),
            Self::StopSkipped {
                index,
                name,
                reason,
            } => {
                write!(
                    f,
                    "Stop {}, {name}: skipped. {}",
                    index + 1,
                    reason.message()
                )
            }
            Self::RoundLapped { laps } => write!(f, "Lap {laps} is done"),
            Self::RoundEnded(report) => report.fmt(f),
            Self::RoundOrdered {
                name,
                before_m,
                after_m,
                unreachable,
            } => {
                write!(
                    f,
                    "Ordered {}: it cost {before_m:.0} m of walking, and now {after_m:.0} m",
                    quoted(name)
                )?;
                if *unreachable > 0 {
                    write!(
                        f,
                        "; {unreachable} of its stops cannot be reached, and are last"
                    )?;
                }
                Ok(())
            }
            Self::Refused { why } => why.fmt(f),
            Self::Warning { detail, .. } => write!(f, "Warning: {detail}"),
            Self::Nav(event) => event.fmt(f),
        }
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoTrip => "no trip is under way",
            Self::NoRound => "no round is under way",
            Self::NoOffer => "that is not on offer",
            Self::NoPosition => "the character's position is not known yet",
            Self::NothingToUndo => "there is nothing to undo",
            Self::SimulatorOnly => "that works only in the simulator",
            Self::BadNumber => "a number is out of range",
        })
    }
}

impl Display for TripReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (reason, summary) = (self.outcome.reason, &self.summary);
        write!(
            f,
            "The trip ended after {:.1} s and {:.0} m. {}",
            summary.time_s,
            summary.distance_m,
            reason.message()
        )?;
        reason
            .advice()
            .map_or(Ok(()), |advice| write!(f, " {advice}"))
    }
}

impl Display for Offer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self.in_the_way {
            Obstruction::Wall => "A wall is in the way",
            Obstruction::UnknownGround => "Unknown ground is in the way",
            Obstruction::KeepOut => "A keep-out is in the way",
            Obstruction::LearnedObstacle => "A learned or painted obstacle is in the way",
            Obstruction::MapEdge => "The map's edge is in the way",
        })?;
        if let Some(nearest) = self.nearest {
            write!(f, "; the nearest reachable point is {nearest}")?;
        }
        if let Some(length_m) = self.through_unknown_m {
            write!(
                f,
                "; planner.allow_unknown gives a route of {length_m:.0} m"
            )?;
        }
        Ok(())
    }
}

impl Display for RoundReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let end = if self.finished {
            "is finished"
        } else {
            "was interrupted, and can be resumed"
        };
        write!(
            f,
            "The round {} {end}: {} visited, {} skipped",
            quoted(&self.name),
            self.visited,
            self.skipped.len()
        )?;
        self.skipped.iter().try_for_each(|stop| {
            write!(
                f,
                "\n  stop {}, {}: {}",
                stop.index + 1,
                stop.name,
                stop.reason.message()
            )
        })
    }
}

impl Event {
    /// Writes this to the log, but for `path_ahead`, which is for programs.
    pub fn log(&self) {
        match self {
            Self::PathAhead { .. } => {}
            Self::Warning { detail, .. } => tracing::warn!("{detail}"),
            event => tracing::info!("{event}"),
        }
    }
}
