//! Caution near blocked cells, any of which may be a drop until it has been touched.

use super::context::Context;
use super::driver::Driver;
use super::estimate::{Estimator, Gait, Headway};
use super::ground::{Ground, Passage};
use super::progress::is_by_known_obstacle;
use crate::geo::{Bearing, Point};

/// A move is to end this far short of a brink...
const MARGIN_M: f64 = 0.4;
/// ...and this many times the doubt.
const MARGIN_DOUBTS: f64 = 1.5;
/// Within this distance of a place where the character has fallen, every step is watched.
const WARY_M: f64 = 6.0;
/// Travel further than this from the way asked for is a slide along something.
const DEFLECTED_COSINE: f64 = 0.9;
/// A slide is longer than this many times the noise.
const SLIDE_NOISES: f64 = 2.5;
/// Losing this share of the way asked for is pushing against something...
const HELD_SHARE: f64 = 0.5;
/// ...which lies within this of the body's edge.
const TOUCH_M: f64 = 0.2;
/// A heading has swung and steadied after this long on the move.
const HEADING_SHOWN_S: f64 = 0.5;
/// A camera that is unsure may be off by this many times its doubt.
const BLIND_DOUBTS: f64 = 1.5;
/// An edge that lies further than this off the way to go is not one that the route means to pass.
const ASTRAY_DEG: f64 = 25.0;
/// A turn that is made with an unknown gain may overshoot, so each is a smaller share of what is
/// asked than the last...
const NEXT_TURN_SHARE: f64 = 0.7;
/// ...down to this.
const LEAST_TURN_SHARE: f64 = 0.3;
/// A turn may come out this many times the gain's doubt too large...
const OVERSHOOT_DOUBTS: f64 = 2.5;
/// ...and by an edge, one that could then pass its mark by this much is made in parts.
const MOST_OVERSHOOT_DEG: f64 = 60.0;

/// The first steps by an edge, which show where the camera points and must not go over.
#[derive(Clone, Debug, Default)]
pub(super) struct SettingOut {
    turns: i32,
}

impl SettingOut {
    /// Whether the character must not move toward `bearing` on this tick. It may turn instead.
    pub fn holds_back(&mut self, bearing: Bearing, cx: &Context, driver: &mut Driver) -> bool {
        let estimator = &cx.estimator;
        if estimator.is_camera_sure() {
            self.turns = 0;
        }
        if let Some(camera) = estimator.camera().filter(|_| estimator.is_camera_sure()) {
            let turn_deg = camera.turn_to(bearing);
            let overshoot = OVERSHOOT_DOUBTS * estimator.gain_doubt();
            if overshoot * turn_deg.abs() > MOST_OVERSHOOT_DEG && is_within_first_step(cx) {
                driver.turn_by(turn_deg / (1.0 + overshoot), estimator);
                return true;
            }
        }
        if estimator.has_stepped_enough(cx.clock.t) && is_within_blind_walk(cx) {
            return true;
        }
        let tap = estimator.has_shown_tap(cx.clock.t);
        let Some(has_shown) = tap.filter(|_| is_within_first_step(cx)) else {
            return false;
        };
        // Right by an edge, the step is made only once a tap has shown that it does not go over.
        let Some(heading) = estimator.heading().filter(|_| has_shown) else {
            return true;
        };
        let must_turn = is_astray(heading, bearing, cx);
        if must_turn {
            let share = libm::pow(NEXT_TURN_SHARE, self.turns.into()).max(LEAST_TURN_SHARE);
            driver.turn_by(share * heading.turn_to(bearing), estimator);
            self.turns += 1;
        }
        must_turn
    }
}

/// Whether a walk along `facing` would go over an edge that the way along `bearing` does not pass.
pub(super) fn is_astray(facing: Bearing, bearing: Bearing, cx: &Context) -> bool {
    facing.turn_to(bearing).abs() > ASTRAY_DEG && is_ahead(facing.step(), cx)
}

/// How far the character goes on at `gait` if the keys come up on the next tick, with a margin.
pub(super) fn stopping_m(gait: Gait, tick_s: f64, estimator: &Estimator) -> f64 {
    estimator.speed(gait) * (tick_s + estimator.stopping_s())
        + MARGIN_M
        + MARGIN_DOUBTS * estimator.doubt_m()
}

/// Whether a walk along `way` could not stop short of a terrain's edge, or of where it has fallen.
pub(super) fn is_ahead(way: Point, cx: &Context) -> bool {
    let (ground, from) = (&cx.ground, cx.outlook().position);
    let length_m = stopping_m(
        Gait::Walk,
        cx.clock.tick_s + cx.estimator.blind_s(),
        &cx.estimator,
    );
    (ground.here.is_some() || ground.hazard_m(from) < WARY_M)
        && ground.run_to_brink_m(from, way, length_m) < length_m
}

/// Whether a walk that goes any way at all could be over a terrain's edge before a pose shows it.
fn is_within_blind_walk(cx: &Context) -> bool {
    let unseen_s = cx.estimator.blind_s() + HEADING_SHOWN_S;
    is_within(stopping_m(Gait::Walk, unseen_s, &cx.estimator), cx)
}

/// The same for the one short step that shows where the camera points.
fn is_within_first_step(cx: &Context) -> bool {
    is_within(stopping_m(Gait::Walk, 0.0, &cx.estimator), cx)
}

/// Whether a run could be over a sheer edge before the heading has shown where the camera points.
pub(super) fn is_within_blind_run(cx: &Context) -> bool {
    let (estimator, ground, from) = (&cx.estimator, &cx.ground, cx.outlook().position);
    if ground.here.is_none() || estimator.is_camera_sure() {
        return false;
    }
    let length_m = stopping_m(
        Gait::Run,
        estimator.blind_s() + HEADING_SHOWN_S / 2.0,
        estimator,
    );
    let may_go_to = |at: Point| {
        let most_deg = BLIND_DOUBTS * estimator.camera_doubt_deg();
        (estimator.camera()).is_none_or(|it| it.turn_to(from.bearing_to(at)).abs() <= most_deg)
    };
    ground.footholds_round(from, length_m).iter().any(|it| {
        let at = ground.grid().centre(it.cell);
        it.passage == Passage::Brink
            && !ground.grid().column(it.cell).is_empty()
            && at.distance(from) <= length_m
            && may_go_to(at)
    })
}

fn is_within(length_m: f64, cx: &Context) -> bool {
    let round = cx.ground.footholds_round(cx.outlook().position, length_m);
    round.iter().any(|it| it.passage == Passage::Brink)
}

/// Slows this tick's move to a gait that can stop short of a brink. A route that is followed
/// freely keeps off them by itself, so this is for when something has turned the character aside.
///
/// Returns whether it has stopped the move, as something unmapped is leading it to the edge.
pub(super) fn slow_down(cx: &Context, is_unsticking: bool, driver: &mut Driver) -> bool {
    let (estimator, ground) = (&cx.estimator, &cx.ground);
    let (Some(stride), Some(way), Some(seen)) =
        (driver.stride(), driver.way(estimator), estimator.position())
    else {
        return false;
    };
    let is_sliding = |it: &Headway| {
        it.made.length() > SLIDE_NOISES * estimator.noise_m()
            && it.made.unit().dot(it.asked.unit()) < DEFLECTED_COSINE
            && it.asked.dot(way) > 0.0
    };
    let slide = estimator.headway().filter(is_sliding);
    if !(is_unsticking
        || slide.is_some()
        || ground.hazard_m(seen) < WARY_M
        || is_by_known_obstacle(cx))
    {
        return false;
    }
    let ahead = cx.outlook().position;
    let is_clear = |from, way, length_m| ground.run_to_brink_m(from, way, length_m) >= length_m;
    let stopping_m = |gait| stopping_m(gait, cx.clock.tick_s, estimator);
    let is_safe = |&gait: &Gait| {
        is_clear(ahead, way, stopping_m(gait))
            && slide.is_none_or(|slide| {
                let share = (slide.made.length() / slide.asked.length()).min(1.0);
                is_clear(
                    seen,
                    slide.made.unit(),
                    share * stopping_m(gait) + seen.distance(ahead),
                )
            })
    };
    let mut gaits = [Gait::Sprint, Gait::Run]
        .into_iter()
        .filter(|&gait| gait <= stride.gait);
    driver.slow_to(gaits.find(is_safe).unwrap_or(Gait::Walk));
    // Once it is seen past the edge of its floor, there is nothing left to stop short of.
    let is_over =
        (ground.here).is_some_and(|it| ground.gap_m(it.cell, seen) > ground.body.radius_m);
    let is_led_off = slide.filter(|_| !is_over).is_some_and(|slide| {
        let against =
            seen + (slide.asked - slide.made).unit() * (ground.body.radius_m + 2.0 * TOUCH_M);
        ground
            .grid()
            .is_passable(ground.grid().cell_at(against), true)
            && !is_clear(seen, slide.made.unit(), stopping_m(Gait::Walk))
    });
    if is_led_off {
        driver.halt();
    }
    is_led_off
}

/// Notes a blocked cell that has held the character up as a wall.
pub(super) fn feel(at: Point, estimator: &Estimator, ground: &mut Ground) {
    let Some(headway) = estimator.headway().filter(|_| estimator.is_camera_sure()) else {
        return;
    };
    let lost = headway.asked - headway.made;
    if lost.length() > HELD_SHARE * headway.asked.length() {
        ground.touch_wall(at + lost.unit() * (ground.body.radius_m + TOUCH_M));
    }
}
