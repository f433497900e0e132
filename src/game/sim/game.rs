//! The simulator on a tick, as the runtime and the trip runner drive it.

use super::Sim;
use super::random::{Random, Stream};
use crate::config::Config;
use crate::game::Game;
use crate::geo::Spot;
use crate::nav::{Controls, Observation};
use crate::plan::Map;
use crate::say::Problem;

/// The shortest and longest tick, however uneven they are.
const TICK_RANGE_MS: (f64, f64) = (10.0, 200.0);

/// A simulator whose clock moves on by one tick at each look.
#[derive(Clone, Debug)]
pub(crate) struct SimGame {
    pub sim: Sim,
    tick_ms: f64,
    jitter: f64,
    random: Random,
    started: bool,
}

impl SimGame {
    pub fn new(map: &Map, start: impl Into<Spot>, config: &Config, seed: u64) -> Self {
        Self {
            sim: Sim::new(map, start, config, seed),
            tick_ms: config.nav.tick_ms.into(),
            jitter: config.simulator.tick_jitter,
            random: Random::new(seed, Stream::Ticks),
            started: false,
        }
    }
}

impl Game for SimGame {
    fn observe(&mut self) -> Observation {
        if std::mem::replace(&mut self.started, true) {
            let tick_ms = self.tick_ms * (1.0 + self.random.between(-self.jitter, self.jitter));
            let (shortest, longest) = TICK_RANGE_MS;
            self.sim
                .advance(tick_ms.round().clamp(shortest, longest) / 1000.0);
        }
        self.sim.observe()
    }

    fn apply(&mut self, controls: &Controls) -> Result<(), Problem> {
        self.sim.apply(controls);
        Ok(())
    }

    fn release_all(&mut self) {
        self.sim.apply(&Controls::default());
    }
}
