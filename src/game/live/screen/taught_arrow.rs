//! The heading of an arrow that a profile gives as a colour and a shape, and where that arrow is.

use std::f32::consts::TAU;

use image::RgbaImage;

use super::Heading;
use super::correlate::correlation;
use super::lattice::Lattice;
use super::plane::Plane;
use super::view::{Layout, colour, sample};
use crate::config::screen::ScreenConfig;
use crate::geo::Bearing;

/// A colour that is this far from the arrow's, in levels, is not like it at all.
const UNLIKE_LEVELS: f32 = 200.0;
/// The samples to a cell of the shape, and the cells by which the pivot may be off centre.
const DENSITY: f32 = 2.0;
const SLACK: f32 = 2.0;
/// The shape is compared within this many cells of itself, so the ground beyond has no say.
const RIM_CELLS: usize = 1;
const ANGLES: usize = 36;
const PEAKS: usize = 3;
/// An arrow scores 0.95 or more, and one that is taken the wrong way round about 0.8.
const LEAST_SCORE: f32 = 0.87;
/// The arrow's inside must be at least this like its colour.
const LEAST_LIKENESS: f32 = 0.35;
/// Only what is more like it than this counts toward where the arrow's mass is.
const MASS_LIKENESS: f32 = 0.5;
/// A HUD that does not follow its window is looked for at these sizes, each this much above the last.
const SCALES: [f64; 2] = [0.45, 4.2];
const SCALE_STEP: f64 = 1.008;

/// 1 for the arrow's own colour, and 0 for one that is unlike it.
pub(super) fn likeness(pixel: [u8; 4], own: [u8; 3]) -> f32 {
    let off = colour(pixel).into_iter().zip(own);
    let squared: f32 = off.map(|(seen, own)| (seen - f32::from(own)).powi(2)).sum();
    (1.0 - squared.sqrt() / UNLIKE_LEVELS).max(0.0)
}

pub(super) fn read(frame: &RgbaImage, layout: &Layout, config: &ScreenConfig) -> Option<Heading> {
    Some(Shape::of(config).fit(frame, layout, config)?.0)
}

/// The `hud_scale` at which the arrow is where the profile puts it.
pub(super) fn find_scale(frame: &RgbaImage, config: &ScreenConfig) -> Option<f64> {
    let (shape, layout) = (Shape::of(config), Layout::of(frame, config));
    let scales = std::iter::successors(Some(SCALES[0]), |it| Some(it * SCALE_STEP));
    let fits = scales.take_while(|&it| it < SCALES[1]).filter_map(|scale| {
        let layout = layout.at_scale(scale);
        let [x, y] = layout.minimap_centre(config);
        let middle = frame.get_pixel_checked(x as u32, y as u32)?;
        (likeness(middle.0, config.arrow_colour) >= LEAST_LIKENESS).then_some(())?;
        Some((shape.fit(frame, &layout, config)?.1, scale))
    });
    Some(fits.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

pub(super) fn centre_of_mass(points: impl Iterator<Item = ([f32; 2], f32)>) -> [f32; 2] {
    let [x, y, mass] = points.fold([0.0, 0.0, f32::EPSILON], |sums, ([x, y], mass)| {
        [sums[0] + x * mass, sums[1] + y * mass, sums[2] + mass]
    });
    [x / mass, y / mass]
}

/// Each cell of the arrow and its rim: right of the pivot and ahead of it, and how much is coloured.
struct Shape {
    side: usize,
    cells: Vec<([f32; 2], f32)>,
}

impl Shape {
    fn of(config: &ScreenConfig) -> Self {
        let (arrow, side) = (&config.arrow, config.arrow.side());
        let cover = Plane::from_fn(side, side, |x, y| arrow.cover(x, y));
        let near = (0..RIM_CELLS).fold(cover.clone(), |plane, _| plane.dilated());
        let from_middle = |index: usize| index as f32 + 0.5 - side as f32 / 2.0;
        let all = (0..side).flat_map(|y| (0..side).map(move |x| (x, y)));
        let cells = (all.filter(|&(x, y)| near.at(x, y) > 0.0))
            .map(|(x, y)| ([from_middle(x), -from_middle(y)], cover.at(x, y)));
        Self {
            side,
            cells: cells.collect(),
        }
    }

    /// The best heading, and by how many cells its pivot is off centre.
    fn fit(
        &self,
        frame: &RgbaImage,
        layout: &Layout,
        config: &ScreenConfig,
    ) -> Option<(Heading, f32)> {
        let step = 2.0 * layout.pixels(config.ring_inner) / self.side as f64 / f64::from(DENSITY);
        let side = ((self.side as f32 + 2.0 * SLACK) * DENSITY) as usize;
        let lattice = Lattice::around(layout.minimap_centre(config), step, [side; 2]);
        let own = config.arrow_colour;
        let seen = sample(frame, &lattice.softened(DENSITY.into()), move |it| {
            likeness(it, own)
        });
        let pairs = |[angle, x, y]: [f32; 3]| {
            let ((sin, cos), seen) = (angle.sin_cos(), &seen);
            self.cells.iter().map(move |&([right, ahead], cover)| {
                let [x, y] = [x + right * cos + ahead * sin, y + right * sin - ahead * cos]
                    .map(|cells| side as f32 / 2.0 + cells * DENSITY);
                (cover, seen.interpolated(x, y))
            })
        };
        let scored = |place: [f32; 3]| (correlation(pairs(place)), place);
        let better = |a, b| std::cmp::max_by(a, b, |a: &(f32, _), b| a.0.total_cmp(&b.0));
        let turn = TAU / ANGLES as f32;
        let refined = |mut best: (f32, [f32; 3])| {
            for share in [1.0, 1.0, 0.5, 0.5, 0.25, 0.25, 0.12, 0.06, 0.03, 0.015] {
                for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                    let mut place = best.1;
                    place[axis] += sign * share * [turn, 1.0, 1.0][axis];
                    best = better(scored(place), best);
                }
            }
            best
        };
        // A barb may pass for the tip until the pivot is found, so each peak is followed up.
        // A box that was drawn a pixel out leaves the pivot off centre, but not the arrow's mass.
        let places = (0..side * side).map(|index| [index % side, index / side]);
        let [mass_x, mass_y] = centre_of_mass(places.map(|[x, y]| {
            let place = [x, y].map(|it| (it as f32 + 0.5 - side as f32 / 2.0) / DENSITY);
            (place, (seen.at(x, y) - MASS_LIKENESS).max(0.0))
        }));
        let [_, mass_ahead] = centre_of_mass(self.cells.iter().copied());
        let rough = Vec::from_iter((0..ANGLES).map(|index| {
            let angle = index as f32 * turn;
            let (sin, cos) = angle.sin_cos();
            let pivot = [mass_x - mass_ahead * sin, mass_y + mass_ahead * cos];
            let [x, y] = pivot.map(|it| it.clamp(-SLACK, SLACK));
            better(scored([angle, 0.0, 0.0]), scored([angle, x, y]))
        }));
        let is_peak = |&index: &usize| {
            [1, ANGLES - 1]
                .iter()
                .all(|by| rough[index].0 > rough[(index + by) % ANGLES].0)
        };
        let mut peaks = Vec::from_iter((0..ANGLES).filter(is_peak).map(|index| rough[index]));
        peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
        let fits = peaks.into_iter().take(PEAKS).map(refined);
        let (score, place @ [angle, x, y]) = fits.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let [inside, whole] = pairs(place).fold([0.0; 2], |sums, (cover, seen)| {
            [sums[0] + cover * seen, sums[1] + cover * cover]
        });
        let heading = Heading {
            bearing: Bearing::new(f64::from(angle).to_degrees()),
            score: score.into(),
        };
        (score >= LEAST_SCORE && inside >= LEAST_LIKENESS * whole).then_some((heading, x.hypot(y)))
    }
}
