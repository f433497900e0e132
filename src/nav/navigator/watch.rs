//! What is looked out for on every tick, whatever the state: falls, deaths, and a locator that is wrong.

use super::Navigator;
use crate::geo::Spot;
use crate::nav::falls::PoseView;
use crate::nav::feet::ReckonedFeet;
use crate::nav::handlers::Gates;
use crate::nav::outputs::Ask;
use crate::nav::pose_checks::JumpWatch;
use crate::nav::{Key, NavEvent, Reason, ReplanCause, brinks};

impl Navigator {
    /// Before the state is decided. `is_fresh` is whether this tick's pose, if it `has_pose`, is new enough.
    pub(super) fn watch_pose(&mut self, has_pose: bool, is_fresh: bool) {
        let picture = match has_pose && self.cx.hud.world {
            true if is_fresh => PoseView::Fresh,
            true => PoseView::Frozen,
            false => PoseView::Gone,
        };
        self.watch_footing(picture, is_fresh);
        self.watch_life(picture);
    }

    fn watch_footing(&mut self, picture: PoseView, is_fresh: bool) {
        if self.paused || !self.leg.is_on_foot() || self.map_watch.has_changed() {
            self.falls.look_away();
            self.jumps = JumpWatch::default();
            return;
        }
        let cx = &mut self.cx;
        let was_moving = self.out.driver.last_gait().is_some();
        if picture != PoseView::Fresh {
            cx.estimator.end_camera_search();
        }
        if let Some(at) = self.falls.watch(picture, was_moving, cx) {
            let y = cx.ground.floor_y();
            cx.ground.falls.push(Spot::new(at, y));
            self.out.summary.falls += 1;
            self.out.progress.setbacks += 1;
            self.out.events.push(NavEvent::Fell { at, y });
            // The wait was the game's doing, so nobody has touched the camera.
            (self.gates, self.jumps) = (Gates::default(), JumpWatch::default());
            cx.ground.last_known = None;
            (self.out.memory.failed_legs.ends).extend(self.leg.link().map(|it| it.ends));
            self.leg.lose_footing();
            self.deaths.look_away();
            match self.falls.are_too_many() {
                true => self.finish(Reason::KeptFalling),
                false => self.plan_again(ReplanCause::Fall),
            }
        } else if is_fresh && self.jumps.watch(cx, &mut self.out.events) {
            self.replanning.has_waited = true;
        }
    }

    fn watch_life(&mut self, picture: PoseView) {
        let cx = &mut self.cx;
        if self.paused
            || self.leg.is_committed()
            || self.leg.awaited_teleport().is_some()
            || self.map_watch.is_left(cx)
        {
            return self.deaths.look_away();
        }
        let is_believed = cx.pose.trusted_position().is_some() && !self.jumps.is_in_doubt();
        let Some([place, before]) = self.deaths.watch(picture, is_believed, cx) else {
            return;
        };
        cx.ground.falls.extend([place, before]);
        let Spot { at, y } = place;
        self.out.events.push(NavEvent::Died { at, y, before });
        if self.deaths.are_too_many() {
            return self.finish(Reason::KeptDying);
        }
        self.out.progress.begin_again(cx.clock.now_s);
        self.out.memory.has_teleported = false;
        self.grant(Some(Ask::Reappear(None, Some(ReplanCause::Death))));
    }

    /// After [`Self::watch_pose`], which says whether the position is to be believed.
    pub(super) fn watch_floor(&mut self, is_fresh: bool) {
        let cx = &mut self.cx;
        let is_believed = is_fresh && !self.jumps.is_in_doubt() && !self.map_watch.has_changed();
        let at = cx.pose.trusted_position().and(cx.estimator.position());
        if let Some(floor) = self.leg.floor(cx) {
            cx.ground.place(floor);
        } else if let Some(at) = at.filter(|_| is_believed && cx.hud.world) {
            self.floor_track.watch(at, cx);
        }
    }

    /// After the state's handler has chosen its keys.
    pub(super) fn watch_move(&mut self) {
        if !self.leg.is_on_foot() {
            return;
        }
        let (cx, driver) = (&self.cx, &mut self.out.driver);
        let is_unsticking = self.unsticking.is_under_way();
        let told_m = cx.map.grid.floors().and(cx.feet_m());
        let feet_m = told_m.or(cx.reckoned_feet.map(|it| it.height_m));
        if let Some(feet_m) = feet_m.filter(|_| self.leg.link().is_none()) {
            self.walking.climber.guard_falls(feet_m, cx, driver);
        }
        if told_m.is_none()
            && self.leg.is_walk()
            && brinks::slow_down(cx, is_unsticking, driver)
            && !is_unsticking
            && cx.estimator.is_camera_sure()
        {
            self.out.progress.try_for(cx.config.stuck.window_s, true);
        }
        if cx.ground.is_afloat() {
            driver.held.insert(Key::Jump);
        }
        if self.heading_watch.is_fixed(cx, driver) {
            self.finish(Reason::HeadingFixed);
        }
        let is_jumping = self.out.driver.hold().contains(Key::Jump);
        let last = self.cx.reckoned_feet.filter(|_| self.leg.link().is_none());
        self.cx.reckoned_feet = ReckonedFeet::after(last, is_jumping, &self.cx);
    }
}
