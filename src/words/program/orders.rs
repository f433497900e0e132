//! Answers to a typed line: what is wrong with it, or what it did.

use crate::files::quoted;

texts! {
    WORKING => "Working…", "处理中…";
    NO_SUCH_KEEP_OUT =>
        "There is no such keep-out; \"keep-out list\" shows them.",
        "没有这个禁区；输入“禁区 列表”查看。";
    MAP_FOLLOWS_CHARACTER =>
        "In the game, the map is the one that the character is on.", "实机模式下，地图跟随角色所在的位置。";
    CONDITIONS => "Conditions", "模拟条件";
    CONDITIONS_CHANGED =>
        "Changed. \"conditions\" lists them all.", "已修改。输入“模拟条件”查看全部。";
}

sentences! {
    usage(usage: &str) => "Write it as: {usage}", "用法：{usage}";
    drag_rectangle(key: &str) =>
        "Drag from corner to corner; {key} cancels", "从一角拖到对角；按 {key} 取消";
    drag_circle(key: &str) =>
        "Drag from the centre outward; {key} cancels", "从圆心向外拖动；按 {key} 取消";
    drag_brush(key: &str) =>
        "Click or drag to paint; {key} ends", "单击或拖动进行涂抹；按 {key} 结束";
    simulator(line: &str) => "Simulator: {line}", "模拟器：{line}";
    teleports_locked(count: usize) => "Teleport points locked: {count}", "已锁定 {count} 个传送点";
    teleports_unlocked(count: usize) => "Teleport points unlocked: {count}", "已解锁 {count} 个传送点";
    no_such_key(word: &str, keys: &str) =>
        "{} is no control; choose from: {keys}", "{} 不是游戏操作；可选：{keys}", quoted(&word);
    exported(name: &str) => "Saved the learned map as {name}", "学到的地图已保存为 {name}";
}

failures! {
    out_of_range(word: &str, min: f64, max: f64) =>
        "{} is not a number from {min} to {max}", "{} 不是 {min} 到 {max} 之间的数", quoted(&word);
    one_of(first: &str, choices: &str) =>
        "After \"{first}\" comes one of: {choices}", "“{first}”后面应是：{choices}";
    did_you_mean(name: &str, meant: &str) =>
        "{} is no point, place or command; did you mean {meant}?",
        "{} 不是坐标、地点或命令；是想输入 {meant} 吗？", quoted(&name);
    not_understood(name: &str) =>
        "{} is no point, place or command; type X, Z, such as 12, -34",
        "{} 不是坐标、地点或命令；请输入 X, Z，例如 12, -34", quoted(&name);
    no_such_map(name: &str) =>
        "{} is no map or grid file; \"map list\" shows the maps.",
        "{} 不是地图或网格文件；输入“地图 列表”查看。", quoted(&name);
    no_such_teleport(name: &str) =>
        "{} is no teleport point here; \"teleport list\" shows them.",
        "本地图没有传送点 {}；输入“传送点 列表”查看。", quoted(&name);
    file_exists(name: &str) =>
        "{name} exists; choose another name.", "{name} 已存在，请换一个名字。";
}
