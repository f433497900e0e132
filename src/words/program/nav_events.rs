//! The navigator's events, as lines of a log.

use std::fmt;

use super::{Lang, Text, calibration_end, journey, sync_reason};
use crate::nav::{Boarding, CalibrationEnd, NavEvent, RecoveryStep, ReplanCause, RideResult};

impl fmt::Display for NavEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&nav_line(Lang::En, self))
    }
}

pub(crate) fn nav_line(lang: Lang, event: &NavEvent) -> String {
    match event {
        NavEvent::Planned {
            length_m,
            eta_s,
            waypoints,
            rides,
            goal_snap_m,
        } => {
            let journey = journey(lang, *length_m, *eta_s);
            let mut line = tr!(
                lang,
                "Planned {length_m:.0} m in {waypoints} waypoints, about {eta_s:.0} s",
                "已规划 {waypoints} 个途经点，{journey}"
            );
            if *rides > 0 {
                line += &tr!(lang, ", by zip line", "，乘滑索");
            }
            if *goal_snap_m > 0.0 {
                line += &tr!(
                    lang,
                    "; the goal moved {goal_snap_m:.1} m to passable ground",
                    "；目标移动了 {goal_snap_m:.1} 米以落在可通行地面"
                );
            }
            line
        }
        NavEvent::NoRoute { failure } => {
            let why = crate::say::Say::say(failure, lang);
            tr!(lang, "No route: {why}", "没有路线：{why}")
        }
        NavEvent::RideDeclined { saving_s } if *saving_s < 0.0 => tr!(
            lang,
            "Walking: the zip line would take {:.0} s longer",
            "改为步行：乘滑索要多花 {:.0} 秒",
            -saving_s
        ),
        NavEvent::RideDeclined { saving_s } => tr!(
            lang,
            "Walking: the zip line would save only {saving_s:.1} s",
            "改为步行：乘滑索只省 {saving_s:.1} 秒"
        ),
        NavEvent::Replanning { cause } => lang.pick(replanning(*cause)).to_owned(),
        NavEvent::Backtracking { to } => tr!(
            lang,
            "Going back to known ground at {to}",
            "退回已知地面 {to}"
        ),
        NavEvent::Calibrating { reason } => {
            let why = sync_reason(lang, *reason);
            tr!(lang, "Stopping to calibrate: {why}", "停下校准：{why}")
        }
        NavEvent::Calibrated {
            reason,
            end,
            took_s,
        } => {
            let already = if *end == CalibrationEnd::AlreadyAligned {
                "already "
            } else {
                ""
            };
            let (why, end) = (sync_reason(lang, *reason), calibration_end(lang, *end));
            tr!(
                lang,
                "Calibration for {why} {already}{end} after {took_s:.1} s",
                "校准（{why}）{end}，用时 {took_s:.1} 秒"
            )
        }
        NavEvent::Recovering { step, attempt, of } => {
            let step = lang.pick(match step {
                RecoveryStep::Back => Text("backing up", "后退"),
                RecoveryStep::Sidestep => Text("stepping aside", "侧移"),
                RecoveryStep::Jump => Text("jumping", "跳跃"),
            });
            tr!(
                lang,
                "Stuck; {step} ({attempt} of {of})",
                "卡住了，尝试{step}（第 {attempt}/{of} 次）"
            )
        }
        NavEvent::ObstacleMet { at, .. } => tr!(
            lang,
            "Met an unmapped obstacle at {at}",
            "在 {at} 遇到地图上没有的障碍"
        ),
        NavEvent::WayShut { left_s } => tr!(
            lang,
            "Every way is shut; trying again, for {left_s:.0} s more",
            "所有通路都被挡住了，将在 {left_s:.0} 秒内继续重试"
        ),
        NavEvent::Fell { at, .. } => tr!(
            lang,
            "Fell at {at}, and was put back",
            "在 {at} 落水或坠落，已被送回"
        ),
        NavEvent::Died { at, .. } => tr!(lang, "Died at {at}", "角色在 {at} 阵亡"),
        NavEvent::Gathered { item } => tr!(
            lang,
            "Gathered {}",
            "已采集 {}",
            crate::files::printable(item)
        ),
        NavEvent::PositionDoubted { from, to } => tr!(
            lang,
            "The position jumped {:.0} m; standing until that is borne out",
            "位置突然变了 {:.0} 米，先停下确认",
            from.distance(*to)
        ),
        NavEvent::PosesLate { age_s } => tr!(
            lang,
            "Poses come {age_s:.1} s late: up to 1 s it goes slowly, and past that it stands",
            "位置延迟 {age_s:.1} 秒：1 秒以内减速行走，超过则停下"
        ),
        NavEvent::Boarding {
            rack,
            result,
            retry,
        } => {
            let result = lang.pick(boarding(*result));
            let mut line = tr!(
                lang,
                "{result} the rack at {rack}",
                "滑索架 {rack}：{result}"
            );
            if *retry {
                line += &tr!(lang, ", on the retry", "（重试）");
            }
            line
        }
        NavEvent::ClosingMenu => tr!(
            lang,
            "A page hides the world; closing it",
            "有页面挡住了画面，正在关闭"
        ),
        NavEvent::RackGivenUp { rack } => tr!(
            lang,
            "Giving up on boarding the rack at {rack}",
            "放弃登上滑索架 {rack}"
        ),
        NavEvent::LegGivenUp { from, to } => tr!(
            lang,
            "Could not get from {from} to {to}",
            "无法从 {from} 到达 {to}"
        ),
        NavEvent::Ride { from, to, result } => match result {
            RideResult::Arrived => tr!(lang, "Rode to the rack at {to}", "已滑到滑索架 {to}"),
            RideResult::NotTriggered => tr!(
                lang,
                "No ride started from {from}",
                "未能从 {from} 开始滑行"
            ),
            RideResult::WrongRack => tr!(
                lang,
                "The ride to {to} ended on another rack",
                "滑向 {to} 时到了另一个滑索架"
            ),
            RideResult::TimedOut => tr!(
                lang,
                "The ride to {to} did not end in time",
                "滑向 {to} 超时"
            ),
        },
        NavEvent::TeleportWanted(to) => tr!(
            lang,
            "The way begins with a teleport to {}",
            "先传送到 {}",
            super::map_screen::point(lang, to)
        ),
        NavEvent::Teleported(to) => tr!(lang, "Teleported to {}", "已传送到 {}", to.name),
        NavEvent::LinkBanned { link } => {
            let [a, b] = link.ends();
            tr!(
                lang,
                "Banned the line between {a} and {b}",
                "已禁用 {a} 与 {b} 之间的滑索"
            )
        }
    }
}

fn replanning(cause: ReplanCause) -> Text {
    match cause {
        ReplanCause::OffRoute => Text("Off the route; planning again", "偏离路线，重新规划"),
        ReplanCause::OtherFloor => Text("On another floor; planning again", "到了另一层，重新规划"),
        ReplanCause::LegFailed => Text("Planning another way", "重新规划，另找一条路"),
        ReplanCause::Obstacle => Text("Planning round an obstacle", "遇到障碍，重新规划"),
        ReplanCause::Fall | ReplanCause::Death => {
            Text("Planning well clear of that place", "重新规划，远离该处")
        }
        ReplanCause::MapChanged => Text(
            "The map has changed; planning again",
            "地图已变化，重新规划",
        ),
        ReplanCause::ZipLine => Text(
            "The zip line did not go as planned; planning again",
            "滑索未按计划进行，重新规划",
        ),
    }
}

fn boarding(result: Boarding) -> Text {
    match result {
        Boarding::Boarded => Text("Boarded", "已登上"),
        Boarding::ButtonMissing => Text("Found no prompt to board", "没有出现登上的提示"),
        Boarding::Unconfirmed => Text("Could not confirm boarding", "无法确认是否登上"),
        Boarding::NotBoarded => Text("Still on the ground by", "角色仍在地面"),
    }
}
