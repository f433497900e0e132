//! The three HUD cues, and the file of templates that the player has taught.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::ScreenFault;
use super::plane::Plane;
use crate::config::screen::{ScreenArea, ScreenConfig};
use crate::files::{FileError, limits};
use crate::say::{Problem, ensure};
use crate::store::{Document, Stored};

/// The smallest and largest template, in pixels at 1080p.
pub(super) const TEMPLATE_SIZES: [std::ops::RangeInclusive<usize>; 2] = [8..=400, 8..=100];

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cue {
    /// The Esc label at the top right, which shows only in the open world
    World,
    /// The prompt to board a rack
    #[value(alias = "board_prompt")]
    BoardPrompt,
    /// The hint at the bottom that shows while standing on a rack
    #[value(alias = "on_rack")]
    OnRack,
}

impl Cue {
    pub const ALL: [Self; 3] = [Self::World, Self::BoardPrompt, Self::OnRack];

    pub(super) fn area(self, config: &ScreenConfig) -> ScreenArea {
        match self {
            Self::World => config.world_area,
            Self::BoardPrompt => config.board_prompt_area,
            Self::OnRack => config.on_rack_area,
        }
    }
}

impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::World => "world",
            Self::BoardPrompt => "board-prompt",
            Self::OnRack => "on-rack",
        })
    }
}

/// How a cue looks on the player's screen, in grey, at 1080p.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "TemplateRows", into = "TemplateRows")]
pub(crate) struct Template(pub(super) Plane);

impl Template {
    /// Width and height, in pixels at 1080p.
    pub fn size(&self) -> [usize; 2] {
        self.0.size()
    }
}

/// A template in the file: each row in hexadecimal, a byte a pixel.
#[derive(Serialize, Deserialize)]
struct TemplateRows {
    rows: Vec<String>,
}

impl From<Template> for TemplateRows {
    fn from(Template(plane): Template) -> Self {
        let bytes: Vec<u8> = plane
            .values
            .iter()
            .map(|value| (value * 255.0).round() as u8)
            .collect();
        let rows = bytes.chunks(plane.width).map(hex::encode).collect();
        Self { rows }
    }
}

impl TryFrom<TemplateRows> for Template {
    type Error = Problem;

    fn try_from(TemplateRows { rows }: TemplateRows) -> Result<Self, Self::Error> {
        let (width, height) = (rows.first().map_or(0, |row| row.len() / 2), rows.len());
        let fits = TEMPLATE_SIZES[0].contains(&width) && TEMPLATE_SIZES[1].contains(&height);
        ensure!(fits, ScreenFault::TemplateSize);
        ensure!(
            rows.iter().all(|row| row.len() == 2 * width),
            ScreenFault::RaggedTemplate
        );
        let bytes = hex::decode(rows.concat()).map_err(|_| ScreenFault::TemplateNotHex)?;
        Ok(Self(Plane::from_fn(width, height, |x, y| {
            f32::from(bytes[y * width + x]) / 255.0
        })))
    }
}

/// The learnt templates. A cue without one is read by its built-in lettering.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cues {
    templates: BTreeMap<Cue, Template>,
    /// The hint on a rack has two texts, so the template before its last is kept too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on_rack_before: Option<Template>,
}

impl Document for Cues {
    const VERSION: u64 = 1;
    const MAX_BYTES: usize = limits::CONFIG_BYTES;
    const IS_INDENTED: bool = true;

    fn damaged(cause: Problem) -> Problem {
        ScreenFault::DamagedCues(cause).into()
    }
}

impl Cues {
    pub fn path(data_dir: impl AsRef<Path>) -> PathBuf {
        data_dir.as_ref().join("cues.json")
    }

    /// Reads the file; with no file, nothing has been learnt.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Stored::at(path.into()).load()
    }

    /// Stores a cue's template in the file, or with `None` removes it. Returns whether it had one.
    pub fn store(path: &Path, cue: Cue, template: Option<Template>) -> Result<bool, Problem> {
        Stored::<Self>::at(path.into()).change(|cues| {
            let old = cues.templates.remove(&cue);
            if cue == Cue::OnRack {
                cues.on_rack_before = old.clone().filter(|_| template.is_some());
            }
            cues.templates.extend(template.map(|new| (cue, new)));
            old.is_some()
        })
    }

    pub fn template(&self, cue: Cue) -> Option<&Template> {
        self.templates.get(&cue)
    }

    /// Every template that stands for `cue`, the latest first.
    pub(super) fn templates(&self, cue: Cue) -> impl Iterator<Item = &Template> {
        let before = self.on_rack_before.as_ref().filter(|_| cue == Cue::OnRack);
        self.template(cue).into_iter().chain(before)
    }
}
