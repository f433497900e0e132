//! Walking up to a rack and getting on.

use crate::geo::{Bearing, Point, Point3};
use crate::nav::context::Context;
use crate::nav::driver::{Driver, Way};
use crate::nav::estimate::Gait;
use crate::nav::{Boarding, Key, ZipPhase};

/// With the rack reached or the way to it shut, the prompt is not waited for longer than this.
const STANDSTILL_S: f64 = 2.0;
/// A way round a wall comes no nearer for a while, so it is given this much longer.
const DETOUR_S: f64 = 2.0;
/// A smaller gain on the rack may be noise.
const NEARER_M: f64 = 0.3;
/// Nearer than this, the bearing to the rack would swing with each step.
const AT_RACK_M: f64 = 0.5;
/// However short the approach, a prompt this near is taken for the rack's own.
const PROMPT_M: f64 = 4.0;
/// Backing off is blind, so the ground must be passable this far behind.
const BEHIND_M: f64 = 1.2;
/// With neither HUD showing, boarding may be under way, so the wait is this many times as long.
const UNCONFIRMED_FACTOR: f64 = 4.0;
/// The search visits this many places, to try each side of the rack...
const SEARCH_PLACES: u32 = 6;
/// ...this far from its mark...
const SEARCH_RADIUS_M: f64 = 2.0;
/// ...for about as long as it takes to walk to the next.
const SEARCH_PLACE_S: f64 = 1.5;
/// This near to one is near enough to stand and look for the prompt.
const AT_PLACE_M: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
enum BoardingStage {
    Approach,
    Search,
    /// The last resort of a search, or the start of a retry.
    BackOff {
        gives_up: bool,
    },
    /// Stopped at the prompt, with the running gait restored.
    Reach,
    Confirm,
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Boarder {
    pub rack: Point3,
    pub is_retry: bool,
    stage: BoardingStage,
    since_s: f64,
    /// The least distance to the rack so far, and when that was.
    nearest: (f64, f64),
}

impl Boarder {
    pub fn new(rack: Point3, now_s: f64) -> Self {
        Self {
            rack,
            is_retry: false,
            stage: BoardingStage::Approach,
            since_s: now_s,
            nearest: (f64::INFINITY, now_s),
        }
    }

    pub fn phase(&self) -> ZipPhase {
        match self.stage {
            BoardingStage::Approach => ZipPhase::Approaching,
            BoardingStage::Search => ZipPhase::Searching,
            BoardingStage::BackOff { .. } => ZipPhase::BackingOff,
            BoardingStage::Reach | BoardingStage::Confirm => ZipPhase::Boarding,
        }
    }

    /// Whether the key to board has been pressed, so that the character may be on the rack.
    pub fn is_committed(&self) -> bool {
        self.stage == BoardingStage::Confirm
    }

    pub fn retry(&mut self, now_s: f64) {
        *self = Self {
            is_retry: true,
            ..Self::new(self.rack, now_s)
        };
        self.stage = BoardingStage::BackOff { gives_up: false };
    }

    /// `route` is the way that the planned walk runs, while the rack is out of sight.
    pub fn advance(
        &mut self,
        cx: &Context,
        route: Option<Bearing>,
        driver: &mut Driver,
    ) -> Option<Boarding> {
        if cx.hud.is_on_rack() {
            return Some(Boarding::Boarded);
        }
        let config = &cx.config.ride;
        let elapsed_s = cx.clock.now_s - self.since_s;
        let at = whereabouts(cx);
        let distance_m = at.distance(self.rack.ground());
        // Another rack's prompt may show on the way to this one.
        let sees_prompt = cx.hud.board_prompt && distance_m <= config.approach_m.max(PROMPT_M);
        match self.stage {
            BoardingStage::Approach
            | BoardingStage::Search
            | BoardingStage::BackOff { gives_up: true }
                if sees_prompt =>
            {
                driver.set_walking(false);
                self.enter(BoardingStage::Reach, cx);
            }
            BoardingStage::Approach => {
                if distance_m < self.nearest.0 - NEARER_M {
                    self.nearest = (distance_m, cx.clock.now_s);
                }
                let is_held_up = cx.clock.now_s - self.nearest.1
                    > STANDSTILL_S + DETOUR_S * f64::from(route.is_some());
                if is_held_up || elapsed_s > config.prompt_timeout_s {
                    self.enter(BoardingStage::Search, cx);
                } else if distance_m > AT_RACK_M {
                    let toward = route.unwrap_or_else(|| at.bearing_to(self.rack.ground()));
                    driver.head(toward, Gait::Walk, &cx.estimator);
                }
            }
            BoardingStage::Search => self.search(cx, at, driver),
            BoardingStage::BackOff { gives_up } if elapsed_s >= config.back_off_s => {
                if gives_up {
                    return Some(Boarding::ButtonMissing);
                }
                self.enter(BoardingStage::Approach, cx);
            }
            BoardingStage::BackOff { .. } => {
                let behind = cx
                    .estimator
                    .camera()
                    .map(|camera| at - camera.step() * BEHIND_M);
                if behind.is_some_and(|behind| cx.ground.is_passable(behind)) {
                    driver.go(Way::Back, Gait::Walk);
                }
            }
            BoardingStage::Reach => {
                driver.tap.insert(Key::Interact);
                self.enter(BoardingStage::Confirm, cx);
            }
            BoardingStage::Confirm if cx.hud.world && elapsed_s >= config.confirm_s => {
                return Some(Boarding::NotBoarded);
            }
            BoardingStage::Confirm if elapsed_s >= UNCONFIRMED_FACTOR * config.confirm_s => {
                return Some(Boarding::Unconfirmed);
            }
            BoardingStage::Confirm => {}
        }
        None
    }

    fn enter(&mut self, stage: BoardingStage, cx: &Context) {
        (self.stage, self.since_s) = (stage, cx.clock.now_s);
        self.nearest = (f64::INFINITY, cx.clock.now_s);
    }

    /// A mark is only a corner of its rack, so the prompt may show on any side of it.
    fn search(&mut self, cx: &Context, at: Point, driver: &mut Driver) {
        let place = |index: u32| {
            let bearing = Bearing::new(360.0 * f64::from(index) / f64::from(SEARCH_PLACES));
            self.rack.ground() + bearing.step() * SEARCH_RADIUS_M
        };
        let index = ((cx.clock.now_s - self.since_s) / SEARCH_PLACE_S) as usize;
        match (0..SEARCH_PLACES)
            .map(place)
            .filter(|&place| !cx.ground.is_wall_at(place))
            .nth(index)
        {
            Some(place) if at.distance(place) > AT_PLACE_M => {
                driver.head(at.bearing_to(place), Gait::Walk, &cx.estimator);
            }
            Some(_) => {}
            None => self.enter(BoardingStage::BackOff { gives_up: true }, cx),
        }
    }
}

/// The best position to hand: the feed's, when the locator has none to stand by.
fn whereabouts(cx: &Context) -> Point {
    match (cx.pose.trusted_position(), cx.estimator.feed()) {
        (None, Some(feed)) => feed.at.ground(),
        _ => cx.outlook().position,
    }
}
