//! The checks for a game whose pose comes from its feed alone.

use super::Remark;
use super::checks::{Check, Finding, Grade, check, found};
use crate::game::live::Trouble;
use crate::game::live::feed_pose::Heard;
use crate::store::luanti::WorldFolder;

pub(super) fn checks(heard: &Heard, world: Option<&WorldFolder>) -> Vec<Check> {
    let installed = world.map(|world| check("mod", installed(world)));
    let rest = [
        check("feed", feed(heard)),
        check("position", position(heard)),
    ];
    installed.into_iter().chain(rest).collect()
}

fn installed(world: &WorldFolder) -> Finding {
    let folder = world.path().to_owned();
    if !world.has_mod() {
        found(Grade::Failed, Trouble::NoMod(folder))
    } else if world.has_current_mod() {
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
