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
use crate::files::printable_lines;
use crate::game::live::doctor::{self, Check, Doctor, Grade, Measurement, ROOM_M};
use crate::runtime::guard_exits;
use crate::say::{Lang, Problem};
use crate::words::command_help as help;
use crate::words::{self, doctor as said};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    looking: Looking,

    #[arg(long, help = help::DOCTOR_MEASURE)]
    measure: bool,

    #[arg(long, help = help::DOCTOR_SAVE)]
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

    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = super::usage::whole::<u64>(0..=600), help = help::DOCTOR_WAIT)]
    wait: u64,
}

impl Looking {
    pub fn examine(&self, doctor: &Doctor, config: &Config) -> Vec<Check> {
        output::note(said::looking(Lang::spoken(), self.wait));
        let mut checks = doctor.examine(&self.map.source(config), Duration::from_secs(self.wait));
        checks.push(hotkeys_check(config));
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
    let lang = Lang::spoken();
    let mark = match check.verdict {
        Grade::Ok => lang.pick(words::setup::OK),
        Grade::Warning => lang.pick(words::setup::WARNING),
        Grade::Failed => lang.pick(words::setup::FAILED),
        Grade::Skipped => "-",
    };
    let name = said::check_name(lang, check.name);
    let message = printable_lines(&check.message.say(lang));
    output::line(wrap::finding(mark, name, &message))
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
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
) -> Result<DoctorReport, Problem> {
    let mut report = DoctorReport::of(args.looking.examine(&doctor, &context.config));
    let lang = Lang::spoken();
    for check in &report.checks {
        show(check, context)?;
    }
    let has_position = report
        .checks
        .iter()
        .any(|check| check.name == "position" && check.verdict == Grade::Ok);
    let offer = said::offer_to_measure(lang, ROOM_M);
    if args.measure || args.save || (has_position && asker.agrees(offer, false)) {
        let stop = context.config.input.stop_hotkey.label();
        output::note(said::measuring(lang, &stop));
        guard_exits();
        let result = doctor.measure().map_err(Problem::from);
        let check = measurement_check(&result, &context.config.game);
        show(&check, context)?;
        report.checks.push(check);
        report.ok &= result.is_ok();
        report.measured = result.ok();
    }
    drop(doctor);

    let path = config_path(context);

    if let Some(measured) = &report.measured {
        if args.save || asker.agrees(said::offer_to_save(lang, &path), false) {
            doctor::save(&path, &context.config.game.name, measured)?;
            output::note(said::saved(lang, &path));
            report.saved_to = Some(path.to_string_lossy().into_owned());
        } else {
            output::note(lang.pick(said::NOT_SAVED));
        }
    }
    Ok(report)
}

fn hotkeys_check(config: &Config) -> Check {
    let [pause, stop] =
        [config.input.pause_hotkey, config.input.stop_hotkey].map(|key| key.label());
    let (verdict, message) = match hotkey_warnings(config, Lang::En).is_empty() {
        true => (
            Grade::Ok,
            words::in_both(|lang| words::trip::hotkeys(lang, &pause, &stop)),
        ),
        false => (
            Grade::Warning,
            words::in_both(|lang| hotkey_warnings(config, lang).join(" ")),
        ),
    };
    Check {
        name: "hotkeys",
        verdict,
        message,
    }
}

fn measurement_check(result: &Result<Measurement, Problem>, game: &GameConfig) -> Check {
    let (verdict, message) = match result {
        Ok(found) if [game.walk, game.sprint] == [GaitKey::None; 2] => (
            Grade::Ok,
            said::one_speed(found.degrees_per_count, found.run_speed),
        ),
        Ok(found) => (
            Grade::Ok,
            said::speeds(
                found.degrees_per_count,
                found.walk_speed,
                found.run_speed,
                found.sprint_speed,
            ),
        ),
        Err(error) => (Grade::Failed, error.clone()),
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
