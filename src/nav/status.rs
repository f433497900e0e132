//! What the navigator believes and has done, for the screen and the summary.

use std::sync::Arc;

use super::{Cover, GatherPhase, Keys, Outcome, State, SyncReason, ZipPhase};
use crate::geo::{Bearing, Point, Spot};
use crate::grid::Cell;
use crate::grid::terrain::TerrainLink;
use crate::plan::{Route, Teleport};

/// The trip as of the last tick.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "app"), allow(dead_code))]
pub(crate) struct Status {
    pub state: State,
    pub paused: bool,
    pub outcome: Option<Outcome>,
    pub goal: Spot,
    /// The best estimate, with drift taken out.
    pub position: Option<Point>,
    /// On a terrain, the height of the floor that the character is taken to be on.
    pub floor_y: Option<f64>,
    /// How far `position` may be from the truth.
    pub position_error_m: f64,
    pub heading: Option<Bearing>,
    pub route: Option<Arc<Route>>,
    /// The index in `route` of the waypoint being made for.
    pub next_waypoint: usize,
    pub remaining_m: f64,
    pub remaining_s: f64,
    pub held: Keys,
    pub sprinting: bool,
    pub sync_reason: Option<SyncReason>,
    pub zip_phase: Option<ZipPhase>,
    pub gather_phase: Option<GatherPhase>,
    /// What hides the world, if the game can tell.
    pub cover: Option<Cover>,
    /// The link or the lift that it is on.
    pub link: Option<TerrainLink>,
    /// Where the character waits to be teleported to.
    pub teleport: Option<Teleport>,
    /// Cells taken for blocked on this trip, each with its floor's height on a terrain.
    pub obstacles: Vec<(Cell, Option<f64>)>,
    /// Where the character has fallen or died on this trip.
    pub falls: Vec<Spot>,
    pub summary: Summary,
}

/// Where a trip's time went. Time paused is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Summary {
    pub time_s: f64,
    /// Indexed by `state as usize`.
    pub state_time_s: [f64; State::ALL.len()],
    /// These six add up to `time_s`.
    pub walking_s: f64,
    pub turning_s: f64,
    pub calibrating_s: f64,
    pub stuck_s: f64,
    pub riding_s: f64,
    pub waiting_s: f64,
    /// Of all that, the time from the end of the route on.
    pub gathering_s: f64,
    /// The item that was gathered.
    pub gathered: Option<String>,
    pub distance_m: f64,
    /// The first route's length and expected time.
    pub planned_m: f64,
    pub planned_s: f64,
    pub replans: u32,
    pub recoveries: u32,
    pub falls: u32,
    /// Indexed by `reason as usize`.
    pub calibrations: [u32; SyncReason::ALL.len()],
    pub rides: u32,
}

impl Summary {
    /// Counts `length_s` spent in `state`.
    pub(super) fn spend(
        &mut self,
        length_s: f64,
        state: State,
        is_calibrating: bool,
        is_moving: bool,
    ) {
        self.time_s += length_s;
        self.state_time_s[state as usize] += length_s;
        *match state {
            _ if is_calibrating => &mut self.calibrating_s,
            State::Stuck => &mut self.stuck_s,
            State::ZipLine if self.rides > 0 => &mut self.riding_s,
            _ if is_moving => &mut self.walking_s,
            State::Turn => &mut self.turning_s,
            _ => &mut self.waiting_s,
        } += length_s;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boarding_in_vain_is_not_riding() {
        let mut summary = Summary::default();
        summary.spend(4.0, State::ZipLineApproach, false, true);
        summary.spend(2.0, State::ZipLine, false, false);
        summary.rides = 1;
        summary.spend(1.0, State::ZipLine, false, false);
        let spent = [summary.walking_s, summary.waiting_s, summary.riding_s];
        assert_eq!(spent, [4.0, 2.0, 1.0]);
    }
}
