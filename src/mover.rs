//! A timed mover: carries a unit along a route, with no game.
//!
//! It reads no clock. Every call is given the time, in seconds on any clock that
//! does not go back, and the position is exact at each instant.

use serde::Serialize;

use crate::config::MovementConfig;
use crate::geo::Point;
use crate::plan::{Leg, Route};

/// How often a mover is meant to be advanced, in seconds.
pub const STEP_S: f64 = 0.05;
/// A point nearer than this is as good as reached, and is skipped.
const SHORTEST_MOVE_M: f64 = 0.1;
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
        for leg in route.legs() {
            match leg {
                Leg::Walk(crate::plan::Walk { waypoints, .. }) => {
                    // The way to its first point is the end of the leg before.
                    speed_to.push(std::mem::replace(&mut speed, speeds.sprint_speed));
                    points.extend(waypoints);
                }
                Leg::Ride { racks } => {
                    speed = speeds.zip_speed;
                    let on_the_way = racks.iter().take(racks.len().saturating_sub(1));
                    points.extend(on_the_way.skip(1).map(|rack| rack.ground()));
                }
            }
            speed_to.resize(points.len(), speed);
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
            if length_m >= SHORTEST_MOVE_M {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn east(metres: &[f64]) -> Vec<Point> {
        metres.iter().map(|&x| Point::new(x, 0.0)).collect()
    }

    fn moving(metres: &[f64]) -> Mover {
        let mut mover = Mover::new(Point::default());
        mover.start(100.0, &east(metres), 2.0);
        mover
    }

    #[test]
    fn the_next_three_points_are_announced_at_points_1_4_and_7() {
        let metres = [0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0];
        let ahead = |t, x, points| MoverEvent::PathAhead {
            t,
            position: Point::new(x, 0.0),
            points: east(points),
        };
        let expected = [
            ahead(100.0, 0.0, &metres[1..4]),
            ahead(103.0, 6.0, &metres[4..7]),
            ahead(106.0, 12.0, &metres[7..]),
            MoverEvent::Arrived {
                t: 107.0,
                position: Point::new(14.0, 0.0),
            },
        ];
        assert_eq!(moving(&metres).advance(500.0), expected);
        let mut mover = moving(&metres);
        let stepped = (0..200).flat_map(|step| mover.advance(100.0 + f64::from(step) * STEP_S));
        assert_eq!(stepped.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_new_move_starts_exactly_where_the_old_one_was_cancelled() {
        let mut mover = moving(&[0.0, 8.0]);
        mover.start(101.03125, &east(&[2.0, -1.9375]), 1.0);
        assert_eq!(mover.position(101.03125).x, 2.0625);
        assert_eq!(mover.time_left_s(101.03125), 4.0);
        assert_eq!(mover.cancel(102.03125).x, 1.0625);
        assert_eq!(
            (mover.position(900.0).x, mover.time_left_s(103.0)),
            (1.0625, 0.0)
        );
        let events = mover.advance(900.0);
        assert!(matches!(
            events[..],
            [MoverEvent::PathAhead { .. }, MoverEvent::PathAhead { .. }]
        ));
    }

    #[test]
    fn a_very_short_move_is_skipped() {
        let mover = moving(&[0.0, 4.0, 4.09]);
        assert_eq!(
            (mover.time_left_s(100.0), mover.position(200.0).x),
            (2.0, 4.0)
        );
    }

    #[test]
    fn a_bad_speed_or_point_leaves_the_unit_where_it_is() {
        for (x, speed) in [(5.0, 0.0), (5.0, -1.0), (5.0, f64::NAN), (f64::NAN, 1.0)] {
            let mut mover = Mover::new(Point::default());
            mover.start(0.0, &east(&[0.0, x]), speed);
            assert_eq!(mover.position(9.0), Point::default());
        }
    }

    #[test]
    fn a_ride_goes_from_rack_to_rack_at_its_own_speed() {
        let route = serde_json::json!({
            "cost": 0, "optimal": true, "length_m": 0, "eta_s": 0, "narrow_entries": [],
            "start_snap_m": 0, "goal_snap_m": 0, "expanded": 0, "notes": [],
            "waypoints": [[0, 0], [9, 0], [27, 18], [36, 18]],
            "zip_chains": [{"board_at": 1, "racks": [[9, 0, 0], [9, 0, 18], [27, 0, 18]]}],
        });
        let mut mover = Mover::new(Point::default());
        mover.start_route(
            0.0,
            &serde_json::from_value(route).unwrap(),
            &MovementConfig::default(),
        );
        let track = [1.0, 2.0, 3.0, 4.0].map(|t| <[f64; 2]>::from(mover.position(t)));
        assert_eq!(track, [[9.0, 0.0], [9.0, 18.0], [27.0, 18.0], [36.0, 18.0]]);
    }
}
