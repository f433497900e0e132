//! What `setup` has taken from MaaEnd to read the screen by: the text model, and icons.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::icon::Icon;
use super::text::TextReader;
use super::{ScreenFault, open_picture};
use crate::config::Config;
use crate::config::dirs::setup_dir;
use crate::say::{self, Problem};

/// Under MaaEnd's `resource/image`, without `.png`. An icon's name is the last part.
pub(crate) const ICONS: [&str; 16] = [
    "Common/Button/CloseButtonType1",
    "Common/Button/TeleportButton",
    "Common/Button/TeleportButtonHover",
    "SceneManager/LoadingIcon",
    "SceneManager/MapFilterNotChoose",
    "SceneManager/MapMind",
    "SceneManager/MapMissionReminder",
    "SceneManager/MapOverviewEnter",
    "SceneManager/MapOverviewValleyIVChoose",
    "SceneManager/MapOverviewValleyIVNotChoose",
    "SceneManager/MapOverviewWulingChoose",
    "SceneManager/MapOverviewWulingNotChoose",
    "SceneManager/MapTeleport",
    "SceneManager/MapTeleportAnchor",
    "SceneManager/MapTeleportCoreHub",
    "SceneManager/WorldMenu",
];

/// Each file is loaded when it is first asked for, by the thread that asks.
pub(crate) struct Aids {
    /// It is laid out as MaaEnd's `resource` is.
    folder: PathBuf,
    text: OnceLock<Result<TextReader, Problem>>,
    icons: [OnceLock<Option<Icon>>; ICONS.len()],
}

impl Aids {
    pub fn of(config: &Config) -> Self {
        Self::at(setup_dir(config).join("screen"))
    }

    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            text: OnceLock::new(),
            icons: Default::default(),
        }
    }

    pub fn model_folder(&self) -> PathBuf {
        self.folder.join("model").join("ocr")
    }

    /// The file of one of [`ICONS`].
    pub fn icon_file(&self, icon: &str) -> PathBuf {
        let mut file = self.folder.join("image");
        file.extend(Path::new(icon));
        file.with_extension("png")
    }

    /// Whether there is a model to load, fit or not.
    pub fn has_model(&self) -> bool {
        self.model_folder().join(TextReader::MODEL).exists()
    }

    pub fn text(&self) -> Result<&TextReader, Problem> {
        let load = || match self.has_model() {
            true => Ok(TextReader::open(&self.model_folder())?),
            false => Err(ScreenFault::NoTextModel.into()),
        };
        self.text.get_or_init(load).as_ref().map_err(Clone::clone)
    }

    /// The model, with a warning if there is one and it is unfit.
    pub(super) fn usable_text(&self) -> Option<&TextReader> {
        let text = self.has_model().then(|| self.text())?;
        text.map_err(|it| say::warn(ScreenFault::TextUnread(it)))
            .ok()
    }

    /// `None` if this MaaEnd had no such icon.
    pub fn icon(&self, name: &str) -> Option<&Icon> {
        let index = (ICONS.iter()).position(|it| Path::new(it).ends_with(name))?;
        let load = || {
            let file = Some(self.icon_file(ICONS[index])).filter(|it| it.exists())?;
            let picture = open_picture(&file).map_err(|it| say::warn(ScreenFault::IconUnused(it)));
            Some(Icon::new(&picture.ok()?))
        };
        self.icons[index].get_or_init(load).as_ref()
    }
}
