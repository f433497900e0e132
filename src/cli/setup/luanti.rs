//! `setup --luanti`: puts gridpilot's mod in a world.

use std::process::ExitCode;

use serde_json::json;

use crate::cli::Invocation;
use crate::config::{FeedSource, PoseSource};
use crate::say::{Lang, Problem};
use crate::store::luanti::WorldFolder;
use crate::words::setup as words;

pub(super) fn run(name: &str, context: &Invocation) -> Result<ExitCode, Problem> {
    let world = WorldFolder::find(name)?;
    let (config, lang) = (&context.config, Lang::spoken());
    // With no `--game`, the profile is Endfield's.
    let (pose, game) = match config.feed.source {
        FeedSource::Luanti => (config.game.pose, config.game.name.as_str()),
        FeedSource::Relay => (PoseSource::Feed, "luanti"),
    };
    world.install_mod(pose)?;
    let folder = world.mod_folder().display().to_string();
    let [game, name] = [game, name].map(super::argument);
    let mut text = words::mod_installed(lang, &folder, &game, &name);
    let mut report = json!({ "mod_dir": folder, "map_id": world.map_id() });
    if pose == PoseSource::Screen {
        text += lang.pick(words::MINIMAP_SETTINGS);
        report["settings"] = json!({"enable_minimap": true, "minimap_shape_round": false});
    }
    context.report(&report, text)?;
    Ok(ExitCode::SUCCESS)
}
