//! Asking for a route, and what to try when there is none.

use super::surveying::unseen_by_goal;
use crate::geo::{Point, Spot};
use crate::mover::track::floors_along;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::legs::ActiveLeg;
use crate::nav::outputs::{Ask, LegMemory, Outputs};
use crate::nav::progress::SAME_OBSTACLE_M;
use crate::nav::way_left::WayLeft;
use crate::nav::{NavEvent, Reason};
use crate::plan::{Amendment, Map, NoRouteReason, Request, Route, RouteSource};

/// While obstacles shut every way, they are tried again after this long.
const RETRY_S: f64 = 2.0;
/// A reading may be off by this many times the doubt, and so on the wrong side of a wall.
const STRAY_DOUBTS: f64 = 4.0;
/// A way round what was met or undergone on unknown ground may be this many times the reach.
const DETOUR_REACHES: f64 = 1.5;
/// A learned obstacle this near had a part in what went wrong.
const BY_LEARNED_M: f64 = 2.0;
/// Known ground this near an estimate that is inside a wall is where the character really is.
const NEAR_KNOWN_M: f64 = 2.0;

/// What is given up when there is no route, the weakest assumption first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Concession {
    Nothing,
    Backtrack,
    /// That the usual reach over unknown ground is enough.
    ShortReach,
    /// That an obstacle goes on past what was touched.
    Guesses,
    /// That a way round an obstacle keeps to known ground.
    KnownGround,
    /// That a rack or a line that failed will fail again.
    ZipFailures,
    /// The same of a leap or a link.
    FailedLegs,
}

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
    /// The most that has been given up since the goal's first route, once there has been one.
    conceded: Option<Concession>,
    /// Whether the obstacles that earlier trips learned are taken to be gone.
    ignores_learned: bool,
    shut: Option<Shut>,
    has_waited: bool,
}

/// Obstacles have left no route.
#[derive(Clone, Copy, Debug)]
struct Shut {
    since_s: f64,
    /// How near the goal the character had then come, by a route.
    least_m: f64,
    retry_s: f64,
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

    pub fn is_waiting(&self, cx: &Context) -> bool {
        self.shut.is_some_and(|shut| cx.clock.now_s < shut.retry_s)
    }

    pub fn advance(
        &mut self,
        cx: &mut Context,
        leg: &ActiveLeg,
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
            let start = start_of_route(cx, leg)?;
            if matches!(self.phase, PlanPhase::Unasked | PlanPhase::WalkUnasked(_)) {
                cx.ground.tread(start, start);
                routes.request(self.request(start, cx, leg, &out.memory));
                self.phase = match std::mem::take(&mut self.phase) {
                    PlanPhase::WalkUnasked(ride) => PlanPhase::WalkAsked(ride),
                    _ => PlanPhase::Asked,
                };
            }
            let answer = routes.poll()?;
            let route = match (std::mem::take(&mut self.phase), answer) {
                (PlanPhase::WalkAsked(ride), walk) => ride_or_walk(ride, walk.ok(), cx, out),
                (_, Ok(ride)) if leg.is_on_foot() && ride.rides().count() > 0 => {
                    self.phase = PlanPhase::WalkUnasked(ride);
                    continue;
                }
                (_, Ok(route)) => route,
                (_, Err(_)) if leg.is_on_foot() && may_be_misplaced(start, cx) => {
                    self.phase = PlanPhase::StartInDoubt;
                    return None;
                }
                (_, Err(_)) if self.concede(cx, out) => continue,
                (_, Err(_)) if self.wait_for_a_way(cx, out) => return None,
                (_, Err(_)) if self.has_waited && cx.ground.forget_weakest() => continue,
                (_, Err(failure)) if self.look_further(failure.reason(), cx) => continue,
                (_, Err(failure)) => {
                    let reason = blame(failure.reason(), cx, leg, &out.memory);
                    out.events.push(NavEvent::NoRoute { failure });
                    return Some(Ask::Finish(reason));
                }
            };
            if let Some(course) = self.accept(route, start, cx, leg, out) {
                out.events.push(NavEvent::planned(&course.route));
                return Some(Ask::SetOut(course));
            }
        }
    }

    pub fn request(
        &self,
        start: Point,
        cx: &Context,
        leg: &ActiveLeg,
        memory: &LegMemory,
    ) -> Request {
        let goal = (self.backtrack_to.map(|known| cx.spot_of(known)))
            .or(self.lookout.map(|at| Spot::new(at, None)))
            .unwrap_or(cx.goal);
        let mut request = Request::new(cx.spot_of(start), goal);
        request.start.y = request.start.y.or(cx.map.grid.floors().and(cx.pose.y));
        request.walk_only =
            self.backtrack_to.is_some() || matches!(self.phase, PlanPhase::WalkUnasked(_));
        request.ignores_learned = self.ignores_learned;
        let may_detour = self.conceded >= Some(Concession::ShortReach);
        let reaches = if may_detour { DETOUR_REACHES } else { 1.0 };
        request.reach_m = Some(reaches * cx.config.planner.end_reach_m);
        request.may_teleport = self.backtrack_to.is_none() && !memory.has_teleported;
        request.must_teleport = memory.must_teleport;
        if self.backtrack_to.is_none() {
            request.via = self.way_left.from(start);
        }
        request.obstacles.extend(cx.ground.obstacles());
        request.hazards.clone_from(&cx.ground.falls);
        request.opened = cx.ground.opened().collect();
        request.on_rack = leg.standing_on();
        let zip = &memory.zip;
        request.banned_links = zip.dead.iter().chain(&zip.wayward).copied().collect();
        request.unboardable.clone_from(&zip.unboardable);
        request.failed_legs.clone_from(&memory.failed_legs.ends);
        request
    }

    /// Makes a course of `route`, unless only a guess at an obstacle kept it from the goal.
    pub fn accept(
        &mut self,
        route: Route,
        start: Point,
        cx: &mut Context,
        leg: &ActiveLeg,
        out: &mut Outputs,
    ) -> Option<Box<Course>> {
        let covers_goal = route.goal_snap_m > 0.0 && cx.ground.is_obstacle_at(cx.goal.at);
        if covers_goal && cx.ground.forget_guesses() {
            return None;
        }
        if crosses_learned_obstacle(&route, &cx.map) {
            self.doubt_learned(cx);
        }
        if self.conceded.is_none() {
            self.conceded = Some(Concession::Nothing);
            (out.summary.planned_m, out.summary.planned_s) = (route.length_m, route.eta_s);
        }
        let running_s = route.length_m / cx.config.movement.run_speed;
        out.progress.set_out(route.eta_s.max(running_s));
        cx.ground.is_drawn = !route.via_at.is_empty();
        if cx.config.planner.end_reach_m > 0.0 {
            cx.ground.reach_along(&route);
        }
        let seen = cx.estimator.position().filter(|_| leg.is_on_foot());
        let mut course = Course::new(route, seen.unwrap_or(start), cx);
        (self.lookout, self.has_waited) = (None, false);
        course.is_backtrack = self.backtrack_to.take().is_some();
        Some(Box::new(course))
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

    /// What was touched may move, or may have been misjudged, so it is forgotten and tried again
    /// while there is patience left. Returns whether there is.
    fn wait_for_a_way(&mut self, cx: &mut Context, out: &mut Outputs) -> bool {
        let (now_s, least_m) = (cx.clock.now_s, out.progress.least_m());
        let same = (self.shut).filter(|shut| shut.least_m - least_m < SAME_OBSTACLE_M);
        let (since_s, least_m) = same.map_or((now_s, least_m), |it| (it.since_s, it.least_m));
        let left_s = since_s + cx.config.stuck.patience_s - now_s;
        if self.has_waited || left_s <= 0.0 || !cx.ground.has_obstacles() {
            return false;
        }
        self.has_waited = true;
        let retry_s = now_s + RETRY_S;
        self.shut = Some(Shut {
            since_s,
            least_m,
            retry_s,
        });
        out.events.push(NavEvent::WayShut { left_s });
        true
    }

    /// Gives up the weakest assumption that may be in the way; returns whether there was one.
    fn concede(&mut self, cx: &mut Context, out: &mut Outputs) -> bool {
        let (ground, config, conceded) = (&mut cx.ground, &cx.config, self.conceded);
        let has_reach = conceded.is_some() && config.planner.end_reach_m > 0.0;
        let next = match () {
            () if self.backtrack_to.take().is_some() => Concession::Backtrack,
            () if has_reach && conceded < Some(Concession::ShortReach) => Concession::ShortReach,
            () if ground.forget_guesses() => Concession::Guesses,
            () if ground.open_round_obstacles(config.stuck.stray_m) => Concession::KnownGround,
            () if out.memory.zip.forgive() => Concession::ZipFailures,
            () if out.memory.failed_legs.forgive() => Concession::FailedLegs,
            () => return false,
        };
        self.conceded = conceded.map(|most| most.max(next));
        true
    }
}

/// Where a route would begin.
pub(in crate::nav) fn start_of_route(cx: &Context, leg: &ActiveLeg) -> Option<Point> {
    if let Some(rack) = leg.standing_on() {
        return Some(rack.ground());
    }
    let seen = cx.estimator.position()?;
    // Its middle may be over a brink, or a wall, that is not of its floor.
    if let Some(here) = cx
        .ground
        .here
        .filter(|it| it.cell != cx.map.grid.cell_at(seen))
    {
        return Some(cx.map.grid.centre(here.cell));
    }
    let ahead = cx.outlook().rest;
    if cx.ground.is_passable(ahead) && cx.ground.in_sight(seen, ahead) {
        return Some(ahead);
    }
    // An estimate just inside a thin wall could be snapped to the far side of it.
    let is_truer = |at: &Point| at.distance(seen) < NEAR_KNOWN_M && cx.ground.is_wall_at(seen);
    Some(cx.ground.last_known.filter(is_truer).unwrap_or(seen))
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
fn blame(reason: NoRouteReason, cx: &Context, leg: &ActiveLeg, memory: &LegMemory) -> Reason {
    let is_cut_off = matches!(
        reason,
        NoRouteReason::Unreachable | NoRouteReason::UnknownForbidden
    );
    match () {
        () if is_cut_off && !memory.failed_legs.ends.is_empty() => Reason::LegFailed,
        () if is_cut_off && cx.ground.has_obstacles() => Reason::WalledIn,
        () if memory.zip.has_failed && (is_cut_off || !leg.is_on_foot()) => Reason::ZipFailed,
        () => reason.into(),
    }
}
