//! `doctor`: checks the set-up for `--live`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args as _, FromArgMatches};
use serde::Serialize;

use super::ask::Asker;
use super::launch::hotkey_warnings;
use super::{Invocation, MapArgs, NOT_DONE, output, wrap};
use crate::config::dirs;
use crate::config::{Config, GaitKey, GameConfig};
use crate::files::{printable, printable_lines};
use crate::game::live::doctor::{self, Check, Doctor, Grade, Measurement, ROOM_M};
use crate::runtime::guard_exits;
use crate::words::{self, Lang};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    looking: Looking,

    /// Measure the turn gain and the speeds without asking. It moves the character
    #[arg(long)]
    measure: bool,

    /// Measure, and write the result to the config file, without asking
    #[arg(long)]
    save: bool,
}

impl Args {
    /// As when none is given.
    pub fn usual() -> Result<Self, clap::Error> {
        let command = Self::augment_args(clap::Command::new("doctor"));
        Self::from_arg_matches(&command.try_get_matches_from(["doctor"])?)
    }
}

/// What the checks go by.
#[derive(clap::Args)]
pub(super) struct Looking {
    #[command(flatten)]
    map: MapArgs,

    /// How long to wait for the window, the minimap and the feed
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(..=600))]
    wait: u64,
}

impl Looking {
    pub fn examine(&self, doctor: &Doctor, config: &Config, lang: Lang) -> Vec<Check> {
        output::note(format!(
            "Looking at the game for up to {} s. Keep it in view, and stand still in the open world.",
            self.wait
        ));
        let mut checks = doctor.examine(&self.map.source(config), Duration::from_secs(self.wait));
        checks.push(hotkeys_check(config, lang));
        checks
    }
}

#[derive(Default, Serialize)]
pub(super) struct DoctorReport {
    ok: bool,
    checks: Vec<Check>,
    measured: Option<Measurement>,
    saved_to: Option<String>,
}

impl DoctorReport {
    pub fn of(checks: Vec<Check>) -> Self {
        Self {
            ok: checks.iter().all(|check| check.verdict != Grade::Failed),
            checks,
            ..Self::default()
        }
    }
}

fn show(check: &Check, context: &Invocation) -> io::Result<()> {
    if context.json {
        return Ok(());
    }
    let lang = output::lang();
    let mark = match check.verdict {
        Grade::Ok => lang.pick(words::setup::OK),
        Grade::Warning => lang.pick(words::setup::WARNING),
        Grade::Failed => lang.pick(words::setup::FAILED),
        Grade::Skipped => "-",
    };
    let name = words::doctor::check_name(lang, check.name);
    let message = words::translated(lang, &printable_lines(&check.message));
    output::verbatim(wrap::finding(mark, name, &message))
}

pub(super) fn run(args: Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    let asker = Asker::new(!context.json);
    let report = consult(Doctor::open(&context.config)?, &args, asker, context)?;
    if context.json {
        output::json(&report)?;
    }
    Ok(ExitCode::from(if report.ok { 0 } else { NOT_DONE }))
}

/// Shows the checks, and then measures and saves if that is wanted.
pub(super) fn consult(
    mut doctor: Doctor,
    args: &Args,
    asker: Asker,
    context: &Invocation,
) -> anyhow::Result<DoctorReport> {
    let mut report = DoctorReport::of(args.looking.examine(
        &doctor,
        &context.config,
        output::lang(),
    ));
    for check in &report.checks {
        show(check, context)?;
    }
    let has_position = report
        .checks
        .iter()
        .any(|check| check.name == "position" && check.verdict == Grade::Ok);
    let offer = format!(
        "Measure turning and speeds? The character will run about, and needs {ROOM_M} m of open ground."
    );
    if args.measure || args.save || (has_position && asker.agrees(offer, false)) {
        output::note(format!(
            "Bring the game to the front and let go of the mouse. {} stops it.",
            context.config.input.stop_hotkey.to_string().to_uppercase()
        ));
        guard_exits();
        let result = doctor.measure();
        let check = measurement_check(&result, &context.config.game);
        show(&check, context)?;
        report.checks.push(check);
        report.ok &= result.is_ok();
        report.measured = result.ok();
    }
    drop(doctor);

    let path = config_path(context);
    let shown_path = printable(&path.to_string_lossy());
    if let Some(measured) = &report.measured {
        if args.save || asker.agrees(format!("Save these in {shown_path}?"), false) {
            doctor::save(&path, &context.config.game.name, measured)?;
            output::note(format!("Saved in {shown_path}."));
            report.saved_to = Some(path.to_string_lossy().into_owned());
        } else {
            output::note("Not saved. `gridpilot doctor --save` measures and saves.");
        }
    }
    Ok(report)
}

fn hotkeys_check(config: &Config, lang: Lang) -> Check {
    let (verdict, message) = match &hotkey_warnings(config, lang)[..] {
        [] => {
            let [pause, stop] = [config.input.pause_hotkey, config.input.stop_hotkey]
                .map(|key| key.to_string().to_uppercase());
            (Grade::Ok, words::trip::hotkeys(lang, &pause, &stop))
        }
        warnings => (Grade::Warning, warnings.join(" ")),
    };
    Check {
        name: "hotkeys",
        verdict,
        message,
    }
}

fn measurement_check(
    result: &Result<Measurement, doctor::MeasureError>,
    game: &GameConfig,
) -> Check {
    let (verdict, message) = match result {
        Ok(found) if [game.walk, game.sprint] == [GaitKey::None; 2] => (
            Grade::Ok,
            format!(
                "{} degrees a count; moves at {} m/s.",
                found.degrees_per_count, found.run_speed
            ),
        ),
        Ok(found) => (
            Grade::Ok,
            format!(
                "{} degrees a count; walks at {}, runs at {} and sprints at {} m/s.",
                found.degrees_per_count, found.walk_speed, found.run_speed, found.sprint_speed
            ),
        ),
        Err(error) => (Grade::Failed, error.to_string()),
    };
    Check {
        name: "measurement",
        verdict,
        message,
    }
}

fn config_path(context: &Invocation) -> PathBuf {
    (context.config_files.top()).map_or_else(dirs::user_file, PathBuf::from)
}
