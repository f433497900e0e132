//! `gridpilot go`: one trip with no console.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context as _;

use super::trip::{Ending, RecordArg, exit_code};
use super::{Invocation, MapArgs, output};
use crate::config::{Config, PoseMode};
use crate::game::sim::{Preset, ScheduledFault, World, start_for};
use crate::game::trial::{Onlookers, Scenario, Trial, Verdict};
use crate::geo::Spot;
use crate::nav::{NavEvent, Trip, TripResult};
use crate::plan::{InlineRoutes, Planner};
use crate::runtime;
use crate::store;
use crate::store::demo;
use crate::store::record::StoredMap;

const SIMULATOR: &str = "Simulator";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The goal
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, required_unless_present = "scenario")]
    to: Option<Spot>,
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    record: RecordArg,
    /// Drive the game, not the simulator
    #[arg(long, conflicts_with_all = ["from", "seed", "scenario", "conditions", "pose", "tick_ms", "fault", "trace"])]
    live: bool,

    /// The start [default: free ground a fair walk from the goal]
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help_heading = SIMULATOR)]
    from: Option<Spot>,
    /// The same seed gives the same trip
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = SIMULATOR)]
    seed: u64,
    /// Take the map, the trip and its faults from a scenario file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to", "from", "grid", "map_id", "marks", "teleports"], help_heading = SIMULATOR)]
    scenario: Option<PathBuf>,
    /// Speeds, delays and noise; --set simulator.KEY=VALUE fixes one
    #[arg(long, value_enum, default_value_t, help_heading = SIMULATOR)]
    conditions: Preset,
    /// Where the position comes from
    #[arg(long, value_enum, help_heading = SIMULATOR)]
    pose: Option<PoseMode>,
    /// The time between ticks
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(10..=200), help_heading = SIMULATOR)]
    tick_ms: Option<u32>,
    /// Make something go wrong, such as shove:at_s=5,distance_m=3; repeats
    #[arg(long, value_name = "KIND[:KEY=VALUE,…]", help_heading = SIMULATOR)]
    fault: Vec<ScheduledFault>,
    /// Print the truth and the controls at each tick, on standard error
    #[arg(long, help_heading = SIMULATOR)]
    trace: bool,
}

pub(super) fn run(args: Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    if args.live {
        return run_live(args, context);
    }
    let scenario = args.scenario.as_deref().map(Scenario::load).transpose()?;
    let (mut trial, name, path) = match &scenario {
        Some(scenario) => (
            scenario.trial(&context.config, args.seed)?,
            "scenario".to_owned(),
            None,
        ),
        None => trial_from_flags(&args, &context.config)?,
    };
    let config = &mut trial.config;
    config.simulator = args.conditions.apply(&config.simulator, args.seed);
    config.simulator.pose = args.pose.unwrap_or(config.simulator.pose);
    config.nav.tick_ms = args.tick_ms.unwrap_or(config.nav.tick_ms);
    trial.faults.extend(args.fault);

    let stored = || StoredMap::new(&name, path.as_deref(), &trial.map);
    let mut recorder = args.record.start(&trial.config, &trial.trip, stored)?;
    let mut stderr = io::LineWriter::new(io::stderr());
    let onlookers = Onlookers {
        recorder: recorder.as_mut(),
        trace: if args.trace { Some(&mut stderr) } else { None },
    };
    let verdict = trial.run(
        &mut InlineRoutes::new(Planner::new(trial.map.clone(), &trial.config)),
        onlookers,
    )?;
    report(&verdict, context)?;
    args.record.finish(recorder)?;

    let unmet = scenario.map_or(Vec::new(), |scenario| scenario.expect.unmet(&verdict));
    for problem in &unmet {
        output::note(format!("Not as the scenario expects: {problem}"));
    }
    Ok(if unmet.is_empty() {
        exit_code(verdict.outcome)
    } else {
        super::NOT_DONE.into()
    })
}

fn run_live(args: Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    let goal = args.to.context("give the goal as --to X,Z")?;
    let options = runtime::Options {
        grid: args.map.grid,
        map_id: args.map.map_id,
        marks: args.map.marks,
        teleports: args.map.teleports,
        record: args.record.record,
        live: true,
        ..Default::default()
    };
    let (report, trouble) = super::live_trip::go_live(&context.config, &options, goal)?;
    let mut ending = Ending::new(report.outcome, &report.summary, report.position, goal.at);
    ending.y = report.y;
    ending.detail = trouble;
    context.report(&ending, &ending)?;
    Ok(exit_code(report.outcome))
}

/// The trip, its map's name and its grid's file.
fn trial_from_flags(
    args: &Args,
    config: &Config,
) -> anyhow::Result<(Trial, String, Option<PathBuf>)> {
    let goal = args.to.context("give the goal as --to X,Z")?;
    let loaded = args
        .map
        .source(config)
        .in_world(store::Realm::Simulator)
        .load_or_demo()?;
    let start = match args.from {
        Some(start) => start,
        None if loaded.is_demo => demo::START.into(),
        None => start_for(&loaded.map.grid, goal.at)
            .context("the grid has no free cell to start on; give --from X,Z")?
            .into(),
    };
    let room = World::new(loaded.base.grid.clone(), config).room_near(start);
    if let Some(room) = room.filter(|room| args.from.is_none() || room.at.distance(start.at) > 0.5)
    {
        output::note(format!("Starting at {room}."));
    }
    let trial = Trial {
        ground: loaded.base,
        trip: Trip {
            banned_links: loaded.banned_links,
            start_y: start.y,
            ..Trip::to_spot(goal)
        },
        ..Trial::new(loaded.map, start, goal, config.clone(), args.seed)
    };
    Ok((trial, loaded.name, loaded.path))
}

/// Prints how a simulated trip ended, by the truth.
pub(super) fn report(verdict: &Verdict, context: &Invocation) -> io::Result<()> {
    let Verdict {
        outcome,
        status,
        truth,
        ..
    } = verdict;
    let mut ending = Ending::new(
        *outcome,
        &status.summary,
        Some(truth.position.ground()),
        verdict.goal,
    );
    ending.y = status.floor_y.and(Some(truth.position.y));
    ending.time_s = verdict.time_s;
    ending.distance_m = truth.tally.distance_m;
    if let (TripResult::Failed, Some(NavEvent::NoRoute { failure })) =
        (outcome.result, verdict.events.last())
    {
        ending.detail = Some(failure.message.clone());
    }
    for violation in &verdict.violations {
        output::note(format!("Broken invariant: {violation}."));
    }
    context.report(&ending, &ending)
}
