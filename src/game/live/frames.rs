//! Frames of the game, with the black and the frozen ones named.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use image::RgbaImage;

use super::Trouble;
use super::capture::{self, Capturer};
use crate::config::LiveConfig;
use crate::game::live::desktop::{GameWindow, Placement};

/// A picture that stays the same for this long, while the character should be moving, is frozen.
const FROZEN_AFTER: Duration = Duration::from_millis(1500);
/// How long to bear with bad pictures before capturing another way.
const PATIENCE: Duration = Duration::from_millis(500);
/// No channel of a black frame is brighter.
const BLACK_LEVEL: u8 = 8;
/// One row in this many is looked at.
const ROW_STEP: usize = 8;

const NO_CAPTURE: &str = "this build cannot capture the screen. On Linux, install the libraries \
    that docs/live.md lists and build it with `--features linux-capture`";

pub(crate) struct Frames {
    window: Arc<GameWindow>,
    process: String,
    capturer: Capturer,
    judge: FrameJudge,
    bad_since: Option<Instant>,
}

pub(crate) struct Shot {
    pub image: RgbaImage,
    pub taken_at: Instant,
}

impl Frames {
    pub fn open(config: &LiveConfig) -> anyhow::Result<Self> {
        anyhow::ensure!(capture::BUILT_IN, NO_CAPTURE);
        Ok(Self {
            window: Arc::new(GameWindow::connect(config)?),
            process: config.process_name(),
            capturer: Capturer::new(config.capture),
            judge: FrameJudge::default(),
            bad_since: None,
        })
    }

    pub fn window(&self) -> &Arc<GameWindow> {
        &self.window
    }

    /// The game's client area now. `None` if the character is `moving` and the game has drawn
    /// nothing new: to read the old frame again would say that it had stopped.
    pub fn shoot(&mut self, moving: bool) -> Result<Option<Shot>, Trouble> {
        let (id, client) = match self.window.placement() {
            Placement::Missing => return Err(Trouble::NoWindow(self.process.clone())),
            Placement::Minimised => return Err(Trouble::Minimised),
            Placement::Shown { id, client } => (id, client),
        };
        let taken_at = Instant::now();
        let image = self.capturer.grab(&self.window, id, client)?;
        let verdict = self.judge.is_news(&image, moving, taken_at);
        if verdict.is_ok() {
            self.bad_since = None;
        } else if taken_at - *self.bad_since.get_or_insert(taken_at) >= PATIENCE {
            self.bad_since = None;
            self.capturer.try_another_way();
        }
        Ok(verdict?.then_some(Shot { image, taken_at }))
    }
}

#[derive(Default)]
struct FrameJudge {
    last_hash: u64,
    /// Since when the picture has stayed the same though it should have changed.
    stuck_since: Option<Instant>,
}

impl FrameJudge {
    fn is_news(&mut self, image: &RgbaImage, moving: bool, now: Instant) -> Result<bool, Trouble> {
        let row_bytes = (image.width() as usize * 4).max(1);
        let rows = || image.as_raw().chunks(row_bytes).step_by(ROW_STEP);
        let mut pixels = rows().flat_map(|row| row.chunks_exact(4));
        if pixels.all(|pixel| pixel[..3].iter().all(|&channel| channel <= BLACK_LEVEL)) {
            return Err(Trouble::Black);
        }
        let mut hasher = DefaultHasher::new();
        rows().for_each(|row| hasher.write(row));
        if std::mem::replace(&mut self.last_hash, hasher.finish()) != self.last_hash {
            self.stuck_since = None;
            return Ok(true);
        }
        if moving {
            self.stuck_since.get_or_insert(now);
        }
        match self.stuck_since {
            Some(since) if now - since >= FROZEN_AFTER => Err(Trouble::Frozen),
            stuck_since => Ok(stuck_since.is_none()),
        }
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    fn grey(level: u8) -> RgbaImage {
        RgbaImage::from_pixel(32, 18, Rgba([level, level, level, 255]))
    }

    #[test]
    fn black_is_told_from_night() {
        let (mut judge, now) = (FrameJudge::default(), Instant::now());
        assert_eq!(judge.is_news(&grey(3), false, now), Err(Trouble::Black));
        assert_eq!(
            judge.is_news(&RgbaImage::new(0, 0), false, now),
            Err(Trouble::Black)
        );
        assert_eq!(judge.is_news(&grey(20), false, now), Ok(true));
    }

    #[test]
    fn a_still_picture_is_frozen_only_if_it_should_have_moved() {
        let (mut judge, start) = (FrameJudge::default(), Instant::now());
        let mut look =
            |level, moving, s| judge.is_news(&grey(level), moving, start + Duration::from_secs(s));
        assert_eq!(look(99, false, 0), Ok(true));
        assert_eq!(look(99, false, 10), Ok(true));
        assert_eq!(look(99, true, 11), Ok(false));
        assert_eq!(look(99, false, 13), Err(Trouble::Frozen));
        assert_eq!(look(98, false, 14), Ok(true));
    }
}
