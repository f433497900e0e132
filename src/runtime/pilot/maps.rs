//! Keeps the chart in step with the pose, the operator's edits and what is learned.

use std::sync::Arc;

use super::Pilot;
use crate::config::Config;
use crate::geo::{Point, Spot};
use crate::nav::{self, Learned, Observation, Status};
use crate::plan::{Link, Request};
use crate::runtime::file_worker::Job;
use crate::runtime::{Chart, Edit, Event};
use crate::store::learn::Learner;

/// How often a recording is written out, and the player's own walking saved.
const SAVE_EVERY_S: f64 = 1.0;

/// Which map the character is on, and whether the chart shows it.
#[derive(Default)]
pub(super) struct MapOfPose {
    /// As the pose gives it; `None` until one has.
    map_id: Option<String>,
    is_opening: bool,
    /// The map has no grid, so the chart is still that of another.
    pub is_uncharted: bool,
}

impl MapOfPose {
    pub fn opening() -> Self {
        Self {
            is_opening: true,
            ..Self::default()
        }
    }

    pub fn id(&self) -> Option<&str> {
        self.map_id.as_deref().filter(|_| !self.is_opening)
    }

    pub fn is_known(&self) -> bool {
        self.map_id.is_some() && !self.is_opening && !self.is_uncharted
    }

    /// The operator may have mended the file since it failed to open.
    pub fn seek_again(&mut self) {
        if std::mem::take(&mut self.is_uncharted) {
            self.map_id = None;
        }
    }
}

/// What one trip hands on to the next.
pub(super) struct CarriedOver {
    pub learned: Learned,
    pub learner: Learner,
    /// Where the trip to a round's last stop failed, in a way that may mean a pit or a corner.
    pub trapped_at: Option<Point>,
    /// Bans of this run, which hold even if they could not be saved.
    unsaved_bans: Vec<Link>,
}

impl CarriedOver {
    pub fn new(config: &Config) -> Self {
        Self {
            learned: Learned::default(),
            learner: Learner::new(config),
            trapped_at: None,
            unsaved_bans: Vec::new(),
        }
    }
}

impl Pilot {
    /// Looks at the game. While the pose's map is being opened, there is no pose to act on.
    pub(super) fn observe(&mut self) -> Observation {
        let mut seen = self.player.game().observe();
        self.clock.now_s = seen.t;
        if let Some(pose) = seen.pose.as_ref().filter(|pose| pose.anchor_set)
            && let Some(near) = pose.position()
        {
            self.follow_map_id(&pose.map_id, near);
        }
        if self.map_of_pose.is_opening {
            seen.pose = None;
        }
        seen
    }

    fn follow_map_id(&mut self, map_id: &str, near: Point) {
        let is_same = |known: &String| known == map_id || map_id.is_empty();
        if self.map_of_pose.is_opening || self.map_of_pose.map_id.as_ref().is_some_and(is_same) {
            return;
        }
        self.save_findings();
        self.map_of_pose.map_id = Some(map_id.to_owned());
        self.map_of_pose.is_opening = true;
        self.send(Job::OpenMap {
            map_id: map_id.to_owned(),
            near,
        });
    }

    pub(super) fn map_opened(&mut self, chart: Option<Arc<Chart>>) {
        self.clock.active_s = self.clock.now_s;
        self.map_of_pose.is_opening = false;
        self.map_of_pose.is_uncharted = chart.is_none();
        if let Some(trip) = self.activity.trip() {
            trip.routes.is_charted = chart.is_some();
            // A navigator that has not set out would take the old chart for this map's.
            if chart.is_none() && !trip.has_set_out {
                trip.navigator.command(nav::Command::NoGrid);
            }
        }
        if chart.is_none() {
            self.sightings.position = None;
        }
        let Some(chart) = chart.filter(|chart| !Arc::ptr_eq(chart, &self.chart)) else {
            return;
        };
        // A navigator that has set out sees the new id, and asks for the map itself.
        if let Some(trip) = self.activity.trip().filter(|trip| !trip.has_set_out) {
            trip.replace_map(&chart);
        }
        self.end_recorded_round();
        self.carried_over.unsaved_bans.clear();
        (self.sightings.trail, self.sightings.position) = (Arc::default(), None);
        self.sightings.last_floor = Default::default();
        (self.advice.offer, self.advice.hover, self.advice.preview) = (None, None, None);
        self.events.push(Event::MapSwitched {
            map_id: chart.loaded.name.clone(),
        });
        self.use_chart(chart);
    }

    pub(super) fn map_updated(&mut self, chart: Arc<Chart>) {
        let (old, new) = (&self.chart.loaded.map, &chart.loaded.map);
        let has_changed = !Arc::ptr_eq(&old.grid, &new.grid)
            || old.amendments != new.amendments
            || old.teleports != new.teleports;
        if let Some(trip) = self.activity.trip().filter(|_| has_changed) {
            trip.replace_map(&chart);
        }
        self.use_chart(chart);
        if has_changed {
            self.hover(self.advice.hovering);
            self.preview_again();
        }
    }

    fn use_chart(&mut self, chart: Arc<Chart>) {
        if let Some(trip) = self.activity.trip() {
            trip.navigator.expect_map(&chart.stored);
            trip.routes.chart = chart.clone();
        }
        self.carried_over
            .unsaved_bans
            .retain(|link| !chart.loaded.banned_links.contains(link));
        self.chart = chart;
    }

    pub(super) fn banned_links(&self) -> Vec<Link> {
        [
            &self.chart.loaded.banned_links[..],
            &self.carried_over.unsaved_bans,
        ]
        .concat()
    }

    pub(super) fn request(&self, start: Spot, goal: Spot) -> Request {
        Request {
            banned_links: self.banned_links(),
            ..Request::new(start, goal)
        }
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        if edit == Edit::ClearBannedLinks {
            self.carried_over.unsaved_bans.clear();
        }
        self.send(Job::Edit(edit));
    }

    pub(super) fn ban(&mut self, link: Link) {
        if !self.chart.loaded.banned_links.contains(&link) {
            self.carried_over.unsaved_bans.push(link);
        }
        self.send(Job::Ban(link));
    }

    pub(super) fn learn_from(&mut self, seen: &Observation, trip: Option<&Status>) {
        if self.can_learn() {
            let floor_y = trip.map_or(self.sightings.last_floor.y, |trip| trip.floor_y);
            self.carried_over
                .learner
                .watch(&self.chart.loaded, seen, trip, floor_y);
        }
    }

    /// A grid that was named by hand may be of another map than the character is on.
    fn can_learn(&self) -> bool {
        let fits = |map_id: &String| !self.player.is_live() || self.chart.may_show(map_id);
        self.config.learning.enabled
            && !self.map_of_pose.is_uncharted
            && self.map_of_pose.map_id.as_ref().is_some_and(fits)
    }

    pub(super) fn save_findings(&mut self) {
        if let Some(findings) = self
            .carried_over
            .learner
            .take()
            .filter(|_| self.can_learn())
        {
            self.send(Job::Learn(findings));
        }
    }

    /// A trip's findings waits for its end, since each change to the map makes it plan again.
    pub(super) fn save_now_and_then(&mut self) {
        if self.clock.now_s < self.clock.saved_s + SAVE_EVERY_S {
            return;
        }
        self.clock.saved_s = self.clock.now_s;
        self.save_recording();
        if self.activity.trip().is_none() && self.jobs_out == 0 {
            self.save_findings();
        }
    }
}
