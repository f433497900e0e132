//! A picture of a whole map, and the `.json` that places it in the world.

use std::path::Path;

use image::RgbaImage;
use serde::Deserialize;

use super::Fix;
use super::fix::{Match, detail};
use super::lattice::Lattice;
use super::picture::open_picture;
use super::plane::Plane;
use super::view::{colour, luma, sample};
use crate::files::{self, FileError, limits};
use crate::geo::{Point, is_coordinate};

/// The scale that matching works at, in pixels a metre: the minimap's own at 720p.
const WORKING_SCALE: f64 = 0.75;
/// A picture this close to that scale is used as it is, since resampling blurs.
const NEAR_ENOUGH: std::ops::RangeInclusive<f64> = 0.65..=0.8;
const PLACING_EXAMPLE: &str =
    r#"{"map_id": "map01", "pixels_per_metre": 0.703125, "origin_px": [720, 630]}"#;

/// `u = origin_px[0] + x * pixels_per_metre`, and `v = origin_px[1] - z * pixels_per_metre`.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Placing {
    #[serde(default)]
    pub map_id: String,
    pub pixels_per_metre: f64,
    pub origin_px: Option<[f64; 2]>,
}

impl Placing {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let refuse = |problem: &str| {
            let advice =
                format!("A map picture needs this file beside it, such as {PLACING_EXAMPLE}");
            FileError::new(path, format!("{problem}. {advice}"))
        };
        if !path.exists() {
            return Err(refuse("there is no such file"));
        }
        let text = files::read_text(path, limits::CONFIG_BYTES)?;
        let placing: Self = serde_json::from_str(&text)
            .map_err(|error| refuse(&files::json::explain(&error, &text)))?;
        if !(0.1..=32.0).contains(&placing.pixels_per_metre) {
            return Err(refuse("pixels_per_metre must be from 0.1 to 32"));
        }
        if !placing.origin_px.into_iter().flatten().all(is_coordinate) {
            return Err(refuse("origin_px is too far from the picture"));
        }
        Ok(placing)
    }
}

/// A map picture, prepared for matching.
pub(crate) struct MapPicture {
    placing: Placing,
    detail: Plane,
    /// The picture's pixels to one of `detail`'s, which are called working pixels.
    step: f64,
}

impl MapPicture {
    /// Reads a PNG or JPEG, and the `.json` of the same name.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let picture = open_picture(path)?;
        let placing = Placing::read(&path.with_extension("json"))?;
        Self::new(&picture, placing).map_err(|problem| FileError::new(path, problem))
    }

    pub(super) fn new(picture: &RgbaImage, placing: Placing) -> Result<Self, &'static str> {
        let step = match placing.pixels_per_metre {
            scale if NEAR_ENOUGH.contains(&scale) => 1.0,
            scale => scale / WORKING_SCALE,
        };
        let size = [picture.width(), picture.height()]
            .map(|side| (f64::from(side) / step).ceil() as usize);
        if size[0] * size[1] > limits::PICTURE_PIXELS {
            return Err("it covers too much ground; check its pixels_per_metre, or crop it");
        }
        let opacity = |pixel: [u8; 4]| f32::from(pixel[3]) / 255.0;
        let grey = sample(picture, &Lattice::new([0.0; 2], step, size), |pixel| {
            luma(colour(pixel)) / 255.0 * opacity(pixel)
        });
        Ok(Self {
            placing,
            detail: detail(grey),
            step,
        })
    }

    /// Whether the picture has an origin, without which a fix has no world position.
    pub fn is_placed(&self) -> bool {
        self.placing.origin_px.is_some()
    }

    pub(super) fn detail(&self) -> &Plane {
        &self.detail
    }

    /// Working pixels a metre.
    pub(super) fn working_scale(&self) -> f64 {
        self.placing.pixels_per_metre / self.step
    }

    pub(super) fn holds(&self, at: [f64; 2]) -> bool {
        (0..2).all(|axis| (0.0..self.detail.size()[axis] as f64).contains(&at[axis]))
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

    pub(super) fn fix(&self, found: Match) -> Fix {
        let [u, v] = found.at.map(|working| working * self.step);
        let metres = 1.0 / self.placing.pixels_per_metre;
        let place = |[left, top]: [f64; 2]| Point::new(u - left, top - v) * metres;
        Fix {
            position: self.placing.origin_px.map(place),
            u,
            v,
            score: found.score,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_is_the_real_placing_of_the_map_that_it_names() {
        let example: Placing = serde_json::from_str(PLACING_EXAMPLE).unwrap();
        // The picture's 1440 pixels span 2048 m.
        assert_eq!(example.pixels_per_metre, 1440.0 / 2048.0);
        assert!(include_str!("../../../../docs/formats.md").contains(PLACING_EXAMPLE));
    }
}
