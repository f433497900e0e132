//! Settings: their defaults, their ranges, and how they are read.

mod navigator;
mod planner;
pub(crate) mod schema;

pub use navigator::{
    CalibrationConfig, CalibrationPolicy, MovementConfig, NavConfig, RideConfig, StuckConfig,
    TurnConfig,
};
pub use planner::{PlannerConfig, RangeRule, ZipConfig};

schema::sections! {
    /// Route costs and search.
    pub planner: PlannerConfig,
    /// Planning over zip lines.
    pub zip: ZipConfig,
    /// Following a route.
    pub nav: NavConfig,
    /// How the character moves.
    pub movement: MovementConfig,
    /// Turning the camera.
    pub turn: TurnConfig,
    /// Stopping to fix the position.
    pub calibration: CalibrationConfig,
    /// Getting unstuck.
    pub stuck: StuckConfig,
    /// Boarding and riding zip lines.
    pub ride: RideConfig,
}
