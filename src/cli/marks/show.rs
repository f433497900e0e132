//! `marks show`: racks, their links, and which can be boarded or left.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::GAME_MAPS;
use crate::cli::Invocation;
use crate::config::Config;
use crate::files::printable;
use crate::geo::Point3;
use crate::grid::{Grid, Meta, Terrain};
use crate::plan::{Access, Map, Planner, Rack, RackUse};
use crate::say::{Lang, Problem, Say};
use crate::store::maps::id_of;
use crate::store::maps::{DEMO, MapSource};
use crate::store::marks::{Added, Marks};
use crate::words::command_help as help;
use crate::words::marks as words;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[arg(help = help::MARKS_SHOW_FILE)]
    file: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = help::MARKS_GRID)]
    grid: Option<PathBuf>,
    #[arg(long, value_name = "MAP", conflicts_with = "grid", help = help::MARKS_MAP)]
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
    why_not: Option<Problem>,
}

pub(super) fn run(mut args: Args, context: &Invocation) -> Result<(), Problem> {
    args.map = args.map.map(|it| id_of(&context.config, &it));
    let args = &args;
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

    let lang = Lang::spoken();
    let numbered = |(index, row): (usize, &RackRow)| format!("{index:4}  {}", row.line(lang));
    let mut lines = Vec::from_iter(rows.iter().enumerate().map(numbered));
    lines.extend(
        unpowered
            .iter()
            .map(|&(map, at)| words::unpowered(lang, map, at)),
    );
    lines.push(words::totals(lang, rows.len(), links));
    // These are counts of one file.
    if args.file.is_some() {
        lines.push(words::left_out(lang, unpowered.len(), other_maps, skipped));
    }
    if !unpowered.is_empty() {
        lines.push(words::NO_POWER.say(lang));
    }
    if let Some(account) = &marks.account
        && skipped.other_accounts > 0
    {
        let all = marks.accounts.iter().collect();
        lines.push(words::whose(lang, account, skipped.other_accounts, all));
    }
    if marks.list_missing {
        lines.push(words::NO_LIST.say(lang));
    } else if rows.first().is_some_and(|row| row.can_board.is_none()) {
        lines.push(words::GIVE_A_GRID.say(lang));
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
    Ok(context.report(&value, lines.join("\n"))?)
}

/// The marks that trips use on the game's maps, on the demo map, and on the one asked for.
fn in_use(args: &Args, config: &Config) -> Result<Marks, Problem> {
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
) -> Result<(Vec<RackRow>, Option<String>), Problem> {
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

fn why_not(usage: &RackUse) -> Option<Problem> {
    let ground = match usage.stands_on {
        None => words::OFF_THE_GRID,
        Some(Terrain::Unknown) => words::ON_UNKNOWN,
        Some(_) => words::ON_BLOCKED,
    };
    match usage.access {
        Access::BoardAndLeave => None,
        Access::BoardOnly => Some(ground.into()),
        Access::RideThrough => Some(words::no_cell_near(ground)),
    }
}

impl RackRow {
    fn line(&self, lang: Lang) -> String {
        let mut line = words::rack(lang, &self.map, self.position, self.reach_m);
        line.extend(self.level_id.iter().map(|id| words::level(lang, id)));
        line += &match &self.links[..] {
            [] => words::NO_LINKS.say(lang),
            links => words::links_to(lang, links.into()),
        };
        line + &match (self.can_board, &self.why_not) {
            (None, _) => String::new(),
            (Some(_), None) => words::BOARD_AND_LEAVE.say(lang),
            (Some(true), Some(why)) => words::board_only(lang, why),
            (Some(false), Some(why)) => words::ride_through(lang, why),
        }
    }
}
