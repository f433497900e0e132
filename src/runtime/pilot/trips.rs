//! Starting, pausing, driving and ending a trip.

use super::{Pilot, Player, RunningTrip, client};
use crate::geo::Point;
use crate::nav::{self, Controls, Observation, Outcome, Reason, Trip};
use crate::plan::{NoRouteReason, Request};
use crate::runtime::file_worker::Job;
use crate::runtime::{Concern, Event, PauseCause, TripReport};

/// With this many jobs in hand the disk has stalled, and a recording would only fill the memory.
const STALLED_JOBS: usize = 1000;

impl Pilot {
    pub(super) fn go(&mut self, goal: Point, allow_unknown: bool) {
        let walks_on = |leg: &RunningTrip| leg.routes.allow_unknown == allow_unknown;
        if self.round.is_some() || self.view.plan_only || !self.leg.as_ref().is_some_and(walks_on) {
            self.stop();
        }
        self.wants_round = false;
        self.forget_verdict();
        if self.view.plan_only {
            return self.start_preview(goal, allow_unknown);
        }
        if let Some(leg) = &mut self.leg {
            leg.navigator.command(nav::Command::Retarget(goal));
            self.events.push(Event::Retargeted { goal });
        } else {
            self.start_trip(goal, None, allow_unknown);
        }
        self.resume();
    }

    pub(super) fn start_trip(&mut self, goal: Point, radius_m: Option<f64>, allow_unknown: bool) {
        let mut config = self.config.clone();
        config.nav.plan_only = false;
        config.nav.goal_radius_m = radius_m.unwrap_or(config.nav.goal_radius_m);
        config.planner.allow_unknown = allow_unknown;
        let trip = Trip {
            banned_links: self.view.banned_links.to_vec(),
            learned: self.learned,
            ..Trip::to(goal)
        };
        let mut leg = RunningTrip::new(&self.chart, &config, trip, client(&self.queue, &self.wake));
        if self.view.paused.is_some() {
            leg.navigator.command(nav::Command::Pause);
        }
        if let Player::Simulated { is_placed, .. } = &mut self.player {
            *is_placed = true;
        }
        self.view.trip = Some(leg.navigator.get().status());
        self.leg = Some(leg);
        self.trips += 1;
        self.forget_verdict();
        self.send(Job::OpenRecording {
            trip: self.trips,
            copy: self.record_to.clone(),
        });
        self.events.push(Event::TripStarted { goal });
    }

    pub(super) fn pause(&mut self, cause: PauseCause) {
        let before = self.view.paused.replace(cause);
        if before != Some(cause) {
            self.events.push(Event::Paused { cause });
            self.touch();
        }
        if before.is_none() {
            self.player.game().release_all();
            self.tell_navigator(nav::Command::Pause);
        }
    }

    pub(super) fn resume(&mut self) {
        if self.needs_input() && !self.player.game().takes_input() {
            self.pause(PauseCause::WaitingForGame);
        } else if self.view.paused.take().is_some() {
            self.tell_navigator(nav::Command::Resume);
            self.events.push(Event::Resumed);
        }
    }

    pub(super) fn needs_input(&self) -> bool {
        self.leg.is_some() || self.round.is_some()
    }

    /// Holds a trip for as long as its keys would not reach the game.
    pub(super) fn follow_focus(&mut self) {
        if matches!(self.view.paused, None | Some(PauseCause::WaitingForGame)) {
            self.resume();
        }
    }

    pub(super) fn stop(&mut self) {
        self.player.game().release_all();
        let round = self.round.take();
        self.stop_trip();
        if let Some(round) = round {
            self.end_round(round, false);
        }
        self.end_preview();
        self.wants_round = false;
        (self.view.paused, self.view.offer, self.offer_wanted) = (None, None, None);
    }

    /// The navigator gets a last tick at once, in which it puts the gait back.
    pub(super) fn stop_trip(&mut self) {
        if self.leg.is_some() {
            self.tell_navigator(nav::Command::Stop);
            let seen = self.observe();
            self.drive(&seen);
        }
    }

    fn tell_navigator(&mut self, command: nav::Command) {
        if let Some(leg) = &mut self.leg {
            leg.navigator.command(command);
        }
    }

    /// One tick of the trip.
    pub(super) fn drive(&mut self, seen: &Observation) {
        let Some(leg) = &mut self.leg else { return };
        let controls = leg.tick(seen);
        let (status, events) = (
            leg.navigator.get().status(),
            leg.navigator.get().events().to_vec(),
        );
        let sent = self.press(&controls);
        self.learn_from(seen, Some(&status));
        self.learner.note(&self.chart.loaded.map.grid, &events);
        let was_paused = self.view.trip.as_ref().is_some_and(|trip| trip.paused);
        let last_mark = self.view.trail.back().copied();
        let is_news = !(was_paused && status.paused);
        self.view.follow(status, &events);
        if is_news || last_mark != self.view.trail.back().copied() {
            self.touch();
        }
        events.into_iter().for_each(|event| self.pass_on(event));
        if !controls.path_ahead.is_empty() {
            self.events.push(Event::PathAhead {
                points: controls.path_ahead,
            });
        }
        match controls.outcome {
            Some(outcome) => self.end_trip(outcome),
            None if !sent => self.stop(),
            None => {}
        }
    }

    /// Says whether the game took the keys.
    pub(super) fn press(&mut self, controls: &Controls) -> bool {
        let sent = self.player.game().apply(controls);
        // A trip that is ending has nothing more to lose, and the cause has been told.
        if let (Err(error), None) = (&sent, controls.outcome) {
            self.events
                .push(Event::warning(Concern::Input, format!("{error:#}")));
        }
        sent.is_ok()
    }

    fn pass_on(&mut self, event: nav::Event) {
        match event {
            nav::Event::LinkBanned { link } => self.ban(link),
            nav::Event::Planned { .. } if self.view.zip_verdict.is_none() => {
                self.judge_trip_route()
            }
            _ => {}
        }
        self.events.push(Event::Nav(event));
    }

    fn end_trip(&mut self, outcome: Outcome) {
        self.save_recording();
        let Some(mut leg) = self.leg.take() else {
            return;
        };
        if let Err(error) = leg.end_recording() {
            self.events.push(Event::warning(Concern::Recording, error));
        }
        self.learned = leg.navigator.get().learned();
        let status = leg.navigator.get().status();
        self.learner.conclude(&self.chart.loaded.map.grid, &status);
        self.save_findings();
        self.report(TripReport {
            goal: status.goal,
            outcome,
            position: status.position,
            summary: Box::new(status.summary),
            recording: leg.recording,
        });
        if self.round.is_some() {
            return self.reach_stop(outcome);
        }
        self.view.paused = None;
        if let (Some(reason), Some(asked)) = (no_route_reason(outcome.reason), leg.routes.request) {
            let request = self.request(asked.start, status.goal);
            self.ask_for_offer(request, reason, leg.routes.allow_unknown);
        }
    }

    pub(super) fn report(&mut self, report: TripReport) {
        self.view.add_report(report.clone());
        self.events.push(Event::TripEnded(report));
        self.touch();
    }

    pub(super) fn ask_for_offer(
        &mut self,
        request: Request,
        reason: NoRouteReason,
        allow_unknown: bool,
    ) {
        self.offer_wanted = Some(request.goal);
        self.send(Job::MakeOffer {
            request,
            reason,
            allow_unknown,
        });
    }

    pub(super) fn save_recording(&mut self) {
        let Some(leg) = &mut self.leg else { return };
        let bytes = leg.take_recorded();
        if bytes.is_empty() {
            return;
        }
        if self.jobs_out > STALLED_JOBS && leg.end_recording().is_ok() {
            let problem = "the disk does not keep up, so the rest of this trip is not recorded";
            self.events
                .push(Event::warning(Concern::Recording, problem));
        } else {
            self.send(Job::Record(bytes));
        }
    }
}

/// The failures that an offer can help with.
fn no_route_reason(reason: Reason) -> Option<NoRouteReason> {
    use NoRouteReason::{GoalBlocked, StartBlocked, UnknownForbidden, Unreachable};
    let reasons = [Unreachable, UnknownForbidden, StartBlocked, GoalBlocked];
    reasons
        .into_iter()
        .find(|&known| Reason::from(known) == reason)
}
