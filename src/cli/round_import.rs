//! `gridpilot round import`: a MaaEnd route, or a round that someone shared.

use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use super::{Invocation, round};
use crate::files::{self, FileError, limits};
use crate::store::maaend::{Origin, RouteReader};
use crate::store::maps::MapSource;
use crate::store::{Round, Store};

#[derive(clap::Args)]
pub(super) struct Args {
    /// One of MaaEnd's routes, or a round's .toml file
    file: PathBuf,
    /// What to call the round [default: the file's name]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// The pixel of the world's origin in the route's picture, where setup has not found it
    #[arg(long, value_name = "U,V", value_parser = pixel)]
    origin: Option<[f64; 2]>,
    /// Replace the round if it exists
    #[arg(long)]
    force: bool,
}

fn pixel(text: &str) -> Result<[f64; 2], &'static str> {
    match super::point(text) {
        Ok(spot) if spot.y.is_none() => Ok([spot.at.x, spot.at.z]),
        _ => Err("a pixel is two numbers, U,V, such as 1248,288"),
    }
}

pub(super) fn run(args: Args, context: &Invocation) -> anyhow::Result<()> {
    let store = Store::open(&context.config);
    let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
    let file = store.round(args.name.as_deref().unwrap_or(&stem));
    ensure!(!file.name.is_empty(), "give the round a name, with --name");
    let text = files::read_text(&args.file, limits::CONFIG_BYTES)?;
    let in_file = |problem| FileError::new(&args.file, problem);

    // No TOML begins as JSON or its comments do.
    let (text, notes, is_in_doubt) = if text.trim_start().starts_with(['{', '/']) {
        let origin = args.origin.map_or(Origin::Unknown, Origin::Given);
        let route = RouteReader::new(&store)?.parse(&text, origin);
        let none =
            "it has no MapNavigateAction or MapTrackerMove with a path, so it is not a route";
        let route = route.and_then(|route| route.ok_or(none.into()));
        let route = route.map_err(in_file)?;
        let notes = Vec::from_iter(route.notes.iter().map(ToString::to_string));
        let is_in_doubt = route.is_in_doubt();
        (route.text, notes, is_in_doubt)
    } else {
        ensure!(
            args.origin.is_none(),
            "--origin is for MaaEnd's routes; a round is in metres already"
        );
        (text, Vec::new(), false)
    };
    let round = Round::parse(&text).map_err(in_file)?;
    if round.stops.is_empty() {
        return Err(in_file("it has no stops; add some first".into()).into());
    }
    file.create_as(&text, args.force)?;

    let (mut value, mut text) = round::described(&file, &round);
    let has_grid = MapSource::new(&context.config, None, None).has_grid_for(&round.map);
    let of_ground = round.lack_of_ground(|_| has_grid);
    let said = notes
        .iter()
        .cloned()
        .chain(of_ground.map(|it| it.to_string()));
    text.extend(said.map(|note| format!("\nNote: {note}")));
    (value["notes"], value["frame_in_doubt"]) = (json!(notes), json!(is_in_doubt));
    Ok(context.report(&value, text)?)
}
