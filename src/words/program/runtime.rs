//! What goes wrong in starting and running the runtime, its API and the terminal.

use std::net::SocketAddr;
use std::path::Path;

use super::MapName;
use crate::files::quoted;
use crate::runtime::{CommandFault, RoundFault, RuntimeFault};
use crate::store::maps::NoTeleportsOnMap;

says! { RuntimeFault:
    NoFreeStart =>
        "the grid has no free cell to start on; give --from X,Z", "网格上没有可作为起点的空地；请给出 --from X,Z";
    StartOffGrid(start) =>
        "the start, {start}, is outside the grid; `gridpilot grid info` shows its extent",
        "起点 {start} 在网格之外；可用 `gridpilot grid info` 查看范围";
    GridOfOtherMap { character_on as MapName, grid_of as MapName } =>
        "the character is on {character_on}, but the grid is of {grid_of}; check --grid",
        "角色在 {character_on} 上，但网格属于 {grid_of}；请检查 --grid";
    WalkedGroundOnly(cause) =>
        "{cause}. Until then, only ground that has been walked is known", "{cause}。在此之前，只有走过的地面是已知的";
    SlowDisk =>
        "the disk does not keep up, so the rest of this trip is not recorded", "磁盘写入跟不上，这趟行程的其余部分不再记录";
    SignalsUncaught(error) =>
        "a signal may leave a key down, as it cannot be caught: {error}",
        "无法捕获信号，程序被终止时可能有按键没松开：{error}";
    NotCrossed { map } =>
        "no teleport to {} was made; go there, and start again", "没能传送到{}；请先前往那里，再重新开始", MapName(&map.to_string());
    TeleportCommand(cause) => "teleport.command, {cause}", "teleport.command{cause}";
    NotifyCommand(cause) => "notify.command, {cause}", "notify.command{cause}";
    NotAnAddress =>
        "notify.url is not an address that begins with https:// or http://, so nothing is sent to it",
        "notify.url 不是以 https:// 或 http:// 开头的地址，因此不会向它发送通知";
    NotifyUnreached(cause) => "notify.url cannot be reached: {cause}", "无法连接 notify.url：{cause}";
    NotifyRefused(status) => "notify.url answered with the status {status}", "notify.url 返回了状态码 {status}";
}

says! { CommandFault:
    Ended { program, status } => "{}, ended with {status}", "（{}）以 {status} 结束", quoted(&program);
    NotRun { program, error } =>
        "{}, cannot be run: {error}; give the program and each argument as a string of its own",
        "（{}）无法运行：{error}；请把程序和每个参数各写成一个字符串", quoted(&program);
}

says! { RoundFault:
    NoStops => "it has no stops; add some first", "其中还没有任何一站；请先添加";
    OnOtherMap { name, map as MapName, in_use as MapName } =>
        "the round {} is on {map}, but the map in use is {in_use}; go there, or name its grid with --grid",
        "线路 {} 在 {map} 上，但当前地图是 {in_use}；请前往那张地图，或用 --grid 指定它的网格", quoted(&name);
    PlanOnly =>
        "a round cannot be run in plan-only mode; turn that off first", "仅规划模式下不能运行线路；请先关闭该模式";
    ChangedSinceRun => "the round has changed since it was run; run it again", "线路在上次运行后有改动；请重新运行";
    OrderIsDrawn =>
        "its stops follow a way that was recorded, so their order is fixed; remove the via lines to order it",
        "这些站沿着录制时走的路排列，顺序是固定的；如需排序，请删除 via 各行";
    BeingOrdered => "a round is being ordered already; wait for it", "已有线路正在排序；请稍候";
    ChangedWhileOrdered => "the round was changed while it was being ordered; order it again", "排序期间线路被修改了；请重新排序";
    BookmarkOutOfRange => "a position is out of range", "有位置超出范围";
    BookmarkSkipsTooMany => "a round has skipped more stops than it has passed", "线路跳过的站比经过的站还多";
}

impl crate::say::Say for NoTeleportsOnMap {
    fn say(&self, lang: super::Lang) -> String {
        let Self { file, map } = self;
        tr!(
            lang,
            "none of the teleport points in {} is on {}",
            "{} 中的传送点都不在 {} 上",
            file.as_path(),
            MapName(map)
        )
    }
}

texts! {
    NOT_AN_ADDRESS => "give a port, or an address such as 127.0.0.1:7878", "请给出端口，或形如 127.0.0.1:7878 的地址";
    NOT_LOOPBACK =>
        "the API listens on loopback only; use 127.0.0.1 or [::1]", "API 只监听本机回环地址；请使用 127.0.0.1 或 [::1]";
    API_NOT_STARTED => "the API did not start", "API 未能启动";
    NOT_A_SPEED => "give a number from 0.25 to 64, or max", "请给出 0.25 到 64 之间的数，或 max";
    CONSOLE_NEEDS_A_TERMINAL =>
        "the console needs a terminal; without one, use `gridpilot go --to X,Z`",
        "控制台需要终端；没有终端时请用 `gridpilot go --to X,Z`";
    CANNOT_READ_TERMINAL => "cannot read keys from this terminal", "无法从这个终端读取按键";
    CANNOT_DRAW => "cannot draw on the terminal", "无法在终端上绘制";
    TERMINAL_CLOSED => "the terminal has closed", "终端已关闭";
    CONSOLE_PANICKED =>
        "the console stopped after an internal error; every key is released", "控制台因内部错误而停止；所有按键均已松开";
}

sentences! {
    api_is_at(url: &str, token: &Path) => "The API is at {url}, with the token in {token}", "API 地址为 {url}，令牌在 {token}";
    until_ctrl_c(news: &str) => "{news}. Ctrl-C ends it.", "{news}。按 Ctrl-C 结束。";
}

failures! {
    cannot_listen(address: SocketAddr) =>
        "cannot listen on {address}; if another program has that port, give --listen another",
        "无法监听 {address}；如果端口被其他程序占用，请用 --listen 换一个";
    needs_a_token(variable: &str) =>
        "the API needs a token, in {variable} or in a file", "API 需要令牌，可放在 {variable} 或文件中";
    bad_token_in_variable(variable: &str, shortest: usize) =>
        "{variable}: a token is at least {shortest} ASCII characters, with no spaces",
        "{variable}：令牌至少要有 {shortest} 个 ASCII 字符，且不能有空格";
    bad_token_in_file(file: &Path, shortest: usize) =>
        "{file}: a token is at least {shortest} ASCII characters, with no spaces; delete it to get a new one",
        "{file}：令牌至少要有 {shortest} 个 ASCII 字符，且不能有空格；删除它即可得到新的";
}
