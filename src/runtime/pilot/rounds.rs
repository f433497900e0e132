//! Running a round: one trip for each stop, with its progress saved on the way.

use std::sync::Arc;

use super::running_trip::RunningTrip;
use super::{Activity, Pilot, Player};
use crate::game::sim::SimGame;
use crate::nav::{Controls, Outcome, Reason, TripResult};
use crate::runtime::bookmark::Bookmark;
use crate::runtime::file_worker::{Job, LoadedRound};
use crate::runtime::snapshot::goal_at;
use crate::runtime::{Concern, Event, Refusal, RoundProgress, RoundReport, RoundStop, SkippedStop};
use crate::store::{Round, Stop};

/// How often the character's position is saved between stops, in real seconds.
const SAVE_EVERY_S: f64 = 2.0;
/// After a key press the game gets at least this long to act on it.
const PRESS_S: f64 = 0.3;
/// A loop whose stops are all underfoot does not go round more often than this.
const SHORTEST_LAP_S: f64 = 1.0;

pub(super) struct RoundRun {
    name: String,
    round: Round,
    bookmark: Bookmark,
    stops: Arc<[RoundStop]>,
    pub phase: RoundPhase,
    lap_s: f64,
    unsaved_s: f64,
}

pub(super) enum RoundPhase {
    Leaving,
    Travelling(Box<RunningTrip>),
    /// The stop's key is still to be pressed.
    Arrived,
    Staying {
        left_s: f64,
    },
}

impl RoundRun {
    pub fn progress(&self) -> RoundProgress {
        RoundProgress {
            name: self.name.clone(),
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
                RoundPhase::Staying { left_s } => Some(left_s),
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
}

impl Pilot {
    pub(super) fn load_round(&mut self, name: String, restart: bool) {
        if self.config.nav.plan_only {
            let problem = "a round cannot be run in plan-only mode; turn that off first";
            return self.events.push(Event::warning(Concern::Round, problem));
        }
        self.stop();
        self.activity = Activity::AwaitingRound;
        self.send(Job::LoadRound { name, restart });
    }

    pub(super) fn start_round(&mut self, loaded: Option<Box<LoadedRound>>) {
        let (Some(loaded), Activity::AwaitingRound) = (loaded, &self.activity) else {
            return;
        };
        let LoadedRound {
            name,
            round,
            bookmark,
        } = *loaded;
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
            round,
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
        let (radius_m, key, wait_s) = (stop.radius_m, stop.key, stop.wait_s);
        match run.phase {
            RoundPhase::Leaving if run.bookmark.next == 0 && run.lap_s < SHORTEST_LAP_S => {}
            RoundPhase::Leaving => {
                if run.bookmark.next == 0 {
                    run.lap_s = 0.0;
                }
                self.start_trip(goal, radius_m, self.config.planner.allow_unknown);
            }
            RoundPhase::Travelling(_) if is_due => self.save_bookmark(),
            RoundPhase::Travelling(_) => {}
            RoundPhase::Arrived => {
                run.phase = RoundPhase::Staying {
                    left_s: if key.is_some() {
                        wait_s.max(PRESS_S)
                    } else {
                        wait_s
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
            RoundPhase::Staying { left_s } if left_s > running_s => {
                run.phase = RoundPhase::Staying {
                    left_s: left_s - running_s,
                }
            }
            RoundPhase::Staying { .. } => self.leave_stop(None),
        }
    }

    /// The trip to the current stop has ended.
    pub(super) fn reach_stop(&mut self, outcome: Outcome) {
        let Some(run) = self.activity.round() else {
            return;
        };
        match outcome.reason {
            _ if outcome.result == TripResult::Arrived => run.phase = RoundPhase::Arrived,
            // Every other stop would fail in the same way, so the round is kept for later.
            Reason::PoseTimeout
            | Reason::PositionUntrusted
            | Reason::HeadingLost
            | Reason::HeadingFixed
            | Reason::PoseLate
            | Reason::NoSurvey
            | Reason::MapChanged => self.stop(),
            reason => self.leave_stop(Some(reason)),
        }
    }

    pub(super) fn skip_stop(&mut self) -> Result<(), Refusal> {
        match self.activity.round().ok_or(Refusal::NoRound)?.phase {
            RoundPhase::Travelling(_) => self.stop_trip(),
            RoundPhase::Leaving => self.leave_stop(Some(Reason::Stopped)),
            RoundPhase::Arrived | RoundPhase::Staying { .. } => self.leave_stop(None),
        }
        Ok(())
    }

    fn leave_stop(&mut self, failure: Option<Reason>) {
        let Some(run) = self.activity.round() else {
            return;
        };
        let (index, name) = (run.bookmark.next, run.stop().name.clone());
        self.events.push(match failure {
            Some(reason) => {
                run.bookmark.skipped.push(SkippedStop {
                    index,
                    name: name.clone(),
                    reason,
                });
                Event::StopSkipped {
                    index,
                    name,
                    reason,
                }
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
        self.events.push(Event::RoundEnded(RoundReport {
            name: run.name,
            finished,
            visited: bookmark.next - bookmark.skipped.len(),
            skipped: bookmark.skipped.clone(),
        }));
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
