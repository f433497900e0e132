//! `gridpilot round import`: a MaaEnd route, or a round that someone shared.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Invocation, round_text};
use crate::config::Config;
use crate::files::{self, FileError, limits};
use crate::runtime::RoundFault;
use crate::say::{Lang, Problem, Say, ensure};
use crate::store::maaend::{Locales, Note, Origin, RouteReader};
use crate::store::maps::MapSource;
use crate::store::setup::{Setup, Tool};
use crate::store::{Round, Store};
use crate::words::command_help as help;
use crate::words::store_commands as words;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = help::ROUND_IMPORT_FILE)]
    file: PathBuf,
    #[arg(long, value_name = "NAME", help = help::ROUND_IMPORT_NAME)]
    name: Option<String>,
    #[arg(long, value_name = "U,V", value_parser = pixel, help = help::ROUND_IMPORT_ORIGIN)]
    origin: Option<[f64; 2]>,
    #[arg(long, help = help::ROUND_NEW_FORCE)]
    force: bool,
}

fn pixel(text: &str) -> Result<[f64; 2], Problem> {
    match super::point(text) {
        Ok(spot) if spot.y.is_none() => Ok([spot.at.x, spot.at.z]),
        _ => Err(words::NOT_A_PIXEL.into()),
    }
}

/// Those of the MaaEnd that `route` lies in, or else of the one that `setup` took in.
fn locales_for(route: &Path, config: &Config) -> Option<Locales> {
    let of_setup = || {
        Locales::in_folder(
            Setup::file(config)
                .load()
                .ok()?
                .folders
                .get(&Tool::MaaEnd)?,
        )
    };
    let route = std::path::absolute(route).ok()?;
    route
        .ancestors()
        .find_map(Locales::in_folder)
        .or_else(of_setup)
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<(), Problem> {
    let store = Store::open(&context.config);
    let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
    let file = store.round(args.name.as_deref().unwrap_or(&stem));
    ensure!(!file.name.is_empty(), words::NAME_THE_ROUND);
    let text = files::read_text(&args.file, limits::CONFIG_BYTES)?;
    let in_file = |problem: Problem| FileError::new(&args.file, problem);

    // No TOML begins as JSON or its comments do.
    let (text, notes, is_in_doubt) = if text.trim_start().starts_with(['{', '/']) {
        let origin = args.origin.map_or(Origin::Unknown, Origin::Given);
        let mut reader = RouteReader::new(&context.config)?;
        reader.locales = locales_for(&args.file, &context.config).unwrap_or_default();
        let route = reader.parse(&text, &args.file, origin);

        let route = route.and_then(|route| route.ok_or(words::NO_WALK.into()));
        let route = route.map_err(in_file)?;

        let is_in_doubt = route.is_in_doubt();
        (route.text, route.notes, is_in_doubt)
    } else {
        ensure!(args.origin.is_none(), words::NEEDLESS_ORIGIN);
        (text, Vec::new(), false)
    };
    let round = Round::parse(&text).map_err(in_file)?;
    ensure!(!round.stops.is_empty(), in_file(RoundFault::NoStops.into()));
    file.create_as(&text, args.force)?;

    let (mut value, mut text) = round_text::described(&file, &round);
    let has_grid = MapSource::new(&context.config, None, None).has_grid_for(&round.map);
    let of_ground = round.lack_of_ground(|_| has_grid);
    let lang = Lang::spoken();
    for note in notes.iter().chain(&of_ground.map(Note::Lack)) {
        text += &words::note(lang, &note.say(lang));
    }
    value["notes"] = notes.iter().map(|note| note.say(Lang::En)).collect();
    value["frame_in_doubt"] = json!(is_in_doubt);
    Ok(context.report(&value, text)?)
}
