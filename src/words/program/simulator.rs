//! What is wrong with a scenario, a fault or a soak.

use crate::game::sim::FaultError;
use crate::game::trial::{ScenarioFault, Violation};

says! { FaultError:
    Syntax(cause) =>
        "{cause}; write a fault as KIND or KIND:KEY=VALUE,… such as shove:at_s=5,distance_m=3",
        "{cause}；故障请写成 种类 或 种类:键=值,…，例如 shove:at_s=5,distance_m=3";
    OutOfRange { key, value, min, max } =>
        "a fault's {key} is {value}, but it must be from {min} to {max}", "故障的 {key} 是 {value}，但必须在 {min} 到 {max} 之间";
    BadPoint =>
        "a fault has a coordinate that is not a finite number of a size that a map can have",
        "故障中有坐标不是地图范围内的有限数";
}

says! { ScenarioFault:
    LongWait { most_s } => "an action's after_s must be from 0 to {most_s}", "action 的 after_s 必须在 0 到 {most_s} 之间";
    PausedForEver => "it pauses for ever; add an action that resumes or stops", "它会一直暂停；请添加继续或停止的 action";
    BadPoint => "a start or a goal is not a point that a map can have", "起点或目标不是地图上可能有的点";
    BadLimit => "a limit in [expect] must be from 0 to 10000000", "[expect] 中的限值必须在 0 到 10000000 之间";
    InMap(cause) => "[map]: {cause}", "[map]：{cause}";
    SeveralMaps => "give only one of grid, size, text and heights", "grid、size、text 和 heights 只能给出一个";
    BadRacks { most } =>
        "give at most {most} racks, each as [x, y, z] in metres", "最多 {most} 个滑索架，每个写成以米为单位的 [x, y, z]";
    TooManyRectangles { most } => "give at most {most} rectangles of a kind", "每种矩形最多 {most} 个";
    NotARectangle(corners) => "[{corners}] is not a rectangle [west, south, east, north]", "[{corners}] 不是 [西, 南, 东, 北] 形式的矩形";
    BadSize { cols, rows, most } =>
        "it is {cols} by {rows} m, but each side must be from 1 to {most}", "它是 {cols}×{rows} 米，但每边必须在 1 到 {most} 之间";
    RaggedLines => "the lines of text differ in length", "各行文字的长度不一";
    BadHeight => "draw heights with digits, ~ for deep water and # for rock", "高度请用数字画出，~ 是深水，# 是岩石";
    BadSymbol => "draw text with . for free, ? for unknown and # for blocked", "请用 . 表示可通行，? 表示未知，# 表示障碍";
}

display_in_english!(Violation);

says! { Violation:
    HeldWhilePaused => "a key was held while paused", "暂停时有按键没松开";
    HeldAfterEnd => "a key was held after the end", "结束后有按键没松开";
    StopIgnored => "stop did not act within a tick", "停止没有在一帧内生效";
    ForwardUntrusted => "it went forward with no trusted pose", "在位置未确认时前进";
    NoEnd => "the trip did not end", "行程没有结束";
    FalseArrival => "it said that it had arrived, and had not", "声称已到达，其实没有";
    DismountInWall => "it dismounted on an impassable cell", "在不可通行的格子上下滑索架";
    LeftWalking => "the gait was left on walk", "结束时仍是步行状态";
    HarmfulFall => "it fell further than body.drop_m", "坠落高度超过了 body.drop_m";
    WrongRow => "it took another thing's row", "选中了别的东西的提示";
    FalseGathering => "it said that it had gathered, and had not", "声称已采集，其实没有";
    MenuOpened => "it opened the menu, with no page to close", "没有页面可关，却打开了菜单";
    WrongFloor => "it said that it had arrived, and was on another floor", "声称已到达，其实在另一层";
}

texts! {
    NO_TRIPS =>
        "no trip of 30 to 600 m was found; give a larger grid or other rows", "找不到 30 到 600 米的行程；请换更大的网格或其他行";
    ONLY_NEEDS_ONE =>
        "--only needs the trip's one --grid and its one row in --rows", "--only 需要该行程的一个 --grid 和 --rows 中的一行";
    NO_TRIP_FOR_SEED => "this seed has no trip on this map", "这个种子在这张地图上没有行程";
}
