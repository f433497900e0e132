//! What the benchmarks, tests and fuzz targets need. It may change in any release.

mod beliefs;
mod floor_edges;
mod fuzzing;
mod learning;

pub use crate::files::queries::read as read_queries;
pub use crate::game::live::puppet::{Puppet, PuppetState};
pub use crate::game::live::screen::{lettering, position_reader};
pub use crate::game::live::window_reader;
pub use crate::unstable::beliefs::beliefs;
pub use crate::unstable::floor_edges::FloorEdges;
pub use crate::unstable::fuzzing::targets as fuzz;
pub use crate::unstable::learning::Learning;
