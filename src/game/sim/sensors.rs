//! What can be seen of the character: late frames, drifting odometry and a lagging feed.

use std::collections::VecDeque;

use super::random::{Random, Stream};
use super::steps::{STEP_S, steps_in};
use super::zip::Footing;
use crate::config::{Conditions, Config, PoseMode, PoseSource};
use crate::game::pose::fusion::{FrameReading, Fusion, Odometry};
use crate::geo::{Bearing, Point, Point3};
use crate::nav::Pose;

/// Odometry cannot follow a shift of more than this between two frames.
const MAX_SHIFT_M: f64 = 25.0;
/// After this long with no frame, odometry starts afresh and misses the move.
const LONG_GAP_S: f64 = 5.0;
/// The wandering part of the drift forgets itself over this distance.
const WANDER_M: f64 = 40.0;
/// The drift's steady and wandering parts; their squares add up to 1.
const STEADY_SHARE: f64 = 0.9;
const WANDER_SHARE: f64 = 0.436;
/// A normal error's standard deviation over its mean size: √(π/2).
const DEVIATION_PER_MEAN: f64 = 1.2533;

/// What the screen shows at one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrueFrame {
    pub position: Point3,
    pub heading: Bearing,
    pub footing: Footing,
    /// Rises at each cut, such as a teleport.
    pub scene: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LateSample {
    pub map_id: String,
    pub position: Point3,
    /// When it came in.
    pub t: f64,
}

/// When each outage ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outages {
    pub frozen_until: f64,
    pub pose_until: f64,
    pub odometry_until: f64,
    pub heading_until: f64,
    pub feed_until: f64,
    /// What is added to each reading, up to the first at this time or after it.
    pub misplaced: Option<(Point, f64)>,
}

#[derive(Clone, Debug)]
pub(super) struct Sensors {
    pub outages: Outages,
    /// Set by a fault, so that even one between two frames is noticed.
    pub track_broken: bool,
    pub latest_feed: Option<LateSample>,
    conditions: Conditions,
    source: PoseSource,
    scrolls_in_steps: bool,
    /// The pose that is given again until its time is up.
    standing_pose: Option<(Pose, f64)>,
    fusion: Fusion,
    random: Random,
    /// The screen at each step of the pose delay, oldest first.
    sights: VecDeque<TrueFrame>,
    last_read: (f64, TrueFrame),
    feed_on_its_way: VecDeque<LateSample>,
    next_feed_t: f64,
    /// Odometry's error of scale (x) and of direction (z, in radians).
    steady_drift: Point,
    wandering_drift: Point,
}

impl Sensors {
    /// Sensors that have watched the character stand at `sight` for a good while.
    pub fn new(t: f64, sight: TrueFrame, map_id: &str, config: &Config, seed: u64) -> Self {
        let conditions = config.simulator.clone();
        let mut random = Random::new(seed, Stream::Sensors);
        let mut fusion = Fusion::new(config);
        for tenth in -10..0 {
            fusion.feed(map_id, sight.position);
            fusion.frame(FrameReading {
                t: t + f64::from(tenth) / 10.0 - conditions.pose_delay_s,
                odometry: Odometry::Step(Point::default()),
                fix: (conditions.pose == PoseMode::Absolute && config.game.scroll_m == 0.0)
                    .then(|| sight.position.ground()),
                heading: None,
            });
        }
        Self {
            outages: Outages::default(),
            track_broken: false,
            latest_feed: None,
            fusion,
            sights: vec![sight; steps_in(conditions.pose_delay_s) as usize + 1].into(),
            last_read: (t, sight),
            feed_on_its_way: VecDeque::new(),
            next_feed_t: t + random.between(0.0, conditions.feed_period_s) - conditions.feed_lag_s,
            steady_drift: random.bearing().step() * (conditions.drift * STEADY_SHARE),
            wandering_drift: Point::default(),
            conditions,
            source: config.game.pose,
            scrolls_in_steps: config.game.scroll_m > 0.0,
            standing_pose: None,
            random,
        }
    }

    /// Takes in one step of the game.
    pub fn watch(&mut self, t: f64, sight: TrueFrame, map_id: &str) {
        self.sights.pop_front();
        self.sights.push_back(sight);
        while self.next_feed_t <= t {
            self.feed_on_its_way.push_back(LateSample {
                map_id: map_id.to_owned(),
                position: sight.position,
                t: self.next_feed_t + self.conditions.feed_lag_s,
            });
            self.next_feed_t += self.conditions.feed_period_s;
        }
        while let Some(sample) = self.feed_on_its_way.pop_front_if(|sample| sample.t <= t) {
            if t >= self.outages.feed_until {
                self.fusion.feed(&sample.map_id, sample.position);
                self.latest_feed = Some(sample);
            }
        }
    }

    /// The frame that reaches the reader now.
    pub fn delayed_sight(&self) -> TrueFrame {
        self.sights[0]
    }

    pub fn read(&mut self, t: f64, map_id: &str) -> Option<Pose> {
        if t < self.outages.pose_until {
            return None;
        }
        if let Some((pose, _)) = self
            .standing_pose
            .as_ref()
            .filter(|(_, until)| t < until - 1e-9 || t < self.outages.frozen_until)
        {
            return Some(pose.clone());
        }
        let sight = self.delayed_sight();
        let hidden = self.conditions.blind_rides && matches!(sight.footing, Footing::Riding { .. });
        let unreadable =
            std::mem::take(&mut self.track_broken) || hidden || t < self.outages.odometry_until;
        // The map's picture is chosen by the feed, so it is the wrong one until that catches up.
        let matched = self.conditions.pose == PoseMode::Absolute
            && !self.scrolls_in_steps
            && self.fusion.map_id() == map_id;
        let frame = FrameReading {
            t: t - (self.sights.len() - 1) as f64 * STEP_S,
            odometry: if unreadable {
                Odometry::Lost
            } else {
                self.odometry(t, sight)
            },
            fix: (matched && !unreadable).then(|| self.fix(sight)),
            heading: (!hidden && t >= self.outages.heading_until).then(|| self.heading(sight)),
        };
        self.last_read = (t, sight);

        let mut pose = self.fusion.frame(frame);
        if !self.conditions.pose_stamped {
            pose.sample_t = Some(t);
        }
        if let Some((jump, until)) = self.outages.misplaced {
            self.outages.misplaced.take_if(|_| t >= until);
            pose.x = pose.x.map(|x| x + jump.x);
            pose.z = pose.z.map(|z| z + jump.z);
        }
        if self.source == PoseSource::Feed {
            (pose.y, pose.ws_xyz) = (Some(sight.position.y), None);
        }
        self.standing_pose = Some((pose.clone(), t + self.conditions.pose_period_s));
        Some(pose)
    }

    fn odometry(&mut self, t: f64, sight: TrueFrame) -> Odometry {
        let (last_t, last) = self.last_read;
        let step = sight.position.ground() - last.position.ground();
        if sight.scene != last.scene {
            return Odometry::Lost;
        }
        if t - last_t >= LONG_GAP_S {
            return Odometry::Gap;
        }
        if step.length() > MAX_SHIFT_M {
            return Odometry::Lost;
        }
        if self.scrolls_in_steps {
            let [from, to] =
                [last, sight].map(|it| self.fusion.to_whole_steps(it.position.ground()));
            let is_missed = from != to && self.random.chance(self.conditions.missed_scroll_share);
            return Odometry::Step((to - from) * f64::from(!is_missed));
        }
        let kept = libm::exp(-step.length() / WANDER_M);
        let fresh = self.conditions.drift * WANDER_SHARE * ((1.0 - kept * kept) / 2.0).sqrt();
        self.wandering_drift = self.wandering_drift * kept + self.random.normal_pair() * fresh;
        let error = self.steady_drift + self.wandering_drift;
        Odometry::Step(step * (1.0 + error.x) + step.to_right() * error.z)
    }

    fn fix(&mut self, sight: TrueFrame) -> Point {
        sight.position.ground() + self.random.normal_pair() * self.conditions.position_noise_m
    }

    /// A wild reading scores as well as a true one.
    fn heading(&mut self, sight: TrueFrame) -> (Bearing, f64) {
        let heading = if self.random.chance(self.conditions.wild_heading_share) {
            self.random.bearing()
        } else {
            let deviation = self.conditions.heading_error_deg * DEVIATION_PER_MEAN;
            sight
                .heading
                .turned(self.random.normal_pair().x * deviation)
        };
        (heading, self.random.between(0.8, 0.98))
    }
}
