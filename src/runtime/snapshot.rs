//! Everything that the screen shows, as of the last tick.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::Serialize;

use super::report::{DayReport, Offer, PauseCause, TripReport};
use crate::game::teleport_order::Teleporting;
use crate::geo::{Bearing, Point, Spot};
use crate::grid::Grid;
use crate::nav::{self, CalibrationEnd, Status, SyncReason};
use crate::plan::{Link, Map, NoRoute, Route, Teleport};
use crate::say::Problem;
use crate::store::{KeepOut, Round, TeleportPoint};

const TRAIL_POINTS: usize = 2000;
const TRAIL_STEP_M: f64 = 0.5;
pub(super) const RECENT: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    /// Rises whenever anything else here changes, so an equal one needs no redraw.
    pub version: u64,
    pub live: bool,
    /// What the map's places, keep-outs and overlay are stored under.
    pub map_name: String,
    /// What routes are planned on: the grid with the overlay and the keep-outs applied.
    pub map: Map,
    /// `map.grid` without the keep-outs: what exporting the learned map writes.
    pub learned_grid: Arc<Grid>,
    /// The user's grid, in the same frame. A cell is learned where `learned_grid` differs.
    pub base_grid: Arc<Grid>,
    pub keep_outs: Arc<[KeepOut]>,
    pub banned_links: Arc<[Link]>,
    /// Those that are locked too.
    pub teleports: Arc<[TeleportPoint]>,
    /// Known between trips too.
    pub position: Option<Point>,
    /// On a terrain, the height of the character's floor.
    pub y: Option<f64>,
    pub heading: Option<Bearing>,
    /// Where the character has been, oldest first.
    pub trail: Arc<VecDeque<Point>>,
    /// The trip under way, or the last one, whose `outcome` is then set.
    pub trip: Option<Status>,
    /// In the game, the teleport that is awaited.
    pub teleporting: Option<Teleporting>,
    /// Why the trip, round or preview is held.
    pub paused: Option<PauseCause>,
    /// Oldest first.
    pub calibrations: VecDeque<Calibration>,
    /// Oldest first.
    pub reports: VecDeque<Arc<TripReport>>,
    /// Why the route of the trip or preview rides, or does not. `None` on a map with no racks.
    pub zip_verdict: Option<ZipVerdict>,
    pub preview: Option<Preview>,
    pub hover: Option<Hover>,
    pub offer: Option<Offer>,
    pub round: Option<RoundProgress>,
    /// There is one whenever a round is run, be it alone.
    pub day: Option<DayProgress>,
    pub last_day: Option<DayReport>,
    /// While a round is being recorded, how many stops it has.
    pub stops_recorded: Option<usize>,
    pub plan_only: bool,
    pub allow_unknown: bool,
    /// Simulated seconds in a real one; 1 when live.
    pub speed: f64,
    /// Points along the obstacles that the operator has dropped in the simulator.
    pub dropped: Vec<Point>,
    /// Why the game gives no pose or takes no input, and what to do.
    pub trouble: Option<Problem>,
    /// A signal has come and the keys are released: the program should end.
    pub quitting: bool,
}

impl Snapshot {
    /// An idle simulator on `map`.
    pub fn new(map: Map) -> Self {
        Self {
            version: 0,
            live: false,
            map_name: map.grid.meta().map_name.clone(),
            learned_grid: map.grid.clone(),
            base_grid: map.grid.clone(),
            map,
            keep_outs: Arc::default(),
            banned_links: Arc::default(),
            teleports: Arc::default(),
            position: None,
            y: None,
            heading: None,
            trail: Arc::default(),
            trip: None,
            teleporting: None,
            paused: None,
            calibrations: VecDeque::new(),
            reports: VecDeque::new(),
            zip_verdict: None,
            preview: None,
            hover: None,
            offer: None,
            round: None,
            day: None,
            last_day: None,
            stops_recorded: None,
            plan_only: false,
            allow_unknown: false,
            speed: 1.0,
            dropped: Vec::new(),
            trouble: None,
            quitting: false,
        }
    }

    pub fn spot(&self) -> Option<Spot> {
        Some(Spot::new(self.position?, self.y))
    }

    /// The one that the route begins with, or the one to its map.
    pub fn awaited_teleport(&self) -> Option<&Teleport> {
        let of_trip = || self.trip.as_ref()?.teleport.as_ref();
        self.teleporting.as_ref().map(|it| &it.to).or_else(of_trip)
    }

    /// The goal of a trip to a stored place.
    pub fn goal_at(&self, place: Spot) -> Spot {
        goal_at(place, self.live, &self.map.grid)
    }

    /// Takes in one tick of a navigator, running or replayed.
    pub fn follow(&mut self, status: Status, events: &[nav::NavEvent]) {
        if let Some(position) = status.position {
            self.position = Some(position);
            extend_trail(&mut self.trail, position);
        }
        self.y = status.floor_y.or(self.y);
        self.heading = status.heading.or(self.heading);
        self.trip = Some(status);
        note_calibrations(&mut self.calibrations, events);
        for event in events {
            if let nav::NavEvent::LinkBanned { link } = event {
                self.banned_links = [&self.banned_links[..], &[*link]].concat().into();
            }
        }
    }
}

/// The simulator gives a flat grid no true heights, so there a place's own could never be reached.
pub(super) fn goal_at(place: Spot, is_live: bool, grid: &Grid) -> Spot {
    let has_heights = is_live || grid.floors().is_some();
    Spot::new(place.at, place.y.filter(|_| has_heights))
}

pub(super) fn extend_trail(trail: &mut Arc<VecDeque<Point>>, position: Point) {
    if trail
        .back()
        .is_none_or(|last| last.distance(position) >= TRAIL_STEP_M)
    {
        push_capped(Arc::make_mut(trail), position, TRAIL_POINTS);
    }
}

pub(super) fn note_calibrations(
    calibrations: &mut VecDeque<Calibration>,
    events: &[nav::NavEvent],
) {
    for event in events {
        if let &nav::NavEvent::Calibrated {
            reason,
            end,
            took_s,
        } = event
        {
            let calibration = Calibration {
                reason,
                end,
                took_s,
            };
            push_capped(calibrations, calibration, RECENT);
        }
    }
}

pub(super) fn push_capped<T>(queue: &mut VecDeque<T>, item: T, cap: usize) {
    if queue.len() == cap {
        queue.pop_front();
    }
    queue.push_back(item);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Calibration {
    pub reason: SyncReason,
    pub end: CalibrationEnd,
    pub took_s: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub(crate) enum ZipVerdict {
    /// The route rides, and is expected to take this much less than walking, which may be 0.
    Saves { seconds: f64 },
    /// The route rides, and no walk leads there.
    OnlyWay,
    /// No ride would cost less than this walk.
    WalkingIsQuicker,
    /// `zip.enabled` is off.
    Disabled,
}

/// A route that is shown in plan-only mode, and a marker that moves along it.
#[derive(Clone, Debug)]
pub(crate) struct Preview {
    pub goal: Spot,
    pub route: Arc<Route>,
    pub position: Point,
    pub path_ahead: Vec<Point>,
    pub finished: bool,
}

/// The route from the character to the point under the pointer.
#[derive(Clone, Debug)]
pub(crate) struct Hover {
    pub route: Result<Arc<Route>, NoRoute>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct DayProgress {
    #[serde(flatten)]
    pub so_far: DayReport,
    /// The index of the round under way, and how many there are.
    pub round: usize,
    pub rounds: usize,
    /// As far as its count and its time leave room for, at the pace so far.
    pub stops_left: usize,
    pub left_s: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct RoundProgress {
    pub name: String,
    /// As it is being run, so on a retry it has only the stops that were skipped.
    pub round: Arc<Round>,
    pub stops: Arc<[RoundStop]>,
    /// The index of the stop being made for, or waited at.
    pub current: usize,
    /// The stops skipped on this lap, by index.
    pub skipped: Vec<usize>,
    pub looping: bool,
    /// Laps finished.
    pub laps: u64,
    /// The time left to wait at the current stop, once it is reached.
    pub waiting_s: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RoundStop {
    pub name: String,
    pub at: Spot,
}
