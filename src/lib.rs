//! Walks a game character to a point on a grid map.

pub mod cli;
pub mod config;
pub mod geo;
pub mod grid;
mod input;
mod live;
pub mod nav;
pub mod plan;
pub mod runtime;
