//! Starting, pausing, driving and ending a trip.

use super::running_trip::{RunningTrip, TripSettings};
use super::sightings::pose_y;
use super::{Activity, Pilot, Player, client};
use crate::geo::Spot;
use crate::nav::{self, Controls, Observation, Outcome, Reason, Trip};
use crate::plan::{Claim, NoRouteReason, Request};
use crate::runtime::RuntimeFault;
use crate::runtime::file_worker::Job;
use crate::runtime::{Concern, Event, PauseCause, TripReport};

/// With this many jobs in hand the disk has stalled, and a recording would only fill the memory.
const STALLED_JOBS: usize = 1000;

impl Pilot {
    pub(super) fn usual_settings(&self) -> TripSettings {
        TripSettings {
            allow_unknown: self.config.planner.allow_unknown,
            ..TripSettings::default()
        }
    }

    pub(super) fn go(&mut self, goal: Spot, settings: TripSettings) {
        if let Activity::Trip(trip, _) = &mut self.activity
            && !self.config.nav.plan_only
            && trip.settings == settings
        {
            trip.navigator.command(nav::Command::Retarget(goal));
            self.events.push(Event::Retargeted { goal });
        } else {
            self.stop();
            if self.config.nav.plan_only {
                self.start_preview(goal, settings);
            } else {
                self.start_trip(Trip::to(goal), settings);
            }
        }
        self.forget_verdict();
        self.resume();
    }

    pub(super) fn start_trip(&mut self, trip: Trip, settings: TripSettings) {
        let goal = trip.goal;
        if let (Ok(sim), Some(what)) = (self.player.sim(), &trip.gather) {
            sim.plant(what, goal);
        }
        if self.activity.round().is_none() {
            self.crossing = self.crossing_to_chart(goal.at);
        }
        self.map_of_pose.seek_again();
        let mut config = settings.over(&self.config);
        config.nav.plan_only = false;
        config.turn.degrees_per_count = config.turn.first_gain(self.player.game().window_width());
        let trip = Trip {
            banned_links: self.banned_links(),
            learned: self.carried_over.learned,
            start_y: self.sightings.last_floor.start_y(),
            ..trip
        };
        let trip = RunningTrip::new(
            &self.chart,
            &config,
            settings,
            trip,
            client(&self.queue, &self.wake),
        );
        if let Player::Simulated { is_placed, .. } = &mut self.player {
            *is_placed = true;
        }
        self.sightings.status = Some(trip.navigator.get().status());
        self.activity.set_out(Box::new(trip));
        self.trips += 1;
        self.forget_verdict();
        self.send(Job::OpenRecording {
            trip: self.trips,
            copy: self.record_to.clone(),
        });
        self.events.push(Event::TripStarted { goal });
    }

    pub(super) fn pause(&mut self, cause: PauseCause) {
        let before = self.activity.set_paused(Some(cause));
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
        if self.activity.needs_input() && !self.player.game().takes_input() {
            self.pause(PauseCause::WaitingForGame);
        } else if self.activity.set_paused(None).is_some() {
            self.tell_navigator(nav::Command::Resume);
            self.events.push(Event::Resumed);
        }
    }

    /// A wait for the game would end by itself, so toggling makes it the operator's pause.
    pub(super) fn toggle_pause(&mut self) {
        match self.activity.paused() {
            Some(PauseCause::Operator | PauseCause::FocusLost) => self.resume(),
            Some(PauseCause::WaitingForGame) | None => self.pause(PauseCause::Operator),
        }
    }

    /// Holds a trip for as long as its keys would not reach the game.
    pub(super) fn follow_focus(&mut self) {
        if matches!(
            self.activity.paused(),
            None | Some(PauseCause::WaitingForGame)
        ) {
            self.resume();
        }
    }

    pub(super) fn stop(&mut self) {
        self.player.game().release_all();
        self.crossing = None;
        self.end_teleport();
        let round = self.activity.take_round();
        self.stop_trip();
        if let Some(round) = round {
            self.end_round(*round, false);
        }
        self.end_preview();
        self.activity = Activity::Idle;
        (self.advice.offer, self.advice.offer_wanted) = (None, None);
    }

    /// The navigator gets a last tick at once, in which it puts the gait back.
    pub(super) fn stop_trip(&mut self) {
        if self.activity.trip().is_some() {
            self.tell_navigator(nav::Command::Stop);
            let seen = self.observe();
            self.drive(&seen);
        }
    }

    pub(super) fn tell_navigator(&mut self, command: nav::Command) {
        if let Some(trip) = self.activity.trip() {
            trip.navigator.command(command);
        }
    }

    /// One tick of the trip.
    pub(super) fn drive(&mut self, seen: &Observation) {
        let Some(trip) = self.activity.trip() else {
            return;
        };
        let controls = trip.tick(seen);
        let (status, events) = (
            trip.navigator.get().status(),
            trip.navigator.get().events().to_vec(),
        );
        if status.teleport.is_none() && !self.is_crossing() {
            self.end_teleport();
        }
        let sent = self.press(&controls);
        self.learn_from(seen, Some(&status));
        self.carried_over
            .learner
            .note(&self.chart.loaded.map.grid, &events);
        self.sightings.last_floor.follow(&status, pose_y(seen));
        if self.sightings.follow(status, &events) {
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
                .push(Event::warning(Concern::Input, error.clone()));
        }
        sent.is_ok()
    }

    fn pass_on(&mut self, event: nav::NavEvent) {
        self.events.push(Event::Nav(event.clone()));
        match event {
            nav::NavEvent::Died { at, y, .. } if let Some(run) = self.activity.round() => {
                run.deaths.push(Spot::new(at, y));
            }
            nav::NavEvent::LinkBanned { link } => self.ban(link),
            nav::NavEvent::TeleportWanted(ref to) if self.player.is_live() => {
                let chart = self.chart.clone();
                self.crossing = None;
                self.begin_teleport(&chart.loaded.name, to, &chart.loaded.teleports);
            }
            nav::NavEvent::Planned { .. } if self.advice.zip_verdict.is_none() => {
                self.judge_trip_route()
            }
            _ => {}
        }
    }

    fn end_trip(&mut self, outcome: Outcome) {
        self.save_recording();
        let Some(mut trip) = self.activity.take_trip() else {
            return;
        };
        if let Err(error) = trip.end_recording() {
            self.events.push(Event::warning(Concern::Recording, error));
        }
        self.carried_over.learned = trip.navigator.get().learned();
        let status = trip.navigator.get().status();
        self.carried_over
            .learner
            .conclude(&self.chart.loaded.map.grid, &status);
        self.save_findings();
        let gathered = status.summary.gathered.clone();
        self.report(TripReport {
            goal: status.goal,
            outcome,
            position: status.position,
            y: status.floor_y,
            summary: Box::new(status.summary),
            recording: trip.recording,
        });
        if self.activity.round().is_some() {
            return self.reach_stop(outcome, gathered, trip.settings);
        }
        self.crossing = None;
        if let (Some(reason), Some(asked)) = (no_route_reason(outcome.reason), trip.routes.request)
        {
            let start = asked.start;
            let request = Request {
                reach_m: trip.settings.reach_m,
                ..self.request(start, status.goal)
            };
            self.ask_for_offer(request, reason, trip.routes.allow_unknown);
        }
    }

    pub(super) fn ask_for_offer(
        &mut self,
        request: Request,
        reason: NoRouteReason,
        allow_unknown: bool,
    ) {
        let (claim, ticket) = Claim::new();
        self.advice.offer_wanted = Some(claim);
        self.send(Job::MakeOffer {
            ticket,
            request,
            reason,
            allow_unknown,
        });
    }

    pub fn save_recording(&mut self) {
        let Some(trip) = self.activity.trip() else {
            return;
        };
        let bytes = trip.take_recorded();
        if bytes.is_empty() {
            return;
        }
        if self.jobs_out > STALLED_JOBS && trip.end_recording().is_ok() {
            self.events
                .push(Event::warning(Concern::Recording, RuntimeFault::SlowDisk));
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
