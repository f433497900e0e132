//! What is looked out for on every tick, whatever the state: falls, and a locator that is wrong.

use super::Navigator;
use crate::nav::handlers::Gates;
use crate::nav::vetting::JumpWatch;
use crate::nav::{NavEvent, Reason, ReplanCause, brinks};

impl Navigator {
    /// Before the state is decided. `is_fresh` is whether this tick has a pose.
    pub(super) fn watch_pose(&mut self, is_fresh: bool) {
        if self.paused || !self.legs.is_on_foot() || self.map_watch.has_changed() {
            self.falls.look_away();
            self.jumps = JumpWatch::default();
            return;
        }
        let cx = &mut self.cx;
        let (has_picture, was_moving) = (
            is_fresh && cx.hud.world,
            self.out.driver.last_gait().is_some(),
        );
        if !has_picture {
            cx.estimator.end_camera_search();
        }
        if let Some(at) = self.falls.watch(has_picture, was_moving, cx) {
            cx.ground.falls.push(at.into());
            self.out.summary.falls += 1;
            self.out.progress.setbacks += 1;
            self.out.events.push(NavEvent::Fell { at, y: None });
            // The wait was the game's doing, so nobody has touched the camera.
            (self.gates, self.jumps) = (Gates::default(), JumpWatch::default());
            self.legs.walk.last_known = None;
            match self.falls.are_too_many() {
                true => self.finish(Reason::KeptFalling),
                false => self.plan_again(ReplanCause::Fall),
            }
        } else if is_fresh && self.jumps.watch(cx, &mut self.out.events) {
            self.replanning.has_waited = true;
        }
    }

    /// After the state's handler has chosen its keys.
    pub(super) fn watch_move(&mut self) {
        if !self.legs.is_on_foot() {
            return;
        }
        let (cx, driver) = (&self.cx, &mut self.out.driver);
        let is_unsticking = self.unsticking.is_under_way();
        if cx.map.grid.has_heights() {
            self.legs.walk.climber.guard_falls(cx, driver);
        } else if brinks::slow_down(cx, is_unsticking, driver) && !is_unsticking {
            self.out.progress.try_for(cx.config.stuck.window_s, true);
        }
        if self.heading_watch.is_fixed(cx, driver) {
            self.finish(Reason::HeadingFixed);
        }
    }
}
