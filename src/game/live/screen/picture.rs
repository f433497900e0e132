//! Picture files, and the marks that show what was read in a screenshot.

use std::io::Cursor;
use std::path::Path;

use image::buffer::ConvertBuffer;
use image::{ImageFormat, ImageReader, RgbImage, Rgba, RgbaImage, imageops};

use super::cues::Cue;
use super::view::{Layout, Rect};
use super::{Fix, Reading, ScreenFault};
use crate::config::screen::{HudFit, MinimapShape, ScreenConfig};
use crate::files::{self, FileError, limits};

const SEEN: Rgba<u8> = Rgba([0, 255, 80, 255]);
const NOT_SEEN: Rgba<u8> = Rgba([150, 150, 150, 255]);
const POINTER: Rgba<u8> = Rgba([255, 0, 200, 255]);

/// Reads a PNG or a JPEG, whatever the file is called. The picture is never empty.
pub(crate) fn open_picture(path: &Path) -> Result<RgbaImage, FileError> {
    let bytes = files::read_bytes(path, limits::PICTURE_FILE_BYTES)?;
    let refuse = |error| FileError::new(path, ScreenFault::NotAPicture(error));
    let format = image::guess_format(&bytes).map_err(refuse)?;
    let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
    let (width, height) = reader().into_dimensions().map_err(refuse)?;
    let most = limits::PICTURE_PIXELS as u64;
    if !(1..=most).contains(&(u64::from(width) * u64::from(height))) {
        return Err(FileError::new(
            path,
            ScreenFault::PictureSize { width, height },
        ));
    }
    Ok(reader().decode().map_err(refuse)?.into_rgba8())
}

/// Saves a frame as PNG, or as JPEG if `path` says so, with the account id blacked out.
pub(crate) fn save_picture(
    frame: &RgbaImage,
    config: &ScreenConfig,
    path: &Path,
) -> Result<(), FileError> {
    let format = ImageFormat::from_path(path).unwrap_or(ImageFormat::Png);
    let bytes = files::encode_drawing(&without_account_id(frame, config), format);
    files::write_atomic(path, bytes.map_err(|error| FileError::new(path, error))?)
}

/// The frame as it may be attached to a bug report.
pub(crate) fn shareable(frame: &RgbaImage, config: &ScreenConfig) -> RgbImage {
    const WIDEST_PX: u32 = 1920;
    let frame = without_account_id(frame, config);
    if frame.width() <= WIDEST_PX {
        return frame;
    }
    let height = u64::from(frame.height()) * u64::from(WIDEST_PX) / u64::from(frame.width());
    imageops::thumbnail(&frame, WIDEST_PX, height.max(1) as u32)
}

fn without_account_id(frame: &RgbaImage, config: &ScreenConfig) -> RgbImage {
    let mut frame = frame.clone();
    // Every place that the id could be, since how the HUD fits an odd window is a guess.
    let (area, whole) = (config.account_id_area, Rect::whole(&frame));
    let stretched = Rect {
        left: area.left * whole.width,
        top: area.top * whole.height,
        width: (area.right - area.left) * whole.width,
        height: (area.bottom - area.top) * whole.height,
    };
    let fitted = [HudFit::Width, HudFit::Height].map(|fit| Layout::within(whole, fit).rect(area));
    let inside_bars = Layout::of(&frame, config).rect(area);
    for rect in [stretched, inside_bars].into_iter().chain(fitted) {
        fill(&mut frame, rect, Rgba([0, 0, 0, 255]));
    }
    frame.convert()
}

/// The frame with each place that was read outlined, in green where something was
/// seen; the heading as a ray; and the part of `map` around the fix beside the minimap.
pub(crate) fn marked_up(
    frame: &RgbaImage,
    config: &ScreenConfig,
    reading: &Reading,
    map: Option<&RgbaImage>,
) -> RgbaImage {
    let layout = Layout::of(frame, config);
    let mut pen = Pen {
        picture: frame.clone(),
        width: layout.scale.max(1.0),
    };
    let ink = |seen| if seen { SEEN } else { NOT_SEEN };
    for cue in Cue::ALL.into_iter().filter(|_| config.has_cues) {
        pen.outline(
            layout.rect(cue.area(config)),
            ink(reading.hud.shows(cue) == Some(true)),
        );
    }
    if config.has_cues {
        pen.outline(layout.rect(config.prompts_area), NOT_SEEN);
    }
    let centre = layout.minimap_centre(config);
    let [inner, outer] = [config.ring_inner, config.ring_outer].map(|share| layout.pixels(share));
    pen.circle(centre, inner, ink(reading.heading.is_some()));
    match config.minimap_shape {
        MinimapShape::Round => pen.circle(centre, outer, ink(reading.minimap)),
        MinimapShape::Square => pen.outline(Rect::square(centre, outer), ink(reading.minimap)),
    }
    if let Some(heading) = reading.heading {
        let step = heading.bearing.step();
        let out = |pixels: f64| [centre[0] + step.x * pixels, centre[1] - step.z * pixels];
        pen.line(out(inner), out(outer * 1.2), POINTER);
    }
    if let Some((map, fix)) = map.zip(reading.fix) {
        pen.inset(map, fix, [centre[0] + outer * 3.5, centre[1]], outer * 1.5);
    }
    pen.picture
}

/// Paints every pixel that `rect` touches.
fn fill(picture: &mut RgbaImage, rect: Rect, colour: Rgba<u8>) {
    let span = |from: f64, length: f64, limit: u32| {
        from as u32..((from + length).ceil() as u32).min(limit)
    };
    for y in span(rect.top, rect.height, picture.height()) {
        for x in span(rect.left, rect.width, picture.width()) {
            picture.put_pixel(x, y, colour);
        }
    }
}

struct Pen {
    picture: RgbaImage,
    width: f64,
}

impl Pen {
    fn dot(&mut self, centre: [f64; 2], colour: Rgba<u8>) {
        fill(
            &mut self.picture,
            Rect::square(centre, self.width / 2.0),
            colour,
        );
    }

    fn line(&mut self, from: [f64; 2], to: [f64; 2], colour: Rgba<u8>) {
        let dots = (to[0] - from[0]).hypot(to[1] - from[1]).ceil().max(1.0);
        for dot in 0..=dots as u32 {
            let share = f64::from(dot) / dots;
            self.dot(
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share),
                colour,
            );
        }
    }

    fn circle(&mut self, [x, y]: [f64; 2], radius: f64, colour: Rgba<u8>) {
        for dot in 0..(radius * std::f64::consts::TAU).ceil() as u32 {
            let (sin, cos) = (f64::from(dot) / radius).sin_cos();
            self.dot([x + radius * sin, y + radius * cos], colour);
        }
    }

    fn outline(&mut self, rect: Rect, colour: Rgba<u8>) {
        let (right, bottom) = (rect.left + rect.width, rect.top + rect.height);
        let corners = [
            [rect.left, rect.top],
            [right, rect.top],
            [right, bottom],
            [rect.left, bottom],
        ];
        for side in 0..4 {
            self.line(corners[side], corners[(side + 1) % 4], colour);
        }
    }

    /// The map around `fix`, pixel for pixel, in a square at `centre`.
    fn inset(&mut self, map: &RgbaImage, fix: Fix, centre: [f64; 2], reach: f64) {
        let rect = Rect::square(centre, reach);
        let mut part =
            RgbaImage::from_pixel(rect.width as u32, rect.height as u32, Rgba([0, 0, 0, 255]));
        imageops::overlay(
            &mut part,
            map,
            (reach - fix.u) as i64,
            (reach - fix.v) as i64,
        );
        imageops::replace(&mut self.picture, &part, rect.left as i64, rect.top as i64);
        self.outline(rect, SEEN);
        self.circle(centre, 5.0 * self.width, POINTER);
    }
}
