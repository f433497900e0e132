//! What can stand between gridpilot and the game, each with its way out.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Trouble {
    #[error("The window of {0} is not open. Start the game, or set live.process.")]
    NoWindow(String),
    #[error(
        "The window of {0} is not open, or is on Wayland, where it cannot be driven. Start the game \
         with SDL_VIDEODRIVER=x11, or a Flatpak with `flatpak run --nosocket=wayland --socket=x11`."
    )]
    NoX11Window(String),
    #[error("The game is minimised. Bring it to the front.")]
    Minimised,
    #[error("The game is not in front. Click on its window.")]
    NotInFront,
    #[cfg(any(windows, target_os = "linux"))]
    #[error("Another window covers the game. Bring the game to the front.")]
    Covered,
    #[error(
        "The game takes input only from an administrator. Start the terminal with \
         \"Run as administrator\"."
    )]
    NotAdmin,
    #[error("The game's window cannot be captured ({0}). Move all of it onto one monitor.")]
    Capture(String),
    #[error(
        "The game's picture is black. If it is not loading, run it in a window or borderless, \
         not in exclusive full screen."
    )]
    Black,
    #[error(
        "The game's picture is frozen. If the game is running, set live.capture = \"monitor\" \
         and run it in a window or borderless."
    )]
    Frozen,
    #[error(
        "HDR is on, which washes out the game's picture. Turn it off in Windows' display \
         settings, or with Win+Alt+B."
    )]
    Hdr,
    #[error("No picture has come from the game for a while. Check that it is responding.")]
    NoFrames,
    #[error("No minimap shows. Close any menu, map or dialogue.")]
    NoMinimap,
    #[error("Waiting for a position from the feed. Stand still for a moment.")]
    Unanchored,
    #[error("Looking for the minimap in the map pictures. If this lasts, run `gridpilot doctor`.")]
    Searching,
    #[error(
        "There is no position yet. Run `gridpilot setup` for the map pictures, or open the official map \
         page with the relay userscript."
    )]
    NoPositionSource,
    #[error("A menu is open in the game. Close it.")]
    MenuOpen,
    #[error("The game is paused. Close its menu.")]
    Paused,
    #[error(
        "The pose is stale: the game is paused, or in another world. Go back to it and play on."
    )]
    PausedBehind,
    #[error(
        "The pose file is stale: {0} is not being written. Check that the game is responding, and \
         that --world is the world being played."
    )]
    StalePose(String),
    #[error(
        "The world has no gridpilot mod. Run `gridpilot setup --luanti \"{0}\"`, and open the world again."
    )]
    NoMod(String),
    #[error("The mod is not running in {0}. Open that world, or leave it and open it again.")]
    WorldNotOpen(String),
    #[error("The mod serves single player only. Open the world with Host Server turned off.")]
    Multiplayer,
    #[error("The character is dead. Respawn.")]
    Dead,
    #[error("{0}.")]
    BadReport(String),
    #[error("No pose is coming to port {0}. Start the program that sends the game's feed.")]
    FeedSilent(u16),
    #[error("The feed was turned away: {0}.")]
    FeedRefused(String),
    #[error("The feed gives no heading. Send \"heading\" beside x, y and z.")]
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
