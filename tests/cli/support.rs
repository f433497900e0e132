//! Runs the binary where it can touch nothing of the user's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// The binary under test.
pub const BINARY: &str = env!("CARGO_BIN_EXE_gridpilot");

/// An empty working directory, with config and data directories of its own.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The working directory.
    pub fn dir(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The variables that keep the binary inside the sandbox.
    pub fn env(&self) -> [(&'static str, PathBuf); 2] {
        [
            ("GRIDPILOT_CONFIG_DIR", self.path("user-config")),
            ("GRIDPILOT_DATA_DIR", self.path("data")),
        ]
    }

    /// The binary, ready for its arguments.
    pub fn command(&self) -> Command {
        let mut command = Command::new(BINARY);
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("GRIDPILOT_") {
                command.env_remove(name);
            }
        }
        command.current_dir(self.dir()).envs(self.env());
        // What it says follows the desktop's language.
        command.env("LC_ALL", "C").env_remove("LANGUAGE");
        command
    }

    /// Runs the binary to its end, with no input.
    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        self.command().args(args).output().unwrap().into()
    }

    /// Like [`Self::run`], for arguments that have no spaces in them.
    pub fn run_line(&self, line: &str) -> Run {
        self.run(line.split_whitespace())
    }
}

/// What a finished process left.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    /// Asserts exit code 2, with each of `words` in the message.
    #[track_caller]
    pub fn refused(self, words: &[&str]) -> Self {
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in {self:#?}");
        }
        self.exits(2)
    }

    /// Standard output as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

/// The file at `path` under `../shared`, which holds other people's maps and screenshots.
pub fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}
