//! Starting and ending the runtime.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::{Notify, broadcast, mpsc, oneshot, watch};

use super::file_worker::FileWorker;
use super::pilot::{Pilot, Player};
use super::task::{self, Task};
use super::{Chart, Event, Handle, RuntimeFault, guard_exits};
use crate::config::Config;

use super::chart::simulator_start;
use crate::game::sim::SimGame;
use crate::geo::{Point, Spot};
use crate::plan::{Map, PathQueue};
use crate::say::{Problem, ensure};
use crate::store::maps::{Loaded, MapSource};
use crate::store::{Realm, Round};

/// A tick that takes this long at the end is left behind, with every key released.
const HUNG_AFTER: Duration = Duration::from_secs(3);

/// What to drive, and where.
pub(crate) struct Options {
    pub source: MapSource,
    /// Where the simulated character starts.
    pub from: Option<Spot>,
    pub live: bool,
    pub seed: u64,
    /// Simulated seconds in a real one.
    pub speed: Option<f64>,
    /// The first trip is recorded in this file, and later ones beside it.
    pub record: Option<PathBuf>,
    /// How many laps a looping round is run for, if not for ever.
    pub laps: Option<u64>,
    /// A scenario's map, in place of any grid.
    pub scenario_map: Option<Map>,
    /// The round that the simulator is started for.
    pub round: Option<Round>,
}

impl Options {
    /// The simulator, on the map of `source`.
    pub fn new(source: MapSource) -> Self {
        Self {
            source,
            from: None,
            live: false,
            seed: 0,
            speed: None,
            record: None,
            laps: None,
            scenario_map: None,
            round: None,
        }
    }

    pub fn world(&self) -> Realm {
        if self.live {
            Realm::Game
        } else {
            Realm::Simulator
        }
    }

    pub(super) fn source(&self) -> MapSource {
        self.source.clone().in_world(self.world())
    }

    /// The game's map is blank until a pose names it, unless the user has.
    pub(super) fn first_map(&self, source: &MapSource) -> Result<Loaded, Problem> {
        Ok(if let Some(map) = &self.scenario_map {
            source.load_given(map.clone())?
        } else if let Some(round) = &self.round {
            source.unless_named(&round.map).load_for(round, self.from)?
        } else if self.live && !source.is_named() {
            source.load_blank("", Point::default())?
        } else {
            source.load_or_demo()?
        })
    }

    fn player(&self, config: &Config, map: &Loaded) -> Result<Player, Problem> {
        if self.live {
            return Ok(Player::Live(crate::game::live::open(config)?));
        }
        let drawn = self.round.as_ref().and_then(Round::drawn_start);
        let start = simulator_start(map, self.from.or(drawn))?;
        ensure!(
            map.base.grid.terrain_at(start.at).is_some(),
            RuntimeFault::StartOffGrid(start)
        );
        Ok(Player::Simulated {
            game: Box::new(SimGame::new(&map.base, start, config, self.seed)),
            seed: self.seed,
            is_placed: self.from.is_some(),
        })
    }
}

/// The running background task. Dropping it releases the keys, saves and waits for the end.
pub(crate) struct Runtime {
    handle: Handle,
    pub chart_in_use: watch::Receiver<Arc<Chart>>,
    pub queue: PathQueue,
    running: Option<Running>,
}

struct Running {
    executor: tokio::runtime::Runtime,
    end: oneshot::Sender<()>,
    ticking: tokio::task::JoinHandle<()>,
    file_worker: JoinHandle<()>,
}

impl Runtime {
    /// Loads the map and starts ticking. The receiver has every event from the first.
    pub fn start(
        config: &Config,
        options: &Options,
    ) -> Result<(Self, broadcast::Receiver<Event>), Problem> {
        if let Some(file) = &options.record {
            crate::store::record::check_file(file)?;
        }
        let quit = guard_exits();
        let source = options.source();
        let chart = Chart::new(options.first_map(&source)?, config);
        let player = options.player(config, &chart.loaded)?;
        // Its tables are then being built while the operator types.
        chart.planner(config.planner.allow_unknown);

        let queue = PathQueue::new(config.planner.workers)?;
        let answered = Arc::new(Notify::new());
        let waker = answered.clone();
        let mut pilot = Pilot::new(
            config,
            player,
            chart.clone(),
            queue.clone(),
            Arc::new(move || waker.notify_one()),
        );
        pilot.record_to.clone_from(&options.record);
        pilot.laps_left = options.laps;
        match crate::nav::Items::known(config) {
            Ok(items) => pilot.items = items,
            Err(error) => pilot
                .events
                .push(Event::warning(super::Concern::Loading, error)),
        }
        pilot.speed = options.speed.unwrap_or(1.0);

        let (handle, far_side) = Handle::pair(pilot.snapshot());
        let events = handle.events();
        let (charts, chart_in_use) = watch::channel(chart.clone());
        let executor = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .thread_name("runtime")
            .enable_all()
            .build()?;

        let (jobs, job_receiver) = std::sync::mpsc::channel();
        let (reply_sender, replies) = mpsc::unbounded_channel();
        let worker = FileWorker::new(config, options.world(), source, chart, reply_sender);
        let file_worker = std::thread::Builder::new()
            .name("files".into())
            .spawn(move || task::run_file_worker(worker, &job_receiver))?;
        let tick = Duration::from_millis(config.nav.tick_ms.into());
        let task = Task {
            pilot,
            tick,
            far_side,
            charts,
            jobs,
            replies,
            answered,
        };
        let (end, ended) = oneshot::channel();
        let ticking = executor.spawn(task.run(ended, quit));
        let running = Some(Running {
            executor,
            end,
            ticking,
            file_worker,
        });
        Ok((
            Self {
                handle,
                chart_in_use,
                queue,
                running,
            },
            events,
        ))
    }

    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Runs `start` where it can spawn tasks that last as long as the runtime.
    pub fn host<T>(&self, start: impl FnOnce() -> T) -> T {
        let _entered = self
            .running
            .as_ref()
            .map(|running| running.executor.enter());
        start()
    }

    /// The next of `events`, or `None` once the runtime has ended or `patience` has run out.
    pub fn next_event(
        &self,
        events: &mut broadcast::Receiver<Event>,
        patience: Option<Duration>,
    ) -> Option<Event> {
        let next = async {
            loop {
                match events.recv().await {
                    Err(broadcast::error::RecvError::Lagged(_)) => {}
                    event => return event.ok(),
                }
            }
        };
        self.running.as_ref()?.executor.block_on(async {
            tokio::time::timeout(patience.unwrap_or(Duration::MAX), next)
                .await
                .ok()
                .flatten()
        })
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        let Some(running) = self.running.take() else {
            return;
        };
        drop(running.end);
        // The executor's own timer may be on the thread that hangs.
        let deadline = Instant::now() + HUNG_AFTER;
        while !running.ticking.is_finished() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        if running.ticking.is_finished() {
            // A panic has been reported by its hook.
            let _ = running.file_worker.join();
        } else {
            crate::game::live::input::halt();
        }
        running.executor.shutdown_background();
    }
}
