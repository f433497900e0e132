//! The reader as a whole: on painted frames, and on players' screenshots.

mod covers;
#[path = "../../../../../examples/standin/kit.rs"]
mod kit;
mod learning;
mod map_screen;
#[path = "../../../../../examples/standin/overlay.rs"]
mod overlay;
#[path = "../../../../../examples/standin/paint.rs"]
mod paint;
mod painted;
mod prompts;
mod real;
mod taught;
mod text;
mod tiers;

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, Rgba, RgbaImage};

use super::Placing;
use super::lattice::Lattice;
use super::view::{colour, luma, sample};
use super::{Cues, MapPicture, Reading, read_still};
use crate::config::screen::ScreenConfig;
use crate::geo::{Bearing, Point, Point3};
use crate::grid::{Grid, Meta, Terrain};
use crate::nav::Hud;
use paint::{Map, Painter, Scene};

/// A map 160 m square, whose texture follows from its name.
fn world(name: &str) -> Map {
    let meta = Meta {
        map_name: name.into(),
        ..Meta::default()
    };
    Map::from_grid(&Grid::filled(160, 160, Terrain::Free, meta))
}

fn prepared(map: &Map) -> MapPicture {
    let placing = Placing {
        map_id: map.map_id.clone(),
        pixels_per_metre: map.pixels_per_metre,
        origin_px: Some(map.origin_px),
        size_px: None,
    };
    MapPicture::new(&map.picture, placing).unwrap()
}

fn scene(x: f64, z: f64, heading: f64) -> Scene {
    Scene::at(Point::new(x, z), Bearing::new(heading))
}

fn hud(world: bool, board_prompt: bool, on_rack: bool) -> Hud {
    Hud {
        world,
        board_prompt,
        on_rack,
        cover: None,
    }
}

fn still(frame: &RgbaImage, map: Option<&MapPicture>) -> Reading {
    read_still(frame, &ScreenConfig::default(), &Cues::default(), map)
}

/// What can happen to a frame on its way to the reader.
#[derive(Clone, Copy, Debug)]
enum Wear {
    Height(u32),
    Jpeg(u8),
    /// One colour for each four pixels, as most JPEG encoders keep.
    HalfChroma,
    Gains([f32; 3]),
}

impl Wear {
    const DIMMED: Self = Self::Gains([0.45; 3]);
    const NIGHT_LIGHT: Self = Self::Gains([1.0, 0.75, 0.45]);

    fn on(self, frame: &RgbaImage) -> RgbaImage {
        match self {
            Self::Height(height) => {
                // The image crate's own resizing takes seconds a frame at 2160p.
                let step = f64::from(frame.height()) / f64::from(height);
                let mut out = RgbaImage::from_pixel(height * 16 / 9, height, Rgba([255; 4]));
                let size = [out.width() as usize, height as usize];
                for channel in 0..3 {
                    let plane = sample(frame, &Lattice::new([0.0; 2], step, size), |pixel| {
                        pixel[channel].into()
                    });
                    for (pixel, value) in out.as_chunks_mut::<4>().0.iter_mut().zip(plane.values) {
                        pixel[channel] = (value + 0.5) as u8;
                    }
                }
                out
            }
            Self::HalfChroma => RgbaImage::from_fn(frame.width(), frame.height(), |x, y| {
                let block = [
                    (x & !1, y & !1),
                    (x | 1, y & !1),
                    (x & !1, y | 1),
                    (x | 1, y | 1),
                ];
                let block = block.map(|at| colour(frame[at].0));
                let mean = [0, 1, 2]
                    .map(|channel| block.iter().map(|one| one[channel]).sum::<f32>() / 4.0);
                let lift = luma(colour(frame[(x, y)].0)) - luma(mean);
                let [red, green, blue] = mean.map(|value| (value + lift) as u8);
                Rgba([red, green, blue, 255])
            }),
            Self::Jpeg(quality) => {
                let mut bytes = Cursor::new(Vec::new());
                let encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
                DynamicImage::from(frame.clone())
                    .write_with_encoder(encoder)
                    .unwrap();
                image::load_from_memory(bytes.get_ref())
                    .unwrap()
                    .into_rgba8()
            }
            Self::Gains(gains) => {
                let mut frame = frame.clone();
                for pixel in frame.as_chunks_mut::<4>().0 {
                    for channel in 0..3 {
                        pixel[channel] = (f32::from(pixel[channel]) * gains[channel]) as u8;
                    }
                }
                frame
            }
        }
    }
}

/// Paints a disc at this offset from the minimap's centre, in pixels at 1080p.
fn blot(frame: &mut RgbaImage, [right, down]: [f64; 2], radius: f64, colour: [u8; 3]) {
    let scale = f64::from(frame.width()) / 1920.0;
    let (x, y, radius) = (
        (162.0 + right) * scale,
        (166.5 + down) * scale,
        radius * scale,
    );
    for row in (y - radius) as u32..=(y + radius) as u32 {
        for col in (x - radius) as u32..=(x + radius) as u32 {
            if (f64::from(col) + 0.5 - x).hypot(f64::from(row) + 0.5 - y) <= radius {
                frame.put_pixel(col, row, Rgba([colour[0], colour[1], colour[2], 255]));
            }
        }
    }
}

fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).ceil() as usize]
}
