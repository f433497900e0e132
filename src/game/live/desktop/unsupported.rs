//! A system on which the game cannot be driven. Its types have no values.

use super::{DesktopError, Placement};
use crate::config::Button;
use crate::config::LiveConfig;

#[derive(Clone, Copy)]
pub(super) enum WindowHandle {}

pub(crate) enum Desktop {}

pub(crate) enum Hotkeys {}

pub(crate) fn is_running(_: &str) -> bool {
    false
}

impl Desktop {
    pub fn connect() -> Result<Self, DesktopError> {
        Err(DesktopError::Unsupported)
    }

    pub(super) fn find(&self, _: &LiveConfig) -> Option<WindowHandle> {
        match *self {}
    }

    pub(super) fn still_shows(&self, _: WindowHandle, _: &LiveConfig) -> bool {
        match *self {}
    }

    pub(super) fn placement(&self, _: WindowHandle) -> Placement {
        match *self {}
    }

    pub(super) fn has_focus(&self, _: WindowHandle) -> bool {
        match *self {}
    }

    pub(super) fn pointer(&self) -> Option<[i32; 2]> {
        match *self {}
    }

    pub(super) fn shows_cursor(&self) -> bool {
        match *self {}
    }

    pub(super) fn shows_at(&self, _: WindowHandle, _: [i32; 2]) -> bool {
        match *self {}
    }

    pub fn is_down(&self, _: Button) -> bool {
        match *self {}
    }

    pub fn is_elevated(&self) -> Option<bool> {
        match *self {}
    }
}

impl Hotkeys {
    pub fn listen(_: impl Into<Vec<Button>>) -> Result<Self, DesktopError> {
        Err(DesktopError::Unsupported)
    }

    pub fn pressed(&mut self) -> Vec<Button> {
        match *self {}
    }
}
