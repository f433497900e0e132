//! `teleport`: the points that routes may begin at.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;

use super::map_args::WhichMap;
use super::{Invocation, output};
use crate::files::FileError;
use crate::geo::Spot;
use crate::store::{Place, Store, TeleportPoint, teleports};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the teleport points
    List(WhichMap),
    /// Add a teleport point
    Add {
        /// What to call it when a trip waits for it
        name: String,
        /// Where it lands
        #[arg(value_name = "X,[Y,]Z", value_parser = super::point)]
        at: Spot,
        #[command(flatten)]
        map: WhichMap,
    },
    /// Add the points of a CSV file or of ok-end-field's summary.json
    Import {
        /// A CSV file with the columns name, x, z and perhaps y, or a summary.json
        file: PathBuf,
        #[command(flatten)]
        map: WhichMap,
    },
    /// Keep routes from a point that you have yet to unlock in the game
    Lock(Named),
    /// Let routes use a point again
    Unlock(Named),
    /// Forget a point
    Remove(Named),
}

#[derive(clap::Args)]
pub(super) struct Named {
    /// The point; a final * takes every name that starts that way
    name: String,
    #[command(flatten)]
    map: WhichMap,
}

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
    let stored = Store::open(&context.config).teleports();
    let any_or = |map: &WhichMap| map.named().map(Option::unwrap_or_default);
    let (value, text) = match &command {
        Command::List(map) => {
            let points = stored.load()?.on(&any_or(map)?);
            let none = "No teleport points; `gridpilot setup` takes them from ok-end-field, and `gridpilot teleport add` adds one";
            let text = output::lines_or(points.iter().map(line), none);
            (json!({ "teleports": points }), text)
        }
        Command::Add { name, at, map } => {
            let point = Place::new(name, &map.id(&context.config)?, *at);
            ensure!(!point.name.is_empty(), "give the point a name");
            let added = stored.change(|all| all.import(vec![point]))?.places.pop();
            let Some(point) = added else {
                anyhow::bail!("there is a teleport point at ({at}) already");
            };
            let text = format!("Added {} at ({at}) on {}", point.name, point.map);
            (json!(point), text)
        }
        Command::Import { file, map } => {
            let mut points = teleports::read(file, &any_or(map)?)?;
            if points.is_empty() {
                let problem = "none of its teleport points is on that map";
                return Err(FileError::new(file, problem).into());
            }
            if points.iter().any(|point| point.map.is_empty()) {
                let id = map.id(&context.config)?;
                let unnamed = points.iter_mut().filter(|point| point.map.is_empty());
                unnamed.for_each(|point| point.map.clone_from(&id));
            }
            let listed = points.len();
            let added = stored.change(|all| all.import(points))?.added;
            let known = listed - added;
            let text = format!("Added {}; {known} already known", counted(added));
            (json!({ "added": added, "already_known": known }), text)
        }
        Command::Lock(Named { name, map }) => {
            let map = any_or(map)?;
            let count = stored.update(|all| all.set_locked(&map, name, true))?.len();
            (
                json!({ "locked": count }),
                format!("Locked {}", counted(count)),
            )
        }
        Command::Unlock(Named { name, map }) => {
            let map = any_or(map)?;
            let count = stored
                .update(|all| all.set_locked(&map, name, false))?
                .len();
            (
                json!({ "unlocked": count }),
                format!("Unlocked {}", counted(count)),
            )
        }
        Command::Remove(Named { name, map }) => {
            let map = any_or(map)?;
            let count = stored.update(|all| all.remove(&map, name))?.len();
            (
                json!({ "removed": count }),
                format!("Removed {}", counted(count)),
            )
        }
    };
    context.report(&value, text)?;
    Ok(ExitCode::SUCCESS)
}

fn counted(count: usize) -> String {
    output::counted(count, "teleport point")
}

fn line(TeleportPoint { place, locked }: &TeleportPoint) -> String {
    let (map, at, height) = (&place.map, place.at, output::height(place.y));
    let line = format!("{map:8} {:9.1} {:9.1}  {}{height}", at.x, at.z, place.name);
    if *locked { line + "; locked" } else { line }
}
