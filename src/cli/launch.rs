//! Starts the runtime, and the control API on it if that is asked for.

use std::net::SocketAddr;
use std::path::PathBuf;

use tokio::sync::broadcast;

use crate::api::{self, Endpoint};
use crate::config::{Button, Config};
use crate::game::live::is_running;
use crate::geo::Spot;
use crate::runtime::{Event, Options, Runtime, SPEEDS};
use crate::say::Problem;
use crate::words::command_help as help;
use crate::words::{self, Lang};

const MAAEND_PROGRAM: &str = "MaaEnd.exe";
/// They start and stop it, whichever window is in front.
const MAAEND_HOTKEYS: [&str; 2] = ["F10", "F11"];

#[derive(Clone, Debug, clap::Args)]
pub(super) struct Launch {
    #[command(flatten)]
    pub map: super::MapArgs,
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, conflicts_with = "live", help = help::LAUNCH_FROM)]
    pub from: Option<Spot>,
    #[arg(long, help = help::GO_LIVE)]
    pub live: bool,
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "live", help = help::LAUNCH_SEED)]
    pub seed: u64,
    #[arg(long, value_name = "N", value_parser = speed, conflicts_with = "live", help = help::LAUNCH_SPEED)]
    speed: Option<f64>,
    #[arg(long, value_name = "FILE", help = help::LAUNCH_RECORD)]
    record: Option<PathBuf>,
    #[arg(long, value_name = "ADDRESS", value_parser = api::parse_address, num_args = 0..=1, default_missing_value = api::DEFAULT_ADDRESS, help = help::LAUNCH_LISTEN)]
    pub listen: Option<SocketAddr>,
}

fn speed(text: &str) -> Result<f64, Problem> {
    match text.parse() {
        Ok(speed) if SPEEDS.contains(&speed) => Ok(speed),
        _ if text == "max" => Ok(f64::INFINITY),
        _ => Err(words::runtime::NOT_A_SPEED.into()),
    }
}

impl Launch {
    pub fn options(&self, config: &Config) -> Options {
        Options {
            from: self.from,
            live: self.live,
            seed: self.seed,
            speed: self.speed,
            record: self.record.clone(),
            ..Options::new(self.map.source(config))
        }
    }

    /// The receiver has every event from the first.
    pub fn start(
        &self,
        config: &Config,
        options: &Options,
    ) -> Result<(Runtime, broadcast::Receiver<Event>, Option<Endpoint>), Problem> {
        let (runtime, events) = start_runtime(config, options)?;
        let serve = |address| runtime.host(|| api::start(address, config, &runtime));
        let access = self.listen.map(serve).transpose()?;
        Ok((runtime, events, access))
    }
}

pub(super) fn start_runtime(
    config: &Config,
    options: &Options,
) -> Result<(Runtime, broadcast::Receiver<Event>), Problem> {
    if options.live {
        warn_of_hotkeys(config);
    }
    Runtime::start(config, options)
}

pub(super) fn warn_of_hotkeys(config: &Config) {
    for warning in hotkey_warnings(config, Lang::chosen(config.console.language)) {
        tracing::warn!("{warning}");
    }
}

/// A sentence for each hotkey that the game, or a running MaaEnd, uses too.
pub(super) fn hotkey_warnings(config: &Config, lang: Lang) -> Vec<String> {
    clashes(config, is_running(MAAEND_PROGRAM), lang)
}

fn clashes(config: &Config, has_maaend: bool, lang: Lang) -> Vec<String> {
    let shown = |(name, key): (_, Button)| (name, key.label());
    let with_game = (config.input.hotkeys_in_use().map(shown))
        .map(|(name, key)| words::trip::hotkey_in_use(lang, name, &key));
    let with_maaend = (config.input.hotkeys().map(shown).into_iter())
        .filter(|(_, key)| has_maaend && MAAEND_HOTKEYS.contains(&key.as_str()))
        .map(|(name, key)| words::doctor::hotkey_of_maaend(lang, name, &key));
    with_game.chain(with_maaend).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_running_maaend_is_named_for_each_hotkey_that_it_shares() {
        let mut config = Config::default();
        assert!(clashes(&config, false, Lang::En).is_empty());
        assert_eq!(clashes(&config, true, Lang::En).len(), 2);
        config.set("input.pause_hotkey=home").unwrap();
        let said = clashes(&config, true, Lang::En).concat();
        assert!(said.contains("MaaEnd is running, and F11") && !said.contains("F10"));
    }
}
