//! The line that the character runs: a walk with the corners rounded
//! and pushed clear of walls.
//!
//! A route is legal for a point. A body needs the middle of a doorway and a
//! straight run at it, so the walk is relaxed like an elastic band.

use std::ops::RangeInclusive;

use super::ground::Ground;
use crate::geo::{Point, Spot};

/// Knots are this far apart, which is close enough to bend within a doorway.
const SPACING_M: f64 = 0.5;
/// Bounds the work for a route of absurd length.
const MAX_KNOTS: f64 = 200_000.0;
/// A fixed count of rounds bounds the work, and the distance over which a corner is rounded.
const RELAX_ROUNDS: u32 = 24;
/// Walls further off than this do not push.
const WANTED_ROOM_M: f64 = 1.5;
/// Room beyond this makes no difference to anything.
pub(super) const AMPLE_ROOM_M: f64 = 2.5;
/// The line keeps this near the route, which is what the planner has vouched for...
const MAX_SHIFT_M: f64 = 1.2;
/// ...and this near on ground that routes may not use, or to a way that was drawn.
const MAX_STRAY_M: f64 = 0.45;
/// Each round pulls a knot this share of the way to between its neighbours.
const TENSION_SHARE: f64 = 0.5;
/// For the last few rounds the tension eases off, so that the walls have the last word...
const EASED_ROUNDS: u32 = 6;
/// ...to this share.
const EASED_SHARE: f64 = 0.25;
/// The most that a wall moves a knot in a round: under the spacing, so that the line does not kink.
const PUSH_M: f64 = 0.4;
/// Walls are gathered once, from this much further off, as the knot will move.
const WALL_SPARE_M: f64 = 0.7;
/// Ground that routes may not use is close by within this distance, which a cut corner could cross.
const HEMMED_M: f64 = 1.5;
/// A bend is measured from this far back, to take in the whole of a rounded corner...
const BEND_BACK_KNOTS: isize = 6;
/// ...between directions that are each taken over this many knots.
const BEND_SPAN_KNOTS: isize = 2;
/// Only the nearest few places on the line are worth a look, as judging one is costly.
const MAX_FEET: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Knot {
    pub at: Point,
    /// On a terrain, the height of its floor.
    pub y: Option<f64>,
    /// The distance along the line.
    pub along_m: f64,
    /// The distance to the nearest wall.
    pub room_m: f64,
    /// Whether ground that routes may not use is close by.
    pub is_hemmed: bool,
    /// How far the line turns, in radians, over the few metres up to here.
    pub bend: f64,
}

impl Knot {
    pub fn spot(&self) -> Spot {
        Spot::new(self.at, self.y)
    }
}

/// The place on the line that is nearest to some point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Foot {
    pub along_m: f64,
    pub off_m: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    /// At least two.
    knots: Vec<Knot>,
    /// The distance along the line of each corner that it was made from.
    corners_m: Vec<f64>,
}

impl Line {
    /// The line through `corners`, of which there is at least one.
    pub fn new(corners: &[Spot], ground: &Ground, relaxed: bool) -> Self {
        let (mut spots, corner_indexes) = subdivide(corners, ground);
        if relaxed {
            relax(&mut spots, ground);
        }
        let mut along_m = 0.0;
        let knots: Vec<Knot> = (0..spots.len())
            .map(|index| {
                let spot @ Spot { at, y } = spots[index];
                let point = |offset: isize| {
                    spots[index.saturating_add_signed(offset).min(spots.len() - 1)].at
                };
                along_m += point(-1).distance(at);
                let (earlier, now) = (
                    point(BEND_SPAN_KNOTS - BEND_BACK_KNOTS) - point(-BEND_BACK_KNOTS),
                    point(BEND_SPAN_KNOTS) - at,
                );
                let turn = earlier.bearing().turn_to(now.bearing()).abs().to_radians();
                let side = (point(1) - point(-1)).unit().to_right() * HEMMED_M;
                let is_passable = |point| ground.is_passable(ground.spot_after(spot, point));
                Knot {
                    at,
                    y,
                    along_m,
                    room_m: ground.clearance_m(spot, AMPLE_ROOM_M),
                    is_hemmed: ground.is_drawn
                        || !(is_passable(at + side) && is_passable(at - side)),
                    bend: if earlier.length().min(now.length()) > 0.0 {
                        turn
                    } else {
                        0.0
                    },
                }
            })
            .collect();
        let corners_m = corner_indexes
            .into_iter()
            .map(|index| knots[index].along_m)
            .collect();
        Self { knots, corners_m }
    }

    pub fn length_m(&self) -> f64 {
        self.knots[self.knots.len() - 1].along_m
    }

    pub fn end(&self) -> Point {
        self.knots[self.knots.len() - 1].at
    }

    pub fn corners_m(&self) -> &[f64] {
        &self.corners_m
    }

    /// The point `along_m` along the line, held at its ends.
    pub fn at(&self, along_m: f64) -> Point {
        let index = self.segment(along_m);
        let (a, b) = (self.knots[index], self.knots[index + 1]);
        let share = (along_m - a.along_m) / (b.along_m - a.along_m).max(1e-9);
        a.at.lerp(b.at, share.clamp(0.0, 1.0))
    }

    /// The same, with the height of the floor there.
    pub fn spot(&self, along_m: f64) -> Spot {
        Spot::new(self.at(along_m), self.knots[self.segment(along_m)].y)
    }

    /// The line's direction at `along_m`, as a unit step.
    pub fn way(&self, along_m: f64) -> Point {
        let along_m = along_m.min(self.length_m());
        (self.at(along_m + SPACING_M) - self.at(along_m - SPACING_M)).unit()
    }

    /// The knots that span `range`; there are at least two.
    pub fn knots(&self, range: RangeInclusive<f64>) -> &[Knot] {
        let first = self.segment(*range.start());
        &self.knots[first..=self.segment(*range.end()).max(first) + 1]
    }

    /// The least room in `range`.
    pub fn room_m(&self, range: RangeInclusive<f64>) -> f64 {
        self.knots(range)
            .iter()
            .map(|knot| knot.room_m)
            .fold(AMPLE_ROOM_M, f64::min)
    }

    /// The nearest place to `point` in `range` that `accept` allows.
    pub fn foot(
        &self,
        point: Point,
        range: RangeInclusive<f64>,
        accept: impl Fn(Spot) -> bool,
    ) -> Option<Foot> {
        let mut feet: Vec<(Foot, Spot)> = self
            .knots(range)
            .windows(2)
            .map(|pair| {
                let at = point.nearest_on(pair[0].at, pair[1].at);
                let along_m = pair[0].along_m + pair[0].at.distance(at);
                (
                    Foot {
                        along_m,
                        off_m: at.distance(point),
                    },
                    Spot::new(at, pair[0].y),
                )
            })
            .collect();
        for _ in 0..feet.len().min(MAX_FEET) {
            let nearest =
                (0..feet.len()).min_by(|&a, &b| feet[a].0.off_m.total_cmp(&feet[b].0.off_m))?;
            let (foot, at) = feet.swap_remove(nearest);
            if accept(at) {
                return Some(foot);
            }
        }
        None
    }

    fn segment(&self, along_m: f64) -> usize {
        let next = self.knots.partition_point(|knot| knot.along_m <= along_m);
        next.clamp(1, self.knots.len() - 1) - 1
    }
}

/// Evenly spaced points through `corners`, and the index among them of each corner.
fn subdivide(corners: &[Spot], ground: &Ground) -> (Vec<Spot>, Vec<usize>) {
    let length_m: f64 = corners
        .windows(2)
        .map(|ends| ends[0].at.distance(ends[1].at))
        .sum();
    let spacing_m = SPACING_M.max(length_m / MAX_KNOTS);
    let (mut spots, mut indexes) = (vec![corners[0]], vec![0]);
    for ends in corners.windows(2) {
        let (from, to) = (ends[0].at, ends[1].at);
        let count = (from.distance(to) / spacing_m).round().max(1.0);
        for index in (1..=count as u32).filter(|_| from != to) {
            let point = from.lerp(to, f64::from(index) / count);
            spots.push(ground.spot_after(spots[spots.len() - 1], point));
        }
        let last = spots.len() - 1;
        spots[last].y = ends[1].y.or(spots[last].y);
        indexes.push(last);
    }
    if spots.len() == 1 {
        spots.push(corners[0]);
    }
    (spots, indexes)
}

fn relax(spots: &mut [Spot], ground: &Ground) {
    let route = spots.to_vec();
    let walls_round = |&spot: &Spot| {
        let is_near = move |hazard: &Point| hazard.distance(spot.at) < AMPLE_ROOM_M;
        let edges = ground.edges_near(spot, WANTED_ROOM_M + WALL_SPARE_M);
        Vec::from_iter(edges.chain(ground.hazards(spot).filter(is_near)))
    };
    let walls = Vec::from_iter(route.iter().map(walls_round));
    for round in 0..RELAX_ROUNDS {
        let tension = if round < RELAX_ROUNDS - EASED_ROUNDS {
            TENSION_SHARE
        } else {
            EASED_SHARE
        };
        for index in 1..spots.len() - 1 {
            let [before, at, after] = [index - 1, index, index + 1].map(|it| spots[it].at);
            let pulled = at.lerp(before.lerp(after, 0.5), tension);
            let right = (after - before).unit().to_right();
            let moved = pulled + right * push_m(pulled, right, &walls[index], ground);
            let shift = moved - route[index].at;
            if shift.dot(shift) < 1e-8 || !ground.is_plain_walk(route[index], moved) {
                continue;
            }
            let moved = ground.spot_after(route[index], moved);
            let most_m = if ground.is_passable(moved) && !ground.is_drawn {
                MAX_SHIFT_M
            } else {
                MAX_STRAY_M
            };
            let is_allowed = shift.length() <= most_m.max(at.distance(route[index].at));
            if is_allowed && !ground.is_wall_at(moved) {
                spots[index] = moved;
            }
        }
    }
}

/// How far to the right the nearest wall on each side pushes `point`, on balance.
fn push_m(point: Point, right: Point, walls: &[Point], ground: &Ground) -> f64 {
    let mut pushes = [0.0_f64; 2];
    for &centre in walls {
        let away = point - ground.nearest_in_cell(centre, point);
        let room_m = away.length();
        if room_m < WANTED_ROOM_M && room_m > 0.0 {
            let sideways = away.dot(right) / room_m;
            let push = sideways.abs() * (1.0 - room_m / WANTED_ROOM_M).powi(2);
            let side = &mut pushes[usize::from(sideways < 0.0)];
            *side = side.max(push);
        }
    }
    PUSH_M * (pushes[0] - pushes[1])
}
