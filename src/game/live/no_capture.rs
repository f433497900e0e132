//! Takes the place of `capture` on a system whose desktop cannot be reached.

use std::time::Instant;

use super::canvas::Canvas;
use super::screen::Region;
use super::{CaptureFault, Trouble};
use crate::config::CaptureMethod;
use crate::game::live::desktop::{DesktopRect, GameWindow};

pub(super) struct Capturer;

impl Capturer {
    pub fn new(_: CaptureMethod) -> Self {
        Self
    }

    pub fn try_another_way(&mut self) {}

    pub fn grab(
        &mut self,
        _: &GameWindow,
        _: (u32, DesktopRect),
        _: &[Region],
        _: &mut Canvas,
    ) -> Result<Instant, Trouble> {
        Err(Trouble::Capture(CaptureFault::Unsupported.into()))
    }
}
