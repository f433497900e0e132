//! The game's own picture of a map, which lies under the grid.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use image::imageops::{interpolate_bilinear, thumbnail};
use image::{Rgb, RgbImage, RgbaImage};

use crate::config::Config;
use crate::config::dirs::picture_dirs;
use crate::files::FileError;
use crate::game::live::screen::{Placing, ScreenFault, open_picture};
use crate::geo::Point;
use crate::say;
use crate::store::maps::pictures_in;

/// The pictures of so many maps are kept. One takes up to 25 MB.
const KEPT: usize = 3;

pub(in crate::ui) struct Backdrop {
    /// The picture, and then each half the size of the last, so that no zoom shimmers.
    levels: Vec<RgbImage>,
    pixels_per_metre: f64,
    origin_px: [f64; 2],
}

impl Backdrop {
    pub fn new(picture: &RgbaImage, pixels_per_metre: f64, origin_px: [f64; 2]) -> Self {
        let on_black = RgbImage::from_fn(picture.width(), picture.height(), |u, v| {
            let [red, green, blue, alpha] = picture[(u, v)].0.map(u16::from);
            Rgb([red, green, blue].map(|part| (part * alpha / 255) as u8))
        });
        let halved = |last: &RgbImage| {
            let (width, height) = (last.width() / 2, last.height() / 2);
            (width.min(height) > 0).then(|| thumbnail(last, width, height))
        };
        Self {
            levels: std::iter::successors(Some(on_black), halved).collect(),
            pixels_per_metre,
            origin_px,
        }
    }

    /// `None` if nothing says where the picture lies.
    fn open(path: &Path) -> Result<Option<Self>, FileError> {
        let picture = open_picture(path)?;
        let placing = Placing::read(&path.with_extension("json"), picture.dimensions().into())?;
        let placed = |origin_px| Self::new(&picture, placing.pixels_per_metre, origin_px);
        Ok(placing.origin_px.map(placed))
    }

    /// The colour of the square of `side_m` round `at`, if the picture reaches there.
    pub(super) fn color(&self, at: Point, side_m: f64) -> Option<[u8; 3]> {
        let halvings = (side_m * self.pixels_per_metre).log2().max(0.0) as usize;
        let (whole, level) = (
            &self.levels[0],
            &self.levels[halvings.min(self.levels.len() - 1)],
        );
        let along = |axis: usize, metres: f64, whole: u32, side: u32| {
            let share = (self.origin_px[axis] + metres * self.pixels_per_metre) / f64::from(whole);
            let pixel = (share * f64::from(side) - 0.5).clamp(0.0, f64::from(side - 1));
            (0.0..1.0).contains(&share).then_some(pixel as f32)
        };
        let u = along(0, at.x, whole.width(), level.width())?;
        let v = along(1, -at.z, whole.height(), level.height())?;
        interpolate_bilinear(level, u, v).map(|color| color.0)
    }
}

/// The pictures of the maps that have been shown. Each is read on a thread when it is first wanted.
pub(in crate::ui) struct Backdrops {
    dirs: [PathBuf; 2],
    pub is_on: bool,
    /// By map, oldest first. `None` where a map has no picture.
    read: Vec<(String, Option<Backdrop>)>,
    reading: Option<(String, JoinHandle<Option<Backdrop>>)>,
}

impl Backdrops {
    pub fn new(config: &Config) -> Self {
        Self {
            dirs: picture_dirs(config),
            is_on: config.console.picture,
            read: Vec::new(),
            reading: None,
        }
    }

    /// The picture of `map`, if it has been read, whether or not it is turned on.
    pub fn of(&self, map: &str) -> Option<&Backdrop> {
        self.read.iter().find(|(id, _)| id == map)?.1.as_ref()
    }

    /// Begins to read the picture of `map`, unless that is done or another is being read.
    pub fn ask_for(&mut self, map: &str) {
        if self.reading.is_some() || self.read.iter().any(|(id, _)| id == map) {
            return;
        }
        let (dirs, id) = (self.dirs.clone(), map.to_owned());
        let read = move || {
            let mut pictures = pictures_in(&dirs).into_iter();
            let opened = Backdrop::open(&pictures.find(|it| it.0.eq_ignore_ascii_case(&id))?.1);
            opened
                .map_err(|error| say::warn(ScreenFault::PictureUnused(error)))
                .ok()?
        };
        // With no thread there is no picture, and the grid is drawn alone.
        let thread = thread::Builder::new().name("backdrop".into()).spawn(read);
        self.reading = thread.ok().map(|thread| (map.to_owned(), thread));
    }

    /// Takes in what has been read, and says whether there was any.
    pub fn refresh(&mut self) -> bool {
        let Some((map, thread)) = self.reading.take_if(|(_, thread)| thread.is_finished()) else {
            return false;
        };
        self.read
            .drain(..(self.read.len() + 1).saturating_sub(KEPT));
        // A panic has been reported by its hook.
        self.read.push((map, thread.join().ok().flatten()));
        true
    }

    #[cfg(test)]
    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn a_place_has_its_own_colour_at_every_zoom_and_fine_stripes_blend() {
        // The north-east is red, and the rest is striped. Its sides are odd.
        let picture = RgbaImage::from_fn(401, 301, |u, v| match (u >= 200 && v < 150, u % 2) {
            (true, _) => Rgba([200, 0, 0, 255]),
            (_, stripe) => Rgba([0, 200, 0, 255 * stripe as u8]),
        });
        let backdrop = Backdrop::new(&picture, 0.5, [200.0, 150.0]);
        for side_m in [0.1, 1.0, 4.0, 5.0, 16.0, 60.0] {
            let color = |x, z| backdrop.color(Point::new(x, z), side_m);
            assert_eq!(color(200.0, 150.0), Some([200, 0, 0]), "{side_m}");
            assert_eq!(color(403.0, 0.0), None);
            let [red, green, _] = color(-151.0, -150.0).unwrap();
            assert!(
                red == 0 && (side_m < 4.0 || green.abs_diff(100) < 20),
                "{side_m}: {green}"
            );
        }
        assert!(backdrop.color(Point::default(), 1e6).is_some());
    }
}
