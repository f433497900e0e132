//! Reads a stream of frames, or one on its own.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::cover::{self, CoverReader};
use super::cues::Cues;
use super::hud::HudReader;
use super::map::MapPicture;
use super::odometry::{Odometer, Ring};
use super::prompts::{self, PromptReader};
use super::tracker::Tracker;
use super::view::{Layout, Screenshot, may_have_bars};
use super::{Aids, HudReading, MinimapMove, Reading, Region, arrow, fix, taught_arrow};
use crate::config::screen::{HudFit, ScreenConfig};
use crate::files::FileError;
use crate::geo::{Point, Point3};
use crate::nav::{ClientArea, Prompt};

/// The score at which an arrow is believed with no other sign of the HUD.
pub(super) const SURE_ARROW: f64 = 0.75;
/// Smoothing and lining up read this far outside an area, in HUD pixels.
const MARGIN: f64 = 6.0;
/// Black bars can come and go, so a window with room for them is looked at whole this often.
const WHOLE_EVERY: u32 = 40;
/// A HUD that may have changed its size is looked for this often.
const RESCALE_EVERY: u32 = 10;

/// Reads the game's frames in order. It never waits: a search of the whole map
/// runs on another thread, and frames have no fix until it ends.
pub(crate) struct Reader {
    config: ScreenConfig,
    hud: Option<HudReader>,
    covers: Option<CoverReader>,
    prompts: Option<PromptReader>,
    /// The last frame's prompts, if there is a model to read them.
    rows: Option<Vec<Prompt>>,
    odometer: Odometer,
    tracker: Option<Tracker>,
    hint: Option<Point3>,
    frames: u32,
    /// While the arrow of a HUD of unknown size is not seen, the frames since it was last looked for.
    unscaled_frames: Option<u32>,
}

impl Reader {
    pub fn new(config: &ScreenConfig, cues: &Cues) -> Self {
        Self {
            config: config.clone(),
            hud: config.has_cues.then(|| HudReader::new(config, cues)),
            covers: None,
            prompts: None,
            rows: None,
            odometer: Odometer::new(),
            tracker: None,
            hint: None,
            frames: 0,
            unscaled_frames: is_sized_by_arrow(config).then_some(0),
        }
    }

    /// One that also reads the prompts, and what covers the world.
    pub fn with_aids(self, aids: &Arc<Aids>) -> Self {
        if !self.config.has_cues {
            return self;
        }
        Self {
            covers: Some(CoverReader::new(aids.clone())),
            prompts: PromptReader::start(aids),
            ..self
        }
    }

    /// One with the default settings, for the benchmarks.
    pub fn with_map(map: &Path) -> Result<Self, FileError> {
        let mut reader = Self::new(&ScreenConfig::default(), &Cues::default());
        reader.set_map(Some(Arc::new(MapPicture::open(map)?)));
        Ok(reader)
    }

    /// The parts of the next frame that will be read, the minimap first. The rest may be left as
    /// it is in `last`.
    pub fn regions(&self, last: &RgbaImage) -> Vec<Region> {
        let size = last.dimensions().into();
        if self.frames == WHOLE_EVERY - 1 && may_have_bars(last) || self.unscaled_frames == Some(0)
        {
            return vec![Region::whole(size)];
        }
        let layout = Layout::of(last, &self.config);
        let rects = [layout.minimap(&self.config)]
            .into_iter()
            .chain(self.hud.iter().flat_map(|it| it.rects(&layout)))
            .chain(self.prompts.iter().map(|it| it.rect(&layout, &self.config)))
            .chain(
                self.covers
                    .iter()
                    .flat_map(|it| it.rects(&layout, &self.config)),
            );
        let region = |rect| Region::around(rect, MARGIN * layout.scale, size);
        rects.filter_map(region).collect()
    }

    /// Matches against this picture from now on, with no idea yet of where in it.
    pub fn set_map(&mut self, map: Option<Arc<MapPicture>>) {
        self.tracker = map.map(Tracker::new);
    }

    /// Roughly where the character is. The next frame looks there if it is lost.
    pub fn hint(&mut self, near: Point3) {
        self.hint = Some(near);
    }

    /// Reads the window's client area as it was at `t` seconds.
    pub fn read(&mut self, frame: &RgbaImage, t: f64) -> Reading {
        let hint = self.hint.take();
        self.frames = (self.frames + 1) % WHOLE_EVERY;
        if self.unscaled_frames == Some(0) {
            self.config = fitted_to(frame, &self.config);
        }
        let Some(view) = Screenshot::new(frame, &self.config) else {
            return self.read_black(t);
        };
        let (mut reading, ring) = first_look(&view, self.hud.as_mut());
        self.unscaled_frames = (reading.heading.is_none() && is_sized_by_arrow(&self.config))
            .then(|| (self.unscaled_frames.unwrap_or(0) + 1) % RESCALE_EVERY);
        let mut tracker = self.tracker.as_mut();
        if !reading.minimap {
            // On a rack a covered arrow leaves no sign of the minimap but the map itself.
            let tracker = tracker.take().filter(|tracker| tracker.has_recent_fix(t));
            reading.fix = tracker.and_then(|tracker| tracker.follow(&view, t, None));
            reading.minimap = reading.fix.is_some();
        }
        if reading.minimap {
            reading.odometry = self.odometer.advance(ring, t, &self.config);
        }
        if let Some(tracker) = tracker {
            if let MinimapMove::Step(step) = reading.odometry {
                tracker.moved(step);
            }
            reading.fix = tracker.follow(&view, t, hint);
            if reading.fix.is_none() {
                tracker.search(&view, t);
            }
        }
        reading.cover = (self.covers.as_mut()).and_then(|it| it.read(&view, &reading, t));
        let world = reading.shows_world().then_some(&view);
        self.rows = self.prompts.as_mut().and_then(|prompts| {
            // Where the list lies in a window of another shape is a guess, until a row shows there.
            (prompts.read(world)).filter(|_| prompts.has_read_a_row || !may_have_bars(frame))
        });
        if let Some(rows) = &self.rows {
            reading.note_board_row(rows, &self.config.board_words);
        }
        reading
    }

    /// Takes a frame that has nothing in it.
    pub fn read_black(&mut self, t: f64) -> Reading {
        self.rows.iter_mut().for_each(Vec::clear);
        Reading {
            cover: self.covers.as_mut().map(|it| it.read_black(t)),
            ..Reading::default()
        }
    }

    /// The last frame's prompts, if there is a model to read them.
    pub fn prompts(&self) -> Option<&[Prompt]> {
        self.rows.as_deref()
    }

    /// Whether it had a row that will not be read by waiting.
    pub fn is_baffled(&self) -> bool {
        let has_rows = self.prompts().is_some_and(|it| !it.is_empty());
        has_rows && self.prompts.as_ref().is_some_and(|it| it.is_baffled)
    }

    #[cfg(test)]
    pub(super) fn is_searching(&self) -> bool {
        self.tracker.as_ref().is_some_and(Tracker::is_searching)
    }
}

/// A [`Reader`] with the default settings, for the benchmark. It gives a position
/// only for a frame in which the heading, the step and the fix were all read.
pub fn position_reader(
    map: &Path,
) -> Result<impl FnMut(&RgbaImage, f64) -> Option<Point> + use<>, FileError> {
    let mut reader = Reader::with_map(map)?;
    Ok(move |frame: &RgbaImage, t| reader.read(frame, t).whole_fix())
}

/// Reads one frame with nothing to go on, searching the whole of `map` before it returns.
pub(crate) fn read_still(
    frame: &RgbaImage,
    config: &ScreenConfig,
    cues: &Cues,
    map: Option<&MapPicture>,
) -> Reading {
    let Some(view) = Screenshot::new(frame, config) else {
        return Reading::default();
    };
    let mut hud = config.has_cues.then(|| HudReader::new(config, cues));
    let (mut reading, _) = first_look(&view, hud.as_mut());
    if reading.minimap {
        reading.odometry = MinimapMove::Restarted;
        reading.fix = map.and_then(|map| Some(map.fix(fix::locate(&view, map)?)));
    }
    reading
}

/// Adds to what [`read_still`] made of `frame`, and gives its prompts if there is a model.
pub(crate) fn read_aided(
    frame: &RgbaImage,
    config: &ScreenConfig,
    aids: &Aids,
    reading: &mut Reading,
) -> Option<Vec<Prompt>> {
    let view = Screenshot::new(frame, config).filter(|_| config.has_cues)?;
    let world = reading.shows_world().then_some(&view);
    if world.is_none() {
        reading.cover = cover::by_icon(&view, aids);
    }
    let rows = prompts::read_now(world, aids.usable_text()?);
    reading.note_board_row(&rows, &config.board_words);
    Some(rows)
}

fn is_sized_by_arrow(config: &ScreenConfig) -> bool {
    config.hud_fit == HudFit::Fixed && config.arrow.side() > 0
}

/// `config`, with the scale that the HUD has in `frame` if that is for the arrow to show.
pub(crate) fn fitted_to(frame: &RgbaImage, config: &ScreenConfig) -> ScreenConfig {
    let found = is_sized_by_arrow(config).then(|| taught_arrow::find_scale(frame, config));
    ScreenConfig {
        hud_scale: found.flatten().unwrap_or(config.hud_scale),
        ..config.clone()
    }
}

/// All that needs neither a map nor an earlier frame.
fn first_look(view: &Screenshot, hud: Option<&mut HudReader>) -> (Reading, Ring) {
    let (heading, ring) = (arrow::read(view), Ring::of(view));
    let by_arrow = HudReading {
        world: Some(heading.is_some()),
        ..HudReading::default()
    };
    let (hud, board_row) = hud.map_or((by_arrow, None), |it| it.read(view));
    let has_hud = hud.world == Some(true) || hud.on_rack == Some(true);
    let heading = heading.filter(|heading| has_hud || heading.score >= SURE_ARROW);
    // The minimap's rim is no sign of it: dungeons draw the rim with nothing inside.
    let minimap = heading.is_some() || (hud.world == Some(true) && !ring.is_blank());
    let reading = Reading {
        minimap,
        heading,
        hud,
        window: ClientArea {
            height: Some(view.height()),
            board_row,
        },
        ..Reading::default()
    };
    (reading, ring)
}
