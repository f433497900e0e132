//! Grids as pictures, north up: drawn exactly for a paint program, or guessed from a map's brightness.

use std::io::Cursor;

use image::{Pixel, Rgba, RgbaImage};

use super::cells::cell_count;
use super::{Grid, GridError, Meta, Terrain};
use crate::geo::Point;

/// The grey of an unknown, a free and a blocked cell.
const GREYS: [u8; 3] = [128, 255, 0];
/// The PNG text chunk that holds the grid's `meta`.
const META_KEYWORD: &str = "gridpilot-meta";
/// The field of an exported `meta` that holds the picture's width and height.
const SIZE_FIELD: &str = "picture_size";

pub(crate) fn size_of(grid: &Grid) -> [u64; 2] {
    [grid.cols() as u64, grid.rows() as u64]
}

/// The `meta` that goes with a picture of `grid`, by which a crop can be told.
pub(crate) fn meta_with_size(grid: &Grid) -> serde_json::Value {
    let mut meta = grid.meta().to_json();
    meta[SIZE_FIELD] = size_of(grid).into();
    meta
}

/// Takes out the size that [`meta_with_size`] added, if it is there.
pub(crate) fn take_size(meta: &mut Meta) -> Option<[u64; 2]> {
    serde_json::from_value(meta.other.shift_remove(SIZE_FIELD)?).ok()
}

/// A PNG with one pixel a cell, and the grid's `meta` inside it.
pub(crate) fn to_png(grid: &Grid) -> Result<Vec<u8>, png::EncodingError> {
    let rows = grid.all_rows().rev();
    let pixels: Vec<u8> = rows
        .flatten()
        .map(|&cell| GREYS[usize::from(cell)])
        .collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, grid.cols() as u32, grid.rows() as u32);
    encoder.add_itxt_chunk(META_KEYWORD.into(), meta_with_size(grid).to_string())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// The `meta` that [`to_png`] put in a picture, unless a paint program has dropped it.
pub(crate) fn embedded_meta(png: &[u8]) -> Option<Meta> {
    let reader = png::Decoder::new(Cursor::new(png)).read_info().ok()?;
    let chunks = &reader.info().utf8_text;
    let chunk = chunks
        .iter()
        .find(|chunk| chunk.keyword == META_KEYWORD && !chunk.compressed)?;
    Meta::from_json(&chunk.get_text().ok()?).ok()
}

/// One cell a pixel: near white is free, near black is blocked, and all else is unknown.
pub(crate) fn from_drawing(picture: &RgbaImage, meta: Meta) -> Result<Grid, GridError> {
    let terrain = |pixel: &Rgba<u8>| match brightness(pixel) {
        Some(..64) => Terrain::Blocked as u8,
        Some(192..) => Terrain::Free as u8,
        _ => Terrain::Unknown as u8,
    };
    let cells = picture.rows().rev().flatten().map(terrain).collect();
    Grid::new(
        picture.height() as usize,
        picture.width() as usize,
        cells,
        meta,
    )
}

/// A rough grid from a map picture whose south-west corner is at `meta.origin`: as bright as
/// `threshold` is free, darker is blocked, and transparent is unknown.
pub(crate) fn from_brightness(
    picture: &RgbaImage,
    pixels_per_metre: f64,
    threshold: u8,
    meta: Meta,
) -> Result<Grid, GridError> {
    let pixels_per_cell = pixels_per_metre * meta.cell_size;
    let cells_in = |pixels: u32| (f64::from(pixels) / pixels_per_cell).round().max(1.0) as u64;
    let (rows, cols) = (cells_in(picture.height()), cells_in(picture.width()));
    let mut cells = Vec::with_capacity(cell_count(rows, cols)?);
    let pixel_of =
        |cell: u64, pixels: u32| (((cell as f64 + 0.5) * pixels_per_cell) as u32).min(pixels - 1);
    for row in 0..rows {
        let v = picture.height() - 1 - pixel_of(row, picture.height());
        cells.extend((0..cols).map(|col| {
            match brightness(&picture[(pixel_of(col, picture.width()), v)]) {
                None => Terrain::Unknown as u8,
                Some(level) if level >= threshold => Terrain::Free as u8,
                Some(_) => Terrain::Blocked as u8,
            }
        }));
    }
    Grid::new(rows as usize, cols as usize, cells, meta)
}

/// The world position of a map picture's south-west corner, given the pixel at the world's origin.
pub(crate) fn south_west(picture: &RgbaImage, pixels_per_metre: f64, [u, v]: [f64; 2]) -> Point {
    Point::new(0.0 - u, v - f64::from(picture.height())) * pixels_per_metre.recip()
}

/// The brightness that best splits a picture into dark and light, by Otsu's method.
pub(crate) fn best_threshold(picture: &RgbaImage) -> u8 {
    let mut counts = [0.0_f64; 256];
    for level in picture.pixels().filter_map(brightness) {
        counts[usize::from(level)] += 1.0;
    }
    let weight_and_mean = |levels: std::ops::Range<usize>| {
        let weight: f64 = counts[levels.clone()].iter().sum();
        (
            weight,
            levels
                .map(|level| level as f64 * counts[level])
                .sum::<f64>()
                / weight.max(1.0),
        )
    };
    let contrast = |&threshold: &u8| {
        let (dark, dark_mean) = weight_and_mean(0..threshold.into());
        let (light, light_mean) = weight_and_mean(threshold.into()..256);
        dark * light * (light_mean - dark_mean).powi(2)
    };
    let best = (1..=u8::MAX).max_by(|a, b| contrast(a).total_cmp(&contrast(b)));
    best.filter(|best| contrast(best) > 0.0).unwrap_or(128)
}

fn brightness(pixel: &Rgba<u8>) -> Option<u8> {
    (pixel[3] >= 128).then(|| pixel.to_luma()[0])
}
