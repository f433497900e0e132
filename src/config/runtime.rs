//! The settings of the background task and its API.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::schema::section;

/// A year.
const MOST_REGROWTH_H: f64 = 8760.0;

section! {
    /// How long `gather` leaves a spot alone after a visit. One that is often empty is left longer.
    ["regrowth"] pub(crate) struct RegrowthConfig {
        /// In hours.
        hours: f64 = 20.0, 0.0 => MOST_REGROWTH_H;
        /// The hours of items that have their own, as in { "Bloodcap" = 72 }.
        by_item: HoursByItem as Harmless = HoursByItem::default();
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, f64>")]
pub(crate) struct HoursByItem(pub BTreeMap<String, f64>);

impl TryFrom<BTreeMap<String, f64>> for HoursByItem {
    type Error = crate::say::Problem;

    fn try_from(items: BTreeMap<String, f64>) -> Result<Self, Self::Error> {
        for &hours in items.values() {
            let alone = RegrowthConfig {
                hours,
                ..RegrowthConfig::default()
            };
            alone.check_ranges()?;
        }
        Ok(Self(items))
    }
}

section! {
    /// Telling you that a round or a day has finished, has been given up, or needs you.
    ["notify"] pub(crate) struct NotifyConfig {
        /// A program to run, and its arguments, in which {event} and {text} stand for the news.
        /// No shell reads them.
        command: Vec<String> as Secret = Vec::new();
        /// An address that is sent a POST of JSON with event and text.
        url: String as Secret = String::new();
    }
}

section! {
    /// Learning the map from where the character walks. The grid's file is never changed.
    ["learning"] pub(crate) struct LearningConfig {
        /// Whether walked ground becomes free, and obstacles met more than once blocked.
        enabled: bool = true;
        /// Learn only while the position is known to within this distance, in metres.
        max_error_m: f64 = 1.5, 0.0 => 100.0;
    }
}

section! {
    /// The recordings that are made of every trip, in the data folder.
    ["recordings"] pub(crate) struct RecordingsConfig {
        /// How many trips are kept. The oldest go first, but one that failed only after all the others.
        keep: usize = 10, 1 => 10_000;
    }
}

section! {
    /// The control API of `serve` and `--listen`.
    ["api"] pub(crate) struct ApiConfig {
        /// Requests a second, on average, past which the answer is 429.
        requests_per_second: u32 = 5000, 1 => 1_000_000;
        /// How many timed units there may be.
        max_units: usize = 10_000, 0 => 1_000_000;
    }
}
