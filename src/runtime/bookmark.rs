//! How far each unfinished round has got, kept so that it can go on after a restart.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::RoundFault;
use super::{Remedy, SkippedStop};
use crate::config::Config;
use crate::config::dirs;
use crate::files::printable;
use crate::geo::Spot;
use crate::say::Problem;
use crate::store::{Document, Realm, Round, Stored};

/// Past this many unfinished rounds, the one left longest is forgotten.
const ROUNDS_KEPT: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bookmark {
    /// Names the round and the order of its stops, so that a changed round starts afresh.
    pub round: String,
    /// The index of the stop to make for.
    pub next: usize,
    pub laps: u64,
    /// On this lap.
    pub skipped: Vec<SkippedStop>,
    /// Where the character was. It has a height since version 2.
    pub position: Option<Spot>,
}

impl Bookmark {
    pub fn at_start_of(name: &str, round: &Round) -> Self {
        let mut hash = Sha256::new();
        hash.update(name.to_lowercase());
        for stop in &round.stops {
            hash.update(stop.at().x.to_le_bytes());
            hash.update(stop.at().z.to_le_bytes());
            if let Some(y) = stop.spot().y {
                hash.update(y.to_le_bytes());
            }
        }
        Self {
            round: hex::encode(hash.finalize()),
            ..Self::default()
        }
    }

    /// For several rounds in turn, where `next` counts rounds.
    pub fn at_start_of_list(names: &[String]) -> Self {
        // No round's name has a line's end in it.
        Self::at_start_of(&(names.join("\n") + "\n"), &Round::default())
    }
}

/// Oldest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Unfinished {
    rounds: Vec<Bookmark>,
}

impl Unfinished {
    /// A rehearsal in the simulator must not tick off stops in the game.
    pub fn file(config: &Config, world: Realm) -> Stored<Self> {
        Stored::at(dirs::data_dir(config).join(match world {
            Realm::Game => "round-progress.json",
            Realm::Simulator => "round-progress-simulator.json",
        }))
    }

    pub fn take(&mut self, round: &str) -> Option<Bookmark> {
        let index = self.rounds.iter().position(|kept| kept.round == round)?;
        Some(self.rounds.remove(index))
    }

    pub fn put(&mut self, bookmark: Bookmark) {
        self.take(&bookmark.round);
        self.rounds.push(bookmark);
        self.rounds
            .drain(..self.rounds.len().saturating_sub(ROUNDS_KEPT));
    }
}

impl Document for Unfinished {
    const VERSION: u64 = 2;

    fn validate(&mut self) -> Result<(), Problem> {
        for bookmark in &mut self.rounds {
            if bookmark.position.is_some_and(|at| !at.is_valid()) {
                return Err(RoundFault::BookmarkOutOfRange.into());
            }
            if bookmark.skipped.len() > bookmark.next {
                return Err(RoundFault::BookmarkSkipsTooMany.into());
            }
            for stop in &mut bookmark.skipped {
                stop.name = printable(&stop.name);
                if let Some(Remedy::UnlockTeleport { name }) = &mut stop.remedy {
                    *name = printable(name);
                }
            }
        }
        Ok(())
    }
}
