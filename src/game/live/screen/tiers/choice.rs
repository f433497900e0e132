//! Which picture the minimap shows at a place: the surface's, or that of a tier there.

use crate::config::screen::ScreenConfig;
use crate::game::live::screen::MapPicture;
use crate::game::live::screen::layer::Match;
use crate::game::live::screen::probe::Probe;

/// A picture that scores this share of the best fits as well.
const AS_GOOD: f64 = 0.95;
/// The feed's height settles a tie for a tier whose usual height is this near, in metres.
const SAME_FLOOR_M: f64 = 4.0;

/// The best fit among them all. `last` is the fit in the frame before, and `fed_y` the feed's height.
pub(in crate::game::live::screen) fn best_fit(
    probe: &mut Probe,
    map: &MapPicture,
    config: &ScreenConfig,
    last: Option<Match>,
    fed_y: Option<f64>,
) -> Option<Match> {
    let mut fits = Vec::from_iter(probe.fit(map, None));
    let to_beat = fits.first().map_or(0.0, |surface| AS_GOOD * surface.score);
    fits.extend((0..map.tier_count()).filter_map(|tier| {
        let needed = match last.is_some_and(|last| last.layer == Some(tier)) {
            true => config.min_track_score,
            false => config.min_search_score,
        };
        let fit = probe.fit(map, Some(tier))?;
        // Two tiers can share an outline and a surround, so what is inside must fit too.
        (fit.score >= needed.max(to_beat) && probe.inner_score(map, fit) >= needed).then_some(fit)
    }));
    fits.sort_by(|a, b| b.score.total_cmp(&a.score));
    let best = *fits.first()?;
    fits.retain(|fit| fit.score >= AS_GOOD * best.score);
    if fits.len() == 1 {
        return Some(best);
    }
    let off_m = |fit: &Match| Some((map.tier(fit.layer?).floor_y? - fed_y?).abs());
    let by_height = (fits.iter().filter_map(|fit| Some((off_m(fit)?, *fit))))
        .filter(|&(off_m, _)| off_m <= SAME_FLOOR_M)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let tied = Match {
        is_tied: true,
        ..best
    };
    Some(by_height.map_or(tied, |(_, fit)| fit))
}
