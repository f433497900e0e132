//! The runtime's logic. It does no I/O and reads no clock but the game's.
//!
//! Commands, ticks and the worker's replies go in. Events, jobs for the file worker
//! and a snapshot come out.

mod activity;
mod changes;
mod crossing;
mod day_run;
mod days;
mod last_floor;
mod maps;
mod orders;
mod previews;
mod round_recording;
mod round_run;
mod rounds;
mod running_trip;
mod sightings;
mod stops;
mod switching;
mod teleports;
#[cfg(test)]
mod tests;
mod trips;

use std::path::PathBuf;
use std::sync::Arc;

use activity::Activity;
use crossing::Crossing;
use day_run::DayRun;
use maps::{CarriedOver, MapOfPose};
use previews::{Advice, PreviewPurpose};
use sightings::Sightings;
use teleports::AwaitedTeleport;

use super::day::WhichRound;
use super::file_worker::{FileReply, Job};
use super::round_recorder::RoundRecorder;
use super::{Chart, Concern, DayReport, Event, Refusal, RoundReport, Snapshot};
use crate::config::Config;
use crate::game::Game;
use crate::game::sim::{Sim, SimGame};
use crate::geo::Point;
use crate::nav::Items;
use crate::plan::{Claim, PathClient, PathQueue};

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
    /// What can be gathered.
    pub items: Items,
    /// Simulated seconds in a real one.
    pub speed: f64,
    /// As the operator's commands have left it.
    config: Config,
    player: Player,
    activity: Activity,
    clock: Moments,
    map_of_pose: MapOfPose,
    /// Whether the user chose the map, which the character may then not be on.
    is_chart_named: bool,
    /// Until the character is known to be on the map of the round or the trip.
    crossing: Option<Crossing>,
    teleport: Option<AwaitedTeleport>,
    /// Where an icon of the map screen has led somewhere else.
    misleading_icons: Vec<Point>,
    sightings: Sightings,
    carried_over: CarriedOver,
    advice: Advice,
    /// The round that is being recorded.
    recorder: Option<RoundRecorder>,
    /// How the last round ended, and what it was asked for by.
    last_round: Option<(WhichRound, RoundReport)>,
    day: Option<DayRun>,
    last_day: Option<DayReport>,
    /// Held while a day is being planned.
    day_wanted: Option<Claim>,
    trips: u64,
    /// How often the operator has said to stop or to go, which drops any order that is being vetted.
    overrulings: u64,
    jobs_out: usize,
    queue: PathQueue,
    searches: PathClient<PreviewPurpose>,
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
            is_chart_named: !chart.loaded.name.is_empty(),
            crossing: None,
            teleport: None,
            misleading_icons: Vec::new(),
            chart,
            events: Vec::new(),
            jobs: Vec::new(),
            record_to: None,
            laps_left: None,
            items: Items::of(&config.gather),
            speed: 1.0,
            config: config.clone(),
            player,
            activity: Activity::Idle,
            clock: Moments::default(),
            map_of_pose: MapOfPose::default(),
            sightings,
            carried_over: CarriedOver::new(config),
            advice: Advice::default(),
            recorder: None,
            last_round: None,
            day: None,
            last_day: None,
            day_wanted: None,
            trips: 0,
            overrulings: 0,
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
            base_grid: loaded.map.base.clone(),
            keep_outs: loaded.keep_outs.as_slice().into(),
            banned_links: self.banned_links().into(),
            teleports: loaded.teleports.clone(),
            position: track.position,
            y: track.spot().and_then(|spot| spot.y),
            heading: track.heading,
            trail: track.trail.clone(),
            trip: track.status.clone(),
            teleporting: self.teleport.as_ref().map(|it| it.shown.clone()),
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
            day: self.day.as_ref().map(|day| match &self.activity {
                Activity::Round(run, _) => day.progress(run.time_s - run.left_last_stop_s),
                _ => day.progress(0.0),
            }),
            last_day: self.last_day.clone(),
            stops_recorded: self
                .recorder
                .as_ref()
                .map(|recorder| recorder.round.stops.len()),
            plan_only: self.config.nav.plan_only,
            allow_unknown: self.config.planner.allow_unknown,
            speed: self.speed,
            dropped: track.dropped.clone(),
            trouble: track.trouble.clone(),
            quitting: matches!(self.activity, Activity::ShutDown),
        }
    }

    pub fn tick(&mut self) {
        for interruption in self.player.game().interruptions() {
            self.interrupt(interruption);
        }
        self.follow_focus();
        let before_s = self.clock.now_s;
        let seen = self.observe();
        let passed_s = self.clock.now_s - before_s;
        self.watch_pause(passed_s);
        let running_s = passed_s * f64::from(self.activity.paused().is_none());
        if self.activity.is_under_way() && self.activity.paused().is_none() {
            self.clock.active_s = self.clock.now_s;
            self.touch();
        }
        match self.cross(&seen, running_s) {
            false if self.activity.trip().is_some() => self.drive(&seen),
            _ => self.stand_by(&seen),
        }
        self.advance_teleport(running_s);
        self.feed_round_recorder(&seen);
        self.advance_round(running_s);
        self.advance_day(passed_s);
        self.advance_preview(running_s);
        self.save_now_and_then();
        self.watch_game();
    }

    pub fn receive(&mut self, reply: FileReply) {
        match reply {
            FileReply::Done => return self.jobs_out -= 1,
            FileReply::Recording { trip, path } => {
                if let Some(running) = self.activity.trip().filter(|_| trip == self.trips) {
                    running.recording = Some(path);
                }
            }
            FileReply::Opened(chart) => self.map_opened(chart),
            FileReply::Switched(switched) => self.map_switched(switched),
            FileReply::Updated(chart) => self.map_updated(chart),
            FileReply::Offer(ticket, offer) if ticket.is_wanted() => {
                (self.advice.offer, self.advice.offer_wanted) = (Some(offer.clone()), None);
                self.events.push(Event::Offer(offer));
            }
            FileReply::Vetted(vetting, round) => self.vetted(vetting, round),
            FileReply::Round(loaded) => self.start_round(loaded),
            FileReply::Day(ticket, plan) if ticket.is_wanted() => self.start_day(*plan),
            FileReply::Examined {
                ticket,
                missed_by_m,
                remedy,
            } if ticket.is_wanted() => {
                self.stop_examined(missed_by_m, remedy);
            }
            FileReply::Offer(..) | FileReply::Day(..) | FileReply::Examined { .. } => {}
            FileReply::TeleportCommandEnded(to, fault) => {
                self.teleport_command_ended(&to, fault.is_some());
                (self.events).extend(fault.map(|it| Event::warning(Concern::Teleport, it)));
            }
            FileReply::Event(event) => self.events.push(event),
        }
        self.advance_day(0.0);
        self.touch();
    }

    /// Ends whatever is under way, with every key up, and sends off what is still unsaved.
    pub fn shut_down(&mut self) {
        self.halt();
        self.end_recorded_round();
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
            || self.day_wanted.is_some()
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
