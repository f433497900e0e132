//! What is said of MaaEnd's routes as they are made into rounds.

use super::MapName;
use crate::files::quoted;
use crate::say::{Lang, Say};
use crate::store::maaend::{Note, Pixel, RouteFault};

says! { RouteFault:
    NotARoute => "it is not one of MaaEnd's routes", "这不是 MaaEnd 的线路";
    NoMap =>
        "it does not say which map it is on; begin its path with a ZONE", "其中没有说明在哪张地图上；请在 path 开头加上 ZONE";
    NoPath { walk } => "the walk {} has no path", "路段 {} 没有 path", quoted(&walk);
    BadPoint { walk, number } =>
        "point {number} of the walk {} needs two numbers, u and v", "路段 {} 的第 {number} 个点需要两个数 u 和 v", quoted(&walk);
    NoOrigin(map as MapName, earlier) =>
        "{map}'s origin has moved, and nothing says which this route counts from; give --origin {earlier} for \
         MaaEnd's picture of spring 2026, or take in ok-end-field's items first, with `gridpilot setup`",
        "{map} 的原点变动过，无法判断这条线路用的是哪个；MaaEnd 2026 年春季的图片请用 --origin {earlier}，\
         或先用 `gridpilot setup` 导入 ok-end-field 的物品";
    DamagedFrames(cause) =>
        "it is damaged: {cause}; delete it and run `gridpilot setup` again",
        "文件已损坏：{cause}；请删除它，再运行一次 `gridpilot setup`";
}

says! { Note:
    Lack(lack) => "{lack}", "{lack}";
    OwnOrigin(origin) =>
        "its origin is taken to be {origin}, which puts it on what is known of the map",
        "原点采用 {origin}，因为这样线路才与地图上的已知位置吻合";
    BetterOrigin(given, better) =>
        "with the origin {given} its stops miss the known items, and with --origin {better} they lie on them",
        "按原点 {given} 计算，各站对不上已知物品；用 --origin {better} 则能对上";
    Branch(name) =>
        "MaaEnd chooses whether to take the branch {}; the round takes it after the other",
        "MaaEnd 在运行时才决定是否走分支 {}；线路会在另一分支之后走它", quoted(&name);
    Rescue(walk) =>
        "the walk {} is left out, as MaaEnd takes it only when something goes wrong",
        "路段 {} 已略去，因为 MaaEnd 只在出错时才走它", quoted(&walk);
    EarlyPress => "a key press before the first walk is left out", "第一段路之前的按键已略去";
    LateTeleport => "a teleport after the last stop is left out", "最后一站之后的传送已略去";
    NoLanding => "a teleport is left out, as nothing says where it lands", "有一次传送不知道落点，已略去";
    AssumedLanding(at) =>
        "a teleport is taken to land where the walk after it begins, at ({at})", "有一次传送的落点按其后路线的起点 ({at}) 处理";
    OtherMap(map as MapName) =>
        "its points on {map} are left out, as a round is on one map", "位于 {map} 的点已略去，因为一条线路只能在一张地图上";
    Jump(at) =>
        "the jump at ({at}) is left to gridpilot, which jumps where a terrain says so, or when it is stuck",
        "({at}) 处的跳跃交给 gridpilot 处理，它只在地形需要或被卡住时起跳";
    UndoneAt(action, at) => "{} at ({at}) is not done", "({at}) 处的 {} 不会执行", quoted(&action);
    Undone(action) => "{} is not done", "{} 不会执行", quoted(&action);
}

impl Say for Pixel {
    fn say(&self, _: Lang) -> String {
        format!("{},{}", self.0[0], self.0[1])
    }
}
