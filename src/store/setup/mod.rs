//! What `setup` has taken in from MaaEnd and ok-end-field, and where it found them.

mod folders;
mod refresh;
mod search;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) use folders::{PICTURES, Tool, pasted_path};
pub(crate) use refresh::{Changes, Fate, Refresh, include};
pub(crate) use search::{Haunt, usual_haunts};

use super::marks::Marks;
use super::{Document, Place, Stored};
use crate::config::Config;
use crate::config::dirs::setup_dir;
use crate::files::FileError;
use crate::grid::terrain::pack::{PackHashes, TierZone};
use crate::say::Problem;

/// What a later run needs, to do no work twice and to tell the user's changes from the tools'.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Setup {
    pub folders: BTreeMap<Tool, PathBuf>,
    /// Whose marks to use, unless `marks.account` says.
    pub account: Option<String>,
    /// A [`fingerprint`] of the pack and the frames that `terrains` were made from.
    pub pack: String,
    /// By which its links are known to be its own, and a fingerprint of those that were taken in.
    pub pack_hashes: PackHashes,
    pub links: String,
    /// By map id.
    pub terrains: BTreeMap<String, MadeTerrain>,
    /// The [`fingerprint`] of each round's file as it was written, by name.
    pub rounds: BTreeMap<String, String>,
    /// The name and the fingerprint of a round that was about to be written, and may have been.
    pub writing: Option<(String, String)>,
    /// What ok-end-field lists; while that is being stored, what it used to list too.
    pub listed_items: Vec<Place>,
    pub listed_teleports: Vec<Place>,
    /// Version 1's: what had been stored. Emptied once those that the user has removed are recorded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub teleports: Vec<Place>,
}

/// What is known of a terrain without opening it or its pack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MadeTerrain {
    /// The size of the picture that the pack was drawn on.
    pub size_px: [u32; 2],
    pub tiers: Vec<TierZone>,
    pub floors: usize,
    /// A [`fingerprint`] of the items that it was checked against, and how many lay on a floor.
    pub checked: Option<(String, usize)>,
}

impl Document for Setup {
    const VERSION: u64 = 2;

    fn validate(&mut self) -> Result<(), Problem> {
        include(&mut self.listed_items, &self.places);
        include(&mut self.listed_teleports, &self.teleports);
        Ok(())
    }
}

impl Setup {
    pub(crate) fn file(config: &Config) -> Stored<Self> {
        Stored::at(setup_dir(config).join("setup.json"))
    }
}

/// Stands for `parts`, to tell later whether they have changed.
pub(crate) fn fingerprint(parts: &[&[u8]]) -> String {
    let add = |hash: Sha256, part: &&[u8]| hash.chain_update(part);
    hex::encode(&parts.iter().fold(Sha256::new(), add).finalize()[..16])
}

/// Where the copy of MaaEnd's `Ziplines.json` is kept.
pub(crate) fn marks_file(config: &Config) -> PathBuf {
    setup_dir(config).join("marks.json")
}

/// One account's marks from that copy, if it has racks on `map_id`.
pub(crate) fn marks(config: &Config, map_id: &str) -> Result<Option<Marks>, FileError> {
    let (path, mut settings) = (marks_file(config), config.marks.clone());
    if !path.is_file() {
        return Ok(None);
    }
    if settings.account.is_empty() {
        settings.account = Setup::file(config).load()?.account.unwrap_or_default();
    }
    let mut marks = Marks::load(&path, &settings)?;
    if settings.account != config.marks.account {
        // The user has chosen, and need not be warned of the others.
        marks.accounts.retain(|it| *it == settings.account);
    }
    let has_map = marks
        .by_map
        .keys()
        .any(|it| it.eq_ignore_ascii_case(map_id));
    Ok(has_map.then_some(marks))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens() {
        let sample = Stored::at("tests/formats/setup-v1.json".into());
        let setup: Setup = sample.load().unwrap();
        assert_eq!(setup.folders[&Tool::MaaEnd], PathBuf::from(r"D:\MaaEnd"));
        assert_eq!(setup.account.as_deref(), Some("1001"));
        let terrain = &setup.terrains["map01"];
        assert_eq!(terrain.tiers[0].in_owner([10.0, 20.0]), [105.0, 210.0]);
        assert_eq!(terrain.checked.as_ref().unwrap().1, 1);
        let counts = [&setup.listed_items, &setup.listed_teleports].map(Vec::len);
        assert_eq!((setup.rounds.len(), counts), (1, [2, 1]));
    }

    #[test]
    fn version_2_opens() {
        let sample = Stored::at("tests/formats/setup-v2.json".into());
        let setup: Setup = sample.load().unwrap();
        assert_eq!(setup.writing.unwrap().0, "ore2");
        assert_eq!((setup.listed_items.len(), setup.places.len()), (1, 0));
    }
}
