//! By how much a stop was missed, and the one change that would bring it within reach.
//!
//! A remedy is something that gets the character there. Asking less of it, as by a wider
//! radius, would only count a miss as a visit.

use super::{Chart, Remedy};
use crate::config::Config;
use crate::nav::Reason;
use crate::plan::{Map, Planner, Request, Route, Teleport, Wanted};

/// The reaches that are worth suggesting are the multiples of this, up to the next.
const REACH_STEP_M: f64 = 5.0;
const MOST_REACH_M: f64 = 100.0;

/// A trip to a stop that has ended short of it.
pub(super) struct Shortfall {
    /// From where the character now is.
    pub request: Request,
    pub reason: Reason,
    /// As the trip had it.
    pub config: Box<Config>,
}

impl Shortfall {
    /// The distance by which the stop is missed, and a remedy that has been found to give a route.
    /// Once they are not `wanted`, it ends at once with answers that mean nothing.
    pub fn examine(&self, chart: &Chart, wanted: Wanted) -> (f64, Option<Remedy>) {
        use Reason::{GoalBlocked, GoalSnapped, StartBlocked, UnknownForbidden, Unreachable};
        let (request, [start, goal]) = (&self.request, [self.request.start, self.request.goal]);
        let of_the_map = [
            GoalSnapped,
            GoalBlocked,
            StartBlocked,
            UnknownForbidden,
            Unreachable,
        ];
        if !of_the_map.contains(&self.reason) {
            return (start.distance(goal), None);
        }
        let planner = chart.unprepared_planner(self.config.planner.allow_unknown);
        let outline = planner.outline(request, wanted);
        // A goal that is only just within its radius can be missed with nothing amiss on the map.
        if outline.as_ref().is_some_and(|it| self.arrives(it)) {
            return (start.distance(goal), None);
        }
        let nearest = || planner.nearest_reachable(request, wanted);
        let end = outline.map(|it| it.end()).or_else(nearest);
        let missed_m = end.unwrap_or(start).distance(goal);
        let attempt = |planner: &Planner, request: &Request| {
            (planner.outline(request, wanted)).filter(|it| self.arrives(it))
        };
        let attempt_on = |map| attempt(&planner.updated(map), request);
        let keep_out = || attempt_on(without_keep_outs(chart)?).map(|_| Remedy::RemoveKeepOut);
        let teleport = || {
            let name = attempt_on(with_locked_points(chart)?)?
                .teleport()?
                .name
                .clone();
            Some(Remedy::UnlockTeleport { name })
        };
        let across_unknown = || {
            let is_open = planner.map().has_unknown() && !self.config.planner.allow_unknown;
            is_open.then(|| attempt(chart.unprepared_planner(true), request))??;
            let reach_m = enough_reach_m(missed_m, |reach_m| {
                let reach_m = Some(reach_m);
                attempt(
                    planner,
                    &Request {
                        reach_m,
                        ..request.clone()
                    },
                )
                .is_some()
            });
            Some(reach_m.map_or(Remedy::AllowUnknown, |reach_m| Remedy::Reach { reach_m }))
        };
        let remedy = keep_out().or_else(teleport).or_else(across_unknown);
        (missed_m, remedy)
    }

    fn arrives(&self, route: &Route) -> bool {
        let (end, goal, nav) = (route.end(), self.request.goal, &self.config.nav);
        route.goal_snap_m <= nav.goal_radius_m && end.is_level_with(goal.y, nav.goal_height_m)
    }
}

/// `None` if it has none.
fn without_keep_outs(chart: &Chart) -> Option<Map> {
    let loaded = Some(&chart.loaded).filter(|it| !it.keep_outs.is_empty())?;
    Some(loaded.map.amended(loaded.learned_amendments.clone()))
}

/// The map with its locked teleport points in place of the others; `None` if it has none.
fn with_locked_points(chart: &Chart) -> Option<Map> {
    let locked = chart.loaded.teleports.iter().filter(|it| it.locked);
    let teleports = Vec::from_iter(locked.map(|it| Teleport {
        name: it.place.name.clone(),
        position: it.place.spot(),
    }));
    (!teleports.is_empty()).then(|| Map {
        teleports: teleports.into(),
        ..chart.loaded.map.clone()
    })
}

/// Each try floods round every end, so it begins with the gap itself, which is nearly always enough.
fn enough_reach_m(missed_m: f64, is_enough: impl Fn(f64) -> bool) -> Option<f64> {
    let first_m = (missed_m / REACH_STEP_M).ceil().max(1.0) * REACH_STEP_M;
    let wider = |&last_m: &f64| (last_m < MOST_REACH_M).then(|| (2.0 * last_m).min(MOST_REACH_M));
    std::iter::successors(Some(first_m.min(MOST_REACH_M)), wider).find(|&it| is_enough(it))
}
