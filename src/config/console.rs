//! The console's settings.

use serde::{Deserialize, Serialize};

use super::chord::Chords;
use super::schema::section;

section! {
    /// How the console looks.
    ["console"] pub(crate) struct ConsoleConfig {
        /// "en", "zh" (Simplified Chinese), or "auto" to follow the system's locale.
        language: Language = Language::Auto;
        /// "unicode", "ascii", or "auto" for ASCII only where the terminal needs it.
        symbols: Symbols = Symbols::Auto;
        /// Draw in colour. Setting NO_COLOR in the environment also turns this off.
        color: bool = true;
        /// Draw the game's own picture of the map under the grid, where there is one.
        picture: bool = true;
        /// Click, drag and hover on the map. Turn it off to select text with the mouse.
        mouse: bool = true;
    }
}

section! {
    /// The console's keys: a list for each action, such as ["f5", "ctrl+g"].
    /// A key that types a character acts only while the target line is empty.
    ["console_keys"] pub(crate) struct ConsoleKeys {
        /// Go to the typed target, or run the typed command.
        submit: Chords = Chords::of(&["enter"]);
        /// Open or close the lists of places, rounds, maps and more.
        lists: Chords = Chords::of(&["/", "f2", "、"]);
        /// Complete a command or a name.
        complete: Chords = Chords::of(&["tab"]);
        /// The line typed before this one.
        earlier: Chords = Chords::of(&["up"]);
        /// The line typed after this one.
        later: Chords = Chords::of(&["down"]);
        /// Pause or resume.
        pause: Chords = Chords::of(&["space"]);
        /// Close what is open; with nothing open, stop and release every key.
        stop: Chords = Chords::of(&["esc"]);
        /// Show more detail.
        zoom_in: Chords = Chords::of(&["pgup", "+", "="]);
        /// Show more ground.
        zoom_out: Chords = Chords::of(&["pgdn", "_"]);
        /// Look north.
        pan_up: Chords = Chords::of(&["shift+up", "alt+up"]);
        /// Look south.
        pan_down: Chords = Chords::of(&["shift+down", "alt+down"]);
        /// Look west.
        pan_left: Chords = Chords::of(&["shift+left", "alt+left"]);
        /// Look east.
        pan_right: Chords = Chords::of(&["shift+right", "alt+right"]);
        /// On a terrain, show the floor above.
        floor_up: Chords = Chords::of(&["ctrl+up", "alt+u"]);
        /// On a terrain, show the floor below.
        floor_down: Chords = Chords::of(&["ctrl+down", "alt+d"]);
        /// Follow the character and its floor again.
        follow: Chords = Chords::of(&["ctrl+f"]);
        /// Show the whole map.
        overview: Chords = Chords::of(&["ctrl+o"]);
        /// Show or hide the game's picture of the map.
        picture: Chords = Chords::of(&["ctrl+g"]);
        /// Switch between walking a route and only showing it.
        plan_only: Chords = Chords::of(&["ctrl+p"]);
        /// Run the simulator or a replay faster.
        faster: Chords = Chords::of(&[">"]);
        /// Run the simulator or a replay slower.
        slower: Chords = Chords::of(&["<"]);
        /// With no route: go to the nearest reachable point.
        go_nearest: Chords = Chords::of(&["ctrl+n"]);
        /// With no route: cross unknown ground on this trip.
        cross_unknown: Chords = Chords::of(&["ctrl+x"]);
        /// After a round: go back for the stops that were skipped.
        retry: Chords = Chords::of(&["ctrl+r"]);
        /// Take back the last change to the learned map.
        undo: Chords = Chords::of(&["ctrl+z"]);
        /// Fold or unfold the state table.
        states: Chords = Chords::of(&["ctrl+t"]);
        /// Open or close the whole log.
        log: Chords = Chords::of(&["ctrl+l"]);
        /// Open or close the help.
        help: Chords = Chords::of(&["?", "f1", "？"]);
        /// Release every key and leave.
        quit: Chords = Chords::of(&["ctrl+c", "ctrl+q"]);
        /// In a replay: the next problem.
        next_problem: Chords = Chords::of(&["tab"]);
        /// In a replay: one tick back.
        step_back: Chords = Chords::of(&["left"]);
        /// In a replay: one tick on.
        step_on: Chords = Chords::of(&["right"]);
        /// In a replay: five seconds back.
        seek_back: Chords = Chords::of(&["down"]);
        /// In a replay: five seconds on.
        seek_on: Chords = Chords::of(&["up"]);
        /// In a replay: the first tick.
        seek_start: Chords = Chords::of(&["home"]);
        /// In a replay: the last tick.
        seek_end: Chords = Chords::of(&["end"]);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Language {
    Auto,
    En,
    #[serde(alias = "zh-CN", alias = "zh_CN", alias = "zh-cn")]
    Zh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Symbols {
    Auto,
    Unicode,
    Ascii,
}
