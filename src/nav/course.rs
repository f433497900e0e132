//! The part of a route that is being carried out: one walk, and the ride that ends it.
//!
//! What lies past the ride is planned afresh from wherever the ride really ends.

use std::sync::Arc;

use super::follower::Follower;
use super::ground::Ground;
use crate::config::Config;
use crate::geo::{Point, Point3};
use crate::mover::path_ahead;
use crate::plan::Route;

#[derive(Clone, Debug)]
pub(super) struct Course {
    pub route: Arc<Route>,
    pub follower: Follower,
    /// The known ground that the walk goes back to, before the route is planned again.
    pub is_backtrack: bool,
    /// Whether the walk is all of the route.
    is_whole: bool,
    /// The route's length and expected time past the end of the walk.
    pub beyond_m: f64,
    pub beyond_s: f64,
    /// The last waypoint for which the path ahead was announced.
    announced: usize,
}

impl Course {
    pub fn new(route: Route, start: Point, ground: &Ground, config: &Config) -> Self {
        let end = route.waypoints.len() - 1;
        // On a growing map, the last leg may run on past the edge.
        let leaves_map = ground.grid().terrain_at(route.waypoints[end]).is_none();
        let last = route
            .zip_chains
            .first()
            .map_or(end - usize::from(leaves_map), |chain| chain.board_at);
        let walk = &route.waypoints[..=last];
        let follower = Follower::new(start, walk, &route.narrow_entries, ground, &config.nav);
        let walk_m: f64 = walk.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let (beyond_m, beyond_s) = match last == end {
            true => (0.0, 0.0),
            false => (
                route.length_m - walk_m,
                route.eta_s - walk_m / config.movement.sprint_speed,
            ),
        };
        Self {
            route: Arc::new(route),
            follower,
            is_backtrack: false,
            is_whole: last == end,
            beyond_m,
            beyond_s,
            announced: 0,
        }
    }

    /// A straight walk back to `known`, with `route` still on show.
    pub fn backtrack(self, start: Point, known: Point, ground: &Ground, config: &Config) -> Self {
        let follower = Follower::new(start, &[start, known], &[], ground, &config.nav);
        let beyond_m = self.remaining_m();
        let beyond_s = beyond_m / config.movement.sprint_speed;
        Self {
            follower,
            is_backtrack: true,
            beyond_m,
            beyond_s,
            announced: usize::MAX,
            ..self
        }
    }

    /// The racks of the ride at the end of the walk.
    pub fn chain(&self) -> Option<&[Point3]> {
        let chain = self
            .route
            .zip_chains
            .first()
            .filter(|_| !self.is_backtrack)?;
        Some(&chain.racks)
    }

    /// Whether the walk ends at the trip's goal.
    pub fn is_final(&self) -> bool {
        !self.is_backtrack && self.is_whole
    }

    pub fn remaining_m(&self) -> f64 {
        self.follower.remaining_m() + self.beyond_m
    }

    /// The next three waypoints, once each on setting out for waypoints 1, 4, 7 and so on.
    pub fn announce(&mut self) -> Vec<Point> {
        let next = self.follower.next_waypoint();
        let ahead = path_ahead(&self.route.waypoints, next).filter(|_| next > self.announced);
        let Some(ahead) = ahead else {
            return Vec::new();
        };
        self.announced = next;
        ahead.to_vec()
    }
}
