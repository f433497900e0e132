//! The runtime's logic. It does no I/O and reads no clock but the game's.
//!
//! Commands, ticks and the worker's replies go in. Events, jobs for the file worker
//! and a snapshot come out.

mod activity;
mod last_floor;
mod maps;
mod previews;
mod rounds;
mod running_trip;
mod sightings;
mod switching;
mod taping;
#[cfg(test)]
mod tests;
mod trips;

use std::path::PathBuf;
use std::sync::Arc;

use activity::Activity;
use maps::{Lessons, Whereabouts};
use previews::{Advice, Asker};
use running_trip::Terms;
use sightings::Sightings;

use super::file_worker::{Job, Reply};
use super::tape::Tape;
use super::{
    Chart, Choice, Event, PauseCause, PilotCommand, Refusal, RoundReport, SPEEDS, Snapshot,
};
use crate::config::Config;
use crate::game::sim::{Sim, SimGame};
use crate::game::{Game, Interruption};
use crate::plan::{PathClient, PathQueue};

/// With nothing to do, the simulator runs on for this long, and then needs no ticks.
const SETTLE_S: f64 = 3.0;

pub(super) enum Player {
    Simulated {
        game: Box<SimGame>,
        seed: u64,
        /// Whether the character stands where the user put it, or has walked since.
        is_placed: bool,
    },
    Live(Box<dyn Game>),
}

impl Player {
    fn is_live(&self) -> bool {
        matches!(self, Self::Live(_))
    }

    fn game(&mut self) -> &mut dyn Game {
        match self {
            Self::Simulated { game, .. } => game.as_mut(),
            Self::Live(game) => game.as_mut(),
        }
    }

    fn sim(&mut self) -> Result<&mut Sim, Refusal> {
        match self {
            Self::Simulated { game, .. } => Ok(&mut game.sim),
            Self::Live(_) => Err(Refusal::SimulatorOnly),
        }
    }
}

/// Called from a search thread when an answer is ready.
pub(super) type Wake = Arc<dyn Fn() + Send + Sync>;

/// Moments on the game's clock.
#[derive(Default)]
struct Moments {
    now_s: f64,
    /// When there was last something to do.
    active_s: f64,
    /// When the recording, and what has been learned, were last sent to be saved.
    saved_s: f64,
}

pub(super) struct Pilot {
    /// Rises whenever the snapshot may have changed.
    pub version: u64,
    pub chart: Arc<Chart>,
    pub events: Vec<Event>,
    pub jobs: Vec<Job>,
    /// Where `--record` wants a copy of each trip.
    pub record_to: Option<PathBuf>,
    /// After this many more laps a looping round is finished.
    pub laps_left: Option<u64>,
    /// Simulated seconds in a real one.
    pub speed: f64,
    /// As the operator's commands have left it.
    config: Config,
    player: Player,
    activity: Activity,
    clock: Moments,
    whereabouts: Whereabouts,
    sightings: Sightings,
    lessons: Lessons,
    advice: Advice,
    /// The round that is being recorded.
    tape: Option<Tape>,
    /// How the last round ended, and what it was asked for by.
    last_round: Option<(String, RoundReport)>,
    trips: u64,
    jobs_out: usize,
    queue: PathQueue,
    searches: PathClient<Asker>,
    wake: Wake,
}

impl Pilot {
    pub fn new(
        config: &Config,
        mut player: Player,
        chart: Arc<Chart>,
        queue: PathQueue,
        wake: Wake,
    ) -> Self {
        let mut sightings = Sightings::default();
        if let Ok(sim) = player.sim() {
            sightings.put_at(&chart.loaded.map.grid, sim.truth().position.into());
        }
        Self {
            version: 0,
            chart,
            events: Vec::new(),
            jobs: Vec::new(),
            record_to: None,
            laps_left: None,
            speed: 1.0,
            config: config.clone(),
            player,
            activity: Activity::Idle,
            clock: Moments::default(),
            whereabouts: Whereabouts::default(),
            sightings,
            lessons: Lessons::new(config),
            advice: Advice::default(),
            tape: None,
            last_round: None,
            trips: 0,
            jobs_out: 0,
            searches: client(&queue, &wake),
            queue,
            wake,
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let (loaded, track, advice) = (&self.chart.loaded, &self.sightings, &self.advice);
        Snapshot {
            version: self.version,
            live: self.player.is_live(),
            map_name: loaded.name.clone(),
            map: loaded.map.clone(),
            learned_grid: loaded.learned.clone(),
            base_grid: loaded.grown.clone(),
            keep_outs: loaded.keep_outs.as_slice().into(),
            banned_links: self.banned_links().into(),
            teleports: loaded.teleports.clone(),
            position: track.position,
            y: track.spot().and_then(|spot| spot.y),
            heading: track.heading,
            trail: track.trail.clone(),
            trip: track.status.clone(),
            paused: self.activity.paused(),
            calibrations: track.calibrations.clone(),
            reports: track.reports.clone(),
            zip_verdict: advice.zip_verdict,
            preview: advice.preview.clone(),
            hover: advice.hover.clone(),
            offer: advice.offer.clone(),
            round: match &self.activity {
                Activity::Round(run, _) => Some(run.progress()),
                _ => None,
            },
            stops_recorded: self.tape.as_ref().map(|tape| tape.round.stops.len()),
            plan_only: self.config.nav.plan_only,
            allow_unknown: self.config.planner.allow_unknown,
            speed: self.speed,
            dropped: track.dropped.clone(),
            trouble: track.trouble.clone(),
            quitting: matches!(self.activity, Activity::ShutDown),
        }
    }

    pub fn command(&mut self, command: PilotCommand) -> Result<(), Refusal> {
        if !matches!(command, PilotCommand::Hover(_)) {
            self.clock.active_s = self.clock.now_s;
        }
        self.touch();
        match command {
            PilotCommand::Go(goal) if !goal.is_valid() => return Err(Refusal::BadNumber),
            PilotCommand::Go(goal) => self.go(goal, self.usual_terms()),
            PilotCommand::GoWithin {
                goal,
                radius_m,
                reach_m,
            } => {
                let terms = Terms {
                    radius_m,
                    reach_m,
                    ..self.usual_terms()
                };
                if !goal.is_valid() || terms.over(&self.config).check_ranges().is_err() {
                    return Err(Refusal::BadNumber);
                }
                self.go(goal, terms);
            }
            PilotCommand::Pause | PilotCommand::Resume | PilotCommand::TogglePause
                if !self.activity.is_under_way() =>
            {
                return Err(Refusal::NoTrip);
            }
            PilotCommand::Pause => self.pause(PauseCause::Operator),
            PilotCommand::Resume => self.resume(),
            PilotCommand::TogglePause => self.toggle_pause(),
            PilotCommand::Stop => self.stop(),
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
                self.config.simulator = *conditions;
                self.player.sim()?.set_conditions(&self.config);
            }
            PilotCommand::StartRound { name, restart } => {
                self.load_round(name, restart, Vec::new())
            }
            PilotCommand::SkipStop => self.skip_stop()?,
            PilotCommand::RetrySkipped => self.retry_skipped()?,
            PilotCommand::ToggleRecording(name) => self.toggle_tape(name)?,
            PilotCommand::MarkStop => self.mark_stop()?,
            PilotCommand::OrderRound(name) => self.send(Job::OrderRound {
                name,
                start: self.sightings.spot(),
                allow_unknown: self.config.planner.allow_unknown,
            }),
            PilotCommand::OpenMap(grid) => self.switch_map(grid)?,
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

    pub fn tick(&mut self) {
        for interruption in self.player.game().interruptions() {
            self.interrupt(interruption);
        }
        self.follow_focus();
        let before_s = self.clock.now_s;
        let seen = self.observe();
        let running_s = if self.activity.paused().is_none() {
            self.clock.now_s - before_s
        } else {
            0.0
        };
        if self.activity.is_under_way() && self.activity.paused().is_none() {
            self.clock.active_s = self.clock.now_s;
            self.touch();
        }
        if self.activity.trip().is_some() {
            self.drive(&seen);
        } else {
            self.stand_by(&seen);
        }
        self.follow_tape(&seen);
        self.advance_round(running_s);
        self.advance_preview(running_s);
        self.save_now_and_then();
        self.watch_game();
    }

    pub fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Done => return self.jobs_out -= 1,
            Reply::Recording { trip, path } => {
                if let Some(running) = self.activity.trip().filter(|_| trip == self.trips) {
                    running.recording = Some(path);
                }
            }
            Reply::Opened(chart) => self.map_opened(chart),
            Reply::Switched(switched) => self.map_switched(switched),
            Reply::Updated(chart) => self.map_updated(chart),
            Reply::Offer(offer) => {
                if self
                    .advice
                    .offer_wanted
                    .take_if(|goal| *goal == offer.goal_spot())
                    .is_some()
                {
                    self.advice.offer = Some(offer.clone());
                    self.events.push(Event::Offer(offer));
                }
            }
            Reply::Round(loaded) => self.start_round(loaded),
            Reply::Examined {
                trip,
                missed_by_m,
                remedy,
            } if trip == self.trips => {
                self.stop_examined(missed_by_m, remedy);
            }
            Reply::Examined { .. } => {}
            Reply::Event(event) => self.events.push(event),
        }
        self.touch();
    }

    /// Ends whatever is under way, with every key up, and sends off what is still unsaved.
    pub fn shut_down(&mut self) {
        self.stop();
        self.end_tape();
        self.save_findings();
        self.activity = Activity::ShutDown;
        self.touch();
    }

    /// False while time can stand still: the simulator is at rest, with nothing to do.
    pub fn needs_ticks(&self) -> bool {
        self.player.is_live() || self.clock.now_s < self.clock.active_s + SETTLE_S
    }

    /// Whether the file worker has work in hand, or a trip's route is being searched for.
    pub fn is_waiting(&mut self) -> bool {
        self.jobs_out > 0
            || self
                .activity
                .trip()
                .is_some_and(|trip| trip.routes.is_searching())
    }

    /// Notes that the snapshot has changed.
    fn touch(&mut self) {
        self.version += 1;
    }

    fn send(&mut self, job: Job) {
        self.jobs_out += 1;
        self.jobs.push(job);
    }

    fn interrupt(&mut self, interruption: Interruption) {
        match interruption {
            Interruption::Stop => self.stop(),
            Interruption::ToggleRecording => self.obey(PilotCommand::ToggleRecording(None)),
            Interruption::MarkStop => self.obey(PilotCommand::MarkStop),
            _ if !self.activity.is_under_way() => {}
            Interruption::TogglePause => self.toggle_pause(),
            // Whoever makes a teleport may well look at another window first.
            Interruption::FocusLost if self.awaits_teleport() => {}
            Interruption::FocusLost
                if self.activity.paused().is_none() && self.activity.needs_input() =>
            {
                self.pause(PauseCause::FocusLost);
            }
            Interruption::FocusLost => {}
        }
        self.touch();
    }

    fn awaits_teleport(&self) -> bool {
        (self.sightings.status.as_ref()).is_some_and(|trip| trip.teleport.is_some())
    }

    fn accept(&mut self, choice: Choice) -> Result<(), Refusal> {
        let offer = self.advice.offer.as_ref().ok_or(Refusal::NoOffer)?;
        let (goal, allow_unknown) = match choice {
            Choice::Nearest => (offer.nearest_spot(), self.config.planner.allow_unknown),
            Choice::AllowUnknown => (offer.through_unknown_m.map(|_| offer.goal_spot()), true),
        };
        let terms = Terms {
            allow_unknown,
            ..Terms::default()
        };
        self.go(goal.ok_or(Refusal::NoOffer)?, terms);
        Ok(())
    }
}

/// However the runtime ends, a panic included, no key stays down.
impl Drop for Pilot {
    fn drop(&mut self) {
        self.player.game().release_all();
    }
}

fn client<K: Clone + Eq + std::hash::Hash + Send + 'static>(
    queue: &PathQueue,
    wake: &Wake,
) -> PathClient<K> {
    let wake = wake.clone();
    queue.client().waking(move || wake())
}
