//! What the benchmarks and fuzz targets need. It may change in any release.

pub use crate::files::queries::read as read_queries;
pub use crate::fuzzing::targets as fuzz;
pub use crate::live::puppet::{Puppet, PuppetState};
pub use crate::pose::feed::{FeedSample, parse as parse_feed};
pub use crate::screen::{lettering, position_reader};
