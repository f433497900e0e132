//! All that is too slow for a tick: files, new charts and offers. It has a thread of its own.

mod days;
mod maps;
mod recordings;
mod rounds;
mod switching;

use std::collections::HashSet;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::SystemTime;

use tokio::sync::mpsc::UnboundedSender;

use super::bookmark::Bookmark;
use super::day::{DayOrder, DayPlan, WhichRound};
use super::notify::{Notice, Notifier};
use super::remedy::Shortfall;
use super::{
    Chart, Concern, Edit, Event, Offer, Remedy, RuntimeFault, SkippedStop, offer,
    run_teleport_command,
};
use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::plan::{Link, NoRouteReason, Request, Teleport, Ticket};
use crate::say::Problem;
use crate::store::history::{LastRun, Visit};
use crate::store::learn::Findings;
use crate::store::maps::MapSource;
use crate::store::{Realm, Round, RoundFile, Store, TeleportPoint};

/// Jobs are done in order, on the chart that the jobs before them have left.
pub(super) enum Job {
    /// Change to the map that a pose at `near` names.
    OpenMap {
        map_id: String,
        near: Point,
    },
    /// Change to the grid that the operator has chosen.
    SwitchMap(Option<PathBuf>),
    Edit(Edit),
    Learn(Findings),
    Ban(Link),
    MakeOffer {
        ticket: Ticket,
        request: Request,
        reason: NoRouteReason,
        allow_unknown: bool,
    },
    /// Find out whether the order's file is sound, and change nothing.
    Vet(Vetting),
    LoadRound {
        which: WhichRound,
        restart: bool,
    },
    PlanDay {
        ticket: Ticket,
        order: DayOrder,
        here: Option<Spot>,
        allow_unknown: bool,
    },
    /// These two are given their times here.
    NoteVisit(Visit),
    NoteRun(String, LastRun),
    Notify(Notice),
    OrderRound {
        name: String,
        start: Option<Spot>,
        allow_unknown: bool,
    },
    /// Take the last round's own ground off the map.
    LeaveRound,
    Examine {
        ticket: Ticket,
        shortfall: Shortfall,
    },
    /// Save the round that is being recorded, as far as it has got.
    SaveRecordedRound {
        name: Option<String>,
        round: Round,
        is_whole: bool,
    },
    /// Run the user's command for a teleport on this map.
    Teleport(String, Teleport),
    /// These points of this map are in this sub-area of the map screen.
    NoteArea {
        map: String,
        area: String,
        points: Vec<Point>,
    },
    SaveBookmark(Bookmark),
    ForgetBookmark(String),
    /// Begin the recording of this trip, and a copy of it if a file is named.
    OpenRecording {
        trip: u64,
        copy: Option<PathBuf>,
    },
    Record(Vec<u8>),
}

pub(super) enum FileReply {
    /// The answer to `Job::OpenMap`: `None` if the map has no grid.
    Opened(Option<Arc<Chart>>),
    /// For `Job::SwitchMap`, or a round elsewhere: the chart and where to stand on it, if it could be opened.
    Switched(Option<(Arc<Chart>, Spot)>),
    /// The same map, changed.
    Updated(Arc<Chart>),
    Offer(Ticket, Offer),
    /// The file is sound. With the round, if it holds one that is to be run on this map.
    Vetted(Vetting, Option<Arc<Round>>),
    Round(Option<Box<LoadedRound>>),
    Day(Ticket, Box<Result<DayPlan, Problem>>),
    Examined {
        ticket: Ticket,
        missed_by_m: f64,
        remedy: Option<Remedy>,
    },
    Recording {
        trip: u64,
        path: PathBuf,
    },
    TeleportCommandEnded(Teleport, Option<RuntimeFault>),
    Event(Event),
    /// One job is over.
    Done,
}

/// An order that would end what is under way, and so waits until it is known to be good.
pub(super) struct Vetting {
    /// `Pilot::overrulings` when it was given.
    pub overrulings: u64,
    pub change: RoundOrMap,
}

pub(super) enum RoundOrMap {
    /// Run this round: all of it, or `only` these stops again.
    Round {
        which: WhichRound,
        restart: bool,
        only: Vec<SkippedStop>,
    },
    Map(Option<PathBuf>),
}

pub(super) struct LoadedRound {
    pub name: String,
    pub which: WhichRound,
    pub round: Arc<Round>,
    pub bookmark: Bookmark,
    /// The points by which its map can be reached.
    pub teleports: Vec<TeleportPoint>,
}

/// Work that nobody asked for. Each warns when it begins to fail, not every time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Chore {
    Refreshing,
    Learning,
    Bans,
    Areas,
    Bookmark,
    History,
    LastRun,
    Recording,
}

pub(super) struct FileWorker {
    config: Config,
    store: Store,
    world: Realm,
    source: MapSource,
    /// The name of the grid that the user named, if there is one.
    named_map: Option<String>,
    /// Whether the user named a map. If not, the simulator goes to each round's own, and gathering to all.
    is_confined: bool,
    /// The first id that a pose gave, which stands for that grid whatever it is.
    first_id: Option<String>,
    chart: Arc<Chart>,
    /// When the chart's files were last changed, as of reading them.
    stamps: [Option<SystemTime>; 5],
    recordings: Vec<(PathBuf, File)>,
    ordering: Option<JoinHandle<()>>,
    /// The file of the round that is being recorded, once it has one.
    recorded_round: Option<RoundFile>,
    failing: HashSet<Chore>,
    notifier: Notifier,
    replies: UnboundedSender<FileReply>,
}

impl FileWorker {
    pub fn new(
        config: &Config,
        world: Realm,
        source: MapSource,
        chart: Arc<Chart>,
        replies: UnboundedSender<FileReply>,
    ) -> Self {
        let mut worker = Self {
            config: config.clone(),
            store: Store::open(config),
            world,
            named_map: (source.is_named() || world == Realm::Simulator)
                .then(|| chart.loaded.name.clone()),
            is_confined: source.is_named(),
            first_id: None,
            source,
            chart,
            stamps: [None; 5],
            recordings: Vec::new(),
            ordering: None,
            recorded_round: None,
            failing: HashSet::new(),
            notifier: Notifier::new(config),
            replies,
        };
        // A survey may have grown since the chart was made.
        if !worker.chart.loaded.base.grid.is_growing() {
            worker.stamps = worker.read_stamps();
        }
        worker
    }

    pub fn run(&mut self, job: Job) {
        match job {
            Job::OpenMap { map_id, near } => self.open_map(&map_id, near),
            Job::SwitchMap(grid) => self.switch_map(grid),
            Job::Edit(edit) => self.edit(&edit),
            Job::Learn(findings) => self.learn(&findings),
            Job::Ban(link) => self.ban(link),
            Job::MakeOffer {
                ticket,
                request,
                reason,
                allow_unknown,
            } => {
                let wanted = &|| ticket.is_wanted();
                let offer = offer::make(&self.chart, &request, reason, allow_unknown, wanted);
                self.reply(FileReply::Offer(ticket, offer));
            }
            Job::Vet(vetting) => self.vet(vetting),
            Job::PlanDay {
                ticket,
                order,
                here,
                allow_unknown,
            } => self.plan_day(ticket, order, here, allow_unknown),
            Job::NoteVisit(visit) => self.note_visit(visit),
            Job::NoteRun(asked, run) => self.note_run(&asked, run),
            Job::Notify(notice) => self.notifier.tell(&notice),
            Job::LoadRound { which, restart } => {
                let loaded = self.open_round(&which, restart);
                let loaded = loaded.map_err(|error| self.warn(Concern::Round, error));
                self.lay_round(loaded.as_ref().ok().map(|it| it.round.clone()));
                self.reply(FileReply::Round(loaded.ok().map(Box::new)));
            }
            Job::LeaveRound => self.lay_round(None),
            Job::Examine { ticket, shortfall } => {
                let (missed_by_m, remedy) = shortfall.examine(&self.chart, &|| ticket.is_wanted());
                self.reply(FileReply::Examined {
                    ticket,
                    missed_by_m,
                    remedy,
                });
            }
            Job::SaveRecordedRound {
                name,
                round,
                is_whole,
            } => self.save_recorded_round(name, round, is_whole),
            Job::Teleport(map, to) => {
                let (replies, asked) = (self.replies.clone(), to.clone());
                let ended = move |ended: Result<(), _>| {
                    drop(replies.send(FileReply::TeleportCommandEnded(asked, ended.err())))
                };
                run_teleport_command(&self.config, &map, &to, ended);
            }
            Job::NoteArea { map, area, points } => self.note_area(&map, &area, &points),
            Job::OrderRound {
                name,
                start,
                allow_unknown,
            } => self.order(&name, start, allow_unknown),
            Job::SaveBookmark(bookmark) => self.change_bookmark(|all| all.put(bookmark)),
            Job::ForgetBookmark(round) => self.change_bookmark(|all| drop(all.take(&round))),
            Job::OpenRecording { trip, copy } => self.open_recording(trip, copy),
            Job::Record(bytes) => self.record(&bytes),
        }
        self.reply(FileReply::Done);
    }

    fn vet(&self, vetting: Vetting) {
        let found = match &vetting.change {
            RoundOrMap::Round { which, restart, .. } => {
                (self.vet_round(which, *restart)).map_err(|error| self.warn(Concern::Round, error))
            }
            RoundOrMap::Map(grid) => (self.read_chosen(grid.clone()))
                .map(|_| None)
                .map_err(|error| self.warn(Concern::Loading, error)),
        };
        if let Ok(round) = found {
            self.reply(FileReply::Vetted(vetting, round));
        }
    }

    fn reply(&self, reply: FileReply) {
        // The last jobs are done after the tick loop has ended.
        let _ = self.replies.send(reply);
    }

    fn warn(&self, about: Concern, error: impl Into<Problem>) {
        self.reply(FileReply::Event(Event::warning(about, error)));
    }

    fn after_chore(&mut self, chore: Chore, result: Result<(), impl Into<Problem>>) {
        let about = match chore {
            Chore::Recording => Concern::Recording,
            Chore::Refreshing => Concern::Loading,
            _ => Concern::Saving,
        };
        match result {
            Ok(()) => drop(self.failing.remove(&chore)),
            Err(error) if self.failing.insert(chore) => self.warn(about, error),
            Err(_) => {}
        }
    }
}
