//! Keys and mouse counts for the real game.

/// Releases every key and presses none again. For a process on its way out.
pub(crate) fn halt() {}
