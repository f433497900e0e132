//! `gridpilot round run` and `gridpilot round order`.

use std::process::ExitCode;

use super::launch::Launch;
use super::live_trip::ring_for;
use super::{Invocation, MapArgs, NOT_DONE, output, progress};
use crate::geo::Spot;
use crate::nav::NavEvent;
use crate::runtime::{Chart, Concern, DayOrder, Event, PilotCommand, order_round};
use crate::say::{self, Lang, Problem};
use crate::store::{Round, Store};
use crate::words::command_help as help;
use crate::words::{day, event_line, store_commands as words};

#[derive(clap::Args)]
pub(super) struct RunArgs {
    #[arg(value_name = "ROUND", required = true, help = help::ROUND_RUN_NAMES)]
    rounds: Vec<String>,
    #[command(flatten)]
    running: Running,
}

/// The options of whatever runs rounds.
#[derive(clap::Args)]
pub(super) struct Running {
    #[arg(long, help = help::ROUND_RUN_RESTART)]
    restart: bool,
    #[arg(long, value_name = "N", value_parser = super::usage::whole::<u64>(1..=u32::MAX.into()), help = help::ROUND_RUN_LAPS)]
    laps: Option<u64>,
    #[command(flatten)]
    pub launch: Launch,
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

pub(super) fn run(args: RunArgs, context: &Invocation) -> Result<ExitCode, Problem> {
    let (store, restart) = (Store::open(&context.config), args.running.restart);
    let names = store.rounds_named(&args.rounds)?;
    let (command, first) = match &names[..] {
        [name] => {
            let (first, name) = (store.round(name).load()?, name.clone());
            (PilotCommand::StartRound { name, restart }, Some(first))
        }
        // Unless it is told where to start, the simulator goes to each map in turn by itself.
        _ => {
            let first = names.iter().find_map(|name| store.round(name).load().ok());
            let order = DayOrder::Rounds {
                names: args.rounds,
                restart,
            };
            let first = first.filter(|_| args.running.launch.from.is_some());
            (PilotCommand::StartDay(order), first)
        }
    };
    // One that will be refused for what it lacks is not to be refused for its map first.
    let first = first.filter(|it| it.fatal_lack().is_none());
    follow(command, first, &args.running, context)
}

/// Gives `command`, and tells how it goes until it is over. The simulator is started for the `first` round.
pub(super) fn follow(
    command: PilotCommand,
    first: Option<Round>,
    Running { laps, launch, .. }: &Running,
    context: &Invocation,
) -> Result<ExitCode, Problem> {
    let (lang, mut options) = (Lang::spoken(), launch.options(&context.config));
    options.laps = *laps;
    if !launch.live {
        options.speed.get_or_insert(f64::INFINITY);
        options.round = first;
    }
    let (runtime, mut events, access) = launch.start(&context.config, &options)?;
    access.into_iter().for_each(say::inform);
    let is_day = matches!(command, PilotCommand::StartDay(_));
    let mut planning = is_day.then(|| progress::spinner(lang.pick(day::PLANNING)));
    runtime.handle().send(command);
    let tell = |event: &Event| context.report(event, event_line(lang, event));
    // A program reads the same lines of a day as of a round.
    let tell_of_day = |event: &Event| match context.json {
        true => {
            event.log(lang);
            Ok(())
        }
        false => tell(event),
    };
    let code = |is_whole: bool| Ok(ExitCode::from(if is_whole { 0 } else { NOT_DONE }));
    while let Some(event) = runtime.next_event(&mut events, None) {
        match &event {
            Event::Warning {
                about: Concern::Round,
                detail,
            } if !is_day || planning.is_some() => return Err(detail.clone()),
            Event::DayPlanned(outline) => {
                planning = None;
                tell_of_day(&event)?;
                if outline.rounds == 0 {
                    return code(outline.unreachable == 0 || outline.regrowing > 0);
                }
            }
            Event::DayEnded(report) => {
                tell_of_day(&event)?;
                return code(report.finished && report.given_up.is_empty() && report.skipped == 0);
            }
            Event::RoundEnded(report) => {
                tell(&event)?;
                if !is_day {
                    return code(report.finished && report.skipped.is_empty());
                }
            }
            Event::TeleportByHand { .. } => {
                tell(&event)?;
                ring_for(&event);
            }
            Event::RoundStarted { .. }
            | Event::Nav(NavEvent::TeleportWanted(_) | NavEvent::Teleported(_))
            | Event::TeleportLocked(_)
            | Event::StopVisited { .. }
            | Event::StopSkipped { .. }
            | Event::RoundLapped { .. } => {
                tell(&event)?;
            }
            // Why a stop is skipped is told with it, but not why the whole round is interrupted.
            Event::TripEnded(report) if report.outcome.reason.ends_a_round() => {
                event.log(Lang::spoken())
            }
            Event::Warning { .. }
            | Event::TeleportStep(_)
            | Event::Paused { .. }
            | Event::Resumed => event.log(Lang::spoken()),
            _ => tracing::debug!("{event}"),
        }
    }
    output::note(Lang::spoken().pick(words::NEVER_BEGAN));
    Ok(ExitCode::from(NOT_DONE))
}

pub(super) fn order(args: OrderArgs, context: &Invocation) -> Result<ExitCode, Problem> {
    let file = Store::open(&context.config).round(&args.round);
    let round = file.load()?;
    let (config, source) = (&context.config, args.map.source(&context.config));
    let chart = Chart::new(source.unless_named(&round.map).load_or_demo()?, config);
    let places = round.stops.len() as u64 + u64::from(args.from.is_some());
    let bar = progress::count(Lang::spoken().pick(day::PLANNING_ORDER), places);
    let ordered = order_round(&file, &chart, config, args.from, &|| bar.inc(1))?;
    drop(bar);
    let line = event_line(Lang::spoken(), &ordered.clone().into());
    context.report(&ordered, line)?;
    Ok(ExitCode::SUCCESS)
}
