//! What a body can do on a terrain, and what it costs.

use super::graph::EdgeKind;
use crate::config::{BodyConfig, Config, PlannerConfig};
use crate::geo::Point;
use crate::grid::terrain::{MadeFrom, SPARE_M, TerrainFloor, TerrainLink, cells_across};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::LeapKind;
use crate::plan::search::costs::{self, Cost, StepCosts};

/// Bounds the work on a terrain of very small cells.
const MOST_CELLS: f64 = 16.0;
/// A leg may pass no nearer than this share of a cell to a corner that it could not walk round.
const MOST_CLEARANCE: f64 = 0.45;
/// A cliff's face and the rounding of its edge take up about this many cells.
const FACE_CELLS: i32 = 2;

/// A navmesh stops its own body's radius and a cell short of an edge, and this body is held up
/// until it is all past that. In metres, with this body's radius left out.
const RIM_M: f64 = 1.2;
/// A body may be this far from where it is thought to be, in metres.
const LANE_M: f64 = 1.0;
/// Water counts for this many times the time that it takes, since a trip that ends there drowns.
const SWIM_RISK_FACTOR: f64 = 1.5;
/// Goes up whenever the same terrain and settings would give other tables.
const TABLES_VERSION: u32 = 1;

pub(super) struct Rules {
    pub body: BodyConfig,
    pub costs: StepCosts,
    pub allow_unknown: bool,
    /// The side of the square of floors that the body needs, in cells.
    pub width: i32,
    /// How many cells a jump or a drop may cross.
    pub leap_cells: i32,
    /// On a navmesh, how far a drop lands from the floor that it leaves, in cells.
    pub rim_cells: i32,
    /// How far to each side of a leap on a navmesh it must be as good, in cells.
    pub lane_cells: i32,
    /// Half as much again as the wall margin.
    pub drop_margin: u8,
    /// How far a straight leg keeps from the corner of what it cannot enter, in cells.
    pub clearance: f64,
    pub made_from: MadeFrom,
    /// From the middle of a cell to that of the body's square, which for an even width is a corner.
    shift: Point,
    pub sprint_speed: f64,
    planner: PlannerConfig,
    cell_m: f64,
}

impl Rules {
    pub fn new(grid: &Grid, made_from: MadeFrom, config: &Config) -> Self {
        let (size, body) = (grid.cell_size(), config.body.clone());
        let across = cells_across(&body, size).min(MOST_CELLS as i32);
        let (width, leap_cells) = match made_from {
            MadeFrom::Columns => (across, across),
            MadeFrom::Level => (across, across + FACE_CELLS),
            MadeFrom::Navmesh => (1, across + FACE_CELLS),
        };
        let mut costs = StepCosts::new(&config.planner);
        if body.swim_speed > 0.0 {
            let slowness = config.movement.sprint_speed / body.swim_speed;
            costs = costs.with_swimming(SWIM_RISK_FACTOR * slowness.max(1.0));
        }
        let unmet = (body.radius_m + SPARE_M) / size - f64::from(across - 1) / 2.0;
        Self {
            allow_unknown: config.planner.allow_unknown || grid.is_growing(),
            drop_margin: costs.margin + costs.margin.div_ceil(2),
            clearance: unmet.clamp(0.01, MOST_CLEARANCE),
            shift: Point::new(size, size) * (f64::from(1 - width % 2) / 2.0),
            rim_cells: match made_from {
                MadeFrom::Navmesh => ((RIM_M + body.radius_m) / size).ceil().min(MOST_CELLS) as i32,
                _ => 0,
            },
            lane_cells: (LANE_M / size).ceil().min(MOST_CELLS) as i32,
            sprint_speed: config.movement.sprint_speed,
            planner: config.planner.clone(),
            cell_m: size,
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
        let seen = i32::from(margin.max(2)) + self.leap_cells - 1 + self.width / 2;
        seen.max(2 * self.rim_cells + 2)
    }

    /// All but the floors that the tables of `grid` depend on, so that stored ones can be told to hold.
    pub fn key(&self, grid: &Grid) -> Vec<u8> {
        let (body, planner, origin) = (&self.body, &self.planner, grid.meta().origin);
        let mut numbers = vec![TABLES_VERSION.into(), self.cell_m, self.halo().into()];
        numbers.extend([
            body.radius_m,
            body.height_m,
            body.step_m,
            body.jump_m,
            body.drop_m,
        ]);
        numbers.extend([
            planner.margin.into(),
            planner.wall_penalty,
            planner.jump_cost_m,
        ]);
        numbers.extend([
            planner.drop_cost,
            planner.leap_cost_m,
            planner.unseen_leap_cost_m,
        ]);
        if grid
            .all_rows()
            .any(|row| row.contains(&(Terrain::Unknown as u8)))
        {
            numbers.extend([self.allow_unknown.into(), planner.risk_cost]);
            numbers.extend([planner.frontier_margin.into(), planner.frontier_penalty]);
        }
        if body.swim_speed > 0.0 {
            numbers.push(self.sprint_speed / body.swim_speed);
        }
        for link in self.ways_of_links(grid) {
            let ends = link
                .ends
                .map(|end| [end.x - origin.x, end.y, end.z - origin.z]);
            numbers.extend(
                ends.as_flattened()
                    .iter()
                    .chain([&link.cost_m(self.sprint_speed)]),
            );
        }
        numbers.into_iter().flat_map(f64::to_le_bytes).collect()
    }

    /// Each way of each link that the body can use.
    pub fn ways_of_links(&self, grid: &Grid) -> impl Iterator<Item = TerrainLink> {
        let links = grid.links().iter().filter(|it| it.suits(&self.body));
        links.flat_map(|it| it.ways())
    }

    /// Where the body's middle is when a route is at `cell`.
    pub fn point_of(&self, grid: &Grid, cell: Cell) -> Point {
        grid.centre(cell) + self.shift
    }

    pub fn cell_of(&self, grid: &Grid, point: Point) -> Cell {
        grid.cell_at(point - self.shift)
    }

    /// How the body gets from one floor to another that is more than a step away, if it can.
    pub fn leap(&self, from: &TerrainFloor, to: &TerrainFloor) -> Option<LeapKind> {
        let (step_m, fall_m) = (f64::from(from.step_to(to)), from.height_m() - to.height_m());
        match () {
            () if step_m <= self.body.step_m => None,
            () if fall_m < 0.0 => (step_m <= self.body.jump_m).then_some(LeapKind::Jump),
            () => (fall_m <= self.body.drop_m).then_some(LeapKind::Drop),
        }
    }

    /// Whether a leap over so many cells is made in passing, and what it costs beyond the distance.
    pub fn price(&self, kind: LeapKind, cells: i32, fall_m: f64) -> (EdgeKind, Cost) {
        let own_m = match kind {
            LeapKind::Jump => self.planner.jump_cost_m,
            LeapKind::Drop => self.planner.drop_cost * fall_m,
        };
        let (kind, more_m) = match self.made_from {
            MadeFrom::Navmesh => (
                EdgeKind::Leap(kind),
                self.planner.leap_cost_m + self.planner.unseen_leap_cost_m,
            ),
            _ if cells == 1 && fall_m <= self.body.climb_m() => (EdgeKind::Hop(kind), 0.0),
            _ => (EdgeKind::Leap(kind), self.planner.leap_cost_m),
        };
        (kind, costs::from_cells((own_m + more_m) / self.cell_m))
    }
}
