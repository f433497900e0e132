//! Riding a chain of racks: aim, click, and then only watch.

use super::aim::Aim;
use super::landing::landing;
use super::{ZipMemory, lasted_s, rack_at};
use crate::geo::{Bearing, Point3};
use crate::nav::context::Context;
use crate::nav::driver::Driver;
use crate::nav::{Key, NavEvent, RideResult, ZipPhase};
use crate::plan::Link;

/// The world HUD must show for this long to mean that the character is on the ground.
const GROUNDED_S: f64 = 0.6;
/// A heading that will not settle on the aim is no reason never to try.
const AIM_PATIENCE_S: f64 = 5.0;
/// A longer gap between ticks could hide the start of a ride.
const UNSEEN_S: f64 = 0.5;
/// The hint is missed in some frames, so it has gone only after this long...
const HINT_GONE_S: f64 = 0.5;
/// ...and this many ticks.
const HINT_GONE_TICKS: f64 = 5.0;
/// After a click, this share of the hop's time is enough, or a short ride would pass for a flicker.
const HINT_GONE_HOP_SHARE: f64 = 0.75;
/// A hop is over within this many times its expected time, and so many seconds.
const LONGEST_HOP_FACTOR: f64 = 2.0;
const LONGEST_HOP_SPARE_S: f64 = 3.0;
/// The turn still to make must be within the tolerance divided by this...
const TURN_DIVISOR: f64 = 3.0;
/// ...and the doubt within it divided by this, so that both together are well inside it.
const DOUBT_DIVISOR: f64 = 2.5;
/// One heading on the aim may be the camera swinging past.
const ON_AIM_TICKS: u32 = 2;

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
enum HopStage {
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
    /// The way to face on the last of them.
    pub way_down: Bearing,
    stage: HopStage,
    /// When aiming began, or the click was sent.
    since_s: f64,
    aim: Option<Aim>,
    misses: u32,
    /// The scales of pitch with which they were made.
    missed: Vec<f64>,
    world_since_s: Option<f64>,
    /// Since when neither the world's HUD nor the hint has shown.
    blank_since_s: Option<f64>,
    /// Whether every moment since the click has been seen, and the time of the last.
    is_watched: bool,
    watched_t: f64,
    has_moved: bool,
    /// The plan has changed, so the ride stops at the next rack.
    cut_short: bool,
}

impl Ride {
    /// A ride along `racks`, of which there are at least two, standing on the first.
    pub fn new(racks: Vec<Point3>, way_down: Bearing, now_s: f64) -> Self {
        Self {
            racks,
            way_down,
            stage: HopStage::Aim { on_aim: 0 },
            since_s: now_s,
            aim: None,
            misses: 0,
            missed: Vec::new(),
            world_since_s: None,
            blank_since_s: None,
            is_watched: false,
            watched_t: 0.0,
            has_moved: false,
            cut_short: false,
        }
    }

    pub fn phase(&self) -> ZipPhase {
        match self.stage {
            HopStage::Aim { .. } => ZipPhase::Aiming,
            HopStage::Clicked { .. } | HopStage::Moving => ZipPhase::Moving,
            HopStage::Landed { .. } => ZipPhase::WaitingTemplate,
        }
    }

    pub fn needs_heading(&self) -> bool {
        matches!(self.stage, HopStage::Aim { .. })
    }

    pub fn may_be_moving(&self, cx: &Context) -> bool {
        let longest_s = LONGEST_HOP_FACTOR * self.hop_s(cx) + LONGEST_HOP_SPARE_S;
        matches!(self.stage, HopStage::Clicked { .. } | HopStage::Moving)
            && cx.clock.now_s - self.since_s < longest_s
    }

    fn hop_s(&self, cx: &Context) -> f64 {
        self.racks[0].distance(self.racks[1]) / cx.config.movement.zip_speed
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
        match self.stage {
            HopStage::Aim { .. } | HopStage::Clicked { .. } => 0.0,
            HopStage::Moving | HopStage::Landed { .. } => now_s - self.since_s,
        }
    }

    pub fn advance(
        &mut self,
        cx: &Context,
        memory: &mut ZipMemory,
        driver: &mut Driver,
        events: &mut Vec<NavEvent>,
    ) -> Option<RideEnd> {
        let (from, to) = (self.racks[0], self.racks[1]);
        let config = &cx.config.ride;
        let elapsed_s = cx.clock.now_s - self.since_s;
        if lasted_s(&mut self.world_since_s, cx.hud.world, cx) >= GROUNDED_S {
            return Some(RideEnd::Grounded);
        }
        if elapsed_s > config.hop_timeout_s {
            events.push(NavEvent::Ride {
                from,
                to,
                result: RideResult::TimedOut,
            });
            return Some(RideEnd::Lost);
        }
        let was_away = cx.clock.t - self.watched_t >= UNSEEN_S;
        self.is_watched = self.needs_heading() || self.is_watched && !was_away;
        self.watched_t = cx.clock.t;
        let is_blank = !cx.hud.on_rack && !cx.hud.world;
        let blank_s = lasted_s(&mut self.blank_since_s, is_blank, cx);
        let is_off_rack = blank_s >= HINT_GONE_S.max(HINT_GONE_TICKS * cx.clock.tick_s);
        let footholds_at = match self.stage {
            // A click that was taken for a miss can still start a ride.
            HopStage::Aim { .. } if self.misses > 0 && is_off_rack => {
                self.stage = HopStage::Moving;
                None
            }
            HopStage::Aim { .. } if self.cut_short => return Some(RideEnd::Stranded(from)),
            HopStage::Aim { on_aim } => {
                // Someone else may have had the mouse.
                self.aim.take_if(|_| was_away);
                self.take_aim(on_aim, cx, memory, driver);
                None
            }
            HopStage::Clicked { rode_on: false } => {
                driver.tap.insert(Key::RideOn);
                self.stage = HopStage::Clicked { rode_on: true };
                None
            }
            HopStage::Clicked { .. } | HopStage::Landed { .. } if is_off_rack => {
                self.stage = HopStage::Moving;
                None
            }
            HopStage::Clicked { .. } if blank_s > HINT_GONE_HOP_SHARE * self.hop_s(cx) => {
                self.stage = HopStage::Moving;
                None
            }
            // A whole ride can pass unseen, during a pause or with no pose.
            HopStage::Clicked { .. } if !self.is_watched => {
                self.stage = HopStage::Landed { t: cx.clock.t };
                None
            }
            HopStage::Clicked { .. } if elapsed_s >= config.trigger_timeout_s => {
                let fed = cx.estimator.feed().map(|feed| feed.at);
                Some(fed.and_then(|at| rack_at(at, cx)).unwrap_or(from))
            }
            HopStage::Clicked { .. } => {
                // The miss that bans a line waits for the feed's word as well.
                let is_last = self.misses + 1 >= config.max_misses;
                (!is_last && !is_blank && elapsed_s >= config.hint_timeout_s).then_some(from)
            }
            HopStage::Moving => {
                if cx.hud.is_on_rack() {
                    self.stage = HopStage::Landed { t: cx.clock.t };
                }
                None
            }
            HopStage::Landed { t } => {
                // The feed takes a while to name the rack, which is time to face the way on.
                if cx.estimator.is_camera_sure() {
                    let next = self.racks.get(2);
                    let way = next.map(|next| to.ground().bearing_to(next.ground()));
                    driver.face(way.unwrap_or(self.way_down), &cx.estimator);
                }
                landing(cx, from, to, t)
            }
        };
        self.conclude_hop(footholds_at?, cx, memory, events)
    }

    fn take_aim(&mut self, on_aim: u32, cx: &Context, memory: &ZipMemory, driver: &mut Driver) {
        let estimator = &cx.estimator;
        let (from, to) = (self.racks[0], self.racks[1]);
        let aim = self
            .aim
            .get_or_insert_with(|| Aim::new(from, to, &self.missed, memory.pitch_scale, cx));
        let is_pitched = aim.tilt.advance(cx, driver);

        let turn_deg = if estimator.is_camera_sure() {
            driver.face(aim.yaw, estimator)
        } else {
            180.0
        };
        let tolerance_deg = cx.config.ride.aim_tolerance_deg;
        let is_on_aim = turn_deg.abs() <= tolerance_deg / TURN_DIVISOR
            && estimator.camera_doubt_deg() <= tolerance_deg / DOUBT_DIVISOR
            && estimator
                .heading()
                .is_some_and(|seen| seen.turn_to(aim.yaw).abs() <= tolerance_deg);
        let on_aim = if is_on_aim { on_aim + 1 } else { 0 };
        self.stage = HopStage::Aim { on_aim };
        if cx.hud.is_on_rack()
            && is_pitched
            && (on_aim >= ON_AIM_TICKS || cx.clock.now_s - self.since_s > AIM_PATIENCE_S)
        {
            driver.tap.insert(Key::Click);
            (self.stage, self.since_s) = (HopStage::Clicked { rode_on: false }, cx.clock.now_s);
        }
    }

    fn conclude_hop(
        &mut self,
        footholds_at: Point3,
        cx: &Context,
        memory: &mut ZipMemory,
        events: &mut Vec<NavEvent>,
    ) -> Option<RideEnd> {
        let (from, to) = (self.racks[0], self.racks[1]);
        let link = Link::new(from, to);
        let aim = self.aim.take();
        (self.stage, self.since_s) = (HopStage::Aim { on_aim: 0 }, cx.clock.now_s);
        if footholds_at == from {
            events.push(NavEvent::Ride {
                from,
                to,
                result: RideResult::NotTriggered,
            });
            self.misses += 1;
            self.missed.extend(aim.map(|aim| aim.tilt.scale));
            if self.misses < cx.config.ride.max_misses {
                return None;
            }
            memory.dead.push(link);
            memory.has_failed = true;
            events.push(NavEvent::LinkBanned { link });
            return Some(RideEnd::Stranded(from));
        }
        self.has_moved = true;
        if footholds_at != to {
            events.push(NavEvent::Ride {
                from,
                to,
                result: RideResult::WrongRack,
            });
            memory.note_wrong_ride(link);
            return Some(RideEnd::Stranded(footholds_at));
        }
        events.push(NavEvent::Ride {
            from,
            to,
            result: RideResult::Arrived,
        });

        memory.pitch_scale = aim.map(|aim| aim.tilt.scale).or(memory.pitch_scale);
        (self.misses, self.missed) = Default::default();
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
