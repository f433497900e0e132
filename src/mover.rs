//! A timed mover: carries a unit along a route, with no game.
//!
//! It reads no clock. Every call is given the time, in seconds on any clock that
//! does not go back, and the position is exact at each instant.

pub(crate) mod track;

use serde::Serialize;

use crate::config::MovementConfig;
use crate::geo::{Point, Spot};
use crate::grid::Grid;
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
pub(crate) fn path_ahead<T>(points: &[T], next: usize) -> Option<&[T]> {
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
        /// At what height, on a terrain.
        #[serde(skip_serializing_if = "Option::is_none")]
        y: Option<f64>,
        /// The next three points, or all that are left.
        points: Vec<Point>,
        /// The height of each, on a terrain.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        heights: Vec<f64>,
    },
    /// It came to the end of its move.
    #[non_exhaustive]
    Arrived {
        /// When, in seconds.
        t: f64,
        /// Where it is.
        position: Point,
        /// At what height, on a terrain.
        #[serde(skip_serializing_if = "Option::is_none")]
        y: Option<f64>,
    },
}

/// A unit that moves from point to point at a steady speed.
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    /// The points of the move, as given.
    points: Vec<Point>,
    /// How each of them is come to.
    approaches: Vec<Approach>,
    /// When it is done with each point, and where it then is. There is at least one.
    stops: Vec<(f64, Spot)>,
    /// How many stops have had their events given.
    announced: usize,
    /// Events of a cancelled move that have not been given yet.
    backlog: Vec<MoverEvent>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Approach {
    /// The height at its end.
    y: Option<f64>,
    speed: f64,
    /// It takes no less than this, however short it is.
    least_s: f64,
    /// Whether it keeps to the floor, as a ride or a leap does not.
    is_walked: bool,
}

impl Mover {
    /// A unit at rest at `position`.
    pub fn new(position: Point) -> Self {
        Self::on(position.into())
    }

    pub(crate) fn on(spot: Spot) -> Self {
        Self {
            points: Vec::new(),
            approaches: Vec::new(),
            stops: vec![(f64::NEG_INFINITY, spot)],
            announced: 1,
            backlog: Vec::new(),
        }
    }

    /// Cancels any move, and sets off along `points` at `speed` metres a second.
    ///
    /// The first point stands for where the unit is, so it heads for the second.
    /// At a speed that is not above zero, it stays where it is.
    pub fn start(&mut self, now_s: f64, points: &[Point], speed: f64) {
        let approach = Approach {
            y: None,
            speed,
            least_s: 0.0,
            is_walked: true,
        };
        self.set_off(
            now_s,
            points.iter().map(|&point| (point, approach)).collect(),
        );
    }

    /// Like [`Self::start`], along `route`: sprinting on foot, and from rack to rack on a ride.
    pub fn start_route(&mut self, now_s: f64, route: &Route, speeds: &MovementConfig) {
        let approach = |to: Spot, speed, is_walked| {
            (
                to.at,
                Approach {
                    y: to.y,
                    speed,
                    least_s: 0.0,
                    is_walked,
                },
            )
        };
        let mut way = Vec::from_iter(route.waypoints.first().map(|&it| approach(it, 0.0, true)));
        for step in route.steps() {
            let (to, is_walked) = (step.ends[1], step.leap.is_none());
            match step.leg {
                Leg::Walk(_) | Leg::Leap { .. } => {
                    way.push(approach(to, speeds.sprint_speed, is_walked))
                }
                Leg::Link(link) => {
                    let (point, mut approach) = approach(to, f64::INFINITY, false);
                    approach.least_s = link.time_s(speeds.sprint_speed);
                    way.push((point, approach));
                }
                Leg::Teleport(_) => way.push(approach(to, f64::INFINITY, false)),
                Leg::Ride { racks } => {
                    let between = racks[1..racks.len() - 1].iter();
                    let spots = between.map(|it| Spot::new(it.ground(), to.y.and(Some(it.y))));
                    way.extend(
                        spots
                            .chain([to])
                            .map(|it| approach(it, speeds.zip_speed, false)),
                    );
                }
            }
        }
        self.set_off(now_s, way);
    }

    fn set_off(&mut self, now_s: f64, mut way: Vec<(Point, Approach)>) {
        let start_y = way.first().and_then(|(_, approach)| approach.y);
        let (mut t, mut spot) = (now_s, Spot::new(self.cancel(now_s), start_y));
        self.stops = vec![(t, spot)];
        for &(
            point,
            Approach {
                y, speed, least_s, ..
            },
        ) in way.iter().skip(1)
        {
            let length_m = spot.at.distance(point);
            if !(speed > 0.0 && (length_m / speed + least_s).is_finite()) {
                break;
            }
            if length_m >= SHORTEST_MOVE_M || least_s > 0.0 {
                (t, spot.at) = (t + least_s.max(length_m / speed), point);
            }
            spot.y = y;
            self.stops.push((t, spot));
        }
        way.truncate(self.stops.len());
        (self.points, self.approaches) = way.into_iter().unzip();
        self.announced = 0;
    }

    /// Ends the move, and gives the position at that instant, where the unit stays.
    pub fn cancel(&mut self, now_s: f64) -> Point {
        let spot = Spot::new(self.position(now_s), self.height(now_s));
        let backlog = self.advance(now_s);
        *self = Self {
            stops: vec![(now_s, spot)],
            backlog,
            ..Self::on(spot)
        };
        spot.at
    }

    /// What has happened up to `now_s` since the last call, in order.
    pub fn advance(&mut self, now_s: f64) -> Vec<MoverEvent> {
        let mut events = std::mem::take(&mut self.backlog);
        while let Some(&(t, spot)) = self.stops.get(self.announced).filter(|s| s.0 <= now_s) {
            let Spot { at: position, y } = spot;
            self.announced += 1;
            if self.announced == self.stops.len() {
                events.push(MoverEvent::Arrived { t, position, y });
            } else if let Some(points) = path_ahead(&self.points, self.announced) {
                let ahead = self.approaches[self.announced..][..points.len()].iter();
                events.push(MoverEvent::PathAhead {
                    t,
                    position,
                    y,
                    points: points.to_vec(),
                    heights: ahead.filter_map(|approach| approach.y).collect(),
                });
            }
        }
        events
    }

    /// Where the unit is at `now_s`.
    pub fn position(&self, now_s: f64) -> Point {
        let (from, onward) = self.stretch(now_s);
        onward.map_or(from.at, |(next, share)| {
            from.at.lerp(self.stops[next].1.at, share)
        })
    }

    /// Its height at `now_s`, on a route that has heights. That is on the straight line between
    /// two waypoints; [`Self::height_on`] follows the ground.
    pub fn height(&self, now_s: f64) -> Option<f64> {
        let (from, onward) = self.stretch(now_s);
        let Some((next, share)) = onward else {
            return from.y;
        };
        Some(from.y? + (self.stops[next].1.y? - from.y?) * share)
    }

    /// Like [`Self::height`], but on foot it is that of the floor of `terrain` that is walked on.
    pub fn height_on(&self, terrain: &Grid, now_s: f64) -> Option<f64> {
        match self.stretch(now_s) {
            (from, Some((next, _))) if from.y.is_some() && self.approaches[next].is_walked => {
                track::height_after(terrain, from, self.position(now_s))
            }
            _ => self.height(now_s),
        }
    }

    /// The stop last left and, while it moves, the next one and the share of the way that is done.
    fn stretch(&self, now_s: f64) -> (Spot, Option<(usize, f64)>) {
        let next = self.stops.partition_point(|&(t, _)| t <= now_s);
        let (left_s, from) = self.stops[next.saturating_sub(1)];
        let due = self.stops.get(next).filter(|_| next > 0);
        (
            from,
            due.map(|(due_s, _)| (next, (now_s - left_s) / (due_s - left_s))),
        )
    }

    /// The seconds from `now_s` until it arrives; 0 at rest.
    pub fn time_left_s(&self, now_s: f64) -> f64 {
        (self.stops[self.stops.len() - 1].0 - now_s).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point3;
    use crate::plan::LeapKind;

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
            y: None,
            points: east(points),
            heights: Vec::new(),
        };
        let expected = [
            ahead(100.0, 0.0, &metres[1..4]),
            ahead(103.0, 6.0, &metres[4..7]),
            ahead(106.0, 12.0, &metres[7..]),
            MoverEvent::Arrived {
                t: 107.0,
                position: Point::new(14.0, 0.0),
                y: None,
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
    fn a_height_keeps_to_the_floor_between_waypoints_and_is_announced() {
        let spots = [[0.5, 0.0, 20.5], [29.5, 4.0, 20.5], [30.5, 0.0, 20.5]].map(Point3::from);
        let (kind, ends) = (LeapKind::Drop, [spots[1], spots[2]]);
        let route = Route::sketch(&spots, &[(1, Leg::Leap { kind, ends })]);
        let speeds = MovementConfig {
            sprint_speed: 1.0,
            ..Default::default()
        };
        let (mut mover, terrain) = (Mover::new(Point::new(0.5, 20.5)), crate::testing::bridge());
        mover.start_route(0.0, &route, &speeds);
        assert_eq!(mover.height(14.5), Some(2.0));
        let heights = [11.0, 29.5, 99.0].map(|t| mover.height_on(&terrain, t));
        assert_eq!(heights, [4.0, 2.0, 0.0].map(Some));
        let events = serde_json::json!(mover.advance(99.0));
        assert_eq!(events[0]["heights"], serde_json::json!([4.0, 0.0]));
        assert_eq!(events[1]["y"], 0.0);
    }

    #[test]
    fn a_ride_goes_from_rack_to_rack_at_its_own_speed() {
        let points = [[0.0, 0.0], [9.0, 0.0], [27.0, 18.0], [36.0, 18.0]].map(Point::from);
        let racks = [[9.0, 0.0, 0.0], [9.0, 0.0, 18.0], [27.0, 0.0, 18.0]]
            .map(Point3::from)
            .into();
        let route = Route::sketch(&points, &[(1, Leg::Ride { racks })]);
        let mut mover = Mover::new(Point::default());
        mover.start_route(0.0, &route, &MovementConfig::default());
        let track = [1.0, 2.0, 3.0, 4.0].map(|t| <[f64; 2]>::from(mover.position(t)));
        assert_eq!(track, [[9.0, 0.0], [9.0, 18.0], [27.0, 18.0], [36.0, 18.0]]);
    }

    #[test]
    fn a_lift_straight_up_takes_its_time() {
        use crate::grid::terrain::{LinkKind, TerrainLink};
        let lift = TerrainLink {
            ends: [0.0, 10.0].map(|y| Point3::new(0.0, y, 0.0)),
            is_two_way: false,
            kind: LinkKind::Lift { seconds: 3.0 },
        };
        let route = Route::sketch(&lift.ends, &[(0, Leg::Link(lift))]);
        let mut mover = Mover::new(Point::default());
        mover.start_route(0.0, &route, &MovementConfig::default());
        assert_eq!(
            (mover.time_left_s(0.0), mover.height(2.5)),
            (5.0, Some(5.0))
        );
    }
}
