//! Answers about stored places and rounds.

use std::path::Path;

use super::{Lang, Text};
use crate::geo::Spot;
use crate::store::demo::Sight;

sentences! {
    place_added(name: &str, at: Spot) =>
        "{name} is at {at}. Type its name to go there.", "{name} 位于 {at}。输入名称即可前往。";
    place_moved(name: &str, old: Spot, at: Spot) =>
        "Moved {name} from {old} to {at}.", "已把 {name} 从 {old} 移到 {at}。";
    places_removed(count: usize) => "Places removed: {count}", "已删除 {count} 个地点";
    places_set_aside(count: usize, path: &Path) =>
        "Places removed: {count}. To bring them back: place import \"{}\"",
        "已删除 {count} 个地点。如需恢复：地点 导入 \"{}\"", path;
    will_loop(round: &str) => "{round} will loop.", "{round} 将循环执行。";
    will_run_once(round: &str) => "{round} will run once.", "{round} 只执行一遍。";
    stops_set(round: &str, count: usize, stop: &str) =>
        "Stops set in {round}: {count}. Now: {stop}", "已设置 {round} 的 {count} 站：{stop}";
    reach_set(round: &str, metres: f64) =>
        "{round} may cross {metres} m of unknown ground beside each stop.",
        "{round} 在每一站附近最多穿越 {metres} 米未知区域。";
    round_removed(name: &str) => "Removed the round {name}.", "已删除线路 {name}。";
    imported(count: usize, added: usize) =>
        "Places read: {count}; new: {added}. \"round add NAME *\" makes a round of them.",
        "读到 {count} 个地点，新增 {added} 个。输入“线路 添加 名称 *”可组成线路。";
    stops_added(name: &str, count: usize) =>
        "Stops in {name}: {count}. Next: \"round order {name}\" or \"round run {name}\".",
        "{name} 现有 {count} 站。接下来可以“线路 排序 {name}”或“线路 开始 {name}”。";
}

pub(crate) fn sight(lang: Lang, sight: &Sight) -> &'static str {
    lang.pick(Text(sight.name, sight.chinese_name))
}
