//! Recordings: one header line, then each tick's observation and controls as
//! the two lines of the bridge. A recording carries its own map, so the one
//! file replays anywhere; only a large terrain is left in its own file.

pub(crate) mod fault;
mod format;
mod keep;
pub(crate) mod lines;
mod read;
mod replay;
mod share;
mod terrain_file;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use format::StoredMap;
pub(crate) use keep::{folder, has_failed, kept_in, next_file, outcome_of};
pub(crate) use read::Recording;
pub(crate) use replay::ReplayedTick;
pub(crate) use share::{NamedTerrain, shareable_line};
pub(crate) use write::{RecordedNavigator, Recorder, check_file, create_file};
