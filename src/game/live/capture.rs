//! Pictures of the game's client area, through xcap.

use std::time::{Duration, Instant};

use image::{RgbaImage, imageops};
use xcap::{Monitor, XCapError};

use super::Trouble;
use crate::config::CaptureMethod;
use crate::game::live::desktop::{DesktopRect, GameWindow};

pub(super) const BUILT_IN: bool = true;

/// Listing every window is slow, so one that is not listed is looked for only this often.
const LIST_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Capturer {
    setting: CaptureMethod,
    /// Whether `auto` has given up on asking the window, for now.
    fallen_back: bool,
    window: Option<xcap::Window>,
    listed_at: Option<Instant>,
}

impl From<XCapError> for Trouble {
    fn from(error: XCapError) -> Self {
        Self::Capture(error.to_string())
    }
}

impl Capturer {
    pub fn new(setting: CaptureMethod) -> Self {
        Self {
            setting,
            fallen_back: false,
            window: None,
            listed_at: None,
        }
    }

    /// Has `auto` try the other method, since this one's pictures are no good.
    pub fn try_another_way(&mut self) {
        self.fallen_back ^= true;
    }

    pub fn grab(
        &mut self,
        game: &GameWindow,
        id: u32,
        client: DesktopRect,
    ) -> Result<RgbaImage, Trouble> {
        match self.setting {
            CaptureMethod::Window => self.ask_window(id, client),
            CaptureMethod::Auto if !self.fallen_back => self
                .ask_window(id, client)
                .or_else(|_| copy_screen(game, client)),
            CaptureMethod::Auto => copy_screen(game, client)
                .or_else(|trouble| self.ask_window(id, client).map_err(|_| trouble)),
            CaptureMethod::Monitor => copy_screen(game, client),
        }
    }

    fn ask_window(&mut self, id: u32, client: DesktopRect) -> Result<RgbaImage, Trouble> {
        let is_game = |window: &xcap::Window| window.id().is_ok_and(|its| its == id);
        self.window.take_if(|window| !is_game(window));
        if self.window.is_none() && self.listed_at.is_none_or(|at| at.elapsed() > LIST_INTERVAL) {
            self.listed_at = Some(Instant::now());
            self.window = xcap::Window::all()?.into_iter().find(is_game);
        }
        let window = self
            .window
            .as_ref()
            .ok_or(XCapError::new("it is not listed"))?;
        let outline = DesktopRect {
            left: window.x()?,
            top: window.y()?,
            width: window.width()?,
            height: window.height()?,
        };
        // On Windows xcap shrinks a framed window to drop its unseen border: slow, and a little off.
        if outline != client && self.setting == CaptureMethod::Auto {
            return Err(XCapError::new("it has a frame").into());
        }
        Ok(client_part(window.capture_image()?, outline, client))
    }
}

/// Copies the screen where the game is, unless that would take in another program's window.
fn copy_screen(game: &GameWindow, client: DesktopRect) -> Result<RgbaImage, Trouble> {
    let uncovered = || probe_points(client).all(|point| game.shows_at(point));
    if !game.is_in_front() && !uncovered() {
        return Err(Trouble::Covered);
    }
    let mut frame = None;
    for monitor in Monitor::all()? {
        let screen = area_of(&monitor)?;
        let Some(part) = overlap(screen, client) else {
            continue;
        };
        let (x, y) = (
            part.left.abs_diff(screen.left),
            part.top.abs_diff(screen.top),
        );
        // On a scaled X11 display, xcap checks a region against the wrong size.
        let picture = monitor
            .capture_region(x, y, part.width, part.height)
            .or_else(|_| {
                monitor
                    .capture_image()
                    .map(|whole| client_part(whole, screen, part))
            })?;
        match &mut frame {
            None => frame = Some(client_part(picture, part, client)),
            Some(frame) => paste(frame, client, &picture, part),
        }
    }
    frame.ok_or(XCapError::new("it is on no monitor").into())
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

/// In physical pixels, which xcap gives on Windows but scales under X11.
fn area_of(monitor: &Monitor) -> Result<DesktopRect, XCapError> {
    let scale = if cfg!(windows) {
        1.0
    } else {
        f64::from(monitor.scale_factor()?)
    };
    Ok(DesktopRect {
        left: (f64::from(monitor.x()?) * scale) as i32,
        top: (f64::from(monitor.y()?) * scale) as i32,
        width: (f64::from(monitor.width()?) * scale) as u32,
        height: (f64::from(monitor.height()?) * scale) as u32,
    })
}

fn overlap(a: DesktopRect, b: DesktopRect) -> Option<DesktopRect> {
    let (left, top) = (a.left.max(b.left), a.top.max(b.top));
    let right = a
        .left
        .saturating_add_unsigned(a.width)
        .min(b.left.saturating_add_unsigned(b.width));
    let bottom = a
        .top
        .saturating_add_unsigned(a.height)
        .min(b.top.saturating_add_unsigned(b.height));
    (left < right && top < bottom).then(|| DesktopRect {
        left,
        top,
        width: right.abs_diff(left),
        height: bottom.abs_diff(top),
    })
}

/// What `picture`, which is of `shown`, has of `client`. The rest is black.
fn client_part(picture: RgbaImage, shown: DesktopRect, client: DesktopRect) -> RgbaImage {
    if shown == client && picture.dimensions() == (client.width, client.height) {
        return picture;
    }
    let mut frame = RgbaImage::new(client.width, client.height);
    paste(&mut frame, client, &picture, shown);
    frame
}

fn paste(frame: &mut RgbaImage, client: DesktopRect, picture: &RgbaImage, shown: DesktopRect) {
    let x = i64::from(shown.left) - i64::from(client.left);
    let y = i64::from(shown.top) - i64::from(client.top);
    imageops::replace(frame, picture, x, y);
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    fn area(left: i32, top: i32, width: u32, height: u32) -> DesktopRect {
        DesktopRect {
            left,
            top,
            width,
            height,
        }
    }

    #[test]
    fn a_window_can_lie_across_a_monitor_left_of_the_main_one() {
        let window = area(-100, 20, 300, 200);
        assert_eq!(
            overlap(area(-1920, 0, 1920, 1080), window),
            Some(area(-100, 20, 100, 200))
        );
        assert_eq!(
            overlap(area(0, 0, 1920, 100), window),
            Some(area(0, 20, 200, 80))
        );
        assert_eq!(overlap(area(200, 0, 1920, 1080), window), None);
    }

    #[test]
    fn the_frame_is_cut_off_and_what_is_off_screen_is_black() {
        let picture = RgbaImage::from_fn(10, 10, |x, y| Rgba([x as u8, y as u8, 9, 0]));
        let frame = client_part(picture, area(-5, 100, 10, 10), area(-4, 103, 12, 6));
        assert_eq!(frame.dimensions(), (12, 6));
        assert_eq!(frame[(0, 0)].0, [1, 3, 9, 0]);
        assert_eq!(frame[(9, 5)].0, [0; 4]);
    }
}
