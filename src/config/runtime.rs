//! The settings of the background task and its API.

use super::schema::section;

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
