//! `gridpilot soak`: many seeded trips on the simulator.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, ensure};
use clap::{ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Invocation, NOT_DONE, output};
use crate::files::printable;
use crate::game::soak::{self, Row, SoakReport, Venue};
use crate::game::trial::Onlookers;
use crate::store::maps::MapSource;

const MAX_TRIPS: u64 = 100_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Grids to share the trips among; "demo" is the built-in map [default: demo]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    grid: Vec<PathBuf>,
    /// Zip-line racks; a map with none is given some
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
    /// Trips in each row
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=MAX_TRIPS))]
    trips: u64,
    /// The rows to run [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    rows: Vec<Row>,
    /// The first trip's seed; the rest count up from it
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Run just the trip with this seed, on one grid and in one row
    #[arg(long, value_name = "SEED", conflicts_with_all = ["trips", "seed"])]
    only: Option<u64>,
    /// With --only: print the truth and the controls at each tick, on standard error
    #[arg(long, requires = "only")]
    trace: bool,
    /// With --only: record the trip to this file
    #[arg(long, value_name = "FILE", requires = "only")]
    record: Option<PathBuf>,
    /// Threads to run on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

pub(super) fn run(mut args: Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    if args.grid.is_empty() {
        args.grid.push("demo".into());
    }
    if args.rows.is_empty() {
        args.rows = Row::value_variants().to_vec();
    }
    args.rows.sort();
    args.rows.dedup();
    match args.only {
        Some(seed) => one_trip(&args, seed, context),
        None => all_trips(&args, context),
    }
}

/// Every grid is read before any trip, so that a bad one shows at once.
fn maps(args: &Args, context: &Invocation) -> anyhow::Result<Vec<(String, crate::plan::Map)>> {
    let mut config = context.config.clone();
    config.grid = Default::default();
    let load = |path: &PathBuf| {
        let file = (path.as_os_str() != "demo").then(|| path.clone());
        let loaded = MapSource::new(&config, file, args.marks.clone()).load_or_demo()?;
        Ok((printable(&path.to_string_lossy()), loaded.base))
    };
    args.grid.iter().map(load).collect()
}

fn all_trips(args: &Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    let maps = maps(args, context)?;
    let threads = args.threads.map_or(0, usize::from);
    let progress = ProgressBar::new(args.trips * args.rows.len() as u64).with_style(
        ProgressStyle::with_template("{wide_bar} {pos}/{len} trips, {eta} left")?,
    );

    let mut samples = Vec::new();
    for (index, (name, map)) in maps.iter().enumerate() {
        let venue = Venue::new(name, map.clone(), &context.config, &args.rows);
        let seeds = (0..args.trips)
            .skip(index)
            .step_by(maps.len())
            .map(|trip| trip + u64::from(args.seed));
        let wanted = seeds.clone().count() * args.rows.len();
        let found = soak::run(&venue, &args.rows, seeds, threads, || progress.inc(1));
        if found.len() < wanted {
            let missing = wanted - found.len();
            progress.suspend(|| {
                output::note(format!(
                    "{name}: found no suitable route for {missing} of {wanted} trips"
                ))
            });
        }
        samples.extend(found);
    }
    progress.finish_and_clear();
    ensure!(
        !samples.is_empty(),
        "no trip of 30 to 600 m was found; give a larger grid or other rows"
    );

    let report = SoakReport::new(&samples);
    context.report(&report, &report)?;
    if let Some(trip) = report.failures.first() {
        let (map, row, seed) = (&trip.map, trip.row.name(), trip.seed);
        output::note(format!(
            "To see one again, with the same settings: gridpilot soak --grid {map} --rows {row} --only {seed} --trace"
        ));
    }
    Ok(if report.broke_an_invariant() {
        NOT_DONE.into()
    } else {
        ExitCode::SUCCESS
    })
}

fn one_trip(args: &Args, seed: u64, context: &Invocation) -> anyhow::Result<ExitCode> {
    ensure!(
        args.grid.len() == 1 && args.rows.len() == 1,
        "--only needs the trip's one --grid and its one row in --rows"
    );
    let (name, map) = maps(args, context)?.remove(0);
    let venue = Venue::new(&name, map, &context.config, &args.rows);
    let (trial, route_m) =
        soak::trial(&venue, args.rows[0], seed).context("this seed has no trip on this map")?;
    output::note(format!(
        "From {} to {}, {route_m:.0} m.",
        trial.start, trial.trip.goal
    ));
    output::note(format!(
        "Conditions: {}",
        serde_json::to_string(&trial.config.simulator)?
    ));
    for fault in &trial.faults {
        output::note(format!("Fault: {fault}"));
    }
    let record = super::trip::RecordArg {
        record: args.record.clone(),
    };
    let stored = || crate::store::record::StoredMap::new(&name, None, &trial.map);
    let mut recorder = record.start(&trial.config, &trial.trip, stored)?;
    let mut stderr = io::LineWriter::new(io::stderr());
    let onlookers = Onlookers {
        recorder: recorder.as_mut(),
        trace: if args.trace { Some(&mut stderr) } else { None },
    };
    let verdict = trial.run(&mut venue.routes(&trial), onlookers)?;
    super::go::report(&verdict, context)?;
    record.finish(recorder)?;
    Ok(if verdict.violations.is_empty() {
        ExitCode::SUCCESS
    } else {
        NOT_DONE.into()
    })
}
