//! `gridpilot cues minimap`: a profile's lines for another game's minimap, from one screenshot.

use std::path::PathBuf;

use serde_json::json;

use super::{Invocation, output};
use crate::config::screen::{HudFit, MinimapShape, ScreenConfig};
use crate::game::live::screen::{self, MinimapLesson};
use crate::say::{Lang, Problem};
use crate::words::command_help as help;
use crate::words::locate as words;

/// What is taught, in the order in which it is printed.
const KEYS: [&str; 10] = [
    "hud_fit",
    "has_cues",
    "minimap_x",
    "minimap_y",
    "minimap_shape",
    "ring_inner",
    "ring_outer",
    "metres_across",
    "arrow_colour",
    "arrow",
];

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = help::LOCATE_SCREENSHOT)]
    screenshot: PathBuf,
    #[arg(long = "box", value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = super::cues::parse_box, help = help::CUES_MINIMAP_PLACE)]
    place: [u32; 4],
    #[arg(long, value_name = "M", help = help::CUES_MINIMAP_METRES)]
    metres: f64,
    #[arg(long, help = help::CUES_MINIMAP_SQUARE)]
    square: bool,
    #[arg(long, help = help::CUES_MINIMAP_FIXED)]
    fixed: bool,
}

pub(super) fn run(args: &Args, context: &Invocation) -> Result<(), Problem> {
    let lesson = MinimapLesson {
        place: args.place,
        across_m: args.metres,
        shape: if args.square {
            MinimapShape::Square
        } else {
            MinimapShape::Round
        },
    };
    let usual = ScreenConfig {
        hud_fit: if args.fixed {
            HudFit::Fixed
        } else {
            HudFit::Inside
        },
        ..ScreenConfig::default()
    };
    let (taught, heading) =
        screen::teach(&screen::open_picture(&args.screenshot)?, lesson, &usual)?;
    taught.check_ranges()?;
    let (all, degrees) = (json!(taught), heading.bearing.degrees());
    let lines = KEYS.map(|key| match (&all[key], all[key].as_f64()) {
        (_, Some(number)) => format!("{key} = {number:.5}"),
        (rows, _) if key == "arrow" => format!("{key} = {rows:#}"),
        (value, _) => format!("{key} = {value}"),
    });
    let keys = serde_json::Map::from_iter(KEYS.map(|key| (key.into(), all[key].clone())));
    output::note(words::minimap_taught(Lang::spoken(), degrees));
    let text = format!("[screen]\n{}", lines.join("\n"));
    Ok(context.report(&json!({"screen": keys, "heading": degrees}), text)?)
}
