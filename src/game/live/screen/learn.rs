//! Learns a cue's template from frames that show it and frames that do not.

use std::ops::Range;

use image::RgbaImage;

use super::cues::{Cue, TEMPLATE_SIZES, Template};
use super::hud::Finder;
use super::lattice::Lattice;
use super::plane::Plane;
use super::view::{Rect, Screenshot};
use crate::config::screen::ScreenConfig;

/// In HUD pixels: the tallest line of text, and the most of it that is kept.
const LINE_HEIGHT: usize = 44;
const LINE_LENGTH: usize = 200;
/// In HUD pixels: the widest gap within a phrase, and the margin kept around it.
const WORD_GAP: usize = 13;
const MARGIN: usize = 2;
/// Less ink than this, in HUD pixels, is a speck.
const MIN_INK: f32 = 25.0;

#[derive(Debug, PartialEq)]
pub(crate) enum LearnError {
    Unreadable,
    NothingNew,
    BadBox,
    BadMinimapBox,
    NoArrow,
    Missed(usize),
    Mistaken(usize),
}

/// A template, and its left, top, width and height in the first frame with the cue.
#[derive(Debug)]
pub(crate) struct Learnt {
    pub template: Template,
    pub place: [u32; 4],
}

/// Cuts a template from the first of `with`, at `place` or else where new
/// lettering is, and proves that it is found in all of `with` and none of `without`.
pub(crate) fn learn(
    cue: Cue,
    with: &[RgbaImage],
    without: &[RgbaImage],
    place: Option<[u32; 4]>,
    config: &ScreenConfig,
) -> Result<Learnt, LearnError> {
    let (with, without) = (views(with, config)?, views(without, config)?);
    let first = with.first().ok_or(LearnError::NothingNew)?;
    let places = match place.map(|place| place.map(f64::from)) {
        Some([left, top, width, height]) => {
            let rect = Rect {
                left,
                top,
                width,
                height,
            };
            if !first.layout.rect(cue.area(config)).holds(rect) {
                return Err(LearnError::BadBox);
            }
            vec![rect]
        }
        None => new_phrases(cue, first, &without),
    };
    let mut failure = None;
    for rect in places {
        match prove(cue, rect, &with, &without) {
            Ok(learnt) => return Ok(learnt),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    Err(failure.unwrap_or(LearnError::NothingNew))
}

fn views<'a>(
    frames: &'a [RgbaImage],
    config: &'a ScreenConfig,
) -> Result<Vec<Screenshot<'a>>, LearnError> {
    let view = |frame| Screenshot::new(frame, config).ok_or(LearnError::Unreadable);
    frames.iter().map(view).collect()
}

fn prove(
    cue: Cue,
    rect: Rect,
    with: &[Screenshot],
    without: &[Screenshot],
) -> Result<Learnt, LearnError> {
    let lattice = lattice_over(&with[0], rect);
    if !TEMPLATE_SIZES[0].contains(&lattice.width) || !TEMPLATE_SIZES[1].contains(&lattice.height) {
        return Err(LearnError::BadBox);
    }
    let plane = with[0].grey(&lattice).map(|value| value.min(1.0));
    let mut finder = Finder::new(cue.area(with[0].config), std::slice::from_ref(&plane));
    if let Some(index) = with.iter().position(|view| !finder.sees(view)) {
        return Err(LearnError::Missed(index));
    }
    if let Some(index) = without.iter().position(|view| finder.sees(view)) {
        return Err(LearnError::Mistaken(index));
    }
    Ok(Learnt {
        template: Template(plane),
        place: [rect.left, rect.top, rect.width, rect.height].map(|pixels| pixels.round() as u32),
    })
}

/// One sample a HUD pixel.
fn lattice_over(view: &Screenshot, rect: Rect) -> Lattice {
    let scale = view.layout.scale;
    let size = [rect.width, rect.height].map(|pixels| (pixels / scale).round() as usize);
    Lattice::new([rect.left, rect.top], scale, size)
}

/// 1 on the thin white strokes in the cue's area, and 0 elsewhere.
fn ink(cue: Cue, view: &Screenshot) -> Plane {
    let lattice = lattice_over(view, view.layout.rect(cue.area(view.config)));
    let raised = view.grey(&lattice).high_passed(3.0);
    let is_ink = |white: f32, raised: f32| f32::from(white > 0.6 && raised > 0.2);
    view.whiteness(&lattice).zip(&raised, is_ink)
}

/// The lines of lettering that `view` has and the others lack, the likeliest first.
fn new_phrases(cue: Cue, view: &Screenshot, others: &[Screenshot]) -> Vec<Rect> {
    let all = ink(cue, view);
    let mut new = all.clone();
    for other in others {
        let old = ink(cue, other).crop([0, 0], new.size());
        new = new.zip(&old, |new, old| new * (1.0 - old));
    }
    let mut phrases: Vec<(f32, Block)> = blocks(&all)
        .into_iter()
        .map(|block| (block.of(&new).sum(), block))
        .filter(|(new_ink, block)| *new_ink >= MIN_INK.max(0.3 * block.of(&all).sum()))
        .collect();
    phrases.sort_by(|a, b| b.0.total_cmp(&a.0));
    if cue == Cue::BoardPrompt {
        // The list's heading is white too, and lies above the row that is selected.
        let most = phrases.first().map_or(0.0, |phrase| phrase.0);
        phrases.retain(|phrase| phrase.0 >= 0.5 * most);
        phrases.sort_by_key(|(_, block)| std::cmp::Reverse(block.rows.start));
    }
    let (area, scale) = (view.layout.rect(cue.area(view.config)), view.layout.scale);
    let span = |range: &Range<usize>, limit: usize| {
        let from = range.start.saturating_sub(MARGIN);
        [
            from,
            (range.end + MARGIN).min(limit).min(from + LINE_LENGTH) - from,
        ]
        .map(|pixels| pixels as f64 * scale)
    };
    let rect = |(_, block): &(f32, Block)| {
        let ([left, width], [top, height]) = (
            span(&block.columns, all.width),
            span(&block.rows, all.height),
        );
        Rect {
            left: area.left + left,
            top: area.top + top,
            width,
            height,
        }
    };
    phrases.iter().take(8).map(rect).collect()
}

#[derive(Clone, PartialEq)]
struct Block {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Block {
    fn of(&self, plane: &Plane) -> Plane {
        let corner = [self.columns.start as isize, self.rows.start as isize];
        plane.crop(corner, [self.columns.len(), self.rows.len()])
    }
}

/// Cuts the ink along its blank rows and columns until only phrases are left.
fn blocks(ink: &Plane) -> Vec<Block> {
    let mut uncut = vec![Block {
        columns: 0..ink.width,
        rows: 0..ink.height,
    }];
    let mut phrases = Vec::new();
    while let Some(block) = uncut.pop() {
        // A hairline, such as a border, does not hold two phrases together.
        let in_row = |y| {
            block
                .columns
                .clone()
                .filter(|&x| ink.at(x, y) > 0.0)
                .count()
                > 2
        };
        let mut parts = Vec::new();
        for rows in runs(block.rows.clone(), 2, in_row) {
            let in_column = |x| rows.clone().any(|y| ink.at(x, y) > 0.0);
            let columns = runs(block.columns.clone(), WORD_GAP, in_column);
            parts.extend(columns.into_iter().map(|columns| Block {
                columns,
                rows: rows.clone(),
            }));
        }
        if parts != [block.clone()] {
            uncut.extend(parts);
        } else if (6..=LINE_HEIGHT).contains(&block.rows.len()) && block.columns.len() >= 6 {
            phrases.push(block);
        }
    }
    phrases
}

/// The runs of `range` where `is_set`, bridging gaps of up to `gap`.
fn runs(range: Range<usize>, gap: usize, is_set: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in range.filter(|&index| is_set(index)) {
        match runs.last_mut() {
            Some(run) if index <= run.end + gap => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}
