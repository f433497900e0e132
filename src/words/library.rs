//! Answers about stored places and rounds.

use std::fmt::Display;
use std::path::Path;

use super::{Lang, Text};
use crate::files::quoted;
use crate::geo::Spot;
use crate::store::demo::Sight;

texts! {
    NO_PLACES =>
        "None yet. \"place add NAME\" names where you stand.",
        "还没有地点。输入“place add 名称”可为当前位置命名。";
    PLACES => "Places", "地点";
    NO_STOPS => "It has no stops.", "还没有任何一站。";
    ROUND => "Round", "巡回";
    NO_ROUNDS =>
        "None yet. \"round add NAME PLACE\" begins one.",
        "还没有巡回。输入“round add 名称 地点”可新建。";
    ROUNDS => "Rounds", "巡回";
}

sentences! {
    place_added(name: &str, at: Spot) =>
        "{name} is at {at}. Type its name to go there.", "{name} 位于 {at}。输入名称即可前往。";
    place_moved(name: &str, old: Spot, at: Spot) =>
        "Moved {name} from {old} to {at}.", "已把 {name} 从 {old} 移到 {at}。";
    places_removed(count: usize) => "Places removed: {count}", "已删除 {count} 个地点";
    places_set_aside(count: usize, path: &Path) =>
        "Places removed: {count}. To bring them back: place import \"{}\"",
        "已删除 {count} 个地点。如需恢复：place import \"{}\"", path.display();
    will_loop(round: &str) => "{round} will loop.", "{round} 将循环执行。";
    will_run_once(round: &str) => "{round} will run once.", "{round} 只执行一遍。";
    round_removed(name: &str) => "Removed the round {name}.", "已删除巡回 {name}。";
    imported(count: usize, added: usize) =>
        "Places read: {count}; new: {added}. \"round add NAME *\" makes a round of them.",
        "读到 {count} 个地点，新增 {added} 个。输入“round add 名称 *”可组成巡回。";
    stops_added(name: &str, count: usize) =>
        "Stops in {name}: {count}. Next: \"round order {name}\" or \"round run {name}\".",
        "{name} 现有 {count} 站。接下来可以“round order {name}”或“round run {name}”。";
}

/// The English is the store's own `error`.
pub(crate) fn no_such_place(lang: Lang, pattern: &str, error: &impl Display) -> String {
    let name = quoted(pattern);
    tr!(lang, "{error}", "没有叫 {name} 的地点")
}

pub(crate) fn sight(lang: Lang, sight: &Sight) -> &'static str {
    lang.pick(Text(sight.name, sight.chinese_name))
}
