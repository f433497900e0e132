//! A day that is being run. A round that is run by itself is a day of one round.

use crate::nav::Reason;
use crate::runtime::bookmark::Bookmark;
use crate::runtime::day::{DayPlan, Limit, PlannedRound, WhichRound};
use crate::runtime::{DayProgress, DayReport, GivenUpRound, PauseCause};
use crate::store::history::Visit;

/// The pace so far is weighed against this long of the expected one.
const EXPECTED_PACE_S: f64 = 120.0;

pub(super) struct DayRun {
    plan: DayPlan,
    pub limit: Limit,
    /// `Pilot::laps_left` as it was when the day began.
    pub laps: Option<u64>,
    pub report: DayReport,
    round: usize,
    next_stop: usize,
    /// How the round has ended, if it has: finished, or for this reason if there is one.
    pub ending: Option<Result<(), Option<Reason>>>,
    /// What the stops so far were expected to take.
    expected_s: f64,
    /// Why the round was held on the last tick, and for how long it had been.
    pause: Option<(PauseCause, f64)>,
}

impl DayRun {
    pub fn new(plan: DayPlan, laps: Option<u64>) -> Self {
        Self {
            limit: plan.limit,
            laps,
            report: DayReport {
                name: plan.name.clone(),
                ..DayReport::default()
            },
            round: plan.outline.first_round,
            next_stop: 0,
            ending: None,
            expected_s: 0.0,
            pause: None,
            plan,
        }
    }

    pub fn of_one_round(round: PlannedRound, name: &str, laps: Option<u64>) -> Self {
        let plan = DayPlan {
            name: name.into(),
            rounds: vec![round],
            ..DayPlan::default()
        };
        Self::new(plan, laps)
    }

    /// Such a day has no outline, and no events of its own.
    pub fn is_one_round(&self) -> bool {
        self.plan.outline.rounds == 0
    }

    /// The round to load and whether to restart it, unless none is left.
    pub fn begin_round(&mut self) -> Option<(WhichRound, bool)> {
        let round = self.plan.rounds.get(self.round)?;
        (self.next_stop, self.ending) = (0, None);
        Some((round.which.clone(), self.plan.restart))
    }

    /// A loop that went on for ever would keep the rounds after it from running.
    pub fn laps_of_round(&self) -> Option<u64> {
        self.laps.or((self.plan.rounds.len() > 1).then_some(1))
    }

    pub fn bookmark(&self) -> Option<Bookmark> {
        let (list, next) = (self.plan.bookmark.clone()?, self.round);
        Some(Bookmark { next, ..list })
    }

    /// Gives the time that the round is expected to take from that stop.
    pub fn go_to_stop(&mut self, index: usize) -> f64 {
        self.next_stop = index;
        self.limit.fit(self.rest_of_round_s()).1
    }

    /// A pause of the operator's lasts from one round into the next.
    pub fn lasting_pause(&self) -> Option<PauseCause> {
        self.pause
            .map(|it| it.0)
            .filter(|&it| it != PauseCause::WaitingForGame)
    }

    /// Gives how long this same `pause` had lasted before.
    pub fn note_pause(&mut self, pause: Option<PauseCause>, passed_s: f64) -> Option<f64> {
        let before_s = self.pause.filter(|it| Some(it.0) == pause).map(|it| it.1);
        self.pause = pause.map(|cause| (cause, before_s.map_or(0.0, |it| it + passed_s)));
        before_s
    }

    pub fn note(&mut self, visit: &Visit) {
        let expected_s = self.rest_of_round_s().next();
        self.expected_s += expected_s.unwrap_or_default();
        let report = &mut self.report;
        report.time_s += visit.time_s;
        report.skipped += usize::from(visit.skipped.is_some());
        report.visited += usize::from(visit.skipped.is_none());
        report.nothing_there += usize::from(visit.found == Some(Reason::NothingThere));
        let counts = match visit.found {
            Some(Reason::Gathered) => &mut report.gathered,
            Some(Reason::Pressed) => &mut report.pressed,
            _ => return,
        };
        if let Some(item) = &visit.item {
            *counts.entry(item.clone()).or_default() += 1;
            self.limit.spend(1, 0.0);
        }
    }

    pub fn end_round(&mut self) {
        if let Err(reason) = self.ending.unwrap_or(Err(None)) {
            let name = self.plan.rounds[self.round].which.name().into();
            self.report.given_up.push(GivenUpRound { name, reason });
        }
        self.round += 1;
    }

    fn rest_of_round_s(&self) -> impl Iterator<Item = f64> {
        let stops_s = self.plan.rounds.get(self.round).map(|it| &it.stops_s);
        stops_s.into_iter().flatten().skip(self.next_stop).copied()
    }

    /// `spent_s` has gone on the stop that is being made for.
    pub fn progress(&self, spent_s: f64) -> DayProgress {
        let pace = (self.report.time_s + EXPECTED_PACE_S) / (self.expected_s + EXPECTED_PACE_S);
        let later = self.plan.rounds.iter().skip(self.round + 1);
        let stops_s =
            (self.rest_of_round_s()).chain(later.flat_map(|it| it.stops_s.iter().copied()));
        let mut spent_s = Some(spent_s);
        let left_s = stops_s.map(|it| (it * pace - spent_s.take().unwrap_or(0.0)).max(0.0));
        let (stops_left, left_s) = self.limit.fit(left_s);
        DayProgress {
            so_far: self.report.clone(),
            round: self.round,
            rounds: self.plan.rounds.len(),
            stops_left,
            left_s,
        }
    }
}
