//! `gridpilot locate`: what one screenshot shows.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;

use super::Invocation;
use crate::config::dirs::data_dir;
use crate::files::{FileError, printable};
use crate::files::{check_output, is_drawing};
use crate::game::live::screen::map_screen::MapView;
use crate::game::live::screen::{self, Aids, Cue, Cues, HudReading, MapPicture, Reading, Tiers};
use crate::nav::{Cover, Prompt};
use crate::say::{Lang, Problem};
use crate::words::command_help as help;
use crate::words::locate as words;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = help::LOCATE_SCREENSHOT)]
    screenshot: PathBuf,

    #[arg(long, value_name = "FILE", help = help::LOCATE_MAP_IMAGE)]
    map_image: Option<PathBuf>,

    #[arg(long, value_name = "FILE", help = help::LOCATE_PNG)]
    png: Option<PathBuf>,
}

#[derive(Serialize)]
struct LocateReport {
    heading: Option<f64>,
    heading_score: Option<f64>,
    hud: HudReading,
    position: Option<FoundPosition>,
    map_view: Option<FoundView>,
    minimap: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cover: Option<Cover>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prompts: Option<Vec<Prompt>>,
    #[serde(skip)]
    has_map: bool,
}

#[derive(Clone, Copy, Serialize)]
struct FoundView {
    x: f64,
    z: f64,
    metres_per_px: f64,
    score: f64,
}

fn round(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

#[derive(Serialize)]
struct FoundPosition {
    x: Option<f64>,
    z: Option<f64>,
    u: f64,
    v: f64,
    score: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    floor_y: Option<f64>,
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    if let Some(png) = &args.png {
        let inputs = args.map_image.iter().chain([&args.screenshot]);
        check_output(png, inputs.map(PathBuf::as_path), is_drawing)?;
    }
    let frame = screen::open_picture(&args.screenshot)?;
    let config = &screen::fitted_to(&frame, &context.config.screen);
    let map = args
        .map_image
        .as_deref()
        .map(|path| open_map(path, context))
        .transpose()?;
    let cues = Cues::load(&Cues::path(data_dir(&context.config)))?;
    let mut reading = screen::read_still(&frame, config, &cues, map.as_ref());
    let aids = Aids::of(&context.config);
    let prompts = screen::read_aided(&frame, config, &aids, &mut reading);
    if let Some(path) = &args.png {
        let map = args
            .map_image
            .as_deref()
            .map(screen::open_picture)
            .transpose()?;
        let marked = screen::marked_up(&frame, config, &reading, map.as_ref());
        screen::save_picture(&marked, config, path)?;
    }
    let map_view = (map.as_ref().filter(|_| !reading.minimap))
        .and_then(|map| MapView::of_still(&frame, &context.config, map));
    let report = LocateReport {
        map_view: map_view.map(|view| FoundView {
            x: round(view.centre.x),
            z: round(view.centre.z),
            metres_per_px: (view.metres_per_px * 1e4).round() / 1e4,
            score: round(view.score),
        }),
        prompts,
        ..LocateReport::new(&reading, map.as_ref())
    };
    context.report(&report, report.text(Lang::spoken()))?;
    Ok(ExitCode::SUCCESS)
}

/// As in `live.map_dir`, a picture's name is its map's id.
fn open_map(path: &Path, context: &Invocation) -> Result<MapPicture, FileError> {
    let map_id = path.file_stem().unwrap_or_default().to_string_lossy();
    let picture = MapPicture::open(path)?;
    Ok(picture.with_tiers(Tiers::load(&Tiers::path(
        data_dir(&context.config),
        &map_id,
    ))?))
}

impl LocateReport {
    fn new(reading: &Reading, map: Option<&MapPicture>) -> Self {
        Self {
            heading: reading
                .heading
                .map(|heading| round(heading.bearing.degrees()) % 360.0),
            heading_score: reading.heading.map(|heading| round(heading.score)),
            hud: reading.hud,
            position: reading.fix.map(|fix| FoundPosition {
                x: fix.position.map(|point| round(point.x)),
                z: fix.position.map(|point| round(point.z)),
                u: round(fix.u),
                v: round(fix.v),
                score: round(fix.score),
                tier: fix
                    .tier
                    .zip(map)
                    .map(|(index, map)| printable(&map.tier(index).name)),
                floor_y: fix.floor_y.map(round),
            }),
            minimap: reading.minimap,
            cover: reading.cover,
            prompts: None,
            map_view: None,
            has_map: map.is_some(),
        }
    }

    fn heading_text(&self, lang: Lang) -> String {
        match self.heading.zip(self.heading_score) {
            Some((degrees, score)) => words::bearing(lang, degrees, score),
            None if self.minimap => lang.pick(words::ARROW_COVERED).into(),
            None => lang.pick(words::NO_MINIMAP).into(),
        }
    }

    fn position_text(&self, lang: Lang) -> String {
        let Some(FoundPosition {
            x, z, u, v, score, ..
        }) = self.position
        else {
            let why = match (self.minimap, self.has_map) {
                (false, _) => words::NO_MINIMAP,
                (true, false) => words::NO_MAP_IMAGE,
                (true, true) => words::NO_MATCH,
            };
            return lang.pick(why).into();
        };
        let pixel = words::pixel(lang, u, v, score);
        match x.zip(z) {
            Some((x, z)) => words::in_metres(lang, x, z, pixel),
            None => words::in_pixels(lang, pixel),
        }
    }

    fn text(&self, lang: Lang) -> String {
        let mut text = words::pose(lang, self.heading_text(lang), self.position_text(lang));
        if let Some(FoundPosition {
            tier: Some(tier),
            floor_y,
            ..
        }) = &self.position
        {
            text += &words::tier(lang, tier);
            text.extend(floor_y.map(|y| words::usual_height(lang, y)));
        }
        for cue in Cue::ALL {
            let shows = match self.hud.shows(cue) {
                Some(true) => words::YES,
                Some(false) => words::NO,
                None => words::TOO_FAINT,
            };
            text += &format!("\n{cue:<14}{}", lang.pick(shows));
        }
        text.extend(
            self.map_view
                .map(|it| words::map_view(lang, it.x, it.z, it.metres_per_px, it.score)),
        );
        text.extend(self.cover.map(|cover| match cover {
            Cover::Page => lang.pick(words::A_PAGE),
            _ => lang.pick(words::LOADING),
        }));
        for row in self.prompts.iter().flatten() {
            text += &match (row.text.as_str(), row.at) {
                ("", _) | (_, None) => lang.pick(words::UNREAD_ROW).into(),
                (says, Some([x, y])) => words::prompt(lang, &printable(says), x, y),
            };
        }
        text
    }
}
