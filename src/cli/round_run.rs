//! `gridpilot round run` and `gridpilot round order`.

use std::process::ExitCode;

use indicatif::ProgressBar;

use super::launch::Launch;
use super::live_trip::ring_for;
use super::{Invocation, MapArgs, NOT_DONE, output};
use crate::config::Config;
use crate::geo::Spot;
use crate::nav::NavEvent;
use crate::runtime::{Chart, Concern, Event, PilotCommand, order_round};
use crate::say::{self, Lang, Problem};
use crate::store::maps::{DEMO, MapSource};
use crate::store::{Round, Store};
use crate::words::command_help as help;
use crate::words::{event_line, store_commands as words};

#[derive(clap::Args)]
pub(super) struct RunArgs {
    #[arg(help = help::ROUND_RUN_NAME)]
    round: String,
    #[arg(long, help = help::ROUND_RUN_RESTART)]
    restart: bool,
    #[arg(long, value_name = "N", value_parser = super::usage::whole::<u64>(1..=u32::MAX.into()), help = help::ROUND_RUN_LAPS)]
    laps: Option<u64>,
    #[command(flatten)]
    launch: Launch,
}

#[derive(clap::Args)]
pub(super) struct OrderArgs {
    #[arg(help = help::ROUND_RUN_NAME)]
    round: String,
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help = help::ROUND_ORDER_FROM)]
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

pub(super) fn run(args: RunArgs, context: &Invocation) -> Result<ExitCode, Problem> {
    let RunArgs {
        round: name,
        restart,
        laps,
        launch,
    } = args;

    let round = Store::open(&context.config).round(&name).load()?;
    // One that will be refused for what it lacks is not to be refused for its map first.
    let needs_map = !launch.live && round.fatal_lack().is_none();
    let config = match needs_map {
        true => config_for(&round, &context.config, &launch.map.source(&context.config)),
        false => context.config.clone(),
    };
    let mut options = launch.options(&config);
    options.laps = laps;
    if needs_map {
        options.speed.get_or_insert(f64::INFINITY);
        options.round = Some(round);
    }
    let (runtime, mut events, access) = launch.start(&config, &options)?;
    access.into_iter().for_each(say::inform);
    runtime
        .handle()
        .send(PilotCommand::StartRound { name, restart });
    let tell = |event: &Event| context.report(event, event_line(Lang::spoken(), event));
    while let Some(event) = runtime.next_event(&mut events, None) {
        match &event {
            Event::Warning {
                about: Concern::Round,
                detail,
            } => return Err(detail.clone()),
            Event::RoundEnded(report) => {
                tell(&event)?;
                let is_whole = report.finished && report.skipped.is_empty();
                return Ok(ExitCode::from(if is_whole { 0 } else { NOT_DONE }));
            }
            Event::Nav(NavEvent::TeleportWanted(_)) if launch.live => {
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
                event.log(Lang::spoken())
            }
            Event::Warning { .. } | Event::Paused { .. } | Event::Resumed => {
                event.log(Lang::spoken())
            }
            _ => tracing::debug!("{event}"),
        }
    }
    output::note(Lang::spoken().pick(words::NEVER_BEGAN));
    Ok(ExitCode::from(NOT_DONE))
}

pub(super) fn order(args: OrderArgs, context: &Invocation) -> Result<ExitCode, Problem> {
    let file = Store::open(&context.config).round(&args.round);
    let round = file.load()?;
    let config = config_for(&round, &context.config, &args.map.source(&context.config));
    let chart = Chart::new(args.map.source(&config).load_or_demo()?, &config);
    let bar = ProgressBar::new(round.stops.len() as u64 + u64::from(args.from.is_some()));
    let ordered = order_round(&file, &chart, &config, args.from, &|| bar.inc(1));
    bar.finish_and_clear();
    let ordered = ordered?;
    let line = event_line(Lang::spoken(), &ordered.clone().into());
    context.report(&ordered, line)?;
    Ok(ExitCode::SUCCESS)
}
