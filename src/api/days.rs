//! Gathering, several rounds in turn, and what has come of them.

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use jiff::Zoned;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::json;

use super::WithServices;
use super::library::{start, stored, with_store};
use super::reply::{JsonBody, JsonReply, Rejected, done, within};
use crate::runtime::{DayOrder, PilotCommand, Wish, gatherables, next_time_of_day};
use crate::say::{Lang, Problem};
use crate::store::history::{self, Totals};
use crate::store::{Realm, Store};

const USUAL_DAYS: u32 = 14;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Gather {
    items: Vec<String>,
    count: Option<std::num::NonZeroUsize>,
    until: Option<String>,
    #[serde(default)]
    all: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    rounds: Vec<String>,
    #[serde(default)]
    restart: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Days {
    days: Option<u32>,
}

pub(super) fn world(services: &WithServices) -> Realm {
    match services.runtime.snapshot().live {
        true => Realm::Game,
        false => Realm::Simulator,
    }
}

pub(super) async fn gather(services: WithServices, JsonBody(asked): JsonBody<Gather>) -> JsonReply {
    let until = asked
        .until
        .map(|text| next_time_of_day(&text, &Zoned::now()));
    let refusal =
        |problem: Problem| Rejected::bad_request(format!("`until`: {}", problem.say(Lang::En)));
    let wish = Wish {
        items: asked.items,
        count: asked.count.map(Into::into),
        until: until.transpose().map_err(refusal)?,
        ignores_regrowth: asked.all,
    };
    start(services, PilotCommand::StartDay(DayOrder::Gather(wish))).await
}

pub(super) async fn run(services: WithServices, JsonBody(asked): JsonBody<Run>) -> JsonReply {
    let Run { rounds, restart } = asked;
    let listed = move |store: &Store| {
        let own_name = |name: String| match name.ends_with('*') {
            true => Ok(name),
            false => stored(store, &name).map(|file| file.name),
        };
        rounds.into_iter().map(own_name).collect()
    };
    let names = with_store(&services, listed).await?;
    start(
        services,
        PilotCommand::StartDay(DayOrder::Rounds { names, restart }),
    )
    .await
}

pub(super) async fn items(services: WithServices) -> JsonReply {
    let (config, world) = (services.config.clone(), world(&services));
    with_store(&services, move |_| {
        done(json!({"items": gatherables(&config, world)?}))
    })
    .await
}

pub(super) async fn history(
    services: WithServices,
    query: Result<Query<Days>, QueryRejection>,
) -> JsonReply {
    let days = query
        .map_err(Rejected::bad_request)?
        .days
        .unwrap_or(USUAL_DAYS);
    within("days", Some(days.into()), 1.0..=history::MOST_DAYS.into())?;
    let world = world(&services);
    let totals = move |store: &Store| {
        let visits = store.history(world).since(history::start_of_last(days));
        done(json!(Totals::of(
            &visits.map_err(Problem::from)?,
            &TimeZone::system()
        )))
    };
    with_store(&services, totals).await
}
