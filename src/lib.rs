//! Walks a game character to a point on a grid map.
//!
//! - [`grid`] reads and writes maps, and [`geo`] places things on them.
//! - [`plan`] finds the cheapest route, on foot and by zip line.
//! - [`nav`] follows a route in a game: observations in, keys and mouse counts out.
//! - [`mover`] carries a unit along a route by the clock, with no game.
//! - [`config`] holds their settings.
//!
//! With `default-features = false` it is these alone, with no console, server or game.
//!
//! ```
//! use gridpilot::config::Config;
//! use gridpilot::geo::{Bearing, Point};
//! use gridpilot::grid::{Grid, Meta, Terrain};
//! use gridpilot::nav::{Key, Navigator, Observation, Pose, Trip};
//! use gridpilot::plan::{InlineRoutes, Map, Planner};
//!
//! let grid = Grid::new(40, 40, vec![Terrain::Free as u8; 40 * 40], Meta::default())?;
//! let (map, config) = (Map::new(grid, Vec::new()), Config::default());
//! let mut routes = InlineRoutes::new(Planner::new(map.clone(), &config));
//! let mut navigator = Navigator::new(map, &config, Trip::to(Point::new(30.0, 30.0)));
//!
//! // Each tick: look at the game, and press what the navigator says until it has an outcome.
//! let pose = Pose::new(Point::new(10.0, 10.0), Bearing::new(45.0));
//! let controls = navigator.tick(&Observation::new(0.0, Some(pose)), &mut routes);
//! assert!(controls.hold.contains(Key::Forward) && controls.outcome.is_none());
//! # Ok::<(), gridpilot::grid::GridError>(())
//! ```

// The public library. `tests/layers.rs` holds every module to the order of docs/architecture.md.
#[warn(missing_docs)]
pub mod config;
mod files;
#[warn(missing_docs)]
pub mod geo;
#[warn(missing_docs)]
pub mod grid;
#[warn(missing_docs)]
pub mod mover;
#[warn(missing_docs)]
pub mod nav;
#[warn(missing_docs)]
pub mod plan;
mod say;
mod words;

#[cfg(feature = "app")]
mod api;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "app")]
mod game;
#[cfg(feature = "app")]
mod runtime;
#[cfg(feature = "app")]
mod store;
#[cfg(feature = "app")]
mod ui;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod unstable;

#[cfg(test)]
mod testing;

// Tests include the stand-in game's painter, which knows this crate by name.
#[cfg(test)]
extern crate self as gridpilot;
