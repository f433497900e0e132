//! `place`: named points.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::map_args::WhichMap;
use super::round::{ReachArg, StopArgs};
use super::{Invocation, output};
use crate::files;
use crate::geo::Spot;
use crate::store::places::{self, Selection};
use crate::store::{Place, Round, Store};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Name a point, or move the place of that name; with no map it is on every map
    Add {
        /// Any text that is not itself a point
        name: String,
        /// Where it is
        #[arg(value_name = "X,[Y,]Z", value_parser = super::point)]
        at: Spot,
        #[command(flatten)]
        map: WhichMap,
    },
    /// List the places
    List(WhichMap),
    /// Forget a place, or with a final * all whose names start that way
    Remove {
        /// The place
        name: String,
        #[command(flatten)]
        map: WhichMap,
    },
    /// Add places from a CSV file or from ok-end-field's summary.json
    Import(ImportArgs),
    /// Write the places as CSV
    Export {
        /// Where to write them
        file: PathBuf,
        #[command(flatten)]
        map: WhichMap,
    },
}

#[derive(clap::Args)]
pub(super) struct ImportArgs {
    /// A CSV file with the columns name, x, z and perhaps y, or a summary.json
    file: PathBuf,
    #[command(flatten)]
    map: WhichMap,
    /// Only this item, or failing that, names that contain it; may be repeated
    #[arg(long = "item", value_name = "TEXT")]
    items: Vec<String>,
    /// Take the places nearest to this point first
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point)]
    near: Option<Spot>,
    /// Take at most this many
    #[arg(long, value_name = "N")]
    limit: Option<std::num::NonZeroUsize>,
    /// Also make a round of them, with this name
    #[arg(long, value_name = "NAME")]
    round: Option<String>,
    #[command(flatten)]
    reach: ReachArg,
    #[command(flatten, next_help_heading = "For each stop of the round")]
    stop: StopArgs,
}

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
    let store = Store::open(&context.config);
    let id = |map: &WhichMap| map.named().map(Option::unwrap_or_default);
    match command {
        Command::Add { name, at, map } => {
            let place = Place::new(&name, &id(&map)?, at);
            let text = match store.places().update(|places| places.set(place.clone()))? {
                Some(old) => format!("Moved {} from {old} to {at}", place.name),
                None => format!("Added {} at {at}", place.name),
            };
            context.report(&place, text)?;
        }
        Command::List(map) => {
            let places = store.places().load()?;
            let places: Vec<&Place> = places.on(&id(&map)?).collect();
            let line = |place: &&Place| {
                let map = if place.map.is_empty() {
                    "any map"
                } else {
                    &place.map
                };
                format!(
                    "{map:8} {:9.1} {:9.1}  {}{}",
                    place.at.x,
                    place.at.z,
                    place.name,
                    output::height(place.y)
                )
            };
            let text = output::lines_or(
                places.iter().map(line),
                "No places; see `gridpilot place add` and `place import`",
            );
            context.report(&json!({ "places": places }), text)?;
        }
        Command::Remove { name, map } => {
            let (count, backup) = store.remove_places(&id(&map)?, &name)?;
            let mut text = format!("Removed {}", output::counted(count, "place"));
            if let Some(path) = &backup {
                let path = path.display();
                text += &format!("\nTo bring them back: gridpilot place import \"{path}\"");
            }
            let backup = backup.as_deref().map(Path::to_string_lossy);
            context.report(&json!({ "removed": count, "backup": backup }), text)?;
        }
        Command::Import(args) => import(args, &store, context)?,
        Command::Export { file, map } => {
            let places = store.places().load()?;
            let places: Vec<&Place> = places.on(&id(&map)?).collect();
            let header = places::to_csv([]);
            let is_export = |head: &[u8]| head.starts_with(header.trim_end().as_bytes());
            files::check_output(&file, [], is_export)?;
            files::write_atomic(&file, places::to_csv(places.iter().copied()))?;
            let text = format!(
                "Wrote {} to {}",
                output::counted(places.len(), "place"),
                file.display()
            );
            context.report(&json!({ "exported": places.len() }), text)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn import(args: ImportArgs, store: &Store, context: &Invocation) -> anyhow::Result<()> {
    let selection = Selection {
        map: args.map.named()?.unwrap_or_default(),
        items: args.items,
        near: args.near,
        limit: args.limit.map(Into::into),
    };
    let found = places::read(&args.file, &selection)?;
    // The round is made inside the update, so that if it cannot be, nothing is imported.
    let imported = store.places().update(|places| {
        let imported = places.import(found);
        if let Some(name) = &args.round {
            let mut round = Round::made();
            args.reach.apply(&mut round);
            args.stop.apply(round.add_places(&imported.places)?);
            store
                .round(name)
                .create(round, false)
                .map_err(|error| error.to_string())?;
        }
        Ok(imported)
    })?;
    let known = imported.places.len() - imported.added;
    let mut text = format!("Added {}", output::counted(imported.added, "place"));
    if known > 0 {
        text += &format!("; {known} already known");
    }
    if let Some(name) = &args.round {
        text += &format!("\nWrote the round {}", store.round(name).path.display());
    }
    let value =
        json!({ "added": imported.added, "already_known": known, "places": imported.places });
    Ok(context.report(&value, text)?)
}
