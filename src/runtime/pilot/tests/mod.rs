//! The pilot and the file worker on a virtual clock, with the simulator as the game.

mod days;
mod gathering;
mod heights;
mod maps;
mod rounds;
mod teleports;
mod trips;

use std::sync::{Mutex, MutexGuard};

use tempfile::TempDir;
use tokio::sync::mpsc;

use super::*;
use crate::config::PoseMode;
use crate::game::Interruption;
use crate::game::sim::Truth;
use crate::game::teleport_order::{TeleportNews, TeleportOrder};
use crate::geo::Point;
use crate::grid::Grid;
use crate::nav::{Controls, Key, Observation, Reason};
use crate::runtime::file_worker::FileWorker;
use crate::runtime::{Choice, Concern, Edit, Options, PauseCause, PilotCommand, TripReport};
use crate::say::Problem;
use crate::store::maps::MapSource;

const START: Point = Point::new(5.5, 20.5);
const EAST: Point = Point::new(70.5, 20.5);

/// Open ground of 80 by 40 m. From x = 80 on it is unknown for 20 m, then free for 20, then a wall.
fn field() -> Grid {
    let row = [".", "?", ".", "#"]
        .iter()
        .zip([80, 20, 20, 40])
        .map(|(cell, count)| cell.repeat(count));
    let row: String = row.collect();
    Grid::sketch(&[row.as_str(); 40])
}

/// A user's files, which outlast one run of the program.
struct Home {
    dir: TempDir,
    config: Config,
    grid: Option<std::path::PathBuf>,
}

impl Home {
    fn on_demo() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut config = Config::default();
        config.data.dir = dir.path().join("data").to_str().unwrap().into();
        config.grid.dir = dir.path().to_str().unwrap().into();
        config.simulator.pose = PoseMode::Absolute;
        Self {
            dir,
            config,
            grid: None,
        }
    }

    fn on_field() -> Self {
        let mut home = Self::on_demo();
        let path = home.dir.path().join("field_4.grid.npz");
        field().save(&path).unwrap();
        home.grid = Some(path);
        home
    }

    fn options(&self) -> Options {
        Options::new(MapSource::new(&self.config, self.grid.clone(), None))
    }

    fn simulate(&self) -> Rig {
        self.start(&self.options(), |map| {
            let start = if map.is_demo {
                crate::store::demo::START
            } else {
                START
            };
            let game = Box::new(SimGame::new(&map.base, start, &self.config, 1));
            Player::Simulated {
                game,
                seed: 1,
                is_placed: false,
            }
        })
    }

    /// As `--live`, on a game whose map is `map_id` and looks like the field.
    fn play(&self, map_id: &str) -> (Rig, GameWindow) {
        let ground = crate::plan::Map::new(field(), Vec::new());
        let mut game = SimGame::new(&ground, START, &self.config, 1);
        game.sim
            .schedule(format!("map_change:map_id='{map_id}'").parse().unwrap());
        game.sim.advance(10.0);
        let desk = Desk {
            game,
            is_in_front: true,
            is_broken: false,
            interruptions: Vec::new(),
            taps: Vec::new(),
            turns: Vec::new(),
            width: None,
            has_map_screen: false,
            order: None,
            news: Vec::new(),
        };
        let window = GameWindow(Arc::new(Mutex::new(desk)));
        let options = Options {
            live: true,
            ..self.options()
        };
        (
            self.start(&options, |_| Player::Live(Box::new(window.clone()))),
            window,
        )
    }

    fn start(
        &self,
        options: &Options,
        player: impl FnOnce(&crate::store::maps::Loaded) -> Player,
    ) -> Rig {
        let source = options.source();
        let chart = Chart::new(options.first_map(&source).unwrap(), &self.config);
        let (sender, replies) = mpsc::unbounded_channel();
        let queue = PathQueue::new(1).unwrap();
        let mut rig = Rig {
            pilot: Pilot::new(
                &self.config,
                player(&chart.loaded),
                chart.clone(),
                queue,
                Arc::new(|| {}),
            ),
            worker: FileWorker::new(&self.config, options.world(), source, chart, sender),
            replies,
        };
        rig.run_for(0.5);
        rig
    }
}

/// A game that the test can reach while the pilot has it.
#[derive(Clone)]
struct GameWindow(Arc<Mutex<Desk>>);

struct Desk {
    game: SimGame,
    is_in_front: bool,
    is_broken: bool,
    interruptions: Vec<Interruption>,
    taps: Vec<Key>,
    turns: Vec<i32>,
    width: Option<u32>,
    /// With one, no teleport is made unless the test makes it.
    has_map_screen: bool,
    order: Option<TeleportOrder>,
    news: Vec<TeleportNews>,
}

impl GameWindow {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.0.lock().unwrap()
    }

    fn truth(&self) -> Truth {
        self.desk().game.sim.truth()
    }
}

impl Game for GameWindow {
    fn observe(&mut self) -> Observation {
        self.desk().game.observe()
    }

    fn apply(&mut self, controls: &Controls) -> Result<(), Problem> {
        let mut desk = self.desk();
        crate::say::ensure!(
            !desk.is_broken,
            std::io::Error::other("the keyboard is gone")
        );
        assert!(
            desk.is_in_front || controls.hold.is_empty(),
            "a key for another window"
        );
        desk.taps.extend(controls.tap.iter());
        desk.turns.push(controls.mouse[0]);
        let mut controls = controls.clone();
        controls.teleport.take_if(|_| desk.has_map_screen);
        desk.game.apply(&controls)
    }

    fn works_map_screen(&self) -> bool {
        self.desk().has_map_screen
    }

    fn order_teleport(&mut self, order: Option<TeleportOrder>) {
        self.desk().order = order;
    }

    fn teleport_news(&mut self) -> Vec<TeleportNews> {
        std::mem::take(&mut self.desk().news)
    }

    fn release_all(&mut self) {
        self.desk().game.release_all();
    }

    fn interruptions(&mut self) -> Vec<Interruption> {
        std::mem::take(&mut self.desk().interruptions)
    }

    fn window_width(&self) -> Option<u32> {
        self.desk().width
    }

    fn takes_input(&self) -> bool {
        self.desk().is_in_front
    }
}

struct Rig {
    pilot: Pilot,
    worker: FileWorker,
    replies: mpsc::UnboundedReceiver<FileReply>,
}

impl Rig {
    fn send(&mut self, command: PilotCommand) {
        self.pilot.command(command).unwrap();
        self.settle();
    }

    /// Lets the file worker and the trip's search finish, in no time at all.
    fn settle(&mut self) {
        loop {
            std::mem::take(&mut self.pilot.jobs)
                .into_iter()
                .for_each(|job| self.worker.run(job));
            while let Ok(reply) = self.replies.try_recv() {
                self.pilot.receive(reply);
            }
            if !self.pilot.is_waiting() {
                return;
            }
            std::thread::yield_now();
        }
    }

    fn run_for(&mut self, seconds: f64) {
        for _ in 0..(seconds / 0.05).round() as u32 {
            self.pilot.tick();
            self.settle();
        }
    }

    /// Ticks until `pick` takes an event. That one, and those before it, are dropped.
    #[track_caller]
    fn until<T>(&mut self, pick: impl Fn(&Event) -> Option<T>) -> T {
        for _ in 0..10_000 {
            let found = self
                .pilot
                .events
                .iter()
                .enumerate()
                .find_map(|(index, event)| Some((index, pick(event)?)));
            if let Some((index, picked)) = found {
                self.pilot.events.drain(..=index);
                return picked;
            }
            self.run_for(0.05);
        }
        panic!("it never came: {:#?}", self.pilot.events);
    }

    #[track_caller]
    fn trip_end(&mut self) -> TripReport {
        self.until(|event| match event {
            Event::TripEnded(report) => Some(report.clone()),
            _ => None,
        })
    }

    #[track_caller]
    fn arrive(&mut self, goal: Point) -> TripReport {
        self.send(PilotCommand::Go(goal.into()));
        let report = self.trip_end();
        assert_eq!(report.outcome.reason, Reason::GoalReached);
        report
    }

    /// Waits, with the clock stopped, for a search that no trip depends on.
    fn answer<T>(&mut self, pick: impl Fn(&Snapshot) -> Option<T>) -> T {
        let began = std::time::Instant::now();
        loop {
            self.pilot.take_answers();
            self.settle();
            if let Some(picked) = pick(&self.pilot.snapshot()) {
                return picked;
            }
            assert!(began.elapsed().as_secs() < 120, "no answer came");
            std::thread::yield_now();
        }
    }

    fn truth(&mut self) -> Truth {
        self.pilot.player.sim().unwrap().truth()
    }

    fn position(&mut self) -> Point {
        self.truth().position.ground()
    }

    fn inject(&mut self, fault: &str) {
        self.send(PilotCommand::Inject(fault.parse().unwrap()));
    }

    fn warnings(&self) -> Vec<Concern> {
        let concerns = self.pilot.events.iter().filter_map(|event| match event {
            Event::Warning { about, .. } => Some(*about),
            _ => None,
        });
        concerns.collect()
    }
}
