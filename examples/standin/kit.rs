//! A real font and the game's own icons, where the stand-in is given them, and how they are drawn.

use std::collections::BTreeMap;
use std::path::Path;

use ab_glyph::{Font, FontVec, ScaleFont, point};
use image::RgbaImage;

use super::paint::{Canvas, Colour, colour, mix, opaque};

#[derive(Default)]
pub struct Kit {
    pub font: Option<FontVec>,
    /// By the names of their files.
    icons: BTreeMap<String, RgbaImage>,
}

impl Kit {
    /// `art` is MaaEnd's `resource/image`.
    pub fn open(font: Option<&Path>, art: Option<&Path>) -> anyhow::Result<Self> {
        let mut kit = Self::default();
        if let Some(path) = font {
            kit.font = Some(FontVec::try_from_vec(std::fs::read(path)?)?);
        }
        for folder in ["Common/Button", "RealTimeTask", "SceneManager"] {
            let Some(art) = art else { break };
            for entry in art.join(folder).read_dir()? {
                let path = entry?.path();
                if let (Some(name), Ok(picture)) = (path.file_stem(), image::open(&path)) {
                    (kit.icons).insert(name.display().to_string(), picture.into_rgba8());
                }
            }
        }
        Ok(kit)
    }

    /// Writes `text` with the middle of its left end at this pixel. `em` is in pixels at 1080p.
    /// With no font, nothing is written.
    pub fn write(&self, canvas: &mut Canvas, text: &str, em: f32, at: [f32; 2], ink: Colour) {
        self.write_thinly(canvas, text, em, at, (ink, 1.0));
    }

    /// Likewise, with ink that hides only this share of what is under it.
    pub fn write_thinly(
        &self,
        canvas: &mut Canvas,
        text: &str,
        em: f32,
        [x, y]: [f32; 2],
        (ink, opacity): (Colour, f32),
    ) {
        /// The middle of a Chinese character is this far above the baseline.
        const MIDDLE_EMS: f32 = 0.36;
        let Some(font) = &self.font else { return };
        let em = em * canvas.scale;
        let font = font.as_scaled(em * font.height_unscaled() / font.units_per_em().unwrap_or(1.0));
        let mut pen = point(x, y + MIDDLE_EMS * em);
        for character in text.chars() {
            let mut glyph = font.scaled_glyph(character);
            glyph.position = pen;
            pen.x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else {
                continue;
            };
            let corner = outline.px_bounds().min;
            outline.draw(|right, down, cover| {
                let [x, y] = [corner.x + right as f32, corner.y + down as f32];
                if let Some(pixel) = canvas.frame.get_pixel_mut_checked(x as u32, y as u32) {
                    *pixel = opaque(mix(colour(pixel), ink, cover * opacity));
                }
            });
        }
    }

    /// Draws the icon of that name round this pixel, and says whether there is one.
    pub fn stamp(&self, canvas: &mut Canvas, name: &str, centre: [f32; 2]) -> bool {
        /// Icons are cut at 720p.
        const GROWTH: f32 = 1.5;
        let Some(icon) = self.icons.get(name) else {
            return false;
        };
        let half = [icon.width(), icon.height()].map(|pixels| pixels as f32 / 2.0);
        canvas.shade(centre, half.map(|it| it * GROWTH), |_, offset, under| {
            let [u, v] = [0, 1].map(|axis| (half[axis] + offset[axis] / GROWTH - 0.5).max(0.0));
            let pixel = |right, down| {
                let pixel = icon.get_pixel_checked(u as u32 + right, v as u32 + down);
                let is_masked = |colour: &Colour| *colour == [0.0, 255.0, 0.0];
                pixel
                    .map(colour)
                    .filter(|it| !is_masked(it))
                    .unwrap_or(under)
            };
            let row = |down| mix(pixel(0, down), pixel(1, down), u.fract());
            mix(row(0), row(1), v.fract())
        });
        true
    }
}
