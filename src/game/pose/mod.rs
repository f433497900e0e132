//! Where the character is: the position feed, and its fusion with what the screen shows.

pub(crate) mod feed;
pub(crate) mod fusion;
pub(crate) mod relay;
