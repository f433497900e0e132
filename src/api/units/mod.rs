//! Timed units: points that move along planned routes at a set speed, with no game.

mod crowd;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{Notify, broadcast};
use tokio::time::MissedTickBehavior;

use super::WithServices;
use super::reply::{JsonBody, JsonReply, Name, Rejected, checked, done, within};
use crate::config::{Config, MovementConfig};
use crate::files::{limits, printable, quoted};
use crate::geo::Spot;
use crate::mover::STEP_S;
use crate::plan::PathQueue;
use crowd::{Crowd, UnitEvent};

/// Enough for every unit of a large crowd to have news in one step.
const EVENT_BACKLOG: usize = 1 << 14;
const SPEEDS: std::ops::RangeInclusive<f64> = 0.01..=1000.0;

pub(super) struct Host {
    crowd: Mutex<Crowd>,
    events: broadcast::Sender<UnitEvent>,
    /// A unit has been given an order.
    stirred: Notify,
    started: Instant,
    speeds: MovementConfig,
    max_units: usize,
}

impl Host {
    pub fn new(queue: &PathQueue, config: &Config) -> Self {
        Self {
            crowd: Mutex::new(Crowd::new(queue.client())),
            events: broadcast::Sender::new(EVENT_BACKLOG),
            stirred: Notify::new(),
            started: Instant::now(),
            speeds: config.movement.clone(),
            max_units: config.api.max_units,
        }
    }

    pub fn events(&self) -> broadcast::Receiver<UnitEvent> {
        self.events.subscribe()
    }

    /// Steps the units while any is busy, and sleeps while none is.
    pub async fn run(&self) {
        let mut steps = tokio::time::interval(Duration::from_secs_f64(STEP_S));
        steps.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            steps.tick().await;
            if !self.step() {
                self.stirred.notified().await;
            }
        }
    }

    fn step(&self) -> bool {
        let (mut crowd, now_s) = self.lock();
        let is_busy = crowd.step(now_s);
        for event in crowd.events.drain(..) {
            // Nobody need be listening.
            let _ = self.events.send(event);
        }
        is_busy
    }

    /// The time is read under the lock, so that the crowd never sees it go back.
    fn lock(&self) -> (MutexGuard<'_, Crowd>, f64) {
        let crowd = self.crowd.lock().unwrap_or_else(PoisonError::into_inner);
        (crowd, self.started.elapsed().as_secs_f64())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UnitSetup {
    at: Spot,
    speed: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UnitGoal {
    to: Spot,
}

fn no_such_unit(name: &str) -> Rejected {
    let message = format!("there is no unit called {}; PUT makes one", quoted(name));
    Rejected::new(StatusCode::NOT_FOUND, "no_such_unit", message)
}

fn describe(crowd: &Crowd, name: &str, now_s: f64) -> JsonReply {
    done(json!(
        crowd.view(name, now_s).ok_or_else(|| no_such_unit(name))?
    ))
}

pub(super) async fn list(services: WithServices) -> JsonReply {
    let units = {
        let (crowd, now_s) = services.units.lock();
        crowd.views(now_s)
    };
    done(json!({"units": units}))
}

pub(super) async fn show(services: WithServices, Name(name): Name) -> JsonReply {
    let (crowd, now_s) = services.units.lock();
    describe(&crowd, &name, now_s)
}

pub(super) async fn place(
    services: WithServices,
    Name(name): Name,
    JsonBody(setup): JsonBody<UnitSetup>,
) -> JsonReply {
    let host = &services.units;
    if name.chars().count() > limits::NAME_CHARS || printable(&name) != name {
        return Err(Rejected::bad_request(format!(
            "a name is at most {} printable characters",
            limits::NAME_CHARS
        )));
    }
    let mut speeds = host.speeds.clone();
    speeds.sprint_speed = within("speed", setup.speed, SPEEDS)?.unwrap_or(speeds.sprint_speed);
    let grid = services.chart.borrow().loaded.map.grid.clone();
    let (mut crowd, now_s) = host.lock();
    if crowd.count() >= host.max_units && crowd.view(&name, now_s).is_none() {
        let message = "there are as many units as api.max_units allows; delete one, or raise it";
        return Err(Rejected::new(
            StatusCode::CONFLICT,
            "too_many_units",
            message,
        ));
    }
    crowd.place(&name, checked("at", setup.at)?, grid, speeds);
    describe(&crowd, &name, now_s)
}

pub(super) async fn remove(services: WithServices, Name(name): Name) -> JsonReply {
    if !services.units.lock().0.remove(&name) {
        return Err(no_such_unit(&name));
    }
    done(json!({}))
}

pub(super) async fn send(
    services: WithServices,
    Name(name): Name,
    JsonBody(goal): JsonBody<UnitGoal>,
) -> JsonReply {
    let goal = checked("to", goal.to)?;
    let chart = services.chart.borrow().clone();
    let planner = chart.planner(services.runtime.snapshot().allow_unknown);
    let (mut crowd, now_s) = services.units.lock();
    let position = crowd
        .halt(&name, now_s)
        .ok_or_else(|| no_such_unit(&name))?;
    let mut request = chart.request(position, goal);
    // The teleport points are the player's.
    request.may_teleport = false;
    crowd.send(&name, planner, request);
    services.units.stirred.notify_one();
    describe(&crowd, &name, now_s)
}

pub(super) async fn halt(services: WithServices, Name(name): Name) -> JsonReply {
    let (mut crowd, now_s) = services.units.lock();
    crowd.halt(&name, now_s);
    describe(&crowd, &name, now_s)
}
