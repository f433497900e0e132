//! What walking teaches about a map.

use std::collections::BTreeSet;

use crate::config::Config;
use crate::geo::Point;
use crate::grid::{Cell, Grid, Terrain};
use crate::maps::Loaded;
use crate::nav::{self, Observation, Status};
use crate::plan::cells_touched;
use crate::store::Overlay;

/// A longer gap between two readings is not filled in.
const LONGEST_GAP_S: f64 = 0.5;
/// A step of more than this many times the sprint speed, and the slack, was not walked.
const FASTEST_SPRINTS: f64 = 1.5;
const STEP_SLACK_M: f64 = 1.0;
/// Two meetings with cells this near to each other are with the same obstacle.
const SAME_OBSTACLE_M: f64 = 4.0;

/// Watches the character, whoever steers it, and gathers what the map does not know yet.
pub(crate) struct Learner {
    max_error_m: f64,
    top_speed: f64,
    stale_s: f64,
    /// The last reading, if it was trusted.
    last: Option<(f64, Point)>,
    walked: BTreeSet<Cell>,
    lesson: Lesson,
}

/// Ground that was walked and obstacles that were met, in world terms.
#[derive(Debug, Default)]
pub(crate) struct Lesson {
    walked: Vec<Point>,
    /// The cells of each meeting.
    meetings: Vec<Vec<Point>>,
}

impl Learner {
    pub fn new(config: &Config) -> Self {
        Self {
            max_error_m: config.learning.max_error_m,
            top_speed: FASTEST_SPRINTS * config.movement.sprint_speed,
            stale_s: config.nav.stale_pose_s,
            last: None,
            walked: BTreeSet::new(),
            lesson: Lesson::default(),
        }
    }

    /// Takes in one tick. `trip` is the navigator's view of it, unless the player is steering.
    pub(super) fn watch(&mut self, map: &Loaded, seen: &Observation, trip: Option<&Status>) {
        let now = self.trusted_position(seen, trip).map(|at| (seen.t, at));
        let (Some((then_s, from)), Some((now_s, to))) =
            (std::mem::replace(&mut self.last, now), now)
        else {
            return;
        };
        let gap_s = now_s - then_s;
        if gap_s > LONGEST_GAP_S || from.distance(to) > self.top_speed * gap_s + STEP_SLACK_M {
            return;
        }
        for cell in cells_touched(&map.learned, from, to) {
            // A wall in the user's grid outranks a position that is a little off.
            let is_news = map.learned.terrain(cell) != Some(Terrain::Free)
                && map.grown.terrain(cell) != Some(Terrain::Blocked);
            if is_news && self.walked.insert(cell) {
                self.lesson.walked.push(map.learned.centre(cell));
            }
        }
    }

    fn trusted_position(&self, seen: &Observation, trip: Option<&Status>) -> Option<Point> {
        let pose = seen.pose.as_ref()?;
        let on_foot = seen.hud.world && !seen.hud.on_rack;
        let fresh = pose.sample_t.is_none_or(|t| seen.t - t <= self.stale_s);
        if !(on_foot && fresh && pose.anchor_set && pose.position_trusted && pose.odom_ok) {
            return None;
        }
        match trip {
            Some(trip) => trip
                .position
                .filter(|_| trip.position_error_m <= self.max_error_m),
            None => pose
                .position()
                .filter(|_| pose.absolute || !pose.sync_needed),
        }
    }

    /// Takes in what a navigator on `grid` met on one tick.
    pub fn note(&mut self, grid: &Grid, events: &[nav::Event]) {
        for event in events {
            if let nav::Event::ObstacleMet { cells, .. } = event {
                let centres = cells.iter().map(|&cell| grid.centre(cell));
                self.lesson.meetings.push(centres.collect());
            }
        }
    }

    /// All that has been gathered since the last call, if anything has.
    pub fn take(&mut self) -> Option<Lesson> {
        self.walked.clear();
        let lesson = std::mem::take(&mut self.lesson);
        (!lesson.walked.is_empty() || !lesson.meetings.is_empty()).then_some(lesson)
    }
}

impl Lesson {
    /// Writes this into the overlay of `grid`.
    ///
    /// One bump may have been a passer-by, and counts once. An obstacle that was
    /// run into again, there or a little further along, counts twice at once.
    pub fn teach(&self, overlay: &mut Overlay, grid: &Grid) {
        overlay.walk(grid, self.walked.iter().copied());
        let touch = |a: &[Point], b: &[Point]| {
            a.iter()
                .any(|a| b.iter().any(|b| a.distance(*b) <= SAME_OBSTACLE_M))
        };
        let all = || self.meetings.iter();
        let repeated = all().filter(|a| all().filter(|b| touch(a, b)).nth(1).is_some());
        overlay.meet_obstacle(grid, all().flatten().copied());
        overlay.meet_obstacle(grid, repeated.flatten().copied());
    }
}
