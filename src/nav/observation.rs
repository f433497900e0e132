//! What the game shows the navigator on one tick.

use serde::{Deserialize, Serialize};

use super::items::bare;
use crate::geo::{Bearing, Point, Point3};

/// One tick's input. In JSON it is a line into `gridpilot bridge`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Line", into = "Line")]
#[non_exhaustive]
pub struct Observation {
    /// The caller's clock, in seconds.
    pub t: f64,
    /// Where the character is, if that is known.
    pub pose: Option<Pose>,
    /// The cues on screen.
    pub hud: Hud,
    /// The list of prompts, top row first; `None` if the game cannot tell. In JSON it is in `hud`.
    pub prompts: Option<Vec<Prompt>>,
    /// When that list was on screen; `None` means when the pose was. In JSON it is in `hud`.
    pub prompts_t: Option<f64>,
    /// What the game tells of its window, if anything.
    pub window: ClientArea,
}

impl Observation {
    /// `pose` at time `t`, in the open world.
    pub fn new(t: f64, pose: Option<Pose>) -> Self {
        Self {
            t,
            pose,
            ..Self::default()
        }
    }
}

/// The locator's reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Pose {
    /// Metres east.
    pub x: Option<f64>,
    /// Metres up.
    pub y: Option<f64>,
    /// Metres north.
    pub z: Option<f64>,
    /// The way that the body faces, which is not always the camera's.
    pub heading: Option<Bearing>,
    /// How sure the heading is, from 0 to 1.
    pub heading_score: f64,
    /// The map that the character is on; empty means the trip's own.
    #[serde(deserialize_with = "null_as_default")]
    pub map_id: String,
    /// When this was seen; `None` means just now.
    pub sample_t: Option<f64>,
    /// Whether x and z have been tied to the world.
    pub anchor_set: bool,
    /// Whether x and z can be relied on.
    pub position_trusted: bool,
    /// Whether this tick has a valid odometry sample.
    pub odom_ok: bool,
    /// Whether the locator sees the character at rest.
    pub rest: bool,
    /// Rises each time the locator re-anchors.
    pub sync_seq: u64,
    /// Whether the character is at rest and the position already agrees with the feed.
    pub sync_checked: bool,
    /// Whether the locator asks for a stop.
    pub sync_needed: bool,
    /// Whether this position does not drift.
    pub absolute: bool,
    /// The feed's latest sample, which lags.
    pub ws_xyz: Option<Point3>,
    /// The usual height of the storey whose picture matched, in metres: a hint at the floor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor_y: Option<f64>,
}

impl Default for Pose {
    fn default() -> Self {
        Self {
            x: None,
            y: None,
            z: None,
            heading: None,
            heading_score: 1.0,
            map_id: String::new(),
            sample_t: None,
            anchor_set: true,
            position_trusted: true,
            odom_ok: true,
            rest: false,
            sync_seq: 0,
            sync_checked: false,
            sync_needed: false,
            absolute: false,
            ws_xyz: None,
            floor_y: None,
        }
    }
}

impl Pose {
    /// A trusted reading of `position` and `heading`.
    pub fn new(position: Point, heading: Bearing) -> Self {
        Self {
            x: Some(position.x),
            z: Some(position.z),
            heading: Some(heading),
            ..Self::default()
        }
    }

    /// x and z, if both are there and are numbers that a world can have.
    pub fn position(&self) -> Option<Point> {
        Some(Point::new(self.x?, self.z?)).filter(|point| point.is_valid())
    }

    /// The position, if the locator stands by it.
    pub(crate) fn trusted_position(&self) -> Option<Point> {
        self.position()
            .filter(|_| self.anchor_set && self.position_trusted && self.odom_ok)
    }
}

/// The cues that the navigator reads from the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hud {
    /// The character is on foot in the open world.
    pub world: bool,
    /// The prompt to board a rack shows.
    pub board_prompt: bool,
    /// The character stands on a rack.
    pub on_rack: bool,
    /// What hides the world, if the game can tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cover: Option<Cover>,
}

/// What is on screen in place of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cover {
    /// A page or a menu, which [`Key::CloseMenu`](super::Key::CloseMenu) closes.
    Page,
    /// A loading screen.
    Loading,
    /// A black screen, as after a death.
    Black,
    /// Something that was not recognised, on which nothing may be pressed.
    #[serde(other)]
    Unknown,
}

/// A row of the list of prompts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Prompt {
    /// Its words; empty if they could not be read.
    #[serde(deserialize_with = "null_as_default")]
    pub text: String,
    /// The pixel in its middle, if it can be clicked.
    #[serde(deserialize_with = "pixel", skip_serializing_if = "Option::is_none")]
    pub at: Option<[u32; 2]>,
}

impl Prompt {
    /// A row that reads `text`, at that pixel of the window.
    pub fn new(text: impl Into<String>, at: Option<[u32; 2]>) -> Self {
        let text = text.into();
        Self { text, at }
    }

    /// Whether it reads `words`, but for case, spaces, marks and letters that look alike. Names
    /// differ by as little as one character, so only a long line may have a slip in it.
    pub(crate) fn says(&self, words: &str) -> bool {
        const LETTERS_A_SLIP: usize = 16;
        let plain = |text| bare(text).replace(['i', '1'], "l").replace('0', "o");
        let (read, words) = (plain(self.text.as_str()), plain(words));
        let slips = words.chars().count() / LETTERS_A_SLIP;
        !read.is_empty() && strsim::levenshtein(&read, &words) <= slips
    }
}

/// The prompt of a door that is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DoorRow {
    /// It is in the way.
    Open,
    Shut,
}

impl DoorRow {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Open => "open door",
            Self::Shut => "shut door",
        }
    }
}

impl Hud {
    /// The hint can show before the world's HUD has gone, so both cues must agree.
    pub(super) fn is_on_rack(self) -> bool {
        self.on_rack && !self.world
    }
}

impl Default for Hud {
    fn default() -> Self {
        Self {
            world: true,
            board_prompt: false,
            on_rack: false,
            cover: None,
        }
    }
}

/// The game's client area, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ClientArea {
    /// Its height, on which the camera's pitch for a mouse count depends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    /// The middle of the prompt to board, while it shows. Only a game that gives this is sent
    /// [`Controls::click_at`](super::Controls::click_at) and [`Key::CloseMenu`](super::Key::CloseMenu).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board_row: Option<[u32; 2]>,
}

impl ClientArea {
    fn is_untold(&self) -> bool {
        *self == Self::default()
    }

    /// The height, or the commonest one.
    pub(super) fn height_px(self) -> f64 {
        self.height.unwrap_or(1080).clamp(240, 8640).into()
    }
}

/// An observation as JSON has it, with the prompts among the cues.
#[derive(Serialize, Deserialize)]
struct Line {
    t: f64,
    #[serde(default)]
    pose: Option<Pose>,
    #[serde(default, deserialize_with = "null_as_default")]
    hud: HudLine,
    #[serde(default, deserialize_with = "null_as_default")]
    #[serde(skip_serializing_if = "ClientArea::is_untold")]
    window: ClientArea,
}

#[derive(Default, Serialize, Deserialize)]
struct HudLine {
    #[serde(flatten)]
    cues: Hud,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prompts: Option<Vec<Prompt>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prompts_t: Option<f64>,
}

impl From<Line> for Observation {
    fn from(line: Line) -> Self {
        Self {
            t: line.t,
            pose: line.pose,
            hud: line.hud.cues,
            prompts: line.hud.prompts,
            prompts_t: line.hud.prompts_t,
            window: line.window,
        }
    }
}

impl From<Observation> for Line {
    fn from(seen: Observation) -> Self {
        Self {
            t: seen.t,
            pose: seen.pose,
            hud: HudLine {
                cues: seen.hud,
                prompts: seen.prompts,
                prompts_t: seen.prompts_t,
            },
            window: seen.window,
        }
    }
}

/// The middle of a row may fall between pixels. One outside the window cannot be clicked.
fn pixel<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<[u32; 2]>, D::Error> {
    let at = Option::<[f64; 2]>::deserialize(from)?;
    let inside = at.filter(|at| at.iter().all(|&pixels| pixels >= 0.0));
    Ok(inside.map(|at| at.map(|pixels| pixels.round() as u32)))
}

fn null_as_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
