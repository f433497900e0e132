//! Why a trip ended, and what to try.

use super::{Lang, Text};
use crate::nav::Reason;

impl Reason {
    /// What happened, as a sentence.
    pub const fn message(self) -> &'static str {
        reason(Lang::En, self)
    }

    /// What to try, if anything went wrong.
    pub const fn advice(self) -> Option<&'static str> {
        advice(Lang::En, self)
    }
}

pub(crate) const fn reason(lang: Lang, reason: Reason) -> &'static str {
    lang.pick(match reason {
        Reason::GoalReached => Text(
            "The character is within the goal radius.",
            "角色已到目标附近。",
        ),
        Reason::StopDistance => Text(
            "The character is within the stop distance.",
            "角色离目标已经够近。",
        ),
        Reason::GoalSnapped => Text(
            "The goal cannot be stood on, so this is the nearest place that can.",
            "目标处无法站立，这里是最近的可站立位置。",
        ),
        Reason::PlanOnly => Text(
            "A route was planned and, as asked, not walked.",
            "已规划路线，按要求没有行走。",
        ),
        Reason::Stopped => Text("The operator stopped the trip.", "行程已手动停止。"),
        Reason::PoseTimeout => Text("No usable pose came in time.", "没有及时获得可用的位置。"),
        Reason::PositionUntrusted => Text(
            "The position stayed unanchored or untrusted.",
            "一直无法确认角色的位置。",
        ),
        Reason::HeadingLost => Text("The heading could not be read.", "无法读取朝向。"),
        Reason::MapChanged => Text(
            "The character is on another map, which has no grid.",
            "角色到了另一张地图，而那张地图没有网格。",
        ),
        Reason::Unreachable => Text(
            "Nothing connects the character to the goal.",
            "从这里没有通往目标的路。",
        ),
        Reason::UnknownForbidden => Text(
            "Only unknown ground leads to the goal.",
            "只有穿过未知区域才能到达目标。",
        ),
        Reason::ExpansionCap => Text(
            "The search gave up before it found a route.",
            "找了很久也没找到路线。",
        ),
        Reason::OutOfMemory => Text(
            "There was not enough memory to find a route.",
            "内存不足，无法找到路线。",
        ),
        Reason::KeptFalling => Text(
            "The character kept falling, into water or over drops that the grid lacks.",
            "角色反复落水或坠落，地图上没有标出这些地方。",
        ),
        Reason::OtherHeight => Text(
            "The character is above or below the goal, and not at its height.",
            "角色位于目标的上方或下方，不在目标的高度。",
        ),
        Reason::NotTeleported => Text(
            "The route begins with a teleport, and none was made in time.",
            "路线要先传送，但一直没有完成传送。",
        ),
        Reason::PoseLate => Text(
            "Each pose is over a second old when it comes, which is too late to steer by.",
            "收到的位置总是晚一秒以上，无法据此转向。",
        ),
        Reason::HeadingFixed => Text(
            "The heading does not follow turns: the minimap turns with the camera, or the mouse does not reach the game.",
            "朝向不随转向变化：小地图在随镜头旋转，或游戏没有收到鼠标输入。",
        ),
        Reason::StartBlocked => Text(
            "There is no passable ground near the character.",
            "角色附近没有可通行的地面。",
        ),
        Reason::GoalBlocked => Text(
            "There is no passable ground near the goal.",
            "目标附近没有可通行的地面。",
        ),
        Reason::WalledIn => Text(
            "Something that the grid lacks blocks every way to the goal.",
            "地图上没有标出的障碍挡住了所有去路。",
        ),
        Reason::Stuck => Text("The character does not move.", "角色无法移动。"),
        Reason::ReplanLimit => Text(
            "The character keeps leaving the route.",
            "角色反复偏离路线。",
        ),
        Reason::ZipFailed => Text(
            "A zip line could not be ridden, and there is no way on without it.",
            "有一条滑索无法乘坐，而且没有别的路可走。",
        ),
        Reason::LegFailed => Text(
            "A jump, drop, link or lift has failed, and there is no way on without it.",
            "有一处跳跃、下落、连接或升降索无法通过，而且没有别的路可走。",
        ),
        Reason::TimeLimit => Text(
            "The trip took far longer than its route should.",
            "行程用时远远超过了预计。",
        ),
        Reason::Gathered => Text("The item was gathered.", "已采集。"),
        Reason::NothingThere => Text("There was nothing there to gather.", "这里没有可采集的东西。"),
        Reason::Pressed => Text(
            "The key was pressed; the game cannot tell what came of it.",
            "已按键，但无法确认结果。",
        ),
        Reason::NotTaken => Text(
            "The item's prompt would not go, or could not be told from another thing's.",
            "采集提示一直没有消失，或无法与其他提示区分。",
        ),
        Reason::KeptDying => Text("The character kept dying on the way.", "角色在途中反复阵亡。"),
        Reason::NoSurvey => Text(
            "The game's survey did not show the ground ahead in time.",
            "游戏的地形勘测没有及时给出前方的地面。",
        ),
    })
}

pub(crate) const fn advice(lang: Lang, reason: Reason) -> Option<&'static str> {
    Some(lang.pick(match reason {
Reason::GoalReached | Reason::StopDistance | Reason::Stopped => return None,
Reason::Gathered | Reason::NothingThere | Reason::Pressed => return None,
Reason::NotTaken => Text("Check that the bag has room, and that `gridpilot doctor` reads the screen's text.", "请确认背包未满，并用 `gridpilot doctor` 确认能读出屏幕文字。"),
Reason::KeptDying => Text("Clear the enemies there, or draw a keep-out over them.", "请先清掉那里的敌人，或在那里画一个禁区。"),
Reason::GoalSnapped => Text("Check the coordinates and the keep-outs; beside a trail, raise planner.end_reach_m.", "请检查坐标和禁区；若目标在小路旁，可允许穿越未知区域。"),
Reason::OtherHeight => Text("Check the goal's height, or use a terrain that has that floor.", "请检查目标的高度，或使用包含那一层的地形。"),
Reason::NotTeleported => Text("Teleport when asked, or mark that point as locked: `gridpilot teleport lock`.", "请在提示时传送，或用 `gridpilot teleport lock` 把该点标为未解锁。"),
Reason::PlanOnly => Text("Turn nav.plan_only off to walk it.", "关闭“仅规划”（`nav.plan_only`）即可行走。"),
Reason::PoseTimeout => Text("Bring the game to the front with no menu open, and run `gridpilot doctor`.", "请把游戏切到前台并关闭菜单，再运行 `gridpilot doctor`。"),
Reason::PositionUntrusted => Text("Check that the position feed is running, or set a map picture; `gridpilot doctor` tests both.", "请确认位置数据源正在运行，或设置地图图片；`gridpilot doctor` 可检查这两项。"),
Reason::HeadingLost => Text("Check that nothing covers the arrow on the minimap.", "请确认小地图上的箭头没有被遮挡。"),
Reason::MapChanged => Text("Go back, or put that map's grid in grid.dir.", "请返回原地图，或把那张地图的网格放入网格文件夹（`grid.dir`）。"),
Reason::Unreachable => Text("Pick another goal, or check the grid and the keep-outs.", "请换一个目标，或检查网格和禁区。"),
Reason::UnknownForbidden => Text("Set planner.allow_unknown = true to cross it.", "可在设置中允许穿越：`planner.allow_unknown = true`。"),
Reason::ExpansionCap => Text("Raise planner.max_expand.", "请调高寻路上限（`planner.max_expand`）。"),
Reason::KeptFalling => Text("Draw a keep-out over the water, or pick a goal on this side of it.", "请在水面上画一个禁区，或选择水这一侧的目标。"),
Reason::PoseLate => Text("Lower the game's resolution or close other programs; `gridpilot doctor` times the capture.", "请降低游戏分辨率或关闭其他程序；`gridpilot doctor` 可测量截图耗时。"),
Reason::HeadingFixed => Text("Set the game's minimap to keep north up, and run `gridpilot doctor`.", "请把游戏的小地图设为固定朝北，再运行 `gridpilot doctor`。"),
Reason::OutOfMemory => Text("Close other programs, or use a smaller grid.", "请关闭其他程序，或使用较小的网格。"),
Reason::StartBlocked => Text("Walk onto known ground, out of any keep-out, or check that this is the right grid.", "请先走到禁区之外的已知地面上，或确认网格是否正确。"),
Reason::GoalBlocked => Text("Check the coordinates, and that no keep-out covers them.", "请检查坐标，并确认它不在禁区内。"),
Reason::WalledIn => Text("Clear the way in the game, or pick another goal.", "请在游戏中清除障碍，或换一个目标。"),
Reason::Stuck => Text("Free it by hand, and check that the game takes input: `gridpilot doctor`.", "请手动脱困，并用 `gridpilot doctor` 确认游戏能收到输入。"),
Reason::ReplanLimit => Text("Check that the grid fits this map, and the turn gain: `gridpilot doctor`.", "请确认网格与这张地图相符，并用 `gridpilot doctor` 检查转向系数。"),
Reason::ZipFailed => Text("Check that the racks are powered and the marks are current.", "请确认滑索架已通电，且标记是最新的。"),
Reason::LegFailed => Text("Get past it by hand and go on from there, or pick another goal.", "请手动通过后再继续，或换一个目标。"),
Reason::NoSurvey => Text("Run `gridpilot doctor`, and look for the mod's errors in the game's log.", "请运行 `gridpilot doctor`，并在游戏日志中查看模组的报错。"),
Reason::TimeLimit => Text("Replay the recording to see where the time went, or raise nav.time_limit_factor.", "请回放记录查看时间花在了哪里，或放宽时限（`nav.time_limit_factor`）。"),
}))
}
