//! Runs the navigator again on what a recording saw.

use super::read::{Recording, Tick};
use crate::config::Config;
use crate::nav::{Controls, NavEvent, Navigator, Status};
use crate::plan::{InlineRoutes, Map, NoRoute, Planner, Request, Route, RouteSource};

/// What today's navigator made of one recorded tick.
#[derive(Clone, Debug)]
pub(crate) struct ReplayedTick {
    pub status: Status,
    pub events: Vec<NavEvent>,
    pub controls: Controls,
    pub map: Map,
}

impl Recording {
    /// A frame for each of `ticks`.
    pub fn replay(&self) -> impl Iterator<Item = ReplayedTick> {
        let mut navigator = Navigator::new(self.map.clone(), &self.config, self.trip.clone());
        let mut planner = InlineRoutes::new(Planner::new(self.map.clone(), &self.config));
        let mut map = self.map.clone();
        self.ticks.iter().map(move |tick| {
            if let Some(replacement) = &tick.replaced_map {
                map = replacement.clone();
                planner = InlineRoutes::new(Planner::new(map.clone(), &self.config));
                navigator.replace_map(map.clone());
            }
            for &command in &tick.commands {
                navigator.command(command);
            }
            let mut routes = AsRecorded {
                planner: &mut planner,
                config: &self.config,
                tick,
                polls: 0,
            };
            let controls = navigator.tick(&tick.seen, &mut routes);
            if let Some(new_map) = &tick.new_map {
                map = new_map.clone();
            }
            ReplayedTick {
                status: navigator.status(),
                events: navigator.events().to_vec(),
                controls,
                map: map.clone(),
            }
        })
    }

    /// The first tick that comes out otherwise than it was recorded, and what it gives now.
    pub fn first_difference(&self) -> Option<(usize, Controls)> {
        let now = self.replay().map(|frame| frame.controls);
        now.enumerate()
            .find(|(index, controls)| *controls != self.ticks[*index].controls)
    }
}

/// Searches again, but holds each answer back until the moment that it came.
struct AsRecorded<'a> {
    planner: &'a mut InlineRoutes,
    config: &'a Config,
    tick: &'a Tick,
    polls: u32,
}

impl RouteSource for AsRecorded<'_> {
    fn request(&mut self, request: Request) {
        self.planner.request(request);
    }

    fn poll(&mut self) -> Option<Result<Route, NoRoute>> {
        let answered = self.tick.answered.contains(&self.polls);
        self.polls += 1;
        answered.then(|| self.planner.poll())?
    }

    fn switch_map(&mut self, _map_id: &str) -> Option<Map> {
        let map = self.tick.new_map.clone()?;
        *self.planner = InlineRoutes::new(Planner::new(map.clone(), self.config));
        Some(map)
    }
}
