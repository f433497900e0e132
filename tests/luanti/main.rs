//! The real binary in the real Luanti, under Xvfb, judged by the game's own record.
//!
//! `.ci/luanti` installs what these need and runs them.
#![cfg(target_os = "linux")]

mod by_screen;
#[path = "../desk/mod.rs"]
mod desk;
mod errors;
mod game;
mod guards;
mod routes;
mod trial;
mod trips;
