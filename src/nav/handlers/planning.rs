//! Asking for a route, and what to try when there is none.

use crate::geo::{Point, Point3};
use crate::nav::course::Course;
use crate::nav::ground::{Evidence, Ground};
use crate::nav::zip::Zipping;
use crate::nav::{Event, Navigator, Pose, Reason, ReplanCause, State};
use crate::plan::{NoRoute, NoRouteReason, Request, Route, RouteSource};

/// Each obstacle, or failure of a zip line, earns the trip this much more time...
const SETBACK_S: f64 = 25.0;
/// ...up to this many of them.
const MAX_SETBACKS: u32 = 16;

/// Obstacles that took more sweeps than this to map are not doubted.
const RECHECKED_SETBACKS: u32 = 6;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Planning {
    is_pending: bool,
    /// The id of the map being walked, and the one that the pose gives now if it differs.
    map_id: Option<String>,
    other_map: Option<(String, f64)>,
    /// Looking for a grid reads files, so it is done once for each change.
    has_sought_grid: bool,
    /// When the present goal was set, and the longest that a route to it should take.
    began_s: f64,
    longest_s: f64,
    pub setbacks: u32,
    /// Whether the obstacles met have once been forgotten, to see if they are still there.
    has_rechecked: bool,
    /// A flip between two plans must not look like progress, so this one is held to the last.
    pub keeps_best: bool,
    /// Where a backtrack that is not in plain sight is going.
    pub backtrack_to: Option<Point>,
    has_planned: bool,
    /// A route that rides, held while the way on foot is planned for comparison.
    ride_offer: Option<Route>,
}

impl Navigator {
    pub(in crate::nav) fn retarget(&mut self, goal: Point) {
        self.goal = goal;
        let Planning {
            map_id, other_map, ..
        } = std::mem::take(&mut self.planning);
        self.planning = Planning {
            map_id,
            other_map,
            began_s: self.clock.now_s,
            ..Planning::default()
        };
        (self.progress.replans, self.progress.recoveries) = (0, 0);
        match &mut self.zipping {
            Some(Zipping::Riding(ride)) => return ride.cut_short(),
            Some(Zipping::Boarding(boarder)) if !boarder.is_committed() => self.zipping = None,
            _ => {}
        }
        self.drop_course();
    }

    /// Plans again because something went wrong.
    pub(super) fn plan_again(&mut self, cause: ReplanCause) {
        self.summary.replans += 1;
        self.events.push(Event::Replanning { cause });
        self.drop_course();
    }

    pub(super) fn drop_course(&mut self) {
        (self.course, self.replan, self.planning.is_pending) = (None, None, false);
        (self.planning.ride_offer, self.surveying.renewal) = (None, None);
        self.unsticking.interrupt();
        self.walking.forget_course();
    }

    pub(super) fn can_plan(&self) -> bool {
        matches!(self.zipping, None | Some(Zipping::Standing { .. }))
    }

    pub(super) fn needs_plan(&self) -> bool {
        self.planning.other_map.is_some() || self.can_plan() && self.course.is_none()
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        let (nav, planning) = (&self.config.nav, &self.planning);
        let limit_s = nav.time_limit_base_s
            + nav.time_limit_factor * planning.longest_s
            + SETBACK_S * f64::from(planning.setbacks.min(MAX_SETBACKS));
        self.clock.now_s - planning.began_s > limit_s
    }

    pub(super) fn notice_map(&mut self, pose: &Pose) {
        let planning = &mut self.planning;
        if pose.map_id.is_empty()
            || *planning.map_id.get_or_insert_with(|| pose.map_id.clone()) == pose.map_id
        {
            if planning.other_map.take().is_some() && self.zipping.is_none() {
                self.lose_bearings();
                self.plan_again(ReplanCause::MapChanged);
            }
        } else if planning
            .other_map
            .as_ref()
            .is_none_or(|(id, _)| *id != pose.map_id)
        {
            planning.other_map = Some((pose.map_id.clone(), self.clock.now_s));
            planning.has_sought_grid = false;
        }
    }

    pub(super) fn on_plan(&mut self, routes: &mut dyn RouteSource) {
        if self.is_out_of_time() {
            return self.finish(Reason::TimeLimit);
        }
        if self.planning.other_map.is_some() && !self.change_map(routes) {
            return;
        }
        if self.is_ahead_of_survey() {
            return self.wait_for_survey();
        }
        // Each answer that is turned down gives up some assumption, so this ends.
        while self.course.is_none() && self.ending.is_none() {
            let Some(start) = self.start() else { return };
            if !std::mem::replace(&mut self.planning.is_pending, true) {
                self.ground.unmark(start);
                routes.request(self.request(start));
            }
            let Some(answer) = routes.poll() else { return };
            self.planning.is_pending = false;
            match answer {
                answer if self.planning.ride_offer.is_some() => {
                    if let Some(route) = self.ride_or_walk(answer.ok()) {
                        self.take_route(route, start);
                    }
                }
                Ok(route) if self.zipping.is_none() && !route.zip_chains.is_empty() => {
                    self.planning.ride_offer = Some(route);
                }
                Ok(route) => self.take_route(route, start),
                // A first reading that is off the map may be a wild one.
                Err(_) if !self.estimator.is_corroborated() && self.is_off_the_ground(start) => {
                    return;
                }
                Err(failure) => self.do_without_route(failure),
            }
        }
    }

    /// The cheapest route need not be the quickest: the costs favour riding more than the clock does.
    fn ride_or_walk(&mut self, walk: Option<Route>) -> Option<Route> {
        let ride = self.planning.ride_offer.take()?;
        let Some(walk) = walk.filter(|walk| {
            walk.goal_snap_m <= ride.goal_snap_m && walk.start_snap_m <= ride.start_snap_m
        }) else {
            return Some(ride);
        };
        let saving_s = walk.eta_s - ride.eta_s;
        if saving_s >= self.config.ride.min_saving_s {
            return Some(ride);
        }
        self.events.push(Event::RideDeclined { saving_s });
        Some(walk)
    }

    fn is_off_the_ground(&self, start: Point) -> bool {
        self.zipping.is_none() && !self.ground.is_passable(start) && self.clock.now_s < 1.0
    }

    /// Returns false while there is no grid for the map that the character is on.
    fn change_map(&mut self, routes: &mut dyn RouteSource) -> bool {
        let Some((map_id, since_s)) = self.planning.other_map.clone() else {
            return true;
        };
        let is_named = self.map.grid.meta().map_name == map_id;
        let has_sought = std::mem::replace(&mut self.planning.has_sought_grid, true);
        let found = if has_sought {
            None
        } else {
            routes.switch_map(&map_id)
        };
        let Some(map) = found.or_else(|| is_named.then(|| self.map.clone())) else {
            if self.clock.now_s - since_s >= self.config.nav.pose_timeout_s {
                self.finish(Reason::MapChanged);
            }
            return false;
        };
        self.ground = Ground::new(map.grid.clone(), &self.config);
        (self.map, self.zipping) = (map, None);
        (self.planning.map_id, self.planning.other_map) = (Some(map_id), None);
        self.walking.last_known = None;
        self.estimator.forget_position();
        self.lose_bearings();
        self.plan_again(ReplanCause::MapChanged);
        true
    }

    /// The free ground that the character stands on, on a map with heights.
    pub(super) fn footing(&self) -> Option<Point> {
        let seen = self.estimator.position()?;
        self.map
            .grid
            .footing(Point3::new(seen.x, self.feet_m?, seen.z), &self.config.body)
    }

    pub(super) fn start(&self) -> Option<Point> {
        if let Some(Zipping::Standing { rack }) = self.zipping {
            return Some(rack.ground());
        }
        let seen = self.estimator.position()?;
        if let Some(footing) = self.footing().filter(|&footing| footing != seen) {
            return Some(footing);
        }
        let ahead = self.estimator.outlook(self.clock.t).rest;
        if self.ground.is_passable(ahead) && self.ground.in_sight(seen, ahead) {
            return Some(ahead);
        }
        // An estimate just inside a thin wall could be snapped to the far side of it.
        let near_known = self
            .walking
            .last_known
            .filter(|known| known.distance(seen) < 2.0);
        Some(
            near_known
                .filter(|_| self.ground.is_wall_at(seen))
                .unwrap_or(seen),
        )
    }

    pub(super) fn request(&self, start: Point) -> Request {
        let memory = &self.zip_memory;
        let mut request = Request::new(start, self.planning.backtrack_to.unwrap_or(self.goal));
        request.obstacles = self.ground.obstacles().collect();
        request.opened = self.ground.opened().collect();
        request.banned_links = memory.dead.iter().chain(&memory.wayward).copied().collect();
        request.unboardable.clone_from(&memory.unboardable);
        request.walk_only =
            self.planning.backtrack_to.is_some() || self.planning.ride_offer.is_some();
        if let Some(Zipping::Standing { rack }) = self.zipping {
            request.on_rack = Some(rack);
        }
        request
    }

    pub(super) fn take_route(&mut self, route: Route, start: Point) {
        let covers_goal = route.goal_snap_m > 0.0 && self.ground.is_obstacle_at(self.goal);
        if covers_goal && self.ground.forget(Evidence::Beside) {
            return;
        }
        self.events.push(Event::Planned {
            length_m: route.length_m,
            eta_s: route.eta_s,
            waypoints: route.waypoints.len(),
            rides: route.zip_chains.len(),
            goal_snap_m: route.goal_snap_m,
        });
        if !std::mem::replace(&mut self.planning.has_planned, true) {
            (self.summary.planned_m, self.summary.planned_s) = (route.length_m, route.eta_s);
        }
        let running_s = route
            .eta_s
            .max(route.length_m / self.config.movement.run_speed);
        self.planning.longest_s = self.planning.longest_s.max(running_s);

        let from = match self.zipping {
            None => self.estimator.position().unwrap_or(start),
            Some(_) => start,
        };
        let mut course = Course::new(route, from, &self.ground, &self.config);
        course.is_backtrack = self.planning.backtrack_to.take().is_some();
        self.shown_route = Some(course.route.clone());
        self.course = Some(course);
        if std::mem::take(&mut self.planning.keeps_best) {
            self.progress.restart_window();
        } else {
            self.progress.rebase();
        }
        if self.config.nav.plan_only {
            self.finish(Reason::PlanOnly);
        }
    }

    /// Gives up the weakest assumption that may be in the way, or else the trip.
    fn do_without_route(&mut self, failure: NoRoute) {
        let had_obstacles = self.ground.has_obstacles();
        // A touch or two may be a mistake, or something that has since moved; a long wall is neither.
        let is_worth_rechecking =
            !self.planning.has_rechecked && self.planning.setbacks <= RECHECKED_SETBACKS;
        if self.planning.backtrack_to.take().is_some()
            || self.ground.forget(Evidence::Extended)
            || self.ground.forget(Evidence::Beside)
            || self.ground.open_round_obstacles(self.config.stuck.stray_m)
            || self.zip_memory.forgive()
            || is_worth_rechecking && self.ground.forget(Evidence::Touched)
        {
            self.planning.has_rechecked |= had_obstacles && !self.ground.has_obstacles();
            return;
        }
        let is_cut_off = matches!(
            failure.reason,
            NoRouteReason::Unreachable | NoRouteReason::UnknownForbidden
        );
        let is_stranded = self.zipping.is_some() && self.zip_memory.has_failed;
        self.finish(match () {
            () if is_cut_off && had_obstacles => Reason::WalledIn,
            () if is_stranded || is_cut_off && self.zip_memory.has_failed => Reason::ZipFailed,
            () => failure.reason.into(),
        });
        self.events.push(Event::NoRoute { failure });
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.is_out_of_time() || self.progress.replans > self.config.nav.max_replans
    }

    pub(super) fn on_failed(&mut self) {
        self.state = State::Failed;
        self.finish(if self.is_out_of_time() {
            Reason::TimeLimit
        } else {
            Reason::ReplanLimit
        });
    }
}
