//! The settings that say what kind of game it is. A profile gives them; see `profile`.

use serde::{Deserialize, Serialize};

use super::schema::section;

/// The game that the defaults describe.
pub(crate) const DEFAULT_GAME: &str = "endfield";

const MAPS: [[&str; 3]; 3] = [
    ["map01", "Valley IV", "四号谷地"],
    ["map02", "Wuling", "武陵"],
    ["base01", "Dijiang", "帝江号"],
];

section! {
    /// What kind of game it is. --game sets these, and more, from a game's profile.
    ["game"] pub(crate) struct GameConfig {
        /// Its name. Settings under [games.NAME.section] apply to that game alone.
        name: String as Harmless = DEFAULT_GAME.into();
        /// "third_person": the heading is the body's, which follows the camera only on the move.
        /// "first_person": it is the camera's.
        view: Perspective = Perspective::ThirdPerson;
        /// "tap" starts a sprint that lasts until forward is released; or "hold", or "none".
        sprint: GaitKey = GaitKey::Tap;
        /// A sprint that is tapped begins with a dash of about this length, in metres.
        dash_m: f64 = 3.0, 0.0 => 20.0;
        /// Two such sprints begin at least this long apart, in seconds.
        sprint_gap_s: f64 = 1.5, 0.0 => 60.0;
        /// The game may miss a movement key that is down for less than this, in seconds.
        shortest_press_s: f64 = 0.08, 0.0 => 0.5;
        /// "tap" changes between walking and running; or "hold" to walk, or "none".
        walk: GaitKey = GaitKey::Tap;
        /// "screen" reads the minimap, helped by the feed. "feed" takes position and heading
        /// from the feed alone.
        pose: PoseSource = PoseSource::Screen;
        /// Its minimap scrolls only in whole steps of this many metres, to the nearest; 0 is smoothly.
        scroll_m: f64 = 0.0, 0.0 => 4.0;
        /// What players call its maps: each one's id, English name and Chinese name.
        maps: Vec<[String; 3]> as Harmless = MAPS.map(|map| map.map(String::from)).into();
    }
}

section! {
    /// The character's size, and what it can climb. Heights count only on a map that has them.
    ["body"] pub(crate) struct BodyConfig {
        /// Half its width, in metres.
        radius_m: f64 = 0.3, 0.05 => 2.0;
        /// The headroom that it needs, in metres.
        height_m: f64 = 1.8, 0.1 => 20.0;
        /// The highest step that is walked up, in metres.
        step_m: f64 = 0.5, 0.0 => 20.0;
        /// The highest step that is jumped up, in metres; 0 is never.
        jump_m: f64 = 1.2, 0.0 => 20.0;
        /// The longest fall that does no harm, in metres.
        drop_m: f64 = 30.0, 0.0 => 10_000.0;
        /// The steepest slope that is walked up, in degrees. It is applied when a level is imported.
        slope_deg: f64 = 45.0, 0.0 => 89.0;
        /// Whether it goes through the doors and gates that a survey shows, and shuts them again.
        opens_doors: bool = false;
        /// How fast it climbs a ladder, in metres a second; 0 is never.
        ladder_speed: f64 = 0.0, 0.0 => 50.0;
        /// How fast it swims on the surface, with jump held, in metres a second; 0 is never.
        swim_speed: f64 = 0.0, 0.0 => 50.0;
    }
}

impl BodyConfig {
    /// The highest step that it gets up, one way or the other.
    pub(crate) fn climb_m(&self) -> f64 {
        self.step_m.max(self.jump_m)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Perspective {
    ThirdPerson,
    FirstPerson,
}

/// How the key for a gait is worked, if the game has that gait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GaitKey {
    Tap,
    Hold,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PoseSource {
    Screen,
    Feed,
}
