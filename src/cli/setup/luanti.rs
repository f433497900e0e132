//! `setup --luanti`: puts gridpilot's mod in a world.

use std::process::ExitCode;

use serde_json::json;

use crate::cli::{Invocation, output};
use crate::store::luanti::WorldFolder;
use crate::words::setup as words;

pub(super) fn run(name: &str, context: &Invocation) -> anyhow::Result<ExitCode> {
    let world = WorldFolder::find(name)?;
    world.install_mod()?;
    let folder = world.mod_folder().display().to_string();
    context.report(
        &json!({ "mod_dir": folder, "map_id": world.map_id() }),
        words::mod_installed(output::lang(), &folder, &super::argument(name)),
    )?;
    Ok(ExitCode::SUCCESS)
}
