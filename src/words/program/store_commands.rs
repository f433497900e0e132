//! What `place`, `round`, `teleport` and `keep-out` print.

use std::path::Path;

use super::Counted;
use super::MapName;
use super::Text;
use crate::geo::Spot;
use crate::say::Problem;

texts! {
    PLACE => "place", "个地点";
    STOP => "stop", "站";
    TELEPORT => "teleport point", "个传送点";
    ANY_MAP => "any map", "任意地图";
    LOOPING => "looping", "循环执行";
    ONCE => "once", "执行一遍";
    LOCKED => "; locked", "；未解锁";
    NO_PLACES => "No places; see `gridpilot place add` and `place import`", "还没有地点；参见 `gridpilot place add` 和 `place import`";
    NO_ROUNDS => "No rounds; see `gridpilot round new`", "还没有线路；参见 `gridpilot round new`";
    NO_TELEPORTS =>
        "No teleport points; `gridpilot setup` takes them from ok-end-field, and `gridpilot teleport add` adds one",
        "还没有传送点；`gridpilot setup` 可从 ok-end-field 导入，`gridpilot teleport add` 可手动添加";
    NOT_METRES => "give a number of metres, or none", "请给出米数，或 none";
    NOT_AN_ITEM => "give the name of an item", "请给出物品的名称";
    NOT_A_PIXEL => "a pixel is two numbers, U,V, such as 1248,288", "像素是两个数 U,V，例如 1248,288";
    NOT_HEIGHTS => "give two heights, the lower first, such as 3,6.5", "请给出两个高度，低的在前，例如 3,6.5";
    NOT_A_SHAPE =>
        "give --from X,Z --to X,Z for a rectangle, or --at X,Z --radius METRES for a circle",
        "矩形请给出 --from X,Z --to X,Z，圆形请给出 --at X,Z --radius 米数";
    NAME_THE_ROUND => "give the round a name, with --name", "请用 --name 给线路起个名字";
    NAME_THE_POINT => "give the point a name", "请给传送点起个名字";
    NO_WALK =>
        "it has no MapNavigateAction or MapTrackerMove with a path, so it is not a route",
        "其中没有带 path 的 MapNavigateAction 或 MapTrackerMove，因此不是线路";
    NEEDLESS_ORIGIN =>
        "--origin is for MaaEnd's routes; a round is in metres already", "--origin 只用于 MaaEnd 的线路；gridpilot 的线路文件本来就以米为单位";
    NEVER_BEGAN => "Interrupted before the round began", "线路开始前就被中断了";
    NONE_ON_THAT_MAP => "none of its teleport points is on that map", "其中的传送点都不在那张地图上";
}

sentences! {
    added(what: Counted) => "Added {what}", "已添加 {what}";
    removed(what: Counted) => "Removed {what}", "已删除 {what}";
    locked(what: Counted) => "Locked {what}", "已锁定 {what}";
    unlocked(what: Counted) => "Unlocked {what}", "已解锁 {what}";
    exported(what: Counted, file: &Path) => "Wrote {what} to {file}", "已把 {what}写入 {file}";
    already_known(count: usize) => "; {count} already known", "；{count} 个已有";
    place_added(name: &str, at: Spot) => "Added {name} at {at}", "已在 {at} 添加 {name}";
    place_moved(name: &str, old: Spot, at: Spot) => "Moved {name} from {old} to {at}", "已把 {name} 从 {old} 移到 {at}";
    bring_back(file: &Path) =>
        "\nTo bring them back: gridpilot place import \"{file}\"", "\n如需恢复：gridpilot place import \"{file}\"";
    teleport_added(name: &str, at: Spot, map: &str as MapName) => "Added {name} at ({at}) on {map}", "已在 {map} 的 ({at}) 添加 {name}";
    keep_outs(count: usize, map: &str as MapName) => "{} on {map}", "{map} 上有 {}", Counted(*count, Text("keep-out", "个禁区"));
    round_written(file: &Path) => "\nWrote the round {file}", "\n已写入线路 {file}";
    round_removed(file: &Path) => "Removed {file}", "已删除 {file}";
    round(name: &str, stops: Counted, map: &str as MapName, laps: Text) => "{name}: {stops} on {map}, {laps}", "{name}：{stops}，地图 {map}，{laps}";
    unreadable(name: &str, problem: Problem) => "{name}: {problem}", "{name}：{problem}";
    note(note: &str) => "\nNote: {note}", "\n注意：{note}";
    reach(metres: f64) => "; reach {metres} m", "；两端可跨越 {metres} 米未知区域";
    teleport_to(at: Spot) => "; teleport to ({at})", "；传送到 ({at})";
    drawn(metres: f64) => "; {metres:.0} m drawn", "；沿录制路线 {metres:.0} 米";
    within(metres: f64) => "; within {metres} m", "；半径 {metres} 米";
    gather(item: &str) => "; gather {item}", "；采集 {item}";
    press(key: &str) => "; press {key}", "；按 {key}";
    press_times(key: &str, times: u32) => "; press {key} {times} times", "；按 {key} {times} 次";
    wait(seconds: f64) => "; wait {seconds} s", "；等待 {seconds} 秒";
}

failures! {
    teleport_exists(at: Spot) => "there is a teleport point at ({at}) already", "({at}) 已经有传送点了";
    no_such_keep_out(map: &str as MapName, number: usize) =>
        "{map} has no keep-out {number}; `gridpilot keep-out list` numbers them",
        "{map} 没有 {number} 号禁区；可用 `gridpilot keep-out list` 查看编号";
}
