//! The character on foot, and the camera behind it.

use super::floors::Support;
use super::steps::STEP_S;
use super::world::{Feet, World};
use crate::config::Conditions;
use crate::geo::{Bearing, Point, Spot};
use crate::nav::{Key, Keys};

/// The share of what is left that the body turns in a step: all but 1.5% in 0.3 s.
const SWING_PER_STEP: f64 = 0.068;
const JUMP_S: f64 = 0.7;
/// The feet are too low to clear anything for this long at each end of a jump.
const JUMP_LOW_S: f64 = 0.1;
const DASH_S: f64 = 0.25;
const SHOVE_S: f64 = 0.3;
/// Games fall about twice as hard as the world does, in m/s².
const GRAVITY: f64 = 19.6;
/// In the air the feet slip onto a ledge that is this far above them...
const AIR_STEP_M: f64 = 0.2;
/// ...so a jump need rise only to this much under the highest step that it takes.
const JUMP_SHORT_M: f64 = 0.12;
/// How fast a body slides down what is too steep to stand on, in m/s.
const SLIP_SPEED: f64 = 2.5;
/// A swimmer sinks unless jump is held, and drowns in this long.
const BREATH_S: f64 = 20.0;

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
    pub is_on_ladder: bool,
    /// While it is in water that it swims in, for how long its head has been under.
    under_water_s: Option<f64>,
    /// The slowing down of the slide under way, in m/s².
    braking: Option<f64>,
    airborne_for_s: f64,
    /// On a terrain, while it is off the ground: its speed upward, and the height that it left.
    flight: Option<(f64, f64)>,
    pub deepest_fall_m: f64,
    /// Its velocity down a steep face.
    slip: Point,
    /// While it lasts, the keys have no say: its velocity, and the time left.
    dash: Option<(Point, f64)>,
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

    pub fn spot(&self) -> Spot {
        Spot::new(self.position, Some(self.height))
    }

    pub fn is_in_flight(&self) -> bool {
        self.flight.is_some()
    }

    pub fn jump(&mut self, world: &World) {
        if world.grid.floors().is_some() {
            let jump_m = world.shape.body.jump_m;
            let speed = (2.0 * GRAVITY * (jump_m - JUMP_SHORT_M).max(0.0)).sqrt();
            self.flight.get_or_insert((speed, self.height));
        }
        if self.airborne_for_s <= 0.0 {
            self.airborne_for_s = JUMP_S;
        }
    }

    pub fn has_drowned(&self) -> bool {
        self.under_water_s.is_some_and(|it| it > BREATH_S)
    }

    pub fn is_airborne(&self) -> bool {
        self.airborne_for_s > 0.0
    }

    /// It goes the way of `keys`, or else the way that the body faces.
    pub fn dash(&mut self, keys: Keys, yaw: Bearing, length_m: f64) {
        let way = direction(keys, yaw).unwrap_or(self.heading).step();
        self.dash = (length_m > 0.0).then(|| (way * (length_m / DASH_S), DASH_S));
    }

    /// Undoes the little that a press has moved it since it was as `before`.
    pub fn take_back_move(&mut self, before: &Self) {
        if before.velocity == Point::default()
            && self.dash.is_none()
            && self.position.distance(before.position) < 0.2
        {
            (self.position, self.heading, self.velocity) =
                (before.position, before.heading, before.velocity);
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
            deepest_fall_m: self.deepest_fall_m,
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
        self.drive(keys, yaw, conditions);
        let mut velocity = self.velocity;
        if let Some((dash, left_s)) = self.dash.take() {
            self.dash = (left_s > 1.5 * STEP_S).then_some((dash, left_s - STEP_S));
            (velocity, self.braking) = (dash, None);
            self.velocity = dash.unit() * conditions.sprint_speed;
        }
        velocity = velocity * world.speed_share_at(self.position);
        if self.under_water_s.is_some() {
            velocity = velocity * (world.shape.body.swim_speed / conditions.run_speed);
        }
        if self.shoved_for_s > STEP_S / 2.0 {
            self.shoved_for_s -= STEP_S;
            velocity += self.shove_velocity;
        }
        self.airborne_for_s = (self.airborne_for_s - STEP_S).max(0.0);
        let high = (JUMP_LOW_S..JUMP_S - JUMP_LOW_S).contains(&self.airborne_for_s);

        let step = (velocity + self.slip) * STEP_S;
        let pieces = (step.length() / (world.shape.radius_m / 2.0)).ceil();
        let feet = Feet {
            height_m: self.height,
            reach_m: self.height + self.flight.map_or(world.shape.body.step_m, |_| AIR_STEP_M),
        };
        let mut touched = false;
        for _ in 0..pieces as u32 {
            let slide = world.slide(self.position, step * (1.0 / pieces), feet, high);
            self.position = slide.position;
            if let Some(normal) = slide.normal {
                self.velocity += normal * (-self.velocity.dot(normal)).max(0.0);
                touched = true;
            }
        }
        let support = world.support(self.position, feet);
        match self.is_on_ladder {
            true => self.climb(keys, support, world),
            false => self.fall_to(support, world),
        }
        let is_afloat = self.flight.is_none() && support.is_some_and(|it| !it.floor.is_dry());
        let swims_up = keys.contains(Key::Jump);
        self.under_water_s = is_afloat.then(|| match swims_up {
            true => 0.0,
            false => self.under_water_s.unwrap_or(0.0) + STEP_S,
        });
        if is_afloat && swims_up && touched {
            self.jump(world);
        }
        touched
    }

    /// With neither key, it hangs where it is.
    fn climb(&mut self, keys: Keys, support: Option<Support>, world: &World) {
        let body = &world.shape.body;
        let way = f64::from(keys.contains(Key::Jump)) - f64::from(keys.contains(Key::Descend));
        let [floor_m, highest_m] = support.map_or([self.height; 2], |it| {
            [it.floor.height_m(), it.ceiling_m - body.height_m]
        });
        self.height = (self.height + way * body.ladder_speed * STEP_S)
            .min(highest_m)
            .max(floor_m);
        self.flight = (self.height > floor_m).then_some((0.0, self.height));
    }

    /// With no `support`, the ground has no height of its own, and is where it was left.
    fn fall_to(&mut self, support: Option<Support>, world: &World) {
        let body = &world.shape.body;
        let (speed, left_m) = self.flight.unwrap_or((0.0, self.height));
        let floor_m = support.map_or(left_m.min(self.height), |it| it.floor.height_m());
        let rise_m = support.map_or(0.0, |it| f64::from(it.floor.rise_cm) / 100.0);
        let is_step_down = self.flight.is_none() && self.height - floor_m <= body.step_m + rise_m;
        let highest_m = support.map_or(f64::INFINITY, |it| it.ceiling_m - body.height_m);
        let mut speed = speed - GRAVITY * STEP_S;
        if self.height + speed * STEP_S > highest_m {
            speed = speed.min(0.0);
        }
        self.height = match is_step_down {
            true => floor_m,
            false => (self.height + speed * STEP_S).max(floor_m),
        };
        let was_in_flight = self.flight.is_some();
        self.flight = (self.height > floor_m || speed > 0.0).then_some((speed, left_m));
        let stands_on = support.filter(|_| self.flight.is_none());
        if was_in_flight && stands_on.is_some_and(|it| !it.floor.surface.is_hazard()) {
            self.deepest_fall_m = self.deepest_fall_m.max(left_m - self.height);
        }
        self.slip = stands_on
            .and_then(|it| world.downhill(&it))
            .unwrap_or_default()
            * SLIP_SPEED;
    }

    fn top_speed(&self, keys: Keys, conditions: &Conditions) -> f64 {
        match (self.sprinting, self.walking || keys.contains(Key::Descend)) {
            (true, _) => conditions.sprint_speed,
            (false, true) => conditions.walk_speed,
            (false, false) => conditions.run_speed,
        }
    }

    /// The velocity that `keys` ask for.
    pub fn wish(&self, keys: Keys, yaw: Bearing, conditions: &Conditions) -> Point {
        direction(keys, yaw).map_or(Point::default(), |it| {
            it.step() * self.top_speed(keys, conditions)
        })
    }

    fn drive(&mut self, keys: Keys, yaw: Bearing, conditions: &Conditions) {
        let (target, rate) = if let Some(direction) = direction(keys, yaw) {
            self.swing_to(direction);
            self.braking = None;
            let speed = self.top_speed(keys, conditions);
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
