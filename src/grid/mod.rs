//! Maps made of square cells, their place in the world, and their files.

mod cells;
pub(crate) mod choose;
mod error;
mod file;
mod json;
mod meta;
mod moving_ai;
mod npy;
mod npz;

pub use cells::{Cell, Grid, Meta, Terrain};
pub use error::GridError;
