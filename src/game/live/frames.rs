//! Frames of the game, with the black and the frozen ones named.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use image::RgbaImage;

use super::Trouble;
use super::canvas::Canvas;
use super::capture::Capturer;
use super::screen::{Reader, Region};
use crate::config::{LiveConfig, Perspective};
use crate::game::live::desktop::{GameWindow, Placement};
use crate::geo::Point;
use crate::say::Problem;

/// A picture that stays the same for this long, while the character should be moving, is frozen.
const FROZEN_AFTER: Duration = Duration::from_millis(1500);
/// A game draws a frame at least this often.
const SLOWEST_FRAME: Duration = Duration::from_millis(120);
/// How long to bear with bad pictures before capturing another way.
const PATIENCE: Duration = Duration::from_millis(500);
/// The character is in the middle, and moves even against a wall, where the minimap does not.
/// So a square this share of the height is captured there, to tell a frozen picture by.
const PULSE_SHARE: f64 = 0.06;

pub(crate) struct FrameSource {
    window: Arc<GameWindow>,
    process: String,
    capturer: Capturer,
    judge: FrameJudge,
    bad_since: Option<Instant>,
    last_shown_at: Instant,
}

impl FrameSource {
    pub fn open(config: &LiveConfig) -> Result<Self, Problem> {
        Ok(Self {
            window: Arc::new(GameWindow::connect(config)?),
            process: config.process_name(),
            capturer: Capturer::new(config.capture),
            judge: FrameJudge::default(),
            bad_since: None,
            last_shown_at: Instant::now(),
        })
    }

    pub fn seen_in(mut self, view: Perspective) -> Self {
        self.judge.may_stand_still = view == Perspective::FirstPerson;
        self
    }

    pub fn window(&self) -> &Arc<GameWindow> {
        &self.window
    }

    /// The whole of the game's client area now.
    pub fn shoot(&mut self) -> Result<RgbaImage, Trouble> {
        let mut frame = RgbaImage::default();
        self.renew(&mut frame, Vec::new(), false)?;
        Ok(frame)
    }

    /// Captures `regions` of `frame` again, or all of it if the window is of another size, and
    /// says when that was on screen. `None` if the character is `moving` and the game has drawn
    /// nothing new: to read the old frame again would say that it had stopped.
    pub fn renew(
        &mut self,
        frame: &mut RgbaImage,
        mut regions: Vec<Region>,
        moving: bool,
    ) -> Result<Option<Instant>, Trouble> {
        let (id, client) = match self.window.placement() {
            Placement::Missing => return Err(Trouble::no_window(self.process.clone())),
            Placement::Minimised => return Err(Trouble::Minimised),
            Placement::Shown { id, client } => (id, client),
        };
        let size = [client.width, client.height];
        let is_resized = frame.dimensions() != size.into();
        if is_resized {
            (*frame, regions) = (RgbaImage::new(size[0], size[1]), vec![Region::whole(size)]);
        } else {
            regions.extend(Region::middle(size, PULSE_SHARE));
        }
        let mut canvas = Canvas::on(frame);
        let grabbed = self
            .capturer
            .grab(&self.window, (id, client), &regions, &mut canvas);
        let now = Instant::now();
        let verdict = grabbed.and_then(|shown_at| {
            // The window's clock and the screen's may disagree by a little.
            self.last_shown_at = self.last_shown_at.max(shown_at);
            let verdict = self.judge.is_news(&canvas, moving, now);
            if verdict.is_ok() {
                self.bad_since = None;
            } else if now - *self.bad_since.get_or_insert(now) >= PATIENCE {
                self.bad_since = None;
                self.capturer.try_another_way();
            }
            verdict
        });
        // The layout is found from a whole frame, so there must be a good one to build on.
        if is_resized && verdict.is_err() {
            *frame = RgbaImage::default();
        }
        Ok(verdict?.then_some(self.last_shown_at))
    }
}

/// [`position_reader`](super::screen::position_reader) on the game's window, for the benchmark.
pub fn window_reader(map: &Path) -> io::Result<impl FnMut(f64) -> Option<Point> + use<>> {
    let mut frames = FrameSource::open(&LiveConfig::default()).map_err(io::Error::other)?;
    let mut reader = Reader::with_map(map).map_err(io::Error::other)?;
    let mut frame = RgbaImage::default();
    Ok(move |t| {
        let regions = reader.regions(&frame);
        frames.renew(&mut frame, regions, false).ok()?;
        reader.read(&frame, t).whole_fix()
    })
}

#[derive(Default)]
struct FrameJudge {
    /// Since when the picture has stayed the same though it should have changed.
    stuck_since: Option<Instant>,
    /// In first person nothing at all moves while the character pushes against a wall.
    may_stand_still: bool,
}

impl FrameJudge {
    fn is_news(&mut self, canvas: &Canvas, moving: bool, now: Instant) -> Result<bool, Trouble> {
        if !canvas.is_lit {
            return Err(Trouble::Black);
        }
        if canvas.has_changed {
            self.stuck_since = None;
            return Ok(true);
        }
        if moving {
            self.stuck_since.get_or_insert(now);
        }
        match self.stuck_since {
            Some(since) if self.may_stand_still => Ok(now - since >= SLOWEST_FRAME),
            Some(since) if now - since >= FROZEN_AFTER => Err(Trouble::Frozen),
            stuck_since => Ok(stuck_since.is_none()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::live::canvas::Channels;

    #[test]
    fn a_still_picture_is_frozen_only_if_it_should_have_moved() {
        let (mut judge, start) = (FrameJudge::default(), Instant::now());
        let mut frame = RgbaImage::new(1, 1);
        let mut look = |level: u8, moving, s| {
            let mut canvas = Canvas::on(&mut frame);
            canvas.put([0, 0], [&[level; 4][..]].into_iter(), Channels::Rgba);
            judge.is_news(&canvas, moving, start + Duration::from_secs(s))
        };
        assert_eq!(look(3, false, 0), Err(Trouble::Black));
        assert_eq!(look(99, false, 0), Ok(true));
        assert_eq!(look(99, false, 10), Ok(true));
        assert_eq!(look(99, true, 11), Ok(false));
        assert_eq!(look(99, false, 13), Err(Trouble::Frozen));
        assert_eq!(look(98, false, 14), Ok(true));
    }
}
