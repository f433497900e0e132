//! A system on which the game cannot be driven. Its types have no values.

use super::{DesktopError, Placement};
use crate::config::Button;
use crate::config::LiveConfig;

#[derive(Clone, Copy)]
pub(super) enum Window {}

pub(crate) enum Desktop {}

pub(crate) enum Hotkeys {}

fn unsupported<T>() -> Result<T, DesktopError> {
    Err(DesktopError("only Windows and X11 are supported".into()))
}

pub(crate) fn is_running(_: &str) -> bool {
    false
}

impl Desktop {
    pub(super) fn connect() -> Result<Self, DesktopError> {
        unsupported()
    }

    pub(super) fn find(&self, _: &LiveConfig) -> Option<Window> {
        match *self {}
    }

    pub(super) fn still_shows(&self, _: Window, _: &LiveConfig) -> bool {
        match *self {}
    }

    pub(super) fn placement(&self, _: Window) -> Placement {
        match *self {}
    }

    pub(super) fn has_focus(&self, _: Window) -> bool {
        match *self {}
    }

    pub(super) fn pointer(&self) -> Option<[i32; 2]> {
        match *self {}
    }

    pub(super) fn shows_cursor(&self) -> bool {
        match *self {}
    }

    pub(super) fn shows_at(&self, _: Window, _: [i32; 2]) -> bool {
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
        unsupported()
    }

    pub fn pressed(&mut self) -> Vec<Button> {
        match *self {}
    }
}
