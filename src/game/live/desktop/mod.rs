//! The game's window among the others: where it is, and whether it is in front.
//!
//! Each system's module offers the same `Desktop`, `WindowHandle`, `Hotkeys` and `is_running`.

#[cfg(windows)]
mod hdr;
#[cfg_attr(windows, path = "win32.rs")]
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(not(any(windows, target_os = "linux")), path = "unsupported.rs")]
mod system;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[cfg(windows)]
pub(crate) use hdr::hdr_monitors;
use system::WindowHandle;
#[cfg(windows)]
pub(crate) use system::put_pointer;
#[cfg(target_os = "linux")]
pub(crate) use system::x11_keycode;
pub(crate) use system::{Desktop, Hotkeys, is_running};

use crate::config::LiveConfig;
use crate::say::Problem;

/// How often to look through every window while the game's is missing.
const SEARCH_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug)]
#[allow(dead_code, reason = "each system has its own")]
pub(crate) enum DesktopError {
    System(std::io::Error),
    NoDisplay(Problem),
    Unsupported,
}

/// A part of the desktop, in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DesktopRect {
    pub left: i32,
    pub top: i32,
    pub width: u32,
    pub height: u32,
}

impl DesktopRect {
    pub fn overlap(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let right = self
            .left
            .saturating_add_unsigned(self.width)
            .min(other.left.saturating_add_unsigned(other.width));
        let bottom = self
            .top
            .saturating_add_unsigned(self.height)
            .min(other.top.saturating_add_unsigned(other.height));
        (left < right && top < bottom).then(|| Self {
            left,
            top,
            width: right.abs_diff(left),
            height: bottom.abs_diff(top),
        })
    }

    /// Where on the desktop a pixel of this part is, if it has that pixel.
    pub fn point_at(self, [x, y]: [u32; 2]) -> Option<[i32; 2]> {
        (x < self.width && y < self.height).then_some([
            self.left.saturating_add_unsigned(x),
            self.top.saturating_add_unsigned(y),
        ])
    }
}

/// Where the game's window is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    Missing,
    Minimised,
    Shown {
        /// The system's number for the window.
        id: u32,
        /// The window without its frame and title bar.
        client: DesktopRect,
    },
}

#[cfg(not(windows))]
pub(crate) fn hdr_monitors() -> Vec<DesktopRect> {
    Vec::new()
}

/// Whether the game, once it runs, would ignore this process's input for want of rights.
pub(crate) fn lacks_rights(config: &LiveConfig) -> bool {
    GameWindow::connect(config).is_ok_and(|window| window.lacks_rights())
}

/// The game's window, which may close and open again.
pub(crate) struct GameWindow {
    desktop: Desktop,
    config: LiveConfig,
    found: Mutex<FoundWindow>,
}

#[derive(Clone, Copy, Default)]
struct FoundWindow {
    window: Option<WindowHandle>,
    searched_at: Option<Instant>,
    width: Option<u32>,
}

impl GameWindow {
    pub fn connect(config: &LiveConfig) -> Result<Self, DesktopError> {
        Ok(Self {
            desktop: Desktop::connect()?,
            config: config.clone(),
            found: Mutex::default(),
        })
    }

    pub fn desktop(&self) -> &Desktop {
        &self.desktop
    }

    /// Measures the window afresh, and looks for it again if it has gone.
    pub fn placement(&self) -> Placement {
        let mut found = *self.found();
        found.window = found
            .window
            .filter(|&window| self.desktop.still_shows(window, &self.config));
        if found.window.is_none()
            && found
                .searched_at
                .is_none_or(|at| at.elapsed() > SEARCH_INTERVAL)
        {
            found.window = self.desktop.find(&self.config);
            found.searched_at = Some(Instant::now());
        }
        let placement = found
            .window
            .map_or(Placement::Missing, |window| self.desktop.placement(window));
        if let Placement::Shown { client, .. } = placement {
            found.width = Some(client.width);
        }
        *self.found() = found;
        placement
    }

    /// The width of the client area when it last showed.
    pub fn last_width(&self) -> Option<u32> {
        self.found().width
    }

    /// Whether keys would go to the game.
    pub fn is_in_front(&self) -> bool {
        self.window()
            .is_some_and(|window| self.desktop.has_focus(window))
    }

    /// Whether the game is in front with a menu open, as far as its cursor shows.
    pub fn shows_menu(&self) -> bool {
        self.config.hides_cursor && self.is_in_front() && self.desktop.shows_cursor()
    }

    /// Whether a click would land on the game.
    pub fn is_under_pointer(&self) -> bool {
        self.desktop
            .pointer()
            .is_some_and(|point| self.shows_at(point))
    }

    /// Whether the game, and no window above it, shows at this point of the desktop.
    pub fn shows_at(&self, point: [i32; 2]) -> bool {
        self.window()
            .is_some_and(|window| self.desktop.shows_at(window, point))
    }

    /// Whether the game would ignore this process's input for want of rights.
    pub fn lacks_rights(&self) -> bool {
        self.config.needs_admin && self.desktop.is_elevated() == Some(false)
    }

    fn window(&self) -> Option<WindowHandle> {
        self.found().window
    }

    fn found(&self) -> MutexGuard<'_, FoundWindow> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
