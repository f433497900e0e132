//! Getting down from a rack, which carries the character the way that it faces.

use crate::geo::{Bearing, Point, Point3};
use crate::nav::context::Context;
use crate::nav::driver::Driver;
use crate::nav::outputs::Ask;
use crate::nav::{Key, Reason};

/// The key is pressed again if nothing has happened after this long.
const RETRY_S: f64 = 2.0;
/// How far from where it is taken to be a character on a rack may stand.
const DOUBT_M: f64 = 0.5;
/// The body faces its way well enough within this angle, so there must be room to either side.
const FACED_DEG: f64 = 15.0;
/// A heading that will not settle is no reason to stay up.
const FACE_PATIENCE_S: f64 = 3.0;
/// The carry ends the rest that a lost locator needs, so one more feed sample is waited for.
const ANCHOR_PATIENCE_S: f64 = 1.5;
/// The carry is not known well, so there should be room for this many times as much.
const CARRY_FACTOR: f64 = 1.5;
/// Ways to face are tried this far apart.
const WAY_STEP_DEG: u8 = 20;

#[derive(Clone, Debug)]
pub(in crate::nav) struct Dismounter {
    pub rack: Point3,
    facing: Bearing,
    since_s: f64,
    pressed_s: Option<f64>,
    down_s: Option<f64>,
}

impl Dismounter {
    pub fn new(rack: Point3, facing: Bearing, now_s: f64) -> Self {
        Self {
            rack,
            facing,
            since_s: now_s,
            pressed_s: None,
            down_s: None,
        }
    }

    /// Asks to land once the game takes keys again.
    pub fn advance(&mut self, cx: &Context, driver: &mut Driver) -> Option<Ask> {
        let (grid, now_s) = (cx.ground.grid(), cx.clock.now_s);
        if cx.hud.world {
            let down_s = now_s - *self.down_s.get_or_insert(now_s);
            return (down_s >= cx.config.ride.keys_ignored_s).then_some(Ask::Land);
        }
        let at = self.rack.ground();
        if !grid.is_passable(grid.cell_at(at), cx.config.planner.allow_unknown) {
            return Some(Ask::Finish(Reason::ZipFailed));
        }
        let is_due = match self.pressed_s {
            Some(pressed_s) => now_s - pressed_s >= RETRY_S,
            None => self.get_ready(cx, driver),
        };
        if !(is_due && cx.hud.on_rack) {
            return None;
        }
        driver.tap.insert(Key::Dismount);
        self.pressed_s = Some(now_s);
        // A locator that agrees with the feed knows better than a mark, which is only a corner.
        let checked = cx.pose.trusted_position().filter(|_| cx.pose.sync_checked);
        Some(Ask::Place(checked.unwrap_or(at), DOUBT_M))
    }

    fn get_ready(&self, cx: &Context, driver: &mut Driver) -> bool {
        let (estimator, waited_s) = (&cx.estimator, cx.clock.now_s - self.since_s);
        let is_facing = |way: Option<Bearing>| {
            way.is_some_and(|way| way.turn_to(self.facing).abs() <= FACED_DEG)
        };
        if estimator.is_camera_sure() {
            driver.face(self.facing, estimator);
        }
        let is_faced = is_facing(estimator.camera()) && is_facing(estimator.heading());
        let may_anchor = cx.pose.rest && !cx.pose.position_trusted;
        (is_faced || waited_s >= FACE_PATIENCE_S) && (!may_anchor || waited_s >= ANCHOR_PATIENCE_S)
    }
}

/// The way to face on `rack`: along `walk`, or as near to that as leaves room for the carry.
pub(in crate::nav) fn way_down(rack: Point3, walk: &[Point], cx: &Context) -> Bearing {
    let (at, carry_m) = (rack.ground(), cx.config.ride.carry_m);
    let ahead = walk.iter().find(|point| point.distance(at) > carry_m);
    let wanted = at.bearing_to(*ahead.or(walk.last()).unwrap_or(&cx.goal.at));
    let reach_m = CARRY_FACTOR * carry_m;
    let foot = cx.map.grid.rack_foot(rack);
    let lack = |way: &Bearing| {
        let is_walled = |side_deg: &f64| {
            let end = at + way.turned(*side_deg).step() * reach_m;
            !cx.ground.in_sight(foot, end)
        };
        let walled = [-FACED_DEG, 0.0, FACED_DEG]
            .iter()
            .filter(|it| is_walled(it));
        let known_m = cx.ground.passable_run_m(foot, way.step(), carry_m);
        walled.count() as f64 * reach_m + carry_m - known_m
    };
    (0..=180)
        .step_by(WAY_STEP_DEG.into())
        .flat_map(|turn_deg| [turn_deg, -turn_deg])
        .map(|turn_deg| wanted.turned(turn_deg.into()))
        .min_by(|a, b| lack(a).total_cmp(&lack(b)))
        .unwrap_or(wanted)
}
