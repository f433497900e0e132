//! `gridpilot round run` and `gridpilot round order`.

use std::process::ExitCode;

use anyhow::bail;
use indicatif::ProgressBar;

use super::launch::Launch;
use super::live_trip::ring_for;
use super::{Invocation, MapArgs, NOT_DONE, output};
use crate::config::Config;
use crate::geo::Spot;
use crate::nav::NavEvent;
use crate::runtime::{Chart, Concern, Event, PilotCommand, order_round};
use crate::store::maps::{DEMO, MapSource};
use crate::store::{Round, Store};
use crate::words::event_line;

#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// The round's name, or a .toml file
    round: String,
    /// Begin at the first stop, even if the last run was interrupted
    #[arg(long)]
    restart: bool,
    /// End a looping round once it has done this many more laps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    laps: Option<u64>,
    #[command(flatten)]
    launch: Launch,
}

#[derive(clap::Args)]
pub(super) struct OrderArgs {
    /// The round's name, or a .toml file
    round: String,
    /// Where the round will be started from; without it, any stop may come first
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point)]
    from: Option<Spot>,
    #[command(flatten)]
    map: MapArgs,
}

/// With no grid named, the round's own map is looked for in `grid.dir`.
fn config_for(round: &Round, config: &Config, source: &MapSource) -> Config {
    let mut config = config.clone();
    if !source.is_named() && round.map != DEMO {
        config.grid.map_id.clone_from(&round.map);
    }
    config
}

pub(super) fn run(args: RunArgs, context: &Invocation) -> anyhow::Result<ExitCode> {
    let RunArgs {
        round: name,
        restart,
        laps,
        mut launch,
    } = args;
    let options = &mut launch.options;
    let round = Store::open(&context.config).round(&name).load()?;
    let mut config = context.config.clone();
    if !options.live {
        config = config_for(&round, &config, &options.source(&config));
        options.speed.get_or_insert(f64::INFINITY);
        options.round = Some(round);
    }
    let is_live = options.live;
    options.laps = laps;
    let (runtime, mut events, access) = launch.start(&config)?;
    if let Some(access) = access {
        tracing::info!("{access}");
    }
    runtime
        .handle()
        .send(PilotCommand::StartRound { name, restart });
    let tell = |event: &Event| context.report(event, event_line(output::lang(), event));
    while let Some(event) = runtime.next_event(&mut events, None) {
        match &event {
            Event::Warning {
                about: Concern::Round,
                detail,
            } => bail!("{detail}"),
            Event::RoundEnded(report) => {
                tell(&event)?;
                let is_whole = report.finished && report.skipped.is_empty();
                return Ok(ExitCode::from(if is_whole { 0 } else { NOT_DONE }));
            }
            Event::Nav(NavEvent::TeleportWanted(_)) if is_live => {
                tell(&event)?;
                ring_for(&event);
            }
            Event::RoundStarted { .. }
            | Event::Nav(NavEvent::TeleportWanted(_) | NavEvent::Teleported(_))
            | Event::StopVisited { .. }
            | Event::StopSkipped { .. }
            | Event::RoundLapped { .. } => {
                tell(&event)?;
            }
            // Why a stop is skipped is told with it, but not why the whole round is interrupted.
            Event::TripEnded(report) if report.outcome.reason.ends_a_round() => {
                event.log(output::lang())
            }
            Event::Warning { .. } | Event::Paused { .. } | Event::Resumed => {
                event.log(output::lang())
            }
            _ => tracing::debug!("{event}"),
        }
    }
    output::note("Interrupted before the round began");
    Ok(ExitCode::from(NOT_DONE))
}

pub(super) fn order(args: OrderArgs, context: &Invocation) -> anyhow::Result<ExitCode> {
    let file = Store::open(&context.config).round(&args.round);
    let round = file.load()?;
    let config = config_for(&round, &context.config, &args.map.source(&context.config));
    let chart = Chart::new(args.map.source(&config).load_or_demo()?, &config);
    let bar = ProgressBar::new(round.stops.len() as u64 + u64::from(args.from.is_some()));
    let ordered = order_round(&file, &chart, &config, args.from, &|| bar.inc(1));
    bar.finish_and_clear();
    let ordered = ordered?;
    let line = event_line(output::lang(), &ordered.clone().into());
    context.report(&ordered, line)?;
    Ok(ExitCode::SUCCESS)
}
