//! `marks`: the player's zip-line racks.

mod edit;
mod show;

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::Invocation;
use super::map_args::WhichWorld;
use crate::config::MarksConfig;
use crate::files;
use crate::say::{Context, Lang, Problem, ensure};
use crate::store::maps::MapSource;
use crate::store::maps::id_of;
use crate::store::marks::{self, Credentials};
use crate::store::{Bans, Store};
use crate::words::command_help as help;
use crate::words::marks as words;

/// The maps that the game has.
const GAME_MAPS: [&str; 3] = ["map01", "map02", "base01"];

#[derive(clap::Subcommand)]
pub(super) enum Command {
    #[command(about = help::MARKS_FETCH, after_long_help = help::MARKS_FETCH_MORE)]
    Fetch(FetchArgs),
    #[command(about = help::MARKS_SHOW)]
    Show(show::Args),
    #[command(about = help::MARKS_ADD)]
    Add(edit::AddArgs),
    #[command(about = help::MARKS_REMOVE)]
    Remove(edit::RemoveArgs),
    #[command(about = help::MARKS_IMPORT)]
    Import(edit::ImportArgs),
    #[command(about = help::MARKS_BANS)]
    Bans {
        #[arg(long, help = help::MARKS_BANS_CLEAR)]
        clear: bool,
        #[arg(long, value_name = "FILE", help = help::MARKS_BANS_MARKS)]
        marks: Option<PathBuf>,
        #[command(flatten)]
        world: WhichWorld,
    },
}

#[derive(clap::Args)]
pub(super) struct FetchArgs {
    #[arg(long = "map", value_name = "MAP", help = help::MARKS_FETCH_MAPS)]
    maps: Vec<String>,
    #[arg(long, value_name = "ID", help = help::MARKS_FETCH_ROLE_ID)]
    role_id: Option<String>,
    #[arg(long, value_name = "ID", help = help::MARKS_FETCH_SERVER_ID)]
    server_id: Option<String>,
    #[arg(long, help = help::MARKS_FETCH_GLOBAL)]
    global: bool,
}

pub(super) fn run(command: Command, context: &Invocation) -> Result<ExitCode, Problem> {
    match command {
        Command::Fetch(args) => fetch(args, context)?,
        Command::Show(args) => show::run(args, context)?,
        Command::Add(args) => edit::add(args, context)?,
        Command::Remove(args) => edit::remove(args, context)?,
        Command::Import(args) => edit::import(args, context)?,
        Command::Bans {
            clear,
            marks,
            world,
        } => bans(&world, marks, clear, context)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn fetch(args: FetchArgs, context: &Invocation) -> Result<(), Problem> {
    let credentials = Credentials::find(&context.config)?;
    let mut settings = context.config.marks.clone();
    settings.role_id = args.role_id.unwrap_or(settings.role_id);
    settings.server_id = args.server_id.unwrap_or(settings.server_id);
    if args.global && settings.base_url == MarksConfig::default().base_url {
        settings.base_url = marks::GLOBAL_SERVER.into();
    }
    ensure!(
        !settings.role_id.is_empty() && !settings.server_id.is_empty(),
        words::NO_IDS
    );
    let maps = match crate::grid::choose::without_storey(&context.config.grid.map_id) {
        _ if !args.maps.is_empty() => {
            Vec::from_iter(args.maps.iter().map(|it| id_of(&context.config, it)))
        }
        "" => GAME_MAPS.map(String::from).into(),
        set => vec![set.to_owned()],
    };
    let (mut values, mut lines) = (Vec::new(), Vec::new());
    let mut server = marks::Server::new(settings, credentials);
    for map in maps {
        let (reply, marks) = server.fetch(&map).context(words::cannot_fetch(&map))?;
        let file = marks::cache_file(&context.config, &map);
        files::write_atomic(&file, reply)?;
        let racks = marks.racks_on(&map).len();
        let unpowered = marks.unpowered_on(Some(&map)).len();
        lines.push(words::fetched(
            Lang::spoken(),
            &map,
            racks,
            unpowered,
            &file,
        ));
        values.push(json!({ "map": map, "racks": racks, "unpowered": unpowered, "file": file.to_string_lossy() }));
    }
    Ok(context.report(&json!({ "maps": values }), lines.join("\n"))?)
}

fn bans(
    which: &WhichWorld,
    marks: Option<PathBuf>,
    clear: bool,
    context: &Invocation,
) -> Result<(), Problem> {
    let (map, world) = which.resolve(&context.config)?;
    let stored = Store::open(&context.config).bans(&map, world);
    let lang = Lang::spoken();
    if clear {
        let count = stored.change(Bans::clear)?;
        let text = words::bans_lifted(lang, count, &map);
        return Ok(context.report(&json!({ "map": map, "cleared": count }), text)?);
    }
    let bans = stored.load()?;
    // With no marks at hand, there is no telling that they have changed.
    let racks = MapSource::new(&context.config, None, marks).racks(&map, false)?;
    let links = if racks.is_empty() {
        bans.all()
    } else {
        bans.links(&racks)
    };
    let lapsed = bans.all().len() - links.len();
    let mut text = words::bans(lang, links.len(), &map);
    text.extend((lapsed > 0).then(|| words::lapsed(lang, lapsed)));
    text.extend(links.iter().map(|link| words::link(lang, link.ends())));
    Ok(context.report(
        &json!({ "map": map, "banned_links": links, "lapsed": lapsed }),
        text,
    )?)
}
