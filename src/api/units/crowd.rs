//! Many timed units on one map. It reads no clock.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::config::MovementConfig;
use crate::geo::{Point, Spot, flat};
use crate::grid::Grid;
use crate::mover::{Mover, MoverEvent};
use crate::plan::{Answer, NoRoute, PathClient, Planner, Request};

pub(super) struct Crowd {
    units: BTreeMap<Arc<str>, Unit>,
    searches: PathClient<Arc<str>>,
    /// What has happened and has not been told yet.
    pub events: Vec<UnitEvent>,
}

struct Unit {
    mover: Mover,
    /// What it was last put or sent on.
    grid: Arc<Grid>,
    speeds: MovementConfig,
    state: UnitState,
    goal: Option<Spot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum UnitState {
    AtRest,
    Planning,
    Moving,
}

/// One unit at one instant.
#[derive(Debug, Serialize)]
pub(super) struct UnitView {
    pub name: Arc<str>,
    pub t: f64,
    #[serde(flatten, with = "flat::position")]
    pub position: Spot,
    pub state: UnitState,
    #[serde(flatten, with = "flat::goal")]
    pub goal: Option<Spot>,
    pub speed: f64,
    pub remaining_s: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(in crate::api) enum UnitEvent {
    PathAhead {
        unit: Arc<str>,
        t: f64,
        #[serde(flatten, with = "flat::position")]
        position: Spot,
        points: Vec<Point>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        heights: Vec<f64>,
    },
    UnitArrived {
        unit: Arc<str>,
        t: f64,
        #[serde(flatten, with = "flat::position")]
        position: Spot,
    },
    UnitNoRoute {
        unit: Arc<str>,
        t: f64,
        failure: NoRoute,
    },
}

impl Unit {
    fn advance(&mut self, name: &Arc<str>, now_s: f64, events: &mut Vec<UnitEvent>) {
        for event in self.mover.advance(now_s) {
            let unit = name.clone();
            events.push(match event {
                MoverEvent::PathAhead {
                    t,
                    position,
                    y,
                    points,
                    heights,
                } => UnitEvent::PathAhead {
                    unit,
                    t,
                    position: Spot::new(position, y),
                    points,
                    heights,
                },
                MoverEvent::Arrived { t, position, y } => {
                    (self.state, self.goal) = (UnitState::AtRest, None);
                    UnitEvent::UnitArrived {
                        unit,
                        t,
                        position: Spot::new(position, y),
                    }
                }
            });
        }
    }

    fn spot(&self, now_s: f64) -> Spot {
        Spot::new(
            self.mover.position(now_s),
            self.mover.height_on(&self.grid, now_s),
        )
    }

    fn view(&self, name: &Arc<str>, now_s: f64) -> UnitView {
        UnitView {
            name: name.clone(),
            t: now_s,
            position: self.spot(now_s),
            state: self.state,
            goal: self.goal,
            speed: self.speeds.sprint_speed,
            remaining_s: self.mover.time_left_s(now_s),
        }
    }
}

impl Crowd {
    pub fn new(searches: PathClient<Arc<str>>) -> Self {
        Self {
            units: BTreeMap::new(),
            searches,
            events: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.units.len()
    }

    pub fn view(&self, name: &str, now_s: f64) -> Option<UnitView> {
        self.units
            .get_key_value(name)
            .map(|(name, unit)| unit.view(name, now_s))
    }

    pub fn views(&self, now_s: f64) -> Vec<UnitView> {
        self.units
            .iter()
            .map(|(name, unit)| unit.view(name, now_s))
            .collect()
    }

    /// Puts a unit at rest on the floor nearest to `spot`, in place of any of that name.
    pub fn place(&mut self, name: &str, spot: Spot, grid: Arc<Grid>, speeds: MovementConfig) {
        self.remove(name);
        let y = grid
            .floors()
            .and(grid.ground_height(spot.at, spot.y).or(spot.y));
        let unit = Unit {
            mover: Mover::on(Spot::new(spot.at, y)),
            grid,
            speeds,
            state: UnitState::AtRest,
            goal: None,
        };
        self.units.insert(name.into(), unit);
    }

    pub fn remove(&mut self, name: &str) -> bool {
        self.searches.cancel(&name.into());
        self.units.remove(name).is_some()
    }

    /// Ends the unit's move or search, and gives its exact position.
    pub fn halt(&mut self, name: &str, now_s: f64) -> Option<Spot> {
        let unit = self.units.get_mut(name)?;
        let name = name.into();
        self.searches.cancel(&name);
        unit.advance(&name, now_s, &mut self.events);
        (unit.state, unit.goal) = (UnitState::AtRest, None);
        let spot = unit.spot(now_s);
        unit.mover = Mover::on(spot);
        Some(spot)
    }

    /// Queues the search for a halted unit's next move.
    pub fn send(&mut self, name: &str, planner: &Planner, request: Request) {
        if let Some(unit) = self.units.get_mut(name) {
            unit.grid = planner.map().grid.clone();
            (unit.state, unit.goal) = (UnitState::Planning, Some(request.goal));
            self.searches.submit(name.into(), planner, request);
        }
    }

    /// Sets off the units whose routes have come, and moves all on. Says whether any is busy.
    pub fn step(&mut self, now_s: f64) -> bool {
        while let Some(answer) = self.searches.poll() {
            self.set_off(answer, now_s);
        }
        let mut is_busy = false;
        for (name, unit) in &mut self.units {
            unit.advance(name, now_s, &mut self.events);
            is_busy |= unit.state != UnitState::AtRest;
        }
        is_busy
    }

    fn set_off(&mut self, answer: Answer<Arc<str>>, now_s: f64) {
        let Some(unit) = self.units.get_mut(&answer.mover) else {
            return;
        };
        match answer.result {
            Ok(route) => {
                unit.mover.start_route(now_s, &route, &unit.speeds);
                unit.state = UnitState::Moving;
            }
            Err(failure) => {
                (unit.state, unit.goal) = (UnitState::AtRest, None);
                self.events.push(UnitEvent::UnitNoRoute {
                    unit: answer.mover,
                    t: now_s,
                    failure,
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::plan::{Map, PathQueue};

    fn corridor() -> (Crowd, Planner) {
        let grid = Grid::sketch(&[&format!("{}#.", ".".repeat(41))]);
        let planner = Planner::new(Map::new(grid, Vec::new()), &Config::default());
        (Crowd::new(PathQueue::new(2).unwrap().client()), planner)
    }

    fn place(crowd: &mut Crowd, name: &str, sprint_speed: f64) {
        crowd.place(
            name,
            Point::new(0.5, 0.5).into(),
            Grid::sketch(&["."]).into(),
            MovementConfig {
                sprint_speed,
                ..Default::default()
            },
        );
    }

    fn send(crowd: &mut Crowd, planner: &Planner, name: &str, x: f64, now_s: f64) {
        let from = crowd.halt(name, now_s).unwrap();
        crowd.send(name, planner, Request::new(from, Point::new(x, 0.5)));
    }

    fn await_routes(crowd: &mut Crowd, now_s: f64) {
        while let Some(answer) = crowd.searches.wait() {
            crowd.set_off(answer, now_s);
        }
    }

    fn arrivals(crowd: &Crowd) -> Vec<(&str, f64, f64)> {
        let arrivals = crowd.events.iter().filter_map(|event| match event {
            UnitEvent::UnitArrived {
                unit, t, position, ..
            } => Some((&**unit, *t, position.at.x)),
            _ => None,
        });
        arrivals.collect()
    }

    #[test]
    fn a_new_move_starts_from_the_exact_position_and_the_newest_wins() {
        let (mut crowd, planner) = corridor();
        place(&mut crowd, "a", 4.0);
        send(&mut crowd, &planner, "a", 40.5, 0.0);
        await_routes(&mut crowd, 0.0);
        send(&mut crowd, &planner, "a", 30.5, 2.5);
        send(&mut crowd, &planner, "a", 2.5, 2.5);
        assert_eq!(crowd.view("a", 2.75).unwrap().position.at.x, 10.5);
        await_routes(&mut crowd, 3.0);
        assert!(crowd.step(4.0) && !crowd.step(99.0));
        assert_eq!(arrivals(&crowd), [("a", 5.0, 2.5)]);
    }

    #[test]
    fn each_of_many_units_arrives_at_its_own_time_or_is_told_why_not() {
        let (mut crowd, planner) = corridor();
        for speed in 1..=200 {
            place(&mut crowd, &speed.to_string(), speed.into());
            send(
                &mut crowd,
                &planner,
                &speed.to_string(),
                if speed == 7 { 42.5 } else { 40.5 },
                0.0,
            );
        }
        assert!(crowd.remove("8"));
        await_routes(&mut crowd, 0.0);
        assert!(!crowd.step(40.0));
        assert_eq!(arrivals(&crowd).len(), 198);
        for (name, t, x) in arrivals(&crowd) {
            assert!((t * name.parse::<f64>().unwrap() - 40.0).abs() < 1e-9 && x == 40.5);
        }
        assert!(matches!(&crowd.events[0], UnitEvent::UnitNoRoute { unit, .. } if &**unit == "7"));
    }
}
