//! Deep water and drops: the screen goes blank, and the character is put back.

use std::collections::VecDeque;

use super::body::Body;
use super::steps::steps_in;
use super::world::World;
use crate::geo::Point3;

pub(super) const BLANK_S: f64 = 2.0;
/// It is put back where it stood this long before.
const BACK_S: f64 = 1.5;
/// How often odometry loses its track over the blank.
pub(super) const LOST_SHARE: f64 = 0.5;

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

    /// Takes in a step that began at `from`; returns whether it has had to put `body` back.
    pub fn watch(&mut self, from: Point3, step: u64, body: &mut Body, world: &World) -> bool {
        if !body.is_in_flight() && !world.swallows(from.into()) {
            self.stood.push_back(from);
        }
        if self.stood.len() as u64 > steps_in(BACK_S) {
            self.stood.pop_front();
        }
        let is_falling = !body.is_airborne() && world.swallows(body.spot()) || body.has_drowned();
        let Some(&back) = self.stood.front().filter(|_| is_falling) else {
            return false;
        };
        self.stood.clear();
        self.held_until = step + steps_in(BLANK_S);
        body.put(back.ground(), back.y);
        true
    }
}
