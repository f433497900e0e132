//! Reaching what lies beside known ground: unknown cells are crossed at a route's two ends only.

use super::assemble::{append, walk_through};
use super::crossing::{Crossing, Flood};
use super::ends::{choices, starts};
use super::planner::Planner;
use super::regions::Region;
use super::route::{Planned, Request, Route};
use super::scene::{CellOrRack, Scene};
use super::segment::cells_within;
use crate::geo::{Point, Spot};
use crate::grid::Terrain;

/// One way between an end of a route and ground that routes may use.
#[derive(Clone)]
pub(super) struct Approach {
    /// From the end to its gate, which is the last point.
    pub crossing: Crossing,
    /// How far the end was moved first.
    pub moved_m: f64,
    from: CellOrRack,
    /// That of the gate. On top of a rack there is none.
    region: Option<Region>,
}

/// How two ends are joined.
pub(super) enum Joining {
    /// By a route between the gates of these, the start's and the goal's.
    Gates([Approach; 2]),
    /// They are so near that crossing from one to the other is the shorter way.
    Direct(Crossing, [f64; 2]),
}

/// An end of a route, and all the ways to it.
pub(super) struct Fringe {
    /// Where it is, or the nearest place to that which is no wall, and how far off that is.
    footing: Option<(Point, f64)>,
    approaches: Vec<Approach>,
}

impl Approach {
    pub fn gate(&self) -> Point {
        self.crossing.points[self.crossing.points.len() - 1]
    }
}

impl Fringe {
    pub fn of_start(scene: &Scene, request: &Request, reach_m: f64) -> Self {
        let Some(rack) = scene.limits.start_rack else {
            return Self::of(scene, request, request.start, reach_m);
        };
        let on_top = starts(scene, request).unwrap_or_default().into_iter();
        let approaches = on_top.map(|end| Approach {
            crossing: Crossing::at(end.point),
            moved_m: 0.0,
            from: CellOrRack::Rack(rack),
            region: None,
        });
        Self {
            footing: None,
            approaches: approaches.collect(),
        }
    }

    pub fn of(scene: &Scene, request: &Request, end: Point, reach_m: f64) -> Self {
        let grid = scene.grid();
        let footing = footing(scene, request, end);
        let snapped = choices(scene, end).into_iter().map(|near| Approach {
            crossing: Crossing::at(match near.distance_m > 0.0 {
                true => grid.centre(near.cell),
                false => end,
            }),
            moved_m: near.distance_m,
            from: CellOrRack::Cell(near.cell),
            region: Some(near.region),
        });
        let crossed = footing.into_iter().flat_map(|(from, moved_m)| {
            let gates = Flood::new(scene, request, [from; 2], reach_m).gates(reach_m);
            gates.into_iter().map(move |(near, crossing)| Approach {
                crossing,
                moved_m,
                from: CellOrRack::Cell(near.cell),
                region: Some(near.region),
            })
        });
        Self {
            footing,
            approaches: snapped.chain(crossed).collect(),
        }
    }

    /// The joining that moves the ends least, and then crosses the least unknown ground.
    pub fn join(
        &self,
        goal: &Self,
        scene: &Scene,
        request: &Request,
        reach_m: f64,
    ) -> Option<Joining> {
        let price = |[a, b]: &[&Approach; 2]| {
            let unknown_m = a.crossing.unknown_m + b.crossing.unknown_m;
            (a.moved_m + b.moved_m, unknown_m)
        };
        let pairs = self.approaches.iter().flat_map(|start| {
            let regions = scene.reach(start.from);
            let is_reached =
                move |it: &&Approach| it.region.is_some_and(|it| regions.contains(&it));
            (goal.approaches.iter().filter(is_reached)).map(move |goal| [start, goal])
        });
        let best = pairs.min_by(|a, b| {
            let (a, b) = (price(a), price(b));
            a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        let direct = self.footing.zip(goal.footing).and_then(|(from, to)| {
            // An end on known ground has no reach of its own to lend.
            let is_known = |at| scene.layout.regions.at(scene.grid().cell_at(at)).is_some();
            let allowed_m = reach_m
                * if is_known(from.0) || is_known(to.0) {
                    1.0
                } else {
                    2.0
                };
            let most_m = match best.as_ref().map(price) {
                Some((moved_m, unknown_m)) if moved_m <= from.1 + to.1 => {
                    allowed_m.min(unknown_m - scene.grid().cell_size())
                }
                _ => allowed_m,
            };
            let is_near = most_m > 0.0 && from.0.distance(to.0) <= 2.0 * reach_m;
            let flood = is_near.then(|| Flood::new(scene, request, [from.0, to.0], reach_m))?;
            Some(Joining::Direct(flood.across(most_m)?, [from.1, to.1]))
        });
        direct.or(best.map(|pair| Joining::Gates(pair.map(Approach::clone))))
    }
}

fn footing(scene: &Scene, request: &Request, end: Point) -> Option<(Point, f64)> {
    let grid = scene.grid();
    let is_open = |cell: &_| grid.is_passable(*cell, true) && !request.obstacles.contains(cell);
    if !end.is_valid() || is_open(&grid.cell_at(end)) {
        return end.is_valid().then_some((end, 0.0));
    }
    let snap_m = f64::from(scene.shared.config.planner.snap_radius) * grid.cell_size();
    let near = cells_within(grid, end, snap_m).filter(is_open);
    near.map(|cell| (grid.centre(cell), grid.centre(cell).distance(end)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
}

impl Planner {
    /// How much unknown ground `request` may cross at each end, if that opens anything.
    pub(super) fn reach_m(&self, request: &Request) -> Option<f64> {
        let settings = &self.config().planner;
        let reach_m = request.reach_m.unwrap_or(settings.end_reach_m);
        let is_all_open = settings.allow_unknown || self.map().grid.is_growing();
        (reach_m > 0.0 && !is_all_open).then_some(reach_m)
    }

    pub(super) fn plan_reaching(&self, request: &Request, wanted: &dyn Fn() -> bool) -> Planned {
        let Some(reach_m) = self.reach_m(request) else {
            return self.plan_on_grid(request, wanted);
        };
        if self.on_floors().is_some() {
            return self.reach_on_floors(request, reach_m, wanted);
        }
        if let Some(doubting) = request.doubts_learned.then(|| self.doubting()).flatten() {
            return doubting.plan_reaching(request, wanted);
        }
        let scene = Scene::new(self.shared(), request);
        let region = |end| scene.layout.regions.at(scene.grid().cell_at(end));
        if region(request.start).is_some() && region(request.start) == region(request.goal) {
            return self.plan_on_grid(request, wanted);
        }
        let goal = Fringe::of(&scene, request, request.goal, reach_m);
        let start = Fringe::of_start(&scene, request, reach_m);
        match (start.join(&goal, &scene, request, reach_m), self.doubting()) {
            (Some(joining), _) => self.plan_joining(joining, request, wanted),
            (None, Some(doubting)) => doubting.plan_reaching(request, wanted),
            (None, None) => self.plan_on_grid(request, wanted),
        }
    }

    fn plan_joining(
        &self,
        joining: Joining,
        request: &Request,
        wanted: &dyn Fn() -> bool,
    ) -> Planned {
        let (mut route, moved_m) = match joining {
            Joining::Direct(crossing, moved_m) => (self.route_over(&crossing), moved_m),
            Joining::Gates([start, mut goal]) => {
                let between = Request {
                    start: start.gate(),
                    goal: goal.gate(),
                    ..request.clone()
                };
                let between = match self.plan_on_grid(&between, wanted)? {
                    Ok(route) => route,
                    failure => return Some(failure),
                };
                goal.crossing.points.reverse();
                let mut route = self.route_over(&start.crossing);
                append(&mut route, between);
                append(&mut route, self.route_over(&goal.crossing));
                (route, [start.moved_m, goal.moved_m])
            }
        };
        [route.start_snap_m, route.goal_snap_m] = moved_m;
        Some(Ok(route))
    }

    fn route_over(&self, crossing: &Crossing) -> Route {
        Route {
            cost: self.cost_of(crossing),
            ..walk_through(&crossing.points, self.map(), self.config())
        }
    }

    /// In cells.
    pub(super) fn cost_of(&self, crossing: &Crossing) -> f64 {
        let ends = crossing.points.windows(2);
        let length_m: f64 = ends.map(|ends| ends[0].distance(ends[1])).sum();
        let risk_m = (self.config().planner.risk_cost - 1.0) * crossing.unknown_m;
        (length_m + risk_m) / self.map().grid.cell_size()
    }

    /// Only the search itself knows which floors join, so it is given the cells that are in reach.
    fn reach_on_floors(
        &self,
        request: &Request,
        reach_m: f64,
        wanted: &dyn Fn() -> bool,
    ) -> Planned {
        let plain = self.plan_on_grid(request, wanted)?;
        if (plain.as_ref()).is_ok_and(|it| it.start_snap_m + it.goal_snap_m == 0.0) {
            return Some(plain);
        }
        let (grid, mut wider) = (&self.map().grid, request.clone());
        let near = |end: Spot| cells_within(grid, end.at, reach_m);
        let cells = request.ends().into_iter().flat_map(near);
        let is_unknown = |cell: &_| grid.terrain(*cell) == Some(Terrain::Unknown);
        wider.opened.extend(cells.filter(is_unknown));
        match wider.opened.len() > request.opened.len() {
            true => self.plan_on_grid(&wider, wanted),
            false => Some(plain),
        }
    }
}
