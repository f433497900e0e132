//! Looks for each cue's template in its part of the screen.
//!
//! A small copy of the template finds the few likely places. Each is then checked
//! at full size a character at a time, because other prompts share most of the words.

use super::HudReading;
use super::correlate::{Correlator, correlation};
use super::cues::{Cue, Cues};
use super::lettering::lettering;
use super::plane::{Lattice, Plane};
use super::view::{HUD_SIZE, Rect, View};
use crate::config::screen::{Area, ScreenConfig};

/// The height of a template in the rough search, in samples.
const ROUGH_HEIGHT: f64 = 10.4;
/// A place that scores less in the rough search is not checked.
const MIN_ROUGH_SCORE: f32 = 0.45;
/// How many places are checked for one template.
const CANDIDATES: usize = 3;
/// Lettering with less contrast than this counts for less.
const FAINT: f32 = 0.03;
/// Smoothing in the check, which hides the differences between typefaces and resolutions.
const SOFTNESS: f64 = 2.0;

pub(super) struct HudReader([Finder; 3]);

impl HudReader {
    pub fn new(config: &ScreenConfig, cues: &Cues) -> Self {
        Self(Cue::ALL.map(|cue| Finder::for_cue(cue, config, cues)))
    }

    pub fn read(&mut self, view: &View) -> HudReading {
        let [world, board_prompt, on_rack] =
            self.0.each_mut().map(|finder| Some(finder.sees(view)));
        HudReading {
            world,
            board_prompt,
            on_rack,
        }
    }
}

/// Finds one cue.
pub(super) struct Finder {
    area: Area,
    /// HUD pixels to a sample of the rough search, and its size in samples.
    rough_step: f64,
    rough_size: [usize; 2],
    templates: Vec<Template>,
}

struct Template {
    rough: Correlator,
    /// How many places the rough search has for it.
    places: [usize; 2],
    soft: Plane,
}

impl Finder {
    fn for_cue(cue: Cue, config: &ScreenConfig, cues: &Cues) -> Self {
        let templates = match (cues.template(cue), cue) {
            (Some(learnt), _) => vec![learnt.0.clone()],
            (None, Cue::World) => written("ESC", &[14.0]),
            (None, Cue::BoardPrompt) => written("登上滑索架", &[24.0]),
            // "Leave the zip rack" is part of the hint. Its size is not known.
            (None, Cue::OnRack) => written("离开滑索架", &[22.5, 20.0, 25.0, 18.0]),
        };
        Self::new(cue.area(config), &templates)
    }

    /// `templates` are in HUD pixels, and there is at least one.
    pub fn new(area: Area, templates: &[Plane]) -> Self {
        let rough_step = (templates[0].height as f64 / ROUGH_HEIGHT).clamp(1.0, 2.5);
        let shrunk = |pixels: f64| (pixels / rough_step).round().max(1.0) as usize;
        let rough_size = [
            shrunk((area.right - area.left) * HUD_SIZE[0]),
            shrunk((area.bottom - area.top) * HUD_SIZE[1]),
        ];
        let prepare = |template: &Plane| {
            let size = template.size().map(|pixels| shrunk(pixels as f64));
            let small = template.resampled(&Lattice::new([0.0; 2], rough_step, size));
            let mask = small.clone().map(|_| 1.0);
            let whole = Lattice::new([0.0; 2], 1.0, template.size());
            Template {
                rough: Correlator::new(&small, &mask, rough_size, FAINT),
                places: [0, 1].map(|axis| rough_size[axis].saturating_sub(size[axis]) + 1),
                soft: template.resampled(&whole.softened(SOFTNESS)),
            }
        };
        Self {
            area,
            rough_step,
            rough_size,
            templates: templates.iter().map(prepare).collect(),
        }
    }

    pub fn sees(&mut self, view: &View) -> bool {
        let (area, scale) = (view.layout.rect(self.area), view.layout.scale);
        let step = self.rough_step * scale;
        let picture = view.grey(&Lattice::new([area.left, area.top], step, self.rough_size));
        self.templates.iter_mut().any(|template| {
            let mut scores = template.rough.scores(&picture, [0, 0], template.places);
            let [width, height] = template.soft.size().map(|pixels| pixels as f64 * scale);
            std::iter::repeat_with(|| scores.take_peak(2))
                .take(CANDIDATES)
                .take_while(|peak| peak.value >= MIN_ROUGH_SCORE)
                .map(|peak| Rect {
                    left: area.left + peak.x as f64 * step,
                    top: area.top + peak.y as f64 * step,
                    width,
                    height,
                })
                .any(|rect| {
                    f64::from(check(view, &template.soft, rect)) >= view.config.min_cue_score
                })
        })
    }
}

/// `words` at each of these sizes, in HUD pixels.
fn written(words: &str, ems: &[f32]) -> Vec<Plane> {
    let write = |&em| {
        let ink = lettering(words, em);
        Plane {
            width: ink.width() as usize,
            height: ink.height() as usize,
            values: ink.iter().map(|&ink| f32::from(ink) / 255.0).collect(),
        }
    };
    ems.iter().map(write).collect()
}

/// The score of the template's worst part, once it is lined up near `rect`.
fn check(view: &View, template: &Plane, rect: Rect) -> f32 {
    let look = |[right, down, growth]: [f64; 3]| {
        let scale = view.layout.scale;
        let centre = [
            rect.left + rect.width / 2.0 + right * scale,
            rect.top + rect.height / 2.0 + down * scale,
        ];
        // A unit of growth moves each end by a pixel.
        let step = scale * (1.0 + 2.0 * growth / template.width as f64);
        let seen = view.grey(&Lattice::around(centre, step, template.size()).softened(SOFTNESS));
        (likeness(template, &seen, 0..template.width), seen)
    };
    let mut nudge = [0.0; 3];
    let mut best = look(nudge);
    for stride in [1.0, 0.5] {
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
    }
    worst_part(template, &best.1)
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
