//! Which floor of a terrain the character is on: by continuity, put right by heights that come late.

use std::collections::VecDeque;

use super::context::Context;
use super::ground::Foothold;
use crate::geo::{Point, Point3, Spot, is_coordinate};

/// A position may be the body's radius, this much and twice the doubt off its floor's edge.
const OVERHANG_M: f64 = 0.25;
/// A position this far from any floor that was walked to has been got to in some other way.
const LOST_M: f64 = 3.0;
/// Bounds the work for a position that has jumped.
const MAX_STEPS: u32 = 64;
/// The slowest feed's sample is of a moment no longer ago than this.
const TRAIL_S: f64 = 8.0;
const TRAIL_STEP_M: f64 = 0.25;
/// A height is news for this long. An older one may be of a feed that has stopped.
const NEWS_S: f64 = 3.0;
/// A sample is of a place on the trail within this distance and twice the doubt.
const SAME_PLACE_M: f64 = 1.5;
/// Of those places, it is not of one that is this much and twice the doubt further than the nearest.
const NEARER_M: f64 = 0.5;
/// Feet on a floor may be this far from its height, and a jump's worth more above it.
const FEET_M: f64 = 0.7;

#[derive(Clone, Copy, Debug)]
struct Visit {
    t: f64,
    at: Point,
    y: f64,
}

/// A height that the game has told, and the place that it is of if that was told too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ToldHeight {
    pub y: f64,
    at: Option<Point>,
}

impl ToldHeight {
    pub fn of(cx: &Context) -> Option<Self> {
        let sample = cx.pose.ws_xyz.filter(|it| it.is_valid());
        let y = sample.map(|it| it.y).or(cx.pose.y);
        let y = cx.feet_m().or(y).filter(|&y| is_coordinate(y))?;
        let at = sample.filter(|_| cx.feet_m().is_none()).map(Point3::ground);
        Some(Self { y, at })
    }

    /// `None` if it does not say where it is of.
    pub fn is_of(&self, point: Point, cx: &Context) -> Option<bool> {
        Some(self.at?.distance(point) <= SAME_PLACE_M + 2.0 * cx.estimator.doubt_m())
    }

    /// Whether it could be that of a character on a floor between these heights.
    pub fn fits(&self, [low, high]: [f64; 2], cx: &Context) -> bool {
        (low - FEET_M..=high + FEET_M + cx.config.body.jump_m).contains(&self.y)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct FloorTrack {
    /// The height to look for a floor at, until there is one.
    start_y: Option<f64>,
    trail: VecDeque<Visit>,
    /// With the time at which it was first seen.
    told: Option<(ToldHeight, f64)>,
    hint_y: Option<f64>,
}

impl FloorTrack {
    pub fn new(start_y: Option<f64>) -> Self {
        Self {
            start_y,
            ..Self::default()
        }
    }

    /// Takes in a trusted position, on foot.
    pub fn watch(&mut self, at: Point, cx: &mut Context) {
        if cx.map.grid.floors().is_none() {
            return;
        }
        if let Some(feet_m) = cx.feet_m() {
            cx.ground.here = cx.ground.seat(Spot::new(at, Some(feet_m)));
            return;
        }
        let (told, t) = (ToldHeight::of(cx), cx.clock.t);
        self.told = told.map(|told| self.told.filter(|it| it.0 == told).unwrap_or((told, t)));
        let old_hint_y = std::mem::replace(&mut self.hint_y, cx.pose.floor_y);
        let new_hint_y = self.hint_y.filter(|_| self.hint_y != old_hint_y);
        let own_y = told
            .filter(|it| it.is_of(at, cx) != Some(false))
            .map(|it| it.y);
        cx.ground.here = match cx.ground.here {
            Some(here) => Some(hinted(
                walk_on(here, at, cx),
                new_hint_y.filter(|_| told.is_none()),
                cx,
            )),
            None => {
                let y = own_y
                    .or(self.start_y)
                    .or(self.hint_y)
                    .or(told.map(|it| it.y));
                cx.ground.seat(Spot::new(at, y))
            }
        };
        let Some(y) = cx.ground.floor_y() else {
            return;
        };
        match self.trail.back_mut() {
            Some(last) if last.at.distance(at) < TRAIL_STEP_M && last.y == y => last.t = t,
            _ => self.trail.push_back(Visit { t, at, y }),
        }
        while self.trail.pop_front_if(|it| it.t < t - TRAIL_S).is_some() {}
        self.heed(cx);
    }

    /// If the told height fits no place that it could be of, walks the trail again from its floor.
    fn heed(&mut self, cx: &mut Context) -> Option<()> {
        let (told, since_t) = self.told?;
        let at = told.at.unwrap_or(self.trail.back()?.at);
        let off_m = |index: &usize| self.trail[*index].at.distance(at);
        let first = (0..self.trail.len())
            .rev()
            .min_by(|a, b| off_m(a).total_cmp(&off_m(b)))?;
        let near_m = off_m(&first) + NEARER_M + 2.0 * cx.estimator.doubt_m();
        let is_possible = |visit: &&Visit| match told.is_of(visit.at, cx) {
            Some(is_of) => {
                is_of && visit.at.distance(at) <= near_m && cx.clock.t - since_t < NEWS_S
            }
            None => visit.t > since_t - NEWS_S,
        };
        let heights = self.trail.iter().filter(is_possible).map(|it| [it.y; 2]);
        let span = heights.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        if told.fits(span, cx) {
            return None;
        }
        let seat = cx.ground.seat(Spot::new(at, Some(told.y)));
        let mut here = seat.filter(|it| it.y().is_some_and(|y| (y - told.y).abs() <= FEET_M))?;
        self.trail.drain(..first);
        for visit in &mut self.trail {
            here = walk_on(here, visit.at, cx);
            visit.y = here.y()?;
        }
        cx.ground.here = Some(here);
        Some(())
    }
}

/// The floor that a character on `here` has come to, now that it is seen `at` a point.
fn walk_on(mut here: Foothold, at: Point, cx: &Context) -> Foothold {
    let (ground, body) = (&cx.ground, &cx.config.body);
    let gap_m = |foothold: &Foothold| ground.gap_m(foothold.cell, at);
    for _ in 0..MAX_STEPS {
        let sides = [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter();
        let nearer = sides
            .map(|(rows, cols)| ground.step(here, here.cell.offset(rows, cols)))
            .filter(|next| next.is_on_floor() && gap_m(next) < gap_m(&here));
        match nearer.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b))) {
            Some(next) => here = next,
            None => break,
        }
    }
    let overhang_m = body.radius_m + OVERHANG_M + 2.0 * cx.estimator.doubt_m();
    let Some(y) = here.y().filter(|_| gap_m(&here) > overhang_m) else {
        return here;
    };
    let (grid, is_lost) = (ground.grid(), gap_m(&here) > LOST_M);
    let under = grid.floor_under(grid.cell_at(at), y + body.climb_m());
    let under = under.filter(|it| it.holds(body) && it.has_room(y as f32, body));
    let y = under.map(|it| it.height_m()).or(is_lost.then_some(y));
    y.and_then(|y| ground.seat(Spot::new(at, Some(y))))
        .unwrap_or(here)
}

/// A storey's picture has begun to match: of the floors in this column, it is on the nearest to that.
fn hinted(here: Foothold, hint_y: Option<f64>, cx: &Context) -> Foothold {
    let (ground, at) = (&cx.ground, cx.map.grid.centre(here.cell));
    let y = hint_y.and_then(|y| ground.grid().ground_height(at, Some(y)));
    y.and_then(|y| ground.seat(Spot::new(at, Some(y))))
        .unwrap_or(here)
}
