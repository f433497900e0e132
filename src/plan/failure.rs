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

/// Why there is no route. In JSON it is its `reason`, and a `message` in English.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum NoRoute {
    /// An end lies beyond any map.
    NotAPoint {
        end: WhichEnd,
    },
    /// An end is off the map, which lies between `low` and `high`. In this and the next four,
    /// no passable cell is within `radius` cells of it.
    OffTheMap {
        end: WhichEnd,
        at: Point,
        radius: u32,
        low: Point,
        high: Point,
    },
    OnUnknown {
        end: WhichEnd,
        at: Point,
        radius: u32,
    },
    InKeepOut {
        end: WhichEnd,
        at: Point,
        radius: u32,
    },
    OnPaintedWall {
        end: WhichEnd,
        at: Point,
        radius: u32,
    },
    OnWall {
        end: WhichEnd,
        at: Point,
        radius: u32,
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

impl std::error::Error for NoRoute {}

impl NoRoute {
    /// The kind of failure.
    pub fn reason(&self) -> NoRouteReason {
        match self {
            Self::NotAPoint { end }
            | Self::OffTheMap { end, .. }
            | Self::OnUnknown { end, .. }
            | Self::InKeepOut { end, .. }
            | Self::OnPaintedWall { end, .. }
            | Self::OnWall { end, .. } => match end {
                WhichEnd::Start => NoRouteReason::StartBlocked,
                WhichEnd::Goal => NoRouteReason::GoalBlocked,
            },
            Self::UnknownForbidden => NoRouteReason::UnknownForbidden,
            Self::Unreachable | Self::UnreachableFromRack => NoRouteReason::Unreachable,
            Self::ExpansionCap { .. } => NoRouteReason::ExpansionCap,
            Self::OutOfMemory { .. } => NoRouteReason::OutOfMemory,
        }
    }

    /// Why the `end` at `spot` has no passable cell.
    pub(super) fn blocked(map: &Map, config: &Config, end: WhichEnd, spot: Spot) -> Self {
        let (grid, at, radius) = (&map.grid, spot.at, config.planner.snap_radius);
        let low = grid.meta().origin.ground();
        let high = low + Point::new(grid.cols() as f64, grid.rows() as f64) * grid.cell_size();
        match (grid.terrain_at(at), map.amendment_under(spot)) {
            _ if !at.is_valid() => Self::NotAPoint { end },
            (None, _) => Self::OffTheMap {
                end,
                at,
                radius,
                low,
                high,
            },
            (Some(Terrain::Unknown), _) if !config.planner.allow_unknown => {
                Self::OnUnknown { end, at, radius }
            }
            (_, Some(Amendment::KeptOut)) => Self::InKeepOut { end, at, radius },
            (_, Some(Amendment::Closed)) => Self::OnPaintedWall { end, at, radius },
            _ => Self::OnWall { end, at, radius },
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
