//! The planner: one map and one set of costs, for any number of requests.

use std::cell::LazyCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::ends::{Choices, Ends};
use super::failure::{Failure, NoRoute, NoRouteCause, Planned};
use super::flat::FlatSearch;
use super::floors::FloorSearch;
use super::map::Map;
use super::modifiers::assemble::{note_moved_ends, walk_through};
use super::modifiers::least::LeastCosts;
use super::modifiers::{hazards, teleport, via};
use super::obstacles::Amendment;
use super::request::Request;
use super::route::Route;
use super::search::lines::{Access, RackLines};
use super::search::{End, Halt, Search, Wanted, in_background};
use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::grid::{Cell, Terrain};

/// Finds least-cost routes on one map.
///
/// Clones share everything, and any number of threads may plan at once.
#[derive(Clone)]
pub struct Planner(Arc<PlannerState>);

struct PlannerState {
    map: Map,
    config: Config,
    search: Arc<dyn Search>,
    lines: OnceLock<RackLines>,
    without_learned: OnceLock<Option<Planner>>,
    with_unknown: OnceLock<Option<Planner>>,
}

/// How one rack can be used.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RackUse {
    pub access: Access,
    /// What it stands on, which is why it may not be left; `None` is outside the grid.
    pub stands_on: Option<Terrain>,
    /// The racks that it has a line to, as indices of [`Map::racks`].
    pub links: Vec<usize>,
}

impl Planner {
    /// A planner that is ready at once. [`Self::prepare`] makes it quicker.
    pub fn new(map: Map, config: &Config) -> Self {
        let planner = Self::with_search(map, config, None);
        // The first search is not to pay for this.
        planner.0.search.map();
        planner
    }

    /// A planner for a later state of this map, with the same settings. It does no work until it
    /// is asked something, and then makes what use it can of the tables that this one has.
    pub(crate) fn updated(&self, map: Map) -> Self {
        let search = self.0.search.updated(&map);
        Self::with_search(map, self.config(), search)
    }

    fn with_search(map: Map, config: &Config, search: Option<Arc<dyn Search>>) -> Self {
        let search = search.unwrap_or_else(|| match FloorSearch::new(&map, config, None) {
            Some(floors) => Arc::new(floors),
            None => FlatSearch::new(&map, config),
        });
        Self(Arc::new(PlannerState {
            map,
            config: config.clone(),
            search,
            lines: OnceLock::new(),
            without_learned: OnceLock::new(),
            with_unknown: OnceLock::new(),
        }))
    }

    /// The map that it plans on.
    pub fn map(&self) -> &Map {
        &self.0.map
    }

    pub(super) fn config(&self) -> &Config {
        &self.0.config
    }

    pub(super) fn ends(&self, request: &Request) -> Ends<'_> {
        Ends::new(&*self.0.search, self.config(), request)
    }

    fn lines(&self) -> &RackLines {
        (self.0.lines).get_or_init(|| RackLines::new(self.map(), &self.config().zip))
    }

    pub(super) fn least_costs(&self, goal: Point, request: &Request) -> LeastCosts {
        let rides = self.config().zip.enabled && !request.walk_only;
        let lines = rides.then(|| self.lines()).filter(|it| !it.is_empty());
        LeastCosts::to(goal, self.map(), self.config(), lines)
    }

    /// Builds the tables that make searches many times quicker, unless that is done.
    ///
    /// Other threads can plan meanwhile. Routes are the same before and after,
    /// but for [`Route::expanded`].
    pub fn prepare(&self) {
        self.0.search.prepare();
    }

    /// Does [`Self::prepare`] on a thread of its own, which stops if the planner is dropped.
    pub fn prepare_in_background(&self) {
        if let Some(preparation) = Arc::clone(&self.0.search).preparation() {
            in_background(preparation);
        }
    }

    /// What to ask when a learned obstacle, which is partly a guess, may be all that is in the way.
    pub(super) fn without_learned(&self) -> Option<&Self> {
        let make = || Some(self.updated(self.map().without_learned()?));
        self.0.without_learned.get_or_init(make).as_ref()
    }

    /// What to ask whether unknown ground is all that is in the way, unless it cannot be.
    fn with_unknown(&self) -> Option<&Self> {
        let make = || {
            let (grid, mut config) = (&self.map().grid, self.config().clone());
            let was_allowed = std::mem::replace(&mut config.planner.allow_unknown, true);
            (!was_allowed && !grid.is_growing() && self.map().has_unknown())
                .then(|| Self::with_search(self.map().clone(), &config, None))
        };
        self.0.with_unknown.get_or_init(make).as_ref()
    }

    /// The least-cost route for `request`.
    pub fn plan(&self, request: &Request) -> Result<Route, NoRoute> {
        self.plan_while(request, &|| true)
            .expect("the search is always wanted")
    }

    /// Like [`Self::plan`], but gives `None` as soon as the answer is not `wanted`.
    pub(crate) fn plan_while(
        &self,
        request: &Request,
        wanted: Wanted,
    ) -> Option<Result<Route, NoRoute>> {
        let (map, config) = (self.map(), self.config());
        Some(Err(NoRoute(match self.attempt(request, wanted)? {
            Ok(route) => return Some(Ok(route)),
            Err(Failure::Blocked(end, spot)) => NoRouteCause::blocked(map, config, end, spot),
            Err(Failure::Apart(start)) => {
                let on_foot = Request {
                    via: Vec::new(),
                    may_teleport: false,
                    ..request.starting_at(start)
                };
                let route = (self.with_unknown()).and_then(|it| it.outline(&on_foot, wanted));
                match route {
                    _ if !wanted() => None?,
                    Some(_) => NoRouteCause::UnknownForbidden,
                    None if request.on_rack.is_some() => NoRouteCause::UnreachableFromRack,
                    None => NoRouteCause::Unreachable,
                }
            }
            Err(Failure::Cap) => NoRouteCause::ExpansionCap {
                cap: config.planner.max_expand,
            },
            Err(Failure::Memory { expanded }) => NoRouteCause::OutOfMemory { expanded },
        })))
    }

    /// The ends and the teleport of the route for `request`, if it has one, with no true way
    /// between them. On a flat grid it takes no search.
    pub(crate) fn outline(&self, request: &Request, wanted: Wanted) -> Option<Route> {
        let request = Request {
            wants_ends_only: true,
            ..request.clone()
        };
        self.attempt(&request, wanted)?.ok()
    }

    /// The nearest place to the goal that can be reached; `None` if the start is blocked.
    #[cfg_attr(not(feature = "app"), allow(dead_code))]
    pub(crate) fn nearest_reachable(&self, request: &Request, wanted: Wanted) -> Option<Spot> {
        let (ends, [start, goal]) = (self.ends(request), [request.start, request.goal]);
        let (starts, goals) = (ends.start(start).near, ends.goal(goal).near);
        goal.is_valid()
            .then(|| ends.view.nearest([&starts, &goals], goal, wanted))?
    }

    /// How each of the map's racks can be used, in their order.
    #[cfg_attr(not(feature = "app"), allow(dead_code))]
    pub(crate) fn rack_uses(&self) -> Vec<RackUse> {
        let (map, search) = (self.map(), &self.0.search);
        let lines = self.lines();
        let racks = (0..).zip(map.racks.iter().zip(search.rack_access()));
        Vec::from_iter(racks.map(|(index, (rack, access))| RackUse {
            access,
            stands_on: search.map().grid.terrain_at(rack.position.ground()),
            links: lines.from(index).iter().map(|it| it.to as usize).collect(),
        }))
    }

    /// The graph of a terrain, with no racks. See [`FloorSearch::adjacency`].
    #[cfg(any(test, feature = "app"))]
    pub(crate) fn adjacency(&self) -> impl Iterator<Item = (crate::geo::Point3, Vec<(u32, u64)>)> {
        let floors = FloorSearch::new(self.map(), self.config(), None);
        floors.into_iter().flat_map(FloorSearch::adjacency)
    }

    /// The modifiers in turn, the outermost first.
    fn attempt(&self, request: &Request, wanted: Wanted) -> Planned {
        let (map, config, to_rim) = (self.map(), self.config(), self.to_rim(request));
        let answer = hazards::keep_clear(map, to_rim.as_ref().unwrap_or(request), |request| {
            via::pass_through(map, config, request, |part| self.plan_part(part, wanted))
        });
        Some(answer?.map(note_moved_ends).map(|route| match to_rim {
            Some(_) => self.past_rim(route, request.goal.at),
            None => route,
        }))
    }

    /// For a goal beyond a growing grid, the request to the nearest point of that.
    fn to_rim(&self, request: &Request) -> Option<Request> {
        let grid = &self.map().grid;
        let cell = grid.cell_at(request.goal.at);
        let within = |index: i32, count: usize| index.clamp(0, count as i32 - 1);
        let rim = Cell::new(within(cell.row, grid.rows()), within(cell.col, grid.cols()));
        (rim != cell && grid.is_growing() && request.goal.at.is_valid()).then(|| Request {
            goal: Spot::new(grid.centre(rim), request.goal.y),
            ..request.clone()
        })
    }

    fn past_rim(&self, mut route: Route, goal: Point) -> Route {
        let beyond_m = route.end().at.distance(goal);
        route.go_to(Spot::new(goal, route.end().y));
        route.length_m += beyond_m;
        route.eta_s += beyond_m / self.config().movement.sprint_speed;
        route.goal_snap_m = 0.0;
        route
    }

    /// The route to one goal, from the start or a teleport. Learned obstacles give way if they
    /// cover the goal, or if nothing else leads there.
    fn plan_part(&self, request: &Request, wanted: Wanted) -> Planned {
        let goal = request.goal;
        let is_covered = self.map().amendment_under(goal) == Some(Amendment::Obstacle);
        let first = (request.ignores_learned || is_covered).then(|| self.without_learned());
        let first = ToGoal::new(first.flatten().unwrap_or(self), request);
        let second = LazyCell::new(|| Some(ToGoal::new(first.planner.without_learned()?, request)));
        let plan_from = |start| match first.plan_from(start, wanted)? {
            Err(Failure::Blocked(..) | Failure::Apart(_)) if let Some(second) = &*second => {
                second.plan_from(start, wanted)
            }
            answer => Some(answer),
        };
        let least_snap_m = first.goal.least_moved_m();
        let best = |plan_from: &dyn Fn(Spot) -> Planned| {
            let least = || self.least_costs(goal.at, request);
            teleport::best_beginning(
                self.map(),
                self.config(),
                request,
                least_snap_m,
                least,
                plan_from,
            )
        };
        let usual = best(&plan_from)?;
        let Some(route) = usual.as_ref().ok().filter(|_| request.must_teleport) else {
            return Some(usual);
        };
        let not_on_foot = best(&|start| match start == request.start {
            true => Some(Err(Failure::Apart(start))),
            false => plan_from(start),
        })?;
        let is_as_near =
            |it: &Route| it.goal_snap_m <= route.goal_snap_m + self.map().grid.cell_size();
        Some(not_on_foot.ok().filter(is_as_near).map_or(usual, Ok))
    }
}

/// What the routes from many starts to one goal share.
struct ToGoal<'a> {
    planner: &'a Planner,
    ends: Ends<'a>,
    goal: Choices,
    wants_ends_only: bool,
}

impl<'a> ToGoal<'a> {
    fn new(planner: &'a Planner, request: &Request) -> Self {
        let ends = planner.ends(request);
        Self {
            planner,
            goal: ends.goal(request.goal),
            ends,
            wants_ends_only: request.wants_ends_only,
        }
    }

    fn plan_from(&self, start: Spot, wanted: Wanted) -> Planned {
        let Self {
            planner,
            ends,
            goal,
            ..
        } = self;
        let start = wanted().then(|| ends.start(start))?;
        let ([starts, goals], mut expanded) = (ends.candidates(&start, goal), 0);
        let sketch = |pair: [End; 2]| {
            let spots = pair.map(|end| end.spot);
            (pair, walk_through(&spots, planner.map(), planner.config()))
        };
        let found = match self.wants_ends_only {
            true => (ends.view.pair([&starts, &goals], wanted)).map(|pair| pair.map(sketch)),
            false => ends.view.route([&starts, &goals], wanted, &mut expanded),
        };
        Some(match found {
            Ok(found) => {
                let found = found.map(|(pair, route)| (pair, Route { expanded, ..route }));
                ends.join([&start, goal], found)
            }
            Err(Halt::Cancelled) => None?,
            Err(Halt::Cap) => Err(Failure::Cap),
            Err(Halt::Memory) => Err(Failure::Memory { expanded }),
        })
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("map", &self.map().grid.meta().map_name)
            .finish_non_exhaustive()
    }
}
