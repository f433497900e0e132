//! Walks a game character to a point on a grid map.

mod api;
pub mod cli;
pub mod config;
mod desktop;
mod files;
mod fuzzing;
pub mod geo;
pub mod grid;
mod input;
mod live;
mod maps;
mod marks;
pub mod mover;
pub mod nav;
pub mod plan;
mod pose;
mod record;
mod runtime;
mod screen;
mod sim;
mod soak;
mod store;
#[cfg(test)]
mod testing;
mod trial;
mod ui;
#[doc(hidden)]
pub mod unstable;

// Tests include the stand-in game's painter, which knows this crate by name.
#[cfg(test)]
extern crate self as gridpilot;
