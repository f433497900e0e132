//! Timed units through the real `gridpilot serve`: how soon they set off, and how late their news is.
//!
//! `cargo bench --bench units`

mod common;

use std::io::BufRead;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gridpilot::config::Config;
use gridpilot::geo::Point;
use gridpilot::grid::{Cell, Grid};
use gridpilot::plan::{Map, Planner, Request};
use serde_json::{Value, json};

use common::server::{Client, Server};

const GRID: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/grids/demo_4.grid.npz");
const SPEED: f64 = 60.0;

/// Random trips of 100 m and more.
fn trips(planner: &Planner, count: usize) -> Vec<Request> {
    let (grid, mut random) = (&planner.map().grid, fastrand::Rng::with_seed(1));
    let mut point = || -> Point {
        grid.centre(Cell::new(
            random.i32(0..grid.rows() as i32),
            random.i32(0..grid.cols() as i32),
        ))
    };
    let is_long = |request: &Request| {
        planner
            .plan(request)
            .is_ok_and(|route| route.length_m >= 100.0)
    };
    std::iter::repeat_with(|| Request::new(point(), point()))
        .filter(is_long)
        .take(count)
        .collect()
}

fn measure(address: &str, planner: &Planner, trips: &[Request]) -> Result<()> {
    let began = Instant::now();
    ensure!(trips.iter().all(|trip| planner.plan(trip).is_ok()));
    let alone_s = began.elapsed().as_secs_f64();

    let (mut client, mut stream) = (Client::connect(address)?, Client::connect(address)?);
    let mut server_epoch = Instant::now();
    for (name, trip) in trips.iter().enumerate() {
        let unit = client.call(
            &format!("PUT /v1/units/{name}"),
            &json!({"at": trip.start, "speed": SPEED}),
        )?;
        let t = std::time::Duration::from_secs_f64(unit["t"].as_f64().context("no time")?);
        server_epoch = server_epoch.min(Instant::now() - t);
    }
    stream.send("GET /v1/events HTTP/1.0", "")?;
    let (ordered_s, count) = (server_epoch.elapsed().as_secs_f64(), trips.len());
    let listener = std::thread::spawn(move || listen(stream, server_epoch, count));
    for (name, trip) in trips.iter().enumerate() {
        client.call(
            &format!("POST /v1/units/{name}/move"),
            &json!({"to": trip.goal}),
        )?;
    }
    let (last_off_s, mut late_s) = listener.join().ok().context("the listener failed")??;
    late_s.sort_by(f64::total_cmp);
    let late_ms = |share: f64| 1e3 * late_s[(share * (late_s.len() - 1) as f64) as usize];
    let under_way_s = last_off_s - ordered_s;
    println!(
        "| {count} | {:.0} ms | {:.2} | {} | {:.0} ms | {:.0} ms |",
        1e3 * under_way_s,
        under_way_s / alone_s,
        late_s.len(),
        late_ms(0.5),
        late_ms(0.99)
    );
    Ok(())
}

/// Reads until all have arrived. Gives when the last set off, and how late each event was.
fn listen(stream: Client, server_epoch: Instant, count: usize) -> Result<(f64, Vec<f64>)> {
    let (mut under_way, mut arrived) = (std::collections::HashSet::new(), 0);
    let (mut last_off_s, mut late_s) = (0.0, Vec::new());
    for line in stream.0.lines() {
        let event: Value = serde_json::from_str(&line?)?;
        ensure!(
            event["event"] != "lagged" && event["event"] != "unit_no_route",
            "{event}"
        );
        let Some(t) = event["t"].as_f64() else {
            continue;
        };
        late_s.push(server_epoch.elapsed().as_secs_f64() - t);
        if under_way.insert(event["unit"].to_string()) {
            last_off_s = t;
        }
        arrived += usize::from(event["event"] == "unit_arrived");
        if arrived == count {
            break;
        }
    }
    ensure!(arrived == count, "only {arrived} of {count} arrived");
    Ok((last_off_s, late_s))
}

fn main() -> Result<()> {
    let home = tempfile::tempdir()?;
    let mut program = Command::new(env!("CARGO_BIN_EXE_gridpilot"));
    program.current_dir(&home).envs([
        ("GRIDPILOT_DATA_DIR", home.path()),
        ("GRIDPILOT_CONFIG_DIR", home.path()),
    ]);
    let server = Server::start(program, ["--grid", GRID])?;
    let planner = Planner::new(Map::new(Grid::load(GRID)?, Vec::new()), &Config::default());
    planner.prepare();
    let trips = trips(&planner, 1000);
    println!(
        "| Units | All under way in | ÷ planning them on one thread | Events | Late, median | Late, P99 |"
    );
    println!("|---|---|---|---|---|---|");
    [100, 1000]
        .into_iter()
        .try_for_each(|count| measure(&server.address, &planner, &trips[..count]))
}
