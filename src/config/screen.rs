//! Where things are on the game's screen, and how sure a reading must be.

use serde::{Deserialize, Serialize};

use super::ConfigFault;
use super::schema::section;
use crate::say::Problem;

section! {
    /// Reading the screen. Places and sizes are shares of a 16:9 window's width
    /// (x and radii) or height (y).
    ["screen"] pub(crate) struct ScreenConfig {
        /// What sets the size of the HUD when the window is not 16:9: "width",
        /// "height", or "inside" for whichever makes it smaller. "fixed" is a HUD that keeps its size
        /// whatever the window's, and is measured as in one of 1920 by 1080.
        hud_fit: HudFit = HudFit::Inside;
        /// The first guess at a fixed HUD's scale. It is then found by a taught arrow.
        hud_scale: f64 = 1.0, 0.3 => 5.0;
        /// The centre of the minimap, from the left.
        minimap_x: f64 = 0.0844, 0.0 => 1.0;
        /// The centre of the minimap, from the top.
        minimap_y: f64 = 0.1542, 0.0 => 1.0;
        /// "round" or "square".
        minimap_shape: MinimapShape = MinimapShape::Round;
        /// The minimap is ignored within this radius, where the arrow is.
        ring_inner: f64 = 0.011, 0.0 => 0.1;
        /// The minimap is ignored beyond this radius.
        ring_outer: f64 = 0.043, 0.01 => 0.3;
        /// The metres that the minimap would show if it were as wide as the window.
        metres_across: f64 = 1706.5, 20.0 => 100_000.0;
        /// The length of the arrow's white part, as a share of the width.
        arrow_length: f64 = 0.0099, 0.004 => 0.03;
        /// Another game's arrow, pointing up, and reaching to ring_inner: each digit is the ninths of
        /// its place that have its colour. With no rows, it is a white dart in a dark outline.
        arrow: ArrowShape = ArrowShape::default();
        /// That colour: red, green and blue, from 0 to 255.
        arrow_colour: [u8; 3] = [255; 3];
        /// Whether to look for cues, prompts and pages. If not, the arrow alone shows the world.
        has_cues: bool = true;
        /// A heading with a lower score is not reported.
        min_heading_score: f64 = 0.55, 0.0 => 1.0;
        /// A cue with a lower score is taken not to show.
        min_cue_score: f64 = 0.6, 0.1 => 1.0;
        /// The score that a place needs in a search of the whole map picture.
        min_search_score: f64 = 0.33, 0.05 => 1.0;
        /// The score that a place needs when it is beside the last one.
        min_track_score: f64 = 0.25, 0.05 => 1.0;
        /// Odometry loses trust when two frames agree less than this.
        min_odometry_response: f64 = 0.12, 0.0 => 1.0;
        /// Odometry loses trust at a shift above this share of the ring's radius.
        max_odometry_shift: f64 = 0.35, 0.05 => 1.0;
        /// Odometry takes a new key frame after this shift, in pixels at 1080p.
        key_frame_shift_px: f64 = 8.0, 0.0 => 20.0;
        /// After a gap this long odometry starts again and keeps its trust, in seconds.
        odometry_gap_s: f64 = 5.0, 0.1 => 3600.0;
        /// Where the Esc label is looked for: left, top, right, bottom.
        world_area: ScreenArea = ScreenArea::new(0.93, 0.0, 1.0, 0.05);
        /// Where the prompt to board a rack is looked for.
        board_prompt_area: ScreenArea = ScreenArea::new(0.5, 0.5, 1.0, 1.0);
        /// Where the hint that shows on a rack is looked for.
        on_rack_area: ScreenArea = ScreenArea::new(0.35, 0.9, 0.65, 1.0);
        /// Where the rows of the list of prompts are. Its left edge is just left of their bars.
        prompts_area: ScreenArea = ScreenArea::new(0.651, 0.458, 0.854, 0.892);
        /// What the row to board a rack says, in each language.
        board_words: Vec<String> as Harmless = vec!["登上滑索架".into(), "Latch to Zipline Facility".into()];
        /// Where a page's button to close it is looked for.
        close_area: ScreenArea = ScreenArea::new(0.9, 0.0, 1.0, 0.14);
        /// Where the loading screen's icon is looked for.
        loading_area: ScreenArea = ScreenArea::new(0.0, 0.0, 0.156, 0.278);
        /// Where the account id is. It is blacked out in every picture that is saved.
        account_id_area: ScreenArea = ScreenArea::new(0.054, 0.966, 0.126, 1.0);
    }
}

/// Which side of the window the HUD is scaled by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HudFit {
    Inside,
    Width,
    Height,
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MinimapShape {
    Round,
    Square,
}

/// A square of rows, or none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct ArrowShape(Vec<String>);

#[cfg(feature = "app")]
impl ArrowShape {
    pub fn from_fn(side: usize, cover: impl Fn(usize, usize) -> f32) -> Self {
        let mark = |x, y| match (cover(x, y) * 9.0).round() as u8 {
            0 => '.',
            ninths => char::from(b'0' + ninths.min(9)),
        };
        Self(Vec::from_iter(
            (0..side).map(|y| (0..side).map(|x| mark(x, y)).collect()),
        ))
    }

    pub fn side(&self) -> usize {
        self.0.len()
    }

    /// The share of a place that has the arrow's colour.
    pub fn cover(&self, x: usize, y: usize) -> f32 {
        f32::from(self.0[y].as_bytes()[x].saturating_sub(b'0')) / 9.0
    }
}

impl TryFrom<Vec<String>> for ArrowShape {
    type Error = Problem;

    fn try_from(rows: Vec<String>) -> Result<Self, Self::Error> {
        let is_row = |row: &String| {
            row.len() == rows.len() && row.bytes().all(|it| it == b'.' || it.is_ascii_digit())
        };
        match rows.is_empty() || (8..=64).contains(&rows.len()) && rows.iter().all(is_row) {
            true => Ok(Self(rows)),
            false => Err(ConfigFault::BadArrow.into()),
        }
    }
}

/// A part of a 16:9 window, in shares of its width and height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 4]", into = "[f64; 4]")]
pub(crate) struct ScreenArea {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl ScreenArea {
    pub const fn new(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self {
            left,
            top,
            right,
            bottom,
        }
    }
}

impl TryFrom<[f64; 4]> for ScreenArea {
    type Error = Problem;

    fn try_from([left, top, right, bottom]: [f64; 4]) -> Result<Self, Self::Error> {
        let is_span = |from: f64, to: f64| 0.0 <= from && from + 0.005 <= to && to <= 1.0;
        if is_span(left, right) && is_span(top, bottom) {
            Ok(Self::new(left, top, right, bottom))
        } else {
            Err(ConfigFault::BadArea.into())
        }
    }
}

impl From<ScreenArea> for [f64; 4] {
    fn from(area: ScreenArea) -> Self {
        [area.left, area.top, area.right, area.bottom]
    }
}
