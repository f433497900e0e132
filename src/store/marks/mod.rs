//! The player's zip-line racks, from the game's list of map marks.

mod added;
mod credentials;
mod fault;
mod fetch;
mod parse;
mod power;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

pub(crate) use added::Added;
pub(crate) use credentials::Credentials;
pub(crate) use fault::{CredentialFault, FetchFault, MarksFault};
pub(crate) use fetch::{GLOBAL_SERVER, Server};

use crate::config::dirs;
use crate::config::{Config, MarksConfig};
use crate::files::{self, FileError, limits};
use crate::geo::Point3;
use crate::grid::choose::without_storey;
use crate::plan::Rack;
use crate::say::{self, Problem, ensure};
use crate::store::{StoreFault, in_range};

/// How far a short and a long rack reach, in metres.
pub(crate) const REACH_M: [f64; 2] = [80.0, 110.0];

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
    /// Reads a saved mark-list reply, a `Ziplines.json` or a table.
    pub(crate) fn load(path: &Path, config: &MarksConfig) -> Result<Self, FileError> {
        files::parse_file(path, limits::TEXT_FILE_BYTES, |text| {
            Self::read(text, config)
        })
    }

    pub(crate) fn read(text: &str, config: &MarksConfig) -> Result<Self, Problem> {
        if text.trim_start().starts_with(['{', '[', '<']) {
            Self::parse(text, config)
        } else {
            table::parse(text, config)
        }
    }

    /// Those that were last fetched for `map_id`, or else those that `setup` took in.
    pub(crate) fn stored(config: &Config, map_id: &str) -> Result<Option<Self>, FileError> {
        let fetched = cache_file(config, without_storey(map_id));
        if fetched.is_file() {
            return Self::load(&fetched, &config.marks).map(Some);
        }
        super::setup::marks(config, without_storey(map_id))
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

/// The racks of the grid called `name`: those in the file that is `named`, or else the stored
/// ones, and then those added by hand. `is_guess` is as for [`Marks::map_for`].
pub(crate) fn racks_in_use(
    config: &Config,
    named: Option<&Path>,
    name: &str,
    is_guess: bool,
) -> Result<Vec<Rack>, FileError> {
    let marks = match named {
        Some(path) => Marks::load(path, &config.marks)?,
        None => Marks::stored(config, name)?.unwrap_or_default(),
    };
    if marks.accounts.len() > 1 && config.marks.account.is_empty() {
        say::warn(MarksFault::SeveralAccounts);
    }
    let map_id = marks.map_for(name, is_guess, config);
    let racks = marks.racks_on(map_id);
    if marks.list_missing {
        say::warn(MarksFault::ListMissing);
    } else if named.is_some() && racks.is_empty() && marks.rack_count() > 0 && !map_id.is_empty() {
        let (count, map) = (marks.rack_count(), map_id.into());
        say::warn(MarksFault::NoneOnMap { count, map });
    }
    Ok(Added::file(config, name).load()?.after(racks))
}

fn check_rack(rack: &Rack) -> Result<(), Problem> {
    ensure!(rack.position.is_valid(), StoreFault::PositionOutOfRange);
    in_range("reach_m", rack.reach_m, 1.0, 1000.0)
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

#[cfg(test)]
mod tests;
