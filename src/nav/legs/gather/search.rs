//! Where to step next, so as to come within reach of all the ground round a mark.

use crate::geo::{Bearing, Point};
use crate::nav::context::Context;
use crate::nav::estimate::Gait;
use crate::nav::ground::Passage;

/// The item is looked for this far from its mark, by steps to places no further off than that.
const LOOK_M: f64 = 4.1;
const STRAY_M: f64 = 2.6;
/// Both are taken at points this far apart.
const SPACING_M: f64 = 0.4;
/// Passing this near keeps an item in reach for long enough that its prompt shows...
const REACH_M: f64 = 2.0;
/// ...and this near makes its row the top one.
const CLOSE_M: f64 = 0.8;
/// Getting nearer is no use while it is still this much further off than that.
const HOPELESS_M: f64 = 1.2;
/// A step is worth making if it brings the points nearer by this much in all.
const LEAST_GAIN_M: f64 = 1.5;
/// A shorter step cannot be steered, and any costs the time of this much walking.
const LEAST_STEP_M: f64 = 0.7;
const TURN_M: f64 = 1.0;
/// The way must be clear of brinks for this long past its end, as a stop is never exact...
const OVERRUN_S: f64 = 0.15;
/// ...and on both sides from this far along it, so that a step may lead away from one.
const OWN_M: f64 = 0.5;
/// What has stopped the character is given this much room.
const BARRED_M: f64 = 0.6;
/// Where routes may not cross unknown ground, a step may lead this far onto it, as a slide does.
const OFF_TRAIL_M: f64 = 0.8;

#[derive(Clone, Debug)]
pub(super) struct Search {
    pub mark: Point,
    /// Where the search began, which is the way back out of a dead end.
    hub: Point,
    /// Each point, and how near the character has come to it.
    points: Vec<(Point, f64)>,
    reach_m: f64,
    barred: Vec<Point>,
}

impl Search {
    pub fn new(mark: Point, hub: Point) -> Self {
        Self {
            mark,
            hub,
            points: disc(mark, LOOK_M).map(|at| (at, f64::INFINITY)).collect(),
            reach_m: REACH_M,
            barred: Vec::new(),
        }
    }

    pub fn pass(&mut self, at: Point) {
        for (point, least_m) in &mut self.points {
            *least_m = least_m.min(point.distance(at));
        }
    }

    /// The item's row was seen from `at`, and has been lost or cannot be taken from here.
    pub fn close_in(&mut self, at: Point) {
        self.reach_m = CLOSE_M;
        let near = disc(at, STRAY_M).filter(|it| it.distance(self.mark) <= LOOK_M);
        self.points = near.map(|at| (at, f64::INFINITY)).collect();
    }

    pub fn is_closing_in(&self) -> bool {
        self.reach_m == CLOSE_M
    }

    pub fn bar(&mut self, at: Point) {
        self.barred.push(at);
    }

    /// The safe place that is nearest to the mark, unless that is no better than `from`.
    pub fn nearest_to_mark(&self, from: Point, cx: &Context) -> Option<Point> {
        let gain_m = |to: Point| from.distance(self.mark) - to.distance(self.mark);
        self.best(from, cx, |to| Some(gain_m(to)).filter(|&it| it > SPACING_M))
    }

    /// `None` once there is nowhere left that is worth a step.
    pub fn next(&self, from: Point, cx: &Context) -> Option<Point> {
        let onward = |from: Point| {
            self.best(from, cx, |to| {
                let gain_m = Some(self.gain_m(to)).filter(|&it| it >= LEAST_GAIN_M)?;
                Some(gain_m / (from.distance(to) + TURN_M))
            })
        };
        onward(from).or_else(|| {
            let leads_on = self.is_safe(from, self.hub, cx) && onward(self.hub).is_some();
            leads_on.then_some(self.hub)
        })
    }

    fn best(
        &self,
        from: Point,
        cx: &Context,
        worth: impl Fn(Point) -> Option<f64>,
    ) -> Option<Point> {
        // A mark that cannot be got near is looked for from where the route ended.
        let is_near = self.hub.distance(self.mark) <= STRAY_M;
        let places = disc(if is_near { self.mark } else { self.hub }, STRAY_M);
        let mut places = Vec::from_iter(places.filter_map(|to| Some((worth(to)?, to))));
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        (places.into_iter().map(|(_, to)| to)).find(|&to| self.is_safe(from, to, cx))
    }

    fn gain_m(&self, to: Point) -> f64 {
        let gain_m = |&(point, least_m): &(Point, f64)| {
            let (was_m, then_m) = (least_m.min(self.reach_m + HOPELESS_M), point.distance(to));
            (was_m - then_m.max(self.reach_m)).max(0.0)
        };
        self.points.iter().map(gain_m).sum()
    }

    /// Whether the straight way is level, on or beside known ground, and well clear of any brink.
    fn is_safe(&self, from: Point, to: Point, cx: &Context) -> bool {
        let (ground, estimator) = (&cx.ground, &cx.estimator);
        let (way, length_m) = ((to - from).unit(), from.distance(to));
        let side_m = ground.body.radius_m + estimator.doubt_m();
        let gait = if cx.can_walk() { Gait::Walk } else { Gait::Run };
        let overrun_m = side_m + estimator.speed(gait) * (cx.clock.tick_s + OVERRUN_S);
        let clear_m = length_m + overrun_m - OWN_M;
        let is_clear = |off_m: f64| {
            let first = from + way * OWN_M + way.to_right() * off_m;
            let mut beside = ground.footholds_along(first, first + way * clear_m);
            ground.run_to_brink_m(first, way, clear_m) >= clear_m
                && beside.all(|it| it.passage != Passage::Hopped)
        };
        let is_barred = |at: &Point| {
            at.nearest_on(from, to).distance(*at) < BARRED_M && (*at - from).dot(way) > 0.0
        };
        let is_allowed = |at: Point| {
            let mut round =
                (0..4).map(|it| Bearing::new(90.0 * f64::from(it)).step() * OFF_TRAIL_M);
            cx.config.planner.end_reach_m > 0.0
                || ground.is_passable(at)
                || round.any(|off| ground.is_passable(at + off))
        };
        let points = (length_m / SPACING_M).ceil() as u32;
        length_m >= LEAST_STEP_M
            && !self.barred.iter().any(is_barred)
            && ground.in_sight(from, to)
            && (1..=points)
                .all(|index| is_allowed(from.lerp(to, f64::from(index) / f64::from(points))))
            && ground.is_plain_walk(from, to)
            && [0.0, -side_m, side_m].into_iter().all(is_clear)
    }
}

fn disc(middle: Point, radius_m: f64) -> impl Iterator<Item = Point> {
    let most = (radius_m / SPACING_M) as i32;
    let square = (-most..=most).flat_map(move |x| (-most..=most).map(move |z| [x, z]));
    let offsets = square.map(|it| Point::from(it.map(f64::from)) * SPACING_M);
    (offsets.filter(move |it| it.length() <= radius_m)).map(move |it| middle + it)
}
