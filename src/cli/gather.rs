//! `gridpilot gather`.

use std::process::ExitCode;

use jiff::{Timestamp, Zoned};
use serde_json::json;

use super::ask::{Asker, chosen};
use super::round_run::{Running, follow};
use super::{Invocation, output};
use crate::runtime::{DayOrder, PilotCommand, Wish, gatherables, next_time_of_day};
use crate::say::{Lang, Problem};
use crate::words::{command_help as help, day as words};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "ITEM", help = help::GATHER_ITEMS)]
    items: Vec<String>,
    #[arg(long, value_name = "N", value_parser = super::usage::whole::<u64>(1..=u32::MAX.into()), help = help::GATHER_COUNT)]
    count: Option<u64>,
    #[arg(long, value_name = "HH:MM", value_parser = time_of_day, help = help::GATHER_UNTIL)]
    until: Option<Timestamp>,
    #[arg(long, help = help::GATHER_ALL)]
    all: bool,
    #[command(flatten)]
    running: Running,
}

fn time_of_day(text: &str) -> Result<Timestamp, Problem> {
    next_time_of_day(text, &Zoned::now())
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    let (config, launch) = (&context.config, &args.running.launch);
    let items = match args.items.is_empty() {
        true => offer(&args.running, context)?,
        false => args.items,
    };
    if items.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    let wish = Wish {
        items,
        count: args.count.map(|it| it as usize),
        until: args.until,
        ignores_regrowth: args.all,
    };
    let first = match launch.from.is_some() && !launch.map.source(config).is_named() {
        true => wish.first_round(config)?,
        false => None,
    };
    let command = PilotCommand::StartDay(DayOrder::Gather(wish));
    follow(command, first, &args.running, context)
}

/// Lists what can be gathered, and gives what is chosen of it.
fn offer(running: &Running, context: &Invocation) -> Result<Vec<String>, Problem> {
    let (lang, world) = (
        Lang::spoken(),
        running.launch.options(&context.config).world(),
    );
    let items = gatherables(&context.config, world)?;
    let rows = (1..)
        .zip(&items)
        .map(|(number, it)| words::item_row(lang, number, it));
    let text = match items.is_empty() {
        true => lang.pick(words::NO_ITEMS).into(),
        false => output::table(lang.pick(words::ITEM_COLUMNS), rows),
    };
    context.report(&json!({ "items": items }), text)?;
    let asker = Asker::new(!context.json && !items.is_empty());
    if !asker.is_heard() && !items.is_empty() && !context.json {
        output::note(lang.pick(words::NAME_ITEMS));
    }
    let answer = asker
        .answer(lang.pick(words::WHICH_ITEMS))
        .unwrap_or_default();
    let parts = answer.split([',', '，', '、']).map(str::trim);
    // An English name may have spaces in it.
    let typed =
        parts.flat_map(
            |part| match items.iter().any(|it| it.english.eq_ignore_ascii_case(part)) {
                true => vec![part],
                false => part.split_whitespace().collect(),
            },
        );
    Ok(Vec::from_iter(typed.map(|it| {
        chosen(it, &items).map_or(it, |it| &it.item).to_owned()
    })))
}
