//! Starts the runtime, and the control API on it if that is asked for.

use std::net::SocketAddr;

use tokio::sync::broadcast;

use crate::api::{self, Endpoint};
use crate::config::Config;
use crate::runtime::{Event, Options, Runtime};
use crate::words::{self, Lang};

#[derive(Clone, Debug, clap::Args)]
pub(super) struct Launch {
    #[command(flatten)]
    pub options: Options,
    /// Serve the control API on this loopback address or port [default: 127.0.0.1:7878]
    #[arg(long, value_name = "ADDRESS", value_parser = api::parse_address, num_args = 0..=1, default_missing_value = api::DEFAULT_ADDRESS)]
    pub listen: Option<SocketAddr>,
}

impl Launch {
    /// The receiver has every event from the first.
    pub fn start(
        &self,
        config: &Config,
    ) -> anyhow::Result<(Runtime, broadcast::Receiver<Event>, Option<Endpoint>)> {
        let (runtime, events) = start_runtime(config, &self.options)?;
        let serve = |address| runtime.host(|| api::start(address, config, &runtime));
        let access = self.listen.map(serve).transpose()?;
        Ok((runtime, events, access))
    }
}

pub(super) fn start_runtime(
    config: &Config,
    options: &Options,
) -> anyhow::Result<(Runtime, broadcast::Receiver<Event>)> {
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

/// A sentence for each hotkey that the game uses too.
pub(super) fn hotkey_warnings(config: &Config, lang: Lang) -> Vec<String> {
    let in_use = config.input.hotkeys_in_use();
    in_use
        .map(|(name, key)| words::trip::hotkey_in_use(lang, name, &key.to_string().to_uppercase()))
        .collect()
}
