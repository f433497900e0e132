//! Taking a day from round to round, and telling the player of it.

use super::day_run::DayRun;
use super::{Activity, Pilot};
use crate::plan::Claim;
use crate::runtime::day::{DayOrder, DayPlan};
use crate::runtime::file_worker::Job;
use crate::runtime::notify::{Notice, Occasion};
use crate::runtime::{Concern, Event, PauseCause, RoundFault};
use crate::say::Problem;

/// Every day begins with the game behind the terminal, so only a wait this long is worth telling.
const WAITING_S: f64 = 60.0;

impl Pilot {
    /// What is under way goes on until the day is known to be good.
    pub(super) fn ask_for_day(&mut self, order: DayOrder) {
        if self.config.nav.plan_only {
            return (self.events).push(Event::warning(Concern::Round, RoundFault::PlanOnly));
        }
        let (claim, ticket) = Claim::new();
        self.day_wanted = Some(claim);
        self.send(Job::PlanDay {
            ticket,
            order,
            here: self.sightings.spot(),
            allow_unknown: self.config.planner.allow_unknown,
        });
    }

    pub(super) fn start_day(&mut self, plan: Result<DayPlan, Problem>) {
        self.day_wanted = None;
        let plan = match plan {
            Ok(plan) => plan,
            Err(problem) => return self.events.push(Event::warning(Concern::Round, problem)),
        };
        let planned = Event::DayPlanned(plan.outline.clone());
        if plan.rounds.is_empty() {
            self.notify(Occasion::Finished, planned.clone());
            return self.events.push(planned);
        }
        self.halt();
        self.events.push(planned);
        self.day = Some(DayRun::new(plan, self.laps_left));
        self.begin_next_round();
    }

    fn begin_next_round(&mut self) {
        let Some(day) = &mut self.day else { return };
        let Some((which, restart)) = day.begin_round() else {
            return self.end_day(true);
        };
        self.laps_left = day.laps_of_round();
        if let Some(bookmark) = day.bookmark() {
            self.send(Job::SaveBookmark(bookmark));
        }
        self.activity = Activity::AwaitingRound(Vec::new());
        self.send(Job::LoadRound { which, restart });
    }

    /// `passed_s` counts pauses too, as the player's clock does.
    pub(super) fn advance_day(&mut self, passed_s: f64) {
        let Some(day) = &mut self.day else { return };
        day.limit.spend(0, passed_s);
        if day.limit.is_reached() {
            let round = self.activity.take_round();
            self.stop();
            round.into_iter().for_each(|run| self.end_round(*run, true));
            return self.end_day(true);
        }
        if let Activity::Idle = self.activity {
            day.end_round();
            self.begin_next_round();
        }
    }

    pub(super) fn watch_pause(&mut self, passed_s: f64) {
        let (Some(day), &Activity::Round(_, pause)) = (&mut self.day, &self.activity) else {
            return;
        };
        let before_s = day.note_pause(pause, passed_s);
        let needs_player = |cause: &PauseCause| match cause {
            PauseCause::Operator => false,
            PauseCause::FocusLost => before_s.is_none(),
            PauseCause::WaitingForGame => {
                before_s.is_some_and(|it| it < WAITING_S && it + passed_s >= WAITING_S)
            }
        };
        if let Some(cause) = pause.filter(needs_player) {
            self.call_player(Event::Paused { cause });
        }
    }

    /// The operator wants something else.
    pub(super) fn leave_day(&mut self) {
        self.day_wanted = None;
        if self.day.is_some() {
            self.stop();
            self.end_day(false);
        }
    }

    fn end_day(&mut self, has_run_out: bool) {
        let Some(mut day) = self.day.take() else {
            return;
        };
        day.report.finished = has_run_out;
        self.laps_left = day.laps;
        if let Some(bookmark) = day.bookmark().filter(|_| has_run_out) {
            self.send(Job::ForgetBookmark(bookmark.round));
        }
        let ended = Event::DayEnded(day.report.clone());
        match day.report.given_up.is_empty() {
            _ if !has_run_out => {}
            true => self.notify(Occasion::Finished, ended.clone()),
            false => self.notify(Occasion::GaveUp, ended.clone()),
        }
        self.events.extend((!day.is_one_round()).then_some(ended));
        self.last_day = Some(day.report);
        self.touch();
    }

    /// Tells a player who may have walked away of `event`, which waits for them.
    pub(super) fn call_player(&mut self, event: Event) {
        if self.day.is_some() {
            self.notify(Occasion::NeedsYou, event);
        }
    }

    fn notify(&mut self, occasion: Occasion, event: Event) {
        self.send(Job::Notify(Notice {
            occasion,
            event,
            is_rehearsal: !self.player.is_live(),
        }));
    }
}
