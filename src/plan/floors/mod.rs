//! Least-cost routes over a terrain's floors, with steps, jumps, drops and zip lines.
//!
//! Each file uses only those before it: `rules`, `graph`, `pruning`, `window`, `ground`, `ends`,
//! `rides`, `floods`, `landmarks`, `scene`, `sweep`, `pages`, `search`, `walks`.

mod ends;
mod floods;
mod graph;
mod ground;
mod landmarks;
mod pages;
mod pruning;
mod rides;
mod rules;
mod scene;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
mod walks;
mod window;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use ends::FloorEnd;
use graph::FloorNode;
use ground::FloorGround;
use landmarks::FloorLandmarks;
use rides::Rides;
use rules::Rules;
use scene::FloorScene;
use search::{FloorSearch, FloorWorkspace};

use super::assemble::{add_ride, add_walk, empty_route, finish};
use super::costs::{Cost, to_cells};
use super::ends::{blocked, unjoined};
use super::lineage::lock;
use super::scene::RideLimits;
use super::search::Halt;
use super::survey::{NearestReachable, RackUse};
use super::{Access, Amendment, Closure, Map, NoRoute, NoRouteReason, Request, Route};
use crate::config::Config;
use crate::geo::{Point3, Spot};
use crate::grid::terrain::FloorMap;
use crate::grid::{Cell, Grid};

/// A start that has to be moved is tried in up to this many parts of the terrain.
const MOST_STARTS: usize = 6;

/// What the planners of one terrain share, whatever is closed on it. Closing a floor never
/// lowers a cost, so the landmarks hold for them all.
struct OpenTerrain {
    ground: Arc<FloorGround>,
    rides: Rides,
    landmarks: OnceLock<Option<FloorLandmarks>>,
    is_preparing: AtomicBool,
    has_unknown: OnceLock<bool>,
    spare_workspaces: Mutex<Vec<FloorWorkspace>>,
}

pub(super) struct FloorPlanner {
    map: Map,
    config: Config,
    open: Arc<OpenTerrain>,
    ground: Arc<FloorGround>,
}

/// What the searches for one request came to.
enum Found {
    Path([FloorEnd; 2], Vec<FloorNode>, Cost),
    Apart,
    Blocked(NoRouteReason),
}

impl FloorPlanner {
    /// It takes over what it can from `earlier`, which has the same settings.
    pub fn new(map: &Map, floors: &Arc<FloorMap>, config: &Config, earlier: Option<&Self>) -> Self {
        let plan = Arc::new(floors.plan().clone());
        let grid = (map.amendments.opening()).lay_over(&plan, Some((&map.amendments, &map.grid)));
        let is_kin = |it: &&Self| {
            let old = &it.open.ground.grid;
            old.has_frame_of(&grid)
                && old.changed_rows(&grid).next().is_none()
                && it.map.racks == map.racks
        };
        let open = earlier
            .filter(is_kin)
            .map(|it| Arc::clone(&it.open))
            .unwrap_or_else(|| {
                let rules = Rules::new(&grid, floors.made_from(), config);
                let ground = FloorGround::new(rules, with_painted(floors, &grid), grid);
                Arc::new(OpenTerrain {
                    rides: Rides::new(map, &ground, &config.zip),
                    ground: ground.into(),
                    landmarks: OnceLock::new(),
                    is_preparing: AtomicBool::new(false),
                    has_unknown: OnceLock::new(),
                    spare_workspaces: Mutex::default(),
                })
            });
        let closed = map
            .amendments
            .closures()
            .chain(map.closures.iter().cloned());
        Self {
            ground: open.ground.changed(closed.collect(), &[]),
            map: map.clone(),
            config: config.clone(),
            open,
        }
    }

    pub fn prepare(&self) {
        self.open.prepare(&|| true);
    }

    /// The work of [`Self::prepare`], unless it has been begun. It stops when no planner needs it.
    pub fn preparation(&self) -> Option<impl FnOnce() + Send + use<>> {
        let open = Arc::clone(&self.open);
        // A survey is replaced before its tables would pay.
        let is_due = !self.map.grid.is_growing() && !open.is_preparing.swap(true, Relaxed);
        is_due.then_some(move || open.prepare(&|| Arc::strong_count(&open) > 1))
    }

    /// The route, and the nodes expanded on the way to the answer.
    pub fn plan(
        &self,
        request: &Request,
        wanted: &dyn Fn() -> bool,
    ) -> (Result<Result<Route, NoRoute>, Halt>, u64) {
        let mut expanded = 0;
        let answer = self.in_scene(request, |scene, space| {
            let cap = self.config.planner.max_expand;
            let mut found = self.find(scene, space, request, cap, wanted, &mut expanded);
            // The answer must not depend on whether the landmarks were ready.
            if matches!(found, Err(Halt::Cap)) && scene.landmarks.is_none() {
                self.prepare();
                let scene = FloorScene {
                    landmarks: self.landmarks(request),
                    ..scene
                };
                found = self.find(scene, space, request, cap, wanted, &mut expanded);
            }
            Ok(match found? {
                Found::Path(ends, path, cost) => Ok(Route {
                    cost: to_cells(cost),
                    expanded,
                    ..self.assemble(scene, ends, &path)
                }),
                Found::Blocked(reason) => Err(blocked(&self.map, &self.config, reason, request)),
                Found::Apart => Err(unjoined(self.unknown_joins(request), request)),
            })
        });
        (answer, expanded)
    }

    pub fn connects(&self, request: &Request) -> bool {
        matches!(self.find_freely(request), Some(Found::Path(..)))
    }

    pub fn nearest_reachable(&self, request: &Request) -> Option<NearestReachable> {
        let end = match self.find_freely(request)? {
            Found::Path([_, end], ..) => end,
            Found::Apart => self.nearest_floor(request)?,
            Found::Blocked(_) => None?,
        };
        Some(NearestReachable {
            point: end.point,
            y: Some(end.height_m),
            gap_m: end.gap_m(Spot::new(request.goal, request.goal_y)),
        })
    }

    /// The cost of the route from `request`'s start to each of `goals`, by one search.
    pub fn costs_to(&self, request: &Request, goals: &[Spot]) -> Vec<Option<f64>> {
        self.in_scene(request, |scene, space| {
            let Some(start) = self.starts(scene, request).first().map(|start| start.node) else {
                return vec![None; goals.len()];
            };
            let ends = Vec::from_iter(goals.iter().map(|&goal| self.choices(scene.ground, goal)));
            let firsts = Vec::from_iter(
                ends.iter()
                    .flat_map(|ends| first_choices(scene, start, ends)),
            );
            let mut search = FloorSearch::new(
                FloorScene {
                    landmarks: None,
                    ..scene
                },
                space,
                start,
                &[],
                Some(&nodes(ends.iter().flatten())),
            );
            let is_done = search.run(&firsts, true, u64::MAX, &|| true).is_ok();
            let cost =
                |ends: &Vec<FloorEnd>| Some(to_cells(best(&search, ends).filter(|_| is_done)?.1));
            ends.iter().map(cost).collect()
        })
    }

    pub fn rack_uses(&self) -> Vec<RackUse> {
        let rides = &self.open.rides;
        let rack_use = |(rack, foot): (usize, &Option<FloorEnd>)| RackUse {
            access: match foot.filter(|foot| self.ground.is_passable(foot.node)) {
                Some(foot) if foot.moved_m == 0.0 => Access::BoardAndLeave,
                Some(_) => Access::BoardOnly,
                None => Access::RideThrough,
            },
            stands_on: self
                .map
                .grid
                .terrain_at(self.map.racks[rack].position.ground()),
            links: rides
                .lines
                .from(rack as u32)
                .iter()
                .map(|line| line.to as usize)
                .collect(),
        };
        rides.feet.iter().enumerate().map(rack_use).collect()
    }

    /// Each floor's place, and the floors that it leads to on foot with their costs.
    #[cfg(any(test, feature = "app"))]
    pub fn adjacency(&self) -> impl Iterator<Item = (Point3, Vec<(u32, Cost)>)> {
        let ground = &self.ground;
        (0..ground.floors.all().len() as u32).map(|id| {
            let cell = ground.floors.cell_of(id);
            let node = FloorNode {
                cell,
                storey: id - ground.floors.first_id(cell),
            };
            let at = ground.rules.point_of(&ground.grid, node.cell);
            let edges = ground
                .edges(node)
                .map(|edge| (ground.id(edge.to), edge.cost));
            (
                Point3::new(at.x, ground.height_m(node), at.z),
                edges.collect(),
            )
        })
    }

    fn landmarks(&self, request: &Request) -> Option<&FloorLandmarks> {
        let is_only_dearer = request.opened.is_empty() || self.ground.rules.allow_unknown;
        self.open
            .landmarks
            .get()?
            .as_ref()
            .filter(|_| is_only_dearer)
    }

    fn in_scene<T>(
        &self,
        request: &Request,
        work: impl FnOnce(FloorScene, &mut FloorWorkspace) -> T,
    ) -> T {
        let whole = request
            .obstacles
            .iter()
            .map(|&cell| Closure::of_column(cell, Amendment::Met));
        let closed = whole.chain(request.closures.iter().cloned()).collect();
        let rides = &self.open.rides;
        let scene = FloorScene {
            ground: &self.ground.changed(closed, &request.opened),
            rides,
            limits: &RideLimits::new(
                &self.map,
                request,
                self.config.zip.enabled && !rides.lines.is_empty(),
            ),
            landmarks: self.landmarks(request),
        };
        let mut space = lock(&self.open.spare_workspaces).pop().unwrap_or_default();
        let result = work(scene, &mut space);
        space.pages.trim();
        lock(&self.open.spare_workspaces).push(space);
        result
    }

    /// Where an end at `spot` could be, the best first. Learned ground may be an island, so
    /// an end on it keeps the choices that it had before.
    fn choices(&self, ground: &FloorGround, spot: Spot) -> Vec<FloorEnd> {
        let mut ends = ground.ends_at(spot);
        let amendment = self.map.amendments.at(ground.grid.cell_at(spot.at));
        if ends.is_empty() || amendment == Some(Amendment::Walked) {
            ends.extend(ground.ends_near(spot, self.config.planner.snap_radius));
        }
        ends
    }

    fn starts(&self, scene: FloorScene, request: &Request) -> Vec<FloorEnd> {
        if let Some(rack) = scene.limits.start_rack {
            let position = self.map.racks[rack as usize].position;
            let node = scene.rides.on_top_of(rack);
            return vec![FloorEnd {
                node,
                point: position.ground(),
                height_m: position.y,
                moved_m: 0.0,
            }];
        }
        let mut starts = self.choices(scene.ground, Spot::new(request.start, request.start_y));
        let highest = starts.first().map(|start| start.node);
        starts.retain(|start| start.moved_m > 0.0 || Some(start.node) == highest);
        starts
    }

    fn find_freely(&self, request: &Request) -> Option<Found> {
        self.in_scene(request, |scene, space| {
            self.find(scene, space, request, u64::MAX, &|| true, &mut 0)
                .ok()
        })
    }

    fn find(
        &self,
        scene: FloorScene,
        space: &mut FloorWorkspace,
        request: &Request,
        cap: u64,
        wanted: &dyn Fn() -> bool,
        expanded: &mut u64,
    ) -> Result<Found, Halt> {
        let goal = Spot::new(request.goal, request.goal_y);
        let (mut starts, goals) = (
            self.starts(scene, request),
            self.choices(scene.ground, goal),
        );
        match (starts.is_empty(), goals.is_empty()) {
            (true, _) => return Ok(Found::Blocked(NoRouteReason::StartBlocked)),
            (_, true) => return Ok(Found::Blocked(NoRouteReason::GoalBlocked)),
            _ => {}
        }
        let may_join = |start: &FloorEnd| {
            goals
                .iter()
                .any(|goal| scene.may_join(start.node, goal.node))
        };
        let ends = nodes(goals.iter().chain(&starts[1..]));
        for _ in 0..MOST_STARTS {
            let Some(&start) = starts.first().filter(|_| starts.iter().any(may_join)) else {
                break;
            };
            let firsts = first_choices(scene, start.node, &goals);
            let mut search = FloorSearch::new(scene, space, start.node, &firsts, Some(&ends));
            let outcome = search.run(&firsts, false, cap, wanted);
            *expanded += search.expanded;
            outcome?;
            if let Some((end, cost)) = best(&search, &goals) {
                return Ok(Found::Path([start, end], search.path_to(end.node), cost));
            }
            starts.retain(|start| search.cost_to(start.node).is_none());
        }
        Ok(Found::Apart)
    }

    /// Of the floors that can be reached, the nearest to the goal.
    fn nearest_floor(&self, request: &Request) -> Option<FloorEnd> {
        let goal = Spot::new(request.goal, request.goal_y);
        self.in_scene(request, |scene, space| {
            let mut starts = self.starts(scene, request);
            let nearest_from_next = |_| {
                let mut search = FloorSearch::new(scene, space, starts.first()?.node, &[], None);
                search.run(&[], false, u64::MAX, &|| true).ok()?;
                starts.retain(|start| search.cost_to(start.node).is_none());
                nearest_to(
                    goal,
                    search
                        .reached()
                        .map(|node| scene.ground.moved_to(node, goal)),
                )
            };
            nearest_to(goal, (0..MOST_STARTS).filter_map(nearest_from_next))
        })
    }

    fn unknown_joins(&self, request: &Request) -> bool {
        let grid = &self.open.ground.grid;
        let has_unknown = || {
            grid.cells_of(crate::grid::Terrain::Unknown)
                .next()
                .is_some()
        };
        let mut config = self.config.clone();
        config.planner.allow_unknown = true;
        !self.ground.rules.allow_unknown
            && *self.open.has_unknown.get_or_init(has_unknown)
            && (self.map.grid.floors())
                .is_some_and(|floors| Self::new(&self.map, floors, &config, None).connects(request))
    }

    fn assemble(
        &self,
        scene: FloorScene,
        [start, goal]: [FloorEnd; 2],
        path: &[FloorNode],
    ) -> Route {
        let (mut route, mut here) = (empty_route([start.moved_m, goal.moved_m]), start);
        let rack = |node: &FloorNode| Rides::rack_of(*node);
        let foot = |node: &FloorNode| scene.rides.feet[rack(node)? as usize];
        let mut parts = path
            .chunk_by(|a, b| rack(a).is_some() == rack(b).is_some())
            .peekable();
        while let Some(part) = parts.next() {
            let racks = Vec::from_iter(part.iter().filter_map(rack));
            if racks.is_empty() {
                let end = parts.peek().and_then(|ride| foot(&ride[0])).unwrap_or(goal);
                let walk =
                    scene
                        .ground
                        .walk(part, [here, end], self.config.planner.waypoint_tolerance);
                add_walk(&mut route, &self.config, walk);
            } else {
                add_ride(
                    &mut route,
                    &self.map,
                    &self.config,
                    Spot::new(here.point, Some(here.height_m)),
                    &racks,
                );
                here = foot(&part[part.len() - 1]).unwrap_or(here);
            }
        }
        finish(route)
    }
}

impl OpenTerrain {
    fn prepare(&self, wanted: &dyn Fn() -> bool) {
        (self.landmarks).get_or_init(|| FloorLandmarks::measure(&self.ground, &self.rides, wanted));
    }
}

fn nodes<'a>(ends: impl Iterator<Item = &'a FloorEnd>) -> Vec<FloorNode> {
    ends.map(|end| end.node).collect()
}

/// Ties go to the lowest node, whichever order a search met them in.
fn nearest_to(goal: Spot, ends: impl Iterator<Item = FloorEnd>) -> Option<FloorEnd> {
    let gaps = ends.map(|end| (end.gap_m(goal), end));
    Some(
        gaps.min_by(|(a_m, a), (b_m, b)| a_m.total_cmp(b_m).then(a.node.cmp(&b.node)))?
            .1,
    )
}

/// The goals to search for first: those that were not moved, or else the nearest that may be reached.
fn first_choices(scene: FloorScene, start: FloorNode, goals: &[FloorEnd]) -> Vec<FloorNode> {
    let may_join = |goal: &&FloorEnd| scene.may_join(start, goal.node);
    let possible = goals.iter().filter(may_join).enumerate();
    let firsts = possible.take_while(|(index, goal)| *index == 0 || goal.moved_m == 0.0);
    firsts.map(|(_, goal)| goal.node).collect()
}

/// The cheapest of the `goals` that were not moved, or else the first that was reached.
fn best(search: &FloorSearch, goals: &[FloorEnd]) -> Option<(FloorEnd, Cost)> {
    let reached = || {
        goals
            .iter()
            .filter_map(|&goal| Some((goal, search.cost_to(goal.node)?)))
    };
    let unmoved = reached().take_while(|(goal, _)| goal.moved_m == 0.0);
    unmoved
        .min_by_key(|&(_, cost)| cost)
        .or_else(|| reached().next())
}

/// `floors`, with one added wherever `grid` has been painted passable and has none.
fn with_painted(floors: &Arc<FloorMap>, grid: &Grid) -> Arc<FloorMap> {
    let plan = floors.plan();
    let row = |row: usize| (0..grid.cols() as i32).map(move |col| Cell::new(row as i32, col));
    let is_new = |&cell: &Cell| grid.is_passable(cell, true) && !plan.is_passable(cell, true);
    match &Vec::from_iter(grid.changed_rows(plan).flat_map(row).filter(is_new))[..] {
        [] => Arc::clone(floors),
        painted => floors.with_guesses(painted).into(),
    }
}
