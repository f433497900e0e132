//! Maps made of square cells, their place in the world, and their files.

mod cells;

pub use cells::{Cell, Grid, Meta, Terrain};
