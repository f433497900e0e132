//! `place`: named points.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::map_args::WhichMap;
use super::round::{ReachArg, StopArgs};
use super::{Invocation, output};
use crate::files;
use crate::geo::Spot;
use crate::nav::Items;
use crate::say::{Lang, Problem};
use crate::store::places::{self, Selection, item_of};
use crate::store::{Place, Round, Store};
use crate::words::Counted;
use crate::words::command_help as help;
use crate::words::map_name;
use crate::words::store_commands as words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::PLACE_ADD)]
    Add {
        #[arg(help = help::PLACE_ADD_NAME)]
        name: String,
        #[arg(value_name = "X,[Y,]Z", value_parser = super::point, help = help::PLACE_ADD_AT)]
        at: Spot,
        #[command(flatten)]
        map: WhichMap,
    },
    #[command(about = help::PLACE_LIST)]
    List(WhichMap),
    #[command(about = help::PLACE_REMOVE)]
    Remove {
        #[arg(help = help::PLACE_REMOVE_NAME)]
        name: String,
        #[command(flatten)]
        map: WhichMap,
    },
    #[command(about = help::PLACE_IMPORT)]
    Import(ImportArgs),
    #[command(about = help::PLACE_EXPORT)]
    Export {
        #[arg(help = help::PLACE_EXPORT_FILE)]
        file: PathBuf,
        #[command(flatten)]
        map: WhichMap,
    },
}

#[derive(clap::Args)]
pub(super) struct ImportArgs {
    #[arg(help = help::PLACE_IMPORT_FILE)]
    file: PathBuf,
    #[command(flatten)]
    map: WhichMap,
    #[arg(long = "item", value_name = "TEXT", help = help::PLACE_IMPORT_ITEMS)]
    items: Vec<String>,
    #[arg(long, value_name = "X,[Y,]Z", value_parser = super::point, help = help::PLACE_IMPORT_NEAR)]
    near: Option<Spot>,
    #[arg(long, value_name = "N", help = help::PLACE_IMPORT_LIMIT)]
    limit: Option<std::num::NonZeroUsize>,
    #[arg(long, value_name = "NAME", help = help::PLACE_IMPORT_ROUND)]
    round: Option<String>,
    #[command(flatten)]
    reach: ReachArg,
    #[command(flatten, next_help_heading = super::usage::heading(crate::words::usage::STOP_OPTIONS))]
    stop: StopArgs,
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    let store = Store::open(&context.config);
    let lang = Lang::spoken();
    let id = |map: &WhichMap| map.named(&context.config).map(Option::unwrap_or_default);
    match command {
        Command::Add { name, at, map } => {
            let place = Place::new(&name, &id(&map)?, at);
            let text = match store.places().update(|places| places.set(place.clone()))? {
                Some(old) => words::place_moved(lang, &place.name, old, at),
                None => words::place_added(lang, &place.name, at),
            };
            context.report(&place, text)?;
        }
        Command::List(map) => {
            let places = store.places().load()?;
            let places: Vec<&Place> = places.on(&id(&map)?).collect();
            let line = |place: &&Place| {
                let map = if place.map.is_empty() {
                    lang.pick(words::ANY_MAP)
                } else {
                    map_name(lang, &place.map)
                };
                format!(
                    "{} {:9.1} {:9.1}  {}{}",
                    output::map_column(map),
                    place.at.x,
                    place.at.z,
                    place.name,
                    output::height(place.y)
                )
            };
            let text = output::lines_or(places.iter().map(line), lang.pick(words::NO_PLACES));
            context.report(&json!({ "places": places }), text)?;
        }
        Command::Remove { name, map } => {
            let (count, backup) = store.remove_places(&id(&map)?, &name)?;
            let mut text = words::removed(lang, Counted(count, words::PLACE));
            text.extend(backup.iter().map(|path| words::bring_back(lang, path)));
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
            let text = words::exported(lang, Counted(places.len(), words::PLACE), &file);
            context.report(&json!({ "exported": places.len() }), text)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn import(args: ImportArgs, store: &Store, context: &Invocation) -> Result<(), Problem> {
    let selection = Selection {
        map: args.map.named(&context.config)?.unwrap_or_default(),
        items: args.items,
        near: args.near,
        limit: args.limit.map(Into::into),
    };
    let found = places::read(&args.file, &selection)?;
    let items = Items::known(&context.config)?;
    // The round is made inside the update, so that if it cannot be, nothing is imported.
    let imported = store.places().update(|places| {
        let imported = places.import(found);
        if let Some(name) = &args.round {
            let mut round = Round::made();
            args.reach.apply(&mut round);
            let stops = round.add_places(&imported.places)?;
            for stop in &mut *stops {
                stop.gather_its_place(&items);
                if !selection.items.is_empty() {
                    stop.item
                        .get_or_insert_with(|| item_of(&stop.name).to_owned());
                }
            }
            args.stop.apply(stops);
            store.round(name).create(round, false)?;
        }
        Ok(imported)
    })?;
    let known = imported.places.len() - imported.added;
    let lang = Lang::spoken();
    let mut text = words::added(lang, Counted(imported.added, words::PLACE));
    text.extend((known > 0).then(|| words::already_known(lang, known)));
    text.extend(
        args.round
            .map(|name| words::round_written(lang, &store.round(&name).path)),
    );
    let value =
        json!({ "added": imported.added, "already_known": known, "places": imported.places });
    Ok(context.report(&value, text)?)
}
