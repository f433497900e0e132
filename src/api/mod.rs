//! The control API: HTTP on loopback, behind a token. `docs/api.md` and `docs/openapi.json` describe it.

mod connections;
mod days;
mod guard;
mod library;
mod reply;
mod stream;
mod token;
mod trips;
mod units;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, header};
use axum::routing::{get, post, put};
use serde::Serialize;
use tokio::sync::watch;

use crate::config::Config;
use crate::files::limits;
use crate::plan::PathQueue;
use crate::runtime::{Chart, Handle, PilotCommand, Runtime};
use crate::say::{Context, Lang, Problem, Say, ensure};
use crate::store::Store;
use crate::words::runtime as words;
use reply::Rejected;

pub(crate) const DEFAULT_ADDRESS: &str = "127.0.0.1:7878";
const DESCRIPTION: &str = include_str!("../../docs/openapi.json");

/// What a client needs to know.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Endpoint {
    pub url: String,
    /// `None` if the token came from the environment.
    pub token_file: Option<PathBuf>,
}

impl Say for Endpoint {
    fn say(&self, lang: Lang) -> String {
        let token = self.token_file.as_deref();
        words::api_is_at(lang, &self.url, token.unwrap_or(token::VARIABLE.as_ref()))
    }
}

/// What the handlers share.
struct Services {
    runtime: Handle,
    chart: watch::Receiver<Arc<Chart>>,
    queue: PathQueue,
    units: units::Host,
    store: Store,
    config: Arc<Config>,
}

type WithServices = axum::extract::State<Arc<Services>>;

/// Reads `PORT` or `ADDRESS:PORT`, and refuses any address but loopback.
pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, Problem> {
    let port = text.strip_prefix("localhost:").unwrap_or(text);
    let address = match port.parse() {
        Ok(port) => SocketAddr::from((Ipv4Addr::LOCALHOST, port)),
        Err(_) => text.parse().or(Err(words::NOT_AN_ADDRESS))?,
    };
    ensure!(address.ip().is_loopback(), words::NOT_LOOPBACK);
    Ok(address)
}

/// Serves on the current executor, for as long as that runs.
pub(crate) fn start(
    address: SocketAddr,
    config: &Config,
    runtime: &Runtime,
) -> Result<Endpoint, Problem> {
    let listener =
        connections::CappedListener::bind(address).context(words::cannot_listen(address))?;
    let url = format!("http://{}", axum::serve::Listener::local_addr(&listener)?);
    let (token, token_file) = token::find_or_make(config)?;
    let guard = guard::Guard::new(&token, config.api.requests_per_second);
    let services = Arc::new(Services {
        units: units::Host::new(&runtime.queue, config),
        runtime: runtime.handle().clone(),
        chart: runtime.chart_in_use.clone(),
        queue: runtime.queue.clone(),
        store: Store::open(config),
        config: config.clone().into(),
    });
    let stepped = services.clone();
    tokio::spawn(async move { stepped.units.run().await });
    let router = routes()
        .layer(DefaultBodyLimit::max(limits::API_BODY_BYTES))
        .layer(axum::middleware::from_fn_with_state(
            Arc::new(guard),
            guard::check,
        ))
        .with_state(services);
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(Endpoint { url, token_file })
}

fn routes() -> Router<Arc<Services>> {
    let order = |command: PilotCommand| {
        post(move |services: WithServices| trips::order(services, command.clone()))
    };
    let description = async || ([(header::CONTENT_TYPE, "application/json")], DESCRIPTION);
    let routes = [
        ("/v1/openapi.json", get(description)),
        ("/v1/state", get(trips::state)),
        ("/v1/plan", post(trips::plan)),
        ("/v1/go", post(trips::go)),
        ("/v1/pause", order(PilotCommand::Pause)),
        ("/v1/resume", order(PilotCommand::Resume)),
        ("/v1/stop", order(PilotCommand::Stop)),
        ("/v1/skip", order(PilotCommand::SkipStop)),
        ("/v1/events", get(stream::events)),
        ("/v1/places", get(library::places)),
        ("/v1/rounds", get(library::rounds)),
        (
            "/v1/rounds/{name}",
            get(library::round).put(library::create),
        ),
        ("/v1/rounds/{name}/run", post(library::run)),
        ("/v1/run", post(days::run)),
        ("/v1/gather", post(days::gather)),
        ("/v1/items", get(days::items)),
        ("/v1/history", get(days::history)),
        ("/v1/teleports", get(library::teleports)),
        ("/v1/units", get(units::list)),
        (
            "/v1/units/{name}",
            put(units::place).get(units::show).delete(units::remove),
        ),
        ("/v1/units/{name}/move", post(units::send)),
        ("/v1/units/{name}/stop", post(units::halt)),
    ];
    let paths = routes.each_ref().map(|(path, _)| *path).join(", ");
    let message = format!("no such path; they are {paths}");
    let routes = routes.into_iter();
    routes
        .fold(Router::new(), |all, (path, methods)| {
            all.route(path, methods)
        })
        .fallback(async move || Rejected::new(StatusCode::NOT_FOUND, "not_found", message))
        .method_not_allowed_fallback(async || {
            let message = "this path takes another method; the Allow header names it";
            Rejected::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", message)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_addresses_are_taken() {
        for (text, address) in [
            ("80", "127.0.0.1:80"),
            ("localhost:0", "127.0.0.1:0"),
            ("[::1]:9", "[::1]:9"),
        ] {
            assert_eq!(parse_address(text).unwrap().to_string(), address);
        }
        for text in [
            "0.0.0.0:80",
            "[::]:80",
            "192.0.2.1:80",
            "example.com:80",
            "65536",
            "",
        ] {
            assert!(parse_address(text).is_err(), "{text}");
        }
    }
}
