//! `gridpilot setup`: gets a game ready to be driven.

mod aids;
mod folders;
mod intake;
mod links;
mod lists;
mod luanti;
mod pictures;
mod readiness;
mod rounds;
mod terrain;

use std::process::ExitCode;

use serde_json::json;

use super::ask::Asker;
use super::doctor::{self, DoctorReport};
use super::{Invocation, NOT_DONE, output, window};
use crate::config::FeedSource;
use crate::config::dirs::setup_dir;
use crate::files;
use crate::game::live::doctor::Doctor;
use crate::say::{Lang, Problem, ensure};
use crate::store::setup::Tool;
use crate::words::command_help as help;
use crate::words::setup as words;
use intake::Intake;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(long, value_name = "DIR", help = help::SETUP_MAAEND)]
    maaend: Option<String>,
    #[arg(long, value_name = "DIR", help = help::SETUP_OK_END_FIELD)]
    ok_end_field: Option<String>,
    #[arg(long, value_name = "ID", help = help::SETUP_ACCOUNT)]
    account: Option<String>,
    #[arg(long, help = help::SETUP_RESTORE)]
    restore: bool,
    #[arg(long, help = help::SETUP_NO_SEARCH)]
    no_search: bool,
    #[arg(long, help = help::SETUP_NO_INPUT)]
    no_input: bool,
    #[arg(long, help = help::SETUP_NO_DOCTOR)]
    no_doctor: bool,
    #[arg(long, value_name = "WORLD", conflicts_with_all = ["maaend", "ok_end_field", "account", "restore"], help = help::SETUP_LUANTI)]
    luanti: Option<String>,
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    if let Some(world) = &args.luanti {
        return luanti::run(world, context);
    }
    let (config, lang) = (&context.config, Lang::spoken());
    let is_luanti = config.feed.source == FeedSource::Luanti;
    ensure!(!is_luanti, words::NAME_THE_WORLD);
    let asker = Asker::new(!context.json && !args.no_input);
    let mut intake = Intake::new(context, asker, args.restore)?;
    intake.tell(lang.pick(words::OPENING));
    let named = [args.maaend.as_deref(), args.ok_end_field.as_deref()];
    let [maaend, ok_end_field] = intake.settle_folders(named, !args.no_search);
    let has_any = maaend.is_some() || ok_end_field.is_some();
    let refusal = intake.failures.iter().cloned().reduce(words::both);
    if !has_any && let Some(refusal) = refusal {
        return Err(refusal);
    }

    let _only_run = files::lock(&setup_dir(config).join("run"))?;
    intake.begin([(Tool::MaaEnd, &maaend), (Tool::OkEndField, &ok_end_field)])?;
    let mut rounds = Vec::new();
    // The items come first: terrains and routes are checked against them.
    if let Some(top) = &ok_end_field {
        intake.take_grids(top);
        intake.take_items(top);
    }
    if let Some(top) = &maaend {
        let listed = intake.read_frames(top);
        let pictures = intake.take_pictures(top, &listed);
        intake.take_pack(top, &listed);
        intake.choose_ground();
        intake.place_frames(top, &listed, &pictures);
        intake.take_aids(top);
        intake.take_marks(top, args.account.as_deref());
        rounds = intake.take_routes(top);
    } else {
        intake.choose_ground();
    }
    intake.note_own_files();
    intake.save()?;

    let is_whole = has_any && intake.failures.is_empty();
    intake.tell("");
    intake.tell(match intake.example(&rounds) {
        _ if !has_any => lang.pick(words::NOTHING_FOUND).into(),
        Some(name) => words::run_a_round(lang, &argument(name)),
        None if !rounds.is_empty() => lang.pick(words::NO_ROUND_IS_READY).into(),
        None => lang.pick(words::OPEN_THE_CONSOLE).into(),
    });
    if has_any && !is_whole {
        intake.tell(lang.pick(words::SOME_FAILED));
    }
    let examined = match has_any && !args.no_doctor {
        true => examine(&intake, context)?,
        false => None,
    };
    if context.json {
        output::json(&json!({
            "ok": is_whole, "maaend": maaend, "ok_end_field": ok_end_field,
            "findings": intake.findings, "rounds": rounds, "doctor": examined,
        }))?;
    }
    refusal.map_or(Ok(ExitCode::from(if is_whole { 0 } else { NOT_DONE })), Err)
}

/// Runs `doctor`, if there is a game to look at. What it finds is no failure of the set-up.
fn examine(intake: &Intake, context: &Invocation) -> Result<Option<DoctorReport>, Problem> {
    intake.tell("");
    if window::offer_rights(context, intake.asker, ["doctor".into()])? {
        return Ok(None);
    }
    match Doctor::open(&context.config) {
        Ok(doctor) if doctor.sees_window() => {
            let usual = doctor::Args::usual()?;
            return doctor::consult(doctor, &usual, intake.asker, context).map(Some);
        }
        Ok(_) => intake.tell(intake.lang.pick(words::NO_GAME)),
        Err(error) => intake.tell(words::no_doctor(intake.lang, error)),
    }
    Ok(None)
}

/// `text` as it would be typed in a command.
fn argument(text: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "/\\:._-".contains(it);
    let quote = if text.chars().all(is_plain) { "" } else { "\"" };
    format!("{quote}{text}{quote}")
}
