//! Asking for a route, and what to try when there is none.

use super::surveying::unseen_by_goal;
use crate::geo::{Point, Spot};
use crate::mover::track::floors_along;
use crate::nav::context::{Ask, Context, Outputs};
use crate::nav::course::Course;
use crate::nav::ground::Evidence;
use crate::nav::legs::Legs;
use crate::nav::way_left::WayLeft;
use crate::nav::{NavEvent, Reason};
use crate::plan::{Amendment, Map, NoRouteReason, Request, Route, RouteSource};

/// Obstacles that took more sweeps than this to map are not doubted.
const RECHECKED_SETBACKS: u32 = 6;
/// A reading may be off by this many times the doubt, and so on the wrong side of a wall.
const STRAY_DOUBTS: f64 = 4.0;
/// A way round what was met or undergone on unknown ground may be this many times the reach.
const DETOUR_REACHES: f64 = 1.5;
/// A learned obstacle this near had a part in what went wrong.
const BY_LEARNED_M: f64 = 2.0;

/// How far the search for a route has got.
#[derive(Clone, Debug, Default)]
enum PlanPhase {
    #[default]
    Unasked,
    Asked,
    /// There is no route from where the first readings put the character, so more are awaited.
    StartInDoubt,
    /// The answer rides, and is held while the way on foot is planned for comparison.
    WalkUnasked(Route),
    WalkAsked(Route),
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Planning {
    phase: PlanPhase,
    pub way_left: WayLeft,
    /// Where a backtrack that is not in plain sight is going.
    pub backtrack_to: Option<Point>,
    /// Unseen ground that this one route is to lead to, as no known way leads to the goal beside it.
    lookout: Option<Point>,
    /// Whether the obstacles met have once been forgotten, to see if they are still there.
    has_rechecked: bool,
    has_planned: bool,
    /// Whether the first route has failed, and its reach is too short for another.
    may_detour: bool,
    /// Whether the obstacles that earlier trips learned are taken to be gone.
    ignores_learned: bool,
}

impl Planning {
    pub fn by_way_of(stretches: &[Vec<Spot>]) -> Self {
        Self {
            way_left: WayLeft::new(stretches),
            ..Self::default()
        }
    }

    pub fn interrupt(&mut self) {
        (self.phase, self.lookout) = (PlanPhase::Unasked, None);
    }

    pub fn advance(
        &mut self,
        cx: &mut Context,
        legs: &mut Legs,
        out: &mut Outputs,
        routes: &mut dyn RouteSource,
    ) -> Option<Ask> {
        if matches!(self.phase, PlanPhase::StartInDoubt) {
            let seen = (cx.estimator.position()).filter(|_| cx.estimator.is_corroborated())?;
            cx.ground.place(Spot::new(seen, cx.ground.floor_y()));
            self.phase = PlanPhase::Unasked;
        }
        // Each answer that is turned down gives up some assumption, so this ends.
        loop {
            let start = legs.start(cx)?;
            if matches!(self.phase, PlanPhase::Unasked | PlanPhase::WalkUnasked(_)) {
                cx.ground.unmark(start);
                routes.request(self.request(start, cx, legs));
                self.phase = match std::mem::take(&mut self.phase) {
                    PlanPhase::WalkUnasked(ride) => PlanPhase::WalkAsked(ride),
                    _ => PlanPhase::Asked,
                };
            }
            let answer = routes.poll()?;
            let route = match (std::mem::take(&mut self.phase), answer) {
                (PlanPhase::WalkAsked(ride), walk) => ride_or_walk(ride, walk.ok(), cx, out),
                (_, Ok(ride)) if legs.is_on_foot() && ride.rides().count() > 0 => {
                    self.phase = PlanPhase::WalkUnasked(ride);
                    continue;
                }
                (_, Ok(route)) => route,
                (_, Err(_)) if legs.is_on_foot() && may_be_misplaced(start, cx) => {
                    self.phase = PlanPhase::StartInDoubt;
                    return None;
                }
                (_, Err(_)) if self.assume_less(cx, legs, out.progress.setbacks) => continue,
                (_, Err(failure)) if self.look_further(failure.reason(), cx) => continue,
                (_, Err(failure)) => {
                    let reason = blame(failure.reason(), cx, legs);
                    out.events.push(NavEvent::NoRoute { failure });
                    return Some(Ask::Finish(reason));
                }
            };
            if let Some(ask) = self.accept(route, start, cx, legs, out) {
                return Some(ask);
            }
        }
    }

    pub fn request(&self, start: Point, cx: &Context, legs: &Legs) -> Request {
        let goal = (self.backtrack_to.map(|known| cx.spot_of(known)))
            .or(self.lookout.map(|at| Spot::new(at, None)))
            .unwrap_or(cx.goal_spot());
        let mut request = Request::new(cx.spot_of(start), goal);
        request.start.y = request.start.y.or(cx.map.grid.floors().and(cx.pose.y));
        request.walk_only =
            self.backtrack_to.is_some() || matches!(self.phase, PlanPhase::WalkUnasked(_));
        request.ignores_learned = self.ignores_learned;
        let reaches = if self.may_detour { DETOUR_REACHES } else { 1.0 };
        request.reach_m = Some(reaches * cx.config.planner.end_reach_m);
        request.may_teleport = self.backtrack_to.is_none();
        if self.backtrack_to.is_none() {
            request.via = self.way_left.from(start);
        }
        for runner in legs.all() {
            runner.constrain(cx, &mut request);
        }
        request
    }

    /// Makes a course of `route`, unless only a guess at an obstacle kept it from the goal.
    pub fn accept(
        &mut self,
        route: Route,
        start: Point,
        cx: &mut Context,
        legs: &Legs,
        out: &mut Outputs,
    ) -> Option<Ask> {
        let covers_goal = route.goal_snap_m > 0.0 && cx.ground.is_obstacle_at(cx.goal);
        if covers_goal && cx.ground.forget(Evidence::Beside) {
            return None;
        }
        if crosses_learned_obstacle(&route, &cx.map) {
            self.doubt_learned(cx);
        }
        out.events.push(NavEvent::Planned {
            length_m: route.length_m,
            eta_s: route.eta_s,
            waypoints: route.waypoints.len(),
            rides: route.rides().count(),
            goal_snap_m: route.goal_snap_m,
        });
        if !std::mem::replace(&mut self.has_planned, true) {
            (out.summary.planned_m, out.summary.planned_s) = (route.length_m, route.eta_s);
        }
        let running_s = route.length_m / cx.config.movement.run_speed;
        out.progress.set_out(route.eta_s.max(running_s));
        cx.ground.is_drawn = !route.via_at.is_empty();
        if cx.config.planner.end_reach_m > 0.0 {
            cx.ground.reach_along(&route);
        }
        let seen = cx.estimator.position().filter(|_| legs.is_on_foot());
        let mut course = Course::new(route, seen.unwrap_or(start), cx);
        self.lookout = None;
        course.is_backtrack = self.backtrack_to.take().is_some();
        Some(Ask::SetOut(Box::new(course)))
    }

    /// Leaving the route beside a learned obstacle shows that it is not as it was learned.
    pub fn review_learned(&mut self, at: Point, cx: &mut Context) {
        let is_met =
            |centre| cx.map.amendment_under(cx.spot_of(centre)) == Some(Amendment::Obstacle);
        if cx.ground.walls_near(at, BY_LEARNED_M).any(is_met) {
            self.doubt_learned(cx);
        }
    }

    fn doubt_learned(&mut self, cx: &mut Context) {
        if let Some(map) = cx.map.without_learned() {
            cx.ground.replace_map(&map);
            (cx.map, self.ignores_learned) = (map, true);
        }
    }

    /// Turns to unseen ground that may hide a way; returns whether there is some, not yet tried.
    fn look_further(&mut self, reason: NoRouteReason, cx: &Context) -> bool {
        if reason != NoRouteReason::Unreachable || self.lookout.is_some() {
            return false;
        }
        self.lookout = unseen_by_goal(cx);
        self.lookout.is_some()
    }

    /// Gives up the weakest assumption that may be in the way; returns whether there was one.
    fn assume_less(&mut self, cx: &mut Context, legs: &mut Legs, setbacks: u32) -> bool {
        let had_reach = self.has_planned && cx.config.planner.end_reach_m > 0.0;
        let ground = &mut cx.ground;
        let had_obstacles = ground.has_obstacles();
        // A touch or two may be a mistake, or something that has since moved; a long wall is neither.
        let is_worth_rechecking = !self.has_rechecked && setbacks <= RECHECKED_SETBACKS;
        let has_yielded = self.backtrack_to.take().is_some()
            || had_reach && !std::mem::replace(&mut self.may_detour, true)
            || ground.forget(Evidence::Extended)
            || ground.forget(Evidence::Beside)
            || ground.open_round_obstacles(cx.config.stuck.stray_m)
            || legs.ride.memory.forgive()
            || is_worth_rechecking && ground.forget(Evidence::Touched);
        self.has_rechecked |= had_obstacles && !ground.has_obstacles();
        has_yielded
    }
}

/// The cheapest route need not be the quickest: the costs favour riding more than the clock does.
fn ride_or_walk(ride: Route, walk: Option<Route>, cx: &Context, out: &mut Outputs) -> Route {
    let Some(walk) = walk.filter(|walk| {
        walk.goal_snap_m <= ride.goal_snap_m && walk.start_snap_m <= ride.start_snap_m
    }) else {
        return ride;
    };
    let saving_s = walk.eta_s - ride.eta_s;
    if saving_s >= cx.config.ride.min_saving_s {
        return ride;
    }
    out.events.push(NavEvent::RideDeclined { saving_s });
    walk
}

/// Whether the planner found no way but through an obstacle that an earlier trip met.
fn crosses_learned_obstacle(route: &Route, map: &Map) -> bool {
    let is_met = |(cell, y)| map.amendments.at(cell, y) == Some(Amendment::Obstacle);
    (route.walked()).any(|[from, to]| floors_along(&map.grid, from, to.at).any(is_met))
}

fn may_be_misplaced(start: Point, cx: &Context) -> bool {
    let stray_m = STRAY_DOUBTS * cx.estimator.doubt_m();
    !cx.estimator.is_corroborated()
        && (!cx.ground.is_passable(start) || cx.ground.clearance_m(start, stray_m) < stray_m)
}

/// Why a trip with no route fails: what happened on the way may be the real cause.
fn blame(reason: NoRouteReason, cx: &Context, legs: &Legs) -> Reason {
    let is_cut_off = matches!(
        reason,
        NoRouteReason::Unreachable | NoRouteReason::UnknownForbidden
    );
    let ride = &legs.ride;
    match () {
        () if is_cut_off && cx.ground.has_obstacles() => Reason::WalledIn,
        () if ride.memory.has_failed && (is_cut_off || ride.is_under_way()) => Reason::ZipFailed,
        () => reason.into(),
    }
}
