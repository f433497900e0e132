//! Things that happen on a trip, for the log and the screen.

use serde::Serialize;

use super::SyncReason;
use crate::geo::{Point, Point3, Spot};
use crate::grid::Cell;
use crate::plan::{Link, NoRoute, Route, Teleport};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum NavEvent {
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
        /// On a terrain, the height of the floor in each.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        heights: Vec<f64>,
    },
    /// Obstacles leave no route. They are tried again shortly, and for this much longer.
    WayShut {
        left_s: f64,
    },
    /// The character fell at about this place, and the game has put it back.
    Fell {
        at: Point,
        /// On a terrain, the height of the floor that it fell from.
        #[serde(skip_serializing_if = "Option::is_none")]
        y: Option<f64>,
    },
    /// The character died at about this place, and has come back somewhere else.
    Died {
        at: Point,
        #[serde(skip_serializing_if = "Option::is_none")]
        y: Option<f64>,
        /// A place on its way there, which is as dangerous.
        #[serde(skip)]
        before: Spot,
    },
    /// A row of this item's was taken, and went.
    Gathered {
        item: String,
    },
    /// The position has jumped, and the character stands until that is borne out.
    PositionDoubted {
        from: Point,
        to: Point,
    },
    PosesLate {
        age_s: f64,
    },
    Boarding {
        rack: Point3,
        result: Boarding,
        retry: bool,
    },
    /// A page or a menu hides the world.
    ClosingMenu,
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
    /// The jump, drop, link or lift is not taken again on this trip, while there is another way.
    LegGivenUp {
        from: Point3,
        to: Point3,
    },
    /// Every key is up until somebody has teleported the character there.
    TeleportWanted(Teleport),
    Teleported(Teleport),
}

impl NavEvent {
    /// The places that it shows to be kept clear of from now on.
    #[cfg_attr(not(feature = "app"), allow(dead_code))]
    pub(crate) fn hazards(&self) -> Vec<Spot> {
        match *self {
            Self::Fell { at, y } => vec![Spot::new(at, y)],
            Self::Died { at, y, before } => vec![Spot::new(at, y), before],
            _ => Vec::new(),
        }
    }

    pub(super) fn planned(route: &Route) -> Self {
        Self::Planned {
            length_m: route.length_m,
            eta_s: route.eta_s,
            waypoints: route.waypoints.len(),
            rides: route.rides().count(),
            goal_snap_m: route.goal_snap_m,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReplanCause {
    OffRoute,
    Obstacle,
    Fall,
    Death,
    MapChanged,
    ZipLine,
    OtherFloor,
    LegFailed,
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

/// The step that gathering is at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GatherPhase {
    Looking,
    Searching,
    Taking,
    Striking,
    AwaitingDrops,
}
