//! A map picture as it is matched against, and a place found in it.

use super::plane::Plane;

/// Shading broader than this is fog, or the scene behind the minimap.
pub(super) const DETAIL_SIGMA: f32 = 2.5;

/// A picture's fine detail, from -1 to 1. Strong edges are capped, so that one
/// shore or one icon cannot outvote the texture around it.
pub(super) fn detail(grey: Plane) -> Plane {
    const KNEE: f32 = 0.1;
    grey.high_passed(DETAIL_SIGMA)
        .map(|value| value / (value * value + KNEE * KNEE).sqrt())
}

/// The detail of the surface or of a tier, from `corner` on in a map's working pixels.
pub(super) struct Layer {
    pub detail: Plane,
    pub corner: [isize; 2],
}

/// Where the character is in a map's working pixels, and how well the minimap fits there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    pub at: [f64; 2],
    pub score: f64,
    /// The tier whose picture it is, or `None` for the surface.
    pub layer: Option<usize>,
    /// Whether another layer fits as well, so that this says nothing of the floor.
    pub is_tied: bool,
}
