//! `gridpilot bridge`: the navigator on standard input and output, a line for a line.

use std::io;
use std::process::ExitCode;

use super::trip::{GatherArg, RecordArg, exit_code};
use super::{Invocation, MapArgs, NOT_DONE, output};
use crate::config::Config;
use crate::files::limits;
use crate::geo::Spot;
use crate::nav::{NavEvent, Navigator, Observation, Trip};
use crate::plan::{InlineRoutes, Planner};
use crate::runtime::run_teleport_command;
use crate::say::{self, Lang, Problem};
use crate::store::Store;
use crate::store::maps::Loaded;
use crate::store::record::lines::{Lines, parse_observation};
use crate::store::record::{RecordedNavigator, StoredMap};
use crate::words::command_help as help;
use crate::words::one_trip as words;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help = help::GOAL)]
    to: Spot,
    #[command(flatten)]
    gather: GatherArg,
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    record: RecordArg,
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    let config = &context.config;
    let loaded = args.map.source(config).load_or_demo()?;
    let trip = Trip {
        banned_links: loaded.banned_links.clone(),
        gather: args.gather.gathering(config)?,
        ..Trip::to(args.to)
    };
    let stored = || StoredMap::new(&loaded.name, loaded.path.as_deref(), &loaded.map);
    let recorder = args.record.start(config, &trip, stored)?;
    let mut planner = InlineRoutes::new(Planner::new(loaded.map.clone(), config));
    let mut navigator =
        RecordedNavigator::new(Navigator::new(loaded.map.clone(), config, trip), recorder);

    let mut lines = Lines::new(io::stdin().lock(), limits::LINE_BYTES);
    let (mut last_t, mut outcome) = (None, None);
    while outcome.is_none()
        && let Some(seen) = next_observation(&mut lines, last_t)?
    {
        let controls = navigator.tick(&seen, &mut planner);
        // Standard output is flushed at the end of every line.
        output::json(&controls)?;
        for event in navigator.get().events() {
            tracing::debug!("{:.2} {event}", seen.t);
            remember(event.hazards(), &loaded, config);
            if let NavEvent::TeleportWanted(to) = event {
                let to = crate::store::teleports::as_listed(&loaded.teleports, to);
                run_teleport_command(config, &loaded.name, &to, |ended| {
                    ended.unwrap_or_else(say::warn)
                });
            }
        }
        (last_t, outcome) = (Some(seen.t), controls.outcome);
    }
    args.record.finish(navigator.take_recorder())?;
    Ok(outcome.map_or(NOT_DONE.into(), exit_code))
}

/// They are saved at once, since the caller may end the program at any line.
fn remember(hazards: Vec<Spot>, map: &Loaded, config: &Config) {
    let overlay = || Store::open(config).overlay(&map.name, map.world);
    if config.learning.enabled
        && !hazards.is_empty()
        && let Err(error) = overlay().change(|overlay| overlay.fall(&map.base.grid, hazards))
    {
        tracing::warn!("{}", words::fall_forgotten(Lang::spoken(), error));
    }
}

fn next_observation(
    lines: &mut Lines<impl io::BufRead>,
    last_t: Option<f64>,
) -> Result<Option<Observation>, Problem> {
    let parsed = lines
        .next_line()
        .and_then(|line| line.map(|line| parse_observation(line, last_t)).transpose());
    parsed.map_err(|problem| words::in_standard_input(lines.blame(problem)))
}
