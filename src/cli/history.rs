//! `gridpilot history`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jiff::tz::TimeZone;
use serde_json::json;

use super::{Invocation, output};
use crate::files;
use crate::say::{Lang, Problem};
use crate::store::history::{self, Totals, Visit};
use crate::store::{Realm, Store};
use crate::words::{Counted, command_help as help, day as words, store_commands};

/// More than these would scroll the newest off the screen.
const DAYS_SHOWN: usize = 14;
const FAILING_SHOWN: usize = 10;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(long, help = help::HISTORY_SIMULATOR)]
    simulator: bool,
    #[arg(long, value_name = "N", value_parser = super::usage::whole::<u64>(1..=history::MOST_DAYS.into()), help = help::HISTORY_DAYS)]
    days: Option<u64>,
    #[arg(long, value_name = "FILE", help = help::HISTORY_CSV)]
    csv: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    let (lang, zone) = (Lang::spoken(), TimeZone::system());
    let (world, none) = match args.simulator {
        true => (Realm::Simulator, words::NO_REHEARSALS),
        false => (Realm::Game, words::NO_HISTORY),
    };
    let start = args
        .days
        .and_then(|days| history::start_of_last(days as u32));
    let visits = Store::open(&context.config).history(world).since(start)?;
    if let Some(file) = &args.csv {
        let header = history::to_csv(&[], &zone);
        files::check_output(file, [], |head| {
            head.starts_with(header.trim_end().as_bytes())
        })?;
        files::write_atomic(file, history::to_csv(&visits, &zone))?;
        let text = store_commands::exported(lang, Counted(visits.len(), words::VISIT), file);
        context.report(&json!({ "exported": visits.len() }), text)?;
    } else if context.json {
        let _speaking = super::progress::speaking();
        let mut out = BufWriter::new(io::stdout().lock());
        for visit in visits.iter().filter(|it| it.skipped.is_none()) {
            writeln!(out, "{}", serde_json::to_string(visit)?)?;
        }
        out.flush()?;
    } else if visits.is_empty() {
        output::line(lang.pick(none))?;
    } else {
        let shown = args.days.map_or(DAYS_SHOWN, |it| it as usize);
        output::line(totals_text(lang, &visits, &zone, shown))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn totals_text(lang: Lang, visits: &[Visit], zone: &TimeZone, days_shown: usize) -> String {
    let Totals { days, failing } = Totals::of(visits, zone);
    let (earlier, days) = days.split_at(days.len().saturating_sub(days_shown));
    let mut lines =
        Vec::from_iter((!earlier.is_empty()).then(|| words::earlier_days(lang, earlier.len())));
    let rows = days.iter().flat_map(|day| {
        let all = words::tally_row(
            lang,
            &day.day.to_string(),
            lang.pick(words::ALL_STOPS),
            &day.all,
        );
        let items = (day.items.iter()).map(|(item, tally)| words::tally_row(lang, "", item, tally));
        [all].into_iter().chain(items)
    });
    lines.push(output::table(lang.pick(words::HISTORY_COLUMNS), rows));
    if !failing.is_empty() {
        lines.push(format!("\n{}", lang.pick(words::KEEP_FAILING)));
        lines.extend(
            failing
                .iter()
                .take(FAILING_SHOWN)
                .map(|it| words::failing(lang, it)),
        );
        let more = failing
            .len()
            .checked_sub(FAILING_SHOWN)
            .filter(|&it| it > 0);
        lines.extend(more.map(|it| words::and_more(lang, it)));
    }
    lines.join("\n")
}
