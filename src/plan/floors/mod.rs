//! Least-cost routes over a terrain's floors, with steps, jumps, drops and zip lines.
//!
//! Each file uses only those before it: `rules`, `graph`, `pruning`, `patch`, `ground`, `ends`,
//! `rides`, `floods`, `landmarks`, `request_graph`, `sweep`, `pages`, `astar`, `walks`.

mod astar;
mod ends;
mod floods;
mod graph;
mod ground;
mod landmarks;
mod pages;
mod patch;
mod pruning;
mod request_graph;
mod rides;
mod rules;
mod sweep;
#[cfg(test)]
mod tests;
mod walks;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use astar::{FloorAStar, FloorWorkspace};
use graph::FloorNode;
use ground::FloorGround;
use landmarks::FloorLandmarks;
use request_graph::RequestGraph;
use rides::Rides;
use rules::Rules;

use super::map::Map;
use super::modifiers::assemble::{add_ride, add_walk, empty_route, finish};
use super::request::Request;
use super::route::Route;
use super::search::costs::{Cost, to_cells};
use super::search::lines::{Access, RideLimits};
use super::search::{End, Guide, Halt, Search, View, Wanted, lock};
use crate::config::Config;
#[cfg(any(test, feature = "app"))]
use crate::geo::Point3;
use crate::geo::Spot;
use crate::grid::terrain::FloorMap;
use crate::grid::{Cell, Grid};

/// A start that has to be moved is tried in up to this many parts of the terrain.
const MOST_STARTS: usize = 6;

/// What the searches of one terrain share, whatever is closed on it. Closing a floor never
/// lowers a cost, so the landmarks hold for them all.
struct OpenTerrain {
    ground: Arc<FloorGround>,
    rides: Rides,
    landmarks: OnceLock<Option<FloorLandmarks>>,
    is_preparing: AtomicBool,
    spare_workspaces: Mutex<Vec<FloorWorkspace>>,
}

impl OpenTerrain {
    fn prepare(&self, wanted: Wanted) {
        (self.landmarks).get_or_init(|| FloorLandmarks::measure(&self.ground, &self.rides, wanted));
    }
}

pub(super) struct FloorSearch {
    map: Map,
    config: Config,
    open: Arc<OpenTerrain>,
    ground: Arc<FloorGround>,
    /// For each rack, whether a keep-out lies between it and its foot.
    kept_out: Vec<bool>,
}

impl FloorSearch {
    /// `None` on a flat grid. It takes over what it can from `earlier`, which has the same settings.
    pub fn new(map: &Map, config: &Config, earlier: Option<&Self>) -> Option<Self> {
        let floors = map.grid.floors()?;
        let plan = Arc::new(floors.plan().clone());
        let opening = map.amendments.only(|it| !it.kind.blocks());
        let grid = opening.lay_over(&plan, Some((&map.amendments, &map.grid)));
        let is_kin = |it: &&Self| {
            let old = &it.open.ground.grid;
            old.has_frame_of(&grid)
                && old.changed_rows(&grid).next().is_none()
                && it.map.racks == map.racks
        };
        let open = earlier.filter(is_kin).map(|it| Arc::clone(&it.open));
        let open = open.unwrap_or_else(|| {
            let rules = Rules::new(&grid, floors.made_from(), config);
            let ground = FloorGround::new(rules, with_painted(floors, &grid), grid);
            Arc::new(OpenTerrain {
                rides: Rides::new(map, &ground, &config.zip),
                ground: ground.into(),
                landmarks: OnceLock::new(),
                is_preparing: AtomicBool::new(false),
                spare_workspaces: Mutex::default(),
            })
        });
        let closed = map.amendments.only(|it| it.kind.blocks());
        let kept_out = open.rides.feet.iter().zip(&*map.racks).map(|(foot, rack)| {
            foot.is_some_and(|foot| map.crosses_keep_out(foot.spot, rack.position.ground()))
        });
        Some(Self {
            ground: open.ground.changed(&closed, &[]),
            kept_out: kept_out.collect(),
            map: map.clone(),
            config: config.clone(),
            open,
        })
    }

    /// Each floor's place, and the floors that it leads to on foot with their costs.
    #[cfg(any(test, feature = "app"))]
    pub fn adjacency(self) -> impl Iterator<Item = (Point3, Vec<(u32, Cost)>)> {
        let ground = self.ground;
        (0..ground.floors.all().len() as u32).map(move |id| {
            let cell = ground.floors.cell_of(id);
            let storey = id - ground.floors.first_id(cell);
            let node = FloorNode { cell, storey };
            let at = ground.rules.point_of(&ground.grid, cell);
            let edges = ground.edges(node).map(|it| (ground.id(it.to), it.cost));
            let place = Point3::new(at.x, ground.height_m(node), at.z);
            (place, edges.collect())
        })
    }
}

impl Search for FloorSearch {
    fn map(&self) -> &Map {
        &self.map
    }

    fn updated(&self, map: &Map) -> Option<Arc<dyn Search>> {
        Some(Arc::new(Self::new(map, &self.config, Some(self))?))
    }

    fn prepare(&self) {
        self.open.prepare(&|| true);
    }

    fn preparation(self: Arc<Self>) -> Option<Box<dyn FnOnce() + Send>> {
        let open = Arc::clone(&self.open);
        // A survey is replaced before its tables would pay.
        let is_due = !self.map.grid.is_growing() && !open.is_preparing.swap(true, Relaxed);
        is_due.then(|| Box::new(move || open.prepare(&|| Arc::strong_count(&open) > 1)) as _)
    }

    fn is_prepared(&self) -> bool {
        self.open.landmarks.get().is_some()
    }

    fn rack_access(&self) -> Vec<Access> {
        let feet = self.open.rides.feet.iter().zip(&self.kept_out);
        Vec::from_iter(feet.map(|(foot, &is_kept_out)| {
            match foot.filter(|foot| !is_kept_out && self.ground.is_passable(foot.into())) {
                Some(foot) if foot.is_exact() => Access::BoardAndLeave,
                Some(_) => Access::BoardOnly,
                None => Access::RideThrough,
            }
        }))
    }

    fn view(&self, request: &Request) -> Box<dyn View + '_> {
        let rides = self.config.zip.enabled && !self.open.rides.lines.is_empty();
        Box::new(FloorView {
            search: self,
            ground: self.ground.changed(&request.amendments(), &request.opened),
            limits: RideLimits::new(&self.map, request, rides),
            is_only_dearer: request.opened.is_empty() || self.ground.rules.allow_unknown,
        })
    }
}

struct FloorView<'a> {
    search: &'a FloorSearch,
    ground: Arc<FloorGround>,
    limits: RideLimits,
    /// Whether nothing is cheaper here than on the open terrain, so that its landmarks hold.
    is_only_dearer: bool,
}

/// Two ends, the nodes from one to the other, and what they cost.
type FloorPath = ([End; 2], Vec<FloorNode>, Cost);

impl FloorView<'_> {
    fn graph(&self, guide: Guide) -> RequestGraph<'_> {
        let landmarks = self.search.open.landmarks.get().and_then(Option::as_ref);
        RequestGraph {
            ground: &self.ground,
            rides: &self.search.open.rides,
            limits: &self.limits,
            kept_out: &self.search.kept_out,
            landmarks: landmarks.filter(|_| self.is_only_dearer && guide == Guide::Tables),
        }
    }

    /// Lends node storage that an earlier search has left, if there is any.
    fn with_workspace<T>(&self, work: impl FnOnce(&mut FloorWorkspace) -> T) -> T {
        let spares = || lock(&self.search.open.spare_workspaces);
        let mut space = spares().pop().unwrap_or_default();
        let result = work(&mut space);
        space.pages.trim();
        spares().push(space);
        result
    }

    fn find(
        &self,
        [starts, goals]: [&[End]; 2],
        (guide, cap): (Guide, u64),
        wanted: Wanted,
        expanded: &mut u64,
    ) -> Result<Option<FloorPath>, Halt> {
        let (graph, mut starts) = (self.graph(guide), starts.to_vec());
        let may_join =
            |start: &End| (goals.iter()).any(|it| graph.may_join(graph.node(start), it.into()));
        let ends = Vec::from_iter(goals.iter().chain(starts.iter().skip(1)).map(Into::into));
        self.with_workspace(|space| {
            for _ in 0..MOST_STARTS {
                let Some(&start) = starts.first().filter(|_| starts.iter().any(may_join)) else {
                    break;
                };
                let from = graph.node(&start);
                let firsts = first_choices(graph, from, goals);
                let mut search = FloorAStar::new(graph, space, from, &firsts, Some(&ends));
                let outcome = search.run(&firsts, false, cap, wanted);
                *expanded += search.expanded;
                outcome?;
                if let Some((end, cost)) = best(&search, goals) {
                    return Ok(Some(([start, end], search.path_to((&end).into()), cost)));
                }
                starts.retain(|start| search.cost_to(graph.node(start)).is_none());
            }
            Ok(None)
        })
    }

    fn assemble(&self, ([start, goal], path, cost): &FloorPath) -> Route {
        let FloorSearch {
            map, config, open, ..
        } = self.search;
        let (mut route, mut here) = (empty_route([start.moved_m, goal.moved_m]), *start);
        let rack = |node: &FloorNode| Rides::rack_of(*node);
        let foot = |node: &FloorNode| open.rides.feet[rack(node)? as usize];
        let parts = path.chunk_by(|a, b| rack(a).is_some() == rack(b).is_some());
        let mut parts = parts.peekable();
        while let Some(part) = parts.next() {
            let racks = Vec::from_iter(part.iter().filter_map(rack));
            if racks.is_empty() {
                let end = parts.peek().and_then(|it| foot(&it[0])).unwrap_or(*goal);
                let (ends, tolerance_m) =
                    ([here.spot, end.spot], config.planner.waypoint_tolerance);
                add_walk(
                    &mut route,
                    config,
                    self.ground.walk(part, ends, tolerance_m),
                );
            } else {
                add_ride(&mut route, map, config, here.spot, &racks);
                here = foot(&part[part.len() - 1]).unwrap_or(here);
            }
        }
        route.cost = to_cells(*cost);
        finish(route)
    }
}

impl View for FloorView<'_> {
    fn ends_at(&self, spot: Spot) -> Vec<End> {
        self.ground.ends_at(spot)
    }

    fn ends_near(&self, spot: Spot, may_move_to: &dyn Fn(Spot) -> bool) -> Vec<End> {
        let mut ends = (self.ground).ends_near(spot, self.search.config.planner.snap_radius);
        ends.retain(|end| may_move_to(end.spot));
        ends
    }

    fn has_tables(&self) -> bool {
        self.graph(Guide::Tables).landmarks.is_some()
    }

    fn pair(&self, ends: [&[End]; 2], wanted: Wanted) -> Result<Option<[End; 2]>, Halt> {
        let path = self.find(ends, (Guide::Tables, u64::MAX), wanted, &mut 0)?;
        Ok(path.map(|path| path.0))
    }

    fn route(
        &self,
        ends: [&[End]; 2],
        guide: Guide,
        wanted: Wanted,
        expanded: &mut u64,
    ) -> Result<Option<([End; 2], Route)>, Halt> {
        if guide == Guide::Weighted {
            return Err(Halt::Cap);
        }
        let cap = self.search.config.planner.max_expand;
        let path = self.find(ends, (guide, cap), wanted, expanded)?;
        Ok(path.map(|path| (path.0, self.assemble(&path))))
    }

    fn costs(&self, starts: &[End], goals: &[Vec<End>]) -> Vec<Option<([End; 2], f64)>> {
        let Some(&start) = starts.first() else {
            return vec![None; goals.len()];
        };
        let graph = self.graph(Guide::Tables);
        let from = graph.node(&start);
        let firsts = Vec::from_iter(goals.iter().flat_map(|it| first_choices(graph, from, it)));
        let ends = Vec::from_iter(goals.iter().flatten().map(Into::into));
        self.with_workspace(|space| {
            let graph = self.graph(Guide::Distance);
            let mut search = FloorAStar::new(graph, space, from, &[], Some(&ends));
            let is_done = search.run(&firsts, true, u64::MAX, &|| true).is_ok();
            let found = goals.iter().map(|it| best(&search, it).filter(|_| is_done));
            Vec::from_iter(found.map(|it| it.map(|(end, cost)| ([start, end], to_cells(cost)))))
        })
    }

    fn nearest(&self, ends: [&[End]; 2], goal: Spot, wanted: Wanted) -> Option<Spot> {
        // It takes a search of all that can be reached, which a goal that is off the terrain is not worth.
        ends[1].first()?;
        if let Some([_, end]) = self.pair(ends, wanted).ok()? {
            return Some(end.spot);
        }
        let (graph, mut starts) = (self.graph(Guide::Tables), ends[0].to_vec());
        let nearest = self.with_workspace(|space| {
            let nearest_from_next = |_| {
                let from = graph.node(starts.first()?);
                let mut search = FloorAStar::new(graph, space, from, &[], None);
                search.run(&[], false, u64::MAX, wanted).ok()?;
                starts.retain(|start| search.cost_to(graph.node(start)).is_none());
                nearest_to(
                    goal,
                    search.reached().map(|it| self.ground.moved_to(it, goal)),
                )
            };
            nearest_to(goal, (0..MOST_STARTS).filter_map(nearest_from_next))
        });
        Some(nearest?.spot)
    }
}

/// Ties go to the lowest node, whichever order a search met them in.
fn nearest_to(goal: Spot, ends: impl Iterator<Item = End>) -> Option<End> {
    let gaps = ends.map(|end| ((ends::gap_m(&end, goal), FloorNode::from(&end)), end));
    Some((gaps.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))))?.1)
}

/// The goals to search for first: those that are exact, or else the best that may be reached.
fn first_choices(graph: RequestGraph, start: FloorNode, goals: &[End]) -> Vec<FloorNode> {
    let possible = goals.iter().filter(|&it| graph.may_join(start, it.into()));
    let firsts = (possible.enumerate()).take_while(|(index, goal)| *index == 0 || goal.is_exact());
    firsts.map(|(_, goal)| goal.into()).collect()
}

/// The cheapest of the `goals` that are exact, or else the first that was reached.
fn best(search: &FloorAStar, goals: &[End]) -> Option<(End, Cost)> {
    let reached = || (goals.iter()).filter_map(|it| Some((*it, search.cost_to(it.into())?)));
    let exact = reached().take_while(|(goal, _)| goal.is_exact());
    (exact.min_by_key(|&(_, cost)| cost)).or_else(|| reached().next())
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
