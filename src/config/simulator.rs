//! The simulated game's settings, and those of the locator that it shares with the real one.

use serde::{Deserialize, Serialize};

use super::schema::section;

section! {
    /// How the simulated game behaves. The navigator is never told.
    ["simulator"] pub(crate) struct Conditions {
        /// "drifting" is odometry tied to the feed at rest; "absolute" is a map fix in every frame.
        pose: PoseMode = PoseMode::Drifting;
        /// Walking speed, in metres a second.
        walk_speed: f64 = 1.5, 0.1 => 50.0;
        /// Running speed, in metres a second.
        run_speed: f64 = 6.0, 0.1 => 50.0;
        /// Sprinting speed, in metres a second.
        sprint_speed: f64 = 9.0, 0.1 => 50.0;
        /// Speed on a zip line, in metres a second.
        zip_speed: f64 = 18.0, 0.1 => 200.0;
        /// The time to reach full speed, in seconds.
        speed_up_s: f64 = 0.2, 0.01 => 5.0;
        /// The slide after letting go at a run, in metres; it grows with the speed.
        slide_m: f64 = 0.5, 0.01 => 10.0;
        /// The length of the dash that a tapped sprint begins with, in metres.
        dash_m: f64 = 3.0, 0.0 => 20.0;
        /// The sprint key does nothing for this long after a dash begins, in seconds.
        dodge_cooldown_s: f64 = 1.0, 0.0 => 60.0;
        /// Half of the movement presses that are shorter than this are missed, in seconds.
        shortest_press_s: f64 = 0.08, 0.0 => 0.5;
        /// The true yaw of a mouse count, as a multiple of turn.degrees_per_count.
        yaw_gain: f64 = 1.0, 0.05 => 20.0;
        /// The true pitch of a mouse count, as a multiple of what [turn] says.
        pitch_gain: f64 = 1.0, 0.05 => 20.0;
        /// The camera goes no more than this many degrees above and below the level.
        pitch_limit_deg: f64 = 85.0, 20.0 => 90.0;
        /// The window's height, in pixels. 0 is a game that tells nothing of its window, and
        /// pitches by the same angle for every count.
        window_height: u32 = 1080, 0 => 8640;
        /// The game takes at most this many counts of one mouse move; 0 is no limit.
        mouse_limit_counts: u32 = 0, 0 => 100_000;
        /// The share of mouse moves that the game misses.
        mouse_loss_share: f64 = 0.0, 0.0 => 1.0;
        /// Whether the body is a square, which catches on corners that a disc slides round.
        square_body: bool = false;
        /// The navigator's map shows only the ground that has come within this distance, in
        /// metres, as with a survey; 0 is all of it. For `go` and scenarios.
        survey_m: f64 = 0.0, 0.0 => 10_000.0;
        /// From sending an input to the game acting on it, in seconds.
        input_delay_s: f64 = 0.05, 0.0 => 5.0;
        /// The age of the frame that a pose is read from, in seconds.
        pose_delay_s: f64 = 0.1, 0.0 => 5.0;
        /// The time between new poses, in seconds; 0 is one each tick.
        pose_period_s: f64 = 0.0, 0.0 => 5.0;
        /// Whether a pose owns up to that age in its sample time.
        pose_stamped: bool = true;
        /// The mean error of a heading, in degrees.
        heading_error_deg: f64 = 1.3, 0.0 => 45.0;
        /// The share of headings that point anywhere at all.
        wild_heading_share: f64 = 0.0, 0.0 => 1.0;
        /// Odometry's error, as a share of the distance.
        drift: f64 = 0.01, 0.0 => 0.5;
        /// The share of a minimap's whole steps that odometry misses.
        missed_scroll_share: f64 = 0.0, 0.0 => 1.0;
        /// The standard deviation of an absolute position along each axis, in metres.
        position_noise_m: f64 = 0.15, 0.0 => 10.0;
        /// The time between feed samples, in seconds.
        feed_period_s: f64 = 1.0, 0.05 => 60.0;
        /// How late each feed sample comes, in seconds.
        feed_lag_s: f64 = 0.5, 0.0 => 60.0;
        /// Whether the minimap is hidden during a ride.
        blind_rides: bool = true;
        /// The share of frames in which the on-rack hint is missed.
        hint_miss_share: f64 = 0.15, 0.0 => 1.0;
        /// Whether the game tells its list of prompts.
        tells_prompts: bool = true;
        /// Whether it tells a page, a loading screen and a death apart.
        tells_covers: bool = true;
        /// A thing's row shows this long after it comes within reach, and goes this long after
        /// it is taken, in seconds.
        prompt_delay_s: f64 = 0.3, 0.0 => 5.0;
        /// The list is read this much later than the pose, in seconds.
        reading_delay_s: f64 = 0.05, 0.0 => 5.0;
        /// The share of readings in which a row is misread, left blank or missed.
        misread_share: f64 = 0.0, 0.0 => 1.0;
        /// The share of presses and clicks on a thing's row that do nothing.
        missed_press_share: f64 = 0.0, 0.0 => 1.0;
        /// An item to gather lies up to this far from its mark, in metres.
        item_offset_m: f64 = 1.0, 0.0 => 10.0;
        /// The share of such items that are not there.
        missing_share: f64 = 0.0, 0.0 => 1.0;
        /// How far getting down from a rack carries the character, in metres.
        carry_m: f64 = 2.0, 0.0 => 20.0;
        /// Whether a rack's mark is a corner of its 3 m base, and not its middle.
        marks_at_corners: bool = false;
        /// Each tick is shorter or longer than nav.tick_ms by up to this share of it.
        tick_jitter: f64 = 0.0, 0.0 => 1.0;
    }
}

section! {
    /// Joining the feed, odometry and map fixes into one position.
    ["fusion"] pub(crate) struct FusionConfig {
        /// The character is at rest below this speed, in metres a second.
        rest_speed: f64 = 0.2, 0.01 => 5.0;
        /// The feed has caught up when two samples are within this distance, in metres.
        feed_settled_m: f64 = 0.5, 0.01 => 10.0;
        /// A position within this distance of the feed is left as it is, in metres.
        aligned_m: f64 = 0.1, 0.0 => 10.0;
        /// Ask for a stop after this distance on odometry alone, in metres.
        sync_after_m: f64 = 100.0, 1.0 => 100_000.0;
    }
}

/// Where the simulated position comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub(crate) enum PoseMode {
    /// Odometry, tied to the feed at rest.
    Drifting,
    /// A map fix in every frame.
    Absolute,
}
