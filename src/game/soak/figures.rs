//! What is kept of each trip, and what the trips add up to.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Row;
use crate::game::sim::Tally;
use crate::game::trial::{Trial, Verdict, Violation};
use crate::geo::Point;
use crate::nav::{Reason, Summary, SyncReason};

/// Shorter trips are mostly setting off and stopping, so their pace is not counted.
const PACED_FROM_M: f64 = 100.0;
/// A time estimate is good within this share of the time taken.
const GOOD_ESTIMATE: f64 = 0.1;

/// One trip.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Sample {
    pub map: String,
    pub row: Row,
    pub seed: u64,
    pub from: Point,
    pub to: Point,
    /// Whether it said that it arrived, and had.
    pub arrived: bool,
    pub reason: Reason,
    pub violations: Vec<Violation>,
    pub route_m: f64,
    pub time_s: f64,
    /// The route's length at the character's true sprint speed.
    pub ideal_s: f64,
    pub final_error_m: f64,
    pub falls: u32,
    pub deaths: u32,
    /// Whether the item was gathered, if one was there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gathered: Option<bool>,
    #[serde(skip)]
    tally: Tally,
    #[serde(skip)]
    summary: Summary,
}

impl Sample {
    pub fn new(map: &str, row: Row, trial: &Trial, route_m: f64, verdict: &Verdict) -> Self {
        let tally = verdict.truth.tally;
        Self {
            map: map.to_owned(),
            row,
            seed: trial.seed,
            from: trial.start.at,
            to: trial.trip.goal.at,
            arrived: verdict.arrived(),
            reason: verdict.outcome.reason,
            violations: verdict.violations.clone(),
            route_m,
            time_s: verdict.time_s,
            ideal_s: route_m / trial.config.simulator.sprint_speed,
            final_error_m: verdict.final_error_m,
            falls: tally.falls,
            deaths: tally.deaths,
            gathered: (tally.items > 0).then_some(tally.gathered > 0),
            tally,
            summary: verdict.status.summary.clone(),
        }
    }

    /// A trip that does not arrive takes for ever.
    fn time_to_arrive_s(&self) -> f64 {
        if self.arrived {
            self.time_s
        } else {
            f64::INFINITY
        }
    }

    pub fn pace(&self) -> f64 {
        self.time_to_arrive_s() / self.ideal_s
    }
}

/// The figures of a set of trips. Shares run from 0 to 1.
#[derive(Debug, Serialize)]
pub(crate) struct Figures {
    pub trips: usize,
    pub arrived: usize,
    pub arrived_share: f64,
    /// Time over the ideal, for trips over 100 m.
    pub median_pace: Option<f64>,
    pub p90_pace: Option<f64>,
    pub wall_time_share: f64,
    pub wall_contacts: u32,
    pub good_estimate_share: f64,
    /// The time taken over the time expected at the start.
    pub median_time_over_estimate: Option<f64>,
    pub stops: BTreeMap<&'static str, u32>,
    pub replans: u32,
    pub recoveries: u32,
    pub falls: u32,
    pub deaths: u32,
    /// The stops that had an item, those at which it was gathered, and other things' rows taken.
    pub items: usize,
    pub gathered: usize,
    pub wrong_rows: u32,
    /// The time at a stop whose item's row was taken, and at one with nothing there.
    pub median_gathering_s: Option<f64>,
    pub median_search_s: Option<f64>,
    pub failures: BTreeMap<Reason, usize>,
    pub violations: BTreeMap<Violation, usize>,
}

impl Figures {
    fn of(samples: &[&Sample]) -> Self {
        let trips = || samples.iter().copied();
        let share = |count: usize| count as f64 / samples.len() as f64;
        let paces = || {
            trips()
                .filter(|trip| trip.route_m > PACED_FROM_M)
                .map(Sample::pace)
        };
        let well_timed = |trip: &&Sample| {
            trip.arrived
                && (trip.summary.planned_s - trip.time_s).abs() <= GOOD_ESTIMATE * trip.time_s
        };
        let stops = |reason: SyncReason| {
            trips()
                .map(|trip| trip.summary.calibrations[reason as usize])
                .sum()
        };
        let median_at_stop_s = |reason| {
            let ended_so = trips().filter(|trip| trip.reason == reason);
            quantile(ended_so.map(|trip| trip.summary.gathering_s), 0.5)
        };
        let arrived = trips().filter(|trip| trip.arrived).count();
        Self {
            trips: samples.len(),
            arrived,
            arrived_share: share(arrived),
            median_pace: quantile(paces(), 0.5),
            p90_pace: quantile(paces(), 0.9),
            wall_time_share: trips().map(|trip| trip.tally.wall_contact_s).sum::<f64>()
                / trips().map(|trip| trip.time_s).sum::<f64>(),
            wall_contacts: trips().map(|trip| trip.tally.wall_contacts).sum(),
            good_estimate_share: share(trips().filter(well_timed).count()),
            median_time_over_estimate: quantile(
                trips().map(|trip| trip.time_to_arrive_s() / trip.summary.planned_s),
                0.5,
            ),
            stops: SyncReason::ALL
                .map(|reason| (reason.name(), stops(reason)))
                .into(),
            replans: trips().map(|trip| trip.summary.replans).sum(),
            recoveries: trips().map(|trip| trip.summary.recoveries).sum(),
            falls: trips().map(|trip| trip.falls).sum(),
            deaths: trips().map(|trip| trip.deaths).sum(),
            items: trips().filter(|trip| trip.gathered.is_some()).count(),
            gathered: trips().filter(|trip| trip.gathered == Some(true)).count(),
            wrong_rows: trips().map(|trip| trip.tally.wrong_rows).sum(),
            median_gathering_s: median_at_stop_s(Reason::Gathered),
            median_search_s: median_at_stop_s(Reason::NothingThere),
            failures: counts(trips().filter(|trip| !trip.arrived).map(|trip| trip.reason)),
            violations: counts(trips().flat_map(|trip| trip.violations.iter().copied())),
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct RowFigures {
    pub row: Row,
    #[serde(flatten)]
    pub all: Figures,
    pub maps: BTreeMap<String, Figures>,
}

/// Two rows, trip by trip.
#[derive(Debug, Serialize)]
pub(crate) struct Comparison {
    pub trips: usize,
    pub quicker_share: f64,
    /// The other row's time over ours, where both arrived.
    pub median_speed_up: Option<f64>,
}

impl Comparison {
    fn of(samples: &[Sample], ours: Row, other: Row) -> Option<Self> {
        let in_row = |row| samples.iter().filter(move |sample| sample.row == row);
        let others: BTreeMap<_, _> = in_row(other)
            .map(|trip| ((&trip.map, trip.seed), trip))
            .collect();
        let times: Vec<(f64, f64)> = in_row(ours)
            // A ride that the navigator turned down is the walk itself.
            .filter(|trip| ours != Row::Zip || trip.tally.rides > 0)
            .filter_map(|trip| Some((trip, others.get(&(&trip.map, trip.seed))?)))
            .map(|(ours, other)| (ours.time_to_arrive_s(), other.time_to_arrive_s()))
            .collect();
        let quicker = times.iter().filter(|(ours, other)| ours < other).count();
        let both_arrived = times
            .iter()
            .filter(|(ours, other)| (ours + other).is_finite());
        (!times.is_empty()).then(|| Self {
            trips: times.len(),
            quicker_share: quicker as f64 / times.len() as f64,
            median_speed_up: quantile(both_arrived.map(|(ours, other)| other / ours), 0.5),
        })
    }
}

/// Everything that a soak found.
#[derive(Debug, Serialize)]
pub(crate) struct SoakReport {
    pub rows: Vec<RowFigures>,
    pub drifting_against_baseline: Option<Comparison>,
    pub riding_against_walking: Option<Comparison>,
    pub second_trip_against_mapped: Option<Comparison>,
    /// Trips that did not arrive, left their item or broke an invariant.
    pub failures: Vec<Sample>,
    /// The arrivals over 100 m that were furthest from the ideal, three of each row.
    pub slowest: Vec<Sample>,
}

impl SoakReport {
    pub fn new(samples: &[Sample]) -> Self {
        let (mut rows, mut failures, mut slowest) = (Vec::new(), Vec::new(), Vec::new());
        for (row, mut trips) in grouped(samples.iter(), |sample| sample.row) {
            let maps = grouped(trips.iter().copied(), |sample| sample.map.clone());
            rows.push(RowFigures {
                row,
                all: Figures::of(&trips),
                maps: maps
                    .into_iter()
                    .map(|(map, trips)| (map, Figures::of(&trips)))
                    .collect(),
            });
            let failed = trips.iter().filter(|trip| {
                !trip.arrived || trip.gathered == Some(false) || !trip.violations.is_empty()
            });
            failures.extend(failed.copied().cloned());
            trips.retain(|trip| trip.arrived && trip.route_m > PACED_FROM_M);
            trips.sort_by(|a, b| b.pace().total_cmp(&a.pace()));
            slowest.extend(trips.into_iter().take(3).cloned());
        }
        Self {
            rows,
            drifting_against_baseline: Comparison::of(samples, Row::Drifting, Row::Baseline),
            riding_against_walking: Comparison::of(samples, Row::Zip, Row::ZipOnFoot),
            second_trip_against_mapped: Comparison::of(samples, Row::FenceSecond, Row::FenceMapped),
            failures,
            slowest,
        }
    }

    pub fn broke_an_invariant(&self) -> bool {
        self.rows.iter().any(|row| !row.all.violations.is_empty())
    }
}

fn grouped<'a, K: Ord>(
    samples: impl Iterator<Item = &'a Sample>,
    key: impl Fn(&Sample) -> K,
) -> BTreeMap<K, Vec<&'a Sample>> {
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    for sample in samples {
        groups.entry(key(sample)).or_default().push(sample);
    }
    groups
}

fn counts<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

/// `None` if there are no values, or the one at `share` is not finite.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let value = values.get((values.len() as f64 * share) as usize)?;
    value.is_finite().then_some(*value)
}
