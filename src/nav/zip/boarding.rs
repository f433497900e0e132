//! Walking up to a rack and getting on.

use crate::geo::{Bearing, Point, Point3};
use crate::nav::context::Context;
use crate::nav::driver::{Driver, Way};
use crate::nav::estimate::Gait;
use crate::nav::{Boarding, Key, ZipPhase, brinks};

/// With the rack reached or the way to it shut, the prompt is not waited for longer than this.
const STANDSTILL_S: f64 = 2.0;
/// Held up for this long, it jumps, as the rack may stand on a platform; a jump is over as soon.
const JUMP_S: f64 = 0.9;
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
/// A row has stopped if it has not moved for this long.
const ROW_STILL_S: f64 = 0.09;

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
    jumped_s: f64,
    /// Where the rack's row last was in the list of prompts, and since when.
    row: Option<([u32; 2], f64)>,
}

impl Boarder {
    pub fn new(rack: Point3, now_s: f64) -> Self {
        Self {
            rack,
            is_retry: false,
            stage: BoardingStage::Approach,
            since_s: now_s,
            nearest: (f64::INFINITY, now_s),
            jumped_s: f64::NEG_INFINITY,
            row: None,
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

    /// Whether the prompt has been taken, so that the character may be on the rack.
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
        let row = self.watch_row(cx);
        let config = &cx.config.ride;
        let elapsed_s = cx.clock.now_s - self.since_s;
        let at = best_position(cx);
        let distance_m = at.distance(self.rack.ground());
        // Another rack's prompt may show on the way to this one.
        let sees_prompt = cx.hud.board_prompt && distance_m <= config.approach_m.max(PROMPT_M);
        let toward = route.unwrap_or_else(|| at.bearing_to(self.rack.ground()));
        // A prompt that did nothing may have shown from below a platform, so a retry goes right up.
        let must_go_on = self.stage == BoardingStage::Approach
            && self.is_retry
            && distance_m > AT_RACK_M
            && !brinks::is_ahead(toward.step(), cx);
        let has_landed = cx.clock.now_s - self.jumped_s > JUMP_S;
        match self.stage {
            BoardingStage::Approach
            | BoardingStage::Search
            | BoardingStage::BackOff { gives_up: true }
                if sees_prompt && has_landed && !must_go_on =>
            {
                driver.set_walking(false);
                self.enter(BoardingStage::Reach, cx);
            }
            BoardingStage::Approach => {
                if distance_m < self.nearest.0 - NEARER_M {
                    self.nearest = (distance_m, cx.clock.now_s);
                }
                let held_s = cx.clock.now_s - self.nearest.1.max(self.jumped_s);
                let is_held_up = held_s > STANDSTILL_S + DETOUR_S * f64::from(route.is_some());
                if is_held_up || elapsed_s > config.prompt_timeout_s {
                    self.enter(BoardingStage::Search, cx);
                } else if distance_m > AT_RACK_M {
                    driver.head(toward, Gait::Walk, &cx.estimator);
                    if held_s > JUMP_S && route.is_none() && self.jumped_s < self.nearest.1 {
                        driver.tap.insert(Key::Jump);
                        self.jumped_s = cx.clock.now_s;
                    }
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
                let is_overdue = elapsed_s >= config.settle_s + config.confirm_s;
                match row {
                    _ if self.row.is_none() || !config.click_prompt => {
                        driver.tap.insert(Key::Interact);
                    }
                    Some((at, still_s))
                        if elapsed_s >= config.settle_s && still_s >= ROW_STILL_S || is_overdue =>
                    {
                        driver.click_at = Some(at);
                    }
                    _ => return is_overdue.then_some(Boarding::NotBoarded),
                }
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

    /// The rack's row, if it shows, and how long it has stood still.
    fn watch_row(&mut self, cx: &Context) -> Option<([u32; 2], f64)> {
        let at = cx.window.board_row.filter(|_| cx.hud.board_prompt)?;
        self.row.take_if(|(was, _)| !cx.is_same_row(*was, at));
        let (_, since_s) = *self.row.get_or_insert((at, cx.clock.now_s));
        Some((at, cx.clock.now_s - since_s))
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
fn best_position(cx: &Context) -> Point {
    match (cx.pose.trusted_position(), cx.estimator.feed()) {
        (None, Some(feed)) => feed.at.ground(),
        _ => cx.outlook().position,
    }
}
