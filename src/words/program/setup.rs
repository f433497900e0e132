//! What `setup` says and asks, and the window that a double-click opens.

use std::path::Path;

use super::MapName;
use super::{Lang, Text};
use crate::game::live::screen::Basis;
use crate::say::Problem;
use crate::store::setup::{Changes, Tool};

texts! {
    MINIMAP_SETTINGS =>
        "\nThe mod shows the game's minimap, which must be on and square. In the game's settings, or in its minetest.conf while it is closed:\n  \
         enable_minimap = true\n  minimap_shape_round = false",
        "\n模组会显示游戏的小地图，它必须开启且为方形。请在游戏设置中修改，或在游戏关闭时写入 minetest.conf：\n  \
         enable_minimap = true\n  minimap_shape_round = false";
    OK => "ok", "正常";
    MISSING => "missing", "缺少";
    WARNING => "warning", "注意";
    FAILED => "FAILED", "失败";

    MAAEND => "MaaEnd", "MaaEnd";
    OK_END_FIELD => "ok-end-field", "ok-end-field";
    GRIDS => "grid", "网格";
    ITEMS => "items", "物品";
    TELEPORTS => "teleports", "传送点";
    FRAMES => "frames", "坐标系";
    PICTURES => "map picture", "地图图片";
    TERRAIN => "terrain", "地形";
    LINKS => "links", "连接";
    REACH => "reach", "能否走通";
    TIERS => "caves", "洞穴与楼层";
    TEXT => "text", "文字识别";
    ICONS => "icons", "图标";
    MARKS => "zip lines", "滑索";
    ROUNDS => "rounds", "线路";
    OWN_FILES => "your own", "自备文件";

    OPENING =>
        "Taking in what MaaEnd and ok-end-field hold. Their folders are only read.",
        "正在导入 MaaEnd 和 ok-end-field 的数据。只读取，不会改动它们的文件夹。";
    NAME_THE_WORLD =>
        "name the world, as in: gridpilot setup --luanti WORLD",
        "请指定世界，例如：gridpilot setup --luanti 世界名";
    NO_SUCH_FOLDER => "there is no such folder; check the path", "没有这个文件夹，请检查路径";
    NOT_UNICODE => "its name is not Unicode text; rename the folder", "名称不是有效的 Unicode 文本，请给文件夹改名";
    NO_GRIDS =>
        "This ok-end-field has none in assets/nav-grid-data, as it is an old one. Update it, and run setup again.",
        "这份 ok-end-field 版本较旧，assets/nav-grid-data 中没有网格。请更新它，再运行一次 setup。";
    NO_ITEMS =>
        "ok-end-field has no assets/items/map/summary.json, which lists the items and teleport points. Update it, and run setup again.",
        "ok-end-field 缺少记录物品和传送点的 assets/items/map/summary.json。请更新它，再运行一次 setup。";
    NO_TELEPORTS =>
        "ok-end-field's list has none. Update it, and run setup again.",
        "ok-end-field 的列表中没有传送点。请更新它，再运行一次 setup。";
    NO_MARKS =>
        "MaaEnd has not recorded yours in debug/record/Ziplines.json. Run setup again once it has, or see `gridpilot marks --help`.",
        "MaaEnd 还没有把你的滑索记入 debug/record/Ziplines.json。等它记录后再运行一次 setup，或参见 `gridpilot marks --help`。";
    NO_PACK =>
        "MaaEnd has no resource/model/map/navmesh/base.nav.gz, which gives the walkable ground and places the caves. Install its latest release, and run setup again.",
        "MaaEnd 缺少 resource/model/map/navmesh/base.nav.gz，可行走的地面和洞穴位置都来自它。请安装最新版 MaaEnd，再运行一次 setup。";
    NO_LINKS =>
        "MaaEnd has no base.fields.nav.gz beside its pack, which gives the links and rope lifts. Run setup again once an update brings it.",
        "MaaEnd 的导航包旁没有记录连接与升降索的 base.fields.nav.gz。等更新带来该文件后，再运行一次 setup。";
    NO_TEXT_MODEL =>
        "MaaEnd has no resource/model/ocr/rec.onnx, which reads prompts and the map screen. Install its latest release, and run setup again.",
        "MaaEnd 缺少用来识别交互提示和地图界面的 resource/model/ocr/rec.onnx。请安装最新版 MaaEnd，再运行一次 setup。";
    TEXT_IS_READ => "Prompts and the map screen can be read, in Chinese or English.", "可以识别交互提示和地图界面的文字，中英文均可。";
    NO_ICONS =>
        "MaaEnd has none in resource/image/SceneManager, by which the map and loading screens are known. Install its latest release, and run setup again.",
        "MaaEnd 的 resource/image/SceneManager 中没有用来辨认地图界面和加载画面的图标。请安装最新版 MaaEnd，再运行一次 setup。";
    FALL_SHORT => "These may skip stops, unless their drawn ways lead there", "以下线路可能跳过一些站，除非录制的路段能走到";
    NO_ROUTES =>
        "No route came from resource/pipeline/AutoCollect. Update MaaEnd, and run setup again.",
        "未能从 resource/pipeline/AutoCollect 导入任何线路。请更新 MaaEnd，再运行一次 setup。";
    READING_PACK => "Reading the pack", "正在读取导航包";
    MAKING_FLOORS => "Making floors", "正在生成地面";
    PREPARING_ROUTES => "Preparing routes", "正在准备寻路数据";
    EDITED => "Kept as you edited them", "你修改过，已保留";
    EDITED_AND_BEHIND =>
        "Kept as you edited them, though the routes have changed; for the new one, remove yours and run `gridpilot setup --restore`",
        "你修改过，已保留，但 MaaEnd 的已有更新；如需新版，请删除自己的那份，再运行 `gridpilot setup --restore`";
    NAME_IN_USE =>
        "Not taken in, as you have rounds of these names; `gridpilot round import` takes a route under another",
        "你已有同名线路，因此未导入；可用 `gridpilot round import` 换个名字导入";
    REMOVED =>
        "Left out, as you removed them; --restore brings them back",
        "你删除过，未再导入；加 --restore 可恢复";
    NOTED => "With notes at the top of their files", "文件开头附有说明";
    NOTHING_FOUND =>
        "Nothing was taken in. With no game, `gridpilot` opens the simulator.",
        "没有导入任何内容。没有游戏时，运行 `gridpilot` 可打开模拟器。";
    OPEN_THE_CONSOLE =>
        "To drive the game, run: gridpilot --live",
        "要操控游戏，请运行：gridpilot --live";
    NO_ROUND_IS_READY =>
        "No round can be walked yet; the lines above say what is missing. To walk to a point, run: gridpilot --live",
        "目前还没有能走通的线路，缺少的内容见上文。要走到某个坐标，请运行：gridpilot --live";
    SOME_FAILED =>
        "Some files could not be used. All the rest was taken in.",
        "有些文件无法使用，其余内容均已导入。";
    NO_GAME =>
        "The game is not running, so doctor has nothing to check. Start it, stand in the open world, and run: gridpilot doctor",
        "游戏未运行，doctor 暂时无法检查。请启动游戏并站在大世界中，然后运行：gridpilot doctor";

    RESTART =>
        "The game takes input only from an administrator. Restart as one, in a new window?",
        "游戏只接受管理员程序的输入。要在新窗口中以管理员身份重新启动吗？";
    RESTARTED => "It goes on in the new window.", "请在新窗口中继续。";
    NOT_RESTARTED =>
        "Windows did not allow it, so this goes on without those rights.",
        "Windows 未允许，将以普通权限继续。";
    PRESS_ENTER => "Press Enter to close this window.", "按回车键关闭此窗口。";
    MENU_LIVE =>
        "Drive the game. Its terms forbid automation, and an account can be banned",
        "操控游戏。游戏条款禁止自动化，账号可能被封禁";
    MENU_SIMULATOR => "Try it on the simulator", "在模拟器中试用";
    MENU_SETUP =>
        "Run setup again, as after MaaEnd updates",
        "重新运行 setup（例如 MaaEnd 更新之后）";
    MENU_DOCTOR => "Check the game with doctor", "用 doctor 检查游戏";
}

sentences! {
    icons(count: usize) => "{count}, to know the game's screens by.", "{count} 个，用来辨认游戏界面。";
    menu(rows: &str) =>
        "\nType a number, or press Enter to close.{rows}", "\n请输入序号，或直接按回车键关闭。{rows}";
    joined(first: &str, second: &str) => "{first} {second}", "{first}{second}";
    where_is(tool: Tool) =>
        "Where is {}? Paste the path of the folder that has {} in it, or press Enter to do without.",
        "{} 在哪里？请粘贴含有 {} 的文件夹路径；没有的话直接按回车键。", tool.name(), program(*tool);
    which_folder(tool: &str, rows: &str) =>
        "Which {tool} do you use? Type a number or paste a path. Enter takes the first.{rows}",
        "你用的是哪个 {tool}？请输入序号或粘贴路径，直接回车则选第一个。{rows}";
    another_folder(path: &Path, tool: Tool) =>
        "There is an older one in {}. {} chooses it.",
        "{} 中还有一个较旧的，可用 {} 指定。", path, flag(*tool);
    folder_gone(path: &Path) =>
        "It is no longer in {}. What was taken in from there stays.",
        "它已不在 {}。之前导入的内容仍然保留。", path;
    retired(file: &Path) =>
        "What the tool no longer has is moved to {}.", "该工具已不再包含的内容已移到 {}。", file;
    grid(name: &str, free: usize) => "{name}, with {free} free cells.", "{name}，可通行 {free} 格。";
    items(count: usize, changes: Changes) =>
        "{count} listed, as places: {} new, {} gone.",
        "共 {count} 个，已存为地点：新增 {}，移除 {}。", changes.added, changes.removed;
    teleports(count: usize, changes: Changes) =>
        "{count} listed: {} new, {} gone. `gridpilot teleport lock` marks those that you have yet to unlock.",
        "共 {count} 个：新增 {}，移除 {}。尚未解锁的可用 `gridpilot teleport lock` 标记。", changes.added, changes.removed;
    racks(count: usize, unpowered: usize) =>
        "Racks: {count} in use, {unpowered} without power.", "滑索架：可用 {count} 个，未通电 {unpowered} 个。";
    whose(used: &str, all: &str) =>
        "They are those of account {used} alone. --account chooses from {all}.",
        "只使用账号 {used} 的滑索。可用 --account 从 {all} 中选择。";
    account_is_set(asked: &str, set: &str) =>
        "marks.account is {set}, and trips go by that. Clear it to use {asked}.",
        "marks.account 为 {set}，行程以它为准。清空该设置才会使用 {asked}。";
    which_account(rows: &str) =>
        "MaaEnd has the zip lines of several accounts. Which do you play? Type a number.{rows}",
        "MaaEnd 记录了多个账号的滑索。你玩的是哪一个？请输入序号。{rows}";
    account_row(account: &str, racks: usize) => "{account} (racks: {racks})", "{account}（{racks} 个滑索架）";
    own_first(map: &str as MapName, folder: &Path) =>
        "For {map}, what you have in \"{}\" comes first.", "{map} 优先使用你在“{}”中的文件。", folder;
    no_picture(map: &str as MapName, path: &str) =>
        "{map}: MaaEnd has no {path}, so a position there needs the feed. Update MaaEnd, and run setup again.",
        "{map}：MaaEnd 缺少 {path}，在该地图上只能靠位置数据源定位。请更新 MaaEnd，再运行一次 setup。";
    picture(map: &str as MapName, size: [u32; 2], origin: [f64; 2]) =>
        "{map}, {} by {} pixels, with the origin at {},{}.",
        "{map}，{} × {} 像素，原点在 {},{}。", size[0], size[1], origin[0], origin[1];
    pack_of_other_age(map: &str as MapName, picture: [u32; 2], pack: [u32; 2]) =>
        "{map}: the picture is {} by {} pixels and the pack is drawn on {} by {}, so they are of different ages. Install MaaEnd afresh.",
        "{map}：图片为 {} × {} 像素，导航包却按 {} × {} 绘制，两者版本不同。建议重新安装 MaaEnd。",
        picture[0], picture[1], pack[0], pack[1];
    tiers(map: &str as MapName, count: usize, all: usize) =>
        "{map}: {count} of {all} caves and storeys have a picture, for a position underground.",
        "{map}：{all} 个洞穴和楼层中 {count} 个有图片，可用于地下定位。";
    making_terrain(map: &str as MapName) => "Making the terrain of {map}", "正在生成 {map} 的地形";
    terrain(map: &str as MapName, floors: usize) => "{map}, with {floors} floors.", "{map}，共 {floors} 块地面。";
    links(counts: [usize; 2]) => "Links: {}. Rope lifts: {}.", "连接 {} 条，升降索 {} 条。", counts[0], counts[1];
    reachable(stops: usize, all: usize, rounds: usize) =>
        "By the map alone, {stops} of {all} stops can be reached from their teleports (rounds: {rounds}).",
        "仅凭地图，{rounds} 条线路的 {all} 站中有 {stops} 站可从传送点到达。";
    not_in_pack(map: &str as MapName) =>
        "The pack has no {map}. Update MaaEnd, and run setup again.",
        "导航包中没有 {map}。请更新 MaaEnd，再运行一次 setup。";
    fits(map: &str as MapName, share: f64) =>
        "{map}: {:.0}% of its items lie on a floor.", "{map}：{:.0}% 的物品位于地面上。", 100.0 * *share;
    misfits(map: &str as MapName, share: f64) =>
        "{map}: only {:.0}% of its items lie on a floor, so it is misplaced or older than their list. Install the latest MaaEnd afresh.",
        "{map}：只有 {:.0}% 的物品位于地面上，地形可能位置有误，或比物品列表旧。建议重新安装最新版 MaaEnd。", 100.0 * *share;
    set_aside(map: &str as MapName, share: f64, file: &Path) =>
        "{map}: only {:.0}% of its items lie on a floor, so ok-end-field's grid is used. To use the terrain anyway, give --grid \"{}\".",
        "{map}：只有 {:.0}% 的物品位于地面上，因此改用 ok-end-field 的网格。若仍要使用该地形，请加 --grid \"{}\"。",
        100.0 * *share, file;
    rounds(count: usize, new: usize, updated: usize) =>
        "{count} from MaaEnd's routes: {new} new, {updated} updated.",
        "来自 MaaEnd 的共 {count} 条：新增 {new}，更新 {updated}。";
    left_out(error: Problem) => "Left out {error}", "已跳过 {error}";
    note(round: &str, note: &str) => "{round}: {note}", "{round}：{note}";
    no_doctor(error: Problem) =>
        "doctor cannot look for the game here: {error}", "doctor 无法在这里查找游戏：{error}";
    run_a_round(name: &str) =>
        "`gridpilot round list` shows the rounds. To gather one, run:\n\n    gridpilot round run {name} --live",
        "`gridpilot round list` 可列出所有线路。开始采集请运行：\n\n    gridpilot round run {name} --live";
    mod_installed(folder: &str, game: &str, world: &str) =>
        "Put the mod in {folder}.\n\
         It reports your position and the ground round you. It changes nothing, and serves single player only.\n\
         Open the world, or leave it and open it again, and then run:\n  \
         gridpilot --live --game {game} --world {world}",
        "已把模组放入 {folder}。\n\
         它只报告你的位置和周围的地面，不做任何改动，且仅用于单人游戏。\n\
         请打开该世界（或退出后重新打开），然后运行：\n  \
         gridpilot --live --game {game} --world {world}";
}

failures! {
    both(first: Problem, second: Problem) => "{first}\n{second}", "{first}\n{second}";
    not_its_folder(path: &Path, tool: Tool) =>
        "{path}: this is not {}'s folder; give the one that has {} in it, or a git checkout",
        "{path}：这不是 {} 的文件夹；请给出含有 {} 的文件夹，或它的 git 仓库", tool.name(), program(*tool);
    no_such_account(wanted: &str, all: &str) =>
        "MaaEnd has no marks of account {wanted}. Give --account, or set marks.account to, one of {all}.",
        "MaaEnd 没有账号 {wanted} 的标记。请把 --account 或 marks.account 设为 {all} 之一。";
    unplaced(map: &str as MapName, path: &Path) =>
        "{path}: nothing says where this {map} lies in the world, north up. Update MaaEnd, and run setup again.",
        "{path}：无法确定这份 {map} 在世界中的位置和朝向。请更新 MaaEnd，再运行一次 setup。";
}

fn program(tool: Tool) -> &'static str {
    match tool {
        Tool::MaaEnd => "MaaEnd.exe",
        Tool::OkEndField => "ok-ef.exe",
    }
}

fn flag(tool: Tool) -> &'static str {
    match tool {
        Tool::MaaEnd => "--maaend DIR",
        Tool::OkEndField => "--ok-end-field DIR",
    }
}

pub(crate) fn how_to_get(lang: Lang, tool: Tool) -> String {
    let flag = flag(tool);
    match tool {
        Tool::MaaEnd => tr!(
            lang,
            "It has the map pictures, terrain, zip lines and routes. Get it from https://github.com/MaaEnd/MaaEnd, or give {flag}.",
            "地图图片、地形、滑索和线路都来自它。请从 https://github.com/MaaEnd/MaaEnd 获取，或用 {flag} 指定。"
        ),
        Tool::OkEndField => tr!(
            lang,
            "MaaEnd's routes run without it. For items, teleport points and grids, get it from https://github.com/AliceJump/ok-end-field, or give {flag}.",
            "没有它也能跑 MaaEnd 的线路。如需物品、传送点和网格，请从 https://github.com/AliceJump/ok-end-field 获取，或用 {flag} 指定。"
        ),
    }
}

pub(crate) fn doubt(basis: Basis) -> Option<Text> {
    Some(match basis {
        Basis::Sure => return None,
        Basis::Assumed => Text(
            "MaaEnd does not say where it lies, so the latest known origin is assumed. Update MaaEnd, or let doctor check it against the feed.",
            "MaaEnd 没有给出它的位置，暂按已知最新的原点处理。请更新 MaaEnd，或用 doctor 对照位置数据源核对。",
        ),
        Basis::OtherAge => Text(
            "MaaEnd's zipline_frames.json is for a picture of another age, so it is placed by its size. Install MaaEnd afresh.",
            "MaaEnd 的 zipline_frames.json 对应另一版本的图片，因此改按图片尺寸定位。建议重新安装 MaaEnd。",
        ),
        Basis::Unusual => Text(
            "It is placed as zipline_frames.json says, though a picture of this size used to lie elsewhere. Let doctor check it against the feed.",
            "已按 zipline_frames.json 定位，但同尺寸的图片以前不在这个位置。请用 doctor 对照位置数据源核对。",
        ),
    })
}

pub(crate) fn listing(lang: Lang, heading: Text, names: &[&str]) -> String {
    let heading = lang.pick(heading);
    let names = names.join(lang.pick(Text(", ", "、")));
    tr!(lang, "{heading}: {names}.", "{heading}：{names}。")
}

pub(crate) fn is_yes(answer: &str) -> bool {
    ["y", "yes", "ｙ", "是", "是的", "好", "要"].contains(&answer.to_lowercase().as_str())
}
