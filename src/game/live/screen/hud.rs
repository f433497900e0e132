//! Looks for each cue's template in its part of the screen.
//!
//! A small copy of the template finds the few likely places. Each is then checked
//! at full size a character at a time, because other prompts share most of the words.

use super::HudReading;
use super::correlate::correlation;
use super::cues::{Cue, Cues};
use super::lattice::Lattice;
use super::lettering::lettering;
use super::plane::Plane;
use super::scan::Scan;
use super::view::{HUD_SIZE, Layout, Rect, Screenshot};
use crate::config::screen::{ScreenArea, ScreenConfig};

/// The height of a template in the rough search, in samples.
const ROUGH_HEIGHT: f64 = 10.4;
/// A place that scores less in the rough search is not checked.
const MIN_ROUGH_SCORE: f32 = 0.45;
/// How many places are checked for one template.
const CANDIDATES: usize = 3;
/// Smoothing in the rough search: a little aliasing halves its cost.
const ROUGH_SOFTNESS: f64 = 0.8;
/// Smoothing in the check, which hides the differences between typefaces and resolutions.
const SOFTNESS: f64 = 2.0;
/// A cue's whole area is searched once in this many frames, at the least.
const FULL_SEARCH_EVERY: u32 = 8;
/// Where the middle of the prompt's words is until they are seen, as a share of the width.
const USUAL_PROMPT_X: f64 = 0.715;
/// How far to each side of its column the prompt is looked for, in HUD pixels.
const COLUMN_SLACK: f64 = 32.0;

/// Reads the cues in one frame after another. The first frame is searched in full.
pub(super) struct HudReader {
    world: Finder,
    on_rack: Finder,
    prompt: Finder,
    /// The prompt moves only up and down its list, so most frames need only that column.
    prompt_column: Finder,
    /// Where the column is, in HUD pixels from the left of the prompt's area.
    column_left: f64,
    was_on_rack: bool,
    was_in_world: bool,
    frames: u32,
}

impl HudReader {
    pub fn new(config: &ScreenConfig, cues: &Cues) -> Self {
        let finder = |cue: Cue| Finder::new(cue.area(config), &templates(cue, cues));
        let (area, words) = (config.board_prompt_area, templates(Cue::BoardPrompt, cues));
        let width = words[0].width as f64 + 2.0 * COLUMN_SLACK;
        Self {
            world: finder(Cue::World),
            on_rack: finder(Cue::OnRack),
            prompt: Finder::new(area, &words),
            prompt_column: Finder::strip(area, width, &words),
            column_left: (USUAL_PROMPT_X - area.left) * HUD_SIZE[0] - width / 2.0,
            was_on_rack: false,
            was_in_world: false,
            frames: 0,
        }
    }

    /// Where the next frame will be searched. The hint's area is left out on foot, so the hint
    /// can be read a frame late.
    pub fn rects(&self, layout: &Layout) -> impl Iterator<Item = Rect> + use<> {
        let prompt = match self.frames {
            0 => self.prompt.rect(layout, 0.0),
            _ => self.prompt_column.rect(layout, self.column_left),
        };
        let may_hint = self.frames == 0 || self.was_on_rack || !self.was_in_world;
        let hint = may_hint.then(|| self.on_rack.rect(layout, 0.0));
        [self.world.rect(layout, 0.0), prompt]
            .into_iter()
            .chain(hint)
    }

    /// The cues, and the pixel in the middle of the prompt to board.
    pub fn read(&mut self, view: &Screenshot) -> (HudReading, Option<[u32; 2]>) {
        let in_full = self.frames == 0;
        self.frames = (self.frames + 1) % FULL_SEARCH_EVERY;
        let world = self.world.sees(view);
        self.was_in_world = world;
        // The hint is not expected while the Esc label shows.
        self.was_on_rack = (in_full || self.was_on_rack || !world) && self.on_rack.sees(view);
        let prompt = if in_full {
            self.prompt.find(view, 0.0)
        } else {
            self.prompt_column.find(view, self.column_left)
        };
        if let Some(found) = prompt {
            self.column_left = found.left - COLUMN_SLACK;
        }
        let reading = HudReading {
            world: Some(world),
            board_prompt: Some(prompt.is_some()),
            on_rack: Some(self.was_on_rack),
        };
        (reading, prompt.map(|it| it.middle.map(|at| at as u32)))
    }
}

/// What may stand for `cue`, in HUD pixels.
fn templates(cue: Cue, cues: &Cues) -> Vec<Plane> {
    // The hint's size is not known.
    const HINT_EMS: [f32; 4] = [22.5, 20.0, 25.0, 18.0];
    let mut planes: Vec<Plane> = cues.templates(cue).map(|it| it.0.clone()).collect();
    match (planes.len(), cue) {
        (0, Cue::World) => planes = written("ESC", &[14.0]),
        (0, Cue::BoardPrompt) => planes = written("登上滑索架", &[24.0]),
        // "Leave the zip rack" or "Move to the target". One lesson may be of either.
        (0 | 1, Cue::OnRack) => {
            planes.extend(written("离开滑索架", &HINT_EMS));
            planes.extend(written("向目标移动", &HINT_EMS));
        }
        _ => {}
    }
    planes
}

#[derive(Clone, Copy)]
struct Found {
    /// How far into its area the cue starts, in HUD pixels.
    left: f64,
    /// In the frame's pixels.
    middle: [f64; 2],
}

/// Finds one cue.
pub(super) struct Finder {
    area: ScreenArea,
    /// HUD pixels to a sample of the rough search, and its size in samples.
    rough_step: f64,
    rough_size: [usize; 2],
    scan: Scan,
    /// The templates at full size, smoothed.
    templates: Vec<Plane>,
}

impl Finder {
    /// `templates` are in HUD pixels, and there is at least one.
    pub fn new(area: ScreenArea, templates: &[Plane]) -> Self {
        Self::strip(area, (area.right - area.left) * HUD_SIZE[0], templates)
    }

    /// Looks in a strip of `area` that is `width` HUD pixels wide.
    fn strip(area: ScreenArea, width: f64, templates: &[Plane]) -> Self {
        let rough_step = (templates[0].height as f64 / ROUGH_HEIGHT).clamp(1.0, 2.5);
        let shrunk = |pixels: f64| (pixels / rough_step).round().max(1.0) as usize;
        let rough_size = [
            shrunk(width),
            shrunk((area.bottom - area.top) * HUD_SIZE[1]),
        ];
        let shrink = |template: &Plane| {
            let size = template.size().map(|pixels| shrunk(pixels as f64));
            template.resampled(&Lattice::new([0.0; 2], rough_step, size).softened(ROUGH_SOFTNESS))
        };
        let soften = |template: &Plane| {
            template.resampled(&Lattice::new([0.0; 2], 1.0, template.size()).softened(SOFTNESS))
        };
        Self {
            area,
            rough_step,
            rough_size,
            scan: Scan::new(
                &templates.iter().map(shrink).collect::<Vec<_>>(),
                rough_size,
            ),
            templates: templates.iter().map(soften).collect(),
        }
    }

    pub fn sees(&mut self, view: &Screenshot) -> bool {
        self.find(view, 0.0).is_some()
    }

    fn rect(&self, layout: &Layout, indent: f64) -> Rect {
        let area = layout.rect(self.area);
        Rect {
            left: area.left + indent * layout.scale,
            width: self.rough_size[0] as f64 * self.rough_step * layout.scale,
            ..area
        }
    }

    /// Searches from `indent` HUD pixels into the area.
    fn find(&mut self, view: &Screenshot, indent: f64) -> Option<Found> {
        let (area, scale) = (view.layout.rect(self.area), view.layout.scale);
        let step = self.rough_step;
        let lattice = Lattice::new(
            [area.left + indent * scale, area.top],
            step * scale,
            self.rough_size,
        );
        let picture = view.grey(&lattice.softened(ROUGH_SOFTNESS));
        let mut sweeps = self.scan.scores(&picture).zip(&self.templates);
        sweeps.find_map(|(scores, template)| {
            let mut scores = scores?;
            let found_at = |left: f64, top: f64| Found {
                left,
                middle: [
                    area.left + (left + template.width as f64 / 2.0) * scale,
                    area.top + (top + template.height as f64 / 2.0) * scale,
                ],
            };
            std::iter::repeat_with(|| scores.take_peak(2))
                .take(CANDIDATES)
                .take_while(|peak| peak.value >= MIN_ROUGH_SCORE)
                .map(|peak| found_at(indent + peak.x as f64 * step, peak.y as f64 * step))
                .find(|found| shows_near(view, template, found.middle))
        })
    }
}

/// `words` at each of these sizes, in HUD pixels.
fn written(words: &str, ems: &[f32]) -> Vec<Plane> {
    let write = |&em| Plane::of(&lettering(words, em));
    ems.iter().map(write).collect()
}

/// Whether every part of the template shows, once it is lined up near `centre`.
fn shows_near(view: &Screenshot, template: &Plane, [x, y]: [f64; 2]) -> bool {
    let scale = view.layout.scale;
    let look = |[right, down, growth]: [f64; 3]| {
        // A unit of growth moves each end by a pixel.
        let step = scale * (1.0 + 2.0 * growth / template.width as f64);
        let lattice = Lattice::around([x + right * scale, y + down * scale], step, template.size());
        let seen = view.grey(&lattice.softened(SOFTNESS));
        (likeness(template, &seen, 0..template.width), seen)
    };
    let mut nudge = [0.0; 3];
    let mut best = look(nudge);
    let passes = |seen: &Plane| f64::from(worst_part(template, seen)) >= view.config.min_cue_score;
    for stride in [1.0, 0.5] {
        if passes(&best.1) {
            return true;
        }
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            for _ in 0..3 {
                let mut next = nudge;
                next[axis] += sign * stride;
                let tried = look(next);
                if tried.0 <= best.0 {
                    break;
                }
                (nudge, best) = (next, tried);
            }
        }
        if f64::from(best.0) < view.config.min_cue_score {
            return false;
        }
    }
    passes(&best.1)
}

/// Compares slices about a character wide, passing over any that the template leaves blank.
fn worst_part(template: &Plane, seen: &Plane) -> f32 {
    let parts = ((template.width as f32 / template.height as f32).round() as usize).max(3);
    (0..parts)
        .map(|part| part * template.width / parts..(part + 1) * template.width / parts)
        .filter(|columns| likeness(template, template, columns.clone()) > 0.0)
        .map(|columns| likeness(template, seen, columns))
        .reduce(f32::min)
        .unwrap_or(0.0)
}

fn likeness(template: &Plane, seen: &Plane, columns: std::ops::Range<usize>) -> f32 {
    correlation((0..template.height).flat_map(|y| {
        let (template, seen) = (
            &template.row(y)[columns.clone()],
            &seen.row(y)[columns.clone()],
        );
        template.iter().copied().zip(seen.iter().copied())
    }))
}
