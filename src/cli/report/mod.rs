//! `report`: one zip that shows what went wrong, and is safe to pass on.

mod scrub;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use image::{ImageFormat, RgbaImage, imageops};
use serde::Serialize;
use zip::CompressionMethod::Stored;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::doctor::{DoctorReport, Looking};
use super::{Invocation, output};
use crate::config::dirs::data_dir;
use crate::config::{Config, Listed, PoseSource};
use crate::files::{self, FileError};
use crate::game::live::cue_shots;
use crate::game::live::doctor::{Check, Doctor, Grade};
use crate::game::live::screen::{self, Cues};
use crate::nav::{Outcome, Reason};
use crate::store::record::{self, NamedTerrain};
use crate::words::Lang;
use scrub::Scrubber;

const FORMAT: &str = "gridpilot-report";
const VERSION: u32 = 1;
/// The first file of every report, and the byte at which a zip names that.
const DOCTOR: &str = "doctor.json";
const FIRST_NAME_AT: usize = 30;
/// With this many trips, and frames no wider than this, the zip can be attached to a bug report.
const TRIPS: usize = 3;
const FRAME_WIDTH_PX: u32 = 1920;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to write it
    #[arg(default_value = "gridpilot-report.zip")]
    file: PathBuf,

    /// Add a screenshot of the game's window, without its frame; may be repeated
    #[arg(long = "screenshot", value_name = "FILE")]
    screenshots: Vec<PathBuf>,

    #[command(flatten)]
    looking: Looking,
}

/// What the zip holds, and what it lacks.
#[derive(Serialize)]
struct Contents {
    format: &'static str,
    version: u32,
    written_by: &'static str,
    system: String,
    recordings: Vec<RecordedTrip>,
    /// Those that the recordings are too small to hold.
    terrains: Vec<String>,
    frames: Vec<String>,
    left_out: Vec<String>,
}

#[derive(Serialize)]
struct RecordedTrip {
    file: String,
    /// `None` if it was cut off.
    outcome: Option<Outcome>,
}

struct Bundle {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    scrubber: Scrubber,
    contents: Contents,
    terrains: Vec<NamedTerrain>,
}

pub(super) fn run(args: Args, context: &Invocation) -> anyhow::Result<ExitCode> {
    let (config, shown) = (&context.config, args.file.display());
    files::check_output(&args.file, [], |head| {
        let first_name = head.get(FIRST_NAME_AT..).unwrap_or_default();
        first_name.starts_with(DOCTOR.as_bytes())
    })?;
    let screenshots = args.screenshots.iter().map(|it| screen::open_picture(it));
    let mut frames = screenshots.collect::<Result<Vec<_>, _>>()?;
    let mut bundle = Bundle::new(config)?;

    let (mut checks, picture) = examine(&args.looking, config);
    for check in &mut checks {
        check.message = bundle.scrubber.text(&check.message);
    }
    bundle.add_json(DOCTOR, &DoctorReport::of(checks))?;
    if config.game.pose == PoseSource::Screen {
        match cue_shots::photograph_now(config) {
            Ok(taken) => frames.extend(taken),
            Err(error) => bundle.leave_out("The game's frames", error),
        }
    }
    bundle.add_frames(&frames, picture.as_deref(), config)?;
    let folder = record::folder(config);
    for (path, outcome) in trips_to_show(&folder) {
        bundle.add_recording(&path, outcome)?;
    }
    bundle.add_terrains(&folder)?;
    let settings = config.to_commented_toml(Listed::Harmless)?;
    bundle.add("config.toml", settings.as_bytes())?;
    let mut contents = serde_json::to_value(&bundle.contents)?;
    bundle.add_json("report.json", &contents)?;
    files::write_atomic(&args.file, bundle.zip.finish()?.into_inner())?;

    let mut text = format!(
        "Wrote {shown}: doctor's results, the settings, {} and {}.",
        output::counted(bundle.contents.recordings.len(), "recording"),
        output::counted(frames.len(), "frame")
    );
    for terrain in &bundle.contents.terrains {
        text += &format!("\nIt also holds {terrain}, which a replay needs.");
    }
    for what in &bundle.contents.left_out {
        text += &format!("\nLeft out. {what}");
    }
    if !frames.is_empty() {
        text += "\nThe account id is blacked out, but look at the frames for names or chat before you share it.";
    }
    contents["file"] = shown.to_string().into();
    context.report(&contents, text)?;
    Ok(ExitCode::SUCCESS)
}

/// `doctor`'s checks, and the map picture in use. That it cannot start is itself worth reporting.
fn examine(looking: &Looking, config: &Config) -> (Vec<Check>, Option<PathBuf>) {
    match Doctor::open(config) {
        Ok(doctor) => (
            looking.examine(&doctor, config, Lang::En),
            doctor.map_picture(),
        ),
        Err(error) => {
            let check = Check {
                name: "start",
                verdict: Grade::Failed,
                message: format!("{error:#}"),
            };
            (vec![check], None)
        }
    }
}

/// The last trips that failed, from the newest; and the very last if it was stopped, since that
/// is what one does to a trip that is going wrong.
fn trips_to_show(folder: &Path) -> impl Iterator<Item = (PathBuf, Option<Outcome>)> {
    let kept = record::kept_in(folder).unwrap_or_default();
    let newest_first = kept.into_iter().rev().enumerate();
    newest_first
        .filter_map(|(age, (_, path))| {
            let outcome = record::outcome_of(&path);
            let was_stopped = age == 0 && outcome == Some(Reason::Stopped.into());
            (was_stopped || record::has_failed(outcome)).then_some((path, outcome))
        })
        .take(TRIPS)
}

impl Bundle {
    fn new(config: &Config) -> anyhow::Result<Self> {
        Ok(Self {
            zip: ZipWriter::new(Cursor::default()),
            scrubber: Scrubber::new(config)?,
            terrains: Vec::new(),
            contents: Contents {
                format: FORMAT,
                version: VERSION,
                written_by: env!("CARGO_PKG_VERSION"),
                system: [std::env::consts::OS, std::env::consts::ARCH].join(" "),
                recordings: Vec::new(),
                terrains: Vec::new(),
                frames: Vec::new(),
                left_out: Vec::new(),
            },
        })
    }

    fn leave_out(&mut self, what: &str, why: impl std::fmt::Display) {
        let note = self.scrubber.text(&format!("{what}: {why:#}"));
        self.contents.left_out.push(note);
    }

    fn add(&mut self, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
        self.zip.start_file(name, SimpleFileOptions::default())?;
        Ok(self.zip.write_all(bytes)?)
    }

    fn add_json(&mut self, name: &str, value: &impl Serialize) -> anyhow::Result<()> {
        let value = serde_json::to_value(value)?;
        self.add(name, format!("{value:#}\n").as_bytes())
    }

    fn add_frames(
        &mut self,
        frames: &[RgbaImage],
        picture: Option<&Path>,
        config: &Config,
    ) -> anyhow::Result<()> {
        // A file here that is broken has failed one of `doctor`'s checks.
        let cues = Cues::load(&Cues::path(data_dir(config))).unwrap_or_default();
        let map = picture.and_then(|path| screen::MapPicture::open(path).ok());
        let map_image = picture.and_then(|path| screen::open_picture(path).ok());
        for (number, frame) in (1..).zip(frames) {
            let reading = screen::read_still(frame, &config.screen, &cues, map.as_ref());
            let marked = screen::marked_up(frame, &config.screen, &reading, map_image.as_ref());
            let mut marked = screen::without_account_id(&marked, &config.screen);
            if marked.width() > FRAME_WIDTH_PX {
                let height = marked.height() * FRAME_WIDTH_PX / marked.width();
                marked = imageops::thumbnail(&marked, FRAME_WIDTH_PX, height.max(1));
            }
            let (name, mut png) = (format!("frames/{number}.png"), Cursor::new(Vec::new()));
            marked.write_to(&mut png, ImageFormat::Png)?;
            self.add(&name, png.get_ref())?;
            self.contents.frames.push(name);
        }
        Ok(())
    }

    fn add_recording(&mut self, path: &Path, outcome: Option<Outcome>) -> anyhow::Result<()> {
        let unreadable = |error| FileError::io(path, "read", &error);
        let input = match File::open(path) {
            Ok(file) => BufReader::new(file),
            Err(error) => {
                self.leave_out("A recording", unreadable(error));
                return Ok(());
            }
        };
        let name = path.file_name().unwrap_or_default();
        let file = format!("recordings/{}", name.display());
        self.add(&file, &[])?;
        for line in input.split(b'\n') {
            let line = line.map_err(unreadable)?;
            let Some(line) = record::shareable_line(&line, &mut self.terrains) else {
                break;
            };
            self.zip.write_all(line.as_bytes())?;
        }
        self.contents
            .recordings
            .push(RecordedTrip { file, outcome });
        Ok(())
    }

    /// `folder` is that of the recordings.
    fn add_terrains(&mut self, folder: &Path) -> anyhow::Result<()> {
        for terrain in std::mem::take(&mut self.terrains) {
            let file = format!("recordings/{}", terrain.name);
            match terrain.find(Some(folder)) {
                Ok(path) => {
                    // It is a zip already.
                    let stored = SimpleFileOptions::default().compression_method(Stored);
                    self.zip.start_file(&file, stored)?;
                    io::copy(&mut File::open(path)?, &mut self.zip)?;
                    self.contents.terrains.push(file);
                }
                Err(lost) => self.leave_out(&file, lost),
            }
        }
        Ok(())
    }
}
