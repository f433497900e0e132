//! Seeded random numbers that come out the same on every system.

use crate::geo::{Bearing, Point};

/// What a stream of numbers is for. Each has its own, so that drawing more
/// from one leaves the others as they were.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Start = 1,
    Conditions,
    Sensors,
    Faults,
    Racks,
    Ticks,
    Trip,
    Scenery,
    Mischief,
    Things,
}

#[derive(Clone, Debug)]
pub(crate) struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64, stream: Stream) -> Self {
        Self(fastrand::Rng::with_seed(mix(mix(seed) ^ stream as u64)))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.0.f64() < share
    }

    /// A number below `count`, which must not be 0.
    pub fn index(&mut self, count: usize) -> usize {
        self.0.u64(..count as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.index(items.len())])
    }

    pub fn bearing(&mut self) -> Bearing {
        Bearing::new(self.between(0.0, 360.0))
    }

    /// Two independent normal values with a standard deviation of 1.
    pub fn normal_pair(&mut self) -> Point {
        let length = (2.0 * self.wait(1.0)).sqrt();
        self.bearing().step() * length
    }

    /// The time to the next of events that come at random, `mean` apart.
    pub fn wait(&mut self, mean: f64) -> f64 {
        -mean * libm::log(1.0 - self.0.f64())
    }
}

/// A number from 0 up to 1 that is fixed by `seed`, `a` and `b`.
pub(crate) fn fixed_share(seed: u64, a: u64, b: u64) -> f64 {
    (mix(mix(mix(seed) ^ a) ^ b) >> 11) as f64 / (1u64 << 53) as f64
}

/// SplitMix64's output function: near seeds give unrelated results.
fn mix(seed: u64) -> u64 {
    let x = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}
