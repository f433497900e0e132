//! What a body can do on a terrain, and what it costs.

use crate::config::{BodyConfig, Config};
use crate::geo::Point;
use crate::grid::terrain::{MadeFrom, TerrainFloor};
use crate::grid::{Cell, Grid};
use crate::plan::LeapKind;
use crate::plan::search::costs::{self, Cost, StepCosts};

/// A gap must be this much wider than the body, in metres.
const SPARE_M: f64 = 0.05;
/// Bounds the work on a terrain of very small cells.
const MOST_CELLS: f64 = 16.0;
/// A leg may pass no nearer than this share of a cell to a corner that it could not walk round.
const MOST_CLEARANCE: f64 = 0.45;
/// A cliff's face and the rounding of its edge take up about this many cells.
const FACE_CELLS: i32 = 2;

pub(super) struct Rules {
    pub body: BodyConfig,
    pub costs: StepCosts,
    pub allow_unknown: bool,
    /// The side of the square of floors that the body needs, in cells.
    pub width: i32,
    /// How many cells a jump or a drop may cross.
    pub leap_cells: i32,
    /// Half as much again as the wall margin.
    pub drop_margin: u8,
    /// How far a straight leg keeps from the corner of what it cannot enter, in cells.
    pub clearance: f64,
    pub made_from: MadeFrom,
    /// From the middle of a cell to that of the body's square, which for an even width is a corner.
    shift: Point,
    jump: Cost,
    /// In cells, for each metre fallen.
    drop_per_m: f64,
}

impl Rules {
    pub fn new(grid: &Grid, made_from: MadeFrom, config: &Config) -> Self {
        let (size, body) = (grid.cell_size(), config.body.clone());
        let across = ((2.0 * body.radius_m + SPARE_M) / size)
            .ceil()
            .min(MOST_CELLS) as i32;
        let (width, leap_cells) = match made_from {
            MadeFrom::Columns => (across, across),
            MadeFrom::Level => (across, across + FACE_CELLS),
            MadeFrom::Navmesh => (1, across + FACE_CELLS),
        };
        let costs = StepCosts::new(&config.planner);
        let unmet = (body.radius_m + SPARE_M) / size - f64::from(across - 1) / 2.0;
        Self {
            allow_unknown: config.planner.allow_unknown || grid.is_growing(),
            drop_margin: costs.margin + costs.margin.div_ceil(2),
            clearance: unmet.clamp(0.01, MOST_CLEARANCE),
            shift: Point::new(size, size) * (f64::from(1 - width % 2) / 2.0),
            jump: costs::from_cells(config.planner.jump_cost_m / size),
            drop_per_m: config.planner.drop_cost / size,
            body,
            costs,
            width,
            leap_cells,
            made_from,
        }
    }

    /// How far beyond a floor another can bear on its cost and its moves, in cells.
    pub fn halo(&self) -> i32 {
        let margin = self.drop_margin.max(self.costs.frontier_margin);
        i32::from(margin.max(2)) + self.leap_cells - 1 + self.width / 2
    }

    /// Where the body's middle is when a route is at `cell`.
    pub fn point_of(&self, grid: &Grid, cell: Cell) -> Point {
        grid.centre(cell) + self.shift
    }

    pub fn cell_of(&self, grid: &Grid, point: Point) -> Cell {
        grid.cell_at(point - self.shift)
    }

    /// How the body gets from one floor to another that is more than a step away, if it can,
    /// and what that costs beyond the distance.
    pub fn leap(&self, from: &TerrainFloor, to: &TerrainFloor) -> Option<(LeapKind, Cost)> {
        let (step_m, fall_m) = (f64::from(from.step_to(to)), from.height_m() - to.height_m());
        match () {
            () if step_m <= self.body.step_m => None,
            () if fall_m < 0.0 => {
                (step_m <= self.body.jump_m).then_some((LeapKind::Jump, self.jump))
            }
            () => (fall_m <= self.body.drop_m)
                .then(|| (LeapKind::Drop, costs::from_cells(self.drop_per_m * fall_m))),
        }
    }
}
