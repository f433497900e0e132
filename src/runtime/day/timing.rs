//! How long stops are expected to take, before any route is planned.

use crate::config::Config;
use crate::geo::Spot;
use crate::nav::Items;
use crate::store::{Round, Stop};

/// Slowing down, seeing the prompt go, and getting under way again.
const STOP_S: f64 = 3.0;
/// A route is about this many times the straight line.
const WINDING: f64 = 1.25;

pub(super) struct Timing<'a> {
    pub config: &'a Config,
    pub items: &'a Items,
}

impl Timing<'_> {
    /// Of a way that costs as much as this far on foot.
    pub fn way_s(&self, cost_m: f64) -> f64 {
        cost_m / self.config.movement.sprint_speed
    }

    /// Each of `stops`, from where the first one's way begins.
    pub fn stops_s(&self, stops: &[Stop]) -> Vec<f64> {
        let mut last: Option<Spot> = None;
        Vec::from_iter(stops.iter().map(|stop| {
            let has_teleport = stop.teleport.is_some() && last.take().is_some();
            let spots = Vec::from_iter(last.into_iter().chain(stop.spots()));
            let straight_m: f64 = spots.windows(2).map(|it| it[0].at.distance(it[1].at)).sum();
            let cost_m = straight_m * if stop.via.is_empty() { WINDING } else { 1.0 }
                + self.config.teleport.cost_m * f64::from(has_teleport);
            let is_struck = stop.gathering(self.items).is_some_and(|it| it.is_struck());
            last = Some(stop.spot());
            self.way_s(cost_m)
                + STOP_S
                + stop.wait_s
                + self.config.gather.drops_s * f64::from(is_struck)
        }))
    }
}

pub(in crate::runtime) fn expected_s(round: &Round, config: &Config, items: &Items) -> Vec<f64> {
    Timing { config, items }.stops_s(&round.stops)
}
