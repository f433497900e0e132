//! Noticing a heading that does not follow turns: the minimap turns too, or the mouse does nothing.

use std::collections::VecDeque;

use super::context::Context;
use super::driver::Driver;
use super::estimate::{Contact, Stride};
use crate::geo::{Bearing, Point};

/// The heading is looked at after each stretch of going forward that is this long...
const STRETCH_S: f64 = 0.3;
/// ...and has covered this much ground, and so many times the noise for its direction to tell.
const STRETCH_M: f64 = 0.25;
const TELLING_NOISES: f64 = 3.0;
/// It is judged on this many looks.
const LOOKS: usize = 20;
/// No slide along a wall is this far from the way that the body faces, at this share of its speed.
const ASTRAY_DEG: f64 = 60.0;
const FREE_PACE_SHARE: f64 = 0.6;
/// A heading is of no use if this many looks are astray. One at random makes twelve or so.
const MOST_ASTRAY: usize = 10;
/// It stands still if this many looks are within so many degrees of the last...
const STILL_LOOKS: usize = 12;
const STILL_DEG: f64 = 15.0;
/// ...though this many turns of so many degrees were sent between them, and the middle half
/// of the looks span this much turning, leaving out the widest gap, which may be a full circle.
const TURNS: usize = 4;
const TURN_DEG: f64 = 30.0;
const TURNED_DEG: f64 = 120.0;
/// It has moved if this many are elsewhere, which is more than wild readings and swings make.
const MOVED_LOOKS: usize = 4;
/// Travel within this many degrees of a heading bears it out.
const BORNE_OUT_DEG: f64 = 25.0;

#[derive(Clone, Debug, Default)]
pub(super) struct HeadingWatch {
    sent_deg: f64,
    /// When the last large turn was sent.
    turned_s: Option<f64>,
    last_stride: Option<(Stride, f64)>,
    /// When and where the present stretch began, and the heading then.
    stretch: Option<(f64, Point, Bearing)>,
    looks: VecDeque<Look>,
}

#[derive(Clone, Copy, Debug)]
struct Look {
    heading: Bearing,
    sent_deg: f64,
    /// Whether every large turn had had time to show.
    is_current: bool,
    is_astray: bool,
    is_borne_out: bool,
    /// Whether the character went freely some other way.
    is_belied: bool,
}

impl HeadingWatch {
    /// Takes in a tick on foot, with its keys. Returns whether the heading is of no use.
    pub fn is_fixed(&mut self, cx: &Context, driver: &Driver) -> bool {
        let (estimator, now_s) = (&cx.estimator, cx.clock.now_s);
        let turn_deg = f64::from(driver.mouse[0]) * cx.config.turn.degrees_per_count;
        self.sent_deg += turn_deg;
        self.turned_s = (turn_deg.abs() > TURN_DEG)
            .then_some(now_s)
            .or(self.turned_s);
        // The pose goes on showing a move for a while after its key is up.
        let shown = (self.last_stride).filter(|&(_, then_s)| now_s - then_s < estimator.blind_s());
        self.last_stride = driver.stride().map(|it| (it, now_s)).or(shown);
        let stride = (self.last_stride.map(|(it, _)| it))
            .filter(|it| it.offset_deg == 0.0 && !estimator.jumped());
        let (Some(stride), Some(at), Some(heading)) =
            (stride, estimator.position(), estimator.heading())
        else {
            self.stretch = None;
            return false;
        };
        let (since_s, from, first) = *self.stretch.get_or_insert((now_s, at, heading));
        if now_s - since_s < STRETCH_S || from.distance(at) < STRETCH_M {
            return false;
        }
        self.stretch = Some((now_s, at, heading));
        let is_free = from.distance(at)
            > FREE_PACE_SHARE * estimator.speed(stride.gait) * (now_s - since_s)
            && from.distance(at) > TELLING_NOISES * estimator.noise_m()
            && estimator.contact != Contact::Sought;
        let off_deg = [first, heading].map(|it| from.bearing_to(at).turn_to(it).abs());
        self.looks.push_back(Look {
            heading,
            sent_deg: self.sent_deg,
            is_current: (self.turned_s)
                .is_none_or(|then_s| now_s - then_s > estimator.blind_s() + STRETCH_S),
            is_astray: is_free && off_deg.iter().all(|&it| it > ASTRAY_DEG),
            is_borne_out: is_free && off_deg.iter().any(|&it| it < BORNE_OUT_DEG),
            is_belied: is_free && off_deg.iter().all(|&it| it >= BORNE_OUT_DEG),
        });
        self.looks.drain(..self.looks.len().saturating_sub(LOOKS));
        self.looks.iter().filter(|look| look.is_astray).count() >= MOST_ASTRAY
            || self.ignores_turns(heading)
    }

    fn ignores_turns(&self, heading: Bearing) -> bool {
        let apart_deg = |look: &Look| look.heading.turn_to(heading).abs();
        // A camera that has gone full circle leaves the heading where it was, but not on the way.
        let is_elsewhere = |look| apart_deg(look) > ASTRAY_DEG;
        let elsewhere = self.looks.iter().filter(|&look| is_elsewhere(look));
        if elsewhere.clone().any(|look| look.is_borne_out) || elsewhere.count() >= MOVED_LOOKS {
            return false;
        }
        // Too soon after a turn, a still heading tells nothing unless the travel belies it.
        let still = self
            .looks
            .iter()
            .filter(|it| (it.is_current || it.is_belied) && apart_deg(it) < STILL_DEG);
        let mut sent = Vec::from_iter(still.map(|look| look.sent_deg));
        let turns = sent
            .windows(2)
            .filter(|pair| (pair[1] - pair[0]).abs() > TURN_DEG)
            .count();
        sent.sort_by(f64::total_cmp);
        if sent.len() < STILL_LOOKS || turns < TURNS {
            return false;
        }
        let middle = &sent[sent.len() / 4..=sent.len() * 3 / 4];
        let gaps = middle.windows(2).map(|pair| pair[1] - pair[0]);
        gaps.clone().sum::<f64>() - gaps.fold(0.0, f64::max) > TURNED_DEG
    }
}
