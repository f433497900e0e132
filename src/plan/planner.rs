//! The planner: one map and one set of costs, for any number of requests.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::assemble::assemble;
use super::bounds::CostBounds;
use super::ends::RouteEnds;
use super::landmarks::Landmarks;
use super::preparation::measure_landmarks;
use super::racks::Map;
use super::route::{NoRoute, NoRouteReason, Request, Route};
use super::scene::{CellOrRack, Scene};
use super::search::{Halt, RouteSearch, Stretch, Workspace, mode};
use super::shared::SharedMap;
use crate::config::Config;
use crate::geo::Point;
use crate::grid::Cell;

/// Between searches, node storage is kept for this many cells.
const CELLS_KEPT: usize = 1 << 20;

/// Finds least-cost routes on one map.
///
/// Clones share everything, and any number of threads may plan at once.
#[derive(Clone)]
pub struct Planner(Arc<PlannerState>);

struct PlannerState {
    shared: SharedMap,
    landmarks: OnceLock<Landmarks>,
    preparing: AtomicBool,
    spare_workspaces: Mutex<Vec<Workspace>>,
}

impl Planner {
    /// A planner that is ready at once. [`Self::prepare`] makes it quicker.
    pub fn new(map: Map, config: &Config) -> Self {
        Self(Arc::new(PlannerState {
            shared: SharedMap::new(map, config),
            landmarks: OnceLock::new(),
            preparing: AtomicBool::new(false),
            spare_workspaces: Mutex::default(),
        }))
    }

    pub(super) fn shared(&self) -> &SharedMap {
        &self.0.shared
    }

    /// The map that it plans on.
    pub fn map(&self) -> &Map {
        &self.shared().map
    }

    /// Builds the tables that make searches many times quicker, unless that is done.
    ///
    /// Other threads can plan meanwhile. Routes are the same before and after,
    /// but for [`Route::expanded`].
    pub fn prepare(&self) {
        self.0
            .landmarks
            .get_or_init(|| measure_landmarks(self.shared(), &|| true));
    }

    /// Does [`Self::prepare`] on a thread of its own, which stops if the planner is dropped.
    pub fn prepare_in_background(&self) {
        if self.0.preparing.swap(true, Ordering::Relaxed) {
            return;
        }
        let state = Arc::clone(&self.0);
        let prepare = move || {
            let wanted = || Arc::strong_count(&state) > 1;
            state
                .landmarks
                .get_or_init(|| measure_landmarks(&state.shared, &wanted));
        };
        if let Err(error) = std::thread::Builder::new()
            .name("prepare".into())
            .spawn(prepare)
        {
            tracing::warn!("planning will be slower, as a thread could not start: {error}");
        }
    }

    /// The least-cost route for `request`.
    pub fn plan(&self, request: &Request) -> Result<Route, NoRoute> {
        self.plan_while(request, &|| true)
            .expect("the search is always wanted")
    }

    /// Like [`Self::plan`], but gives `None` after the first slice at which it is not `wanted`.
    pub(super) fn plan_while(
        &self,
        request: &Request,
        wanted: &dyn Fn() -> bool,
    ) -> Option<Result<Route, NoRoute>> {
        let Some(rim) = self.rim_toward(request.goal) else {
            return self.plan_on_grid(request, wanted);
        };
        let to_rim = Request {
            goal: rim,
            ..request.clone()
        };
        let go_on = |mut route: Route| {
            let beyond_m = route.waypoints[route.waypoints.len() - 1].distance(request.goal);
            route.waypoints.push(request.goal);
            route.length_m += beyond_m;
            route.eta_s += beyond_m / self.shared().config.movement.sprint_speed;
            Route {
                goal_snap_m: 0.0,
                ..route
            }
        };
        Some(self.plan_on_grid(&to_rim, wanted)?.map(go_on))
    }

    /// The point of a growing grid that is nearest to a `goal` beyond it.
    fn rim_toward(&self, goal: Point) -> Option<Point> {
        let grid = &self.shared().map.grid;
        let cell = grid.cell_at(goal);
        let within = |index: i32, count: usize| index.clamp(0, count as i32 - 1);
        let rim = Cell::new(within(cell.row, grid.rows()), within(cell.col, grid.cols()));
        (rim != cell && grid.is_growing() && goal.is_valid()).then(|| grid.centre(rim))
    }

    fn plan_on_grid(
        &self,
        request: &Request,
        wanted: &dyn Fn() -> bool,
    ) -> Option<Result<Route, NoRoute>> {
        let scene = Scene::new(self.shared(), request);
        let ends = match RouteEnds::find(&scene, request) {
            Ok(ends) => ends,
            Err(no_route) => return Some(Err(no_route)),
        };
        let (found, expanded) = self.with_workspace(|space| {
            let mut attempts = Attempts {
                planner: self,
                scene: &scene,
                ends,
                space,
                wanted,
                expanded: 0,
            };
            (attempts.best(), attempts.expanded)
        });
        let cap = self.shared().config.planner.max_expand;
        match found {
            Ok((stretches, optimal)) => {
                let mut route = Route {
                    optimal,
                    expanded,
                    ..assemble(&scene, &ends, &stretches)
                };
                if !optimal {
                    route.notes.push(format!(
                        "the exact search passed planner.max_expand ({cap}), so this route is \
                         from a weighted search and may not be the cheapest"
                    ));
                }
                Some(Ok(route))
            }
            Err(Halt::Cancelled) => None,
            Err(Halt::Cap) => Some(Err(NoRoute {
                reason: NoRouteReason::ExpansionCap,
                message: format!(
                    "a route exists, but the search gave up after {cap} expansions; \
                     raise planner.max_expand"
                ),
            })),
        }
    }

    /// Lends node storage that an earlier search has left, if there is any.
    pub(super) fn with_workspace<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> T {
        let spares = || {
            self.0
                .spare_workspaces
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let mut space = spares().pop().unwrap_or_default();
        let result = work(&mut space);
        space.pages.trim(CELLS_KEPT);
        spares().push(space);
        result
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("map", &self.shared().map.grid.meta().map_name)
            .field("prepared", &self.0.landmarks.get().is_some())
            .finish_non_exhaustive()
    }
}

/// The searches for one request.
struct Attempts<'a> {
    planner: &'a Planner,
    scene: &'a Scene<'a>,
    ends: RouteEnds,
    space: &'a mut Workspace,
    wanted: &'a dyn Fn() -> bool,
    expanded: u64,
}

impl<'a> Attempts<'a> {
    /// A route, and whether it is the cheapest.
    fn best(&mut self) -> Result<(Vec<Stretch>, bool), Halt> {
        let first = self.landmarks();
        let mut exact = self.search::<{ mode::EXACT }>(first);
        // The answer must not depend on whether the landmarks were ready, so the
        // cap counts as passed only if it is passed both with and without them.
        if exact == Err(Halt::Cap) && self.scene.only_dearer {
            self.planner.prepare();
            let other = self.landmarks().filter(|_| first.is_none());
            exact = self.search::<{ mode::EXACT }>(other);
        }
        match exact {
            Err(Halt::Cap) => Ok((self.search::<{ mode::WEIGHTED }>(None)?, false)),
            exact => Ok((exact?, true)),
        }
    }

    fn landmarks(&self) -> Option<&'a Landmarks> {
        self.planner
            .0
            .landmarks
            .get()
            .filter(|_| self.scene.only_dearer)
    }

    fn search<const MODE: u8>(
        &mut self,
        landmarks: Option<&Landmarks>,
    ) -> Result<Vec<Stretch>, Halt> {
        let (start, goal) = (self.ends.start.at, self.ends.goal.at);
        let mut bounds = CostBounds::new(self.scene, goal, landmarks);
        if let CellOrRack::Cell(cell) = start {
            bounds = bounds.seen_from(self.scene, cell);
        }
        let mut search =
            RouteSearch::<MODE>::new(self.scene, &bounds, self.space, &[start], &[goal]);
        let outcome = search.run(self.scene.shared.config.planner.max_expand, self.wanted);
        self.expanded += search.expanded;
        outcome?;
        Ok(search
            .route_to(goal)
            .expect("the ends were found to connect"))
    }
}
