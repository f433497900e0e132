//! Reads a stream of frames, or one on its own.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::cues::Cues;
use super::hud::HudReader;
use super::map::MapPicture;
use super::odometry::{Odometer, Ring};
use super::tracker::Tracker;
use super::view::Screenshot;
use super::{MinimapMove, Reading, arrow, fix};
use crate::config::screen::ScreenConfig;
use crate::files::FileError;
use crate::geo::Point;
use crate::nav::Window;

/// The score at which an arrow is believed with no other sign of the HUD.
pub(super) const SURE_ARROW: f64 = 0.75;

/// Reads the game's frames in order. It never waits: a search of the whole map
/// runs on another thread, and frames have no fix until it ends.
pub(crate) struct Reader {
    config: ScreenConfig,
    hud: HudReader,
    odometer: Odometer,
    tracker: Option<Tracker>,
    hint: Option<Point>,
}

impl Reader {
    pub fn new(config: &ScreenConfig, cues: &Cues) -> Self {
        Self {
            config: config.clone(),
            hud: HudReader::new(config, cues),
            odometer: Odometer::new(),
            tracker: None,
            hint: None,
        }
    }

    /// Matches against this picture from now on, with no idea yet of where in it.
    pub fn set_map(&mut self, map: Option<Arc<MapPicture>>) {
        self.tracker = map.map(Tracker::new);
    }

    /// Roughly where the character is. The next frame looks there if it is lost.
    pub fn hint(&mut self, near: Point) {
        self.hint = Some(near);
    }

    /// Reads the window's client area as it was at `t` seconds.
    pub fn read(&mut self, frame: &RgbaImage, t: f64) -> Reading {
        let hint = self.hint.take();
        let Some(view) = Screenshot::new(frame, &self.config) else {
            return Reading::default();
        };
        let (mut reading, ring) = first_look(&view, &mut self.hud);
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
        reading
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
    let mut reader = Reader::new(&ScreenConfig::default(), &Cues::default());
    reader.set_map(Some(Arc::new(MapPicture::open(map)?)));
    Ok(move |frame: &RgbaImage, t| match reader.read(frame, t) {
        Reading {
            heading: Some(_),
            odometry: MinimapMove::Step(_),
            fix: Some(fix),
            ..
        } => fix.position,
        _ => None,
    })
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
    let (mut reading, _) = first_look(&view, &mut HudReader::new(config, cues));
    if reading.minimap {
        reading.odometry = MinimapMove::Restarted;
        reading.fix = map.and_then(|map| Some(map.fix(fix::locate(&view, map)?)));
    }
    reading
}

/// All that needs neither a map nor an earlier frame.
fn first_look(view: &Screenshot, hud: &mut HudReader) -> (Reading, Ring) {
    let (heading, (hud, board_row), ring) = (arrow::read(view), hud.read(view), Ring::of(view));
    let has_hud = hud.world == Some(true) || hud.on_rack == Some(true);
    let heading = heading.filter(|heading| has_hud || heading.score >= SURE_ARROW);
    // The minimap's rim is no sign of it: dungeons draw the rim with nothing inside.
    let minimap = heading.is_some() || (hud.world == Some(true) && !ring.is_blank());
    let reading = Reading {
        minimap,
        heading,
        hud,
        window: Window {
            height: Some(view.height()),
            board_row,
        },
        ..Reading::default()
    };
    (reading, ring)
}
