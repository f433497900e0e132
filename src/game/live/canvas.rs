//! A frame that is kept from tick to tick, of which only the parts to be read are renewed.

use image::RgbaImage;

/// The bits of a pixel, none of which a black frame has.
const LIT_BITS: u32 = 0x00F8_F8F8;
const OPAQUE: u32 = 0xFF00_0000;

/// The order of a captured pixel's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channels {
    #[cfg_attr(not(windows), allow(dead_code, reason = "X11 gives the other"))]
    Rgba,
    Bgra,
}

/// Takes captured pixels, and notes on the way what tells a black or a frozen picture.
pub(super) struct Canvas<'a> {
    frame: &'a mut RgbaImage,
    pub has_changed: bool,
    pub is_lit: bool,
}

impl<'a> Canvas<'a> {
    pub fn on(frame: &'a mut RgbaImage) -> Self {
        Self {
            frame,
            has_changed: false,
            is_lit: false,
        }
    }

    /// Lays `rows` down from the pixel at `corner`. What falls off the frame is left out.
    pub fn put<'b>(
        &mut self,
        [left, top]: [u32; 2],
        rows: impl Iterator<Item = &'b [u8]>,
        channels: Channels,
    ) {
        let width = self.frame.width().max(1) as usize;
        let lines = self.frame.as_chunks_mut().0.chunks_exact_mut(width);
        for (line, row) in lines.skip(top as usize).zip(rows) {
            let line = line.get_mut(left as usize..).unwrap_or_default();
            let (changes, light) = match channels {
                Channels::Rgba => copy_row(line, row, u32::from_le_bytes),
                Channels::Bgra => copy_row(line, row, |bgra| u32::from_be_bytes(bgra) >> 8),
            };
            self.has_changed |= changes != 0;
            self.is_lit |= light & LIT_BITS != 0;
        }
    }
}

/// Returns the bits that changed in any pixel, and those that are set in any.
fn copy_row(line: &mut [[u8; 4]], row: &[u8], rgba: impl Fn([u8; 4]) -> u32) -> (u32, u32) {
    let (mut changes, mut light) = (0, 0);
    for (old, &new) in line.iter_mut().zip(row.as_chunks().0) {
        let new = rgba(new) | OPAQUE;
        changes |= new ^ u32::from_le_bytes(*old);
        light |= new;
        *old = new.to_le_bytes();
    }
    (changes, light)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_land_in_place_in_one_order_and_are_cut_at_the_edges() {
        let mut frame = RgbaImage::new(4, 3);
        let row = [1, 2, 3, 0].repeat(9);
        let mut canvas = Canvas::on(&mut frame);
        canvas.put([3, 2], [&row[..]; 9].into_iter(), Channels::Bgra);
        canvas.put([0, 1], [&row[..4]].into_iter(), Channels::Rgba);
        canvas.put([9, 0], [&row[..]].into_iter(), Channels::Rgba);
        assert_eq!(frame[(3, 2)].0, [3, 2, 1, 255]);
        assert_eq!(frame[(0, 1)].0, [1, 2, 3, 255]);
        assert_eq!(frame.pixels().filter(|pixel| pixel[3] != 0).count(), 2);
    }

    #[test]
    fn black_is_told_from_night_and_a_change_from_none() {
        let mut frame = RgbaImage::new(1, 1);
        let mut put = |pixel: [u8; 4]| {
            let mut canvas = Canvas::on(&mut frame);
            canvas.put([0, 0], [&pixel[..]].into_iter(), Channels::Bgra);
            (canvas.is_lit, canvas.has_changed)
        };
        assert_eq!(put([3, 3, 3, 255]), (false, true));
        assert_eq!(put([0, 20, 0, 255]), (true, true));
        assert_eq!(put([0, 20, 0, 0]), (true, false));
    }
}
