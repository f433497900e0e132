//! Lower bounds on the cost from anywhere to one goal: the search's heuristic.
//!
//! A route either walks all the way or has a last ride. Each kind gets a bound
//! of its own, and the lesser holds, so racks do not weaken the bound for walking.

use super::landmarks::{Landmarks, Sights};
use super::request_map::RequestMap;
use super::shared::least_ride_share;
use super::tile::{CellTile, TILE_CELLS};
use crate::grid::Cell;
use crate::plan::search::costs::{self, Cost, StepCosts};

/// What the landmarks say of each cell of a tile, in their own units.
pub(super) struct TileBounds {
    walking: [u16; TILE_CELLS],
    riding: [u16; TILE_CELLS],
    either: [u16; TILE_CELLS],
}

impl TileBounds {
    pub const EMPTY: Self = Self {
        walking: [0; TILE_CELLS],
        riding: [0; TILE_CELLS],
        either: [0; TILE_CELLS],
    };
}

/// A factor on a cost, in 1024ths.
#[derive(Clone, Copy, Default)]
struct Factor(u64);

impl Factor {
    fn at_most(factor: f64) -> Self {
        Self((factor.min(1000.0) * 1024.0) as u64)
    }

    #[inline]
    fn of(self, cost: Cost) -> Cost {
        (cost >> 10) * self.0
    }
}

/// The bound on routes with a ride in them.
struct Riding<'a> {
    /// No ride costs less than this share of walking it over open ground.
    share: Factor,
    /// What the walk from the last rack adds to that share of the whole way.
    last_walk: Cost,
    sights: Sights<'a>,
    /// The same table aimed at the goal itself, which bounds routes of either kind.
    either: Sights<'a>,
}

pub(super) struct CostBounds<'a> {
    costs: &'a StepCosts,
    /// With none, every bound is 0.
    goal: Option<Cell>,
    walking: Sights<'a>,
    riding: Option<Riding<'a>>,
    weight: Factor,
}

impl<'a> CostBounds<'a> {
    /// For a search that spreads evenly.
    pub fn none(asked: &RequestMap<'a>) -> Self {
        Self {
            costs: &asked.shared.ground.costs,
            goal: None,
            walking: Sights::default(),
            riding: None,
            weight: Factor::default(),
        }
    }

    pub fn new(asked: &RequestMap<'a>, goal: Cell, landmarks: Option<&'a Landmarks>) -> Self {
        let walking = landmarks.and_then(|landmarks| landmarks.walking.as_ref());
        let mut bounds = Self {
            goal: Some(goal),
            walking: walking
                .map(|table| table.sights(asked, &[(goal, 0)]))
                .unwrap_or_default(),
            ..Self::none(asked)
        };
        let share = match (asked.limits.may_ride(), asked.only_dearer) {
            (false, _) => 1.0,
            (true, true) => asked.shared.least_ride_share,
            (true, false) => {
                least_ride_share(&asked.shared.lines, &asked.shared.map, &asked.layout.feet)
            }
        };
        // The heuristic is `share` times the octile distance, and its weight is the
        // greater of the risk cost and 1 / `share`.
        bounds.weight = Factor::at_most((asked.shared.config.planner.risk_cost * share).max(1.0));
        if asked.limits.may_ride() {
            bounds.riding = bounds.riding(asked, goal, share, landmarks);
        }
        bounds
    }

    /// `None` if no ride ends where the goal can be walked to.
    fn riding(
        &self,
        asked: &RequestMap,
        goal: Cell,
        share: f64,
        landmarks: Option<&'a Landmarks>,
    ) -> Option<Riding<'a>> {
        let region = asked.layout.regions.at(goal)?;
        let landings = asked.layout.feet.iter().flatten();
        let landings = landings.filter(|foot| foot.can_leave && foot.region == region);
        let table = landmarks.and_then(|landmarks| landmarks.riding.as_ref());
        let either = table
            .map(|table| table.sights(asked, &[(goal, 0)]))
            .unwrap_or_default();
        let walk_from = |cell| {
            self.octile(cell)
                .max(self.walking.at_cell(asked, cell))
                .max(either.at_cell(asked, cell))
        };
        let last_walks: Vec<_> = landings
            .map(|foot| (foot.cell, walk_from(foot.cell)))
            .collect();
        let share = Factor::at_most(share);
        // Rounding a share down must not make the rest of it too great.
        let beyond_share =
            |&(cell, walk): &(Cell, Cost)| walk.saturating_sub(share.of(self.octile(cell) + 1024));

        Some(Riding {
            share,
            either,
            last_walk: last_walks.iter().map(beyond_share).min()?,
            sights: table
                .map(|table| table.sights(asked, &last_walks))
                .unwrap_or_default(),
        })
    }

    /// Works out the bounds of the tile with this number.
    pub fn fill(&self, number: usize, bounds: &mut TileBounds) {
        bounds.walking = self.walking.of_tile(number);
        if let Some(riding) = &self.riding {
            bounds.riding = riding.sights.of_tile(number);
            bounds.either = riding.either.of_tile(number);
        }
    }

    /// Keeps only the landmarks that say most of the way from `start`.
    pub fn seen_from(mut self, asked: &RequestMap, start: Cell) -> Self {
        self.walking.keep_best(asked, start);
        if let Some(riding) = &mut self.riding {
            riding.sights.keep_best(asked, start);
            riding.either.keep_best(asked, start);
        }
        self
    }

    #[inline]
    fn octile(&self, cell: Cell) -> Cost {
        self.goal.map_or(0, |goal| {
            costs::octile(cell.row.abs_diff(goal.row), cell.col.abs_diff(goal.col))
        })
    }

    /// From `cell`, which is at `spot` in a tile with these `bounds`.
    #[inline(always)]
    pub fn at_spot(&self, tile: &CellTile, bounds: &TileBounds, cell: Cell, spot: usize) -> Cost {
        let octile = self.octile(cell);
        let surcharge = self.costs.half_surcharge(tile.footing(spot));
        let walking = octile.max(self.walking.cost(bounds.walking[spot], surcharge));
        let Some(riding) = &self.riding else {
            return walking;
        };
        let by_landmarks = riding.sights.cost(bounds.riding[spot], surcharge);
        let walking = walking.max(riding.either.cost(bounds.either[spot], surcharge));
        walking.min(by_landmarks.max(riding.share.of(octile) + riding.last_walk))
    }

    /// From the top of a rack that stands on `cell`.
    pub fn on_rack(&self, cell: Cell) -> Cost {
        self.riding
            .as_ref()
            .map_or(0, |r| r.share.of(self.octile(cell)) + r.last_walk)
    }

    /// No lower bound, but a guess that draws the search towards the goal.
    pub fn weighted(&self, cell: Cell) -> Cost {
        self.weight.of(self.octile(cell))
    }
}
