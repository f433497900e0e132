//! Stuck: the recovery steps, and then finding a way round what is in the way.

use crate::geo::{Bearing, Point};
use crate::nav::climbing::Climber;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::driver::Way;
use crate::nav::estimate::Contact;
use crate::nav::ground::Foothold;
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::progress::{Progress, is_by_known_obstacle};
use crate::nav::recovery::Recovery;
use crate::nav::sweep::{Reach, Sweep, SweepEnd};
use crate::nav::{NavEvent, Reason, ReplanCause};

/// How far an obstacle is first followed...
const FIRST_SWEEP_M: f64 = 22.0;
/// ...and each time that it goes on, the next sweep goes this many times as far.
const FURTHER_FACTOR: f64 = 1.4;
/// It is then guessed to go on this many times as far as it was followed, so the other way wins.
const EXTENSION_FACTOR: f64 = 4.0;
/// The two hands are compared by what lies within this distance.
const AROUND_M: f64 = 8.0;
/// The character has not moved at all if it stays within this distance.
const FROZEN_M: f64 = 0.8;
/// The line is barred this far on, which is clear of the character's own place.
const BARRED_AHEAD_M: f64 = 1.2;

#[derive(Clone, Debug)]
enum Manoeuvre {
    Recovery(Recovery),
    Sweep(Sweep),
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Unsticking {
    manoeuvre: Option<Manoeuvre>,
    /// How far the obstacle at hand is followed.
    reach: Option<Reach>,
    sidesteps: u32,
    /// Where the character stuck, and since when it has not left there.
    frozen: Option<(Point, f64)>,
}

impl Unsticking {
    pub fn is_under_way(&self) -> bool {
        self.manoeuvre.is_some()
    }

    pub fn note_position(&mut self, at: Point, noise_m: f64) {
        self.frozen = self
            .frozen
            .filter(|(stuck_at, _)| stuck_at.distance(at) < FROZEN_M + noise_m);
    }

    pub fn interrupt(&mut self) {
        self.manoeuvre = None;
    }

    pub fn contact(&self, cx: &Context, progress: &Progress, climber: &Climber) -> Contact {
        match self.manoeuvre {
            Some(Manoeuvre::Sweep(_)) => Contact::Sought,
            _ if progress.expects_obstacle(cx) => Contact::Likely,
            _ if climber.is_at_step(cx.clock.now_s) || cx.ground.is_afloat() => Contact::Likely,
            _ => Contact::Unlikely,
        }
    }

    pub fn advance(
        &mut self,
        cx: &mut Context,
        course: &mut Course,
        out: &mut Outputs,
    ) -> Option<Ask> {
        let seen = cx.estimator.position()?;
        let mut manoeuvre = match self.manoeuvre.take() {
            Some(manoeuvre) => manoeuvre,
            None => {
                let toward = course.intent?.bearing;
                let (is_known, now_s) = (is_by_known_obstacle(cx), cx.clock.now_s);
                if !is_known {
                    self.reach = None;
                    if out.progress.recoveries == 0 {
                        self.frozen.get_or_insert((seen, now_s));
                    }
                }
                // In a tight passage it may hardly move while it waits for someone to go.
                let is_given_up = |(_, since_s)| now_s - since_s > cx.config.stuck.patience_s;
                if !is_known && out.progress.recoveries < cx.config.stuck.max_recoveries {
                    Manoeuvre::Recovery(self.begin_recovery(toward, cx, out))
                } else if self.frozen.is_some_and(is_given_up) {
                    return Some(Ask::Finish(Reason::Stuck));
                } else {
                    Manoeuvre::Sweep(self.begin_sweep(seen, toward.step(), cx, course, out))
                }
            }
        };
        match &mut manoeuvre {
            Manoeuvre::Recovery(recovery) => {
                if !recovery.advance(seen, cx, &mut out.driver) {
                    course.is_coasting = false;
                    out.progress.restart_window();
                    return None;
                }
            }
            Manoeuvre::Sweep(sweep) => {
                if let Some(end) = sweep.advance(seen, cx, &mut out.driver) {
                    self.end_sweep(sweep, end, seen, cx, out);
                    return Some(Ask::PlanAgain(ReplanCause::Obstacle));
                }
            }
        }
        self.manoeuvre = Some(manoeuvre);
        None
    }

    fn begin_recovery(&mut self, toward: Bearing, cx: &Context, out: &mut Outputs) -> Recovery {
        out.progress.recoveries += 1;
        out.summary.recoveries += 1;
        let (attempt, of) = (out.progress.recoveries, cx.config.stuck.max_recoveries);
        self.sidesteps += u32::from(attempt == 2);
        let favoured = [Way::Left, Way::Right][self.sidesteps as usize % 2];
        let recovery = Recovery::new(attempt, toward, favoured);
        let step = recovery.step;
        out.events.push(NavEvent::Recovering { step, attempt, of });
        recovery
    }

    fn begin_sweep(
        &mut self,
        seen: Point,
        into: Point,
        cx: &mut Context,
        course: &Course,
        out: &mut Outputs,
    ) -> Sweep {
        let line_at = |on_m| course.follower.line().at(course.follower.along_m() + on_m);
        let hand = better_hand(seen, into, line_at(AROUND_M), cx);
        self.reach.take_if(|reach| !reach.covers(seen));
        let reach = *self.reach.get_or_insert(Reach {
            origin: seen,
            limit_m: FIRST_SWEEP_M,
        });
        let sweep = Sweep::new(seen, into, hand, reach, cx);
        if sweep.found.is_empty() {
            // Nothing new was learnt, so the route itself must be made to change.
            let ahead = line_at(BARRED_AHEAD_M);
            cx.ground.guess(ahead, ahead);
        }
        out.events.push(obstacle_met(seen, &sweep.found));
        sweep
    }

    /// Tells of what a sweep found, and guesses at the rest.
    fn end_sweep(
        &mut self,
        sweep: &Sweep,
        end: SweepEnd,
        seen: Point,
        cx: &mut Context,
        out: &mut Outputs,
    ) {
        if sweep.found.len() > 1 {
            out.events.push(obstacle_met(seen, &sweep.found));
        }
        let mut beyond = Point::default();
        if end == SweepEnd::FarEnough {
            let Reach { origin, limit_m } = sweep.reach;
            let limit_m = FURTHER_FACTOR * limit_m;
            self.reach = Some(Reach { origin, limit_m });
            cx.ground.forget_guesses();
            beyond = (seen - origin) * EXTENSION_FACTOR;
        }
        sweep.guess_the_rest(beyond, &mut cx.ground);
        out.progress.setbacks += 1;
        out.progress.refund();
    }
}

/// 1 for the right of `into`, or -1 for the left: away from what has been touched, or else toward
/// more room, or else toward `onward`.
fn better_hand(at: Point, into: Point, onward: Point, cx: &Context) -> f64 {
    let right = into.to_right();
    let touched = cx.ground.touched_near(at, AROUND_M);
    let untried_m: f64 = touched.map(|cell| (at - cell).dot(right)).sum();
    let room_m = |hand| cx.ground.passable_run_m(at, right * hand, AROUND_M);
    (untried_m + room_m(1.0) - room_m(-1.0) + (onward - at).unit().dot(right)).signum()
}

fn obstacle_met(at: Point, footholds: &[Foothold]) -> NavEvent {
    NavEvent::ObstacleMet {
        at,
        cells: footholds.iter().map(|foothold| foothold.cell).collect(),
        heights: footholds.iter().filter_map(Foothold::y).collect(),
    }
}
