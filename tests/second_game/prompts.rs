//! Prompts, modelled unlike the built-in simulator's.
//!
//! Its reach is shorter, each thing has a delay of its own, a new row comes in at the top and the
//! list is sorted only now and then, a taken row lingers, and readings come late and undated.

use std::collections::VecDeque;

use fastrand::Rng;
use gridpilot::geo::Point;
use gridpilot::nav::{Controls, Key, Prompt};

const REACH_M: f64 = 2.2;
const SORTED_EVERY_S: f64 = 0.4;
const ROW_PX: u32 = 41;

struct Thing {
    name: &'static str,
    at: Point,
    delay_s: f64,
    near_since_s: Option<f64>,
    gone_s: f64,
}

pub struct Prompts {
    pub taken: Vec<&'static str>,
    things: Vec<Thing>,
    /// Indices of the things, top row first.
    rows: Vec<usize>,
    sorted_s: f64,
    readings: VecDeque<(f64, Vec<Prompt>)>,
    late_s: f64,
    random: Rng,
}

impl Prompts {
    pub fn new(things: &[(&'static str, Point)], seed: u64) -> Self {
        let mut random = Rng::with_seed(!seed);
        let thing = |&(name, at): &(&'static str, Point)| Thing {
            name,
            at,
            delay_s: 0.7 * random.f64(),
            near_since_s: None,
            gone_s: f64::INFINITY,
        };
        Self {
            taken: Vec::new(),
            things: things.iter().map(thing).collect(),
            rows: Vec::new(),
            sorted_s: 0.0,
            readings: VecDeque::new(),
            late_s: 0.1 + 0.3 * random.f64(),
            random,
        }
    }

    pub fn step(&mut self, at: Point, now_s: f64) {
        for (index, thing) in self.things.iter_mut().enumerate() {
            let is_near = thing.at.distance(at) <= REACH_M && now_s < thing.gone_s;
            thing.near_since_s = is_near.then(|| thing.near_since_s.unwrap_or(now_s));
            if !thing
                .near_since_s
                .is_some_and(|it| now_s >= it + thing.delay_s)
            {
                self.rows.retain(|&row| row != index);
            } else if !self.rows.contains(&index) {
                self.rows.insert(0, index);
            }
        }
        if now_s >= self.sorted_s + SORTED_EVERY_S {
            self.sorted_s = now_s;
            let gap_m = |row: &usize| self.things[*row].at.distance(at);
            self.rows.sort_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
        }
    }

    pub fn read(&mut self, now_s: f64) -> Vec<Prompt> {
        let row = |(place, &row): (u32, &usize)| {
            let at = [900, 400 + place * ROW_PX + self.random.u32(..3)];
            Prompt::new(self.things[row].name, Some(at))
        };
        let rows = (0..).zip(&self.rows).map(row).collect();
        self.readings.push_back((now_s, rows));
        while self
            .readings
            .get(1)
            .is_some_and(|it| it.0 <= now_s - self.late_s)
        {
            self.readings.pop_front();
        }
        self.readings[0].1.clone()
    }

    /// One press in ten is swallowed.
    pub fn receive(&mut self, controls: &Controls, now_s: f64) {
        let clicked = controls
            .click_at
            .map(|at| (at[1] - 400 + ROW_PX / 2) / ROW_PX);
        let place = clicked.or(controls.tap.contains(Key::Interact).then_some(0));
        let Some(&row) = place.and_then(|it| self.rows.get(it as usize)) else {
            return;
        };
        let thing = &mut self.things[row];
        if thing.gone_s.is_infinite() && self.random.u8(..10) > 0 {
            thing.gone_s = now_s + 1.5 * self.random.f64();
            self.taken.push(thing.name);
        }
    }
}
