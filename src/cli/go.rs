//! `gridpilot go`: one trip with no console.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use super::trip::{Ending, GatherArg, RecordArg, exit_code};
use super::usage::{choice, heading, whole};
use super::{Invocation, MapArgs, output};
use crate::config::{Config, PoseMode};
use crate::game::sim::{Preset, ScheduledFault, World, start_for};
use crate::game::trial::{Scenario, Trial, TrialLogs, Verdict};
use crate::geo::Spot;
use crate::nav::{NavEvent, TripResult};
use crate::plan::{InlineRoutes, Planner, RouteSource};
use crate::runtime;
use crate::say::{Lang, Problem};
use crate::store;
use crate::store::demo;
use crate::store::record::StoredMap;
use crate::words::command_help as help;
use crate::words::one_trip as words;
use crate::words::usage::SIMULATOR_OPTIONS;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, required_unless_present = "scenario", help = help::GOAL)]
    to: Option<Spot>,
    #[command(flatten)]
    gather: GatherArg,
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    record: RecordArg,
    #[arg(long, conflicts_with_all = ["from", "seed", "scenario", "conditions", "pose", "tick_ms", "fault", "trace"], help = help::GO_LIVE)]
    live: bool,

    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help_heading = heading(SIMULATOR_OPTIONS), help = help::GO_FROM)]
    from: Option<Spot>,
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = heading(SIMULATOR_OPTIONS), help = help::GO_SEED)]
    seed: u64,
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to", "from", "grid", "map_id", "marks", "teleports"], help_heading = heading(SIMULATOR_OPTIONS), help = help::GO_SCENARIO)]
    scenario: Option<PathBuf>,
    #[arg(long, default_value = "usual", value_parser = choice(help::preset), help_heading = heading(SIMULATOR_OPTIONS), help = help::GO_CONDITIONS)]
    conditions: Preset,
    #[arg(long, value_parser = choice(help::pose_mode), help_heading = heading(SIMULATOR_OPTIONS), help = help::GO_POSE)]
    pose: Option<PoseMode>,
    #[arg(long, value_name = "MS", value_parser = whole::<u32>(10..=200), help_heading = heading(SIMULATOR_OPTIONS), help = help::GO_TICK_MS)]
    tick_ms: Option<u32>,
    #[arg(long, value_name = "KIND[:KEY=VALUE,…]", help_heading = heading(SIMULATOR_OPTIONS), help = help::GO_FAULT)]
    fault: Vec<ScheduledFault>,
    #[arg(long, help_heading = heading(SIMULATOR_OPTIONS), help = help::GO_TRACE)]
    trace: bool,
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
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
    trial.trip.gather = args.gather.gathering(&trial.config)?.or(trial.trip.gather);

    let stored = || StoredMap::new(&name, path.as_deref(), &trial.map);
    let mut routes = InlineRoutes::new(Planner::new(trial.map.clone(), &trial.config));
    let verdict = simulate(
        &trial,
        &mut routes,
        &args.record,
        stored,
        args.trace,
        context,
    )?;

    let unmet = scenario.map_or(Vec::new(), |scenario| scenario.expect.unmet(&verdict));
    for problem in &unmet {
        output::note(words::unexpected(Lang::spoken(), problem));
    }
    Ok(if unmet.is_empty() {
        exit_code(verdict.outcome)
    } else {
        super::NOT_DONE.into()
    })
}

fn run_live(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    let goal = args.to.ok_or(words::NO_GOAL)?;
    let options = runtime::Options {
        record: args.record.record,
        live: true,
        ..runtime::Options::new(args.map.source(&context.config))
    };
    let gather = args.gather.gathering(&context.config)?;
    let (report, trouble) = super::live_trip::go_live(&context.config, &options, goal, gather)?;
    let mut ending = Ending::new(report.outcome, &report.summary, report.position, goal.at);
    ending.y = report.y;
    ending.detail = trouble;
    context.report(&ending, ending.text())?;
    Ok(exit_code(report.outcome))
}

/// The trip, its map's name and its grid's file.
fn trial_from_flags(
    args: &Args,
    config: &Config,
) -> Result<(Trial, String, Option<PathBuf>), Problem> {
    let goal = args.to.ok_or(words::NO_GOAL)?;
    let loaded = args
        .map
        .source(config)
        .in_world(store::Realm::Simulator)
        .load_or_demo()?;
    let start = match args.from {
        Some(start) => start,
        None if loaded.is_demo => demo::START.into(),
        None => start_for(&loaded.map.grid, goal.at)
            .ok_or(runtime::RuntimeFault::NoFreeStart)?
            .into(),
    };
    let room = World::new(loaded.base.grid.clone(), config).room_near(start);
    if let Some(room) = room.filter(|room| args.from.is_none() || room.at.distance(start.at) > 0.5)
    {
        output::note(words::starting_at(Lang::spoken(), room));
    }
    let mut trial = Trial::new(loaded.map, start, goal, config.clone(), args.seed);
    (trial.ground, trial.trip.banned_links) = (loaded.base, loaded.banned_links);
    Ok((trial, loaded.name, loaded.path))
}

/// Runs `trial`, with its recording and its trace if they are asked for, and reports it.
pub(super) fn simulate(
    trial: &Trial,
    routes: &mut dyn RouteSource,
    record: &RecordArg,
    stored: impl FnOnce() -> StoredMap,
    traces: bool,
    context: &Invocation,
) -> Result<Verdict, Problem> {
    let mut recorder = record.start(&trial.config, &trial.trip, stored)?;
    let _speaking = traces.then(super::progress::speaking);
    let mut stderr = io::LineWriter::new(io::stderr());
    let logs = TrialLogs {
        recorder: recorder.as_mut(),
        trace: if traces { Some(&mut stderr) } else { None },
    };
    let verdict = trial.run(routes, logs)?;
    report(&verdict, context)?;
    record.finish(recorder)?;
    Ok(verdict)
}

/// Prints how a simulated trip ended, by the truth.
fn report(verdict: &Verdict, context: &Invocation) -> io::Result<()> {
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
        ending.detail = Some((*failure).into());
    }
    for violation in &verdict.violations {
        output::note(words::broken_invariant(Lang::spoken(), *violation));
    }
    context.report(&ending, ending.text())
}
