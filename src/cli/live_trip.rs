//! One trip in the game, with no console.

use std::io::{IsTerminal, Write, stderr};
use std::time::Duration;

use super::launch::start_runtime;
use crate::config::Config;
use crate::geo::Spot;
use crate::nav::{Gathering, Reason};
use crate::runtime::{Event, Options, PauseCause, PilotCommand, TripReport};
use crate::say::{Lang, Problem};
use crate::words::one_trip as words;

/// Goes to `goal`, logging what happens. It gives up if the game does not come to the front.
///
/// With the report comes what was wrong with the game, if the trip failed for want of a pose.
pub(super) fn go_live(
    config: &Config,
    options: &Options,
    goal: Spot,
    gather: Option<Gathering>,
) -> Result<(TripReport, Option<Problem>), Problem> {
    let (runtime, mut events) = start_runtime(config, options)?;
    let handle = runtime.handle();
    handle.send(
        gather.map_or(PilotCommand::Go(goal), |what| PilotCommand::Gather {
            goal,
            what,
        }),
    );
    let mut patience = None;
    let report = loop {
        match runtime.next_event(&mut events, patience) {
            Some(Event::TripEnded(report)) => break report,
            Some(event) => {
                patience = match event {
                    Event::Paused {
                        cause: PauseCause::WaitingForGame,
                    } if handle.snapshot().awaited_teleport().is_none() => {
                        Some(Duration::from_secs_f64(config.nav.pose_timeout_s))
                    }
                    Event::Paused { .. } | Event::Resumed => None,
                    _ => patience,
                };
                event.log(Lang::spoken());
                ring_for(&event);
            }
            None => {
                let gave_up = !handle.snapshot().quitting;
                handle.send(PilotCommand::Stop);
                let mut rest = std::iter::from_fn(|| runtime.next_event(&mut events, patience));
                let report = rest.find_map(|event| match event {
                    Event::TripEnded(report) => Some(report),
                    _ => None,
                });
                let mut report = report.ok_or(words::CUT_SHORT)?;
                if gave_up {
                    report.outcome = Reason::PoseTimeout.into();
                }
                break report;
            }
        }
    };
    let is_blind = matches!(
        report.outcome.reason,
        Reason::PoseTimeout | Reason::HeadingLost
    );
    Ok((
        report,
        handle.snapshot().trouble.clone().filter(|_| is_blind),
    ))
}

/// Rings the terminal's bell if `event` is for the player, who is looking at the game.
pub(super) fn ring_for(event: &Event) {
    if event.is_for_player() && stderr().is_terminal() {
        // The event has been told in words too.
        let _ = stderr().write_all(b"\x07");
    }
}
