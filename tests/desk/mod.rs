//! A display and a folder of a test's own, and the processes that it starts there.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridpilot");
/// Far more than anything needs, for the sake of a loaded machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// Two desks at once would take the time from each other.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// Ends its process when dropped.
pub struct Process {
    pub child: Child,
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
    pub fn start(command: &mut Command, log: PathBuf) -> Self {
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

    pub fn stdout(&self) -> String {
        std::fs::read_to_string(self.log.with_extension("out")).unwrap()
    }

    #[track_caller]
    pub fn says(&self, words: &str) {
        wait_until(words, || self.stderr().contains(words));
    }

    /// Waits for its end. Its output is null unless it is JSON.
    #[track_caller]
    pub fn finish(&mut self) -> (ExitStatus, Value) {
        wait_until("the process to end", || !self.is_running());
        (
            self.child.wait().unwrap(),
            serde_json::from_str(&self.stdout()).unwrap_or_default(),
        )
    }
}

#[track_caller]
pub fn wait_until(what: &str, done: impl FnMut() -> bool) {
    wait_within(PATIENCE, what, done);
}

#[track_caller]
pub fn wait_within(patience: Duration, what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < patience, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub struct Desk {
    _window_manager: Process,
    _server: Process,
    display: String,
    dir: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Desk {
    pub fn new() -> Self {
        Self::of_size([1800, 1100])
    }

    pub fn of_size(size: [u32; 2]) -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let dir = tempfile::Builder::new()
            .prefix("gridpilot-live")
            .tempdir()
            .unwrap();
        let (server, display) = start_display(dir.path(), size);
        Self {
            _window_manager: start_window_manager(dir.path(), &display),
            _server: server,
            display,
            dir,
            _turn: turn,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// A command that runs on this display, and keeps its files in this folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.dir)
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XDG_SESSION_TYPE")
            .env("HOME", self.dir.path())
            .env("GRIDPILOT_CONFIG_DIR", self.path("user-config"))
            .env("GRIDPILOT_DATA_DIR", self.path("data"));
        command
    }

    pub fn xdotool(&self, line: &str) {
        let status = self
            .command("xdotool")
            .args(line.split_whitespace())
            .status();
        assert!(
            status.expect("this test needs xdotool").success(),
            "xdotool {line}"
        );
    }

    /// Opens another program's window, which takes the focus.
    pub fn open_other_window(&self) -> Process {
        let mut command = self.command("xmessage");
        command.args(["-geometry", "-0-0", "another program"]);
        Process::start(&mut command, self.path("other"))
    }

    /// Starts gridpilot with `--json`. `line` is its arguments, after any `NAME=value` variables.
    pub fn gridpilot(&self, line: &str) -> Process {
        let mut command = self.command(BINARY);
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
            .arg("--json")
            .stdout(File::create(&log).unwrap());
        Process::start(&mut command, log)
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.dir.disable_cleanup(true);
            eprintln!(
                "The logs and the recordings are in {}",
                self.dir.path().display()
            );
        }
    }
}

fn start_display(dir: &Path, [width, height]: [u32; 2]) -> (Process, String) {
    let mut command = Command::new("Xvfb");
    let line = format!("-displayfd 1 -screen 0 {width}x{height}x24 -nolisten tcp -noreset");
    command.args(line.split(' '));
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
