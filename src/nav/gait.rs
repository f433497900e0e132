//! Checks the gait against the speed: the walk toggle may have been left on, or a tap missed.

use super::context::Context;
use super::driver::Driver;
use super::estimate::Gait;
use super::outputs::Outputs;
use crate::geo::Point;

/// A correction takes a while to show in the speed, so the next waits this long.
const CORRECTION_GAP_S: f64 = 2.5;
/// Scraping along something looks like walking, so walls must be this far off...
const CLEAR_M: f64 = 0.6;
/// ...and are looked for a little further.
const WALL_SEARCH_M: f64 = 1.0;
/// Above this share of the running speed, the character cannot be walking.
const RUNNING_SHARE: f64 = 0.6;
/// Below this share of the walking speed it is held up, which says nothing of the gait.
const HELD_UP_SHARE: f64 = 0.55;
/// Up to this many times the walking speed is a walk, as the config's speed is a guess.
const WALKING_FACTOR: f64 = 1.45;
/// The latest moment is noisier than the whole pace, so it may be this much quicker still.
const LATEST_FACTOR: f64 = 1.2;
/// A sprint that is not this many times as quick as a run never began.
const SPRINTING_FACTOR: f64 = 1.03;
/// The walk toggle changes the pace by more than this many times...
const TOGGLED_FACTOR: f64 = 1.7;
/// ...and a tap that has shown no such change in this long is taken back.
const TRIAL_S: f64 = 5.0;

#[derive(Clone, Debug, Default)]
pub(super) struct GaitCheck {
    corrected_s: f64,
    /// The pace that put the walk toggle on trial.
    suspect_speed: f64,
}

impl GaitCheck {
    pub fn run(&mut self, at: Point, cx: &Context, out: &mut Outputs) {
        let since_s = cx.clock.now_s - self.corrected_s;
        if out.driver.is_toggle_on_trial() {
            return self.judge_toggle(since_s, cx, &mut out.driver);
        }
        if since_s < CORRECTION_GAP_S && self.corrected_s > 0.0 {
            return;
        }
        let Some((believed, speed)) = cx.estimator.steady_pace() else {
            return;
        };
        let may_be_hindered = out.summary.recoveries > 0 && !out.driver.is_proving();
        if may_be_hindered || cx.ground.clearance_m(at, WALL_SEARCH_M) <= CLEAR_M {
            return;
        }
        let (movement, driver) = (&cx.config.movement, &mut out.driver);
        let is_quick = speed > RUNNING_SHARE * movement.run_speed;
        if believed != Gait::Walk && is_quick {
            driver.verify(believed);
        }
        // A character that has just come clear of something is already quicker than its average.
        let latest = cx
            .estimator
            .headway()
            .map_or(0.0, |it| it.made.length() / it.asked.length());
        let walking_speed = WALKING_FACTOR * movement.walk_speed;
        let is_slow = speed < walking_speed
            && latest * cx.estimator.speed(believed) < LATEST_FACTOR * walking_speed;
        match believed {
            _ if speed < HELD_UP_SHARE * movement.walk_speed => return,
            Gait::Walk if is_quick => driver.correct_gait(Gait::Run),
            Gait::Walk => return,
            _ if is_slow && !driver.is_verified(believed) => {
                driver.begin_toggle_trial();
                self.suspect_speed = speed;
            }
            Gait::Sprint if speed < SPRINTING_FACTOR * cx.estimator.speed(Gait::Run) => {
                driver.correct_gait(Gait::Run);
            }
            _ => return,
        }
        self.corrected_s = cx.clock.now_s;
    }

    /// Slow ground looks like walking too. A tap that ends a walk makes the character quicker, and
    /// one that begins a walk makes it slower still.
    fn judge_toggle(&mut self, since_s: f64, cx: &Context, driver: &mut Driver) {
        let pace = cx.estimator.steady_pace();
        let factor = pace.map(|(gait, speed)| (gait, speed / self.suspect_speed));
        let was_on = match factor {
            Some((Gait::Run, factor)) if factor > TOGGLED_FACTOR => true,
            Some((Gait::Run, factor)) if factor < 1.0 / TOGGLED_FACTOR => {
                driver.verify(Gait::Run);
                false
            }
            _ if since_s > TRIAL_S => false,
            _ => return,
        };
        driver.end_toggle_trial(was_on);
        self.corrected_s = cx.clock.now_s;
    }
}
