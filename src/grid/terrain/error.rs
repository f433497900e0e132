//! Why a level or a pack makes no terrain.

use crate::files::limits;
use crate::grid::GridError;

#[derive(Debug, thiserror::Error)]
pub(in crate::grid) enum MeshError {
    #[error("it has no faces; export the level's geometry")]
    NoFaces,
    #[error("none of it can be stood on; check body.slope_deg, and give --up z if z is up")]
    NoGround,
    #[error(
        "it has more than {} floors; crop it or raise --cell-size",
        limits::TERRAIN_FLOORS
    )]
    TooManyFloors,
    #[error("its faces have too many corners, up to {most}; export it as triangles")]
    TooManyCorners { most: usize },
    #[error(
        "it seems to lie on its side; give --up z if z is up, or --up y if it is right as it is"
    )]
    LooksZUp,
    #[error("{0}")]
    LooksInCentimetres(UnitDoubt),
    #[error("{0}; {1}")]
    AndUnitDoubt(Box<GridError>, UnitDoubt),
}

/// A level is too wide to be likely in metres.
#[derive(Debug, thiserror::Error)]
#[error(
    "it is {width_m:.0} m across; give --scale 0.01 if it is in centimetres, or --scale 1 if it is in metres"
)]
pub(in crate::grid) struct UnitDoubt {
    pub width_m: f64,
}
