//! The player's zip-line racks, from the game's list of map marks.

mod credentials;
mod fetch;
mod parse;
mod power;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

pub(crate) use credentials::Credentials;
pub(crate) use fetch::{GLOBAL_SERVER, Server};

use crate::config::dirs;
use crate::config::{Config, MarksConfig};
use crate::files::{self, FileError, limits};
use crate::geo::Point3;
use crate::grid::choose::without_storey;
use crate::plan::Rack;

/// The racks in a file of marks, and a count of the marks that were not used.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    /// The racks of each map, by its id. The id is empty where a mark names no map.
    pub by_map: BTreeMap<String, Vec<Rack>>,
    /// The racks that were left out for want of power, likewise.
    pub unpowered: BTreeMap<String, Vec<Rack>>,
    pub skipped: Skipped,
    /// The accounts that the file has marks of, if it says.
    pub accounts: BTreeSet<String>,
    /// The one of them whose marks these are.
    pub account: Option<String>,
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
    pub other_accounts: usize,
}

impl Marks {
    /// Reads a saved mark-list reply or a `Ziplines.json`.
    pub(crate) fn load(path: &Path, config: &MarksConfig) -> Result<Self, FileError> {
        let text = files::read_text(path, limits::TEXT_FILE_BYTES)?;
        Self::parse(&text, config).map_err(|problem| FileError::new(path, problem))
    }

    /// The racks of `map_id`, with any that name no map.
    pub(crate) fn racks_on(&self, map_id: &str) -> Vec<Rack> {
        let ours = self.by_map.iter().filter(|(id, _)| is_on(id, map_id));
        ours.flat_map(|(_, racks)| racks).cloned().collect()
    }

    /// The map and place of each unpowered rack: those of one map, or all.
    pub(crate) fn unpowered_on(&self, map_id: Option<&str>) -> Vec<(&str, Point3)> {
        let maps = self.unpowered.iter();
        maps.filter(|(id, _)| map_id.is_none_or(|map_id| is_on(id, map_id)))
            .flat_map(|(id, racks)| racks.iter().map(|rack| (id.as_str(), rack.position)))
            .collect()
    }

    /// The id of the map whose racks stand on the grid called `name`.
    ///
    /// `is_guess` says that `name` is only a file's name, as for a `.map`. If the marks know no
    /// such map, their main one is then taken.
    pub(crate) fn map_for<'a>(
        &'a self,
        name: &'a str,
        is_guess: bool,
        config: &'a Config,
    ) -> &'a str {
        match (without_storey(name), config.grid.map_id.as_str()) {
            (id, _) if self.by_map.contains_key(id) => id,
            (_, "") if is_guess => self.main_map(),
            (id, "") => id,
            (_, set) => without_storey(set),
        }
    }

    /// The map with the most racks.
    fn main_map(&self) -> &str {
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

/// Whether a mark that names the map `named`, or none, counts on `map_id`.
fn is_on(named: &str, map_id: &str) -> bool {
    named.is_empty() || named.eq_ignore_ascii_case(map_id)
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
        10003 => "the server did not accept the request's time (code 10003); set this computer's clock".into(),
        _ => format!("the server answered with error code {code}; check the credentials, the role and server ids, and whether the account needs --global"),
    }
}

#[cfg(test)]
mod tests;
