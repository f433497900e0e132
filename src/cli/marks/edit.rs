//! `marks add`, `marks remove` and `marks import`: the racks that the user keeps by hand.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use crate::cli::Invocation;
use crate::cli::map_args::WhichMap;
use crate::files::FileError;
use crate::geo::Spot;
use crate::grid::choose::without_storey;
use crate::plan::Rack;
use crate::say::{Lang, Problem, ensure};
use crate::store::marks::{Added, Marks, REACH_M};
use crate::words::command_help as help;
use crate::words::marks as words;

#[derive(clap::Args)]
pub(in crate::cli) struct AddArgs {
    #[arg(value_name = "X,Y,Z", value_parser = crate::cli::point, help = help::MARKS_ADD_AT)]
    at: Spot,
    #[arg(long, help = help::MARKS_LONG)]
    long: bool,
    #[command(flatten)]
    map: WhichMap,
}

#[derive(clap::Args)]
pub(in crate::cli) struct RemoveArgs {
    #[arg(value_name = "X,[Y,]Z", value_parser = crate::cli::point, help = help::MARKS_REMOVE_AT)]
    at: Spot,
    #[command(flatten)]
    map: WhichMap,
}

#[derive(clap::Args)]
pub(in crate::cli) struct ImportArgs {
    #[arg(help = help::MARKS_IMPORT_FILE)]
    file: PathBuf,
    #[command(flatten)]
    map: WhichMap,
}

pub(super) fn add(args: AddArgs, context: &Invocation) -> Result<(), Problem> {
    let position = args.at.point3().ok_or(words::NO_HEIGHT)?;
    let map = args.map.id(&context.config)?;
    let rack = Rack::new(position, REACH_M[usize::from(args.long)]);
    let is_new = Added::file(&context.config, &map).change(|added| added.add(rack.clone()))?;
    let say = if is_new {
        words::added
    } else {
        words::replaced
    };
    let text = say(Lang::spoken(), position, &map);
    let value = json!({ "map": map, "rack": rack, "added": usize::from(is_new) });
    Ok(context.report(&value, text)?)
}

pub(super) fn remove(args: RemoveArgs, context: &Invocation) -> Result<(), Problem> {
    let map = args.map.id(&context.config)?;
    let rack = Added::file(&context.config, &map).update(|added| added.remove(args.at))?;
    let text = words::removed(Lang::spoken(), rack.position, &map);
    Ok(context.report(&json!({ "map": map, "removed": rack }), text)?)
}

pub(super) fn import(args: ImportArgs, context: &Invocation) -> Result<(), Problem> {
    let config = &context.config;
    let marks = Marks::load(&args.file, &config.marks)?;
    let mut by_map = match args.map.named(&context.config)? {
        Some(map) => BTreeMap::from([(map.clone(), marks.racks_on(without_storey(&map)))]),
        None => marks.by_map.clone(),
    };
    if let Some(unnamed) = by_map.remove("") {
        (by_map.entry(args.map.id(config)?).or_default()).extend(unnamed);
    }
    ensure!(
        !by_map.values().all(Vec::is_empty),
        FileError::new(&args.file, words::NOTHING_TO_ADD)
    );
    let (mut values, mut lines) = (Vec::new(), Vec::new());
    for (map, racks) in by_map {
        let add_all = |to: &mut Added| racks.iter().filter(|&it| to.add(it.clone())).count();
        let added = Added::file(config, &map).change(add_all)?;
        let (known, unpowered) = (racks.len() - added, marks.unpowered_on(Some(&map)).len());
        lines.push(words::imported(
            Lang::spoken(),
            &map,
            added,
            known,
            unpowered,
        ));
        values.push(
            json!({ "map": map, "added": added, "already_known": known, "unpowered": unpowered }),
        );
    }
    Ok(context.report(&json!({ "maps": values }), lines.join("\n"))?)
}
