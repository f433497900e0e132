//! Drawing on the map in world coordinates.

use std::collections::HashSet;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};
use unicode_width::UnicodeWidthStr;

use super::backdrop::Backdrop;
use super::ground::{Picture, Pixel};
use super::paint;
use super::palette::{self, Ink};
use super::storey::Shown;
use super::viewport::Viewport;
use crate::geo::Point;
use crate::geo::Spot;
use crate::ui::text;
use crate::ui::theme::Theme;

const BRAILLE_BLANK: u32 = 0x2800;
/// The bit for each dot of a Braille character, by column and row.
const BRAILLE_DOTS: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
const LABEL_COLUMNS: usize = 18;

pub(super) struct MapCanvas<'a> {
    buffer: &'a mut Buffer,
    pub view: Viewport,
    pub theme: Theme,
    /// What a label must not cover.
    taken: HashSet<Position>,
}

impl<'a> MapCanvas<'a> {
    pub fn new(buffer: &'a mut Buffer, view: Viewport, theme: Theme) -> Self {
        Self {
            buffer,
            view,
            theme,
            taken: HashSet::new(),
        }
    }

    pub fn ground(&mut self, picture: &Picture, backdrop: Option<&Backdrop>) {
        let (view, area) = (self.view, self.view.area);
        let pixel = |right, down| {
            let pixel = picture.pixel(right, down);
            let color =
                backdrop.and_then(|it| it.color(view.pixel_centre(right, down), view.pixel_m));
            let paint = color.and_then(|color| paint::over(color, pixel));
            Pixel { paint, ..pixel }
        };
        for position in area.positions() {
            let (right, down) = (
                i64::from(position.x - area.x),
                2 * i64::from(position.y - area.y),
            );
            let (top, bottom) = (pixel(right, down), pixel(right, down + 1));
            let (symbol, style) = palette::ground(top, bottom, self.theme);
            self.buffer[position].set_char(symbol).set_style(style);
        }
    }

    /// Hatches the ground between two corners for which `covers` holds, and at least their middle.
    pub fn hatch(&mut self, [from, to]: [Point; 2], covers: impl Fn(Point) -> bool) {
        let view = self.view;
        let ([x0, y0], [x1, y1]) = (view.project(from), view.project(to));
        let span = |a: f64, b: f64, len: u16| a.min(b) as u16..(a.max(b).ceil() as u16).min(len);
        let covered = span(y0, y1, view.area.height)
            .flat_map(|y| span(x0, x1, view.area.width).map(move |x| (x, y)))
            .map(|(x, y)| Position::new(view.area.x + x, view.area.y + y))
            .filter(|&position| view.point_at(position).is_some_and(&covers));
        for position in covered.chain(view.position_of(from.lerp(to, 0.5))) {
            self.buffer[position]
                .set_char(palette::KEEP_OUT.symbol)
                .set_fg(palette::KEEP_OUT.color)
                .set_bg(palette::KEEP_OUT_GROUND);
        }
    }

    pub fn mark(&mut self, point: Point, ink: Ink) {
        if let Some(position) = self.view.position_of(point) {
            self.put(position, ink);
        }
    }

    /// The same, but filled in where the ground is painted, to be found at a glance.
    pub fn spotlight(&mut self, point: Point, ink: Ink) {
        let Some(position) = self.view.position_of(point) else {
            return;
        };
        self.put(position, ink);
        let cell = &mut self.buffer[position];
        if paint::is_painted(cell.bg) {
            cell.set_fg(palette::IN_THE_SPOTLIGHT).set_bg(ink.color);
        }
    }

    fn put(&mut self, position: Position, ink: Ink) {
        let cell = self
            .darken(position, paint::UNDER_A_MARK)
            .set_char(ink.symbol)
            .set_fg(ink.color);
        if let Some(ribbon) = ink.ribbon().filter(|_| paint::is_painted(cell.bg)) {
            cell.set_bg(ribbon);
        }
        cell.modifier = Modifier::BOLD;
        self.taken.insert(position);
    }

    fn darken(&mut self, position: Position, most: f64) -> &mut Cell {
        let cell = &mut self.buffer[position];
        cell.set_bg(paint::darkened(cell.bg, most))
    }

    /// A line of `ink`'s symbol through `points`.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, ink: Ink) {
        let area = self.view.area;
        for [x, y] in self.trace(points, [1, 1]) {
            self.put(Position::new(area.x + x as u16, area.y + y as u16), ink);
        }
    }

    /// The same with gaps, for a way that is not travelled over the ground.
    pub fn dashes(&mut self, ends: [Point; 2], ink: Ink) {
        let area = self.view.area;
        for [x, y] in self.trace(ends, [1, 1]).into_iter().step_by(2) {
            self.put(Position::new(area.x + x as u16, area.y + y as u16), ink);
        }
    }

    /// A hairline two dots thick where there are dots, and else a line of `ink`'s symbol.
    pub fn cable(&mut self, points: impl IntoIterator<Item = Point>, ink: Ink) {
        if !self.has_dots() {
            return self.line(points, ink);
        }
        let points = Vec::from_iter(points);
        for (right, down) in [(0.0, 0.0), (0.5, 0.0), (0.0, 0.25)] {
            let shift = self.view.step(right, down);
            self.hairline(points.iter().map(|&point| point + shift), ink);
        }
    }

    fn has_dots(&self) -> bool {
        self.theme.color && self.theme.unicode
    }

    /// A line of Braille dots, eight to a character. Only colour tells two such apart.
    pub fn hairline(&mut self, points: impl IntoIterator<Item = Point>, ink: Ink) {
        let area = self.view.area;
        let fine = self.has_dots();
        for [x, y] in self.trace(points, if fine { [2, 4] } else { [1, 1] }) {
            if !fine {
                let cell = self.darken(
                    Position::new(area.x + x as u16, area.y + y as u16),
                    paint::UNDER_A_LINE,
                );
                cell.set_char(ink.symbol).set_fg(ink.color);
                continue;
            }
            let position = Position::new(area.x + (x / 2) as u16, area.y + (y / 4) as u16);
            let cell = self.darken(position, paint::UNDER_A_LINE);
            let there = cell.symbol().chars().next().map_or(0, u32::from);
            let ours = cell.fg == ink.color && there & !0xff == BRAILLE_BLANK;
            let dots = if ours { there } else { BRAILLE_BLANK } | BRAILLE_DOTS[x % 2][y % 4];
            cell.set_char(char::from_u32(dots).unwrap_or(ink.symbol))
                .set_fg(ink.color);
        }
    }

    /// The dots in view along `points`, with `density` dots across and down a character.
    fn trace(&self, points: impl IntoIterator<Item = Point>, density: [u16; 2]) -> Vec<[usize; 2]> {
        let [across, down] = density.map(f64::from);
        let size = [
            f64::from(self.view.area.width) * across,
            f64::from(self.view.area.height) * down,
        ];
        let mut dots = Vec::new();
        let mut last = None;
        for point in points {
            let [x, y] = self.view.project(point);
            let to = [x * across, y * down];
            if let Some(from) = last.replace(to)
                && let Some([from, to]) = clip(from, to, size)
            {
                let [from, to] = [from, to].map(|end| end.map(f64::floor));
                let steps = (to[0] - from[0])
                    .abs()
                    .max((to[1] - from[1]).abs())
                    .max(1.0);
                dots.extend((0..=steps as u32).map(|step| {
                    let share = f64::from(step) / steps;
                    [0, 1].map(|axis| {
                        (from[axis] + (to[axis] - from[axis]) * share)
                            .round()
                            .min(size[axis] - 1.0) as usize
                    })
                }));
            }
        }
        dots
    }

    /// Writes `name` beside `point`, if there is room on either side.
    pub fn label(&mut self, point: Point, name: &str) {
        let name = format!(" {} ", text::clip(name, LABEL_COLUMNS));
        let starts = [1, -(name.width() as i16)];
        self.write(point, &name, &starts, palette::LABEL);
    }

    /// Writes `count` at `point`, or as near as keeps it apart from other counts.
    pub fn count(&mut self, point: Point, count: usize) {
        let digits = count.to_string();
        let middle = -(digits.len() as i16 / 2);
        let starts = [0, 1, -1, 2, -2, 3, -3].map(|shift| middle + shift);
        if let Some(written) = self.write(point, &digits, &starts, palette::CROWD) {
            let sides = [written.x.saturating_sub(1), written.right()];
            self.taken
                .extend(sides.map(|x| Position::new(x, written.y)));
        }
    }

    /// Writes `words` at the first of `starts`, in columns from `point`, where they cover no mark.
    fn write(&mut self, point: Point, words: &str, starts: &[i16], style: Style) -> Option<Rect> {
        let at = self.view.position_of(point)?;
        let is_clear = |cell| self.view.area.contains(cell) && !self.taken.contains(&cell);
        let room = (starts.iter())
            .filter_map(|&start| at.x.checked_add_signed(start))
            .map(|x| Rect::new(x, at.y, words.width() as u16, 1))
            .find(|room| room.positions().all(is_clear))?;
        for position in room.positions() {
            self.darken(position, paint::UNDER_A_MARK);
        }
        self.buffer.set_string(room.x, room.y, words, style);
        self.taken.extend(room.positions());
        Some(room)
    }
}

/// The part of a segment that lies between the origin and `size`.
fn clip(from: [f64; 2], to: [f64; 2], size: [f64; 2]) -> Option<[[f64; 2]; 2]> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let step = to[axis] - from[axis];
        if step == 0.0 {
            if !(0.0..size[axis]).contains(&from[axis]) {
                return None;
            }
            continue;
        }
        let (a, b) = (-from[axis] / step, (size[axis] - from[axis]) / step);
        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
    }
    let at = |share: f64| {
        [0, 1].map(|axis| {
            (from[axis] + (to[axis] - from[axis]) * share)
                .max(0.0)
                .min(size[axis])
        })
    };
    (enter < leave).then(|| [at(enter), at(leave)])
}

impl Shown<'_> {
    pub fn mark(self, canvas: &mut MapCanvas, spot: impl Into<Spot>, ink: Ink) {
        let spot = spot.into();
        if canvas.view.position_of(spot.at).is_some() {
            canvas.mark(spot.at, if self.has(spot) { ink } else { ink.dimmed() });
        }
    }
}
