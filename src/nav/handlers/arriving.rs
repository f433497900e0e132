//! Deciding that the character is there, and being right about it.

use super::calibrating::AFTER_FIX_M;
use crate::geo::{Point, Spot};
use crate::nav::calibration::Calibrator;
use crate::nav::context::Context;
use crate::nav::course::{Course, MAX_MARGIN_SHARE, NEAR_END_M, arrival_margin_m};
use crate::nav::estimate::HeldSample;
use crate::nav::floor_track::ToldHeight;
use crate::nav::ground::Passage;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::progress::Progress;
use crate::nav::{Reason, ReplanCause, SyncReason};

/// With more of the line left than this, a goal that is near may be behind a wall.
const LAST_STRETCH_M: f64 = 3.0;
/// A stop counts within this share of the slack, which leaves the rest for error...
const STOP_SHARE: f64 = 0.6;
/// ...but no stop can be placed more finely than this.
const FINEST_STOP_M: f64 = 0.1;
/// Each stop that misses widens the mark by this much, so that the tries end.
const PATIENCE_M: f64 = 0.1;
/// Sliding is slow by design, so only this share of its time counts toward being stuck.
const COASTING_SHARE: f64 = 0.25;
/// A height that is of this place comes within this long, from the slowest feed...
const SAMPLE_WAIT_S: f64 = 7.5;
/// ...and one that does not say where it is of is no older than this.
const HEIGHT_WAIT_S: f64 = 3.0;
/// The character could be on any floor that comes within this distance and twice the doubt.
const NEAR_FLOOR_M: f64 = 0.8;
/// An edge this near to the goal may have been gone over in stopping.
const OVERRUN_M: f64 = 4.0;
/// The character has stood still for about this long when it is first seen at rest.
const STOPPED_S: f64 = 0.3;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Arriving {
    has_calibrated: bool,
    /// Since when the character has stood at the end, to be told its height.
    resting_since_t: Option<f64>,
}

impl Arriving {
    pub fn is_at_end(&self, cx: &Context, course: &Course) -> bool {
        let is_there = |at| is_surely_at_goal(at, cx, course) || has_stopped_at_end(at, cx, course);
        cx.estimator
            .undisputed_position()
            .is_some_and(|at| is_there(at) && is_ashore(at, cx))
            || course.is_backtrack && self.has_calibrated
    }

    pub fn advance(
        &mut self,
        cx: &Context,
        course: &mut Course,
        calibrator: &mut Calibrator,
        out: &mut Outputs,
    ) -> Option<Ask> {
        let seen = cx.estimator.position().filter(|_| !calibrator.is_busy())?;
        if course.is_backtrack {
            let is_over = std::mem::replace(&mut self.has_calibrated, true)
                || !calibrator.begin(SyncReason::BacktrackDone, cx, out);
            return is_over.then_some(Ask::PlanAgain(ReplanCause::OffRoute));
        }
        if !cx.estimator.is_seen_at_rest() {
            course.is_coasting = true;
            return self.wait_for_rest(cx, out);
        }
        if is_surely_at_goal(seen, cx, course) {
            return self.arrive(seen, Reason::GoalReached, cx);
        }
        if cx.estimator.doubt_m() > AFTER_FIX_M && !cx.estimator.is_absolute() {
            // Even a wait that times out lets the feed catch up, so the goal is worth one, back-off or not.
            let is_owed =
                cx.estimator.feed().is_some() && !std::mem::replace(&mut self.has_calibrated, true);
            if is_owed {
                calibrator.skip_back_off();
            }
            if (is_owed || calibrator.could_fix(cx, out))
                && calibrator.begin(SyncReason::SyncNeeded, cx, out)
            {
                return None;
            }
        }
        if seen.distance(cx.goal.at) <= cx.config.nav.goal_radius_m {
            return self.arrive(seen, Reason::GoalReached, cx);
        }
        Some(Ask::Finish(match () {
            () if cx.ground.is_obstacle_at(cx.goal.at) => Reason::WalledIn,
            () if course.route.goal_snap_m > 0.0 => Reason::GoalSnapped,
            () => Reason::Stuck,
        }))
    }

    /// Within the stop distance.
    pub fn stop(&mut self, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        match cx.estimator.is_seen_at_rest() {
            true => self.arrive(cx.estimator.position()?, Reason::StopDistance, cx),
            false => self.wait_for_rest(cx, out),
        }
    }

    /// Only a pose shows where the character stays: this stop may be longer than any forecast.
    fn wait_for_rest(&mut self, cx: &Context, out: &mut Outputs) -> Option<Ask> {
        self.resting_since_t = None;
        out.driver.restore_gait();
        (out.progress.is_out_of_time(cx)).then_some(Ask::Finish(Reason::TimeLimit))
    }

    /// The character rests at the goal as the map shows it. Its height may yet say otherwise.
    fn arrive(&mut self, seen: Point, reason: Reason, cx: &Context) -> Option<Ask> {
        let since_t = *self.resting_since_t.get_or_insert(cx.clock.t);
        let has_waited = cx.clock.t - since_t >= height_wait_s(seen, since_t, cx);
        has_waited.then(|| match is_at_goal_height(seen, cx) {
            true => Ask::Finish(reason),
            false => Ask::Finish(Reason::OtherHeight),
        })
    }
}

/// How long a newer height is worth waiting for: not at all if this one leaves nothing in doubt.
fn height_wait_s(seen: Point, rest_t: f64, cx: &Context) -> f64 {
    let Some(told) = ToldHeight::of(cx) else {
        return 0.0;
    };
    let (ground, is_of_here) = (&cx.ground, told.is_of(seen, cx));
    let is_borne_out = |y| {
        is_of_here != Some(false) && told.fits([y; 2], cx) && !may_have_dropped(seen, rest_t, cx)
    };
    let reach_m = NEAR_FLOOR_M + 2.0 * cx.estimator.doubt_m();
    let is_floor_in_doubt = (ground.floor_y())
        .is_some_and(|y| !is_borne_out(y) && ground.has_other_floor_near(seen, reach_m));
    match is_of_here {
        _ if !is_floor_in_doubt && is_at_goal_height(seen, cx) => 0.0,
        // One that is of this place may yet be from the top of a drop.
        Some(true) if !is_floor_in_doubt && has_sample_of_rest(rest_t, cx) => 0.0,
        Some(_) => SAMPLE_WAIT_S,
        None => HEIGHT_WAIT_S,
    }
}

fn has_sample_of_rest(rest_t: f64, cx: &Context) -> bool {
    let (lag_s, lag_doubt_s) = cx.estimator.feed_lag_s();
    let is_of_rest = |feed: HeldSample| feed.arrived_t - lag_s - lag_doubt_s >= rest_t - STOPPED_S;
    cx.estimator.feed().is_some_and(is_of_rest)
}

/// Whether the character, at rest since `rest_t`, may have gone over an edge after its height was
/// taken. It can run past the goal, drop, and come back underneath, all between two samples.
fn may_have_dropped(seen: Point, rest_t: f64, cx: &Context) -> bool {
    cx.feet_m().is_none()
        && cx.estimator.travelled_m() > 0.0
        && !has_sample_of_rest(rest_t, cx)
        && (cx.ground.footholds_round(seen, OVERRUN_M).iter())
            .any(|it| it.passage == Passage::Brink)
}

/// Whether the character is near enough to the goal's height, and on a terrain on its floor.
fn is_at_goal_height(seen: Point, cx: &Context) -> bool {
    let (goal, ground) = (cx.goal, &cx.ground);
    let (told, floor_y) = (ToldHeight::of(cx), ground.here.and_then(|it| it.sure_y()));
    let is_of_here = |it: &ToldHeight| floor_y.is_none() || it.is_of(seen, cx) != Some(false);
    let y = told.filter(is_of_here).map(|it| it.y).or(floor_y);
    let seat = goal.y.and_then(|_| ground.seat(goal));
    let goal_floor = Spot::new(goal.at, seat.and_then(|it| it.sure_y()));
    goal.is_level_with(y, cx.config.nav.goal_height_m)
        && (ground.here).is_none_or(|here| {
            ground.is_level(here, goal_floor) || ground.in_sight(seen, goal_floor)
        })
}

/// Lets a slide run out. One that ends here, and not in arrival, has missed.
pub(in crate::nav) fn coast(
    cx: &Context,
    course: &mut Course,
    progress: &mut Progress,
) -> Option<Ask> {
    if course.is_coasting {
        progress.try_for(cx.clock.elapsed_s * COASTING_SHARE, false);
        if cx.estimator.has_settled() {
            course.is_coasting = false;
            course.misses += 1;
        }
    }
    None
}

pub(in crate::nav) fn is_within_stop_distance(cx: &Context) -> bool {
    let stop_m = cx.config.nav.stop_distance_m;
    // Drift must not turn a near miss into an arrival.
    let margin_m = cx.estimator.feed().map_or(0.0, |_| cx.estimator.doubt_m());
    let is_within = |at: Point| {
        at.distance(cx.goal.at) + margin_m.min(stop_m * MAX_MARGIN_SHARE) <= stop_m
            && is_at_goal_height(at, cx)
            && is_ashore(at, cx)
    };
    stop_m > 0.0 && cx.estimator.undisputed_position().is_some_and(is_within)
}

/// With every key up, a swimmer sinks. One that bobs at a bank is not yet on it.
fn is_ashore(at: Point, cx: &Context) -> bool {
    !cx.ground.is_afloat() && !cx.ground.foothold_at(at).is_pool()
}

/// Whether the character is inside the goal's radius, and should stay there, for all the doubt.
fn is_surely_at_goal(seen: Point, cx: &Context, course: &Course) -> bool {
    let radius_m = cx.config.nav.goal_radius_m;
    if !course.is_final() || course.follower.remaining_m() > radius_m + LAST_STRETCH_M {
        return false;
    }
    let rest = cx.outlook().rest;
    let places = [seen, rest, rest + cx.estimator.overrun()];
    let end = course.follower.line().end();
    let is_there = |at: Point| {
        at.distance(cx.goal.at) + arrival_margin_m(cx) <= radius_m
            && cx.ground.is_plain_walk(at, end)
    };
    places.into_iter().all(is_there)
        && places
            .into_iter()
            .all(|at| cx.ground.foothold_at(at).is_on_floor())
}

/// Whether the character has stopped as near to the end of the line as it is going to.
fn has_stopped_at_end(seen: Point, cx: &Context, course: &Course) -> bool {
    let patience_m = PATIENCE_M * f64::from(course.misses);
    let near_m = (STOP_SHARE * course.slack_m(cx)).clamp(FINEST_STOP_M, NEAR_END_M) + patience_m;
    course.next_leg().is_none()
        && cx.estimator.has_settled()
        && course.follower.remaining_m() < LAST_STRETCH_M
        && seen.distance(course.follower.line().end()) <= near_m
        && (course.misses > 0 || cx.ground.is_plain_walk(seen, course.follower.line().end()))
}
