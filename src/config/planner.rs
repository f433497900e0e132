//! The planner's settings.

use serde::{Deserialize, Serialize};

use super::schema::section;

pub(crate) const MOST_REACH_M: f64 = 500.0;

section! {
    /// What a route costs, and how it is searched for. Costs are in cells.
    ["planner"] pub struct PlannerConfig {
        /// Whether routes may cross unknown cells.
        allow_unknown: bool = false;
        /// A route that may not can still cross this many metres of them at each end.
        end_reach_m: f64 = 0.0, 0.0 => MOST_REACH_M;
        /// The cost of an unknown cell, as a multiple of a free one.
        risk_cost: f64 = 5.0, 1.0 => 1000.0;
        /// Routes try to stay this many cells from a wall, and half as many again from a drop.
        margin: u32 = 3, 0 => 64;
        /// The cost of each cell of margin that is given up.
        wall_penalty: f64 = 1.0, 0.0 => 1000.0;
        /// Routes try to stay this many cells from unknown ground.
        frontier_margin: u32 = 2, 0 => 64;
        /// The cost of each cell of frontier margin that is given up.
        frontier_penalty: f64 = 1.0, 0.0 => 1000.0;
        /// On a terrain, the cost of a jump, as metres of walking.
        jump_cost_m: f64 = 3.0, 0.0 => 100_000.0;
        /// On a terrain, the cost of each metre of a drop, as metres of walking.
        drop_cost: f64 = 2.0, 0.0 => 1000.0;
        /// What a jump or a drop costs besides, if it has to be lined up with.
        leap_cost_m: f64 = 15.0, 0.0 => 100_000.0;
        /// What one costs for its risk on a navmesh, which shows no walls or railings.
        unseen_leap_cost_m: f64 = 250.0, 0.0 => 100_000.0;
        /// How far a straight leg may stray from the cells that it replaces, in metres.
        waypoint_tolerance: f64 = 2.0, 0.0 => 1000.0;
        /// How far an end on an impassable cell may be moved, in cells.
        snap_radius: u32 = 16, 0 => 1024;
        /// Past this many expansions the search starts again, quicker but not exact.
        max_expand: u64 = 20_000_000, 1 => 1_000_000_000_000;
        /// Search threads; 0 is one for each core.
        workers: usize = 0, 0 => 256;
    }
}

section! {
    /// What riding a zip line costs, as metres of walking.
    ["zip"] pub struct ZipConfig {
        /// Whether routes may use zip lines.
        enabled: bool = true;
        /// The cost of a metre ridden.
        cost_factor: f64 = 0.2, 0.0 => 100.0;
        /// The cost of getting on and off.
        boarding_cost_m: f64 = 30.0, 0.0 => 100_000.0;
        /// The cost of each hop after the first.
        hop_cost_m: f64 = 10.0, 0.0 => 100_000.0;
        /// Two racks link within the "larger" of their reaches, or within "both".
        range_rule: RangeRule = RangeRule::Larger;
    }
}

section! {
    /// Beginning a route with a teleport, which your command, the map screen or you make.
    ["teleport"] pub(crate) struct TeleportConfig {
        /// Whether routes may begin with one.
        enabled: bool = true;
        /// What one costs, as metres of walking.
        cost_m: f64 = 150.0, 0.0 => 100_000.0;
        /// The character has got there once it is this near to the point, in metres.
        radius_m: f64 = 25.0, 1.0 => 1000.0;
        /// How long to wait for that, in seconds.
        timeout_s: f64 = 600.0, 1.0 => 86_400.0;
        /// A program to run for each, and its arguments, in which {name}, {map}, {x}, {y} and {z}
        /// stand for the point's. No shell reads them. If it fails, the map screen is tried.
        command: Vec<String> as Secret = Vec::new();
    }
}

/// Whose reach decides whether two racks link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RangeRule {
    /// One rack must reach the other.
    Larger,
    /// Each rack must reach the other.
    Both,
}
