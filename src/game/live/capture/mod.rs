//! Parts of the game's client area: from its window where that works, and else from the screen.

#[cfg(any(windows, test))]
mod frame;
mod monitor;
mod refusals;
#[cfg(windows)]
mod screens;
#[cfg_attr(windows, path = "wgc.rs")]
#[cfg_attr(not(windows), path = "x11.rs")]
mod window;

use std::time::Instant;

use monitor::ScreenCopier;
use refusals::Refusals;
#[cfg(windows)]
use screens::Screen;
#[cfg(not(windows))]
use window::Screen;
use window::WindowFeed;

use super::Trouble;
use super::canvas::Canvas;
use super::screen::Region;
use crate::config::CaptureMethod;
use crate::game::live::desktop::{DesktopRect, GameWindow};
use crate::say::Problem;

pub(super) struct Capturer {
    setting: CaptureMethod,
    /// Whether `auto` has given up on asking the window, for now.
    fallen_back: bool,
    feed: Option<(u32, WindowFeed)>,
    refusals: Refusals,
    copier: ScreenCopier,
}

impl Capturer {
    pub fn new(setting: CaptureMethod) -> Self {
        Self {
            setting,
            fallen_back: false,
            feed: None,
            refusals: Refusals::default(),
            copier: ScreenCopier::default(),
        }
    }

    /// Has `auto` try the other method, since this one's pictures are no good.
    pub fn try_another_way(&mut self) {
        self.fallen_back ^= true;
        self.feed = None;
    }

    /// Puts `regions` of `client` on `canvas`, and says when the first of them was on screen.
    pub fn grab(
        &mut self,
        game: &GameWindow,
        (id, client): (u32, DesktopRect),
        regions: &[Region],
        canvas: &mut Canvas,
    ) -> Result<Instant, Trouble> {
        // Another program's window must not be read, or saved, as the game's.
        let is_covered =
            || !game.is_in_front() && !probe_points(client).all(|point| game.shows_at(point));
        let subject = (id, [client.width, client.height]);
        let ways: &[CaptureMethod] = match self.setting {
            CaptureMethod::Auto if !window::SEES_THROUGH && is_covered() => &[],
            CaptureMethod::Auto if self.fallen_back || self.refusals.are_lasting(subject) => {
                &[CaptureMethod::Monitor, CaptureMethod::Window]
            }
            CaptureMethod::Auto => &[CaptureMethod::Window, CaptureMethod::Monitor],
            only => &[only],
        };
        let mut trouble = Trouble::Covered;
        for &way in ways {
            let grabbed = match way {
                CaptureMethod::Window => self.ask_window(id, client, regions, canvas),
                _ if is_covered() => Err(Trouble::Covered),
                _ => {
                    let copied = self.copier.grab(client, regions, canvas);
                    copied.map_err(Trouble::Capture)
                }
            };
            match grabbed {
                Ok(shown_at) => return Ok(shown_at),
                // The screen's trouble is the one that the player can mend.
                Err(its) if way == CaptureMethod::Monitor || ways.len() == 1 => trouble = its,
                Err(_) => {}
            }
        }
        Err(trouble)
    }

    fn ask_window(
        &mut self,
        id: u32,
        client: DesktopRect,
        regions: &[Region],
        canvas: &mut Canvas,
    ) -> Result<Instant, Trouble> {
        let subject = (id, [client.width, client.height]);
        if let Some(trouble) = self.refusals.standing(subject, Instant::now()) {
            return Err(trouble);
        }
        let mut ask = || -> Result<Instant, Problem> {
            let kept = self
                .feed
                .take()
                .filter(|(its, feed)| *its == id && feed.fits(client));
            let mut feed = kept.map_or_else(|| WindowFeed::open(id, client), |it| Ok(it.1))?;
            let shown_at = feed.grab(client, regions, canvas)?;
            self.feed = Some((id, feed));
            Ok(shown_at)
        };
        let answer = ask().map_err(Trouble::Capture);
        self.refusals
            .note(subject, answer.as_ref().err(), Instant::now());
        answer
    }
}

fn probe_points(area: DesktopRect) -> impl Iterator<Item = [i32; 2]> {
    const SHARES: [f64; 5] = [0.03, 0.15, 0.5, 0.75, 0.97];
    let along =
        |start: i32, length: u32| SHARES.map(|share| start + (f64::from(length) * share) as i32);
    let rows = along(area.top, area.height);
    along(area.left, area.width)
        .into_iter()
        .flat_map(move |x| rows.map(|y| [x, y]))
}
