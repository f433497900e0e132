//! `teleport`: the points that routes may begin at.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::map_args::WhichMap;
use super::{Invocation, output};
use crate::files::FileError;
use crate::geo::Spot;
use crate::say::{Lang, Problem, ensure};
use crate::store::{Place, Store, TeleportPoint, teleports};
use crate::words::Counted;
use crate::words::command_help as help;
use crate::words::map_name;
use crate::words::store_commands as words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::TELEPORT_LIST)]
    List(WhichMap),
    #[command(about = help::TELEPORT_ADD)]
    Add {
        #[arg(help = help::TELEPORT_ADD_NAME)]
        name: String,
        #[arg(value_name = "X,[Y,]Z", value_parser = super::point, help = help::TELEPORT_ADD_AT)]
        at: Spot,
        #[command(flatten)]
        map: WhichMap,
    },
    #[command(about = help::TELEPORT_IMPORT)]
    Import {
        #[arg(help = help::PLACE_IMPORT_FILE)]
        file: PathBuf,
        #[command(flatten)]
        map: WhichMap,
    },
    #[command(about = help::TELEPORT_LOCK)]
    Lock(NamedPoint),
    #[command(about = help::TELEPORT_UNLOCK)]
    Unlock(NamedPoint),
    #[command(about = help::TELEPORT_REMOVE)]
    Remove(NamedPoint),
}

#[derive(clap::Args)]
pub(super) struct NamedPoint {
    #[arg(help = help::TELEPORT_NAME)]
    name: String,
    #[command(flatten)]
    map: WhichMap,
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    let stored = Store::open(&context.config).teleports();
    let lang = Lang::spoken();
    let counted = |count| Counted(count, words::TELEPORT);
    let any_or = |map: &WhichMap| map.named(&context.config).map(Option::unwrap_or_default);
    let (value, text) = match &command {
        Command::List(map) => {
            let points = stored.load()?.on(&any_or(map)?);
            let text = output::lines_or(points.iter().map(line), lang.pick(words::NO_TELEPORTS));
            (json!({ "teleports": points }), text)
        }
        Command::Add { name, at, map } => {
            let point = Place::new(name, &map.id(&context.config)?, *at);
            ensure!(!point.name.is_empty(), words::NAME_THE_POINT);
            let added = stored.change(|all| all.import(vec![point]))?.places.pop();
            let point = added.ok_or_else(|| words::teleport_exists(*at))?;
            let text = words::teleport_added(lang, &point.name, *at, &point.map);
            (json!(point), text)
        }
        Command::Import { file, map } => {
            let mut points = teleports::read(file, &any_or(map)?)?;
            ensure!(
                !points.is_empty(),
                FileError::new(file, words::NONE_ON_THAT_MAP)
            );
            if points.iter().any(|point| point.map.is_empty()) {
                let id = map.id(&context.config)?;
                let unnamed = points.iter_mut().filter(|point| point.map.is_empty());
                unnamed.for_each(|point| point.map.clone_from(&id));
            }
            let listed = points.len();
            let added = stored.change(|all| all.import(points))?.added;
            let known = listed - added;
            let text = words::added(lang, counted(added)) + &words::already_known(lang, known);
            (json!({ "added": added, "already_known": known }), text)
        }
        Command::Lock(NamedPoint { name, map }) => {
            let map = any_or(map)?;
            let count = stored.update(|all| all.set_locked(&map, name, true))?.len();
            (
                json!({ "locked": count }),
                words::locked(lang, counted(count)),
            )
        }
        Command::Unlock(NamedPoint { name, map }) => {
            let map = any_or(map)?;
            let count = stored
                .update(|all| all.set_locked(&map, name, false))?
                .len();
            (
                json!({ "unlocked": count }),
                words::unlocked(lang, counted(count)),
            )
        }
        Command::Remove(NamedPoint { name, map }) => {
            let map = any_or(map)?;
            let count = stored.update(|all| all.remove(&map, name))?.len();
            (
                json!({ "removed": count }),
                words::removed(lang, counted(count)),
            )
        }
    };
    context.report(&value, text)?;
    Ok(ExitCode::SUCCESS)
}

fn line(TeleportPoint { place, locked, .. }: &TeleportPoint) -> String {
    let (map, at, height) = (
        output::map_column(map_name(Lang::spoken(), &place.map)),
        place.at,
        output::height(place.y),
    );
    let line = format!("{map} {:9.1} {:9.1}  {}{height}", at.x, at.z, place.name);
    if *locked {
        line + Lang::spoken().pick(words::LOCKED)
    } else {
        line
    }
}
