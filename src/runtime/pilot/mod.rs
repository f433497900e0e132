//! The runtime's logic. It does no I/O and reads no clock but the game's.
//!
//! Commands, ticks and the worker's replies go in. Events, jobs for the file worker
//! and a snapshot come out.

mod maps;
mod previews;
mod rounds;
mod running_trip;
#[cfg(test)]
mod tests;
mod trips;

use std::path::PathBuf;
use std::sync::Arc;

use maps::Whereabouts;
use previews::{Asker, Previewing};
use rounds::RoundRun;
use running_trip::RunningTrip;

use super::file_worker::{Job, Reply};
use super::{Chart, Choice, Command, Event, PauseCause, Refusal, SPEEDS, Snapshot};
use crate::config::Config;
use crate::game::sim::{Sim, SimGame};
use crate::game::{Game, Interruption};
use crate::geo::Point;
use crate::nav::{Learned, Observation};
use crate::plan::{Link, PathClient, PathQueue};
use crate::store::learn::Learner;

/// With nothing to do, the simulator runs on for this long, and then needs no ticks.
const SETTLE_S: f64 = 3.0;
/// An idle character is drawn again once it has moved or turned more than a reading's noise.
const IDLE_STEP_M: f64 = 0.4;
const IDLE_TURN_DEG: f64 = 8.0;
/// A dropped obstacle is drawn as at most this many points.
const OBSTACLE_POINTS: f64 = 400.0;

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

pub(super) struct Pilot {
    pub view: Snapshot,
    pub chart: Arc<Chart>,
    pub events: Vec<Event>,
    pub jobs: Vec<Job>,
    /// Where `--record` wants a copy of each trip.
    pub record_to: Option<PathBuf>,
    /// After this many more laps a looping round is finished.
    pub laps_left: Option<u64>,
    config: Config,
    player: Player,
    /// The game's clock.
    now_s: f64,
    /// When there was last something to do.
    active_s: f64,
    /// When the recording, and what has been learned, were last sent to be saved.
    saved_s: f64,
    jobs_out: usize,
    whereabouts: Whereabouts,
    leg: Option<RunningTrip>,
    trips: u64,
    learned: Learned,
    /// Bans of this run, which hold even if they could not be saved.
    unsaved_bans: Vec<Link>,
    learner: Learner,
    round: Option<RoundRun>,
    /// Whether the round that the file worker is loading is still wanted.
    wants_round: bool,
    previewing: Option<Previewing>,
    hovering: Option<Point>,
    /// The goal whose offer the file worker is working out.
    offer_wanted: Option<Point>,
    queue: PathQueue,
    searches: PathClient<Asker>,
    wake: Wake,
}

impl Pilot {
    pub fn new(
        config: &Config,
        player: Player,
        chart: Arc<Chart>,
        queue: PathQueue,
        wake: Wake,
    ) -> Self {
        let view = Snapshot {
            live: matches!(player, Player::Live(_)),
            plan_only: config.nav.plan_only,
            allow_unknown: config.planner.allow_unknown,
            ..Snapshot::new(chart.loaded.map.clone())
        };
        let mut pilot = Self {
            view,
            chart,
            events: Vec::new(),
            jobs: Vec::new(),
            record_to: None,
            laps_left: None,
            config: config.clone(),
            player,
            now_s: 0.0,
            active_s: 0.0,
            saved_s: 0.0,
            jobs_out: 0,
            whereabouts: Whereabouts::default(),
            leg: None,
            trips: 0,
            learned: Learned::default(),
            unsaved_bans: Vec::new(),
            learner: Learner::new(config),
            round: None,
            wants_round: false,
            previewing: None,
            hovering: None,
            offer_wanted: None,
            searches: client(&queue, &wake),
            queue,
            wake,
        };
        pilot.show_chart();
        pilot.view.position = pilot
            .player
            .sim()
            .ok()
            .map(|sim| sim.truth().position.ground());
        pilot
    }

    pub fn command(&mut self, command: Command) -> Result<(), Refusal> {
        if !matches!(command, Command::Hover(_)) {
            self.active_s = self.now_s;
        }
        self.touch();
        match command {
            Command::Go(goal) if !goal.is_valid() => return Err(Refusal::BadNumber),
            Command::Go(goal) => self.go(goal, self.view.allow_unknown),
            Command::Pause | Command::Resume | Command::TogglePause if !self.is_under_way() => {
                return Err(Refusal::NoTrip);
            }
            Command::Pause => self.pause(PauseCause::Operator),
            Command::Resume => self.resume(),
            Command::TogglePause => match self.view.paused {
                Some(PauseCause::Operator | PauseCause::FocusLost) => self.resume(),
                Some(PauseCause::WaitingForGame) | None => self.pause(PauseCause::Operator),
            },
            Command::Stop => self.stop(),
            Command::PlanOnly(on) => {
                self.view.plan_only = on;
                self.end_preview();
            }
            Command::AllowUnknown(on) => self.view.allow_unknown = on,
            Command::Hover(goal) => self.hover(goal.filter(|goal| goal.is_valid())),
            Command::Accept(choice) => self.accept(choice)?,
            Command::Speed(speed) if speed.is_nan() => return Err(Refusal::BadNumber),
            Command::Speed(speed) => {
                self.player.sim()?;
                self.view.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
            }
            Command::Inject(fault) => {
                fault.check().map_err(|_| Refusal::BadNumber)?;
                self.player.sim()?.schedule(fault);
            }
            Command::Calm => self.player.sim()?.calm(),
            Command::Conditions(conditions) => {
                conditions.check_ranges().map_err(|_| Refusal::BadNumber)?;
                self.config.simulator = *conditions;
                self.player.sim()?.set_conditions(&self.config);
            }
            Command::StartRound { name, restart } => self.load_round(name, restart),
            Command::SkipStop => self.skip_stop()?,
            Command::OrderRound(name) => self.send(Job::OrderRound {
                name,
                start: self.view.position,
                allow_unknown: self.view.allow_unknown,
            }),
            Command::Edit(edit) => self.edit(edit),
        }
        Ok(())
    }

    pub fn tick(&mut self) {
        for interruption in self.player.game().interruptions() {
            self.interrupt(interruption);
        }
        self.follow_focus();
        let before_s = self.now_s;
        let seen = self.observe();
        let running_s = if self.view.paused.is_none() {
            self.now_s - before_s
        } else {
            0.0
        };
        if self.is_under_way() && self.view.paused.is_none() {
            self.active_s = self.now_s;
            self.touch();
        }
        if self.leg.is_some() {
            self.drive(&seen);
        } else {
            self.stand_by(&seen);
        }
        self.advance_round(running_s);
        self.advance_preview(running_s);
        self.save_now_and_then();
        self.show_game();
    }

    pub fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Done => return self.jobs_out -= 1,
            Reply::Recording { trip, path } => {
                if let Some(leg) = self.leg.as_mut().filter(|_| trip == self.trips) {
                    leg.recording = Some(path);
                }
            }
            Reply::Opened(chart) => self.map_opened(chart),
            Reply::Updated(chart) => self.map_updated(chart),
            Reply::Offer(offer) => {
                if self
                    .offer_wanted
                    .take_if(|goal| *goal == offer.goal)
                    .is_some()
                {
                    self.view.offer = Some(offer.clone());
                    self.events.push(Event::Offer(offer));
                }
            }
            Reply::Round(loaded) => self.start_round(loaded),
            Reply::Event(event) => self.events.push(event),
        }
        self.touch();
    }

    /// Ends whatever is under way, with every key up, and sends off what is still unsaved.
    pub fn shut_down(&mut self) {
        self.stop();
        self.save_findings();
        self.view.quitting = true;
        self.touch();
    }

    /// False while time can stand still: the simulator is at rest, with nothing to do.
    pub fn needs_ticks(&self) -> bool {
        self.view.live || self.now_s < self.active_s + SETTLE_S
    }

    /// Whether the file worker has work in hand, or a trip's route is being searched for.
    pub fn is_waiting(&mut self) -> bool {
        self.jobs_out > 0
            || self
                .leg
                .as_mut()
                .is_some_and(|leg| leg.routes.is_searching())
    }

    fn is_under_way(&self) -> bool {
        self.leg.is_some() || self.round.is_some() || self.previewing.is_some()
    }

    /// Notes that the snapshot has changed.
    fn touch(&mut self) {
        self.view.version += 1;
    }

    fn send(&mut self, job: Job) {
        self.jobs_out += 1;
        self.jobs.push(job);
    }

    fn interrupt(&mut self, interruption: Interruption) {
        match interruption {
            Interruption::Stop => self.stop(),
            _ if !self.is_under_way() => {}
            Interruption::TogglePause if self.view.paused.is_some() => self.resume(),
            Interruption::TogglePause => self.pause(PauseCause::Operator),
            Interruption::FocusLost if self.view.paused.is_none() && self.needs_input() => {
                self.pause(PauseCause::FocusLost);
            }
            Interruption::FocusLost => {}
        }
        self.touch();
    }

    fn accept(&mut self, choice: Choice) -> Result<(), Refusal> {
        let offer = self.view.offer.as_ref().ok_or(Refusal::NoOffer)?;
        let (goal, allow_unknown) = match choice {
            Choice::Nearest => (offer.nearest, self.view.allow_unknown),
            Choice::AllowUnknown => (offer.through_unknown_m.map(|_| offer.goal), true),
        };
        self.go(goal.ok_or(Refusal::NoOffer)?, allow_unknown);
        Ok(())
    }

    /// Between trips the player steers, and the character is only watched.
    fn stand_by(&mut self, seen: &Observation) {
        self.learn_from(seen, None);
        let Some(pose) = seen.pose.as_ref().filter(|pose| pose.anchor_set) else {
            return;
        };
        let has_moved = |to: &Point| {
            self.view
                .position
                .is_none_or(|from| from.distance(*to) > IDLE_STEP_M)
        };
        if let Some(position) = pose.position().filter(has_moved) {
            self.view.move_to(position);
            self.touch();
        }
        let shown = self.view.heading;
        let heading = pose
            .heading
            .filter(|_| pose.heading_score >= self.config.nav.min_heading_score);
        if heading.is_some_and(|to| shown.is_none_or(|from| from.turn_to(to).abs() > IDLE_TURN_DEG))
        {
            self.view.heading = heading;
            self.touch();
        }
    }

    fn show_game(&mut self) {
        let trouble = self.player.game().trouble();
        let obstacles = self.player.sim().map_or(&[][..], |sim| sim.obstacles());
        let dropped = obstacles.iter().flat_map(|obstacle| {
            let steps = (2.0 * obstacle.from.distance(obstacle.to))
                .ceil()
                .clamp(1.0, OBSTACLE_POINTS);
            (0..=steps as u32)
                .map(move |step| obstacle.from.lerp(obstacle.to, f64::from(step) / steps))
        });
        if trouble != self.view.trouble || !dropped.clone().eq(self.view.dropped.iter().copied()) {
            (self.view.trouble, self.view.dropped) = (trouble, dropped.collect());
            self.touch();
        }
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
