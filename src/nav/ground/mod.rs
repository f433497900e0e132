//! The ground as this trip knows it: the grid, and the obstacles met on the way.

mod footholds;
mod obstacles;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

pub(super) use footholds::{Foothold, Passage};

use crate::config::{BodyConfig, Config};
use crate::geo::{Point, Spot};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::{Amendment, Amendments, Map, Route, cells_touched};

/// Bounds the work of a query on a grid of very small cells.
const MAX_REACH_CELLS: f64 = 16.0;

/// A wall that has been touched is taken to go on this far.
const SAME_WALL_M: f64 = 1.5;
/// The ground this near to a fall counts as a brink.
const HAZARD_M: f64 = 1.5;
/// A way over unknown ground is this wide on each side.
const BESIDE_REACH_M: f64 = 1.5;

/// A cell, and on a terrain the height of one of its floors, in centimetres.
type FloorKey = (Cell, Option<i32>);

fn key_of(foothold: Foothold) -> FloorKey {
    (
        foothold.cell,
        foothold.y().map(|y| (y * 100.0).round() as i32),
    )
}

#[derive(Clone, Debug)]
pub(super) struct Ground {
    grid: Arc<Grid>,
    amendments: Amendments,
    pub body: BodyConfig,
    /// On a terrain, the floor that the character is taken to be on.
    pub here: Option<Foothold>,
    /// The last passable place visited since the world last shifted.
    pub last_known: Option<Point>,
    /// The route follows a way that a player walked, whose bends may be round what the map lacks.
    pub is_drawn: bool,
    allow_unknown: bool,
    /// With the weight of the evidence for each.
    obstacles: BTreeMap<FloorKey, f64>,
    /// The last cells that the character has stood in, the latest last.
    trodden: VecDeque<FloorKey>,
    /// Unknown cells that a way round an obstacle may use.
    opened: BTreeSet<Cell>,
    /// Unknown cells that the route crosses at its ends, and those beside them.
    reached: BTreeSet<Cell>,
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
            amendments: map.amendments.clone(),
            body: config.body.clone(),
            here: None,
            last_known: None,
            is_drawn: false,
            allow_unknown: config.planner.allow_unknown,
            obstacles: BTreeMap::new(),
            trodden: VecDeque::new(),
            opened: BTreeSet::new(),
            reached: BTreeSet::new(),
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
            .map(|((cell, y), &known)| ((moved(cell), *y), known))
            .collect();
        for (cell, _) in &mut self.trodden {
            *cell = moved(cell);
        }
        self.opened = self.opened.iter().map(moved).collect();
        self.reached = self.reached.iter().map(moved).collect();
        self.solid = self.solid.iter().map(moved).collect();
        let here = (self.here).map(|it| Spot::new(self.grid.centre(it.cell), it.y()));
        (self.grid, self.hazards) = (grid, map.hazards.clone());
        self.amendments = map.amendments.clone();
        self.here = here.and_then(|spot| self.seat(spot));
    }

    /// The height of the character's floor.
    pub fn floor_y(&self) -> Option<f64> {
        self.here?.y()
    }

    pub fn is_afloat(&self) -> bool {
        self.here.is_some_and(|it| it.is_pool())
    }

    /// Whether the map bars `stand`, whatever the shape of the ground there.
    fn is_shut(&self, foothold: Foothold) -> bool {
        !self.grid.is_passable(foothold.cell, true)
            || foothold.floor.is_some()
                && self
                    .amendments
                    .at(foothold.cell, foothold.y())
                    .is_some_and(Amendment::blocks)
    }

    /// Whether the character would be stopped at `stand`. Unknown ground usually lets it by.
    fn is_wall(&self, foothold: Foothold) -> bool {
        !foothold.is_on_floor()
            || self.is_shut(foothold)
            || self.obstacles.contains_key(&key_of(foothold))
    }

    fn is_open(&self, foothold: Foothold) -> bool {
        !self.is_wall(foothold)
            && (self.grid.is_passable(foothold.cell, self.allow_unknown)
                || self.opened.contains(&foothold.cell)
                || self.reached.contains(&foothold.cell))
    }

    /// Whether a route may use the cell under `spot`.
    pub fn is_passable(&self, spot: impl Into<Spot>) -> bool {
        self.is_open(self.foothold_at(spot))
    }

    pub fn is_wall_at(&self, spot: impl Into<Spot>) -> bool {
        self.is_wall(self.foothold_at(spot))
    }

    /// Whether the map bars `spot`, as a keep-out does.
    pub fn is_closed(&self, spot: impl Into<Spot>) -> bool {
        self.is_shut(self.foothold_at(spot))
    }

    /// The centres of the wall cells within `reach_m` of `spot`.
    pub fn walls_near(&self, spot: impl Into<Spot>, reach_m: f64) -> impl Iterator<Item = Point> {
        let footholds = self.footholds_round(spot, reach_m).into_iter();
        let walls = footholds.filter(|&foothold| self.is_wall(foothold));
        walls.map(|foothold| self.grid.centre(foothold.cell))
    }

    /// The same with every ledge, which is not to be strayed onto or off.
    pub fn edges_near(&self, spot: Spot, reach_m: f64) -> impl Iterator<Item = Point> {
        let footholds = self.footholds_round(spot, reach_m).into_iter();
        let edges = footholds.filter(|&it| self.is_wall(it) || it.passage == Passage::Hopped);
        edges.map(|foothold| self.grid.centre(foothold.cell))
    }

    /// The point of the cell centred at `centre` that is nearest to `point`.
    pub fn nearest_in_cell(&self, centre: Point, point: Point) -> Point {
        let half = self.grid.cell_size() / 2.0;
        let off = point - centre;
        centre + Point::new(off.x.clamp(-half, half), off.z.clamp(-half, half))
    }

    /// The distance from `spot` to the nearest wall, up to `reach_m`.
    pub fn clearance_m(&self, spot: impl Into<Spot>, reach_m: f64) -> f64 {
        let spot = spot.into();
        self.walls_near(spot, reach_m)
            .map(|centre| self.nearest_in_cell(centre, spot.at).distance(spot.at))
            .fold(reach_m, f64::min)
    }

    /// Whether no wall lies between the two, leaving aside one that `from` is in.
    pub fn in_sight(&self, from: impl Into<Spot>, to: impl Into<Spot>) -> bool {
        let (from, to) = (from.into(), to.into());
        let mut footholds = self.footholds_along(from, to.at);
        let first = footholds.next();
        let last = footholds.try_fold(first, |_, it| (!self.is_wall(it)).then_some(Some(it)));
        last.flatten().is_some_and(|last| self.is_level(last, to))
    }

    /// How far the ground stays passable from `from` along the unit step `way`, up to `limit_m`.
    pub fn passable_run_m(&self, from: impl Into<Spot>, way: Point, limit_m: f64) -> f64 {
        let own_m = self.body.radius_m.min(limit_m);
        self.run_m(from.into(), way, own_m, limit_m, |it| self.is_open(it))
    }

    /// The same, up to what may be a drop: a blocked cell that has not been touched, or a hazard.
    pub fn run_to_brink_m(&self, from: impl Into<Spot>, way: Point, limit_m: f64) -> f64 {
        let from = from.into();
        let is_near_hazard = self.hazard_m(from.at) < limit_m + 2.0 * HAZARD_M;
        self.run_m(from, way, 0.0, limit_m, |foothold| {
            let is_safe = match foothold.passage {
                Passage::Wall => true,
                Passage::Brink => false,
                Passage::Walked | Passage::Hopped => !self.is_shut(foothold),
            };
            (is_safe || self.solid.contains(&foothold.cell))
                && !(is_near_hazard && self.hazard_m(self.grid.centre(foothold.cell)) < HAZARD_M)
        })
    }

    /// Whether a push along `way` would meet no brink, nor ground that routes may not use and that
    /// would not stop it.
    pub fn is_safe_to_lean(&self, from: Point, way: Point, length_m: f64) -> bool {
        let is_known = |it| self.is_open(it) || self.is_wall(it);
        self.run_to_brink_m(from, way, length_m) >= length_m
            && self.run_m(from.into(), way, self.body.radius_m, length_m, is_known) >= length_m
    }

    /// Every place where the character has ever fallen, but for those far above or below `spot`.
    pub fn hazards(&self, spot: Spot) -> impl Iterator<Item = Point> {
        let is_level = move |it: &&Spot| {
            it.is_level_with(spot.y, self.body.height_m + it.at.distance(spot.at) / 2.0)
        };
        let all = self.falls.iter().chain(self.hazards.iter());
        all.filter(is_level).map(|it| it.at)
    }

    /// The distance from `point`, which is near the character, to a hazard.
    pub fn hazard_m(&self, point: Point) -> f64 {
        self.hazards(Spot::new(point, self.floor_y()))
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

    /// How far it is, past `own_m`, to the first cell that is not `is_good`.
    fn run_m(
        &self,
        from: Spot,
        way: Point,
        own_m: f64,
        limit_m: f64,
        is_good: impl Fn(Foothold) -> bool,
    ) -> f64 {
        let first = Spot::new(from.at + way * own_m, from.y);
        let mut footholds = self.footholds_along(first, from.at + way * limit_m);
        let Some(bad) = footholds.find(|&foothold| !is_good(foothold)) else {
            return limit_m;
        };
        let off = self.grid.centre(bad.cell) - from.at;
        // The line enters the cell once it has crossed both of its near edges.
        let half = self.grid.cell_size() / 2.0;
        let to_edge_m = |off: f64, pace: f64| (off * pace.signum() - half) / pace.abs();
        (to_edge_m(off.x, way.x).max(to_edge_m(off.z, way.z)))
            .max(own_m)
            .min(limit_m)
    }

    pub fn opened(&self) -> impl Iterator<Item = Cell> {
        self.opened.iter().copied()
    }

    /// Takes the unknown ground that `route` is walked over to be passable, until the next route.
    pub fn reach_along(&mut self, route: &Route) {
        self.reached.clear();
        for [from, to] in route.walked() {
            for cell in cells_touched(&self.grid, from.at, to.at) {
                if self.grid.terrain(cell) == Some(Terrain::Unknown) {
                    let beside = self.cells_near(self.grid.centre(cell), BESIDE_REACH_M);
                    self.reached.extend(beside);
                }
            }
        }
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
            .flat_map(|(cell, _)| self.cells_near(self.grid.centre(cell), stray_m))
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
