//! Teleporting: what is being done on the map screen, and why it was left to the player.

use super::Lang;
use crate::files::printable;
use crate::game::teleport_order::{MapFault, MapStep};
use crate::plan::Teleport;

says! { MapStep:
    Opening => "opening the map", "正在打开地图";
    Overview => "opening the overview, since the point is in another sub-area", "传送点在别的区域，正在打开地区总览";
    Region => "changing to the point's region", "正在切换到传送点所在的地区";
    SubArea { name } => "looking for the point in {}", "正在{}寻找传送点", printable(&name.to_string());
    Zooming => "zooming out, to see more of the map", "正在缩小地图，以便看到更大的范围";
    Panning => "dragging the map, since the point is out of sight", "传送点不在画面内，正在拖动地图";
    Selecting => "clicking on the point's icon", "正在点击传送点图标";
    Choosing => "choosing its row, since markers overlap", "图标重叠，正在从列表中选择传送点";
    Landing => "the button is clicked, and the landing awaited", "已点击传送，正在等待落地";
    Closing => "closing what is open", "正在关闭已打开的界面";
}

says! { MapFault:
    NoIcons =>
        "gridpilot has no icons to know the map screen by; `gridpilot setup` takes them from MaaEnd",
        "没有用来识别地图界面的图标；`gridpilot setup` 可从 MaaEnd 导入";
    NoPicture =>
        "there is no picture of that map; `gridpilot setup` takes one from MaaEnd",
        "没有那张地图的图片；`gridpilot setup` 可从 MaaEnd 导入";
    NotOpened => "the map did not open; check its key, `input.open_map`", "地图没有打开；请检查打开地图的按键（`input.open_map`）";
    Unrecognised => "the screen was not recognised", "无法识别当前画面";
    NoOverview => "the overview's button was not seen", "没有看到地区总览按钮";
    NoRegion => "the tab of the point's region was not seen", "没有看到传送点所在地区的页签";
    NotPlaced =>
        "the map screen does not match the map's picture, as under fog, HDR or a colour filter",
        "地图界面与地图图片对不上，可能是迷雾、HDR 或滤镜所致";
    NoIcon => "the point's icon was not found, as under fog", "没有找到传送点图标，可能被迷雾遮住了";
    Filtered =>
        "the map's marker filter seems to hide the point; clear it",
        "地图的“标记显示管理”似乎隐藏了传送点；请清除筛选";
    NoPanel => "no panel or row of the point's was seen after the click on its icon", "点击图标后没有看到传送点的面板或列表项";
    OtherMarker => "the panel that opened does not name a teleport point", "打开的面板不是传送点的";
    NoButton => "the point's panel has no button to teleport", "传送点的面板上没有传送按钮";
    Locked => "the point has yet to be unlocked", "这个传送点还没有解锁";
    NoAnswer => "the game did not answer a click", "游戏没有响应点击";
    LandedElsewhere => "that icon led somewhere else", "那个图标传送到了别处";
}

/// A point's name and where it is, unless the name says that.
pub(crate) fn point(lang: Lang, to: &Teleport) -> String {
    match to.name.contains(", ") {
        true => tr!(lang, "{}", "{}", to.name),
        false => tr!(lang, "{}, at {}", "{}（{}）", to.name, to.position.at),
    }
}

pub(crate) fn step(lang: Lang, step: &MapStep) -> String {
    tr!(lang, "Map screen: {}", "地图界面：{}", *step)
}

texts! {
    BY_COMMAND => "Your teleport command has been started.", "已运行你的传送命令。";
}

sentences! {
    teleporting_to(name: &str) => "Teleporting to {name}", "正在传送到 {name}";
    by_hand(point: &str) => "Teleport to {point}; the trip goes on from there", "请传送到 {point}，到达后自动继续";
    left_to_you(why: MapFault) => "It is left to you: {why}.", "需要你手动完成：{why}。";
    locked(name: &str) =>
        "The teleport point {name} has yet to be unlocked, so routes do without it until `teleport unlock`",
        "传送点 {name} 还没有解锁，已标记；在 `teleport unlock` 之前，路线不再使用它";
}
