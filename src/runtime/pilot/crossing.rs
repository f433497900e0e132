//! The teleport to another map with which a round or a trip in the game may have to begin.
//!
//! A navigator knows one map, so it is not ticked until the character is on that one.

use super::{Activity, Pilot};
use crate::game::teleport_order::Maker;
use crate::geo::Point;
use crate::nav::{self, Controls, NavEvent, Observation, Pose, State};
use crate::plan::Teleport;
use crate::runtime::{Concern, Event, RuntimeFault};
use crate::store::TeleportPoint;
use crate::store::maps::is_same_map;
use crate::store::teleports::nearest_open;

/// A character that shows for this long with no position is somewhere that has no picture.
const LOST_S: f64 = 12.0;

pub(super) struct Crossing {
    map: String,
    /// Those that may be used, and where the nearest of them to is wanted.
    pub points: Vec<TeleportPoint>,
    aim: Point,
    to: Option<Teleport>,
    /// For how long the world has shown with no position, or the teleport has been awaited.
    waited_s: f64,
    /// Whether the character is known to be on another map, and not only lost.
    is_needed: bool,
}

impl Crossing {
    pub fn new(map: &str, points: Vec<TeleportPoint>, aim: Point) -> Option<Self> {
        (!map.is_empty() && !points.is_empty()).then(|| Self {
            map: map.into(),
            points,
            aim,
            to: None,
            waited_s: 0.0,
            is_needed: false,
        })
    }

    fn is_under_way(&self) -> bool {
        self.to.is_some()
    }
}

impl Pilot {
    /// For a trip on the chart in use, which the user may have named.
    pub(super) fn crossing_to_chart(&self, goal: Point) -> Option<Crossing> {
        let loaded = &self.chart.loaded;
        let is_open = |point: &&TeleportPoint| {
            (loaded.map.open_teleports()).any(|it| it.position.at == point.place.at)
        };
        let points = loaded.teleports.iter().filter(is_open).cloned().collect();
        let may = self.config.teleport.enabled && self.is_games_own(&loaded.name);
        Crossing::new(&loaded.name, points, goal)
            .filter(|_| may && self.player.is_live() && self.is_chart_named)
    }

    /// Whether a pose would call the map by this id. A grid that was named may go by any.
    fn is_games_own(&self, map: &str) -> bool {
        let mut areas = self.config.map_screen.sub_areas.iter();
        areas.any(|it| is_same_map(map, &it.map))
    }

    pub(super) fn is_crossing(&self) -> bool {
        self.crossing.as_ref().is_some_and(Crossing::is_under_way)
    }

    /// Does one tick of the crossing, and says whether the tick is spent.
    pub(super) fn cross(&mut self, seen: &Observation, running_s: f64) -> bool {
        let Some(crossing) = &self.crossing else {
            return false;
        };
        let here = seen
            .pose
            .as_ref()
            .filter(|it| it.trusted_position().is_some());
        let is_there = |pose: &Pose| {
            is_same_map(&crossing.map, &pose.map_id)
                || !crossing.is_under_way()
                    && self.chart.is_of(&crossing.map)
                    && !self.is_games_own(&crossing.map)
        };
        if here.is_some_and(is_there) {
            self.end_crossing(seen, true);
            return false;
        }
        let (settings, works_map) = (&self.config.teleport, self.player.game().works_map_screen());
        let has_failed = matches!(self.teleport_maker(), Some(Maker::Hand(_)));
        let is_other = |id: &str| !is_same_map(id, &crossing.map) && !id.is_empty();
        let is_elsewhere = here.is_some()
            || !self.chart.is_of(&crossing.map) && self.map_of_pose.id().is_some_and(is_other);
        let Some(crossing) = &mut self.crossing else {
            return false;
        };
        crossing.is_needed |= is_elsewhere;
        crossing.waited_s += running_s * f64::from(seen.hud.world || crossing.is_under_way());
        let is_lost = works_map && crossing.waited_s >= LOST_S;
        if !(crossing.is_under_way() || crossing.is_needed || is_lost) {
            return false;
        }
        if self.activity.paused().is_some() {
            return true;
        }
        let to = nearest_open(&crossing.points, crossing.aim);
        if to.is_none()
            || crossing.waited_s > settings.timeout_s
            || has_failed && !crossing.is_needed
        {
            self.end_crossing(seen, false);
            return false;
        }
        if let Some(to) = to.clone().filter(|_| to != crossing.to) {
            (crossing.to, crossing.waited_s) = (Some(to.clone()), 0.0);
            let (map, points) = (crossing.map.clone(), crossing.points.clone());
            (self.events).push(Event::Nav(NavEvent::TeleportWanted(to.clone())));
            self.begin_teleport(&map, &to, &points);
        }
        let controls = Controls {
            t: seen.t,
            state: State::Wait,
            teleport: to,
            ..Controls::default()
        };
        if !self.press(&controls) {
            self.stop();
        }
        true
    }

    fn end_crossing(&mut self, seen: &Observation, has_crossed: bool) {
        let Some(Crossing {
            map,
            to: Some(to),
            is_needed,
            ..
        }) = self.crossing.take()
        else {
            return;
        };
        self.end_teleport();
        // The time that it took is no part of the trip's wait for a pose.
        self.tell_navigator(nav::Command::Pause);
        self.drive(&Observation {
            pose: None,
            ..seen.clone()
        });
        if self.activity.paused().is_none() {
            self.tell_navigator(nav::Command::Resume);
        }
        if has_crossed {
            self.events.push(Event::Nav(NavEvent::Teleported(to)));
        } else if is_needed {
            let fault = RuntimeFault::NotCrossed { map };
            self.events.push(Event::warning(Concern::Teleport, fault));
            match self.activity {
                Activity::Trip(..) => self.tell_navigator(nav::Command::NoGrid),
                _ => self.stop(),
            }
        }
    }
}
