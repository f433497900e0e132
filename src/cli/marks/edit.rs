//! `marks add`, `marks remove` and `marks import`: the racks that the user keeps by hand.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context as _;
use serde_json::json;

use crate::cli::map_args::WhichMap;
use crate::cli::{Invocation, output};
use crate::files::FileError;
use crate::geo::Spot;
use crate::grid::choose::without_storey;
use crate::plan::Rack;
use crate::store::marks::{Added, Marks, REACH_M};

#[derive(clap::Args)]
pub(in crate::cli) struct AddArgs {
    /// Where it stands, with its height
    #[arg(value_name = "X,Y,Z", value_parser = crate::cli::point)]
    at: Spot,
    /// It is a long-range rack
    #[arg(long)]
    long: bool,
    #[command(flatten)]
    map: WhichMap,
}

#[derive(clap::Args)]
pub(in crate::cli) struct RemoveArgs {
    /// Where it stands
    #[arg(value_name = "X,[Y,]Z", value_parser = crate::cli::point)]
    at: Spot,
    #[command(flatten)]
    map: WhichMap,
}

#[derive(clap::Args)]
pub(in crate::cli) struct ImportArgs {
    /// A CSV file with the columns x, y and z, a saved mark-list reply or a Ziplines.json
    file: PathBuf,
    #[command(flatten)]
    map: WhichMap,
}

pub(super) fn add(args: AddArgs, context: &Invocation) -> anyhow::Result<()> {
    let position =
        (args.at.point3()).context("a rack needs its height, to be aimed at; give it as X,Y,Z")?;
    let map = args.map.id(&context.config)?;
    let rack = Rack::new(position, REACH_M[usize::from(args.long)]);
    let is_new = Added::file(&context.config, &map).change(|added| added.add(rack.clone()))?;
    let text = if is_new {
        format!("Added a rack at ({position}) on {map}")
    } else {
        format!("Replaced the rack at ({position}) on {map}")
    };
    let value = json!({ "map": map, "rack": rack, "added": usize::from(is_new) });
    Ok(context.report(&value, text)?)
}

pub(super) fn remove(args: RemoveArgs, context: &Invocation) -> anyhow::Result<()> {
    let map = args.map.id(&context.config)?;
    let rack = Added::file(&context.config, &map).update(|added| added.remove(args.at))?;
    let text = format!("Removed the rack at ({}) on {map}", rack.position);
    Ok(context.report(&json!({ "map": map, "removed": rack }), text)?)
}

pub(super) fn import(args: ImportArgs, context: &Invocation) -> anyhow::Result<()> {
    let config = &context.config;
    let marks = Marks::load(&args.file, &config.marks)?;
    let mut by_map = match args.map.named()? {
        Some(map) => BTreeMap::from([(map.clone(), marks.racks_on(without_storey(&map)))]),
        None => marks.by_map.clone(),
    };
    if let Some(unnamed) = by_map.remove("") {
        (by_map.entry(args.map.id(config)?).or_default()).extend(unnamed);
    }
    if by_map.values().all(Vec::is_empty) {
        let problem = "it has no rack to add; `gridpilot marks show` says what it holds";
        return Err(FileError::new(&args.file, problem).into());
    }
    let (mut values, mut lines) = (Vec::new(), Vec::new());
    for (map, racks) in by_map {
        let add_all = |to: &mut Added| racks.iter().filter(|&it| to.add(it.clone())).count();
        let added = Added::file(config, &map).change(add_all)?;
        let (known, unpowered) = (racks.len() - added, marks.unpowered_on(Some(&map)).len());
        lines.push(format!(
            "{map}: added {}; {known} already known, and {unpowered} unpowered",
            output::counted(added, "rack")
        ));
        values.push(
            json!({ "map": map, "added": added, "already_known": known, "unpowered": unpowered }),
        );
    }
    Ok(context.report(&json!({ "maps": values }), lines.join("\n"))?)
}
