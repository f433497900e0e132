//! A timed mover: carries a unit along a route, with no game.
//!
//! It reads no clock. Every call is given the time, in seconds on any clock that
//! does not go back, and the position is exact at each instant.

use serde::Serialize;

use crate::config::MovementConfig;
use crate::geo::Point;
use crate::plan::Route;

/// How often a mover is meant to be advanced, in seconds.
pub const STEP_S: f64 = 0.05;
/// Legs shorter than this are skipped, in metres.
const SHORTEST_LEG_M: f64 = 0.1;
/// How many points are announced at a time.
const POINTS_AHEAD: usize = 3;

/// What to announce on setting off for point `next` of `points`.
///
/// That is the next three points at points 1, 4, 7 and so on, and nothing at the others.
pub fn path_ahead(points: &[Point], next: usize) -> Option<&[Point]> {
    let rest = points
        .get(next..)
        .filter(|rest| next % POINTS_AHEAD == 1 && !rest.is_empty())?;
    Some(&rest[..rest.len().min(POINTS_AHEAD)])
}

/// Something that a mover did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum MoverEvent {
    /// It set off for the first of these points.
    #[non_exhaustive]
    PathAhead {
        /// When, in seconds.
        t: f64,
        /// Where it was.
        position: Point,
        /// The next three points, or all that are left.
        points: Vec<Point>,
    },
    /// It came to the end of its move.
    #[non_exhaustive]
    Arrived {
        /// When, in seconds.
        t: f64,
        /// Where it is.
        position: Point,
    },
}

/// A unit that moves from point to point at a steady speed.
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    /// The points of the move, as given.
    points: Vec<Point>,
    /// When it is done with each point, and where it then is. There is at least one.
    stops: Vec<(f64, Point)>,
    /// How many stops have had their events given.
    announced: usize,
    /// Events of a cancelled move that have not been given yet.
    backlog: Vec<MoverEvent>,
}

impl Mover {
    /// A unit at rest at `position`.
    pub fn new(position: Point) -> Self {
        Self {
            points: Vec::new(),
            stops: vec![(f64::NEG_INFINITY, position)],
            announced: 1,
            backlog: Vec::new(),
        }
    }

    /// Cancels any move, and sets off along `points` at `speed` metres a second.
    ///
    /// The first point stands for where the unit is, so it heads for the second.
    /// At a speed that is not above zero, it stays where it is.
    pub fn start(&mut self, now_s: f64, points: &[Point], speed: f64) {
        self.set_off(now_s, points.to_vec(), |_| speed);
    }

    /// Like [`Self::start`], along `route`: sprinting on foot, and from rack to rack on a ride.
    pub fn start_route(&mut self, now_s: f64, route: &Route, speeds: &MovementConfig) {
        let (mut points, mut speed_to) = (Vec::new(), Vec::new());
        let mut speed = speeds.sprint_speed;
        for (index, &waypoint) in route.waypoints.iter().enumerate() {
            points.push(waypoint);
            speed_to.push(std::mem::replace(&mut speed, speeds.sprint_speed));
            if let Some(chain) = route
                .zip_chains
                .iter()
                .find(|chain| chain.board_at == index)
            {
                speed = speeds.zip_speed;
                let on_the_way = chain.racks.iter().take(chain.racks.len().saturating_sub(1));
                points.extend(on_the_way.skip(1).map(|rack| rack.ground()));
                speed_to.resize(points.len(), speed);
            }
        }
        self.set_off(now_s, points, |index| speed_to[index]);
    }

    fn set_off(&mut self, now_s: f64, points: Vec<Point>, speed_to: impl Fn(usize) -> f64) {
        let (mut t, mut position) = (now_s, self.cancel(now_s));
        for (index, &point) in points.iter().enumerate().skip(1) {
            let (length_m, speed) = (position.distance(point), speed_to(index));
            if !(speed > 0.0 && (length_m / speed).is_finite()) {
                break;
            }
            if length_m >= SHORTEST_LEG_M {
                (t, position) = (t + length_m / speed, point);
            }
            self.stops.push((t, position));
        }
        self.points = points;
        self.points.truncate(self.stops.len());
        self.announced = 0;
    }

    /// Ends the move, and gives the position at that instant, where the unit stays.
    pub fn cancel(&mut self, now_s: f64) -> Point {
        let position = self.position(now_s);
        self.backlog = self.advance(now_s);
        self.points.clear();
        self.stops = vec![(now_s, position)];
        self.announced = 1;
        position
    }

    /// What has happened up to `now_s` since the last call, in order.
    pub fn advance(&mut self, now_s: f64) -> Vec<MoverEvent> {
        let mut events = std::mem::take(&mut self.backlog);
        while let Some(&(t, position)) = self.stops.get(self.announced).filter(|s| s.0 <= now_s) {
            self.announced += 1;
            if self.announced == self.stops.len() {
                events.push(MoverEvent::Arrived { t, position });
            } else if let Some(points) = path_ahead(&self.points, self.announced) {
                events.push(MoverEvent::PathAhead {
                    t,
                    position,
                    points: points.to_vec(),
                });
            }
        }
        events
    }

    /// Where the unit is at `now_s`.
    pub fn position(&self, now_s: f64) -> Point {
        let next = self.stops.partition_point(|&(t, _)| t <= now_s);
        let (left_s, from) = self.stops[next.saturating_sub(1)];
        match self.stops.get(next) {
            Some(&(due_s, to)) if next > 0 => from.lerp(to, (now_s - left_s) / (due_s - left_s)),
            _ => from,
        }
    }

    /// The seconds from `now_s` until it arrives; 0 at rest.
    pub fn time_left_s(&self, now_s: f64) -> f64 {
        (self.stops[self.stops.len() - 1].0 - now_s).max(0.0)
    }
}
