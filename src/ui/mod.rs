//! The console and the replay viewer. They draw from snapshots, and never wait on a tick.

mod chord;
mod console;
mod editor;
mod forecast;
mod incoming;
mod keys;
mod layout;
mod log;
mod map;
mod news;
mod panels;
mod picker;
mod remedies;
mod replay;
mod sheet;
mod terminal;
mod text;
mod theme;
mod typed;
mod view;

use std::io::{IsTerminal, stdin, stdout};

use tokio::sync::broadcast;

use crate::config::Config;
use crate::runtime::{Event, Options, PilotCommand, Runtime, guard_exits};
use crate::say::{Context, Problem};
use crate::store::maps::MapSource;
use crate::store::record::Recording;
use crate::words::Lang;
use console::Console;
use keys::Scope;
use replay::Viewer;
use terminal::Terminal;
use view::View;

/// Whether there is a terminal to draw on and to type at.
pub(crate) fn has_terminal() -> bool {
    stdin().is_terminal() && stdout().is_terminal()
}

/// Runs the console until the operator leaves, sending the `opening` commands first.
///
/// If the settings or the map are broken it opens all the same, to say so, on
/// the demo map: never on the live game.
pub(crate) fn console(
    config: Result<Config, Problem>,
    start: impl FnOnce(&Config) -> Result<(Runtime, broadcast::Receiver<Event>), Problem>,
    opening: Vec<PilotCommand>,
) -> Result<(), Problem> {
    log::capture()?;
    let settings = config.and_then(|config| Ok((View::new(&config, Scope::Console)?, config)));
    let (view, mut config, problem) = match settings {
        Ok((view, config)) => (view, config, None),
        Err(problem) => (
            View::new(&Config::default(), Scope::Console)?,
            Config::default(),
            Some(problem),
        ),
    };
    let mut terminal = Terminal::take(config.console.mouse)?;
    terminal.say_working(view.lang)?;
    let started = problem.map_or_else(|| start(&config), Err);
    let ((runtime, events), problem) = match started {
        Ok(started) => (started, None),
        Err(problem) => {
            config.grid = Default::default();
            config.marks = Default::default();
            let demo = Runtime::start(&config, &Options::new(MapSource::new(&config, None, None)));
            (demo.context(problem.clone())?, Some(problem))
        }
    };
    let mut console = Console::new(view, config, runtime.handle().clone(), events);
    console.charts = Some(runtime.chart_in_use.clone());
    if let Some(problem) = &problem {
        console.show_problem(problem);
    } else if opening.is_empty() {
        console.offer_maps();
    } else {
        for command in opening {
            runtime.handle().send(command);
        }
    }
    let ended = terminal.run(&mut console);
    // The keys first, and then the terminal.
    drop(runtime);
    drop(terminal);
    ended.and(problem.map_or(Ok(()), Err))
}

/// Shows a recording until the operator leaves.
pub(crate) fn replay(config: &Config, recording: &Recording) -> Result<(), Problem> {
    log::capture()?;
    let view = View::new(config, Scope::Replay)?;
    let mut terminal = Terminal::take(config.console.mouse)?;
    terminal.say_working(view.lang)?;
    let mut viewer = Viewer::new(view, recording, Some(guard_exits()))?;
    terminal.run(&mut viewer)
}

/// Reads, completes and hints at `line` as the target line would. For fuzzing.
pub(crate) fn read_typed_line(line: &str) {
    let _ = typed::parse(line, Lang::Zh);
    typed::complete(line, &typed::Names::default(), Lang::Zh);
    typed::hint(line, Lang::Zh);
}
