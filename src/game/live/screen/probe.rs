//! Tries the minimap near one place in a map, on the surface or in a tier.

use super::correlate::{Correlator, correlation};
use super::layer::{DETAIL_SIGMA, Match};
use super::map::MapPicture;
use super::patch::{Patch, TRACK_REACH};
use super::plane::Plane;
use super::view::Screenshot;

/// Fewer pixels of a tier than this can agree with the minimap by chance.
const LEAST_INNER_PIXELS: f32 = 80.0;

pub(super) struct Probe {
    patch: Patch,
    correlator: Correlator,
    expected: [f64; 2],
    min_score: f64,
}

impl Probe {
    /// `None` if `expected` is off the map, or too little of the minimap shows.
    pub fn new(
        view: &Screenshot,
        map: &MapPicture,
        expected: [f64; 2],
        min_score: f64,
    ) -> Option<Self> {
        if !map.holds(expected) {
            return None;
        }
        let patch = Some(Patch::of(view, map, expected)).filter(Patch::is_usable)?;
        Some(Self {
            correlator: patch.correlator(patch.mask.width + 2 * TRACK_REACH),
            patch,
            expected,
            min_score,
        })
    }

    /// The best fit on the surface, or in the tier `layer`, if it scores enough.
    pub fn fit(&mut self, map: &MapPicture, layer: Option<usize>) -> Option<Match> {
        let picture = match layer {
            Some(tier) => &map.tier_at(tier, self.expected)?.layer,
            None => map.surface(),
        };
        let first = self
            .expected
            .map(|at| at.floor() as isize - TRACK_REACH as isize);
        let scores = picture.scores(
            &self.patch,
            &mut self.correlator,
            first,
            [2 * TRACK_REACH + 1; 2],
        );
        let peak = scores.peak();
        let summit = scores.summit(peak)?;
        let score = f64::from(peak.value).min(1.0);
        (score >= self.min_score).then(|| Match {
            at: [0, 1]
                .map(|axis| first[axis] as f64 + summit[axis] + 0.5 + self.patch.offset[axis]),
            score,
            layer,
            is_tied: false,
        })
    }

    /// How well `fit` holds on its tier's own ground, leaving out the outline and the surround.
    pub fn inner_score(&self, map: &MapPicture, fit: Match) -> f64 {
        let Some(drawn) = fit.layer.and_then(|tier| map.tier_at(tier, self.expected)) else {
            return 0.0;
        };
        let Patch {
            grey, mask, offset, ..
        } = &self.patch;
        let middle = [0, 1].map(|axis| (fit.at[axis] - offset[axis]).floor() as isize);
        let under =
            |plane: &Plane| plane.crop(drawn.layer.corner_of(&self.patch, middle), mask.size());
        let outside = under(&drawn.opacity)
            .map(|it| f32::from(it < 0.5))
            .dilated()
            .dilated();
        let inside = outside.zip(mask, |outside, mask| mask * (1.0 - outside));
        if inside.sum() < LEAST_INNER_PIXELS {
            return 0.0;
        }
        let weights = inside.blurred(DETAIL_SIGMA);
        let [seen, drawn] = [grey.clone(), under(&drawn.grey)].map(|grey| {
            let sums = grey
                .clone()
                .zip(&inside, |grey, inside| grey * inside)
                .blurred(DETAIL_SIGMA);
            let shading = sums.zip(&weights, |sum, weight| sum / weight.max(1e-6));
            // In grey levels, since faint ground would pass for flat.
            grey.zip(&shading, |grey, shading| 255.0 * (grey - shading))
                .values
        });
        let pairs = seen.into_iter().zip(drawn).zip(&inside.values);
        correlation(pairs.filter_map(|(pair, &inside)| (inside > 0.0).then_some(pair))).into()
    }
}
