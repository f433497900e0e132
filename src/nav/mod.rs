//! The navigator: observations in, keys and mouse counts out.
//!
//! It does no I/O and reads no clock, so the game, the simulator, the bridge
//! and a replay all drive it alike.

mod controls;
mod event;
mod navigator;
mod observation;
mod outcome;
mod state;
mod status;
mod trip;

pub use controls::{Controls, Key, Keys};
pub(crate) use event::{
    Boarding, CalibrationEnd, Event, RecoveryStep, ReplanCause, RideResult, ZipPhase,
};
pub use navigator::Navigator;
pub use observation::{Hud, Observation, Pose};
pub use outcome::{Outcome, Reason, TripResult};
pub use state::{State, SyncReason};
pub(crate) use status::{Status, Summary};
pub(crate) use trip::Learned;
pub use trip::{Command, Trip};
