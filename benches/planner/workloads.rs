//! The maps and the queries. Every random choice has a fixed seed.

use fastrand::Rng;
use gridpilot::config::Config;
use gridpilot::geo::{Point, Point3};
use gridpilot::grid::{Cell, Grid, Terrain};
use gridpilot::plan::{Map, NoRoute, NoRouteReason, Planner, Rack, Request, Route};
use gridpilot::unstable::read_queries;

use crate::common::data;

pub const LARGE_CELLS: usize = 5_200_000;
const LONG_TRIP_M: f64 = 500.0;

pub type Trip = (Point, Point);

fn load(path: &str) -> Map {
    Map::new(Grid::load(data(path)).expect("a grid"), Vec::new())
}

/// A map, and one in `stride` of its scenarios.
pub fn moving_ai(name: &str, stride: usize) -> (Map, Vec<Trip>) {
    let queries = read_queries(&data(&format!("movingai/{name}.map.scen"))).expect("scenarios");
    let trips = queries
        .iter()
        .step_by(stride)
        .map(|query| (query.from.at, query.to.at));
    (load(&format!("movingai/{name}.map")), trips.collect())
}

pub fn endfield(name: &str) -> Map {
    load(&format!("endfield/{name}.grid.npz"))
}

/// `map02`, stretched to at least so many cells of the same size.
pub fn enlarged(cells: usize) -> Map {
    let grid = endfield("grids/map02_4").grid;
    let scale = (cells as f64 / (grid.rows() * grid.cols()) as f64).sqrt();
    let [rows, cols] =
        [grid.rows(), grid.cols()].map(|count| (count as f64 * scale).ceil() as usize);
    let source = |index: usize| (index as f64 / scale) as i32;
    let terrain = |at: usize| grid.terrain(Cell::new(source(at / cols), source(at % cols)));
    let bytes = (0..rows * cols)
        .map(|at| terrain(at).expect("inside") as u8)
        .collect();
    Map::new(
        Grid::new(rows, cols, bytes, grid.meta().clone()).expect("a grid"),
        Vec::new(),
    )
}

fn free_point(grid: &Grid, rng: &mut Rng) -> Point {
    let any = || {
        Cell::new(
            rng.i32(0..grid.rows() as i32),
            rng.i32(0..grid.cols() as i32),
        )
    };
    let free = std::iter::repeat_with(any).find(|&cell| grid.terrain(cell) == Some(Terrain::Free));
    grid.centre(free.expect("the search has no end"))
}

/// Pairs of free cells at least 500 m apart in a straight line, without end.
pub fn far_pairs(map: &Map) -> impl Iterator<Item = Trip> {
    let mut rng = Rng::with_seed(1);
    let pair = move || {
        (
            free_point(&map.grid, &mut rng),
            free_point(&map.grid, &mut rng),
        )
    };
    std::iter::repeat_with(pair).filter(|(from, to)| from.distance(*to) >= LONG_TRIP_M)
}

/// Whether an answer says that the two ends do not connect.
pub fn is_apart(answer: &Result<Route, NoRoute>) -> bool {
    answer
        .as_ref()
        .is_err_and(|no_route| no_route.reason() != NoRouteReason::ExpansionCap)
}

/// So many far pairs that have a route.
pub fn long_trips(map: &Map, config: &Config, count: usize) -> Vec<Trip> {
    let mut config = config.clone();
    config.planner.max_expand = 1;
    let planner = Planner::new(map.clone(), &config);
    let connects = |&(from, to): &Trip| !is_apart(&planner.plan(&Request::new(from, to)));
    far_pairs(map).filter(connects).take(count).collect()
}

/// `map` with racks on free cells anywhere, up to 20 m high. One in three has the long reach.
pub fn with_racks(map: &Map, count: usize) -> Map {
    let mut rng = Rng::with_seed(2);
    let rack = |index: usize| {
        let point = free_point(&map.grid, &mut rng);
        let reach_m = if index.is_multiple_of(3) { 110.0 } else { 80.0 };
        Rack::new(Point3::new(point.x, rng.f64() * 20.0, point.z), reach_m)
    };
    Map::new(map.grid.clone(), (0..count).map(rack).collect())
}
