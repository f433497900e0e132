//! Riding a chain of racks: aim, click, and then only watch.

use super::aim::Aim;
use super::landing::landing;
use super::{View, ZipMemory, rack_at};
use crate::geo::Point3;
use crate::nav::driver::Driver;
use crate::nav::{Event, Key, RideResult, ZipPhase};
use crate::plan::Link;

/// The world HUD must show for this long to mean that the character is on the ground.
const GROUNDED_S: f64 = 0.6;
/// A heading that will not settle on the aim is no reason never to try.
const AIM_PATIENCE_S: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) enum RideEnd {
    /// On the chain's last rack.
    Arrived(Point3),
    /// On this rack, from which the plan does not go on.
    Stranded(Point3),
    /// On no rack at all.
    Grounded,
    /// A hop never ended.
    Lost,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    /// `on_aim` counts the headings in a row that agree with the aim.
    Aim {
        on_aim: u32,
    },
    /// The click has been sent, and the character is still on the rack.
    Clicked {
        rode_on: bool,
    },
    Moving,
    Landed {
        t: f64,
    },
}

#[derive(Clone, Debug)]
pub(in crate::nav) struct Ride {
    /// The rack last stood on, and those still to come.
    racks: Vec<Point3>,
    step: Step,
    /// When aiming began, or the click was sent.
    since_s: f64,
    aim: Option<Aim>,
    misses: u32,
    world_since_s: Option<f64>,
    /// Whether every moment since the click has been seen, and the time of the last.
    is_watched: bool,
    watched_t: f64,
    has_moved: bool,
    /// The plan has changed, so the ride stops at the next rack.
    cut_short: bool,
}

impl Ride {
    /// A ride along `racks`, of which there are at least two, standing on the first.
    pub fn new(racks: Vec<Point3>, now_s: f64) -> Self {
        Self {
            racks,
            step: Step::Aim { on_aim: 0 },
            since_s: now_s,
            aim: None,
            misses: 0,
            world_since_s: None,
            is_watched: false,
            watched_t: 0.0,
            has_moved: false,
            cut_short: false,
        }
    }

    pub fn phase(&self) -> ZipPhase {
        match self.step {
            Step::Aim { .. } => ZipPhase::Aiming,
            Step::Clicked { .. } | Step::Moving => ZipPhase::Moving,
            Step::Landed { .. } => ZipPhase::WaitingTemplate,
        }
    }

    pub fn needs_heading(&self) -> bool {
        matches!(self.step, Step::Aim { .. })
    }

    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn cut_short(&mut self) {
        self.cut_short = true;
    }

    /// The rack last stood on, and those still to come.
    pub fn racks(&self) -> &[Point3] {
        &self.racks
    }

    /// How long the present hop has been under way.
    pub fn riding_s(&self, now_s: f64) -> f64 {
        match self.step {
            Step::Aim { .. } | Step::Clicked { .. } => 0.0,
            Step::Moving | Step::Landed { .. } => now_s - self.since_s,
        }
    }

    pub fn advance(
        &mut self,
        view: &View,
        memory: &mut ZipMemory,
        driver: &mut Driver,
        events: &mut Vec<Event>,
    ) -> Option<RideEnd> {
        let (from, to) = (self.racks[0], self.racks[1]);
        let config = &view.config.ride;
        let elapsed_s = view.now_s - self.since_s;
        self.world_since_s = view
            .hud
            .world
            .then(|| self.world_since_s.unwrap_or(view.now_s));
        if self
            .world_since_s
            .is_some_and(|since_s| view.now_s - since_s >= GROUNDED_S)
        {
            return Some(RideEnd::Grounded);
        }
        if elapsed_s > config.hop_timeout_s {
            events.push(Event::Ride {
                from,
                to,
                result: RideResult::TimedOut,
            });
            return Some(RideEnd::Lost);
        }
        self.is_watched = self.needs_heading() || self.is_watched && view.t - self.watched_t < 0.5;
        self.watched_t = view.t;
        let is_off_rack = !view.hud.on_rack && !view.hud.world;
        let stands_at = match self.step {
            // A click that was taken for a miss can still start a ride.
            Step::Aim { .. } if self.misses > 0 && is_off_rack => {
                self.step = Step::Moving;
                None
            }
            Step::Aim { .. } if self.cut_short => return Some(RideEnd::Stranded(from)),
            Step::Aim { on_aim } => {
                self.take_aim(on_aim, view, memory, driver);
                None
            }
            Step::Clicked { rode_on: false } => {
                driver.tap.insert(Key::RideOn);
                self.step = Step::Clicked { rode_on: true };
                None
            }
            Step::Clicked { .. } | Step::Landed { .. } if is_off_rack => {
                self.step = Step::Moving;
                None
            }
            // A whole ride can pass unseen, during a pause or with no pose.
            Step::Clicked { .. } if !self.is_watched => {
                self.step = Step::Landed { t: view.t };
                None
            }
            Step::Clicked { .. } if elapsed_s >= config.trigger_timeout_s => {
                let fed = view.estimator.feed().map(|feed| feed.at);
                Some(
                    fed.and_then(|at| rack_at(at, view.racks, config.arrive_m))
                        .unwrap_or(from),
                )
            }
            Step::Clicked { .. } => {
                // The miss that bans a line waits for the feed's word as well.
                let is_last = self.misses + 1 >= config.max_misses;
                (!is_last && elapsed_s >= config.hint_timeout_s).then_some(from)
            }
            Step::Moving => {
                if view.hud.is_on_rack() {
                    self.step = Step::Landed { t: view.t };
                }
                None
            }
            Step::Landed { t } => {
                // The feed takes a while to name the rack, which is time to face the next.
                if let Some(next) = self
                    .racks
                    .get(2)
                    .filter(|_| view.estimator.is_camera_sure())
                {
                    driver.face(to.ground().bearing_to(next.ground()), view.estimator);
                }
                landing(view, from, to, t)
            }
        };
        self.conclude_hop(stands_at?, view, memory, events)
    }

    fn take_aim(&mut self, on_aim: u32, view: &View, memory: &mut ZipMemory, driver: &mut Driver) {
        let estimator = view.estimator;
        let (from, to) = (self.racks[0], self.racks[1]);
        let aim = *self
            .aim
            .get_or_insert_with(|| Aim::new(from, to, self.misses, view));
        let per_count_deg = view.config.turn.pitch_degrees_per_count;
        let pitch_deg = (aim.pitch_deg + aim.pitch_offset_deg).clamp(-75.0, 75.0);
        let counts_up = ((pitch_deg - memory.pitch_deg) / per_count_deg).round();
        memory.pitch_deg += counts_up * per_count_deg;
        driver.mouse[1] = -counts_up as i32;

        let turn_deg = if estimator.is_camera_sure() {
            driver.face(aim.yaw, estimator)
        } else {
            180.0
        };
        let tolerance_deg = view.config.ride.aim_tolerance_deg;
        let is_on_aim = turn_deg.abs() <= tolerance_deg / 3.0
            && estimator.camera_doubt_deg() <= tolerance_deg / 2.5
            && estimator
                .heading()
                .is_some_and(|seen| seen.turn_to(aim.yaw).abs() <= tolerance_deg);
        let on_aim = if is_on_aim { on_aim + 1 } else { 0 };
        self.step = Step::Aim { on_aim };
        if view.hud.is_on_rack() && (on_aim >= 2 || view.now_s - self.since_s > AIM_PATIENCE_S) {
            driver.tap.insert(Key::Click);
            (self.step, self.since_s) = (Step::Clicked { rode_on: false }, view.now_s);
        }
    }

    fn conclude_hop(
        &mut self,
        stands_at: Point3,
        view: &View,
        memory: &mut ZipMemory,
        events: &mut Vec<Event>,
    ) -> Option<RideEnd> {
        let (from, to) = (self.racks[0], self.racks[1]);
        let link = Link::new(from, to);
        let aim = self.aim.take();
        (self.step, self.since_s) = (Step::Aim { on_aim: 0 }, view.now_s);
        if stands_at == from {
            events.push(Event::Ride {
                from,
                to,
                result: RideResult::NotTriggered,
            });
            self.misses += 1;
            if self.misses < view.config.ride.max_misses {
                return None;
            }
            memory.dead.push(link);
            memory.has_failed = true;
            events.push(Event::LinkBanned { link });
            return Some(RideEnd::Stranded(from));
        }
        self.has_moved = true;
        // The pitch that started a ride was about right, whatever the reckoning said.
        memory.pitch_deg -= aim.map_or(0.0, |aim| aim.pitch_offset_deg);
        if stands_at != to {
            events.push(Event::Ride {
                from,
                to,
                result: RideResult::WrongRack,
            });
            memory.note_wrong_ride(link);
            return Some(RideEnd::Stranded(stands_at));
        }
        events.push(Event::Ride {
            from,
            to,
            result: RideResult::Arrived,
        });

        self.misses = 0;
        if self.cut_short {
            return Some(RideEnd::Stranded(to));
        }
        if self.racks.len() == 2 {
            return Some(RideEnd::Arrived(to));
        }
        self.racks.remove(0);
        None
    }
}
