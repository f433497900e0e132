//! What can stand between gridpilot and the game, each with its way out.

use std::path::PathBuf;

use crate::game::pose::relay::ClientFault;
use crate::say::Problem;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Trouble {
    NoWindow(String),
    NoX11Window(String),
    Minimised,
    NotInFront,
    #[cfg_attr(not(any(windows, target_os = "linux")), allow(dead_code))]
    Covered,
    NotAdmin,
    Capture(Problem),
    Black,
    Frozen,
    Hdr,
    NoFrames,
    NoMinimap,
    Unanchored,
    Searching,
    NoPositionSource,
    MenuOpen,
    Paused,
    PausedBehind,
    StalePose(PathBuf),
    NoMod(PathBuf),
    WorldNotOpen(PathBuf),
    ModShowsNoMinimap(PathBuf),
    ModIsForScreen(PathBuf),
    MinimapOff,
    MinimapRound,
    Multiplayer,
    Dead,
    BadReport(Problem),
    FeedSilent(u16),
    FeedRefused(ClientFault),
    NoHeading,
}

impl Trouble {
    /// The window of `process` was not found.
    pub fn no_window(process: String) -> Self {
        match std::env::var_os("WAYLAND_DISPLAY") {
            Some(name) if cfg!(target_os = "linux") && !name.is_empty() => {
                Self::NoX11Window(process)
            }
            _ => Self::NoWindow(process),
        }
    }
}

/// Why a picture cannot be had.
#[derive(Debug)]
#[allow(dead_code, reason = "each system has its own")]
pub(crate) enum CaptureFault {
    Unsupported,
    OnNoMonitor,
    NoGraphicsCapture,
    NoPicture,
    PictureTooSmall,
    NoGraphicsCard,
    GraphicsCardFull,
    BigEndian,
    NotEightBits,
}

/// Why a game whose pose comes from its feed cannot be opened.
#[derive(Debug)]
pub(crate) enum FeedFault {
    Off,
    NoWorld,
    WhichWorld(Vec<String>),
}
