//! Short names. In English, states and reasons keep the names that they have in JSON.

use crate::nav::{CalibrationEnd, Key, State, SyncReason, ZipPhase};
use crate::ui::lang::Lang;

pub(in crate::ui) fn state(lang: Lang, state: State) -> &'static str {
    let chinese = match state {
        State::WaitPose => "等待位姿",
        State::WaitAnchor => "等待锚定",
        State::WaitTrust => "等待位置可信",
        State::WaitOdom => "等待里程计",
        State::Calibrate => "校准",
        State::WaitHeading => "等待朝向",
        State::StopReached => "到达停止距离",
        State::Plan => "规划",
        State::ZipLineApproach => "接近滑索架",
        State::Replan => "重新规划",
        State::ZipLine => "乘坐滑索",
        State::WaypointArrived => "到达路点",
        State::Done => "完成",
        State::Stuck => "卡住",
        State::NarrowCalibrate => "窄道校准",
        State::Turn => "转向",
        State::Walk => "行走",
        State::Wait => "等待",
        State::Failed => "失败",
    };
    lang.pick([state.name(), chinese])
}

pub(in crate::ui) fn sync_reason(lang: Lang, reason: SyncReason) -> &'static str {
    let chinese = match reason {
        SyncReason::Trust => "位置不可信",
        SyncReason::SyncNeeded => "定位器请求",
        SyncReason::WaypointInterval => "路点间隔",
        SyncReason::OffRoute => "偏离路线",
        SyncReason::BacktrackDone => "回溯完成",
        SyncReason::NarrowEntry => "窄道入口",
    };
    lang.pick([reason.name(), chinese])
}

pub(in crate::ui) fn calibration_end(lang: Lang, end: CalibrationEnd) -> &'static str {
    lang.pick(match end {
        CalibrationEnd::Synced => ["synced", "已同步"],
        CalibrationEnd::AlreadyAligned => ["aligned", "已对齐"],
        CalibrationEnd::TimedOut => ["timed out", "超时"],
    })
}

pub(in crate::ui) fn zip_phase(lang: Lang, phase: ZipPhase) -> &'static str {
    lang.pick(match phase {
        ZipPhase::Approaching => ["Walking up to the rack", "正在走近滑索架"],
        ZipPhase::Searching => [
            "Searching for the prompt to board",
            "正在寻找登上滑索架的提示",
        ],
        ZipPhase::Boarding => ["Boarding the rack", "正在登上滑索架"],
        ZipPhase::BackingOff => ["Backing off to try again", "正在后退，准备重试"],
        ZipPhase::Aiming => ["Aiming at the next rack", "正在瞄准下一个滑索架"],
        ZipPhase::Moving => ["Riding to the next rack", "正在滑向下一个滑索架"],
        ZipPhase::WaitingTemplate => [
            "At the rack, waiting for its hint",
            "已到滑索架，等待提示出现",
        ],
        ZipPhase::Dismounting => ["Getting down from the rack", "正在离开滑索架"],
    })
}

pub(in crate::ui) fn key(lang: Lang, key: Key) -> &'static str {
    lang.pick(match key {
        Key::Forward => ["forward", "前进"],
        Key::Back => ["back", "后退"],
        Key::Left => ["left", "向左"],
        Key::Right => ["right", "向右"],
        Key::Sprint => ["sprint", "冲刺"],
        Key::WalkToggle => ["walk", "步行"],
        Key::Jump => ["jump", "跳跃"],
        Key::Interact => ["interact", "交互"],
        Key::Click => ["click", "左键"],
        Key::RideOn => ["ride on", "连滑"],
        Key::Dismount => ["dismount", "离开"],
    })
}
