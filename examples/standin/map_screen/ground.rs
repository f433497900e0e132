//! Draws the map's picture at any zoom. A whole window is drawn for each frame of a drag, so a
//! pixel is one word, and two of its channels are mixed at a time.

use image::RgbaImage;

use super::{Region, View};

const VOID: u32 = 0xFF18_1818;
const PAIR: u32 = 0x00FF_00FF;

/// `share` is out of 256.
#[inline]
fn blend(from: u32, to: u32, share: u32) -> u32 {
    let pair = |from: u32, to: u32| {
        let from = (from & PAIR).wrapping_mul(256_u32.wrapping_sub(share));
        from.wrapping_add((to & PAIR).wrapping_mul(share))
    };
    (pair(from, to) >> 8) & PAIR | pair(from >> 8, to >> 8) & !PAIR
}

/// The picture's pixel before each of the window's `count`, and the share of the one after.
fn taps(middle: f64, step: f64, count: u32) -> impl Iterator<Item = (usize, u32)> {
    (0..count).map(move |index| {
        let at = middle + (f64::from(index) + 0.5 - f64::from(count) / 2.0) * step - 0.5;
        let before = if at < 0.0 {
            usize::MAX - 1
        } else {
            at as usize
        };
        (before, (at.fract() * 256.0) as u32)
    })
}

pub fn draw(frame: &mut RgbaImage, region: &Region, view: &View) {
    let (map, [width, height]) = (&region.map, view.size);
    let step = view.metres_a_pixel / f64::from(view.unit()) * map.pixels_per_metre;
    let u = map.origin_px[0] + view.centre.x * map.pixels_per_metre;
    let v = map.origin_px[1] - view.centre.z * map.pixels_per_metre;
    let columns = Vec::from_iter(taps(u, step, width));
    let stretched = |row: usize| {
        let mut rows = region.pictures[view.area].chunks(map.picture.width() as usize);
        let row = rows.nth(row).unwrap_or_default();
        let at = |column: usize| row.get(column).copied().unwrap_or(VOID);
        Vec::from_iter(
            columns
                .iter()
                .map(|&(left, share)| blend(at(left), at(left + 1), share)),
        )
    };
    let (mut top, mut above, mut below) = (None, Vec::new(), Vec::new());
    let lines = frame.as_chunks_mut::<4>().0.chunks_mut(width as usize);
    for (y, (line, (row, share))) in (0_u16..).zip(lines.zip(taps(v, step, height))) {
        match top.replace(row) {
            Some(last) if last == row => {}
            Some(last) if last + 1 == row => {
                above = std::mem::replace(&mut below, stretched(row + 1))
            }
            _ => (above, below) = (stretched(row), stretched(row + 1)),
        }
        // The screen darkens toward its top and bottom.
        let outward = (2.0 * f32::from(y) / height as f32 - 1.0).abs();
        let dusk = (160.0 * outward.powi(3)) as u32;
        for (pixel, (&above, &below)) in line.iter_mut().zip(above.iter().zip(&below)) {
            *pixel = blend(blend(above, below, share), VOID, dusk).to_le_bytes();
        }
    }
}
