//! What a scenario asks of its trip, beyond the invariants of every trip.

use serde::Deserialize;

use crate::game::trial::Verdict;
use crate::nav::{Reason, TripResult};
use crate::say::Problem;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Expect {
    /// Left out, it is `arrived`.
    result: Option<TripResult>,
    /// The reason is one of these.
    reasons: Vec<Reason>,
    max_time_s: Option<f64>,
    max_error_m: Option<f64>,
    max_distance_m: Option<f64>,
    max_wall_contact_s: Option<f64>,
    max_on_unknown_s: Option<f64>,
    max_fall_m: Option<f64>,
    max_falls: Option<u32>,
    max_deaths: Option<u32>,
    /// How many items are really gathered.
    gathered: Option<u32>,
    max_replans: Option<u32>,
    max_recoveries: Option<u32>,
    min_rides: u32,
    max_rides: Option<u32>,
    /// Each of these kinds of event happens.
    events: Vec<String>,
    /// None of these does.
    no_events: Vec<String>,
}

impl Expect {
    pub(super) fn check(&self) -> Result<(), Problem> {
        let limits = [
            self.max_time_s,
            self.max_error_m,
            self.max_distance_m,
            self.max_wall_contact_s,
            self.max_on_unknown_s,
            self.max_fall_m,
        ];
        let valid = limits
            .iter()
            .flatten()
            .all(|limit| (0.0..=1e7).contains(limit));
        valid
            .then_some(())
            .ok_or_else(|| super::refusal::ScenarioFault::BadLimit.into())
    }

    /// A sentence for each expectation that `verdict` does not meet.
    pub fn unmet(&self, verdict: &Verdict) -> Vec<String> {
        let Verdict {
            outcome,
            truth,
            status,
            ..
        } = verdict;
        let (tally, summary) = (truth.tally, &status.summary);
        let mut unmet = Vec::new();
        if outcome.result != self.result.unwrap_or(TripResult::Arrived)
            || !(self.reasons.is_empty() || self.reasons.contains(&outcome.reason))
        {
            unmet.push(format!("it ended otherwise: {}", outcome.reason.message()));
        }
        let limits = [
            ("max_time_s", self.max_time_s, verdict.time_s),
            ("max_error_m", self.max_error_m, verdict.final_error_m),
            ("max_distance_m", self.max_distance_m, tally.distance_m),
            (
                "max_wall_contact_s",
                self.max_wall_contact_s,
                tally.wall_contact_s,
            ),
            (
                "max_on_unknown_s",
                self.max_on_unknown_s,
                tally.on_unknown_s,
            ),
            ("max_fall_m", self.max_fall_m, tally.deepest_fall_m),
            (
                "max_falls",
                self.max_falls.map(f64::from),
                tally.falls.into(),
            ),
            (
                "max_deaths",
                self.max_deaths.map(f64::from),
                tally.deaths.into(),
            ),
            (
                "max_replans",
                self.max_replans.map(f64::from),
                summary.replans.into(),
            ),
            (
                "max_recoveries",
                self.max_recoveries.map(f64::from),
                summary.recoveries.into(),
            ),
            (
                "max_rides",
                self.max_rides.map(f64::from),
                tally.rides.into(),
            ),
        ];
        for (key, limit, value) in limits {
            if let Some(limit) = limit.filter(|&limit| value > limit) {
                unmet.push(format!("{key} is {limit}, and it came to {value:.2}"));
            }
        }
        if let Some(count) = self.gathered.filter(|&count| count != tally.gathered) {
            unmet.push(format!(
                "gathered is {count}, and it came to {}",
                tally.gathered
            ));
        }
        if tally.rides < self.min_rides {
            unmet.push(format!(
                "min_rides is {}, and it came to {}",
                self.min_rides, tally.rides
            ));
        }
        let events: Vec<_> = verdict
            .events
            .iter()
            .flat_map(serde_json::to_value)
            .collect();
        for kind in &self.events {
            if !events.iter().any(|event| event["event"] == **kind) {
                unmet.push(format!("there was no {kind} event"));
            }
        }
        for kind in &self.no_events {
            if events.iter().any(|event| event["event"] == **kind) {
                unmet.push(format!("there was a {kind} event"));
            }
        }
        if verdict.actions_left > 0 {
            unmet.push(format!(
                "the moment for {} of the actions never came",
                verdict.actions_left
            ));
        }
        unmet
    }
}
