//! All that is too slow for a tick: files, new charts and offers. It has a thread of its own.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::SystemTime;

use tokio::sync::mpsc::UnboundedSender;

use super::bookmark::{Bookmark, Unfinished};
use super::{Chart, Concern, Edit, Event, Offer, Refusal, offer, order_round};
use crate::config::Config;
use crate::config::dirs;
use crate::files::{FileError, quoted};
use crate::geo::Point;
use crate::grid::Terrain;
use crate::grid::choose::without_storey;
use crate::plan::{Link, NoRouteReason, Request};
use crate::store::learn::Findings;
use crate::store::maps::{Loaded, MapError, MapSource};
use crate::store::record;
use crate::store::{Round, Store, StoreError, World};

/// Jobs are done in order, on the chart that the jobs before them have left.
pub(super) enum Job {
    /// Change to the map that a pose at `near` names.
    OpenMap {
        map_id: String,
        near: Point,
    },
    Edit(Edit),
    Learn(Findings),
    Ban(Link),
    MakeOffer {
        request: Request,
        reason: NoRouteReason,
        allow_unknown: bool,
    },
    LoadRound {
        name: String,
        restart: bool,
    },
    OrderRound {
        name: String,
        start: Option<Point>,
        allow_unknown: bool,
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

pub(super) enum Reply {
    /// The answer to `Job::OpenMap`: `None` if the map has no grid.
    Opened(Option<Arc<Chart>>),
    /// The same map, changed.
    Updated(Arc<Chart>),
    Offer(Offer),
    Round(Option<Box<LoadedRound>>),
    Recording {
        trip: u64,
        path: PathBuf,
    },
    Event(Event),
    /// One job is over.
    Done,
}

pub(super) struct LoadedRound {
    pub name: String,
    pub round: Round,
    pub bookmark: Bookmark,
}

/// Work that nobody asked for. Each warns when it begins to fail, not every time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Chore {
    Refreshing,
    Learning,
    Bans,
    Bookmark,
    Recording,
}

pub(super) struct FileWorker {
    config: Config,
    store: Store,
    world: World,
    source: MapSource,
    /// The name of the grid that the user named, if there is one.
    named_map: Option<String>,
    /// The first id that a pose gave, which stands for that grid whatever it is.
    first_id: Option<String>,
    chart: Arc<Chart>,
    /// When the chart's files were last changed, as of reading them.
    stamps: [Option<SystemTime>; 4],
    recordings: Vec<(PathBuf, File)>,
    ordering: Option<JoinHandle<()>>,
    failing: HashSet<Chore>,
    replies: UnboundedSender<Reply>,
}

impl FileWorker {
    pub fn new(
        config: &Config,
        world: World,
        source: MapSource,
        chart: Arc<Chart>,
        replies: UnboundedSender<Reply>,
    ) -> Self {
        let mut worker = Self {
            config: config.clone(),
            store: Store::open(config),
            world,
            named_map: (source.is_named() || world == World::Simulator)
                .then(|| chart.loaded.name.clone()),
            first_id: None,
            source,
            chart,
            stamps: [None; 4],
            recordings: Vec::new(),
            ordering: None,
            failing: HashSet::new(),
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
            Job::Edit(edit) => self.edit(&edit),
            Job::Learn(findings) => self.learn(&findings),
            Job::Ban(link) => self.ban(link),
            Job::MakeOffer {
                request,
                reason,
                allow_unknown,
            } => {
                self.reply(Reply::Offer(offer::make(
                    &self.chart,
                    &request,
                    reason,
                    allow_unknown,
                )));
            }
            Job::LoadRound { name, restart } => {
                let loaded = self.load_round(&name, restart);
                let loaded = loaded.map_err(|error| self.warn(Concern::Round, error));
                self.reply(Reply::Round(loaded.ok().map(Box::new)));
            }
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
        self.reply(Reply::Done);
    }

    /// Takes in what another console, a command or the game's survey has changed of this map.
    pub fn look_for_changes(&mut self) {
        if self.read_stamps() != self.stamps
            || self.source.has_left_floors_of(&self.chart.loaded.base.grid)
        {
            self.refresh();
        }
    }

    fn reply(&self, reply: Reply) {
        // The last jobs are done after the tick loop has ended.
        let _ = self.replies.send(reply);
    }

    fn warn(&self, about: Concern, error: impl Display) {
        self.reply(Reply::Event(Event::warning(about, error)));
    }

    fn after_chore(&mut self, chore: Chore, result: Result<(), impl Display>) {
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

    fn read_stamps(&self) -> [Option<SystemTime>; 4] {
        let (name, world) = (&self.chart.loaded.name, self.chart.loaded.world);
        let stamp = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        [
            stamp(self.store.keep_outs(name).path()),
            stamp(self.store.overlay(name, world).path()),
            stamp(self.store.bans(name, world).path()),
            self.source.surveyed_at(),
        ]
    }

    fn refresh(&mut self) {
        self.stamps = self.read_stamps();
        let refreshed = self.source.refresh(&self.chart.loaded).map(|loaded| {
            self.chart = self.chart.updated(loaded, &self.config);
            self.reply(Reply::Updated(self.chart.clone()));
        });
        self.after_chore(Chore::Refreshing, refreshed);
    }

    fn open_map(&mut self, map_id: &str, near: Point) {
        if self.named_map.is_some() && self.first_id.as_deref().is_none_or(str::is_empty) {
            self.first_id = Some(map_id.to_owned());
            if self.world == World::Game && !self.chart.may_show(map_id) {
                let (id, name) = (quoted(map_id), &self.chart.loaded.name);
                let problem =
                    format!("the character is on {id}, but the grid is of {name}; check --grid");
                self.warn(Concern::Loading, problem);
            }
            return self.reply(Reply::Opened(Some(self.chart.clone())));
        }
        let is_named = |name: &String| {
            without_storey(name) == map_id || self.first_id.as_deref() == Some(map_id)
        };
        let loaded = if self.named_map.as_ref().is_some_and(is_named) {
            self.source.load_or_demo()
        } else {
            self.source.unnamed().load_id(map_id)
        };
        let loaded = loaded.or_else(|error| self.start_blank(error, map_id, near));
        let chart = loaded.map(|loaded| Chart::new(loaded, &self.config));
        let chart = chart
            .map_err(|error| self.warn(Concern::Loading, error))
            .ok();
        if let Some(chart) = &chart {
            self.chart = chart.clone();
            self.stamps = self.read_stamps();
        }
        self.reply(Reply::Opened(chart));
    }

    /// A player with no grid starts one by walking about. The simulator has nothing to walk on.
    fn start_blank(&self, error: MapError, map_id: &str, near: Point) -> Result<Loaded, MapError> {
        if self.world == World::Simulator {
            return Err(error);
        }
        self.warn(
            Concern::Loading,
            format!("{error}. Until then, only ground that has been walked is known"),
        );
        self.source.load_blank(map_id, near)
    }

    /// Says whether there was anything to do.
    fn store_edit(&self, edit: &Edit) -> Result<bool, StoreError> {
        let map = &self.chart.loaded;
        let overlay = self.store.overlay(&map.name, map.world);
        match *edit {
            Edit::AddKeepOut(area) => self.store.keep_outs(&map.name).update(|keep_outs| {
                keep_outs.add(area);
                Ok(true)
            }),
            Edit::Brush {
                ref centres,
                radius_m,
                terrain,
            } => overlay.update(|overlay| {
                overlay
                    .stroke(&map.base.grid, centres, radius_m, terrain)
                    .map(|_| true)
            }),
            Edit::Undo => overlay.update(|overlay| Ok(overlay.undo().is_some())),
            Edit::ClearBannedLinks => self.store.bans(&map.name, map.world).update(|bans| {
                bans.clear();
                Ok(true)
            }),
            Edit::RemoveKeepOut(area) => self.store.keep_outs(&map.name).update(|keep_outs| {
                keep_outs.remove(area);
                Ok(true)
            }),
        }
    }

    fn edit(&mut self, edit: &Edit) {
        match self.store_edit(edit) {
            Ok(true) => {
                self.refresh();
                self.reply(Reply::Event(Event::MapEdited));
            }
            Ok(false) => self.reply(Reply::Event(Event::Refused {
                why: Refusal::NothingToUndo,
            })),
            Err(error) => self.warn(Concern::Saving, error),
        }
    }

    fn learn(&mut self, findings: &Findings) {
        let before = self.chart.clone();
        let map = &before.loaded;
        let saved = self.store.overlay(&map.name, map.world).update(|overlay| {
            findings.teach(overlay, &map.base.grid);
            Ok(())
        });
        if saved.is_ok() {
            self.refresh();
            let [free, blocked] = [Terrain::Free, Terrain::Blocked].map(|terrain| {
                let count = |chart: &Chart| {
                    chart
                        .loaded
                        .learned
                        .bytes()
                        .iter()
                        .filter(|&&cell| cell == terrain as u8)
                        .count()
                };
                count(&self.chart).saturating_sub(count(&before))
            });
            if free + blocked > 0 {
                self.reply(Reply::Event(Event::MapLearned { free, blocked }));
            }
        }
        self.after_chore(Chore::Learning, saved);
    }

    fn ban(&mut self, link: Link) {
        let map = &self.chart.loaded;
        let saved = self.store.bans(&map.name, map.world).update(|bans| {
            bans.ban(link, &map.base.racks);
            Ok(())
        });
        self.refresh();
        self.after_chore(Chore::Bans, saved);
    }

    fn load_round(&self, name: &str, restart: bool) -> Result<LoadedRound, StoreError> {
        let file = self.store.round(name);
        let round = file.load()?;
        if round.stops.is_empty() {
            return Err(FileError::new(&file.path, "it has no stops; add some first").into());
        }
        let fresh = Bookmark::at_start_of(&file.name, &round);
        let unfinished = Unfinished::file(&self.config, self.world).load();
        let mut unfinished = unfinished
            .map_err(|error| self.warn(Concern::Loading, error))
            .unwrap_or_default();
        let resumable = |kept: &Bookmark| !restart && kept.next < round.stops.len();
        let bookmark = unfinished
            .take(&fresh.round)
            .filter(resumable)
            .unwrap_or(fresh);
        Ok(LoadedRound {
            name: file.name,
            round,
            bookmark,
        })
    }

    /// Ordering can take a minute, so it gets yet another thread.
    fn order(&mut self, name: &str, start: Option<Point>, allow_unknown: bool) {
        if self
            .ordering
            .as_ref()
            .is_some_and(|thread| !thread.is_finished())
        {
            return self.warn(
                Concern::Round,
                "a round is being ordered already; wait for it",
            );
        }
        let (file, chart, replies) = (
            self.store.round(name),
            self.chart.clone(),
            self.replies.clone(),
        );
        let mut config = self.config.clone();
        config.planner.allow_unknown = allow_unknown;
        self.ordering = Some(std::thread::spawn(move || {
            let event = match order_round(&file, &chart, &config, start, &|| {}) {
                Ok(ordered) => ordered.into(),
                Err(error) => Event::warning(Concern::Round, error),
            };
            let _ = replies.send(Reply::Event(event));
        }));
    }

    fn change_bookmark(&mut self, change: impl FnOnce(&mut Unfinished)) {
        let saved = Unfinished::file(&self.config, self.world).update(|unfinished| {
            change(unfinished);
            Ok(())
        });
        self.after_chore(Chore::Bookmark, saved);
    }

    fn open_recording(&mut self, trip: u64, copy: Option<PathBuf>) {
        // The last trip was recorded to its end, so the next failure is news.
        if !std::mem::take(&mut self.recordings).is_empty() && copy.is_none() {
            self.failing.remove(&Chore::Recording);
        }
        let folder = dirs::data_dir(&self.config).join("recordings");
        let kept = record::next_file(&folder, self.config.recordings.keep);
        let kept = kept.map_err(|error| FileError::io(&folder, "write in", &error));
        let copy = copy.map(|path| numbered(path, trip));
        let copy = copy.map(|path| match File::create(&path) {
            Ok(file) => Ok((path, file)),
            Err(error) => Err(FileError::io(&path, "write", &error)),
        });
        for opened in [kept].into_iter().chain(copy) {
            match opened {
                Ok(recording) => self.recordings.push(recording),
                Err(error) => self.after_chore(Chore::Recording, Err(error)),
            }
        }
        if let Some((path, _)) = self.recordings.last() {
            self.reply(Reply::Recording {
                trip,
                path: path.clone(),
            });
        }
    }

    fn record(&mut self, bytes: &[u8]) {
        let mut failure = None;
        self.recordings.retain_mut(|(path, file)| {
            let written = file.write_all(bytes);
            written
                .map_err(|error| failure = Some(FileError::io(path, "write", &error)))
                .is_ok()
        });
        if let Some(failure) = failure {
            self.after_chore(Chore::Recording, Err(failure));
        }
    }
}

/// The first trip goes to the file that was named, and later ones beside it. A pipe takes them all.
fn numbered(path: PathBuf, trip: u64) -> PathBuf {
    if trip == 1 || path.metadata().is_ok_and(|file| !file.is_file()) {
        return path;
    }
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{trip}"));
    if let Some(extension) = path.extension() {
        name.extend([".".as_ref(), extension]);
    }
    path.with_file_name(name)
}
