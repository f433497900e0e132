//! Running a round: one trip for each stop, with its progress saved on the way.

use std::sync::Arc;

use super::running_trip::{RunningTrip, Terms};
use super::{Activity, Pilot, Player};
use crate::game::sim::SimGame;
use crate::nav::{Controls, Outcome, Reason, TripResult};
use crate::runtime::bookmark::Bookmark;
use crate::runtime::file_worker::{Job, LoadedRound};
use crate::runtime::remedy::Shortfall;
use crate::runtime::snapshot::goal_at;
use crate::runtime::{
    Concern, Event, Refusal, Remedy, RoundProgress, RoundReport, RoundStop, SkippedStop,
};
use crate::store::{Round, Stop};

/// How often the character's position is saved between stops, in real seconds.
const SAVE_EVERY_S: f64 = 2.0;
/// After a key press the game gets at least this long to act on it.
const PRESS_S: f64 = 0.3;
/// Before the next, it gets this long, in which an item is picked up.
const NEXT_PRESS_S: f64 = 0.8;
/// A loop whose stops are all underfoot does not go round more often than this.
const SHORTEST_LAP_S: f64 = 1.0;

pub(super) struct RoundRun {
    name: String,
    /// The name or the path that it was asked for by.
    asked: String,
    round: Arc<Round>,
    /// On a retry, what would help with each stop.
    remedies: Vec<Option<Remedy>>,
    bookmark: Bookmark,
    stops: Arc<[RoundStop]>,
    pub phase: RoundPhase,
    lap_s: f64,
    unsaved_s: f64,
}

pub(super) enum RoundPhase {
    Leaving,
    Travelling(Box<RunningTrip>),
    /// The stop's key is to be pressed so many more times, the first after this long.
    Staying {
        presses: u32,
        left_s: f64,
    },
    /// The file worker is finding out what would have helped.
    Missed(Reason),
}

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
}

impl RoundRun {
    pub fn progress(&self) -> RoundProgress {
        RoundProgress {
            name: self.name.clone(),
            round: self.round.clone(),
            stops: self.stops.clone(),
            current: self.bookmark.next,
            skipped: self
                .bookmark
                .skipped
                .iter()
                .map(|stop| stop.index)
                .collect(),
            looping: self.round.looping,
            laps: self.bookmark.laps,
            waiting_s: match self.phase {
                RoundPhase::Staying { left_s, .. } => Some(left_s),
                _ => None,
            },
        }
    }

    pub fn take_trip(&mut self) -> Option<Box<RunningTrip>> {
        match std::mem::replace(&mut self.phase, RoundPhase::Leaving) {
            RoundPhase::Travelling(trip) => return Some(trip),
            other => self.phase = other,
        }
        None
    }

    fn stop(&self) -> &Stop {
        &self.round.stops[self.bookmark.next]
    }

    fn terms(&self, allow_unknown: bool) -> Terms {
        let mut terms = Terms {
            radius_m: self.stop().radius_m,
            reach_m: self.round.reach_m,
            allow_unknown,
        };
        match self.remedies.get(self.bookmark.next) {
            Some(&Some(Remedy::Radius { radius_m })) => terms.radius_m = Some(radius_m),
            Some(Some(Remedy::AllowUnknown)) => terms.allow_unknown = true,
            _ => {}
        }
        terms
    }
}

impl Pilot {
    pub(super) fn load_round(&mut self, name: String, restart: bool, only: Vec<SkippedStop>) {
        if self.config.nav.plan_only {
            let problem = "a round cannot be run in plan-only mode; turn that off first";
            return self.events.push(Event::warning(Concern::Round, problem));
        }
        self.stop();
        self.activity = Activity::AwaitingRound(only);
        self.send(Job::LoadRound { name, restart });
    }

    pub(super) fn retry_skipped(&mut self) -> Result<(), Refusal> {
        let last = self
            .last_round
            .clone()
            .filter(|it| !it.1.skipped.is_empty());
        let (asked, report) = last.ok_or(Refusal::NothingSkipped)?;
        self.load_round(asked, true, report.skipped);
        Ok(())
    }

    pub(super) fn start_round(&mut self, loaded: Option<Box<LoadedRound>>) {
        let (Some(loaded), Activity::AwaitingRound(only)) = (loaded, &self.activity) else {
            return;
        };
        let LoadedRound {
            name,
            asked,
            mut round,
            mut bookmark,
        } = *loaded;
        let remedies = Vec::from_iter(only.iter().map(|it| it.remedy.clone()));
        if !only.is_empty() {
            let Some(again) = skipped_part(&round, only) else {
                let problem = "the round has changed since it was run; run it again";
                return self.events.push(Event::warning(Concern::Round, problem));
            };
            bookmark = Bookmark::at_start_of(&format!("{name} again"), &again);
            round = again.into();
        }
        // In the game the map may not be known yet; it is checked again at each stop.
        if (!self.player.is_live() || self.whereabouts.is_known())
            && let Err(problem) = self.chart.check_round(&name, &round)
        {
            return self.events.push(Event::warning(Concern::Round, problem));
        }
        self.stop();
        if let Player::Simulated {
            game,
            seed,
            is_placed: false,
        } = &mut self.player
            && let Some(position) = bookmark.position
        {
            **game = SimGame::new(&self.chart.loaded.base, position, &self.config, *seed);
            (self.clock.now_s, self.clock.saved_s) = (0.0, 0.0);
            self.sightings.put_at(&self.chart.loaded.map.grid, position);
        }
        self.events.push(Event::RoundStarted {
            name: name.clone(),
            stops: round.stops.len(),
            first_stop: bookmark.next,
        });
        let stops = round.stops.iter().map(|stop| RoundStop {
            name: stop.name.clone(),
            at: stop.spot(),
        });
        self.clock.active_s = self.clock.now_s;
        let run = RoundRun {
            stops: stops.collect(),
            name,
            asked,
            round,
            remedies,
            bookmark,
            phase: RoundPhase::Leaving,
            lap_s: SHORTEST_LAP_S,
            unsaved_s: 0.0,
        };
        self.activity = Activity::Round(Box::new(run), None);
        self.save_bookmark();
    }

    pub(super) fn advance_round(&mut self, running_s: f64) {
        let Activity::Round(run, None) = &mut self.activity else {
            return;
        };
        if self.whereabouts.is_known()
            && let Err(problem) = self.chart.check_round(&run.name, &run.round)
        {
            self.events.push(Event::warning(Concern::Round, problem));
            return self.stop();
        }
        run.lap_s += running_s;
        run.unsaved_s += running_s;
        let is_due = run.unsaved_s > SAVE_EVERY_S * self.speed && self.jobs_out == 0;
        let stop = run.stop();
        let goal = goal_at(
            stop.spot(),
            self.player.is_live(),
            &self.chart.loaded.map.grid,
        );
        let (key, wait_s) = (stop.key, stop.wait_s);
        match run.phase {
            RoundPhase::Leaving if run.bookmark.next == 0 && run.lap_s < SHORTEST_LAP_S => {}
            RoundPhase::Leaving => {
                if run.bookmark.next == 0 {
                    run.lap_s = 0.0;
                }
                let via = run.stop().via.clone();
                let terms = run.terms(self.config.planner.allow_unknown);
                self.start_trip(goal, via, terms);
            }
            RoundPhase::Travelling(_) if is_due => self.save_bookmark(),
            RoundPhase::Travelling(_) | RoundPhase::Missed(_) => {}
            RoundPhase::Staying { ref mut left_s, .. } if *left_s > running_s => {
                *left_s -= running_s
            }
            RoundPhase::Staying { presses: 0, .. } => self.leave_stop(None),
            RoundPhase::Staying { presses, .. } => {
                run.phase = RoundPhase::Staying {
                    presses: presses - 1,
                    left_s: if presses > 1 {
                        NEXT_PRESS_S
                    } else {
                        wait_s.max(PRESS_S)
                    },
                };
                let tap = key.into_iter().collect();
                if !self.press(&Controls {
                    t: self.clock.now_s,
                    tap,
                    ..Controls::default()
                }) {
                    self.stop();
                }
            }
        }
    }

    /// The trip to the current stop has ended.
    pub(super) fn reach_stop(&mut self, outcome: Outcome, terms: Terms) {
        let Some(run) = self.activity.round() else {
            return;
        };
        match outcome.reason {
            _ if outcome.result == TripResult::Arrived => {
                let stop = run.stop();
                run.phase = RoundPhase::Staying {
                    presses: stop.key.map_or(0, |_| stop.presses),
                    left_s: stop.key.map_or(stop.wait_s, |_| 0.0),
                };
            }
            reason if reason.ends_a_round() => self.stop(),
            reason
                if let Some(here) = self.sightings.spot().filter(|_| reason != Reason::Stopped) =>
            {
                run.phase = RoundPhase::Missed(reason);
                let shortfall = Shortfall {
                    request: (self.chart).request_to_stop(&run.round, run.bookmark.next, here),
                    reason,
                    radius_m: terms.over(&self.config).nav.goal_radius_m,
                    allow_unknown: terms.allow_unknown,
                };
                let trip = self.trips;
                self.send(Job::Examine { trip, shortfall });
            }
            reason => self.leave_stop(Some((reason, None, None))),
        }
    }

    pub(super) fn stop_examined(&mut self, missed_by_m: f64, remedy: Option<Remedy>) {
        if let Some(&mut RoundRun {
            phase: RoundPhase::Missed(reason),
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
            RoundPhase::Missed(reason) => self.leave_stop(Some((reason, None, None))),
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
            None => Event::StopVisited { index, name },
        });
        run.bookmark.next += 1;
        run.phase = RoundPhase::Leaving;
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

    pub(super) fn end_round(&mut self, run: RoundRun, finished: bool) {
        let bookmark = Bookmark {
            position: self.sightings.spot(),
            ..run.bookmark
        };
        let report = RoundReport {
            name: run.name,
            finished,
            visited: bookmark.next - bookmark.skipped.len(),
            skipped: bookmark.skipped.clone(),
        };
        self.events.push(Event::RoundEnded(report.clone()));
        self.last_round = Some((run.asked, report));
        self.send(Job::LeaveRound);
        self.send(if finished {
            Job::ForgetBookmark(bookmark.round)
        } else {
            Job::SaveBookmark(bookmark)
        });
    }

    fn save_bookmark(&mut self) {
        let Some(run) = self.activity.round() else {
            return;
        };
        run.unsaved_s = 0.0;
        run.bookmark.position = self.sightings.spot();
        let bookmark = run.bookmark.clone();
        self.send(Job::SaveBookmark(bookmark));
    }
}

/// A round of the `skipped` stops of `round`, with all the reach that their remedies ask for,
/// since the way back from a stop needs as much as the way there. `None` if one is gone.
fn skipped_part(round: &Round, skipped: &[SkippedStop]) -> Option<Round> {
    let stop = |it: &SkippedStop| {
        let at_index = round.stops.get(it.index).into_iter();
        at_index
            .chain(&round.stops)
            .find(|stop| stop.name == it.name)
    };
    let reaches = skipped.iter().filter_map(|it| match it.remedy {
        Some(Remedy::Reach { reach_m }) => Some(reach_m),
        _ => None,
    });
    let mut part = round.clone();
    part.stops = skipped
        .iter()
        .map(|it| stop(it).cloned())
        .collect::<Option<_>>()?;
    part.reach_m = reaches.chain(round.reach_m).reduce(f64::max);
    part.looping = false;
    Some(part)
}
