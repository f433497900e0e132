//! When each round last ran, and how it went.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::store::Document;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastRun {
    pub time: Timestamp,
    pub finished: bool,
    pub visited: usize,
    pub skipped: usize,
    pub gathered: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct LastRuns {
    /// By name, in lower case.
    rounds: BTreeMap<String, LastRun>,
}

impl LastRuns {
    pub(crate) fn of(&self, round: &str) -> Option<&LastRun> {
        self.rounds.get(&round.to_lowercase())
    }

    pub(crate) fn set(&mut self, round: &str, run: LastRun) {
        self.rounds.insert(round.to_lowercase(), run);
    }
}

impl Document for LastRuns {
    const VERSION: u64 = 1;
}
