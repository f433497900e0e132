//! The user's own program for making a teleport.

use std::process::{Command, Stdio};

use crate::config::Config;

use super::RuntimeFault;
use crate::plan::Teleport;

/// Starts `teleport.command`, if there is one, and does not wait for it. `failed` hears if it fails.
pub(crate) fn run_teleport_command(
    config: &Config,
    map: &str,
    to: &Teleport,
    failed: impl FnOnce(RuntimeFault) + Send + 'static,
) {
    let Some((program, arguments)) = config.teleport.command.split_first() else {
        return;
    };
    let child = Command::new(program)
        .args(arguments.iter().map(|it| filled_in(it, map, to)))
        // Ours are the console's screen, or the bridge's lines.
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let program = program.clone();
    std::thread::spawn(move || match child.and_then(|mut child| child.wait()) {
        Ok(status) if status.success() => {}
        Ok(status) => failed(RuntimeFault::TeleportEnded { program, status }),
        Err(error) => failed(RuntimeFault::TeleportNotRun { program, error }),
    });
}

fn filled_in(argument: &str, map: &str, to: &Teleport) -> String {
    let (at, y) = (to.position.at, to.position.y.unwrap_or_default());
    let holes = [
        ("name}", to.name.clone()),
        ("map}", map.to_owned()),
        ("x}", at.x.to_string()),
        ("y}", y.to_string()),
        ("z}", at.z.to_string()),
    ];
    let mut parts = argument.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        let fill = |(hole, value): &(&str, String)| Some(value.clone() + part.strip_prefix(hole)?);
        done + &holes.iter().find_map(fill).unwrap_or(format!("{{{part}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point3;

    #[test]
    fn holes_are_filled_once_and_other_braces_stay() {
        let to = Teleport {
            name: "gate {x}".into(),
            position: Point3::new(1.5, 2.0, -3.0).into(),
        };
        assert_eq!(
            filled_in(
                r#"{"to": "{name}", "at": [{x},{y},{z}]} {map}{"#,
                "map01",
                &to
            ),
            r#"{"to": "gate {x}", "at": [1.5,2,-3]} map01{"#
        );
    }
}
