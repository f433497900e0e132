//! `gridpilot soak`: many seeded trips on the simulator.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::ValueEnum;

use super::usage::{choice, whole};
use super::{Invocation, NOT_DONE, output};
use crate::files::printable;
use crate::game::soak::{self, Row, SoakMap, SoakReport};
use crate::grid::Grid;
use crate::plan::Map;
use crate::say::{Problem, ensure};
use crate::store::maps::MapSource;
use crate::words::command_help as help;
use crate::words::simulator as words;

const MAX_TRIPS: u64 = 100_000;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(long, value_name = "FILE", num_args = 1.., help = help::SOAK_GRID)]
    grid: Vec<PathBuf>,
    #[arg(long, value_name = "FILE", help = help::SOAK_MARKS)]
    marks: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = help::SOAK_TRUTH)]
    truth: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = whole::<u64>(1..=MAX_TRIPS), help = help::SOAK_TRIPS)]
    trips: u64,
    #[arg(long, value_parser = choice(help::row), value_delimiter = ',', help = help::SOAK_ROWS)]
    rows: Vec<Row>,
    #[arg(long, value_name = "N", default_value_t = 0, help = help::SOAK_SEED)]
    seed: u32,
    #[arg(long, value_name = "SEED", conflicts_with_all = ["trips", "seed"], help = help::SOAK_ONLY)]
    only: Option<u64>,
    #[arg(long, requires = "only", help = help::SOAK_TRACE)]
    trace: bool,
    #[arg(long, value_name = "FILE", requires = "only", help = help::SOAK_RECORD)]
    record: Option<PathBuf>,
    #[arg(long, value_name = "N", value_parser = whole::<u16>(1..=256), help = help::SOAK_THREADS)]
    threads: Option<u16>,
}

pub(super) fn run(mut args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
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

fn truth(args: &Args) -> Result<Option<Arc<Grid>>, Problem> {
    Ok(args
        .truth
        .as_ref()
        .map(Grid::load)
        .transpose()?
        .map(Arc::new))
}

/// Every grid is read before any trip, so that a bad one shows at once.
fn maps(args: &Args, context: &Invocation) -> Result<Vec<(String, Map)>, Problem> {
    let mut config = context.config.clone();
    config.grid = Default::default();
    let load = |path: &PathBuf| {
        let file = (path.as_os_str() != "demo").then(|| path.clone());
        let loaded = MapSource::new(&config, file, args.marks.clone()).load_or_demo()?;
        Ok((printable(&path.to_string_lossy()), loaded.base))
    };
    args.grid.iter().map(load).collect()
}

fn all_trips(args: &Args, context: &Invocation) -> Result<ExitCode, Problem> {
    let (maps, truth) = (maps(args, context)?, truth(args)?);
    let threads = args.threads.map_or(0, usize::from);
    let progress = super::progress::count("Trips", args.trips * args.rows.len() as u64);

    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(std::io::Error::other)?;
    let mut samples = Vec::new();
    for (index, (name, map)) in maps.iter().enumerate() {
        let soak_map =
            SoakMap::new(name, map.clone(), &context.config, &args.rows).on(truth.clone());
        let seeds = (0..args.trips)
            .skip(index)
            .step_by(maps.len())
            .map(|trip| trip + u64::from(args.seed));
        let wanted = seeds.clone().count() * args.rows.len();
        let found = pool.install(|| soak::run(&soak_map, &args.rows, seeds, || progress.inc(1)));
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
    ensure!(!samples.is_empty(), words::NO_TRIPS);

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

fn one_trip(args: &Args, seed: u64, context: &Invocation) -> Result<ExitCode, Problem> {
    ensure!(
        args.grid.len() == 1 && args.rows.len() == 1,
        words::ONLY_NEEDS_ONE
    );
    let (name, map) = maps(args, context)?.remove(0);
    let soak_map = SoakMap::new(&name, map, &context.config, &args.rows).on(truth(args)?);
    let (trial, route_m) =
        soak::trial(&soak_map, args.rows[0], seed).ok_or(words::NO_TRIP_FOR_SEED)?;
    output::note(format!(
        "From {} to {}, {route_m:.0} m.",
        trial.start.at, trial.trip.goal.at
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
    let routes = &mut soak_map.routes(&trial);
    let verdict = super::go::simulate(&trial, routes, &record, stored, args.trace, context)?;
    Ok(if verdict.violations.is_empty() {
        ExitCode::SUCCESS
    } else {
        NOT_DONE.into()
    })
}
