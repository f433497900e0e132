//! `marks`: the player's zip-line racks.

mod edit;
mod show;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, ensure};
use serde_json::json;

use super::map_args::WhichWorld;
use super::{Invocation, output};
use crate::config::MarksConfig;
use crate::files;
use crate::store::maps::MapSource;
use crate::store::marks::{self, Credentials};
use crate::store::{Bans, Store};

/// The maps that the game has.
const GAME_MAPS: [&str; 3] = ["map01", "map02", "base01"];

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Download your racks from the official map, and keep them for later runs
    ///
    /// The credentials come from GRIDPILOT_CRED, GRIDPILOT_SIGN_KEY and GRIDPILOT_DEVICE_ID, or
    /// from credentials.toml in the user's config directory.
    Fetch(FetchArgs),
    /// List racks and their links, and with a grid, how each can be used
    Show(show::Args),
    /// Add a rack by hand; it stays when the marks are got again
    Add(edit::AddArgs),
    /// Remove a rack that was added by hand
    Remove(edit::RemoveArgs),
    /// Add the racks of a file, as if by hand
    Import(edit::ImportArgs),
    /// List the links that were banned for not working
    Bans {
        /// Lift every ban
        #[arg(long)]
        clear: bool,
        /// The marks to judge by, as a ban lapses when they change
        #[arg(long, value_name = "FILE")]
        marks: Option<PathBuf>,
        #[command(flatten)]
        world: WhichWorld,
    },
}

#[derive(clap::Args)]
pub(super) struct FetchArgs {
    /// The map; may be repeated [default: grid.map_id, or else every map]
    #[arg(long = "map", value_name = "ID")]
    maps: Vec<String>,
    /// The roleId in the map page's requests [default: marks.role_id]
    #[arg(long, value_name = "ID")]
    role_id: Option<String>,
    /// The serverId in the map page's requests [default: marks.server_id]
    #[arg(long, value_name = "ID")]
    server_id: Option<String>,
    /// Ask the global server, not China's, unless marks.base_url names another
    #[arg(long)]
    global: bool,
}

pub(super) fn run(command: Command, context: &Invocation) -> anyhow::Result<ExitCode> {
    match command {
        Command::Fetch(args) => fetch(args, context)?,
        Command::Show(args) => show::run(&args, context)?,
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

fn fetch(args: FetchArgs, context: &Invocation) -> anyhow::Result<()> {
    let credentials = Credentials::find(&context.config)?;
    let mut settings = context.config.marks.clone();
    settings.role_id = args.role_id.unwrap_or(settings.role_id);
    settings.server_id = args.server_id.unwrap_or(settings.server_id);
    if args.global && settings.base_url == MarksConfig::default().base_url {
        settings.base_url = marks::GLOBAL_SERVER.into();
    }
    ensure!(
        !settings.role_id.is_empty() && !settings.server_id.is_empty(),
        "give --role-id and --server-id, or set marks.role_id and marks.server_id; \
         they are in the map page's request for mark/list"
    );
    let maps = match crate::grid::choose::without_storey(&context.config.grid.map_id) {
        _ if !args.maps.is_empty() => args.maps,
        "" => GAME_MAPS.map(String::from).into(),
        set => vec![set.to_owned()],
    };
    let (mut values, mut lines) = (Vec::new(), Vec::new());
    let mut server = marks::Server::new(settings, credentials);
    for map in maps {
        let (reply, marks) = server.fetch(&map).with_context(|| {
            format!("cannot fetch the marks of {map} (any fetched before are kept)")
        })?;
        let file = marks::cache_file(&context.config, &map);
        files::write_atomic(&file, reply)?;
        let racks = marks.racks_on(&map).len();
        let unpowered = marks.unpowered_on(Some(&map)).len();
        lines.push(format!(
            "{map}: {} and {unpowered} unpowered, in {}",
            output::counted(racks, "rack"),
            file.display()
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
) -> anyhow::Result<()> {
    let (map, world) = which.resolve(&context.config)?;
    let stored = Store::open(&context.config).bans(&map, world);
    if clear {
        let count = stored.change(Bans::clear)?;
        let text = format!("Lifted {} on {map}", output::counted(count, "ban"));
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
    let mut text = format!("{} on {map}", output::counted(links.len(), "banned link"));
    text.extend((lapsed > 0).then(|| format!("; {lapsed} lapsed when the marks changed")));
    text.extend(
        links
            .iter()
            .map(|link| format!("\n  ({}) to ({})", link.ends()[0], link.ends()[1])),
    );
    Ok(context.report(
        &json!({ "map": map, "banned_links": links, "lapsed": lapsed }),
        text,
    )?)
}
