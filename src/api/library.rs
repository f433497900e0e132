//! What the user has stored: places, teleport points, and rounds to run.

use std::time::Duration;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::sync::broadcast::error::RecvError;

use super::reply::{JsonBody, JsonReply, Name, Rejected, done};
use super::{WithServices, days, trips};
use crate::files::quoted;
use crate::geo::Spot;
use crate::nav::Items;
use crate::runtime::{Concern, Event, PilotCommand};
use crate::say::{Lang, Problem};
use crate::store::{Round, RoundFile, Store, maps};

/// A round that another order has overtaken never starts, and nothing says so.
const START_PATIENCE: Duration = Duration::from_secs(30);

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
pub(super) async fn with_store<T: Send + 'static>(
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
pub(super) fn stored(store: &Store, name: &str) -> Result<RoundFile, Rejected> {
    let file = listed(store).find(|file| file.name.to_lowercase() == name.to_lowercase());
    file.ok_or_else(|| {
        let message = format!(
            "there is no round called {}; /v1/rounds lists them",
            quoted(name)
        );
        Rejected::new(StatusCode::NOT_FOUND, "no_such_round", message)
    })
}

fn map_asked(
    services: &WithServices,
    query: Result<Query<OnMap>, QueryRejection>,
) -> Result<String, Rejected> {
    Ok(match query.map_err(Rejected::bad_request)?.0.map {
        Some(typed) => maps::id_of(&services.config, &typed),
        None => services.runtime.snapshot().map_name.clone(),
    })
}

pub(super) async fn places(
    services: WithServices,
    query: Result<Query<OnMap>, QueryRejection>,
) -> JsonReply {
    let map = map_asked(&services, query)?;
    let list = move |store: &Store| {
        let places = store.places().load().map_err(Problem::from)?;
        done(json!({"places": Vec::from_iter(places.on(&map))}))
    };
    with_store(&services, list).await
}

/// Those of the map in use are as its routes have them.
pub(super) async fn teleports(
    services: WithServices,
    query: Result<Query<OnMap>, QueryRejection>,
) -> JsonReply {
    let (map, view) = (map_asked(&services, query)?, services.runtime.snapshot());
    let list = move |store: &Store| match map == view.map_name {
        true => done(json!({"teleports": view.teleports})),
        false => {
            done(json!({"teleports": store.teleports().load().map_err(Problem::from)?.on(&map)}))
        }
    };
    with_store(&services, list).await
}

/// The goal of a trip to the place that has this name on the map in use.
pub(super) async fn place(services: &WithServices, name: String) -> Result<Spot, Rejected> {
    let (view, config) = (services.runtime.snapshot(), services.config.clone());
    let find = move |store: &Store| {
        let places = store.places().load().map_err(Problem::from)?;
        let items = Items::known(&config).map_err(Problem::from)?;
        let place = places.target(&view.map_name, &name, view.spot(), &items);
        let unknown =
            |it: Problem| Rejected::new(StatusCode::NOT_FOUND, "no_such_place", it.say(Lang::En));
        Ok(view.goal_at(place.map_err(unknown)?.spot()))
    };
    with_store(services, find).await
}

pub(super) async fn create(
    services: WithServices,
    Name(name): Name,
    JsonBody(mut fields): JsonBody<Map<String, Value>>,
) -> JsonReply {
    let replace = fields
        .remove("replace")
        .map_or(Ok(false), serde_json::from_value);
    let replace = replace.map_err(|error| Rejected::bad_request(format!("`replace`: {error}")))?;
    // What `round` answers can be sent back as it is.
    fields.retain(|key, _| !["ok", "name"].contains(&&**key));
    if let Some(stops) = fields.remove("stops") {
        fields.insert("stop".into(), stops);
    }
    fields
        .entry("reach_m")
        .or_insert(json!(Round::made().reach_m));
    let mut round: Round = serde_json::from_value(fields.into()).map_err(Rejected::bad_request)?;
    round.map = maps::id_of(&services.config, &round.map);
    (round.validate()).map_err(|problem| Rejected::bad_request(problem.say(Lang::En)))?;
    let save = move |store: &Store| {
        let file = store.round(&name);
        if !file.is_stored || file.name.is_empty() {
            return Err(Rejected::bad_request(
                "a round needs a name that does not end in .toml",
            ));
        }
        if file.path.exists() && !replace {
            let message = format!(
                "there is a round called {}; `replace` replaces it",
                quoted(&name)
            );
            return Err(Rejected::new(StatusCode::CONFLICT, "round_exists", message));
        }
        file.create(round, replace)?;
        described(&file)
    };
    with_store(&services, save).await
}

fn described(file: &RoundFile) -> JsonReply {
    let mut fields = json!(file.load()?);
    fields["name"] = json!(file.name);
    done(fields)
}

pub(super) async fn rounds(services: WithServices) -> JsonReply {
    let world = days::world(&services);
    let list = move |store: &Store| {
        let runs = store.history(world).last_runs().load().unwrap_or_default();
        let row = |file: RoundFile| match (file.load(), file.name) {
            (Ok(it), name) => {
                json!({"name": name, "map": it.map, "loop": it.looping, "stops": it.stops.len(), "last_run": runs.of(&name)})
            }
            (Err(error), name) => json!({"name": name, "error": error}),
        };
        let rows: Value = listed(store).map(row).collect();
        done(json!({"rounds": rows}))
    };
    with_store(&services, list).await
}

pub(super) async fn round(services: WithServices, Name(name): Name) -> JsonReply {
    with_store(&services, move |store| described(&stored(store, &name)?)).await
}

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
    start(services, PilotCommand::StartRound { name, restart }).await
}

/// Answers with the state once the round has started or the day is planned, or is known not to.
pub(super) async fn start(services: WithServices, command: PilotCommand) -> JsonReply {
    let is_day = matches!(command, PilotCommand::StartDay(_));
    let mut events = services.runtime.events();
    trips::ask(&services, command).await?;
    let start = async {
        loop {
            match events.recv().await {
                Ok(Event::DayPlanned(outline)) if is_day => return Ok(Some(outline)),
                Ok(Event::RoundStarted { .. }) if !is_day => return Ok(None),
                Err(RecvError::Closed) => return Ok(None),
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
    let outline = started.unwrap_or(Ok(None))?;
    let mut state = trips::state(services).await?;
    if let Some(outline) = outline {
        state["planned"] = json!(outline);
    }
    Ok(state)
}
