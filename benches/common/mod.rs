//! What the benchmarks share.

// None uses all of it.
#![allow(dead_code, unused_imports)]

pub mod server;
mod timing;

use std::fs;
use std::path::{Path, PathBuf};

pub use timing::{Times, timed};

/// Prints a figure beside its target.
pub fn judge(what: &str, figure: f64, target: impl std::ops::RangeBounds<f64> + std::fmt::Debug) {
    let verdict = if target.contains(&figure) {
        "met"
    } else {
        "MISSED"
    };
    println!("=> {what}: {figure:.2} (target {target:?}: {verdict})");
}

pub fn data(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared/data")
        .join(path);
    assert!(path.exists(), "this benchmark needs {}", path.display());
    path
}

/// Known only on Linux.
pub fn peak_resident_mb(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
