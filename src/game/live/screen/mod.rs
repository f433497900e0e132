//! Reads the game's screen: the heading, the HUD's cues, and the position.

mod aids;
mod arrow;
mod correlate;
mod cover;
mod cues;
mod fault;
mod fix;
mod fourier;
mod hud;
mod icon;
mod lattice;
mod layer;
mod learn;
mod lettering;
mod map;
pub(crate) mod map_screen;
mod odometry;
mod patch;
mod picture;
mod placing;
mod plane;
mod probe;
mod projection;
mod prompts;
mod reader;
mod region;
mod rows;
mod scan;
mod taught_arrow;
mod teach;
#[cfg(test)]
mod tests;
mod text;
mod tiers;
mod tracker;
mod veil;
mod view;

pub(crate) use aids::{Aids, ICONS};
pub(crate) use cues::{Cue, Cues};
pub(crate) use fault::{PlacingFault, ScreenFault};
pub(crate) use learn::{LearnError, learn};
pub use lettering::lettering;
pub(crate) use map::MapPicture;
pub(crate) use picture::{marked_up, open_picture, save_picture, shareable};
pub(crate) use placing::Placing;
pub(crate) use projection::{Basis, Projection, Projections};
pub use reader::position_reader;
pub(crate) use reader::{Reader, fitted_to, read_aided, read_still};
pub(crate) use region::Region;
pub(crate) use teach::{MinimapLesson, teach};
pub(crate) use text::TextReader;
pub(crate) use tiers::Tiers;
pub(crate) use veil::veiled;

use serde::Serialize;

use crate::geo::{Bearing, Point};
use crate::nav::{ClientArea, Cover, Hud, Prompt};

/// What one frame shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    /// Whether there is a minimap. Without one there is no heading, step or fix.
    pub minimap: bool,
    pub heading: Option<Heading>,
    pub hud: HudReading,
    pub window: ClientArea,
    pub odometry: MinimapMove,
    pub fix: Option<Fix>,
    pub cover: Option<Cover>,
}

impl Reading {
    /// What the navigator is told of the screen.
    pub fn to_hud(self) -> Hud {
        Hud {
            cover: self.cover,
            ..self.hud.to_hud()
        }
    }

    fn shows_world(&self) -> bool {
        self.minimap || self.hud.world == Some(true) || self.hud.on_rack == Some(true)
    }

    /// Takes a row that says one of `words` for the prompt to board.
    fn note_board_row(&mut self, prompts: &[Prompt], words: &[String]) {
        if let Some(row) = prompts
            .iter()
            .find(|row| words.iter().any(|it| row.says(it)))
        {
            (self.hud.board_prompt, self.window.board_row) = (Some(true), row.at);
        }
    }

    /// The position, if the heading and the step were read too.
    pub fn whole_fix(&self) -> Option<Point> {
        let is_whole = self.heading.is_some() && matches!(self.odometry, MinimapMove::Step(_));
        self.fix.filter(|_| is_whole)?.position
    }
}

/// The way that the minimap's arrow points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Heading {
    pub bearing: Bearing,
    /// The share of the arrow's outline that was seen, less if the arrow is not
    /// white or if another direction fits nearly as well.
    pub score: f64,
}

/// Whether each cue shows; `None` in a frame too small or too dark to tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct HudReading {
    pub world: Option<bool>,
    pub board_prompt: Option<bool>,
    pub on_rack: Option<bool>,
}

impl HudReading {
    pub fn shows(self, cue: Cue) -> Option<bool> {
        match cue {
            Cue::World => self.world,
            Cue::BoardPrompt => self.board_prompt,
            Cue::OnRack => self.on_rack,
        }
    }

    /// The cues that were seen to show.
    pub fn to_hud(self) -> Hud {
        Hud {
            cover: None,
            world: self.world == Some(true),
            board_prompt: self.board_prompt == Some(true),
            on_rack: self.on_rack == Some(true),
        }
    }
}

/// What the minimap's sliding says of the character's movement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum MinimapMove {
    /// Metres moved since the last frame that had a minimap.
    Step(Point),
    /// The first frame, or the first after a long gap: no step, but trust is kept.
    Restarted,
    /// The frame does not follow from the last: the character may be anywhere.
    Lost,
    #[default]
    NoMinimap,
}

/// Where the minimap lies in a map picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fix {
    /// `None` if the picture has no origin.
    pub position: Option<Point>,
    /// Pixels from the picture's left edge.
    pub u: f64,
    /// Pixels from the picture's top edge.
    pub v: f64,
    /// The correlation there, up to 1.
    pub score: f64,
    /// Which of the map's tiers the minimap shows, if it clearly shows one.
    pub tier: Option<usize>,
    /// That tier's usual height.
    pub floor_y: Option<f64>,
}
