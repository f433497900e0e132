//! The planner: one map and one set of costs, for any number of requests.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::amendments::Amendment;
use super::assemble::{assemble, note_moved_ends};
use super::bounds::CostBounds;
use super::ends::RouteEnds;
use super::floors::FloorPlanner;
use super::hazards::keep_clear;
use super::landmarks::Landmarks;
use super::lineage::{Lineage, Measured, lock};
use super::preparation::measure_landmarks;
use super::racks::Map;
use super::route::{NoRoute, NoRouteReason, Planned, Request, Route};
use super::scene::{CellOrRack, Scene};
use super::search::{Halt, RouteSearch, Stretch, Workspace, mode};
use super::shared::SharedMap;
use crate::config::Config;
use crate::geo::Point;
use crate::grid::Cell;

/// Between searches, node storage is kept for this many cells.
const CELLS_KEPT: usize = 1 << 20;
/// On a larger grid, no search has tables measured for it: they take many times its own memory.
const MOST_CELLS_TO_WAIT_FOR: usize = 1 << 24;

/// Finds least-cost routes on one map.
///
/// Clones share everything, and any number of threads may plan at once.
#[derive(Clone)]
pub struct Planner(Arc<PlannerState>);

struct PlannerState {
    map: Map,
    config: Config,
    /// On a terrain this does the work, and of the fields below only `doubting` is used.
    floors: Option<FloorPlanner>,
    shared: OnceLock<SharedMap>,
    /// Tables of these very cells.
    measured: OnceLock<Arc<Measured>>,
    /// Until then, those of an earlier planner of the lineage.
    mended: OnceLock<Landmarks>,
    /// For the map without its learned obstacles, if it has any.
    doubting: OnceLock<Option<Planner>>,
    lineage: Arc<Lineage>,
}

impl Planner {
    /// A planner that is ready at once. [`Self::prepare`] makes it quicker.
    pub fn new(map: Map, config: &Config) -> Self {
        let planner = Self::in_lineage(map, config, Arc::default(), None);
        if planner.on_floors().is_none() {
            planner.shared();
        }
        planner
    }

    /// A planner for a later state of this map, with the same settings. It does no work until it
    /// is asked something, and then makes what use it can of the tables that this one has.
    pub(crate) fn updated(&self, map: Map) -> Self {
        let is_kin = map.grid.has_frame_of(&self.map().grid) && map.racks == self.map().racks;
        let lineage = is_kin.then(|| Arc::clone(&self.0.lineage));
        Self::in_lineage(
            map,
            &self.0.config,
            lineage.unwrap_or_default(),
            self.on_floors(),
        )
    }

    fn in_lineage(
        map: Map,
        config: &Config,
        lineage: Arc<Lineage>,
        earlier: Option<&FloorPlanner>,
    ) -> Self {
        Self(Arc::new(PlannerState {
            floors: (map.grid.floors())
                .map(|floors| FloorPlanner::new(&map, floors, config, earlier)),
            map,
            config: config.clone(),
            shared: OnceLock::new(),
            measured: OnceLock::new(),
            mended: OnceLock::new(),
            doubting: OnceLock::new(),
            lineage,
        }))
    }

    pub(super) fn config(&self) -> &Config {
        &self.0.config
    }

    pub(super) fn on_floors(&self) -> Option<&FloorPlanner> {
        self.0.floors.as_ref()
    }

    pub(super) fn shared(&self) -> &SharedMap {
        let state = &self.0;
        (state.shared).get_or_init(|| SharedMap::new(state.map.clone(), &state.config))
    }

    /// The map that it plans on.
    pub fn map(&self) -> &Map {
        &self.0.map
    }

    /// Builds the tables that make searches many times quicker, unless that is done.
    ///
    /// Other threads can plan meanwhile. Routes are the same before and after,
    /// but for [`Route::expanded`].
    pub fn prepare(&self) {
        match self.on_floors() {
            Some(floors) => floors.prepare(),
            None => self.measure(&|| true),
        }
    }

    /// Does [`Self::prepare`] on a thread of its own, which stops if the planner is dropped.
    pub fn prepare_in_background(&self) {
        if let Some(floors) = self.on_floors() {
            return floors.preparation().map_or((), in_background);
        }
        let lineage = &self.0.lineage;
        // Tables that were handed on serve until the searches have cost as much as a flood.
        let is_due = lock(&lineage.newest).is_none()
            || lineage.expanded_since.load(Relaxed) >= self.map().grid.cell_count() as u64;
        if self.0.measured.get().is_some() || !is_due || lineage.is_preparing.swap(true, Relaxed) {
            return;
        }
        let planner = self.clone();
        let prepare = move || {
            let state = &planner.0;
            let has_heir = || {
                let own = matches!(state.doubting.get(), Some(Some(_)));
                Arc::strong_count(&state.lineage) > 1 + usize::from(own)
            };
            planner.measure(&|| Arc::strong_count(state) > 1 || has_heir());
            state.lineage.is_preparing.store(false, Relaxed);
        };
        in_background(prepare);
    }

    fn measure(&self, wanted: &dyn Fn() -> bool) {
        self.0.measured.get_or_init(|| {
            let landmarks = measure_landmarks(self.shared(), wanted);
            let measured = Arc::new(Measured::new(landmarks, self.shared()));
            *lock(&self.0.lineage.newest) = Some(Arc::clone(&measured));
            self.0.lineage.expanded_since.store(0, Relaxed);
            measured
        });
    }

    fn own_landmarks(&self) -> Option<&Landmarks> {
        Some(&self.0.measured.get()?.landmarks)
    }

    fn landmarks(&self) -> Option<&Landmarks> {
        self.own_landmarks().or_else(|| {
            let newest = lock(&self.0.lineage.newest).clone()?;
            Some((self.0.mended).get_or_init(|| newest.mended_for(self.shared())))
        })
    }

    /// What to ask when a learned obstacle, which is partly a guess, may be all that is in the way.
    pub(super) fn doubting(&self) -> Option<&Self> {
        let doubting = || Some(self.updated(self.map().doubted()?));
        self.0.doubting.get_or_init(doubting).as_ref()
    }

    /// The least-cost route for `request`.
    pub fn plan(&self, request: &Request) -> Result<Route, NoRoute> {
        self.plan_while(request, &|| true)
            .expect("the search is always wanted")
    }

    /// Like [`Self::plan`], but gives `None` after the first slice at which it is not `wanted`.
    pub(super) fn plan_while(&self, request: &Request, wanted: &dyn Fn() -> bool) -> Planned {
        let plan = |request: &Request| {
            let answer = keep_clear(self.map(), request, |it| self.plan_via(it, wanted))?;
            Some(answer.map(note_moved_ends))
        };
        let Some(rim) = self.rim_toward(request.goal) else {
            return plan(request);
        };
        let to_rim = Request {
            goal: rim,
            ..request.clone()
        };
        let go_on = |mut route: Route| {
            let beyond_m = route.waypoints[route.waypoints.len() - 1].distance(request.goal);
            route.waypoints.push(request.goal);
            route.heights.extend(route.heights.last().copied());
            route.length_m += beyond_m;
            route.eta_s += beyond_m / self.0.config.movement.sprint_speed;
            Route {
                goal_snap_m: 0.0,
                ..route
            }
        };
        Some(plan(&to_rim)?.map(go_on))
    }

    /// The point of a growing grid that is nearest to a `goal` beyond it.
    fn rim_toward(&self, goal: Point) -> Option<Point> {
        let grid = &self.map().grid;
        let cell = grid.cell_at(goal);
        let within = |index: i32, count: usize| index.clamp(0, count as i32 - 1);
        let rim = Cell::new(within(cell.row, grid.rows()), within(cell.col, grid.cols()));
        (rim != cell && grid.is_growing() && goal.is_valid()).then(|| grid.centre(rim))
    }

    pub(super) fn plan_on_grid(&self, request: &Request, wanted: &dyn Fn() -> bool) -> Planned {
        if let Some(floors) = self.on_floors() {
            return self.plan_on_floors(floors, request, wanted);
        }
        let scene = Scene::new(self.shared(), request);
        let ends = RouteEnds::find(&scene, request);
        let under_goal = self.map().amendments.at(scene.grid().cell_at(request.goal));
        if (request.doubts_learned || ends.is_err() || under_goal == Some(Amendment::Met))
            && let Some(doubting) = self.doubting()
        {
            return doubting.plan_on_grid(request, wanted);
        }
        let ends = match ends {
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
        if self.0.measured.get().is_none() {
            self.0.lineage.expanded_since.fetch_add(expanded, Relaxed);
        }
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
            Err(halt) => self.halted(halt, expanded).map(Err),
        }
    }

    fn plan_on_floors(
        &self,
        floors: &FloorPlanner,
        request: &Request,
        wanted: &dyn Fn() -> bool,
    ) -> Planned {
        let (map, cell) = (self.map(), self.map().grid.cell_at(request.goal));
        let height = map.grid.ground_height(request.goal, request.goal_y);
        let under_goal = (map.amendments.at(cell)).or_else(|| map.closures.at(cell, height?));
        let doubts = request.doubts_learned || under_goal == Some(Amendment::Met);
        if doubts && let Some(doubting) = self.doubting() {
            return doubting.plan_on_grid(request, wanted);
        }
        match floors.plan(request, wanted) {
            (Ok(Err(_)), _) if let Some(doubting) = self.doubting() => {
                doubting.plan_on_grid(request, wanted)
            }
            (Ok(answer), _) => Some(answer),
            (Err(halt), expanded) => self.halted(halt, expanded).map(Err),
        }
    }

    /// `None` if the search was cancelled.
    fn halted(&self, halt: Halt, expanded: u64) -> Option<NoRoute> {
        let cap = self.0.config.planner.max_expand;
        match halt {
            Halt::Cancelled => None,
            Halt::Memory => Some(NoRoute {
                reason: NoRouteReason::OutOfMemory,
                message: format!(
                    "a route exists, but memory ran out after {expanded} expansions; \
                     close other programs, lower planner.max_expand, or use a smaller grid"
                ),
            }),
            Halt::Cap => Some(NoRoute {
                reason: NoRouteReason::ExpansionCap,
                message: format!(
                    "a route exists, but the search gave up after {cap} expansions; \
                     raise planner.max_expand"
                ),
            }),
        }
    }

    /// Lends node storage that an earlier search has left, if there is any.
    pub(super) fn with_workspace<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> T {
        let spares = || lock(&self.0.lineage.spare_workspaces);
        let mut space = spares().pop().unwrap_or_default();
        let result = work(&mut space);
        space.pages.trim(CELLS_KEPT);
        spares().push(space);
        result
    }
}

fn in_background(prepare: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().name("prepare".into());
    if let Err(error) = thread.spawn(prepare) {
        tracing::warn!("planning will be slower, as a thread could not start: {error}");
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("map", &self.map().grid.meta().map_name)
            .field("prepared", &self.0.measured.get().is_some())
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

impl Attempts<'_> {
    /// A route, and whether it is the cheapest.
    fn best(&mut self) -> Result<(Vec<Stretch>, bool), Halt> {
        let (planner, holds) = (self.planner, self.scene.only_dearer);
        let first = holds.then(|| planner.landmarks()).flatten();
        let mut exact = self.search::<{ mode::EXACT }>(first);
        // The answer must not depend on whether the landmarks were ready, so the
        // cap counts as passed only if it is passed both with and without them.
        if exact == Err(Halt::Cap) && holds {
            if self.scene.grid().cell_count() <= MOST_CELLS_TO_WAIT_FOR {
                planner.prepare();
            }
            let is_tried = |other: Option<&Landmarks>| {
                other.map(std::ptr::from_ref) == first.map(std::ptr::from_ref)
            };
            let own = planner.own_landmarks().map(Some);
            for other in own.into_iter().chain([None]) {
                if exact == Err(Halt::Cap) && !is_tried(other) {
                    exact = self.search::<{ mode::EXACT }>(other);
                }
            }
        }
        match exact {
            Err(Halt::Cap) => Ok((self.search::<{ mode::WEIGHTED }>(None)?, false)),
            exact => Ok((exact?, true)),
        }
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
