//! Luanti on a display of its own, with gridpilot's mod and the judge's.

use std::fs;
use std::ops::Deref;
use std::process::Stdio;
use std::time::Duration;

use gridpilot::geo::Point;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::desk::{Desk, Process, wait_until, wait_within};

/// Stock, but for a picture that is cheap to draw with no graphics card, and no use of the network.
const SETTINGS: &str = "\
autojump = false
screen_w = 640
screen_h = 360
viewing_range = 30
enable_shaders = false
enable_clouds = false
enable_sound = false
fps_max = 30
minimap_shape_round = false
bind_address = 127.0.0.1
update_information_url =
serverlist_url =
contentdb_url =
";
pub const BY_SCREEN: &str = "luanti-screen";
/// After a teleport the game's client needs this long to be sent the ground.
const LANDING: Duration = Duration::from_secs(3);
/// The judge may generate a good deal of ground before it finds a trip.
const DRAWING: Duration = Duration::from_secs(300);

/// The judge's record, as of the game's last step.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Truth {
    pub position: Point,
    /// Of the feet.
    pub y: f64,
    pub speed: f64,
    pub pressed: bool,
    /// All the health that has been lost.
    pub harm: f64,
}

pub struct Game {
    pub process: Option<Process>,
    pub profile: &'static str,
    desk: Desk,
}

impl Deref for Game {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl Game {
    /// A new world, with no mod in it yet. `more` are settings for its terrain.
    pub fn unstarted(seed: u64, more: &str) -> Self {
        let desk = Desk::new();
        let judge = desk.path("world/worldmods/judge");
        fs::create_dir_all(&judge).unwrap();
        fs::write(judge.join("mod.conf"), include_str!("judge/mod.conf")).unwrap();
        fs::write(judge.join("init.lua"), include_str!("judge/init.lua")).unwrap();
        fs::write(judge.join("sites.lua"), include_str!("judge/sites.lua")).unwrap();
        fs::write(desk.path("world/world.mt"), "gameid = minetest\n").unwrap();
        let settings = format!("{SETTINGS}fixed_map_seed = {seed}\n{more}\n");
        fs::write(desk.path("minetest.conf"), settings).unwrap();
        Self {
            process: None,
            profile: "luanti",
            desk,
        }
    }

    pub fn new(seed: u64, more: &str) -> Self {
        let mut game = Self::unstarted(seed, more);
        game.install_mod();
        game.start();
        game
    }

    pub fn install_mod(&self) {
        assert!(
            self.desk
                .gridpilot(&format!("setup --luanti world --game {}", self.profile))
                .finish()
                .0
                .success()
        );
    }

    pub fn start(&mut self) {
        let truth = self.path("world/judge/truth.json");
        let _ = fs::remove_file(&truth);
        let mut command = self.command("/usr/games/minetest");
        command.args("--config minetest.conf --world world --go".split(' '));
        self.process = Some(Process::start(
            command.stdout(Stdio::null()),
            self.path("game"),
        ));
        wait_until("the player to join", || truth.exists());
    }

    pub fn truth(&self) -> Truth {
        serde_json::from_slice(&fs::read(self.path("world/judge/truth.json")).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(Truth) -> bool) {
        wait_until(what, || holds(self.truth()));
    }

    /// Waits until no key is down and the player has stopped, and says where.
    #[track_caller]
    pub fn until_let_go(&self) -> Point {
        // The record lags the keys by a step or two.
        std::thread::sleep(Duration::from_millis(300));
        self.until("every key to be up", |truth| {
            !truth.pressed && truth.speed < 0.01
        });
        self.truth().position
    }

    /// Has the judge do something, and gives its answer.
    pub fn order(&self, order: Value) -> Value {
        let [draft, sent, answer] =
            ["draft", "order", "answer"].map(|name| self.path(&format!("world/judge/{name}.json")));
        let _ = fs::remove_file(&answer);
        fs::write(&draft, order.to_string()).unwrap();
        fs::rename(draft, sent).unwrap();
        wait_within(DRAWING, "the judge's answer", || answer.exists());
        serde_json::from_slice(&fs::read(answer).unwrap()).unwrap()
    }

    pub fn put(&self, at: [f64; 3], facing: f64) {
        self.order(json!({"order": "put", "at": at, "facing": facing}));
        std::thread::sleep(LANDING);
    }

    pub fn gridpilot(&self, line: &str) -> Process {
        self.desk
            .gridpilot(&format!("{line} --game {} --world world", self.profile))
    }

    pub fn go(&self, goal: Point, more: &str) -> Process {
        self.gridpilot(&format!("go --live --to {},{} {more}", goal.x, goal.z))
    }
}
