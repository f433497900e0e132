//! The cues' words, as plain strokes: what is looked for until a cue is learnt.
//!
//! These are the characters' ordinary skeletons, in the proportions of a plain
//! sans-serif such as Droid Sans Fallback.

use image::{GrayImage, Luma};

/// A character: its width, and its strokes as runs of x, y. An em is 100, and y runs down.
struct Glyph(u8, &'static [&'static [u8]]);

const BLANK: Glyph = Glyph(100, &[]);

fn glyph(character: char) -> Glyph {
    match character {
        'E' => E,
        'S' => S,
        'C' => C,
        '登' => DENG,
        '上' => SHANG,
        '滑' => HUA,
        '索' => SUO,
        '架' => JIA,
        '离' => LI,
        '开' => KAI,
        '向' => XIANG,
        '目' => MU,
        '标' => BIAO,
        '移' => YI,
        '动' => DONG,
        _ => BLANK,
    }
}

const E: Glyph = Glyph(59, &[&[50, 18, 12, 18, 12, 82, 50, 82], &[12, 49, 44, 49]]);
#[rustfmt::skip]
const S: Glyph = Glyph(59, &[
    &[49, 26, 41, 19, 29, 17, 16, 21, 11, 32, 17, 43, 43, 55, 50, 67, 44, 79, 29, 83, 16, 80, 9, 72],
]);
#[rustfmt::skip]
const C: Glyph = Glyph(70, &[
    &[62, 27, 53, 19, 40, 17, 24, 21, 13, 34, 10, 50, 13, 66, 24, 79, 40, 83, 53, 81, 62, 73],
]);
#[rustfmt::skip]
const DENG: Glyph = Glyph(100, &[
    &[12, 12, 44, 12, 33, 29, 7, 44], &[14, 23, 27, 32], &[54, 7, 66, 28, 93, 44],
    &[78, 8, 63, 19], &[88, 19, 72, 30], &[35, 37, 67, 37],
    &[24, 50, 76, 50, 76, 68, 24, 68, 24, 50], &[32, 75, 37, 88], &[68, 75, 62, 88],
    &[9, 91, 92, 91],
]);
const SHANG: Glyph = Glyph(
    100,
    &[&[46, 7, 46, 88], &[46, 39, 87, 39], &[7, 88, 93, 88]],
);
#[rustfmt::skip]
const HUA: Glyph = Glyph(100, &[
    &[12, 11, 26, 22], &[7, 37, 21, 47], &[21, 61, 10, 92],
    &[42, 38, 42, 12, 81, 12, 81, 38], &[42, 24, 61, 24, 61, 38], &[33, 52, 33, 38, 91, 38, 91, 52],
    &[43, 94, 43, 50, 80, 50, 80, 91, 66, 92], &[43, 63, 80, 63], &[43, 76, 80, 76],
]);
#[rustfmt::skip]
const SUO: Glyph = Glyph(100, &[
    &[50, 5, 50, 31], &[11, 17, 89, 17], &[11, 45, 11, 31, 89, 31, 89, 45],
    &[43, 38, 21, 53, 50, 52], &[67, 42, 17, 69, 81, 66], &[69, 54, 87, 72],
    &[51, 68, 51, 92, 37, 93], &[31, 77, 8, 91], &[65, 76, 89, 91],
]);
#[rustfmt::skip]
const JIA: Glyph = Glyph(100, &[
    &[8, 17, 46, 17, 44, 46, 30, 47], &[26, 5, 22, 32, 7, 49], &[60, 16, 86, 16, 86, 43, 60, 43, 60, 16],
    &[7, 62, 93, 62], &[50, 51, 50, 95], &[46, 64, 29, 79, 6, 89], &[54, 64, 71, 79, 94, 89],
]);
#[rustfmt::skip]
const LI: Glyph = Glyph(100, &[
    &[48, 5, 52, 15], &[7, 17, 93, 17], &[33, 25, 67, 42], &[66, 24, 32, 43],
    &[20, 26, 20, 49, 80, 49, 80, 26], &[14, 95, 14, 62, 86, 62, 86, 92, 72, 93],
    &[48, 49, 31, 81, 68, 78], &[60, 69, 71, 85],
]);
#[rustfmt::skip]
const KAI: Glyph = Glyph(100, &[
    &[10, 14, 91, 14], &[6, 49, 94, 49], &[33, 14, 33, 52, 27, 76, 10, 93], &[68, 14, 68, 95],
]);
#[rustfmt::skip]
const XIANG: Glyph = Glyph(100, &[
    &[48, 5, 41, 22], &[14, 95, 14, 23, 86, 23, 86, 91, 69, 92],
    &[34, 78, 34, 43, 66, 43, 66, 70, 34, 70],
]);
#[rustfmt::skip]
const MU: Glyph = Glyph(100, &[
    &[20, 94, 20, 13, 80, 13, 80, 94], &[20, 37, 80, 37], &[20, 61, 80, 61], &[20, 85, 80, 85],
]);
#[rustfmt::skip]
const BIAO: Glyph = Glyph(100, &[
    &[6, 28, 39, 28], &[23, 5, 23, 95], &[22, 31, 15, 54, 5, 70], &[26, 44, 38, 59],
    &[47, 15, 89, 15], &[42, 39, 95, 39], &[67, 39, 67, 91, 53, 92],
    &[53, 54, 47, 71, 39, 84], &[81, 54, 88, 69, 93, 84],
]);
#[rustfmt::skip]
const YI: Glyph = Glyph(100, &[
    &[37, 9, 7, 16], &[5, 36, 41, 36], &[24, 13, 24, 95], &[23, 39, 15, 60, 5, 74], &[27, 49, 39, 63],
    &[66, 5, 57, 18, 43, 28], &[60, 17, 87, 17, 71, 37, 44, 51], &[54, 26, 67, 37],
    &[74, 43, 62, 57, 45, 67], &[66, 55, 93, 55, 74, 81, 40, 94], &[57, 65, 71, 78],
]);
#[rustfmt::skip]
const DONG: Glyph = Glyph(100, &[
    &[10, 16, 46, 16], &[6, 39, 50, 39], &[26, 40, 11, 80, 44, 73], &[37, 55, 47, 81],
    &[52, 30, 90, 30, 88, 72, 83, 90, 71, 91], &[68, 6, 67, 48, 60, 75, 47, 94],
]);

/// `words` in a line, white on black, with an em of `em` pixels and a pixel of margin.
/// A character that no cue uses is left blank.
pub fn lettering(words: &str, em: f32) -> GrayImage {
    const MARGIN: f32 = 1.0;
    const STROKE_EMS: f32 = 0.078;
    let mut segments: Vec<[[f32; 2]; 2]> = Vec::new();
    let mut left = MARGIN;
    for Glyph(width, strokes) in words.chars().map(glyph) {
        let place = |[x, y]: [u8; 2]| {
            [
                left + f32::from(x) * em / 100.0,
                MARGIN + f32::from(y) * em / 100.0,
            ]
        };
        for stroke in strokes {
            let (points, _) = stroke.as_chunks();
            segments.extend(
                points
                    .windows(2)
                    .map(|ends| [place(ends[0]), place(ends[1])]),
            );
        }
        left += f32::from(width) * em / 100.0;
    }
    let (width, height) = (left + MARGIN, em + 2.0 * MARGIN);
    GrayImage::from_fn(width.round() as u32, height.round() as u32, |x, y| {
        let centre = [x as f32 + 0.5, y as f32 + 0.5];
        let nearest = segments.iter().map(|&ends| squared_distance(centre, ends));
        let ink = STROKE_EMS * em / 2.0 + 0.5 - nearest.fold(f32::MAX, f32::min).sqrt();
        Luma([(ink * 255.0) as u8])
    })
}

fn squared_distance(point: [f32; 2], [from, to]: [[f32; 2]; 2]) -> f32 {
    let (x, y) = (point[0] - from[0], point[1] - from[1]);
    let (run, rise) = (to[0] - from[0], to[1] - from[1]);
    let share = ((x * run + y * rise) / (run * run + rise * rise)).clamp(0.0, 1.0);
    (x - share * run).powi(2) + (y - share * rise).powi(2)
}
