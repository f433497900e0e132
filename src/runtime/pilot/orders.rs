//! What the operator asks for, by a command or by a hotkey.

use super::Pilot;
use super::running_trip::TripSettings;
use crate::game::Interruption;
use crate::game::teleport_order::Maker;
use crate::geo::Spot;
use crate::nav::Trip;
use crate::runtime::day::WhichRound;
use crate::runtime::file_worker::{Job, RoundOrMap};
use crate::runtime::{Choice, Event, PauseCause, PilotCommand, Refusal, SPEEDS};

impl Pilot {
    pub fn command(&mut self, command: PilotCommand) -> Result<(), Refusal> {
        if !matches!(command, PilotCommand::Hover(_)) {
            self.clock.active_s = self.clock.now_s;
        }
        self.touch();
        match command {
            PilotCommand::Go(goal) if !goal.is_valid() => return Err(Refusal::BadNumber),
            PilotCommand::Go(goal) => self.head_for(goal, self.usual_settings()),
            PilotCommand::GoWithin {
                goal,
                radius_m,
                reach_m,
            } => {
                let settings = TripSettings {
                    radius_m,
                    reach_m,
                    ..self.usual_settings()
                };
                if !goal.is_valid() || settings.over(&self.config).check_ranges().is_err() {
                    return Err(Refusal::BadNumber);
                }
                self.head_for(goal, settings);
            }
            PilotCommand::Gather { goal, .. } if self.config.nav.plan_only || !goal.is_valid() => {
                return self.command(PilotCommand::Go(goal));
            }
            PilotCommand::Gather { goal, what } => {
                self.halt();
                let gather = Some(what);
                self.start_trip(
                    Trip {
                        gather,
                        ..Trip::to(goal)
                    },
                    self.usual_settings(),
                );
                self.resume();
            }
            PilotCommand::Pause | PilotCommand::Resume | PilotCommand::TogglePause
                if !self.activity.is_under_way() =>
            {
                return Err(Refusal::NoTrip);
            }
            PilotCommand::Pause => self.pause(PauseCause::Operator),
            PilotCommand::Resume => self.resume(),
            PilotCommand::TogglePause => self.toggle_pause(),
            PilotCommand::Stop => self.halt(),
            PilotCommand::PlanOnly(on) => {
                self.config.nav.plan_only = on;
                self.end_preview();
            }
            PilotCommand::AllowUnknown(on) => self.config.planner.allow_unknown = on,
            PilotCommand::Hover(goal) => self.hover(goal.filter(|goal| goal.is_valid())),
            PilotCommand::Accept(choice) => self.accept(choice)?,
            PilotCommand::Speed(speed) if speed.is_nan() => return Err(Refusal::BadNumber),
            PilotCommand::Speed(speed) => {
                self.player.sim()?;
                self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
            }
            PilotCommand::Inject(fault) => {
                fault.check().map_err(|_| Refusal::BadNumber)?;
                self.player.sim()?.schedule(fault);
            }
            PilotCommand::Calm => self.player.sim()?.calm(),
            PilotCommand::Conditions(conditions) => {
                conditions.check_ranges().map_err(|_| Refusal::BadNumber)?;
                self.player.sim()?;
                self.config.simulator = *conditions;
                self.player.sim()?.set_conditions(&self.config);
            }
            PilotCommand::StartRound { name, restart } => {
                self.load_round(WhichRound::Stored(name), restart, Vec::new())
            }
            PilotCommand::StartDay(order) => self.ask_for_day(order),
            PilotCommand::SkipStop => self.skip_stop()?,
            PilotCommand::RetrySkipped => self.retry_skipped()?,
            PilotCommand::ToggleRecording(name) => self.toggle_round_recorder(name)?,
            PilotCommand::MarkStop => self.mark_stop()?,
            PilotCommand::OrderRound(name) => self.send(Job::OrderRound {
                name,
                start: self.sightings.spot(),
                allow_unknown: self.config.planner.allow_unknown,
            }),
            PilotCommand::OpenMap(grid) => {
                self.player.sim()?;
                self.ask_for(RoundOrMap::Map(grid));
            }
            PilotCommand::Edit(edit) => self.edit(edit),
        }
        Ok(())
    }

    /// Like [`Self::command`], but a refusal is an event.
    pub fn obey(&mut self, command: PilotCommand) {
        if let Err(why) = self.command(command) {
            self.events.push(Event::Refused { why });
        }
    }

    pub(super) fn interrupt(&mut self, interruption: Interruption) {
        match interruption {
            Interruption::Stop => self.halt(),
            Interruption::ToggleRecording => self.obey(PilotCommand::ToggleRecording(None)),
            Interruption::MarkStop => self.obey(PilotCommand::MarkStop),
            _ if !self.activity.is_under_way() => {}
            Interruption::TogglePause => self.toggle_pause(),
            // Whoever else makes a teleport may well look at another window first.
            Interruption::FocusLost
                if matches!(self.teleport_maker(), Some(Maker::Command | Maker::Hand(_))) => {}
            Interruption::FocusLost
                if self.activity.paused().is_none() && self.activity.needs_input() =>
            {
                self.pause(PauseCause::FocusLost);
            }
            Interruption::FocusLost => {}
        }
        self.touch();
    }

    pub(super) fn halt(&mut self) {
        self.overrulings += 1;
        self.leave_day();
        self.stop();
    }

    fn head_for(&mut self, goal: Spot, settings: TripSettings) {
        self.overrulings += 1;
        self.leave_day();
        self.go(goal, settings);
    }

    fn accept(&mut self, choice: Choice) -> Result<(), Refusal> {
        let offer = self.advice.offer.as_ref().ok_or(Refusal::NoOffer)?;
        let (goal, allow_unknown) = match choice {
            Choice::Nearest => (offer.nearest, self.config.planner.allow_unknown),
            Choice::AllowUnknown => (offer.through_unknown_m.map(|_| offer.goal), true),
        };
        let settings = TripSettings {
            allow_unknown,
            ..TripSettings::default()
        };
        self.head_for(goal.ok_or(Refusal::NoOffer)?, settings);
        Ok(())
    }
}
