//! Conditions drawn from the whole range that the navigator has to survive.

use super::random::{Random, Stream};
use crate::config::{Conditions, PoseMode};

/// A way to choose the conditions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Preset {
    /// As the game usually is
    #[default]
    Usual,
    /// Drawn by the seed from the whole range
    Range,
}

impl Preset {
    pub fn apply(self, conditions: &Conditions, seed: u64) -> Conditions {
        match self {
            Self::Usual => conditions.clone(),
            Self::Range => conditions.drawn(seed),
        }
    }
}

impl Conditions {
    /// These conditions, with each key that has its usual value drawn anew.
    pub fn drawn(&self, seed: u64) -> Self {
        let usual = Self::default();
        let mut drawn = Self::anywhere_in_range(seed);
        macro_rules! keep_if_set {
            ($($key:ident),+) => {
                $(if self.$key != usual.$key {
                    drawn.$key = self.$key;
                })+
            };
        }
        keep_if_set!(pose, walk_speed, run_speed, sprint_speed, zip_speed);
        keep_if_set!(speed_up_s, slide_m, yaw_gain, pitch_gain, pitch_limit_deg);
        keep_if_set!(input_delay_s, pose_delay_s, pose_stamped, tick_jitter);
        keep_if_set!(
            heading_error_deg,
            wild_heading_share,
            drift,
            position_noise_m
        );
        keep_if_set!(feed_period_s, feed_lag_s, blind_rides, marks_at_corners);
        keep_if_set!(pose_period_s, mouse_limit_counts, mouse_loss_share);
        keep_if_set!(window_height, hint_miss_share, carry_m);
        keep_if_set!(square_body, survey_m, tells_prompts, tells_covers);
        keep_if_set!(prompt_delay_s, reading_delay_s, misread_share);
        keep_if_set!(missed_press_share, item_offset_m, missing_share);
        keep_if_set!(
            dash_m,
            dodge_cooldown_s,
            shortest_press_s,
            missed_scroll_share
        );
        drawn
    }

    fn anywhere_in_range(seed: u64) -> Self {
        let mut random = Random::new(seed, Stream::Conditions);
        let usual = Self::default();
        let run_speed = usual.run_speed * random.between(0.75, 1.25);
        let slowest_sprint = (usual.sprint_speed * 0.75).max(run_speed * 1.1);
        let yaw_gain = libm::exp2(random.between(-1.0, 1.0));
        Self {
            pose: if random.chance(0.5) {
                PoseMode::Drifting
            } else {
                PoseMode::Absolute
            },
            walk_speed: usual.walk_speed * random.between(0.75, 1.25),
            run_speed,
            sprint_speed: random.between(slowest_sprint, usual.sprint_speed * 1.25),
            zip_speed: usual.zip_speed * random.between(0.75, 1.25),
            speed_up_s: random.between(usual.speed_up_s, 0.4),
            slide_m: random.between(usual.slide_m, 1.0),
            yaw_gain,
            // A player may have changed the sensitivity of one axis or of both.
            pitch_gain: if random.chance(0.5) { yaw_gain } else { 1.0 },
            pitch_limit_deg: random.between(60.0, 89.0),
            input_delay_s: random.between(usual.input_delay_s, 0.15),
            pose_delay_s: random.between(usual.pose_delay_s, 0.25),
            pose_stamped: random.chance(0.5),
            wild_heading_share: random.between(0.0, 0.01),
            drift: random.between(usual.drift, 0.02),
            position_noise_m: random.between(usual.position_noise_m, 0.4),
            feed_period_s: random.between(usual.feed_period_s, 5.0),
            feed_lag_s: random.between(usual.feed_lag_s, 2.0),
            blind_rides: random.chance(0.5),
            dash_m: random.between(2.0, 4.0),
            dodge_cooldown_s: random.between(usual.dodge_cooldown_s, 1.45),
            window_height: [720, 1080, 1440, 2160][random.index(4)],
            hint_miss_share: random.between(0.0, 0.4),
            carry_m: random.between(1.0, 3.0),
            tells_covers: random.chance(0.5),
            prompt_delay_s: random.between(0.1, 0.8),
            reading_delay_s: random.between(0.0, 0.3),
            misread_share: random.between(0.0, 0.1),
            missed_press_share: random.between(0.0, 0.2),
            item_offset_m: 3.0,
            ..usual
        }
    }
}
