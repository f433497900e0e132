//! The navigator: observations in, keys and mouse counts out.
//!
//! It does no I/O and reads no clock, so the game, the simulator, the bridge
//! and a replay all drive it alike.

mod brinks;
mod calibration;
mod climbing;
mod clock;
mod context;
mod controls;
mod course;
mod deaths;
mod driver;
mod estimate;
mod event;
mod failed_legs;
mod falls;
mod feet;
mod floor_track;
mod follower;
mod gait;
mod ground;
mod handlers;
mod heading_watch;
mod items;
mod legs;
mod line;
mod navigator;
mod observation;
mod outcome;
mod outputs;
mod pages;
mod pitch;
mod pose_checks;
mod progress;
mod recovery;
mod state;
mod status;
mod steering;
mod sweep;
#[cfg(test)]
mod tests;
mod trip;
mod way_left;
mod zip;

pub use controls::{Controls, Key, Keys};
pub(crate) use event::{
    Boarding, CalibrationEnd, GatherPhase, NavEvent, RecoveryStep, ReplanCause, RideResult,
    ZipPhase,
};
pub use items::Gathering;
#[cfg(feature = "app")]
pub(crate) use items::{ANY_ITEM, Item, Items, bare};
pub use navigator::Navigator;
pub(crate) use observation::DoorRow;
pub use observation::{ClientArea, Cover, Hud, Observation, Pose, Prompt};
pub use outcome::{Outcome, Reason, TripResult};
pub use state::{State, SyncReason};
pub(crate) use status::{Status, Summary};
pub(crate) use trip::Learned;
pub use trip::{Command, Trip};
