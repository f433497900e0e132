//! `setup --luanti`: puts gridpilot's mod in a world.

use std::process::ExitCode;

use serde_json::json;

use crate::cli::Invocation;
use crate::say::{Lang, Problem};
use crate::store::luanti::WorldFolder;
use crate::words::setup as words;

pub(super) fn run(name: &str, context: &Invocation) -> Result<ExitCode, Problem> {
    let world = WorldFolder::find(name)?;
    world.install_mod()?;
    let folder = world.mod_folder().display().to_string();
    context.report(
        &json!({ "mod_dir": folder, "map_id": world.map_id() }),
        words::mod_installed(Lang::spoken(), &folder, &super::argument(name)),
    )?;
    Ok(ExitCode::SUCCESS)
}
