//! Settings for the real game.

use serde::{Deserialize, Serialize};

use super::schema::section;
use crate::config::Button;

section! {
    /// Finding and seeing the real game.
    ["live"] pub(crate) struct LiveConfig {
        /// The game's program; or several names for it, with commas between.
        process: String as Control = "Endfield.exe".into();
        /// The class of the game's window, on Windows. If it is empty, any will do.
        window_class: String as Harmless = "UnityWndClass".into();
        /// Send no input unless running as administrator, since the game would ignore it.
        needs_admin: bool = true;
        /// The game hides the mouse cursor in play, so while it shows, a menu is open.
        hides_cursor: bool = false;
        /// "window" asks the window for its picture, "monitor" copies its part of the screen,
        /// and "auto" takes whichever works.
        capture: CaptureMethod = CaptureMethod::Auto;
        /// The folder of map pictures: `<map id>.png`, each with its `<map id>.json`.
        map_dir: String as Path = "maps".into();
    }
}

section! {
    /// The real game's controls. A key is named for its place on a US keyboard ("w", "shift",
    /// "f6", "up"), or is "mouse_left", "mouse_right", "mouse_middle", "mouse_4" or "mouse_5".
    ["input"] pub(crate) struct InputConfig {
        /// Move away from the camera.
        forward: Button = Button::known("w");
        /// Move toward the camera.
        back: Button = Button::known("s");
        /// Move left.
        left: Button = Button::known("a");
        /// Move right.
        right: Button = Button::known("d");
        /// Sprint.
        sprint: Button = Button::known("shift");
        /// Change between walking and running.
        walk_toggle: Button = Button::known("ctrl");
        /// Jump.
        jump: Button = Button::known("space");
        /// Creep, and go down a ladder.
        descend: Button = Button::known("shift");
        /// Take the top row of the prompts: board a zip rack, gather, work a door.
        interact: Button = Button::known("f");
        /// Ride to the rack aimed at.
        click: Button = Button::known("mouse_left");
        /// Ride on.
        ride_on: Button = Button::known("e");
        /// Get down from a rack.
        dismount: Button = Button::known("mouse_right");
        /// Frees the cursor while it is held, to click on a prompt.
        cursor: Button = Button::known("alt");
        /// Close a menu that has opened by mistake.
        close_menu: Button = Button::known("esc");
        /// Open the map, to teleport.
        open_map: Button = Button::known("m");
        /// Pauses and resumes, whichever window is in front.
        pause_hotkey: Button = Button::known("f10");
        /// Stops the trip, whichever window is in front.
        stop_hotkey: Button = Button::known("f12");
        /// Begins to record a round as you play, and ends it. The game must be in front.
        record_hotkey: Button = Button::known("f11");
        /// Marks a stop of the round that is being recorded.
        mark_hotkey: Button = Button::known("f3");
        /// Keys that the game answers with a menu or the like. A hotkey among them is warned of.
        game_keys: Vec<Button> = ["f1", "f4", "f5", "f6", "f7", "f8", "f9", "esc", "b", "c", "h", "i", "j", "t", "y"].map(Button::known).into();
        /// How long a tap holds its key down, in milliseconds. It must outlast a frame of the game.
        tap_ms: u32 = 60, 10 => 500;
        /// Release every key if no tick comes for this long, in milliseconds.
        watchdog_ms: u32 = 600, 250 => 10_000;
    }
}

section! {
    /// The position feed.
    ["feed"] pub(crate) struct FeedConfig {
        /// "relay": a userscript or any other program sends it to `port`.
        /// "luanti": gridpilot's mod writes it, and a survey of the ground, in `world`.
        source: FeedSource = FeedSource::Relay;
        /// The Luanti world to use when there is no --world: its folder or its name.
        world: String as Path = String::new();
        /// Listen for the relay. Without it, the position comes from map pictures alone.
        enabled: bool = true;
        /// The port on localhost that the userscript connects to.
        port: u16 = 3001, 1 => u16::MAX;
        /// The web sites that may connect.
        origins: Vec<String> as Control = vec!["https://game.skland.com".into(), "https://game.skport.com".into()];
    }
}

#[cfg(feature = "app")]
impl InputConfig {
    /// Each with the name of its setting.
    pub(crate) fn hotkeys(&self) -> [(&'static str, Button); 4] {
        [
            ("input.pause_hotkey", self.pause_hotkey),
            ("input.stop_hotkey", self.stop_hotkey),
            ("input.record_hotkey", self.record_hotkey),
            ("input.mark_hotkey", self.mark_hotkey),
        ]
    }

    /// The hotkeys that the game acts on too.
    pub(crate) fn hotkeys_in_use(&self) -> impl Iterator<Item = (&'static str, Button)> {
        let hotkeys = self.hotkeys().into_iter();
        hotkeys.filter(|(_, key)| self.game_keys.contains(key))
    }
}

#[cfg(feature = "app")]
impl LiveConfig {
    /// Whether `name` is one of those that the game's program goes by.
    pub(crate) fn is_process(&self, name: &str) -> bool {
        let is_named = |known: &str| !name.is_empty() && known.trim().eq_ignore_ascii_case(name);
        is_named(&self.process) || self.process.split(',').any(is_named)
    }

    /// The first of those names, to show.
    pub(crate) fn process_name(&self) -> String {
        crate::files::printable(self.process.split(',').next().unwrap_or_default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FeedSource {
    Relay,
    Luanti,
}

/// How the game's picture is got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CaptureMethod {
    Auto,
    Window,
    Monitor,
}
