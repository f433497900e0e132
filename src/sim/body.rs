//! The character on foot, and the camera behind it.

use super::STEP_S;
use super::world::{BODY_RADIUS_M, World};
use crate::config::Conditions;
use crate::geo::{Bearing, Point};
use crate::nav::{Key, Keys};

/// The share of what is left that the body turns in a step: all but 1.5% in 0.3 s.
const SWING_PER_STEP: f64 = 0.068;
const JUMP_S: f64 = 0.7;
/// The feet are too low to clear anything for this long at each end of a jump.
const JUMP_LOW_S: f64 = 0.1;
const SHOVE_S: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Camera {
    pub yaw: Bearing,
    /// Degrees above the level.
    pub pitch: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub position: Point,
    pub height: f64,
    pub heading: Bearing,
    pub velocity: Point,
    pub walking: bool,
    pub sprinting: bool,
    /// The slowing down of the slide under way, in m/s².
    braking: Option<f64>,
    airborne_for_s: f64,
    shove_velocity: Point,
    shoved_for_s: f64,
}

impl Body {
    pub fn new(position: Point, heading: Bearing) -> Self {
        Self {
            position,
            heading,
            ..Self::default()
        }
    }

    pub fn jump(&mut self) {
        if self.airborne_for_s <= 0.0 {
            self.airborne_for_s = JUMP_S;
        }
    }

    pub fn shove(&mut self, by: Point) {
        self.shove_velocity = by * (1.0 / SHOVE_S);
        self.shoved_for_s = SHOVE_S;
    }

    /// Puts it down at rest. The gait stays as it was.
    pub fn put(&mut self, position: Point, height: f64) {
        *self = Self {
            height,
            walking: self.walking,
            ..Self::new(position, self.heading)
        };
    }

    pub fn swing_to(&mut self, direction: Bearing) {
        let turn = self.heading.turn_to(direction);
        self.heading = self.heading.turned(turn * SWING_PER_STEP);
    }

    /// One step on foot. True if it ran into something.
    pub fn step(
        &mut self,
        keys: Keys,
        yaw: Bearing,
        world: &World,
        conditions: &Conditions,
    ) -> bool {
        self.drive(direction(keys, yaw), conditions);
        let mut velocity = self.velocity;
        if self.shoved_for_s > STEP_S / 2.0 {
            self.shoved_for_s -= STEP_S;
            velocity += self.shove_velocity;
        }
        self.airborne_for_s = (self.airborne_for_s - STEP_S).max(0.0);
        let high = (JUMP_LOW_S..JUMP_S - JUMP_LOW_S).contains(&self.airborne_for_s);

        let step = velocity * STEP_S;
        let pieces = (step.length() / (BODY_RADIUS_M / 2.0)).ceil();
        let mut touched = false;
        for _ in 0..pieces as u32 {
            let slide = world.slide(self.position, step * (1.0 / pieces), high);
            self.position = slide.position;
            if let Some(normal) = slide.normal {
                self.velocity += normal * (-self.velocity.dot(normal)).max(0.0);
                touched = true;
            }
        }
        touched
    }

    fn drive(&mut self, direction: Option<Bearing>, conditions: &Conditions) {
        let (target, rate) = if let Some(direction) = direction {
            self.swing_to(direction);
            self.braking = None;
            let speed = match (self.sprinting, self.walking) {
                (true, _) => conditions.sprint_speed,
                (false, true) => conditions.walk_speed,
                (false, false) => conditions.run_speed,
            };
            let rate = speed.max(self.velocity.length()) / conditions.speed_up_s;
            (direction.step() * speed, rate)
        } else {
            let stop_s = 2.0 * conditions.slide_m / conditions.run_speed;
            let rate = self.braking.get_or_insert(self.velocity.length() / stop_s);
            (Point::default(), *rate)
        };
        let change = target - self.velocity;
        self.velocity = if change.length() <= rate * STEP_S {
            target
        } else {
            self.velocity + change.unit() * (rate * STEP_S)
        };
    }
}

/// The way that `keys` ask to go, with the camera looking along `yaw`.
fn direction(keys: Keys, yaw: Bearing) -> Option<Bearing> {
    let axis = |plus, minus| i8::from(keys.contains(plus)) - i8::from(keys.contains(minus));
    let degrees = match (axis(Key::Forward, Key::Back), axis(Key::Right, Key::Left)) {
        (0, 0) => return None,
        (1, side) => 45.0 * f64::from(side),
        (0, side) => 90.0 * f64::from(side),
        (_, side) => 180.0 - 45.0 * f64::from(side),
    };
    Some(yaw.turned(degrees))
}
