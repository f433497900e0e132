//! What the console and the API can ask of the runtime.

use super::DayOrder;
use crate::config::Conditions;
use crate::game::sim::ScheduledFault;
use crate::geo::Spot;
use crate::grid::Terrain;
use crate::nav::Gathering;
use crate::store::{KeepOut, Place};

/// An order. It acts at once; one that cannot is answered by `Event::Refused`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PilotCommand {
    /// Go to this point, in place of any trip or round under way.
    Go(Spot),
    /// The same, in place of `nav.goal_radius_m` and `planner.end_reach_m`.
    GoWithin {
        goal: Spot,
        radius_m: Option<f64>,
        reach_m: Option<f64>,
    },
    /// Go there, and gather.
    Gather {
        goal: Spot,
        what: Gathering,
    },
    Pause,
    Resume,
    TogglePause,
    /// End the trip, round or preview, and drop any offer. A round can be resumed later.
    Stop,
    /// Whether `Go` previews its trip in place of walking it.
    PlanOnly(bool),
    /// Whether routes may cross unknown ground, from the next trip on.
    AllowUnknown(bool),
    /// Show the route to this point in `Snapshot::hover`. The newest request wins.
    Hover(Option<Spot>),
    /// Take up `Snapshot::offer`.
    Accept(Choice),
    /// Simulated seconds in a real one, kept within `SPEEDS`.
    Speed(f64),
    /// Make something go wrong in the simulator.
    Inject(ScheduledFault),
    /// Take the simulator's faults and obstacles away.
    Calm,
    /// Change the simulator's speeds, delays and noise.
    Conditions(Box<Conditions>),
    /// Run the stored round of this name from where it was interrupted, or from its first stop.
    StartRound {
        name: String,
        restart: bool,
    },
    /// Plan a day and run it. What is under way goes on unless the day has something to do.
    StartDay(DayOrder),
    /// Give up on the round's current stop.
    SkipStop,
    /// Run the stops that the last round skipped, each with its remedy if that is only a setting.
    RetrySkipped,
    /// Begin to record a round, under this name or a new one; or end the recording and save it.
    ToggleRecording(Option<String>),
    /// Give the round that is being recorded a stop where the character is.
    MarkStop,
    /// Put the stored round's stops in the cheapest order from here, and save it.
    OrderRound(String),
    Edit(Edit),
    /// Put the simulator on the grid in this file, or on the built-in map.
    OpenMap(Option<std::path::PathBuf>),
}

/// The simulator speeds that can be asked for.
pub(crate) const SPEEDS: std::ops::RangeInclusive<f64> = 0.25..=64.0;

/// What to do about a goal with no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Nearest,
    /// Cross unknown ground, on this trip only.
    AllowUnknown,
}

/// A change to the map in use. It is stored, and a trip under way plans again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    AddKeepOut(KeepOut),
    RemoveKeepOut(KeepOut),
    /// Paints the overlay; `None` rubs it out, so that the grid shows through.
    Brush {
        centres: Vec<Spot>,
        radius_m: f64,
        terrain: Option<Terrain>,
    },
    /// Takes back the last change to the overlay.
    Undo,
    ClearBannedLinks,
    LockTeleport {
        point: Place,
        locked: bool,
    },
}
