//! What is wrong with stored places, rounds and keep-outs.

use super::MapName;
use crate::files::{ParserMessage, quoted};
use crate::say::{Lang, Say};
use crate::store::places::PlaceFault;
use crate::store::{Area, KeepOut, Lack, Limited, Named, RoundFileFault, StoreFault, teleports};

says! { StoreFault:
    BadBrush { widest_m } =>
        "a brush needs a point on the map, and a radius from 0 to {widest_m} m", "笔刷需要地图上的一个点，以及 0 到 {widest_m} 米的半径";
    OverlayHeight => "a floor's height is not within 10,000 km of 0", "有地面的高度不在距原点 10,000 公里以内";
    OverlayFrame => "its frame is missing or out of range", "它的 frame 缺失或超出范围";
    Unknown { kind, name, nearest } => "there is no {kind} called {}{nearest}", "没有叫 {} 的{kind}{nearest}", quoted(&name);
    TooMany { what, count, limit } => "{count} {what} is past the limit of {limit}", "{count} {what}超过了上限 {limit}";
    Damaged(cause) =>
        "it is damaged: {cause}; repair it, or move it away to start afresh", "文件已损坏：{cause}；请修复，或把它移走后重新开始";
    OutOfRange { key, min, max } => "{key} must be from {min} to {max}", "{key} 必须在 {min} 到 {max} 之间";
    PositionOutOfRange => "x, y and z must be within 10,000 km of 0", "x、y、z 须在距原点 10,000 公里以内";
    BeyondAnyMap(name) => "{} is not within 10,000 km of 0", "{} 不在距原点 10,000 公里以内", quoted(&name);
    LinkOutOfRange => "a link's end is out of range", "有滑索的端点超出范围";
    BadKeepOutArea =>
        "a keep-out needs coordinates within 10,000 km of 0, and a radius above 0",
        "禁区的坐标须在距原点 10,000 公里以内，半径须大于 0";
    BadKeepOutHeights =>
        "a keep-out's heights must be within 10,000 km of 0, and the first below the second",
        "禁区的高度须在距原点 10,000 公里以内，且第一个低于第二个";
}

says! { Named:
    Map => "map", "地图";
    Place => "place", "地点";
    Round => "round", "线路";
    Stop => "stop", "站";
}

says! { Limited:
    BannedLinks => "banned links", "条被禁用的滑索";
    Bytes => "bytes", "字节";
    DrawnMetres => "metres of via", "米的 via 路线";
    KeepOuts => "keep-outs", "个禁区";
    LearnedCells => "learned cells", "个已学格子";
    Places => "places", "个地点";
    Racks => "racks", "个滑索架";
    Stops => "stops", "站";
    Teleports => "teleport points", "个传送点";
}

says! { PlaceFault:
    OnSeveralMaps(name) =>
        "several maps have a place called {}; say which map", "多张地图都有叫 {} 的地点；请指明地图", quoted(&name);
    BadName(name) =>
        "{} cannot be a name: it is empty, or reads as a point", "{} 不能用作名称：它是空的，或会被当成坐标", quoted(&name);
    NoPlaces => "it has no places; a CSV file needs the columns name, x and z", "其中没有地点；CSV 文件需要 name、x 和 z 列";
    NoTeleports =>
        "it has no teleport points; give a CSV file with the columns name, x and z, or a summary.json that lists {}",
        "其中没有传送点；请给出含 name、x 和 z 列的 CSV 文件，或列有{}的 summary.json", teleports::ITEM;
    NoSuchItem { item, commonest } =>
        "no name has {} in it; the commonest are {commonest}", "没有名称含有 {}；最常见的是 {commonest}", quoted(&item);
    NotASummary => "it is not a summary.json of maps, items and positions", "这不是由地图、物品和位置组成的 summary.json";
    BadPosition { item, number } =>
        "position {number} of {} needs an x and a z within 10,000 km of 0",
        "{} 的第 {number} 个位置需要距原点 10,000 公里以内的 x 和 z", quoted(&item);
    NoColumnZ =>
        "it has no column z; in the game y is the height, and z runs north", "其中没有 z 列；游戏中 y 是高度，z 指向北方";
    NoHeader =>
        "its rows do not start with a name, so it needs a header, such as x,y,z", "各行不以名称开头，因此需要表头，例如 x,y,z";
    RowTooWide { count, width } =>
        "it has {count} values, not {width}; give the file a header such as name,x,z, \
         and put quotes round any value that has a comma in it",
        "有 {count} 个值，应为 {width} 个；请加上 name,x,z 这样的表头，含逗号的值请加上引号";
}

says! { RoundFileFault:
    NotARound => "it is not a round, so it is left as it is", "它不是线路，因此保持原样";
    Empty =>
        "it is empty; a round is a list of [[stop]] tables, each with an x and a z",
        "文件是空的；线路由若干 [[stop]] 表组成，每个都要有 x 和 z";
    Exists =>
        "this round exists; add stops to it, remove it, or use another name",
        "这条线路已存在；请向它添加站点、先删除它，或换一个名字";
    PlaceOnOtherMap { place, map as MapName } =>
        "{} is on {}, but the round is on {map}; choose one map",
        "{} 在 {} 上，但线路在 {map} 上；请只选一张地图", quoted(&place.name), MapName(&place.map);
    SharedTitle { title, names } =>
        "several rounds have the title {}; name one of {names}", "有多条线路叫 {}；请指定其中之一：{names}", quoted(&title);
    NoSuchStop { which, count } =>
        "there is no stop {which}; they are numbered from 1 to {count}", "没有第 {which} 站；编号是 1 到 {count}";
    BadStop { number, name } => "stop {number}, {}", "第 {number} 站 {}", quoted(&name);
}

says! { Lack:
    Lift =>
        "its route takes a rope lift, which the map lacks, so a stop beyond it that has no way on foot is skipped; \
         run `gridpilot setup` once MaaEnd has base.fields.nav.gz, which lists the lifts",
        "这条线路要乘坐升降索，但地图中没有它，之后步行到不了的站会被跳过；等 MaaEnd 带有记录升降索的 base.fields.nav.gz 后，\
         请运行 `gridpilot setup`";
    Picture { name } =>
        "its points in the picture {} are left out, as no navigation pack has placed that; install MaaEnd's \
         latest release, which has the pack, and run `gridpilot setup` on it",
        "位于图片 {} 的点已略去，因为没有导航包给出该图片的位置；请安装带导航包的最新版 MaaEnd，再对它运行 `gridpilot setup`",
        quoted(&name);
    Origin { origin_px } =>
        "where it lies is in doubt, as too few known items bear out the origin {},{}; install the latest \
         ok-end-field, which lists them, and run `gridpilot setup`, or import the route with --origin U,V",
        "位置存疑，因为能印证原点 {},{} 的已知物品太少；请安装带物品列表的最新版 ok-end-field 并运行 `gridpilot setup`，\
         或用 --origin U,V 导入这条线路", origin_px[0], origin_px[1];
    Ground { map as MapName } =>
        "part of its way is not drawn, and no grid or terrain of {map} covers that; install MaaEnd's latest \
         release for its navigation pack, or ok-end-field's for its grids, and run `gridpilot setup`",
        "有一段路没有录制，也没有覆盖这一段的 {map} 网格或地形；请安装最新版 MaaEnd（带导航包）或 ok-end-field（带网格），\
         再运行 `gridpilot setup`";
}

says! { Area:
    Rect { from, to } => "rectangle from ({from}) to ({to})", "矩形，从 ({from}) 到 ({to})";
    Circle { centre, radius_m } => "circle of radius {radius_m:.1} m at ({centre})", "圆形，半径 {radius_m:.1} 米，圆心 ({centre})";
}

impl Say for KeepOut {
    fn say(&self, lang: Lang) -> String {
        let heights = |[low, high]: [f64; 2]| {
            tr!(
                lang,
                ", at heights from {low:.1} to {high:.1}",
                "，高度 {low:.1} 到 {high:.1}"
            )
        };
        self.area.say(lang) + &self.heights.map(heights).unwrap_or_default()
    }
}

impl Say for toml_edit::TomlError {
    fn say(&self, lang: Lang) -> String {
        ParserMessage(self.to_string()).say(lang)
    }
}
