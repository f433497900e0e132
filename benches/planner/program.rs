//! What is measured on the real program, by the wall clock: launch, memory and workers.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use gridpilot::config::Config;
use gridpilot::plan::Map;

use crate::common::{judge, peak_resident_mb};
use crate::workloads::{self, LARGE_CELLS, Trip};

/// Makes this program print [`inflate_s`] for the file that follows.
pub const INFLATE_FLAG: &str = "--inflate";

pub fn run(quick: bool) {
    println!("\n## The program, on 5.2 M cells\n");
    let dir = tempfile::tempdir().expect("a directory");
    let dir = dir.path();
    let map = workloads::enlarged(LARGE_CELLS);
    let trips = save(dir, &map, if quick { 1000 } else { 4000 });
    launch(dir, &trips[..21]);

    let [one, two] =
        ["planner.workers=1", "planner.workers=2"].map(|workers| batch(dir, &[workers]));
    judge(
        "two workers against one",
        one.planning_s / two.planning_s,
        1.7..,
    );
    let unknown = batch(dir, &["planner.workers=2", "planner.allow_unknown=true"]);
    for (what, peak_mb) in [
        ("peak MB", two.peak_mb),
        ("peak MB, unknown allowed", unknown.peak_mb),
    ] {
        peak_mb.inspect(|&peak_mb| judge(what, peak_mb, ..=256.0));
    }
    if !quick {
        save(dir, &workloads::enlarged(10 * LARGE_CELLS), 200);
        let tenfold = batch(dir, &["planner.workers=2"]);
        println!(
            "=> preparation: {:.2} s; at ten times the cells, {:.1} s",
            two.ready_s, tenfold.ready_s
        );
        judge(
            "preparation at ten times the cells",
            tenfold.ready_s / two.ready_s,
            ..=12.0,
        );
        if let Some((large, small)) = tenfold.peak_mb.zip(two.peak_mb) {
            judge("memory at ten times the cells", large / small, ..=12.0);
        }
    }
}

/// Writes `map` and so many long trips on it into `dir`.
fn save(dir: &Path, map: &Map, count: usize) -> Vec<Trip> {
    let trips = workloads::long_trips(map, &Config::default(), count);
    let rows = trips.iter().map(|(from, to)| format!("{from}, {to}\n"));
    fs::write(dir.join("trips.csv"), rows.collect::<String>()).expect("the trips are saved");
    fs::write(dir.join("config.toml"), "").expect("the config is saved");
    map.grid
        .save(dir.join("large.grid.npz"))
        .expect("the grid is saved");
    trips
}

fn plan(dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridpilot"));
    command.current_dir(dir).env("GRIDPILOT_DATA_DIR", dir);
    command.args(["plan", "--json", "--grid", "large.grid.npz"]);
    command
}

fn median_s<T>(cases: &[T], seconds: impl Fn(&T) -> f64) -> f64 {
    let mut times: Vec<_> = cases.iter().map(seconds).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The seconds that it takes to read the cells of a grid file into memory.
pub fn inflate_s(path: &Path) -> f64 {
    let began = Instant::now();
    let file = BufReader::new(File::open(path).expect("the grid"));
    let mut archive = zip::ZipArchive::new(file).expect("an archive");
    let mut cells = archive.by_name("cells.npy").expect("the cells");
    let mut bytes = vec![0; cells.size() as usize];
    cells.read_exact(&mut bytes).expect("they inflate");
    began.elapsed().as_secs_f64()
}

fn launch(dir: &Path, trips: &[Trip]) {
    let path = dir.join("large.grid.npz");
    // This process has memory to reuse, which one that has just been launched has not.
    let reused_s = median_s(trips, |_| inflate_s(&path));
    let inflate_s = median_s(trips, |_| {
        let mut command = Command::new(std::env::current_exe().expect("this program"));
        let output = command
            .arg(INFLATE_FLAG)
            .arg(&path)
            .output()
            .expect("it runs");
        String::from_utf8_lossy(&output.stdout)
            .trim()
            .parse()
            .expect("seconds")
    });
    let launch_s = median_s(trips, |(from, to)| {
        let began = Instant::now();
        let output = plan(dir)
            .args([format!("--from={from}"), format!("--to={to}")])
            .output();
        assert!(output.expect("gridpilot runs").status.success());
        began.elapsed().as_secs_f64()
    });
    println!(
        "=> read and inflate: {:.1} ms in a new process, {:.1} ms into reused memory; \
         launch to exit with one route: {:.1} ms",
        inflate_s * 1e3,
        reused_s * 1e3,
        launch_s * 1e3
    );
    judge("launch against inflating", launch_s / inflate_s, ..=10.0);
}

struct Batch {
    /// Until the first answer.
    ready_s: f64,
    /// From there to the last.
    planning_s: f64,
    /// Known only on Linux.
    peak_mb: Option<f64>,
}

fn batch(dir: &Path, settings: &[&str]) -> Batch {
    let mut command = plan(dir);
    command
        .args(["--queries", "trips.csv"])
        .args(settings.iter().flat_map(|setting| ["--set", setting]));
    let began = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .expect("gridpilot runs");
    let answers = BufReader::with_capacity(1 << 16, child.stdout.take().expect("a pipe"));
    let (mut ready_s, mut done_s, mut peak_mb) = (None, 0.0, None);
    for (index, line) in answers.lines().enumerate() {
        assert!(line.expect("a line").starts_with(r#"{"ok":true"#));
        done_s = began.elapsed().as_secs_f64();
        ready_s.get_or_insert(done_s);
        if index % 50 == 0 {
            peak_mb = peak_resident_mb(child.id()).or(peak_mb);
        }
    }
    assert!(child.wait().expect("gridpilot ends").success());
    let ready_s = ready_s.expect("an answer");
    Batch {
        ready_s,
        planning_s: done_s - ready_s,
        peak_mb,
    }
}
