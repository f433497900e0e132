//! The cost model, in integers, so that equal routes tie exactly.

use bytemuck::{Pod, Zeroable};

use super::moves::CellMove;
use crate::config::PlannerConfig;

/// A cost in units of 1 / [`CELL`] of a straight step on open ground.
pub(crate) type Cost = u64;

/// One straight step on open ground.
pub(crate) const CELL: Cost = 1 << 16;
/// What a diagonal step on open ground costs beyond a straight one.
pub(crate) const DIAGONAL_EXTRA: Cost = 27_146;
/// No one step or ride costs more, so that sums cannot overflow.
const DEAREST: Cost = 1 << 44;

/// The cost of `cells` straight steps. It is even, so that it can be halved.
pub(crate) fn from_cells(cells: f64) -> Cost {
    ((cells * (CELL / 2) as f64).round() as Cost).min(DEAREST) * 2
}

pub(crate) fn to_cells(cost: Cost) -> f64 {
    cost as f64 / CELL as f64
}

/// The cost of crossing so many rows and columns of open ground.
#[inline]
pub(crate) fn octile(rows: u32, cols: u32) -> Cost {
    Cost::from(rows.max(cols)) * CELL + Cost::from(rows.min(cols)) * DIAGONAL_EXTRA
}

/// All that decides the cost of stepping into a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CellFooting {
    /// How many cells of the wall margin are given up.
    pub wall: u8,
    /// On a free cell, how many cells of the frontier margin are given up; else a constant below.
    pub ground: u8,
}

impl CellFooting {
    /// The widest margin, and so more than can be given up of one.
    pub const MAX_MARGIN: u8 = 64;
    /// Water that is swum, for a body that swims. Its frontier margin is narrower by one.
    pub const SWUM: u8 = Self::MAX_MARGIN - 1;
    /// An unknown cell that may be crossed.
    pub const UNKNOWN: u8 = Self::MAX_MARGIN;
    /// Impassable but no wall: forbidden unknown ground, or outside the grid.
    pub const CLOSED: u8 = Self::UNKNOWN + 1;
    pub const BLOCKED: u8 = Self::CLOSED + 1;

    pub const OUTSIDE: Self = Self {
        wall: 0,
        ground: Self::CLOSED,
    };

    pub fn is_passable(self) -> bool {
        self.ground < Self::CLOSED
    }

    pub fn is_unknown(self) -> bool {
        self.ground == Self::UNKNOWN
    }

    /// Whether it differs from `other` by more than its margins.
    pub fn is_other_ground(self, other: Self) -> bool {
        self.ground != other.ground && self.ground.max(other.ground) >= Self::SWUM
    }

    pub fn is_blocked(self) -> bool {
        self.ground == Self::BLOCKED
    }
}

/// The cost of each kind of step.
pub(crate) struct StepCosts {
    /// The wall margin, or 0 if giving it up costs nothing.
    pub margin: u8,
    /// The frontier margin, or 0 if giving it up costs nothing.
    pub frontier_margin: u8,
    by_wall: [Cost; 256],
    by_ground: [Cost; 256],
    diagonal_extra: [Cost; 256],
    risk: f64,
    wall_penalty: f64,
    frontier_penalty: f64,
}

impl StepCosts {
    pub fn new(config: &PlannerConfig) -> Self {
        let margin = |cells: u32, penalty: f64| match penalty > 0.0 {
            true => cells.min(CellFooting::MAX_MARGIN.into()) as u8,
            false => 0,
        };
        let risk = config.risk_cost.max(1.0);
        let unknown = usize::from(CellFooting::UNKNOWN);
        let times = |penalty: f64| std::array::from_fn(|n| from_cells(penalty) * n as Cost);
        let mut by_ground = times(config.frontier_penalty).map(|cost| cost + CELL);
        by_ground[unknown] = from_cells(risk);
        let mut diagonal_extra = [DIAGONAL_EXTRA; 256];
        diagonal_extra[unknown] = from_cells(risk * to_cells(DIAGONAL_EXTRA));
        Self {
            margin: margin(config.margin, config.wall_penalty),
            frontier_margin: margin(config.frontier_margin, config.frontier_penalty),
            by_wall: times(config.wall_penalty),
            by_ground,
            diagonal_extra,
            risk,
            wall_penalty: config.wall_penalty,
            frontier_penalty: config.frontier_penalty,
        }
    }

    /// The same, with water that costs `factor` times as much as open ground.
    pub fn with_swimming(mut self, factor: f64) -> Self {
        let swum = usize::from(CellFooting::SWUM);
        self.by_ground[swum] = from_cells(factor);
        self.diagonal_extra[swum] = from_cells(factor * to_cells(DIAGONAL_EXTRA));
        self.frontier_margin = self.frontier_margin.min(CellFooting::SWUM);
        self
    }

    #[inline]
    pub fn straight(&self, into: CellFooting) -> Cost {
        self.by_wall[usize::from(into.wall)] + self.by_ground[usize::from(into.ground)]
    }

    #[inline]
    pub fn diagonal_extra(&self, into: CellFooting) -> Cost {
        self.diagonal_extra[usize::from(into.ground)]
    }

    #[inline]
    pub fn step(&self, into: CellFooting, diagonal: bool) -> Cost {
        self.straight(into) + Cost::from(diagonal) * self.diagonal_extra(into)
    }

    /// Whether a cell gives up all of the wall margin that one can.
    pub fn is_beside_wall(&self, footing: CellFooting) -> bool {
        footing.wall > 0 && footing.wall >= self.margin.saturating_sub(1)
    }

    /// Whether a cell of wall margin, and one of frontier margin, costs more than
    /// stepping aside and back to avoid it.
    pub fn worth_avoiding(&self) -> (bool, bool) {
        let detour = 2 * DIAGONAL_EXTRA;
        (self.by_wall[1] > detour, self.by_ground[1] - CELL > detour)
    }

    /// Half of what a straight step into a cell costs beyond one on open ground.
    ///
    /// With the start's added and the end's taken off, a walk costs the same both ways.
    #[inline]
    pub fn half_surcharge(&self, footing: CellFooting) -> Cost {
        (self.straight(footing) - CELL) / 2
    }

    /// The cost of a step in cells, with no rounding.
    pub fn unrounded(&self, into: CellFooting, step: CellMove) -> f64 {
        let wall = self.wall_penalty * f64::from(into.wall);
        match into.is_unknown() {
            true => wall + step.length() * self.risk,
            false => wall + step.length() + self.frontier_penalty * f64::from(into.ground),
        }
    }
}
