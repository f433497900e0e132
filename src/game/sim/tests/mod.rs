//! The simulator, measured against the figures that it is meant to model.

mod faults;
mod floors;
mod links;
mod motion;
mod senses;
mod zip;

use super::*;
use crate::geo::Point;
use crate::grid::{Grid, Meta};
use crate::nav::Pose;
use crate::plan::Rack;

const START: Point = Point::new(50.5, 50.5);
const TICK_S: f64 = 0.05;

fn field() -> Grid {
    Grid::filled(100, 400, Terrain::Free, Meta::default())
}

/// A character at `START` whose body and camera face east, and level.
fn sim_on(grid: Grid, racks: Vec<Rack>, settings: &[&str], seed: u64) -> Sim {
    let mut config = Config::default();
    for setting in settings {
        config.set(&format!("simulator.{setting}")).unwrap();
    }
    let mut sim = Sim::new(&Map::new(grid, racks), START, &config, seed);
    sim.body.heading = Bearing::new(90.0);
    sim.camera = Camera {
        yaw: sim.body.heading,
        pitch: 0.0,
    };
    sim
}

fn sim(settings: &[&str]) -> Sim {
    sim_on(field(), Vec::new(), settings, 1)
}

impl Sim {
    /// Holds `hold`, taps `tap`, and gives what is seen at each tick of the next `seconds`.
    fn play(&mut self, hold: &[Key], tap: &[Key], seconds: f64) -> Vec<Observation> {
        self.apply(&Controls {
            hold: hold.to_vec().into(),
            tap: tap.to_vec().into(),
            ..Controls::default()
        });
        let tick = |_| {
            self.advance(TICK_S);
            self.observe()
        };
        (0..(seconds / TICK_S).round() as u32).map(tick).collect()
    }

    fn pose_after(&mut self, hold: &[Key], seconds: f64) -> Pose {
        self.play(hold, &[], seconds).pop().unwrap().pose.unwrap()
    }

    fn fault(&mut self, text: &str) {
        self.schedule(text.parse().unwrap());
    }

    fn at(&self) -> Point {
        self.body.position
    }
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected} ± {tolerance}"
    );
}
