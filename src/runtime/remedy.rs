//! By how much a stop was missed, and the one change that would bring it within reach.

use serde::{Deserialize, Serialize};

use super::Chart;
use crate::nav::Reason;
use crate::plan::{Amendment, Map, Planner, Request};

/// The reaches that are worth suggesting are the multiples of this, up to so many of them.
const REACH_STEP_M: f64 = 5.0;
const REACH_STEPS: u32 = 20;
/// A radius is suggested with this much to spare, for the character's own errors.
const RADIUS_SPARE_M: f64 = 1.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Remedy {
    RemoveKeepOut,
    UnlockTeleport { name: String },
    Reach { reach_m: f64 },
    AllowUnknown,
    Radius { radius_m: f64 },
}

/// A trip to a stop that has ended short of it.
pub(super) struct Shortfall {
    /// From where the character now is.
    pub request: Request,
    pub reason: Reason,
    pub radius_m: f64,
    pub allow_unknown: bool,
}

impl Shortfall {
    /// The distance by which the stop is missed, and a remedy that has been found to give a route.
    pub fn examine(&self, chart: &Chart) -> (f64, Option<Remedy>) {
        use Reason::{GoalBlocked, GoalSnapped, StartBlocked, UnknownForbidden, Unreachable};
        let [start, goal] = self.request.ends();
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
        let planner = chart.unprepared_planner(self.allow_unknown);
        let snap_m = planner.plan(&self.request).ok().map(|it| it.goal_snap_m);
        // A goal that is only just within its radius can be missed with nothing amiss on the map.
        if snap_m.is_some_and(|snap_m| snap_m <= self.radius_m) {
            let remedy = (self.reason == GoalSnapped).then(|| radius_for(start.distance(goal)));
            return (start.distance(goal), remedy);
        }
        let gap_m = || Some(planner.nearest_reachable(&self.request)?.gap_m);
        let missed_m = snap_m.or_else(gap_m).unwrap_or(start.distance(goal));
        let is_unknown_enough = || self.arrives(chart.unprepared_planner(true), &self.request);
        let remedy = (self.keep_out(chart, planner))
            .or_else(|| self.locked_teleport(chart, planner))
            .or_else(|| self.reach(planner))
            .or_else(|| is_unknown_enough().then_some(Remedy::AllowUnknown))
            .or(snap_m.map(radius_for));
        (missed_m, remedy)
    }

    fn arrives(&self, planner: &Planner, request: &Request) -> bool {
        (planner.plan(request)).is_ok_and(|route| route.goal_snap_m <= self.radius_m)
    }

    fn keep_out(&self, chart: &Chart, planner: &Planner) -> Option<Remedy> {
        let loaded = Some(&chart.loaded).filter(|it| !it.keep_outs.is_empty())?;
        let closures = loaded.map.closures.iter().cloned();
        let without = Map {
            grid: loaded.learned.clone(),
            amendments: loaded.lessons.clone(),
            closures: closures
                .filter(|it| it.kind != Amendment::KeptOut)
                .collect(),
            ..loaded.map.clone()
        };
        (self.arrives(&planner.updated(without), &self.request)).then_some(Remedy::RemoveKeepOut)
    }

    fn locked_teleport(&self, chart: &Chart, planner: &Planner) -> Option<Remedy> {
        let locked = chart.loaded.teleports.iter().filter(|it| it.locked);
        let mut places = Vec::from_iter(locked.map(|it| &it.place));
        places.sort_by_key(|it| it.at.distance(self.request.goal) as u64);
        let place = places.into_iter().find(|place| {
            let request = Request {
                may_teleport: false,
                ..self.request.starting_at(place.spot())
            };
            self.arrives(planner, &request)
        })?;
        let name = place.name.clone();
        Some(Remedy::UnlockTeleport { name })
    }

    fn reach(&self, planner: &Planner) -> Option<Remedy> {
        let is_enough = |&reach_m: &f64| {
            let request = Request {
                reach_m: Some(reach_m),
                ..self.request.clone()
            };
            self.arrives(planner, &request)
        };
        let reaches = Vec::from_iter((1..=REACH_STEPS).map(|it| f64::from(it) * REACH_STEP_M));
        let &reach_m = reaches.get(reaches.partition_point(|it| !is_enough(it)))?;
        Some(Remedy::Reach { reach_m })
    }
}

fn radius_for(missed_m: f64) -> Remedy {
    let radius_m = (missed_m + RADIUS_SPARE_M).ceil();
    Remedy::Radius { radius_m }
}
