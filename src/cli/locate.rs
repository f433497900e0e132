//! `gridpilot locate`: what one screenshot shows.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;

use super::Invocation;
use crate::config::dirs::data_dir;
use crate::files::{FileError, printable};
use crate::files::{check_output, is_drawing};
use crate::game::live::screen::{self, Cue, Cues, HudReading, MapPicture, Reading, Tiers};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A PNG or JPEG of the game's window, without its frame
    screenshot: PathBuf,

    /// Find the minimap in this picture of the whole map, which has a .json beside it
    #[arg(long, value_name = "FILE")]
    map_image: Option<PathBuf>,

    /// Save the screenshot with what was read marked on it, and the account id blacked out
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

#[derive(Serialize)]
struct LocateReport {
    heading: Option<f64>,
    heading_score: Option<f64>,
    hud: HudReading,
    position: Option<FoundPosition>,
    minimap: bool,
    #[serde(skip)]
    has_map: bool,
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

pub(super) fn run(args: Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    let config = &context.config.screen;
    if let Some(png) = &args.png {
        let inputs = args.map_image.iter().chain([&args.screenshot]);
        check_output(png, inputs.map(PathBuf::as_path), is_drawing)?;
    }
    let frame = screen::open_picture(&args.screenshot)?;
    let map = args
        .map_image
        .as_deref()
        .map(|path| open_map(path, context))
        .transpose()?;
    let cues = Cues::load(&Cues::path(data_dir(&context.config)))?;
    let reading = screen::read_still(&frame, config, &cues, map.as_ref());
    if let Some(path) = &args.png {
        let map = args
            .map_image
            .as_deref()
            .map(screen::open_picture)
            .transpose()?;
        let marked = screen::marked_up(&frame, config, &reading, map.as_ref());
        screen::save_picture(&marked, config, path)?;
    }
    let report = LocateReport::new(&reading, map.as_ref());
    context.report(&report, &report)?;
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
        let round = |value: f64| (value * 100.0).round() / 100.0;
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
            has_map: map.is_some(),
        }
    }

    fn heading_text(&self) -> String {
        match self.heading.zip(self.heading_score) {
            Some((degrees, score)) => format!("{degrees:.1}° (score {score:.2})"),
            None if self.minimap => "unknown: the arrow is covered".into(),
            None => "unknown: no minimap".into(),
        }
    }

    fn position_text(&self) -> String {
        let Some(FoundPosition {
            x, z, u, v, score, ..
        }) = self.position
        else {
            return match (self.minimap, self.has_map) {
                (false, _) => "unknown: no minimap",
                (true, false) => "unknown: give --map-image",
                (true, true) => "unknown: the minimap matches no one place in the map picture",
            }
            .into();
        };
        let pixel = format!("pixel {u:.1}, {v:.1} (score {score:.2})");
        match x.zip(z) {
            Some((x, z)) => format!("{x:.1}, {z:.1}, at {pixel}"),
            None => format!("{pixel}; for metres, add origin_px to the picture's .json"),
        }
    }
}

impl fmt::Display for LocateReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "heading       {}", self.heading_text())?;
        write!(f, "position      {}", self.position_text())?;
        if let Some(FoundPosition {
            tier: Some(tier),
            floor_y,
            ..
        }) = &self.position
        {
            write!(f, "\ntier          {tier}")?;
            if let Some(y) = floor_y {
                write!(f, ", usually at y = {y:.1}")?;
            }
        }
        for cue in Cue::ALL {
            let shows = match self.hud.shows(cue) {
                Some(true) => "yes",
                Some(false) => "no",
                None => "unknown: the picture is too small or too dark",
            };
            write!(f, "\n{cue:<14}{shows}")?;
        }
        Ok(())
    }
}
