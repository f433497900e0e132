//! The ground as this trip knows it: the grid, and the obstacles met on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::{Map, cells_touched};

/// A body that is within this of a cell may or may not touch it.
const GRAZE_M: f64 = 0.04;
/// Bounds the work of a query on a grid of very small cells.
const MAX_REACH_CELLS: f64 = 16.0;
/// Bounds the work for a line of absurd length.
const MAX_LINE_CELLS: usize = 4000;

/// A wall that has been touched is taken to go on this far.
const SAME_WALL_M: f64 = 1.5;
/// The ground this near to a fall counts as a brink.
const HAZARD_M: f64 = 1.5;

/// How a cell came to be taken for an obstacle, the surest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// A long fence is assumed to go on this way, so that the other way is tried.
    Extended,
    /// It lies in a stretch wide enough for a gap, between two cells that were touched.
    Skipped,
    /// It lies beside a cell that was touched.
    Beside,
    Touched,
}

#[derive(Clone, Debug)]
pub(super) struct Ground {
    grid: Arc<Grid>,
    /// The character is a disc of this radius.
    pub body_radius_m: f64,
    allow_unknown: bool,
    obstacles: BTreeMap<Cell, Evidence>,
    /// Unknown cells that a way round an obstacle may use.
    opened: BTreeSet<Cell>,
    /// Blocked cells that are known to be walls, and no drops.
    solid: BTreeSet<Cell>,
    /// Where the character has fallen on this trip, and on earlier ones.
    pub falls: Vec<Spot>,
    hazards: Arc<[Spot]>,
}

impl Ground {
    pub fn new(map: &Map, config: &Config) -> Self {
        Self {
            grid: map.grid.clone(),
            solid: BTreeSet::new(),
            falls: Vec::new(),
            hazards: map.hazards.clone(),
            body_radius_m: config.body.radius_m,
            allow_unknown: config.planner.allow_unknown,
            obstacles: BTreeMap::new(),
            opened: BTreeSet::new(),
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// What was met stays where it is in the world, though the new grid may begin elsewhere.
    pub fn replace_map(&mut self, map: &Map) {
        let grid = map.grid.clone();
        let moved = |cell: &Cell| grid.cell_at(self.grid.centre(*cell));
        self.obstacles = self
            .obstacles
            .iter()
            .map(|(cell, &known)| (moved(cell), known))
            .collect();
        self.opened = self.opened.iter().map(moved).collect();
        self.solid = self.solid.iter().map(moved).collect();
        (self.grid, self.hazards) = (grid, map.hazards.clone());
    }

    /// Whether the character would be stopped at `cell`. Unknown ground usually lets it by.
    fn is_wall(&self, cell: Cell) -> bool {
        !self.grid.is_passable(cell, true) || self.obstacles.contains_key(&cell)
    }

    /// Whether a route may use the cell under `point`.
    pub fn is_passable(&self, point: Point) -> bool {
        let cell = self.grid.cell_at(point);
        !self.is_wall(cell)
            && (self.grid.is_passable(cell, self.allow_unknown) || self.opened.contains(&cell))
    }

    pub fn is_wall_at(&self, point: Point) -> bool {
        self.is_wall(self.grid.cell_at(point))
    }

    pub fn is_obstacle_at(&self, point: Point) -> bool {
        self.obstacles.contains_key(&self.grid.cell_at(point))
    }

    pub fn height_at(&self, point: Point) -> Option<f64> {
        self.grid.height(self.grid.cell_at(point))
    }

    /// The highest ground, up to `reach_m`, that any part of a body at `at` is over.
    pub fn support_m(&self, at: Point, reach_m: f64) -> Option<f64> {
        let under = self.cells_near(at, self.body_radius_m - GRAZE_M);
        let heights = under.filter_map(|cell| self.grid.height(cell));
        heights.filter(|&height| height <= reach_m).reduce(f64::max)
    }

    /// Whether a body at `at`, taken as a square, would touch a wall that rises above `reach_m`.
    pub fn catches(&self, at: Point, reach_m: f64) -> bool {
        let is_high = |cell| self.grid.height(cell).is_none_or(|height| height > reach_m);
        self.cells_near(at, self.body_radius_m + GRAZE_M)
            .any(|cell| self.is_wall(cell) && is_high(cell))
    }

    /// How much further off than it is the wall at `centre` may be taken to be, from `point`.
    ///
    /// A body can lean out over a brink, and cannot lean into a rock.
    pub fn give_m(&self, centre: Point, point: Point) -> f64 {
        match self.height_at(centre).zip(self.height_at(point)) {
            Some((wall_m, own_m)) if wall_m <= own_m => self.body_radius_m,
            _ => 0.0,
        }
    }

    /// The centres of the wall cells within `reach_m` of `point`.
    pub fn walls_near(&self, point: Point, reach_m: f64) -> impl Iterator<Item = Point> {
        self.cells_near(point, reach_m)
            .filter(|&cell| self.is_wall(cell))
            .map(|cell| self.grid.centre(cell))
    }

    /// The point of the cell centred at `centre` that is nearest to `point`.
    pub fn nearest_in_cell(&self, centre: Point, point: Point) -> Point {
        let half = self.grid.cell_size() / 2.0;
        let off = point - centre;
        centre + Point::new(off.x.clamp(-half, half), off.z.clamp(-half, half))
    }

    /// The distance from `point` to the nearest wall, up to `reach_m`.
    pub fn clearance_m(&self, point: Point, reach_m: f64) -> f64 {
        self.walls_near(point, reach_m)
            .map(|centre| self.nearest_in_cell(centre, point).distance(point))
            .fold(reach_m, f64::min)
    }

    /// Whether no wall lies between the two points, leaving aside one that `from` is in.
    pub fn in_sight(&self, from: Point, to: Point) -> bool {
        (self.cells_along(from, to).skip(1)).all(|cell| !self.is_wall(cell))
    }

    /// How far the ground stays passable from `from` along the unit step `way`, up to `limit_m`.
    pub fn passable_run_m(&self, from: Point, way: Point, limit_m: f64) -> f64 {
        self.run_m(from, way, self.body_radius_m.min(limit_m), limit_m, |at| {
            self.is_passable(at)
        })
    }

    /// The same, up to what may be a drop: a blocked cell that has not been touched, or a hazard.
    pub fn run_to_brink_m(&self, from: Point, way: Point, limit_m: f64) -> f64 {
        // Heights tell a wall from a drop, and `Climber` goes by those.
        if self.grid.has_heights() {
            return limit_m;
        }
        let is_near_hazard = self.hazard_m(from) < limit_m + 2.0 * HAZARD_M;
        self.run_m(from, way, 0.0, limit_m, |at| {
            let cell = self.grid.cell_at(at);
            (self.grid.is_passable(cell, true) || self.solid.contains(&cell))
                && !(is_near_hazard && self.hazard_m(at) < HAZARD_M)
        })
    }

    /// Every place where the character has ever fallen.
    pub fn hazards(&self) -> impl Iterator<Item = Point> {
        self.falls.iter().chain(self.hazards.iter()).map(|it| it.at)
    }

    pub fn hazard_m(&self, point: Point) -> f64 {
        self.hazards()
            .map(|at| at.distance(point))
            .fold(f64::INFINITY, f64::min)
    }

    /// Something at `point` has stopped the character. If that is a blocked cell, it is a wall.
    pub fn touch_wall(&mut self, point: Point) {
        let is_blocked = |cell: &Cell| !self.grid.is_passable(*cell, true);
        if is_blocked(&self.grid.cell_at(point)) {
            let wall = Vec::from_iter(self.cells_near(point, SAME_WALL_M).filter(is_blocked));
            self.solid.extend(wall);
        }
    }

    /// How far it is, past `own_m`, to the first cell whose centre is not `is_good`.
    fn run_m(
        &self,
        from: Point,
        way: Point,
        own_m: f64,
        limit_m: f64,
        is_good: impl Fn(Point) -> bool,
    ) -> f64 {
        let cells = self.cells_along(from + way * own_m, from + way * limit_m);
        let mut centres = cells.map(|cell| self.grid.centre(cell));
        let Some(off) = centres.find(|&at| !is_good(at)).map(|at| at - from) else {
            return limit_m;
        };
        // The line enters the cell once it has crossed both of its near edges.
        let half = self.grid.cell_size() / 2.0;
        let to_edge_m = |off: f64, pace: f64| (off * pace.signum() - half) / pace.abs();
        (to_edge_m(off.x, way.x).max(to_edge_m(off.z, way.z)))
            .max(own_m)
            .min(limit_m)
    }

    pub fn obstacles(&self) -> impl Iterator<Item = Cell> {
        self.obstacles.keys().copied()
    }

    pub fn opened(&self) -> impl Iterator<Item = Cell> {
        self.opened.iter().copied()
    }

    pub fn has_obstacles(&self) -> bool {
        !self.obstacles.is_empty()
    }

    /// The centres of the obstacle cells that were touched within `reach_m` of `point`.
    pub fn touched_near(&self, point: Point, reach_m: f64) -> impl Iterator<Item = Point> {
        self.obstacles
            .iter()
            .filter(|&(_, &evidence)| evidence == Evidence::Touched)
            .map(|(&cell, _)| self.grid.centre(cell))
            .filter(move |centre| centre.distance(point) <= reach_m)
    }

    /// Takes the cells from `from` to `to` for obstacles; returns those that are news.
    pub fn mark(&mut self, from: Point, to: Point, evidence: Evidence) -> Vec<Cell> {
        let mut news = Vec::new();
        for cell in self.cells_along(from, to) {
            let is_known = self
                .obstacles
                .get(&cell)
                .is_some_and(|&known| known >= evidence);
            if self.grid.is_passable(cell, true) && !is_known {
                self.obstacles.insert(cell, evidence);
                news.push(cell);
            }
        }
        news
    }

    /// The character stands at `point`, so nothing else does.
    pub fn unmark(&mut self, point: Point) {
        self.obstacles.remove(&self.grid.cell_at(point));
    }

    /// Drops the obstacles known no better than by `evidence`; returns whether there were any.
    pub fn forget(&mut self, evidence: Evidence) -> bool {
        let before = self.obstacles.len();
        self.obstacles.retain(|_, known| *known > evidence);
        self.obstacles.len() < before
    }

    /// Opens the unknown cells within `stray_m` both of an obstacle and of free
    /// ground; returns whether any were new.
    pub fn open_round_obstacles(&mut self, stray_m: f64) -> bool {
        if self.allow_unknown || stray_m <= 0.0 {
            return false;
        }
        let is = |cell, terrain| self.grid.terrain(cell) == Some(terrain);
        let near: BTreeSet<Cell> = self
            .obstacles()
            .flat_map(|cell| self.cells_near(self.grid.centre(cell), stray_m))
            .filter(|&cell| is(cell, Terrain::Unknown) && !self.opened.contains(&cell))
            .collect();
        let news: Vec<Cell> = near
            .into_iter()
            .filter(|&cell| {
                self.cells_near(self.grid.centre(cell), stray_m)
                    .any(|cell| is(cell, Terrain::Free))
            })
            .collect();
        self.opened.extend(&news);
        !news.is_empty()
    }

    /// The cells of the square that reaches `reach_m` from `point`.
    fn cells_near(&self, point: Point, reach_m: f64) -> impl Iterator<Item = Cell> + use<> {
        let reach_m = reach_m.min(MAX_REACH_CELLS * self.grid.cell_size());
        let corner = Point::new(reach_m, reach_m);
        let (low, high) = (
            self.grid.cell_at(point - corner),
            self.grid.cell_at(point + corner),
        );
        (low.row..=high.row)
            .flat_map(move |row| (low.col..=high.col).map(move |col| Cell::new(row, col)))
    }

    fn cells_along(&self, from: Point, to: Point) -> impl Iterator<Item = Cell> + use<> {
        cells_touched(&self.grid, from, to).take(MAX_LINE_CELLS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_clips_a_corner_meets_the_wall_there() {
        let grid = Grid::sketch(&["....", ".#..", "....", "...."]);
        let ground = Ground::new(&Map::new(grid, Vec::new()), &Config::default());
        let (from, to) = (Point::new(0.5, 1.49), Point::new(2.5, 3.49));
        assert!(!ground.in_sight(from, to));
        assert!(ground.in_sight(from + Point::new(0.0, 0.02), to + Point::new(0.0, 0.02)));
        let run_m = |way| ground.passable_run_m(from, way, 2.0);
        assert!((run_m((to - from).unit()) - 0.5_f64.sqrt()).abs() < 1e-9);
        assert_eq!(
            [run_m(Point::new(1.0, 0.0)), run_m(Point::new(0.0, 1.0))],
            [0.5, 2.0]
        );
    }
}
