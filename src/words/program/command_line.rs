//! What every command may say, and what `config` and `plan` do.

use std::path::Path;

use super::Lang;
use crate::geo::Spot;
use crate::say::Problem;

texts! {
    LOG_ERROR => "ERROR ", "错误：";
    LOG_WARNING => " WARN ", "警告：";
    LOG_INFO => " INFO ", "";
    WORLD_NEEDS_LUANTI =>
        "--world names a Luanti world; add --game luanti", "--world 指的是 Luanti 世界；请加上 --game luanti";
    NO_CONFIG => "none: the defaults", "无，使用默认值";
    ON_THE_DEMO =>
        "No --grid or --map was given, so this is on the built-in demo map.",
        "没有给出 --grid 或 --map，因此使用内置的演示地图。";
    NO_ENDS => "give --from and --to, or --queries", "请给出 --from 和 --to，或 --queries";
    NO_THREADS => "cannot start the search threads; lower planner.workers", "无法启动搜索线程；请调低 planner.workers";
    PREPARING => "Preparing", "正在准备";
    PLANNING => "Planning", "正在规划";
    NOT_THE_LEAST => ", perhaps not the least", "，不一定最小";
    DOOR => "through a door", "穿过一扇门";
    SWIM => "swim", "游泳";
    NARROW_PASSAGE => "narrow passage", "狭窄通道";
}

sentences! {
    error(problem: &Problem) => "error: {problem}", "错误：{problem}";
    wrote(file: &Path) => "Wrote {file}", "已写入 {file}";
    config_in_use(file: &str) => "config in use  {file}", "正在使用的配置  {file}";
    config_places(user: &str, data: &str) =>
        "user config    {user}\ndata           {data}", "用户配置        {user}\n数据            {data}";
    queries_with_routes(routes: usize, all: usize) =>
        "{routes} of {all} queries have a route.", "{all} 个查询中有 {routes} 个找到路线。";
    query_without_route(why: &str) => "no route: {why}", "没有路线：{why}";
    no_route(why: &str) => "No route: {why}.", "没有路线：{why}。";
    nearest_reachable(at: Spot, gap_m: f64) =>
        "The nearest point that can be reached is {at}, {gap_m:.1} m from the goal.",
        "能到达的最近点是 {at}，距目标 {gap_m:.1} 米。";
    ride(racks: usize) => "board, and ride over {racks} racks", "登上滑索，途经 {racks} 个滑索架";
    teleport(name: &str) => "teleport to {name}", "传送到 {name}";
    jump(rise_m: f64) => "jump up {rise_m:.1} m", "跳上 {rise_m:.1} 米";
    link(length_m: f64) => "link of {length_m:.1} m", "沿连接前进 {length_m:.1} 米";
    lift(rise_m: f64) => "lift, {rise_m:+.1} m", "乘坐升降索，{rise_m:+.1} 米";
    ladder(rise_m: f64) => "ladder, {rise_m:+.1} m", "爬梯子，{rise_m:+.1} 米";
    drop(fall_m: f64) => "drop {fall_m:.1} m", "跳下 {fall_m:.1} 米";
    note(note: &str) => "Note: {note}.", "注意：{note}。";
}

failures! {
    misplaced_option(option: &str, command: &str) =>
        "put --{option} after the command, as in: gridpilot {command} --{option}",
        "请把 --{option} 放在命令之后，例如：gridpilot {command} --{option}";
    exists(file: &Path) => "{file} exists; add --force to replace it", "{file} 已存在；加上 --force 可覆盖";
    not_a_whole_number(min: u64, max: u64) => "give a whole number from {min} to {max}", "请给出 {min} 到 {max} 之间的整数";
}

pub(crate) fn route_summary(lang: Lang, route: &crate::plan::Route, took_ms: f64) -> String {
    tr!(
        lang,
        "{:.1} m in about {:.0} s, cost {:.2}{} ({} waypoints, {} expanded, {took_ms:.2} ms)",
        "{:.1} 米，约 {:.0} 秒，代价 {:.2}{}（{} 个途经点，寻路 {} 步，{took_ms:.2} 毫秒）",
        route.length_m,
        route.eta_s,
        route.cost,
        (!route.optimal).then_some(NOT_THE_LEAST),
        route.waypoints.len(),
        route.expanded,
    )
}
