//! The checks for a game whose pose comes from its feed alone, and for the mod that is such a feed.

use super::Remark;
use super::checks::{Check, Finding, Grade, check, found};
use crate::config::PoseSource;
use crate::game::live::Trouble;
use crate::game::live::feed_pose::Heard;
use crate::game::live::screen_pose::ScreenState;
use crate::store::luanti::WorldFolder;

pub(super) fn checks(heard: &Heard, world: Option<&WorldFolder>) -> Vec<Check> {
    let installed = world.map(|world| check("mod", installed(world, PoseSource::Feed)));
    let rest = [
        check("feed", feed(heard)),
        check("position", position(heard)),
    ];
    installed.into_iter().chain(rest).collect()
}

/// For a game that is read from the screen, and has its feed from the mod.
pub(super) fn mod_checks(sight: &ScreenState, world: &WorldFolder) -> [Check; 3] {
    let is_fed = sight.pose.as_ref().is_some_and(|it| it.ws_xyz.is_some());
    let (settings, feed) = match sight.trouble.clone() {
        Some(it @ (Trouble::MinimapOff | Trouble::MinimapRound)) => {
            (Some(found(Grade::Failed, it)), None)
        }
        _ if is_fed => (
            Some(found(Grade::Ok, Remark::MinimapSettings)),
            Some(found(Grade::Ok, Remark::PosesComing)),
        ),
        Some(
            Trouble::NoMod(_)
            | Trouble::NoWindow(_)
            | Trouble::NoX11Window(_)
            | Trouble::Minimised
            | Trouble::NoMinimap,
        ) => (None, None),
        trouble => (None, trouble.map(|it| found(Grade::Failed, it))),
    };
    let untold = || found(Grade::Skipped, Remark::NeedsMinimapSettings);
    [
        check("mod", installed(world, PoseSource::Screen)),
        check("settings", settings.unwrap_or_else(untold)),
        check(
            "feed",
            feed.unwrap_or_else(|| found(Grade::Skipped, Remark::NeedsMinimap)),
        ),
    ]
}

fn installed(world: &WorldFolder, pose: PoseSource) -> Finding {
    let folder = world.path().to_owned();
    if !world.has_mod() {
        found(Grade::Failed, Trouble::NoMod(folder))
    } else if world.has_current_mod(pose) {
        found(Grade::Ok, Remark::ModInstalled(folder))
    } else {
        found(Grade::Warning, Remark::OtherMod(folder))
    }
}

fn feed(heard: &Heard) -> Finding {
    match (&heard.trouble, heard.current_pose()) {
        (Some(Trouble::NoMod(_)), _) => found(Grade::Skipped, Remark::NeedsMod),
        (Some(Trouble::NoWindow(_) | Trouble::NoX11Window(_) | Trouble::Minimised), _) => {
            found(Grade::Skipped, Remark::NeedsWindow)
        }
        (Some(Trouble::MenuOpen), _) => found(Grade::Warning, Trouble::MenuOpen),
        (Some(trouble), _) => found(Grade::Failed, trouble.clone()),
        (None, Some(_)) => found(Grade::Ok, Remark::PosesComing),
        (None, None) => found(Grade::Failed, Remark::NoPoseYet),
    }
}

fn position(heard: &Heard) -> Finding {
    match heard
        .current_pose()
        .and_then(|pose| pose.position().zip(pose.heading))
    {
        Some((at, heading)) => found(
            Grade::Ok,
            Remark::Pose {
                at,
                degrees: heading.degrees(),
            },
        ),
        None => found(Grade::Skipped, Remark::NeedsFeed),
    }
}
