//! The handlers of the states that no special leg runs. Each owns its state.

pub(super) mod arriving;
pub(super) mod calibrating;
pub(super) mod gates;
mod maps;
mod planning;
mod replanning;
pub(super) mod surveying;
mod unsticking;
mod walking;

pub(super) use arriving::Arriving;
pub(super) use calibrating::NarrowStop;
pub(super) use gates::Gates;
pub(super) use maps::MapWatch;
pub(super) use planning::{Planning, start_of_route};
pub(super) use replanning::Replanning;
pub(super) use surveying::Surveying;
pub(super) use unsticking::Unsticking;
pub(super) use walking::Walking;
