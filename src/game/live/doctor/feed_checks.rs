//! The checks for a game whose pose comes from its feed alone.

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
    let shown = world.path().display().to_string();
    if !world.has_mod() {
        found(Grade::Failed, Trouble::NoMod(shown))
    } else if world.has_current_mod() {
        found(Grade::Ok, format!("Installed in {shown}."))
    } else {
        let advice =
            format!("Run `gridpilot setup --luanti \"{shown}\"`, and open the world again.");
        found(
            Grade::Warning,
            format!("It is not this gridpilot's. {advice}"),
        )
    }
}

fn feed(heard: &Heard) -> Finding {
    match (&heard.trouble, heard.current_pose()) {
        (Some(Trouble::NoMod(_)), _) => found(Grade::Skipped, "It needs the mod."),
        (Some(Trouble::NoWindow(_) | Trouble::NoX11Window(_) | Trouble::Minimised), _) => {
            found(Grade::Skipped, "It needs the window.")
        }
        (Some(Trouble::MenuOpen), _) => found(Grade::Warning, Trouble::MenuOpen),
        (Some(trouble), _) => found(Grade::Failed, trouble),
        (None, Some(_)) => found(Grade::Ok, "Poses are coming."),
        (None, None) => found(
            Grade::Failed,
            "No pose has come yet. Give --wait more time.",
        ),
    }
}

fn position(heard: &Heard) -> Finding {
    match heard
        .current_pose()
        .and_then(|pose| pose.position().zip(pose.heading))
    {
        Some((at, heading)) => found(
            Grade::Ok,
            format!("{at}, heading {:.0}.", heading.degrees()),
        ),
        None => found(Grade::Skipped, "It needs the feed."),
    }
}
