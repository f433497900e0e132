//! Takes the place of `capture.rs` in a build without xcap.

use image::RgbaImage;

use super::Trouble;
use crate::config::CaptureMethod;
use crate::game::live::desktop::{DesktopRect, GameWindow};

pub(super) const BUILT_IN: bool = false;

pub(super) struct Capturer;

impl Capturer {
    pub fn new(_: CaptureMethod) -> Self {
        Self
    }

    pub fn try_another_way(&mut self) {}

    pub fn grab(&mut self, _: &GameWindow, _: u32, _: DesktopRect) -> Result<RgbaImage, Trouble> {
        Err(Trouble::Capture("this build has no capture".into()))
    }
}
