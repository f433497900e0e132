//! What the navigator made of a recorded trip, to lay against a game's own record.

use std::error::Error;
use std::path::Path;

use crate::geo::{Bearing, Point};
use crate::store::record::Recording;

/// A time, where the character was taken to be, and its heading.
type Belief = (f64, Point, Bearing);

/// One for each tick with a pose.
pub fn beliefs(recording: &Path) -> Result<Vec<Belief>, Box<dyn Error>> {
    let recording = Recording::load(recording)?;
    let ticks = recording.ticks.iter().zip(recording.replay());
    Ok(Vec::from_iter(ticks.filter_map(|(tick, made)| {
        let pose = tick.seen.pose.as_ref()?;
        Some((pose.sample_t?, made.status.position?, pose.heading?))
    })))
}
