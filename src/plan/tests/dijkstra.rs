//! The planner against a plain Dijkstra, written from the cost model's definition.

use std::collections::VecDeque;

use fastrand::Rng;

use super::*;
use crate::config::{Config, RangeRule};
use crate::geo::{Point, Point3};
use crate::grid::{Cell, Grid, Meta, Terrain};

const SIDES: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let cols = grid.cols() as i32;
    (0..grid.rows() as i32).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
}

/// A map, its costs and a request, with nothing clever about any of them.
struct Reference<'a> {
    map: &'a Map,
    config: &'a Config,
    request: &'a Request,
    /// With the request's obstacles.
    grid: Grid,
}

impl<'a> Reference<'a> {
    fn new(map: &'a Map, config: &'a Config, request: &'a Request) -> Self {
        let mut grid = Grid::clone(&map.grid);
        request
            .obstacles
            .iter()
            .for_each(|&(cell, _)| grid.set(cell, Terrain::Blocked));
        Self {
            map,
            config,
            request,
            grid,
        }
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.grid.cols() + cell.col as usize
    }

    fn passable(&self, cell: Cell) -> bool {
        let opened = self.request.opened.contains(&cell);
        self.grid
            .is_passable(cell, self.config.planner.allow_unknown || opened)
    }

    /// Side steps to the nearest cell of `terrain`, not through walls.
    fn steps_to(&self, grid: &Grid, terrain: Terrain) -> Vec<f64> {
        let mut steps = vec![f64::MAX; grid.rows() * grid.cols()];
        let mut queue: VecDeque<_> = cells(grid)
            .filter(|&c| grid.terrain(c) == Some(terrain))
            .collect();
        queue.iter().for_each(|&cell| steps[self.index(cell)] = 0.0);
        while let Some(cell) = queue.pop_front() {
            for next in SIDES.map(|(rows, cols)| cell.offset(rows, cols)) {
                if grid.is_passable(next, true) && steps[self.index(next)] == f64::MAX {
                    steps[self.index(next)] = steps[self.index(cell)] + 1.0;
                    queue.push_back(next);
                }
            }
        }
        steps
    }

    fn boarding_cell(&self, rack: &Rack) -> Option<Cell> {
        let point = rack.position.ground();
        let own = self.grid.cell_at(point);
        let near = |c: &Cell| (c.row - own.row).pow(2) + (c.col - own.col).pow(2) <= 64;
        let away = |c: &Cell| {
            if *c == own {
                0.0
            } else {
                self.grid.centre(*c).distance(point)
            }
        };
        let choices = cells(&self.grid).filter(near).filter(|&c| self.passable(c));
        choices.min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    /// Each node's edges. The racks come after the cells.
    fn graph(&self) -> Vec<Vec<(usize, f64)>> {
        let (planner, zip) = (&self.config.planner, &self.config.zip);
        let to_wall = self.steps_to(&self.grid, Terrain::Blocked);
        let to_unknown = self.steps_to(&self.map.grid, Terrain::Unknown);
        let first_rack = to_wall.len();
        let mut edges = vec![Vec::new(); first_rack + self.map.racks.len()];
        for cell in cells(&self.grid).filter(|&cell| self.passable(cell)) {
            for (rows, cols) in (-1..=1).flat_map(|rows| (-1..=1).map(move |cols| (rows, cols))) {
                let next = cell.offset(rows, cols);
                let touched = [next, cell.offset(rows, 0), cell.offset(0, cols)];
                if next == cell || !touched.iter().all(|&cell| self.passable(cell)) {
                    continue;
                }
                let (to, length) = (
                    self.index(next),
                    f64::from(rows * rows + cols * cols).sqrt(),
                );
                let wall =
                    planner.wall_penalty * (f64::from(planner.margin) - to_wall[to]).max(0.0);
                let frontier = (f64::from(planner.frontier_margin) - to_unknown[to]).max(0.0);
                let ground = match self.grid.terrain(next) {
                    Some(Terrain::Unknown) => length * planner.risk_cost,
                    _ => length + planner.frontier_penalty * frontier,
                };
                edges[self.index(cell)].push((to, wall + ground));
            }
        }
        for (a, rack) in self.map.racks.iter().enumerate() {
            let own = self.grid.cell_at(rack.position.ground());
            if self.passable(own) {
                edges[first_rack + a].push((self.index(own), 0.0));
            }
            let boards = zip.enabled && !self.request.walk_only;
            let boarding = self.boarding_cell(rack);
            let boarding =
                boarding.filter(|_| boards && !self.request.unboardable.contains(&rack.position));
            for (b, other) in self.map.racks.iter().enumerate() {
                let banned = self
                    .request
                    .banned_links
                    .contains(&Link::new(rack.position, other.position));
                if a == b || banned || !rack.links_to(other, zip.range_rule) {
                    continue;
                }
                let ride_m = zip.cost_factor * rack.position.distance(other.position);
                let edge =
                    |extra_m: f64| (first_rack + b, (ride_m + extra_m) / self.grid.cell_size());
                edges[first_rack + a].push(edge(zip.hop_cost_m));
                if let Some(cell) = boarding {
                    edges[self.index(cell)].push(edge(zip.boarding_cost_m));
                }
            }
        }
        edges
    }

    /// The least cost to each cell.
    fn dijkstra(&self) -> Vec<f64> {
        let edges = self.graph();
        let on_rack = self
            .map
            .racks
            .iter()
            .position(|r| Some(r.position) == self.request.on_rack);
        let start = match on_rack {
            Some(rack) => edges.len() - self.map.racks.len() + rack,
            None => self.index(self.grid.cell_at(self.request.start.at)),
        };
        let mut best = vec![f64::INFINITY; edges.len()];
        // The bits of positive numbers sort as the numbers do.
        let mut open = std::collections::BTreeSet::from([(0f64.to_bits(), start)]);
        while let Some((bits, node)) = open.pop_first() {
            if best[node].is_infinite() {
                best[node] = f64::from_bits(bits);
                open.extend(
                    edges[node]
                        .iter()
                        .map(|&(to, cost)| ((best[node] + cost).to_bits(), to)),
                );
            }
        }
        best
    }

    /// Checks each walked leg against every cell, by geometry of its own.
    fn assert_walkable(&self, route: &Route) {
        let half = self.grid.cell_size() / 2.0;
        for leg in route.walked().map(|ends| ends.map(|it| it.at)) {
            assert!(
                leg.iter()
                    .all(|&point| self.passable(self.grid.cell_at(point)))
            );
            for cell in cells(&self.grid).filter(|&cell| !self.passable(cell)) {
                let (a, b) = (
                    leg[0] - self.grid.centre(cell),
                    leg[1] - self.grid.centre(cell),
                );
                let normal = (b - a).to_right();
                let apart = a.x.min(b.x) > half
                    || a.x.max(b.x) < -half
                    || a.z.min(b.z) > half
                    || a.z.max(b.z) < -half
                    || a.dot(normal).abs() > half * (normal.x.abs() + normal.z.abs()) + 1e-9;
                assert!(apart, "{leg:?} touches {cell:?}");
            }
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn random_cell(rng: &mut Rng, grid: &Grid) -> Cell {
    Cell::new(
        rng.i32(0..grid.rows() as i32),
        rng.i32(0..grid.cols() as i32),
    )
}

fn random_point(rng: &mut Rng, grid: &Grid) -> Point {
    let within = Point::new(rng.f64() - 0.5, rng.f64() - 0.5) * (0.98 * grid.cell_size());
    grid.centre(random_cell(rng, grid)) + within
}

fn random_grid(rng: &mut Rng) -> Grid {
    let meta = Meta {
        origin: Point3::new(-13.25, 0.0, 7.5),
        cell_size: pick(rng, &[1.0, 1.0, 0.5, 2.0]),
        ..Meta::default()
    };
    let mut grid = Grid::filled(rng.usize(1..50), rng.usize(1..70), Terrain::Free, meta);
    let (side, cover) = (pick(rng, &[1, 2, 6, 12]), pick(rng, &[0.02, 0.2, 0.5]));
    let patches = (grid.rows() * grid.cols()) as f64 * cover * 4.0 / f64::from(side + 1).powi(2);
    for _ in 0..patches as usize {
        let (corner, terrain) = (
            random_cell(rng, &grid),
            pick(rng, &[Terrain::Blocked, Terrain::Unknown]),
        );
        let (rows, cols) = (rng.i32(1..=side), rng.i32(1..=side));
        (0..rows * cols).for_each(|n| grid.set(corner.offset(n / cols, n % cols), terrain));
    }
    grid
}

fn random_config(rng: &mut Rng) -> Config {
    let mut config = Config::default();
    // It passes wherever a cell is free.
    config.body.radius_m = 0.2;
    config.planner.allow_unknown = rng.bool();
    if rng.bool() {
        config.planner.risk_cost = pick(rng, &[1.0, 1.37, 5.0, 1000.0]);
        config.planner.margin = pick(rng, &[0, 0, 1, 2, 5, 35]);
        config.planner.wall_penalty = pick(rng, &[0.0, 0.013, 1.0, 40.0]);
        config.planner.frontier_margin = pick(rng, &[0, 0, 2, 7]);
        config.planner.frontier_penalty = pick(rng, &[0.0, 0.3, 9.0]);
        config.planner.waypoint_tolerance = pick(rng, &[0.0, 2.0, 50.0]);
    }
    config.zip.cost_factor = pick(rng, &[0.0, 0.2, 0.2, 1.5]);
    config.zip.boarding_cost_m = pick(rng, &[0.0, 3.0, 8.0, 30.0]);
    config.zip.hop_cost_m = pick(rng, &[0.0, 1.0, 10.0]);
    config.zip.range_rule = pick(rng, &[RangeRule::Larger, RangeRule::Both]);
    config
}

fn random_racks(rng: &mut Rng, grid: &Grid) -> Vec<Rack> {
    let rack = |rng: &mut Rng| {
        // Some stand outside the grid.
        let point = random_point(rng, grid) + Point::new(0.0, pick(rng, &[0.0, 0.0, 0.0, 11.0]));
        let mut rack = Rack::new(
            Point3::new(point.x, rng.f64() * 9.0, point.z),
            pick(rng, &[15.0, 30.0]),
        );
        rack.level_id = pick(rng, &[None, None, Some("a"), Some("b")]).map(String::from);
        rack
    };
    (0..rng.usize(2..16)).map(|_| rack(rng)).collect()
}

/// Fills in what the navigator adds to a request when it plans again.
fn add_setbacks(rng: &mut Rng, map: &Map, request: &mut Request) {
    let some_cells = |rng: &mut Rng| -> Vec<Cell> {
        let (first, count) = (random_cell(rng, &map.grid), pick(rng, &[0, 3, 40]));
        (0..count).map(|n| first.offset(n / 2 - 9, n % 2)).collect()
    };
    request.obstacles = some_cells(rng).into_iter().map(|it| (it, None)).collect();
    request.opened = some_cells(rng);
    let mut rack = || map.racks[rng.usize(..map.racks.len())].position;
    request.banned_links = (0..12).map(|_| Link::new(rack(), rack())).collect();
    request.unboardable = vec![rack(), rack()];
    request.on_rack = Some(rack()).filter(|_| rng.u8(..3) == 0);
    request.walk_only = rng.u8(..4) == 0;
}

/// A planner on `map`, with the tables of one on which some cells were otherwise.
fn heir_to_other_cells(seed: u64, map: &Map, config: &Config) -> Planner {
    let (rng, mut grid) = (&mut Rng::with_seed(!seed), Grid::clone(&map.grid));
    for _ in 0..rng.u8(1..3) {
        let (first, (rows, cols)) = (random_cell(rng, &grid), pick(rng, &SIDES));
        let terrain = pick(
            rng,
            &[
                Terrain::Blocked,
                Terrain::Blocked,
                Terrain::Unknown,
                Terrain::Free,
            ],
        );
        (0..pick(rng, &[1, 8, 70]))
            .for_each(|n| grid.set(first.offset(n * rows, n * cols), terrain));
    }
    let earlier = Planner::new(Map::new(grid, map.racks.to_vec()), config);
    earlier.prepare();
    earlier.updated(map.clone())
}

/// Plans on random maps, and gives how many routes were found and how many of them ride.
fn check_random_maps(seeds: std::ops::Range<u64>, racks: bool, setbacks: bool) -> (u32, u32) {
    let (mut routes, mut rides) = (0, 0);
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let (grid, config) = (random_grid(rng), random_config(rng));
        let racks = if racks {
            random_racks(rng, &grid)
        } else {
            Vec::new()
        };
        let map = Map::new(grid, racks);
        let [plain, prepared] = [(); 2].map(|()| Planner::new(map.clone(), &config));
        prepared.prepare();
        let heir = heir_to_other_cells(seed, &map, &config);
        let mut request = Request::new(random_point(rng, &map.grid), Point::default());
        if setbacks {
            add_setbacks(rng, &map, &mut request);
        }
        let asked = request.clone();
        let reference = Reference::new(&map, &config, &asked);
        if !reference.passable(map.grid.cell_at(request.start.at)) {
            continue;
        }
        let costs = reference.dijkstra();
        let mut goals: Vec<_> = (0..12).map(|_| random_point(rng, &map.grid)).collect();
        goals.retain(|&goal| reference.passable(map.grid.cell_at(goal)));
        for (&goal, bare_cost) in goals.iter().zip(plain.costs_to(&request, &goals)) {
            request.goal = goal.into();
            let least = costs[reference.index(map.grid.cell_at(goal))];
            let [answer, again, inherited] = [&plain, &prepared, &heir].map(|planner| {
                planner.plan(&request).map(|route| Route {
                    expanded: 0,
                    ..route
                })
            });
            assert_eq!(answer, again, "seed {seed}: preparing changed the route");
            assert_eq!(
                answer, inherited,
                "seed {seed}: old tables changed the route"
            );
            assert_eq!(answer.is_ok(), least.is_finite(), "seed {seed}: {answer:?}");
            assert_eq!(answer.is_ok(), bare_cost.is_some(), "seed {seed}");
            let (Ok(route), Some(bare_cost)) = (answer, bare_cost) else {
                continue;
            };
            for cost in [route.cost, bare_cost] {
                assert!(
                    (cost - least).abs() <= 5e-5 * least.max(10.0),
                    "seed {seed}: {cost} for {least}"
                );
            }
            assert_eq!(route.points().last(), Some(&goal), "seed {seed}");
            assert!(
                request.on_rack.is_some() || route.points()[0] == request.start.at,
                "seed {seed}"
            );
            reference.assert_walkable(&route);
            routes += 1;
            rides += u32::from(route.rides().count() > 0);
        }
    }
    (routes, rides)
}

#[test]
fn walking_costs_equal_dijkstra_s() {
    assert!(check_random_maps(0..150, false, false).0 > 500);
}

#[test]
fn riding_costs_equal_dijkstra_s() {
    assert!(check_random_maps(1000..1150, true, false).1 > 150);
}

#[test]
fn costs_equal_dijkstra_s_with_obstacles_and_bans() {
    assert!(check_random_maps(2000..2150, true, true).1 > 150);
}
