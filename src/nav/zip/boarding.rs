//! Walking up to a rack and getting on.

use super::View;
use crate::geo::{Bearing, Point, Point3};
use crate::nav::driver::{Driver, Way};
use crate::nav::estimate::Gait;
use crate::nav::{Boarding, Key, ZipPhase};

/// The search visits this many places round the rack, this far from it, for this long each.
const SEARCH: (u32, f64, f64) = (6, 2.0, 1.5);
/// With the rack reached or the way to it shut, the prompt is not waited for longer than this.
const STANDSTILL_S: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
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
    step: Step,
    since_s: f64,
    /// The least distance to the rack so far, and when that was.
    nearest: (f64, f64),
}

impl Boarder {
    pub fn new(rack: Point3, now_s: f64) -> Self {
        Self {
            rack,
            is_retry: false,
            step: Step::Approach,
            since_s: now_s,
            nearest: (f64::INFINITY, now_s),
        }
    }

    pub fn phase(&self) -> ZipPhase {
        match self.step {
            Step::Approach => ZipPhase::Approaching,
            Step::Search => ZipPhase::Searching,
            Step::BackOff { .. } => ZipPhase::BackingOff,
            Step::Reach | Step::Confirm => ZipPhase::Boarding,
        }
    }

    /// Whether the key to board has been pressed, so that the character may be on the rack.
    pub fn is_committed(&self) -> bool {
        self.step == Step::Confirm
    }

    pub fn retry(&mut self, now_s: f64) {
        *self = Self {
            is_retry: true,
            ..Self::new(self.rack, now_s)
        };
        self.step = Step::BackOff { gives_up: false };
    }

    /// `route` is the way that the planned walk runs, while the rack is out of sight.
    pub fn advance(
        &mut self,
        view: &View,
        route: Option<Bearing>,
        driver: &mut Driver,
    ) -> Option<Boarding> {
        if view.hud.is_on_rack() {
            return Some(Boarding::Boarded);
        }
        let config = &view.config.ride;
        let elapsed_s = view.now_s - self.since_s;
        let at = whereabouts(view);
        let distance_m = at.distance(self.rack.ground());
        // Another rack's prompt may show on the way to this one.
        let sees_prompt = view.hud.board_prompt && distance_m <= config.approach_m.max(4.0);
        match self.step {
            Step::Approach | Step::Search | Step::BackOff { gives_up: true } if sees_prompt => {
                driver.set_walking(false);
                self.enter(Step::Reach, view);
            }
            Step::Approach => {
                if distance_m < self.nearest.0 - 0.3 {
                    self.nearest = (distance_m, view.now_s);
                }
                let is_held_up =
                    view.now_s - self.nearest.1 > STANDSTILL_S + 2.0 * f64::from(route.is_some());
                if is_held_up || elapsed_s > config.prompt_timeout_s {
                    self.enter(Step::Search, view);
                } else if distance_m > 0.5 {
                    let toward = route.unwrap_or_else(|| at.bearing_to(self.rack.ground()));
                    driver.head(toward, Gait::Walk, view.estimator);
                }
            }
            Step::Search => self.search(view, at, driver),
            Step::BackOff { gives_up } if elapsed_s >= config.back_off_s => {
                if gives_up {
                    return Some(Boarding::ButtonMissing);
                }
                self.enter(Step::Approach, view);
            }
            Step::BackOff { .. } => {
                let behind = view
                    .estimator
                    .camera()
                    .map(|camera| at - camera.step() * 1.2);
                if behind.is_some_and(|behind| view.ground.is_passable(behind)) {
                    driver.go(Way::Back, Gait::Walk);
                }
            }
            Step::Reach => {
                driver.tap.insert(Key::Interact);
                self.enter(Step::Confirm, view);
            }
            Step::Confirm if view.hud.world && elapsed_s >= config.confirm_s => {
                return Some(Boarding::NotBoarded);
            }
            Step::Confirm if elapsed_s >= 4.0 * config.confirm_s => {
                return Some(Boarding::Unconfirmed);
            }
            Step::Confirm => {}
        }
        None
    }

    fn enter(&mut self, step: Step, view: &View) {
        (self.step, self.since_s) = (step, view.now_s);
        self.nearest = (f64::INFINITY, view.now_s);
    }

    /// A mark is only a corner of its rack, so the prompt may show on any side of it.
    fn search(&mut self, view: &View, at: Point, driver: &mut Driver) {
        let (places, radius_m, each_s) = SEARCH;
        let place = |index: u32| {
            let bearing = Bearing::new(360.0 * f64::from(index) / f64::from(places));
            self.rack.ground() + bearing.step() * radius_m
        };
        let index = ((view.now_s - self.since_s) / each_s) as usize;
        match (0..places)
            .map(place)
            .filter(|&place| !view.ground.is_wall_at(place))
            .nth(index)
        {
            Some(place) if at.distance(place) > 0.4 => {
                driver.head(at.bearing_to(place), Gait::Walk, view.estimator);
            }
            Some(_) => {}
            None => self.enter(Step::BackOff { gives_up: true }, view),
        }
    }
}

/// The best position to hand: the feed's, when the locator has none to stand by.
fn whereabouts(view: &View) -> Point {
    match (view.pose.trusted_position(), view.estimator.feed()) {
        (None, Some(feed)) => feed.at.ground(),
        _ => view.estimator.outlook(view.t).position,
    }
}
