//! Walking on a map that a survey is still drawing.

use crate::geo::Point;
use crate::grid::{Grid, Terrain};
use crate::nav::Reason;
use crate::nav::context::Context;
use crate::nav::course::Course;
use crate::nav::floor_track::ToldHeight;
use crate::nav::outputs::Ask;
use crate::plan::{NoRoute, Request, Route, RouteSource};

/// The character goes on while a new route is found, if this much of the old one is clear.
const CLEAR_AHEAD_M: f64 = 6.0;
/// It stops this far short of ground that has not been seen.
const UNSEEN_AHEAD_M: f64 = 2.5;
/// How long a map is given to be drawn again for a character that is on none of its floors.
const REDRAW_S: f64 = 2.0;
/// The way in to a cave or a house is looked for within this many cells of a goal inside it.
const WAY_IN_CELLS: i32 = 48;
/// Each new map brings a new route, so one is told of only if its length changes by this share...
const NEWS_SHARE: f64 = 0.1;
/// ...and this much more.
const NEWS_M: f64 = 3.0;

/// How far the search for a route on the newest map has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Renewal {
    #[default]
    Needless,
    Wanted,
    Asked,
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Surveying {
    renewal: Renewal,
    /// Since when the character has been waiting for the survey.
    waiting_since_s: Option<f64>,
}

impl Surveying {
    /// Judges `course` against a map that has just grown.
    pub fn review(&mut self, cx: &Context, course: &Course) -> Option<Ask> {
        match course.follower.clear_ahead_m(&cx.ground) {
            None if course.is_final() && ends_at_goal(&course.route, cx) || course.is_backtrack => {
            }
            Some(clear_m) if clear_m < CLEAR_AHEAD_M => return Some(Ask::DropCourse),
            _ => self.renewal = Renewal::Wanted,
        }
        None
    }

    pub fn wants_route(&self) -> bool {
        self.renewal != Renewal::Needless
    }

    /// The route on the new map, once it is there.
    pub fn poll(
        &mut self,
        request: impl FnOnce() -> Request,
        routes: &mut dyn RouteSource,
    ) -> Option<Result<Route, NoRoute>> {
        if self.renewal == Renewal::Wanted {
            routes.request(request());
            self.renewal = Renewal::Asked;
        }
        routes.poll()
    }

    pub fn interrupt(&mut self) {
        self.renewal = Renewal::Needless;
    }

    /// Whether the survey has yet to catch up with where the character stands.
    pub fn is_behind(&self, cx: &Context) -> bool {
        let grid = &cx.map.grid;
        let Some(at) = cx.estimator.position().filter(|_| grid.is_growing()) else {
            return false;
        };
        let is_early = |since_s| cx.clock.now_s - since_s < REDRAW_S;
        let is_afoot =
            |told: ToldHeight| cx.ground.floor_y().is_some_and(|y| told.fits([y; 2], cx));
        let told = grid.floors().and(cx.feet_m()).and(ToldHeight::of(cx));
        let has_no_floor = !told.is_none_or(is_afoot);
        is_unseen(grid, at) || has_no_floor && self.waiting_since_s.is_none_or(is_early)
    }

    pub fn wait(&mut self, cx: &Context) -> Option<Ask> {
        let waited_s = cx.clock.now_s - *self.waiting_since_s.get_or_insert(cx.clock.now_s);
        (waited_s >= cx.config.nav.pose_timeout_s).then_some(Ask::Finish(Reason::NoSurvey))
    }

    pub fn end_wait(&mut self) {
        self.waiting_since_s = None;
    }
}

/// Whether the next few steps are onto ground that the survey has yet to show.
pub(in crate::nav) fn is_at_frontier(cx: &Context, course: &Course) -> bool {
    let (grid, ahead) = (&cx.map.grid, course.lead_m..=course.lead_m + UNSEEN_AHEAD_M);
    let mut knots = course.follower.line().knots(ahead).iter();
    grid.is_growing() && knots.any(|knot| is_unseen(grid, knot.at))
}

/// Whether `route` is worth telling of, in place of one that had `old_m` left.
pub(in crate::nav) fn is_news(route: &Route, old_m: f64) -> bool {
    (route.length_m - old_m).abs() > NEWS_SHARE * old_m + NEWS_M
}

/// The nearest unseen ground to the goal. It joins only the top floor, yet may hide the way to another.
pub(in crate::nav) fn unseen_by_goal(cx: &Context) -> Option<Point> {
    let grid = &cx.map.grid;
    grid.floors().filter(|_| grid.is_growing())?;
    let (goal, reach) = (grid.cell_at(cx.goal.at), -WAY_IN_CELLS..=WAY_IN_CELLS);
    let row_of = |rows| (reach.clone()).map(move |cols| grid.centre(goal.offset(rows, cols)));
    let unseen = (reach.clone().flat_map(row_of)).filter(|&at| is_unseen(grid, at));
    unseen.min_by(|a, b| a.distance(cx.goal.at).total_cmp(&b.distance(cx.goal.at)))
}

/// A route that stops short, or on another floor, may be bettered on a new map.
fn ends_at_goal(route: &Route, cx: &Context) -> bool {
    let (goal, nav) = (cx.goal, &cx.config.nav);
    let end = route.end();
    end.at.distance(goal.at) <= nav.goal_radius_m && goal.is_level_with(end.y, nav.goal_height_m)
}

fn is_unseen(grid: &Grid, at: Point) -> bool {
    matches!(grid.terrain_at(at), None | Some(Terrain::Unknown))
}
