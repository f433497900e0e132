//! What `doctor` finds, and what it asks.

use std::path::Path;

use super::MapName;
use super::{Lang, Text};
use crate::game::live::doctor::{Faults, MeasureError, ROOM_M, Remark, SaveFault};
use crate::say::Say;

says! { Remark:
    NeedsWindow => "It needs the window.", "需要先找到窗口。";
    NeedsCapture => "It needs capture.", "需要先能截图。";
    NeedsMinimap => "It needs the minimap.", "需要先看到小地图。";
    NeedsMod => "It needs the mod.", "需要先安装模组。";
    NeedsFeed => "It needs the feed.", "需要先有位置数据源。";
    NeedsMapId => "It needs the map's id, or --grid.", "需要地图 ID 或 --grid。";
    SurveyNeedsPosition => "The survey needs the position.", "勘测需要先有位置。";
    WindowSize { process, width, height } => "{process}, {width} by {height} pixels.", "{process}，{width} × {height} 像素。";
    OddWindow(size) =>
        "{size} The screen is read best at 16:9, from 1280 by 720 up.", "{size}画面比例为 16:9 且不低于 1280 × 720 时识别效果最好。";
    Administrator => "Running as administrator.", "正以管理员身份运行。";
    RightsNotNeeded => "live.needs_admin is off.", "live.needs_admin 已关闭。";
    RightsUnknown => "This system does not say.", "此系统不提供这项信息。";
    FrameTime { ms } => "A frame takes {ms} ms to capture and read.", "截取并识别一帧需要 {ms} 毫秒。";
    SlowFrames(time) => "{time} That is slow to steer by: make the window smaller.", "{time}这对转向来说太慢了，请把窗口调小。";
    NoArrow => "The arrow cannot be read. Step away from any marker that covers it.", "无法识别箭头。请离开遮住它的标记。";
    NoWorldHud =>
        "The arrow is read, but not the open world's HUD, which zip lines need. Teach it with `gridpilot cues learn world`.",
        "能识别箭头，但识别不到乘坐滑索所需的大世界界面。请用 `gridpilot cues learn world` 教它。";
    Heading { degrees, score } => "Heading {degrees:.0}, with a score of {score:.2}.", "朝向 {degrees:.0}，得分 {score:.2}。";
    FeedOff => "feed.enabled is off.", "feed.enabled 已关闭。";
    FeedBroken(cause) => "It cannot start: {cause}.", "无法启动：{cause}。";
    Fed { map_id as MapName, at, age_s } => "{map_id} at {at}, {age_s:.1} s ago.", "{age_s:.1} 秒前位于 {map_id} 的 {at}。";
    UserscriptSilent =>
        "The userscript is connected but sends no position. Turn on position sync on the map page.",
        "用户脚本已连接，但没有发送位置。请在地图页面上开启位置同步。";
    TurnedAway(why) => "A client was turned away: {why}.", "拒绝了一个客户端：{why}。";
    NoClient { port } =>
        "Nothing has connected to port {port}. Open the official map page with the relay userscript.",
        "还没有程序连接到端口 {port}。请打开装有转发脚本的官方地图页面。";
    NoPicture { dir } =>
        "There is none for this map, from setup or in \"{dir}\". With one, the position does not drift: install MaaEnd's latest release, and run `gridpilot setup`.",
        "setup 导入的内容和“{dir}”中都没有这张地图的图片。有了图片位置就不会漂移，请安装最新版 MaaEnd，再运行 `gridpilot setup`。";
    NotInPicture(picture) =>
        "The minimap was not found in {picture}. Try in the open, or get a newer picture.",
        "在 {picture} 中找不到小地图。请到露天处再试，或换一张较新的图片。";
    Misplaced { picture, off } =>
        "{picture} is placed wrongly: the feed differs from it by x, z = {off} m. \
         If the character was standing still, correct origin_px in its .json.",
        "{picture} 的定位有误：与位置数据源相差 x, z = {off} 米。如果角色当时是静止的，请修正其 .json 中的 origin_px。";
    InPicture { picture, score } => "Found in {picture}, with a score of {score:.2}.", "已在 {picture} 中找到，得分 {score:.2}。";
    ReadsText => "Prompts and the map screen can be read.", "可以识别交互提示和地图界面的文字。";
    ReadsNoText =>
        "There is no model to read it with, so items are gathered by a blind press. Run `gridpilot setup`, which takes in MaaEnd's.",
        "没有识别文字的模型，采集时只能盲按。请运行 `gridpilot setup` 导入 MaaEnd 的模型。";
    Position(at) => "{at}.", "{at}。";
    NotSurveyed =>
        "The ground here has not been surveyed. Try again in a moment, or look for the mod's errors in the game's debug.txt.",
        "这里的地面尚未勘测。请稍后再试，或在游戏的 debug.txt 中查找模组的报错。";
    Surveyed { name, area_m2 } => "{name}, with {area_m2:.0} square metres surveyed.", "{name}，已勘测 {area_m2:.0} 平方米。";
    OutsideGrid(name) =>
        "The character is outside {name}. Use this map's own grid.", "角色在 {name} 的范围之外。请使用这张地图自己的网格。";
    InWall(name) =>
        "The character is in a wall of {name}. Check that the grid is this map's.", "角色位于 {name} 的障碍中。请确认网格属于这张地图。";
    Grid { name, racks } => "{name}, with {racks} zip racks.", "{name}，有 {racks} 个滑索架。";
    ModInstalled(world) => "Installed in {world}.", "已安装在 {world}。";
    OtherMod(world) =>
        "It is not this gridpilot's. Run `gridpilot setup --luanti \"{world}\"` with the same --game, and open the world again.",
        "模组与当前版本的 gridpilot 不一致。请带上同样的 --game 运行 `gridpilot setup --luanti \"{world}\"`，然后重新打开世界。";
    MinimapSettings =>
        "enable_minimap = true and minimap_shape_round = false, as it needs.", "enable_minimap = true，minimap_shape_round = false，符合要求。";
    NeedsMinimapSettings =>
        "The game must have enable_minimap = true and minimap_shape_round = false.", "游戏需设置 enable_minimap = true 和 minimap_shape_round = false。";
    PosesComing => "Poses are coming.", "正在收到位置。";
    NoPoseYet => "No pose has come yet. Give --wait more time.", "还没有收到位置。请用 --wait 多等一会儿。";
    Pose { at, degrees } => "{at}, heading {degrees:.0}.", "{at}，朝向 {degrees:.0}。";
}

impl Say for Faults {
    fn say(&self, lang: Lang) -> String {
        let sentences = self.0.iter().map(|fault| tr!(lang, "{}. ", "{}。", fault));
        String::from_iter(sentences).trim_end().into()
    }
}

says! { MeasureError:
    NotReady { wait_s, trouble } =>
        "The game was not ready within {wait_s} s. {trouble}", "游戏在 {wait_s} 秒内没有就绪。{trouble}";
    Interrupted =>
        "It was interrupted. Keep the game in front until the character has come back.",
        "测量被打断了。请让游戏保持在前台，直到角色回来。";
    LostSight =>
        "Too few frames were read on the way. Try somewhere with a clear minimap, and with the computer less busy.",
        "途中识别到的帧太少。请换一个小地图清晰的地方，并在电脑不那么忙时再试。";
    DidNotMove =>
        "The character did not move. Check input.forward, and that the game takes input.",
        "角色没有移动。请检查 input.forward，并确认游戏能收到输入。";
    DidNotTurn =>
        "The mouse did not turn the camera. Check that the game shows no cursor.", "鼠标没有转动镜头。请确认游戏中没有显示光标。";
    Inverted =>
        "The camera turned left for a move to the right, so the mouse's axis is inverted. In the game's settings, \
         turn inversion off for both axes. If it is off, lower the game's sensitivity.",
        "鼠标向右移动时镜头却向左转，说明轴向是反的。请在游戏设置中关闭两个方向的反转；如果本来就是关的，请调低灵敏度。";
    Blocked =>
        "Something was in the way. Try on level ground that is open for {ROOM_M} m all round.",
        "途中有东西挡路。请在四周 {ROOM_M} 米内都开阔的平地上再试。";
    SameGait(key) =>
        "The gait did not change. Check input.{key} against the game's settings.", "步态没有变化。请对照游戏设置检查 input.{key}。";
    Input(problem) => "{problem}", "{problem}";
}

says! { SaveFault:
    NotSaved => "not saved", "未保存";
    NotASection(name) => "{name} must be a section", "{name} 必须是一个节";
}

texts! {
    NOT_SAVED => "Not saved. `gridpilot doctor --save` measures and saves.", "未保存。`gridpilot doctor --save` 会测量并保存。";
}

// No failures, but a check holds its message as a `Problem`.
failures! {
    one_speed(gain: f64, speed: f64) =>
        "{gain} degrees a count; moves at {speed} m/s.", "鼠标每单位转 {gain} 度；移动速度 {speed} 米/秒。";
    speeds(gain: f64, walk: f64, run: f64, sprint: f64) =>
        "{gain} degrees a count; walks at {walk}, runs at {run} and sprints at {sprint} m/s.",
        "鼠标每单位转 {gain} 度；步行 {walk}、奔跑 {run}、冲刺 {sprint} 米/秒。";
}

sentences! {
    looking(wait_s: u64) =>
        "Looking at the game for up to {wait_s} s. Keep it in view, and stand still in the open world.",
        "正在观察游戏，最多 {wait_s} 秒。请让游戏保持可见，并在大世界中站着别动。";
    offer_to_measure(room_m: f64) =>
        "Measure turning and speeds? The character will run about, and needs {room_m} m of open ground.",
        "要测量转向和速度吗？角色会四处跑动，需要 {room_m} 米的空地。";
    measuring(stop: &str) =>
        "Bring the game to the front and let go of the mouse. {stop} stops it.", "请把游戏切到前台并松开鼠标。按 {stop} 可停止。";
    offer_to_save(file: &Path) => "Save these in {file}?", "要把结果保存到 {file} 吗？";
    saved(file: &Path) => "Saved in {file}.", "已保存到 {file}。";
    hotkey_of_maaend(setting: &str, key: &str) =>
        "MaaEnd is running, and {key} is its hotkey too. Close it, turn its global hotkeys off, or change {setting}.",
        "MaaEnd 正在运行，{key} 也是它的热键。请关闭它或它的全局热键，或修改 {setting}。";
}

/// `name` is the check's in JSON.
pub(crate) fn check_name(lang: Lang, name: &'static str) -> &'static str {
    lang.pick(match name {
        "window" => Text(name, "窗口"),
        "privileges" => Text(name, "权限"),
        "capture" => Text(name, "截图"),
        "hdr" => Text("HDR", "HDR 显示"),
        "minimap" => Text(name, "小地图"),
        "feed" => Text(name, "位置数据源"),
        "map_picture" => Text("map picture", "地图图片"),
        "text" => Text(name, "文字识别"),
        "position" => Text(name, "位置"),
        "grid" => Text(name, "网格"),
        "hotkeys" => Text(name, "热键"),
        "mod" => Text(name, "模组"),
        "settings" => Text(name, "游戏设置"),
        "measurement" => Text(name, "测量"),
        _ => Text(name, name),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_has_a_chinese_name() {
        let source = concat!(
            include_str!("../../cli/doctor.rs"),
            include_str!("../../game/live/doctor/mod.rs"),
            include_str!("../../game/live/doctor/checks.rs"),
            include_str!("../../game/live/doctor/feed_checks.rs"),
        );
        let after = ["check(", "name:"].map(|start| source.split(start).skip(1));
        let name = |rest: &'static str| rest.trim_start().strip_prefix('"')?.split('"').next();
        let names = Vec::from_iter(after.into_iter().flatten().filter_map(name));
        assert!(names.contains(&"mod") && names.contains(&"hotkeys"));
        for name in names {
            assert!(!check_name(Lang::Zh, name).is_ascii(), "{name}");
        }
    }
}
