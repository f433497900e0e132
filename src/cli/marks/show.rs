//! `marks show`: racks, their links, and which can be boarded or left.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::GAME_MAPS;
use crate::cli::{Invocation, output};
use crate::config::Config;
use crate::files::printable;
use crate::geo::Point3;
use crate::grid::{Grid, Meta, Terrain};
use crate::plan::{Access, Map, Planner, Rack, RackUse};
use crate::store::maps::{DEMO, MapSource};
use crate::store::marks::{Added, Marks};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// A saved mark-list reply, a Ziplines.json or a CSV file [default: the racks in use]
    file: Option<PathBuf>,
    /// Judge the racks by this grid
    #[arg(long, value_name = "FILE")]
    grid: Option<PathBuf>,
    /// Only the racks of this map
    #[arg(long, value_name = "ID", conflicts_with = "grid")]
    map: Option<String>,
}

/// One rack. What needs a grid is `None` without one.
#[derive(Serialize)]
struct RackRow {
    map: String,
    position: Point3,
    reach_m: f64,
    level_id: Option<String>,
    /// Indices into the whole list.
    links: Vec<usize>,
    can_board: Option<bool>,
    can_leave: Option<bool>,
    why_not: Option<String>,
}

pub(super) fn run(args: &Args, context: &Invocation) -> anyhow::Result<()> {
    let marks = match &args.file {
        Some(file) => Marks::load(file, &context.config.marks)?,
        None => in_use(args, &context.config)?,
    };
    let (rows, only_map) = survey(args, &marks, &context.config)?;
    let unpowered = marks.unpowered_on(only_map.as_deref());
    let links = rows.iter().map(|row| row.links.len()).sum::<usize>() / 2;
    let listed = marks.rack_count() + marks.unpowered_on(None).len();
    let other_maps = listed.saturating_sub(rows.len() + unpowered.len());
    let skipped = marks.skipped;

    let mut text: String = (0..)
        .zip(&rows)
        .map(|(index, row)| format!("{index:4}  {row}\n"))
        .collect();
    for (map, position) in &unpowered {
        text += &format!("   -  {map} ({position}); unpowered, so left out\n");
    }
    text += &format!(
        "{}, {}",
        output::counted(rows.len(), "rack"),
        output::counted(links, "link")
    );
    let left_out = format!(
        "\nLeft out: {} unpowered, {other_maps} on other maps, {} of other kinds, {} repeated, {} with bad coordinates, {} malformed",
        unpowered.len(),
        skipped.other_kinds,
        skipped.duplicates,
        skipped.bad_coordinates,
        skipped.malformed
    );
    // These are counts of one file.
    text.extend(args.file.is_some().then_some(left_out));
    if !unpowered.is_empty() {
        text += "\nNo power source in the marks reaches the unpowered; if they do work, set marks.need_power = false";
    }
    if let Some(account) = marks
        .account
        .as_ref()
        .filter(|_| skipped.other_accounts > 0)
    {
        let all = Vec::from_iter(marks.accounts.iter().map(String::as_str)).join(", ");
        text += &format!(
            "\nThese are account {account}'s, without {} of others; marks.account chooses from {all}",
            output::counted(skipped.other_accounts, "mark")
        );
    }
    if marks.list_missing {
        text += "\nThe file has no saveMarks; save the reply while signed in, with a role chosen";
    } else if rows.first().is_some_and(|row| row.can_board.is_none()) {
        text += "\nGive --grid to see which racks can be boarded and left";
    }
    let mut skipped = json!(skipped);
    skipped["other_maps"] = json!(other_maps);
    skipped["unpowered"] = json!(unpowered.len());
    let unpowered = unpowered.iter();
    let unpowered = unpowered.map(|(map, position)| json!({ "map": map, "position": position }));
    let value = json!({
        "racks": rows, "link_count": links, "skipped": args.file.is_some().then_some(skipped),
        "list_missing": marks.list_missing,
        "unpowered": Vec::from_iter(unpowered), "account": marks.account, "accounts": marks.accounts,
    });
    Ok(context.report(&value, text)?)
}

/// The marks that trips use on the game's maps, on the demo map, and on the one asked for.
fn in_use(args: &Args, config: &Config) -> anyhow::Result<Marks> {
    let named = Some(Path::new(&config.marks.file)).filter(|_| !config.marks.file.is_empty());
    let mut all = Marks::default();
    for map in GAME_MAPS
        .into_iter()
        .chain([DEMO])
        .chain(args.map.as_deref())
    {
        let mut marks = match named {
            Some(file) => Marks::load(file, &config.marks)?,
            None => Marks::stored(config, map)?.unwrap_or_default(),
        };
        let racks = Added::file(config, map).load()?.after(marks.racks_on(map));
        all.by_map.insert(map.into(), racks);
        all.unpowered.extend(marks.unpowered.remove_entry(map));
        if marks.account.is_some() {
            (all.account, all.accounts) = (marks.account, marks.accounts);
            all.skipped.other_accounts = marks.skipped.other_accounts;
        }
    }
    Ok(all)
}

/// The racks, and the id of their map if only one was asked for.
fn survey(
    args: &Args,
    marks: &Marks,
    config: &Config,
) -> anyhow::Result<(Vec<RackRow>, Option<String>)> {
    let source = MapSource::new(config, args.grid.clone(), args.file.clone());
    let mut rows = Vec::new();
    if args.map.is_none() && source.is_named() {
        let loaded = source.load()?;
        let is_guess = loaded.map.grid.meta().map_name.is_empty();
        let map_id = marks.map_for(&loaded.name, is_guess, config).to_owned();
        add_rows(&mut rows, &loaded.name, loaded.map, true, config);
        return Ok((rows, Some(map_id)));
    }
    let no_ground = Arc::new(Grid::filled(1, 1, Terrain::Blocked, Meta::default()));
    let maps: Vec<(String, Vec<Rack>)> = match &args.map {
        Some(map) => vec![(printable(map), marks.racks_on(map))],
        None => marks.by_map.clone().into_iter().collect(),
    };
    for (id, racks) in maps {
        add_rows(
            &mut rows,
            &id,
            Map::new(no_ground.clone(), racks),
            false,
            config,
        );
    }
    Ok((rows, args.map.clone()))
}

fn add_rows(rows: &mut Vec<RackRow>, id: &str, map: Map, has_grid: bool, config: &Config) {
    let mut config = config.clone();
    config.zip.enabled = true;
    let (first, racks) = (rows.len(), map.racks.clone());
    for (rack, usage) in racks.iter().zip(Planner::new(map, &config).rack_uses()) {
        let mut links: Vec<usize> = usage.links.iter().map(|index| first + index).collect();
        links.sort_unstable();
        rows.push(RackRow {
            map: id.to_owned(),
            position: rack.position,
            reach_m: rack.reach_m,
            level_id: rack.level_id.clone(),
            links,
            can_board: has_grid.then_some(usage.access != Access::RideThrough),
            can_leave: has_grid.then_some(usage.access == Access::BoardAndLeave),
            why_not: why_not(&usage).filter(|_| has_grid),
        });
    }
}

fn why_not(usage: &RackUse) -> Option<String> {
    let ground = match usage.stands_on {
        None => "it is outside the grid",
        Some(Terrain::Unknown) => "it is on an unknown cell (see planner.allow_unknown)",
        Some(_) => "it is on a blocked cell",
    };
    match usage.access {
        Access::BoardAndLeave => None,
        Access::BoardOnly => Some(ground.to_owned()),
        Access::RideThrough => Some(format!("{ground}, with no passable cell near it")),
    }
}

impl fmt::Display for RackRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({}), reach {} m",
            self.map, self.position, self.reach_m
        )?;
        if let Some(level) = &self.level_id {
            write!(f, ", level {level}")?;
        }
        match &self.links[..] {
            [] => write!(f, "; no links")?,
            links => write!(f, "; links to {links:?}")?,
        }
        match (self.can_board, &self.why_not) {
            (None, _) => Ok(()),
            (Some(_), None) => write!(f, "; board and leave"),
            (Some(true), Some(why)) => write!(f, "; board only: {why}"),
            (Some(false), Some(why)) => write!(f, "; ride through only: {why}"),
        }
    }
}
