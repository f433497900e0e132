//! Questions about a map that need no route.

use std::collections::{BTreeMap, HashSet};

use super::bounds::CostBounds;
use super::costs;
use super::ends::{self, RouteEnds};
use super::lines::Access;
use super::planner::Planner;
use super::regions::Nearby;
use super::route::Request;
use super::scene::{CellOrRack, Scene};
use super::search::{RouteSearch, mode};
use crate::geo::{Point, Spot};
use crate::grid::{Cell, Terrain};

/// How one rack can be used.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RackUse {
    pub access: Access,
    /// What it stands on, which is why it may not be left; `None` is outside the grid.
    pub stands_on: Option<Terrain>,
    /// The racks that it has a line to, as indices of [`super::Map::racks`].
    pub links: Vec<usize>,
}

/// How near a route can get to a goal that it cannot reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NearestReachable {
    pub point: Point,
    /// On a terrain, its floor's height.
    pub y: Option<f64>,
    /// From there to the goal.
    pub gap_m: f64,
}

impl Planner {
    /// How each of the map's racks can be used, in their order.
    pub(crate) fn rack_uses(&self) -> Vec<RackUse> {
        if let Some(floors) = self.on_floors() {
            return floors.rack_uses();
        }
        let shared = self.shared();
        let racks = (0..).zip(shared.map.racks.iter().zip(&shared.layout.feet));
        racks
            .map(|(index, (rack, foot))| RackUse {
                access: match foot {
                    Some(foot) if foot.can_leave => Access::BoardAndLeave,
                    Some(_) => Access::BoardOnly,
                    None => Access::RideThrough,
                },
                stands_on: shared.map.grid.terrain_at(rack.position.ground()),
                links: shared
                    .lines
                    .from(index)
                    .iter()
                    .map(|line| line.to as usize)
                    .collect(),
            })
            .collect()
    }

    /// Whether `request` has a route, once its ends are snapped. On a flat grid it does no search.
    pub(crate) fn connects(&self, request: &Request) -> bool {
        let connects = match self.on_floors() {
            Some(floors) => floors.connects(request),
            None => RouteEnds::find(&Scene::new(self.shared(), request), request).is_ok(),
        };
        connects || self.doubting().is_some_and(|it| it.connects(request))
    }

    /// The nearest point to the goal that can be reached; `None` if the start is blocked.
    pub(crate) fn nearest_reachable(&self, request: &Request) -> Option<NearestReachable> {
        if let Some(floors) = self.on_floors() {
            return floors.nearest_reachable(request);
        }
        let (scene, goal) = (Scene::new(self.shared(), request), request.goal);
        let grid = scene.grid();
        let starts = ends::starts(&scene, request).ok()?;
        let reach = HashSet::<_>::from_iter(starts.iter().flat_map(|start| scene.reach(start.at)));
        let cells = scene.layout.regions.near(grid, goal, u32::MAX);
        let reachable = cells.filter(|near| goal.is_valid() && reach.contains(&near.region));
        let nearest = reachable.min_by(Nearby::order)?;
        Some(NearestReachable {
            point: grid.centre(nearest.cell),
            y: None,
            gap_m: nearest.distance_m,
        })
    }

    /// The cost of the route from `request`'s start to each of `goals`, in place of its own
    /// goal; `None` where there is no route. One search serves them all.
    pub(crate) fn costs_to(
        &self,
        request: &Request,
        goals: &[impl Copy + Into<Spot>],
    ) -> Vec<Option<f64>> {
        let goals = Vec::from_iter(goals.iter().map(|&goal| goal.into()));
        let mut found = match self.on_floors() {
            Some(floors) => floors.costs_to(request, &goals),
            None => self.costs_on_grid(request, &goals),
        };
        if let Some(doubting) = found.contains(&None).then(|| self.doubting()).flatten() {
            let doubtful = doubting.costs_to(request, &goals);
            (found.iter_mut().zip(doubtful)).for_each(|(cost, other)| *cost = cost.or(other));
        }
        found
    }

    /// The graph of a terrain, with no racks. See [`super::floors::FloorPlanner::adjacency`].
    #[cfg(any(test, feature = "app"))]
    pub(crate) fn adjacency(&self) -> impl Iterator<Item = (crate::geo::Point3, Vec<(u32, u64)>)> {
        self.on_floors()
            .into_iter()
            .flat_map(|floors| floors.adjacency())
    }

    fn costs_on_grid(&self, request: &Request, goals: &[Spot]) -> Vec<Option<f64>> {
        let scene = Scene::new(self.shared(), request);
        // A start on an impassable cell may snap differently for different goals.
        let mut by_start: BTreeMap<CellOrRack, Vec<(usize, Cell)>> = BTreeMap::new();
        let mut request = request.clone();
        for (index, &goal) in goals.iter().enumerate() {
            request.goal = goal.at;
            if let Ok(ends) = RouteEnds::find(&scene, &request) {
                by_start
                    .entry(ends.start.at)
                    .or_default()
                    .push((index, ends.goal.at));
            }
        }
        let (bounds, mut found) = (CostBounds::none(&scene), vec![None; goals.len()]);
        for (start, goals) in by_start {
            let cells: Vec<Cell> = goals.iter().map(|&(_, cell)| cell).collect();
            self.with_workspace(|space| {
                let mut search =
                    RouteSearch::<{ mode::EXACT }>::new(&scene, &bounds, space, &[start], &cells);
                if search.run(u64::MAX, &|| true).is_ok() {
                    for (index, cell) in goals {
                        found[index] = search.cost_to(cell).map(costs::to_cells);
                    }
                }
            });
        }
        found
    }
}
