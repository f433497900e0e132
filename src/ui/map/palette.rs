//! How each thing on the map is drawn. The symbol alone tells them apart, so
//! the map reads with no colour too.

use ratatui::style::{Color, Modifier, Style};

use super::ground::Pixel;
use super::relief::{Shade, Surface};
use crate::geo::Bearing;
use crate::grid::terrain::TerrainLink;
use crate::ui::theme::Theme;
use crate::words::{Text, legend};

/// A symbol and its colour, on whatever ground is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ink {
    pub symbol: char,
    pub color: Color,
}

const fn ink(symbol: char, color: u8) -> Ink {
    Ink {
        symbol,
        color: Color::Indexed(color),
    }
}

impl Ink {
    /// Its own ground on the game's picture, so that a route is never taken for a wall.
    pub fn ribbon(self) -> Option<Color> {
        (self == ROUTE).then_some(Color::Rgb(0, 70, 160))
    }

    /// For what is on another floor than the one shown.
    pub fn dimmed(self) -> Self {
        match self {
            ROUTE => ink('◦', 44),
            PLACE | PICKED | STOP => ink('◇', 180),
            _ => ink(self.symbol, 250),
        }
    }
}

pub(super) const JUMP: Ink = ink('↑', 220);
pub(super) const DROP: Ink = ink('↓', 208);
pub(super) const PASSAGE: Ink = ink('↔', 158);
pub(super) const LIFT: Ink = ink('↕', 158);
pub(super) const ROUTE: Ink = ink('•', 51);
pub(super) const RIDE: Ink = ink('═', 213);
pub(super) const TRAIL: Ink = ink('·', 222);
pub(super) const HOVER: Ink = ink('∘', 231);
pub(super) const LINK: Ink = ink('\'', 176);
pub(super) const BANNED: Ink = ink('!', 203);
pub(super) const RACK: Ink = ink('╥', 219);
pub(super) const TELEPORT: Ink = ink('¤', 117);
pub(super) const LOCKED_TELEPORT: Ink = ink('ø', 248);
pub(super) const TELEPORT_LEG: Ink = ink('¦', 117);
pub(super) const GOAL: Ink = ink('◎', 120);
pub(super) const NEAREST: Ink = ink('∘', 120);
pub(super) const PREVIEW: Ink = ink('●', 231);
pub(super) const PLACE: Ink = ink('◆', 223);
pub(super) const PICKED: Ink = ink('◆', 51);
pub(super) const STOP: Ink = ink('◆', 231);
pub(super) const STOP_DONE: Ink = ink('✓', 120);
pub(super) const STOP_SKIPPED: Ink = ink('✗', 210);
pub(super) const OBSTACLE: Ink = ink('×', 210);
pub(super) const HAZARD: Ink = ink('≈', 117);
pub(super) const KEEP_OUT: Ink = ink('╳', 124);
pub(super) const KEEP_OUT_GROUND: Color = Color::Indexed(52);
pub(super) const IN_THE_SPOTLIGHT: Color = Color::Indexed(16);
pub(super) const STROKE: Ink = ink('•', 231);
pub(super) const LABEL: Style = Style::new().fg(Color::Indexed(252)).bg(Color::Indexed(235));
pub(super) const CROWD: Style = Style::new().fg(Color::Indexed(223));
/// What can be walked on is the brightest ground, and dark enough for a mark to show on it.
const FREE_SHADE: u8 = 242;
/// A terrain's ground darkens away from the storey, but stays lighter than a wall.
const GROUND_SHADES: [u8; 3] = [FREE_SHADE, 240, 239];
const OTHER_FLOOR_SHADE: u8 = 238;
const OVERHEAD: char = '`';
const LEARNED_FREE: char = ',';
const LEARNED_WALL: char = '&';

pub(super) fn link(link: &TerrainLink) -> Ink {
    if link.is_lift() { LIFT } else { PASSAGE }
}

pub(super) fn character(heading: Option<Bearing>, theme: Theme) -> Ink {
    let arrows: &[char] = if theme.unicode {
        &['▲', '◥', '►', '◢', '▼', '◣', '◄', '◤']
    } else {
        &['^', '>', 'v', '<']
    };
    let turns = heading.map(|heading| heading.degrees() / 360.0 * arrows.len() as f64);
    ink(
        turns.map_or('●', |turns| arrows[turns.round() as usize % arrows.len()]),
        226,
    )
}

fn grey(shade: Shade) -> u8 {
    GROUND_SHADES[usize::from(shade.remoteness)] + u8::from(shade.is_odd)
}

fn color(pixel: Pixel) -> Color {
    let plain = Color::Indexed(match (pixel.ground, pixel.learned) {
        (Surface::Outside, _) => 232,
        (Surface::Unknown, _) => 233,
        (Surface::Free, false) => pixel.shade.map_or(FREE_SHADE, grey),
        (Surface::Above | Surface::Below, _) => {
            let on_storey = pixel.shade.filter(|shade| shade.remoteness == 0);
            on_storey.map_or(OTHER_FLOOR_SHADE, grey)
        }
        (Surface::Water, _) => 24,
        (Surface::Steep, _) => 58,
        (Surface::Free, true) => 65,
        (Surface::Maze, _) => 240,
        (Surface::Wall, false) => 236,
        (Surface::Wall, true) => 94,
    });
    pixel.paint.unwrap_or(plain)
}

/// The character for two pixels. Its background is the more open of them, for lines to lie on.
pub(super) fn ground(top: Pixel, bottom: Pixel, theme: Theme) -> (char, Style) {
    let openness = |pixel: Pixel| match pixel.ground {
        Surface::Wall => 0,
        Surface::Steep => 1,
        Surface::Outside => 2,
        Surface::Water => 3,
        Surface::Unknown => 4,
        Surface::Maze => 5,
        Surface::Below => 6,
        Surface::Above => 7,
        Surface::Free => 8,
    };
    let (open, closed, half) = if openness(top) > openness(bottom) {
        (top, bottom, '▄')
    } else {
        (bottom, top, '▀')
    };
    let style = Style::new().fg(color(closed)).bg(color(open));
    let hatch = |shade| style.fg(Color::Indexed(shade));
    let learned = !theme.color && (top.learned || bottom.learned);
    match (open.ground, closed.ground) {
        (_, Surface::Wall) if learned => (LEARNED_WALL, style),
        (Surface::Free, _) if learned => (LEARNED_FREE, style),
        (Surface::Wall, _) => ('█', style),
        (_, Surface::Wall) => (half, style),
        (Surface::Above, Surface::Above) => (OVERHEAD, hatch(248)),
        _ if theme.color && theme.unicode && color(open) != color(closed) => (half, style),
        _ if theme.unicode && open.paint.is_some() => (' ', style),
        (_, Surface::Steep) | (Surface::Steep, _) => ('▓', hatch(58)),
        (Surface::Above, _) => (OVERHEAD, hatch(248)),
        (Surface::Below, _) => ('-', hatch(243)),
        (Surface::Water, _) => ('~', hatch(31)),
        (Surface::Free, _) => (' ', style),
        (Surface::Maze, _) => ('▒', hatch(236)),
        (Surface::Unknown, _) => ('░', hatch(234)),
        (Surface::Outside, _) => ('╱', hatch(233)),
    }
}

/// Each symbol as it is drawn, with what it means.
pub(in crate::ui) fn legend(theme: Theme, has_floors: bool) -> Vec<(char, Style, Text)> {
    let floor = |kind, learned, meaning| {
        let pixel = Pixel::of(kind, learned);
        let (symbol, style) = ground(pixel, pixel, theme);
        (symbol, style, meaning)
    };
    let free = floor(Surface::Free, false, legend::FREE);
    let mark = |ink: Ink, meaning| {
        (
            ink.symbol,
            free.1.fg(ink.color).add_modifier(Modifier::BOLD),
            meaning,
        )
    };
    let mut entries = vec![
        mark(
            character(Some(Bearing::default()), theme),
            legend::CHARACTER,
        ),
        mark(GOAL, legend::GOAL),
        mark(ROUTE, legend::ROUTE),
        mark(TRAIL, legend::TRAIL),
        free,
        floor(Surface::Wall, false, legend::BLOCKED),
        floor(Surface::Unknown, false, legend::UNKNOWN),
        mark(PLACE, legend::PLACE),
        ('7', free.1.patch(CROWD), legend::CROWD),
        mark(RACK, legend::RACK),
        mark(
            if theme.color && theme.unicode {
                Ink {
                    symbol: '⠶',
                    ..RIDE
                }
            } else {
                RIDE
            },
            legend::RIDE,
        ),
        mark(TELEPORT, legend::TELEPORT),
        mark(LOCKED_TELEPORT, legend::LOCKED_TELEPORT),
        mark(TELEPORT_LEG, legend::TELEPORT_LEG),
        mark(OBSTACLE, legend::OBSTACLE),
        mark(HAZARD, legend::HAZARD),
        mark(KEEP_OUT, legend::KEEP_OUT),
        floor(Surface::Free, true, legend::LEARNED_FREE),
        floor(Surface::Wall, true, legend::LEARNED_WALL),
        floor(Surface::Maze, false, legend::FINE_DETAIL),
        floor(Surface::Outside, false, legend::OFF_THE_MAP),
    ];
    if has_floors {
        entries.extend([
            mark(JUMP, legend::JUMP),
            mark(DROP, legend::DROP),
            mark(PASSAGE, legend::LINK),
            mark(LIFT, legend::LIFT),
            floor(Surface::Water, false, legend::DEEP_WATER),
            floor(Surface::Steep, false, legend::STEEP),
            floor(Surface::Above, false, legend::FLOOR_ABOVE),
            floor(Surface::Below, false, legend::FLOOR_BELOW),
            mark(ROUTE.dimmed(), legend::HIDDEN_ROUTE),
            mark(PLACE.dimmed(), legend::HIDDEN_PLACE),
        ]);
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of one of xterm's 256 colours, from 16 up.
    fn brightness(color: Color) -> f64 {
        let Color::Indexed(index) = color else {
            panic!("{color}")
        };
        let level = |step: u8| f64::from([0_u8, 95, 135, 175, 215, 255][usize::from(step % 6)]);
        match index - 16 {
            grey @ 216.. => f64::from(8 + 10 * (grey - 216)),
            cube => 0.21 * level(cube / 36) + 0.72 * level(cube / 6) + 0.07 * level(cube),
        }
    }

    #[test]
    fn walkable_ground_is_the_brightest_and_marks_are_brighter_still() {
        use Surface::*;
        let of = |ground, learned| brightness(color(Pixel::of(ground, learned)));
        let free = of(Free, false).min(of(Free, true));
        for other in [Outside, Unknown, Wall, Maze, Water, Steep, Above, Below] {
            assert!(of(other, false).max(of(other, true)) < free, "{other:?}");
        }
        assert!(free > 2.0 * of(Unknown, false).max(of(Wall, false)));
        for ink in [
            ROUTE,
            RIDE,
            TRAIL,
            GOAL,
            PLACE,
            STOP,
            STOP_SKIPPED,
            OBSTACLE,
        ] {
            assert!(brightness(ink.color) > free + 50.0, "{ink:?}");
        }
    }
}
