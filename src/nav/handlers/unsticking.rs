//! Stuck: the recovery steps, and then finding a way round what is in the way.

use crate::geo::Point;
use crate::nav::driver::Way;
use crate::nav::estimate::Contact;
use crate::nav::ground::Evidence;
use crate::nav::recovery::{Recovery, Surroundings};
use crate::nav::sweep::{Reach, Sweep, SweepEnd, contact_m};
use crate::nav::{Event, Navigator, Reason, ReplanCause};

/// An obstacle met this near to one that is known is taken for more of the same.
const SAME_OBSTACLE_M: f64 = 8.0;
/// How far an obstacle is first followed each way. Each later pair of sweeps goes twice as far.
const FIRST_SWEEP_M: f64 = 22.0;
/// The character has not moved at all if it stays within this distance...
const FROZEN_M: f64 = 0.8;
/// ...while ways round are tried for this long.
const FROZEN_S: f64 = 15.0;

#[derive(Clone, Debug)]
enum Manoeuvre {
    Recovery(Recovery),
    Sweep(Sweep),
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Unsticking {
    manoeuvre: Option<Manoeuvre>,
    /// Where the obstacle at hand was first met.
    origin: Option<Point>,
    /// Sweeps that ended with the obstacle still going on.
    long_sweeps: u32,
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
}

impl Navigator {
    pub(super) fn contact(&self) -> Contact {
        match self.unsticking.manoeuvre {
            Some(Manoeuvre::Sweep(_)) => Contact::Sought,
            _ if self.progress.recoveries > 0 || self.is_by_known_obstacle() => Contact::Likely,
            _ if self.walking.climber.is_at_step(self.clock.now_s) => Contact::Likely,
            _ => Contact::Unlikely,
        }
    }

    fn is_by_known_obstacle(&self) -> bool {
        let is_near = |at| {
            self.ground
                .touched_near(at, SAME_OBSTACLE_M)
                .next()
                .is_some()
        };
        self.estimator.position().is_some_and(is_near)
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.unsticking.is_under_way()
            || self.calibrator.reason().is_none()
                && self
                    .progress
                    .is_stuck(self.is_by_known_obstacle(), &self.config.stuck)
    }

    pub(super) fn on_stuck(&mut self) {
        let Some(seen) = self.estimator.position() else {
            return;
        };

        let Some(mut manoeuvre) = self
            .unsticking
            .manoeuvre
            .take()
            .or_else(|| self.begin_manoeuvre(seen))
        else {
            return;
        };
        let around = Surroundings {
            now_s: self.clock.now_s,
            tick_s: self.clock.tick_s,
            seen,
            rest: self.estimator.outlook(self.clock.t).rest,
            estimator: &self.estimator,
            ground: &self.ground,
        };
        match &mut manoeuvre {
            Manoeuvre::Recovery(recovery) => {
                if !recovery.advance(&around, &mut self.driver) {
                    self.walking.is_coasting = false;
                    return self.progress.restart_window();
                }
            }
            Manoeuvre::Sweep(sweep) => {
                if let Some(end) = sweep.advance(&around, &mut self.driver) {
                    return self.go_round(sweep, end, seen);
                }
            }
        }
        self.unsticking.manoeuvre = Some(manoeuvre);
    }

    fn begin_manoeuvre(&mut self, seen: Point) -> Option<Manoeuvre> {
        let follower = &self.course.as_ref()?.follower;
        let ahead = follower.line().at(follower.along_m() + 1.2);
        let onward = seen
            .bearing_to(follower.line().at(follower.along_m() + 10.0))
            .step();
        let toward = self.walking.intent?.bearing;

        let of = self.config.stuck.max_recoveries;
        if self.progress.recoveries < of && !self.is_by_known_obstacle() {
            self.progress.recoveries += 1;
            self.summary.recoveries += 1;
            let attempt = self.progress.recoveries;
            self.unsticking.sidesteps += u32::from(attempt == 2);
            let favoured = if self.unsticking.sidesteps % 2 == 1 {
                Way::Right
            } else {
                Way::Left
            };
            let recovery = Recovery::new(attempt, toward, favoured);
            self.events.push(Event::Recovering {
                step: recovery.step,
                attempt,
                of,
            });
            return Some(Manoeuvre::Recovery(recovery));
        }

        if !self.is_by_known_obstacle() {
            (self.unsticking.origin, self.unsticking.long_sweeps) = (None, 0);
        }
        let (_, since_s) = *self
            .unsticking
            .frozen
            .get_or_insert((seen, self.clock.now_s));
        if self.clock.now_s - since_s > FROZEN_S {
            self.finish(Reason::Stuck);
            return None;
        }
        // A body that slides comes to rest pushing square into what stops it.
        let into = toward.step();
        let touch = seen + into * contact_m(&self.ground);
        let cells = self.ground.mark(touch, touch, Evidence::Touched);
        if cells.is_empty() {
            // Nothing new was learnt, so the route itself must be made to change.
            self.ground.mark(ahead, ahead, Evidence::Touched);
            let side = into.to_right();
            self.ground
                .mark(touch - side, touch + side, Evidence::Beside);
        }
        self.events.push(Event::ObstacleMet { at: touch, cells });
        let origin = *self.unsticking.origin.get_or_insert(seen);
        let limit_m = FIRST_SWEEP_M * f64::from(1 << (self.unsticking.long_sweeps / 2).min(4));
        let now_s = self.clock.now_s;
        Some(Manoeuvre::Sweep(Sweep::new(
            seen,
            into,
            onward,
            Reach { origin, limit_m },
            now_s,
            &self.ground,
        )))
    }

    /// Puts what a sweep found on the map, and plans round it.
    fn go_round(&mut self, sweep: &Sweep, end: SweepEnd, seen: Point) {
        let mut cells = Vec::new();
        for &(from, to, evidence) in &sweep.found {
            let news = self.ground.mark(from, to, evidence);
            cells.extend(news.into_iter().filter(|_| evidence == Evidence::Touched));
        }
        if !cells.is_empty() {
            self.events.push(Event::ObstacleMet { at: seen, cells });
        }
        let (frontier, along) = sweep.frontier();
        match end {
            SweepEnd::Through => {}
            SweepEnd::Cornered => {
                self.ground
                    .mark(frontier, frontier + along * 2.5, Evidence::Beside);
            }
            SweepEnd::FarEnough => {
                self.unsticking.long_sweeps += 1;
                // With both ways tried, what was skipped is worth a look before going further.
                let has_tried_both = self.unsticking.long_sweeps.is_multiple_of(2);
                self.ground.forget(if has_tried_both {
                    Evidence::Skipped
                } else {
                    Evidence::Extended
                });
                self.ground.mark(
                    frontier,
                    frontier + along * (4.0 * sweep.swept_m()),
                    Evidence::Extended,
                );
            }
        }
        self.planning.setbacks += 1;
        (self.progress.replans, self.progress.recoveries) = (0, 0);
        self.plan_again(ReplanCause::Obstacle);
    }
}
