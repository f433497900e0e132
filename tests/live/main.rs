//! The real binary against the stand-in game, by real capture and real input, in real time.
//!
//! `.ci/live` installs what these need, builds the stand-in and runs them.

#![cfg(target_os = "linux")]

#[path = "../desk/mod.rs"]
mod desk;
mod guards;
mod left_alone;
mod regions;
mod rig;
mod setup;
mod teleports;
mod trips;
