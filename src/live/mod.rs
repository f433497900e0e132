//! The real game: its window, its picture, its position feed and its controls.

use crate::config::Config;
use crate::runtime::Game;

/// Connects to the desktop. The game's window may appear later.
pub(crate) fn open(_config: &Config) -> anyhow::Result<Box<dyn Game>> {
    anyhow::bail!("this build cannot capture the screen")
}
