//! Finds the minimap in a map picture.

use super::layer::Match;
use super::map::MapPicture;
use super::patch::Patch;
use super::probe::Probe;
use super::tiers::best_fit;
use super::view::Screenshot;

/// Searches the whole map, then closes in on the answer.
pub(super) fn locate(view: &Screenshot, map: &MapPicture) -> Option<Match> {
    let rough = Patch::of(view, map, [0.5; 2]).search(map, view.config)?;
    settle(view, map, rough)
}

/// Tracks from `rough` a few times over, each time on a better lined-up patch.
pub(super) fn settle(view: &Screenshot, map: &MapPicture, rough: [f64; 2]) -> Option<Match> {
    let closer = |at| {
        let mut probe = Probe::new(view, map, at, view.config.min_track_score)?;
        best_fit(&mut probe, map, view.config, None, None)
    };
    closer(closer(closer(rough)?.at)?.at)
}
