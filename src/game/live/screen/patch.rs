//! The minimap at the scale of a map picture, and the search for it there.

use super::correlate::Correlator;
use super::lattice::Lattice;
use super::layer::{Layer, detail};
use super::map::MapPicture;
use super::plane::Plane;
use super::view::Screenshot;
use crate::config::screen::ScreenConfig;

/// How far from where it is expected the minimap is looked for, in the map's working pixels.
pub(super) const TRACK_REACH: usize = 8;
/// The side of the tiles that a whole map is searched in.
const SEARCH_TILE: usize = 512;
/// The same for a tier, which is small.
const TIER_TILE: usize = 256;
/// In a search, the second best place may score this share of the best at most.
const MAX_RIVAL_SHARE: f32 = 0.8;
/// Detail fainter than this counts for less.
const FAINT: f32 = 0.03;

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

/// The minimap at a map's scale, without the arrow and the icons.
pub(super) struct Patch {
    pub grey: Plane,
    detail: Plane,
    pub mask: Plane,
    /// Where the character is, from the middle of the middle pixel.
    pub offset: [f64; 2],
}

impl Layer {
    /// Where in this `patch` begins, when its middle is on the map's pixel `middle`.
    pub fn corner_of(&self, patch: &Patch, middle: [isize; 2]) -> [isize; 2] {
        [0, 1].map(|axis| middle[axis] - patch.detail.width as isize / 2 - self.corner[axis])
    }

    /// The scores with the middle of `patch` on each of `count` map pixels from `first` on.
    pub fn scores(
        &self,
        patch: &Patch,
        correlator: &mut Correlator,
        first: [isize; 2],
        count: [usize; 2],
    ) -> Plane {
        correlator.scores(&self.detail, self.corner_of(patch, first), count)
    }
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
            let [right, down] = [x, y].map(|it| it as f64 - half);
            let radius = config.minimap_shape.radius(right as f32, down as f32);
            let in_ring = right * right + down * down >= inner * inner && f64::from(radius) < outer;
            f32::from(in_ring && icons.at(x, y) == 0.0)
        });
        Self {
            detail: detail(grey.clone()),
            grey,
            mask,
            offset,
        }
    }

    /// Whether enough is left for a score to mean something.
    pub fn is_usable(&self) -> bool {
        self.mask.sum() > 0.15 * self.mask.values.len() as f32
    }

    pub fn correlator(&self, tile: usize) -> Correlator {
        Correlator::new(&self.detail, &self.mask, [tile; 2], FAINT)
    }

    /// The one place in the whole map that fits, to the nearest pixel: on the surface, or else in a tier.
    pub fn search(&self, map: &MapPicture, config: &ScreenConfig) -> Option<[f64; 2]> {
        if !self.is_usable() {
            return None;
        }
        let two_best = |layer: &Layer, correlator: &mut _, (first, count): ([isize; 2], _)| {
            let mut scores = layer.scores(self, correlator, first, count);
            [(); 2].map(|()| {
                let peak = scores.take_peak(TRACK_REACH);
                (
                    [first[0] + peak.x as isize, first[1] + peak.y as isize],
                    peak.value,
                )
            })
        };
        let size = map.surface().detail.size();
        let tile = (size[0].max(size[1]) + self.detail.width).min(SEARCH_TILE);
        let mut peaks =
            two_best(map.surface(), &mut self.correlator(tile), ([0; 2], size)).to_vec();
        lone_peak(&peaks, config).or_else(|| {
            let mut correlator = self.correlator(TIER_TILE.max(2 * self.detail.width));
            for (drawn, extent) in map.drawn_tiers() {
                peaks.extend(two_best(&drawn.layer, &mut correlator, extent));
            }
            lone_peak(&peaks, config)
        })
    }
}

/// The best of `peaks`, if it is good and none elsewhere rivals it.
fn lone_peak(peaks: &[([isize; 2], f32)], config: &ScreenConfig) -> Option<[f64; 2]> {
    let &(best_at, best) = peaks.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let is_rival = |&(at, score): &([isize; 2], f32)| {
        score > MAX_RIVAL_SHARE * best
            && (0..2).any(|axis| at[axis].abs_diff(best_at[axis]) > TRACK_REACH)
    };
    (!peaks.iter().any(is_rival) && f64::from(best) >= config.min_search_score)
        .then(|| best_at.map(|at| at as f64 + 0.5))
}
