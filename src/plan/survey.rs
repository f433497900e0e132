//! Questions about a map that need no route.

use std::collections::BTreeMap;

use super::bounds::Bounds;
use super::ends::{self, Ends};
use super::lines::Access;
use super::regions::Nearby;
use super::scene::{Place, Scene};
use super::search::{Search, mode};
use super::segment::cells_touched;
use super::{Planner, Request, costs};
use crate::geo::Point;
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
    /// From there to the goal.
    pub gap_m: f64,
    /// How much of the straight line over that gap is blocked.
    pub blocked_m: f64,
    /// How much of it is unknown.
    pub unknown_m: f64,
    /// How much of it is outside the grid.
    pub outside_m: f64,
}

impl Planner {
    /// How each of the map's racks can be used, in their order.
    pub(crate) fn rack_uses(&self) -> Vec<RackUse> {
        let shared = &self.0;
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

    /// Whether `request` has a route, once its ends are snapped. It does no search.
    pub(crate) fn connects(&self, request: &Request) -> bool {
        Ends::find(&Scene::new(&self.0, request), request).is_ok()
    }

    /// The nearest point to the goal that can be reached; `None` if the start is blocked.
    pub(crate) fn nearest_reachable(&self, request: &Request) -> Option<NearestReachable> {
        let (scene, goal) = (Scene::new(&self.0, request), request.goal);
        let grid = scene.grid();
        let reach = scene.reach(ends::starts(&scene, request.start).ok()?[0].at);
        let cells = scene.layout.regions.near(grid, goal, u32::MAX);
        let reachable = cells.filter(|near| goal.is_valid() && reach.contains(&near.region));
        let nearest = reachable.min_by(Nearby::order)?;
        let (point, gap_m) = (grid.centre(nearest.cell), nearest.distance_m);
        let (mut blocked, mut unknown, mut inside) = (0.0, 0.0, 0.0);
        for cell in cells_touched(grid, point, goal).take_while(|&c| scene.view.ground.contains(c))
        {
            inside += 1.0;
            if scene.view.footing(cell).is_blocked() {
                blocked += 1.0;
            } else if grid.terrain(cell) == Some(Terrain::Unknown) {
                unknown += 1.0;
            }
        }
        let (from, to) = (nearest.cell, grid.cell_at(goal));
        let cells =
            f64::from(from.row.abs_diff(to.row)) + f64::from(from.col.abs_diff(to.col)) + 1.0;
        let metres_a_cell = gap_m / cells.max(inside);
        let outside = if grid.terrain(to).is_some() {
            0.0
        } else {
            (cells - inside).max(1.0)
        };
        Some(NearestReachable {
            point,
            gap_m,
            blocked_m: blocked * metres_a_cell,
            unknown_m: unknown * metres_a_cell,
            outside_m: outside * metres_a_cell,
        })
    }

    /// The cost of the route from `request`'s start to each of `goals`, in place of its own
    /// goal; `None` where there is no route. One search serves them all.
    pub(crate) fn costs_to(&self, request: &Request, goals: &[Point]) -> Vec<Option<f64>> {
        let scene = Scene::new(&self.0, request);
        // A start on an impassable cell may snap differently for different goals.
        let mut by_start: BTreeMap<Place, Vec<(usize, Cell)>> = BTreeMap::new();
        let mut request = request.clone();
        for (index, &goal) in goals.iter().enumerate() {
            request.goal = goal;
            if let Ok(ends) = Ends::find(&scene, &request) {
                by_start
                    .entry(ends.start.at)
                    .or_default()
                    .push((index, ends.goal.at));
            }
        }
        let (bounds, mut found) = (Bounds::none(&scene), vec![None; goals.len()]);
        for (start, goals) in by_start {
            let cells: Vec<Cell> = goals.iter().map(|&(_, cell)| cell).collect();
            self.with_workspace(|space| {
                let mut search =
                    Search::<{ mode::EXACT }>::new(&scene, &bounds, space, &[start], &cells);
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
