//! Finds where in a map picture the map screen is looking, and at what zoom.
//!
//! A small copy of the window's middle is sought at each scale, in a copy of the picture that is
//! as coarse. A likely place is then borne out in blocks, each matched alone, so that fog or a
//! crowd of icons spoils only its own.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use super::{MapView, px_at_720p};
use crate::game::live::screen::lattice::Lattice;
use crate::game::live::screen::map::MapPicture;
use crate::game::live::screen::plane::Plane;
use crate::game::live::screen::scan::Scan;
use crate::game::live::screen::view::{Rect, Screenshot};

/// The zooms that are tried, in metres to a pixel at 720p. The game's are 0.2 to 0.95.
const METRES_A_PIXEL: RangeInclusive<f64> = 0.16..=1.6;
/// Each copy of the picture is √2 times as coarse as the last.
const LEVELS: usize = 14;
/// The scales that are tried in one copy. At 6% apart, the nearest still scores well.
const SCALES_A_LEVEL: usize = 6;
/// The width of the small copy at the first of those scales.
const SOUGHT_PX: f64 = 23.0;
/// The window may hang over the picture's edge by this much of a coarse copy.
const OVERHANG_PX: usize = 14;
/// A place that scores less in the coarse search is not looked at more closely.
const LEAST_LEAD: f32 = 0.28;
/// The width that the window's middle is matched at in each closer look, and how far each block
/// is sought from where it should be.
const CLOSER_LOOKS_PX: [(f64, usize); 2] = [(78.0, 5), (162.0, 3)];
/// There is no more detail in the picture than this many of its pixels to one.
const FINEST_STEP: f64 = 0.7;
const BLOCKS_ACROSS: usize = 3;
/// So many blocks, each with this score, must agree on one view to within this.
const LEAST_BLOCKS: usize = 3;
const LEAST_BLOCK_SCORE: f32 = 0.25;
const AGREE_PX: f64 = 0.9;
/// What they must score on average.
const LEAST_SCORE: f64 = 0.4;

/// For one map picture. It is quickest when the view has changed little since the last.
#[derive(Default)]
pub(crate) struct ViewFinder {
    greys: [OnceCell<Plane>; LEVELS],
    details: [OnceCell<Plane>; LEVELS],
    last: Option<Fit>,
}

/// The ground that the window's middle shows, in the picture's working pixels.
#[derive(Clone, Copy, Debug)]
struct Fit {
    centre: [f64; 2],
    width: f64,
    score: f64,
}

/// How far a block lies from where it should, with both measured from the middle.
struct BlockShift {
    at: [f64; 2],
    shift: [f64; 2],
    score: f64,
}

fn detail(grey: Plane) -> Plane {
    const KNEE: f32 = 0.03;
    (grey.high_passed(1.5)).map(|value| value / (value * value + KNEE * KNEE).sqrt())
}

fn step_of(level: usize) -> f64 {
    2_f64.powf(level as f64 / 2.0)
}

/// All of `plane`, with `step` of its pixels to one.
fn shrunk(plane: &Plane, step: f64) -> Lattice {
    let size = plane
        .size()
        .map(|side| ((side as f64 / step) as usize).max(1));
    Lattice::around(plane.size().map(|side| side as f64 / 2.0), step, size)
}

impl ViewFinder {
    pub(super) fn find(
        &mut self,
        view: &Screenshot,
        area: Rect,
        map: &MapPicture,
    ) -> Option<MapView> {
        let step = area.width / CLOSER_LOOKS_PX[1].0;
        let size = [area.width, area.height].map(|side| (side / step).round().max(1.0) as usize);
        let seen = view.grey(&Lattice::around(area.middle(), step, size));
        let across_px = area.width / px_at_720p(view);
        let is_a_zoom =
            |width: &f64| METRES_A_PIXEL.contains(&(width / across_px / map.working_scale()));
        let widths_at = |level: usize| {
            let steps = (0..SCALES_A_LEVEL).map(|it| it as f64 / (2 * SCALES_A_LEVEL) as f64);
            let widths = steps.map(|it| SOUGHT_PX * step_of(level) * 2_f64.powf(it));
            Vec::from_iter(widths.filter(is_a_zoom))
        };
        let panned = |last: Fit| {
            let level = (2.0 * (last.width / SOUGHT_PX).log2()) as usize;
            self.search(&seen, map, level.min(LEVELS - 1), &[last.width])
        };
        let fit = (self.last)
            .and_then(|last| {
                borne_out(&seen, map, last, &CLOSER_LOOKS_PX[1..]).or_else(|| panned(last))
            })
            .or_else(|| {
                let mut levels = (0..LEVELS).rev();
                levels.find_map(|level| self.search(&seen, map, level, &widths_at(level)))
            })?;
        self.last = Some(fit);
        let view_of_area = MapView {
            centre: map.position(fit.centre)?,
            middle: area.middle(),
            metres_per_px: fit.width / area.width / map.working_scale(),
            score: fit.score,
        };
        Some(view_of_area.about(Rect::whole(view.frame()).middle()))
    }

    fn grey<'a>(&'a self, map: &'a MapPicture, level: usize) -> &'a Plane {
        if level == 0 {
            return map.grey();
        }
        self.greys[level].get_or_init(|| {
            let finer = (level - 1) & !1;
            let (source, step) = (self.grey(map, finer), step_of(level - finer));
            let size = source
                .size()
                .map(|side| (side as f64 / step).ceil() as usize);
            source.resampled(&Lattice::new([0.0; 2], step, size))
        })
    }

    /// The view, if it is about as wide as one of `widths`.
    fn search(&self, seen: &Plane, map: &MapPicture, level: usize, widths: &[f64]) -> Option<Fit> {
        widths.first()?;
        let picture = self.details[level].get_or_init(|| {
            let grey = self.grey(map, level);
            let size = grey.size().map(|side| side + 2 * OVERHANG_PX);
            detail(grey.crop([-(OVERHANG_PX as isize); 2], size))
        });
        let step = step_of(level);
        let small =
            |width: &f64| detail(seen.resampled(&shrunk(seen, seen.width as f64 * step / width)));
        let sought = Vec::from_iter(widths.iter().map(small));
        let lead = |((scores, sought), &width): ((Option<Plane>, &Plane), &f64)| {
            let peak = scores?.peak();
            let middle = |at: usize, side: usize| {
                (at as f64 + side as f64 / 2.0 - OVERHANG_PX as f64) * step
            };
            (peak.value >= LEAST_LEAD).then(|| Fit {
                centre: [middle(peak.x, sought.width), middle(peak.y, sought.height)],
                width,
                score: peak.value.into(),
            })
        };
        let mut scan = Scan::new(&sought, picture.size());
        let tried = scan.scores(picture).zip(&sought).zip(widths);
        let mut leads = Vec::from_iter(tried.filter_map(lead));
        leads.sort_by(|a, b| b.score.total_cmp(&a.score));
        (leads.into_iter().take(3)).find_map(|lead| borne_out(seen, map, lead, &CLOSER_LOOKS_PX))
    }
}

fn borne_out(seen: &Plane, map: &MapPicture, lead: Fit, looks: &[(f64, usize)]) -> Option<Fit> {
    let fit = looks
        .iter()
        .try_fold(lead, |fit, &look| look_closer(seen, map, fit, look))?;
    (fit.score >= LEAST_SCORE).then_some(fit)
}

fn look_closer(
    seen: &Plane,
    map: &MapPicture,
    fit: Fit,
    (across_px, reach): (f64, usize),
) -> Option<Fit> {
    let step = (fit.width / across_px).max(FINEST_STEP);
    let seen = detail(seen.resampled(&shrunk(seen, seen.width as f64 * step / fit.width)));
    let with_room = |size: [usize; 2]| size.map(|side| side + 2 * reach);
    let lattice = Lattice::around(fit.centre, step, with_room(seen.size()));
    let drawn = detail(map.grey().resampled(&lattice));
    let size = seen.size().map(|side| (side / BLOCKS_ACROSS).max(1));
    let block = |index: usize| {
        let corner = [
            index % BLOCKS_ACROSS * size[0],
            index / BLOCKS_ACROSS * size[1],
        ];
        let part = |plane: &Plane, size| plane.crop(corner.map(|at| at as isize), size);
        let mut scan = Scan::new(&[part(&seen, size)], with_room(size));
        let scores = scan.scores(&part(&drawn, with_room(size))).next()??;
        let peak = Some(scores.peak()).filter(|it| it.value >= LEAST_BLOCK_SCORE)?;
        let middle = |axis: usize| {
            corner[axis] as f64 + (size[axis] as f64 - seen.size()[axis] as f64) / 2.0
        };
        Some(BlockShift {
            at: [0, 1].map(middle),
            shift: scores.summit(peak)?.map(|at| at - reach as f64),
            score: peak.value.into(),
        })
    };
    let mut blocks = Vec::from_iter((0..BLOCKS_ACROSS.pow(2)).filter_map(block));
    let (shift, growth) = agreed(&mut blocks)?;
    Some(Fit {
        centre: [0, 1].map(|axis| fit.centre[axis] + shift[axis] * step),
        width: fit.width * (1.0 + growth),
        score: mean(&blocks, |it| it.score).min(1.0),
    })
}

fn mean(blocks: &[BlockShift], value: impl Fn(&BlockShift) -> f64) -> f64 {
    blocks.iter().map(value).sum::<f64>() / blocks.len() as f64
}

/// The shift and the growth that explain `blocks`, once those that disagree are taken out.
fn agreed(blocks: &mut Vec<BlockShift>) -> Option<([f64; 2], f64)> {
    while blocks.len() >= LEAST_BLOCKS {
        let middle = [0, 1].map(|axis| mean(blocks, |it| it.at[axis]));
        let moment = |of: fn(&BlockShift) -> [f64; 2]| {
            let along =
                |axis: usize| mean(blocks, |it| (it.at[axis] - middle[axis]) * of(it)[axis]);
            along(0) + along(1)
        };
        let growth = moment(|it| it.shift) / moment(|it| it.at);
        let shift = [0, 1].map(|axis| mean(blocks, |it| it.shift[axis]) - growth * middle[axis]);
        let miss = |it: &BlockShift| {
            let [x, y] = [0, 1].map(|axis| it.shift[axis] - shift[axis] - growth * it.at[axis]);
            x.hypot(y)
        };
        let misses = blocks.iter().map(miss).enumerate();
        match misses.max_by(|a, b| a.1.total_cmp(&b.1))? {
            (_, ..AGREE_PX) => return Some((shift, growth)),
            (worst, _) => drop(blocks.swap_remove(worst)),
        }
    }
    None
}
