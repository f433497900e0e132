//! A picture of a whole map, ready to be matched against.

use std::path::Path;

use image::RgbaImage;

use super::lattice::Lattice;
use super::layer::{Layer, Match, detail};
use super::picture::open_picture;
use super::plane::Plane;
use super::tiers::{Drawn, Tier, TierPicture, Tiers};
use super::view::{colour, luma, sample};
use super::{Fix, Placing, ScreenFault};
use crate::files::{FileError, limits};
use crate::geo::Point;

/// The scale that matching works at, in pixels a metre: the minimap's own at 720p.
const WORKING_SCALE: f64 = 0.75;
/// A picture this close to that scale is used as it is, since resampling blurs.
const NEAR_ENOUGH: std::ops::RangeInclusive<f64> = 0.65..=0.8;

/// A map picture, prepared for matching.
pub(crate) struct MapPicture {
    placing: Placing,
    surface: Layer,
    /// What the tiers are drawn over.
    grey: Plane,
    tiers: Vec<TierPicture>,
    /// The picture's pixels to one of `surface`'s, which are called working pixels.
    step: f64,
}

impl MapPicture {
    /// Reads a PNG or JPEG, and the `.json` of the same name.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let picture = open_picture(path)?;
        let placing = Placing::read(&path.with_extension("json"), picture.dimensions().into())?;
        Self::new(&picture, placing).map_err(|problem| FileError::new(path, problem))
    }

    pub(super) fn new(picture: &RgbaImage, placing: Placing) -> Result<Self, ScreenFault> {
        let step = match placing.pixels_per_metre {
            scale if NEAR_ENOUGH.contains(&scale) => 1.0,
            scale => scale / WORKING_SCALE,
        };
        let size = [picture.width(), picture.height()]
            .map(|side| (f64::from(side) / step).ceil() as usize);
        if size[0] * size[1] > limits::PICTURE_PIXELS {
            return Err(ScreenFault::TooMuchGround);
        }
        let opacity = |pixel: [u8; 4]| f32::from(pixel[3]) / 255.0;
        let grey = sample(picture, &Lattice::new([0.0; 2], step, size), |pixel| {
            luma(colour(pixel)) / 255.0 * opacity(pixel)
        });
        Ok(Self {
            placing,
            surface: Layer {
                detail: detail(grey.clone()),
                corner: [0; 2],
            },
            grey,
            tiers: Vec::new(),
            step,
        })
    }

    /// With its map's tiers, unless it has no origin to place them by.
    pub fn with_tiers(mut self, Tiers { tiers }: Tiers) -> Self {
        let place = |tier: Tier| {
            let [first, last] = [tier.north_west, tier.south_east].map(|at| self.working_pixel(at));
            Some(TierPicture::new(tier, [first?, last?]))
        };
        self.tiers = tiers.into_iter().filter_map(place).collect();
        self
    }

    /// Whether the picture has an origin, without which a fix has no world position.
    pub fn is_placed(&self) -> bool {
        self.placing.origin_px.is_some()
    }

    pub(super) fn surface(&self) -> &Layer {
        &self.surface
    }

    pub(super) fn grey(&self) -> &Plane {
        &self.grey
    }

    pub(super) fn tier_count(&self) -> usize {
        self.tiers.len()
    }

    pub fn tier(&self, index: usize) -> &Tier {
        &self.tiers[index].tier
    }

    /// A tier's picture, if a character at `at` could be in it.
    pub(super) fn tier_at(&self, index: usize, at: [f64; 2]) -> Option<&Drawn> {
        self.tiers[index].drawn_at(&self.grey, at)
    }

    /// Each tier's picture, with its first pixel and its size.
    pub(super) fn drawn_tiers(&self) -> impl Iterator<Item = (&Drawn, ([isize; 2], [usize; 2]))> {
        (self.tiers.iter()).filter_map(|tier| Some((tier.drawn(&self.grey)?, tier.extent())))
    }

    /// Working pixels a metre.
    pub(super) fn working_scale(&self) -> f64 {
        self.placing.pixels_per_metre / self.step
    }

    pub(super) fn holds(&self, at: [f64; 2]) -> bool {
        (0..2).all(|axis| (0.0..self.grey.size()[axis] as f64).contains(&at[axis]))
            || (0..self.tiers.len()).any(|index| self.tier_at(index, at).is_some())
    }

    /// The working pixel that is `step` metres on from `at`.
    pub(super) fn stepped(&self, at: [f64; 2], step: Point) -> [f64; 2] {
        let step = step * self.working_scale();
        [at[0] + step.x, at[1] - step.z]
    }

    pub(super) fn working_pixel(&self, position: Point) -> Option<[f64; 2]> {
        let origin = self.placing.origin_px?.map(|pixels| pixels / self.step);
        Some(self.stepped(origin, position))
    }

    pub(super) fn position(&self, [u, v]: [f64; 2]) -> Option<Point> {
        let [left, top] = self.placing.origin_px?;
        let metres = 1.0 / self.placing.pixels_per_metre;
        Some(Point::new(u * self.step - left, top - v * self.step) * metres)
    }

    pub(super) fn fix(&self, found: Match) -> Fix {
        let [u, v] = found.at.map(|working| working * self.step);
        let tier = found.layer.filter(|_| !found.is_tied);
        Fix {
            position: self.position(found.at),
            u,
            v,
            score: found.score,
            tier,
            floor_y: tier.and_then(|index| self.tier(index).floor_y),
        }
    }
}
