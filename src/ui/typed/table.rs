//! The one table of typed commands, which feeds the parser, Tab and the help.

use super::args::Args;
use super::{Errand, Mistake, Order, Spec, Switch, Tool, Weather};
use crate::geo::Point;
use crate::grid::Terrain;
use crate::runtime::{Area, Command, Edit, SPEEDS};
use crate::ui::keys::Action;
use crate::ui::lang::{Lang, Text};

const BRUSH_RADIUS_M: f64 = 2.0;
const LARGEST_BRUSH_M: f64 = 100.0;

const fn spec(
    name: &'static str,
    arguments: &'static str,
    help: Text,
    parse: fn(&mut Args) -> Result<Order, Mistake>,
) -> Spec {
    Spec {
        name,
        arguments,
        help,
        parse,
    }
}

pub(in crate::ui) static TOPICS: [(Text, &[Spec]); 6] = [
    (["Commands: trips", "命令：行程"], TRIPS),
    (["Commands: places", "命令：地点"], PLACES),
    (["Commands: rounds", "命令：巡回"], ROUNDS),
    (["Commands: the map", "命令：地图"], MAP),
    (["Commands: the simulator", "命令：模拟器"], SIMULATOR),
    (["Commands: the console", "命令：控制台"], CONSOLE),
];

#[rustfmt::skip]
const TRIPS: &[Spec] = &[
    spec("go", "TARGET", ["Go to a point or a place", "前往某个坐标或地点"],
        |args| Ok(Order::Go(args.target()?))),
    spec("pause", "", ["Release every key and wait", "松开所有按键并等待"],
        |_| Ok(Order::Send(Command::Pause))),
    spec("resume", "", ["Go on", "继续"],
        |_| Ok(Order::Send(Command::Resume))),
    spec("stop", "", ["End the trip or round", "结束行程或巡回"],
        |_| Ok(Order::Act(Action::Stop))),
    spec("plan", "[on|off]", ["Only show routes; walk none", "只显示路线，不行走"],
        |args| Ok(Order::Switch(Switch::PlanOnly, args.switch()?))),
    spec("unknown", "[on|off]", ["Let routes cross unknown ground", "允许路线穿过未知区域"],
        |args| Ok(Order::Switch(Switch::AllowUnknown, args.switch()?))),
    spec("nearest", "", ["With no route: go as near as can be", "没有路线时：前往最近的可达点"],
        |_| Ok(Order::Act(Action::GoNearest))),
    spec("cross", "", ["With no route: cross unknown ground once", "没有路线时：本次穿越未知区域"],
        |_| Ok(Order::Act(Action::CrossUnknown))),
];

#[rustfmt::skip]
const PLACES: &[Spec] = &[
    spec("place add", "NAME [at X,Z]", ["Name a point, or where you stand", "为某个坐标或当前位置命名"],
        |args| args.name_and_point().map(|(name, at)| Order::Library(Errand::AddPlace { name, at }))),
    spec("place import", "FILE [ITEM] [COUNT]",
        ["Read a CSV or summary.json; keep the nearest COUNT", "导入 CSV 或 summary.json，可只取最近的 COUNT 个"],
        import),
    spec("place list", "", ["The places on this map", "列出本地图的地点"],
        |_| Ok(Order::Library(Errand::ListPlaces))),
    spec("place remove", "PLACE", ["Forget a place; ore* is all that begin so", "删除地点；ore* 表示所有以 ore 开头的"],
        |args| Ok(Order::Library(Errand::RemovePlaces(args.rest()?.into())))),
];

#[rustfmt::skip]
const ROUNDS: &[Spec] = &[
    spec("round add", "ROUND [TARGET]",
        ["Add a stop, making the round; * is every place", "添加一站（巡回不存在则新建）；* 表示全部地点"],
        |args| Ok(Order::Library(Errand::AddStops { round: args.word()?.into(), stops: args.optional(Args::target)? }))),
    spec("round order", "ROUND", ["Put its stops in the quickest order", "按最省路程的顺序排列各站"],
        |args| Ok(Order::Send(Command::OrderRound(args.rest()?.into())))),
    spec("round run", "ROUND", ["Run it, from where it was interrupted", "开始巡回，或从中断处继续"],
        |args| start_round(args, false)),
    spec("round restart", "ROUND", ["Run it from its first stop", "从第一站重新开始"],
        |args| start_round(args, true)),
    spec("round skip", "", ["Give up on the current stop", "跳过当前这一站"],
        |_| Ok(Order::Send(Command::SkipStop))),
    spec("round loop", "ROUND [on|off]", ["Start again after the last stop", "走完最后一站后再从头开始"],
        |args| Ok(Order::Library(Errand::Loop { round: args.word()?.into(), on: args.switch()? }))),
    spec("round show", "ROUND", ["Its stops, and its file", "显示各站及其文件"],
        |args| Ok(Order::Library(Errand::ShowRound(args.rest()?.into())))),
    spec("round list", "", ["The stored rounds", "列出已保存的巡回"],
        |_| Ok(Order::Library(Errand::ListRounds))),
    spec("round remove", "ROUND", ["Delete it", "删除巡回"],
        |args| Ok(Order::Library(Errand::RemoveRound(args.rest()?.into())))),
];

#[rustfmt::skip]
const MAP: &[Spec] = &[
    spec("keep-out rect", "[X,Z X,Z]", ["Keep routes out; with no corners, drag it", "矩形禁区；不写坐标则用鼠标拖出"],
        rectangle),
    spec("keep-out circle", "[X,Z RADIUS]", ["The same, round a point", "圆形禁区；不写坐标则用鼠标拖出"],
        circle),
    spec("keep-out list", "", ["The keep-outs, by number", "按编号列出禁区"],
        |_| Ok(Order::ListKeepOuts)),
    spec("keep-out remove", "[NUMBER]", ["Remove that one, or the newest", "删除该禁区，默认删除最新的"],
        |args| Ok(Order::RemoveKeepOut(args.count()))),
    spec("brush", "free|blocked|erase [RADIUS] [at X,Z]",
        ["Correct the learned map, there or by dragging", "修正已学地图：在指定坐标，或用鼠标涂抹"],
        brush),
    spec("undo", "", ["Undo a change to the learned map", "撤销对已学地图的修改"],
        |_| Ok(Order::Act(Action::Undo))),
    spec("learned", "[on|off]", ["Mark the cells that were learned", "标出已学到的格子"],
        |args| Ok(Order::Switch(Switch::ShowLearned, args.switch()?))),
    spec("export", "FILE", ["Save the learned map as a new .grid.npz", "把已学地图另存为 .grid.npz"],
        |args| Ok(Order::Export(args.rest()?.into()))),
    spec("unban", "", ["Try the banned zip lines again", "解除所有滑索的禁用"],
        |_| Ok(edit(Edit::ClearBannedLinks))),
];

#[rustfmt::skip]
const SIMULATOR: &[Spec] = &[
    spec("speed", "TIMES", ["Run so many times faster", "以指定倍速运行"],
        |args| Ok(Order::Send(Command::Speed(args.number(*SPEEDS.start(), *SPEEDS.end())?)))),
    spec("obstacle", "[X,Z]", ["Drop a fence ahead, or a boulder there", "在前方放一道围栏，或在某处放一块巨石"],
        |args| match args.optional(Args::point)? {
            Some(at) => fault(&format!("obstacle:from=[{},{}],radius_m=2", at.x, at.z)),
            None => fault("obstacle_ahead"),
        }),
    spec("shove", "", ["Push the character", "推角色一把"],
        |_| fault("shove")),
    spec("fault", "FAULT", ["Such as drop_out, or shove:every_s=20", "例如 drop_out 或 shove:every_s=20"],
        |args| fault(args.rest()?)),
    spec("calm", "", ["End every fault, and clear the obstacles", "结束所有故障并清除障碍"],
        |_| Ok(Order::Send(Command::Calm))),
    spec("conditions", "[usual|random|SETTING]",
        ["Show or change them, as in yaw_gain=1.9", "查看或修改模拟条件，例如 yaw_gain=1.9"],
        conditions),
];

#[rustfmt::skip]
const CONSOLE: &[Spec] = &[
    spec("look", "TARGET", ["Move the view there", "把视图移到该处"],
        |args| Ok(Order::Look(args.target()?))),
    spec("language", "en|zh", ["English or Chinese", "切换英文或中文"],
        |args| args.one_of(&[("en", Lang::En), ("zh", Lang::Zh)]).map(Order::Language)),
    spec("log", "", ["The whole log", "完整日志"],
        |_| Ok(Order::Act(Action::Log))),
    spec("help", "", ["This help", "本帮助"],
        |_| Ok(Order::Act(Action::Help))),
    spec("quit", "", ["Release every key and leave", "松开所有按键并退出"],
        |_| Ok(Order::Act(Action::Quit))),
];

fn edit(edit: Edit) -> Order {
    Order::Send(Command::Edit(edit))
}

fn import(args: &mut Args) -> Result<Order, Mistake> {
    let file = args.word()?.into();
    let (item, limit) = match args.count() {
        Some(limit) => (None, Some(limit)),
        None => (args.optional(Args::word)?.map(str::to_owned), args.count()),
    };
    Ok(Order::Library(Errand::Import { file, item, limit }))
}

fn start_round(args: &mut Args, restart: bool) -> Result<Order, Mistake> {
    let name = args.rest()?.to_owned();
    Ok(Order::Send(Command::StartRound { name, restart }))
}

fn rectangle(args: &mut Args) -> Result<Order, Mistake> {
    let Some([x0, z0, x1, z1]) = args.optional(Args::coordinates)? else {
        return Ok(Order::UseTool(Tool::Rect));
    };
    let (from, to) = (Point::new(x0, z0), Point::new(x1, z1));
    Ok(edit(Edit::AddKeepOut(Area::Rect { from, to })))
}

fn circle(args: &mut Args) -> Result<Order, Mistake> {
    match args.optional(Args::coordinates)? {
        None => Ok(Order::UseTool(Tool::Circle)),
        Some([x, z, radius_m]) if radius_m > 0.0 => {
            let centre = Point::new(x, z);
            Ok(edit(Edit::AddKeepOut(Area::Circle { centre, radius_m })))
        }
        Some(_) => Err(Mistake::Usage),
    }
}

fn brush(args: &mut Args) -> Result<Order, Mistake> {
    let terrain = args.one_of(&[
        ("free", Some(Terrain::Free)),
        ("blocked", Some(Terrain::Blocked)),
        ("erase", None),
    ])?;
    let mut placed = args.keyword("at");
    let mut radius_m = BRUSH_RADIUS_M;
    if !placed && !args.is_empty() {
        radius_m = args.number(0.1, LARGEST_BRUSH_M)?;
        placed = args.keyword("at");
    }
    if !placed {
        return Ok(Order::UseTool(Tool::Brush { terrain, radius_m }));
    }
    let centre = args.point()?;
    Ok(edit(Edit::Brush {
        centres: vec![centre],
        radius_m,
        terrain,
    }))
}

fn fault(text: &str) -> Result<Order, Mistake> {
    match text.parse() {
        Ok(fault) => Ok(Order::Send(Command::Inject(fault))),
        Err(error) => Err(Mistake::Other(format!("{error}"))),
    }
}

fn conditions(args: &mut Args) -> Result<Order, Mistake> {
    let named = args
        .optional(|args| args.one_of(&[("usual", Weather::Usual), ("random", Weather::Random)]));
    Ok(Order::Conditions(match named {
        Ok(weather) => weather.unwrap_or(Weather::Show),
        Err(_) => Weather::Set(args.rest()?.to_owned()),
    }))
}
