//! Walking on a map that a survey is still drawing.

use crate::grid::Terrain;
use crate::nav::{Navigator, Reason};
use crate::plan::{Map, RouteSource};

/// The character goes on while a new route is found, if this much of the old one is clear.
const CLEAR_AHEAD_M: f64 = 6.0;
/// It stops this far short of ground that has not been seen.
const UNSEEN_AHEAD_M: f64 = 2.5;
/// How long a map is given to be drawn again for a character that is on none of its floors.
const REDRAW_S: f64 = 2.0;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Surveying {
    /// A route on the new map is wanted, and whether it has been asked for.
    pub renewal: Option<bool>,
    /// Since when the character has been waiting for the survey.
    waiting_since_s: Option<f64>,
}

impl Navigator {
    /// The same world with other cells, as after a keep-out is drawn. A ride goes on to its end.
    pub(crate) fn replace_map(&mut self, map: Map) {
        self.ground.replace_grid(map.grid.clone());
        self.map = map;
        let walks_on = self.map.grid.is_growing() && self.zipping.is_none();
        let Some(course) = self.course.as_ref().filter(|_| walks_on) else {
            if self.can_plan() {
                self.drop_course();
            }
            return;
        };
        let clear_m = course.follower.clear_ahead_m(&self.ground);
        match clear_m {
            None if course.is_final() || course.is_backtrack => {}
            Some(clear_m) if clear_m < CLEAR_AHEAD_M => self.drop_course(),
            _ => self.surveying.renewal = Some(false),
        }
    }

    /// Changes to a route on the new map as soon as there is one, with no stop.
    pub(super) fn renew_route(&mut self, routes: &mut dyn RouteSource) {
        let (Some(is_asked), Some(start)) = (self.surveying.renewal, self.start()) else {
            return;
        };
        if self.unsticking.is_under_way() {
            return;
        }
        if !is_asked {
            routes.request(self.request(start));
            self.surveying.renewal = Some(true);
        }
        let Some(answer) = routes.poll() else { return };
        let old_m = self
            .course
            .as_ref()
            .map_or(0.0, |course| course.remaining_m());
        self.drop_course();
        if let Ok(route) = answer {
            let is_news = (route.length_m - old_m).abs() > 0.1 * old_m + 3.0;
            let told = self.events.len();
            self.take_route(route, start);
            if !is_news {
                self.events.truncate(told);
            }
        }
    }

    /// Whether the character stands where the survey has yet to catch up with it.
    pub(super) fn is_ahead_of_survey(&self) -> bool {
        let grid = &self.map.grid;
        let Some(at) = self.estimator.position().filter(|_| grid.is_growing()) else {
            return false;
        };
        let is_early = |since_s| self.clock.now_s - since_s < REDRAW_S;
        let has_no_floor = self.feet_m.is_some() && grid.has_heights() && self.footing().is_none();
        matches!(grid.terrain_at(at), None | Some(Terrain::Unknown))
            || has_no_floor && self.surveying.waiting_since_s.is_none_or(is_early)
    }

    /// Whether the next few steps are onto ground that the survey has yet to show.
    pub(super) fn is_at_frontier(&self) -> bool {
        let grid = &self.map.grid;
        let Some(course) = self.course.as_ref().filter(|_| grid.is_growing()) else {
            return false;
        };
        let lead_m = self.walking.lead_m;
        let mut knots = course
            .follower
            .line()
            .knots(lead_m..=lead_m + UNSEEN_AHEAD_M)
            .iter();
        knots.any(|knot| matches!(grid.terrain_at(knot.at), None | Some(Terrain::Unknown)))
    }

    pub(super) fn wait_for_survey(&mut self) {
        let since_s = *self
            .surveying
            .waiting_since_s
            .get_or_insert(self.clock.now_s);
        if self.clock.now_s - since_s >= self.config.nav.pose_timeout_s {
            self.finish(Reason::NoSurvey);
        }
    }

    pub(super) fn end_survey_wait(&mut self) {
        self.surveying.waiting_since_s = None;
    }
}
