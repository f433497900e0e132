//! One frame, with where its HUD lies and what white looks like in it.

use image::RgbaImage;

use super::lattice::Lattice;
use super::plane::{Plane, higher};
use crate::config::screen::{HudFit, MinimapShape, ScreenArea, ScreenConfig};

/// The window that lengths in "HUD pixels" refer to.
pub(super) const HUD_SIZE: [f64; 2] = [1920.0, 1080.0];

/// Below this many frame pixels to a HUD pixel, nothing can be made out.
const MIN_SCALE: f64 = 0.3;
/// A frame whose white is darker than this is as good as black.
const MIN_WHITE: f32 = 24.0;
/// White is looked for this far from the minimap's centre, in HUD pixels.
const WHITE_REACH: f64 = 140.0;

/// A box in a frame, in the frame's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

/// Where a 16:9 HUD lies in a window of any shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// The frame without any black bars.
    picture: Rect,
    /// Frame pixels to a HUD pixel.
    pub scale: f64,
}

impl Layout {
    pub fn of(frame: &RgbaImage, config: &ScreenConfig) -> Self {
        match config.hud_fit {
            HudFit::Fixed => {
                Self::within(Rect::whole(frame), HudFit::Fixed).at_scale(config.hud_scale)
            }
            fit => Self::within(without_bars(frame), fit),
        }
    }

    pub fn at_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    pub fn within(picture: Rect, fit: HudFit) -> Self {
        let (by_width, by_height) = (picture.width / HUD_SIZE[0], picture.height / HUD_SIZE[1]);
        let scale = match fit {
            HudFit::Inside => by_width.min(by_height),
            HudFit::Width => by_width,
            HudFit::Height => by_height,
            HudFit::Fixed => 1.0,
        };
        Self { picture, scale }
    }

    /// Where the span `from..to` of a 16:9 window starts on one axis. What lies
    /// in an outer quarter keeps its distance from that edge; the rest, from the middle.
    fn start(&self, axis: usize, from: f64, to: f64) -> f64 {
        let (origin, length) = [
            (self.picture.left, self.picture.width),
            (self.picture.top, self.picture.height),
        ][axis];
        let anchor = match (from, to) {
            (_, ..=0.25) => 0.0,
            (0.75.., _) => 1.0,
            _ => 0.5,
        };
        origin + anchor * length + (from - anchor) * HUD_SIZE[axis] * self.scale
    }

    /// Where in a 16:9 window a pixel is. It stays by the nearer edge, if it can.
    pub fn shares_of(&self, pixel: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            let share_from = |anchor: f64| {
                anchor
                    + (pixel[axis] - self.start(axis, anchor, anchor))
                        / (HUD_SIZE[axis] * self.scale)
            };
            let is_first_half = pixel[axis] < self.start(axis, 0.5, 0.5);
            let by_edge = share_from(if is_first_half { 0.0 } else { 1.0 });
            match (by_edge - 0.5).abs() >= 0.25 {
                true => by_edge,
                false => share_from(0.5),
            }
        })
    }

    pub fn rect(&self, area: ScreenArea) -> Rect {
        Rect {
            left: self.start(0, area.left, area.right),
            top: self.start(1, area.top, area.bottom),
            width: (area.right - area.left) * HUD_SIZE[0] * self.scale,
            height: (area.bottom - area.top) * HUD_SIZE[1] * self.scale,
        }
    }

    pub fn minimap_centre(&self, config: &ScreenConfig) -> [f64; 2] {
        let (x, y) = (config.minimap_x, config.minimap_y);
        [self.start(0, x, x), self.start(1, y, y)]
    }

    /// The ring, the arrow, and the icons around them that white is measured from.
    pub fn minimap(&self, config: &ScreenConfig) -> Rect {
        let reach = self.pixels(config.ring_outer).max(WHITE_REACH * self.scale);
        Rect::square(self.minimap_centre(config), reach)
    }

    /// A share of the width, in frame pixels.
    pub fn pixels(&self, share: f64) -> f64 {
        share * HUD_SIZE[0] * self.scale
    }
}

impl Rect {
    pub fn square([x, y]: [f64; 2], reach: f64) -> Self {
        Self {
            left: x - reach,
            top: y - reach,
            width: 2.0 * reach,
            height: 2.0 * reach,
        }
    }

    pub fn middle(self) -> [f64; 2] {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    /// Whether `inner` lies in this box, to the nearest pixel.
    pub fn holds(&self, inner: Self) -> bool {
        let (left, top) = (inner.left - self.left, inner.top - self.top);
        let (right, bottom) = (
            self.width - left - inner.width,
            self.height - top - inner.height,
        );
        left.min(top).min(right).min(bottom) > -1.0
    }

    pub fn whole(frame: &RgbaImage) -> Self {
        Self {
            left: 0.0,
            top: 0.0,
            width: frame.width().into(),
            height: frame.height().into(),
        }
    }
}

/// Whether the frame is not 16:9, to within the width of a bar that would be passed over.
pub(super) fn may_have_bars(frame: &RgbaImage) -> bool {
    let whole = Rect::whole(frame);
    (whole.width * HUD_SIZE[1] / HUD_SIZE[0] - whole.height).abs() > 2.0
}

/// The 16:9 middle of the frame if all beside it is black, or else the whole frame.
fn without_bars(frame: &RgbaImage) -> Rect {
    let whole = Rect::whole(frame);
    let scale = (whole.width / HUD_SIZE[0]).min(whole.height / HUD_SIZE[1]);
    let [width, height] = HUD_SIZE.map(|length| length * scale);
    let (left, top) = ((whole.width - width) / 2.0, (whole.height - height) / 2.0);
    let (bar_width, bar_height) = if left > top {
        (left as u32, frame.height())
    } else {
        (frame.width(), top as u32)
    };
    let is_black = |x, y| frame.get_pixel(x, y).0[..3].iter().all(|&value| value < 24);
    let has_bars = (0..bar_height.saturating_sub(2)).step_by(5).all(|y| {
        (0..bar_width.saturating_sub(2))
            .step_by(5)
            .all(|x| is_black(x, y) && is_black(frame.width() - 1 - x, frame.height() - 1 - y))
    });
    if bar_width.min(bar_height) <= 2 || !has_bars {
        return whole;
    }
    Rect {
        left,
        top,
        width,
        height,
    }
}

impl MinimapShape {
    /// The radius of the minimap that would have this point on its edge.
    #[inline]
    pub(super) fn radius(self, x: f32, y: f32) -> f32 {
        match self {
            Self::Round => (x * x + y * y).sqrt(),
            Self::Square => higher(x.abs(), y.abs()),
        }
    }
}

#[inline]
pub(super) fn luma([red, green, blue]: [f32; 3]) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

/// A pixel's colour, unpacked from one word so that a loop over a row vectorises.
#[inline]
pub(super) fn colour(pixel: [u8; 4]) -> [f32; 3] {
    let word = i32::from_le_bytes(pixel);
    let channel = |shift: i32| ((word >> shift) & 255) as f32;
    [channel(0), channel(8), channel(16)]
}

/// Samples `shade` of each pixel of a picture that is not empty.
pub(super) fn sample(
    picture: &RgbaImage,
    lattice: &Lattice,
    shade: impl Fn([u8; 4]) -> f32 + Copy,
) -> Plane {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let (pixels, _) = picture.as_raw().as_chunks::<4>();
    lattice.sample([width, height], |y, columns, out| {
        shade_row(out, &pixels[y * width..][columns], shade);
    })
}

/// As arguments these cannot alias, which lets the loop vectorise.
fn shade_row(out: &mut [f32], pixels: &[[u8; 4]], shade: impl Fn([u8; 4]) -> f32) {
    for (value, &pixel) in out.iter_mut().zip(pixels) {
        *value = shade(pixel);
    }
}

pub(super) struct Screenshot<'a> {
    frame: &'a RgbaImage,
    pub config: &'a ScreenConfig,
    pub layout: Layout,
    /// The HUD's white, after any dimming or colour filter.
    white: [f32; 3],
}

impl<'a> Screenshot<'a> {
    /// `None` if the frame is too small or too dark to read.
    pub fn new(frame: &'a RgbaImage, config: &'a ScreenConfig) -> Option<Self> {
        let layout = Layout::of(frame, config);
        if layout.scale < MIN_SCALE || frame.width().min(frame.height()) == 0 {
            return None;
        }
        let white = white_near(frame, layout.minimap_centre(config), layout.scale)
            .or_else(|| brightest(frame.pixels().step_by(97).map(|pixel| colour(pixel.0))))?;
        Some(Self {
            frame,
            config,
            layout,
            white,
        })
    }

    pub fn frame(&self) -> &RgbaImage {
        self.frame
    }

    pub fn height(&self) -> u32 {
        self.frame.height()
    }

    pub fn minimap_centre(&self) -> [f64; 2] {
        self.layout.minimap_centre(self.config)
    }

    /// Brightness, where the HUD's white is 1.
    pub fn grey(&self, lattice: &Lattice) -> Plane {
        let gain = 1.0 / luma(self.white);
        sample(self.frame, lattice, |pixel| luma(colour(pixel))).map(|value| value * gain)
    }

    /// The weakest channel, where the HUD's white is 1: low for anything coloured.
    pub fn whiteness(&self, lattice: &Lattice) -> Plane {
        // A channel that a filter has all but removed says nothing.
        let lift = self.white.map(|white| f32::from(white < MIN_WHITE));
        let gain = self.white.map(|white| 1.0 / white.max(1.0));
        sample(self.frame, lattice, move |pixel| {
            let colour = colour(pixel);
            let share = |channel: usize| colour[channel] * gain[channel] + lift[channel];
            -higher(higher(-share(0), -share(1)), -share(2))
        })
    }
}

/// The arrow and the icons around the minimap are white, and nothing is brighter.
fn white_near(frame: &RgbaImage, [x, y]: [f64; 2], scale: f64) -> Option<[f32; 3]> {
    let span = |centre: f64, limit: u32| {
        ((centre - WHITE_REACH * scale) as u32..((centre + WHITE_REACH * scale) as u32).min(limit))
            .step_by((2.0 * scale).ceil() as usize)
    };
    let pixels = span(y, frame.height())
        .flat_map(|y| span(x, frame.width()).map(move |x| colour(frame.get_pixel(x, y).0)));
    brightest(pixels)
}

/// The mean of the brightest colours, passing over a few stray pixels.
fn brightest(colours: impl Iterator<Item = [f32; 3]>) -> Option<[f32; 3]> {
    const STRAYS: f32 = 10.0;
    let mut levels = [[0.0_f32; 4]; 256];
    for colour in colours {
        let level = &mut levels[usize::from(luma(colour) as u8)];
        *level = [
            level[0] + colour[0],
            level[1] + colour[1],
            level[2] + colour[2],
            level[3] + 1.0,
        ];
    }
    let mut seen = 0.0;
    let top = levels.iter().rposition(|level| {
        seen += level[3];
        seen > STRAYS
    })?;
    let total = |part: usize| {
        levels[top * 24 / 25..]
            .iter()
            .map(|level| level[part])
            .sum::<f32>()
    };
    Some([0, 1, 2].map(|channel| total(channel) / total(3)))
        .filter(|&white| luma(white) >= MIN_WHITE)
}
