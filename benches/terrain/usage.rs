//! The time and the memory that one run of the program takes.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::peak_resident_mb;

pub struct Usage {
    /// Of the processor on Linux, and elsewhere by the wall clock.
    pub seconds: f64,
    /// Known only on Linux.
    pub peak_mb: Option<f64>,
}

impl Usage {
    /// Runs the program in `dir`, with the arguments in `line`.
    pub fn of(dir: &Path, line: &str) -> Self {
        let (began, before_s) = (Instant::now(), children_s());
        let mut child = Command::new(env!("CARGO_BIN_EXE_gridpilot"))
            .current_dir(dir)
            .env("GRIDPILOT_DATA_DIR", dir)
            .args(line.split_whitespace())
            .stdout(Stdio::null())
            .spawn()
            .expect("gridpilot runs");
        let mut peak_mb = None;
        while child.try_wait().expect("gridpilot is there").is_none() {
            peak_mb = peak_resident_mb(child.id()).or(peak_mb);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(child.wait().expect("gridpilot ends").success(), "{line}");
        let used_s = children_s().zip(before_s).map(|(now, before)| now - before);
        Self {
            seconds: used_s.unwrap_or(began.elapsed().as_secs_f64()),
            peak_mb,
        }
    }
}

/// The processor time of the child processes that have ended.
fn children_s() -> Option<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    user_and_system
        .map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0))
        .sum()
}
