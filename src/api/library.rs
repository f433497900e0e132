//! What the user has stored: places, and rounds to run.

use std::time::Duration;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::broadcast::error::RecvError;

use super::reply::{JsonBody, JsonReply, Name, Rejected, done};
use super::{WithServices, trips};
use crate::files::quoted;
use crate::runtime::{Concern, Event, PilotCommand};
use crate::say::{Lang, Problem};
use crate::store::{RoundFile, Store};

/// A round that another order has overtaken never starts, and nothing says so.
const START_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OnMap {
    map: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RunOptions {
    #[serde(default)]
    restart: bool,
}

impl From<Problem> for Rejected {
    fn from(error: Problem) -> Self {
        Self::new(StatusCode::CONFLICT, "bad_file", error.say(Lang::En))
    }
}

/// Reads files on a thread that no tick waits for.
async fn with_store<T: Send + 'static>(
    services: &WithServices,
    read: impl FnOnce(&Store) -> Result<T, Rejected> + Send + 'static,
) -> Result<T, Rejected> {
    let store = services.store.clone();
    let task = tokio::task::spawn_blocking(move || read(&store));
    task.await.map_err(|_| Rejected::quitting())?
}

/// The rounds in the data folder, less any whose name would be taken for the path of another file.
fn listed(store: &Store) -> impl Iterator<Item = RoundFile> {
    store.round_names().into_iter().filter_map(|name| {
        let file = store.round(&name);
        (file.path.as_os_str() != name.as_str()).then_some(file)
    })
}

/// A caller's name is only compared, and never made a path of.
fn stored(store: &Store, name: &str) -> Result<RoundFile, Rejected> {
    let file = listed(store).find(|file| file.name.to_lowercase() == name.to_lowercase());
    file.ok_or_else(|| {
        let message = format!(
            "there is no round called {}; /v1/rounds lists them",
            quoted(name)
        );
        Rejected::new(StatusCode::NOT_FOUND, "no_such_round", message)
    })
}

pub(super) async fn places(
    services: WithServices,
    query: Result<Query<OnMap>, QueryRejection>,
) -> JsonReply {
    let asked = query.map_err(Rejected::bad_request)?.0.map;
    let map = asked.unwrap_or_else(|| services.runtime.snapshot().map_name.clone());
    let list = move |store: &Store| {
        let places = store.places().load().map_err(Problem::from)?;
        done(json!({"places": Vec::from_iter(places.on(&map))}))
    };
    with_store(&services, list).await
}

pub(super) async fn rounds(services: WithServices) -> JsonReply {
    let list = |store: &Store| {
        let row = |file: RoundFile| match (file.load(), file.name) {
            (Ok(it), name) => {
                json!({"name": name, "map": it.map, "loop": it.looping, "stops": it.stops.len()})
            }
            (Err(error), name) => json!({"name": name, "error": error}),
        };
        let rows: Value = listed(store).map(row).collect();
        done(json!({"rounds": rows}))
    };
    with_store(&services, list).await
}

pub(super) async fn round(services: WithServices, Name(name): Name) -> JsonReply {
    let show = move |store: &Store| {
        let file = stored(store, &name)?;
        let mut fields = json!(file.load()?);
        fields["name"] = json!(file.name);
        done(fields)
    };
    with_store(&services, show).await
}

/// Answers once the round has started, or is known not to.
pub(super) async fn run(
    services: WithServices,
    Name(name): Name,
    JsonBody(RunOptions { restart }): JsonBody<RunOptions>,
) -> JsonReply {
    // A damaged round has a reason of its own.
    let check = move |store: &Store| {
        let file = stored(store, &name)?;
        Ok(file.load().map(|_| file.name)?)
    };
    let name = with_store(&services, check).await?;
    let mut events = services.runtime.events();
    trips::ask(&services, PilotCommand::StartRound { name, restart }).await?;
    let start = async {
        loop {
            match events.recv().await {
                Ok(Event::RoundStarted { .. }) | Err(RecvError::Closed) => return Ok(()),
                Ok(Event::Warning {
                    about: Concern::Round,
                    detail,
                }) => {
                    return Err(Rejected::new(
                        StatusCode::CONFLICT,
                        "cannot_run",
                        detail.say(Lang::En),
                    ));
                }
                _ => {}
            }
        }
    };
    let started = tokio::time::timeout(START_PATIENCE, start).await;
    started.unwrap_or(Ok(()))?;
    trips::state(services).await
}
