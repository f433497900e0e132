//! A round from stop to stop: the trip there and the wait, or the skip.

use super::round_run::{RoundPhase, RoundRun};
use super::rounds::SHORTEST_LAP_S;
use super::running_trip::TripSettings;
use super::{Activity, Pilot};
use crate::geo::Point;
use crate::nav::{Outcome, Reason, Trip, TripResult};
use crate::plan::Claim;
use crate::runtime::file_worker::Job;
use crate::runtime::remedy::Shortfall;
use crate::runtime::snapshot::goal_at;
use crate::runtime::{Concern, Event, Refusal, Remedy, SkippedStop};
use crate::store::history::Visit;

/// How often the character's position is saved between stops, in real seconds.
const SAVE_EVERY_S: f64 = 2.0;
/// Within this of where a trip failed, the character may still be trapped.
const TRAP_M: f64 = 15.0;

impl Reason {
    /// Whether every other stop would fail in the same way, so that the round is kept for later.
    pub(crate) fn ends_a_round(self) -> bool {
        matches!(
            self,
            Self::PoseTimeout
                | Self::PositionUntrusted
                | Self::HeadingLost
                | Self::HeadingFixed
                | Self::PoseLate
                | Self::NoSurvey
                | Self::NotTeleported
                | Self::MapChanged
        )
    }

    /// Whether the character may have been left in a pit or a corner that the map does not show.
    fn may_trap(self) -> bool {
        matches!(
            self,
            Self::Stuck
                | Self::WalledIn
                | Self::ReplanLimit
                | Self::TimeLimit
                | Self::KeptFalling
                | Self::LegFailed
        )
    }
}

impl Pilot {
    pub(super) fn advance_round(&mut self, running_s: f64) {
        let is_crossing = self.is_crossing();
        let Activity::Round(run, None) = &mut self.activity else {
            return;
        };
        if self.map_of_pose.is_known()
            && self.crossing.is_none()
            && let Err(problem) = self.chart.check_round(&run.name, &run.round)
        {
            self.events.push(Event::warning(Concern::Round, problem));
            return self.stop();
        }
        run.lap_s += running_s;
        run.time_s += running_s;
        run.unsaved_s += running_s;
        let is_due = run.unsaved_s > SAVE_EVERY_S * self.speed && self.jobs_out == 0;
        let stop = run.stop();
        let goal = goal_at(
            stop.spot(),
            self.player.is_live(),
            &self.chart.loaded.map.grid,
        );
        match run.phase {
            RoundPhase::Leaving if is_crossing => {}
            RoundPhase::Leaving if run.bookmark.next == 0 && run.lap_s < SHORTEST_LAP_S => {}
            RoundPhase::Leaving => {
                if run.bookmark.next == 0 {
                    run.lap_s = 0.0;
                }
                let mut trip = Trip {
                    via: run.stop().via.clone(),
                    gather: run.stop().gathering(&self.items),
                    deaths: run.deaths.clone(),
                    ..Trip::to(goal)
                };
                if let Some(trap) = self.carried_over.trapped_at.take() {
                    let is_by_trap = |at: Point| at.distance(trap) <= TRAP_M;
                    trip.teleports_out = self.sightings.position.is_some_and(is_by_trap)
                        && self.chart.loaded.map.open_teleports().next().is_some();
                    // A drawn way begins at the last stop, and would lead back in.
                    if let Some(first) = trip.via.first_mut().filter(|_| trip.teleports_out) {
                        first.drain(..first.iter().take_while(|it| is_by_trap(it.at)).count());
                    }
                }
                let settings = run.settings(self.config.planner.allow_unknown);
                self.start_trip(trip, settings);
            }
            RoundPhase::Travelling(_) if is_due => self.save_bookmark(),
            RoundPhase::Travelling(_) | RoundPhase::Missed { .. } => {}
            RoundPhase::Staying { ref mut left_s, .. } if *left_s > running_s => {
                *left_s -= running_s
            }
            RoundPhase::Staying { .. } => self.leave_stop(None),
        }
    }

    /// The trip to the current stop has ended.
    pub(super) fn reach_stop(
        &mut self,
        outcome: Outcome,
        gathered: Option<String>,
        settings: TripSettings,
    ) {
        let Some(run) = self.activity.round() else {
            return;
        };
        self.carried_over.trapped_at = self
            .sightings
            .position
            .filter(|_| outcome.reason.may_trap());
        match outcome.reason {
            _ if outcome.result == TripResult::Arrived => {
                let stop = run.stop();
                run.phase = RoundPhase::Staying {
                    item: gathered.or(stop.sole_item(&self.items)),
                    found: Some(outcome.reason).filter(|it| it.is_find()),
                    left_s: stop.wait_s,
                };
            }
            reason if reason.ends_a_round() => {
                (self.day.iter_mut()).for_each(|day| day.ending = Some(Err(Some(reason))));
                self.stop();
            }
            reason
                if let Some(here) = self.sightings.spot().filter(|_| reason != Reason::Stopped) =>
            {
                let (claim, ticket) = Claim::new();
                run.phase = RoundPhase::Missed {
                    reason,
                    _examination: claim,
                };
                let shortfall = Shortfall {
                    request: (self.chart).request_to_stop(&run.round, run.bookmark.next, here),
                    reason,
                    config: Box::new(settings.over(&self.config)),
                };
                self.send(Job::Examine { ticket, shortfall });
            }
            reason => self.leave_stop(Some((reason, None, None))),
        }
    }

    pub(super) fn stop_examined(&mut self, missed_by_m: f64, remedy: Option<Remedy>) {
        if let Some(&mut RoundRun {
            phase: RoundPhase::Missed { reason, .. },
            ..
        }) = self.activity.round()
        {
            self.leave_stop(Some((reason, Some(missed_by_m), remedy)));
        }
    }

    pub(super) fn skip_stop(&mut self) -> Result<(), Refusal> {
        match self.activity.round().ok_or(Refusal::NoRound)?.phase {
            RoundPhase::Travelling(_) => self.stop_trip(),
            RoundPhase::Leaving => self.leave_stop(Some((Reason::Stopped, None, None))),
            RoundPhase::Missed { reason, .. } => self.leave_stop(Some((reason, None, None))),
            RoundPhase::Staying { .. } => self.leave_stop(None),
        }
        Ok(())
    }

    /// `miss` is why the stop is skipped, by how much it was missed and what would help.
    fn leave_stop(&mut self, miss: Option<(Reason, Option<f64>, Option<Remedy>)>) {
        let Some(run) = self.activity.round() else {
            return;
        };
        let (index, name) = (run.bookmark.next, run.stop().name.clone());
        let (stop, (item, found)) = (
            run.stop().spot(),
            match &run.phase {
                RoundPhase::Staying { item, found, .. } => (item.clone(), *found),
                _ => (run.stop().sole_item(&self.items), None),
            },
        );
        let time_s = run.time_s - std::mem::replace(&mut run.left_last_stop_s, run.time_s);
        let visit = Visit {
            time: Default::default(),
            round: run.name.clone(),
            map: self.chart.loaded.name.clone(),
            item: item.clone(),
            x: stop.at.x,
            y: stop.y,
            z: stop.at.z,
            found,
            skipped: miss.as_ref().map(|it| it.0),
            time_s: (time_s * 10.0).round() / 10.0,
        };
        self.events.push(match miss {
            Some((reason, missed_by_m, remedy)) => {
                let stop = SkippedStop {
                    index,
                    name,
                    reason,
                    missed_by_m,
                    remedy,
                };
                run.bookmark.skipped.push(stop.clone());
                Event::StopSkipped(stop)
            }
            None => {
                if let (Some(item), Some(Reason::Gathered)) = (&item, found) {
                    *run.gathered.entry(item.clone()).or_default() += 1;
                }
                Event::StopVisited {
                    index,
                    name,
                    item,
                    found,
                }
            }
        });
        run.bookmark.next += 1;
        run.phase = RoundPhase::Leaving;
        if let Some(day) = &mut self.day {
            day.note(&visit);
            day.go_to_stop(run.bookmark.next % run.round.stops.len());
        }
        self.send(Job::NoteVisit(visit));
        self.go_on_from_stop();
    }

    fn go_on_from_stop(&mut self) {
        let Some(run) = self.activity.round() else {
            return;
        };
        if run.bookmark.next == run.round.stops.len() {
            let is_futile = run.bookmark.skipped.len() == run.round.stops.len();
            self.laps_left = self.laps_left.map(|laps| laps.saturating_sub(1));
            if !run.round.looping || is_futile || self.laps_left == Some(0) {
                if let Some(run) = self.activity.take_round() {
                    self.end_round(*run, true);
                }
                return;
            }
            run.bookmark.next = 0;
            run.bookmark.skipped.clear();
            run.bookmark.laps = run.bookmark.laps.saturating_add(1);
            self.events.push(Event::RoundLapped {
                laps: run.bookmark.laps,
            });
        }
        self.save_bookmark();
    }
}
