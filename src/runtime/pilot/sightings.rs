//! What has been seen of the character and the game, on trips and between them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Pilot;
use super::last_floor::LastFloor;
use crate::geo::{Bearing, Point, Spot, is_coordinate};
use crate::grid::Grid;
use crate::nav::{self, Observation, Status};
use crate::runtime::snapshot::{Calibration, RECENT, extend_trail, note_calibrations, push_capped};
use crate::runtime::{Event, TripReport};
use crate::say::Problem;

/// An idle character is drawn again once it has moved or turned more than a reading's noise.
const IDLE_STEP_M: f64 = 0.4;
const IDLE_TURN_DEG: f64 = 8.0;
/// A dropped obstacle is drawn as at most this many points.
const OBSTACLE_POINTS: f64 = 400.0;

#[derive(Default)]
pub(super) struct Sightings {
    pub position: Option<Point>,
    pub last_floor: LastFloor,
    pub heading: Option<Bearing>,
    pub trail: Arc<VecDeque<Point>>,
    /// Of the trip under way, or the last one.
    pub status: Option<Status>,
    pub calibrations: VecDeque<Calibration>,
    pub reports: VecDeque<Arc<TripReport>>,
    pub dropped: Vec<Point>,
    pub trouble: Option<Problem>,
}

/// The height that the pose gives, if a world can have it.
pub(super) fn pose_y(seen: &Observation) -> Option<f64> {
    seen.pose.as_ref()?.y.filter(|&y| is_coordinate(y))
}

impl Sightings {
    pub fn spot(&self) -> Option<Spot> {
        Some(Spot::new(self.position?, self.last_floor.y))
    }

    /// The simulated character has been put down on `spot`.
    pub fn put_at(&mut self, grid: &Grid, spot: Spot) {
        (self.trail, self.position) = (Arc::default(), Some(spot.at));
        self.last_floor = LastFloor::on(grid, spot);
    }

    /// Takes in one tick of a trip, and says whether it is worth a redraw.
    pub fn follow(&mut self, status: Status, events: &[nav::NavEvent]) -> bool {
        let stays_paused = status.paused && self.status.as_ref().is_some_and(|last| last.paused);
        let last_mark = self.trail.back().copied();
        if let Some(position) = status.position {
            self.move_to(position);
        }
        self.heading = status.heading.or(self.heading);
        self.status = Some(status);
        note_calibrations(&mut self.calibrations, events);
        !stays_paused || last_mark != self.trail.back().copied()
    }

    fn move_to(&mut self, position: Point) {
        self.position = Some(position);
        extend_trail(&mut self.trail, position);
    }
}

impl Pilot {
    pub(super) fn report(&mut self, report: TripReport) {
        push_capped(
            &mut self.sightings.reports,
            Arc::new(report.clone()),
            RECENT,
        );
        self.events.push(Event::TripEnded(report));
        self.touch();
    }

    /// Between trips the player steers, and the character is only watched.
    pub(super) fn stand_by(&mut self, seen: &Observation) {
        self.sight(seen);
        self.learn_from(seen, None);
    }

    fn sight(&mut self, seen: &Observation) {
        let is_charted = !self.map_of_pose.is_uncharted;
        let Some(pose) = seen
            .pose
            .as_ref()
            .filter(|pose| pose.anchor_set && is_charted)
        else {
            return;
        };
        let has_moved = |to: &Point| {
            self.sightings
                .position
                .is_none_or(|from| from.distance(*to) > IDLE_STEP_M)
        };
        // After a ride, an untrusted position is still that of the rack boarded.
        let first = || {
            pose.position()
                .filter(|_| self.sightings.position.is_none())
        };
        let last = self.sightings.spot();
        if let Some(position) = pose.trusted_position().or_else(first).filter(has_moved) {
            self.sightings.move_to(position);
        }
        if let Some(at) = self.sightings.position {
            let (grid, last) = (&self.chart.loaded.map.grid, last.map(|last| last.at));
            self.sightings
                .last_floor
                .watch(grid, last, at, pose_y(seen));
        }
        if self.sightings.spot() != last {
            self.touch();
        }
        let shown = self.sightings.heading;
        let heading = pose
            .heading
            .filter(|_| pose.heading_score >= self.config.nav.min_heading_score);
        if heading.is_some_and(|to| shown.is_none_or(|from| from.turn_to(to).abs() > IDLE_TURN_DEG))
        {
            self.sightings.heading = heading;
            self.touch();
        }
    }

    pub(super) fn watch_game(&mut self) {
        // A ride or the map screen hides the minimap and loses the position, and that is no trouble.
        let rides = |it: &Status| it.state == nav::State::ZipLine && it.outcome.is_none();
        let is_riding = self.sightings.status.as_ref().is_some_and(rides);
        let is_on_map = self.teleport.is_some() && self.activity.paused().is_none();
        let trouble = self
            .player
            .game()
            .trouble()
            .filter(|_| !is_riding && !is_on_map);
        let obstacles = self.player.sim().map_or(&[][..], |sim| sim.obstacles());
        let dropped = obstacles.iter().flat_map(|obstacle| {
            let steps = (2.0 * obstacle.from.distance(obstacle.to))
                .ceil()
                .clamp(1.0, OBSTACLE_POINTS);
            (0..=steps as u32)
                .map(move |step| obstacle.from.lerp(obstacle.to, f64::from(step) / steps))
        });
        if trouble != self.sightings.trouble
            || !dropped.clone().eq(self.sightings.dropped.iter().copied())
        {
            (self.sightings.trouble, self.sightings.dropped) = (trouble, dropped.collect());
            self.touch();
        }
    }
}
