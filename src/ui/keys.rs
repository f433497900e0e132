//! The one table of keys, which feeds the handler, the key bar and the help.

use crossterm::event::KeyEvent;

use super::chord::chord_of;
use crate::config::{Chord, ConsoleKeys};
use crate::say::{Problem, ensure, fail};
use crate::words::{Text, key_bar, keys};

/// The screen on which an action exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Both,
    Console,
    Replay,
}

/// Each row reads `Action, config_key, Scope, word for the key bar, line for the help;`.
macro_rules! actions {
    ($($action:ident, $key:ident, $scope:ident, $word:expr, $help:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Action { $($action),+ }

        fn table(keys: &ConsoleKeys) -> Vec<Binding> {
            let ConsoleKeys { $($key),+ } = keys;
            vec![$(Binding {
                action: Action::$action,
                setting: stringify!($key),
                scope: Scope::$scope,
                chords: $key.0.clone(),
                word: $word,
                help: $help,
            }),+]
        }
    };
}

actions! {
    Submit, submit, Console, key_bar::GO, keys::SUBMIT;
    Pause, pause, Both, key_bar::PAUSE, keys::PAUSE;
    Stop, stop, Both, key_bar::STOP, keys::STOP;
    Lists, lists, Console, key_bar::LISTS, keys::LISTS;
    Complete, complete, Console, key_bar::COMPLETE, keys::COMPLETE;
    Earlier, earlier, Console, key_bar::HISTORY, keys::EARLIER;
    Later, later, Console, key_bar::HISTORY, keys::LATER;
    NextProblem, next_problem, Replay, key_bar::NEXT_PROBLEM, keys::NEXT_PROBLEM;
    StepBack, step_back, Replay, key_bar::STEP, keys::STEP_BACK;
    StepOn, step_on, Replay, key_bar::STEP, keys::STEP_ON;
    SeekBack, seek_back, Replay, key_bar::SEEK, keys::SEEK_BACK;
    SeekOn, seek_on, Replay, key_bar::SEEK, keys::SEEK_ON;
    SeekStart, seek_start, Replay, key_bar::START, keys::SEEK_START;
    SeekEnd, seek_end, Replay, key_bar::END, keys::SEEK_END;
    ZoomIn, zoom_in, Both, key_bar::ZOOM, keys::ZOOM_IN;
    ZoomOut, zoom_out, Both, key_bar::ZOOM, keys::ZOOM_OUT;
    PanUp, pan_up, Both, key_bar::PAN, keys::PAN_UP;
    PanDown, pan_down, Both, key_bar::PAN, keys::PAN_DOWN;
    PanLeft, pan_left, Both, key_bar::PAN, keys::PAN_LEFT;
    PanRight, pan_right, Both, key_bar::PAN, keys::PAN_RIGHT;
    FloorUp, floor_up, Both, key_bar::FLOOR, keys::FLOOR_UP;
    FloorDown, floor_down, Both, key_bar::FLOOR, keys::FLOOR_DOWN;
    Follow, follow, Both, key_bar::FOLLOW, keys::FOLLOW;
    Overview, overview, Both, key_bar::WHOLE_MAP, keys::OVERVIEW;
    Picture, picture, Both, key_bar::PICTURE, keys::PICTURE;
    PlanOnly, plan_only, Console, key_bar::PLAN_ONLY, keys::PLAN_ONLY;
    Slower, slower, Both, key_bar::SPEED, keys::SLOWER;
    Faster, faster, Both, key_bar::SPEED, keys::FASTER;
    GoNearest, go_nearest, Console, key_bar::NEAREST, keys::GO_NEAREST;
    CrossUnknown, cross_unknown, Console, key_bar::CROSS, keys::CROSS_UNKNOWN;
    Retry, retry, Console, key_bar::RETRY, keys::RETRY;
    Undo, undo, Console, key_bar::UNDO, keys::UNDO;
    States, states, Both, key_bar::STATES, keys::STATES;
    Log, log, Both, key_bar::LOG, keys::LOG;
    Help, help, Both, key_bar::HELP, keys::HELP;
    Quit, quit, Both, key_bar::QUIT, keys::QUIT;
}

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub action: Action,
    setting: &'static str,
    scope: Scope,
    pub chords: Vec<Chord>,
    pub word: Text,
    pub help: Text,
}

/// The keys of one screen.
#[derive(Clone, Debug)]
pub(super) struct Keymap(Vec<Binding>);

impl Keymap {
    pub fn new(keys: &ConsoleKeys, screen: Scope) -> Result<Self, Problem> {
        let mut bindings = table(keys);
        bindings.retain(|binding| [Scope::Both, screen].contains(&binding.scope));
        give_way(&mut bindings);
        for (index, binding) in bindings.iter().enumerate() {
            let vital = matches!(binding.action, Action::Submit | Action::Stop | Action::Quit);
            ensure!(
                !vital || binding.chords.iter().any(|chord| chord.typed().is_none()),
                keys::needs_a_key(binding.setting)
            );
            for other in &bindings[..index] {
                if let Some(chord) = binding.chords.iter().find(|c| other.chords.contains(c)) {
                    let key = chord.to_string();
                    fail!(keys::clash(other.setting, binding.setting, &key));
                }
            }
        }
        Ok(Self(bindings))
    }

    /// What `chord` does. While `typing`, a key that types a character only types it.
    pub fn action(&self, key: KeyEvent, typing: bool) -> Option<Action> {
        let chord = chord_of(key)?;
        if typing && chord.typed().is_some() {
            return None;
        }
        let binding = self.0.iter().find(|row| row.chords.contains(&chord))?;
        Some(binding.action)
    }

    pub fn bindings(&self) -> &[Binding] {
        &self.0
    }

    pub fn binding(&self, action: Action) -> Option<&Binding> {
        self.0.iter().find(|binding| binding.action == action)
    }

    pub fn first_key(&self, action: Action) -> Option<Chord> {
        self.binding(action)?.chords.first().copied()
    }
}

/// A config from before an action was added may use its key, and must still open.
fn give_way(bindings: &mut [Binding]) {
    use Action::*;
    let later = [
        FloorUp,
        FloorDown,
        Lists,
        States,
        Retry,
        NextProblem,
        Picture,
    ];
    let is_later = |it: &Binding| later.contains(&it.action);
    let others = bindings.iter().filter(|it| !is_later(it));
    let taken = Vec::from_iter(others.flat_map(|it| it.chords.clone()));
    let defaults = table(&ConsoleKeys::default());
    for binding in bindings.iter_mut().filter(|it| is_later(it)) {
        if defaults
            .iter()
            .any(|it| (it.action, &it.chords) == (binding.action, &binding.chords))
        {
            binding.chords.retain(|chord| !taken.contains(chord));
        }
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyCode;

    use super::*;

    fn keymap(toml: &str) -> Result<Keymap, Problem> {
        Keymap::new(&crate::files::from_toml(toml)?, Scope::Console)
    }

    #[test]
    fn a_printable_key_acts_only_on_an_empty_line() {
        let keys = keymap("").unwrap();
        let (space, esc) = (KeyCode::Char(' ').into(), KeyCode::Esc.into());
        assert_eq!(keys.action(space, false), Some(Action::Pause));
        assert_eq!(keys.action(space, true), None);
        assert_eq!(keys.action(esc, true), Some(Action::Stop));
    }

    #[test]
    fn a_later_key_gives_way_unless_it_was_chosen() {
        let keys = keymap("pan_up = 'ctrl+up'").unwrap();
        assert_eq!(keys.first_key(Action::FloorUp), "alt+u".parse().ok());
        assert!(keymap("pause = ['f2', 'ctrl+r', 'ctrl+t', 'ctrl+g']").is_ok());
        assert!(keymap("floor_up = 'f1'").is_err());
    }

    #[test]
    fn a_clash_or_a_lost_way_out_is_refused() {
        let error = |toml| keymap(toml).unwrap_err().to_string();
        assert!(
            error("pause = 'f1'").contains("console_keys.pause and console_keys.help both use F1")
        );
        assert!(error("stop = []").contains("console_keys.stop needs a key"));
        assert!(error("quit = '!'").contains("console_keys.quit needs a key"));
    }
}
