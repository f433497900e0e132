//! Why there is no route, and what to know about one.

use crate::plan::{Impassable, NoRoute, NoRouteCause, RouteNote, WhichEnd};
use crate::say::{Lang, Say};

says! { WhichEnd:
    Start => "the start", "起点";
    Goal => "the goal", "目标";
}

says! { RouteNote:
    Moved { end, moved_m } => "{end} was moved {moved_m:.1} m to a passable cell",
        "{end}已移动 {moved_m:.1} 米到可通行的格子";
    Weighted { cap } => "the exact search passed planner.max_expand ({cap}), so this route is from a weighted search and may not be the cheapest",
        "寻路达到了 {cap} 步的上限（`planner.max_expand`），因此这条路线不一定最近";
}

says! { NoRouteCause:
    NotAPoint { end } => "{end} is not a point that a map can have", "{end}不是地图上可能的点";
    Blocked { end, at, radius, on } =>
        "{end} ({at}) is {on}, with no passable cell within {radius} cells; {}",
        "{end} ({at}) {on}，{radius} 格之内没有可通行的格子；{}", WayOff(*on);
    UnknownForbidden => "only unknown ground connects the start and the goal; set planner.allow_unknown = true to cross it",
        "起点和目标之间只有未知区域相连；可在设置中允许穿越：`planner.allow_unknown = true`";
    Unreachable => "nothing connects the start and the goal; choose a goal on this side of what is in the way",
        "起点和目标不相连；请在障碍的这一侧选择目标";
    UnreachableFromRack => "no line from this rack leads to ground that connects with the goal",
        "从这个滑索架出发的滑索都到不了与目标相连的地面";
    ExpansionCap { cap } => "a route exists, but the search gave up after {cap} expansions; raise planner.max_expand",
        "路线存在，但寻路 {cap} 步后仍未找到；请调高寻路上限（`planner.max_expand`）";
    OutOfMemory { expanded } => "a route exists, but memory ran out after {expanded} expansions; close other programs, lower planner.max_expand, or use a smaller grid",
        "路线存在，但寻路 {expanded} 步后内存耗尽；请关闭其他程序、调低寻路上限（`planner.max_expand`），或使用较小的网格";
}

impl Say for NoRoute {
    fn say(&self, lang: Lang) -> String {
        self.0.say(lang)
    }
}
display_in_english!(NoRoute);

says! { Impassable:
    OffTheMap {} => "outside the map", "在地图之外";
    Unknown => "on unknown ground", "在未知区域";
    KeepOut => "in a keep-out", "在禁区内";
    PaintedWall => "on ground that was painted as a wall", "在被涂成墙的地面上";
    Wall => "on blocked ground", "在障碍上";
}

/// What to do about an end that lies on it.
struct WayOff(Impassable);

impl Say for WayOff {
    fn say(&self, lang: Lang) -> String {
        match self.0 {
            Impassable::OffTheMap { low, high } => tr!(
                lang,
                "the map spans x {:.0} to {:.0} and z {:.0} to {:.0}",
                "地图的范围是 x {:.0} 到 {:.0}，z {:.0} 到 {:.0}",
                low.x,
                high.x,
                low.z,
                high.z
            ),
            Impassable::Unknown => tr!(
                lang,
                "raise planner.end_reach_m to reach it, or set planner.allow_unknown = true",
                "请允许穿越未知区域：`planner.allow_unknown = true`"
            ),
            Impassable::KeepOut => tr!(
                lang,
                "choose a point outside it, or remove it: `gridpilot keep-out list` shows them",
                "请另选一点，或删除该禁区：可用 `gridpilot keep-out list` 查看"
            ),
            Impassable::PaintedWall => tr!(
                lang,
                "choose another point, or paint it free",
                "请另选一点，或把它涂成可通行"
            ),
            Impassable::Wall => tr!(
                lang,
                "choose another point or raise planner.snap_radius",
                "请另选一点，或加大就近落脚的范围（`planner.snap_radius`）"
            ),
        }
    }
}

says! { crate::plan::SlowStart:
    NoThread(error) => "planning will be slower, as a thread could not start: {error}",
        "有线程无法启动，规划会变慢：{error}";
}
