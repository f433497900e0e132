//! `gridpilot setup`: gets a game ready to be driven.

use std::process::ExitCode;

use serde_json::json;

use super::Invocation;
use crate::store::luanti::WorldFolder;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Put gridpilot's mod in this Luanti world: its folder, or its name
    #[arg(long, value_name = "WORLD")]
    luanti: String,
}

pub(super) fn run(args: Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    let world = WorldFolder::find(&args.luanti)?;
    world.install_mod()?;
    let folder = world.mod_folder().display().to_string();
    let is_plain = args
        .luanti
        .chars()
        .all(|it| it.is_alphanumeric() || "/\\:._-".contains(it));
    let quote = if is_plain { "" } else { "\"" };
    let text = format!(
        "Put the mod in {folder}.\n\
         It reports your position and the ground round you. It changes nothing, and serves single player only.\n\
         Open the world, or leave it and open it again, and then run:\n  \
         gridpilot --live --game luanti --world {quote}{}{quote}",
        args.luanti
    );
    context.report(
        &json!({ "mod_dir": folder, "map_id": world.map_id() }),
        text,
    )?;
    Ok(ExitCode::SUCCESS)
}
