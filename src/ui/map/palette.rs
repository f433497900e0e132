//! How each thing on the map is drawn. The symbol alone tells them apart, so
//! the map reads with no colour too.

use ratatui::style::{Color, Modifier, Style};

use super::ground::{Pixel, Surface};
use super::relief::Shade;
use crate::geo::Bearing;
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
    /// For what is on another floor than the one shown.
    pub fn dimmed(self) -> Self {
        match self {
            ROUTE => ink('◦', 30),
            PLACE | STOP | STOP_DONE => ink('◇', 137),
            _ => ink(self.symbol, 245),
        }
    }
}

pub(super) const JUMP: Ink = ink('↑', 220);
pub(super) const DROP: Ink = ink('↓', 208);
pub(super) const ROUTE: Ink = ink('•', 51);
pub(super) const RIDE: Ink = ink('═', 213);
pub(super) const TRAIL: Ink = ink('·', 179);
pub(super) const HOVER: Ink = ink('∘', 231);
pub(super) const LINK: Ink = ink('\'', 133);
pub(super) const BANNED: Ink = ink('!', 160);
pub(super) const RACK: Ink = ink('╥', 177);
pub(super) const GOAL: Ink = ink('◎', 120);
pub(super) const NEAREST: Ink = ink('∘', 120);
pub(super) const PREVIEW: Ink = ink('●', 231);
pub(super) const PLACE: Ink = ink('◆', 223);
pub(super) const STOP: Ink = ink('◆', 120);
pub(super) const STOP_DONE: Ink = ink('◆', 244);
pub(super) const OBSTACLE: Ink = ink('×', 203);
pub(super) const HAZARD: Ink = ink('≈', 39);
pub(super) const KEEP_OUT: Ink = ink('╳', 124);
pub(super) const KEEP_OUT_GROUND: Color = Color::Indexed(52);
pub(super) const STROKE: Ink = ink('•', 231);
pub(super) const LABEL: Style = Style::new().fg(Color::Indexed(252)).bg(Color::Indexed(235));
/// A terrain's ground darkens away from the storey, but stays lighter than what is unknown.
const GROUND_SHADES: [u8; 3] = [239, 237, 236];
const OTHER_FLOOR_SHADE: u8 = 235;
const OVERHEAD: char = '`';
const LEARNED_FREE: char = ',';
const LEARNED_WALL: char = '&';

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
    Color::Indexed(match (pixel.ground, pixel.learned) {
        (Surface::Outside, _) => 232,
        (Surface::Unknown, _) => 234,
        (Surface::Free, false) => pixel.shade.map_or(237, grey),
        (Surface::Above | Surface::Below, _) => {
            let on_storey = pixel.shade.filter(|shade| shade.remoteness == 0);
            on_storey.map_or(OTHER_FLOOR_SHADE, grey)
        }
        (Surface::Water, _) => 24,
        (Surface::Steep, _) => 95,
        (Surface::Free, true) => 22,
        (Surface::Maze, _) => 238,
        (Surface::Wall, false) => 60,
        (Surface::Wall, true) => 130,
    })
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
        (Surface::Above, Surface::Above) => (OVERHEAD, hatch(244)),
        _ if theme.color && theme.unicode && color(open) != color(closed) => (half, style),
        (_, Surface::Steep) | (Surface::Steep, _) => ('▓', hatch(95)),
        (Surface::Above, _) => (OVERHEAD, hatch(244)),
        (Surface::Below, _) => ('-', hatch(239)),
        (Surface::Water, _) => ('~', hatch(31)),
        (Surface::Free, _) => (' ', style),
        (Surface::Maze, _) => ('▒', hatch(60)),
        (Surface::Unknown, _) => ('░', hatch(235)),
        (Surface::Outside, _) => ('╱', hatch(233)),
    }
}

/// Each symbol as it is drawn, with what it means.
pub(in crate::ui) fn legend(theme: Theme, has_floors: bool) -> Vec<(char, Style, Text)> {
    let floor = |kind, learned, meaning| {
        let pixel = Pixel {
            ground: kind,
            learned,
            shade: None,
        };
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
