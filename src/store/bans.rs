//! Zip lines that were found not to work.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Document, Limited, StoreFault, at_most};
use crate::files::limits;
use crate::plan::{Link, Rack};
use crate::say::{Problem, ensure};

/// The banned links of one map. They lapse when its racks change, as the player may have mended them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bans {
    racks_hash: String,
    links: Vec<Link>,
}

impl Bans {
    /// The links that are banned while the map has these `racks`.
    pub(crate) fn links(&self, racks: &[Rack]) -> &[Link] {
        if !self.links.is_empty() && self.racks_hash == hash(racks) {
            &self.links
        } else {
            &[]
        }
    }

    /// Every link in the file, though it may have lapsed.
    pub(crate) fn all(&self) -> &[Link] {
        &self.links
    }

    pub(crate) fn ban(&mut self, link: Link, racks: &[Rack]) {
        let racks_hash = hash(racks);
        if self.racks_hash != racks_hash {
            *self = Self {
                racks_hash,
                links: Vec::new(),
            };
        }
        if !self.links.contains(&link) {
            self.links.push(link);
        }
    }

    /// Lifts every ban, and says how many there were.
    pub(crate) fn clear(&mut self) -> usize {
        std::mem::take(self).links.len()
    }
}

impl Document for Bans {
    const VERSION: u64 = 1;

    fn validate(&mut self) -> Result<(), Problem> {
        let mut ends = self.links.iter().flat_map(|link| link.ends());
        ensure!(ends.all(|end| end.is_valid()), StoreFault::LinkOutOfRange);
        at_most(self.links.len(), limits::RACKS, Limited::BannedLinks)
    }
}

/// The same for the same racks, in whatever order the server lists them.
fn hash(racks: &[Rack]) -> String {
    let line = |rack: &Rack| {
        let (at, level) = (rack.position, rack.level_id.as_deref().unwrap_or_default());
        format!(
            "{:.3} {:.3} {:.3} {:.3} {level}\n",
            at.x, at.y, at.z, rack.reach_m
        )
    };
    let mut lines: Vec<String> = racks.iter().map(line).collect();
    lines.sort_unstable();
    hex::encode(Sha256::digest(lines.concat()))
}
