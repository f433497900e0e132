//! The navigator's settings.

use serde::{Deserialize, Serialize};

use super::schema::section;

section! {
    /// Following a route.
    ["nav"] pub(crate) struct NavConfig {
        /// A trip has arrived within this distance of the goal, in metres.
        goal_radius_m: f64 = 2.0, 0.1 => 1000.0;
        /// A goal with a height is reached only within this far above or below it, in metres.
        goal_height_m: f64 = 4.0, 0.1 => 100_000.0;
        /// End the trip this far short of the goal, in metres; 0 is off.
        stop_distance_m: f64 = 0.0, 0.0 => 100_000.0;
        /// Fail after this long with no usable pose, in seconds.
        pose_timeout_s: f64 = 30.0, 0.1 => 86_400.0;
        /// Whether a page that hides the world in mid-trip is closed, with input.close_menu.
        closes_pages: bool = true;
        /// Plan and show routes, but do not move.
        plan_only: bool = false;
        /// The time between ticks, in milliseconds.
        tick_ms: u32 = 50, 10 => 200;
        /// Steer at a point ahead on the route; false walks from waypoint to waypoint.
        steer_ahead: bool = true;
        /// A waypoint is reached within this distance, in metres.
        waypoint_radius_m: f64 = 1.0, 0.1 => 100.0;
        /// Skip to a later leg that passes within this distance and is in plain sight, in metres.
        shortcut_radius_m: f64 = 1.0, 0.0 => 100.0;
        /// The character is off route beyond this distance, in metres...
        off_route_m: f64 = 6.0, 0.5 => 1000.0;
        /// ...once it has been for this long, in seconds.
        off_route_s: f64 = 1.5, 0.0 => 600.0;
        /// Fail after this many new plans with no progress.
        max_replans: u32 = 8, 0 => 1000;
        /// Sprint on legs longer than this, in metres.
        sprint_leg_m: f64 = 15.0, 0.0 => 1_000_000.0;
        /// A heading with a lower score is not used.
        min_heading_score: f64 = 0.6, 0.0 => 1.0;
        /// A pose older than this, and than 2.5 ticks, is stale, in seconds. Poses that keep
        /// coming are used up to 1 s late.
        stale_pose_s: f64 = 0.5, 0.05 => 60.0;
        /// A trip fails after this many times the route's running time...
        time_limit_factor: f64 = 6.0, 1.0 => 1000.0;
        /// ...plus this many seconds.
        time_limit_base_s: f64 = 180.0, 1.0 => 86_400.0;
    }
}

section! {
    /// First guesses at how the character moves. The navigator measures as it goes.
    ["movement"] pub struct MovementConfig {
        /// Walking speed, in metres a second.
        walk_speed: f64 = 1.5, 0.1 => 100.0;
        /// Running speed, in metres a second.
        run_speed: f64 = 6.0, 0.1 => 100.0;
        /// Sprinting speed, in metres a second.
        sprint_speed: f64 = 9.0, 0.1 => 100.0;
        /// Speed on a zip line, in metres a second.
        zip_speed: f64 = 18.0, 0.1 => 200.0;
    }
}

section! {
    /// Turning the camera.
    ["turn"] pub(crate) struct TurnConfig {
        /// Degrees of yaw for one mouse count. The navigator refines it as it goes.
        degrees_per_count: f64 = 0.084, 0.001 => 10.0;
        /// That figure is for a window 1920 pixels wide, and the game turns further in a narrower one.
        /// Setting degrees_per_count turns this off.
        gain_follows_window: bool = true;
        /// The share of the way between its stops that a mouse count pitches the camera, times
        /// the window's height in pixels.
        pitch_track_px: f64 = 0.315, 0.01 => 10.0;
        /// Degrees of pitch for one mouse count, in a game that does not tell that height.
        pitch_degrees_per_count: f64 = 0.03, 0.001 => 10.0;
        /// Move the mouse at most this many counts in a tick; 0 is no limit.
        max_counts: u32 = 0, 0 => 100_000;
        /// A heading within this many degrees is on course.
        tolerance_deg: f64 = 4.0, 0.5 => 45.0;
        /// Turns of up to this many degrees are taken on the move...
        moving_max_deg: f64 = 45.0, 0.0 => 180.0;
        /// ...with at least this far to go, in metres.
        moving_min_m: f64 = 5.0, 0.0 => 1000.0;
    }
}

impl TurnConfig {
    /// The first guess at the degrees of yaw for a count, in a window of this width.
    #[cfg(feature = "app")]
    pub(crate) fn first_gain(&self, window_width_px: Option<u32>) -> f64 {
        const USUAL_WIDTH_PX: f64 = 1920.0;
        let width_px = window_width_px.filter(|_| self.gain_follows_window);
        // A game that is starting may show a tiny window.
        let narrowing = width_px.map_or(1.0, |it| USUAL_WIDTH_PX / f64::from(it.clamp(640, 7680)));
        self.degrees_per_count * narrowing
    }

    /// As much of a mouse move as may be sent in one tick.
    pub(crate) fn limited(&self, counts: i32) -> i32 {
        match i32::try_from(self.max_counts) {
            Ok(most @ 1..) => counts.clamp(-most, most),
            _ => counts,
        }
    }
}

section! {
    /// Stopping so that the locator can fix the position.
    ["calibration"] pub(crate) struct CalibrationConfig {
        /// "when_needed" stops only if the position error calls for it; "always" takes every stop.
        policy: CalibrationPolicy = CalibrationPolicy::WhenNeeded;
        /// Wait at most this long for a fix, in seconds.
        timeout_s: f64 = 8.0, 0.1 => 600.0;
        /// After a time-out, do not try again for this long, in seconds.
        retry_s: f64 = 30.0, 0.0 => 3600.0;
        /// Calibrate each time this many waypoints have been passed; 0 is off.
        waypoint_interval: u32 = 5, 0 => 100_000;
        /// Calibrate this far before a passage one cell wide, in metres; 0 is off.
        narrow_distance_m: f64 = 3.0, 0.0 => 100.0;
        /// Enter the passage anyway after this many failed tries.
        narrow_attempts: u32 = 3, 1 => 100;
    }
}

section! {
    /// Noticing that the character is stuck, and freeing it.
    ["stuck"] pub(crate) struct StuckConfig {
        /// The character is stuck if it gains less than this, in metres...
        distance_m: f64 = 0.35, 0.01 => 100.0;
        /// ...in this long of trying, in seconds.
        window_s: f64 = 2.5, 0.5 => 600.0;
        /// Recovery steps to try before planning round the place.
        max_recoveries: u32 = 3, 0 => 100;
        /// This much new progress refunds the replan and recovery budgets, in metres.
        refund_m: f64 = 0.5, 0.01 => 1000.0;
        /// A way round an unmapped obstacle may go this far into unknown ground, in metres.
        stray_m: f64 = 3.0, 0.0 => 100.0;
        /// While obstacles shut every way, keep trying them for this long, in seconds.
        patience_s: f64 = 45.0, 0.0 => 3600.0;
    }
}

section! {
    /// Boarding and riding zip lines.
    ["ride"] pub(crate) struct RideConfig {
        /// Walk instead if riding would save less than this, in seconds. Below 0, a ride may be that much slower.
        min_saving_s: f64 = 2.0, -100_000.0 => 100_000.0;
        /// Slow to a walk this far from the rack, in metres.
        approach_m: f64 = 5.0, 0.5 => 100.0;
        /// Search for the prompt in short steps after this long without it, in seconds.
        prompt_timeout_s: f64 = 20.0, 0.5 => 600.0;
        /// Board by a click on the rack's own prompt; false presses the key, which takes
        /// whichever prompt is selected.
        click_prompt: bool = true;
        /// Before that click, let the list of prompts settle for this long, in seconds.
        settle_s: f64 = 0.3, 0.0 => 10.0;
        /// Boarding has failed if the world HUD still shows after this long, in seconds.
        confirm_s: f64 = 1.5, 0.2 => 60.0;
        /// Back off for this long before another try, in seconds.
        back_off_s: f64 = 0.6, 0.0 => 10.0;
        /// Aim within this many degrees of the next rack.
        aim_tolerance_deg: f64 = 3.0, 0.2 => 45.0;
        /// A ride has arrived within this distance of the rack, in metres.
        arrive_m: f64 = 4.0, 0.5 => 50.0;
        /// A click has missed if the character is still at the start after this many seconds...
        trigger_timeout_s: f64 = 6.0, 0.5 => 600.0;
        /// ...or, sooner, if the on-rack hint has stayed on screen for this long, in seconds.
        hint_timeout_s: f64 = 1.2, 0.3 => 600.0;
        /// The time limit for one hop, in seconds.
        hop_timeout_s: f64 = 60.0, 1.0 => 3600.0;
        /// Ban a link after this many misses in a row.
        max_misses: u32 = 5, 1 => 100;
        /// Getting down carries the character about this far the way that it faces, in metres...
        carry_m: f64 = 2.0, 0.0 => 20.0;
        /// ...and the game then ignores keys for this long, in seconds.
        keys_ignored_s: f64 = 0.4, 0.0 => 10.0;
        /// What a lift's prompt reads, in each of the game's languages.
        lift_words: Vec<String> as Harmless = vec!["使用".into(), "Interact".into()];
    }
}

/// When the navigator stops to calibrate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CalibrationPolicy {
    /// Only when the position error is large for the clearance ahead.
    WhenNeeded,
    /// At every occasion.
    Always,
}
