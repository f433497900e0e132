//! The player's zip-line racks, from the game's list of map marks.

mod credentials;
mod fetch;
mod parse;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub(crate) use credentials::Credentials;
pub(crate) use fetch::fetch;

use crate::config::Config;
use crate::config::dirs;
use crate::files::{self, FileError, limits};
use crate::plan::Rack;

/// The racks in a file of marks, and a count of the marks that were not used.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    /// The racks of each map, by its id. The id is empty where a mark names no map.
    pub by_map: BTreeMap<String, Vec<Rack>>,
    pub skipped: Skipped,
    /// Whether the file had no list of saved marks at all.
    pub list_missing: bool,
}

/// Marks that are not usable racks, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Skipped {
    pub other_kinds: usize,
    pub duplicates: usize,
    pub bad_coordinates: usize,
    pub malformed: usize,
}

impl Marks {
    /// Reads a saved mark-list reply or a `Ziplines.json`.
    pub(crate) fn load(path: &Path) -> Result<Self, FileError> {
        let text = files::read_text(path, limits::TEXT_FILE_BYTES)?;
        Self::parse(&text).map_err(|problem| FileError::new(path, problem))
    }

    /// The racks of `map_id`, with any that name no map.
    pub(crate) fn racks_on(&self, map_id: &str) -> Vec<Rack> {
        let ours = self
            .by_map
            .iter()
            .filter(|(id, _)| id.is_empty() || id.eq_ignore_ascii_case(map_id));
        ours.flat_map(|(_, racks)| racks).cloned().collect()
    }

    /// The map with the most racks.
    pub(crate) fn main_map(&self) -> &str {
        let maps = self
            .by_map
            .iter()
            .rev()
            .max_by_key(|(_, racks)| racks.len());
        maps.map_or("", |(id, _)| id)
    }

    pub(crate) fn rack_count(&self) -> usize {
        self.by_map.values().map(Vec::len).sum()
    }
}

/// Where `marks fetch` keeps the marks of `map_id`.
pub(crate) fn cache_file(config: &Config, map_id: &str) -> PathBuf {
    let name = format!("{}.json", files::file_stem_for(map_id));
    dirs::data_dir(config).join("marks").join(name)
}

/// What a reply's error `code` means for the player.
fn explain_code(code: i64) -> String {
    match code {
        10001 => "the server did not accept the device id (code 10001); copy dId from your browser again".into(),
        10002 => "the sign-in has expired (code 10002); sign in on the map page, and copy cred and the signing key again".into(),
        _ => format!("the server answered with error code {code}; check the credentials, the role and server ids, and this computer's clock"),
    }
}

#[cfg(test)]
mod tests;
