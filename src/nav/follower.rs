//! Keeps the character's place along one walked stretch of a route.

use super::ground::Ground;
use super::line::{Foot, Knot, Line};
use crate::config::NavConfig;
use crate::geo::{Point, Spot};

/// How far ahead along the line a shortcut is looked for.
const SHORTCUT_REACH_M: f64 = 25.0;
/// A route that begins this near is joined from where the character is, with no step back.
const REJOIN_M: f64 = 3.0;
/// This much of the line is as good as walked, so a wall there bars nothing.
const UNDERFOOT_M: f64 = 1.0;
/// The character is looked for only this far back along the line...
const SEARCH_BACK_M: f64 = 3.0;
/// ...and this far on, so that the far side of a hairpin is not taken for the near.
const SEARCH_ON_M: f64 = 4.0;
/// After a jump it is looked for this far each way, as it did not walk there.
const JUMP_SEARCH_M: f64 = 40.0;
/// A hidden line that is nearer than this is put down to an error of position, not to a wall.
const CUT_OFF_M: f64 = 1.2;
/// Round a bend, the line to a forecast place may be this many times the straight way...
const LEAD_FACTOR: f64 = 1.5;
/// ...give or take this much.
const LEAD_SPARE_M: f64 = 1.0;

#[derive(Clone, Debug)]
pub(super) struct Follower {
    line: Line,
    /// Where on the line the character was last seen.
    foot: Foot,
    /// Whether a wall stands between the character and the line.
    is_cut_off: bool,
    /// Whether the character is above or below the line, on another floor.
    is_off_floor: bool,
    /// The route's index of the next waypoint; the line's corner is one more.
    next_waypoint: usize,
    /// The narrow entries not yet dealt with, by distance along the line, last first.
    narrow_entries_m: Vec<f64>,
}

impl Follower {
    /// Follows `waypoints` from `start`, which the first of them need not be at.
    pub fn new(
        start: Spot,
        waypoints: &[Spot],
        narrow_entries: &[usize],
        ground: &Ground,
        config: &NavConfig,
    ) -> Self {
        let mut corners: Vec<Spot> = [start].iter().chain(waypoints).copied().collect();
        // An answer that took a few ticks begins where the character was, not where it is.
        if corners.len() > 2
            && start.at.distance(corners[1].at) < REJOIN_M
            && ground.is_passable(start)
            && ground.in_sight(start, corners[2])
        {
            corners[1] = start;
        }
        let line = Line::new(&corners, ground, config.steer_ahead);
        let narrow_entries_m = narrow_entries
            .iter()
            .rev()
            .filter_map(|&entry| line.corners_m().get(entry + 1).copied())
            .collect();
        Self {
            line,
            foot: Foot::default(),
            is_cut_off: false,
            is_off_floor: false,
            next_waypoint: 1,
            narrow_entries_m,
        }
    }

    pub fn line(&self) -> &Line {
        &self.line
    }

    pub fn along_m(&self) -> f64 {
        self.foot.along_m
    }

    /// The distance left, back to the line and then along it.
    pub fn remaining_m(&self) -> f64 {
        self.line.length_m() - self.foot.along_m + self.foot.off_m
    }

    pub fn next_waypoint(&self) -> usize {
        self.next_waypoint
    }

    /// The distances along the line at which the present straight begins and ends.
    pub fn straight_m(&self) -> (f64, f64) {
        let corners = self.line.corners_m();
        let end = (self.next_waypoint + 1).min(corners.len() - 1);
        (corners[end - 1], corners[end])
    }

    /// How far the line runs on before it meets ground that routes may not use, if it does.
    pub fn clear_ahead_m(&self, ground: &Ground) -> Option<f64> {
        let ahead = self
            .line
            .knots(self.foot.along_m + UNDERFOOT_M..=self.line.length_m());
        let is_barred = |pair: &&[Knot]| {
            let (from, to) = (pair[0].spot(), pair[1].spot());
            !ground.is_passable(to) || !ground.in_sight(from, to)
        };
        Some(ahead.windows(2).find(is_barred)?[0].along_m - self.foot.along_m)
    }

    pub fn is_off_route(&self, config: &NavConfig) -> bool {
        self.is_cut_off || self.is_off_floor || self.foot.off_m > config.off_route_m
    }

    pub fn is_off_floor(&self) -> bool {
        self.is_off_floor
    }

    /// Finds the character on the line. After a jump it may be anywhere along it.
    pub fn locate(&mut self, at: Point, jumped: bool, ground: &Ground, config: &NavConfig) {
        let from_m = self.foot.along_m;
        let (back_m, on_m) = if jumped {
            (JUMP_SEARCH_M, JUMP_SEARCH_M)
        } else {
            (SEARCH_BACK_M, SEARCH_ON_M)
        };
        let range = from_m - back_m..=from_m + on_m;
        let is_in_sight = |foot: Spot| ground.in_sight(at, foot);
        let found = self.line.foot(at, range.clone(), is_in_sight);
        // An estimate just inside a wall sees nothing, yet the character is where it should be.
        let nearest = found
            .or_else(|| self.line.foot(at, range, |_| true))
            .unwrap_or(self.foot);
        self.is_cut_off = found.is_none() && nearest.off_m > CUT_OFF_M;
        let is_level = |here| ground.is_level(here, self.line.spot(nearest.along_m));
        self.is_off_floor = found.is_none() && !ground.here.is_none_or(is_level);
        self.foot = nearest;

        if nearest.off_m > config.shortcut_radius_m {
            let entry_m = self
                .narrow_entries_m
                .last()
                .copied()
                .unwrap_or(f64::INFINITY);
            let range = nearest.along_m..=(nearest.along_m + SHORTCUT_REACH_M).min(entry_m);
            let is_near = |foot: Spot| foot.at.distance(at) <= config.shortcut_radius_m;
            if let Some(later) = self
                .line
                .foot(at, range, |foot| is_near(foot) && is_in_sight(foot))
            {
                (self.foot, self.is_cut_off, self.is_off_floor) = (later, false, false);
            }
        }
        while self
            .narrow_entries_m
            .last()
            .is_some_and(|&entry_m| entry_m < self.foot.along_m)
        {
            self.narrow_entries_m.pop();
        }
    }

    /// Where on the line the character will be when it has got to `ahead`.
    pub fn lead_m(&self, seen: Point, ahead: Point) -> f64 {
        let range = self.foot.along_m - LEAD_SPARE_M
            ..=self.foot.along_m + LEAD_FACTOR * seen.distance(ahead) + LEAD_SPARE_M;
        self.line
            .foot(ahead, range, |_| true)
            .map_or(self.foot.along_m, |foot| foot.along_m)
    }

    /// Whether a character at `lead_m` has reached the next waypoint short of the last.
    pub fn is_at_waypoint(&self, lead_m: f64, config: &NavConfig) -> bool {
        self.next_waypoint + 2 < self.line.corners_m().len()
            && lead_m >= self.straight_m().1 - config.waypoint_radius_m
    }

    pub fn pass_waypoint(&mut self) {
        self.next_waypoint += 1;
    }

    /// The distance along the line of a narrow entry at most `within_m` past `lead_m`.
    pub fn narrow_entry_m(&self, lead_m: f64, within_m: f64) -> Option<f64> {
        self.narrow_entries_m
            .last()
            .copied()
            .filter(|&entry_m| entry_m - lead_m <= within_m)
    }

    pub fn pass_narrow_entry(&mut self) {
        self.narrow_entries_m.pop();
    }
}
