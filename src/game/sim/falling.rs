//! Deep water and drops: the screen goes blank, and the character is put back.

use std::collections::VecDeque;

use super::{Sim, steps_in};
use crate::geo::Point3;

const BLANK_S: f64 = 2.0;
/// It is put back where it stood this long before.
const BACK_S: f64 = 1.5;
/// How often odometry loses its track over the blank.
const LOST_SHARE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Falling {
    /// Where it stood at each step on foot, oldest first.
    stood: VecDeque<Point3>,
    /// The step until which the keys do nothing.
    held_until: u64,
}

impl Falling {
    pub fn holds(&self, step: u64) -> bool {
        step < self.held_until
    }

    /// The character has come here by other means than its feet.
    pub fn forget_trail(&mut self) {
        self.stood.clear();
    }
}

impl Sim {
    /// After each step on foot, which began at `from`.
    pub(super) fn fall_if_in_peril(&mut self, from: Point3) {
        let stood = &mut self.falling.stood;
        if !self.body.is_in_flight() && !self.world.swallows(from.into()) {
            stood.push_back(from);
        }
        if stood.len() as u64 > steps_in(BACK_S) {
            stood.pop_front();
        }
        let is_falling = !self.body.is_airborne() && self.world.swallows(self.body.spot());
        let Some(&back) = stood.front().filter(|_| is_falling) else {
            return;
        };
        self.falling = Falling {
            stood: VecDeque::new(),
            held_until: self.steps + steps_in(BLANK_S),
        };
        self.body.put(back.ground(), back.y);
        self.tally.falls += 1;
        self.scene += u32::from(self.random.chance(LOST_SHARE));
        self.sensors.outages.pose_until = self
            .sensors
            .outages
            .pose_until
            .max(self.step_time() + BLANK_S);
    }
}
