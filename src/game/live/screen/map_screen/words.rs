//! The map screen's lines of text: finding them, and what they mean.

use super::px_at_720p;
use crate::config::MapScreenConfig;
use crate::game::live::screen::lattice::Lattice;
use crate::game::live::screen::plane::Plane;
use crate::game::live::screen::view::{Rect, Screenshot};
use crate::game::live::screen::{Region, TextReader};
use crate::nav::bare;

/// An icon or a rule before a line may be read as this many characters.
const STRAY_CHARS: usize = 2;
/// A title may be misread by a character in four.
const ALIKE_SHARE: f64 = 0.75;
/// A line is read again once this many of its pixels have changed, at 720p.
const CHANGED_PX: f32 = 12.0;
/// Lines are sought in cells of this side, and read at this height, at 720p.
const CELL_PX: usize = 3;
const LINE_PX: f64 = 25.0;
/// A line is at least this large, and has no wider gap, in cells.
const LINE_CELLS: [usize; 2] = [18, 4];
const GAP_CELLS: usize = 3;
/// A letter's stroke stands out by this share of white, and this share of a line is such edges.
const STROKE: f32 = 0.35;
const LEAST_EDGES: f32 = 0.15;
const MOST_LINES: usize = 8;

pub(super) fn is_one_of(names: &[String], line: &str) -> bool {
    let line = bare(line);
    let names = names.iter().map(|name| bare(name));
    let mut strays = names.filter_map(|name| line.strip_suffix(&name).filter(|_| !name.is_empty()));
    strays.any(|before| before.chars().count() <= STRAY_CHARS)
}

/// The sub-area that `title` names, and by which name. The map behind it may add to its end.
pub(super) fn sub_area(config: &MapScreenConfig, title: &str) -> Option<(usize, String)> {
    let title = Vec::from_iter(bare(title).chars());
    let likeness = |name: &str| {
        let name = bare(name);
        let parts = title.windows(name.chars().count().max(1));
        let like = |part| strsim::normalized_levenshtein(&name, &String::from_iter(part));
        parts.map(like).fold(0.0, f64::max)
    };
    let areas = config.sub_areas.iter().enumerate();
    let names = areas.flat_map(|(index, it)| it.names.iter().map(move |name| (index, name)));
    let named = names.filter(|(_, name)| likeness(name) >= ALIKE_SHARE);
    let (index, name) = named.max_by(|a, b| likeness(a.1).total_cmp(&likeness(b.1)))?;
    Some((index, name.clone()))
}

pub(super) fn read(reader: &TextReader, view: &Screenshot, line: Rect) -> String {
    let region = Region::around(line, 0.0, view.frame().dimensions().into());
    let read = region.and_then(|region| reader.read(view.frame(), region));
    read.map(|it| it.text).unwrap_or_default()
}

/// A line that stays in one place, and is read only when it has changed.
#[derive(Default)]
pub(super) struct KnownLine(Option<(Plane, String)>);

impl KnownLine {
    pub fn read(&mut self, reader: &TextReader, view: &Screenshot, line: Rect) -> &str {
        let white = sampled(view, line).map(|it| f32::from(it > 0.7));
        let is_same = |(old, _): &(Plane, String)| {
            old.size() == white.size()
                && old.clone().zip(&white, |a, b| (a - b).abs()).sum() < CHANGED_PX
        };
        let known = self.0.take().filter(is_same);
        &(self.0)
            .insert(known.unwrap_or_else(|| (white, read(reader, view, line))))
            .1
    }
}

fn sampled(view: &Screenshot, area: Rect) -> Plane {
    let step = px_at_720p(view);
    let size = [area.width, area.height].map(|side| (side / step).ceil() as usize);
    view.grey(&Lattice::new([area.left, area.top], step, size))
}

/// The places in `area` that look like a line of text, light or dark, the likeliest first.
pub(super) fn lines_in(view: &Screenshot, area: Rect) -> Vec<Rect> {
    let grey = sampled(view, area);
    let edges =
        (grey.crop([2, 0], grey.size())).zip(&grey, |a, b| f32::from((a - b).abs() > STROKE));
    let size = edges.size().map(|side| side.div_ceil(CELL_PX));
    let cells = edges.resampled(&Lattice::new([0.0; 2], CELL_PX as f64, size));
    let [wide, tall] = LINE_CELLS;
    let column = |x: usize, top: usize| {
        let rows = top..(top + tall).min(cells.height);
        rows.map(|y| cells.at(x, y)).sum::<f32>() / tall as f32
    };
    let columns = Plane::from_fn(cells.width, cells.height, column);
    let mut shares = Plane::from_fn(cells.width, cells.height, |x, y| {
        columns.row(y)[x..].iter().take(wide).sum::<f32>() / wide as f32
    });
    let cell_px = CELL_PX as f64 * px_at_720p(view);
    let next = || {
        let peak = Some(shares.peak()).filter(|it| it.value >= LEAST_EDGES)?;
        let row = columns.row(peak.y);
        let is_gap = |cells: &[f32]| cells.iter().all(|&it| it < LEAST_EDGES / 3.0);
        let middle = (peak.x + wide / 2).min(row.len());
        let before = row[..middle].windows(GAP_CELLS).rposition(is_gap);
        let after = row[middle..].windows(GAP_CELLS).position(is_gap);
        let left = before.map_or(0, |at| at + 1);
        let right = after.map_or(row.len(), |at| middle + at + GAP_CELLS);
        for y in peak.y.saturating_sub(tall)..(peak.y + tall + 1).min(shares.height) {
            shares.row_mut(y)[left.saturating_sub(wide)..right.max(peak.x + 1)].fill(0.0);
        }
        let height = LINE_PX * px_at_720p(view);
        Some(Rect {
            left: area.left + left as f64 * cell_px,
            top: area.top + (peak.y + tall / 2) as f64 * cell_px - height / 2.0,
            width: (right - left) as f64 * cell_px,
            height,
        })
    };
    std::iter::from_fn(next).take(MOST_LINES).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_names_its_sub_area_in_either_language_through_a_slip() {
        let config = MapScreenConfig::default();
        let named = |title| sub_area(&config, title).map(|(index, name)| format!("{index} {name}"));
        assert_eq!(named("//四号谷地/枢纽区 一W").unwrap(), "0 枢纽区");
        assert_eq!(named("11四号谷地1源石研究圆").unwrap(), "3 源石研究园");
        assert_eq!(named("// Wuling / Wuling Clty").unwrap(), "7 Wuling City");
        for title in ["", "//武陵", "// 帝江号", "// Valley IV"] {
            assert_eq!(named(title), None, "{title}");
        }
    }

    #[test]
    fn a_name_is_the_whole_line_but_for_what_an_icon_is_read_as() {
        let names = ["传送".into(), "TP Point".into(), String::new()];
        for line in ["传送", "一传送", "@ TP point"] {
            assert!(is_one_of(&names, line), "{line}");
        }
        for line in ["", "追踪", "传送带", "此处无法传送"] {
            assert!(!is_one_of(&names, line), "{line}");
        }
    }
}
