//! Short names. In English, states and reasons keep the names that they have in JSON.

use super::{Lang, Text};
use crate::nav::{CalibrationEnd, Key, State, SyncReason};

pub(crate) fn state(lang: Lang, state: State) -> &'static str {
    let chinese = match state {
        State::WaitPose => "寻找位置",
        State::WaitAnchor => "对准坐标",
        State::WaitTrust => "确认位置",
        State::WaitOdom => "跟踪小地图",
        State::Calibrate => "校准",
        State::WaitHeading => "等待朝向",
        State::StopReached => "已够近",
        State::Plan => "规划",
        State::ZipLineApproach => "接近滑索架",
        State::Replan => "重新规划",
        State::ZipLine => "乘坐滑索",
        State::WaypointArrived => "到达途经点",
        State::Done => "完成",
        State::Stuck => "卡住",
        State::NarrowCalibrate => "窄道校准",
        State::Turn => "转向",
        State::Walk => "行走",
        State::Wait => "等待",
        State::Failed => "失败",
    };
    lang.pick(Text(state.name(), chinese))
}

/// What `state` is, in plain words that fit the narrowest side panel.
pub(crate) fn state_phrase(lang: Lang, state: State) -> &'static str {
    lang.pick(match state {
        State::WaitPose => Text("Finding the character", "正在寻找角色的位置"),
        State::WaitAnchor => Text("Placing it in the world", "正在对上世界坐标"),
        State::WaitTrust => Text("Unsure of the position", "还不能确定位置"),
        State::WaitOdom => Text("Tracking the minimap", "正在跟踪小地图"),
        State::Calibrate => Text("Checking the position", "停下核对位置"),
        State::WaitHeading => Text("Reading the arrow", "正在读取箭头朝向"),
        State::StopReached => Text("Near enough to stop", "已足够接近目标"),
        State::Plan => Text("Looking for a route", "正在寻找路线"),
        State::ZipLineApproach => Text("Walking up to a rack", "正在走近滑索架"),
        State::Replan => Text("Looking for another way", "正在另找一条路"),
        State::ZipLine => Text("Taking the zip line", "正在乘滑索"),
        State::WaypointArrived => Text("Passing a waypoint", "正在经过途经点"),
        State::Done => Text("At the end of the route", "已走完路线"),
        State::Stuck => Text("Trying to work free", "正在尝试脱困"),
        State::NarrowCalibrate => Text("Lining up for a gap", "进窄道前核对位置"),
        State::Turn => Text("Turning to face the way", "正在转向前进方向"),
        State::Walk => Text("Following the route", "正沿路线前进"),
        State::Wait => Text("Standing still", "原地等待"),
        State::Failed => Text("Gave up", "已放弃"),
    })
}

/// What a state, a key or a reason is called in JSON, in files and in the manual.
pub(crate) fn code(of: impl serde::Serialize) -> String {
    let value = serde_json::to_value(of).unwrap_or_default();
    value.as_str().unwrap_or_default().to_owned()
}

pub(crate) fn sync_reason(lang: Lang, reason: SyncReason) -> &'static str {
    let chinese = match reason {
        SyncReason::Trust => "位置拿不准",
        SyncReason::SyncNeeded => "定位有偏差",
        SyncReason::WaypointInterval => "定期核对",
        SyncReason::OffRoute => "偏离路线",
        SyncReason::BacktrackDone => "退回之后",
        SyncReason::NarrowEntry => "窄道入口",
    };
    lang.pick(Text(reason.name(), chinese))
}

pub(crate) fn calibration_end(lang: Lang, end: CalibrationEnd) -> &'static str {
    lang.pick(match end {
        CalibrationEnd::Synced => Text("synced", "已同步"),
        CalibrationEnd::AlreadyAligned => Text("aligned", "已对齐"),
        CalibrationEnd::TimedOut => Text("timed out", "超时"),
    })
}

pub(crate) fn key(lang: Lang, key: Key) -> &'static str {
    lang.pick(match key {
        Key::Forward => Text("forward", "前进"),
        Key::Back => Text("back", "后退"),
        Key::Left => Text("left", "向左"),
        Key::Right => Text("right", "向右"),
        Key::Sprint => Text("sprint", "冲刺"),
        Key::WalkToggle => Text("walk", "步行"),
        Key::Jump => Text("jump", "跳跃"),
        Key::Interact => Text("interact", "交互"),
        Key::Click => Text("click", "左键"),
        Key::RideOn => Text("ride on", "连滑"),
        Key::Dismount => Text("dismount", "离开"),
        Key::CloseMenu => Text("close menu", "关闭菜单"),
        Key::Descend => Text("descend", "下降"),
    })
}
