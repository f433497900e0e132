//! The game's picture as ground. Each kind keeps to a band of brightness of its own, so that a wall
//! is a wall whatever is painted there.

use ratatui::style::Color;

use super::ground::Pixel;
use super::relief::Surface;

/// What black becomes, and how much of the picture is added to that.
type Band = ([f64; 3], f64);

const FREE: Band = ([46.0, 46.0, 46.0], 0.62);
const LEARNED_FREE: Band = ([40.0, 64.0, 40.0], 0.56);
const MAZE: Band = ([34.0, 34.0, 38.0], 0.5);
const UNKNOWN: Band = ([8.0, 8.0, 8.0], 0.4);
const WALL: Band = ([20.0, 22.0, 32.0], 0.07);
const WATER: Band = ([0.0, 60.0, 100.0], 0.2);
/// Dimming would wash the colours out, so they are first made this much stronger.
const SATURATION: f64 = 1.6;
/// What is left of the brightness for each step above or below the storey, and beyond a contour.
const REMOTE: f64 = 0.87;
const CONTOUR: f64 = 0.95;
/// The brightest that the ground may be under a mark, and under a fine line, of 255.
pub(super) const UNDER_A_MARK: f64 = 70.0;
pub(super) const UNDER_A_LINE: f64 = 105.0;

fn luma([red, green, blue]: [f64; 3]) -> f64 {
    0.21 * red + 0.72 * green + 0.07 * blue
}

fn rgb(parts: [f64; 3]) -> Color {
    let [red, green, blue] = parts.map(|part| part as u8);
    Color::Rgb(red, green, blue)
}

/// The colour of `pixel` where the picture has `color`. The picture shows no other floor than the
/// top one, and nothing that was learned to be in the way.
pub(super) fn over(color: [u8; 3], pixel: Pixel) -> Option<Color> {
    let (black, share) = match (pixel.ground, pixel.learned) {
        (Surface::Free, false) => FREE,
        (Surface::Free, true) => LEARNED_FREE,
        (Surface::Maze, _) => MAZE,
        (Surface::Wall, false) if pixel.is_speck => MAZE,
        (Surface::Unknown, _) => UNKNOWN,
        (Surface::Wall, false) => WALL,
        (Surface::Water, _) => WATER,
        (Surface::Outside, _) => (UNKNOWN.0, WALL.1),
        (Surface::Wall | Surface::Steep | Surface::Above | Surface::Below, _) => return None,
    };
    let shade = pixel.shade.map_or(1.0, |shade| {
        REMOTE.powi(shade.remoteness.into()) * CONTOUR.powi(shade.is_odd.into())
    });
    let color = color.map(f64::from);
    let grey = luma(color);
    let vivid = color.map(|part| (grey + (part - grey) * SATURATION).clamp(0.0, 255.0));
    Some(rgb(
        [0, 1, 2].map(|part| (black[part] + share * vivid[part]) * shade)
    ))
}

pub(super) fn is_painted(ground: Color) -> bool {
    matches!(ground, Color::Rgb(..))
}

/// `ground`, no brighter than `most` if it is painted.
pub(super) fn darkened(ground: Color, most: f64) -> Color {
    let Color::Rgb(red, green, blue) = ground else {
        return ground;
    };
    let color = [red, green, blue].map(f64::from);
    let kept = (most / luma(color)).min(1.0);
    rgb(color.map(|part| part * kept))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn brightness(color: [u8; 3], ground: Surface) -> f64 {
        let Some(Color::Rgb(red, green, blue)) = over(color, Pixel::of(ground, false)) else {
            panic!("{ground:?}")
        };
        luma([red, green, blue].map(f64::from))
    }

    proptest! {
        #[test]
        fn whatever_is_painted_a_wall_is_darker_than_any_way(wall: [u8; 3], way: [u8; 3]) {
            let free = brightness(way, Surface::Free);
            prop_assert!(brightness(wall, Surface::Wall) + 4.0 < free);
            prop_assert!(brightness(way, Surface::Wall) * 2.0 < free);
            prop_assert!(brightness(way, Surface::Unknown) + 35.0 < free);
        }
    }
}
