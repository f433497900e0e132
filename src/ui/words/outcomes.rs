//! How a trip ended, why, and what to try.

use super::duration;
use crate::files::point::PointError;
use crate::files::quoted;
use crate::nav::{Reason, Summary, TripResult};
use crate::runtime::{Obstruction, ZipVerdict};
use crate::ui::lang::{Lang, tr};
use crate::ui::text::brief_time;

pub(in crate::ui) fn result(lang: Lang, result: TripResult) -> &'static str {
    lang.pick(match result {
        TripResult::Arrived => ["Arrived", "已到达"],
        TripResult::Nearest => ["As near as it gets", "已到最近处"],
        TripResult::Failed => ["Failed", "失败"],
        TripResult::Cancelled => ["Stopped", "已停止"],
    })
}

pub(in crate::ui) fn reason(lang: Lang, reason: Reason) -> &'static str {
    let chinese = match reason {
        Reason::GoalReached => "角色已在目标半径之内。",
        Reason::StopDistance => "角色已在停止距离之内。",
        Reason::GoalSnapped => "目标处无法站立，这里是最近的可站立位置。",
        Reason::PlanOnly => "已规划路线，按要求没有行走。",
        Reason::Stopped => "行程已手动停止。",
        Reason::PoseTimeout => "没有及时获得可用的位姿。",
        Reason::PositionUntrusted => "位置一直未锚定或不可信。",
        Reason::HeadingLost => "无法读取朝向。",
        Reason::MapChanged => "角色到了另一张地图，而那张地图没有网格。",
        Reason::Unreachable => "角色与目标之间不连通。",
        Reason::UnknownForbidden => "只有穿过未知区域才能到达目标。",
        Reason::ExpansionCap => "搜索在找到路线之前达到了上限。",
        Reason::StartBlocked => "角色附近没有可通行的地面。",
        Reason::GoalBlocked => "目标附近没有可通行的地面。",
        Reason::WalledIn => "网格上没有标出的障碍挡住了所有去路。",
        Reason::Stuck => "角色无法移动。",
        Reason::ReplanLimit => "角色反复偏离路线。",
        Reason::ZipFailed => "有一条滑索无法乘坐，而且没有别的路可走。",
        Reason::TimeLimit => "行程用时远远超过了预计。",
        Reason::NoSurvey => "游戏的地形勘测没有及时给出前方的地面。",
    };
    lang.pick([reason.message(), chinese])
}

pub(in crate::ui) fn advice(lang: Lang, reason: Reason) -> Option<&'static str> {
    let chinese = match reason {
        Reason::GoalReached | Reason::StopDistance | Reason::Stopped => return None,
        Reason::GoalSnapped => "请选择可通行地面上的点，或调大 nav.goal_radius_m。",
        Reason::PlanOnly => "关闭 nav.plan_only 即可行走。",
        Reason::PoseTimeout => "请把游戏切到前台并关闭菜单，再运行 `gridpilot doctor`。",
        Reason::PositionUntrusted => {
            "请确认位置数据源正在运行，或设置地图图片；`gridpilot doctor` 可检查这两项。"
        }
        Reason::HeadingLost => "请确认小地图上的箭头没有被遮挡。",
        Reason::MapChanged => "请返回原地图，或把那张地图的网格放入 grid.dir。",
        Reason::Unreachable => "请换一个目标，或检查网格和禁区。",
        Reason::UnknownForbidden => "设置 planner.allow_unknown = true 即可穿越。",
        Reason::ExpansionCap => "请调大 planner.max_expand。",
        Reason::StartBlocked => "请确认网格是否正确，或先走到已知地面上。",
        Reason::GoalBlocked => "请检查坐标，或调大 planner.snap_radius。",
        Reason::WalledIn => "请在游戏中清除障碍，或换一个目标。",
        Reason::Stuck => "请手动脱困，并用 `gridpilot doctor` 确认游戏能收到输入。",
        Reason::ReplanLimit => "请确认网格与这张地图相符，并用 `gridpilot doctor` 检查转向增益。",
        Reason::ZipFailed => "请确认滑索架已通电，且标记是最新的。",
        Reason::NoSurvey => "请运行 `gridpilot doctor`，并在游戏日志中查看模组的报错。",
        Reason::TimeLimit => "请回放记录查看时间花在了哪里，或调大 nav.time_limit_factor。",
    };
    Some(lang.pick([reason.advice()?, chinese]))
}

/// Where a trip's time went, leaving out what took none.
pub(in crate::ui) fn time_spent(lang: Lang, summary: &Summary) -> Vec<String> {
    let parts = [
        (["walking", "行走"], summary.walking_s),
        (["turning", "转向"], summary.turning_s),
        (["riding", "滑索"], summary.riding_s),
        (["calibrating", "校准"], summary.calibrating_s),
        (["stuck", "卡住"], summary.stuck_s),
        (["waiting", "等待"], summary.waiting_s),
    ];
    let spent = parts.into_iter().filter(|&(_, seconds)| seconds >= 0.05);
    let worded =
        spent.map(|(name, seconds)| format!("{} {}", lang.pick(name), brief_time(seconds)));
    worded.collect()
}

pub(in crate::ui) fn zip_verdict(lang: Lang, verdict: ZipVerdict) -> String {
    match verdict {
        ZipVerdict::Saves { seconds } if seconds >= 0.5 => {
            tr!(
                lang,
                "The zip line saves {}",
                "乘滑索可节省 {}",
                duration(lang, seconds)
            )
        }
        ZipVerdict::Saves { .. } => tr!(
            lang,
            "The zip line costs less, but is no quicker",
            "乘滑索代价更低，但并不更快"
        ),
        ZipVerdict::OnlyWay => tr!(lang, "Only a zip line leads there", "只有滑索能到达那里"),
        ZipVerdict::WalkingIsQuicker => tr!(lang, "No zip line beats walking", "步行比乘滑索更快"),
        ZipVerdict::Disabled => tr!(
            lang,
            "Zip lines are off (zip.enabled)",
            "滑索已关闭（zip.enabled）"
        ),
    }
}

pub(in crate::ui) fn obstruction(lang: Lang, obstruction: Obstruction) -> &'static str {
    lang.pick(match obstruction {
        Obstruction::Wall => ["blocked ground", "阻挡区域"],
        Obstruction::UnknownGround => ["unknown ground", "未知区域"],
        Obstruction::KeepOut => ["a keep-out", "禁区"],
        Obstruction::LearnedObstacle => ["a learned obstacle", "已学到的障碍"],
        Obstruction::MapEdge => ["the edge of the map", "地图边缘"],
    })
}

pub(in crate::ui) fn point_error(lang: Lang, error: &PointError) -> String {
    if lang == Lang::En {
        return error.to_string();
    }
    match error {
        PointError::NotANumber(word) => format!(
            "{} 不是数字；请按 X,Z 输入坐标，例如 12.5,-40",
            quoted(word)
        ),
        PointError::OutOfRange(word) => format!("{} 超出了坐标范围", quoted(word)),
        PointError::WrongCount(count) => {
            format!("坐标应是两个数 X,Z（或三个数 X,Y,Z），这里有 {count} 个")
        }
        PointError::BadLabels => "x 和 z 应各写一次，例如 x=12 z=34；y 是高度".to_owned(),
        PointError::AmbiguousComma => {
            "这里的逗号可能是小数点；请写成 12.5, 34 或 12,5; 34".to_owned()
        }
    }
}
