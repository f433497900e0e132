//! A display of its own with the stand-in game on it, in a small walled yard.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use gridpilot::geo::Point;
use gridpilot::grid::{Grid, Meta};
use serde::Deserialize;
use serde_json::json;

use crate::desk::{BINARY, Desk, Process, wait_until};

pub const FONT: &str = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc";

pub fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared/data")
        .join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// What the stand-in says of itself.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Truth {
    pub position: Point,
    pub speed: f64,
    pub walking: bool,
    pub rides: u32,
    pub down: Vec<String>,
    pub alt: bool,
    pub strays: u32,
    pub focused: bool,
    /// Which of its maps the character is on.
    pub map: usize,
    pub map_is_open: bool,
    pub tally: Tally,
    pub gathered: u32,
    pub wrong_presses: u32,
    pub deaths: u32,
    pub is_covered: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Tally {
    pub teleports: u32,
    pub teleport_s: f64,
    pub misclicks: u32,
}

pub struct Rig {
    game: Process,
    port: u16,
    truth: Arc<Mutex<Truth>>,
    desk: Desk,
}

impl Deref for Rig {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl Rig {
    /// The game in front, with the character at `from`. `more` are the stand-in's arguments.
    pub fn new(from: &str, more: &str) -> Self {
        let desk = Desk::new();
        write_yard(&desk.path(""));
        let yard = "--grid grids/yard_4.grid.npz --marks marks.json --save-map-image maps/yard.png";
        Self::playing(desk, &format!("{yard} --from {from} {more}"))
    }

    /// Likewise, with prompts in a real font, and the model and the icons to read them by.
    pub fn with_text(from: &str, more: &str) -> Self {
        let resources = shared("maaend/resource");
        let art = resources.join("image");
        let rig = Self::new(
            from,
            &format!("--font {FONT} --art {} {more}", art.display()),
        );
        std::fs::create_dir_all(rig.path("data/setup")).unwrap();
        symlink(resources, rig.path("data/setup/screen")).unwrap();
        rig
    }

    /// The game in front, with these arguments.
    pub fn playing(desk: Desk, line: &str) -> Self {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();

        let mut command = desk.command(Path::new(BINARY).with_file_name("examples/standin"));
        let line = format!("{line} --port {port}");
        command.args(line.split_whitespace());
        let mut game = Process::start(command.stdout(Stdio::piped()), desk.path("standin"));
        let truth = Arc::new(Mutex::new(Truth::default()));
        let (latest, reports) = (
            truth.clone(),
            BufReader::new(game.child.stdout.take().unwrap()),
        );
        std::thread::spawn(move || {
            for line in reports.lines().map_while(Result::ok) {
                *latest.lock().unwrap() = serde_json::from_str(&line).unwrap();
            }
        });
        let rig = Self {
            game,
            port,
            truth,
            desk,
        };
        rig.until("the game to be in front", |truth| truth.focused);
        rig
    }

    pub fn truth(&self) -> Truth {
        self.truth.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&Truth) -> bool) {
        wait_until(what, || holds(&self.truth()));
    }

    #[track_caller]
    pub fn until_running(&self) {
        self.until("a run", |truth| {
            truth.speed > 4.0 && truth.down.contains(&"forward".into())
        });
    }

    /// Waits until no key is down and the character has stopped, and says where.
    #[track_caller]
    pub fn until_let_go(&self) -> Point {
        self.until("every key to be up", |truth| {
            truth.down.is_empty() && !truth.alt && truth.speed == 0.0
        });
        self.truth().position
    }

    /// Has the window show `world`, `menu`, `black` or `frozen`.
    pub fn show(&self, what: &str) {
        writeln!(self.game.child.stdin.as_ref().unwrap(), "{what}").unwrap();
    }

    /// Runs an xdotool command on the game's window.
    pub fn game_window(&self, command: &str) {
        self.xdotool(&format!("search --name ^Stand-in$ {command}"));
    }

    pub fn gridpilot(&self, line: &str) -> Process {
        self.desk
            .gridpilot(&format!("{line} --set feed.port={}", self.port))
    }

    pub fn go(&self, goal: Point, more: &str) -> Process {
        self.gridpilot(&format!(
            "go --live --to {},{} --record trip.jsonl {more}",
            goal.x, goal.z
        ))
    }

    /// Asserts that `trip` ends by arriving, and that the character really is at `goal`.
    #[track_caller]
    pub fn assert_arrives(&self, mut trip: Process, goal: Point) {
        let (status, summary) = trip.finish();
        assert!(
            status.success() && summary["result"] == "arrived",
            "to {goal}: {summary}"
        );
        let error_m = self.until_let_go().distance(goal);
        let time_s = summary["time_s"].as_f64().unwrap();
        println!("to {goal}: {error_m:.2} m off after {time_s:.1} s");
        assert!(error_m <= 2.0, "it stopped {error_m:.2} m from {goal}");
        assert!(!self.truth().walking, "the gait was left on walk");
    }
}

/// 160 m by 100 m. A wall with a gateway runs along x = 30, and a river along x = 60 to 80
/// that only the zip line from 52.5, 20.5 to 88.5, 24.5 crosses. North of z = 40 it is open.
fn write_yard(dir: &Path) {
    let (rows, cols) = (100, 160);
    let cell = |index: usize| {
        let (z, x) = (index / cols, index % cols);
        let wall = x == 30 && z < 40 && !(17..23).contains(&z);
        if wall || (60..80).contains(&x) { 2 } else { 1 }
    };
    let mut meta = Meta::default();
    (meta.map_name, meta.zoom) = ("yard".into(), "4".into());
    let grid = Grid::new(rows, cols, (0..rows * cols).map(cell).collect(), meta).unwrap();
    for folder in ["grids", "maps"] {
        std::fs::create_dir(dir.join(folder)).unwrap();
    }
    grid.save(dir.join("grids/yard_4.grid.npz")).unwrap();
    let racks = [(1, 52.5, 0.0, 20.5), (2, 88.5, 3.0, 24.5)].map(|(id, x, y, z)| {
        json!({"id": id.to_string(), "templateId": "rack", "mapId": "yard", "pos": {"x": x, "y": y, "z": z}})
    });
    let marks = json!({"code": 0, "data": {"markTemplates": [{"id": "rack", "name": "滑索架"}], "saveMarks": racks}});
    std::fs::write(dir.join("marks.json"), marks.to_string()).unwrap();
}
