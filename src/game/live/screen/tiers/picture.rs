//! A tier as the minimap shows it: its picture, over the surface's, which is dimmed.

use std::sync::OnceLock;

use super::Tier;
use crate::files::FileError;
use crate::game::live::screen::layer::{Layer, detail};
use crate::game::live::screen::plane::Plane;
use crate::game::live::screen::view::{colour, luma};
use crate::game::live::screen::{ScreenFault, open_picture};
use crate::say;

/// The brightness that is left to the surface, by MaaEnd's measure of the game's map screen.
const DIMMED: f32 = 0.33;
/// As much of the surface as a minimap can show from the tier's edge, in working pixels.
const SURROUND: usize = 72;
/// The minimap changes to a tier a little before the character is on what it draws. In working pixels.
const THRESHOLD: usize = 8;

/// Places are in the working pixels of the map's picture.
pub(in crate::game::live::screen) struct TierPicture {
    pub tier: Tier,
    /// Its north-west and south-east corners.
    bounds: [[f64; 2]; 2],
    /// A map has many tiers and a trip meets few, so each is read when it is first wanted.
    drawn: OnceLock<Option<Drawn>>,
}

pub(in crate::game::live::screen) struct Drawn {
    pub layer: Layer,
    /// These two lie as `layer` does.
    pub grey: Plane,
    pub opacity: Plane,
}

impl TierPicture {
    pub fn new(tier: Tier, bounds: [[f64; 2]; 2]) -> Self {
        Self {
            tier,
            bounds,
            drawn: OnceLock::new(),
        }
    }

    /// The first pixel that the character could be on, and how many there are from there.
    pub fn extent(&self) -> ([isize; 2], [usize; 2]) {
        let [first, last] = self
            .bounds
            .map(|corner| corner.map(|at| at.floor() as isize));
        (
            first,
            [0, 1].map(|axis| first[axis].abs_diff(last[axis]) + 1),
        )
    }

    /// `None` if its picture cannot be used, which is complained of once.
    pub fn drawn(&self, surface: &Plane) -> Option<&Drawn> {
        let warn = |error| say::warn(ScreenFault::TierUnused(error));
        let draw = || self.draw(surface).map_err(warn).ok();
        self.drawn.get_or_init(draw).as_ref()
    }

    /// The same, if a character at `at` could be in this tier.
    pub fn drawn_at(&self, surface: &Plane, at: [f64; 2]) -> Option<&Drawn> {
        let ([first, last], reach) = (self.bounds, THRESHOLD as f64);
        if !(0..2).all(|axis| (first[axis] - reach..last[axis] + reach).contains(&at[axis])) {
            return None;
        }
        self.drawn(surface).filter(|drawn| {
            let corner = [0, 1].map(|axis| (at[axis] - reach) as isize - drawn.layer.corner[axis]);
            drawn
                .opacity
                .crop(corner, [2 * THRESHOLD + 1; 2])
                .peak()
                .value
                > 0.5
        })
    }

    fn draw(&self, surface: &Plane) -> Result<Drawn, FileError> {
        let picture = open_picture(&self.tier.picture)?;
        if <[u32; 2]>::from(picture.dimensions()) != self.tier.size_px {
            return Err(FileError::new(&self.tier.picture, ScreenFault::TierResized));
        }
        let (first, count) = self.extent();
        let corner = first.map(|at| at - SURROUND as isize);
        let size = count.map(|count| count + 2 * SURROUND);
        let placed = |shade: fn([u8; 4]) -> f32| {
            let [width, height] = self.tier.size_px.map(|side| side as usize);
            let own = Plane::from_fn(width, height, |x, y| {
                let pixel = picture[(x as u32, y as u32)].0;
                shade(pixel) * f32::from(pixel[3]) / 255.0
            });
            self.placed(own, corner, size)
        };
        let opacity = placed(|_| 1.0);
        let grey = (surface.crop(corner, size))
            .zip(&opacity, |surface, opacity| {
                DIMMED * surface * (1.0 - opacity)
            })
            .zip(
                &placed(|pixel| luma(colour(pixel)) / 255.0),
                |behind, own| behind + own,
            );
        let detail = detail(grey.clone());
        Ok(Drawn {
            layer: Layer { detail, corner },
            grey,
            opacity,
        })
    }

    /// `own`, stretched to the bounds, in so many working pixels from `corner`.
    fn placed(&self, own: Plane, corner: [isize; 2], [width, height]: [usize; 2]) -> Plane {
        let [first, last] = self.bounds;
        let steps = [0, 1].map(|axis| own.size()[axis] as f64 / (last[axis] - first[axis]));
        // A rim of nothing, which is what lies beyond it.
        let own = own.crop([-1; 2], own.size().map(|side| side + 2));
        // Detail that is finer than a working pixel would turn into noise.
        let own = match steps[0].min(steps[1]) as f32 {
            step if step > 1.25 => own.blurred((0.4 * step).min(16.0)),
            _ => own,
        };
        let source = |axis: usize, index: usize| {
            let at = corner[axis] as f64 + index as f64 + 0.5;
            Some((at - first[axis]) * steps[axis] + 1.0)
                .filter(|at| (0.0..own.size()[axis] as f64).contains(at))
        };
        Plane::from_fn(width, height, |x, y| match (source(0, x), source(1, y)) {
            (Some(x), Some(y)) => own.interpolated(x as f32, y as f32),
            _ => 0.0,
        })
    }
}
