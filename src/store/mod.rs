//! What is kept between runs: places, rounds, keep-outs, learned ground, marks and recordings;
//! and the map that is made of a grid and these.
//!
//! Every change locks its file, reads it afresh and writes it atomically, so
//! two consoles that are open at once lose nothing.

mod bans;
pub(crate) mod demo;
mod document;
mod drawn;
pub(crate) mod export;
mod fault;
pub(crate) mod history;
pub(crate) mod items;
mod keep_outs;
pub(crate) mod learn;
pub(crate) mod luanti;
pub(crate) mod maaend;
pub(crate) mod maps;
pub(crate) mod marks;
mod overlay;
pub(crate) mod places;
pub(crate) mod record;
mod rounds;
pub(crate) mod setup;
pub(crate) mod teleports;
pub(crate) mod web;

use std::path::PathBuf;

pub(crate) use bans::Bans;
pub(crate) use document::{Document, Stored};
pub(crate) use fault::{Limited, Named, StoreFault};
use fault::{at_most, in_range, unknown};
pub(crate) use keep_outs::{Area, KeepOut, KeepOuts};
pub(crate) use overlay::Overlay;
pub(crate) use places::{Place, Places};
pub(crate) use rounds::{Lack, Round, RoundFile, RoundFileFault, Stop, Title};
pub(crate) use teleports::{TeleportPoint, Teleports};

use crate::config::Config;
use crate::config::dirs;
use crate::files::{file_stem_for, limits, printable};
use crate::say::{Problem, ensure};

/// Where something was learned. What the simulator teaches must never reach the game's map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Realm {
    Game,
    Simulator,
}

/// The user's data folder.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    dir: PathBuf,
}

impl Store {
    /// Touches nothing on disk until something is changed.
    pub(crate) fn open(config: &Config) -> Self {
        Self {
            dir: dirs::data_dir(config),
        }
    }

    pub(crate) fn places(&self) -> Stored<Places> {
        Stored::at(self.dir.join("places.json"))
    }

    /// Says how many places `pattern` removed. Several are first saved to a file, which is given.
    pub(crate) fn remove_places(
        &self,
        map: &str,
        pattern: &str,
    ) -> Result<(usize, Option<PathBuf>), Problem> {
        self.places().update(|places| {
            let removed = places.remove(map, pattern)?;
            let numbered = |number: u32| self.dir.join(format!("removed-places-{number}.csv"));
            let unused = (1..u32::MAX).map(numbered).find(|path| !path.exists());
            let backup = unused.filter(|_| removed.len() > 1);
            if let Some(path) = &backup {
                crate::files::write_atomic(path, places::to_csv(&removed))?;
            }
            Ok((removed.len(), backup))
        })
    }

    pub(crate) fn history(&self, world: Realm) -> history::History {
        let dir = self.dir.join(match world {
            Realm::Game => "history",
            Realm::Simulator => "history-simulator",
        });
        history::History { dir }
    }

    pub(crate) fn teleports(&self) -> Stored<Teleports> {
        Stored::at(self.dir.join("teleports.json"))
    }

    pub(crate) fn frames(&self) -> Stored<maaend::Frames> {
        Stored::at(self.dir.join("maaend-frames.json"))
    }

    pub(crate) fn keep_outs(&self, map: &str) -> Stored<KeepOuts> {
        Stored::at(self.map_dir(map).join("keep-outs.json"))
    }

    pub(crate) fn overlay(&self, map: &str, world: Realm) -> Stored<Overlay> {
        Stored::at(self.world_dir(map, world).join("overlay.json"))
    }

    pub(crate) fn bans(&self, map: &str, world: Realm) -> Stored<Bans> {
        Stored::at(self.world_dir(map, world).join("banned-links.json"))
    }

    /// A round by its name or its title, or by its path if that ends in `.toml`. It need not exist yet.
    pub(crate) fn round(&self, name_or_path: &str) -> RoundFile {
        RoundFile::find(&self.dir.join("rounds"), name_or_path)
    }

    /// The names of the stored rounds, in order.
    pub(crate) fn round_names(&self) -> Vec<String> {
        rounds::names_in(&self.dir.join("rounds"))
    }

    /// The same, each with its title.
    pub(crate) fn round_titles(&self) -> Vec<(String, Title)> {
        rounds::titles_in(&self.dir.join("rounds"))
    }

    /// What to ask [`Self::round`] for, for each of `typed`. With a final `*`, one stands for every
    /// stored round whose name or title starts that way.
    pub(crate) fn rounds_named(&self, typed: &[String]) -> Result<Vec<String>, Problem> {
        let mut names = Vec::new();
        for text in typed {
            let Err(none) = self.round(text).must_exist() else {
                names.push(text.clone());
                continue;
            };
            let start = tidy_name(text.strip_suffix('*').ok_or(none.clone())?).to_lowercase();
            let mut rounds = self.round_titles();
            rounds.retain(|(name, title)| {
                let fits = |it: &str| it.to_lowercase().starts_with(&start);
                title.all().chain([&**name]).any(fits) && self.round(name).is_stored
            });
            ensure!(!rounds.is_empty(), none);
            let new = rounds
                .into_iter()
                .map(|it| it.0)
                .filter(|it| !names.contains(it));
            names.extend(Vec::from_iter(new));
        }
        Ok(names)
    }

    fn map_dir(&self, map: &str) -> PathBuf {
        self.dir.join("maps").join(file_stem_for(map))
    }

    fn world_dir(&self, map: &str, world: Realm) -> PathBuf {
        match world {
            Realm::Game => self.map_dir(map),
            Realm::Simulator => self.map_dir(map).join("simulator"),
        }
    }
}

/// `name` as it is stored: printable, on one line and of a bounded length.
pub(crate) fn tidy_name(name: &str) -> String {
    let name = printable(name)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    name.chars().take(limits::NAME_CHARS).collect()
}

#[cfg(test)]
mod tests;
