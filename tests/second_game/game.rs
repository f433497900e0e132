//! A game modelled unlike the built-in simulator wherever the known facts allow.
//!
//! Its velocity eases instead of ramping, its body turns at a fixed rate toward
//! the way it really moves, it snags on corners, its odometry drifts in a
//! direction that changes at each re-anchor, and its feed's lag wobbles.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;
use gridpilot::geo::{Bearing, Point, Point3};
use gridpilot::grid::{Cell, Grid, Terrain};
use gridpilot::nav::{Controls, Key, Keys, Observation, Pose};

use crate::prompts::Prompts;

const STEP_S: f64 = 0.01;
const RADIUS_M: f64 = 0.3;

#[derive(Clone, Debug)]
pub struct Conditions {
    pub absolute: bool,
    pub tick_s: f64,
    speed_scale: f64,
    ease_s: f64,
    slide_m: f64,
    gain: f64,
    input_delay_s: f64,
    pose_delay_s: f64,
    dates_poses: bool,
    wild_share: f64,
    drift: f64,
    noise_m: f64,
    feed_period_s: f64,
    feed_lag_s: f64,
}

impl Conditions {
    pub fn usual(absolute: bool) -> Self {
        Self {
            absolute,
            tick_s: 0.05,
            speed_scale: 1.0,
            ease_s: 0.1,
            slide_m: 0.5,
            gain: 1.0,
            input_delay_s: 0.05,
            pose_delay_s: 0.1,
            dates_poses: true,
            wild_share: 0.0,
            drift: 0.01,
            noise_m: 0.15,
            feed_period_s: 1.0,
            feed_lag_s: 0.5,
        }
    }

    pub fn drawn(random: &mut Rng) -> Self {
        let mut between = |least: f64, most: f64| least + (most - least) * random.f64();
        Self {
            absolute: between(0.0, 1.0) < 0.5,
            tick_s: [0.05, 0.05, 0.1, 0.2][between(0.0, 4.0) as usize],
            speed_scale: between(0.75, 1.25),
            ease_s: between(0.07, 0.25),
            slide_m: between(0.5, 1.0),
            gain: between(-1.0, 1.0).exp2(),
            input_delay_s: between(0.05, 0.15),
            pose_delay_s: between(0.1, 0.25),
            dates_poses: between(0.0, 1.0) < 0.6,
            wild_share: 0.01,
            drift: between(0.01, 0.02),
            noise_m: between(0.15, 0.4),
            feed_period_s: between(1.0, 5.0),
            feed_lag_s: between(0.5, 2.0),
        }
    }

    pub fn sprint_speed(&self) -> f64 {
        9.0 * self.speed_scale
    }
}

/// Cells that block the way although the grid does not say so.
#[derive(Clone, Debug, Default)]
pub struct Unmapped {
    pub tall: HashSet<Cell>,
    pub low: HashSet<Cell>,
}

#[derive(Clone, Copy)]
struct Moment {
    position: Point,
    heading: Bearing,
    speed: f64,
}

pub struct Game<'a> {
    pub position: Point,
    pub walking: bool,
    pub touching_s: f64,
    pub prompts: Option<Prompts>,
    grid: &'a Grid,
    unmapped: &'a Unmapped,
    conditions: Conditions,
    random: Rng,
    camera_deg: f64,
    heading: Bearing,
    velocity: Point,
    held: Keys,
    sprinting: bool,
    lands_at_s: f64,
    inputs: VecDeque<(f64, Controls)>,
    past: Vec<Moment>,
    locator: Locator,
}

#[derive(Default)]
struct Locator {
    error: Point,
    error_per_m: Point,
    last_seen: Point,
    since_anchor_m: f64,
    sync_seq: u64,
    feed: [Point; 2],
    next_feed_s: f64,
}

impl<'a> Game<'a> {
    pub fn new(
        grid: &'a Grid,
        unmapped: &'a Unmapped,
        start: Point,
        conditions: Conditions,
        seed: u64,
    ) -> Self {
        let mut random = Rng::with_seed(seed);
        let heading = Bearing::new(360.0 * random.f64());
        let locator = Locator {
            error_per_m: step(360.0 * random.f64()) * conditions.drift,
            last_seen: start,
            feed: [start; 2],
            next_feed_s: conditions.feed_period_s * random.f64(),
            ..Locator::default()
        };
        Self {
            position: start,
            walking: false,
            touching_s: 0.0,
            prompts: None,
            grid,
            unmapped,
            conditions,
            camera_deg: 360.0 * random.f64(),
            random,
            heading,
            velocity: Point::default(),
            held: Keys::default(),
            sprinting: false,
            lands_at_s: 0.0,
            inputs: VecDeque::new(),
            past: vec![Moment {
                position: start,
                heading,
                speed: 0.0,
            }],
            locator,
        }
    }

    pub fn now_s(&self) -> f64 {
        (self.past.len() - 1) as f64 * STEP_S
    }

    pub fn observe(&mut self) -> Observation {
        let (now_s, conditions) = (self.now_s(), self.conditions.clone());
        let seen = self.ago(conditions.pose_delay_s);
        let is_new_sample = now_s >= self.locator.next_feed_s;
        if is_new_sample {
            let lag_s = conditions.feed_lag_s * (0.95 + 0.1 * self.random.f64());
            self.locator.feed = [self.locator.feed[1], self.ago(lag_s).position];
            self.locator.next_feed_s += conditions.feed_period_s;
        }
        let locator = &mut self.locator;
        let moved_m = locator.last_seen.distance(seen.position);
        locator.last_seen = seen.position;
        locator.error += locator.error_per_m * moved_m;
        locator.since_anchor_m += moved_m;

        let [earlier, latest] = locator.feed;
        let is_at_rest = seen.speed < 0.2 && earlier.distance(latest) < 0.5;
        let agrees = latest.distance(seen.position + locator.error) < 0.1;
        if is_at_rest && is_new_sample && !agrees {
            locator.error = latest - seen.position;
            locator.error_per_m = step(360.0 * self.random.f64()) * conditions.drift;
            locator.sync_seq += 1;
        }
        if is_at_rest && (is_new_sample || agrees) {
            locator.since_anchor_m = 0.0;
        }
        let error = match conditions.absolute {
            true => Point::new(self.normal(), self.normal()) * conditions.noise_m,
            false => self.locator.error,
        };
        let is_wild = self.random.f64() < conditions.wild_share;
        let heading_error = if is_wild {
            360.0 * self.random.f64()
        } else {
            1.6 * self.normal()
        };
        let mut pose = Pose::new(
            seen.position + error,
            Bearing::new(seen.heading.degrees() + heading_error),
        );
        pose.sample_t = conditions
            .dates_poses
            .then_some(now_s - conditions.pose_delay_s);
        pose.absolute = conditions.absolute;
        pose.rest = is_at_rest;
        pose.ws_xyz = Some(Point3::new(latest.x, 0.0, latest.z));
        if !conditions.absolute {
            pose.sync_seq = self.locator.sync_seq;
            pose.sync_checked = is_at_rest && agrees;
            pose.sync_needed = self.locator.since_anchor_m > 100.0;
        }
        let mut seen = Observation::new(now_s, Some(pose));
        seen.prompts = self.prompts.as_mut().map(|it| it.read(now_s));
        seen
    }

    /// Sends `controls` and lets a tick go by.
    pub fn play(&mut self, controls: Controls) {
        self.inputs
            .push_back((self.now_s() + self.conditions.input_delay_s, controls));
        self.wait(self.conditions.tick_s);
    }

    pub fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds / STEP_S).round() as u32 {
            let now_s = self.now_s();
            while let Some((_, controls)) = self
                .inputs
                .pop_front_if(|(due_s, _)| *due_s <= now_s + 1e-9)
            {
                self.receive(&controls);
            }
            self.move_body();
            if let Some(prompts) = &mut self.prompts {
                prompts.step(self.position, now_s);
            }
        }
    }

    fn receive(&mut self, controls: &Controls) {
        self.camera_deg += f64::from(controls.mouse[0]) * 0.084 * self.conditions.gain;
        self.held = controls.hold;
        let now_s = self.now_s();
        if let Some(prompts) = &mut self.prompts {
            prompts.receive(controls, now_s);
        }
        self.sprinting = (self.sprinting || controls.tap.contains(Key::Sprint))
            && self.held.contains(Key::Forward);
        self.walking ^= controls.tap.contains(Key::WalkToggle);
        if controls.tap.contains(Key::Jump) && self.now_s() >= self.lands_at_s {
            self.lands_at_s = self.now_s() + 0.6;
        }
    }

    fn move_body(&mut self) {
        let ways = [
            (Key::Forward, 0.0),
            (Key::Right, 90.0),
            (Key::Back, 180.0),
            (Key::Left, 270.0),
        ];
        let way = ways.into_iter().find(|&(key, _)| self.held.contains(key));
        let speed = self.conditions.speed_scale
            * match (self.walking, self.sprinting) {
                (true, _) => 1.5,
                (false, false) => 6.0,
                (false, true) => 9.0,
            };
        let (asked, ease_s) = match way {
            Some((_, offset)) => (
                step(self.camera_deg + offset) * speed,
                self.conditions.ease_s,
            ),
            None => (
                Point::default(),
                self.conditions.slide_m / self.conditions.sprint_speed(),
            ),
        };
        self.velocity += (asked - self.velocity) * (1.0 - (-STEP_S / ease_s).exp());

        let before = self.position;
        let mut touched = false;
        for axis in [
            Point::new(self.velocity.x, 0.0),
            Point::new(0.0, self.velocity.z),
        ] {
            let next = self.position + axis * STEP_S;
            if self.fits(next) {
                self.position = next;
            } else {
                touched = true;
            }
        }
        self.touching_s += if touched { STEP_S } else { 0.0 };
        let speed = before.distance(self.position) / STEP_S;
        if speed > 0.3 {
            let turn = self.heading.turn_to(before.bearing_to(self.position));
            self.heading = Bearing::new(self.heading.degrees() + turn.clamp(-6.0, 6.0));
        }
        self.past.push(Moment {
            position: self.position,
            heading: self.heading,
            speed,
        });
    }

    fn fits(&self, at: Point) -> bool {
        // Once on top of something low, the character can run off it.
        let is_raised = self.now_s() < self.lands_at_s
            || self.overlaps(self.position, |cell| self.unmapped.low.contains(&cell));
        !self.overlaps(at, |cell| {
            matches!(self.grid.terrain(cell), None | Some(Terrain::Blocked))
                || self.unmapped.tall.contains(&cell)
                || !is_raised && self.unmapped.low.contains(&cell)
        })
    }

    fn overlaps(&self, at: Point, is_solid: impl Fn(Cell) -> bool) -> bool {
        let half = self.grid.cell_size() / 2.0;
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)]
            .into_iter()
            .any(|(x, z)| {
                let cell = self.grid.cell_at(at + Point::new(x, z) * RADIUS_M);
                let off = at - self.grid.centre(cell);
                let gap_m = (off.x.abs() - half)
                    .max(0.0)
                    .hypot((off.z.abs() - half).max(0.0));
                gap_m < RADIUS_M && is_solid(cell)
            })
    }

    fn ago(&self, seconds: f64) -> Moment {
        self.past[(self.past.len() - 1).saturating_sub((seconds / STEP_S).round() as usize)]
    }

    fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.random.f64()).sum::<f64>() - 6.0
    }
}

pub fn step(degrees: f64) -> Point {
    Point::new(degrees.to_radians().sin(), degrees.to_radians().cos())
}
