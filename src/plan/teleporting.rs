//! Beginning a route with a teleport, where that is cheaper or gets nearer.

use super::assemble::teleported;
use super::planner::Planner;
use super::racks::Teleport;
use super::route::{Planned, Request, Route};

/// Ending this much nearer to the goal is worth any cost, in metres.
const NEARER_M: f64 = 2.0;

impl Planner {
    /// The points that `request` may begin by.
    pub(super) fn teleports(&self, request: &Request) -> &[Teleport] {
        let may = self.config().teleport.enabled && request.may_teleport;
        match may && request.on_rack.is_none() {
            true => &self.map().teleports,
            false => &[],
        }
    }

    /// In cells.
    pub(super) fn teleport_cost(&self) -> f64 {
        self.config().teleport.cost_m / self.map().grid.cell_size()
    }

    pub(super) fn plan_teleporting(&self, request: &Request, wanted: &dyn Fn() -> bool) -> Planned {
        let mut best = self.plan_reaching(request, wanted)?;
        let mut points = Vec::from_iter(self.teleports(request));
        // No route can end nearer to the goal than one that begins there.
        let least_snap_m = match &best {
            _ if points.is_empty() => return Some(best),
            Ok(route) if route.goal_snap_m <= NEARER_M => 0.0,
            _ => match self.plan_reaching(&request.starting_at(request.ends()[1]), wanted)? {
                Ok(route) => route.goal_snap_m,
                Err(_) => return Some(best),
            },
        };
        let gap_m = |point: &Teleport| point.position.at.distance(request.goal);
        points.sort_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
        for point in points {
            let is_unbeatable = |it: &Route| {
                it.goal_snap_m <= least_snap_m + NEARER_M
                    && it.cost <= self.least_cost(gap_m(point))
            };
            if best.as_ref().is_ok_and(is_unbeatable) {
                break;
            }
            let Ok(onward) = self.plan_reaching(&request.starting_at(point.position), wanted)?
            else {
                continue;
            };
            let route = teleported(request, point, onward, self.map(), self.config());
            if !best.as_ref().is_ok_and(|best| !is_better(&route, best)) {
                best = Ok(route);
            }
        }
        Some(best)
    }

    /// No route that teleports to within `gap_m` of its goal costs less, however its ends are moved.
    fn least_cost(&self, gap_m: f64) -> f64 {
        let (config, map) = (self.config(), self.map());
        let cells = gap_m / map.grid.cell_size() - 2.0 * f64::from(config.planner.snap_radius + 1);
        let share = match config.zip.enabled && !map.racks.is_empty() {
            true => config.zip.cost_factor.min(1.0),
            false => 1.0,
        };
        self.teleport_cost() + share * cells.max(0.0)
    }
}

fn is_better(route: &Route, other: &Route) -> bool {
    route.goal_snap_m + NEARER_M < other.goal_snap_m
        || route.goal_snap_m <= other.goal_snap_m && route.cost < other.cost
}
