//! A Luanti world's folder: the mod that gridpilot puts there, and the files that the mod writes.

mod reports;
mod survey;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub(crate) use reports::ModReport;
pub(crate) use survey::{Survey, read_tile};

use crate::config::{Config, FeedSource, PoseSource};
use crate::files::{self, FileError, Nearest, did_you_mean, printable};
use crate::say::Problem;

macro_rules! with_texts {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../games/luanti-mod/", $name)))),+]
    };
}
/// `init.lua` is last, so that a mod that is half installed does not count as there.
const MOD_FILES: [(&str, &str); 6] = with_texts!(
    "mod.conf",
    "doors.lua",
    "floors.lua",
    "minimap.lua",
    "survey.lua",
    "init.lua"
);
/// Where the game keeps its worlds, under the user's home.
const WORLD_FOLDERS: [&str; 6] = [
    ".minetest/worlds",
    ".luanti/worlds",
    ".var/app/org.luanti.luanti/.minetest/worlds",
    ".var/app/net.minetest.Minetest/.minetest/worlds",
    "AppData/Roaming/Minetest/worlds",
    "AppData/Roaming/Luanti/worlds",
];

#[derive(Debug)]
pub(crate) enum WorldFault {
    NotAWorld {
        exists: bool,
        nearest: Option<Nearest>,
    },
    Unreadable(Problem),
    OutOfRange,
    PartialTile,
    UnsoundFloors,
    TooManyColumns,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WorldFolder(PathBuf);

impl WorldFolder {
    /// The world that the settings name, if the game's feed comes from one.
    pub fn named_in(config: &Config) -> Result<Option<Self>, FileError> {
        let is_named = config.feed.source == FeedSource::Luanti && !config.feed.world.is_empty();
        is_named.then(|| Self::find(&config.feed.world)).transpose()
    }

    /// The world in the folder `named`, or the one of that name among the user's own.
    pub fn find(named: &str) -> Result<Self, FileError> {
        let path = Path::new(named);
        let own = Self::users_own();
        // A player who has moved to the Flatpak has two of each. The game saves this file in play.
        let by_name = own
            .iter()
            .map(|world| world.0.as_path())
            .filter(|it| it.file_name() == Some(named.as_ref()))
            .max_by_key(|it| files::changed_at(&it.join("env_meta.txt")));
        if let Some(found) = [path]
            .into_iter()
            .chain(by_name)
            .find(|folder| is_world(folder))
        {
            return Ok(Self(found.to_owned()));
        }
        let (exists, nearest) = (
            path.exists(),
            did_you_mean(named, own.iter().map(Self::name)),
        );
        Err(FileError::new(
            path,
            WorldFault::NotAWorld { exists, nearest },
        ))
    }

    /// The worlds in the places where the game keeps them.
    pub fn users_own() -> Vec<Self> {
        let homes = std::env::home_dir().into_iter();
        let folders = homes.flat_map(|home| WORLD_FOLDERS.map(|folder| home.join(folder)));
        let mut worlds = Vec::from_iter(folders.flat_map(files::entries).filter(|it| is_world(it)));
        worlds.sort();
        worlds.into_iter().map(Self).collect()
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn name(&self) -> String {
        let whole = self.0.canonicalize().unwrap_or_else(|_| self.0.clone());
        printable(&whole.file_name().unwrap_or_default().to_string_lossy())
    }

    /// What its places, rounds and keep-outs are stored under.
    pub fn map_id(&self) -> String {
        format!("luanti-{}", self.name())
    }

    pub fn mod_folder(&self) -> PathBuf {
        self.0.join("worldmods").join("gridpilot")
    }

    pub fn has_mod(&self) -> bool {
        self.mod_folder().join("init.lua").is_file()
    }

    /// Whether its mod is the one that this gridpilot would install.
    pub fn has_current_mod(&self, pose: PoseSource) -> bool {
        let is_same = |(name, text): (&str, &str)| {
            std::fs::read(self.mod_folder().join(name)).is_ok_and(|bytes| bytes == text.as_bytes())
        };
        mod_files(pose).all(is_same)
    }

    pub fn install_mod(&self, pose: PoseSource) -> Result<(), FileError> {
        let write = |(name, text)| files::write_atomic(&self.mod_folder().join(name), text);
        mod_files(pose).try_for_each(write)
    }
}

/// The mod for a profile that takes its pose from there.
fn mod_files(pose: PoseSource) -> impl Iterator<Item = (&'static str, &'static str)> {
    let by_screen = match pose {
        PoseSource::Screen => "return true\n",
        PoseSource::Feed => "return false\n",
    };
    [("by_screen.lua", by_screen)].into_iter().chain(MOD_FILES)
}

fn is_world(folder: &Path) -> bool {
    folder.join("world.mt").is_file()
}
