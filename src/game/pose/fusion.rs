//! Joins the feed, odometry and map fixes into one pose.
//!
//! The position is an anchor plus odometry. The feed lags, so it moves the
//! anchor only at rest; a map fix moves it at any time. There is no I/O and no
//! clock here, so the real game and the simulator share it.
//!
//! A minimap that scrolls in whole steps gives the middle of a square. That does not drift, but a
//! scroll may be missed, which the feed shows on the move.

use std::collections::VecDeque;

use crate::config::{Config, FusionConfig};
use crate::geo::{Bearing, Point, Point3};
use crate::nav::Pose;

/// Speed is averaged over this long, so that one still frame is not rest.
const REST_WINDOW_S: f64 = 0.25;
/// Odometry adds next to no drift in this long after a map fix.
const FIX_LASTS_S: f64 = 1.0;

/// A minimap that scrolls in whole steps stands still between them, even at this speed, in m/s.
const SLOWEST_SPEED: f64 = 2.0;
/// A feed's sample is of a moment no longer ago than this.
const LONGEST_LAG_S: f64 = 3.0;
/// A sample may be this share of a step outside the squares that the minimap has shown...
const ASTRAY_SHARE: f64 = 0.2;
/// ...and this many running that are further off show that a scroll was missed.
const STRAYS_TO_DOUBT: u32 = 2;

/// What odometry made of one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Odometry {
    /// The character has moved this far, in metres, since the last frame.
    Step(Point),
    /// Nothing was measured, and there is no sign that anything was missed.
    Gap,
    /// The track is broken: the character may be anywhere.
    Lost,
}

/// What was read from one frame of the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameReading {
    /// When the frame was on screen.
    pub t: f64,
    pub odometry: Odometry,
    /// The position by map matching.
    pub fix: Option<Point>,
    /// The arrow's direction and score.
    pub heading: Option<(Bearing, f64)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Fusion {
    config: FusionConfig,
    scroll_m: f64,
    map_id: String,
    /// `None` until it is anchored on this map.
    position: Option<Point>,
    trusted: bool,
    sync_seq: u64,
    unanchored_m: f64,
    fixed_at: Option<f64>,
    /// Odometry's running sum at each recent frame.
    track: VecDeque<(f64, Point)>,
    at_rest: bool,
    feed: Option<Point3>,
    /// The last two samples that came during this rest, the newer last.
    feed_at_rest: [Option<Point>; 2],
    /// How many samples running have been of no square that the minimap has shown.
    strays: u32,
}

impl Fusion {
    pub fn new(config: &Config) -> Self {
        Self {
            config: config.fusion.clone(),
            scroll_m: config.game.scroll_m,
            strays: 0,
            map_id: String::new(),
            position: None,
            trusted: false,
            sync_seq: 0,
            unanchored_m: 0.0,
            fixed_at: None,
            track: VecDeque::new(),
            at_rest: false,
            feed: None,
            feed_at_rest: [None; 2],
        }
    }

    /// The map that the feed last named; empty before it has.
    pub fn map_id(&self) -> &str {
        &self.map_id
    }

    /// Takes a feed sample. Call it once for each sample, as it comes.
    pub fn feed(&mut self, map_id: &str, position: Point3) {
        if map_id != self.map_id {
            if self.feed.is_some() {
                self.position = None;
                self.trusted = false;
                self.fixed_at = None;
                self.feed_at_rest = [None; 2];
            }
            map_id.clone_into(&mut self.map_id);
        }
        self.feed = Some(position);
        // Two samples from before a short move agree too, but on the old place.
        if self.at_rest || self.scroll_m > 0.0 {
            self.feed_at_rest = [self.feed_at_rest[1], Some(position.ground())];
        }
        self.strays = (self.strays + 1) * u32::from(self.is_astray(position.ground()));
        self.trusted &= self.strays < STRAYS_TO_DOUBT;
    }

    fn is_astray(&self, sample: Point) -> bool {
        let (Some(position), Some(&(_, here))) = (self.position, self.track.back()) else {
            return false;
        };
        let is_in_square = |&(_, then): &(f64, Point)| {
            let off = position - (here - then) - sample;
            off.x.abs().max(off.z.abs()) <= (0.5 + ASTRAY_SHARE) * self.scroll_m
        };
        self.scroll_m > 0.0 && !self.track.iter().any(is_in_square)
    }

    /// What the minimap shows of `point`.
    pub fn to_whole_steps(&self, point: Point) -> Point {
        match self.scroll_m {
            0.0 => point,
            step_m => <[f64; 2]>::from(point)
                .map(|it| (it / step_m).round() * step_m)
                .into(),
        }
    }

    /// Takes a frame, and gives the pose as of that frame.
    pub fn frame(&mut self, frame: FrameReading) -> Pose {
        self.follow(frame.t, frame.odometry);
        if let Some(fix) = frame.fix {
            self.anchor(fix, !self.is_absolute(frame.t));
            self.fixed_at = Some(frame.t);
        }
        let absolute = self.is_absolute(frame.t);
        let sync_checked = self.at_rest && (absolute || self.check_against_feed());
        Pose {
            x: self.position.map(|position| position.x),
            y: self.feed.map(|sample| sample.y),
            z: self.position.map(|position| position.z),
            heading: frame.heading.map(|(heading, _)| heading),
            heading_score: frame.heading.map_or(0.0, |(_, score)| score),
            map_id: self.map_id.clone(),
            sample_t: Some(frame.t),
            anchor_set: self.position.is_some(),
            position_trusted: self.trusted,
            odom_ok: frame.fix.is_some() || matches!(frame.odometry, Odometry::Step(_)),
            rest: self.at_rest,
            sync_seq: self.sync_seq,
            sync_checked,
            sync_needed: self.unanchored_m >= self.config.sync_after_m && self.scroll_m == 0.0,
            absolute: absolute || self.scroll_m > 0.0,
            ws_xyz: self.feed,
            floor_y: None,
        }
    }

    fn is_absolute(&self, t: f64) -> bool {
        self.fixed_at.is_some_and(|at| t - at <= FIX_LASTS_S)
    }

    fn follow(&mut self, t: f64, odometry: Odometry) {
        let mut is_still = false;
        match odometry {
            Odometry::Step(step) => {
                let step = self.to_whole_steps(step);
                is_still = self.scroll_m > 0.0 && step == Point::default();
                self.position = self.position.map(|position| position + step);
                self.unanchored_m += step.length();
                self.at_rest = self.track_speed(t, step) < self.config.rest_speed;
            }
            Odometry::Gap | Odometry::Lost => {
                self.track.clear();
                self.at_rest = false;
            }
        }
        if odometry == Odometry::Lost {
            self.trusted = false;
            self.fixed_at = None;
        }
        if !self.at_rest && !is_still {
            self.feed_at_rest = [None; 2];
        }
    }

    /// The speed over the rest window, or infinity until the track is that long.
    fn track_speed(&mut self, t: f64, step: Point) -> f64 {
        let here = self.track.back().map_or(step, |&(_, last)| last + step);
        self.track.pop_back_if(|&mut (last_t, _)| last_t >= t);
        self.track.push_back((t, here));
        while (self.track.get(1)).is_some_and(|next| t - next.0 >= LONGEST_LAG_S) {
            self.track.pop_front();
        }
        let window_s = REST_WINDOW_S + self.scroll_m / SLOWEST_SPEED;
        let before = self.track.iter().rfind(|it| t - it.0 >= window_s);
        before.map_or(f64::INFINITY, |&(since, from)| {
            from.distance(here) / (t - since)
        })
    }

    /// Re-anchors to a feed that has caught up. True if there was no need to.
    fn check_against_feed(&mut self) -> bool {
        let [Some(older), Some(newer)] = self.feed_at_rest else {
            return false;
        };
        if older.distance(newer) >= self.config.feed_settled_m {
            return false;
        }
        let newer = self.to_whole_steps(newer);
        match self.position {
            Some(position) if position.distance(newer) <= self.config.aligned_m => {
                self.anchor(position, false);
                true
            }
            _ => {
                self.anchor(newer, true);
                false
            }
        }
    }

    fn anchor(&mut self, position: Point, shifts_world: bool) {
        self.position = Some(position);
        self.trusted = true;
        (self.unanchored_m, self.strays) = (0.0, 0);
        self.sync_seq += u64::from(shifts_world);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Rig {
        fusion: Fusion,
        t: f64,
    }

    impl Rig {
        fn anchored_at_origin() -> Self {
            let mut rig = Self {
                fusion: Fusion::new(&Config::default()),
                t: 0.0,
            };
            assert!(!rig.go_east(0.0, 1.0).anchor_set);
            assert_eq!(rig.rest_with_feed_at(0.0).sync_seq, 1);
            rig
        }

        fn frame(&mut self, odometry: Odometry, fix: Option<Point>) -> Pose {
            self.t += 0.05;
            self.fusion.frame(FrameReading {
                t: self.t,
                odometry,
                fix,
                heading: None,
            })
        }

        fn go_east(&mut self, speed: f64, seconds: f64) -> Pose {
            let step = Odometry::Step(Point::new(speed * 0.05, 0.0));
            let frames = (seconds / 0.05).round() as usize;
            let poses: Vec<Pose> = (0..frames).map(|_| self.frame(step, None)).collect();
            poses[frames - 1].clone()
        }

        fn feed(&mut self, x: f64) {
            self.fusion.feed("map01", Point3::new(x, 7.0, 0.0));
        }

        fn rest_with_feed_at(&mut self, x: f64) -> Pose {
            for _ in 0..2 {
                self.go_east(0.0, 1.0);
                self.feed(x);
            }
            self.go_east(0.0, 0.05)
        }
    }

    #[test]
    fn the_feed_moves_the_anchor_only_at_rest() {
        let mut rig = Rig::anchored_at_origin();
        rig.go_east(5.0, 21.0);
        rig.feed(50.0);
        rig.feed(50.0);
        let moving = rig.go_east(5.0, 1.0);
        assert_eq!((moving.x, moving.sync_seq), (Some(110.0), 1));
        assert!(moving.sync_needed && !moving.rest);

        let synced = rig.rest_with_feed_at(111.0);
        assert_eq!((synced.x, synced.sync_seq), (Some(111.0), 2));
        assert!(!synced.sync_needed && synced.rest);
    }

    #[test]
    fn a_position_that_agrees_is_only_checked() {
        let mut rig = Rig::anchored_at_origin();
        assert!(!rig.go_east(5.0, 1.0).sync_checked);
        let pose = rig.rest_with_feed_at(5.08);
        assert_eq!((pose.x, pose.sync_seq), (Some(5.0), 1));
        assert!(pose.sync_checked);
    }

    #[test]
    fn samples_from_before_a_short_move_do_not_pull_the_position_back() {
        let mut rig = Rig::anchored_at_origin();
        rig.go_east(5.0, 0.5);
        rig.go_east(0.0, 0.5);
        rig.feed(0.0);
        assert_eq!(rig.go_east(0.0, 1.0).x, Some(2.5));
    }

    #[test]
    fn lost_trust_comes_back_at_rest_and_a_gap_keeps_it() {
        let mut rig = Rig::anchored_at_origin();
        let gap = rig.frame(Odometry::Gap, None);
        assert!(gap.position_trusted && !gap.odom_ok);
        rig.frame(Odometry::Lost, None);
        assert!(!rig.go_east(0.0, 5.0).position_trusted);
        assert!(rig.rest_with_feed_at(0.0).position_trusted);
    }

    #[test]
    fn a_map_fix_needs_no_feed_and_lapses() {
        let mut rig = Rig::anchored_at_origin();
        let pose = rig.frame(Odometry::Lost, Some(Point::new(40.0, 2.0)));
        assert!(pose.absolute && pose.position_trusted && pose.odom_ok);
        assert_eq!((pose.x, pose.sync_seq), (Some(40.0), 2));
        let next = rig.frame(Odometry::Gap, Some(Point::new(41.0, 2.0)));
        assert_eq!(next.sync_seq, 2);
        assert!(!rig.go_east(5.0, 2.0).absolute);
    }

    #[test]
    fn another_map_drops_the_anchor() {
        let mut rig = Rig::anchored_at_origin();
        rig.fusion.feed("map02", Point3::new(0.0, 0.0, 0.0));
        let pose = rig.go_east(0.0, 0.05);
        assert_eq!((pose.x, pose.anchor_set), (None, false));
        assert_eq!(pose.map_id, "map02");
    }
}
