//! Finds the minimap in a map picture.

use super::correlate::Correlator;
use super::lattice::Lattice;
use super::map::MapPicture;
use super::plane::Plane;
use super::view::Screenshot;
use crate::config::screen::ScreenConfig;

/// How far from where it is expected the minimap is looked for, in the map's working pixels.
const TRACK_REACH: usize = 8;
/// The side of the tiles that a whole map is searched in.
const SEARCH_TILE: usize = 512;
/// In a search, the second best place may score this share of the best at most.
const MAX_RIVAL_SHARE: f32 = 0.8;
/// Shading broader than this is fog, or the scene behind the minimap.
const DETAIL_SIGMA: f32 = 2.5;
/// Detail fainter than this counts for less.
const FAINT: f32 = 0.03;

/// A picture's fine detail, from -1 to 1. Strong edges are capped, so that one
/// shore or one icon cannot outvote the texture around it.
pub(super) fn detail(grey: Plane) -> Plane {
    const KNEE: f32 = 0.1;
    grey.high_passed(DETAIL_SIGMA)
        .map(|value| value / (value * value + KNEE * KNEE).sqrt())
}

/// 1 on the minimap's icons: what is white, or of far harsher contrast than the ground.
fn icons(grey: &Plane, whiteness: Plane) -> Plane {
    const WHITE: f32 = 0.93;
    const HARSH: f32 = 0.09;
    let energy = grey
        .clone()
        .high_passed(1.0)
        .map(|value| value * value)
        .blurred(2.0);
    let harsh = (HARSH * HARSH).max(1.5 * energy.sum() / energy.values.len() as f32);
    let outlined = whiteness.dilated().dilated();
    outlined.zip(&energy, |white, energy| {
        f32::from(white > WHITE || energy > harsh)
    })
}

/// Where the character is in a map's working pixels, and how well the minimap fits there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    pub at: [f64; 2],
    pub score: f64,
}

/// The minimap at a map's scale, without the arrow and the icons.
pub(super) struct Patch {
    detail: Plane,
    mask: Plane,
    /// Where the character is, from the middle of the middle pixel.
    offset: [f64; 2],
}

impl Patch {
    /// The patch whose pixels line up with the map's if the character is at `expected`.
    /// A peak is measured best when it falls on a pixel.
    pub fn of(view: &Screenshot, map: &MapPicture, expected: [f64; 2]) -> Self {
        let config = view.config;
        let across = config.metres_across * map.working_scale();
        let (inner, outer) = (config.ring_inner * across, config.ring_outer * across);
        let (half, step) = (outer.round(), view.layout.pixels(1.0) / across);
        let side = 2 * half as usize + 1;
        let offset = expected.map(|at| at - at.floor() - 0.5);
        let centre = view.minimap_centre();
        let centre = [0, 1].map(|axis| centre[axis] - offset[axis] * step);
        let lattice = Lattice::around(centre, step, [side; 2]);
        let grey = view.grey(&lattice);
        let icons = icons(&grey, view.whiteness(&lattice));
        let mask = Plane::from_fn(side, side, |x, y| {
            let squared = (x as f64 - half).powi(2) + (y as f64 - half).powi(2);
            let in_ring = (inner * inner..outer * outer).contains(&squared);
            f32::from(in_ring && icons.at(x, y) == 0.0)
        });
        Self {
            detail: detail(grey),
            mask,
            offset,
        }
    }

    /// Whether enough is left for a score to mean something.
    fn is_usable(&self) -> bool {
        self.mask.sum() > 0.15 * self.mask.values.len() as f32
    }

    /// The scores with the middle pixel on each of `count` map pixels from `first` on.
    fn scores(&self, map: &MapPicture, tile: usize, first: [isize; 2], count: [usize; 2]) -> Plane {
        let corner = first.map(|at| at - self.detail.width as isize / 2);
        Correlator::new(&self.detail, &self.mask, [tile; 2], FAINT).scores(
            map.detail(),
            corner,
            count,
        )
    }

    /// The one place in the whole map that fits, to the nearest pixel.
    pub fn search(&self, map: &MapPicture, config: &ScreenConfig) -> Option<[f64; 2]> {
        if !self.is_usable() {
            return None;
        }
        let size = map.detail().size();
        let tile = (size[0].max(size[1]) + self.detail.width).min(SEARCH_TILE);
        let mut scores = self.scores(map, tile, [0, 0], size);
        let best = scores.take_peak(TRACK_REACH);
        let is_alone = scores.peak().value <= MAX_RIVAL_SHARE * best.value;
        (is_alone && f64::from(best.value) >= config.min_search_score)
            .then_some([best.x as f64 + 0.5, best.y as f64 + 0.5])
    }
}

/// The best fit near `expected`, if it scores `min_score`.
pub(super) fn track(
    view: &Screenshot,
    map: &MapPicture,
    expected: [f64; 2],
    min_score: f64,
) -> Option<Match> {
    if !map.holds(expected) {
        return None;
    }
    let patch = Some(Patch::of(view, map, expected)).filter(Patch::is_usable)?;
    let first = expected.map(|at| at.floor() as isize - TRACK_REACH as isize);
    let tile = patch.detail.width + 2 * TRACK_REACH;
    let scores = patch.scores(map, tile, first, [2 * TRACK_REACH + 1; 2]);
    let peak = scores.peak();
    let summit = scores.summit(peak)?;
    let score = f64::from(peak.value).min(1.0);
    (score >= min_score).then(|| Match {
        at: [0, 1].map(|axis| first[axis] as f64 + summit[axis] + 0.5 + patch.offset[axis]),
        score,
    })
}

/// Searches the whole map, then closes in on the answer.
pub(super) fn locate(view: &Screenshot, map: &MapPicture) -> Option<Match> {
    let rough = Patch::of(view, map, [0.5; 2]).search(map, view.config)?;
    settle(view, map, rough)
}

/// Tracks from `rough` a few times over, each time on a better lined-up patch.
pub(super) fn settle(view: &Screenshot, map: &MapPicture, rough: [f64; 2]) -> Option<Match> {
    let closer = |at| track(view, map, at, view.config.min_track_score);
    closer(closer(closer(rough)?.at)?.at)
}
