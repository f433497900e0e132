//! Stuck: the recovery steps, and then finding a way round what is in the way.

use crate::geo::{Bearing, Point};
use crate::nav::climbing::Climber;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::driver::Way;
use crate::nav::estimate::Contact;
use crate::nav::ground::{Evidence, Foothold, Ground};
use crate::nav::outputs::{Ask, Outputs};
use crate::nav::progress::{Progress, is_by_known_obstacle};
use crate::nav::recovery::{Recovery, Surroundings};
use crate::nav::sweep::{ObstacleSweep, Reach, SweepEnd, contact_m};
use crate::nav::{NavEvent, Reason, ReplanCause};

/// How far an obstacle is first followed each way. Each later pair of sweeps goes twice as far...
const FIRST_SWEEP_M: f64 = 22.0;
/// ...this many times over, so that no sweep is endless.
const MAX_DOUBLINGS: u32 = 4;
/// The character has not moved at all if it stays within this distance...
const FROZEN_M: f64 = 0.8;
/// ...while ways round are tried for this long.
const FROZEN_S: f64 = 15.0;
/// The line is barred this far on, which is clear of the character's own place.
const BARRED_AHEAD_M: f64 = 1.2;
/// The line this far on shows which side of an obstacle the route favours.
const ONWARD_M: f64 = 10.0;
/// An obstacle is taken to run this far into a corner, so that no route squeezes by there.
const INTO_CORNER_M: f64 = 2.5;
/// A long one is taken to go on this many times as far as it was followed, so the other way wins.
const EXTENSION_FACTOR: f64 = 4.0;

#[derive(Clone, Debug)]
enum Manoeuvre {
    Recovery(Recovery),
    Sweep(ObstacleSweep),
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Unsticking {
    manoeuvre: Option<Manoeuvre>,
    /// Where the obstacle at hand was first met.
    origin: Option<Point>,
    /// Sweeps that ended with the obstacle still going on.
    long_sweeps: u32,
    sidesteps: u32,
    /// The way of the last sweep, if it was cornered before it had touched anything more.
    barred: Option<Point>,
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
            _ if climber.is_at_step(cx.clock.now_s) => Contact::Likely,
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
                let has_steps_left = out.progress.recoveries < cx.config.stuck.max_recoveries;
                if has_steps_left && !is_by_known_obstacle(cx) {
                    Manoeuvre::Recovery(self.begin_recovery(toward, cx, out))
                } else if let Some(sweep) = self.begin_sweep(seen, toward.step(), cx, course, out) {
                    Manoeuvre::Sweep(sweep)
                } else {
                    return Some(Ask::Finish(Reason::Stuck));
                }
            }
        };
        let around = Surroundings {
            now_s: cx.clock.now_s,
            tick_s: cx.clock.tick_s,
            seen,
            rest: cx.outlook().rest,
            estimator: &cx.estimator,
            ground: &cx.ground,
        };
        match &mut manoeuvre {
            Manoeuvre::Recovery(recovery) => {
                if !recovery.advance(&around, &mut out.driver) {
                    course.is_coasting = false;
                    out.progress.restart_window();
                    return None;
                }
            }
            Manoeuvre::Sweep(sweep) => {
                if let Some(end) = sweep.advance(&around, &mut out.driver) {
                    self.map_obstacle(sweep, end, seen, &mut cx.ground, out);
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

    /// `None` if the character cannot move at all.
    fn begin_sweep(
        &mut self,
        seen: Point,
        into: Point,
        cx: &mut Context,
        course: &Course,
        out: &mut Outputs,
    ) -> Option<ObstacleSweep> {
        if !is_by_known_obstacle(cx) {
            (self.origin, self.long_sweeps, self.barred) = (None, 0, None);
        }
        let (ground, now_s) = (&mut cx.ground, cx.clock.now_s);
        let (_, since_s) = *self.frozen.get_or_insert((seen, now_s));
        if now_s - since_s > FROZEN_S {
            return None;
        }
        let line_at = |on_m| course.follower.line().at(course.follower.along_m() + on_m);
        // A body that slides comes to rest pushing square into what stops it.
        let touch = seen + into * contact_m(ground);
        let cells = ground.mark(touch, touch, Evidence::Touched);
        if cells.is_empty() {
            // Nothing new was learnt, so the route itself must be made to change.
            let (ahead, side) = (line_at(BARRED_AHEAD_M), into.to_right());
            ground.mark(ahead, ahead, Evidence::Touched);
            ground.mark(touch - side, touch + side, Evidence::Beside);
        }
        out.events.push(obstacle_met(touch, &cells));
        let reach = Reach {
            origin: *self.origin.get_or_insert(seen),
            limit_m: FIRST_SWEEP_M * f64::from(1 << (self.long_sweeps / 2).min(MAX_DOUBLINGS)),
        };
        let onward = seen.bearing_to(line_at(ONWARD_M)).step();
        let mut sweep = ObstacleSweep::new(seen, into, onward, reach, now_s, ground);
        if let Some(barred) = self.barred {
            sweep.turn_from(barred);
        }
        Some(sweep)
    }

    /// Puts what a sweep found on the map.
    fn map_obstacle(
        &mut self,
        sweep: &ObstacleSweep,
        end: SweepEnd,
        seen: Point,
        ground: &mut Ground,
        out: &mut Outputs,
    ) {
        let mut cells = Vec::new();
        for &(from, to, evidence) in &sweep.found {
            let news = ground.mark(from, to, evidence);
            cells.extend(news.into_iter().filter(|_| evidence == Evidence::Touched));
        }
        if !cells.is_empty() {
            out.events.push(obstacle_met(seen, &cells));
        }
        let (frontier, along) = sweep.frontier();
        self.barred = (end == SweepEnd::Cornered && sweep.found.is_empty()).then_some(along);
        match end {
            SweepEnd::Through => {}
            SweepEnd::Cornered => {
                ground.mark(frontier, frontier + along * INTO_CORNER_M, Evidence::Beside);
            }
            SweepEnd::FarEnough => {
                self.long_sweeps += 1;
                // With both ways tried, what was skipped is worth a look before going further.
                ground.forget(match self.long_sweeps.is_multiple_of(2) {
                    true => Evidence::Skipped,
                    false => Evidence::Extended,
                });
                let beyond = frontier + along * (EXTENSION_FACTOR * sweep.swept_m());
                ground.mark(frontier, beyond, Evidence::Extended);
            }
        }
        out.progress.setbacks += 1;
        out.progress.refund();
    }
}

fn obstacle_met(at: Point, footholds: &[Foothold]) -> NavEvent {
    NavEvent::ObstacleMet {
        at,
        cells: footholds.iter().map(|foothold| foothold.cell).collect(),
        heights: footholds.iter().filter_map(Foothold::y).collect(),
    }
}
