//! Starts the runtime, and the control API on it if that is asked for.

use std::net::SocketAddr;

use tokio::sync::broadcast;

use crate::api::{self, Endpoint};
use crate::config::Config;
use crate::runtime::{Event, Options, Runtime};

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
        let (runtime, events) = Runtime::start(config, &self.options)?;
        let serve = |address| runtime.host(|| api::start(address, config, &runtime));
        let access = self.listen.map(serve).transpose()?;
        Ok((runtime, events, access))
    }
}
