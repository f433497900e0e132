//! What each key does, for the help.

use super::{Lang, Text};

texts! {
    SUBMIT => "Go to the target, or run the command", "前往目标，或执行命令";
    PAUSE => "Pause or resume", "暂停或继续";
    STOP => "Close what is open; with nothing open, stop", "关闭打开的内容；没有打开的内容时停止";
    LISTS => "Places, rounds, maps and other lists", "地点、线路、地图等列表";
    STATES => "Fold or unfold the state table", "折叠或展开状态表";
    RETRY => "After a round: go back for the skipped stops", "跑完线路后：重新前往跳过的各站";
    NEXT_PROBLEM => "The next problem", "跳到下一个问题";
    STOP_HOTKEY => "Stop, whatever is open", "无论打开了什么，立即停止";
    COMPLETE => "Complete a command or a name", "补全命令或名称";
    EARLIER => "The line typed before", "上一条输入";
    LATER => "The line typed after", "下一条输入";
    STEP_BACK => "One tick back", "后退一帧";
    STEP_ON => "One tick on", "前进一帧";
    SEEK_BACK => "Five seconds back", "后退五秒";
    SEEK_ON => "Five seconds on", "前进五秒";
    SEEK_START => "The first tick", "跳到开头";
    SEEK_END => "The last tick", "跳到结尾";
    ZOOM_IN => "Zoom in", "放大";
    ZOOM_OUT => "Zoom out", "缩小";
    PAN_UP => "Look north", "向北平移";
    PAN_DOWN => "Look south", "向南平移";
    PAN_LEFT => "Look west", "向西平移";
    PAN_RIGHT => "Look east", "向东平移";
    FLOOR_UP => "Show the floor above", "显示上一层";
    FLOOR_DOWN => "Show the floor below", "显示下一层";
    FOLLOW => "Follow the character and its floor again", "重新跟随角色及其所在楼层";
    PICTURE => "Show or hide the game's picture of the map", "显示或隐藏游戏地图底图";
    OVERVIEW => "Show the whole map", "显示整张地图";
    PLAN_ONLY => "Only show routes, or walk them again", "切换仅规划（只显示路线，不行走）";
    SLOWER => "Half the speed", "速度减半";
    FASTER => "Twice the speed", "速度加倍";
    GO_NEAREST => "With no route: go as near as can be", "没有路线时：前往最近的可达点";
    CROSS_UNKNOWN => "With no route: cross unknown ground", "没有路线时：穿越未知区域";
    UNDO => "Undo a change to the learned map", "撤销对学到的地图的修改";
    LOG => "The whole log", "完整日志";
    HELP => "This help", "本帮助";
    QUIT => "Release every key and leave", "松开所有按键并退出";
}

/// The keys that have no English on their caps.
const UNLETTERED: [Text; 5] = [
    Text("Space", "空格"),
    Text("Up", "上"),
    Text("Down", "下"),
    Text("Left", "左"),
    Text("Right", "右"),
];

/// A key as a player calls it, from a name such as `Shift+Up`.
pub(crate) fn called(lang: Lang, chord: &str) -> String {
    let (modifiers, key) = chord.split_at(chord.rfind('+').map_or(0, |plus| plus + 1));
    let known = UNLETTERED.iter().find(|name| name.0 == key);
    format!("{modifiers}{}", known.map_or(key, |&name| lang.pick(name)))
}

#[cfg(feature = "app")]
failures! {
    needs_a_key(setting: &str) =>
        "console_keys.{setting} needs a key that works while typing, such as \"f5\" or \"ctrl+g\"",
        "console_keys.{setting} 需要一个输入时也能用的键，例如 \"f5\" 或 \"ctrl+g\"";
    clash(first: &str, second: &str, key: &str) =>
        "console_keys.{first} and console_keys.{second} both use {key}; give one of them another key",
        "console_keys.{first} 和 console_keys.{second} 都使用 {key}；请为其中一个换一个键";
}
