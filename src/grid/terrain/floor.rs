//! One floor of a terrain, and how a body gets from it to the next.

use crate::config::BodyConfig;
use crate::geo::is_coordinate;

/// Heights that differ by less than this differ by rounding, in metres.
const ROUNDING_M: f32 = 0.002;

/// A gap must be this much wider than the body, in metres.
pub(crate) const SPARE_M: f64 = 0.05;

/// The side of the square of floors that a route needs, in cells.
pub(crate) fn cells_across(body: &BodyConfig, cell_size: f64) -> i32 {
    ((2.0 * body.radius_m + SPARE_M) / cell_size).ceil() as i32
}

/// A floor and its cell: the row times the number of columns, plus the column.
pub(crate) type PlacedFloor = (u32, TerrainFloor);

/// What a floor is made of, the best to stand on first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(crate) enum Surface {
    Ground = 0,
    /// Too steep to stand on, or the top of a thin wall.
    Steep = 1,
    DeepWater = 2,
    /// Harmful, or out of bounds.
    Forbidden = 3,
    /// Nobody has been there, so its height is a guess.
    Unknown = 4,
    /// Still water, at the height of a swimmer's feet.
    Pool = 5,
}

impl Surface {
    pub const ALL: [Self; 6] = [
        Self::Ground,
        Self::Steep,
        Self::DeepWater,
        Self::Forbidden,
        Self::Unknown,
        Self::Pool,
    ];

    pub fn is_hazard(self) -> bool {
        matches!(self, Self::DeepWater | Self::Forbidden)
    }
}

/// What a terrain was made from, which says what a column with no floor is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MadeFrom {
    /// It is blocked, as a flat grid's cell is: a wall, or perhaps a drop.
    #[default]
    Columns,
    /// A level's whole geometry, so it is empty space.
    Level,
    /// Surfaces that stop a body's radius short of each wall and edge, so it may be either.
    Navmesh,
}

/// A surface in one column, and the open space above it. Heights are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
// Ten bytes in place of twelve, and a terrain has millions.
#[repr(C, packed(2))]
pub(crate) struct TerrainFloor {
    /// Of its highest point.
    pub height: f32,
    /// Infinite under the sky.
    pub ceiling: f32,
    pub surface: Surface,
    /// How much of its height is gained by walking across it. It tells a slope from a step.
    pub rise_cm: u8,
}

impl TerrainFloor {
    pub const fn level(height: f32, ceiling: f32, surface: Surface) -> Self {
        Self {
            height,
            ceiling,
            surface,
            rise_cm: 0,
        }
    }

    /// Whether a map can have it.
    pub(super) fn is_sound(&self) -> bool {
        is_coordinate(self.height.into()) && self.ceiling > self.height
    }

    pub fn height_m(&self) -> f64 {
        self.height.into()
    }

    /// The height at which it is stepped onto from below.
    pub fn foot(&self) -> f32 {
        self.height - f32::from(self.rise_cm) / 100.0 - ROUNDING_M
    }

    /// Whether it is ground, may be, or is as good to a swimmer.
    pub fn is_ground(&self) -> bool {
        matches!(
            self.surface,
            Surface::Ground | Surface::Unknown | Surface::Pool
        )
    }

    pub fn is_dry(&self) -> bool {
        self.surface != Surface::Pool
    }

    /// Whether `body` can stand on it.
    pub fn holds(&self, body: &BodyConfig) -> bool {
        self.is_ground()
            && (self.is_dry() || body.swim_speed > 0.0)
            && self.has_room(self.height, body)
    }

    /// Whether its ceiling is clear of a body whose feet are at `feet`.
    pub fn has_room(&self, feet: f32, body: &BodyConfig) -> bool {
        self.ceiling + ROUNDING_M >= feet + body.height_m as f32
    }

    /// The step between it and `other`, whichever is the higher.
    pub fn step_to(&self, other: &Self) -> f32 {
        (other.foot() - self.height).max(self.foot() - other.height)
    }

    /// Whether there is room for `body` to pass between it and `other`, in the next column.
    pub fn opens_to(&self, other: &Self, body: &BodyConfig) -> bool {
        self.has_room(other.height, body) && other.has_room(self.height, body)
    }

    /// Whether `body` walks between it and `other`, in the next column.
    pub fn joins(&self, other: &Self, body: &BodyConfig) -> bool {
        self.step_to(other) <= body.step_m as f32 && self.opens_to(other, body)
    }
}
