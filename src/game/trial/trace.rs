//! The truth beside what the navigator saw, thought and did, a line a tick.

use std::io::{self, Write};

use crate::game::sim::{Footing, Truth};
use crate::geo::Point;
use crate::nav::{Controls, Navigator, Observation};

pub(super) fn tick(
    out: &mut dyn Write,
    truth: &Truth,
    seen: &Observation,
    controls: &Controls,
    navigator: &Navigator,
) -> io::Result<()> {
    let (status, at) = (navigator.status(), truth.position.ground());
    let off = |point: Option<Point>| match point {
        Some(point) => format!("{:+.2},{:+.2}", point.x - at.x, point.z - at.z),
        None => "none".to_owned(),
    };
    let mut line = format!(
        "{:7.2} {:<17} at {:.2},{:.2} body {:3.0} camera {:3.0} {:4.1} m/s | pose {} belief {} ±{:.1} | waypoint {} | {:?} {:?} {:?}",
        seen.t,
        controls.state.name(),
        at.x,
        at.z,
        truth.heading.degrees(),
        truth.camera.yaw.degrees(),
        truth.speed,
        off(seen.pose.as_ref().and_then(|pose| pose.position())),
        off(status.position),
        status.position_error_m,
        status.next_waypoint,
        controls.hold,
        controls.tap,
        controls.mouse,
    );
    let pose = seen.pose.as_ref();
    let flags = [
        (truth.touching_wall, "wall"),
        (truth.walking, "walking"),
        (seen.hud.board_prompt, "prompt"),
        (pose.is_some_and(|pose| !pose.position_trusted), "untrusted"),
        (pose.is_some_and(|pose| pose.sync_needed), "sync_needed"),
    ];
    line.extend(
        flags
            .iter()
            .filter(|flag| flag.0)
            .flat_map(|flag| [" ", flag.1]),
    );
    if let Some(floor_y) = status.floor_y {
        line += &format!(" height {:.2} floor {floor_y:.2}", truth.position.y);
    }
    if truth.footing != Footing::Ground {
        line += &format!(" {:.1?} pitch {:.0}", truth.footing, truth.camera.pitch);
    }
    writeln!(out, "{line}")?;
    for event in navigator.events() {
        writeln!(out, "{:7.2} # {event}", seen.t)?;
    }
    Ok(())
}
