//! Why there is no route.

use serde::Serialize;

use super::map::Map;
use super::obstacles::Amendment;
use super::route::{Route, WhichEnd};
use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::grid::Terrain;

/// What a search came to; `None` if it was cancelled.
pub(super) type Planned = Option<Result<Route, Failure>>;

/// Why one of the many searches that a request may take gave no route. Finding out more can
/// take another search, so only the failure that is answered with is made a [`NoRoute`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Failure {
    Blocked(WhichEnd, Spot),
    /// Nothing leads from this start to the goal.
    Apart(Spot),
    Cap,
    Memory {
        expanded: u64,
    },
}

/// Why there is no route. It displays the cause and the way out.
/// In JSON it is its `reason`, and a `message` in English.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoRoute(pub(crate) NoRouteCause);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NoRouteCause {
    /// An end lies beyond any map.
    NotAPoint {
        end: WhichEnd,
    },
    /// No passable cell is within `radius` cells of an end.
    Blocked {
        end: WhichEnd,
        at: Point,
        radius: u32,
        on: Impassable,
    },
    /// Only unknown ground connects the two ends.
    UnknownForbidden,
    Unreachable,
    UnreachableFromRack,
    /// The search gave up at `planner.max_expand`.
    ExpansionCap {
        cap: u64,
    },
    OutOfMemory {
        expanded: u64,
    },
}

/// What a blocked end lies on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Impassable {
    /// The map lies between `low` and `high`.
    OffTheMap {
        low: Point,
        high: Point,
    },
    Unknown,
    KeepOut,
    PaintedWall,
    Wall,
}

impl std::error::Error for NoRoute {}

impl NoRoute {
    /// The kind of failure.
    pub fn reason(&self) -> NoRouteReason {
        use NoRouteCause::*;
        match self.0 {
            NotAPoint { end } | Blocked { end, .. } => match end {
                WhichEnd::Start => NoRouteReason::StartBlocked,
                WhichEnd::Goal => NoRouteReason::GoalBlocked,
            },
            UnknownForbidden => NoRouteReason::UnknownForbidden,
            Unreachable | UnreachableFromRack => NoRouteReason::Unreachable,
            ExpansionCap { .. } => NoRouteReason::ExpansionCap,
            OutOfMemory { .. } => NoRouteReason::OutOfMemory,
        }
    }
}

impl NoRouteCause {
    /// Why the `end` at `spot` has no passable cell.
    pub(super) fn blocked(map: &Map, config: &Config, end: WhichEnd, spot: Spot) -> Self {
        let (grid, at, radius) = (&map.grid, spot.at, config.planner.snap_radius);
        let low = grid.meta().origin.ground();
        let high = low + Point::new(grid.cols() as f64, grid.rows() as f64) * grid.cell_size();
        let on = match (grid.terrain_at(at), map.amendment_under(spot)) {
            _ if !at.is_valid() => return Self::NotAPoint { end },
            (None, _) => Impassable::OffTheMap { low, high },
            (Some(Terrain::Unknown), _) if !config.planner.allow_unknown => Impassable::Unknown,
            (_, Some(Amendment::KeptOut)) => Impassable::KeepOut,
            (_, Some(Amendment::Closed)) => Impassable::PaintedWall,
            _ => Impassable::Wall,
        };
        Self::Blocked {
            end,
            at,
            radius,
            on,
        }
    }
}

/// The kinds of failure to plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoRouteReason {
    /// Nothing connects the two ends.
    Unreachable,
    /// Only unknown cells connect them.
    UnknownForbidden,
    /// The search gave up at `planner.max_expand`.
    ExpansionCap,
    /// The start has no passable cell near it.
    StartBlocked,
    /// The goal has no passable cell near it.
    GoalBlocked,
    /// The system had no more memory for the search.
    OutOfMemory,
}
