//! The real binary in the real Luanti, under Xvfb, judged by the game's own record.
//!
//! `.ci/luanti` installs what these need and runs them.
#![cfg(target_os = "linux")]

#[path = "../desk/mod.rs"]
mod desk;
mod game;
mod guards;
mod routes;
mod trial;
mod trips;
