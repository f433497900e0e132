//! Finds the rows of the list of prompts. Each is a dark bar with an icon, a gap, and light words.
//!
//! Lengths are in samples of two HUD pixels, from the left end of a bar and from its middle.

use std::ops::Range;

use super::lattice::Lattice;
use super::plane::Plane;
use super::text::{LINE_HEIGHT_PX, Line, column_ranges};
use super::view::{Layout, Rect, Screenshot};
use crate::config::screen::ScreenConfig;
use crate::nav::Prompt;

const SAMPLE: f64 = 2.0;
/// A row is found by this much of its left end.
const STRIP: usize = 60;
/// Parts of a row: their columns, and how far they reach up and down.
const ICON: (Range<usize>, usize) = (9..24, 7);
const GAP: (Range<usize>, usize) = (26..29, 8);
const WORDS: (Range<usize>, usize) = (32..54, 5);
/// The bar is bare this far above and below the words.
const BARE: [usize; 2] = [9, 10];
/// Rows are at least this far apart.
const APART: usize = 22;
/// The line that is read starts here and is this tall.
const LINE_LEFT: f64 = 27.5;
const LINE_HEIGHT: f64 = 18.0;
/// Where a row is clicked.
const MIDDLE: f64 = 62.0;

/// Over a white wall, a bar is still darker than this.
const LIGHTEST_BAR: f32 = 0.45;
/// The unevenness that any bar is taken to have.
const GRAIN: f32 = 0.01;
/// Real rows have a clarity of 8 to 55. Scenery seldom has this much...
const MIN_CLARITY: f32 = 3.0;
/// ...and has not been seen with this much, which makes a row even if it cannot be read.
const SURE_CLARITY: f32 = 6.5;
/// The selected row's words are white, and the others' are grey.
const SELECTED_WHITE: f32 = 0.65;
/// Words that the model believes in less are unread. It doubts the case of many a Latin letter.
const MIN_CONFIDENCE: f32 = 0.25;
/// It takes this much to show that a place of less clarity is a row.
const SURE_CONFIDENCE: f32 = 0.5;

#[derive(Clone)]
pub(super) struct Row {
    /// In the frame's pixels.
    middle: [u32; 2],
    /// How far its icon and words stand out from the unevenness of its bar.
    clarity: f32,
    lightest: f32,
    /// Its words, from 0 for the bar to 1, at the height that the model takes.
    pub line: Plane,
}

/// The part of the list that rows are found by.
pub(super) fn strip(layout: &Layout, config: &ScreenConfig) -> Rect {
    Rect {
        width: STRIP as f64 * SAMPLE * layout.scale,
        ..layout.rect(config.prompts_area)
    }
}

/// From the top.
pub(super) fn find(view: &Screenshot) -> Vec<Row> {
    let area = view.layout.rect(view.config.prompts_area);
    let step = SAMPLE * view.layout.scale;
    let size = [STRIP, (area.height / step) as usize];
    let strip = view.grey(&Lattice::new([area.left, area.top], step, size));
    let middles = BARE[1]..strip.height.saturating_sub(BARE[1]);
    let mut likely = Vec::from_iter(middles.map(|y| (y, clarity(&strip, y))));
    likely.retain(|&(_, clarity)| clarity >= MIN_CLARITY);
    likely.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut found: Vec<(usize, f32)> = Vec::new();
    for (y, clarity) in likely {
        if found.iter().all(|other| other.0.abs_diff(y) >= APART) {
            found.push((y, clarity));
        }
    }
    found.sort_by_key(|&(y, _)| y);
    let row = |(y, clarity): (usize, f32)| {
        let y = area.top + (y as f64 + 0.5) * step;
        let corner = [area.left + LINE_LEFT * step, y - LINE_HEIGHT / 2.0 * step];
        let fine = LINE_HEIGHT * step / LINE_HEIGHT_PX as f64;
        let width = ((area.width - LINE_LEFT * step) / fine) as usize;
        let size = [width.max(2 * LINE_HEIGHT_PX), LINE_HEIGHT_PX];
        let (line, lightest) = words_in(view.grey(&Lattice::new(corner, fine, size)));
        Row {
            middle: [area.left + MIDDLE * step, y].map(|at| at.round() as u32),
            clarity,
            lightest,
            line,
        }
    };
    found.into_iter().map(row).collect()
}

fn clarity(strip: &Plane, y: usize) -> f32 {
    let part = |(columns, reach): (Range<usize>, usize)| {
        (y - reach..=y + reach).flat_map(move |y| &strip.row(y)[columns.clone()])
    };
    let edges = BARE.into_iter().flat_map(|reach| [y - reach, y + reach]);
    let bare = edges
        .flat_map(|y| &strip.row(y)[GAP.0.start..])
        .chain(part(GAP));
    let bar = mean(bare.clone().copied());
    if bar > LIGHTEST_BAR {
        return 0.0;
    }
    let unevenness = mean(bare.map(|value| (value - bar).powi(2))).sqrt();
    let icon = mean(part(ICON).map(|value| (value - bar).abs()));
    let words = mean(part(WORDS).copied()) - bar;
    // Strokes cover about half as much as an icon does.
    icon.min(2.0 * words) / (unevenness + GRAIN)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / count
}

/// The words at full contrast, and how white they were. The bar fades into the scenery on the
/// right, so each column is taken against its own darkest, and the words end at a wide gap.
fn words_in(mut line: Plane) -> (Plane, f32) {
    const INK_SHARE: f32 = 0.4;
    const GAP_PX: usize = 24;
    const LEAST_ROOM: f32 = 0.2;
    let ranges = column_ranges(&line);
    let whiteness = |value: f32, bar: f32| (value - bar) / (1.0 - bar).max(LEAST_ROOM);
    let inks = Vec::from_iter(ranges.iter().map(|&(bar, ink)| whiteness(ink, bar)));
    let lightest = inks[..2 * LINE_HEIGHT_PX]
        .iter()
        .copied()
        .fold(1e-3, f32::max);
    let is_gap = |columns: &[f32]| columns.iter().all(|&it| it < INK_SHARE * lightest);
    let gap = inks[GAP_PX..].windows(GAP_PX).position(is_gap);
    let width = gap.map_or(line.width, |start| start + GAP_PX + GAP_PX / 2);
    for (value, &(bar, _)) in line.values.iter_mut().zip(ranges.iter().cycle()) {
        *value = (whiteness(*value, bar) / lightest).min(1.0);
    }
    (line.crop([0, 0], [width, line.height]), lightest)
}

/// Whether two rows' lines have every stroke in common, whatever shows through their bars.
pub(super) fn are_alike(a: &Plane, b: &Plane) -> bool {
    const MOST_CHANGE: f32 = 0.45;
    const MOST_GROWTH_PX: usize = 4;
    let is_alike = |y| (a.row(y).iter().zip(b.row(y))).all(|(a, b)| (a - b).abs() < MOST_CHANGE);
    a.width.abs_diff(b.width) <= MOST_GROWTH_PX && (0..a.height).all(is_alike)
}

/// What has been made of a row's words.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Words {
    Awaited,
    Unreadable,
    Read(Line),
}

impl From<Option<Line>> for Words {
    fn from(line: Option<Line>) -> Self {
        let sure = line.filter(|it| it.confidence >= MIN_CONFIDENCE);
        sure.map_or(Self::Unreadable, Self::Read)
    }
}

/// The rows as the navigator takes them: first the one that the key would take, which is an
/// unread row unless one is seen to be selected.
pub(super) fn listed(rows: &[Row], words: &[Words]) -> Vec<Prompt> {
    let mut rows = Vec::from_iter(rows.iter().zip(words));
    rows.retain(|(row, words)| match words {
        Words::Read(line) if line.confidence >= SURE_CONFIDENCE => true,
        Words::Read(_) | Words::Unreadable => row.clarity >= SURE_CLARITY,
        Words::Awaited => true,
    });
    let prompt = |(row, words): &(&Row, &Words)| match words {
        Words::Read(line) => Prompt::new(&line.text, Some(row.middle)),
        Words::Awaited | Words::Unreadable => Prompt::new("", Some(row.middle)),
    };
    let mut prompts = Vec::from_iter(rows.iter().map(prompt));
    let lightest = rows.iter().map(|(row, _)| row.lightest).fold(0.0, f32::max);
    let is_selected = |row: &Row| row.lightest >= SELECTED_WHITE.max(0.9 * lightest);
    match rows.iter().position(|(row, _)| is_selected(row)) {
        Some(selected) => prompts[..=selected].rotate_right(1),
        None if rows.is_empty() => {}
        None => prompts.insert(0, Prompt::default()),
    }
    prompts
}
