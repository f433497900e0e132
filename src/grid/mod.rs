//! Maps made of square cells, their place in the world, and their files.

mod cell;
mod cells;
#[cfg(feature = "app")]
pub(crate) mod choose;
pub(crate) mod fault;
mod file;
pub(crate) mod json;
mod meta;
pub(crate) mod moving_ai;
mod npy;
mod npz;
#[cfg(feature = "app")]
pub(crate) mod picture;
mod rows;
#[cfg(feature = "app")]
pub(crate) mod survey;
pub(crate) mod terrain;

pub(crate) use cell::square;
pub use cell::{Cell, Terrain};
pub use cells::{Grid, Meta};
pub use fault::GridError;

#[cfg(test)]
mod tests;
