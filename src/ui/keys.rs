//! The one table of keys, which feeds the handler, the key bar and the help.

use anyhow::{bail, ensure};

use super::lang::Text;
use crossterm::event::KeyEvent;

use super::chord::chord_of;
use crate::config::{Chord, ConsoleKeys};

/// The screen on which an action exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Both,
    Console,
    Replay,
}

/// Each row reads `Action, config_key, Scope, [word for the key bar], [line for the help];`.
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
    Submit, submit, Console, ["go", "前往"], ["Go to the target, or run the command", "前往目标，或执行命令"];
    Pause, pause, Both, ["pause", "暂停"], ["Pause or resume", "暂停或继续"];
    Stop, stop, Both, ["stop", "停止"], ["Stop, and close whatever is open", "停止，并关闭打开的窗口"];
    Complete, complete, Console, ["complete", "补全"], ["Complete a command or a name", "补全命令或名称"];
    Earlier, earlier, Console, ["history", "历史"], ["The line typed before", "上一条输入"];
    Later, later, Console, ["history", "历史"], ["The line typed after", "下一条输入"];
    StepBack, step_back, Replay, ["step", "单步"], ["One tick back", "后退一帧"];
    StepOn, step_on, Replay, ["step", "单步"], ["One tick on", "前进一帧"];
    SeekBack, seek_back, Replay, ["seek", "跳转"], ["Five seconds back", "后退五秒"];
    SeekOn, seek_on, Replay, ["seek", "跳转"], ["Five seconds on", "前进五秒"];
    SeekStart, seek_start, Replay, ["start", "开头"], ["The first tick", "跳到开头"];
    SeekEnd, seek_end, Replay, ["end", "结尾"], ["The last tick", "跳到结尾"];
    ZoomIn, zoom_in, Both, ["zoom", "缩放"], ["Zoom in", "放大"];
    ZoomOut, zoom_out, Both, ["zoom", "缩放"], ["Zoom out", "缩小"];
    PanUp, pan_up, Both, ["pan", "平移"], ["Look north", "向北平移"];
    PanDown, pan_down, Both, ["pan", "平移"], ["Look south", "向南平移"];
    PanLeft, pan_left, Both, ["pan", "平移"], ["Look west", "向西平移"];
    PanRight, pan_right, Both, ["pan", "平移"], ["Look east", "向东平移"];
    Follow, follow, Both, ["follow", "跟随"], ["Follow the character again", "重新跟随角色"];
    Overview, overview, Both, ["whole map", "全图"], ["Show the whole map", "显示整张地图"];
    PlanOnly, plan_only, Console, ["plan only", "仅规划"], ["Only show routes, or walk them again", "切换仅规划（只显示路线，不行走）"];
    Slower, slower, Both, ["speed", "速度"], ["Half the speed", "速度减半"];
    Faster, faster, Both, ["speed", "速度"], ["Twice the speed", "速度加倍"];
    GoNearest, go_nearest, Console, ["nearest", "最近点"], ["With no route: go as near as can be", "没有路线时：前往最近的可达点"];
    CrossUnknown, cross_unknown, Console, ["cross", "穿越"], ["With no route: cross unknown ground", "没有路线时：穿越未知区域"];
    Undo, undo, Console, ["undo", "撤销"], ["Undo a change to the learned map", "撤销对已学地图的修改"];
    Log, log, Both, ["log", "日志"], ["The whole log", "完整日志"];
    Help, help, Both, ["help", "帮助"], ["This help", "本帮助"];
    Quit, quit, Both, ["quit", "退出"], ["Release every key and leave", "松开所有按键并退出"];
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
    pub fn new(keys: &ConsoleKeys, screen: Scope) -> anyhow::Result<Self> {
        let mut bindings = table(keys);
        bindings.retain(|binding| [Scope::Both, screen].contains(&binding.scope));
        for (index, binding) in bindings.iter().enumerate() {
            let vital = matches!(binding.action, Action::Submit | Action::Stop | Action::Quit);
            ensure!(
                !vital || binding.chords.iter().any(|chord| chord.typed().is_none()),
                "console_keys.{} needs a key that works while typing, such as \"f5\" or \"ctrl+g\"",
                binding.setting
            );
            for other in &bindings[..index] {
                if let Some(chord) = binding.chords.iter().find(|c| other.chords.contains(c)) {
                    bail!(
                        "console_keys.{} and console_keys.{} both use {chord}; give one of them another key",
                        other.setting,
                        binding.setting
                    );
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

    /// The first key for `action`, as it is shown.
    pub fn name(&self, action: Action) -> Option<String> {
        Some(self.binding(action)?.chords.first()?.to_string())
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyCode;

    use super::*;

    fn keymap(toml: &str) -> anyhow::Result<Keymap> {
        Keymap::new(&toml::from_str(toml)?, Scope::Console)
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
    fn a_clash_or_a_lost_way_out_is_refused() {
        let error = |toml| keymap(toml).unwrap_err().to_string();
        assert!(
            error("pause = 'f1'").contains("console_keys.pause and console_keys.help both use F1")
        );
        assert!(error("stop = []").contains("console_keys.stop needs a key"));
        assert!(error("quit = '!'").contains("console_keys.quit needs a key"));
    }
}
