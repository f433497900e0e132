//! Which floor of a terrain the character is on, from one trip to the next.

use crate::geo::{Point, Spot};
use crate::grid::Grid;
use crate::mover::track::height_after;
use crate::nav::Status;

/// Within this of where a trip left it, the character has not moved, in metres.
const UNMOVED_M: f64 = 1.5;
/// A longer step between two sightings was not walked, in metres.
const LONGEST_STEP_M: f64 = 20.0;

/// A floor further than this from a known height is not stood on: the position is just off an edge.
const UNDERFOOT_M: f64 = 2.0;

#[derive(Default)]
pub(super) struct LastFloor {
    /// The height of its floor. There is none on a flat grid.
    pub y: Option<f64>,
    /// The pose's last height. It comes late, so it counts only when it changes.
    told_y: Option<f64>,
    /// Where a navigator last had the character.
    left_on: Option<Spot>,
}

impl LastFloor {
    pub fn on(grid: &Grid, spot: Spot) -> Self {
        let floor = grid.ground_height(spot.at, spot.y);
        let floor = floor.filter(|_| spot.is_level_with(floor, UNDERFOOT_M));
        Self {
            y: grid.floors().and(floor.or(spot.y)),
            ..Self::default()
        }
    }

    /// Takes in one tick of a trip.
    pub fn follow(&mut self, status: &Status, pose_y: Option<f64>) {
        if let (Some(at), Some(y)) = (status.position, status.floor_y) {
            (self.y, self.left_on) = (Some(y), Some(Spot::new(at, Some(y))));
            self.told_y = pose_y.or(self.told_y);
        }
    }

    /// Takes in a sighting `at` a point, between trips. The one before was at `last`.
    pub fn watch(&mut self, grid: &Grid, last: Option<Point>, at: Point, pose_y: Option<f64>) {
        let walked_from =
            last.filter(|last| last.distance(at) <= LONGEST_STEP_M && self.y.is_some());
        let is_news = pose_y.is_some() && pose_y != self.told_y;
        self.told_y = pose_y.or(self.told_y);
        self.left_on
            .take_if(|spot| spot.at.distance(at) > UNMOVED_M);
        self.y = match walked_from {
            Some(from) if !is_news => height_after(grid, Spot::new(from, self.y), at),
            _ => Self::on(grid, Spot::new(at, pose_y)).y,
        };
    }

    /// The height that the next trip starts at.
    pub fn start_y(&self) -> Option<f64> {
        self.left_on.map_or(self.y, |spot| spot.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{DECK, ROAD, bridge};

    #[test]
    fn a_player_is_followed_up_a_ramp_and_a_new_height_in_the_pose_corrects_that() {
        let (grid, foot) = (bridge(), Point::new(0.5, 20.5));
        let mut last_floor = LastFloor::default();
        last_floor.watch(&grid, None, foot, ROAD.y);
        last_floor.watch(&grid, Some(foot), DECK.at, ROAD.y);
        assert_eq!(last_floor.y, DECK.y);
        last_floor.watch(&grid, Some(DECK.at), DECK.at, Some(0.3));
        assert_eq!(last_floor.y, ROAD.y);
        last_floor.watch(&Grid::sketch(&["."]), None, foot, DECK.y);
        assert_eq!(last_floor.y, None);
    }

    #[test]
    fn a_trip_starts_on_the_floor_of_the_last_until_the_character_moves() {
        let (grid, mut last_floor) = (bridge(), LastFloor::default());
        let ended = Status {
            position: Some(ROAD.at),
            floor_y: ROAD.y,
            ..Status::default()
        };
        last_floor.follow(&ended, None);
        last_floor.watch(&grid, Some(ROAD.at), ROAD.at, DECK.y);
        assert_eq!(last_floor.start_y(), ROAD.y);
        last_floor.watch(&grid, Some(ROAD.at), Point::new(23.0, 20.5), DECK.y);
        assert_eq!(last_floor.start_y(), DECK.y);
    }
}
