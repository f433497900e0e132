//! What the benchmarks and fuzz targets need. It may change in any release.

pub use crate::screen::{lettering, position_reader};
