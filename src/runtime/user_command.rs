//! The user's own programs, for making a teleport and for telling them the news.

use std::io;
use std::process::{Command, ExitStatus, Stdio};

use super::RuntimeFault;
use crate::config::Config;
use crate::plan::Teleport;

#[derive(Debug)]
pub(crate) enum CommandFault {
    Ended { program: String, status: ExitStatus },
    NotRun { program: String, error: io::Error },
}

/// What `{name}` stands for in an argument. It is also in the variable `GRIDPILOT_NAME`, from which
/// a script can take it without reading it as code.
type Hole = (&'static str, String);

/// Starts `command`, unless it is empty, and does not wait for it. `ended` hears how it went.
pub(super) fn run_user_command(
    command: &[String],
    holes: &[Hole],
    ended: impl FnOnce(Result<(), CommandFault>) + Send + 'static,
) {
    let Some((program, arguments)) = command.split_first() else {
        return;
    };
    let variable =
        |(name, value): &Hole| (format!("GRIDPILOT_{}", name.to_uppercase()), value.clone());
    let child = Command::new(program)
        .args(arguments.iter().map(|it| filled_in(it, holes)))
        .envs(holes.iter().map(variable))
        // Ours are the console's screen, or the bridge's lines.
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let program = program.clone();
    match child {
        // This is told at once, since the process may be about to end.
        Err(error) => ended(Err(CommandFault::NotRun { program, error })),
        Ok(mut child) => drop(std::thread::spawn(move || {
            ended(match child.wait() {
                Ok(status) if status.success() => Ok(()),
                Ok(status) => Err(CommandFault::Ended { program, status }),
                Err(error) => Err(CommandFault::NotRun { program, error }),
            })
        })),
    }
}

/// The same for `teleport.command`.
pub(crate) fn run_teleport_command(
    config: &Config,
    map: &str,
    to: &Teleport,
    ended: impl FnOnce(Result<(), RuntimeFault>) + Send + 'static,
) {
    run_user_command(
        &config.teleport.command,
        &teleport_holes(map, to),
        |result| ended(result.map_err(RuntimeFault::TeleportCommand)),
    );
}

fn teleport_holes(map: &str, to: &Teleport) -> [Hole; 5] {
    let (at, y) = (to.position.at, to.position.y.unwrap_or_default());
    [
        ("name", to.name.clone()),
        ("map", map.to_owned()),
        ("x", at.x.to_string()),
        ("y", y.to_string()),
        ("z", at.z.to_string()),
    ]
}

fn filled_in(argument: &str, holes: &[Hole]) -> String {
    let mut parts = argument.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        let fill = |(name, value): &Hole| {
            Some(value.clone() + part.strip_prefix(name)?.strip_prefix('}')?)
        };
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
                &teleport_holes("map01", &to)
            ),
            r#"{"to": "gate {x}", "at": [1.5,2,-3]} map01{"#
        );
    }
}
