//! A display of its own with the stand-in game on it, in a small walled yard.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridpilot::geo::Point;
use gridpilot::grid::{Grid, Meta};
use serde::Deserialize;
use serde_json::{Value, json};

const BINARY: &str = env!("CARGO_BIN_EXE_gridpilot");
/// Far more than anything needs, for the sake of a loaded machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// Two rigs at once would take the time from each other.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// Ends its process when dropped.
pub struct Process {
    child: Child,
    /// The files that its output goes to, but for their extensions.
    log: PathBuf,
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.is_running() {
            // Not a kill at first, so that Xvfb removes its socket.
            self.signal("TERM");
            std::thread::sleep(Duration::from_millis(100));
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
        if std::thread::panicking() {
            eprintln!("--- {}\n{}", self.log.display(), self.stderr());
        }
    }
}

impl Process {
    fn start(command: &mut Command, log: PathBuf) -> Self {
        let command = command
            .stdin(Stdio::piped())
            .stderr(File::create(log.with_extension("err")).unwrap());
        let child = command
            .spawn()
            .unwrap_or_else(|error| panic!("this test needs {command:?}: {error}"));
        Self { child, log }
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
    }

    pub fn stderr(&self) -> String {
        std::fs::read_to_string(self.log.with_extension("err")).unwrap_or_default()
    }

    #[track_caller]
    pub fn says(&self, words: &str) {
        wait_until(words, || self.stderr().contains(words));
    }

    /// Waits for its end. Its output is null unless it is JSON.
    #[track_caller]
    pub fn finish(&mut self) -> (ExitStatus, Value) {
        wait_until("the process to end", || !self.is_running());
        let output = std::fs::read(self.log.with_extension("out")).unwrap();
        (
            self.child.wait().unwrap(),
            serde_json::from_slice(&output).unwrap_or_default(),
        )
    }
}

#[track_caller]
fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// What the stand-in says of itself.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Truth {
    pub position: Point,
    pub speed: f64,
    pub walking: bool,
    pub rides: u32,
    pub down: Vec<String>,
    pub strays: u32,
    pub focused: bool,
}

pub struct Rig {
    game: Process,
    _window_manager: Process,
    _server: Process,
    display: String,
    port: u16,
    truth: Arc<Mutex<Truth>>,
    dir: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Rig {
    /// The game in front, with the character at `from`. `more` are the stand-in's arguments.
    pub fn new(from: &str, more: &str) -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let dir = tempfile::Builder::new()
            .prefix("gridpilot-live")
            .tempdir()
            .unwrap();
        write_yard(dir.path());
        let (server, display) = start_display(dir.path());
        let window_manager = start_window_manager(dir.path(), &display);
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();

        let mut command = Command::new(Path::new(BINARY).with_file_name("examples/standin"));
        let line = format!(
            "--grid grids/yard_4.grid.npz --marks marks.json --save-map-image maps/yard.png \
             --port {port} --from {from} {more}"
        );
        command
            .args(line.split_whitespace())
            .current_dir(&dir)
            .env("DISPLAY", &display);
        let mut game = Process::start(command.stdout(Stdio::piped()), dir.path().join("standin"));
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
            _window_manager: window_manager,
            _server: server,
            display,
            port,
            truth,
            dir,
            _turn: turn,
        };
        rig.until("the game to be in front", |truth| truth.focused);
        rig
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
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
            truth.down.is_empty() && truth.speed == 0.0
        });
        self.truth().position
    }

    /// Has the window show `world`, `menu`, `black` or `frozen`.
    pub fn show(&self, what: &str) {
        writeln!(self.game.child.stdin.as_ref().unwrap(), "{what}").unwrap();
    }

    /// Runs xdotool on this display.
    pub fn xdotool(&self, line: &str) {
        let status = Command::new("xdotool")
            .args(line.split_whitespace())
            .env("DISPLAY", &self.display)
            .status();
        assert!(
            status.expect("this test needs xdotool").success(),
            "xdotool {line}"
        );
    }

    /// Runs an xdotool command on the game's window.
    pub fn game_window(&self, command: &str) {
        self.xdotool(&format!("search --name ^Stand-in$ {command}"));
    }

    /// Opens another program's window, which takes the focus.
    pub fn open_other_window(&self) -> Process {
        let mut command = Command::new("xmessage");
        command
            .args(["-geometry", "-0-0", "another program"])
            .env("DISPLAY", &self.display);
        Process::start(&mut command, self.path("other"))
    }

    /// Starts gridpilot with `--json`. `line` is its arguments, after any `NAME=value` variables.
    pub fn gridpilot(&self, line: &str) -> Process {
        let mut command = Command::new(BINARY);
        let mut words = line.split_whitespace().peekable();
        while let Some(variable) = words.next_if(|word| word.contains('=')) {
            command.envs(variable.split_once('='));
        }
        let log = (1..)
            .map(|run| self.path(&format!("run-{run}.out")))
            .find(|log| !log.exists())
            .unwrap();
        command
            .args(words)
            .args(["--json", "--set", &format!("feed.port={}", self.port)])
            .current_dir(&self.dir)
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XDG_SESSION_TYPE")
            .env("GRIDPILOT_CONFIG_DIR", self.path("user-config"))
            .env("GRIDPILOT_DATA_DIR", self.path("data"))
            .stdout(File::create(&log).unwrap());
        Process::start(&mut command, log)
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

impl Drop for Rig {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.dir.disable_cleanup(true);
            eprintln!(
                "{:?}\nThe logs and the recording are in {}",
                self.truth(),
                self.dir.path().display()
            );
        }
    }
}

fn start_display(dir: &Path) -> (Process, String) {
    let mut command = Command::new("Xvfb");
    command.args("-displayfd 1 -screen 0 1800x1100x24 -nolisten tcp -noreset".split(' '));
    let mut server = Process::start(command.stdout(Stdio::piped()), dir.join("xvfb"));
    let mut number = String::new();
    BufReader::new(server.child.stdout.as_mut().unwrap())
        .read_line(&mut number)
        .unwrap();
    assert!(!number.is_empty(), "Xvfb did not start");
    (server, format!(":{}", number.trim()))
}

fn start_window_manager(dir: &Path, display: &str) -> Process {
    let mut command = Command::new("openbox");
    command.args(["--sm-disable", "--startup", "touch managed"]);
    command
        .env("DISPLAY", display)
        .env("HOME", dir)
        .env("XDG_CONFIG_HOME", dir);
    let manager = Process::start(command.stdout(Stdio::null()), dir.join("openbox"));
    wait_until("openbox", || dir.join("managed").exists());
    manager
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
