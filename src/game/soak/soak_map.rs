//! A map made ready for a soak: its planner, its racks, and the trips drawn on it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::config::Config;
use crate::game::sim::World;
use crate::game::sim::random::{Random, Stream};
use crate::game::trial::Trial;
use crate::geo::{Point, Point3, Spot};
use crate::grid::{Cell, Grid, Terrain};
use crate::plan::{InlineRoutes, Map, Planner, Rack, Request, Route};

const ROUTE_M: RangeInclusive<f64> = 30.0..=600.0;
/// A trip that rides can also be walked, in no more than this.
const MAX_WALK_M: f64 = 1500.0;
/// Searches spent on finding one trip.
const TRIES: u32 = 200;
const MAX_RACKS: usize = 300;
/// Generated racks have at least this much of the map each, in square metres.
const AREA_PER_RACK: f64 = 3000.0;

pub(crate) struct SoakMap {
    pub name: String,
    pub map: Map,
    /// The simulator's grid.
    pub(super) truth: Arc<Grid>,
    pub(super) config: Config,
    free: Vec<Cell>,
    pub(super) planner: Planner,
}

impl SoakMap {
    /// A map with no racks of its own is given some, if `rows` need them.
    pub fn new(name: &str, mut map: Map, config: &Config, rows: &[super::Row]) -> Self {
        let free: Vec<Cell> = map.grid.cells_of(Terrain::Free).collect();
        if map.racks.is_empty() && rows.iter().any(|row| row.has_zip_ends()) {
            map.racks = scatter_racks(&map.grid, &free).into();
        }
        let planner = Planner::new(map.clone(), config);
        planner.prepare();
        Self {
            name: name.to_owned(),
            truth: map.grid.clone(),
            map,
            config: config.clone(),
            free,
            planner,
        }
    }

    /// With the simulator on `truth`, if that is not the map's own grid.
    pub fn on(self, truth: Option<Arc<Grid>>) -> Self {
        let truth = truth.unwrap_or(self.truth);
        Self { truth, ..self }
    }

    /// The prepared planner, unless `trial` has changed the map.
    pub fn routes(&self, trial: &Trial) -> InlineRoutes {
        let (own, its) = (&self.map, &trial.map);
        InlineRoutes::new(
            if Arc::ptr_eq(&its.grid, &own.grid) && its.amendments == own.amendments {
                self.planner.clone()
            } else {
                Planner::new(trial.map.clone(), &self.config)
            },
        )
    }

    /// A start, a goal that can be walked to, and the route between them.
    pub(super) fn draw_trip(&self, rides: bool, seed: u64) -> Option<(Spot, Spot, Route)> {
        let mut random = Random::new(seed, Stream::Trip);
        let world = World::new(self.map.grid.clone(), &self.config);
        let truth = World::new(self.truth.clone(), &self.config);
        let is_true = |end: Spot| {
            let mut places = truth.places_at(end.at).into_iter();
            places.any(|it| it.is_level_with(end.y, self.config.body.step_m))
        };
        let mut apart_m = random.between(*ROUTE_M.start(), *ROUTE_M.end());
        for _ in 0..TRIES {
            let near = self.map.grid.centre(*random.pick(&self.free)?);
            let start = free_point(&world, near, 0.0, &mut random);
            let goal = free_point(&world, near, apart_m, &mut random);
            let ends = start
                .zip(goal)
                .filter(|ends| is_true(ends.0) && is_true(ends.1));
            let route = ends.and_then(|(start, goal)| route(&self.planner, start, goal, rides));
            match ends.zip(route) {
                Some(((start, goal), route)) if ROUTE_M.contains(&route.length_m) => {
                    return Some((start, goal, route));
                }
                // The map is too small or too winding for ends so far apart.
                _ => apart_m *= 0.9,
            }
            if apart_m < ROUTE_M.start() * 0.8 {
                apart_m = random.between(*ROUTE_M.start(), *ROUTE_M.end());
            }
        }
        None
    }
}

fn route(planner: &Planner, start: Spot, goal: Spot, rides: bool) -> Option<Route> {
    let on_foot = walk(planner, start, goal)?;
    if !rides {
        return Some(on_foot);
    }
    let route = planner.plan(&Request::new(start, goal)).ok()?;
    (route.rides().count() > 0 && on_foot.length_m <= MAX_WALK_M).then_some(route)
}

pub(super) fn walk(planner: &Planner, start: Spot, goal: Spot) -> Option<Route> {
    planner
        .plan(&Request {
            walk_only: true,
            ..Request::new(start, goal)
        })
        .ok()
        .filter(|route| is_direct(route, start))
}

/// On a terrain, a floor that a body fits on may be cut off, and the planner then moves that end.
pub(super) fn is_direct(route: &Route, start: Spot) -> bool {
    start.y.is_none() || route.start_snap_m + route.goal_snap_m == 0.0
}

/// A point about `distance_m` from `from`, anywhere in a free cell that a body fits, on any floor.
pub(super) fn free_point(
    world: &World,
    from: Point,
    distance_m: f64,
    random: &mut Random,
) -> Option<Spot> {
    let half_cell = world.grid.cell_size() / 2.0;
    (0..500).find_map(|_| {
        let within = Point::new(
            random.between(-half_cell, half_cell),
            random.between(-half_cell, half_cell),
        );
        let at = from + random.bearing().step() * (distance_m * random.between(0.9, 1.1)) + within;
        match &world.free_places_at(at)[..] {
            &[only] => Some(only),
            [] => None,
            places => random.pick(places).copied(),
        }
    })
}

/// Lines of racks as players build them: each within reach of the last, over
/// rolling ground, and one in ten wherever it falls.
fn scatter_racks(grid: &Grid, free: &[Cell]) -> Vec<Rack> {
    let mut random = Random::new(0, Stream::Scenery);
    let area = grid.cell_count() as f64 * grid.cell_size() * grid.cell_size();
    let wanted = ((area / AREA_PER_RACK) as usize).clamp(4, MAX_RACKS);
    let mut racks: Vec<Rack> = Vec::new();
    for _ in 0..wanted * 4 {
        let Some(&first) = random.pick(free) else {
            break;
        };
        let (mut at, mut way) = (grid.centre(first), random.bearing());
        for _ in 0..4 + random.index(6) {
            let crowded = racks
                .iter()
                .any(|rack| rack.position.ground().distance(at) < 20.0);
            if crowded || racks.len() == wanted {
                break;
            }
            let hill = 15.0 * libm::sin(at.x / 90.0) * libm::cos(at.z / 70.0);
            let reach_m = if random.chance(0.25) { 110.0 } else { 80.0 };
            let y = grid.ground_height(at, None).unwrap_or(hill) + random.between(0.0, 8.0);
            racks.push(Rack::new(Point3::new(at.x, y, at.z), reach_m));
            let anywhere = random.chance(0.1);
            let step = (0..200).find_map(|_| {
                let step = way.turned(random.between(-60.0, 60.0)).step()
                    * (reach_m * random.between(0.5, 0.92));
                (anywhere || grid.terrain_at(at + step) == Some(Terrain::Free)).then_some(step)
            });
            let Some(step) = step else { break };
            (at, way) = (at + step, step.bearing());
        }
    }
    racks
}
