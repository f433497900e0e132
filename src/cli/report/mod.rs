//! `report`: one zip that shows what went wrong, and is safe to pass on.

mod scrub;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use image::{ImageFormat, RgbaImage};
use serde::Serialize;
use zip::CompressionMethod::Stored;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Invocation;
use super::doctor::{DoctorReport, Looking};
use crate::config::dirs::data_dir;
use crate::config::{Config, ListedKeys, PoseSource};
use crate::files::{self, Access, FileError, limits};
use crate::game::live::cue_shots;
use crate::game::live::doctor::{Check, Doctor, Grade};
use crate::game::live::kept_frames::KeptFrames;
use crate::game::live::screen::{self, Cues};
use crate::nav::{Outcome, Reason};
use crate::say::{Caused, Lang, Problem};
use crate::store::record::{self, NamedTerrain};
use crate::words::Counted;
use crate::words::command_help as help;
use crate::words::{in_both, recordings as words};
use scrub::Scrubber;

const FORMAT: &str = "gridpilot-report";
const VERSION: u32 = 1;
/// The first file of every report, and the byte at which a zip names that.
const DOCTOR: &str = "doctor.json";
const FIRST_NAME_AT: usize = 30;
/// With this many trips, the zip can be attached to a bug report.
const TRIPS: usize = 3;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(default_value = "gridpilot-report.zip", help = help::CONFIG_INIT_FILE)]
    file: PathBuf,

    #[arg(long = "screenshot", value_name = "FILE", help = help::REPORT_SCREENSHOTS)]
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
    /// What `contents` lacks, in the language in use.
    left_out: Vec<String>,
}

pub(super) fn run(args: Args, context: &Invocation) -> Result<ExitCode, Problem> {
    let (config, lang) = (&context.config, Lang::spoken());
    files::check_output(&args.file, [], |head| {
        let first_name = head.get(FIRST_NAME_AT..).unwrap_or_default();
        first_name.starts_with(DOCTOR.as_bytes())
    })?;
    let screenshots = args.screenshots.iter().map(|it| screen::open_picture(it));
    let mut frames = screenshots.collect::<Result<Vec<_>, _>>()?;
    let mut bundle = Bundle::new(config)?;

    let (mut checks, picture) = examine(&args.looking, config);
    for check in &mut checks {
        check.message = in_both(|lang| bundle.scrubber.text(&check.message.say(lang)));
    }
    bundle.add_json(DOCTOR, &DoctorReport::of(checks))?;
    if config.game.pose == PoseSource::Screen {
        match cue_shots::photograph_now(config) {
            Ok(taken) => frames.extend(taken.iter().map(|it| screen::veiled(it, &config.screen))),
            Err(error) => bundle.leave_out(words::GAME_FRAMES, error),
        }
    }
    bundle.add_frames(&frames, picture.as_deref(), config)?;
    bundle.add_kept_frames(config)?;
    let folder = record::folder(config);
    for (path, outcome) in trips_to_show(&folder) {
        bundle.add_recording(&path, outcome)?;
    }
    bundle.add_terrains(&folder)?;
    let settings = config.to_commented_toml(ListedKeys::Harmless)?;
    bundle.add("config.toml", settings.as_bytes())?;
    let mut contents = serde_json::to_value(&bundle.contents)?;
    bundle.add_json("report.json", &contents)?;
    files::write_atomic(&args.file, bundle.zip.finish()?.into_inner())?;

    let recordings = Counted(bundle.contents.recordings.len(), words::RECORDING);
    let mut lines = vec![words::wrote_report(
        lang,
        &args.file,
        recordings,
        Counted(bundle.contents.frames.len(), words::FRAME),
    )];
    lines.extend(
        bundle
            .contents
            .terrains
            .iter()
            .map(|it| words::also_holds(lang, it)),
    );
    lines.extend(
        bundle
            .left_out
            .into_iter()
            .map(|it| words::left_out(lang, it)),
    );
    if !args.screenshots.is_empty() {
        lines.push(lang.pick(words::SCREENSHOTS_ARE_WHOLE).into());
    }
    contents["file"] = args.file.to_string_lossy().into();
    context.report(&contents, lines.join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

/// `doctor`'s checks, and the map picture in use. That it cannot start is itself worth reporting.
fn examine(looking: &Looking, config: &Config) -> (Vec<Check>, Option<PathBuf>) {
    match Doctor::open(config) {
        Ok(doctor) => (looking.examine(&doctor, config), doctor.map_picture()),
        Err(error) => {
            let check = Check {
                name: "start",
                verdict: Grade::Failed,
                message: error,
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
    fn new(config: &Config) -> Result<Self, Problem> {
        Ok(Self {
            zip: ZipWriter::new(Cursor::default()),
            scrubber: Scrubber::new(config)?,
            left_out: Vec::new(),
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

    fn leave_out(&mut self, what: impl Into<Problem>, why: impl Into<Problem>) {
        let (failure, cause) = (what.into(), why.into());
        let note = Problem::from(Caused { failure, cause });
        let scrubbed = |lang| self.scrubber.text(&note.say(lang));
        self.contents.left_out.push(scrubbed(Lang::En));
        self.left_out.push(scrubbed(Lang::spoken()));
    }

    fn add(&mut self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        self.zip.start_file(name, SimpleFileOptions::default())?;
        Ok(self.zip.write_all(bytes)?)
    }

    fn add_json(&mut self, name: &str, value: &impl Serialize) -> Result<(), Problem> {
        let value = serde_json::to_value(value)?;
        self.add(name, format!("{value:#}\n").as_bytes())
    }

    fn add_frames(
        &mut self,
        frames: &[RgbaImage],
        picture: Option<&Path>,
        config: &Config,
    ) -> Result<(), Problem> {
        // A file here that is broken has failed one of `doctor`'s checks.
        let cues = Cues::load(&Cues::path(data_dir(config))).unwrap_or_default();
        let map = picture.and_then(|path| screen::MapPicture::open(path).ok());
        let map_image = picture.and_then(|path| screen::open_picture(path).ok());
        for (number, frame) in (1..).zip(frames) {
            let reading = screen::read_still(frame, &config.screen, &cues, map.as_ref());
            let marked = screen::marked_up(frame, &config.screen, &reading, map_image.as_ref());
            let marked = screen::shareable(&marked, &config.screen);
            let (name, mut png) = (format!("frames/{number}.png"), Cursor::new(Vec::new()));
            marked.write_to(&mut png, ImageFormat::Png)?;
            self.add(&name, png.get_ref())?;
            self.contents.frames.push(name);
        }
        Ok(())
    }

    fn add_kept_frames(&mut self, config: &Config) -> Result<(), Problem> {
        for path in KeptFrames::of(config).files() {
            let name = format!("frames/{}", path.file_name().unwrap_or_default().display());
            match files::read_bytes(&path, limits::PICTURE_FILE_BYTES) {
                // Another's picture may show the account id.
                Ok(bytes) if !files::is_drawing(&bytes) => {}
                Ok(bytes) => {
                    self.add(&name, &bytes)?;
                    self.contents.frames.push(name);
                }
                Err(error) => self.leave_out(in_both(|_| name.clone()), error),
            }
        }
        Ok(())
    }

    fn add_recording(&mut self, path: &Path, outcome: Option<Outcome>) -> Result<(), Problem> {
        let unreadable = |error| FileError::io(path, Access::Read, error);
        let input = match File::open(path) {
            Ok(file) => BufReader::new(file),
            Err(error) => {
                self.leave_out(words::A_RECORDING, unreadable(error));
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
    fn add_terrains(&mut self, folder: &Path) -> Result<(), Problem> {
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
                Err(lost) => self.leave_out(in_both(|_| file.clone()), lost),
            }
        }
        Ok(())
    }
}
