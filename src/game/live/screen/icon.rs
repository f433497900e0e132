//! One of MaaEnd's small pictures of the game's interface, and where a frame shows it.

use image::RgbaImage;

use super::correlate::Correlator;
use super::lattice::Lattice;
use super::plane::Plane;
use super::view::{Rect, Screenshot, colour, luma};

/// Icons are cut from a window 720 pixels tall.
const HUD_PIXELS_TO_ONE: f64 = 1.5;
/// Pixels of this colour, and those that are seen through, are no part of the icon.
const MASKED: [u8; 3] = [0, 255, 0];
/// Gold has this much more green than blue.
const GOLD_LEVELS: u8 = 45;
/// A place with less contrast than this counts for less.
const FAINT: f32 = 0.03;

#[derive(Clone)]
pub(crate) struct Icon {
    pub(super) grey: Plane,
    pub(super) mask: Plane,
    /// 1 where it is gold.
    pub(super) gold: Plane,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    /// In the frame's pixels.
    pub middle: [f64; 2],
    /// The correlation there, up to 1.
    pub score: f32,
}

impl Icon {
    pub fn new(picture: &RgbaImage) -> Self {
        let plane = |shade: fn([u8; 4]) -> f32| Plane {
            width: picture.width() as usize,
            height: picture.height() as usize,
            values: picture.pixels().map(|pixel| shade(pixel.0)).collect(),
        };
        Self {
            grey: plane(|pixel| luma(colour(pixel)) / 255.0),
            mask: plane(|pixel| f32::from(pixel[..3] != MASKED && pixel[3] >= 128)),
            gold: plane(|[red, green, blue, alpha]| {
                f32::from(red >= green && green.saturating_sub(blue) > GOLD_LEVELS && alpha >= 128)
            }),
        }
    }

    /// Only its gold and its dark outline, for one that was cut with the ground showing through.
    pub(super) fn strokes(&self) -> Self {
        const DARK: f32 = 0.45;
        let is_stroke = |grey: f32, gold: f32| f32::from(grey < DARK).max(gold);
        let strokes = self.grey.clone().zip(&self.gold, is_stroke);
        Self {
            mask: strokes.zip(&self.mask, f32::min),
            ..self.clone()
        }
    }

    /// Where it fits best in `area`, however badly. `None` if it is larger than that.
    pub(super) fn find(&self, view: &Screenshot, area: Rect) -> Option<Sighting> {
        let step = HUD_PIXELS_TO_ONE * view.layout.scale;
        // On the pixels that it was cut from.
        let corner = [area.left, area.top].map(|at| (at / step).round() * step);
        let size = [area.width, area.height].map(|length| (length / step) as usize);
        let places = [
            size[0].checked_sub(self.grey.width)? + 1,
            size[1].checked_sub(self.grey.height)? + 1,
        ];
        let picture = view.grey(&Lattice::new(corner, step, size));
        let mut correlator = Correlator::new(&self.grey, &self.mask, size, FAINT);
        let peak = correlator.scores(&picture, [0, 0], places).peak();
        let middle = |axis: usize, at: usize| {
            corner[axis] + (at as f64 + self.grey.size()[axis] as f64 / 2.0) * step
        };
        Some(Sighting {
            middle: [middle(0, peak.x), middle(1, peak.y)],
            score: peak.value,
        })
    }
}
