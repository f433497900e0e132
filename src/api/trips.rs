//! The character: its state, its routes and its orders.

use std::ops::RangeInclusive;
use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::reply::{JsonBody, JsonReply, Rejected, checked, done, within};
use super::{WithServices, library};
use crate::config::MOST_REACH_M;
use crate::geo::Spot;
use crate::nav::Status;
use crate::runtime::{PilotCommand, Refusal, RoundProgress};

const RADII_M: RangeInclusive<f64> = 0.1..=1000.0;
const REACHES_M: RangeInclusive<f64> = 0.0..=MOST_REACH_M;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Goal {
    to: Option<Spot>,
    place: Option<String>,
    radius_m: Option<f64>,
    reach_m: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlanQuery {
    from: Option<Spot>,
    to: Spot,
    reach_m: Option<f64>,
}

impl From<Refusal> for Rejected {
    fn from(why: Refusal) -> Self {
        Self::new(StatusCode::CONFLICT, json!(why), why)
    }
}

pub(super) async fn state(services: WithServices) -> JsonReply {
    let view = services.runtime.snapshot();
    let under_way = view.trip.as_ref().filter(|trip| trip.outcome.is_none());
    done(json!({
        "live": view.live,
        "map": view.map_name,
        "position": view.position,
        "y": view.y,
        "heading": view.heading,
        "paused": view.paused,
        "trip": under_way.map(trip),
        "teleport": view.awaited_teleport(),
        "last_trip": view.reports.back(),
        "round": view.round.as_ref().map(round),
        "day": view.day,
        "last_day": view.last_day,
        "offer": view.offer,
        "trouble": view.trouble,
    }))
}

fn trip(status: &Status) -> Value {
    let route = json!(status.route);
    json!({
        "goal": status.goal.at,
        "goal_y": status.goal.y,
        "state": status.state,
        "sync_reason": status.sync_reason,
        "hold": status.held,
        "remaining_m": status.remaining_m,
        "remaining_s": status.remaining_s,
        "waypoints": route["waypoints"],
        "heights": route["heights"],
        "legs": route["legs"],
        "next_waypoint": status.next_waypoint,
    })
}

fn round(round: &RoundProgress) -> Value {
    json!({
        "name": round.name,
        "stops": round.stops.len(),
        "current": round.current,
        "stop": round.stops.get(round.current).map(|stop| &stop.name),
        "waiting_s": round.waiting_s,
        "skipped": round.skipped,
        "loop": round.looping,
        "laps": round.laps,
    })
}

pub(super) async fn go(services: WithServices, JsonBody(goal): JsonBody<Goal>) -> JsonReply {
    let to = match (goal.to, goal.place) {
        (Some(to), None) => checked("to", to)?,
        (None, Some(name)) => library::place(&services, name).await?,
        _ => return Err(Rejected::bad_request("give either `to` or `place`")),
    };
    let command = PilotCommand::GoWithin {
        goal: to,
        radius_m: within("radius_m", goal.radius_m, RADII_M)?,
        reach_m: within("reach_m", goal.reach_m, REACHES_M)?,
    };
    order(services, command).await
}

/// Answers with the state once the command has acted.
pub(super) async fn order(services: WithServices, command: PilotCommand) -> JsonReply {
    ask(&services, command).await?;
    state(services).await
}

pub(super) async fn ask(services: &WithServices, command: PilotCommand) -> Result<(), Rejected> {
    let answer = services.runtime.ask(command).await;
    Ok(answer.ok_or_else(Rejected::quitting)??)
}

/// A client that hangs up cancels its search.
pub(super) async fn plan(
    services: WithServices,
    JsonBody(query): JsonBody<PlanQuery>,
) -> JsonReply {
    let view = services.runtime.snapshot();
    let from = query.from.or(view.spot()).ok_or(Refusal::NoPosition)?;
    let answered = Arc::new(Notify::new());
    let waker = answered.clone();
    let mut client = services.queue.client().waking(move || waker.notify_one());
    let chart = services.chart.borrow().clone();
    let mut request = chart.request(checked("from", from)?, checked("to", query.to)?);
    request.reach_m = within("reach_m", query.reach_m, REACHES_M)?;
    client.submit((), chart.planner(view.allow_unknown), request);
    let answer = loop {
        answered.notified().await;
        if let Some(answer) = client.poll() {
            break answer;
        }
    };
    match answer.result {
        Ok(route) => {
            let mut fields = json!(route);
            fields["plan_ms"] = json!(answer.took.as_secs_f64() * 1e3);
            done(fields)
        }
        Err(failure) => Ok(Json(
            json!({"ok": false, "reason": failure.reason(), "message": failure.to_string()}),
        )),
    }
}
